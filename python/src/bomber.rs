//! `bomber`

use crate::arrays::{self, Array, Input};
use crate::failure::Outcome;
use crate::running;
use masume::internal::Choice;
use masume::{BitGrid, Edge};
use pyo3::prelude::*;

#[pyfunction]
pub fn bomber<'py>(bombs: Input<'py>, seconds: u64, reach: u64, edge: &str) -> Outcome<Array<'py>> {
    let py = bombs.py();
    let bombs = arrays::view(&bombs)?;
    let edge = Edge::named("edge", edge)?;
    let play = || masume::bomber::after(&BitGrid::where_nonzero(bombs), seconds, reach, edge);
    arrays::export(py, running::detached(py, || Ok(play().to_grid(0, 1)))?)
}
