//! `life` and `Pattern`

use crate::arrays::{self, AnyArray, Array};
use crate::failure::{Failure, Outcome};
use crate::options::{self, Keywords};
use crate::reading::Text;
use crate::running;
use masume::internal::{Alphabet, Choice, alloc};
use masume::life::{Area, Automaton, Options};
use masume::{Form, Kind};
use pyo3::prelude::*;
use pyo3::types::PyString;
use std::path::PathBuf;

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
    #[staticmethod]
    fn of(
        cells: AnyArray<'_>,
        keywords: Keywords<'_>,
        rules: Option<PathBuf>,
        max_cells: u64,
    ) -> Outcome<Pattern> {
        let grid = cells.grid()?;
        let mut options = options::build::<Options>(&keywords)?.max_cells(max_cells);
        options.look_for_rules(None, rules.as_deref());
        running::run(keywords.py(), 0, 1, |watcher| options.watch(watcher).start(&grid))
            .map(Pattern)
    }

    /// `mark` and `fixed` are characters or the digits of numbers, as the text turns out to need.
    #[staticmethod]
    fn read(
        text: Text,
        keywords: Keywords<'_>,
        rules: Option<PathBuf>,
        mark: Option<&str>,
        fixed: Vec<String>,
    ) -> Outcome<Pattern> {
        let mut options: Options = options::build(&keywords)?;
        options.look_for_rules(text.path.as_deref(), rules.as_deref());
        let mut notes = Vec::new();
        let read = |watcher| {
            let mut input = text.open(Alphabet::Any)?.remove(0);
            notes = text.notes(input.notes());
            if let Some(mark) = mark {
                options = options.mark([input.value(mark)?]);
            }
            let fixed: Result<Vec<_>, _> = fixed.iter().map(|cell| input.value(cell)).collect();
            input.start(&options.fixed(fixed?).watch(watcher))
        };
        let automaton = running::run(keywords.py(), 0, 1, |watcher| Ok(read(watcher)))?;
        running::warn(keywords.py(), notes)?;
        automaton.map(Pattern).map_err(|error| Failure::within(&text.name, error))
    }

    /// The `.rule` file that a rule without bounds names, or `None` if the rule is spelled out.
    #[staticmethod]
    fn rule_file(rule: &str) -> Option<PathBuf> {
        masume::internal::rule_file(rule)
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
        running::run(py, self.cells().saturating_mul(steps), threads, |watcher| {
            let mut later = self.0.clone().watch(watcher);
            later.advance(steps)?;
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
        let motion = running::run(py, u64::MAX, threads, |watcher| {
            self.0.clone().watch(watcher).find_cycle(most)
        })?;
        Ok((motion.cycle.onset, motion.cycle.period, motion.down, motion.right))
    }

    /// Its frame in the input's terms, whether those are character codes, and whether they are
    /// digits that came side by side.
    fn grid<'py>(&self, py: Python<'py>) -> Outcome<(Bound<'py, PyAny>, bool, bool)> {
        let grid = running::detached(py, || self.0.grid())?;
        let (is_text, is_side_by_side) = (grid.kind() == Kind::Characters, grid.is_side_by_side());
        Ok((arrays::export_any(py, grid)?, is_text, is_side_by_side))
    }

    fn states<'py>(&self, py: Python<'py>, area: Option<Rectangle>) -> Outcome<Array<'py>> {
        let area = area.map(|(top, left, rows, cols)| Area { top, left, rows, cols });
        arrays::export(
            py,
            running::detached(py, || self.0.cells(area.unwrap_or_else(|| self.0.frame())))?,
        )
    }

    fn text<'py>(
        &self,
        py: Python<'py>,
        to: &str,
        position: bool,
    ) -> Outcome<Bound<'py, PyString>> {
        let form = Form::among("to", to, |form| {
            masume::internal::write::PATTERN_FORMS.contains(form) && !form.is_binary()
        })?;
        let mut text = Buffer(Vec::new());
        running::detached(py, || Ok(self.0.writer(form, position)?(&mut text)?))?;
        Ok(PyString::from_bytes(py, &text.0)?)
    }
}

/// Bytes that are written to memory. Writing to a plain `Vec` aborts when it cannot grow.
struct Buffer(Vec<u8>);

impl std::io::Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        alloc::append(&mut self.0, bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
