//! Distances, which are the only grids of fractions that masume writes.

use super::{cannot_hold, json, npy, tiff, write_rows};
use crate::distance::Lengths;
use crate::grid::Cell;
use crate::{AnyGrid, Form, Grid, Kind, alloc};
use bytemuck::Pod;
use std::fmt::Display;
use std::io::{self, Write};

impl Lengths {
    /// Writes the distances as [`AnyGrid::write`] writes a grid, with the layers, the place and the missing
    /// cells of the `input` that they were measured on.
    ///
    /// # Errors
    /// If writing fails, or the form cannot hold them. A PNG holds no fractions and no -1.
    pub fn write(&self, input: &AnyGrid<'_>, form: Form, mut output: impl Write) -> io::Result<()> {
        match self {
            Lengths::Steps(grid) => bits::<_, u32>(grid, input).write(form, output),
            Lengths::Whole(grid) => bits::<_, u64>(grid, input).write(form, output),
            Lengths::Single(grid) => fractions::<_, u32>(grid, input, form, &mut output),
            Lengths::Real(grid) => fractions::<_, u64>(grid, input, form, &mut output),
        }
    }
}

/// The bits of each cell, as a signed number.
fn bits<'a, T: Pod, Bits: Cell>(grid: &'a Grid<T>, input: &AnyGrid<'_>) -> AnyGrid<'a> {
    let cells: &[Bits] = bytemuck::cast_slice(grid.cells());
    let bits = AnyGrid::new(grid.rows(), grid.cols(), Kind::Signed, cells);
    bits.expect("the size is the grid's").like(input)
}

fn fractions<T: Pod + Display, Bits: Cell>(
    grid: &Grid<T>,
    input: &AnyGrid<'_>,
    form: Form,
    output: &mut dyn Write,
) -> io::Result<()> {
    let push_row = |line: &mut Vec<u8>, row: usize, separator: &str| {
        for (col, length) in grid.row(row).iter().enumerate() {
            // A fraction is written as short as it can be and still read back, without an exponent.
            alloc::reserve(line, 400);
            _ = write!(line, "{}{length}", if col > 0 { separator } else { "" });
        }
    };
    let bits = bits::<T, Bits>(grid, input);
    match form {
        Form::Text => write_rows(&bits, output, |line, row| push_row(line, row, " ")),
        Form::Table => write_rows(&bits, output, |line, row| push_row(line, row, ",")),
        Form::List => {
            json::nested(&bits, b"\n", output, |line, row| push_row(line, row, ","))?;
            writeln!(output)
        }
        Form::Npy => npy::fractions(&bits, output),
        Form::Tiff => tiff::fractions(&bits, output),
        _ => Err(cannot_hold(form, "a grid of fractions", "text, csv, json, npy or tiff")),
    }
}
