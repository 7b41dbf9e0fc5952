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
    generation.map_or(Ok(()), |generation| writeln!(output, "#G {generation}"))?;
    squares.0.iter().try_for_each(|&square| match square {
        Square::Node(level, [nw, ne, sw, se]) => writeln!(output, "{level} {nw} {ne} {sw} {se}"),
        Square::States([nw, ne, sw, se]) => writeln!(output, "1 {nw} {ne} {sw} {se}"),
        Square::Bits(rows) => {
            let mut line = Vec::with_capacity(80);
            for &row in &rows[..rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1)] {
                line.extend(
                    (0..8 - row.leading_zeros()).map(|col| b".*"[usize::from(row >> col & 1)]),
                );
                line.push(b'$');
            }
            line.push(b'\n');
            output.write_all(&line)
        }
    })
}
