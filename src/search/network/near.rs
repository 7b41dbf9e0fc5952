//! The network's view of the next few blocks, for the runs near the step.
//!
//! The lookahead does not know which blocks of a column have landed already. This small layer
//! does. It is worked out once a step, and the whole beam shares it.

use super::features::part;
use super::fixed::Weights;
use super::lookahead::{KINDS, Outlook};
pub use super::shape::near::*;
use super::weights::at;
use crate::search::simd::{LANES, Row, Vector};

/// The rows of the `PLACE` part during a step: its fixed rows for runs of one cell, and again for longer ones.
pub const PLACES: usize = 2 * (part::BELOW - part::PLACE);

/// A place's row before the near view adds to it.
#[inline(always)]
pub fn fixed_row(weights: &Weights, place: usize) -> &Row {
    &weights.rows[at::TABLE + part::PLACE - part::GROUP + place % (PLACES / 2)]
}

/// Calls `visit` with each input that is set in `row`. `kinds` has the blocks that are still to land.
#[inline(always)]
pub fn inputs(kinds: &[usize], row: usize, mut visit: impl FnMut(usize)) {
    visit(row);
    let mut dots = 0;
    for (block, kind) in kinds.iter().enumerate().take(row + OVER) {
        dots += kind / 2;
        // A block can rise by about the dots between the step and itself.
        if block + dots + 1 >= row {
            visit(ROWS + (row + OVER - 1 - block) * KINDS + kind);
        }
    }
}

/// The places to which an output of a row is added: one for each way that a run can be linked.
#[inline(always)]
pub fn places(row: usize, output: usize) -> [usize; 4] {
    let (is_long, colour, is_new) = (output / 2, output % 2, usize::from(row == 0));
    let first = 128 * is_long + 16 * colour + 8 * is_new + row.saturating_sub(1);
    [first, first + 32, first + 64, first + 96]
}

/// Writes the rows of the `PLACE` part that change with the step.
#[inline(always)]
pub fn fill<V: Vector>(
    weights: &Weights,
    outlook: &Outlook,
    placed: usize,
    table: &mut [Row; PLACES],
) {
    let kinds = &outlook.kinds[placed..];
    let mut hidden = [[[0; LANES]; HIDDEN_ROWS]; ROWS];
    for (row, hidden) in hidden.iter_mut().enumerate() {
        let [low, high] = &outlook.near[(placed + row).saturating_sub(1)];
        let mut sums = [V::load(low), V::load(high)];
        inputs(
            kinds,
            row,
            #[inline(always)]
            |input| {
                let rows = &weights.rows[at::NEAR_IN + input * HIDDEN_ROWS..][..HIDDEN_ROWS];
                sums = [sums[0].add(V::load(&rows[0])), sums[1].add(V::load(&rows[1]))];
            },
        );
        *hidden = [sums[0].to_bytes(), sums[1].to_bytes()];
    }
    for output in 0..OUTPUT_ROWS {
        for (pair, [a, b]) in hidden.as_chunks().0.iter().enumerate() {
            let low = weights.near_out[output].times::<V>([&a[0], &b[0]]);
            let high = weights.near_out[OUTPUT_ROWS + output].times::<V>([&a[1], &b[1]]);
            for half in 0..2 {
                for place in places(2 * pair + half, output) {
                    table[place] =
                        V::load(fixed_row(weights, place)).add(low[half]).add(high[half]).store();
                }
            }
        }
    }
}
