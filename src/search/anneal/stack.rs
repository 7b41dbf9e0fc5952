//! One column as the annealer changes it: where its pieces are, and how they may shift.

use crate::search::model::pieces::{Column, below, drops_to, pieces};

/// A column has at most 32 pieces. One more entry stands for "over the top".
const MOST: usize = 33;

#[derive(Clone, Copy)]
pub struct Stack {
    pub pieces: usize,
    pub cells: Column,
    /// For each piece: its row before the fall, its length, the dots under it, and its row now.
    origin: [i8; MOST],
    len: [i8; MOST],
    gap: [i8; MOST],
    row: [i8; MOST],
}

/// Pieces `first..end` move up by `by` rows, or down if it is negative.
#[derive(Clone, Copy)]
pub struct Shift {
    pub first: usize,
    pub end: usize,
    pub by: i8,
}

impl Stack {
    pub fn new(before: Column, landed: Column) -> Stack {
        let zeros = [0; MOST];
        let mut stack =
            Stack { pieces: 0, cells: landed, origin: zeros, len: zeros, gap: zeros, row: zeros };
        let pieces = pieces(0, before);
        for (piece, drop) in pieces.iter().zip(drops_to(&pieces, landed)) {
            let k = stack.pieces;
            (stack.origin[k], stack.row[k]) = (piece.row as i8, (piece.row - drop) as i8);
            (stack.len[k], stack.gap[k]) = (piece.len as i8, piece.gap as i8);
            stack.pieces += usize::from(piece.len > 0);
        }
        stack
    }

    /// The row over the piece that is under piece `k`.
    #[inline(always)]
    fn floor(&self, k: usize) -> i8 {
        if k == 0 { 0 } else { self.row[k - 1] + self.len[k - 1] }
    }

    /// Whether piece `k` can be raised by `by` when the piece under it is raised by `floor_by`.
    #[inline(always)]
    fn can_lie(&self, k: usize, by: i8, floor_by: i8) -> bool {
        let row = self.row[k] + by;
        let (drop, space) = (self.origin[k] - row, row - self.floor(k) - floor_by);
        (space >= 0) & (drop >= 0) & ((space <= self.gap[k]) | (drop < self.gap[k]))
    }

    /// The sets of pieces under which the space can shrink, and grow. Both hold "over the top".
    #[inline(always)]
    pub fn freedom(&self) -> [u64; 2] {
        let mut free = [1 << self.pieces; 2];
        for k in 0..self.pieces {
            free[0] |= u64::from(self.row[k] > self.floor(k)) << k;
            free[1] |= u64::from(self.can_lie(k, 1, 0)) << k;
        }
        free
    }

    #[inline(always)]
    pub fn allows(&self, Shift { first, end, by }: Shift) -> bool {
        self.can_lie(first, by, 0)
            && (end == self.pieces || self.can_lie(end, 0, by))
            && (first + 1..end).all(|k| self.can_lie(k, by, by))
    }

    /// The cells after a shift that the stack allows.
    #[inline(always)]
    pub fn shifted(&self, Shift { first, end, by }: Shift) -> Column {
        let moved = below(self.floor(end) as u8) & !below(self.row[first] as u8);
        let shift = |cells: u64| cells & !moved | (cells & moved).rotate_left(by as u32 % 64);
        [shift(self.cells[0]), shift(self.cells[1])]
    }

    #[inline(always)]
    pub fn apply(&mut self, shift: Shift) {
        self.cells = self.shifted(shift);
        for row in &mut self.row[shift.first..shift.end] {
            *row += shift.by;
        }
    }
}
