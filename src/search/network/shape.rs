//! The sizes of the network's parts, which the parts and their weights share.

/// The borders in a batch. A group's id, `32 × border + slot`, then fits in a byte.
pub const BATCH: usize = 8;

pub mod lookahead {
    use crate::search::model::pieces::Column;
    use crate::search::simd::{LANES, set_bits};

    /// The columns that the first layer sees. The second sees one more.
    pub const DEPTH: usize = 2;
    /// The blocks in view under and over a row. Blocks land above their packed height, never below.
    pub const UNDER: usize = 10;
    pub const OVER: usize = 4;
    pub const WINDOW: usize = UNDER + 1 + OVER;
    /// A block is one of two colours over a gap of 0, 1, 2 or more dots. Other cells add nothing.
    pub const KINDS: usize = 8;
    pub const HEIGHTS: usize = 33;

    /// The columns after the first, on a contest board.
    pub const HORIZON: usize = 49;
    /// The numbers of columns left at which stages begin, after the first.
    pub const STAGE_STARTS: [usize; 15] = [1, 2, 3, 4, 5, 7, 9, 12, 16, 21, 27, 34, 41, 45, 48];
    pub const STAGES: usize = STAGE_STARTS.len() + 1;

    pub const HEIGHT_INPUTS: usize = DEPTH * WINDOW * KINDS;
    pub const ROW_INPUTS: usize = HEIGHT_INPUTS + DEPTH * HEIGHTS;
    pub const STAGE_INPUTS: usize = ROW_INPUTS + 64;
    pub const INPUTS: usize = STAGE_INPUTS + STAGES + 1;
    pub const HIDDEN_ROWS: usize = 3;
    pub const HIDDEN: usize = HIDDEN_ROWS * LANES;
    /// The second layer sees three rows in each of two columns.
    pub const TAPS: usize = 6;
    /// For the old and the new column of a border: a run's start and end, in each colour.
    pub const OUTPUT_ROWS: usize = 8;

    /// The kind of each block of a column, lowest first.
    pub fn kinds(&[o, x]: &Column) -> Vec<usize> {
        let mut top = 0;
        let kind = |row: usize| {
            let gap = row - std::mem::replace(&mut top, row + 1);
            2 * gap.min(3) + (x >> row & 1) as usize
        };
        set_bits(o | x).map(kind).collect()
    }
}

pub mod alignment {
    use super::lookahead;

    /// A block's kind also says whether the blocks under and over it have its colour.
    pub const KINDS: usize = 4 * lookahead::KINDS;
    /// A block's earnings in the column being filled, its earnings in the next column, and its prices.
    pub const BLOCK_ROWS: usize = 3;
}
