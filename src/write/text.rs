//! Text for people.

use crate::groups::{Column, Table};
use crate::write::{Spelling, push_field, write_lines, write_rows};
use crate::{AnyGrid, Grid, alloc};
use std::io::{self, Write};

const SPACED: Spelling<'_> =
    Spelling { separator: b' ', missing: b"NA", infinite: None, character: &alloc::push };

pub fn grid(grid: &AnyGrid<'_>, output: &mut dyn Write) -> io::Result<()> {
    // A missing cell takes two characters, so its grid needs spaces.
    let is_packed = grid.characters().is_some() || grid.meaning.is_side_by_side;
    let packed = if is_packed && grid.missing().is_none() { grid.as_characters() } else { None };
    write_rows(grid, output, |line, row| match packed.as_ref().and_then(AnyGrid::characters) {
        Some(text) => alloc::append(line, text.row(row)),
        None => SPACED.push_row(line, grid, row),
    })
}

pub fn starred(grid: &AnyGrid<'_>, stars: &Grid<u8>, output: &mut dyn Write) -> io::Result<()> {
    write_rows(grid, output, |line, row| {
        for (col, &star) in stars.row(row).iter().enumerate() {
            match star {
                0 => SPACED.push_cell(line, grid, row, col),
                _ => alloc::push(line, star),
            }
            alloc::push(line, b' ');
        }
        line.pop();
    })
}

fn heading(key: &str) -> &str {
    match key {
        "label" => "group",
        "character" => "char",
        _ => key,
    }
}

/// People read a rounded fraction more easily. It keeps two decimals, and four significant digits.
fn push_rounded(line: &mut Vec<u8>, column: &Column<'_>, row: usize) {
    let Column::Reals(value) = column else { return push_field(line, column, row) };
    let value = value(row);
    let power = if value.is_normal() { value.abs().log10().floor() as i32 } else { 0 };
    if power < -4 {
        _ = write!(line, "{value:.3e}");
    } else {
        _ = write!(line, "{value:.*}", (3 - power).max(2) as usize);
    }
}

/// Columns aligned on the right, two spaces apart.
pub fn table(table: &Table<'_>, output: &mut dyn Write) -> io::Result<()> {
    let (mut headings, mut widths, mut field) = (Vec::new(), Vec::new(), Vec::new());
    for (key, column) in &table.columns {
        let width = (0..table.rows).fold(heading(key).len(), |width, row| {
            field.clear();
            push_rounded(&mut field, column, row);
            width.max(field.len())
        });
        headings.push(format!("{:>width$}", heading(key)));
        widths.push(width + if widths.is_empty() { 0 } else { 2 });
    }
    writeln!(output, "{}", headings.join("  "))?;
    write_lines(table.rows, output, |line, row| {
        for ((_, column), width) in table.columns.iter().zip(&widths) {
            field.clear();
            push_rounded(&mut field, column, row);
            line.resize(line.len() + width - field.len(), b' ');
            line.extend_from_slice(&field);
        }
        line.push(b'\n');
    })
}
