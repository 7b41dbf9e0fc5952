//! The four ways in which a beam can see a board.

use crate::search::model::Edge;
use crate::search::model::pieces::Column;

/// From either edge, and with the colours swapped or not. The network makes other mistakes in each.
#[derive(Clone, Copy, Debug)]
pub struct Orientation {
    pub edge: Edge,
    pub swapped: bool,
}

impl Orientation {
    pub const ALL: [Orientation; 4] = [
        Orientation { edge: Edge::Left, swapped: false },
        Orientation { edge: Edge::Right, swapped: false },
        Orientation { edge: Edge::Left, swapped: true },
        Orientation { edge: Edge::Right, swapped: true },
    ];

    pub fn recoloured(self, mut columns: Vec<Column>) -> Vec<Column> {
        if self.swapped {
            for column in &mut columns {
                column.reverse();
            }
        }
        columns
    }

    pub fn mirrored(self, mut columns: Vec<Column>) -> Vec<Column> {
        if self.edge == Edge::Right {
            columns.reverse();
        }
        columns
    }

    /// Turning twice gives the board back.
    pub fn turned(self, board: Vec<Column>) -> Vec<Column> {
        self.recoloured(self.mirrored(board))
    }
}
