//! NumPy's arrays as grids, and back.

use crate::failure::Outcome;
use masume::{Grid, GridView};
use numpy::{Element, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub type Array<'py, T = u8> = Bound<'py, PyArray2<T>>;
pub type Input<'py, T = u8> = PyReadonlyArray2<'py, T>;

pub fn view<'a, T: Element>(array: &'a Input<'_, T>) -> Outcome<GridView<'a, T>> {
    match array.as_slice() {
        Ok(cells) if array.is_c_contiguous() => {
            Ok(GridView::new(array.shape()[0], array.shape()[1], cells)?)
        }
        _ => Err(PyValueError::new_err("the array must be aligned and in C order").into()),
    }
}

pub fn copied(grid: GridView<'_, u8>) -> masume::Result<Grid<u8>> {
    Grid::new(grid.rows(), grid.cols(), grid.cells().to_vec())
}

/// NumPy takes over the grid's memory.
pub fn export(py: Python<'_>, grid: Grid<u8>) -> Outcome<Array<'_>> {
    let shape = [grid.rows(), grid.cols()];
    Ok(PyArray1::from_vec(py, grid.into_cells()).reshape(shape)?)
}

/// A new array, written by `fill`. NumPy allocates it, since it asks for huge pages and raises
/// `MemoryError` where Rust would abort.
pub fn filled<T: Element>(
    py: Python<'_>,
    shape: (usize, usize),
    fill: impl FnOnce(&mut [T]) -> Outcome<()>,
) -> Outcome<Array<'_, T>> {
    let array = py.import("numpy")?.call_method1("empty", (shape, T::get_dtype(py)))?;
    let array: Array<'_, T> = array.cast_into().map_err(PyErr::from)?;
    fill(array.readwrite().as_slice_mut().map_err(PyErr::from)?)?;
    Ok(array)
}
