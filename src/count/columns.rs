//! Sums of floats down the columns of a window that moves down a grid.

use crate::cpu::vectorised;
use crate::grid::{Cell, Space};
use crate::{Kind, alloc};
use fearless_simd::Level;
use std::iter::zip;
use std::ops::Range;

/// What a cell adds to a sum.
#[derive(Clone, Copy)]
pub enum Term {
    /// Its value, even if that is NaN.
    Any,
    /// Its value, unless it is NaN.
    Value,
    /// 1, unless it is NaN.
    One,
}

/// The terms of a grid of floats.
pub struct Floats<'a, T> {
    pub level: Level,
    cells: &'a [T],
    space: Space,
    term: Term,
    /// A row whose terms are 0.
    nothing: Vec<T>,
}

/// Compiles an expression once for each term, with `$of` as the term of a cell.
macro_rules! each_term {
    ($floats:expr, $of:ident => $body:expr) => {
        vectorised!($floats.level, _ => match $floats.term {
            Term::Any => { let $of = |&cell: &T| Kind::Float.float(cell); $body }
            Term::Value => { let $of = |&cell: &T| Kind::Float.float(unless_nan(cell, cell)); $body }
            Term::One => { let $of = |&cell: &T| Kind::Float.float(unless_nan(cell, one())); $body }
        })
    };
}

#[inline(always)]
fn unless_nan<T: Cell>(cell: T, term: T) -> T {
    if Kind::Float.float(cell).is_nan() { T::default() } else { term }
}

#[inline(always)]
fn one<T: Cell>() -> T {
    T::low_bits(if size_of::<T>() == 4 { 1f32.to_bits().into() } else { 1f64.to_bits() })
}

impl<'a, T: Cell> Floats<'a, T> {
    pub fn new(level: Level, cells: &'a [T], space: Space, term: Term) -> Floats<'a, T> {
        // With every bit on, a float is NaN.
        let nothing = T::low_bits(if let Term::One = term { u64::MAX } else { 0 });
        Floats {
            level,
            cells,
            space,
            term,
            nothing: alloc::collect((0..space.cols()).map(|_| nothing)),
        }
    }

    /// A row of the layer that starts at `top`. On a torus, the rows go on past its ends.
    fn row(&self, top: usize, row: i64) -> &'a [T] {
        let row = top + row.rem_euclid(self.space.sides[1] as i64) as usize;
        &self.cells[row * self.space.cols()..][..self.space.cols()]
    }
}

/// The sum down each column of a window, by van Herk's method. The window is split at a row. The rows
/// before that were added up beforehand from the bottom, and later rows are added as they come.
#[derive(Default)]
pub struct Columns {
    /// The first row of the layer that the window is in.
    top: usize,
    split: i64,
    /// Line `n` has the sums of the last `n` rows before the split.
    before: Vec<f64>,
    /// The sums of the rows from the split to `end`.
    after: Vec<f64>,
    end: i64,
}

impl Columns {
    /// Writes the sums down `rows` of the layer that starts at `top`. Within a layer, neither end of
    /// the rows may move up from one call to the next.
    pub fn write<T: Cell>(
        &mut self,
        floats: &Floats<'_, T>,
        top: usize,
        rows: Range<i64>,
        sums: &mut [f64],
    ) {
        let (cols, height) = (sums.len(), rows.clone().count());
        if height <= 3 {
            let row = |n: usize| {
                if n < height { floats.row(top, rows.start + n as i64) } else { &floats.nothing }
            };
            return each_term!(floats, of => for (sum, (a, (b, c))) in zip(sums, zip(row(0), zip(row(1), row(2)))) {
                *sum = of(a) + of(b) + of(c);
            });
        }
        if self.after.is_empty()
            || top != self.top
            || rows.start >= self.split
            || rows.end > self.end + 1
        {
            (self.top, self.split, self.end) = (top, rows.end, rows.end);
            self.after.clear();
            alloc::resize(&mut self.after, cols, 0.0);
            alloc::resize(&mut self.before, (height + 1) * cols, 0.0);
            for (done, row) in rows.clone().rev().enumerate() {
                let (below, line) = self.before[done * cols..][..2 * cols].split_at_mut(cols);
                each_term!(floats, of => for (sum, (below, cell)) in zip(line, zip(&*below, floats.row(top, row))) {
                    *sum = below + of(cell);
                });
            }
        }
        let entering =
            if rows.end > self.end { floats.row(top, self.end) } else { &floats.nothing };
        self.end = rows.end;
        let before = &self.before[(self.split - rows.start) as usize * cols..];
        each_term!(floats, of => for ((sum, after), (before, cell)) in zip(zip(sums, &mut self.after), zip(before, entering)) {
            *after += of(cell);
            *sum = before + *after;
        });
    }
}
