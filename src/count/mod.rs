//! The number of marked cells around every cell.
//!
//! AtCoder's PAST202010 C:
//!
//! ```
//! use masume::{AnyGrid, count};
//!
//! let field: AnyGrid = "3 4 #.## ..#. #...".parse()?;
//! assert_eq!(count::Query::new().counts(&field)?.to_string(), "1 3 3 3\n2 4 3 3\n1 2 1 1\n");
//! # Ok::<(), masume::Error>(())
//! ```

mod around;
mod columns;
mod counter;
mod diamond;
mod fractions;
mod layers;
mod line;
pub(crate) mod neighbourhood;
pub(crate) mod parts;
mod sliding;
mod stencil;
pub(crate) mod stream;
mod terms;
#[cfg(test)]
mod tests;
mod three;
mod weights;
mod whole;

pub use neighbourhood::Shape;
pub(crate) use sliding::{Sliding, SlidingStream};
pub(crate) use whole::Sweep;
pub(crate) use {neighbourhood::Neighbourhood, stream::Stream};

use crate::grid::{Space, Turn, each_width};
use crate::hint::hint;
use crate::option::options;
use crate::watch::Watch;
use crate::{
    AnyGrid, Axes, Cells, Edge, Error, Grid, GridView, Kind, Result, Setting, Value, Values,
    Watcher, pages,
};
use std::iter::zip;
use weights::Weights;

/// An unsigned integer that holds a count: `u8`, `u16`, `u32` or `u64`.
pub trait Count: crate::grid::Cell {}
impl<T: crate::grid::Cell> Count for T {}

/// What is counted, and over which cells. The default counts the marks in each cell's 3×3 square.
#[derive(Clone, Debug, Default)]
pub struct Query {
    mark: Option<Vec<Value>>,
    sum: bool,
    mean: bool,
    radius: Option<Axes<u32>>,
    shape: Option<Shape>,
    no_self: bool,
    weights: Option<Weights>,
    edges: Axes<Edge>,
    watch: Watch,
}

options! {
    impl Query as query {
        /// The cells to count. By default, `#` among `.`, or all numbers but 0.
        mark(values as Values) { query.mark = Some(values.0) }
        /// Adds up the cells' values, in place of counting marks.
        sum(sum: bool) { query.sum = sum }
        /// Gives the mean of the values, or the share of the cells that are marks. Cells that are
        /// missing or beyond the edge are left out.
        mean(mean: bool) { query.mean = mean }
        /// How far the neighbourhood reaches, or its reach along each axis. By default, 1.
        radius(radius as Axes<u32>) { query.radius = Some(radius) }
        /// The neighbourhood's outline. By default a square, which in a volume is a cube.
        shape(shape: Shape) { query.shape = Some(shape) }
        /// Leaves the cell itself out.
        no_self(no_self: bool) { query.no_self = no_self }
        /// What lies beyond the edge: one choice, or one for each axis. By default, bounded.
        edge(edge as Axes<Edge>) { query.edges = edge }
    }
}

impl Query {
    /// Tells `watcher` the number of the next row, as the counting goes on.
    #[must_use]
    pub fn watch(self, watcher: impl Watcher + 'static) -> Query {
        Query { watch: Watch::new(watcher), ..self }
    }

    /// Lays these weights over each cell, with their middle on it and not mirrored, in place of a
    /// radius and a shape. Digits are numbers, and `.` and a missing weight are 0.
    ///
    /// # Errors
    /// If a side is even, or a cell is not a number.
    pub fn kernel(self, weights: &AnyGrid<'_>) -> Result<Query> {
        Ok(Query { weights: Some(Weights::of(weights)?), ..self })
    }

