//! An image together with the files beside it, which GDAL and other GIS programs write.

use super::gdal::{Auxiliary, finite, parse_xml};
use super::loaded::Loaded;
use super::{Options, netpbm, png, tiff};
use crate::error::printable;
use crate::grid::GeoKeys;
use crate::{Error, Form, Georeference, Hint, Result};
use encoding_rs_io::DecodeReaderBytes;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub fn read(form: Form, mut source: impl Read, options: &Options) -> Result<Loaded> {
    let beside = Beside::of(options);
    let path = beside.appended("aux.xml");
    let xml = path.as_deref().map(|path| read_with(path, |bytes| Ok(text(bytes)))).transpose()?;
    let naming = |error| named(path.as_deref().unwrap_or(Path::new("")), error);
    // GDAL leaves an empty file behind if it is stopped.
    let xml = xml.as_deref().filter(|xml| !xml.trim().is_empty());
    let document = xml.map(|xml| parse_xml(xml, "it")).transpose().map_err(naming)?;
    let auxiliary = document.as_ref().map(|document| Auxiliary(document.root_element()));

    let mut file = Vec::new();
    source.read_to_end(&mut file)?;
    let mut pixels = match form {
        Form::Tiff => tiff::read(&file, auxiliary.and_then(|it| it.no_data(0)), options)?,
        Form::Png => png::read(&file, options)?,
        _ => netpbm::read(&file, options)?,
    };
    drop(file);

    let mut place = pixels.raster.frame.place.take().map(Arc::unwrap_or_clone).unwrap_or_default();
    if place.transform().is_none()
        && place.tie_points.is_empty()
        && let Some(path) = beside.world_file()
    {
        place.set_transform(read_with(&path, |bytes| world_file(&text(bytes)))?);
    }
    if let Some(auxiliary) = auxiliary {
        auxiliary
            .describe(&mut pixels)
            .and_then(|()| auxiliary.place(&mut place))
            .map_err(naming)?;
    }
    if options.missing.is_none()
        && let Some(path) = beside.appended("msk")
    {
        read_with(&path, |bytes| tiff::add_mask(bytes, &mut pixels, options))?;
    }
    let mut loaded = pixels.load(options)?;
    loaded.grid.meaning.frame.place = (place != Georeference::default()).then(|| Arc::new(place));
    with_prj(loaded, options)
}

/// Completes a grid's place, with the coordinate system of its `.prj` file if it has none of its own.
pub fn with_prj(mut loaded: Loaded, options: &Options) -> Result<Loaded> {
    let [_, rows, cols] = loaded.grid.sides();
    let Some(place) = loaded.grid.meaning.frame.place.as_mut().map(Arc::make_mut) else {
        return Ok(loaded);
    };
    place.size = [rows, cols];
    let needs_system = place.transform().is_some() && !place.keys.crs().is_stated();
    if needs_system && let Some(path) = Beside::of(options).replaced("prj") {
        let prj = read_with(&path, |bytes| Ok(text(bytes)))?;
        if let Some(keys) = place.keys.with_wkt(&prj) {
            place.keys = keys;
        } else {
            // ArcInfo's older form has a keyword and a value on each line.
            if prj.to_lowercase().split_whitespace().take(2).eq(["projection", "geographic"]) {
                place.keys = GeoKeys::degrees();
            }
            let name = name_of(&path);
            let note = format!(
                "{name} is not well-known text, so results will lack its coordinate system"
            );
            loaded.notes.push(Hint::from(note));
        }
    }
    Ok(loaded)
}

/// The path of an image, if the files beside it may be read.
struct Beside<'a>(Option<&'a Path>);

impl Beside<'_> {
    fn of(options: &Options) -> Beside<'_> {
        Beside(options.name.as_deref().filter(|_| options.is_on_disk))
    }

    /// The file with this extension in place of the image's.
    fn replaced(&self, extension: &str) -> Option<PathBuf> {
        let image = self.0?;
        existing(extension, |extension| image.with_extension(extension))
    }

    /// The file with this extension after the image's.
    fn appended(&self, extension: &str) -> Option<PathBuf> {
        let image = self.0?.as_os_str();
        existing(extension, |extension| [image, extension.as_ref()].join(".".as_ref()).into())
    }

    /// That of `a.tif` is `a.tfw`, `a.tifw` or `a.wld`.
    fn world_file(&self) -> Option<PathBuf> {
        let own = self.0?.extension()?.to_str()?;
        let short = String::from_iter([own.chars().next()?, own.chars().last()?, 'w']);
        [&short, &format!("{own}w"), "wld"].into_iter().find_map(|it| self.replaced(it))
    }
}

fn existing(extension: &str, path: impl Fn(String) -> PathBuf) -> Option<PathBuf> {
    [extension.to_lowercase(), extension.to_uppercase()]
        .map(path)
        .into_iter()
        .find(|it| it.is_file())
}

fn read_with<T>(path: &Path, read: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let bytes = std::fs::read(path).map_err(Error::from);
    bytes.and_then(|bytes| read(&bytes)).map_err(|error| named(path, error))
}

fn text(bytes: &[u8]) -> String {
    let mut text = Vec::new();
    // This goes by a byte-order mark, and reading from memory cannot fail.
    _ = DecodeReaderBytes::new(bytes).read_to_end(&mut text);
    String::from_utf8_lossy(&text).into()
}

fn name_of(path: &Path) -> String {
    printable(&path.file_name().unwrap_or_default().to_string_lossy())
}

fn named(path: &Path, error: Error) -> Error {
    let cause = format!("in {} beside it, {}", name_of(path), error.cause());
    Error::new(error.kind(), cause).with_hint("correct that file, or move it away")
}

/// The transform in a world file, whose last two numbers place the centre of the first cell.
fn world_file(text: &str) -> Result<[f64; 6]> {
    let numbers = text.split_whitespace().take(6).map(|word| finite(Some(word), "a line"));
    let [a, c, b, d, x, y] = Result::<Vec<_>>::from_iter(numbers)?[..] else {
        return Err(Error::invalid("there are fewer than six numbers"));
    };
    Ok([x - (a + b) / 2.0, a, b, y - (c + d) / 2.0, c, d])
}
