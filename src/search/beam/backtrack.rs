//! When a beam goes back and tries again.
//!
//! Now and then every border of a beam lets one of the two largest groups be cut off. All later
//! blocks of that colour are then wasted, and on a wide board it is bound to happen somewhere.

use super::border::Border;

/// A loss is worth undoing from this size on, with at least this many columns to go.
const LEAST_SIZE: u16 = 100;
const LEAST_COLUMNS: usize = 10;
/// The columns that each attempt goes back. A group is often hemmed in long before it ends, so going
/// further back saves more groups than a wider beam does.
const COLUMNS_BACK: [usize; 5] = [4, 8, 16, 32, 64];

#[derive(Default)]
pub struct Backtrack {
    /// The column in which the latest loss showed, and the attempts so far to get past it.
    trouble: usize,
    attempts: usize,
    /// For each colour, the size of a group that could not be saved.
    given_up: [u16; 2],
}

impl Backtrack {
    /// How many times wider than usual the beam should be in `column`.
    pub fn widening(&self, column: usize) -> usize {
        if self.attempts > 0 && column <= self.trouble { 2 } else { 1 }
    }

    /// The column to go back to, if `best`, the best border before `column`, has lost a group.
    pub fn after(&mut self, best: &Border, column: usize, cols: usize) -> Option<usize> {
        let is_lost = |&colour: &usize| {
            let size = best.largest[colour];
            size >= LEAST_SIZE && size > self.given_up[colour] && best.has_closed(colour)
        };
        let colour = (0..2).find(is_lost).filter(|_| column + LEAST_COLUMNS <= cols)?;
        if column > self.trouble + 3 {
            (self.trouble, self.attempts) = (column, 0);
        }
        // An attempt is twice as wide, and must not cost more than crossing the rest of the board.
        let back = COLUMNS_BACK.get(self.attempts).filter(|&back| column + 2 * back <= cols);
        let Some(&back) = back else {
            self.given_up[colour] = best.largest[colour];
            return None;
        };
        self.attempts += 1;
        Some(column.saturating_sub(back))
    }
}
