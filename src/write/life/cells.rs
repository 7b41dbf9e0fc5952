//! Patterns in LifeWiki's plain text.

use crate::BitGrid;
use crate::read::life::cells::{GENERATION, RULE};
use std::io::{self, Write};

pub(super) fn write(
    cells: &BitGrid,
    rule: &str,
    generation: Option<u128>,
    output: &mut dyn Write,
) -> io::Result<()> {
    // The comment is what tells this form from a text grid when it is read from a pipe.
    writeln!(output, "{RULE}{rule}")?;
    if let Some(generation) = generation {
        writeln!(output, "{GENERATION}{generation}")?;
    }
    cells.write_text(b'.', b'O', output)
}
