//! What arrays and images share: from stored samples to the cells of a grid.

use super::loaded::Loaded;
use super::number::Number;
use super::{Options, Test};
use crate::cpu::{self, vectorised};
use crate::error::{counted, refuse, shortened};
use crate::grid::{Cell, each_width};
use crate::hint::hint;
use crate::{AnyGrid, BitGrid, Cells, Error, Frame, Kind, Result, Setting, Value, alloc, pages};
use half::f16;
use std::io::{self, Read};
use std::iter::zip;
use std::ops::Range;

/// The rows and columns that a header claims, if there may be so many cells.
pub fn check_size(rows: u64, cols: u64, options: &Options) -> Result<(usize, usize)> {
    check_stack(None, rows, cols, options)
}

/// As [`check_size`], where there may be layers. It gives the rows of them all.
pub fn check_stack(
    layers: Option<u64>,
    rows: u64,
    cols: u64,
    options: &Options,
) -> Result<(usize, usize)> {
    const BEYOND: u64 = 1 << 40;
    let most = options.cell_limit();
    let stack = layers.map_or(String::new(), |layers| format!("{layers} layers of "));
    let claim = format!("the header says {stack}{rows} rows of {cols} cells");
    let rows = rows.saturating_mul(layers.unwrap_or(1));
    match rows.saturating_mul(cols) {
        0 => refuse(format!("{claim}, so the grid is empty"), "give at least one cell"),
        BEYOND.. => refuse(format!("{claim}, which is more than any memory holds"), DAMAGED),
        cells if cells <= most.min(usize::MAX as u64) => Ok((rows as usize, cols as usize)),
        _ => Err(Error::too_many_cells(format!("{claim}, which is more than {most}"))),
    }
}

/// Deflate cannot pack more bytes than this into one.
pub const DEFLATE_RATIO: usize = 1032;

const DAMAGED: &str = "the file may be damaged; get it again";

pub fn cut_short() -> Error {
    Error::advised("the file holds fewer cells than its header says, so it is cut short", DAMAGED)
}

pub fn damaged(form: &str, why: impl std::fmt::Display) -> Error {
    let why = shortened(why.to_string().as_bytes());
    Error::advised(format!("cannot read this {form}: {why}"), DAMAGED)
}

/// Reads `len` samples of `bytes` each, as they are stored. Memory is touched only as they arrive.
pub fn read_samples(source: &mut impl Read, len: usize, bytes: usize) -> Result<Cells<'static>> {
    let mut cells = Cells::zeroed(0, bytes);
    each_width!(&mut cells, cells => *cells = read_as(source, len)?.into());
    Ok(cells)
}

fn read_as<T: bytemuck::Pod>(source: &mut impl Read, len: usize) -> Result<Vec<T>> {
    /// A piece this long is still in the cache after it is cleared.
    const PIECE: usize = 1 << 18;
    let mut cells = Vec::new();
    while cells.len() < len {
        let start = cells.len();
        if start == cells.capacity() {
            // A damaged header may claim far more than the file holds, so the room follows what
            // has arrived. Large steps keep the moves few.
            let room = len.min(start.saturating_mul(1024).max(PIECE / size_of::<T>()));
            alloc::check(cells.try_reserve_exact(room - start));
            pages::prefer_huge_pages(&cells);
        }
        cells.resize(len.min(start + PIECE / size_of::<T>()), T::zeroed());
        match source.read_exact(bytemuck::cast_slice_mut(&mut cells[start..])) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Err(cut_short()),
            outcome => outcome?,
        }
    }
    Ok(cells)
}

pub fn swap_bytes(cells: &mut Cells<'_>) {
    each_width!(cells, cells => for cell in cells.to_mut() {
        *cell = cell.swap_bytes();
    });
}

/// A byte for each sample of 1, 2 or 4 bits. The first is highest, and each row starts a byte.
pub fn unpack(packed: &[u8], cols: usize, bits: usize) -> Cells<'static> {
    let mut cells = alloc::zeroed(packed.len() / (cols * bits).div_ceil(8) * cols);
    unpack_into(packed, cols, bits, &mut cells);
    cells.into()
}

