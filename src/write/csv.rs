//! Comma-separated values.

use crate::groups::{Column, Table};
use crate::write::{push_field, push_number, push_row, write_lines, write_rows};
use crate::{AnyGrid, Kind, Value, alloc};
use csv_core::{QuoteStyle, WriterBuilder};
use std::io::{self, Write};

/// Appends a cell as a field.
fn field_writer(kind: Kind) -> impl Fn(&mut Vec<u8>, Value) {
    let field = |character: u8| {
        // A reader may take a bare space or apostrophe for padding or a quote, or split at a semicolon.
        let style =
            if b" ';".contains(&character) { QuoteStyle::Always } else { QuoteStyle::Necessary };
        let (mut csv, mut field) = (WriterBuilder::new().quote_style(style).build(), [0; 8]);
        let len = csv.field(&[character], &mut field).2;
        let len = len + csv.finish(&mut field[len..]).1;
        field[..len].to_vec()
    };
    let fields = Vec::from_iter((0..=u8::MAX).filter(|_| kind == Kind::Characters).map(field));
    move |line, value| match kind {
        Kind::Characters => alloc::append(line, &fields[value as usize]),
        _ => push_number(line, value),
    }
}

pub fn grid(grid: &AnyGrid<'_>, output: &mut dyn Write) -> io::Result<()> {
    let push = field_writer(grid.kind());
    write_rows(grid, output, |line, row| push_row(line, grid, row, b',', &push))
}

pub fn table(table: &Table<'_>, output: &mut dyn Write) -> io::Result<()> {
    writeln!(output, "{}", Vec::from_iter(table.columns.iter().map(|column| column.0)).join(","))?;
    let push_character = field_writer(Kind::Characters);
    write_lines(table.rows, output, |line, row| {
        for (_, column) in &table.columns {
            match column {
                Column::Cells(Kind::Characters, value) => push_character(line, value(row)),
                _ => push_field(line, column, row),
            }
            line.push(b',');
        }
        line.pop();
        line.push(b'\n');
    })
}
