//! PNG and GIF files.

use super::palette::{Colour, PAPER};
use super::{Frame, Scene};
use std::borrow::Cow;
use std::io::{self, Write};

/// The pixels on a cell's side, chosen to make the picture about `side` pixels across.
fn zoom(scene: &Scene, side: usize) -> usize {
    (side / scene.rows.max(scene.cols)).clamp(1, 32)
}

/// Large cells are set apart by a line of `gap` along their right and lower sides.
fn pixels<T: Copy>(scene: &Scene, frame: &Frame, zoom: usize, of_style: &[T], gap: T) -> Vec<T> {
    let is_gap = |at: usize| zoom >= 8 && at % zoom == zoom - 1;
    let pixel = |y: usize, x: usize| match is_gap(y) || is_gap(x) {
        true => gap,
        false => of_style[frame.cells[y / zoom * scene.cols + x / zoom] as usize],
    };
    (0..scene.rows * zoom).flat_map(|y| (0..scene.cols * zoom).map(move |x| pixel(y, x))).collect()
}

pub fn write_png(scene: &Scene, output: impl Write) -> io::Result<()> {
    let zoom = zoom(scene, 800);
    let mut encoder =
        png::Encoder::new(output, (scene.cols * zoom) as u32, (scene.rows * zoom) as u32);
    encoder.set_color(png::ColorType::Rgb);
    let colours: Vec<Colour> = scene.styles.iter().map(|style| style.colour).collect();
    let last = scene.frames.last().expect("every scene has a frame");
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels(scene, last, zoom, &colours, PAPER).as_flattened())?;
    Ok(writer.finish()?)
}

pub fn write_gif(scene: &Scene, output: impl Write) -> io::Result<()> {
    // No scene uses more than the heat map's 101 colours, so a byte holds an index.
    let mut palette = vec![PAPER];
    let mut index_of = |colour: Colour| {
        palette.iter().position(|&known| known == colour).unwrap_or_else(|| {
            palette.push(colour);
            palette.len() - 1
        }) as u8
    };
    let indices: Vec<u8> = scene.styles.iter().map(|style| index_of(style.colour)).collect();
    let zoom = zoom(scene, 400);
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
        let buffer = Cow::Owned(pixels(scene, frame, zoom, &indices, 0));
        encoder
            .write_frame(&gif::Frame { width, height, delay, buffer, ..Default::default() })
            .map_err(io::Error::other)?;
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}
