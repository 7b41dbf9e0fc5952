//! From an image's pixels, which may have bands, colours and transparency, to one sample each.

use super::Options;
use super::loaded::Loaded;
use super::number::Number;
use super::raster::{Raster, band_index, bands_of, where_cells};
use crate::error::refuse;
use crate::grid::{Cell, each_width};
use crate::hint::hint;
use crate::{BitGrid, Cells, Hint, Kind, Result, Setting, alloc};
use std::iter::zip;

/// What the samples of a pixel are.
#[derive(Clone, Copy, PartialEq)]
pub struct Channels {
    pub len: usize,
    /// Whether the first three are a colour.
    pub is_rgb: bool,
    /// Whether the last is transparency.
    pub has_alpha: bool,
}

/// What becomes of the samples of a pixel.
#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Band(usize),
    Colour,
    Layers,
}

impl Channels {
    /// A grey level, a palette's index or a measurement.
    pub const GREY: Channels = Channels { len: 1, is_rgb: false, has_alpha: false };
    pub const RGB: Channels = Channels { len: 3, is_rgb: true, has_alpha: false };

    /// `are_layers` is the user's word, for an image whose bands may be layers.
    pub fn choose(self, band: Option<u64>, are_layers: Option<bool>) -> Result<Choice> {
        match (band, self.len - usize::from(self.has_alpha)) {
            (Some(band), _) => Ok(Choice::Band(band_index(band, self.len, "band")?)),
            _ if self.len > 1 && are_layers == Some(true) => Ok(Choice::Layers),
            (_, 1) => Ok(Choice::Band(0)),
            (_, 3) if self.is_rgb => Ok(Choice::Colour),
            _ => refuse(
                format!("this TIFF has {} bands, and a grid is one", self.len),
                pick_one(are_layers.is_some()),
            ),
        }
    }
}

/// The advice for several bands, channels or times.
pub fn pick_one(may_be_layers: bool) -> Hint {
    let pick = hint!["pick one with ", Setting::named("band")];
    if !may_be_layers {
        return pick;
    }
    hint![pick, ", or pass ", Setting::named("volume"), " if they are layers"]
}

/// What the numbers of a band mean.
#[derive(Clone, Copy, Default)]
pub struct Band {
    pub no_data: Option<Number>,
    pub scale: Option<f64>,
    pub offset: Option<f64>,
}

impl Band {
    /// The scale and the offset, unless they change nothing.
    pub fn scaling(self) -> Option<[f64; 2]> {
        Some([self.scale.unwrap_or(1.0), self.offset.unwrap_or(0.0)]).filter(|&it| it != [1.0, 0.0])
    }

    /// Whether the same sample means the same in both.
    pub fn is_like(self, other: Band) -> bool {
        let no_data = |band: Band| band.no_data.filter(|number| !number.is_missing());
        no_data(self) == no_data(other) && self.scaling() == other.scaling()
    }
}

/// A decoded image.
pub struct Pixels {
    /// Its samples are those of each pixel in turn, or only those of the chosen band.
    pub raster: Raster,
    pub channels: Channels,
    pub choice: Choice,
    /// One for each channel.
    pub bands: Vec<Band>,
    pub notes: Vec<Hint>,
}

impl Pixels {
    pub fn new(raster: Raster, channels: Channels, choice: Choice) -> Pixels {
        let bands = vec![Band::default(); channels.len];
        Pixels { raster, channels, choice, bands, notes: Vec::new() }
    }

