//! Positions in a grid, and their neighbours.

use super::{Axes, Edge, Grid, Neighbours};
use crate::{Error, Result, alloc};

impl<T> Grid<T> {
    /// The cell at `(row, col)`, if there is one.
    pub fn get(&self, (row, col): (usize, usize)) -> Option<&T> {
        (row < self.rows && col < self.cols).then(|| &self[(row, col)])
    }

    /// The cell at `(row, col)` to change, if there is one.
    pub fn get_mut(&mut self, (row, col): (usize, usize)) -> Option<&mut T> {
        (row < self.rows && col < self.cols).then(|| &mut self[(row, col)])
    }

    /// Each cell with its `(row, col)`, in reading order.
    pub fn indexed(&self) -> impl ExactSizeIterator<Item = ((usize, usize), &T)> {
        self.cells.iter().enumerate().map(|(at, cell)| ((at / self.cols, at % self.cols), cell))
    }

    /// The cells that touch a cell, sides before corners. On a torus under 3 cells across, a cell
    /// comes once for each offset that lands on it.
    pub(crate) fn neighbours(
        &self,
        (row, col): (usize, usize),
        neighbours: Neighbours,
        edges: Axes<Edge>,
    ) -> impl Iterator<Item = (usize, usize)> + use<T> {
        let (rows, cols) = (self.rows, self.cols);
        neighbours.offsets().iter().filter_map(move |&(down, right)| {
            edges.resolve((row as i64 + down, col as i64 + right), rows, cols)
        })
    }
}

/// From rows, which must be of one length.
impl<T> TryFrom<Vec<Vec<T>>> for Grid<T> {
    type Error = Error;

    fn try_from(nested: Vec<Vec<T>>) -> Result<Grid<T>> {
        let (rows, cols) = (nested.len(), nested.first().map_or(0, Vec::len));
        if let Some(row) = nested.iter().position(|row| row.len() != cols) {
            let len = nested[row].len();
            return Err(Error::invalid(format!("row {row} has {len} cells, but row 0 has {cols}")));
        }
        let mut cells = alloc::with_capacity(rows * cols);
        cells.extend(nested.into_iter().flatten());
        Ok(Grid { rows, cols, cells })
    }
}

impl<T> From<Grid<T>> for Vec<Vec<T>> {
    fn from(Grid { rows, cols, cells }: Grid<T>) -> Vec<Vec<T>> {
        let mut cells = cells.into_iter();
        alloc::collect((0..rows).map(|_| alloc::collect(cells.by_ref().take(cols))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{check, grids};

    #[test]
    fn rows_come_and_go_as_vectors() {
        check(grids(b"abc"), |grid| {
            assert_eq!(Grid::try_from(Vec::from(grid.clone())).unwrap(), grid);
            assert!(grid.indexed().all(|(place, cell)| grid.get(place) == Some(cell)));
        });
    }

    #[test]
    fn a_place_past_the_end_of_a_row_is_not_in_the_next() {
        let mut grid = Grid::try_from(vec![vec![1, 2], vec![3, 4]]).unwrap();
        assert!(grid.get((0, 2)).is_none() && grid.get_mut((2, 0)).is_none());
        assert!(Grid::try_from(vec![vec![1, 2], vec![3], vec![4, 5, 6]]).is_err());
        let near = Vec::from_iter(grid.neighbours((0, 0), Neighbours::Four, Edge::Wrap.into()));
        assert_eq!(near, [(1, 0), (0, 1), (0, 1), (1, 0)]);
    }
}
