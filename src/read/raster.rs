//! What arrays and images share: from stored samples to the cells of a grid.

use super::input::Loaded;
use super::number::Number;
use super::{Options, Test};
use crate::cpu::{self, vectorised};
use crate::error::{refuse, shortened};
use crate::grid::{Cell, each_width};
use crate::{AnyGrid, BitGrid, Cells, Error, Frame, Kind, Result, Value, alloc, pages};
use half::f16;
use std::io::{self, Read};
use std::iter::zip;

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
    let most = options.text.max_cells;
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

/// All of a file, for a form that cannot be read in order.
pub fn read_all(mut source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    Ok(bytes)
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
    for (passed, cell) in zip(&mut passed, cells) { *passed = u8::from(test(cell)); }
            cpu::pack(simd, &passed, 1, true, &mut bits.row_mut(row));
        });
    bits
}

pub fn union(missing: Option<BitGrid>, more: BitGrid) -> Option<BitGrid> {
    Some(match missing {
        Some(missing) => missing.union(&more),
        None => more,
    })
}

/// How the bits of a sample are read.
#[derive(Clone, Copy, PartialEq)]
pub enum Sample {
    Integer(Kind),
    Float,
}

impl Sample {
    /// The bits of the sample of this many bytes that a text stands for, if there is one. A float
    /// is rounded to its own precision.
    pub fn bits_of(self, text: &[u8], bytes: usize) -> Option<u64> {
        // Some programs write their language's decimal comma.
        let number = Number::parse(shortened(text).replace(',', ".").as_bytes())?;
        let real = number.as_real();
        match (self, bytes) {
            (Sample::Float, 2) => Some(f16::from_f64(real).to_bits().into()),
            (Sample::Float, 4) => Some((real as f32).to_bits().into()),
            (Sample::Float, _) => Some(real.to_bits()),
            (Sample::Integer(kind), _) => {
                let value = match number {
                    Number::Integer(value) => value,
                    Number::Real(_) => (real.fract() == 0.0).then_some(real as Value)?,
                };
                let values: Value = 1 << (8 * bytes);
                let least = if kind == Kind::Signed { -values / 2 } else { 0 };
                (least..least + values).contains(&value).then(|| value.rem_euclid(values) as u64)
            }
        }
    }
}

/// Samples in reading order, and in this machine's byte order.
pub struct Raster {
    pub frame: Frame,
    /// The rows of all the layers.
    pub rows: usize,
    pub cols: usize,
    pub cells: Cells<'static>,
    pub sample: Sample,
    /// The bits of the value that marks a missing cell. NaN always does.
    pub no_data: Option<u64>,
    /// Cells that are missing whatever they hold.
    pub missing: Option<BitGrid>,
}

impl Raster {
    pub fn load(mut self, options: &Options) -> Result<Loaded> {
        let cells = std::mem::replace(&mut self.cells, Cells::zeroed(0, 1));
        let stack = self.frame.stack;
        let loaded = match (self.sample, cells) {
            (Sample::Integer(kind), cells) => self.load_integers(kind, cells, options),
            (Sample::Float, Cells::U16(cells)) => {
                let round = |real| f16::from_f64(real).into();
                self.load_floats(
                    cells.into_owned(),
                    |bits| f16::from_bits(bits).into(),
                    round,
                    options,
                )
            }
            (Sample::Float, Cells::U32(cells)) => {
                let round = |real| (real as f32).into();
                self.load_floats(
                    cells.into_owned(),
                    |bits| f32::from_bits(bits).into(),
                    round,
                    options,
                )
            }
            (Sample::Float, Cells::U64(cells)) => {
                self.load_floats(cells.into_owned(), f64::from_bits, |real| real, options)
            }
            (Sample::Float, Cells::U8(_)) => Err(damaged("array", "its floats have 8 bits")),
        };
        Ok(loaded?.stacked(stack))
    }

    fn load_integers(
        mut self,
        kind: Kind,
        cells: Cells<'static>,
        options: &Options,
    ) -> Result<Loaded> {
        if let Some(no_data) = self.no_data {
            fn is<T: Cell>(bits: u64) -> impl Fn(T) -> bool {
                move |cell| cell == T::low_bits(bits)
            }
            each_width!(&cells, cells => self.add_missing(cells, is(no_data)));
        }
        let Some(test) = options.test else { return self.finish(kind, cells) };
        let marks = each_width!(&cells, cells => {
            marks(cells, test, |cell| Number::Integer(kind.value(cell)))
        });
        self.finish(Kind::Unsigned, marks)
    }

    /// `real` gives a sample's value, and `round` the nearest value that a sample can have.
    fn load_floats<T: Cell>(
        mut self,
        cells: Vec<T>,
        real: impl Fn(T) -> f64,
        round: impl Fn(f64) -> f64,
        options: &Options,
    ) -> Result<Loaded> {
        let no_data = self.no_data.map_or(f64::NAN, |bits| real(T::low_bits(bits)));
        self.add_missing(&cells, |cell| real(cell).is_nan() | (real(cell) == no_data));
        if let Some(test) = options.test {
            let marks = marks(&cells, test.rounded(round), |cell| Number::of_real(real(cell)));
            return self.finish(Kind::Unsigned, marks);
        }
        // No operation works in 16 bits.
        let floats = if size_of::<T>() == 2 {
            alloc::collect(cells.into_iter().map(|cell| (real(cell) as f32).to_bits())).into()
        } else {
            cells.into()
        };
        self.finish(Kind::Float, floats)
    }

    fn add_missing<T: Copy>(&mut self, cells: &[T], is_missing: impl Fn(T) -> bool) {
        // A piece is searched without an early exit, which vectorises.
        let has_one = |piece: &[T]| piece.iter().fold(false, |any, &cell| any | is_missing(cell));
        if cells.chunks(4096).any(has_one) {
            let more = where_cells(cells, self.cols, |&cell| is_missing(cell));
            self.missing = union(self.missing.take(), more);
        }
    }

    fn finish(self, kind: Kind, cells: Cells<'static>) -> Result<Loaded> {
        let grid = AnyGrid::new(self.rows, self.cols, kind, cells)?;
        Ok(match self.missing {
            Some(missing) => grid.with_missing(missing)?.into(),
            None => grid.into(),
        })
    }
}

/// 1 for each cell that passes the test, and 0 for the rest.
fn marks<T: Copy>(cells: &[T], test: Test, number: impl Fn(T) -> Number) -> Cells<'static> {
    alloc::collect(cells.iter().map(|&cell| u8::from(test.holds(number(cell))))).into()
}
