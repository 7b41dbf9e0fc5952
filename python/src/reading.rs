//! Files that arrive by their path, or as a Python iterator of `bytes`.

use crate::failure::{Failure, Outcome, worded};
use crate::{arrays, options, running};
use masume::internal::read::{lower_to, pattern, read_whole, seconds, states, with_alphabet};
use masume::internal::{Alphabet, Ceiling, Choice, TwoStates, alloc};
use masume::read::{Input, Options};
use masume::{AnyGrid, Form, Hint, Kind, Value};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyIterator;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::PathBuf;

/// `_text.Text`: a file, the name that messages give it, and how to read it.
#[derive(FromPyObject)]
pub struct Text {
    chunks: Py<PyIterator>,
    /// A plain file with the same bytes, which can be read without a copy.
    pub path: Option<PathBuf>,
    pub name: String,
    #[pyo3(from_py_with = reading_options)]
    options: Options,
    each: bool,
}

fn reading_options(keywords: &Bound<'_, PyAny>) -> PyResult<Options> {
    Ok(options::build(keywords.cast()?)?)
}

impl Text {
    pub fn source(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match &self.path {
            Some(path) => Box::new(Interruptible(File::open(path)?)),
            None => Box::new(Source { chunks: &self.chunks, current: None }),
        })
    }

    pub fn open(&self, alphabet: Alphabet) -> masume::Result<Vec<Input<'_>>> {
        let options = with_alphabet(self.options.clone(), alphabet);
        let options = match &self.path {
            Some(path) => options.path(path),
            None => options.name(&self.name),
        };
        let source = self.source()?;
        if self.each {
            masume::read::each(source, &options)
        } else {
            Ok(vec![masume::read::open(source, &options)?])
        }
    }

    pub fn notes(&self, notes: &[Hint]) -> Vec<String> {
        notes.iter().map(|note| format!("{}: {}", self.name, worded(note))).collect()
    }
}

/// A file whose reading Ctrl-C can stop.
struct Interruptible(File);

impl Read for Interruptible {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const MOST_AT_ONCE: usize = 1 << 24;
        Python::attach(|py| py.check_signals()).map_err(io::Error::other)?;
        let len = buffer.len().min(MOST_AT_ONCE);
        self.0.read(&mut buffer[..len])
    }
}

/// It takes the GIL only to fetch a chunk.
struct Source<'a> {
    chunks: &'a Py<PyIterator>,
    current: Option<Cursor<PyBackedBytes>>,
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let len = self.current.as_mut().map_or(Ok(0), |chunk| chunk.read(buffer))?;
            if len > 0 || buffer.is_empty() {
                return Ok(len);
            }
            let next = Python::attach(|py| {
                py.check_signals()?;
                let next = self.chunks.bind(py).clone().next();
                next.map(|chunk| PyResult::Ok(chunk?.extract::<PyBackedBytes>()?)).transpose()
            });
            let Some(chunk) = next.map_err(io::Error::other)? else { return Ok(0) };
            self.current = Some(Cursor::new(chunk));
        }
    }
}

/// One grid, as the dictionary `_text.Loaded`.
#[derive(IntoPyObject)]
pub struct Loaded<Cells> {
    cells: Cells,
    is_text: bool,
    is_side_by_side: bool,
    /// Whether its form gives its numbers a width.
    has_width: bool,
    states: (Value, Value),
    seconds: Option<u64>,
    no_data: Option<f64>,
    notes: Vec<String>,
}

/// What makes `life` run a pattern's array as its file would run.
fn keywords(pattern: &masume::internal::Pattern, stated: &str) -> String {
    match pattern.plain_rule() {
        Some((rule, edge)) => format!("rule='{rule}', edge='{}'", edge.name()),
        None => format!("the file's pathlib.Path, or rule='{stated}',"),
    }
}

/// With `framed`, a pattern has the size that its file states, and not the box around its cells.
fn load(
    text: &Text,
    mut input: Input<'_>,
    framed: bool,
) -> masume::Result<Loaded<AnyGrid<'static>>> {
    read_whole(&mut input)?;
    let (TwoStates { off, on, is_side_by_side, .. }, seconds) = (states(&input), seconds(&input));
    let (is_text, mut notes) = (input.kind() == Kind::Characters, text.notes(input.notes()));
    let has_width = matches!(input.form(), Form::Npy | Form::Png | Form::Tiff | Form::Netpbm);
    let cells = match pattern(&input).filter(|_| framed) {
        Some(pattern) => {
            notes.extend(pattern.stated_rule().map(|rule| {
                format!(
                    "{}: an array cannot hold the pattern's rule and bounds; pass {} to life",
                    text.name,
                    keywords(pattern, &rule)
                )
            }));
            pattern.framed()?
        }
        None => input.into_grid()?,
    };
    let no_data = cells.frame().no_data();
    Ok(Loaded {
        is_side_by_side,
        cells,
        is_text,
        has_width,
        states: (off, on),
        seconds,
        no_data,
        notes,
    })
}

#[pyfunction]
pub fn read<'py>(
    py: Python<'py>,
    mut text: Text,
    alphabet: &str,
    framed: bool,
    operation: &str,
) -> Outcome<Vec<Loaded<Bound<'py, PyAny>>>> {
    let alphabet = match alphabet {
        "marks" => Alphabet::Marks,
        "bombs" => Alphabet::Bombs,
        "blocks" => Alphabet::Blocks,
        _ => Alphabet::Any,
    };
    let ceiling = (operation == "distance").then_some(masume::internal::distance::CEILING);
    let ceiling = ceiling.filter(|&ceiling| lower_to(&mut text.options, ceiling));
    let read = || {
        let mut grids = Vec::new();
        for input in text.open(alphabet)? {
            alloc::push(&mut grids, load(&text, input, framed)?);
        }
        Ok(grids)
    };
    let grids = running::detached(py, read).map_err(|error| {
        let error = ceiling
            .filter(|_| error.kind() == masume::ErrorKind::TooManyCells)
            .map_or(error, Ceiling::error);
        Failure::within(&text.name, error)
    })?;
    let export = |grid: Loaded<AnyGrid<'static>>| {
        Ok(Loaded {
            cells: arrays::export_any(py, grid.cells)?,
            is_text: grid.is_text,
            is_side_by_side: grid.is_side_by_side,
            has_width: grid.has_width,
            states: grid.states,
            seconds: grid.seconds,
            no_data: grid.no_data,
            notes: grid.notes,
        })
    };
    grids.into_iter().map(export).collect()
}
