//! Texts that arrive as a Python iterator of `bytes`.

use crate::arrays::{self, Array};
use crate::failure::{Failure, Outcome, with_keywords};
use crate::names;
use masume::text::{Alphabet, Format, ReadOptions, Reader};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyIterator;
use std::io::{self, Cursor, Read};

/// `_text.Text`: a text, the name that messages give it, and how to read it.
#[derive(FromPyObject)]
pub struct Text {
    chunks: Py<PyIterator>,
    pub name: String,
    header: Option<bool>,
    verbatim: bool,
    max_cells: u64,
}

impl Text {
    pub fn options(&self) -> ReadOptions {
        ReadOptions::new().header(self.header).verbatim(self.verbatim).max_cells(self.max_cells)
    }

    pub fn source(&self) -> impl Read {
        Source { chunks: &self.chunks, current: None }
    }

    pub fn notes(&self, notes: &[String]) -> Vec<String> {
        notes.iter().map(|note| format!("{}: {}", self.name, with_keywords(note))).collect()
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

/// The cells, the seconds of the size line, and the reader's notes.
#[pyfunction]
pub fn read<'py>(
    text: Text,
    alphabet: &Bound<'py, PyAny>,
) -> Outcome<(Array<'py>, Option<u64>, Vec<String>)> {
    use Alphabet::{Any, Blocks, Bombs, Marks};
    let alphabets = [("any", Any), ("marks", Marks), ("bombs", Bombs), ("blocks", Blocks)];
    let py = alphabet.py();
    let options = text.options().alphabet(names::choose("alphabet", alphabet, &alphabets)?);
    let read = || {
        let reader = Reader::new(text.source(), &options)?;
        let (seconds, notes) = (reader.seconds(), text.notes(reader.notes()));
        Ok((reader.into_grid()?, seconds, notes))
    };
    let (grid, seconds, notes) =
        py.detach(read).map_err(|error| Failure::within(&text.name, error))?;
    Ok((arrays::export(py, grid)?, seconds, notes))
}

/// Whether a text that starts so is RLE or `.cells`.
#[pyfunction]
pub fn is_pattern(start: &[u8]) -> bool {
    Format::detect(start) != Format::Text
}
