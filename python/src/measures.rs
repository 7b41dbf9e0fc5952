//! The library's formulas, for the measures of groups that Dask puts together from pieces.

use crate::arrays::AnyArray;
use crate::failure::Outcome;
use crate::running;
use masume::groups::{Ellipse, Labelling, Query};
use pyo3::prelude::*;

/// The moments of each value but 0, by rising value, in a chunk that starts at `corner`.
#[pyfunction]
pub fn moments(py: Python<'_>, cells: AnyArray<'_>, corner: [u64; 3]) -> Outcome<Vec<[i128; 13]>> {
    let grid = cells.grid()?;
    running::run(py, cells.len(), 1, |watcher| {
        Ok(Query::new().by_value(true).watch(watcher).label(&grid)?.moments(corner))
    })
}

/// The major axis, minor axis, eccentricity and orientation for each group's moments.
#[pyfunction]
pub fn ellipses(moments: Vec<[i128; 13]>, is_volume: bool, sides: [f64; 3]) -> Vec<[f64; 4]> {
    let ellipses = moments.into_iter().map(|terms| Ellipse::of_moments(terms, is_volume, sides));
    ellipses.map(|each| [each.major, each.minor, each.eccentricity, each.orientation]).collect()
}

#[pyfunction]
pub fn crofton_length(straight: u64, diagonal: u64) -> f64 {
    Labelling::crofton_length(straight, diagonal)
}
