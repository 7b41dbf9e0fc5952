//! The size of a board.

use crate::{Error, Result};
use std::fmt;

/// The most rows that a board may have, so that a column fits in a word.
pub const MAX_ROWS: usize = 64;
/// The most columns that a board may have.
pub const MAX_COLS: usize = 1024;

/// Rows and columns that a board may have. It is written as `16x50`, or as `50` for a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    rows: usize,
    cols: usize,
}

pub(super) fn limits() -> String {
    format!("a board has 1 to {MAX_ROWS} rows and 1 to {MAX_COLS} columns")
}

impl Size {
    /// Checks a size.
    ///
    /// # Errors
    /// If it is empty, or has more than [`MAX_ROWS`] or [`MAX_COLS`].
    pub fn new(rows: usize, cols: usize) -> Result<Size> {
        if (1..=MAX_ROWS).contains(&rows) && (1..=MAX_COLS).contains(&cols) {
            return Ok(Size { rows, cols });
        }
        Err(Error::invalid(format!("{}, not {rows}×{cols}", limits())))
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(self) -> usize {
        self.cols
    }
}

impl std::str::FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Size> {
        let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (rows.trim().parse(), cols.trim().parse()) {
            (Ok(rows), Ok(cols)) => Size::new(rows, cols),
            _ => {
                Err(Error::invalid("a size is rows by columns, such as 16x50, or 50 for a square"))
            }
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Size { rows, cols } = self;
        if rows == cols { write!(f, "{rows}") } else { write!(f, "{rows}x{cols}") }
    }
}
