//! Small groups merged into their largest neighbours, with the same results as GDAL's sieve.

use super::{Cell, Grouping, Labelling};
use crate::grid::{Step, each_width};
use crate::{AnyGrid, Axes, Edge, GridView, Neighbours, Result, alloc};
use std::cmp::Reverse;

/// The grid, in which each group of fewer than `least` cells has the value of its largest neighbour.
/// If that is small too, it goes on to that one's largest neighbour. A group that never comes to a
/// large one stays as it is.
pub fn sieved(
    mut grid: AnyGrid<'_>,
    least: u64,
    neighbours: Neighbours,
    edges: Axes<Edge>,
) -> Result<AnyGrid<'static>> {
    let mut absent = Vec::new();
    if grid.missing().is_some() {
        absent.push(grid.unused_value());
        grid = grid.with_room_for(absent[0])?;
        grid.fill_missing(absent[0]);
    }
    let mut merged = each_width!(grid.cells(), cells => {
        let all = Grouping::of_all_but(&grid.kind().cells(&absent)).connect(neighbours).edges(edges);
        let labelling = Labelling::in_reading_order(grid.shaped(cells), &Grouping { stack: grid.frame().stack, ..all })?;
        let targets = labelling.merge_targets(least, neighbours);
        grid.with_cells(grid.kind(), merge(grid.shaped(cells), &labelling, &targets))
    });
    merged.empty_missing();
    Ok(merged)
}

fn merge<T: Cell>(grid: GridView<'_, T>, labelling: &Labelling, targets: &[u32]) -> Vec<T> {
    let values = labelling.totals(T::default(), |cell, run| {
        *cell = grid.cells()[labelling.index(run.row, run.cols.start)]
    });
    let mut merged = grid.to_grid();
    labelling.fill(merged.cells_mut(), |group| {
        let target = (targets[group] as usize).checked_sub(1)?;
        (target != group).then(|| values[target])
    });
    merged.into_cells()
}

impl Labelling {
    /// For each group, the label of the large group that it ends in, or 0 if there is none.
    fn merge_targets(&self, least: u64, neighbours: Neighbours) -> Vec<u32> {
        let sizes = self.sizes();
        let mut next = self.largest_neighbours(&sizes, least, neighbours);
        let own_if_large =
            |(group, &size): (usize, &u64)| if size >= least { group as u32 + 1 } else { 0 };
        let mut targets = alloc::collect(sizes.iter().enumerate().map(own_if_large));
        let mut path = Vec::new();
        for mut group in 0..self.count {
            // Each link is followed once, so a walk ends at a large group, at one that is settled,
            // or where it closes a loop of small ones.
            while next[group] != 0 {
                alloc::push(&mut path, group);
                group = std::mem::take(&mut next[group]) as usize - 1;
            }
            for passed in path.drain(..) {
                targets[passed] = targets[group];
            }
        }
        targets
    }

    /// The label of each small group's largest neighbour, and 0 for other groups. Of equals, it is
    /// the one that a scan in reading order finds first.
    fn largest_neighbours(&self, sizes: &[u64], least: u64, neighbours: Neighbours) -> Vec<u32> {
        let (space, labels) = (self.space, self.labels().into_cells());
        let [layers, rows, cols] = space.sides;
        let mut steps = space.steps(neighbours.axes());
        // GDAL looks up, up to the left, up to the right, and then left.
        steps.sort_by_key(|&[deeper, down, right]| (deeper, down, right.abs(), right));
        let offset = |&[deeper, down, right]: &Step| {
            ((deeper * rows as i64 + down) * cols as i64 + right) as isize
        };
        let offsets = Vec::from_iter(steps.iter().map(offset));
        let is_inner = |at: usize, side: usize| at > 0 && at + 1 < side;

        let largest = self.totals(((0, Reverse(0)), 0), |largest, run| {
            let own = labels[run.row * cols + run.cols.start];
            if sizes[own as usize - 1] >= least {
                return;
            }
            let [layer, row] = space.layer_and_row(run.row);
            let is_inner_row = is_inner(row, rows) && (!space.is_volume || is_inner(layer, layers));
            for col in run.cols {
                let at = run.row * cols + col;
                let mut meet = |other: usize| {
                    let label = labels[other];
                    if label != own && label != 0 {
                        let rank = (sizes[label as usize - 1], Reverse(at.max(other)));
                        if rank > largest.0 {
                            *largest = (rank, label);
                        }
                    }
                };
                if is_inner_row && is_inner(col, cols) {
                    for &offset in &offsets {
                        meet(at.wrapping_add_signed(offset));
                    }
                } else {
                    for other in
                        steps.iter().filter_map(|&step| space.after([layer, row, col], step))
                    {
                        meet(other);
                    }
                }
            }
        });
        alloc::collect(largest.into_iter().map(|(_, label)| label))
    }
}
