//! Which of a grid's values are empty, fixed or blocks.

use super::{Fall, Physics};
use crate::grid::{Cell, first_shared};
use crate::hint::hint;
use crate::{AnyGrid, Error, Kind, Result, Setting, Value};

/// The values that are not blocks, in a grid of some kind.
pub(crate) struct Roles {
    pub kind: Kind,
    empty: Vec<Value>,
    fixed: Vec<Value>,
    /// What a block leaves behind.
    pub vacated: Value,
}

impl Roles {
    pub fn physics<T: Cell>(&self) -> Physics<T> {
        Physics::new(&self.kind.cells(&self.empty), &self.kind.cells(&self.fixed))
    }
}

impl Fall {
    /// Checks the options against a grid, and empties its missing cells.
    pub(crate) fn prepare(&self, grid: AnyGrid<'_>) -> Result<(AnyGrid<'static>, Roles)> {
        grid.check_flat("fall")?;
        if self.lines && self.clear.is_none() {
            let fix = hint!["give the least with ", Setting::named("clear")];
            return Err(Error::advised("lines need a length at which they vanish", fix));
        }
        let grid = if grid.kind() == Kind::Float { grid.integers()?.into_owned() } else { grid };
        let empty = self.empty.clone().unwrap_or_else(|| vec![grid.empty()]);
        let dash =
            Some(b'-'.into()).filter(|dash| grid.characters().is_some() && !empty.contains(dash));
        let fixed = self.fixed.clone().unwrap_or_else(|| Vec::from_iter(dash));
        let Some(&vacated) = empty.iter().find(|&&value| value < Kind::NO_CELL) else {
            return Err(Error::invalid(
                "there must be at least one empty value that a cell can hold",
            ));
        };
        if let Some(both) = first_shared(&empty, &fixed) {
            let both = grid.kind().show(both);
            return Err(Error::invalid(format!("`{both}` cannot be both empty and fixed")));
        }
        let mut grid = grid.with_room_for(vacated)?;
        grid.fill_missing(vacated);
        let roles = Roles { kind: grid.kind(), empty, fixed, vacated };
        Ok((grid.into_owned(), roles))
    }
}
