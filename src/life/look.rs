//! How a pattern's states are shown as a grid, in the terms of the input.

use super::Automaton;
use super::geometry::Place;
use crate::grid::Meaning;
use crate::{AnyGrid, BitGrid, Grid, Kind, Result, TwoStates, Value};
use std::sync::Arc;

/// The cells of a grid that never change.
#[derive(Debug)]
pub struct Fixed {
    pub cells: BitGrid,
    /// The input, which has their values.
    grid: AnyGrid<'static>,
    has_negative: bool,
}

impl Fixed {
    /// The cells of `grid` that hold one of `values`, unless that list is empty.
    pub fn find(grid: &AnyGrid<'_>, values: &[Value]) -> Option<Arc<Fixed>> {
        if values.is_empty() {
            return None;
        }
        let has_negative = values.iter().any(|&value| value < 0);
        Some(Arc::new(Fixed {
            cells: grid.bits(values),
            grid: grid.borrowed().into_owned(),
            has_negative,
        }))
    }
}

#[derive(Clone, Debug)]
pub struct Look {
    pub states: TwoStates,
    /// The character for each state, if the user named them.
    pub characters: Option<Vec<u8>>,
    /// The place that users call row 0 and column 0.
    pub origin: Place,
    pub fixed: Option<Arc<Fixed>>,
    /// The input's missing cells and place, if the universe is just that grid.
    pub meaning: Meaning,
}

impl Default for Look {
    fn default() -> Look {
        Look {
            states: TwoStates::PATTERN,
            characters: None,
            origin: (0, 0),
            fixed: None,
            meaning: Meaning::default(),
        }
    }
}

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
        let is_signed = grid.kind() == Kind::Signed || fixed.has_negative;
        Ok(match grid.kind() {
            Kind::Characters => AnyGrid::of(
                Kind::Characters,
                Grid::from_fn(rows, cols, |row, col| value(row, col) as u8),
            ),
            kind => AnyGrid::of(
                if is_signed { Kind::Signed } else { kind },
                Grid::from_fn(rows, cols, |row, col| value(row, col) as u64),
            ),
        })
    }
}
