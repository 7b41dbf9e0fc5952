//! How well the blocks to come can be laid against a border.
//!
//! The rest of the column being filled will land beside the border's old column, and the next
//! column beside its new one. Each block earns a learned amount for the kind of cell that it lands
//! beside, and each empty row under a piece has a learned price. Dynamic programming finds the best
//! total, as it does for two sequences of DNA. It keeps the best total for each slack, the number of
//! empty rows so far. Each half of a vector serves one border.

use super::POINT;
use super::fixed::ONE;
pub use super::shape::alignment::*;
use super::shape::{BATCH, lookahead};
use crate::search::beam::border::Border;
use crate::search::model::pieces::{Column, below};
use crate::search::simd::{BYTE_SHIFT, LANES, Row, Vector, from_fn};
use std::ops::Range;

/// The slacks that an alignment can have.
pub const SLACKS: usize = LANES / 2;
/// The most empty rows that an alignment puts under one piece.
pub const MOST_GAP: usize = 3;
/// Points for a unit of earnings or prices.
pub const SCALE: f32 = 4.0;
/// Earnings are bytes, which reach this far from zero.
pub const LIMIT: f32 = 2.0;
const STEPS_A_UNIT: i32 = ONE as i32 >> BYTE_SHIFT;
const ZERO: i32 = LIMIT as i32 * STEPS_A_UNIT;
/// The total of a slack that no alignment reaches.
const IMPOSSIBLE: i16 = i16::MIN / 2;

/// A cell's code is its group's class, plus this if it is not the lowest of its run.
const IN_RUN: u8 = 16;
/// No cell has the next two codes, since a run of two cells is never in a group of one.
const EMPTY: u8 = IN_RUN;
const NOT_YET_FILLED: u8 = IN_RUN + 8;

/// The kind of each block of a column, lowest first.
pub fn kinds(column: &Column) -> Vec<usize> {
    let plain = lookahead::kinds(column);
    let kind = |(block, &kind): (usize, &usize)| {
        let is_alike = |other: usize| plain.get(other).is_some_and(|other| other % 2 == kind % 2);
        let alike =
            usize::from(is_alike(block.wrapping_sub(1))) + 2 * usize::from(is_alike(block + 1));
        lookahead::KINDS * alike + kind
    };
    plain.iter().enumerate().map(kind).collect()
}

#[derive(Clone)]
pub struct Block {
    /// By the code of the cell beside it.
    earnings: [u8; LANES],
    /// The most empty rows that it can have under it, and what each number of them adds.
    pub gap: usize,
    pub prices: [i16; MOST_GAP],
}

impl Block {
    #[inline(always)]
    pub fn new<V: Vector>(outputs: &[Row; BLOCK_ROWS], kind: usize, is_next: usize) -> Block {
        let prices = &outputs[2].0[MOST_GAP * is_next..];
        Block {
            earnings: V::load(&outputs[is_next]).add(V::splat((LIMIT * ONE) as i16)).to_bytes(),
            gap: kind % lookahead::KINDS / 2,
            prices: from_fn(|rows| prices[rows].saturating_add(1 << BYTE_SHIFT >> 1) >> BYTE_SHIFT),
        }
    }
}

/// The blocks that are aligned, of the column being filled and of the next.
#[inline(always)]
pub fn in_view(blocks: &[Vec<Block>; 2], placed: u8) -> [Range<usize>; 2] {
    /// The next column may have fewer empty rows, and so more blocks under the step.
    const MORE: usize = 3;
    let placed = usize::from(placed);
    [placed.min(blocks[0].len())..blocks[0].len(), 0..blocks[1].len().min(placed + MORE)]
}

/// The codes of the cells of a batch of borders.
pub struct Cells([[Codes; BATCH]; 2]);

/// Index `FIRST` is the lowest row in which a block can land. A row is under 64, and `% 64` tells
/// the compiler so.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Codes([u8; FIRST + 128]);
const FIRST: usize = 64;

