//! NumPy's arrays as grids, and back.

use crate::failure::Outcome;
use crate::running;
use masume::{AnyGrid, BitGrid, Cells, Grid, GridView, Kind, catch_out_of_memory};
use numpy::{
    Element, PyArray1, PyArrayDescr, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods,
    PyReadonlyArrayDyn, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use std::borrow::Cow;
use std::mem::MaybeUninit;

pub type Array<'py, T = u8> = Bound<'py, PyArrayDyn<T>>;
pub type Input<'py, T = u8> = PyReadonlyArrayDyn<'py, T>;

/// The rows of a grid, or those of all the layers of a volume.
pub fn view<'a, T: Element>(array: &'a Input<'_, T>) -> Outcome<GridView<'a, T>> {
    match (array.as_slice().ok().filter(|_| array.is_c_contiguous()), array.shape()) {
        (Some(cells), &[rows, cols]) => Ok(GridView::new(rows, cols, cells)?),
        (Some(cells), &[layers, rows, cols]) => Ok(GridView::new(layers * rows, cols, cells)?),
        _ => Err(PyValueError::new_err(
            "the array must be aligned, in C order, and of 2 or 3 dimensions",
        )
        .into()),
    }
}

enum Bits<'py> {
    U8(Input<'py, u8>),
    U16(Input<'py, u16>),
    U32(Input<'py, u32>),
    U64(Input<'py, u64>),
}

/// `Cells.bits`: an unsigned array, a letter for what it stands for, its missing cells, and
/// their no-data value.
pub struct AnyArray<'py> {
    bits: Bits<'py>,
    letter: char,
    missing: Option<Input<'py>>,
    no_data: Option<f64>,
}

impl<'py> FromPyObject<'_, 'py> for AnyArray<'py> {
    type Error = PyErr;

    fn extract(parts: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (array, letter, missing, no_data): (Bound<'py, PyUntypedArray>, _, _, _) =
            parts.extract()?;
        let bits = match array.dtype().itemsize() {
            1 => Bits::U8(array.extract()?),
            2 => Bits::U16(array.extract()?),
            4 => Bits::U32(array.extract()?),
            _ => Bits::U64(array.extract()?),
        };
        Ok(AnyArray { bits, letter, missing, no_data })
    }
}

impl AnyArray<'_> {
    pub fn shape(&self) -> &[usize] {
        match &self.bits {
            Bits::U8(array) => array.shape(),
            Bits::U16(array) => array.shape(),
            Bits::U32(array) => array.shape(),
            Bits::U64(array) => array.shape(),
        }
    }

    /// The number of cells.
    pub fn len(&self) -> u64 {
        self.shape().iter().product::<usize>() as u64
    }

    pub fn grid(&self) -> Outcome<AnyGrid<'_>> {
        fn of<'a, T: Element + masume::count::Count>(
            array: &'a Input<'_, T>,
            kind: Kind,
        ) -> Outcome<AnyGrid<'a>> {
            let grid = view(array)?;
            let grid = AnyGrid::new(grid.rows(), grid.cols(), kind, grid.cells())?;
            Ok(match *array.shape() {
                [layers, rows, _] => grid.with_layers(layers, rows)?,
                _ => grid,
            })
        }
        let kind = match self.letter {
            'U' => Kind::Characters,
            'f' => Kind::Float,
            'i' => Kind::Signed,
            _ => Kind::Unsigned,
        };
        let grid = match &self.bits {
            Bits::U8(array) => of(array, kind),
            Bits::U16(array) => of(array, kind),
            Bits::U32(array) => of(array, kind),
            Bits::U64(array) => of(array, kind),
        }?;
        let missing = self.missing.as_ref().map(view).transpose()?;
        let complete = || {
            let grid = match missing.map(BitGrid::where_nonzero) {
                // Floats that are masked just where they are NaN need no copy.
                Some(missing) if grid.missing() != Some(&missing) => grid.with_missing(missing)?,
                _ => grid,
            };
            Ok(grid.with_digits_as_integers(true).with_no_data(self.no_data))
        };
        Ok(running::guarded(complete)?)
    }
}

