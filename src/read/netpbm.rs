//! PBM, PGM and PPM images, plain or raw.
//!
//! The image crates scale levels to 255 and turn a PBM's 1 into black, and masume needs the values.

use super::Options;
use super::pixels::{Channels, Pixels};
use super::raster::{Raster, check_size, cut_short, damaged, read_samples, swap_bytes, unpack};
use crate::grid::{Cell, each_width};
use crate::read::number::integer;
use crate::{Cells, Error, Kind, Result, alloc};

const CORRECT: &str = "correct the image, or the size or the maximum in its header";

/// A position in a file of words, with comments from `#` to the end of a line.
struct Words<'a> {
    file: &'a [u8],
    at: usize,
}

impl Words<'_> {
    /// Moves to the next word, and returns whether there is one.
    fn skip_space(&mut self) -> bool {
        let mut in_comment = false;
        let is_skipped = |&&byte: &&u8| {
            in_comment = byte == b'#' || in_comment && !b"\r\n".contains(&byte);
            in_comment || byte.is_ascii_whitespace()
        };
        self.at += self.file[self.at..].iter().take_while(is_skipped).count();
        self.at < self.file.len()
    }

    /// The next number, of at most this many digits.
    fn number(&mut self, digits: usize, most: u64) -> Result<u64> {
        if !self.skip_space() {
            return Err(cut_short());
        }
        let rest = &self.file[self.at..];
        let len = rest.iter().take(digits).take_while(|byte| byte.is_ascii_digit()).count();
        let Some(number) = integer(&rest[..len]).filter(|&number| number <= most.into()) else {
            return Err(self.fault(format!("a whole number up to {most} should be here")));
        };
        self.at += len;
        Ok(number as u64)
    }

    fn fault(&self, cause: String) -> Error {
        let start = memchr::memrchr(b'\n', &self.file[..self.at]).map_or(0, |end| end + 1);
        let (before, rest) = self.file.split_at(start);
        let line = &rest[..memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len())];
        let number = 1 + memchr::memchr_iter(b'\n', before).count() as u64;
        let offset = (self.at - start).min(line.len());
        Error::at(number, line, offset, cause, CORRECT)
    }

    /// Reads the digit after the `P`, the rows and the columns.
    fn header(&mut self) -> Result<(u8, u64, u64)> {
        let text = self.file.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(self.file);
        let text = text.trim_ascii_start();
        let [b'P', kind @ b'1'..=b'6', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..] = *text else {
            return Err(damaged("PBM or PGM image", "it does not start as one"));
        };
        self.at = self.file.len() - text.len() + 2;
        let cols = self.number(usize::MAX, u64::MAX)?;
        let rows = self.number(usize::MAX, u64::MAX)?;
        Ok((kind, rows, cols))
    }
}

/// Whether a file starts as such an image, and not as a title `P1` over a size and rows of characters.
pub fn starts(start: &[u8]) -> bool {
    let mut words = Words { file: start, at: 0 };
    let Ok((kind, ..)) = words.header() else { return false };
    kind == b'4' || words.skip_space() && start[words.at].is_ascii_digit()
}

pub fn read(file: &[u8], options: &Options) -> Result<Pixels> {
    let mut words = Words { file, at: 0 };
    let (kind, rows, cols) = words.header()?;
    let (rows, cols) = check_size(rows, cols, options)?;
    let is_bitmap = matches!(kind, b'1' | b'4');
    let channels = if matches!(kind, b'3' | b'6') { Channels::RGB } else { Channels::GREY };
    let most = if is_bitmap { 1 } else { words.number(usize::MAX, u16::MAX.into())? };
    let len = rows * cols * channels.len;
    let bytes = if most > 0xFF { 2 } else { 1 };
    let samples = if kind <= b'3' {
        // A bitmap's digits need no spaces between them.
        let digits = if is_bitmap { 1 } else { usize::MAX };
        let mut levels = Vec::new();
        while levels.len() < len {
            alloc::push(&mut levels, words.number(digits, most)? as u16);
        }
        let narrow = levels.iter().map(|&level| level as u8);
        if bytes == 2 { levels.into() } else { alloc::collect(narrow).into() }
    } else {
        // One byte of white space ends the header.
        let mut rest = file.get(words.at + 1..).ok_or_else(cut_short)?;
        let len = if is_bitmap { rows * cols.div_ceil(8) } else { len };
        let mut samples: Cells<'_> = read_samples(&mut rest, len, bytes)?;
        words.at = file.len() - rest.len();
        if cfg!(target_endian = "little") && bytes == 2 {
            swap_bytes(&mut samples);
        }
        if is_bitmap {
            unpack(samples.bytes_mut(), cols, 1)
        } else {
            each_width!(&samples, samples => check_maximum(samples, most, cols, channels)?);
            samples
        }
    };
    if words.skip_space() {
        let cause = format!("the header says {cols} columns and {rows} rows, but there is more");
        return Err(words.fault(cause));
    }
    let bits = most.max(1).ilog2() as usize + 1;
    let raster = Raster { bits, ..Raster::new(rows, cols, Kind::Unsigned, samples) };
    Ok(Pixels::new(raster, channels, channels.choose(options.band, None)?))
}

fn check_maximum<T: Cell>(samples: &[T], most: u64, cols: usize, channels: Channels) -> Result<()> {
    let allows_all = most == T::low_bits(u64::MAX).into();
    // The greatest is found without an early exit, which vectorises.
    if allows_all || samples.iter().copied().max().is_none_or(|greatest| greatest.into() <= most) {
        return Ok(());
    }
    let at = samples.iter().take_while(|&&sample| sample.into() <= most).count();
    let cause = format!("{} is over the header's maximum of {most}", samples[at].into());
    let pixel = at / channels.len;
    Err(Error::at_cell(pixel / cols, pixel % cols, &cause, CORRECT))
}
