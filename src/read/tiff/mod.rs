//! TIFF images and GeoTIFF rasters. A sample is its stored value.
//!
//! The `tiff` crate misreads ragged LZW tiles, sparse files and min-is-white samples, so only the
//! codecs come from other crates.

mod codec;
pub(crate) mod directory;
mod encoding;
mod page;
mod stack;

use super::Options;
use super::input::Loaded;
use super::pixels::{Channels, Pixels};
use super::raster::{check_stack, read_all, where_cells};
use crate::error::refuse;
use crate::grid::each_width;
use crate::hint::hint;
use crate::{BitGrid, Frame, Georeference, Hint, Result, Setting, alloc};
use codec::Codec;
use directory::{Directory, File, damaged_tiff, tag};
use page::Page;
use std::io::Read;
use std::sync::Arc;

const MIN_IS_WHITE: u64 = 0;
pub(crate) const MIN_IS_BLACK: u64 = 1;
const RGB: u64 = 2;

pub fn read(source: impl Read, options: &Options) -> Result<Loaded> {
    let file = read_all(source)?;
    let images = images(File::new(&file)?)?;
    let image = images[0].pixels;
    let mut notes = Vec::new();
    let pixels = read_pages(&images, options, &mut notes)?;
    let georeference = georeference(image)?;
    let is_min_white = image.integer(tag::PHOTOMETRIC)? == Some(MIN_IS_WHITE);
    drop(file);
    let mut loaded = pixels.load(options)?;
    loaded.notes.extend(notes);
    if is_min_white {
        loaded.notes.push(
            "the file says that 0 is white; each cell is the stored value, not the brightness"
                .into(),
        );
    }
    loaded.grid = loaded.grid.with_georeference(georeference);
    Ok(loaded)
}

/// The directories of one page.
struct Image<'a> {
    pixels: Directory<'a>,
    mask: Option<Directory<'a>>,
}

