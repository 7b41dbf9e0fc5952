//! An operation's own limit on cells.

use crate::{Error, Result};

/// The most cells that an operation can take. Unlike the reader's limit, no option raises it.
#[derive(Clone, Copy, Debug)]
pub struct Ceiling {
    pub(crate) operation: &'static str,
    /// A grid must have fewer cells than 2 to this power.
    pub(crate) power: u32,
}

impl Ceiling {
    /// The cells of the largest grid.
    pub fn cells(self) -> u64 {
        (1 << self.power) - 1
    }

    /// The refusal of a larger grid.
    pub fn error(self) -> Error {
        let Ceiling { operation, power } = self;
        Error::too_large(format!(
            "{operation} needs fewer than 2^{power} cells; give it a part of the grid"
        ))
    }

    /// Refuses a larger grid.
    pub fn check(self, cells: u64) -> Result<()> {
        if cells > self.cells() { Err(self.error()) } else { Ok(()) }
    }
}
