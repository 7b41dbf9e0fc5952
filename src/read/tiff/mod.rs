//! TIFF images and GeoTIFF rasters.
//!
//! The `tiff` crate misreads ragged LZW tiles, sparse files and min-is-white samples, so only the
//! codecs come from other crates.

mod codec;
mod description;
pub(crate) mod directory;
mod encoding;
mod page;
mod stack;

use super::number::Number;
use super::pixels::{Band, Channels, Choice, Pixels, pick_one, repeated};
use super::raster::{Raster, bands_of, bits_of, check_stack, where_cells};
use super::{Options, gdal};
use crate::error::refuse;
use crate::grid::{GeoKeys, each_width};
use crate::hint::hint;
use crate::{BitGrid, Georeference, Hint, Result, Setting, alloc};
use codec::Codec;
use description::Description;
use directory::photometric::{MASK, MIN_IS_BLACK, MIN_IS_WHITE, PALETTE, RGB};
use directory::{Directory, File, invalid_tiff, tag};
use page::Page;
use stack::Stack;
use std::iter::zip;
use std::sync::Arc;

/// A `no_data` value from beside the file fills the blocks that it leaves out, in place of its own.
pub(super) fn read(file: &[u8], no_data: Option<Number>, options: &Options) -> Result<Pixels> {
    let images = images(File::new(file)?)?;
    let first = images[0].pixels;
    // Check the compression first, so that a JPEG is refused as such and not for its YCbCr colours.
    Codec::new(first, 1)?;
    let channels = channels(first)?;
    let page = Page::new(first, channels.len, options)?;
    let description = Description::new(first, &page, channels.len, options.stored)?;
    let Stack { pages: indices, band } =
        stack::stack(first, &page, &description, images.len(), options)?;
    let layers = indices.len();
    let choice = channels.choose(band, (layers == 1).then_some(options.volume))?;
    if choice == Choice::Colour && description.has_unnamed_planes {
        // tifffile saves any array of 3 or 4 layers as a colour image.
        let cause =
            format!("this TIFF holds an array of {} planes, which may be no colours", channels.len);
        return refuse(cause, pick_one(layers == 1));
    }
    let stack = (layers > 1).then_some(layers as u64);
    let (rows, cols) = check_stack(stack, page.rows as u64, page.cols as u64, options)?;
    let mut bands = bands(first, channels.len, options)?;

    // Each channel of a stack may have a palette of its own.
    let top = images.get(indices[0]).map_or(first, |image| image.pixels);
    let map = top.field(tag::COLOR_MAP)?.bytes;

    let mut pages = Vec::new();
    let mut missing = None;
    for (layer, &index) in indices.iter().enumerate() {
        let Some(image) = images.get(index) else {
            alloc::push(&mut pages, page.unlisted(index)?);
            continue;
        };
        let other = Page::new(image.pixels, channels.len, options)?;
        // A later page need not say again what its numbers mean.
        let agrees =
            |(own, first): (Band, &Band)| own.is_like(*first) || own.is_like(Band::default());
        if !other.is_like(&page)
            || self::channels(image.pixels)? != channels
            || !zip(self::bands(image.pixels, channels.len, options)?, &bands).all(agrees)
        {
            let cause = format!(
                "page {index} of this TIFF differs from the first in its size, its samples, its scale or its no-data value, so they make no volume"
            );
            return refuse(cause, "save one of them");
        }
        let own_map = image.pixels.field(tag::COLOR_MAP)?.bytes;
        if !own_map.is_empty() && own_map != map && !options.stored {
            let cause = format!("page {index} of this TIFF has another palette than the first");
            let stored = hint!["pass ", Setting::named("stored"), " for the indices"];
            return refuse(cause, hint!["save the stack as grey or RGB, or ", stored]);
        }
        alloc::push(&mut pages, other);
        if let Some(mask) = image.mask {
            let hidden = masked(mask, [page.rows, cols], choice, options)?;
            let missing = missing.get_or_insert_with(|| BitGrid::new(rows, cols));
            for row in 0..page.rows {
                missing.row_mut(layer * page.rows + row).copy_from_slice(&hidden.row(row));
            }
        }
    }
    match choice {
        Choice::Band(band) if page.is_planar() && !channels.has_alpha => {
            pages = alloc::collect(pages.iter().map(|page| page.plane(band)));
        }
        // Every band is decoded, so where there are many, they count towards the limit.
        _ if choice == Choice::Layers || channels.len > 4 => {
            check_stack(Some(channels.len as u64), rows as u64, cols as u64, options)?;
        }
        _ => {}
    }

    let (kind, bits) = (page.encoding.kind, page.encoding.bits);
    let absent =
        no_data.or(bands[0].no_data).and_then(|it| bits_of(it, kind, page.encoding.width()));
    let samples = Page::decode(&pages, absent.unwrap_or(0))?;
    let mut raster = Raster { bits, missing, ..Raster::new(rows, cols, kind, samples) };
    raster.frame.stack = stack.map(|_| [layers, page.rows]);
    raster.frame.place = Some(Arc::new(georeference(first)?));
    raster.frame.calibration = description.calibration.map(Arc::new);
    raster.frame.palette = palette(top, bits)?;
    if let (Some([scale, offset]), None) = (description.scale, bands[0].scaling()) {
        (bands[0].scale, bands[0].offset) = (Some(scale), Some(offset));
    }
    let mut notes = Vec::new();
    if first.integer(tag::PHOTOMETRIC)? == Some(MIN_IS_WHITE) && !options.stored {
        notes.push(
            "the file says that 0 is white; each cell is the stored value, not the brightness"
                .into(),
        );
    }
    Ok(Pixels { raster, channels, choice, bands, notes })
}

