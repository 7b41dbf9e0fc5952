//! PNG images that hold the values themselves.

use super::image_numbers;
use crate::grid::each_width;
use crate::{AnyGrid, Form, alloc};
use ::png::{BitDepth, Encoder, EncodingError};
use std::io::{self, Write};
use std::iter::zip;

/// Writes the values themselves as grey levels, in 8 bits if they fit and otherwise in 16.
pub fn write(grid: &AnyGrid<'_>, output: &mut dyn Write) -> io::Result<()> {
    let grid = image_numbers(grid, Form::Png)?;
    let (depth, bytes) = match grid.range() {
        (0.., ..=0xFF) => (BitDepth::Eight, 1),
        (0.., ..=0xFFFF) => (BitDepth::Sixteen, 2),
        (least, most) => {
            let value = if least < 0 { least } else { most };
            return Err(io::Error::other(format!(
                "a PNG holds values from 0 to 65535, and this grid has {value}; write it as tiff or npy"
            )));
        }
    };
    let mut line = alloc::zeroed(grid.cols() * bytes);
    let mut encoder = Encoder::new(output, grid.cols() as u32, grid.rows() as u32);
    encoder.set_depth(depth);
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
