//! `fall`

use crate::arrays::{self, AnyArray};
use crate::failure::Outcome;
use crate::options::{self, Keywords};
use crate::running;
use masume::fall::Fall;
use masume::internal::most_falls;
use pyo3::prelude::*;

/// The grid, and how many times groups vanished.
#[pyfunction]
pub fn fall<'py>(
    cells: AnyArray<'py>,
    keywords: Keywords<'py>,
    times: u64,
    threads: usize,
) -> Outcome<(Bound<'py, PyAny>, u64)> {
    let grid = cells.grid()?;
    let fall: Fall = options::build(&keywords)?;
    let visits = times.saturating_mul(most_falls(&fall, grid.rows())).saturating_mul(cells.len());
    let end = running::run(keywords.py(), visits, threads, |watcher| {
        fall.watch(watcher).rounds(grid, times)
    })?;
    Ok((arrays::export_any(keywords.py(), end.grid)?, end.chain))
}

#[pyfunction]
pub fn fall_cycle(
    cells: AnyArray<'_>,
    keywords: Keywords<'_>,
    threads: usize,
) -> Outcome<(u64, u64)> {
    let grid = cells.grid()?;
    let fall: Fall = options::build(&keywords)?;
    let cycle = running::run(keywords.py(), u64::MAX, threads, |watcher| {
        fall.watch(watcher).find_cycle(grid)
    })?;
    Ok((cycle.onset, cycle.period))
}
