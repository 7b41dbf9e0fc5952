//! `life`

use crate::arrays::{self, Array, Input};
use crate::failure::{Failure, Outcome};
use crate::reading::Text;
use crate::{names, running};
use masume::life::Life;
use masume::text::{self, Format, ReadOptions, Universe, parse_rule};
use masume::{BitGrid, Edge};
use pyo3::prelude::*;

/// A pattern, placed in its universe under its rule.
#[pyclass(frozen, module = "masume._core")]
pub struct Pattern {
    life: Life,
    /// The cells that a generation visits.
    cells: u64,
    /// The dead character and the live one.
    #[pyo3(get)]
    characters: (u8, u8),
    #[pyo3(get)]
    notes: Vec<String>,
}

fn start(
    pattern: &text::Pattern,
    rule: Option<&str>,
    edge: Option<Option<Edge>>,
) -> masume::Result<Pattern> {
    let (rule, bounds) = rule.map(parse_rule).transpose()?.unzip();
    let bounds = bounds.flatten();
    let chosen =
        |edge: Option<Edge>| edge.map_or(Universe::Open, |edge| Universe::finite(edge, bounds));
    let life = pattern.start(rule, edge.map(chosen).or(bounds))?;
    let size = |cells: BitGrid| (cells.rows() * cells.cols()) as u64;
    // The open plane may grow without bound.
    let cells = life.edge().map_or(u64::MAX, |_| size(life.cells()));
    Ok(Pattern { life, cells, characters: pattern.characters().into(), notes: Vec::new() })
}

/// The inner `None` is the open plane.
fn chosen_edge(edge: Option<Bound<'_, PyAny>>) -> PyResult<Option<Option<Edge>>> {
    let edges = [("bounded", Some(Edge::Bounded)), ("wrap", Some(Edge::Wrap)), ("open", None)];
    edge.map(|edge| names::choose("edge", &edge, &edges)).transpose()
}

#[pymethods]
impl Pattern {
    /// The cells that are not zero are alive.
    #[staticmethod]
    fn of(
        cells: Input<'_>,
        rule: Option<&str>,
        edge: Option<Bound<'_, PyAny>>,
        max_cells: u64,
    ) -> Outcome<Pattern> {
        let (py, cells, edge) = (cells.py(), arrays::view(&cells)?, chosen_edge(edge)?);
        let options = ReadOptions::new().max_cells(max_cells);
        let pattern = || text::Pattern::from_cells(BitGrid::where_nonzero(cells), &options);
        Ok(py.detach(|| start(&pattern(), rule, edge))?)
    }

    #[staticmethod]
    fn read(
        py: Python<'_>,
        text: Text,
        form: Option<Bound<'_, PyAny>>,
        mark: Option<u8>,
        rule: Option<&str>,
        edge: Option<Bound<'_, PyAny>>,
    ) -> Outcome<Pattern> {
        let forms = [("text", Format::Text), ("rle", Format::Rle), ("cells", Format::Cells)];
        let form = form.map(|form| names::choose("form", &form, &forms)).transpose()?;
        let edge = chosen_edge(edge)?;
        let read = || {
            let pattern = text::Pattern::read(text.source(), form, mark, &text.options())?;
            Ok(Pattern { notes: text.notes(pattern.notes()), ..start(&pattern, rule, edge)? })
        };
        py.detach(read).map_err(|error| Failure::within(&text.name, error))
    }

    #[getter]
    fn rule(&self) -> String {
        self.life.rule().to_string()
    }

    #[getter]
    fn edge(&self) -> &'static str {
        match self.life.edge() {
            Some(Edge::Bounded) => "bounded",
            Some(Edge::Wrap) => "wrap",
            None => "open",
        }
    }

    /// The cells after `steps`, as 0 and 1, and whether they are the inverse of a lit plane.
    fn after<'py>(
        &self,
        py: Python<'py>,
        steps: u64,
        threads: usize,
    ) -> Outcome<(Array<'py>, bool)> {
        let (cells, is_inverted) =
            running::run(py, self.cells.saturating_mul(steps), threads, |watch| {
                let mut life = self.life.clone();
                life.advance_watched(steps, |_| watch())?;
                Ok((life.cells().to_grid(0, 1), life.is_inverted()))
            })?;
        Ok((arrays::export(py, cells)?, is_inverted))
    }

    fn cycle(&self, py: Python<'_>, threads: usize) -> Outcome<(u64, u64)> {
        let life = &self.life;
        let cycle = running::run(py, u64::MAX, threads, |watch| life.cycle(|_| watch()))?;
        Ok((cycle.onset, cycle.period))
    }
}

/// Checks a rule, and tells whether it ends in bounds such as `:T40,30`.
#[pyfunction]
pub fn has_bounds(rule: &str) -> Outcome<bool> {
    Ok(parse_rule(rule)?.1.is_some())
}
