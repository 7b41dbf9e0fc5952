//! `write_grid`

use crate::arrays::AnyArray;
use crate::failure::{Failure, Outcome};
use crate::reading::Text;
use crate::running::{detached, guarded};
use masume::internal::write::Sink;
use masume::read::Options;
use masume::{AnyGrid, Error, Form};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

#[derive(FromPyObject)]
pub enum Destination<'py> {
    Path(PathBuf),
    /// A function that takes `bytes`.
    Sink(Bound<'py, PyAny>),
}

/// Gives each chunk to a function.
struct Chunks<F>(F);

impl<F: FnMut(&[u8]) -> io::Result<()>> Write for Chunks<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(1 << 20)];
        self.0(chunk).map(|()| chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_chunks(
    grid: &AnyGrid<'_>,
    form: Form,
    take: impl FnMut(&[u8]) -> io::Result<()>,
) -> masume::Result<()> {
    let mut output = BufWriter::with_capacity(1 << 16, Chunks(take));
    grid.write(form, &mut output).and_then(|()| output.flush()).map_err(|error| {
        // Faults of the file come from the system or from Python. Any other is the grid's.
        if error.get_ref().is_some_and(|cause| !cause.is::<PyErr>()) {
            Error::new(masume::ErrorKind::Invalid, error.to_string())
        } else {
            error.into()
        }
    })
}

fn write_file(grid: &AnyGrid<'_>, form: Form, path: &Path) -> masume::Result<()> {
    let (mut sink, _) = Sink::open(path)?;
    write_chunks(grid, form, |chunk| {
        Python::attach(|py| py.check_signals()).map_err(io::Error::other)?;
        sink.write_all(chunk)
    })?;
    Ok(sink.commit()?)
}

/// Gives a fault of the system its number and its file, as Python's `open` does.
fn naming(path: &Path, error: Error) -> Failure {
    if error.kind() != masume::ErrorKind::Io {
        return error.into();
    }
    let error = io::Error::from(error);
    let Some(number) = error.raw_os_error().filter(|_| cfg!(unix)) else {
        return PyErr::from(error).into();
    };
    let cause = error.to_string().replace(&format!(" (os error {number})"), "");
    PyOSError::new_err((number, cause, path.as_os_str().to_owned())).into()
}

/// The grid with the place, the cell size and the no-data value of the one in `file`.
fn placed_like<'a>(grid: AnyGrid<'a>, file: &Text) -> masume::Result<AnyGrid<'a>> {
    // Any band will do, whatever its numbers mean.
    let options = Options::new().band(1).stored(true);
    let options = match &file.path {
        Some(path) => options.path(path),
        None => options.name(&file.name),
    };
    grid.placed_like(&masume::read::open(file.source()?, &options)?.into_grid()?)
}

#[pyfunction]
pub fn write<'py>(
    py: Python<'py>,
    cells: AnyArray<'py>,
    to: Option<&str>,
    destination: Destination<'py>,
    like: Option<Text>,
    fill: Option<f64>,
) -> Outcome<()> {
    let path = match &destination {
        Destination::Path(path) => Some(path.as_path()),
        Destination::Sink(_) => None,
    };
    let form = Form::to_write(to, path, Form::WRITTEN)?.unwrap_or(Form::Text);
    let mut grid = cells.grid()?;
    if let Some(like) = like {
        if form != Form::Tiff {
            let message = "only a TIFF keeps the georeferencing of like=; pass to=\"tiff\"";
            return Err(PyValueError::new_err(message).into());
        }
        grid = detached(py, || placed_like(grid, &like))
            .map_err(|error| Failure::within(&like.name, error))?;
    }
    let grid = match fill {
        Some(number) => detached(py, || grid.filled(number))?,
        None => grid.borrowed(),
    };
    match destination {
        Destination::Path(path) => {
            detached(py, || write_file(&grid, form, &path)).map_err(|error| naming(&path, error))
        }
        Destination::Sink(sink) => {
            let send = |chunk: &[u8]| {
                // Unlike `PyBytes::new`, this raises `MemoryError`.
                let bytes = PyBytes::new_with(py, chunk.len(), |bytes| {
                    bytes.copy_from_slice(chunk);
                    Ok(())
                });
                bytes.and_then(|bytes| sink.call1((bytes,))).map(drop).map_err(io::Error::other)
            };
            Ok(guarded(|| write_chunks(&grid, form, send))?)
        }
    }
}
