//! `write_grid`

use crate::arrays::AnyArray;
use crate::failure::{Failure, Outcome};
use crate::reading::Text;
use crate::running::{detached, guarded};
use masume::internal::write::Sink;
use masume::read::Options;
use masume::{AnyGrid, Error, Form, Georeference};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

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

/// The place of the grid in `file`, which must have the size of `grid`.
fn place_of(file: &Text, grid: &AnyGrid<'_>) -> masume::Result<Arc<Georeference>> {
    let input = masume::read::open(file.source()?, &Options::new().name(&file.name))?;
    let other = input.into_grid()?;
    let place = other.georeference().cloned().ok_or_else(|| {
        masume::Error::new(
            masume::ErrorKind::Invalid,
            "it has no georeferencing; give like= a GeoTIFF or an ESRI grid",
        )
    })?;
    let size = |grid: &AnyGrid<'_>| {
        let shape = grid.shape();
        format!("{}×{}", shape[shape.len() - 2], shape[shape.len() - 1])
    };
    if size(&other) != size(grid) {
        let sizes = format!("it is {}, and the grid is {}", size(&other), size(grid));
        return Err(masume::Error::new(
            masume::ErrorKind::Invalid,
            format!("{sizes}; give like= a file of the grid's size"),
        ));
    }
    Ok(place)
}

#[pyfunction]
pub fn write<'py>(
    py: Python<'py>,
    cells: AnyArray<'py>,
    to: Option<&str>,
    destination: Destination<'py>,
    like: Option<Text>,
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
        let place = detached(py, || place_of(&like, &grid));
        grid = grid
            .with_georeference(Some(place.map_err(|error| Failure::within(&like.name, error))?));
    }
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
