//! Reading with options, and with notes on what was skipped or assumed.
//!
//! [`open`] is the way in for every form.

mod collect;
mod detect;
mod each;
mod esri;
mod gdal;
mod image;
mod input;
pub(crate) mod life;
mod list;
mod map;
mod netpbm;
mod npy;
mod number;
mod options;
mod pixels;
mod png;
pub(crate) mod raster;
mod rows;
mod table;
#[cfg(test)]
mod tests;
pub(crate) mod text;
pub(crate) mod tiff;
mod values;

pub use input::Input;
pub use number::{MissingValues, Test};
pub use options::{Header, Options};

use crate::lines::Lines;
use crate::option::Choice;
use crate::read::text::sample::Sample;
use crate::{AnyGrid, Error, Form, Result};
use detect::Guess;
use flate2::read::MultiGzDecoder;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::str::FromStr;

/// Any source of bytes.
pub(crate) type Source<'a> = Box<dyn Read + 'a>;

impl AnyGrid<'static> {
    /// Reads a file in any form, gzipped or not. [`read::open`](crate::read::open) takes options,
    /// and gives notes on what was skipped or assumed.
    ///
    /// # Errors
    /// If reading fails, or the file is faulty, ambiguous, or of a form that masume lacks.
    pub fn open(path: impl AsRef<Path>) -> Result<AnyGrid<'static>> {
        open(File::open(&path)?, &Options::new().path(path.as_ref()))?.into_grid()
    }
}

/// Reads a text in any form.
impl FromStr for AnyGrid<'static> {
    type Err = Error;

    fn from_str(text: &str) -> Result<AnyGrid<'static>> {
        open(text.as_bytes(), &Options::new())?.into_grid()
    }
}

/// Takes any of a form's names.
impl FromStr for Form {
    type Err = Error;

    fn from_str(name: &str) -> Result<Form> {
        Form::named("the form", name)
    }
}

/// Reads a grid. Grid text is read only as far as its layout, so that the rest can stream.
///
/// # Errors
/// If reading fails, or the file is faulty, ambiguous, or of a form that masume lacks.
///
/// ```
/// use masume::{Form, read};
///
/// let input = read::open(&b"grid = [[11, 11, 0], [0, 42, -1]]"[..], &read::Options::new())?;
/// assert_eq!(input.form(), Form::List);
/// assert_eq!(input.into_grid()?.range(), (-1, 42));
/// # Ok::<(), masume::Error>(())
/// ```
pub fn open<'a>(source: impl Read + 'a, options: &Options) -> Result<Input<'a>> {
    let (guess, source) = identify(source, options)?;
    read(guess, source, options)
}

/// Reads several grids, each under a size line. A leading count is skipped, and `0 0` ends them.
/// A form that has no size lines gives its one grid.
///
/// # Errors
/// As [`open`].
pub fn each<'a>(source: impl Read + 'a, options: &Options) -> Result<Vec<Input<'a>>> {
    match identify(source, options)? {
        (Guess::Rows | Guess::Form(Form::Text | Form::Table), source) => {
            each::read(Lines::new(source), options)
        }
        (guess, source) => Ok(vec![read(guess, source, options)?]),
    }
}

/// Returns the first bytes of a source, and a source that still has them.
fn peek<'a>(mut source: impl Read + 'a) -> io::Result<(Vec<u8>, Source<'a>)> {
    let mut start = Vec::new();
    source.by_ref().take(detect::START_BYTES as u64).read_to_end(&mut start)?;
    life::read_on(&mut source, &mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(source))))
}

fn identify<'a>(source: impl Read + 'a, options: &Options) -> Result<(Guess, Source<'a>)> {
    let (mut start, mut source) = peek(source)?;
    if start.starts_with(b"\x1f\x8b") {
        (start, source) = peek(Gzip(MultiGzDecoder::new(source)))?;
    }
    Ok((detect::guess(&start, options)?, source))
}

/// Says that an error is the compression's, which "unexpected end of file" alone would not.
struct Gzip<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        self.0.read(buffer).map_err(|error| match error.kind() {
            InvalidData | InvalidInput | UnexpectedEof => io::Error::new(
                InvalidData,
                format!("the gzip data is damaged or cut short: {error}"),
            ),
            _ => error,
        })
    }
}

fn read<'a>(guess: Guess, source: Source<'a>, options: &Options) -> Result<Input<'a>> {
    let form = match guess {
        Guess::Form(Form::Text | Form::Table) | Guess::Rows => {
            let mut lines = Lines::new(source);
            let sample = Sample::take(&mut lines, &options.text)?;
            let advise = |fault: Error| {
                rows::with_number_advice(
                    each::with_advice(fault, &sample, options),
                    &sample,
                    options,
                )
            };
            return rows::read_rows(&sample, lines, options).map_err(advise);
        }
        Guess::Form(form) => form,
    };
    let loaded = match form {
        Form::List => list::read(Lines::new(source), options)?,
        Form::Esri => image::with_prj(esri::read(Lines::new(source), options)?, options)?,
        Form::Map => map::read(Lines::new(source), options)?,
        Form::Npy => npy::read(source, options)?,
        Form::Netpbm | Form::Png | Form::Tiff => image::read(form, source, options)?,
        _ => return Input::of_pattern(life::read(form, source, options.text.max_cells)?, options),
    };
    Input::of_loaded(form, loaded, options)
}
