//! How a pattern's states are shown as a grid, in the terms of the input.

use super::automaton::{Automaton, Look};
use crate::{AnyGrid, BitGrid, Grid, Kind, Result};

impl Automaton {
    /// The cells of its [frame](Automaton::frame) that are not in state 0.
    pub(crate) fn bits(&self) -> Result<BitGrid> {
        let frame = self.own_frame();
        if !self.is_finite() {
            frame.size_within(self.limits.max_cells)?;
        }
        self.engine().bits(frame)
    }

    /// Its [frame](Automaton::frame) as a grid. Two states have the input's own values. More have the
    /// characters of [`Options::states`](super::Options::states). Without those they are
    /// numbers, or digits if the input had characters and there are at most ten. A missing cell
    /// starts dead, and is missing here whenever it is dead.
    ///
    /// # Errors
    /// If the frame is past the limit on cells.
    pub fn grid(&self) -> Result<AnyGrid<'static>> {
        let grid = self.bare_grid()?;
        let is_text = grid.kind() == Kind::Characters;
        let dead = if is_text || self.states() == 2 { self.look.states.off } else { 0 };
        Ok(grid.changed_from(&self.look.meaning, dead))
    }

    fn bare_grid(&self) -> Result<AnyGrid<'static>> {
        let Look { states, fixed, .. } = &self.look;
        let grid = if self.states() == 2 {
            states.grid(&self.bits()?)
        } else if let Some(characters) = &self.look.characters {
            let character = |&state: &u8| characters[usize::from(state)];
            AnyGrid::of(Kind::Characters, self.cells(self.frame())?.map(character))
        } else if states.kind == Kind::Characters && (self.states() <= 10 || fixed.is_some()) {
            let digit = |&state: &u8| if state == 0 { states.off as u8 } else { b'0' + state };
            AnyGrid::of(Kind::Characters, self.cells(self.frame())?.map(digit))
        } else {
            AnyGrid::of(Kind::Unsigned, self.cells(self.frame())?)
        };
        let Some(fixed) = fixed else { return Ok(grid) };
        let value = |row, col| {
            let source = if fixed.cells.get(row, col) { &fixed.grid } else { &grid };
            source.value(row, col)
        };
        let (rows, cols) = (grid.rows(), grid.cols());
        if grid.kind() == Kind::Characters {
            let cells = Grid::from_fn(rows, cols, |row, col| value(row, col) as u8);
            return Ok(AnyGrid::of(Kind::Characters, cells));
        }
        let kind = if fixed.has_negative { Kind::Signed } else { grid.kind() };
        Ok(AnyGrid::of(kind, Grid::from_fn(rows, cols, |row, col| value(row, col) as u64)))
    }
}
