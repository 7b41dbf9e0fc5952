//! Which blocks vanish after a fall.

use crate::grid::{Cell, ValueSet};
use crate::groups::{Grouping, Labelling};
use crate::{Grid, Result, alloc};
use std::iter::zip;

/// What like blocks must form in order to vanish, and the least number of them.
#[derive(Clone, Copy, Debug)]
pub enum Clearing {
    Groups(u64),
    Lines(u64),
}

impl Clearing {
    /// Puts `vacated` in place of the blocks that vanish. Returns whether there were any.
    pub fn apply<T: Cell>(self, grid: &mut Grid<T>, not_blocks: &[T], vacated: T) -> Result<bool> {
        match self {
            Clearing::Groups(least) => {
                let groups = Labelling::new(grid.view(), &Grouping::of_all_but(not_blocks))?;
                let vanish = alloc::collect(groups.sizes().iter().map(|&size| size >= least));
                groups.fill(grid.cells_mut(), |group| vanish[group].then_some(vacated));
                Ok(vanish.contains(&true))
            }
            Clearing::Lines(least) => {
                let mut any = false;
                let not_blocks = ValueSet::new(not_blocks);
                let in_lines = in_lines(grid, least);
                for (cell, is_in_line) in zip(grid.cells_mut(), in_lines) {
                    if is_in_line && !not_blocks.contains(*cell) {
                        *cell = vacated;
                        any = true;
                    }
                }
                Ok(any)
            }
        }
    }
}

/// Whether each cell is among at least `least` like ones side by side, in its row or in its column.
fn in_lines<T: Cell>(grid: &Grid<T>, least: u64) -> Vec<bool> {
    let cols = grid.cols();
    let cells = grid.cells();
    let mut marked = alloc::zeroed(cells.len());
    // Adds the cell `at` to a line of `len` cells that lie `stride` apart, or starts a new line.
    let mut extend = |len: &mut u64, at: usize, stride: usize| {
        *len = if *len > 0 && cells[at] == cells[at - stride] { *len + 1 } else { 1 };
        if *len == least {
            for back in 0..least as usize {
                marked[at - back * stride] = true;
            }
        }
        marked[at] |= *len > least;
    };
    let mut down = alloc::zeroed(cols);
    for row in 0..grid.rows() {
        let mut along = 0;
        for (at, down) in zip(row * cols.., &mut down) {
            extend(&mut along, at, 1);
            extend(down, at, cols);
        }
    }
    marked
}
