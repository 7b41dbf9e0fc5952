//! PNG and GIF files.

use super::palette::Colour;
use super::{Scene, pixels};
use std::borrow::Cow;
use std::io::{self, Write};

/// The pixels on a cell's side, chosen to make the picture about `side` pixels across.
fn zoom(scene: &Scene, side: usize, most: usize) -> usize {
    (side / scene.rows.max(scene.cols)).clamp(1, most)
}

pub fn write_png(scene: &Scene, output: impl Write) -> io::Result<()> {
    let last = scene.frames.last().expect("every scene has a frame");
    let cells = pixels::cells(scene, last, zoom(scene, 800, 64), |colour| colour);
    let image = pixels::with_legend(scene, &last.caption, &cells);
    let mut encoder = png::Encoder::new(output, image.cols() as u32, image.rows() as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.cells().as_flattened())?;
    Ok(writer.finish()?)
}

pub fn write_gif(scene: &Scene, output: impl Write) -> io::Result<()> {
    // No scene has many more colours than the heat map's 101, so a byte holds an index.
    let mut palette = vec![super::palette::PAPER, super::palette::INK, super::palette::WHITE];
    for style in &scene.styles.list {
        if !palette.contains(&style.colour) {
            palette.push(style.colour);
        }
    }
    let index_of =
        |colour: Colour| palette.iter().position(|&known| known == colour).unwrap_or(0) as u8;
    let zoom = zoom(scene, 400, 32);
    let (width, height) = ((scene.cols * zoom) as u16, (scene.rows * zoom) as u16);
    let mut encoder = gif::Encoder::new(output, width, height, palette.as_flattened())
        .map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    // In hundredths of a second. The first and the last frame stay long enough to be read.
    let pace = (300 / scene.frames.len()).clamp(8, 50) as u16;
    for (number, frame) in scene.frames.iter().enumerate() {
        let delay = if number + 1 == scene.frames.len() {
            250
        } else if number == 0 {
            100
        } else {
            pace
        };
        let buffer = Cow::Owned(pixels::cells(scene, frame, zoom, index_of).into_cells());
        encoder
            .write_frame(&gif::Frame { width, height, delay, buffer, ..Default::default() })
            .map_err(io::Error::other)?;
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}
