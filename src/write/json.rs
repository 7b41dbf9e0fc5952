//! JSON.

use crate::groups::{Column, Table};
use crate::write::{push_field, push_number, push_row, write_lines};
use crate::{AnyGrid, Kind, Value, alloc};
use std::io::{self, Write};

fn push_cell(line: &mut Vec<u8>, kind: Kind, value: Value) {
    match kind {
        Kind::Characters => {
            alloc::reserve(line, 8);
            serde_json::to_writer(line, &char::from(value as u8)).expect("a vector takes any bytes")
        }
        _ => push_number(line, value),
    }
}

/// The lists of a grid of this shape. `push` appends a row's cells, and `between` goes after the
/// comma that ends it.
pub fn nested(
    shape: &AnyGrid<'_>,
    between: &[u8],
    output: &mut dyn Write,
    mut push: impl FnMut(&mut Vec<u8>, usize),
) -> io::Result<()> {
    let depth = shape.shape().len() - 1;
    let indent = &b"  "[..if between.is_empty() { 0 } else { depth }];
    output.write_all(&b"[["[..depth])?;
    write_lines(shape.rows(), output, |line, row| {
        if shape.is_after_layer(row) {
            line.extend([b"],", between, &indent[..indent.len() / 2], b"["].concat());
        } else if row > 0 {
            line.extend(b",".iter().chain(between).chain(indent));
        }
        line.push(b'[');
        push(line, row);
        alloc::push(line, b']');
    })?;
    output.write_all(&b"]]"[..depth])
}

/// A list of rows or of layers, as [`nested`] writes it.
pub fn rows(grid: &AnyGrid<'_>, between: &[u8], output: &mut dyn Write) -> io::Result<()> {
    nested(grid, between, output, |line, row| {
        push_row(line, grid, row, b',', |line, value| push_cell(line, grid.kind(), value))
    })
}

pub fn grid(grid: &AnyGrid<'_>, output: &mut dyn Write) -> io::Result<()> {
    rows(grid, b"\n", output)?;
    writeln!(output)
}

/// A list of objects.
pub fn table(table: &Table<'_>, output: &mut dyn Write) -> io::Result<()> {
    output.write_all(b"[")?;
    write_lines(table.rows, output, |line, row| {
        line.extend_from_slice(if row > 0 { b",{" } else { b"{" });
        for (key, column) in &table.columns {
            for part in &[b"\"", key.as_bytes(), b"\":"] {
                line.extend_from_slice(part);
            }
            match column {
                _ if column.is_null(row) => line.extend(b"null"),
                Column::Cells(kind, value) => push_cell(line, *kind, value(row)),
                Column::Words(word) => _ = write!(line, "\"{}\"", word(row)),
                _ => push_field(line, column, row),
            }
            line.push(b',');
        }
        line.pop();
        line.push(b'}');
    })?;
    output.write_all(b"]")
}
