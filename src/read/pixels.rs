//! From an image's pixels, which may have colours and transparency, to one sample each.

use super::Options;
use super::input::Loaded;
use super::raster::{Raster, Sample, union, where_cells};
use crate::error::refuse;
use crate::grid::{Cell, each_width};
use crate::hint::hint;
use crate::{BitGrid, Cells, Frame, Hint, Kind, Result, Setting, alloc};

/// What the samples of a pixel are.
#[derive(Clone, Copy, PartialEq)]
pub enum Channels {
    /// A grey level, a palette's index or a measurement.
    Grey,
    GreyAlpha,
    Rgb,
    RgbAlpha,
    /// Colours, and a fourth sample that is not transparency.
    RgbOther,
}

impl Channels {
    pub fn len(self) -> usize {
        match self {
            Channels::Grey => 1,
            Channels::GreyAlpha => 2,
            Channels::Rgb => 3,
            Channels::RgbAlpha | Channels::RgbOther => 4,
        }
    }
}

/// An image's samples, pixel after pixel, and in this machine's byte order.
pub struct Pixels {
    pub frame: Frame,
    /// The rows of all the layers.
    pub rows: usize,
    pub cols: usize,
    pub channels: Channels,
    pub samples: Cells<'static>,
    pub sample: Sample,
    /// The bits of the red, green and blue of a missing pixel. A grey level is compared with the first.
    pub no_data: Option<[u64; 3]>,
    /// Pixels that are missing whatever they hold.
    pub missing: Option<BitGrid>,
}

impl Pixels {
    pub fn new(rows: usize, cols: usize, channels: Channels, samples: Cells<'static>) -> Pixels {
        let sample = Sample::Integer(Kind::Unsigned);
        Pixels {
            frame: Frame::default(),
            rows,
            cols,
            channels,
            samples,
            sample,
            no_data: None,
            missing: None,
        }
    }

    pub fn load(mut self, options: &Options) -> Result<Loaded> {
        let mut notes = Vec::new();
        let samples = std::mem::replace(&mut self.samples, Cells::zeroed(0, 1));
        let cells = match self.channels.len() {
            1 => samples,
            2 => each_width!(samples, it => self.merge::<_, 2>(&it, options, &mut notes)?),
            3 => each_width!(samples, it => self.merge::<_, 3>(&it, options, &mut notes)?),
            _ => each_width!(samples, it => self.merge::<_, 4>(&it, options, &mut notes)?),
        };
        let Pixels { frame, rows, cols, sample, missing, .. } = self;
        let no_data = self.no_data.map(|[level, ..]| level);
        let loaded = Raster { frame, rows, cols, cells, sample, no_data, missing }.load(options)?;
        Ok(Loaded { notes, ..loaded })
    }

    /// One cell for each pixel of `N` samples. It adds the hidden pixels to the missing ones.
    fn merge<T: Cell, const N: usize>(
        &mut self,
        samples: &[T],
        options: &Options,
        notes: &mut Vec<Hint>,
    ) -> Result<Cells<'static>> {
        let (pixels, _) = samples.as_chunks::<N>();
        let has_colours = N >= 3;
        if matches!(self.channels, Channels::GreyAlpha | Channels::RgbAlpha) {
            self.hide_transparent(pixels, notes);
        }
        if self.channels == Channels::RgbOther {
            notes.push(
                "the fourth band is neither a colour nor transparency, and was left out".into(),
            );
        }
        if let Some(no_data) = self.no_data.take_if(|_| has_colours) {
            self.hide(pixels, |pixel| rgb(pixel) == no_data);
        }
        if !has_colours || !self.any_shown(pixels, |pixel| rgb(pixel) != [pixel[0].into(); 3]) {
            return Ok(alloc::collect(pixels.iter().map(|pixel| pixel[0])).into());
        }
        if self.sample != Sample::Integer(Kind::Unsigned) || size_of::<T>() > 2 {
            let cause = "this image has three bands that are not colours of 8 or 16 bits";
            return refuse(
                cause,
                hint![
                    "save one of them, or pass ",
                    Setting::named("volume"),
                    " if they are layers"
                ],
            );
        }
        let colours = pixels.iter().map(rgb);
        if options.test.is_some() {
            notes.push(hint![
                "the image has colours, so ",
                Setting::named("where"),
                " tests the grey level, 0.299 R + 0.587 G + 0.114 B"
            ]);
            return Ok(alloc::collect(colours.map(|colour| T::low_bits(luma(colour)))).into());
        }
        // An 8-bit colour that was saved in 16 bits has each byte twice.
        let needs_16_bits = |pixel: &[T; N]| rgb(pixel).iter().any(|level| level % 0x101 != 0);
        if size_of::<T>() == 2 && self.any_shown(pixels, needs_16_bits) {
            notes.push("the colours have 16 bits, so a cell is the number 0xRRRRGGGGBBBB".into());
            return Ok(alloc::collect(colours.map(|[r, g, b]| r << 32 | g << 16 | b)).into());
        }
        let join = |colour: [u64; 3]| {
            let [r, g, b] = colour.map(|level| level as u8);
            u32::from_be_bytes([0, r, g, b])
        };
        Ok(alloc::collect(colours.map(join)).into())
    }

    fn hide_transparent<T: Cell, const N: usize>(
        &mut self,
        pixels: &[[T; N]],
        notes: &mut Vec<Hint>,
    ) {
        let alphas = || pixels.iter().map(|pixel| pixel[N - 1]);
        let least = alphas().min().unwrap_or_default();
        let most = alphas().max().unwrap_or_default();
        let clear = T::default();
        if least == clear {
            self.hide(pixels, |pixel| pixel[N - 1] == clear);
        }
        if least != most && alphas().any(|alpha| alpha != clear && alpha != most) {
            notes.push(
                "some pixels are partly transparent, and were read as if they were opaque".into(),
            );
        }
    }

    fn hide<P>(&mut self, pixels: &[P], is_hidden: impl Fn(&P) -> bool) {
        self.missing = union(self.missing.take(), where_cells(pixels, self.cols, is_hidden));
    }

    /// Whether a pixel that is not missing passes the test. A missing one may hold anything.
    fn any_shown<P>(&self, pixels: &[P], test: impl Fn(&P) -> bool) -> bool {
        let Some(missing) = &self.missing else { return pixels.iter().any(test) };
        let is_shown = |at: usize| !missing.get(at / self.cols, at % self.cols);
        pixels.iter().enumerate().any(|(at, pixel)| test(pixel) && is_shown(at))
    }
}

fn rgb<T: Cell, const N: usize>(pixel: &[T; N]) -> [u64; 3] {
    std::array::from_fn(|channel| pixel[channel].into())
}

/// The Rec. 601 grey level, rounded. With the weights in 65536ths it equals Pillow's.
fn luma([r, g, b]: [u64; 3]) -> u64 {
    (19595 * r + 38470 * g + 7471 * b + (1 << 15)) >> 16
}
