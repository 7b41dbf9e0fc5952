//! Grids, and what lies beyond their edges.

mod any;
mod axes;
mod bits;
mod ceiling;
mod cell;
mod convert;
mod crs;
mod frame;
mod geometry;
mod georeference;
mod kind;
mod lanes;
mod lookup;
mod meaning;
#[cfg(feature = "ndarray")]
mod ndarray;
mod space;
mod states;
#[cfg(test)]
mod tests;
mod turn;
mod volume;
mod wkt;

pub use any::AnyGrid;
pub(crate) use any::Meaning;
pub use axes::{Axes, Neighbours};
pub use bits::BitGrid;
pub(crate) use bits::or_shifted;
pub use ceiling::Ceiling;
pub use cell::{Cell, Cells};
pub(crate) use cell::{each_width, owned_mut};
pub(crate) use convert::{EXACT_BELOW, give_a_test};
pub(crate) use crs::GeoKeys;
pub use frame::Frame;
pub(crate) use frame::{Calibration, spelt};
pub use georeference::Georeference;
pub(crate) use kind::narrowest;
pub use kind::{Kind, Value};
pub(crate) use lanes::Lanes;
pub(crate) use lookup::{Lookup, ValueSet, first_shared};
pub(crate) use space::{Space, Step, axes_of};
pub use states::TwoStates;
pub(crate) use turn::Turn;
pub use volume::{needs_a_flat_grid, note_on_colours};

use crate::{Error, Result, alloc};
use std::fmt;
use std::ops::{Index, IndexMut};

/// The most cells that are held in memory, unless an option says otherwise.
pub const DEFAULT_MAX_CELLS: u64 = 1 << 32;

/// What lies beyond the edge of a grid. It means the same in every operation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Edge {
    /// Nothing: cells outside are empty and stay so.
    #[default]
    Bounded,
    /// The opposite edge, so the grid is a torus. On a torus smaller than a neighbourhood, a cell
    /// counts once for each offset that lands on it.
    Wrap,
}

impl Edge {
    /// The row or column that `index` stands for, among `len`.
    #[inline(always)]
    pub(crate) fn resolve(self, index: i64, len: usize) -> Option<usize> {
        match self {
            Edge::Bounded => usize::try_from(index).ok().filter(|&index| index < len),
            Edge::Wrap => index.checked_rem_euclid(len as i64).map(|index| index as usize),
        }
    }
}

/// A rectangle of cells, stored row by row. Index it with `(row, col)`, from 0.
///
/// ```
/// use masume::Grid;
///
/// let grid = Grid::new(2, 3, b"#...##".to_vec())?;
/// assert_eq!((grid.rows(), grid.cols(), grid[(1, 2)]), (2, 3, b'#'));
/// assert_eq!(grid.to_string(), "#..\n.##\n");
/// # Ok::<(), masume::Error>(())
/// ```
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    rows: usize,
    cols: usize,
    cells: Vec<T>,
}

/// A borrowed [`Grid`], or any slice seen as one.
#[derive(Debug, PartialEq, Eq)]
pub struct GridView<'a, T> {
    rows: usize,
    cols: usize,
    cells: &'a [T],
}

pub(crate) fn check_shape(rows: usize, cols: usize, cells: usize) -> Result<()> {
    if rows.checked_mul(cols) == Some(cells) {
        return Ok(());
    }
    Err(Error::invalid(format!("{cells} cells do not make {rows} rows of {cols}")))
}

impl<T> Grid<T> {
    /// A grid of these cells, in reading order.
    ///
    /// # Errors
    /// If there are not `rows × cols` of them.
    pub fn new(rows: usize, cols: usize, cells: Vec<T>) -> Result<Grid<T>> {
        check_shape(rows, cols, cells.len())?;
        Ok(Grid { rows, cols, cells })
    }

    /// A grid whose cells are `cell(row, col)`, called in reading order.
    pub fn from_fn(rows: usize, cols: usize, mut cell: impl FnMut(usize, usize) -> T) -> Grid<T> {
        let places = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
        let mut cells = alloc::with_capacity(rows.saturating_mul(cols));
        cells.extend(places.map(|(row, col)| cell(row, col)));
        Grid { rows, cols, cells }
    }

    pub(crate) fn zeroed(rows: usize, cols: usize) -> Grid<T>
    where
        T: bytemuck::Zeroable,
    {
        Grid { rows, cols, cells: alloc::zeroed(rows * cols) }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of cells in a row.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// All cells, in reading order.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// All cells, in reading order, to change.
    pub fn cells_mut(&mut self) -> &mut [T] {
        &mut self.cells
    }

    /// Gives up the cells, in reading order.
    pub fn into_cells(self) -> Vec<T> {
        self.cells
    }

    /// One row.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn row(&self, row: usize) -> &[T] {
        self.view().row(row)
    }

    /// Borrows the grid.
    pub fn view(&self) -> GridView<'_, T> {
        GridView { rows: self.rows, cols: self.cols, cells: &self.cells }
    }

    /// A grid of the same shape, with `change` applied to each cell.
    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Grid<U> {
        Grid {
            rows: self.rows,
            cols: self.cols,
            cells: alloc::collect(self.cells.iter().map(change)),
        }
    }

    fn offset(&self, (row, col): (usize, usize)) -> usize {
        assert!(row < self.rows && col < self.cols, "({row}, {col}) is outside the grid");
        row * self.cols + col
    }
}

impl<'a, T> GridView<'a, T> {
    /// Sees `cells` as a grid, in reading order.
    ///
    /// # Errors
    /// If there are not `rows × cols` of them.
    pub fn new(rows: usize, cols: usize, cells: &'a [T]) -> Result<GridView<'a, T>> {
        check_shape(rows, cols, cells.len())?;
        Ok(GridView { rows, cols, cells })
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The number of cells in a row.
    pub fn cols(self) -> usize {
        self.cols
    }

    /// All cells, in reading order.
    pub fn cells(self) -> &'a [T] {
        self.cells
    }

    /// One row.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn row(self, row: usize) -> &'a [T] {
        assert!(row < self.rows, "row {row} is outside the grid");
        &self.cells[row * self.cols..][..self.cols]
    }

    /// A copy that owns its cells.
    pub fn to_grid(self) -> Grid<T>
    where
        T: Clone,
    {
        Grid { rows: self.rows, cols: self.cols, cells: alloc::copy(self.cells) }
    }
}

impl<T: Clone> Clone for Grid<T> {
    fn clone(&self) -> Grid<T> {
        self.view().to_grid()
    }

    fn clone_from(&mut self, source: &Grid<T>) {
        (self.rows, self.cols) = (source.rows, source.cols);
        self.cells.clear();
        alloc::append(&mut self.cells, &source.cells);
    }
}

impl<T> Clone for GridView<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for GridView<'_, T> {}

impl<T> Index<(usize, usize)> for Grid<T> {
    type Output = T;

    fn index(&self, place: (usize, usize)) -> &T {
        &self.cells[self.offset(place)]
    }
}

impl<T> IndexMut<(usize, usize)> for Grid<T> {
    fn index_mut(&mut self, place: (usize, usize)) -> &mut T {
        let offset = self.offset(place);
        &mut self.cells[offset]
    }
}

/// The cells as characters, one row a line.
impl fmt::Display for Grid<u8> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.rows).try_for_each(|row| writeln!(f, "{}", String::from_utf8_lossy(self.row(row))))
    }
}
