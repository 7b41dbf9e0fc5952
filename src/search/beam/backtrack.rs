//! When a beam goes back and tries again.
//!
//! Now and then every border of a beam lets a large group be cut off. Its blocks, or all later
//! blocks of its colour, are then wasted, and on a wide board it is bound to happen somewhere.

use super::border::Border;

/// A loss is worth undoing from this size on, with at least this many columns to go.
const LEAST_BLOCKS: u32 = 50;
const LEAST_COLUMNS: usize = 10;
const ATTEMPTS: usize = 3;

#[derive(Default)]
pub struct Backtrack {
    /// The column in which the latest loss showed, and the attempts so far to get past it.
    trouble: usize,
    attempts: usize,
    /// The blocks in the open groups of the best border, one column ago.
    open_blocks: u32,
}

impl Backtrack {
    /// How many times wider than usual the beam should be in `column`.
    pub fn widening(&self, column: usize) -> usize {
        if column <= self.trouble { 1 << self.attempts } else { 1 }
    }

    /// The column to go back to, if `best`, the best border before `column`, has lost a group.
    pub fn after(&mut self, best: &Border, column: usize, cols: usize) -> Option<usize> {
        let now = best.sizes.iter().map(|&size| u32::from(size)).sum();
        let before = std::mem::replace(&mut self.open_blocks, now);
        if now + LEAST_BLOCKS > before || column + LEAST_COLUMNS > cols {
            return None;
        }
        if column > self.trouble + 3 {
            (self.trouble, self.attempts) = (column, 0);
        }
        if self.attempts == ATTEMPTS {
            return None;
        }
        self.attempts += 1;
        // The beam has fewer blocks where it starts again, and that is no loss.
        self.open_blocks = 0;
        Some(column.saturating_sub(2 + 2 * self.attempts))
    }
}
