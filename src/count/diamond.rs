//! A diamond's counts, at a cost that does not depend on its radius.
//!
//! When a diamond moves down a row, its two upper sides leave and its two lower sides enter. Each
//! side lies along a diagonal, within the band of rows above or below the centre. So four lists
//! hold the sum of each diagonal over each band, and a row's move adds one row to each and takes one off.

use super::Count;
use super::around::{Around, combine};
use super::terms::Terms;
use crate::{Edge, alloc};
use std::ops::Range;

/// For each cell of a row, one side of its diamond.
#[derive(Clone, Debug)]
struct Side<T> {
    /// A ring in which the cell at `(row, col)` adds to the element at `col + slope × row`.
    diagonals: Vec<T>,
    slope: i64,
    /// Its rows, from the centre's.
    band: Range<i64>,
    /// Its column in the centre's row, from the centre's.
    corner: i64,
}

impl<T: Count> Side<T> {
    fn new<W: Terms<T>>(around: &Around<'_, '_, W>, radius: i64, down: i64, right: i64) -> Side<T> {
        // On a torus the diagonals go round. Otherwise the ring has room for all that cross the band.
        let len =
            around.cols() + if around.edges.cols == Edge::Wrap { 0 } else { radius as usize + 1 };
        let band = (down * radius).min(0)..(down * radius).max(0) + 1;
        let mut side = Side {
            diagonals: alloc::zeroed(len),
            slope: down * right,
            band,
            corner: right * radius,
        };
        let (within, rows) = (around.within(radius), around.rows as i64);
        let Range { start, end } = side.band.start.max(within.start)..side.band.end.min(within.end);
        let laps = (end - start) / rows;
        let whole = laps.min(1) * rows;
        for by in start..start + whole {
            side.change(around, by, Around::add);
        }
        side.repeat(laps, side.slope * rows, around);
        for by in start + laps * rows..end {
            side.change(around, by, Around::add);
        }
        side
    }

    /// Makes one lap of a torus into several, each `shift` further round the ring, by doubling.
    fn repeat<W: Terms<T>>(&mut self, laps: i64, shift: i64, around: &Around<'_, '_, W>) {
        if laps < 2 {
            return;
        }
        let lap = alloc::copy(&self.diagonals);
        let add = |sums: &mut [T], terms: &[T]| combine(around.level, sums, terms, T::plus);
        for bit in (0..laps.ilog2()).rev() {
            let (so_far, done) = (alloc::copy(&self.diagonals), laps >> (bit + 1));
            self.onto_ring(done * shift, &so_far, add);
            if laps >> bit & 1 == 1 {
                self.onto_ring(2 * done * shift, &lap, add);
            }
        }
    }

    fn onto_ring<C>(&mut self, start: i64, cells: &[C], operation: impl Fn(&mut [T], &[C])) {
        let start = start.rem_euclid(self.diagonals.len() as i64) as usize;
        let (first, rest) = cells.split_at(cells.len().min(self.diagonals.len() - start));
        operation(&mut self.diagonals[start..], first);
        operation(&mut self.diagonals, rest);
    }

    fn change<'k, 'a, W: Terms<T>>(
        &mut self,
        around: &Around<'k, 'a, W>,
        by: i64,
        operation: fn(&Around<'k, 'a, W>, &mut [T], &[W::Cell]),
    ) {
        self.onto_ring(self.slope * (around.at + by), around.row(by), |sums, cells| {
            operation(around, sums, cells)
        });
    }

    /// The sums for the diamonds along `row`, in two parts.
    fn sums(&self, row: i64) -> (&[T], &[T]) {
        let start = (self.corner + self.slope * row).rem_euclid(self.diagonals.len() as i64);
        (&self.diagonals[start as usize..], &self.diagonals[..start as usize])
    }
}

#[derive(Clone, Debug)]
pub struct Diamond<T> {
    radius: i64,
    /// North-west, north-east, south-west and south-east.
    sides: [Side<T>; 4],
    pub counts: Vec<T>,
}

