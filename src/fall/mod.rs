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
pub(crate) use physics::Physics;

use crate::cycle::{self, Cycle};
use crate::grid::each_width;
use crate::option::{Choice, Takes, options};
use crate::watch::Watch;
use crate::{AnyGrid, Grid, Result, Value, Values, Watcher};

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
#[derive(Clone, Debug, Default)]
pub struct Fall {
    toward: Option<Vec<Direction>>,
    empty: Option<Vec<Value>>,
    fixed: Option<Vec<Value>>,
    clear: Option<u64>,
    lines: bool,
    watch: Watch,
}

options! {
    impl Fall as fall {
        /// The direction, or several that follow each other. By default, down.
        toward(directions as Vec<Direction>) { fall.toward = Some(directions) }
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

    pub(crate) fn directions(&self) -> &[Direction] {
        self.toward.as_deref().unwrap_or(&[Direction::Down])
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
        let (grid, roles) = self.prepare(grid)?;
        let (rows, cols, meaning) = (grid.rows(), grid.cols(), grid.meaning.clone());
        // Blocks never come back, so nothing vanishes in the rounds that are skipped.
        let mut chain = 0;
        let end = each_width!(grid.into_cells(), cells => {
            let mut grid = Grid::new(rows, cols, cells.into_owned())?;
            let round = cascade::round(self, roles.physics(), &mut chain);
            cycle::advance(&mut grid, times, round, |done| self.watch.progress(done))?;
            AnyGrid::of(roles.kind, grid)
        });
        Ok(Landed { grid: end.changed_from(&meaning, roles.vacated), chain })
    }

    /// The cycle that the rounds end in.
    pub fn find_cycle(&self, grid: AnyGrid<'_>) -> Result<Cycle> {
        let (grid, roles) = self.prepare(grid)?;
        let (rows, cols, mut chain) = (grid.rows(), grid.cols(), 0);
        each_width!(grid.into_cells(), cells => {
            let grid = Grid::new(rows, cols, cells.into_owned())?;
            let round = cascade::round(self, roles.physics(), &mut chain);
            cycle::find(&grid, round, |done| self.watch.progress(done))
        })
    }
}
