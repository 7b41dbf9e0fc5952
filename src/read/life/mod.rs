//! Life's pattern files, with one module for each form.

pub(crate) mod cells;
mod detect;
mod lif;
mod macrocell;
mod mcell;
mod rle;
pub(crate) mod runs;

pub use detect::{START_BYTES, detect, read_on};

use super::text::rows::Rows;
use crate::life::Pattern;
use crate::life::pattern::{Characters, use_two_characters};
use crate::lines::Lines;
use crate::{Error, Form, Result};
use std::io::Read;

/// Reads a pattern in one of the forms for Life, and as RLE for any other.
pub fn read(form: Form, source: impl Read, max_cells: u64) -> Result<Pattern> {
    let read = match form {
        Form::Cells => cells::read,
        Form::Macrocell => macrocell::read,
        Form::Lif => lif::read,
        Form::MCell => mcell::read,
        _ => rle::read,
    };
    read(Lines::new(source), Pattern::new(form, max_cells))
}

/// Reads grid text of two characters straight into bits. The live one is `mark`, if that is given.
pub fn read_text(rows: &mut Rows<'_>, mark: Option<u8>, max_cells: u64) -> Result<Pattern> {
    let mut characters = Characters::new(mark, rows.cols());
    while let Some(row) = rows.next_held_row()? {
        let pushed = characters.push(row);
        pushed.map_err(|(col, cause)| rows.position(col).error(cause, use_two_characters()))?;
    }
    characters.into_pattern(max_cells)
}

/// A pattern may have no cells, but a file with no text at all is what a failed export leaves.
fn check_not_empty(has_text: bool, fix: &str) -> Result<()> {
    if !has_text {
        return Err(Error::at(1, b"", 0, "the input is empty", fix));
    }
    Ok(())
}

/// Golly may write a large number with commas.
fn parse_generation(text: &str) -> Option<u128> {
    text.replace(',', "").parse().ok().filter(|&generation| generation < 1 << 100)
}