impl<T: Count> Diamond<T> {
    /// The counts of a first row. The first cell's is summed row by row, and the diamond then moves right.
    pub fn new<W: Terms<T>>(around: &Around<'_, '_, W>, radius: i64) -> Diamond<T> {
        let (cols, spans) = (around.cols(), (around.rows + around.cols()) as i64);
        // One that covers a bounded grid from any cell needs to be no larger.
        let radius = if around.edges.is_bounded() { radius.min(spans) } else { radius };
        let sides = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
            .map(|(down, right)| Side::new(around, radius, down, right));
        let side = |index: usize, col: usize| {
            let (first, rest) = sides[index].sums(around.at);
            first.get(col).copied().unwrap_or_else(|| rest[col - first.len()])
        };
        // Two sides share each corner.
        let corner = |col: i64| {
            around
                .edges
                .cols
                .resolve(col, cols)
                .map_or(T::default(), |col| around.terms.of(around.row(0)[col]))
        };
        let mut count = first_count(around, radius);
        let counts = alloc::collect((0..cols).map(|col| {
            if col > 0 {
                let leaving =
                    side(0, col - 1).plus(side(2, col - 1)).minus(corner(col as i64 - 1 - radius));
                let entering = side(1, col).plus(side(3, col)).minus(corner(col as i64 + radius));
                count = count.plus(entering).minus(leaving);
            }
            count
        }));
        Diamond { radius, sides, counts }
    }

    /// Moves to the row that `around` is at, from the one above it.
    pub fn move_down<W: Terms<T>>(&mut self, around: &Around<'_, '_, W>) {
        let Diamond { radius, sides, counts } = self;
        for (index, side) in sides.iter_mut().enumerate() {
            if index < 2 {
                let (first, rest) = side.sums(around.at - 1);
                let (left, right) = counts.split_at_mut(first.len().min(around.cols()));
                combine(around.level, left, first, T::minus);
                combine(around.level, right, rest, T::minus);
            }
            side.change(around, side.band.start - 1, Around::subtract);
            side.change(around, side.band.end - 1, Around::add);
            if index >= 2 {
                let (first, rest) = side.sums(around.at);
                let (left, right) = counts.split_at_mut(first.len().min(around.cols()));
                combine(around.level, left, first, T::plus);
                combine(around.level, right, rest, T::plus);
            }
        }
        around.add(counts, around.row(-*radius - 1));
        around.subtract(counts, around.row(*radius));
    }
}

/// The count of the row's first cell. Each row of the grid is summed once, however often a torus repeats it.
fn first_count<T: Count, W: Terms<T>>(around: &Around<'_, '_, W>, radius: i64) -> T {
    let (cols, Range { start, end }) = (around.cols() as i64, around.within(radius));
    let (mut count, mut prefixes) = (T::default(), Vec::new());
    for first in (start..end).take(around.rows) {
        let needed =
            if around.edges.is_bounded() { cols.min(radius - first.abs() + 1) } else { cols };
        let mut sum = T::default();
        prefixes.clear();
        prefixes.push(sum);
        alloc::extend(
            &mut prefixes,
            around.row(first)[..needed as usize].iter().map(|&cell| {
                sum = sum.plus(around.terms.of(cell));
                sum
            }),
        );
        // The sum from column 0 up to `col`, which is negative on the left.
        let before = |col: i64| match around.edges.cols {
            Edge::Bounded => prefixes[col.clamp(0, needed) as usize],
            Edge::Wrap => {
                sum.times(col.div_euclid(cols) as u64).plus(prefixes[col.rem_euclid(cols) as usize])
            }
        };
        for reach in (first..end).step_by(around.rows).map(|by| radius - by.abs()) {
            count = count.plus(before(reach + 1)).minus(before(-reach));
        }
    }
    count
}
