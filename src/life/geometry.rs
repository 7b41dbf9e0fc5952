//! Places on the plane.

use crate::{Error, Result};

/// A row and a column. Rows count downwards.
pub type Place = (i128, i128);

/// A rectangle of the plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Area {
    /// Its first row.
    pub top: i128,
    /// Its first column.
    pub left: i128,
    /// Its height.
    pub rows: u128,
    /// Its width.
    pub cols: u128,
}

impl Area {
    pub(crate) fn new((top, left): Place, rows: usize, cols: usize) -> Area {
        Area { top, left, rows: rows as u128, cols: cols as u128 }
    }

    pub(crate) fn corner(self) -> Place {
        (self.top, self.left)
    }

    /// The row and the column just past it.
    pub(crate) fn end(self) -> Place {
        (self.top.saturating_add_unsigned(self.rows), self.left.saturating_add_unsigned(self.cols))
    }

    pub(crate) fn moved(self, (down, right): Place) -> Area {
        Area { top: self.top.saturating_add(down), left: self.left.saturating_add(right), ..self }
    }

    pub(crate) fn union(self, other: Area) -> Area {
        let (top, left) = (self.top.min(other.top), self.left.min(other.left));
        let (bottom, right) = (self.end().0.max(other.end().0), self.end().1.max(other.end().1));
        Area { top, left, rows: bottom.abs_diff(top), cols: right.abs_diff(left) }
    }

    pub(crate) fn overlaps(self, other: Area) -> bool {
        let (own, theirs) = (self.end(), other.end());
        self.top < theirs.0 && other.top < own.0 && self.left < theirs.1 && other.left < own.1
    }

    /// Its rows and columns, if a grid may be this large.
    pub(crate) fn size_within(self, max_cells: u64) -> Result<(usize, usize)> {
        let Area { rows, cols, .. } = self;
        // Each row takes time, however short, so a tall and thin box has a limit of its own.
        let fits = cols <= crate::lines::MAX_COLS as u128
            && rows.saturating_mul(cols.max(1)) <= max_cells.into()
            && rows <= (max_cells.max(crate::grid::DEFAULT_MAX_CELLS) / 64).into();
        if fits {
            return Ok((rows as usize, cols as usize));
        }
        let cause = format!("a grid of {rows} rows and {cols} columns is past the limit on cells");
        Err(Error::too_many_cells(cause))
    }
}

/// Cells of one state side by side, counted from some corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub row: u64,
    pub col: u64,
    pub len: u32,
    pub state: u8,
}

impl Run {
    /// Joins `next` to this run if it continues it, and returns whether it did.
    #[inline(always)]
    pub fn absorb(&mut self, next: Run) -> bool {
        let touches = (self.row, self.col + u64::from(self.len), self.state)
            == (next.row, next.col, next.state);
        let Some(len) = self.len.checked_add(next.len).filter(|_| touches) else { return false };
        self.len = len;
        true
    }
}

pub type Runs<'a> = Box<dyn Iterator<Item = Run> + 'a>;
