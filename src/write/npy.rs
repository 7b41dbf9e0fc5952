//! NumPy's `.npy` arrays.

use crate::grid::each_width;
use crate::groups::{Column, Table};
use crate::write::{cannot_hold, write_lines};
use crate::{AnyGrid, Form, Kind, alloc};
use std::io::{self, Write};

const ORDER: char = if cfg!(target_endian = "big") { '>' } else { '<' };

const WORD: usize = Column::WORD;

/// NumPy's name for cells of this kind, in this machine's byte order.
fn type_name(kind: Kind, bytes: usize) -> String {
    match kind {
        Kind::Characters => format!("'{ORDER}U1'"),
        Kind::Unsigned => format!("'{ORDER}u{bytes}'"),
        Kind::Signed => format!("'{ORDER}i{bytes}'"),
        Kind::Float => format!("'{ORDER}f{bytes}'"),
    }
}

fn write_header(dtype: &str, shape: &str, output: &mut dyn Write) -> io::Result<()> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    let fields = format!("{{'descr': {dtype}, 'fortran_order': False, 'shape': ({shape}), }}");
    // The data starts at a multiple of 64 bytes.
    let len = (MAGIC.len() + 2 + fields.len() + 1).next_multiple_of(64) - MAGIC.len() - 2;
    output.write_all(&[MAGIC, &(len as u16).to_le_bytes()].concat())?;
    writeln!(output, "{fields:0$}", len - 1)
}

pub fn grid(grid: &AnyGrid<'_>, output: &mut dyn Write) -> io::Result<()> {
    if grid.missing().is_some() && grid.kind() != Kind::Float {
        let (least, most) = grid.range();
        // Only a float has a value for a missing cell.
        if grid.kind() == Kind::Characters || most.max(-least) > 1 << f64::MANTISSA_DIGITS {
            let what = "this grid with its missing cells";
            return Err(cannot_hold(Form::Npy, what, "text, csv or json"));
        }
        return self::grid(&grid.floats(), output);
    }
    let dtype = type_name(grid.kind(), grid.cells().width());
    write_header(&dtype, &shape_of(grid), output)?;
    match grid.characters() {
        Some(text) => text.cells().chunks(1 << 14).try_for_each(|cells| {
            let codes = alloc::collect(cells.iter().map(|&cell| u32::from(cell)));
            output.write_all(bytemuck::cast_slice(&codes))
        }),
        None => each_width!(grid.cells(), cells => output.write_all(bytemuck::cast_slice(cells))),
    }
}

fn shape_of(grid: &AnyGrid<'_>) -> String {
    Vec::from_iter(grid.shape().iter().map(usize::to_string)).join(", ")
}

pub fn list(numbers: &[u64], output: &mut dyn Write) -> io::Result<()> {
    write_header(&type_name(Kind::Unsigned, 8), &format!("{},", numbers.len()), output)?;
    output.write_all(bytemuck::cast_slice(numbers))
}

pub fn table(table: &Table<'_>, output: &mut dyn Write) -> io::Result<()> {
    let mut fields = Vec::new();
    for (key, column) in &table.columns {
        let dtype = match column {
            Column::Cells(Kind::Signed, value)
                if (0..table.rows).any(|row| i64::try_from(value(row)).is_err()) =>
            {
                return Err(io::Error::other(format!(
                    "a {key} is past 64 bits; write text, CSV or JSON"
                )));
            }
            Column::Cells(kind, _) => type_name(*kind, 8),
            Column::Reals(_) | Column::Gapped(_) => format!("'{ORDER}f8'"),
            Column::Places(names, _) => format!("'{ORDER}f8', ({},)", names.len()),
            Column::Words(_) => format!("'{ORDER}U{WORD}'"),
        };
        fields.push(format!("('{key}', {dtype})"));
    }
    write_header(&format!("[{}]", fields.join(", ")), &format!("{},", table.rows), output)?;
    write_lines(table.rows, output, |record, row| {
        for (_, column) in &table.columns {
            match column {
                Column::Cells(Kind::Characters, value) => {
                    record.extend((value(row) as u32).to_ne_bytes())
                }
                Column::Cells(_, value) => record.extend((value(row) as u64).to_ne_bytes()),
                Column::Gapped(value) => {
                    record.extend(value(row).map_or(f64::NAN, |value| value as f64).to_ne_bytes())
                }
                Column::Reals(value) => record.extend(value(row).to_ne_bytes()),
                Column::Places(names, place) => {
                    record.extend_from_slice(bytemuck::cast_slice(&place(row)[3 - names.len()..]))
                }
                Column::Words(word) => {
                    let codes = word(row).chars().map(u32::from).chain([0; WORD]);
                    record.extend(codes.take(WORD).flat_map(u32::to_ne_bytes));
                }
            }
        }
    })
}
