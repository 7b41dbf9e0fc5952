//! A fall, part of the way down.

use crate::Grid;
use crate::fall::{Direction, Physics};
use crate::grid::Cell;

pub struct Fall<'a, T> {
    pub gravity: &'a Physics<T>,
    pub toward: Direction,
    pub before: &'a Grid<T>,
    /// The blocks are drawn as they look here, so they may be marked by where they end.
    pub after: &'a Grid<T>,
}

impl<'a, T: Cell> Fall<'a, T> {
    /// The cell that lies `depth` from the floor of a line.
    fn place(&self, line: usize, depth: usize) -> (usize, usize) {
        match self.toward {
            Direction::Down => (self.before.rows() - 1 - depth, line),
            Direction::Up => (depth, line),
            Direction::Left => (line, depth),
            Direction::Right => (line, self.before.cols() - 1 - depth),
        }
    }

    /// Each block's line, and its depths before and after.
    pub fn moves(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        let (lines, len) = match self.toward {
            Direction::Down | Direction::Up => (self.before.cols(), self.before.rows()),
            Direction::Left | Direction::Right => (self.before.rows(), self.before.cols()),
        };
        (0..lines).flat_map(move |line| {
            let blocks = move |grid: &'a Grid<T>| {
                (0..len).filter(move |&depth| self.gravity.is_block(grid[self.place(line, depth)]))
            };
            blocks(self.before).zip(blocks(self.after)).map(move |(from, to)| (line, from, to))
        })
    }

    /// The furthest that any block falls.
    pub fn longest(&self) -> usize {
        self.moves().map(|(_, from, to)| from - to).max().unwrap_or(0)
    }

    /// The grid once every block has fallen `distance` cells, or landed.
    pub fn at(&self, distance: usize) -> Grid<T> {
        let vacated = self.gravity.vacated;
        let mut grid =
            self.before.map(|&cell| if self.gravity.is_block(cell) { vacated } else { cell });
        for (line, from, to) in self.moves() {
            grid[self.place(line, to.max(from.saturating_sub(distance)))] =
                self.after[self.place(line, to)];
        }
        grid
    }
}