impl Cells {
    pub const EMPTY: Cells =
        Cells([[Codes([EMPTY; _]); BATCH], [Codes([NOT_YET_FILLED; _]); BATCH]]);

    /// `classes` has the class of the group in each row of a border that has a cell.
    #[inline(always)]
    pub fn describe<V: Vector>(&mut self, index: usize, border: &Border, classes: [u8; 64]) {
        let (filled, mut in_run) = (border.cells[0] | border.cells[1], [0; 64]);
        V::fill(&mut in_run, !border.run_starts(), IN_RUN);
        let mut codes = from_fn(|row| classes[row] | in_run[row]);
        V::fill(&mut codes, !filled, EMPTY);
        let old = &mut self.0[0][index].0[FIRST - usize::from(border.top % 64)..];
        old[..64].copy_from_slice(&codes);
        old[64..128].fill(EMPTY);
        V::fill(&mut codes, !below(border.top), NOT_YET_FILLED);
        self.0[1][index].0[FIRST..][..64].copy_from_slice(&codes);
    }

    /// For each slack, the code beside the `nth` block in view of a column.
    #[inline(always)]
    pub fn beside(&self, is_next: usize, index: usize, nth: usize) -> &[u8; SLACKS] {
        self.0[is_next][index].0[FIRST + nth % 64..].first_chunk().expect("there is room to spare")
    }

    /// Aligns the blocks in view of one column. `visit` gets the totals before each block.
    #[inline(always)]
    pub fn totals<V: Vector>(
        &self,
        is_next: usize,
        blocks: &[Block],
        mut visit: impl FnMut(Totals),
    ) -> Totals {
        let mut best = [V::splat(IMPOSSIBLE).shift_lanes(0); BATCH / 2];
        for (nth, block) in blocks.iter().enumerate() {
            visit(Totals::of(best));
            let mut raised = best;
            for &price in block.prices.iter().take(block.gap) {
                for (best, raised) in best.iter_mut().zip(&mut raised) {
                    *raised = raised.shift_lanes(IMPOSSIBLE);
                    *best = best.max(raised.add(V::splat(price)));
                }
            }
            for (pair, best) in best.iter_mut().enumerate() {
                let mut codes = [0; LANES];
                codes[..SLACKS].copy_from_slice(self.beside(is_next, 2 * pair, nth));
                codes[SLACKS..].copy_from_slice(self.beside(is_next, 2 * pair + 1, nth));
                let earnings = V::look_up(&block.earnings, &codes);
                *best = best.add(V::load(&Row(from_fn(|lane| earnings[lane].into()))));
            }
        }
        Totals::of(best)
    }

    /// The value of each border's best alignments.
    #[inline(always)]
    pub fn align<V: Vector>(&self, blocks: &[Vec<Block>; 2], placed: u8) -> [i32; BATCH] {
        let mut values = [0; BATCH];
        for (is_next, view) in in_view(blocks, placed).into_iter().enumerate() {
            let blocks = &blocks[is_next][view];
            let totals = self.totals::<V>(is_next, blocks, |_| {});
            for (index, value) in values.iter_mut().enumerate() {
                let best =
                    totals.of_border(index).iter().fold(i16::MIN, |best, &total| best.max(total));
                let steps = i32::from(best) - ZERO * blocks.len() as i32;
                *value += steps * (SCALE as i32 * POINT / STEPS_A_UNIT);
            }
        }
        values
    }
}

/// For each border of a batch, the best total with each slack.
pub struct Totals([Row; BATCH / 2]);

impl Totals {
    #[inline(always)]
    fn of<V: Vector>([a, b, c, d]: [V; BATCH / 2]) -> Totals {
        Totals([a.store(), b.store(), c.store(), d.store()])
    }

    #[inline(always)]
    pub fn of_border(&self, index: usize) -> &[i16; SLACKS] {
        &self.0[index / 2].0.as_chunks().0[index % 2]
    }
}
