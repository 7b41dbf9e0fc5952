//! `life`

use crate::arrays::{self, AnyArray, Array};
use crate::failure::{Failure, Outcome, worded};
use crate::reading::Text;
use crate::{names, running};
use masume::life::Life;
use masume::text::{self, Alphabet, ReadOptions, parse_rule};
use masume::{BitGrid, Edge, Error, Kind, Value};
use pyo3::prelude::*;

/// A pattern, placed in its universe under its rule.
#[pyclass(frozen, module = "masume._core")]
pub struct Pattern {
    life: Life,
    /// The cells that a generation visits.
    cells: u64,
    #[pyo3(get)]
    is_text: bool,
    /// The dead value and the live one.
    #[pyo3(get)]
    states: (Value, Value),
    #[pyo3(get)]
    notes: Vec<String>,
}

fn start(
    pattern: &text::Pattern,
    rule: Option<&str>,
    edge: Option<Option<Edge>>,
) -> masume::Result<Pattern> {
    let life = pattern.start_with(rule.map(parse_rule).transpose()?, edge)?;
    let size = |cells: BitGrid| (cells.rows() * cells.cols()) as u64;
    // The open plane may grow without bound.
    let cells = life.edge().map_or(u64::MAX, |_| size(life.cells()));
    let (states, notes) = (pattern.states(), pattern.hints().iter().map(worded).collect());
    Ok(Pattern {
        life,
        cells,
        is_text: states.kind == Kind::Characters,
        states: (states.off, states.on),
        notes,
    })
}

/// The inner `None` is the open plane.
fn chosen_edge(edge: Option<Bound<'_, PyAny>>) -> PyResult<Option<Option<Edge>>> {
    let edges = [("bounded", Some(Edge::Bounded)), ("wrap", Some(Edge::Wrap)), ("open", None)];
    edge.map(|edge| names::choose("edge", &edge, &edges)).transpose()
}

#[pymethods]
impl Pattern {
    #[staticmethod]
    fn of(
        py: Python<'_>,
        cells: AnyArray<'_>,
        mark: Option<Value>,
        rule: Option<&str>,
        edge: Option<Bound<'_, PyAny>>,
        max_cells: u64,
    ) -> Outcome<Pattern> {
        let (grid, edge, options) =
            (cells.grid()?, chosen_edge(edge)?, ReadOptions::new().max_cells(max_cells));
        Ok(running::detached(py, || {
            start(&text::Pattern::from_grid(&grid, mark, &options)?, rule, edge)
        })?)
    }

    /// `mark` is a character or the digits of a number, as the text turns out to need.
    #[staticmethod]
    fn read(
        py: Python<'_>,
        text: Text,
        mark: Option<&str>,
        rule: Option<&str>,
        edge: Option<Bound<'_, PyAny>>,
    ) -> Outcome<Pattern> {
        let edge = chosen_edge(edge)?;
        let read = || {
            let input = text.open(Alphabet::Any)?.remove(0);
            let (notes, mark) =
                (text.notes(input.notes()), mark.map(|mark| input.value(mark)).transpose()?);
            let started = start(&input.into_pattern(mark)?, rule, edge)?;
            Ok(Pattern { notes: [notes, started.notes].concat(), ..started })
        };
        running::detached(py, read).map_err(|error| Failure::within(&text.name, error))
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
                life.advance_watched(steps, |_| watch()).map_err(Error::with_limit_advice)?;
                Ok((life.cells().to_grid(0, 1), life.is_inverted()))
            })?;
        Ok((arrays::export(py, cells)?, is_inverted))
    }

    fn cycle(&self, py: Python<'_>, threads: usize) -> Outcome<(u64, u64)> {
        let life = &self.life;
        let cycle = running::run(py, u64::MAX, threads, |watch| {
            life.cycle(|_| watch()).map_err(Error::with_limit_advice)
        })?;
        Ok((cycle.onset, cycle.period))
    }
}

/// Checks a rule, and tells whether it ends in bounds such as `:T40,30`.
#[pyfunction]
pub fn has_bounds(rule: &str) -> Outcome<bool> {
    Ok(parse_rule(rule)?.1.is_some())
}
