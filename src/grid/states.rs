//! Grids of two values, which are held as bits.

use super::{AnyGrid, BitGrid, Kind, Meaning, Value, narrowest};

/// The values that cells which are off and on are written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TwoStates {
    /// Whether they are characters or numbers.
    pub kind: Kind,
    /// A dead or empty cell.
    pub off: Value,
    /// A live or marked cell.
    pub on: Value,
    /// Whether they are digits that came with no separators, and are printed so.
    pub is_side_by_side: bool,
}

impl TwoStates {
    /// `.` and `O`, as Life patterns and Bomberman boards have them.
    pub const PATTERN: TwoStates = TwoStates::characters_of(*b".O");

    pub(crate) const fn characters_of([off, on]: [u8; 2]) -> TwoStates {
        TwoStates {
            kind: Kind::Characters,
            off: off as Value,
            on: on as Value,
            is_side_by_side: false,
        }
    }

    pub(crate) const fn numbers(kind: Kind, [off, on]: [Value; 2]) -> TwoStates {
        TwoStates { kind, off, on, is_side_by_side: false }
    }

    /// A cell of one of the two values for each bit.
    pub fn grid(self, bits: &BitGrid) -> AnyGrid<'static> {
        let (least, most) = (self.off.min(self.on), self.off.max(self.on));
        let (kind, bytes) = narrowest(least, most).unwrap_or((Kind::Signed, 8));
        let kind = if self.kind == Kind::Characters { self.kind } else { kind };
        let mut grid = if bytes == 1 {
            AnyGrid::of(kind, bits.to_grid(self.off as u8, self.on as u8))
        } else {
            let value = |&bit: &u8| (if bit == 1 { self.on } else { self.off }) as u64;
            AnyGrid::of(kind, bits.to_grid(0, 1).map(value))
        };
        grid.meaning.is_side_by_side = self.is_side_by_side;
        grid
    }

    /// As [`TwoStates::grid`], for bits that came of `input`. It lies in the same place, and a cell
    /// that was missing still is, unless it is now on.
    pub fn grid_from(self, bits: &BitGrid, input: &AnyGrid<'_>) -> AnyGrid<'static> {
        let meaning = Meaning { missing: input.shared_missing().cloned(), ..input.meaning.clone() };
        self.grid(bits).changed_from(&meaning, self.off)
    }
}