/// As [`unpack`], into cells that are already there.
pub fn unpack_into(packed: &[u8], cols: usize, bits: usize, cells: &mut [u8]) {
    match bits {
        1 => unpack_rows::<8>(packed, cols, cells),
        2 => unpack_rows::<4>(packed, cols, cells),
        _ => unpack_rows::<2>(packed, cols, cells),
    }
}

/// Each byte holds `N` samples.
fn unpack_rows<const N: usize>(packed: &[u8], cols: usize, cells: &mut [u8]) {
    let table = const {
        let mut table = [[0; N]; 256];
        let mut at = 0;
        while at < 256 * N {
            let (byte, sample) = (at / N, at % N);
            table[byte][sample] = (byte as u8) << (8 / N * sample) >> (8 - 8 / N);
            at += 1;
        }
        table
    };
    for (bytes, row) in zip(packed.chunks(cols.div_ceil(N)), cells.chunks_mut(cols)) {
        let (whole, rest) = row.as_chunks_mut::<N>();
        for (cells, &byte) in zip(whole, bytes) {
            *cells = table[usize::from(byte)];
        }
        rest.copy_from_slice(&table[usize::from(bytes[bytes.len() - 1])][..rest.len()]);
    }
}

/// The cells that pass a test, of a grid with this many columns.
pub fn where_cells<T>(cells: &[T], cols: usize, test: impl Fn(&T) -> bool) -> BitGrid {
    let mut bits = BitGrid::new(cells.len() / cols, cols);
    let mut passed = alloc::zeroed(cols);
    vectorised!(cpu::level(), simd => for (row, cells) in cells.chunks(cols).enumerate() {
        for (passed, cell) in zip(&mut passed, cells) {
            *passed = u8::from(test(cell));
        }
        cpu::pack(simd, &passed, 1, true, &mut bits.row_mut(row));
    });
    bits
}

/// As [`where_cells`], if any passes.
fn where_any<T: Copy>(cells: &[T], cols: usize, test: impl Fn(T) -> bool) -> Option<BitGrid> {
    // A piece is searched without an early exit, which vectorises.
    let has_one = |piece: &[T]| piece.iter().fold(false, |any, &cell| any | test(cell));
    cells.chunks(4096).any(has_one).then(|| where_cells(cells, cols, |&cell| test(cell)))
}

/// The cells that GDAL takes for the no-data value with these bits, if there are any.
pub fn where_no_data(cells: &Cells<'_>, kind: Kind, cols: usize, bits: u64) -> Option<BitGrid> {
    fn is<T: Cell>(bits: u64) -> impl Fn(T) -> bool {
        move |cell| cell == T::low_bits(bits)
    }
    // GDAL allows a few units in the last place of a 32-bit float. Near the end of the type's range
    // the sum overflows, which is how it matches `-3.40282e38` with the lowest float.
    const TOLERANCE: f32 = 2.0 * f32::EPSILON;
    match (kind, cells) {
        (Kind::Float, Cells::U32(cells)) => where_any(cells, cols, |cell| {
            let [a, b] = [cell, bits as u32].map(f32::from_bits);
            (a == b) | ((a - b).abs() < (a + b).abs() * TOLERANCE)
        }),
        (Kind::Float, Cells::U64(cells)) => where_any(cells, cols, |cell| {
            let [a, b] = [cell, bits].map(f64::from_bits);
            (a == b) | ((a - b).abs() < (a + b).abs() * f64::from(TOLERANCE))
        }),
        _ => each_width!(cells, cells => where_any(cells, cols, is(bits))),
    }
}

/// The bits of the sample of this many bytes that stands for a number, if there is one. A float is
/// rounded to its own precision.
pub fn bits_of(number: Number, kind: Kind, bytes: usize) -> Option<u64> {
    let float = number.as_real();
    match (kind, bytes) {
        (Kind::Float, 2) => Some(f16::from_f64(float).to_bits().into()),
        (Kind::Float, 4) => Some((float as f32).to_bits().into()),
        (Kind::Float, _) => Some(float.to_bits()),
        _ => {
            let value = match number {
                Number::Integer(value) => value,
                Number::Real(_) => (float.fract() == 0.0).then_some(float as Value)?,
            };
            let [least, most] = range_of(kind, 8 * bytes);
            (least..=most).contains(&value).then_some(value as u64)
        }
    }
}

