//! From the bytes of one strip or tile to its samples.

use super::codec::{Codec, RECOMPRESS};
use super::directory::{Directory, invalid_tiff, tag};
use crate::error::refuse;
use crate::grid::Cell;
use crate::read::raster::unpack_into;
use crate::{Kind, Result, alloc};
use std::iter::zip;

#[derive(Clone, Copy, PartialEq)]
enum Predictor {
    Absent,
    /// A sample is stored as its difference from the pixel before.
    Horizontal,
    /// A row is stored as its samples' highest bytes, then their next bytes, and so on. Each byte
    /// is a difference too.
    FloatingPoint,
}

/// How the blocks of a page are stored.
#[derive(Clone)]
pub struct Encoding {
    pub kind: Kind,
    pub bits: usize,
    pub codec: Codec,
    /// The samples in a row of a block.
    pub row_len: usize,
    /// The samples that a block has for each pixel.
    channels: usize,
    predictor: Predictor,
    /// Whether the bits of each stored byte are in reverse.
    is_reversed: bool,
    is_swapped: bool,
}

impl Encoding {
    /// The encoding of blocks that are `cols` pixels wide, with `channels` samples in a pixel.
    pub fn new(directory: Directory<'_>, cols: usize, channels: usize) -> Result<Encoding> {
        let codec = Codec::new(directory, cols)?;
        let (kind, bits) = sample_type(directory)?;
        if matches!(codec, Codec::Group4 { .. }) && bits * channels > 1 {
            return Err(invalid_tiff("it is a fax with more than one bit a pixel"));
        }
        let predictor = match (predictor_in_use(directory, codec)?, bits) {
            (1, _) => Predictor::Absent,
            (2, 8 | 16 | 32 | 64) => Predictor::Horizontal,
            (3, 8 | 16 | 32 | 64) => Predictor::FloatingPoint,
            (other, _) => {
                let cause = format!("masume does not read predictor {other} on {bits}-bit samples");
                return refuse(cause, RECOMPRESS);
            }
        };
        Ok(Encoding {
            kind,
            bits,
            codec,
            row_len: cols.saturating_mul(channels),
            channels,
            predictor,
            is_reversed: directory.integer(tag::FILL_ORDER)? == Some(2),
            is_swapped: directory.file.is_big_endian != cfg!(target_endian = "big"),
        })
    }

    /// The bytes in a decoded sample.
    pub fn width(&self) -> usize {
        self.bits.div_ceil(8).next_power_of_two()
    }

    /// The bytes that this many rows of a block take before they are compressed.
    pub fn bytes(&self, rows: usize) -> usize {
        self.row_len.saturating_mul(self.bits).div_ceil(8).saturating_mul(rows)
    }

    /// Fills `samples` with the first rows of a block that has at most `block_rows`.
    pub fn decode<T: Cell>(&self, data: &[u8], block_rows: usize, samples: &mut [T]) -> Result<()> {
        let reversed;
        let data = if self.is_reversed {
            reversed = alloc::collect(data.iter().map(|byte| byte.reverse_bits()));
            &reversed
        } else {
            data
        };
        let whole = self.bytes(block_rows);
        if self.bits < 8 * size_of::<T>() {
            let mut packed = alloc::zeroed(self.bytes(samples.len() / self.row_len));
            self.codec.decompress(data, &mut packed, whole)?;
            self.unpack(&packed, samples);
            return Ok(());
        }
        self.codec.decompress(data, bytemuck::cast_slice_mut(samples), whole)?;
        if self.is_swapped && self.predictor != Predictor::FloatingPoint {
            let unused = 64 - 8 * size_of::<T>();
            let swap = |sample: T| T::low_bits(sample.into().swap_bytes() >> unused);
            for sample in samples.iter_mut() {
                *sample = swap(*sample);
            }
        }
        let rows = samples.chunks_mut(self.row_len);
        match self.predictor {
            Predictor::Absent => {}
            Predictor::Horizontal => {
                for row in rows {
                    accumulate(row, self.channels);
                }
            }
            Predictor::FloatingPoint => {
                let mut planes = alloc::zeroed::<u8>(self.bytes(1));
                for row in rows {
                    planes.copy_from_slice(bytemuck::cast_slice(row));
                    accumulate(&mut planes, self.channels);
                    join_bytes(&planes, row);
                }
            }
        }
        Ok(())
    }

