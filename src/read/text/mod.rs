//! Grids as people write, paste and save them.
//!
//! This is the reader of grid text, with one character to a cell. It forgives line ends, encodings,
//! indentation, separators, titles and fences. Where two readings fit, it takes the likelier with a
//! note, or stops with a [`Position`](crate::Position). [`read`](crate::read) takes every form.

mod alphabet;
pub(crate) mod layout;
mod reader;
pub(crate) mod rows;
pub(crate) mod sample;
pub(crate) mod size;
pub(crate) mod style;
#[cfg(test)]
mod tests;

pub use alphabet::Alphabet;
pub use reader::Reader;

pub(crate) use alphabet::describe_character;

use crate::grid::DEFAULT_MAX_CELLS;
use crate::lines::MAX_COLS;
use crate::{Error, Grid};

/// How to read a text.
#[derive(Clone, Debug)]
pub struct ReadOptions {
    pub(crate) header: Option<bool>,
    pub(crate) width_first: bool,
    /// How many numbers above the grid have a use.
    pub(crate) size_numbers: usize,
    pub(crate) verbatim: bool,
    /// Whether blank lines part layers, and a size may give their number first.
    pub(crate) is_volume: bool,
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
        ReadOptions {
            header: None,
            width_first: false,
            size_numbers: 2,
            verbatim: false,
            is_volume: false,
            alphabet: Alphabet::Any,
            max_cells: DEFAULT_MAX_CELLS,
        }
    }

    /// Says whether there is a size line. With `None` it is detected.
    pub fn header(self, header: Option<bool>) -> ReadOptions {
        ReadOptions { header, ..self }
    }

    /// Says that there is a size line, and that it gives the width first.
    pub fn width_first(self) -> ReadOptions {
        ReadOptions { header: Some(true), width_first: true, ..self }
    }

    /// Takes every character of a line as a cell, spaces too.
    pub fn verbatim(self, verbatim: bool) -> ReadOptions {
        ReadOptions { verbatim, ..self }
    }

    /// Limits the characters that a cell may be.
    pub fn alphabet(self, alphabet: Alphabet) -> ReadOptions {
        ReadOptions {
            alphabet,
            size_numbers: if alphabet == Alphabet::Bombs || self.is_volume { 3 } else { 2 },
            ..self
        }
    }

    /// Limits the cells that are held in memory.
    pub fn max_cells(self, max_cells: u64) -> ReadOptions {
        ReadOptions { max_cells, ..self }
    }

    pub(crate) fn volume(self, is_volume: bool) -> ReadOptions {
        ReadOptions { is_volume, ..self }.alphabet(self.alphabet)
    }

    /// Changes the characters that a cell may be, but not what the size line may hold.
    pub(crate) fn with_cells(&self, alphabet: Alphabet) -> ReadOptions {
        ReadOptions { alphabet, ..self.clone() }
    }

    fn size_advice(&self) -> &'static str {
        match self.size_numbers {
            _ if self.is_volume => {
                "write `LAYERS ROWS COLS` as three whole numbers, or leave the line out"
            }
            2 => "write `ROWS COLS` as two whole numbers, or leave the line out",
            _ => "write `ROWS COLS SECONDS` as whole numbers from 0, or leave the line out",
        }
    }
}

/// Reads a grid with the default [`ReadOptions`].
impl std::str::FromStr for Grid<u8> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Grid<u8>, Error> {
        Reader::new(text.as_bytes(), &ReadOptions::new())?.into_grid()
    }
}
