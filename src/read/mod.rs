//! Reading with options, and with notes on what was skipped.
//!
//! [`open`] is the way in for every form.

pub(crate) mod alphabet;
mod collect;
pub(crate) mod detect;
mod esri;
mod gdal;
mod image;
pub(crate) mod input;
pub(crate) mod life;
mod list;
mod loaded;
mod map;
mod netpbm;
mod npy;
mod number;
pub(crate) mod options;
mod pixels;
mod png;
pub(crate) mod raster;
#[cfg(test)]
mod tests;
pub(crate) mod text;
pub(crate) mod tiff;
mod values;

pub use input::Input;
pub use number::{MissingValues, Test};
pub use options::{Header, Options};

use crate::error::refuse;
use crate::hint::hint;
use crate::lines::Lines;
use crate::option::Choice;
use crate::{AnyGrid, Error, Form, Result, Setting};
use alphabet::Alphabet;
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
    let (form, source) = identify(source, options)?;
    read(form, source, options)
}

/// Reads several grids, each under a size line or between blank lines. A leading count is skipped,
/// and `0 0` ends them. A form other than text gives its one grid.
///
/// # Errors
/// As [`open`].
pub fn each<'a>(source: impl Read + 'a, options: &Options) -> Result<Vec<Input<'a>>> {
    match identify(source, options)? {
        (Form::Text | Form::Table, source) => text::read_each(Lines::new(source), options),
        (form, source) => Ok(vec![read(form, source, options)?]),
    }
}

/// Returns the first bytes of a source, and a source that still has them.
fn peek<'a>(mut source: impl Read + 'a) -> io::Result<(Vec<u8>, Source<'a>)> {
    let mut start = Vec::new();
    source.by_ref().take(life::START_BYTES as u64).read_to_end(&mut start)?;
    life::read_on(&mut source, &mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(source))))
}

fn identify<'a>(source: impl Read + 'a, options: &Options) -> Result<(Form, Source<'a>)> {
    let (mut start, mut source) = peek(source)?;
    if start.starts_with(b"\x1f\x8b") {
        (start, source) = peek(Gzip(MultiGzDecoder::new(source)))?;
    }
    let form = detect::form(&start, options)?;
    if !form.is_image() && form != Form::Npy && options.band.is_some_and(|band| band != 1) {
        let cause = "only an image or an array has bands";
        return refuse(cause, hint!["leave out ", Setting::named("band")]);
    }
    if (form.is_image() || form.is_binary() || form.is_pattern()) && options.skip > Some(0) {
        let cause = "this form has no lines to skip";
        return refuse(cause, hint!["leave out ", Setting::named("skip")]);
    }
    Ok((form, source))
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

fn read<'a>(form: Form, source: Source<'a>, options: &Options) -> Result<Input<'a>> {
    let lines = |source| Lines::after(options.skip.unwrap_or(0), source);
    let loaded = match form {
        Form::Text | Form::Table => return text::read(lines(source)?, options),
        Form::List => list::read(lines(source)?, options)?,
        Form::Esri => image::with_prj(esri::read(lines(source)?, options)?, options)?,
        Form::Map => map::read(lines(source)?, options)?,
        Form::Npy => npy::read(source, options)?,
        Form::Netpbm | Form::Png | Form::Tiff => image::read(form, source, options)?,
        _ => return Input::of_pattern(life::read(form, source, options.cell_limit())?, options),
    };
    Input::of_loaded(form, loaded, options)
}