/// NumPy takes over the grid's memory.
pub fn export<T: Element>(py: Python<'_>, grid: Grid<T>) -> Outcome<Array<'_, T>> {
    export_as(py, &[grid.rows(), grid.cols()], grid)
}

/// As [`export`], in a shape that may be a volume's.
pub fn export_as<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
    grid: Grid<T>,
) -> Outcome<Array<'py, T>> {
    Ok(PyArray1::from_vec(py, grid.into_cells()).reshape(shape)?)
}

/// As [`export`]. Characters become their codes. A missing float is NaN, and any other grid with
/// missing cells is a masked array.
pub fn export_any<'py>(py: Python<'py>, grid: AnyGrid<'static>) -> Outcome<Bound<'py, PyAny>> {
    fn of<'py, T: Element + Clone>(
        py: Python<'py>,
        cells: Cow<'_, [T]>,
        shape: &[usize],
    ) -> PyResult<Bound<'py, PyAny>> {
        Ok(PyArray1::from_vec(py, cells.into_owned()).reshape(shape)?.into_any())
    }
    let (shape, kind) = (&grid.shape(), grid.kind());
    let missing = if kind == Kind::Float { None } else { grid.missing() };
    let missing = catch_out_of_memory(|| missing.map(|missing| missing.to_grid(0, 1)))?;
    let (array, bytes) = match grid.into_cells() {
        Cells::U8(cells) => (of(py, cells, shape)?, 1),
        Cells::U16(cells) => (of(py, cells, shape)?, 2),
        Cells::U32(cells) => (of(py, cells, shape)?, 4),
        Cells::U64(cells) => (of(py, cells, shape)?, 8),
    };
    let array = match kind {
        Kind::Signed => array.call_method1("view", (format!("i{bytes}"),))?,
        Kind::Float => array.call_method1("view", (format!("f{bytes}"),))?,
        _ => array,
    };
    let Some(missing) = missing else { return Ok(array) };
    let mask = export_as(py, shape, missing)?.call_method1("view", ("?",))?;
    Ok(py.import("numpy.ma")?.call_method1("MaskedArray", (array, mask))?)
}

/// A new array of zeros, written by `fill`. Rust may not take a slice of `numpy.empty`'s memory.
pub fn filled<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
    fill: impl FnOnce(&mut [T]) -> Outcome<()>,
) -> Outcome<Array<'py, T>> {
    static ZEROS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let array = ZEROS.import(py, "numpy", "zeros")?.call1((shape, T::get_dtype(py)))?;
    let array: Array<'_, T> = array.cast_into().map_err(PyErr::from)?;
    fill(array.readwrite().as_slice_mut().map_err(PyErr::from)?)?;
    Ok(array)
}

/// A new array of an integer `dtype` as wide as `T`. `write` must write every element if it succeeds.
pub fn written<'py, T: Element>(
    shape: &[usize],
    dtype: Bound<'py, PyArrayDescr>,
    write: impl FnOnce(&mut [MaybeUninit<T>]) -> Outcome<()>,
) -> Outcome<Bound<'py, PyAny>> {
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    assert_eq!(dtype.itemsize(), size_of::<T>());
    let array = EMPTY.import(dtype.py(), "numpy", "empty")?.call1((shape, dtype))?;
    // SAFETY: it is an array whose elements have the layout of `T`. NumPy has just allocated them,
    // aligned and in order, and nothing else has the array.
    write(unsafe {
        let array = array.cast_unchecked::<PyArrayDyn<T>>();
        std::slice::from_raw_parts_mut(array.data().cast(), array.len())
    })?;
    Ok(array)
}

/// Whole floats as integers.
#[pyfunction]
pub fn integers<'py>(py: Python<'py>, cells: AnyArray<'py>) -> Outcome<Bound<'py, PyAny>> {
    let grid = cells.grid()?;
    export_any(py, running::detached(py, || Ok(grid.integers()?.into_owned()))?)
}

/// Refuses an array of this shape if it is a volume.
#[pyfunction]
pub fn check_flat(shape: Vec<usize>, operation: &str) -> Outcome<()> {
    if shape.len() > 2 {
        Err(masume::internal::needs_a_flat_grid(operation).into())
    } else {
        Ok(())
    }
}

/// The note on an array of bytes that has this shape, if it may be a colour image.
#[pyfunction]
pub fn note_on_colours(shape: Vec<usize>) -> Option<String> {
    masume::internal::note_on_colours(&shape)
}