/// The least and the greatest integer of this many bits.
fn range_of(kind: Kind, bits: usize) -> [Value; 2] {
    let least = if kind == Kind::Signed { -1 << (bits - 1) } else { 0 };
    [least, least + (1 << bits) - 1]
}

/// The index of the band that the user counts from 1, among `len` that the file calls `noun`.
pub fn band_index(band: u64, len: usize, noun: &str) -> Result<usize> {
    if (1..=len as u64).contains(&band) {
        return Ok(band as usize - 1);
    }
    let fix = hint!["give ", Setting::named("band"), format!(" a number from 1 to {len}")];
    refuse(format!("the file has {}, so there is no {noun} {band}", counted(len, noun)), fix)
}

/// One after another, these bands of pixels that have `len` samples each.
pub fn bands_of(pixels: &Cells<'_>, len: usize, bands: Range<usize>) -> Cells<'static> {
    each_width!(pixels, pixels => {
        let mut cells = alloc::with_capacity(pixels.len() / len * bands.len());
        for band in bands {
            cells.extend(pixels.chunks_exact(len).map(|pixel| pixel[band]));
        }
        cells.into()
    })
}

/// Samples in reading order, and in this machine's byte order.
pub struct Raster {
    pub frame: Frame,
    /// The rows of all the layers.
    pub rows: usize,
    pub cols: usize,
    pub kind: Kind,
    pub cells: Cells<'static>,
    /// The bits that a sample has in the file.
    pub bits: usize,
    /// A cell is its sample times the first number, plus the second.
    pub scale: Option<[f64; 2]>,
    pub missing: Option<BitGrid>,
}

impl Raster {
    pub fn new(rows: usize, cols: usize, kind: Kind, mut cells: Cells<'static>) -> Raster {
        let bits = 8 * cells.width();
        if let (Kind::Float, Cells::U16(halves)) = (kind, &cells) {
            // No operation works in 16 bits.
            let widen = |&half| f16::from_bits(half).to_f32().to_bits();
            cells = alloc::collect(halves.iter().map(widen)).into();
        }
        let frame = Frame::default();
        Raster { frame, rows, cols, kind, cells, bits, scale: None, missing: None }
    }

    /// The grid of an array. Its bands are its layers, or else a last axis that is as short as a
    /// colour image's.
    pub fn load_array(mut self, options: &Options) -> Result<Loaded> {
        if let Some(band) = options.band {
            let [layers, rows] = self.frame.stack.unwrap_or([1, self.rows]);
            if self.frame.stack.take().is_none() || self.cols > 4 {
                let start = band_index(band, layers, "band")? * rows * self.cols;
                let layer = start..start + rows * self.cols;
                self.cells = each_width!(&self.cells, cells => alloc::copy(&cells[layer]).into());
                self.rows = rows;
            } else if layers > 4 {
                let index = band_index(band, self.cols, "band")?;
                self.cells = bands_of(&self.cells, self.cols, index..index + 1);
                (self.rows, self.cols) = (layers, rows);
            } else {
                let cause = "the array's bands may be its first axis or its last";
                return refuse(cause, "save one band");
            }
        }
        self.hide_named(options)?;
        self.load(options)
    }

    pub fn hide(&mut self, more: BitGrid) {
        self.missing = Some(match self.missing.take() {
            Some(missing) => missing.union(&more),
            None => more,
        });
    }

    /// Takes the samples that have a no-data value as missing. The first such value is kept.
    pub fn hide_value(&mut self, no_data: Number) {
        self.frame.no_data.get_or_insert(no_data.as_real());
        let is_float = self.kind == Kind::Float;
        let no_data =
            if is_float { Number::Real(self.rounded(no_data.as_real())) } else { no_data };
        if let Some(bits) = bits_of(no_data, self.kind, self.cells.width())
            && let Some(more) = where_no_data(&self.cells, self.kind, self.cols, bits)
        {
            self.hide(more);
        }
    }

    /// Takes the samples that the user names as missing.
    pub fn hide_named(&mut self, options: &Options) -> Result<()> {
        for &value in options.missing.iter().flat_map(|values| &values.0) {
            let is_stored = bits_of(value, self.kind, self.cells.width()).is_some();
            if self.scale.is_some() && !is_stored && !value.is_missing() {
                let cause = format!("the file has a scale, and stores no {}", value.as_real());
                return refuse(cause, hint!["give ", Setting::named("missing"), " stored numbers"]);
            }
            self.hide_value(value);
        }
        Ok(())
    }

    /// Applies the scale and the test.
    pub fn load(mut self, options: &Options) -> Result<Loaded> {
        if let Some(test) = options.test {
            self.check_can_pass(test)?;
        }
        if let Some([scale, offset]) = self.scale {
            let kind = self.kind;
            self.cells = each_width!(&self.cells, cells => {
                alloc::collect(cells.iter().map(|&it| (kind.float(it) * scale + offset).to_bits())).into()
            });
            (self.kind, self.bits) = (Kind::Float, 64);
        }
        if let Some(test) = options.test {
            self.apply(test);
        }
        let mut grid = AnyGrid::new(self.rows, self.cols, self.kind, self.cells)?;
        if let Some(missing) = self.missing {
            grid = grid.with_missing(missing)?;
        }
        grid.meaning.frame = self.frame;
        Ok(grid.into())
    }

    /// Makes each cell 1 if it passes the test, and otherwise 0.
    fn apply(&mut self, test: Test) {
        fn marks<T: Copy>(cells: &[T], test: Test, number: impl Fn(T) -> Number) -> Vec<u8> {
            alloc::collect(cells.iter().map(|&cell| u8::from(test.holds(number(cell)))))
        }
        let (kind, cols) = (self.kind, self.cols);
        let (marks, nan) = each_width!(&self.cells, cells => if kind == Kind::Float {
            let float = |cell| Kind::Float.float(cell);
            let test = test.rounded(|limit| self.rounded(limit));
            let nan = where_any(cells, cols, |cell| float(cell).is_nan());
            (marks(cells, test, |cell| Number::of_real(float(cell))), nan)
        } else {
            (marks(cells, test, |cell| Number::Integer(kind.value(cell))), None)
        });
        if let Some(nan) = nan {
            self.hide(nan);
        }
        (self.kind, self.cells, self.frame.palette) = (Kind::Unsigned, marks.into(), None);
    }

    /// The nearest float that a sample can be.
    fn rounded(&self, float: f64) -> f64 {
        match self.bits {
            16 => f16::from_f64(float).into(),
            32 => (float as f32).into(),
            _ => float,
        }
    }

    /// Refuses a test that was meant for another range, such as `>127` for samples of one bit.
    fn check_can_pass(&self, test: Test) -> Result<()> {
        if self.kind == Kind::Float {
            return Ok(());
        }
        let [least, most] = range_of(self.kind, self.bits);
        let [scale, offset] = self.scale.unwrap_or([1.0, 0.0]);
        let cell = |sample: Value| match self.scale {
            Some(_) => Number::Real(sample as f64 * scale + offset),
            None => Number::Integer(sample),
        };
        // If any sample passes, then one does that is at an end of the range or next to a limit.
        let at_limits = test.limits().map(|limit| match (limit, self.scale) {
            (Number::Integer(value), None) => value,
            _ => ((limit.as_real() - offset) / scale).round() as Value,
        });
        let near = at_limits.flat_map(|at| [at.saturating_sub(1), at, at.saturating_add(1)]);
        if near.chain([least, most]).any(|sample| test.holds(cell(sample.clamp(least, most)))) {
            return Ok(());
        }
        let [least, most] = [least, most].map(|sample| cell(sample).as_real());
        let steps = self.scale.map_or(String::new(), |_| format!(" in steps of {scale}"));
        let bits = counted(self.bits, "bit");
        refuse(
            format!(
                "no cell can pass the test, since samples of {bits} run from {least} to {most}{steps}"
            ),
            hint!["give ", Setting::named("where"), " a test that one of those passes"],
        )
    }
}
