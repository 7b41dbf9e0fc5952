//! Positions in a grid, and their neighbours.

use super::{Axes, Edge, Grid, Neighbours};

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_past_the_end_of_a_row_is_not_in_the_next() {
        let mut grid = Grid::new(2, 2, vec![1, 2, 3, 4]).unwrap();
        assert!(grid.indexed().all(|(place, cell)| grid.get(place) == Some(cell)));
        assert!(grid.get((0, 2)).is_none() && grid.get_mut((2, 0)).is_none());
        let near = Vec::from_iter(grid.neighbours((0, 0), Neighbours::Four, Edge::Wrap.into()));
        assert_eq!(near, [(1, 0), (0, 1), (0, 1), (1, 0)]);
    }
}
