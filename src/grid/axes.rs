//! Settings that depend on how many axes a grid has.

use super::Edge;
use crate::error::refuse;
use crate::hint::hint;
use crate::{Error, Hint, Result, Setting};

/// One setting for each axis. It converts from a single value for all of them, from
/// `(rows, cols)` for a flat grid, and from `(layers, rows, cols)` for a volume.
#[derive(Clone, Copy, Debug, Default)]
pub struct Axes<T> {
    /// From layer to layer. A flat grid ignores it.
    pub layers: T,
    /// Up and down, from row to row.
    pub rows: T,
    /// Left and right, from column to column.
    pub cols: T,
    /// Whether it was given for a volume or for a flat grid, unless it suits both.
    is_for_volume: Option<bool>,
}

impl<T: Copy> From<T> for Axes<T> {
    fn from(all: T) -> Axes<T> {
        Axes { layers: all, rows: all, cols: all, is_for_volume: None }
    }
}

impl<T: Copy> From<(T, T)> for Axes<T> {
    fn from((rows, cols): (T, T)) -> Axes<T> {
        Axes { layers: rows, rows, cols, is_for_volume: Some(false) }
    }
}

impl<T> From<(T, T, T)> for Axes<T> {
    fn from((layers, rows, cols): (T, T, T)) -> Axes<T> {
        Axes { layers, rows, cols, is_for_volume: Some(true) }
    }
}

impl Axes<Edge> {
    pub(crate) fn is_bounded(self) -> bool {
        [self.layers, self.rows, self.cols] == [Edge::Bounded; 3]
    }

    /// The cell that a place stands for, in a grid of `rows` and `cols`.
    #[inline(always)]
    pub(crate) fn resolve(
        self,
        (row, col): (i64, i64),
        rows: usize,
        cols: usize,
    ) -> Option<(usize, usize)> {
        self.rows.resolve(row, rows).zip(self.cols.resolve(col, cols))
    }
}

impl<T: Copy> Axes<T> {
    pub(crate) fn transposed(self) -> Axes<T> {
        Axes { rows: self.cols, cols: self.rows, ..self }
    }

    /// From the list that was given to the option `name`.
    pub(crate) fn of(name: &str, listed: &[T]) -> Result<Axes<T>> {
        match *listed {
            [all] => Ok(all.into()),
            [rows, cols] => Ok((rows, cols).into()),
            [layers, rows, cols] => Ok((layers, rows, cols).into()),
            _ => Err(Error::invalid(format!("{name} takes one value, or one for each axis"))),
        }
    }

    pub(crate) fn is_for_volume(self) -> bool {
        self.is_for_volume == Some(true)
    }

    /// Refuses the option `name` if it has values for another number of axes than the grid has.
    pub(crate) fn check(self, name: &str, is_volume: bool) -> Result<Axes<T>> {
        if self.is_for_volume == Some(true) && !is_volume {
            let cause = format!("the {name} has three values, but the grid is flat");
            return refuse(cause, or_read_a_volume("give one value, or two for rows and columns"));
        }
        if self.is_for_volume == Some(false) && is_volume {
            let cause = format!("the {name} has two values, but the grid is a volume");
            return refuse(cause, "give one value, or three for layers, rows and columns");
        }
        Ok(self)
    }
}

/// Which cells touch, in a flat grid or in a volume.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Neighbours {
    /// In a flat grid, those that share a side.
    Four,
    /// In a flat grid, those that share a side or a corner.
    Eight,
    /// In a volume, those that share a face.
    Six,
    /// In a volume, those that share a face or an edge.
    Eighteen,
    /// In a volume, those that share a face, an edge or a corner.
    TwentySix,
}

impl Neighbours {
    /// Along how many axes a step to a neighbour may move at once.
    pub(crate) fn axes(self) -> usize {
        match self {
            Neighbours::Four | Neighbours::Six => 1,
            Neighbours::Eight | Neighbours::Eighteen => 2,
            Neighbours::TwentySix => 3,
        }
    }

    /// In a flat grid, the rows down and columns right to each. Sides come before corners.
    pub(crate) fn offsets(self) -> &'static [(i64, i64)] {
        const ALL: [(i64, i64); 8] =
            [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];
        if self.axes() == 1 { &ALL[..4] } else { &ALL }
    }

    /// Those that were `chosen`, which must suit the grid, or else the fewest.
    pub(crate) fn of(chosen: Option<Neighbours>, is_volume: bool) -> Result<Neighbours> {
        let usual = if is_volume { Neighbours::Six } else { Neighbours::Four };
        let neighbours = chosen.unwrap_or(usual);
        let is_flat = matches!(neighbours, Neighbours::Four | Neighbours::Eight);
        if is_flat && is_volume {
            let cause = "a cell of a volume does not have 4 or 8 neighbours";
            return refuse(cause, "connect 6 by faces, 18 by edges too, or 26 by corners too");
        }
        if !is_flat && !is_volume {
            let cause = "a cell of a flat grid does not have 6, 18 or 26 neighbours";
            return refuse(cause, or_read_a_volume("connect 4 or 8"));
        }
        Ok(neighbours)
    }
}

fn or_read_a_volume(fix: &str) -> Hint {
    hint![fix, ", or pass ", Setting::named("volume"), " to read a volume"]
}
