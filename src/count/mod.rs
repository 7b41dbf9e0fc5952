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
mod counter;
mod diamond;
mod integer;
mod layers;
mod line;
mod neighbourhood;
mod sliding;
mod small;
mod stream;
mod terms;
#[cfg(test)]
mod tests;
mod three;
mod weights;
mod whole;

pub use integer::Count;
pub use neighbourhood::Shape;
pub(crate) use sliding::{Sliding, SlidingStream};
pub(crate) use whole::Sweep;
#[doc(hidden)]
pub use {neighbourhood::Neighbourhood, stream::Stream};

use crate::option::options;
use crate::watch::Watch;
use crate::{
    AnyGrid, Axes, Cells, Edge, Error, Grid, GridView, Kind, Result, Value, Values, Watcher, pages,
};
use std::mem::MaybeUninit;
use weights::Weights;

/// What is counted, and over which cells. The default counts the marks in each cell's 3×3 square.
#[derive(Clone, Debug, Default)]
pub struct Query {
    mark: Option<Vec<Value>>,
    sum: bool,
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
    /// Tells `watcher` the number of each row before it is counted.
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
    /// are signed, and have 64 bits. A missing cell is no mark, and is missing in the result.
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
    /// each of its layers.
    pub fn counts(&self, grid: &AnyGrid<'_>) -> Result<AnyGrid<'static>> {
        let mut counts = self.all_counts(grid)?.like(grid);
        counts.fill_missing(0);
        Ok(counts)
    }

    fn all_counts(&self, grid: &AnyGrid<'_>) -> Result<AnyGrid<'static>> {
        if let Some(weights) = &self.weights {
            self.check_kernel()?;
            let space = grid.space(self.edges)?;
            let correlate = |terms: &AnyGrid<'_>| weights.correlate(terms, space, &self.watch);
            return match self.sum {
                true => correlate(&grid.with_empty_missing().numbers()?),
                false => correlate(&AnyGrid::of(Kind::Unsigned, self.checked_marks(grid))),
            };
        }
        if self.sum {
            return self.sweep(grid, |sweep| sweep.sums(&grid.with_empty_missing()));
        }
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
        if self.is_signed() {
            return Err(Error::invalid("sums may be negative, so call `counts` for them"));
        }
        // SAFETY: it writes only counts.
        self.write_counts(grid, unsafe { pages::as_output(counts) })
    }

    fn check_kernel(&self) -> Result<()> {
        let has_outline = self.radius.is_some() || self.shape.is_some() || self.no_self;
        if self.weights.is_some() && has_outline {
            return Err(Error::advised(
                "a kernel is the whole neighbourhood, so it takes no radius or shape, and its middle weight is the cell's own",
                "put 0 in it for each cell to leave out",
            ));
        }
        Ok(())
    }

    /// The marks, with a note if those that were named are nowhere.
    fn checked_marks(&self, grid: &AnyGrid<'_>) -> Grid<u8> {
        let marks = self.marks(grid);
        if self.mark.is_some() && memchr::memchr(1, marks.cells()).is_none() {
            self.note_no_marks(grid.kind());
        }
        marks
    }

    fn sweep<T>(
        &self,
        grid: &AnyGrid<'_>,
        work: impl FnOnce(&Sweep<'_>) -> Result<T>,
    ) -> Result<T> {
        let near = self.neighbourhood(grid.is_volume())?;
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

/// For front ends, which stream text and show marks among the counts.
#[doc(hidden)]
impl Query {
    /// The neighbourhood in a volume, or in a flat grid.
    pub fn neighbourhood(&self, is_volume: bool) -> Result<Neighbourhood> {
        self.edges.check("edge", is_volume)?;
        let Axes { layers, rows, cols, .. } =
            self.radius.unwrap_or(1.into()).check("radius", is_volume)?;
        let shape = self.shape.unwrap_or_default();
        let near = match is_volume {
            true => Neighbourhood::solid(shape, layers, rows, cols)?,
            false => Neighbourhood::oblong(shape, rows, cols)?,
        };
        Ok(near.with_self(!self.no_self))
    }

    /// Refuses a radius that suits no grid.
    pub fn check(&self) -> Result<()> {
        let is_volume = self.radius.is_some_and(Axes::is_for_volume) || self.edges.is_for_volume();
        self.neighbourhood(is_volume).map(drop)
    }

    /// [`Query::counts_into`], for new memory. If it succeeds, it has written every element.
    pub fn write_counts<T: Count>(
        &self,
        grid: &AnyGrid<'_>,
        counts: &mut [MaybeUninit<T>],
    ) -> Result<()> {
        self.sweep_marks(grid, |sweep, marks| sweep.write_counts(marks, counts))?;
        grid.missing().inspect(|missing| missing.fill(counts, MaybeUninit::new(T::default())));
        Ok(())
    }

    pub fn marks(&self, grid: &AnyGrid<'_>) -> Grid<u8> {
        grid.marks(self.listed_marks())
    }

    /// Tells the watcher that a grid has none of the marks, if they were named.
    pub fn note_no_marks(&self, kind: Kind) {
        if let Some(marks) = self.mark.as_ref().filter(|marks| !marks.is_empty()) {
            self.watch.note(kind.note_on_absent(marks, "a mark"));
        }
    }

    pub fn listed_marks(&self) -> Option<&[Value]> {
        self.mark.as_deref()
    }

    /// Whether the result is sums or weighted counts, which may be negative.
    pub fn is_signed(&self) -> bool {
        self.sum || self.weights.is_some()
    }

    /// About how many times it goes over the grid.
    pub fn passes(&self, is_volume: bool) -> Result<u64> {
        let near = self.neighbourhood(is_volume)?;
        let sections = 2 * u64::from(near.layers()) + 1;
        Ok(match (&self.weights, near.shape()) {
            (Some(weights), _) => weights.count().max(1),
            (None, Shape::Disc) => sections * (u64::from(near.radii().0) + 1),
            (None, Shape::Diamond) => sections,
            (None, _) => 1,
        })
    }

    /// Whether a [`Stream`] gives the same counts.
    pub fn can_stream(&self) -> bool {
        !self.is_signed() && self.edges.is_bounded()
    }

    /// The query that gives the transposed result on the transposed grid. A kernel is not turned.
    pub fn transposed(self) -> Query {
        Query { radius: self.radius.map(Axes::transposed), edges: self.edges.transposed(), ..self }
    }
}
