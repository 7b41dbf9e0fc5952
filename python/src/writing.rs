//! `write_grid`

use crate::arrays::AnyArray;
use crate::failure::Outcome;
use crate::names;
use masume::write::Form::{Csv, Json, Npy, Text};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::io::{self, BufWriter, Write};

/// A Python function that takes `bytes`.
struct Sink<'py>(Bound<'py, PyAny>);

impl Write for Sink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(1 << 20)];
        self.0.call1((PyBytes::new(self.0.py(), chunk),)).map_err(io::Error::other)?;
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[pyfunction]
pub fn write<'py>(
    cells: AnyArray<'py>,
    to: &Bound<'py, PyAny>,
    sink: Bound<'py, PyAny>,
) -> Outcome<()> {
    let form =
        names::choose("to", to, &[("text", Text), ("csv", Csv), ("json", Json), ("npy", Npy)])?;
    let (grid, mut output) = (cells.grid()?, BufWriter::with_capacity(1 << 16, Sink(sink)));
    let write = || masume::write::grid(&grid, form, &mut output).and_then(|()| output.flush());
    Ok(masume::catch_out_of_memory(write)?.map_err(PyErr::from)?)
}
