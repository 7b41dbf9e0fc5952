//! Rules of birth and survival.

use std::fmt;

/// The numbers of live neighbours at which a cell is born, and at which it survives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// The counts for birth, and for survival. Bit `n` stands for `n` live neighbours.
    sets: [u16; 2],
}

impl Rule {
    /// Conway's Game of Life, `B3/S23`.
    pub const CONWAY: Rule = Rule { sets: [1 << 3, 1 << 2 | 1 << 3] };

    /// Whether a cell is alive next, from the live cells of its whole 3×3 square. It vectorises.
    #[inline(always)]
    pub(crate) fn next_by_total(self, alive: bool, total: u8) -> bool {
        (if alive { self.sets[1] << 1 } else { self.sets[0] }) >> (total % 16) & 1 == 1
    }

    pub(crate) fn from_fn(next: impl Fn(bool, u32) -> bool) -> Rule {
        Rule {
            sets: [false, true].map(|alive| (0..=8).map(|n| u16::from(next(alive, n)) << n).sum()),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |set: u16| {
            String::from_iter((0..=8).filter(|n| set >> n & 1 == 1).map(|n| n.to_string()))
        };
        write!(f, "B{}/S{}", digits(self.sets[0]), digits(self.sets[1]))
    }
}
