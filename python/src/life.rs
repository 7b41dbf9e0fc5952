//! `life` and `Pattern`

use crate::arrays::{self, AnyArray, Array};
use crate::failure::{Failure, Outcome, worded};
use crate::reading::Text;
use crate::{names, running};
use masume::life::{Area, Automaton, Options};
use masume::read::Form;
use masume::text::{Alphabet, ReadOptions};
use masume::{Edge, Error, Kind, Value};
use pyo3::prelude::*;
use std::path::{Path, PathBuf};

/// `_pattern.Settings`
#[derive(FromPyObject)]
struct Settings<'py> {
    rule: Option<String>,
    edge: Option<Bound<'py, PyAny>>,
    rules: Option<PathBuf>,
    max_cells: u64,
    max_memory: u64,
}

impl Settings<'_> {
    fn options(&self, file: Option<&Path>) -> PyResult<Options> {
        let edges = [("bounded", Some(Edge::Bounded)), ("wrap", Some(Edge::Wrap)), ("open", None)];
        let mut options = Options::default();
        options.edge =
            self.edge.as_ref().map(|edge| names::choose("edge", edge, &edges)).transpose()?;
        options.rule.clone_from(&self.rule);
        options.max_memory = self.max_memory.saturating_mul(1 << 20);
        options.look_for_rules(file, self.rules.as_deref());
        Ok(options)
    }
}

/// A pattern, placed in its universe under its rule.
#[pyclass(frozen, module = "masume._core")]
pub struct Pattern(Automaton);

/// Its top, left, rows and columns.
type Rectangle = (i128, i128, u128, u128);

impl Pattern {
    /// About the cells that a generation visits. An endless universe may grow without bound.
    fn cells(&self) -> u64 {
        let Area { rows, cols, .. } = self.0.frame();
        if self.0.is_finite() { (rows * cols) as u64 } else { u64::MAX }
    }
}

#[pymethods]
impl Pattern {
    /// The pattern, and notes on what was assumed.
    #[staticmethod]
    fn of(
        py: Python<'_>,
        cells: AnyArray<'_>,
        mark: Option<Value>,
        fixed: Vec<Value>,
        settings: Settings<'_>,
    ) -> Outcome<(Pattern, Vec<String>)> {
        let (grid, mut options) = (cells.grid()?, settings.options(None)?);
        (options.mark, options.fixed) = (mark, fixed);
        let reading = ReadOptions::new().max_cells(settings.max_cells);
        let (automaton, notes) =
            running::detached(py, || Automaton::from_grid(&grid, &options, &reading))?;
        Ok((Pattern(automaton), notes.iter().map(worded).collect()))
    }

    /// `mark` and `fixed` are characters or the digits of numbers, as the text turns out to need.
    #[staticmethod]
    fn read(
        py: Python<'_>,
        text: Text,
        mark: Option<&str>,
        fixed: Vec<String>,
        settings: Settings<'_>,
    ) -> Outcome<(Pattern, Vec<String>)> {
        let mut options = settings.options(text.path.as_deref())?;
        let read = || {
            let input = text.open(Alphabet::Any)?.remove(0);
            options.mark = mark.map(|mark| input.value(mark)).transpose()?;
            options.fixed = fixed.iter().map(|cell| input.value(cell)).collect::<Result<_, _>>()?;
            let mut notes = text.notes(input.notes());
            let (automaton, more) = input.into_automaton(&options)?;
            notes.extend(more.iter().map(worded));
            Ok((Pattern(automaton), notes))
        };
        running::detached(py, read).map_err(|error| Failure::within(&text.name, error))
    }

    /// Its rule, generation, states and radius, and whether it is inverted.
    fn facts(&self) -> (String, u128, usize, usize, bool) {
        (self.0.rule(), self.0.generation(), self.0.states(), self.0.radius(), self.0.is_inverted())
    }

    /// In decimal, since it may be past any integer of Rust's.
    fn population(&self, py: Python<'_>) -> Outcome<String> {
        Ok(running::detached(py, || Ok(self.0.population().to_string()))?)
    }

    fn extent(&self, py: Python<'_>) -> Outcome<Option<Rectangle>> {
        let extent = running::detached(py, || Ok(self.0.extent()))?;
        Ok(extent.map(|area| (area.top, area.left, area.rows, area.cols)))
    }

    fn after(&self, py: Python<'_>, steps: u64, threads: usize) -> Outcome<Pattern> {
        running::run(py, self.cells().saturating_mul(steps), threads, |watch| {
            let mut later = self.0.clone();
            later.advance_watched(steps, |_| watch())?;
            Ok(Pattern(later))
        })
    }

    /// Its onset and period, and how far it moves down and right.
    fn cycle(
        &self,
        py: Python<'_>,
        most: Option<u64>,
        threads: usize,
    ) -> Outcome<(u64, u64, i128, i128)> {
        let motion = running::run(py, u64::MAX, threads, |watch| self.0.cycle(most, |_| watch()))?;
        Ok((motion.cycle.onset, motion.cycle.period, motion.down, motion.right))
    }

    /// Its frame in the input's terms, and whether those are character codes.
    fn grid<'py>(&self, py: Python<'py>) -> Outcome<(Bound<'py, PyAny>, bool)> {
        let grid = running::detached(py, || self.0.grid())?;
        let is_text = grid.kind() == Kind::Characters;
        Ok((arrays::export_any(py, grid)?, is_text))
    }

    fn states<'py>(&self, py: Python<'py>, area: Option<Rectangle>) -> Outcome<Array<'py>> {
        let area = area.map(|(top, left, rows, cols)| Area { top, left, rows, cols });
        arrays::export(
            py,
            running::detached(py, || self.0.cells(area.unwrap_or_else(|| self.0.frame())))?,
        )
    }

    fn text(&self, to: &Bound<'_, PyAny>, position: bool) -> Outcome<String> {
        use Form::{Cells, List, Macrocell, Rle, Table, Text};
        let forms = [
            ("rle", Rle),
            ("mc", Macrocell),
            ("cells", Cells),
            ("text", Text),
            ("csv", Table),
            ("json", List),
        ];
        let form = names::choose("to", to, &forms)?;
        Ok(running::detached(to.py(), || {
            let mut text = Vec::new();
            self.0.writer(form, position)?(&mut text)?;
            String::from_utf8(text).map_err(|error| Error::Invalid(error.to_string()))
        })?)
    }
}
