//! `bomber`

use crate::arrays::{self, Array, Input};
use crate::failure::Outcome;
use crate::{names, running};
use masume::BitGrid;
use pyo3::prelude::*;

#[pyfunction]
pub fn bomber<'py>(
    bombs: Input<'py>,
    seconds: u64,
    reach: u64,
    edge: &Bound<'py, PyAny>,
) -> Outcome<Array<'py>> {
    let (py, bombs, edge) = (bombs.py(), arrays::view(&bombs)?, names::edge(edge)?);
    let play = || masume::bomber::after(&BitGrid::where_nonzero(bombs), seconds, reach, edge);
    arrays::export(py, running::detached(py, || Ok(play().to_grid(0, 1)))?)
}
