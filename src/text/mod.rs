//! Grids as people write, paste and save them.
//!
//! One reader serves every command. It forgives line ends, encodings, indentation, separators,
//! titles and fences, and stops with a [`TextError`](crate::TextError) rather than guess.
//!
//! ```
//! use masume::text::{Alphabet, ReadOptions, Reader};
//!
//! let pasted = "Sample Input 1\r\n2,3\r\n#,.,.\r\n.,#,#\r\n";
//! let reader = Reader::new(pasted.as_bytes(), &ReadOptions::new().alphabet(Alphabet::Marks))?;
//! assert_eq!(reader.notes(), ["skipped the title on line 1: Sample Input 1"]);
//! assert_eq!(reader.into_grid()?.to_string(), "#..\n.##\n");
//! # Ok::<(), masume::Error>(())
//! ```

mod alphabet;
mod layout;
mod lines;
mod pattern;
mod reader;
mod rows;
mod size;
#[cfg(test)]
mod tests;

pub use alphabet::Alphabet;
pub use pattern::{Format, Pattern, Universe, parse_rule};
pub use reader::Reader;

pub(crate) use alphabet::describe_character;

use crate::{Error, Grid};

/// The most cells that a row may have.
pub const MAX_COLS: usize = 1 << 26;

/// The most cells that are held in memory, unless [`ReadOptions::max_cells`] says otherwise.
pub const DEFAULT_MAX_CELLS: u64 = 1 << 32;

/// How to read a text.
#[derive(Clone, Debug)]
pub struct ReadOptions {
    pub(crate) header: Option<bool>,
    pub(crate) verbatim: bool,
    pub(crate) alphabet: Alphabet,
    pub(crate) max_cells: u64,
}

impl Default for ReadOptions {
    fn default() -> ReadOptions {
        ReadOptions::new()
    }
}

impl ReadOptions {
    /// Any printable character is a cell, and the layout is detected.
    pub fn new() -> ReadOptions {
        let max_cells = DEFAULT_MAX_CELLS;
        ReadOptions { header: None, verbatim: false, alphabet: Alphabet::Any, max_cells }
    }

    /// Says whether there is a size line. With `None` it is detected.
    pub fn header(self, header: Option<bool>) -> ReadOptions {
        ReadOptions { header, ..self }
    }

    /// Takes every character of a line as a cell, spaces too.
    pub fn verbatim(self, verbatim: bool) -> ReadOptions {
        ReadOptions { verbatim, ..self }
    }

    /// Limits the characters that a cell may be.
    pub fn alphabet(self, alphabet: Alphabet) -> ReadOptions {
        ReadOptions { alphabet, ..self }
    }

    /// Limits the cells that are held in memory.
    pub fn max_cells(self, max_cells: u64) -> ReadOptions {
        ReadOptions { max_cells, ..self }
    }
}

/// Reads a grid with the default [`ReadOptions`].
impl std::str::FromStr for Grid<u8> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Grid<u8>, Error> {
        Reader::new(text.as_bytes(), &ReadOptions::new())?.into_grid()
    }
}
