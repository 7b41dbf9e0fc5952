//! The ways in which a strip or a tile is compressed.

use super::directory::{Directory, invalid_tiff, tag};
use crate::Result;
use crate::error::refuse;
use crate::read::raster::{DEFLATE_RATIO, cut_short};
use fax::decoder::{DecodeStatus, Group4Decoder};
use flate2::{Decompress, FlushDecompress};
use std::convert::Infallible;
use weezl::BitOrder;
use weezl::decode::Configuration;

pub const RECOMPRESS: &str =
    "save it uncompressed or with LZW or Deflate, as `gdal_translate -co COMPRESS=DEFLATE` does";

#[derive(Clone, Copy, PartialEq)]
pub enum Codec {
    Uncompressed,
    Group4 {
        cols: u16,
    },
    Lzw,
    Deflate,
    PackBits,
    #[cfg(feature = "zstd")]
    Zstd,
}

impl Codec {
    /// The codec of an image, for blocks this many pixels wide.
    pub fn new(directory: Directory<'_>, cols: usize) -> Result<Codec> {
        let name = match directory.integer(tag::COMPRESSION)?.unwrap_or(1) {
            1 => return Ok(Codec::Uncompressed),
            4 => match cols.try_into() {
                Ok(cols) => return Ok(Codec::Group4 { cols }),
                Err(_) => "CCITT Group 4 in rows of more than 65535 pixels",
            },
            5 => return Ok(Codec::Lzw),
            8 | 32946 => return Ok(Codec::Deflate),
            32773 => return Ok(Codec::PackBits),
            #[cfg(feature = "zstd")]
            50000 | 34926 => return Ok(Codec::Zstd),
            #[cfg(not(feature = "zstd"))]
            50000 | 34926 => "ZSTD (this build lacks the feature `zstd`)",
            2 | 32771 => "CCITT RLE",
            3 => "CCITT Group 3",
            6 | 7 | 34892 => "JPEG",
            33003..=33005 | 34712 => "JPEG 2000",
            34887 => "LERC",
            34925 => "LZMA",
            34933 => "PNG",
            22610 | 34934 => "JPEG XR",
            34927 | 50001 => "WebP",
            50002 | 52546 => "JPEG XL",
            other => &format!("method {other}"),
        };
        let cause = format!("this TIFF is compressed with {name}, which masume does not read");
        refuse(cause, RECOMPRESS)
    }

    /// The most bytes that one byte can stand for.
    pub fn best_ratio(self) -> usize {
        match self {
            Codec::Uncompressed => 1,
            // A row like the one above it may take one bit.
            Codec::Group4 { cols } => usize::from(cols) + 7,
            // A code of 12 bits stands for fewer than 4096 bytes.
            Codec::Lzw => 4096 * 8 / 12 + 1,
            Codec::Deflate => DEFLATE_RATIO,
            Codec::PackBits => 64,
            // Four bytes may repeat one for 128 KiB.
            #[cfg(feature = "zstd")]
            Codec::Zstd => 1 << 15,
        }
    }

    /// Fills `output` with the start of a block, which with its padding has at most `whole` bytes.
    pub fn decompress(self, data: &[u8], output: &mut [u8], whole: usize) -> Result<()> {
        debug_assert!(output.len() <= whole);
        let (name, outcome) = match self {
            Codec::Uncompressed => {
                output.copy_from_slice(data.get(..output.len()).ok_or_else(cut_short)?);
                return Ok(());
            }
            Codec::Group4 { cols } => ("CCITT Group 4", group4(data, cols, output)),
            Codec::Lzw => ("LZW", lzw(data, output)),
            Codec::Deflate => ("Deflate", deflate(data, output)),
            Codec::PackBits => ("PackBits", pack_bits(data, output)),
            #[cfg(feature = "zstd")]
            Codec::Zstd => ("ZSTD", zstd(data, output, whole)),
        };
        outcome
            .ok_or_else(|| invalid_tiff(format!("its {name} data is not valid, or is cut short")))
    }
}

fn group4(data: &[u8], cols: u16, output: &mut [u8]) -> Option<()> {
    // The decoder looks ahead of the last code.
    let bytes = data.iter().copied().chain([0; 2]).map(Ok::<u8, Infallible>);
    let mut decoder = Group4Decoder::new(bytes, cols).ok()?;
    for row in output.chunks_mut(usize::from(cols).div_ceil(8)) {
        if decoder.advance().ok()? == DecodeStatus::End {
            return None;
        }
        row.fill(0);
        // Each pair of changes bounds a run of ones. The last run may go on to the row's end.
        for run in decoder.transition().chunks(2) {
            let end = run.get(1).map_or(cols, |&end| end.min(cols));
            for col in run[0]..end {
                row[usize::from(col / 8)] |= 0x80 >> (col % 8);
            }
        }
    }
    Some(())
}

fn lzw(mut data: &[u8], mut output: &mut [u8]) -> Option<()> {
    // Before TIFF 5.0, codes were packed from the lowest bit. As in libtiff, the first code tells.
    let configuration = match data {
        [0, second, ..] if second & 1 == 1 => Configuration::new(BitOrder::Lsb, 8),
        _ => Configuration::with_tiff_size_switch(BitOrder::Msb, 8),
    };
    // Some writers leave out the end code, so nothing past the last pixel is looked at.
    let mut decoder = configuration.with_yield_on_full_buffer(true).build();
    while !output.is_empty() {
        let step = decoder.decode_bytes(data, output);
        // The decoder may say "no progress" while it hands out what it held back, so the counts decide.
        let is_stuck = step.consumed_in + step.consumed_out == 0;
        match step.status.ok()? {
            weezl::LzwStatus::NoProgress | weezl::LzwStatus::Done if is_stuck => return None,
            _ => {}
        }
        data = &data[step.consumed_in..];
        output = &mut output[step.consumed_out..];
    }
    Some(())
}

fn deflate(data: &[u8], output: &mut [u8]) -> Option<()> {
    let mut decoder = Decompress::new(true);
    decoder.decompress(data, output, FlushDecompress::Finish).ok()?;
    (decoder.total_out() == output.len() as u64).then_some(())
}

fn pack_bits(mut data: &[u8], mut output: &mut [u8]) -> Option<()> {
    while !output.is_empty() {
        let header = *data.split_off_first()? as i8;
        if header == i8::MIN {
            continue;
        }
        let len = output.len().min(usize::from(header.unsigned_abs()) + 1);
        let run = output.split_off_mut(..len)?;
        match header {
            0.. => run.copy_from_slice(data.split_off(..len)?),
            _ => run.fill(*data.split_off_first()?),
        }
    }
    Some(())
}

#[cfg(feature = "zstd")]
fn zstd(mut data: &[u8], output: &mut [u8], whole: usize) -> Option<()> {
    use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
    use std::io::Read;
    let mut decoder = FrameDecoder::new();
    decoder.init(&mut data).ok()?;
    decoder.decode_blocks(&mut data, BlockDecodingStrategy::UptoBytes(whole + 1)).ok()?;
    decoder.read_exact(output).ok()
}
