//! Text for people.

use super::{Column, Table, push_number, push_row, write_lines};
use crate::{AnyGrid, Kind, Value, memory};
use std::io::{self, Write};

pub fn grid(grid: &AnyGrid<'_>, output: &mut dyn Write) -> io::Result<()> {
    write_lines(grid.rows(), output, |line, row| {
        match grid.characters() {
            Some(text) => memory::append(line, text.row(row)),
            None => push_row(line, grid, row, b' ', push_number),
        }
        memory::push(line, b'\n');
    })
}

fn width(kind: Kind, value: Value) -> usize {
    match kind {
        Kind::Characters => 1,
        _ => (value.unsigned_abs() as u64).max(1).ilog10() as usize + 1 + usize::from(value < 0),
    }
}

/// Columns aligned on the right, two spaces apart.
pub fn table(table: &Table<'_>, output: &mut dyn Write) -> io::Result<()> {
    let widest = |column: &Column<'_>| {
        (0..table.rows)
            .map(|row| width(column.kind, (column.value)(row)))
            .fold(column.heading.len(), usize::max)
    };
    let columns = Vec::from_iter(table.columns.iter().map(|column| (column, widest(column))));
    let headings = columns.iter().map(|&(column, width)| format!("{:>width$}", column.heading));
    writeln!(output, "{}", Vec::from_iter(headings).join("  "))?;
    write_lines(table.rows, output, |line, row| {
        for &(column, widest) in &columns {
            let (value, gap) = ((column.value)(row), if line.is_empty() { 0 } else { 2 });
            line.resize(line.len() + gap + widest - width(column.kind, value), b' ');
            match column.kind {
                Kind::Characters => line.push(value as u8),
                _ => push_number(line, value),
            }
        }
        line.push(b'\n');
    })
}