/// Hides the pixels that are 0 in a `.msk` file, which is a TIFF.
pub(super) fn add_mask(file: &[u8], pixels: &mut Pixels, options: &Options) -> Result<()> {
    let raster = &mut pixels.raster;
    let size = [raster.frame.stack.map_or(raster.rows, |[_, rows]| rows), raster.cols];
    let hidden = masked(images(File::new(file)?)?[0].pixels, size, pixels.choice, options)?;
    raster.hide(repeated(&hidden, raster.rows));
    Ok(())
}

/// The directories of one page.
struct Image<'a> {
    pixels: Directory<'a>,
    mask: Option<Directory<'a>>,
}

/// The file's pages, of which there is at least one. Overviews are passed over.
fn images(file: File<'_>) -> Result<Vec<Image<'_>>> {
    const OVERVIEW: u64 = 1;
    const OF_MASK: u64 = 4;
    let mut directories = file.directories();
    let pixels = directories.next().ok_or_else(|| invalid_tiff("it holds no image"))??;
    let mut images = Vec::new();
    let mut image = Image { pixels, mask: None };
    for directory in directories {
        let directory = directory?;
        match directory.integer(tag::NEW_SUBFILE_TYPE)?.unwrap_or(0) & (OVERVIEW | OF_MASK) {
            0 => {
                alloc::push(&mut images, image);
                image = Image { pixels: directory, mask: None };
            }
            OF_MASK => image.mask = image.mask.or(Some(directory)),
            _ => {}
        }
    }
    alloc::push(&mut images, image);
    Ok(images)
}

fn channels(image: Directory<'_>) -> Result<Channels> {
    let len = match image.integer(tag::SAMPLES_PER_PIXEL)?.unwrap_or(1) {
        len @ 1..=0xFFFF => len as usize,
        len => return Err(invalid_tiff(format!("its pixels have {len} samples"))),
    };
    let space = match image.integer(tag::PHOTOMETRIC)?.unwrap_or(MIN_IS_BLACK) {
        photometric @ ..=MASK => {
            let is_rgb = photometric == RGB && len >= 3;
            // The two kinds of alpha are 1 and 2. Any other extra sample is a band of data.
            let last = image.field(tag::EXTRA_SAMPLES)?.integers().last();
            let is_alpha = last.map_or(is_rgb && len == 4, |extra| matches!(extra, 1 | 2));
            let has_alpha = is_alpha && len > if is_rgb { 3 } else { 1 };
            return Ok(Channels { len, is_rgb, has_alpha });
        }
        5 => "CMYK",
        6 => "YCbCr",
        8..=10 => "L*a*b*",
        other => &format!("of the photometric kind {other}"),
    };
    let cause = format!("this TIFF's colours are {space}, which masume does not read");
    refuse(cause, "save it as a grey, palette or RGB image")
}

/// What GDAL's tags say of each band.
fn bands(image: Directory<'_>, len: usize, options: &Options) -> Result<Vec<Band>> {
    let text = |tag| image.field(tag).map(|field| String::from_utf8_lossy(field.text()));
    let no_data = gdal::number(&text(tag::GDAL_NODATA)?);
    let mut bands = vec![Band { no_data, ..Band::default() }; len];
    let xml = text(tag::GDAL_METADATA)?;
    if !options.stored && !xml.trim().is_empty() {
        gdal::read_tag(xml.trim(), &mut bands).map_err(|it| it.with_more(or_take_as_stored()))?;
    }
    Ok(bands)
}

fn or_take_as_stored() -> Hint {
    hint![", or pass ", Setting::named("stored"), " for the stored numbers"]
}

fn palette(image: Directory<'_>, bits: usize) -> Result<Option<Arc<[[u16; 3]]>>> {
    // GDAL may add a palette and leave the image marked as grey. One of another length is for
    // display only, as ImageJ's is in an image of 16 bits.
    let map = image.field(tag::COLOR_MAP)?;
    if bits > 16 || map.len() != 3 << bits && image.integer(tag::PHOTOMETRIC)? != Some(PALETTE) {
        return Ok(None);
    }
    // All the reds come first. Some writers give levels of 8 bits, which libtiff and GDAL forgive.
    let levels = alloc::collect(map.integers().map(|it| it as u16));
    let factor = if levels.iter().all(|&level| level <= 0xFF) { 0x101 } else { 1 };
    let len = levels.len() / 3;
    let colour = |index| [0, 1, 2].map(|channel| levels[channel * len + index] * factor);
    Ok((len > 0).then(|| (0..len).map(colour).collect()))
}

/// The pixels that are 0 in a mask, which has one band or one for each of the image's.
fn masked(
    mask: Directory<'_>,
    size: [usize; 2],
    choice: Choice,
    options: &Options,
) -> Result<BitGrid> {
    let len = channels(mask)?.len;
    let band = match choice {
        _ if len == 1 => 0,
        Choice::Band(band) if band < len => band,
        _ => return refuse("there is a mask for each band", pick_one(false)),
    };
    let page = Page::new(mask, len, options)?;
    if [page.rows, page.cols] != size {
        return refuse("the mask has another size than the image", "save it without the mask");
    }
    check_stack((len > 1).then_some(len as u64), size[0] as u64, size[1] as u64, options)?;
    let mut samples = Page::decode(&[page], 0)?;
    if len > 1 {
        samples = bands_of(&samples, len, band..band + 1);
    }
    Ok(each_width!(&samples, samples => where_cells(samples, size[1], |&sample| sample == 0)))
}

fn georeference(image: Directory<'_>) -> Result<Georeference> {
    let floats = |tag| image.field(tag).map(|field| alloc::collect(field.floats()));
    let directory = image.field(tag::GEO_KEY_DIRECTORY)?.integers().map(|it| it as u16);
    let orientation = image.integer(tag::ORIENTATION)?.filter(|code| (2..=8).contains(code));
    Ok(Georeference {
        scale: floats(tag::MODEL_PIXEL_SCALE)?,
        tie_points: floats(tag::MODEL_TIEPOINT)?,
        matrix: floats(tag::MODEL_TRANSFORMATION)?,
        keys: GeoKeys {
            directory: alloc::collect(directory),
            numbers: floats(tag::GEO_DOUBLE_PARAMS)?,
            text: alloc::copy(image.field(tag::GEO_ASCII_PARAMS)?.bytes),
        },
        rpc: floats(tag::RPC_COEFFICIENTS)?,
        orientation: orientation.map(|code| code as u16),
        ..Georeference::default()
    })
}
