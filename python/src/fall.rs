//! `fall`

use crate::arrays::{self, Array, Input};
use crate::failure::Outcome;
use crate::{names, running};
use masume::fall::Direction::{self, Down, Left, Right, Up};
use masume::fall::Gravity;
use pyo3::prelude::*;

fn directions(toward: &[Bound<'_, PyAny>]) -> PyResult<Vec<Direction>> {
    let choices = [("down", Down), ("up", Up), ("left", Left), ("right", Right)];
    toward.iter().map(|name| names::choose("toward", name, &choices)).collect()
}

#[pyfunction]
pub fn fall<'py>(
    cells: Input<'py>,
    toward: Vec<Bound<'py, PyAny>>,
    empty: &[u8],
    fixed: &[u8],
    repeat: u64,
    threads: usize,
) -> Outcome<Array<'py>> {
    let (py, cells) = (cells.py(), arrays::view(&cells)?);
    let (gravity, directions) = (Gravity::new(empty, fixed)?, directions(&toward)?);
    let visits = repeat.saturating_mul((cells.cells().len() * directions.len()) as u64);
    let grid = running::run(py, visits, threads, |watch| {
        let mut grid = arrays::copied(cells)?;
        gravity.repeat(&mut grid, &directions, repeat, |_| watch())?;
        Ok(grid)
    })?;
    arrays::export(py, grid)
}

#[pyfunction]
pub fn fall_cycle(
    cells: Input<'_>,
    toward: Vec<Bound<'_, PyAny>>,
    empty: &[u8],
    fixed: &[u8],
    threads: usize,
) -> Outcome<(u64, u64)> {
    let (py, cells) = (cells.py(), arrays::view(&cells)?);
    let (gravity, directions) = (Gravity::new(empty, fixed)?, directions(&toward)?);
    let cycle = running::run(py, u64::MAX, threads, |watch| {
        gravity.cycle(&arrays::copied(cells)?, &directions, |_| watch())
    })?;
    Ok((cycle.onset, cycle.period))
}
