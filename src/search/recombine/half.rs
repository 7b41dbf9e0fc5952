//! All that a board needs to know of its columns on one side of a cut.

use crate::search::model::pieces::Column;
use crate::search::model::side::Side;

/// The groups of both colours in the columns from one edge up to some column.
#[derive(Clone, Copy, Default)]
pub struct Half {
    pub sides: [Side; 2],
    /// The column at the cut.
    pub cells: Column,
}

impl Half {
    pub fn extended(&self, cells: Column) -> Half {
        let mut next = Half { cells, ..Half::default() };
        for (colour, side) in next.sides.iter_mut().enumerate() {
            self.sides[colour].extend(cells[colour], side, |_| {});
            side.rows[side.open..].fill(0);
        }
        next
    }

    /// The score of the board that two halves make, if it is over `floor`.
    #[inline(always)]
    pub fn score_over(&self, floor: u32, facing: &Half) -> Option<u32> {
        let most = |colour: usize| {
            let closed = self.sides[colour].largest.max(facing.sides[colour].largest);
            closed.max(
                self.sides[colour].blocks_touching(facing.cells[colour])
                    + facing.sides[colour].blocks_touching(self.cells[colour]),
            )
        };
        let exact = |colour: usize| self.sides[colour].largest_with(&facing.sides[colour]);
        let most_x = most(1);
        let o = (most(0) + most_x > floor).then(|| exact(0))?;
        (o + most_x > floor).then(|| o + exact(1)).filter(|&score| score > floor)
    }

    pub fn is_joined_like(&self, other: &Half) -> bool {
        (0..2).all(|colour| self.sides[colour].open_rows() == other.sides[colour].open_rows())
    }
}