    /// The counts, in the narrowest unsigned cells that can hold any count. Sums and a kernel's counts
    /// have 64 bits, and are signed, or floats if a cell or a weight is a fraction. Means are floats,
    /// of 32 bits if the cells are. A missing cell is no mark, and is missing in the result.
    ///
    /// # Errors
    /// If a radius is 2^31 or more, or a diamond has two. If the radius on a torus is past its longer
    /// side, and past 65,535 for a diamond or 500 for a disc. For sums, if a cell is not a number or
    /// a sum could pass 64 bits. If a kernel comes with a radius, a shape or `no_self`. If a
    /// setting is for another number of axes, or a radius in a volume is 2^20 or more.
    ///
    /// # Complexity
    /// O(cells), whatever the radius. A disc takes that for each of its rows that lies in the grid,
    /// and a kernel for each weight other than 0. In a volume, a disc or a diamond takes all that for
    /// each of its layers. Among floats, a row takes the logarithm of its width, a diamond is as a
    /// disc, and every shape goes layer by layer.
    pub fn counts(&self, grid: &AnyGrid<'_>) -> Result<AnyGrid<'static>> {
        self.check_options()?;
        let space = grid.space(self.edges)?;
        if let Some(weights) = &self.weights {
            weights.check(space)?;
        }
        let is_of_values = self.sum || self.mean && self.mark.is_none() && !has_only_marks(grid);
        let terms = if is_of_values { grid.with_empty_missing() } else { grid.integers()? };
        let terms = if is_of_values { terms.numbers()? } else { terms.borrowed() };
        let mut counts = if let Some((turn, query)) = self.turned(grid) {
            turn.back().grid(&query.counts(&turn.grid(&terms))?)
        } else if is_of_values {
            self.add_up(&terms, space)?
        } else if self.weights.is_some() {
            self.add_up(&AnyGrid::of(Kind::Unsigned, self.checked_marks(&terms)).like(grid), space)?
        } else if self.mean {
            self.shares(&terms)?
        } else {
            self.of_marks(&terms)?
        };
        // Floats are NaN already where the grid is missing.
        if counts.kind() != Kind::Float {
            counts.meaning.missing = grid.shared_missing().cloned();
            counts.empty_missing();
        }
        counts.meaning.frame = grid.frame().for_result();
        Ok(counts)
    }

    /// The same question about a thin grid once it is turned.
    fn turned(&self, grid: &AnyGrid<'_>) -> Option<(Turn, Query)> {
        /// A run can stop only between rows, and a long row of a wider disc would take too long.
        /// The limits on a torus, which depend on the order of the axes, start here too.
        const WIDEST: u32 = 100;
        let is_near = self.radius.is_none_or(|it| it.layers.max(it.rows).max(it.cols) <= WIDEST);
        let turn = Turn::of(grid).filter(|_| is_near && self.weights.is_none())?;
        let radius = self.radius.map(|radius| turn.axes(radius));
        Some((turn, Query { radius, edges: turn.axes(self.edges), ..self.clone() }))
    }

    /// The sums or the means of numbers.
    fn add_up(&self, terms: &AnyGrid<'_>, space: Space) -> Result<AnyGrid<'static>> {
        let is_exact = !self.mean && terms.kind() != Kind::Float;
        let of_floats =
            |strips| fractions::add_up(&terms.floats(), space, strips, self.mean, &self.watch);
        match &self.weights {
            Some(weights) if is_exact && weights.is_whole() => {
                weights.correlate(terms, space, &self.watch)
            }
            Some(weights) => of_floats(&weights.strips),
            None if is_exact => self.sweep(terms, |sweep| sweep.sums(terms)),
            None => {
                of_floats(&stencil::strips(parts::neighbourhood(self, space.is_volume)?, space)?)
            }
        }
    }

    /// The marks around each cell, over the cells around it that are not missing.
    fn shares(&self, grid: &AnyGrid<'_>) -> Result<AnyGrid<'static>> {
        let present = match grid.missing() {
            Some(missing) => missing.to_grid(1, 0),
            None => Grid::from_fn(grid.rows(), grid.cols(), |_, _| 1),
        };
        let mut present = AnyGrid::of(Kind::Unsigned, present);
        present.meaning.frame = grid.frame().clone();
        let (marks, cells) =
            (self.of_marks(grid)?, Query { mark: None, ..self.clone() }.of_marks(&present)?);
        let mut shares = marks.floats().into_owned().into_cells();
        let Cells::U64(bits) = &mut shares else {
            unreachable!("integers become floats of 64 bits")
        };
        each_width!(cells.cells(), cells => for (share, &cells) in zip(bits.to_mut(), cells.iter()) {
            *share = (f64::from_bits(*share) / Kind::Unsigned.float(cells)).to_bits();
        });
        Ok(grid.with_cells(Kind::Float, shares))
    }

    fn of_marks(&self, grid: &AnyGrid<'_>) -> Result<AnyGrid<'static>> {
        self.sweep_marks(grid, |sweep, marks| {
            Ok(match sweep.near.count_bytes() {
                1 => AnyGrid::of(Kind::Unsigned, sweep.counts::<u8>(marks)?),
                2 => AnyGrid::of(Kind::Unsigned, sweep.counts::<u16>(marks)?),
                4 => AnyGrid::of(Kind::Unsigned, sweep.counts::<u32>(marks)?),
                _ => AnyGrid::of(Kind::Unsigned, sweep.counts::<u64>(marks)?),
            })
        })
    }

    /// Writes the counts into the caller's memory, in reading order.
    ///
    /// # Errors
    /// As [`Query::counts`]. Also for sums and kernels, if `T` is too narrow, or if `counts` has another length.
    pub fn counts_into<T: Count>(&self, grid: &AnyGrid<'_>, counts: &mut [T]) -> Result<()> {
        if parts::adds_numbers(self) {
            return Err(Error::invalid("sums and means are no counts, so call `counts` for them"));
        }
        // SAFETY: it writes only counts.
        parts::write_counts(self, grid, unsafe { pages::as_output(counts) })
    }

    fn check_options(&self) -> Result<()> {
        let has_outline = self.radius.is_some() || self.shape.is_some() || self.no_self;
        if self.weights.is_some() && has_outline {
            return Err(Error::advised(
                "a kernel is the whole neighbourhood, so it takes no radius or shape, and its middle weight is the cell's own",
                "put 0 in it for each cell to leave out",
            ));
        }
        if self.sum && self.mean {
            return Err(Error::invalid("ask for the sum or for the mean, not for both"));
        }
        if self.mean && self.weights.iter().flat_map(Weights::all).any(|weight| weight < 0.0) {
            let fix =
                hint!["take ", Setting::named("sum"), " in place of ", Setting::named("mean")];
            return Err(Error::advised("a mean has no negative weights, and the kernel has", fix));
        }
        Ok(())
    }

    /// The marks, with a note if those that were named are nowhere.
    fn checked_marks(&self, grid: &AnyGrid<'_>) -> Grid<u8> {
        let marks = parts::marks(self, grid);
        if self.mark.is_some() && memchr::memchr(1, marks.cells()).is_none() {
            parts::note_no_marks(self, grid.kind());
        }
        marks
    }

    fn sweep<T>(
        &self,
        grid: &AnyGrid<'_>,
        work: impl FnOnce(&Sweep<'_>) -> Result<T>,
    ) -> Result<T> {
        let near = parts::neighbourhood(self, grid.is_volume())?;
        work(&Sweep { near, edges: self.edges, layers: grid.sides()[0], watch: &self.watch })
    }

    fn sweep_marks<T>(
        &self,
        grid: &AnyGrid<'_>,
        work: impl FnOnce(&Sweep<'_>, GridView<'_, u8>) -> Result<T>,
    ) -> Result<T> {
        self.sweep(grid, |sweep| match grid.cells() {
            // Numbers of one byte are marks as they stand.
            Cells::U8(cells)
                if self.mark.is_none()
                    && grid.missing().is_none()
                    && grid.kind() != Kind::Characters =>
            {
                work(sweep, grid.shaped(cells))
            }
            _ => work(sweep, self.checked_marks(grid).view()),
        })
    }
}

/// Whether it is a grid of `#` and `.`, whose mean can only be a share.
fn has_only_marks(grid: &AnyGrid<'_>) -> bool {
    grid.characters().is_some_and(|text| text.cells().iter().all(|cell| b"#.".contains(cell)))
}
