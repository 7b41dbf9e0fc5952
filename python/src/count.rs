//! `count`

use crate::arrays::{self, Input};
use crate::failure::Outcome;
use crate::{names, running};
use masume::count::{Count, Neighbourhood, Shape, around_uninit};
use masume::{Edge, GridView};
use numpy::Element;
use pyo3::prelude::*;

#[pyfunction]
pub fn count<'py>(
    marks: Input<'py>,
    radius: u32,
    shape: &Bound<'py, PyAny>,
    no_self: bool,
    edge: &Bound<'py, PyAny>,
    threads: usize,
) -> Outcome<Bound<'py, PyAny>> {
    let shapes = [("square", Shape::Square), ("diamond", Shape::Diamond), ("cross", Shape::Cross)];
    let near =
        Neighbourhood::new(names::choose("shape", shape, &shapes)?, radius)?.with_self(!no_self);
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
    let passes = if near.shape() == Shape::Diamond { u64::from(near.radius()) + 1 } else { 1 };
    let cells = passes.saturating_mul(marks.cells().len() as u64);
    let counts = arrays::written::<T>(py, (marks.rows(), marks.cols()), |counts| {
        running::run(py, cells, threads, |watch| around_uninit(marks, near, edge, counts, watch))
    })?;
    Ok(counts.into_any())
}
