//! Thin grids, turned so that their rows are long.
//!
//! The operations work row by row, and each row has a cost of its own. Where rows hold a few cells,
//! copying the grid into another order of its axes and back costs far less than that.

use super::{AnyGrid, Axes, BitGrid, Cell, Cells, Grid, each_width};
use crate::alloc;
use std::iter::zip;
use std::sync::Arc;

/// A side of fewer cells is thin. Tests turn even tiny grids.
const THIN: usize = if cfg!(test) { 3 } else { 32 };

/// An order of a grid's layers, rows and columns.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// The axis that comes to be the layers, the rows and the columns.
    order: [usize; 3],
    /// The sides before the turn.
    sides: [usize; 3],
}

impl Turn {
    /// The order from the shortest side to the longest, if the grid is thin and that would help.
    pub fn of(grid: &AnyGrid<'_>) -> Option<Turn> {
        Turn::of_sides(grid.sides(), grid.is_volume())
    }

    pub fn of_sides(sides: [usize; 3], is_volume: bool) -> Option<Turn> {
        let mut order = [0, 1, 2];
        let is_thin = (1..THIN).contains(&sides[1].min(sides[2]));
        if is_thin && sides.iter().product::<usize>() >= THIN.pow(3) / 2 {
            order[usize::from(!is_volume)..].sort_by_key(|&axis| sides[axis]);
        }
        (order != [0, 1, 2]).then_some(Turn { order, sides })
    }

    /// The turn that changes nothing.
    pub fn none(sides: [usize; 3]) -> Turn {
        Turn { order: [0, 1, 2], sides }
    }

    pub fn is_none(self) -> bool {
        self.order == [0, 1, 2]
    }

    /// Whether it changes the reading order of the cells. Turning a single column does not.
    pub fn moves_cells(self) -> bool {
        !self.order.iter().filter(|&&axis| self.sides[axis] > 1).is_sorted()
    }

    /// Something for each axis, in the order after the turn.
    #[inline(always)]
    pub fn apply<T: Copy>(self, of_axes: [T; 3]) -> [T; 3] {
        self.order.map(|axis| of_axes[axis])
    }

    /// For each axis after the turn, how far a step along it goes among the cells before the turn.
    #[inline(always)]
    pub fn strides(self) -> [usize; 3] {
        self.apply([self.sides[1] * self.sides[2], self.sides[2], 1])
    }

    /// The turn that undoes this one.
    pub fn back(self) -> Turn {
        let mut order = [0; 3];
        for (to, from) in self.order.into_iter().enumerate() {
            order[from] = to;
        }
        Turn { order, sides: self.apply(self.sides) }
    }

    pub fn axes<T: Copy>(self, mut axes: Axes<T>) -> Axes<T> {
        [axes.layers, axes.rows, axes.cols] = self.apply([axes.layers, axes.rows, axes.cols]);
        axes
    }

    /// Its missing cells and no-data value go with it, and the rest of its frame does not.
    pub fn grid(self, grid: &AnyGrid<'_>) -> AnyGrid<'static> {
        let [layers, rows, cols] = self.apply(self.sides);
        let cells: Cells<'_> =
            each_width!(grid.cells(), cells => self.cells(cells).into_cells().into());
        let mut turned =
            AnyGrid::new(layers * rows, cols, grid.kind(), cells).expect("no cell is lost");
        turned.meaning.missing =
            grid.meaning.missing.as_ref().map(|missing| Arc::new(self.bits(missing)));
        turned.meaning.is_map = grid.meaning.is_map;
        turned.meaning.frame.no_data = grid.frame().no_data;
        turned.meaning.frame.stack = grid.frame().stack.map(|_| [layers, rows]);
        turned
    }

    pub fn bits(self, bits: &BitGrid) -> BitGrid {
        BitGrid::where_nonzero(self.cells(bits.to_grid(0, 1).cells()).view())
    }

    pub fn cells<T: Cell>(self, cells: &[T]) -> Grid<T> {
        let [layers, rows, cols] = self.apply(self.sides);
        let from = self.strides();
        let mut axes = [(layers, from[0], rows * cols), (rows, from[1], cols), (cols, from[2], 1)];
        // The longest axis is the inner loop, and the shortest the next, which finds its cells in the cache.
        axes.sort_by_key(|&(side, ..)| side);
        let [short, middle, (long, from_step, to_step)] = axes;
        let mut turned = alloc::zeroed(cells.len());
        for a in 0..middle.0 {
            for b in 0..short.0 {
                let from = cells[a * middle.1 + b * short.1..].chunks(from_step);
                let to = turned[a * middle.2 + b * short.2..].chunks_mut(to_step);
                for (to, from) in zip(to, from).take(long) {
                    to[0] = from[0];
                }
            }
        }
        Grid::new(layers * rows, cols, turned).expect("no cell is lost")
    }
}
