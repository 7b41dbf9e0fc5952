//! Letting blocks fall, in any direction.
//!
//! Advent of Code 2023, day 14, where rocks roll and `#` stays put:
//!
//! ```
//! use masume::Grid;
//! use masume::fall::{Direction, Gravity};
//!
//! let mut dish: Grid<u8> = "..#\nO.O\n.OO\n".parse()?;
//! Gravity::new(b".", b"#")?.apply(&mut dish, Direction::Up);
//! assert_eq!(dish.to_string(), "OO#\n..O\n..O\n");
//! # Ok::<(), masume::Error>(())
//! ```

mod any;
mod cascade;
mod physics;
#[cfg(test)]
mod tests;

pub use any::Fall;
#[cfg(feature = "draw")]
pub(crate) use any::Job;
pub(crate) use physics::{Kind, Physics};

use crate::cycle::{self, Cycle};
use crate::{Error, Grid, Result};
use std::ops::ControlFlow;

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

/// Which cells are empty, which are fixed, and so which fall. The default has `.` and `-`.
#[derive(Clone, Debug)]
pub struct Gravity {
    kinds: [Kind; 256],
    /// What a block leaves behind.
    vacated: u8,
}

impl Default for Gravity {
    fn default() -> Gravity {
        Gravity::of(b'.', b".", b"-")
    }
}

impl Gravity {
    /// Every value that is neither `empty` nor `fixed` falls, and leaves `empty[0]` behind.
    ///
    /// # Errors
    /// If `empty` has no values, or shares one with `fixed`.
    pub fn new(empty: &[u8], fixed: &[u8]) -> Result<Gravity> {
        if let Some(both) = empty.iter().find(|value| fixed.contains(value)) {
            return Err(Error::Invalid(format!(
                "`{}` cannot be both empty and fixed",
                both.escape_ascii()
            )));
        }
        let vacated = empty
            .first()
            .ok_or_else(|| Error::Invalid("at least one value must be empty".into()))?;
        Ok(Gravity::of(*vacated, empty, fixed))
    }

    fn of(vacated: u8, empty: &[u8], fixed: &[u8]) -> Gravity {
        let mut kinds = [Kind::Block; 256];
        empty.iter().for_each(|&value| kinds[usize::from(value)] = Kind::Empty);
        fixed.iter().for_each(|&value| kinds[usize::from(value)] = Kind::Fixed);
        Gravity { kinds, vacated }
    }

    /// Lets every block fall, in order, onto the edge, a fixed cell or a block that has landed.
    /// Large grids use the current rayon pool.
    ///
    /// # Complexity
    /// O(cells).
    pub fn apply(&self, grid: &mut Grid<u8>, toward: Direction) {
        Physics::apply(self, grid, toward);
    }

    /// Applies the list of directions `times` times, and skips ahead once the grid repeats.
    /// `watch` is told the number of rounds really run, after each.
    ///
    /// # Errors
    /// [`Error::Stopped`] if `watch` breaks.
    pub fn repeat(
        &self,
        grid: &mut Grid<u8>,
        directions: &[Direction],
        times: u64,
        watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<()> {
        cycle::advance(grid, times, self.round(directions), watch)
    }

    /// The cycle that rounds of these directions end in. `watch` is as in [`Gravity::repeat`].
    ///
    /// # Errors
    /// [`Error::Stopped`] if `watch` breaks.
    pub fn cycle(
        &self,
        grid: &Grid<u8>,
        directions: &[Direction],
        watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Cycle> {
        cycle::find(grid, self.round(directions), watch)
    }
}

impl Physics<u8> for Gravity {
    #[inline(always)]
    fn kind(&self, cell: u8) -> Kind {
        self.kinds[usize::from(cell)]
    }

    fn vacated(&self) -> u8 {
        self.vacated
    }

    fn not_blocks(&self) -> Vec<u8> {
        (0..=u8::MAX).filter(|&cell| self.kind(cell) != Kind::Block).collect()
    }
}
