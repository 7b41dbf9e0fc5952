//! Counts one row after another.
//!
//! A running sum for each column slides down the grid, and a window slides along those sums.
//! Sums wrap on overflow, which is exact because every final count fits its type.

use super::{Neighbourhood, Shape, three};
use crate::cpu::{self, vectorised};
use crate::{Edge, Error, Result};
use fearless_simd::Level;
use std::iter::zip;

/// An unsigned integer that holds a count: `u8`, `u16`, `u32` or `u64`.
pub trait Count: Wrapping + Into<u64> {}

pub trait Wrapping: Copy + Default + Send + Sync + From<bool> + From<u8> + 'static {
    const MOST: u64;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, factor: u64) -> Self;
    fn as_bytes(counts: &mut [Self]) -> Option<&mut [u8]>;
}

macro_rules! impl_count {
    ($($type:ty: $as_bytes:expr),*) => {$(
        impl Count for $type {}

        impl Wrapping for $type {
            const MOST: u64 = <$type>::MAX as u64;
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
            #[inline(always)]
            fn times(self, factor: u64) -> Self {
                self.wrapping_mul(factor as $type)
            }
            #[inline(always)]
            fn as_bytes(counts: &mut [Self]) -> Option<&mut [u8]> {
                $as_bytes(counts)
            }
        }
    )*};
}
impl_count!(u8: Some, u16: |_| None, u32: |_| None, u64: |_| None);

#[inline(always)]
fn mark<T: Count>(cell: u8) -> T {
    T::from(cell != 0)
}

#[derive(Clone, Debug)]
pub struct Kernel<T> {
    level: Level,
    neighbourhood: Neighbourhood,
    edge: Edge,
    /// The marks in each column within the radius of the last row counted. Empty at first.
    columns: Vec<T>,
    line: Line<T>,
    partial: Vec<T>,
    /// For the 3×3 square: a row of zeros, then a row of counts to widen.
    bytes: Vec<u8>,
}

impl<T: Count> Kernel<T> {
    pub fn new(cols: usize, neighbourhood: Neighbourhood, edge: Edge) -> Result<Kernel<T>> {
        const WIDEST_WRAPPED_DIAMOND: u32 = 65_535;
        let (cells, radius) = (neighbourhood.cells(), neighbourhood.radius());
        if cells > T::MOST {
            let name = std::any::type_name::<T>();
            return Err(Error::Invalid(format!("a count of {cells} does not fit in {name}")));
        }
        let wrapped_diamond = neighbourhood.shape() == Shape::Diamond && edge == Edge::Wrap;
        if wrapped_diamond && radius > WIDEST_WRAPPED_DIAMOND {
            return Err(Error::TooLarge(format!(
                "a diamond on a torus has a radius of at most {WIDEST_WRAPPED_DIAMOND}, not {radius}"
            )));
        }
        let line = Line { cols, edge, padded: Vec::new(), spare: Vec::new() };
        let (columns, partial, bytes) = Default::default();
        Ok(Kernel { level: cpu::level(), neighbourhood, edge, columns, line, partial, bytes })
    }

    /// Counts row `at` of a grid of `rows`. After the first call, each must be for the next row.
    pub fn count<'a>(
        &mut self,
        at: usize,
        rows: usize,
        row: impl Fn(usize) -> &'a [u8],
        counts: &mut [T],
    ) {
        let edge = self.edge;
        let radius = i64::from(self.neighbourhood.radius());
        let near = |by: i64| edge.resolve(at as i64 + by, rows).map(&row);
        let own = row(at);
        vectorised!(self.level, simd => {
            match (self.neighbourhood.shape(), near(-1), near(1)) {
                (Shape::Square, above, below) if radius == 1 => {
                    let cols = own.len();
                    self.bytes.resize(2 * cols, 0);
                    let (zeros, narrow) = self.bytes.split_at_mut(cols);
                    let rows = [above.unwrap_or(zeros), own, below.unwrap_or(zeros)];
                    if let Some(counts) = T::as_bytes(counts) {
                        three::count(simd, rows, edge, counts);
                    } else {
                        three::count(simd, rows, edge, narrow);
                        combine(counts, narrow, |_, count| T::from(count));
                    }
                }
                (Shape::Square, ..) => {
                    self.slide_down(at, rows, &row);
                    self.line.windows(&self.columns, |sum| sum, radius, counts);
                }
                (Shape::Cross, ..) => {
                    self.slide_down(at, rows, &row);
                    self.line.windows(own, mark, radius, counts);
                    for (count, (&column, &cell)) in zip(&mut *counts, zip(&self.columns, own)) {
                        *count = count.plus(column).minus(mark(cell));
                    }
                }
                (Shape::Diamond, ..) => {
                    counts.fill(T::default());
                    self.partial.resize(counts.len(), T::default());
                    let reach = if edge == Edge::Wrap { radius } else { radius.min(rows as i64) };
                    for by in -reach..=reach {
                        let Some(cells) = near(by) else { continue };
                        self.line.windows(cells, mark, radius - by.abs(), &mut self.partial);
                        combine(counts, &self.partial, |count, part| count.plus(part));
                    }
                }
            }
            if !self.neighbourhood.has_self() {
                combine(counts, own, |count, cell| count.minus(mark(cell)));
            }
        });
    }

    #[inline(always)]
    fn slide_down<'a>(&mut self, at: usize, rows: usize, row: &impl Fn(usize) -> &'a [u8]) {
        let (at, radius) = (at as i64, i64::from(self.neighbourhood.radius()));
        if self.columns.is_empty() {
            self.columns.resize(self.line.cols, T::default());
            for index in 0..rows {
                let times = match self.edge {
                    Edge::Bounded => u64::from((index as i64 - at).abs() <= radius),
                    Edge::Wrap => {
                        let laps = |end: i64| (end - index as i64).div_euclid(rows as i64);
                        (laps(at + radius) - laps(at - radius - 1)) as u64
                    }
                };
                if times > 0 {
                    let add = |sum: T, cell| sum.plus(mark::<T>(cell).times(times));
                    combine(&mut self.columns, row(index), add);
                }
            }
            return;
        }
        let near = |index| self.edge.resolve(index, rows).map(row);
        match (near(at + radius), near(at - radius - 1)) {
            (Some(entering), Some(leaving)) => {
                for (sum, (&new, &old)) in zip(&mut self.columns, zip(entering, leaving)) {
                    *sum = sum.plus(mark(new)).minus(mark(old));
                }
            }
            (Some(new), None) => combine(&mut self.columns, new, |sum, new| sum.plus(mark(new))),
            (None, Some(old)) => combine(&mut self.columns, old, |sum, old| sum.minus(mark(old))),
            (None, None) => {}
        }
    }
}

