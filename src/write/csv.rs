//! Comma-separated values.

use crate::groups::{Column, Table};
use crate::write::{Spelling, push_field, write_lines, write_rows};
use crate::{AnyGrid, Kind, alloc};
use csv_core::{QuoteStyle, WriterBuilder};
use std::io::{self, Write};

/// Appends a character as a field.
fn character_writer() -> impl Fn(&mut Vec<u8>, u8) {
    let field = |character: u8| {
        // A reader may take a bare space or apostrophe for padding or a quote, or split at a semicolon.
        let style =
            if b" ';".contains(&character) { QuoteStyle::Always } else { QuoteStyle::Necessary };
        let (mut csv, mut field) = (WriterBuilder::new().quote_style(style).build(), [0; 8]);
        let len = csv.field(&[character], &mut field).2;
        let len = len + csv.finish(&mut field[len..]).1;
        field[..len].to_vec()
    };
    let fields = Vec::from_iter((0..=u8::MAX).map(field));
    move |line, character| alloc::append(line, &fields[usize::from(character)])
}

pub fn grid(grid: &AnyGrid<'_>, output: &mut dyn Write) -> io::Result<()> {
    let character = &character_writer();
    let spelling = Spelling { separator: b',', missing: b"NA", infinite: None, character };
    write_rows(grid, output, |line, row| spelling.push_row(line, grid, row))
}

pub fn table(table: &Table<'_>, output: &mut dyn Write) -> io::Result<()> {
    writeln!(output, "{}", Vec::from_iter(table.columns.iter().map(|column| column.0)).join(","))?;
    let push_character = character_writer();
    write_lines(table.rows, output, |line, row| {
        for (_, column) in &table.columns {
            match column {
                Column::Cells(Kind::Characters, value) => push_character(line, value(row) as u8),
                _ => push_field(line, column, row),
            }
            line.push(b',');
        }
        line.pop();
        line.push(b'\n');
    })
}
