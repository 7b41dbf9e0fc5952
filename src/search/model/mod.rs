//! The puzzle as the search sees it: columns of pieces, and the groups that they make.

pub mod pieces;
pub mod side;
#[cfg(test)]
mod tests;

use pieces::Column;

/// A board after the fall.
#[derive(Clone)]
pub struct Scored {
    pub landed: Vec<Column>,
    pub score: u32,
}

impl Scored {
    pub fn new(landed: Vec<Column>) -> Scored {
        Scored { score: side::score(&landed), landed }
    }
}

/// An edge of the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edge {
    Left,
    Right,
}

impl Edge {
    pub fn opposite(self) -> Edge {
        if self == Edge::Left { Edge::Right } else { Edge::Left }
    }

    /// The column that is `distance` from this edge, which is also the distance of column `distance`.
    pub fn column(self, distance: usize, cols: usize) -> usize {
        if self == Edge::Left { distance } else { cols - 1 - distance }
    }
}