#[inline(always)]
fn combine<T: Copy, U: Copy>(sums: &mut [T], terms: &[U], operation: impl Fn(T, U) -> T) {
    for (sum, &term) in zip(sums, terms) {
        *sum = operation(*sum, term);
    }
}

/// `sums[i]` becomes the sum of `terms[i + k × stride]` for each `k` below `N`.
#[inline(always)]
fn sum_strided<T: Count, const N: usize>(terms: &[T], stride: usize, sums: &mut [T]) {
    let len = sums.len();
    let mut shifted = [&terms[..len]; N];
    for (k, shifted) in shifted.iter_mut().enumerate() {
        *shifted = &terms[k * stride..][..len];
    }
    for i in 0..len {
        sums[i] = shifted.iter().fold(T::default(), |sum, terms| sum.plus(terms[i]));
    }
}

/// Sums along one row.
#[derive(Clone, Debug)]
struct Line<T> {
    cols: usize,
    edge: Edge,
    padded: Vec<T>,
    spare: Vec<T>,
}

/// Prefix sums are built this many at a time, so that no element of a block waits for another.
const BLOCK: usize = 32;

impl<T: Count> Line<T> {
    /// `sums[i]` becomes the sum of `value(cells[j])` for each `j` within `radius` of `i`.
    #[inline(always)]
    fn windows<U: Copy>(
        &mut self,
        cells: &[U],
        value: impl Fn(U) -> T,
        radius: i64,
        sums: &mut [T],
    ) {
        let cols = self.cols;
        // Whole laps of a torus add the same to every window.
        let (laps, radius) = match self.edge {
            Edge::Bounded => (0, cols.min(radius as usize)),
            Edge::Wrap => (2 * (radius as u64 / cols as u64), radius as usize % cols),
        };
        // After a block of zeros come the cells, with `radius` more on each side.
        let blocks = (cols + 2 * radius + 1).div_ceil(BLOCK) * BLOCK;
        self.padded.resize(blocks + 2 * BLOCK, T::default());
        self.spare.resize(blocks + BLOCK, T::default());
        let (before, rest) = self.padded.split_at_mut(BLOCK + radius);
        let (middle, after) = rest.split_at_mut(cols);
        combine(middle, cells, |_, cell| value(cell));
        before.fill(T::default());
        after.fill(T::default());
        if self.edge == Edge::Wrap {
            before[BLOCK..].copy_from_slice(&middle[cols - radius..]);
            after[..radius].copy_from_slice(&middle[..radius]);
        }

        // Sums of 4, then of 32, and then each block adds the block before it.
        sum_strided::<T, 4>(&self.padded, 1, &mut self.spare);
        sum_strided::<T, 8>(&self.spare, 4, &mut self.padded[..blocks]);
        let mut running = [T::default(); BLOCK];
        for block in self.padded[..blocks].as_chunks_mut::<BLOCK>().0 {
            combine(&mut running, block, |sum, term| sum.plus(term));
            *block = running;
        }
        let prefixes = &self.padded;
        let lapped = prefixes[radius + cols].minus(prefixes[radius]).times(laps);
        for (sum, (&start, &end)) in zip(sums, zip(prefixes, &prefixes[2 * radius + 1..])) {
            *sum = end.minus(start).plus(lapped);
        }
    }
}
