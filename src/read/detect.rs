//! Tells a file's form from its first bytes, and then from its name.

use super::{Form, Options, esri, life, list, map, netpbm};
use crate::lines::{Line, Lines};
use crate::{Error, Result};
use std::path::Path;

const SIGNATURES: &[(&[u8], Form)] = &[
    (b"\x93NUMPY", Form::Npy),
    (b"\x89PNG", Form::Png),
    (b"II*\0", Form::Tiff),
    (b"MM\0*", Form::Tiff),
    (b"II+\0", Form::Tiff),
    (b"MM\0+", Form::Tiff),
];

const AS_IMAGE: &str = "save it as a grey PNG or TIFF";
const AS_ARRAY: &str = "save one array from it with `numpy.save`";
const AS_GEOTIFF: &str = "convert it to a GeoTIFF with `gdal_translate`";
const UNPACKED: &str = "unpack it first, or use gzip";

/// The start of a binary file that masume does not read, its name, and what to do.
const OTHER_BINARIES: &[(&[u8], &str, &str)] = &[
    (b"\xff\xd8\xff", "a JPEG image", AS_IMAGE),
    (b"GIF8", "a GIF image", AS_IMAGE),
    (b"BM", "a BMP image", AS_IMAGE),
    (b"RIFF", "a WebP image, or another RIFF file", AS_IMAGE),
    (b"%PDF", "a PDF document", AS_IMAGE),
    (b"\x89HDF", "an HDF5 or NetCDF file", AS_ARRAY),
    (b"CDF", "a NetCDF file", AS_ARRAY),
    (b"MATLAB", "a MATLAB file", AS_ARRAY),
    (b"EHFA_HEADER", "an ERDAS Imagine raster", AS_GEOTIFF),
    (b"SQLite format", "a GeoPackage, or another SQLite database", AS_GEOTIFF),
    (b"Pf\n", "a PFM image", AS_IMAGE),
    (b"PF\n", "a PFM image", AS_IMAGE),
    (b"PAR1", "a Parquet file", "save it as CSV"),
    (b"\x80\x04\x95", "a Python pickle", AS_ARRAY),
    (b"\x80\x05\x95", "a Python pickle", AS_ARRAY),
    (b"\xd0\xcf\x11\xe0", "an Excel .xls workbook", "save the sheet as CSV"),
    (
        b"PK\x03\x04",
        "a zip archive, such as an Excel .xlsx workbook or a NumPy .npz file",
        "save the sheet as CSV or the array as .npy, or unpack it",
    ),
    (b"\x1f\x8b", "gzipped twice", UNPACKED),
    (b"BZh", "compressed with bzip2", UNPACKED),
    (b"\xfd7zXZ", "compressed with xz", UNPACKED),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd", UNPACKED),
    (b"7z\xbc\xaf", "a 7-Zip archive", UNPACKED),
];

/// The same for the first line of a text.
const OTHER_TEXTS: &[(&[u8], &str, &str)] = &[
    (b"%PDF-", "a PDF document", AS_IMAGE),
    (b"<?xml", "an XML or SVG document", "save the grid as CSV or PNG"),
    (b"<VRTDataset", "a GDAL virtual raster (VRT)", AS_GEOTIFF),
    (b"north:", "a GRASS ASCII grid", AS_GEOTIFF),
    (b"proj:", "a GRASS raster's header", AS_GEOTIFF),
    (b"<!DOCTYPE", "an HTML page", "save the grid as CSV"),
    (b"3D version=", "an .rle3 pattern of Golly's 3D script", "give a pattern in two dimensions"),
    (b"%%MatrixMarket", "a Matrix Market file", AS_ARRAY),
    (b"version https://git-lfs", "a Git LFS pointer", "fetch the file with `git lfs pull`"),
];

/// The form to read. Grid text and tables have one reader, so either stands for both.
pub fn form(start: &[u8], options: &Options) -> Result<Form> {
    if let Some(form) = options.named_form().or(options.verbatim.then_some(Form::Text)) {
        return Ok(form);
    }
    match options.extension().as_deref() {
        Some("xyz") => return Err(not_read("a list of points with their coordinates", AS_GEOTIFF)),
        Some("vrt") => return Err(not_read("a GDAL virtual raster (VRT)", AS_GEOTIFF)),
        _ => {}
    }
    let by_name = || options.form_or_extension().filter(|form| form.is_pattern());
    Ok(form_of_content(start, options.skip.unwrap_or(0))?.or_else(by_name).unwrap_or(Form::Text))
}

/// The error for a folder, if it is an array that is stored as one.
pub fn refuse_zarr(folder: &Path) -> Result<()> {
    if [".zarray", ".zgroup", "zarr.json"].iter().any(|name| folder.join(name).exists()) {
        return Err(not_read(
            "a Zarr folder",
            "open it with Dask and use `masume.dask`, or save it as .npy",
        ));
    }
    Ok(())
}

fn not_read(name: &str, fix: &str) -> Error {
    Error::advised(format!("this is {name}, which masume does not read"), fix)
}

fn form_of_content(start: &[u8], skipped: u64) -> Result<Option<Form>> {
    if let Some(&(_, form)) = SIGNATURES.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Ok(Some(form));
    }
    let mut source = Lines::new(start);
    let lines = std::iter::from_fn(|| source.next_with_text().ok()?);
    let lines = Vec::from_iter(lines.filter(|line| line.number > skipped).take(1000));
    // Only a binary file is refused by its signature, since a row of letters may start with `BM` too.
    if start.iter().any(|byte| matches!(byte, 0..=8 | 0x80..)) {
        refuse_known(start, OTHER_BINARIES)?;
    }
    if skipped == 0 && netpbm::starts(start) {
        return Ok(Some(Form::Netpbm));
    }
    let Some(first) = lines.first() else { return Ok(None) };
    refuse_known(first.text.trim_ascii(), OTHER_TEXTS)?;
    let pattern = if skipped == 0 { life::detect(start, &lines) } else { Form::Text };
    Ok(match pattern {
        form @ (Form::Rle | Form::Macrocell | Form::Lif | Form::MCell) => Some(form),
        Form::Cells if !could_be_rows(&lines) => Some(Form::Cells),
        _ if esri::starts(&lines) => Some(Form::Esri),
        _ if map::starts(first) => Some(Form::Map),
        _ if list::starts(&lines, start.len() < life::START_BYTES) => Some(Form::List),
        _ => None,
    })
}

fn refuse_known(start: &[u8], known: &[(&[u8], &str, &str)]) -> Result<()> {
    match known.iter().find(|(magic, ..)| start.starts_with(magic)) {
        Some((_, name, fix)) => Err(not_read(name, fix)),
        None => Ok(()),
    }
}

/// Whether a first line that starts with `!` is a row like the others, and no comment.
fn could_be_rows(lines: &[Line]) -> bool {
    let first = &lines[0].text;
    let is_pattern_row = |line: &Line| line.text.iter().all(|cell| b".O*".contains(cell));
    !first.contains(&b' ')
        && lines.iter().take(8).all(|line| line.text.len() == first.len())
        && (first.len() < 4 || !lines[1..].iter().all(is_pattern_row))
}
