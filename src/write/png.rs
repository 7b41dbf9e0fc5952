//! PNG images that hold the values themselves.

use super::{image_numbers, no_data};
use crate::grid::each_width;
use crate::{AnyGrid, Form, Kind, alloc};
use ::png::{BitDepth, ColorType, Encoder, EncodingError};
use std::io::{self, Write};
use std::iter::zip;

/// Writes the values themselves, in 8 bits if they fit and otherwise in 16. They are grey levels, or
/// the indices of the grid's palette. Missing cells get a value of their own, which is transparent.
pub fn write(grid: &AnyGrid<'_>, output: &mut dyn Write) -> io::Result<()> {
    let grid = image_numbers(grid, Form::Png)?;
    let mut grid = grid.with_empty_missing();
    let mut bytes = match grid.range() {
        (0.., ..=0xFF) => 1,
        (0.., ..=0xFFFF) => 2,
        (least, most) => {
            let value = if least < 0 { least } else { most };
            return Err(io::Error::other(format!(
                "a PNG holds values from 0 to 65535, and this grid has {value}; write it as tiff or npy"
            )));
        }
    };
    let mut clear = None;
    if let Some(missing) = grid.missing() {
        let own = no_data::own_integer(&grid).filter(|own| (0..1 << (8 * bytes)).contains(own));
        let unused =
            || (bytes..=2).find_map(|it| no_data::unused(&grid, missing, Kind::Unsigned, it));
        let value = own.or_else(unused).ok_or_else(|| {
            io::Error::other(
                "a PNG has no value left for the missing cells; write it as tiff or npy",
            )
        })?;
        grid = grid.with_room_for(value).map_err(io::Error::other)?;
        grid.fill_missing(value);
        bytes = if value > 0xFF { 2 } else { bytes };
        clear = Some(value as u16);
    }
    let mut line = alloc::zeroed(grid.cols() * bytes);
    let mut encoder = Encoder::new(output, grid.cols() as u32, grid.rows() as u32);
    encoder.set_depth(if bytes == 1 { BitDepth::Eight } else { BitDepth::Sixteen });
    if let Some(palette) = grid.frame().palette.as_ref().filter(|_| bytes == 1) {
        let colours = palette.iter().copied().chain(std::iter::repeat([0; 3])).take(256);
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(Vec::from_iter(colours.flatten().map(|level| (level >> 8) as u8)));
        if let Some(clear) = clear {
            encoder
                .set_trns(Vec::from_iter((0..=clear).map(|it| if it == clear { 0 } else { 0xFF })));
        }
    } else if let Some(clear) = clear {
        encoder.set_trns(clear.to_be_bytes().to_vec());
    }
    let mut writer = encoder.write_header().map_err(unwrapped)?;
    let mut stream = writer.stream_writer_with_size(1 << 16).map_err(unwrapped)?;
    each_width!(grid.cells(), cells => for row in cells.chunks(grid.cols()) {
        fill_line(&mut line, row);
        stream.write_all(&line)?;
    });
    stream.finish().map_err(unwrapped)?;
    writer.finish().map_err(unwrapped)
}

/// Gives each cell one byte of `line`, or two with the high one first.
fn fill_line<T: Copy + Into<u64>>(line: &mut [u8], row: &[T]) {
    if line.len() == row.len() {
        for (byte, &cell) in zip(line, row) {
            *byte = cell.into() as u8;
        }
    } else {
        let (pairs, _) = line.as_chunks_mut();
        for (pair, &cell) in zip(pairs, row) {
            *pair = (cell.into() as u16).to_be_bytes();
        }
    }
}

/// Keeps the kind of a failure to write, such as a closed pipe.
fn unwrapped(error: EncodingError) -> io::Error {
    match error {
        EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    }
}
