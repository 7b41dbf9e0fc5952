//! `count`

use crate::arrays::{self, AnyArray};
use crate::failure::{Failure, Outcome};
use crate::options::{self, Keywords};
use crate::running;
use masume::count::{Count, Query};
use masume::internal::count as parts;
use masume::{AnyGrid, Kind, Value};
use numpy::{Element, PyArrayDescr, PyArrayDescrMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

/// With `transposed`, the cells are the transpose of the grid that the keywords are about.
#[pyfunction]
pub fn count<'py>(
    cells: AnyArray<'py>,
    keywords: Keywords<'py>,
    kernel: Option<AnyArray<'py>>,
    transposed: bool,
    dtype: Option<Bound<'py, PyArrayDescr>>,
    threads: usize,
) -> Outcome<Bound<'py, PyAny>> {
    let py = keywords.py();
    let grid = cells.grid()?;
    let query: Query = options::build(&keywords)?;
    let query = if transposed { parts::transposed(query) } else { query };
    let query = match kernel {
        Some(kernel) => {
            let weights = kernel.grid()?;
            running::detached(py, || query.kernel(&weights))
                .map_err(|error| Failure::within("kernel", error))?
        }
        None => query,
    };
    let visits = parts::passes(&query, grid.is_volume())?.saturating_mul(cells.len());
    if parts::adds_numbers(&query) {
        let sums = running::run(py, visits, threads, |watcher| query.watch(watcher).counts(&grid))?;
        let Some(dtype) = dtype else { return arrays::export_any(py, sums) };
        if sums.kind() != Kind::Float {
            let (least, most) = sums.range();
            check_fits(&dtype, least)?;
            check_fits(&dtype, most)?;
        } else if dtype.kind() != b'f' {
            let message =
                format!("the result is floats, so dtype must be a float type, not {dtype}");
            return Err(PyTypeError::new_err(message).into());
        }
        let copy = [("copy", false)].into_py_dict(py)?;
        return Ok(arrays::export_any(py, sums)?.call_method("astype", (dtype,), Some(&copy))?);
    }
    let most = Value::from(parts::neighbourhood(&query, grid.is_volume())?.most_cells());
    let dtype = match dtype {
        Some(dtype) => dtype,
        None if most <= i32::MAX.into() => numpy::dtype::<i32>(py),
        None if most <= i64::MAX.into() => numpy::dtype::<i64>(py),
        None => numpy::dtype::<u64>(py),
    };
    check_fits(&dtype, most)?;
    let count_as = match dtype.itemsize() {
        1 => count_as::<u8>,
        2 => count_as::<u16>,
        4 => count_as::<u32>,
        _ => count_as::<u64>,
    };
    count_as(dtype, query, &grid, visits, threads)
}

fn check_fits(dtype: &Bound<'_, PyArrayDescr>, count: Value) -> Outcome<()> {
    let bits = 8 * dtype.itemsize();
    let range = match dtype.kind() {
        _ if dtype.is_native_byteorder() == Some(false) => 0..0,
        b'u' => 0..1 << bits,
        b'i' => -1 << (bits - 1)..1 << (bits - 1),
        _ => 0..0,
    };
    if range.is_empty() {
        return Err(PyTypeError::new_err(format!(
            "dtype must be a native integer type, not {dtype}"
        ))
        .into());
    }
    if !range.contains(&count) {
        let message = format!("a count of {count} does not fit in {dtype}; choose a wider dtype");
        return Err(PyValueError::new_err(message).into());
    }
    Ok(())
}

/// NumPy allocates the result, so that Python's tools account for its memory.
fn count_as<'py, T: Count + Element>(
    dtype: Bound<'py, PyArrayDescr>,
    query: Query,
    grid: &AnyGrid<'_>,
    visits: u64,
    threads: usize,
) -> Outcome<Bound<'py, PyAny>> {
    let py = dtype.py();
    arrays::written::<T>(&grid.shape(), dtype, |counts| {
        running::run(py, visits, threads, |watcher| {
            parts::write_counts(&query.watch(watcher), grid, counts)
        })
    })
}
