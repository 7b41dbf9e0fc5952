//! `groups`, `label` and `keep`

use crate::arrays::{self, AnyArray};
use crate::failure::Outcome;
use crate::options::{self, Keywords};
use crate::running;
use masume::Kind;
use masume::groups::{Group, Groups, Labelling, Measure, Measures, Query, Total};
use masume::internal::{Argument, Column, Given, Table, alloc};
use numpy::{PyArray1, PyArrayMethods, PyReadwriteArrayDyn};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

/// Labels go out as `int32`, as SciPy's do.
fn check_signed(labelling: &Labelling) -> masume::Result<()> {
    match i32::try_from(labelling.count()) {
        Ok(_) => Ok(()),
        Err(_) => Err(masume::Error::new(
            masume::ErrorKind::TooLarge,
            "labels number fewer than 2^31 groups; use masume.dask",
        )),
    }
}

/// The labels, in a new array or in `out`, and their number.
#[pyfunction]
pub fn label<'py>(
    py: Python<'py>,
    cells: AnyArray<'py>,
    keywords: Keywords<'py>,
    out: Option<PyReadwriteArrayDyn<'py, u32>>,
    threads: usize,
) -> Outcome<(Option<Bound<'py, PyAny>>, usize)> {
    let grid = cells.grid()?;
    let query: Query = options::build(&keywords)?;
    let mut count = 0;
    let paint = |labels: &mut [u32], into: fn(&Labelling, &mut [u32]) -> masume::Result<()>| {
        running::run(py, cells.len(), threads, |watcher| {
            let labelling = query.watch(watcher).label(&grid)?;
            count = labelling.count();
            check_signed(&labelling)?;
            into(&labelling, labels)
        })
    };
    let labels = match out {
        Some(mut out) => paint(out.as_slice_mut().map_err(PyErr::from)?, Labelling::labels_into)
            .map(|()| None)?,
        None => Some(arrays::filled(py, cells.shape(), |labels: &mut [i32]| {
            paint(bytemuck::cast_slice_mut(labels), Labelling::labels_onto_zeros)
        })?),
    };
    Ok((labels, count))
}

#[pyfunction]
pub fn keep<'py>(
    py: Python<'py>,
    cells: AnyArray<'py>,
    keywords: Keywords<'py>,
    threads: usize,
) -> Outcome<Bound<'py, PyAny>> {
    let grid = cells.grid()?;
    let query: Query = options::build(&keywords)?;
    arrays::export_any(
        py,
        running::run(py, cells.len(), threads, |watcher| query.watch(watcher).keep(&grid))?,
    )
}

/// The little-endian record that `_groups.py` describes.
fn record(group: Group) -> [u64; 5] {
    let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
    let (first, last) = (pair(group.top, group.left), pair(group.bottom, group.right));
    [group.cell, group.size, group.perimeter, first, last].map(u64::to_le)
}

/// The names of the measures, and the values to measure.
type Wanted<'py> = (Vec<String>, Option<AnyArray<'py>>);

fn find(
    cells: &AnyArray<'_>,
    keywords: &Keywords<'_>,
    (names, values): &Wanted<'_>,
    threads: usize,
) -> Outcome<(Groups, Measures, Kind)> {
    let grid = cells.grid()?;
    let query: Query = options::build(keywords)?;
    let wanted = Vec::<Measure>::of("measure", Given::Words(names.clone()))?;
    let values = values.as_ref().map(AnyArray::grid).transpose()?;
    running::run(keywords.py(), cells.len(), threads, |watcher| {
        let groups = query.watch(watcher).find(&grid)?;
        let measures = groups.labelling().measures(&wanted, values.as_ref())?;
        Ok((groups, measures, grid.kind()))
    })
}

type Columns<'py> = Vec<(&'static str, Bound<'py, PyAny>)>;

/// The labels, the groups' records, and the further columns by name.
#[pyfunction]
pub fn groups<'py>(
    py: Python<'py>,
    cells: AnyArray<'py>,
    keywords: Keywords<'py>,
    wanted: Wanted<'py>,
    threads: usize,
) -> Outcome<(Bound<'py, PyAny>, Bound<'py, PyArray1<u64>>, Columns<'py>)> {
    let (groups, measures, _) = find(&cells, &keywords, &wanted, threads)?;
    let (list, labelling) = groups.into_parts();
    check_signed(&labelling)?;
    let labels = arrays::filled(py, cells.shape(), |labels: &mut [i32]| {
        let labels = bytemuck::cast_slice_mut(labels);
        running::run(py, cells.len(), threads, |_| labelling.labels_onto_zeros(labels))
    })?;
    // A record is as large as a group, so the list's memory is reused.
    let records: Vec<[u64; 5]> = list.into_iter().map(record).collect();
    let Table { rows, columns } = running::guarded(|| Ok(Table::further(&labelling, &measures)))?;
    let columns = columns.iter().map(|(name, column)| Ok((*name, export(py, name, column, rows)?)));
    Ok((labels, PyArray1::from_vec(py, records.into_flattened()), columns.collect::<Outcome<_>>()?))
}

#[pyfunction]
pub fn total<'py>(
    py: Python<'py>,
    cells: AnyArray<'py>,
    keywords: Keywords<'py>,
    wanted: Wanted<'py>,
    product: &str,
    threads: usize,
) -> Outcome<Bound<'py, PyAny>> {
    let (groups, measures, kind) = find(&cells, &keywords, &wanted, threads)?;
    Ok(match running::detached(py, || groups.total(product, &measures, kind))? {
        Total::Whole(total) => total.into_bound_py_any(py)?,
        Total::Real(total) => total.into_bound_py_any(py)?,
    })
}

fn export<'py>(
    py: Python<'py>,
    name: &str,
    column: &Column<'_>,
    rows: usize,
) -> Outcome<Bound<'py, PyAny>> {
    Ok(match column {
        Column::Cells(_, value) => {
            if (0..rows).any(|row| i64::try_from(value(row)).is_err()) {
                let cause = format!("a group's {name} is past 64 bits; pass the values as floats");
                return Err(PyValueError::new_err(cause).into());
            }
            array(py, (0..rows).map(|row| value(row) as i64))?.into_any()
        }
        Column::Gapped(value) => {
            let real = |row| value(row).map_or(f64::NAN, |value| value as f64);
            array(py, (0..rows).map(real))?.into_any()
        }
        Column::Reals(value) => array(py, (0..rows).map(value))?.into_any(),
        Column::Places(names, place) => {
            let axes = names.len();
            let flat = (0..rows * axes).map(|at| place(at / axes)[3 - axes + at % axes]);
            array(py, flat)?.reshape([rows, axes])?.into_any()
        }
        Column::Words(word) => {
            // Unlike building a list at once, this raises `MemoryError`.
            let words = PyList::empty(py);
            (0..rows).try_for_each(|row| words.append(PyString::intern(py, word(row))))?;
            py.import("numpy")?.call_method1("array", (words, format!("U{}", Column::WORD)))?
        }
    })
}

fn array<T: numpy::Element>(
    py: Python<'_>,
    values: impl ExactSizeIterator<Item = T>,
) -> Outcome<Bound<'_, PyArray1<T>>> {
    Ok(PyArray1::from_vec(py, running::guarded(|| Ok(alloc::collect(values)))?))
}
