//! JSON.

use crate::groups::{Column, Table};
use crate::write::{Spelling, push_field, write_lines};
use crate::{AnyGrid, Kind, alloc};
use std::io::{self, Write};

fn push_character(line: &mut Vec<u8>, character: u8) {
    alloc::reserve(line, 8);
    serde_json::to_writer(line, &char::from(character)).expect("a vector takes any bytes")
}

/// A list of rows, or of layers. `between` goes after the comma that ends a row.
pub fn rows(grid: &AnyGrid<'_>, between: &[u8], output: &mut dyn Write) -> io::Result<()> {
    let spelling = Spelling {
        separator: b',',
        missing: b"null",
        infinite: Some(b"null"),
        character: &push_character,
    };
    let depth = grid.shape().len() - 1;
    let indent = &b"  "[..if between.is_empty() { 0 } else { depth }];
    output.write_all(&b"[["[..depth])?;
    write_lines(grid.rows(), output, |line, row| {
        if grid.is_after_layer(row) {
            line.extend([b"],", between, &indent[..indent.len() / 2], b"["].concat());
        } else if row > 0 {
            line.extend(b",".iter().chain(between).chain(indent));
        }
        line.push(b'[');
        spelling.push_row(line, grid, row);
        alloc::push(line, b']');
    })?;
    output.write_all(&b"]]"[..depth])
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
                Column::Cells(Kind::Characters, value) => push_character(line, value(row) as u8),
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
