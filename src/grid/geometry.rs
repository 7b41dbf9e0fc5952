//! Places in a grid, their neighbours, and the grid turned and mirrored.

use super::{Axes, Edge, Grid};
use crate::{Error, Result, alloc};

/// Which cells touch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Connectivity {
    /// Those that share a side.
    #[default]
    Four,
    /// Those that share a side or a corner.
    Eight,
}

impl Connectivity {
    /// The rows down and columns right to each neighbour. Sides come before corners.
    pub(crate) fn offsets(self) -> &'static [(i64, i64)] {
        const ALL: [(i64, i64); 8] =
            [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];
        if self == Connectivity::Four { &ALL[..4] } else { &ALL }
    }
}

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

    /// The places that touch a place, sides before corners. They do not borrow the grid. On a torus
    /// under 3 cells across, a place comes once for each offset that lands on it.
    ///
    /// ```
    /// use masume::{Connectivity, Edge, Grid};
    ///
    /// let grid = Grid::try_from(vec![vec![1, 2, 3], vec![4, 5, 6]])?;
    /// let near = grid.neighbours((0, 0), Connectivity::Eight, Edge::Bounded);
    /// assert_eq!(Vec::from_iter(near.map(|place| grid[place])), [2, 4, 5]);
    /// assert_eq!(grid.turned_clockwise().cells(), [4, 1, 5, 2, 6, 3]);
    /// # Ok::<(), masume::Error>(())
    /// ```
    pub fn neighbours(
        &self,
        place: (usize, usize),
        connectivity: Connectivity,
        edge: Edge,
    ) -> impl Iterator<Item = (usize, usize)> + use<T> {
        self.neighbours_within(place, connectivity, edge.into())
    }

    pub(crate) fn neighbours_within(
        &self,
        (row, col): (usize, usize),
        connectivity: Connectivity,
        edges: Axes<Edge>,
    ) -> impl Iterator<Item = (usize, usize)> + use<T> {
        let (rows, cols) = (self.rows, self.cols);
        connectivity.offsets().iter().filter_map(move |&(down, right)| {
            edges.resolve((row as i64 + down, col as i64 + right), rows, cols)
        })
    }
}

impl<T: Clone> Grid<T> {
    /// A copy whose rows are these columns.
    pub fn transposed(&self) -> Grid<T> {
        Grid::from_fn(self.cols, self.rows, |row, col| self[(col, row)].clone())
    }

    /// A copy, turned a quarter to the right.
    pub fn turned_clockwise(&self) -> Grid<T> {
        Grid::from_fn(self.cols, self.rows, |row, col| self[(self.rows - 1 - col, row)].clone())
    }

    /// A copy, turned a quarter to the left.
    pub fn turned_anticlockwise(&self) -> Grid<T> {
        Grid::from_fn(self.cols, self.rows, |row, col| self[(col, self.cols - 1 - row)].clone())
    }

    /// A copy with its rows in the opposite order.
    pub fn flipped_vertically(&self) -> Grid<T> {
        Grid::from_fn(self.rows, self.cols, |row, col| self[(self.rows - 1 - row, col)].clone())
    }

    /// A copy with its columns in the opposite order.
    pub fn flipped_horizontally(&self) -> Grid<T> {
        Grid::from_fn(self.rows, self.cols, |row, col| self[(row, self.cols - 1 - col)].clone())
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
    fn turns_and_mirrors_agree_with_each_other() {
        check(grids(b"abc"), |grid| {
            assert_eq!(grid.turned_clockwise(), grid.transposed().flipped_horizontally());
            assert_eq!(grid.turned_anticlockwise(), grid.transposed().flipped_vertically());
            assert_eq!(grid.turned_clockwise().turned_anticlockwise(), grid);
            assert_eq!(Grid::try_from(Vec::from(grid.clone())).unwrap(), grid);
            assert!(grid.indexed().all(|(place, cell)| grid.get(place) == Some(cell)));
        });
    }

    #[test]
    fn a_place_past_the_end_of_a_row_is_not_in_the_next() {
        let mut grid = Grid::try_from(vec![vec![1, 2], vec![3, 4]]).unwrap();
        assert!(grid.get((0, 2)).is_none() && grid.get_mut((2, 0)).is_none());
        assert!(Grid::try_from(vec![vec![1, 2], vec![3], vec![4, 5, 6]]).is_err());
        let near = Vec::from_iter(grid.neighbours((0, 0), Connectivity::Four, Edge::Wrap));
        assert_eq!(near, [(1, 0), (0, 1), (0, 1), (1, 0)]);
    }
}