    pub fn load(mut self, options: &Options) -> Result<Loaded> {
        if options.missing.is_some() {
            self.raster.missing = None;
        }
        for band in &mut self.bands {
            band.no_data.take_if(|_| options.missing.is_some());
            if options.stored {
                (band.scale, band.offset) = (None, None);
            }
        }
        let len = self.channels.len;
        let is_masked_by_alpha = self.channels.has_alpha
            && options.missing.is_none()
            && self.choice != Choice::Layers
            && self.choice != Choice::Band(len - 1);
        let has_clear_pixels = is_masked_by_alpha && self.hide_transparent(options)?;
        let palette = self.raster.frame.palette.take();
        match self.choice {
            Choice::Band(index) => {
                if self.raster.cells.len() > self.raster.rows * self.raster.cols {
                    self.raster.cells = bands_of(&self.raster.cells, len, index..index + 1);
                }
                self.describe(self.bands[index]);
                let has_indices = self.raster.kind == Kind::Unsigned && self.raster.scale.is_none();
                if index == 0 && has_indices && !options.stored {
                    self.raster.frame.palette = palette;
                    self.apply_grey_palette();
                }
                self.raster.hide_named(options)?;
            }
            Choice::Layers => {
                self.stack_bands()?;
                self.raster.hide_named(options)?;
            }
            Choice::Colour => {
                let samples = std::mem::replace(&mut self.raster.cells, Cells::zeroed(0, 1));
                each_width!(samples, samples => if len == 3 {
                    self.merge::<_, 3>(samples.as_chunks().0, options)?;
                } else {
                    self.merge::<_, 4>(samples.as_chunks().0, options)?;
                });
            }
        }
        if has_clear_pixels && options.band.is_none() && self.shows_only_zeros() {
            let cause = "every visible pixel is 0, so the picture may be in the transparency";
            return refuse(cause, self.advice_on_alpha());
        }
        Ok(Loaded { notes: self.notes, ..self.raster.load(options)? })
    }

    /// Gives the raster the meaning of the band that it now holds.
    fn describe(&mut self, band: Band) {
        self.raster.scale = band.scaling();
        if let Some(no_data) = band.no_data {
            self.raster.hide_value(no_data);
        }
    }

    fn stack_bands(&mut self) -> Result<()> {
        let (raster, len) = (&mut self.raster, self.channels.len);
        if !self.bands.iter().all(|band| band.is_like(self.bands[0])) {
            return refuse("the bands differ in their scale or no-data value", pick_one(false));
        }
        raster.cells = bands_of(&raster.cells, len, 0..len);
        raster.frame.stack = Some([len, raster.rows]);
        raster.rows *= len;
        raster.missing = raster.missing.as_ref().map(|mask| repeated(mask, raster.rows));
        self.describe(self.bands[0]);
        Ok(())
    }

    /// Turns each index into its grey level, if no other colour is shown.
    fn apply_grey_palette(&mut self) {
        fn level<T: Cell>(grey: &[Option<u16>], index: T) -> Option<u16> {
            *grey.get(index.into() as usize)?
        }
        let Raster { frame, cells, missing, .. } = &self.raster;
        let Some(palette) = &frame.palette else { return };
        let grey = Vec::from_iter(palette.iter().map(|&[r, g, b]| (r == g && g == b).then_some(r)));
        // A level of 8 bits is stored with its byte twice, or with a low byte of 0.
        let is_wide = cells.width() > 1
            && grey.iter().flatten().any(|level| level % 0x101 != 0 && level % 0x100 != 0);
        let shift = if is_wide { 0 } else { 8 };
        let levels = each_width!(cells, cells => {
            if any_shown(cells, missing, |&index| level(&grey, index).is_none()) {
                return;
            }
            let levels = cells.iter().map(|&index| level(&grey, index).unwrap_or(0) >> shift);
            if is_wide {
                alloc::collect(levels).into()
            } else {
                alloc::collect(levels.map(|level| level as u8)).into()
            }
        });
        (self.raster.cells, self.raster.bits) = (levels, 16 - shift);
        self.raster.frame.palette = None;
    }

