//! Counts one row after another.
//!
//! A square's counts are those of the row above, plus the windows along the row that enters, less
//! those along the row that leaves.

use super::line::Line;
use super::{Count, Neighbourhood, Shape, three};
use crate::cpu::{self, vectorised};
use crate::memory::{self, Bypass};
use crate::{Edge, Error, Result};
use fearless_simd::Level;
use std::iter::zip;
use std::mem::MaybeUninit;
use std::ops::Range;

#[inline(always)]
fn mark<T: Count>(cell: u8) -> T {
    T::from(cell != 0)
}

#[derive(Clone, Debug)]
pub struct Kernel<T> {
    level: Level,
    neighbourhood: Neighbourhood,
    edge: Edge,
    line: Line,
    /// For the last row counted: a square's counts, or a cross's in each column. Empty at first.
    sliding: Vec<T>,
    /// A row of zeros, then a row of 3×3 counts to widen.
    bytes: Vec<u8>,
}

impl<T: Count> Kernel<T> {
    pub fn new(neighbourhood: Neighbourhood, edge: Edge) -> Result<Kernel<T>> {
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
        let level = cpu::level();
        let line = Line::new(level, edge);
        Ok(Kernel { level, neighbourhood, edge, line, sliding: Vec::new(), bytes: Vec::new() })
    }

    /// Writes every count of row `at` of a grid of `rows`. After the first call, each must be for the next row.
    pub fn count<'a, 'c>(
        &mut self,
        at: usize,
        rows: usize,
        row: impl Fn(usize) -> &'a [u8],
        counts: &'c mut [MaybeUninit<T>],
        bypass: Option<&Bypass<'c>>,
    ) {
        let Kernel { level, neighbourhood, edge, ref mut line, ref mut sliding, ref mut bytes } =
            *self;
        let radius = i64::from(neighbourhood.radius());
        memory::resize(bytes, 2 * counts.len(), 0);
        let (zeros, narrow) = bytes.split_at_mut(counts.len());
        let around = Around { at: at as i64, rows, edge, row: &row, zeros };
        let own = row(at);

        let counts = match neighbourhood.shape() {
            Shape::Square if radius == 1 => {
                let (rows, has_self) =
                    ([around.row(-1), own, around.row(1)], neighbourhood.has_self());
                if size_of::<T>() == 1 {
                    let counts = T::as_bytes(counts).unwrap_or_default();
                    return three::count(level, rows, has_self, edge, counts, bypass);
                }
                // SAFETY: it writes only counts.
                three::count(
                    level,
                    rows,
                    has_self,
                    edge,
                    unsafe { memory::as_output(narrow) },
                    None,
                );
                return combine(level, memory::cleared(counts), narrow, |_, count| T::from(count));
            }
            Shape::Square => {
                around.slide(radius, sliding, |rows, sums| line.add_windows(rows, radius, sums));
                memory::written(counts, sliding)
            }
            Shape::Cross => {
                around.slide(radius, sliding, |[plus, minus], sums| {
                    combine(level, sums, plus, |sum, cell| sum.plus(mark(cell)));
                    combine(level, sums, minus, |sum, cell| sum.minus(mark(cell)));
                });
                let counts = memory::written(counts, sliding);
                line.add_windows([own, around.zeros], radius, counts);
                combine(level, counts, own, |count, cell| count.minus(mark(cell)));
                counts
            }
            Shape::Diamond => {
                let counts = memory::cleared(counts);
                for by in around.within(radius) {
                    line.add_windows([around.row(by), around.zeros], radius - by.abs(), counts);
                }
                counts
            }
            Shape::Disc => {
                let counts = memory::cleared(counts);
                for by in around.within(radius) {
                    let reach = neighbourhood.half_chord(by.unsigned_abs()) as i64;
                    line.add_windows([around.row(by), around.zeros], reach, counts);
                }
                counts
            }
        };
        if !neighbourhood.has_self() {
            combine(level, counts, own, |count, cell| count.minus(mark(cell)));
        }
    }
}

/// The rows around the one being counted.
struct Around<'k, 'a> {
    at: i64,
    rows: usize,
    edge: Edge,
    row: &'k dyn Fn(usize) -> &'a [u8],
    zeros: &'k [u8],
}

impl Around<'_, '_> {
    fn row(&self, by: i64) -> &[u8] {
        self.edge.resolve(self.at + by, self.rows).map_or(self.zeros, |row| (self.row)(row))
    }

    /// The distances up to `radius` at which there is a row.
    fn within(&self, radius: i64) -> Range<i64> {
        match self.edge {
            Edge::Bounded => -radius.min(self.at)..(radius + 1).min(self.rows as i64 - self.at),
            Edge::Wrap => -radius..radius + 1,
        }
    }

    /// Moves sums over the rows within `radius` down by one, or starts them if they are empty.
    /// `change` adds one row to them and takes another off.
    fn slide<T: Count>(
        &self,
        radius: i64,
        sums: &mut Vec<T>,
        mut change: impl FnMut([&[u8]; 2], &mut [T]),
    ) {
        if !sums.is_empty() {
            return change([self.row(radius), self.row(-radius - 1)], sums);
        }
        memory::resize(sums, self.zeros.len(), T::default());
        let (Range { start, end }, rows) = (self.within(radius), self.rows as i64);
        let laps = (end - start) / rows;
        // All the laps of a torus are one lap, multiplied.
        let whole = laps.min(1) * rows;
        for done in 0..whole + (end - start) % rows {
            change([self.row(start + done), self.zeros], sums);
            if done + 1 == whole {
                sums.iter_mut().for_each(|sum| *sum = sum.times(laps as u64));
            }
        }
    }
}

fn combine<T: Copy>(level: Level, sums: &mut [T], terms: &[u8], operation: impl Fn(T, u8) -> T) {
    vectorised!(level, _ => for (sum, &term) in zip(sums, terms) {
        *sum = operation(*sum, term);
    });
}
