//! The parts of a count that the command and Python use alone.

use super::{Count, Neighbourhood, Query, Shape};
use crate::grid::check_shape;
use crate::{AnyGrid, Axes, Grid, Kind, Result, Value, pages};
use std::mem::MaybeUninit;

/// The neighbourhood in a volume, or in a flat grid.
pub fn neighbourhood(query: &Query, is_volume: bool) -> Result<Neighbourhood> {
    query.edges.check("edge", is_volume)?;
    let Axes { layers, rows, cols, .. } =
        query.radius.unwrap_or(1.into()).check("radius", is_volume)?;
    let shape = query.shape.unwrap_or_default();
    let near = if is_volume {
        Neighbourhood::solid(shape, layers, rows, cols)?
    } else {
        Neighbourhood::oblong(shape, rows, cols)?
    };
    Ok(near.with_self(!query.no_self))
}

/// Refuses a radius that suits no grid.
pub fn check(query: &Query) -> Result<()> {
    let is_volume = query.radius.is_some_and(Axes::is_for_volume) || query.edges.is_for_volume();
    neighbourhood(query, is_volume).map(drop)
}

/// [`Query::counts_into`], for new memory. If it succeeds, it has written every element.
pub fn write_counts<T: Count>(
    query: &Query,
    grid: &AnyGrid<'_>,
    counts: &mut [MaybeUninit<T>],
) -> Result<()> {
    check_shape(grid.rows(), grid.cols(), counts.len())?;
    let grid = &grid.integers()?;
    if let Some((turn, query)) = query.turned(grid) {
        let turned =
            query.sweep_marks(&turn.grid(grid), |sweep, marks| sweep.counts::<T>(marks))?;
        pages::written(counts, turn.back().cells(turned.cells()).cells());
    } else {
        query.sweep_marks(grid, |sweep, marks| sweep.write_counts(marks, counts))?;
    }
    if let Some(missing) = grid.missing() {
        missing.fill(counts, MaybeUninit::new(T::default()));
    }
    Ok(())
}

/// 1 for each mark.
pub fn marks(query: &Query, grid: &AnyGrid<'_>) -> Grid<u8> {
    grid.marks(listed_marks(query))
}

/// Tells the watcher that a grid has none of the marks, if they were named.
pub fn note_no_marks(query: &Query, kind: Kind) {
    if let Some(marks) = query.mark.as_ref().filter(|marks| !marks.is_empty()) {
        query.watch.note(kind.note_on_absent(marks, "a mark"));
    }
}

/// The values that were named as marks, if any were.
pub fn listed_marks(query: &Query) -> Option<&[Value]> {
    query.mark.as_deref()
}

/// Whether the result is sums, means or weighted counts, which may be negative or fractions.
pub fn adds_numbers(query: &Query) -> bool {
    query.sum || query.mean || query.weights.is_some()
}

/// About how many times it goes over the grid.
pub fn passes(query: &Query, is_volume: bool) -> Result<u64> {
    let near = neighbourhood(query, is_volume)?;
    let sections = 2 * u64::from(near.layers()) + 1;
    Ok(match (&query.weights, near.shape()) {
        (Some(weights), _) => weights.all().count().max(1) as u64,
        (None, Shape::Disc) => sections * (u64::from(near.radii().0) + 1),
        (None, Shape::Diamond) => sections,
        (None, _) => 1,
    })
}

/// Whether a [`Stream`](super::stream::Stream) gives the same counts.
pub fn can_stream(query: &Query) -> bool {
    !adds_numbers(query) && query.edges.is_bounded()
}

/// The query that gives the transposed result on the transposed grid. A kernel is not turned.
pub fn transposed(query: Query) -> Query {
    Query { radius: query.radius.map(Axes::transposed), edges: query.edges.transposed(), ..query }
}