    /// Widens samples that are packed from the highest bit down. Each row starts a byte.
    fn unpack<T: Cell>(&self, packed: &[u8], samples: &mut [T]) {
        let bits = self.bits;
        let is_signed = self.kind == Kind::Signed;
        if matches!(bits, 1 | 2 | 4) && !is_signed {
            return unpack_into(packed, self.row_len, bits, bytemuck::cast_slice_mut(samples));
        }
        for (bytes, row) in zip(packed.chunks(self.bytes(1)), samples.chunks_mut(self.row_len)) {
            let mut bytes = bytes.iter();
            let mut buffer = 0u64;
            let mut held = 0;
            for sample in row {
                while held < bits {
                    buffer = buffer << 8 | bytes.next().map_or(0, |&byte| u64::from(byte));
                    held += 8;
                }
                let at_top = buffer << (64 - held);
                held -= bits;
                *sample = T::low_bits(if is_signed {
                    (at_top as i64 >> (64 - bits)) as u64
                } else {
                    at_top >> (64 - bits)
                });
            }
        }
    }
}

/// The number of the predictor, which is 1 for none. As in libtiff, the tag counts only under LZW,
/// Deflate and ZSTD. Programs that change a file's compression often leave it behind.
fn predictor_in_use(directory: Directory<'_>, codec: Codec) -> Result<u64> {
    let stated = directory.integer(tag::PREDICTOR)?.unwrap_or(1);
    if codec == Codec::PackBits && stated != 1 {
        // Only tifffile applies it here, and its name also outlasts a change of compression.
        let first = directory.file.directories().next().unwrap_or(Ok(directory))?;
        if first.field(tag::SOFTWARE)?.text().starts_with(b"tifffile") {
            let cause =
                "this TIFF has PackBits with a predictor, which tifffile applies and GDAL ignores";
            return refuse(cause, "save it with LZW or Deflate, from the program that wrote it");
        }
    }
    let is_ignored = matches!(codec, Codec::Uncompressed | Codec::PackBits | Codec::Group4 { .. });
    Ok(if is_ignored { 1 } else { stated })
}

/// The type of every sample, and its bits.
fn sample_type(directory: Directory<'_>) -> Result<(Kind, usize)> {
    const CONVERT: &str = "save it with 8, 16, 32 or 64 bits, as `gdal_translate -ot` does";
    let shared = |tag| {
        let field = directory.field(tag)?;
        let first = field.get(0).unwrap_or(1);
        if field.integers().all(|other| other == first) {
            Ok(first)
        } else {
            refuse("this TIFF's bands are of different types", "save one of them")
        }
    };
    let bits = shared(tag::BITS_PER_SAMPLE)?;
    let kind = match shared(tag::SAMPLE_FORMAT)? {
        1 | 4 => Kind::Unsigned,
        2 => Kind::Signed,
        3 => Kind::Float,
        5 | 6 => {
            return refuse("this TIFF holds complex numbers", "save their real part or magnitude");
        }
        other => return Err(invalid_tiff(format!("its samples have the unknown format {other}"))),
    };
    let what = match (kind, bits) {
        (Kind::Float, 16 | 32 | 64) => return Ok((kind, bits as usize)),
        (Kind::Float, _) => "floats",
        // GDAL and tifffile disagree on the order of their bytes.
        (_, 24) if directory.file.is_big_endian => "big-endian integers",
        (_, 1..=32 | 64) => return Ok((kind, bits as usize)),
        _ => "integers",
    };
    refuse(format!("this TIFF holds {bits}-bit {what}, which masume does not read"), CONVERT)
}

/// Turns differences into running sums, for each of the interleaved channels.
fn accumulate<T: Cell>(row: &mut [T], channels: usize) {
    let mut sum = 0u64;
    let add = |sum: &mut u64, sample: &mut T| {
        *sum = sum.wrapping_add((*sample).into());
        *sample = T::low_bits(*sum);
    };
    if channels == 1 {
        for sample in row.iter_mut() {
            add(&mut sum, sample);
        }
        return;
    }
    for channel in 0..channels {
        sum = 0;
        for pixel in row.chunks_exact_mut(channels) {
            add(&mut sum, &mut pixel[channel]);
        }
    }
}

/// Builds each sample from its byte in each plane. The first plane has the highest bytes.
fn join_bytes<T: Cell>(planes: &[u8], row: &mut [T]) {
    for plane in planes.chunks_exact(row.len()) {
        for (sample, &byte) in zip(&mut *row, plane) {
            *sample = T::low_bits((*sample).into() << 8 | u64::from(byte));
        }
    }
}