    /// Makes one cell of each pixel that starts with a colour.
    fn merge<T: Cell, const N: usize>(
        &mut self,
        pixels: &[[T; N]],
        options: &Options,
    ) -> Result<()> {
        let raster = &mut self.raster;
        let bands = &self.bands[..3];
        if bands.iter().any(|band| band.scaling().is_some()) {
            return refuse("the three bands have a scale, so they are no colours", pick_one(false));
        }
        if let Some(no_data) = Option::<Vec<_>>::from_iter(bands.iter().map(|band| band.no_data)) {
            let is_no_data =
                |(&level, no_data): (&T, &Number)| raster.kind.float(level) == no_data.as_real();
            raster.hide(where_cells(pixels, raster.cols, |pixel| {
                zip(pixel, &no_data).all(is_no_data)
            }));
        }
        if !any_shown(pixels, &raster.missing, |pixel| rgb(pixel) != [pixel[0].into(); 3]) {
            raster.cells = alloc::collect(pixels.iter().map(|pixel| pixel[0])).into();
            return raster.hide_named(options);
        }
        if raster.kind != Kind::Unsigned || size_of::<T>() > 2 {
            let cause = "this image has three bands that are not colours of 8 or 16 bits";
            return refuse(cause, pick_one(true));
        }
        let colours = || pixels.iter().map(rgb);
        let wants_grey = options.wants_grey || options.test.is_some();
        // An 8-bit colour that was saved in 16 bits has each byte twice.
        let needs_16_bits = |pixel: &[T; N]| rgb(pixel).iter().any(|level| level % 0x101 != 0);
        if !wants_grey || options.missing.is_some() {
            if size_of::<T>() == 2 && any_shown(pixels, &raster.missing, needs_16_bits) {
                self.notes
                    .push("the colours have 16 bits, so each is the number 0xRRRRGGGGBBBB".into());
                raster.cells =
                    alloc::collect(colours().map(|[r, g, b]| r << 32 | g << 16 | b)).into();
            } else {
                let join = |[r, g, b]: [u64; 3]| u32::from_be_bytes([0, r as u8, g as u8, b as u8]);
                raster.cells = alloc::collect(colours().map(join)).into();
            }
            raster.hide_named(options)?;
        }
        if wants_grey {
            let note =
                "the image has colours, so a cell is its grey level, 0.299 R + 0.587 G + 0.114 B";
            self.notes.push(note.into());
            raster.cells = alloc::collect(colours().map(|colour| T::low_bits(luma(colour)))).into();
        }
        Ok(())
    }

    /// Takes the fully transparent pixels as missing, and says whether there are any.
    fn hide_transparent(&mut self, options: &Options) -> Result<bool> {
        let (len, cols) = (self.channels.len, self.raster.cols);
        let clear = each_width!(&bands_of(&self.raster.cells, len, len - 1..len), alphas => {
            let most = alphas.iter().copied().max().unwrap_or_default();
            let is_partial = alphas.iter().fold(false, |any, &alpha| any | (alpha != 0) & (alpha != most));
            if is_partial && options.band.is_none() {
                let ignore = hint![", and an empty ", Setting::named("missing"), " leaves it out"];
                return refuse("some pixels are partly transparent", self.advice_on_alpha().then(ignore));
            }
            where_cells(alphas, cols, |&alpha| alpha == 0)
        });
        let has_clear_pixels = clear.any();
        if has_clear_pixels {
            self.raster.hide(clear);
        }
        Ok(has_clear_pixels)
    }

    fn shows_only_zeros(&self) -> bool {
        let missing = &self.raster.missing;
        each_width!(&self.raster.cells, cells => {
            !any_shown(cells, missing, |&cell| cell != 0) && any_shown(cells, missing, |_| true)
        })
    }

    fn advice_on_alpha(&self) -> Hint {
        let alpha = format!("; the transparency is band {}", self.channels.len);
        hint!["pick a band with ", Setting::named("band"), alpha]
    }
}

/// A mask over and over, until it has this many rows.
pub fn repeated(mask: &BitGrid, rows: usize) -> BitGrid {
    let mut all = BitGrid::new(rows, mask.cols());
    for row in 0..rows {
        all.row_mut(row).copy_from_slice(&mask.row(row % mask.rows()));
    }
    all
}

/// Whether a pixel that is not missing passes the test. A missing one may hold anything.
fn any_shown<P>(pixels: &[P], missing: &Option<BitGrid>, test: impl Fn(&P) -> bool) -> bool {
    let Some(missing) = missing else { return pixels.iter().any(test) };
    let is_shown = |at: usize| !missing.get(at / missing.cols(), at % missing.cols());
    pixels.iter().enumerate().any(|(at, pixel)| test(pixel) && is_shown(at))
}

fn rgb<T: Cell, const N: usize>(pixel: &[T; N]) -> [u64; 3] {
    std::array::from_fn(|channel| pixel[channel].into())
}

/// The Rec. 601 grey level, rounded. With the weights in 65536ths it equals Pillow's.
fn luma([r, g, b]: [u64; 3]) -> u64 {
    (19595 * r + 38470 * g + 7471 * b + (1 << 15)) >> 16
}
