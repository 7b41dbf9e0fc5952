//! Counts one row after another.
//!
//! A square's counts are those of the row above, plus the windows along the row that enters, less
//! those along the row that leaves.

use super::around::Around;
use super::diamond::Diamond;
use super::line::Line;
use super::terms::{Source, Terms};
use super::{Count, Neighbourhood, Shape, three};
use crate::alloc;
use crate::pages;
use crate::{Axes, Edge, Error, GridView, Result, cpu};
use fearless_simd::Level;
use std::mem::MaybeUninit;

/// About as many as the nearest cache holds. Tests split even tiny grids.
const CELLS_AT_ONCE: usize = if cfg!(test) { 100 } else { 1 << 13 };

#[derive(Clone, Debug)]
pub struct Counter<T, W: Source> {
    level: Level,
    terms: W,
    neighbourhood: Neighbourhood,
    edges: Axes<Edge>,
    line: Line,
    /// For the last row counted: a square's counts, a cross's in each column, or a disc's in the rows
    /// that it spans whole. Empty at first.
    sliding: Vec<T>,
    diamond: Option<Diamond<T>>,
    zeros: Vec<W::Cell>,
}

/// Refuses a type that cannot hold the largest count.
pub fn check_width<T: Count>(neighbourhood: Neighbourhood) -> Result<()> {
    let cells = neighbourhood.most_cells();
    if cells > T::MOST {
        let name = std::any::type_name::<T>();
        return Err(Error::invalid(format!("a count of {cells} does not fit in {name}")));
    }
    Ok(())
}

/// Refuses a radius that would go round a torus too many times, since each lap costs time.
pub fn check_laps(radius: u32, most: usize) -> Result<()> {
    if radius as usize > most {
        let cause =
            format!("on this torus, this shape has a radius of at most {most}, not {radius}");
        return Err(Error::too_large(cause));
    }
    Ok(())
}

/// The largest radius that a flat torus takes.
fn widest_on_torus(shape: Shape, longer_side: usize) -> usize {
    match shape {
        Shape::Diamond => longer_side.max(65_535),
        Shape::Disc if longer_side > 0 => longer_side.max(500),
        _ => usize::MAX,
    }
}

impl<T: Count, W: Terms<T>> Counter<T, W> {
    pub fn new(
        terms: W,
        neighbourhood: Neighbourhood,
        edges: Axes<Edge>,
        longer_side: usize,
    ) -> Result<Self> {
        check_width::<T>(neighbourhood)?;
        if !edges.is_bounded() {
            check_laps(
                neighbourhood.radius(),
                widest_on_torus(neighbourhood.shape(), longer_side),
            )?;
        }
        let level = cpu::level();
        let line = Line::new(level, edges.cols);
        let (sliding, diamond, zeros) = Default::default();
        Ok(Counter { level, terms, neighbourhood, edges, line, sliding, diamond, zeros })
    }

    /// As [`Counter::count`], for one or more of the rows that `counts` has room for. Returns how many.
    pub fn count_some(
        &mut self,
        at: usize,
        grid: GridView<'_, W::Cell>,
        counts: &mut [MaybeUninit<T>],
    ) -> usize {
        let (near, rows, cols) = (self.neighbourhood, grid.rows(), grid.cols());
        // The 3×3 square takes many rows at once, if each has a row above it and below it.
        if near.is_three_by_three() && (1..rows - 1).contains(&at) {
            let block = (rows - 1 - at).min(counts.len() / cols).min(CELLS_AT_ONCE.div_ceil(cols));
            let from = |row: usize| &grid.cells()[row * cols..][..block * cols];
            if let Some(marks) = W::as_marks([at - 1, at, at + 1].map(from)) {
                let counts = &mut counts[..block * cols];
                three::count(self.level, marks, cols, near.has_self(), self.edges.cols, counts);
                return block;
            }
        }
        self.count(at, rows, |row| grid.row(row), &mut counts[..cols]);
        1
    }

    /// Writes every count of row `at` of a grid of `rows`. After the first call, each must be for the next row.
    pub fn count<'a>(
        &mut self,
        at: usize,
        rows: usize,
        row: impl Fn(usize) -> &'a [W::Cell],
        counts: &mut [MaybeUninit<T>],
    ) {
        let Counter { level, terms, neighbourhood: near, edges, .. } = *self;
        let Counter { line, sliding, diamond, zeros, .. } = self;
        let (high, wide) = (i64::from(near.radii().0), i64::from(near.radii().1));
        alloc::resize(zeros, counts.len(), W::Cell::default());
        let around = Around { level, terms, at: at as i64, rows, edges, row: &row, zeros };
        let own = row(at);

        if near.is_three_by_three()
            && let Some(marks) = W::as_marks([around.row(-1), own, around.row(1)])
        {
            return three::count(level, marks, own.len(), near.has_self(), edges.cols, counts);
        }
        let counts = match near.shape() {
            Shape::Square => {
                around.slide(high, sliding, |rows, sums| terms.add_windows(line, rows, wide, sums));
                pages::written(counts, sliding)
            }
            Shape::Cross => {
                around.slide(high, sliding, |[plus, minus], sums| {
                    around.add(sums, plus);
                    around.subtract(sums, minus);
                });
                let counts = pages::written(counts, sliding);
                terms.add_windows(line, [own, zeros], wide, counts);
                around.subtract(counts, own);
                counts
            }
            Shape::Diamond => {
                for diamond in diamond.iter_mut() {
                    diamond.move_down(&around);
                }
                pages::written(
                    counts,
                    &diamond.get_or_insert_with(|| Diamond::new(&around, high)).counts,
                )
            }
            Shape::Disc => {
                // The middle rows, across which it covers the whole grid, slide as a square's do.
                let across = counts.len() as u64 - 1;
                let covers = edges.cols == Edge::Bounded && across <= wide as u64;
                let middle = if covers { near.transposed().half_chord(across) as i64 } else { 0 };
                around
                    .slide(middle, sliding, |rows, sums| terms.add_windows(line, rows, wide, sums));
                let (counts, within) = (pages::written(counts, sliding), around.within(high));
                for by in (within.start..-middle).chain(middle + 1..within.end) {
                    let reach = near.half_chord(by.unsigned_abs()) as i64;
                    terms.add_windows(line, [around.row(by), zeros], reach, counts);
                }
                counts
            }
        };
        if !near.has_self() {
            around.subtract(counts, own);
        }
    }
}