/// The file's pages, of which there is at least one. Overviews are passed over.
fn images(file: File<'_>) -> Result<Vec<Image<'_>>> {
    const OVERVIEW: u64 = 1;
    const MASK: u64 = 4;
    let mut directories = file.directories();
    let pixels = directories.next().ok_or_else(|| damaged_tiff("it holds no image"))??;
    let mut images = Vec::new();
    let mut image = Image { pixels, mask: None };
    for directory in directories {
        let directory = directory?;
        match directory.integer(tag::NEW_SUBFILE_TYPE)?.unwrap_or(0) & (OVERVIEW | MASK) {
            0 => {
                alloc::push(&mut images, image);
                image = Image { pixels: directory, mask: None };
            }
            MASK => image.mask = image.mask.or(Some(directory)),
            _ => {}
        }
    }
    alloc::push(&mut images, image);
    Ok(images)
}

/// Decodes the pages, one under another.
fn read_pages(images: &[Image<'_>], options: &Options, notes: &mut Vec<Hint>) -> Result<Pixels> {
    let first = images[0].pixels;
    // Check the compression first, so that a JPEG is refused as such and not for its YCbCr colours.
    Codec::new(first, 1)?;
    if options.text.is_volume
        && let [image] = images
        && let Some(pixels) = read_bands(image, options)?
    {
        return Ok(pixels);
    }
    let channels = channels(first)?;
    let page = Page::new(first, channels.len(), options)?;
    let is_volume = options.text.is_volume;
    let layers = stack::layers(first, &page, channels.len(), images.len(), is_volume, notes)?;
    let stack = (layers > 1).then_some(layers);
    let (rows, cols) = check_stack(stack, page.rows as u64, page.cols as u64, options)?;
    let layers = layers as usize;
    let no_data = first.field(tag::GDAL_NODATA)?.text();

    let mut pages = Vec::new();
    for layer in 0..layers {
        alloc::push(
            &mut pages,
            match images.get(layer) {
                Some(&Image { pixels, .. }) => {
                    let other = Page::new(pixels, channels.len(), options)?;
                    let own_no_data = pixels.field(tag::GDAL_NODATA)?.text();
                    let has_other_no_data = !own_no_data.is_empty() && own_no_data != no_data;
                    if !other.is_like(&page)
                        || self::channels(pixels)? != channels
                        || has_other_no_data
                    {
                        let cause = format!(
                            "page {layer} of this TIFF differs from the first in its size, its samples or its no-data value, so they make no volume"
                        );
                        return refuse(cause, "save one of them");
                    }
                    other
                }
                None => page.unlisted(layer)?,
            },
        );
    }
    let mut missing = None;
    for (layer, mask) in images.iter().enumerate().filter_map(|(at, it)| Some((at, it.mask?))) {
        let hidden = masked(mask, &page, options)?;
        let missing = missing.get_or_insert_with(|| BitGrid::new(rows, cols));
        for row in 0..page.rows {
            missing.row_mut(layer * page.rows + row).copy_from_slice(&hidden.row(row));
        }
    }
    let sample = page.encoding.sample;
    let no_data = sample.bits_of(no_data, page.encoding.width());
    Ok(Pixels {
        frame: if layers > 1 { Frame::volume(layers, page.rows) } else { Frame::default() },
        sample,
        no_data: no_data.map(|bits| [bits; 3]),
        missing,
        ..Pixels::new(rows, cols, channels, Page::decode(&pages, no_data.unwrap_or(0))?)
    })
}

/// A layer for each band, if the image has several and is no stack.
fn read_bands(image: &Image<'_>, options: &Options) -> Result<Option<Pixels>> {
    let directory = image.pixels;
    let bands = directory.integer(tag::SAMPLES_PER_PIXEL)?.unwrap_or(1);
    if !(2..1 << 16).contains(&bands) || directory.integer(tag::PHOTOMETRIC)? > Some(RGB) {
        return Ok(None);
    }
    let page = Page::new(directory, bands as usize, options)?;
    let (rows, cols) = check_stack(Some(bands), page.rows as u64, page.cols as u64, options)?;
    let bands = bands as usize;
    if stack::layers(directory, &page, bands, 1, true, &mut Vec::new())? > 1 {
        return Ok(None);
    }
    let missing = match image.mask {
        Some(mask) => {
            let hidden = masked(mask, &page, options)?;
            let mut missing = BitGrid::new(rows, cols);
            for row in 0..rows {
                missing.row_mut(row).copy_from_slice(&hidden.row(row % page.rows));
            }
            Some(missing)
        }
        None => None,
    };
    let (frame, sample) = (Frame::volume(bands, page.rows), page.encoding.sample);
    let no_data = sample.bits_of(directory.field(tag::GDAL_NODATA)?.text(), page.encoding.width());
    let pixels = Page::decode(&[page], no_data.unwrap_or(0))?;
    let samples = each_width!(&pixels, pixels => {
        let mut layers = alloc::with_capacity(pixels.len());
        for band in 0..bands { layers.extend(pixels[band..].iter().step_by(bands).copied()); }
        layers.into()
    });
    let no_data = no_data.map(|bits| [bits; 3]);
    Ok(Some(Pixels {
        frame,
        sample,
        no_data,
        missing,
        ..Pixels::new(rows, cols, Channels::Grey, samples)
    }))
}

fn channels(image: Directory<'_>) -> Result<Channels> {
    const PALETTE: u64 = 3;
    const MASK: u64 = 4;
    let samples = image.integer(tag::SAMPLES_PER_PIXEL)?.unwrap_or(1);
    // The two kinds of alpha are 1 and 2. Any other extra sample is a band of data.
    let is_alpha = image.integer(tag::EXTRA_SAMPLES)?.map(|extra| matches!(extra, 1 | 2));
    let space = match (image.integer(tag::PHOTOMETRIC)?.unwrap_or(MIN_IS_BLACK), samples) {
        (_, 0) => return Err(damaged_tiff("its pixels have no samples")),
        (MIN_IS_WHITE | MIN_IS_BLACK | PALETTE | MASK, 1) => return Ok(Channels::Grey),
        (MIN_IS_WHITE | MIN_IS_BLACK | PALETTE, 2) if is_alpha == Some(true) => {
            return Ok(Channels::GreyAlpha);
        }
        (RGB, 3) => return Ok(Channels::Rgb),
        (RGB, 4) if is_alpha == Some(false) => return Ok(Channels::RgbOther),
        (RGB, 4) => return Ok(Channels::RgbAlpha),
        (MIN_IS_WHITE..=MASK, 2..) => {
            let cause = format!("this TIFF has {samples} bands, and a grid is one");
            let save = "save one of them, as `gdal_translate -b 1` does";
            return refuse(
                cause,
                hint![save, ", or pass ", Setting::named("volume"), " if they are layers"],
            );
        }
        (5, _) => "CMYK",
        (6, _) => "YCbCr",
        (8..=10, _) => "L*a*b*",
        (other, _) => &format!("of the photometric kind {other}"),
    };
    let cause = format!("this TIFF's colours are {space}, which masume does not read");
    refuse(cause, "save it as a grey, palette or RGB image")
}

/// The pixels that are 0 in a page's mask.
fn masked(mask: Directory<'_>, page: &Page<'_>, options: &Options) -> Result<BitGrid> {
    if mask.integer(tag::SAMPLES_PER_PIXEL)? > Some(1) {
        return refuse("this TIFF has a mask for each band", "save one band of it");
    }
    let mask = Page::new(mask, 1, options)?;
    if (mask.rows, mask.cols) != (page.rows, page.cols) {
        return refuse(
            "this TIFF's mask has another size than its image",
            "save it without the mask",
        );
    }
    Ok(
        each_width!(&Page::decode(&[mask], 0)?, samples => where_cells(samples, page.cols, |&it| it == 0)),
    )
}

fn georeference(image: Directory<'_>) -> Result<Option<Arc<Georeference>>> {
    let floats = |tag| image.field(tag).map(|field| alloc::collect(field.floats()));
    let side = |tag| image.integer(tag).map(|side| side.unwrap_or(0) as usize);
    let found = Georeference {
        scale: floats(tag::MODEL_PIXEL_SCALE)?,
        tie_points: floats(tag::MODEL_TIEPOINT)?,
        matrix: floats(tag::MODEL_TRANSFORMATION)?,
        keys: alloc::collect(image.field(tag::GEO_KEY_DIRECTORY)?.integers().map(|it| it as u16)),
        key_numbers: floats(tag::GEO_DOUBLE_PARAMS)?,
        key_text: alloc::copy(image.field(tag::GEO_ASCII_PARAMS)?.bytes),
        size: [side(tag::IMAGE_LENGTH)?, side(tag::IMAGE_WIDTH)?],
    };
    let says_nothing =
        found.tie_points.is_empty() && found.matrix.is_empty() && found.keys.is_empty();
    Ok((!says_nothing).then(|| Arc::new(found)))
}
