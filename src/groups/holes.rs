//! Holes: regions of other cells that neither touch a bounded edge nor go right round a torus.

use super::{Cell, Grouping, Labelling, enclosures};
use crate::{Edge, Grid, GridView, Kind, Result, alloc};

/// The grid in which each cell of a hole has the innermost value that encloses it alone.
pub fn filled<T: Cell>(
    grid: GridView<'_, T>,
    kind: Kind,
    grouping: &Grouping<T>,
) -> Result<Grid<T>> {
    if grouping.is_binary() || !has_three_values(grid.cells()) {
        filled_from_the_left(grid, grouping)
    } else {
        enclosures::filled(grid, kind, grouping)
    }
}

/// Gives each hole the value on its left. That is right where all members count as one value.
fn filled_from_the_left<T: Cell>(grid: GridView<'_, T>, grouping: &Grouping<T>) -> Result<Grid<T>> {
    let mut holes = Labelling::new(grid, &grouping.others())?;
    let at_edge = holes.at_edge();
    let wraps = (!grouping.edges.is_bounded()).then(|| holes.wrapped_axes());
    let goes_round = |region: usize| wraps.as_ref().is_some_and(|all| all[region] != [false; 3]);
    holes.retain(|region| !at_edge[region] && !goes_round(region));

    let (cells, cols, listed) = (grid.cells(), grid.cols(), grouping.set());
    let wraps = grouping.edges.cols == Edge::Wrap;
    let left_of =
        |at: usize| cells[if wraps && at.is_multiple_of(cols) { at + cols - 1 } else { at - 1 }];
    let values = if wraps {
        // A cell at the seam may have more of its hole on the left, so it is not always the first.
        let has_member = |&at: &usize| listed.contains(left_of(at)) == grouping.listed_are_members;
        let firsts = holes.totals(usize::MAX, |first, run| {
            let earlier = holes.indices(&run).take_while(|at| at < first).find(has_member);
            *first = earlier.unwrap_or(*first);
        });
        alloc::collect(firsts.into_iter().map(|at| (at < cells.len()).then(|| left_of(at))))
    } else {
        alloc::collect(holes.first_cells().into_iter().map(|at| Some(left_of(at))))
    };
    let mut filled = grid.to_grid();
    holes.fill(filled.cells_mut(), |hole| values[hole]);
    Ok(filled)
}

/// A hole and two different neighbours take three values, and most grids have two.
fn has_three_values<T: Cell>(cells: &[T]) -> bool {
    let Some(&first) = cells.first() else { return false };
    let Some(&second) = cells.iter().find(|&&cell| cell != first) else { return false };
    // A piece is searched without an early exit, which vectorises.
    let is_third = |any, &cell: &T| any | (cell != first) & (cell != second);
    cells.chunks(4096).any(|piece| piece.iter().fold(false, is_third))
}
