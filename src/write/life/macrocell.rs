//! Patterns as Golly's macrocell.

use crate::life::sparse::{Macrocell, Square};
use std::io::{self, Write};

pub(super) fn write(
    squares: &Macrocell,
    rule: &str,
    generation: Option<u128>,
    output: &mut dyn Write,
) -> io::Result<()> {
    writeln!(output, "[M2] (masume)\n#R {rule}")?;
    if let Some(generation) = generation {
        writeln!(output, "#G {generation}")?;
    }
    for &square in &squares.0 {
        match square {
            Square::Node(level, [nw, ne, sw, se]) => {
                writeln!(output, "{level} {nw} {ne} {sw} {se}")?
            }
            Square::States([nw, ne, sw, se]) => writeln!(output, "1 {nw} {ne} {sw} {se}")?,
            Square::Bits(rows) => {
                let mut line = Vec::with_capacity(80);
                let len = rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1);
                for &row in &rows[..len] {
                    let cols = 0..8 - row.leading_zeros();
                    line.extend(cols.map(|col| b".*"[usize::from(row >> col & 1)]));
                    line.push(b'$');
                }
                line.push(b'\n');
                output.write_all(&line)?;
            }
        }
    }
    Ok(())
}
