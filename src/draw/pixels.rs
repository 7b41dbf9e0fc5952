//! An image in memory: the cells, their marks where there is room, and a legend.

use super::palette::{self, Colour, INK, PAPER};
use super::{Frame, Scene};
use crate::Grid;
use embedded_graphics::mono_font::iso_8859_1::{FONT_5X8, FONT_7X13, FONT_10X20};
use embedded_graphics::mono_font::{MonoFont, MonoTextStyle};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{DrawTarget, Drawable, OriginDimensions, Pixel, Point, Size};
use embedded_graphics::text::{Baseline, Text};
use std::convert::Infallible;

/// Gathers the pixels of a text.
struct Strokes(Vec<(usize, usize)>);

impl OriginDimensions for Strokes {
    fn size(&self) -> Size {
        Size::new_equal(1 << 16)
    }
}

impl DrawTarget for Strokes {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        self.0.extend(pixels.into_iter().map(|Pixel(at, _)| (at.y as usize, at.x as usize)));
        Ok(())
    }
}

/// The rows and columns that a text inks.
fn strokes(text: &str, font: &MonoFont<'_>) -> Vec<(usize, usize)> {
    // The font has only Latin-1.
    let plain = crate::printable(text).replace(['“', '”'], "\"").replace('−', "-");
    let mut strokes = Strokes(Vec::new());
    let style = MonoTextStyle::new(font, BinaryColor::On);
    let Ok(_) = Text::with_baseline(&plain, Point::zero(), style, Baseline::Top).draw(&mut strokes);
    strokes.0
}

/// A glyph in the middle of a cell, in the largest font that fits. It leaves the cell's border clear.
fn mark(glyph: &str, zoom: usize) -> Vec<(usize, usize)> {
    let fonts = [(&FONT_10X20, 2), (&FONT_10X20, 1), (&FONT_7X13, 1), (&FONT_5X8, 1)];
    let placed = fonts.into_iter().find_map(|(font, scale)| {
        let Size { width, height } = font.character_size * scale;
        let spare = |used: usize| zoom.checked_sub(used + 3).map(|spare| 1 + spare / 2);
        Some((
            font,
            scale as usize,
            spare(height as usize)?,
            spare(width as usize * glyph.chars().count())?,
        ))
    });
    let Some((font, scale, top, left)) = placed else { return Vec::new() };
    let enlarged = |(row, col): (usize, usize)| {
        (0..scale * scale)
            .map(move |at| (top + scale * row + at / scale, left + scale * col + at % scale))
    };
    strokes(glyph, font).into_iter().flat_map(enlarged).collect()
}

/// Draws a frame at `zoom` pixels a cell. `pixel` gives what stands for a colour.
pub fn cells<T: Copy>(
    scene: &Scene,
    frame: &Frame,
    zoom: usize,
    mut pixel: impl FnMut(Colour) -> T,
) -> Grid<T> {
    let (styles, gap) = (&scene.styles.list, pixel(PAPER));
    let colours = Vec::from_iter(styles.iter().map(|style| pixel(style.colour)));
    // Large cells are set apart by a line along their right and lower sides.
    let is_gap = |at: usize| zoom >= 8 && at % zoom == zoom - 1;
    let mut image = Grid::from_fn(scene.rows * zoom, scene.cols * zoom, |y, x| {
        if is_gap(y) || is_gap(x) {
            gap
        } else {
            colours[frame.cells[y / zoom * scene.cols + x / zoom] as usize]
        }
    });
    let marks = Vec::from_iter(
        styles.iter().map(|style| (mark(&style.glyph, zoom), pixel(palette::ink_on(style.colour)))),
    );
    for (at, &style) in frame.cells.iter().enumerate() {
        let (strokes, ink) = &marks[style as usize];
        for (y, x) in strokes {
            image[(at / scene.cols * zoom + y, at % scene.cols * zoom + x)] = *ink
        }
    }
    image
}

/// The image with the scene's facts and legend under it.
pub fn with_legend(scene: &Scene, caption: &str, cells: &Grid<Colour>) -> Grid<Colour> {
    const NARROWEST: usize = 128;
    const MARGIN: usize = 6;
    const LINE: usize = 17;
    const SWATCH: usize = 12;
    let (width, letter) = (cells.cols().max(NARROWEST), FONT_7X13.character_size.width as usize);
    let facts = scene.facts.iter().map(|(name, value)| format!("{name}: {value}"));
    let facts = facts.chain((!caption.is_empty()).then(|| caption.into())).map(|fact| (None, fact));

    // Entries follow each other as words do, and one that is longer than a line breaks between its own.
    let (mut swatches, mut words, mut y) = (Vec::new(), Vec::new(), cells.rows() + MARGIN);
    for paragraph in [facts.collect(), scene.styles.legend()] {
        let mut x = MARGIN;
        for (colour, text) in paragraph {
            let indent = colour.map_or(0, |_| SWATCH + 5);
            if x > MARGIN && x + indent + letter * text.chars().count() > width - MARGIN {
                (x, y) = (MARGIN, y + LINE);
            }
            swatches.extend(colour.map(|colour| (y, x, colour)));
            x += indent;
            for word in text.split(' ') {
                let len = letter * word.chars().count();
                if x > MARGIN + indent && x + len > width - MARGIN {
                    (x, y) = (MARGIN + indent, y + LINE);
                }
                words.push((y, x, word.to_owned()));
                x += len + letter;
            }
            x += 2 * letter;
        }
        y += LINE + 2;
    }

    let mut image =
        Grid::from_fn(y, width, |y, x| cells.get((y, x)).copied().unwrap_or(palette::WHITE));
    let mut set = |place, colour| {
        if let Some(pixel) = image.get_mut(place) {
            *pixel = colour;
        }
    };
    for (top, left, colour) in swatches {
        for (y, x) in (0..SWATCH * SWATCH).map(|at| (at / SWATCH, at % SWATCH)) {
            let is_border = y % (SWATCH - 1) == 0 || x % (SWATCH - 1) == 0;
            set((top + y, left + x), if is_border { palette::GREY } else { colour });
        }
    }
    for (top, left, word) in words {
        for (y, x) in strokes(&word, &FONT_7X13) {
            set((top + y, left + x), INK);
        }
    }
    image
}
