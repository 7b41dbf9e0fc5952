//! `groups`

use crate::arrays::{self, AnyArray, Array};
use crate::failure::Outcome;
use crate::{names, running};
use masume::Value;
use masume::groups::{Connectivity, Group, Query};
use numpy::PyArray1;
use pyo3::prelude::*;

/// The little-endian record that `_groups.py` describes.
fn record(group: Group<u64>) -> [u64; 5] {
    let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
    let (first, last) = (pair(group.top, group.left), pair(group.bottom, group.right));
    [group.cell, group.size, group.perimeter, first, last].map(u64::to_le)
}

/// The labels, and the groups' records.
#[pyfunction]
pub fn groups<'py>(
    cells: AnyArray<'py>,
    of: Option<Vec<Value>>,
    together: bool,
    corners: bool,
    edge: &Bound<'py, PyAny>,
    threads: usize,
) -> Outcome<(Array<'py, u32>, Bound<'py, PyArray1<u64>>)> {
    let (py, grid, mut query) = (edge.py(), cells.grid()?, Query::default());
    (query.of, query.together, query.edge) = (of, together, names::edge(edge)?);
    query.connectivity = if corners { Connectivity::Eight } else { Connectivity::Four };
    let size = (grid.rows() * grid.cols()) as u64;
    let groups = running::run(py, size, threads, |_| query.find(&grid))?;
    let labels = arrays::filled(py, (grid.rows(), grid.cols()), |labels| {
        running::run(py, size, threads, |_| groups.labels_into(labels))
    })?;
    // A record is as large as a group, so the list's memory is reused.
    let records: Vec<[u64; 5]> = py.detach(|| groups.into_list().into_iter().map(record).collect());
    Ok((labels, PyArray1::from_vec(py, records.into_flattened())))
}
