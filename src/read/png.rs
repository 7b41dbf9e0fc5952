//! PNG images. A pixel is its grey level, its palette index or its colour.

use super::Options;
use super::pixels::{Channels, Pixels};
use super::raster::{DEFLATE_RATIO, Raster, check_size, cut_short, damaged, swap_bytes, unpack};
use crate::grid::{Cell, each_width};
use crate::{Cells, Error, Kind, Result, alloc};
use png::{ColorType, Decoder, Limits};
use std::io::Cursor;

pub fn read(file: &[u8], options: &Options) -> Result<Pixels> {
    let most_bytes = file.len().saturating_mul(DEFLATE_RATIO);
    let fault = |error| damaged("PNG image", error);
    let mut decoder = Decoder::new_with_limits(Cursor::new(file), Limits { bytes: most_bytes });
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let info = decoder.read_header_info().map_err(fault)?;
    let bits = info.bit_depth as usize;
    let colour = info.color_type;
    let (rows, cols) = check_size(info.height.into(), info.width.into(), options)?;
    let bytes = rows * (cols * colour.samples() * bits).div_ceil(8);
    if bytes > most_bytes {
        return Err(cut_short());
    }
    let mut reader = decoder.read_info().map_err(fault)?;
    if reader.info().animation_control.is_some_and(|animation| animation.num_frames > 1) {
        return Err(Error::advised("this PNG is an animation", "save one frame of it"));
    }
    let mut samples = Cells::zeroed(bytes / bits.div_ceil(8), bits.div_ceil(8));
    reader.next_frame(samples.bytes_mut()).map_err(fault)?;
    match bits {
        ..8 => samples = unpack(samples.bytes_mut(), cols, bits),
        16 if cfg!(target_endian = "little") => swap_bytes(&mut samples),
        _ => {}
    }
    let is_indexed = colour == ColorType::Indexed;
    let mut len = colour.samples();
    let mut channels = Channels { len, is_rgb: len >= 3, has_alpha: len % 2 == 0 };
    let mut no_data = None;
    if let Some(stated) = reader.info().trns.as_deref().filter(|_| !channels.has_alpha) {
        // It is an alpha for each index, or else the one clear colour. The decoder keeps a byte for
        // each level of that, or two at 16 bits.
        let join = |bytes: &[u8]| bytes.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
        let stated = Vec::from_iter(stated.chunks(bits.div_ceil(8)).map(join));
        samples =
            each_width!(&samples, samples => with_alpha(samples, len, &stated, is_indexed).into());
        no_data = stated.first().filter(|_| colour == ColorType::Grayscale).map(|&it| it as f64);
        len += 1;
        channels = Channels { len, has_alpha: true, ..channels };
    }
    let choice = channels.choose(options.band, None)?;
    let mut raster = Raster::new(rows, cols, Kind::Unsigned, samples);
    if options.band.is_none_or(|band| band == 1) {
        raster.bits = bits;
    }
    raster.frame.no_data = no_data.filter(|_| options.missing.is_none());
    raster.frame.palette = reader.info().palette.as_deref().filter(|_| is_indexed).map(|levels| {
        let widen = |colour: &[u8; 3]| colour.map(|level| u16::from(level) * 0x101);
        levels.as_chunks().0.iter().map(widen).collect()
    });
    Ok(Pixels::new(raster, channels, choice))
}

/// Gives each pixel of `len` samples the alpha that a `tRNS` chunk states.
fn with_alpha<T: Cell>(samples: &[T], len: usize, stated: &[u64], is_indexed: bool) -> Vec<T> {
    const OPAQUE: u64 = u64::MAX;
    let mut pixels = alloc::with_capacity(samples.len() / len * (len + 1));
    for pixel in samples.chunks_exact(len) {
        let alpha = if is_indexed {
            stated.get(pixel[0].into() as usize).copied().unwrap_or(OPAQUE)
        } else {
            OPAQUE * u64::from(pixel.iter().map(|&level| level.into()).ne(stated.iter().copied()))
        };
        pixels.extend(pixel.iter().copied().chain([T::low_bits(alpha)]));
    }
    pixels
}
