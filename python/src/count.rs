//! `count`

use crate::arrays::{self, AnyArray, Input};
use crate::failure::Outcome;
use crate::{names, running};
use masume::count::{Count, Neighbourhood, Shape, around_uninit};
use masume::{Edge, GridView};
use numpy::Element;
use pyo3::prelude::*;

/// `(radii, shape, no_self)`
type Window<'py> = ((u32, u32), Bound<'py, PyAny>, bool);

fn neighbourhood(((rows, cols), shape, no_self): Window<'_>) -> Outcome<Neighbourhood> {
    use Shape::{Cross, Diamond, Disc, Square};
    let shapes = [("square", Square), ("diamond", Diamond), ("cross", Cross), ("disc", Disc)];
    Ok(Neighbourhood::oblong(names::choose("shape", &shape, &shapes)?, rows, cols)?
        .with_self(!no_self))
}

fn cells_visited(near: Neighbourhood, cells: usize) -> u64 {
    let passes = if near.shape() == Shape::Disc { u64::from(near.radii().0) + 1 } else { 1 };
    passes.saturating_mul(cells as u64)
}

#[pyfunction]
pub fn sums<'py>(
    cells: AnyArray<'py>,
    window: Window<'py>,
    edge: &Bound<'py, PyAny>,
    threads: usize,
) -> Outcome<Bound<'py, PyAny>> {
    let (py, grid, near, edge) =
        (edge.py(), cells.grid()?, neighbourhood(window)?, names::edge(edge)?);
    let visited = cells_visited(near, grid.rows() * grid.cols());
    arrays::export_any(
        py,
        running::run(py, visited, threads, |watch| masume::count::sums(&grid, near, edge, watch))?,
    )
}

#[pyfunction]
pub fn count<'py>(
    marks: Input<'py>,
    window: Window<'py>,
    edge: &Bound<'py, PyAny>,
    threads: usize,
) -> Outcome<Bound<'py, PyAny>> {
    let near = neighbourhood(window)?;
    let count_as = match near.count_bytes() {
        1 => count_as::<u8>,
        2 => count_as::<u16>,
        4 => count_as::<u32>,
        _ => count_as::<u64>,
    };
    count_as(marks.py(), arrays::view(&marks)?, near, names::edge(edge)?, threads)
}

fn count_as<'py, T: Count + Element>(
    py: Python<'py>,
    marks: GridView<'_, u8>,
    near: Neighbourhood,
    edge: Edge,
    threads: usize,
) -> Outcome<Bound<'py, PyAny>> {
    let cells = cells_visited(near, marks.cells().len());
    let counts = arrays::written::<T>(py, (marks.rows(), marks.cols()), |counts| {
        running::run(py, cells, threads, |watch| around_uninit(marks, near, edge, counts, watch))
    })?;
    Ok(counts.into_any())
}
