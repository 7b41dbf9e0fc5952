//! Letting blocks fall, in any direction.
//!
//! Advent of Code 2023, day 14, where rocks roll and `#` stays put:
//!
//! ```
//! use masume::fall::{Direction, Fall};
//!
//! let dish = "..#\nO.O\n.OO\n".parse()?;
//! let tilted = Fall::new().toward([Direction::Up]).fixed('#').apply(dish)?;
//! assert_eq!(tilted.to_string(), "OO#\n..O\n..O\n");
//! # Ok::<(), masume::Error>(())
//! ```

pub(crate) mod cascade;
mod clearing;
mod kinds;
mod physics;
#[cfg(test)]
mod tests;

pub(crate) use clearing::Clearing;
pub(crate) use kinds::{Job, Table};
pub(crate) use physics::{Kind, Physics};

use crate::cycle::Cycle;
use crate::option::{Choice, Takes, options};
use crate::watch::Watch;
use crate::{AnyGrid, Result, Value, Values, Watcher};
pub(crate) use cascade::{FindCycle, Repeat};

/// Where blocks fall to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Toward the last row.
    #[default]
    Down,
    /// Toward the first row.
    Up,
    /// Toward the first column.
    Left,
    /// Toward the last column.
    Right,
}

impl Choice for Direction {
    const CHOICES: &[(Direction, &[&str])] = &[
        (Direction::Down, &["down"]),
        (Direction::Up, &["up"]),
        (Direction::Left, &["left"]),
        (Direction::Right, &["right"]),
    ];
}

/// A round of falls. Every cell that is neither empty nor fixed falls, in order, onto the edge, a
/// fixed cell or a block that has landed. A missing cell is empty, and stays missing unless a block
/// lands in it.
#[derive(Clone, Debug)]
pub struct Fall {
    pub(crate) toward: Vec<Direction>,
    empty: Option<Vec<Value>>,
    fixed: Option<Vec<Value>>,
    clear: Option<u64>,
    lines: bool,
    watch: Watch,
}

impl Default for Fall {
    fn default() -> Fall {
        let toward = vec![Direction::Down];
        Fall {
            toward,
            empty: None,
            fixed: None,
            clear: None,
            lines: false,
            watch: Watch::default(),
        }
    }
}

options! {
    impl Fall as fall {
        /// The direction, or several that follow each other. By default, down.
        toward(directions as Vec<Direction>) { fall.toward = directions }
        /// The empty cells. A block leaves the first behind. By default `.`, or 0 among numbers.
        empty(values as Values) { fall.empty = Some(values.0) }
        /// The cells that never move. By default, `-` among characters.
        fixed(values as Values, Takes::Values { may_be_empty: true }) { fall.fixed = Some(values.0) }
        /// After each fall, groups of at least this many like blocks vanish and the rest fall
        /// again, until none vanishes.
        clear(blocks: u64, Takes::Number { least: 1 }) { fall.clear = Some(blocks) }
        /// Clears straight runs of that many like blocks, in a row or a column, in place of groups.
        lines(lines: bool) { fall.lines = lines }
    }
}

/// The end of some rounds of falls.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Landed {
    /// The grid.
    pub grid: AnyGrid<'static>,
    /// How many times groups vanished.
    pub chain: u64,
}

/// Each fall takes O(cells). A grid that owns its cells is changed in place.
impl Fall {
    /// Tells `watcher` how many rounds have really been run.
    #[must_use]
    pub fn watch(self, watcher: impl Watcher + 'static) -> Fall {
        Fall { watch: Watch::new(watcher), ..self }
    }

    pub(crate) fn clearing(&self) -> Option<Clearing> {
        self.clear.map(if self.lines { Clearing::Lines } else { Clearing::Groups })
    }

    /// The grid after one round.
    ///
    /// # Errors
    /// If no value is empty, or one is both empty and fixed, or for `lines` without `clear`.
    /// The other methods fail likewise.
    pub fn apply(&self, grid: AnyGrid<'_>) -> Result<AnyGrid<'static>> {
        Ok(self.rounds(grid, 1)?.grid)
    }

    /// Runs `times` rounds, and skips ahead once the grid repeats.
    pub fn rounds(&self, grid: AnyGrid<'_>, times: u64) -> Result<Landed> {
        self.run(grid, Repeat { fall: self, times })
    }

    /// The cycle that the rounds end in.
    pub fn find_cycle(&self, grid: AnyGrid<'_>) -> Result<Cycle> {
        self.run(grid, FindCycle { fall: self })
    }
}
