//! NumPy's arrays as grids, and back.

use crate::failure::Outcome;
use crate::running;
use masume::{AnyGrid, BitGrid, Cells, Grid, GridView, Kind, catch_out_of_memory};
use numpy::{
    Element, PY_ARRAY_API, PyArray1, PyArrayDescr, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods,
    PyReadonlyArrayDyn, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::borrow::Cow;
use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::ptr::from_mut;

pub type Array<'py, T = u8> = Bound<'py, PyArrayDyn<T>>;
pub type Input<'py, T = u8> = PyReadonlyArrayDyn<'py, T>;

/// The rows of a grid, or those of all the layers of a volume.
pub fn view<'a, T: Element>(array: &'a Input<'_, T>) -> Outcome<GridView<'a, T>> {
    match (array.as_slice().ok().filter(|_| array.is_c_contiguous()), array.shape()) {
        (Some(cells), &[rows, cols]) => Ok(GridView::new(rows, cols, cells)?),
        (Some(cells), &[layers, rows, cols]) => Ok(GridView::new(layers * rows, cols, cells)?),
        _ => Err(not_packed().into()),
    }
}

fn not_packed() -> PyErr {
    PyValueError::new_err("the array must be aligned, in C order, and of 2 or 3 dimensions")
}

/// Whether its elements are aligned, in C order and in the machine's byte order.
fn is_packed(array: &Bound<'_, PyUntypedArray>) -> bool {
    array.is_c_contiguous()
        && array.is_aligned()
        && array.dtype().is_native_byteorder() != Some(false)
}

/// A packed array, a letter for what it stands for, its missing cells, and their no-data value.
/// It comes from `Cells.bits`, or from an array alone if that is [plain](AnyArray::greatest_value_if_plain).
pub struct AnyArray<'py> {
    array: Bound<'py, PyUntypedArray>,
    letter: char,
    missing: Option<Input<'py>>,
    no_data: Option<f64>,
}

impl<'py> FromPyObject<'_, 'py> for AnyArray<'py> {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (array, letter, missing, no_data) = match given.cast::<PyUntypedArray>() {
            Ok(array) => (array.to_owned(), array.dtype().kind().into(), None, None),
            Err(_) => given.extract()?,
        };
        if !is_packed(&array) || !matches!(array.ndim(), 2 | 3) {
            return Err(not_packed());
        }
        Ok(AnyArray { array, letter, missing, no_data })
    }
}

impl AnyArray<'_> {
    /// The greatest value of its type, if `grid` is a flat array of integers or booleans that needs no
    /// converting. A large one is left to `Cells`, which spends little time beside the work.
    pub fn greatest_value_if_plain(grid: &Bound<'_, PyAny>) -> Option<u64> {
        const MOST_CELLS: usize = 1 << 20;
        let array = grid.cast_exact::<PyUntypedArray>().ok()?;
        if array.ndim() != 2 || array.len() > MOST_CELLS || !is_packed(array) {
            return None;
        }
        let unused_bits = |dtype: &Bound<'_, PyArrayDescr>| 64 - 8 * dtype.itemsize();
        let dtype = array.dtype();
        match dtype.kind() {
            b'u' => Some(u64::MAX >> unused_bits(&dtype)),
            b'i' => Some(u64::MAX >> unused_bits(&dtype) >> 1),
            // True need not be stored as 1: Pillow's is 255.
            b'b' if bytes(array).iter().fold(0, |all, byte| all | byte) <= 1 => Some(1),
            _ => None,
        }
    }

    pub fn shape(&self) -> &[usize] {
        self.array.shape()
    }

    /// The number of cells.
    pub fn len(&self) -> u64 {
        self.array.len() as u64
    }

    pub fn grid(&self) -> Outcome<AnyGrid<'_>> {
        let kind = match self.letter {
            'U' => Kind::Characters,
            'f' => Kind::Float,
            'i' => Kind::Signed,
            _ => Kind::Unsigned,
        };
        fn cast<T: masume::count::Count>(bytes: &[u8]) -> Cells<'_> {
            // An empty array need not be aligned.
            if bytes.is_empty() { &[][..] } else { bytemuck::cast_slice::<u8, T>(bytes) }.into()
        }
        let cells = match self.array.dtype().itemsize() {
            1 => cast::<u8>(bytes(&self.array)),
            2 => cast::<u16>(bytes(&self.array)),
            4 => cast::<u32>(bytes(&self.array)),
            _ => cast::<u64>(bytes(&self.array)),
        };
        let grid = match *self.shape() {
            [layers, rows, cols] => {
                AnyGrid::new(layers * rows, cols, kind, cells)?.with_layers(layers, rows)?
            }
            _ => AnyGrid::new(self.shape()[0], self.shape()[1], kind, cells)?,
        };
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

/// The memory of an array in C order.
fn bytes<'a>(array: &'a Bound<'_, PyUntypedArray>) -> &'a [u8] {
    assert!(array.is_c_contiguous());
    if array.is_empty() {
        return &[];
    }
    // SAFETY: its elements lie one after another, and the reference keeps it alive. The package
    // writes to no input, and asks that no other thread does so during a call.
    unsafe {
        let data = array.cast_unchecked::<PyArrayDyn<u8>>().data();
        std::slice::from_raw_parts(data, array.len() * array.dtype().itemsize())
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

/// A new array of zeros, written by `fill`.
pub fn filled<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
    fill: impl FnOnce(&mut [T]) -> Outcome<()>,
) -> Outcome<Bound<'py, PyAny>> {
    // SAFETY: zeros are values of `T`.
    new_array(shape, T::get_dtype(py), true, |zeros: &mut [MaybeUninit<T>]| {
        fill(unsafe { &mut *(from_mut(zeros) as *mut [T]) })
    })
}

/// A new array of an integer `dtype` as wide as `T`. `write` must write every element if it succeeds.
pub fn written<'py, T: Element>(
    shape: &[usize],
    dtype: Bound<'py, PyArrayDescr>,
    write: impl FnOnce(&mut [MaybeUninit<T>]) -> Outcome<()>,
) -> Outcome<Bound<'py, PyAny>> {
    new_array(shape, dtype, false, write)
}

/// Unlike the constructors of the `numpy` crate, it raises `MemoryError` and does not panic.
fn new_array<'py, T: Element>(
    shape: &[usize],
    dtype: Bound<'py, PyArrayDescr>,
    is_zeroed: bool,
    write: impl FnOnce(&mut [MaybeUninit<T>]) -> Outcome<()>,
) -> Outcome<Bound<'py, PyAny>> {
    assert_eq!(dtype.itemsize(), size_of::<T>());
    let (py, axes, sides) = (dtype.py(), shape.len() as c_int, shape.as_ptr().cast_mut().cast());
    // SAFETY: NumPy only reads the sides, and takes over the reference to the type. The new array's
    // elements have the layout of `T`, are aligned and in order, and nothing else has them.
    let (array, elements) = unsafe {
        let array = if is_zeroed {
            PY_ARRAY_API.PyArray_Zeros(py, axes, sides, dtype.into_dtype_ptr(), 0)
        } else {
            PY_ARRAY_API.PyArray_Empty(py, axes, sides, dtype.into_dtype_ptr(), 0)
        };
        let array = Bound::from_owned_ptr_or_err(py, array)?.cast_into_unchecked::<PyArrayDyn<T>>();
        let elements = std::slice::from_raw_parts_mut(array.data().cast(), array.len());
        (array, elements)
    };
    write(elements)?;
    Ok(array.into_any())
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
