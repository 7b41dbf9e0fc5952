//! PNG images. A pixel is its grey level, its palette index or its colour.

use super::Options;
use super::input::Loaded;
use super::pixels::{Channels, Pixels};
use super::raster::{
    DEFLATE_RATIO, check_size, cut_short, damaged, read_all, swap_bytes, unpack, where_cells,
};
use crate::{Cells, Error, Result};
use png::{ColorType, Decoder, Limits};
use std::io::{Cursor, Read};

pub fn read(source: impl Read, options: &Options) -> Result<Loaded> {
    let file = read_all(source)?;
    let most_bytes = file.len().saturating_mul(DEFLATE_RATIO);
    let fault = |error| damaged("PNG image", error);
    let mut decoder = Decoder::new_with_limits(Cursor::new(&file), Limits { bytes: most_bytes });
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
    let channels = match colour {
        ColorType::Grayscale | ColorType::Indexed => Channels::Grey,
        ColorType::GrayscaleAlpha => Channels::GreyAlpha,
        ColorType::Rgb => Channels::Rgb,
        ColorType::Rgba => Channels::RgbAlpha,
    };
    let mut pixels = Pixels::new(rows, cols, channels, samples);
    match (&reader.info().trns, colour) {
        (Some(alphas), ColorType::Indexed) if alphas.contains(&0) => {
            let is_clear: [bool; 256] = std::array::from_fn(|index| alphas.get(index) == Some(&0));
            let indices = pixels.samples.bytes_mut();
            pixels.missing = Some(where_cells(indices, cols, |&it| is_clear[usize::from(it)]));
        }
        (Some(levels), ColorType::Grayscale | ColorType::Rgb) => {
            // The decoder keeps a byte for each level of the transparent colour, or two at 16 bits.
            let join = |bytes: &[u8]| bytes.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
            let mut levels = levels.chunks(bits.div_ceil(8)).map(join);
            pixels.no_data = Some(std::array::from_fn(|_| levels.next().unwrap_or(0)));
        }
        _ => {}
    }
    pixels.load(options)
}
