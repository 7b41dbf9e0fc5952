//! The alignments in floats. The integer network chooses them, so each is a plain sum.

use super::table::Outputs;
use optimiser::search::network::alignment::{Block, LIMIT, MOST_GAP, SCALE, SLACKS, in_view};
use optimiser::search::network::features::{BATCH, Features};
use optimiser::search::simd::Vector;

/// Adds to each border's value its best alignments, and to `d_outputs` their gradient times its pull.
#[inline(always)]
pub fn add<V: Vector>(
    features: &Features,
    blocks: &[Vec<Block>; 2],
    outputs: [&Outputs; 2],
    pulls: &[f32],
    values: &mut [f32],
    d_outputs: [&mut Outputs; 2],
) {
    let mut before = Vec::with_capacity(64);
    for (is_next, view) in in_view(blocks, features.placed).into_iter().enumerate() {
        let blocks = &blocks[is_next][view.clone()];
        let outputs = &outputs[is_next].blocks[view.clone()];
        let d_outputs = &mut d_outputs[is_next].blocks[view];
        before.clear();
        let totals = features.cells.totals::<V>(
            is_next,
            blocks,
            #[inline(always)]
            |totals| before.push(totals),
        );
        let best_slack =
            |index| (0..SLACKS).min_by_key(|&slack| -totals.of_border(index)[slack]).unwrap_or(0);
        let mut slacks: [usize; BATCH] = std::array::from_fn(best_slack);
        for (nth, block) in blocks.iter().enumerate().rev() {
            let ([earnings, prices], d_block) =
                ([is_next, 2].map(|row| &outputs[nth][row].0), &mut d_outputs[nth]);
            for (index, (slack, pull)) in slacks.iter_mut().zip(pulls).enumerate() {
                let code = usize::from(features.cells.beside(is_next, index, nth)[*slack]);
                values[index] += SCALE * earnings[code].clamp(-LIMIT, LIMIT);
                d_block[is_next].0[code] +=
                    if earnings[code].abs() < LIMIT { SCALE * pull } else { 0.0 };

                let gap = best_gap(block, before[nth].of_border(index), *slack);
                let (price, scale) =
                    (MOST_GAP * is_next + gap.max(1) - 1, if gap > 0 { SCALE } else { 0.0 });
                values[index] += scale * prices[price];
                d_block[2].0[price] += scale * pull;
                *slack -= gap;
            }
        }
    }
}

/// The empty rows under a block that lands with `slack`, given the totals before it.
#[inline(always)]
fn best_gap(block: &Block, before: &[i16; SLACKS], slack: usize) -> usize {
    let (mut best, mut total) = (0, before[slack]);
    for gap in 1..=block.gap.min(slack) {
        let raised = before[slack - gap] + block.prices[gap - 1];
        best = if raised > total { gap } else { best };
        total = total.max(raised);
    }
    best
}
