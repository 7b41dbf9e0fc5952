//! NumPy's `.npy` arrays.

use super::{Table, write_lines};
use crate::grid::each_width;
use crate::{AnyGrid, Kind, memory};
use std::io::{self, Write};

/// NumPy's name for cells of this kind, in this machine's byte order.
fn type_name(kind: Kind, bytes: usize) -> String {
    let order = if cfg!(target_endian = "big") { '>' } else { '<' };
    match kind {
        Kind::Characters => format!("'{order}U1'"),
        Kind::Unsigned => format!("'{order}u{bytes}'"),
        Kind::Signed => format!("'{order}i{bytes}'"),
    }
}

/// npyz writes a header only together with typed elements, one call each, and these are raw rows.
fn write_header(dtype: &str, shape: &str, output: &mut dyn Write) -> io::Result<()> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    let fields = format!("{{'descr': {dtype}, 'fortran_order': False, 'shape': ({shape}), }}");
    // The data starts at a multiple of 64 bytes.
    let len = (MAGIC.len() + 2 + fields.len() + 1).next_multiple_of(64) - MAGIC.len() - 2;
    output.write_all(&[MAGIC, &(len as u16).to_le_bytes()].concat())?;
    writeln!(output, "{fields:0$}", len - 1)
}

pub fn grid(grid: &AnyGrid<'_>, output: &mut dyn Write) -> io::Result<()> {
    let dtype = type_name(grid.kind(), grid.cells().width());
    write_header(&dtype, &format!("{}, {}", grid.rows(), grid.cols()), output)?;
    match grid.characters() {
        Some(text) => text.cells().chunks(1 << 14).try_for_each(|cells| {
            let codes = memory::collect(cells.iter().map(|&cell| u32::from(cell)));
            output.write_all(bytemuck::cast_slice(&codes))
        }),
        None => each_width!(grid.cells(), cells => output.write_all(bytemuck::cast_slice(cells))),
    }
}

pub fn table(table: &Table<'_>, output: &mut dyn Write) -> io::Result<()> {
    let fields = table
        .columns
        .iter()
        .map(|column| format!("('{}', {})", column.key, type_name(column.kind, 8)));
    write_header(
        &format!("[{}]", Vec::from_iter(fields).join(", ")),
        &format!("{},", table.rows),
        output,
    )?;
    write_lines(table.rows, output, |record, row| {
        for column in &table.columns {
            match ((column.value)(row), column.kind) {
                (value, Kind::Characters) => record.extend((value as u32).to_ne_bytes()),
                (value, _) => record.extend((value as u64).to_ne_bytes()),
            }
        }
    })
}
