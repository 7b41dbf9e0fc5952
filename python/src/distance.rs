//! `distance`

use crate::arrays::{self, AnyArray};
use crate::failure::Outcome;
use crate::options::{self, Keywords};
use crate::running;
use masume::distance::{Cost, Length, Lengths, Query};
use masume::internal::distance::{self as parts, Wanted, search};
use numpy::ndarray::Dimension;
use numpy::{PyArrayMethods, PyReadwriteArray2, PyReadwriteArray3};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use std::sync::Arc;

#[pyfunction]
pub fn distance<'py>(
    cells: AnyArray<'py>,
    keywords: Keywords<'py>,
    costs: Option<AnyArray<'py>>,
    question: &str,
    single_precision: bool,
    threads: usize,
) -> Outcome<Bound<'py, PyAny>> {
    let py = keywords.py();
    let grid = cells.grid()?;
    let mut query = options::build::<Query>(&keywords)?.single_precision(single_precision);
    if let Some(costs) = costs {
        let costs = costs.grid()?;
        query = query.cost(Cost::Grid(Arc::new(running::detached(py, || Ok(costs.into_owned()))?)));
    }
    let wanted = match question {
        "path" => Wanted::Path,
        "farthest" | "all" | "reached" => Wanted::Coverage,
        "goal" => Wanted::NearestGoal,
        "nearest" => Wanted::NearestStarts,
        _ => Wanted::Distances,
    };
    let mut found = running::run(py, cells.len(), threads, |watcher| {
        search(&query.watch(watcher), &grid, wanted)
    })?;
    let is_whole = matches!(found.lengths, Lengths::Steps(_) | Lengths::Whole(_));
    let number = |length: Option<Length>| match length {
        Some(Length::Whole(whole)) => whole.into_bound_py_any(py),
        Some(real) => f64::from(real).into_bound_py_any(py),
        None if is_whole => (-1).into_bound_py_any(py),
        None => f64::INFINITY.into_bound_py_any(py),
    };
    if question == "path" {
        let places = running::detached(py, || Ok(found.places(&grid).map(|&at| i64::from(at))))?;
        return Ok(arrays::export(py, places)?.into_any());
    }
    // Missing cells are walls, but for those that were measured, as in a map of roads.
    if let Some(missing) = grid.missing()
        && wanted == Wanted::Distances
        && found.walls.population() > 0
    {
        match &mut found.lengths {
            Lengths::Real(lengths) => missing.fill(lengths.cells_mut(), f64::NAN),
            Lengths::Single(lengths) => missing.fill(lengths.cells_mut(), f32::NAN),
            _ => {}
        }
    }
    let shape = cells.shape();
    Ok(match (question, found.nearest_starts, found.lengths) {
        ("goal", ..) => number(found.nearest_goal)?,
        ("reached", ..) => found.coverage.reached.into_bound_py_any(py)?,
        ("all", ..) => number(found.coverage.farthest_of_all())?,
        ("farthest", ..) => {
            running::warn(
                py,
                Vec::from_iter(found.coverage.note().as_ref().map(crate::failure::worded)),
            )?;
            number(found.coverage.farthest)?
        }
        ("nearest", Some(nearest), _) => arrays::export_any(py, nearest)?,
        (.., Lengths::Steps(lengths)) => arrays::export_as(py, shape, lengths)?.into_any(),
        (.., Lengths::Whole(lengths)) => arrays::export_as(py, shape, lengths)?.into_any(),
        (.., Lengths::Real(lengths)) => arrays::export_as(py, shape, lengths)?.into_any(),
        (.., Lengths::Single(lengths)) => arrays::export_as(py, shape, lengths)?.into_any(),
        _ => {
            return Err(masume::Error::new(
                masume::ErrorKind::Invalid,
                "Python lacks this type of length",
            )
            .into());
        }
    })
}

/// Lowers a volume of distances to those from the nearest of the `sites`, which has a place in each row.
#[pyfunction]
pub fn lower_to_sites(
    mut distances: PyReadwriteArray3<'_, f64>,
    spacing: [f64; 3],
    mut sites: PyReadwriteArray2<'_, f64>,
) -> Outcome<()> {
    let (py, sides) = (distances.py(), distances.dims().into_pattern().into());
    let distances = distances.as_slice_mut().map_err(PyErr::from)?;
    let sites = sites.as_slice_mut().map_err(PyErr::from)?.as_chunks_mut().0;
    py.detach(|| parts::lower_to_sites(distances, sides, spacing, sites));
    Ok(())
}
