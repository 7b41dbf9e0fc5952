//! The learned estimate of the final score that a border leads to, in integer arithmetic.
//!
//! Each run adds up its rows of the table, and passes a gated share of the sum to the runs under
//! and over it. A matrix takes the runs of a group to the group. The groups are pooled twice,
//! plainly and times their sizes, and a small head reads the pool. The value of the border's best
//! alignments with the blocks to come is added to that.

pub mod alignment;
pub mod features;
pub mod fixed;
pub mod lookahead;
mod shape;
#[cfg(test)]
mod tests;
pub mod weights;

use crate::search::beam::border::Border;
use crate::search::model::pieces::Column;
use crate::search::simd::{LANES, Row, Vector, from_fn};
use features::{BATCH, Features, MOST_RUNS, RUN_INPUTS, SIZE_CAP, Summary, group_row, part};
use fixed::{GATE_ONE, ONE, OUTPUT_ONE, OUTPUT_SCALE, POOL_LIMIT, SIZED_ONE, Weights};
use lookahead::{Lookahead, Outlook, columns_left, far_row, farness};
use weights::at;

/// Values count this many steps to a point of score.
pub const POINT: i32 = 256;

/// The lanes of runs and of groups are clamped between 0 and these.
pub const RUN_LIMIT: f32 = 2.0;
pub const GROUP_LIMIT: f32 = 3.0;

/// What the network's output is added to: the largest groups in full, and most of the other open
/// ones. Without the second part, training settles on abandoning them.
#[inline(always)]
pub fn first_guess(border: &Border, summary: &Summary) -> i32 {
    let mut others: i32 = border.sizes.iter().map(|&size| i32::from(size)).sum();
    for (closed, largest) in summary.closed.into_iter().zip(border.largest) {
        others -= if closed { 0 } else { i32::from(largest) };
    }
    border.score() * POINT + others * (POINT * 3 / 4)
}

/// The memory in which a batch of borders is valued.
pub struct Batch {
    pub features: Features,
    runs: [Row; MOST_RUNS],
    /// By id: the sum of a group's runs, which is zero between batches.
    groups: [Row; 256],
    inputs: [[u8; LANES]; 256],
    /// For each border: the sum of its groups, plainly and times their sizes.
    pools: [[Row; 2]; BATCH],
}

impl Batch {
    pub fn new() -> Box<Batch> {
        let zero = Row::default();
        Box::new(Batch {
            features: Features::EMPTY,
            runs: [zero; _],
            groups: [zero; _],
            inputs: [[0; _]; _],
            pools: [[zero; 2]; _],
        })
    }
}

pub struct Network<'a> {
    weights: &'a Weights,
    lookahead: Lookahead,
    /// The outlooks of the first columns, once they are worked out. The last entry serves any other.
    columns: Vec<Option<Box<Outlook>>>,
    current: usize,
    /// The columns that it has been prepared for so far.
    visits: usize,
    head_bias: Row,
}

/// Each takes about 45 KB.
const COLUMNS_TO_REMEMBER: usize = 128;

impl<'a> Network<'a> {
    /// It serves one board.
    pub fn new(weights: &'a Weights) -> Network<'a> {
        let columns = vec![None; COLUMNS_TO_REMEMBER + 1];
        Network {
            weights,
            lookahead: Lookahead::default(),
            columns,
            current: 0,
            visits: 0,
            head_bias: Row::default(),
        }
    }

    /// Prepares to value borders whose next piece is in `column`.
    #[inline(always)]
    pub fn look_ahead<V: Vector>(&mut self, board: &[Column], column: usize) {
        // The bias also takes off what the digits of a pool of zeros give.
        let bias = V::load(&self.weights.rows[at::BIAS + columns_left(board, column)]);
        let bias = bias.add(far_row(self.weights, at::FAR_BIAS, farness(board, column)));
        self.head_bias = bias.sub(self.head(&pool_digits(&Row::default()))).store();
        self.visits += 1;
        // New memory costs more than working a column out a few times, so a short search keeps none.
        let is_kept = self.visits > 3 * board.len() && column < COLUMNS_TO_REMEMBER;
        self.current = if is_kept { column } else { COLUMNS_TO_REMEMBER };
        let outlook = &mut self.columns[self.current];
        if outlook.is_none() || !is_kept {
            let outlook = outlook.get_or_insert_with(Outlook::empty);
            self.lookahead.fill::<V>(self.weights, board, column, outlook);
        }
    }

    #[inline(always)]
    pub fn outlook(&self) -> &Outlook {
        self.columns[self.current].as_ref().expect("`look_ahead` comes first")
    }

    /// The table from one of its parts on.
    #[inline(always)]
    fn part(&self, first: usize) -> &[Row] {
        match first {
            ..part::SHAPE => &self.outlook().rows[first..],
            _ => &self.weights.rows[at::TABLE + first - part::GROUP..][..256],
        }
    }

    /// Adds each run to its group's sum.
    #[inline(always)]
    fn sum_runs<V: Vector>(&self, Batch { features, runs, groups, .. }: &mut Batch) {
        let (zero, limit) = (V::splat(0), V::splat((RUN_LIMIT * ONE) as i16));
        let (runs, [down, up]) = (&mut runs[..features.runs], &*self.weights.scans);
        let mut parts = [&[][..]; RUN_INPUTS];
        for (rows, first) in parts.iter_mut().zip(part::OF_RUN_INPUT) {
            *rows = self.part(first);
        }
        let mut carried = zero;
        for (run, stored) in runs.iter_mut().enumerate().rev() {
            let mut sum = zero;
            for (part, rows) in parts.iter().zip(&features.run_rows) {
                sum = sum.add(V::load(&part[usize::from(rows[run])]));
            }
            let (sum, [gate, add]) =
                (sum.add(carried), &down[usize::from(features.down_rows[run])]);
            *stored = sum.store();
            carried = sum.mul_fraction(V::load(gate)).add(V::load(add));
        }
        for ((stored, &row), &id) in runs.iter().zip(&features.up_rows).zip(features.run_groups()) {
            let (sum, [gate, add]) = (V::load(stored).add(carried), &up[usize::from(row)]);
            carried = sum.mul_fraction(V::load(gate)).add(V::load(add));
            let group = &mut groups[usize::from(id)];
            *group = V::load(group).add_saturating(sum.clamp(zero, limit)).store();
        }
    }

    /// Adds each group to its border's pools.
    #[inline(always)]
    fn pool_groups<V: Vector>(&self, borders: &[Border], batch: &mut Batch) {
        let Batch { features, groups, inputs, pools, .. } = batch;
        let (ids, rows, mix) = (features.group_ids(), self.part(part::GROUP), &self.weights.mix);
        for (&id, input) in ids.iter().zip(&mut *inputs) {
            *input = V::load(&std::mem::take(&mut groups[usize::from(id)])).to_bytes();
        }
        // The sums run on from border to border and wrap, so that no branch ends a border.
        let mut running = [V::splat(0); 2];
        for (ids, [a, b]) in ids.chunks(2).zip(inputs.as_chunks().0) {
            let mixed = mix.times::<V>([a, b]);
            for (mixed, &id) in mixed.into_iter().zip(ids) {
                let group = mixed.add(V::load(&rows[usize::from(features.row_of_group(id))]));
                running = pooled(running, group, features.sizes[usize::from(id)]);
                pools[usize::from(id / 32) % BATCH] = [running[0].store(), running[1].store()];
            }
        }
        let mut before = [V::splat(0); 2];
        for (index, (border, summary)) in borders.iter().zip(&features.summaries).enumerate() {
            let after = if border.open == 0 {
                before
            } else {
                [V::load(&pools[index][0]), V::load(&pools[index][1])]
            };
            let step = V::load(&self.part(part::SLACK)[summary.slack_row])
                .add(V::load(&self.part(part::TOP)[summary.top_row]));
            let mut own = [after[0].sub(before[0]).add(step), after[1].sub(before[1])];
            before = after;
            for colour in (0..2).filter(|&colour| summary.closed[colour]) {
                let size = border.largest[colour].min(SIZE_CAP) as u8;
                own = pooled(
                    own,
                    V::load(&rows[usize::from(group_row(colour as u8, 2, size))]),
                    size,
                );
            }
            pools[index] = [own[0].store(), own[1].store()];
        }
    }

    /// The head's matrix times a pool. A matrix reads 32 as 1, so the digits count 8 and 1/16 times.
    #[inline(always)]
    fn head<V: Vector>(&self, [high, low]: &[[u8; LANES]; 2]) -> V {
        let [high, low] = self.weights.head_in.times::<V>([high, low]);
        let twice = high.add(high);
        let four_times = twice.add(twice);
        four_times.add(four_times).add(low.mul_fraction(V::splat((GATE_ONE / 16.0) as i16)))
    }

    /// For each border that `batch` describes: its score so far plus what is to come, less a
    /// constant that is the same for the whole beam. The share `doubt` of the head's output is left out.
    #[inline(always)]
    pub fn values<V: Vector>(
        &self,
        borders: &[Border],
        batch: &mut Batch,
        doubt: f32,
    ) -> [i32; BATCH] {
        self.sum_runs::<V>(batch);
        self.pool_groups::<V>(borders, batch);
        for ([plain, _], digits) in
            batch.pools.iter().zip(batch.inputs.as_chunks_mut().0).take(borders.len())
        {
            *digits = pool_digits(plain);
        }
        let mut values =
            batch.features.cells.align::<V>(&self.outlook().blocks, batch.features.placed);
        for (index, (value, border)) in values.iter_mut().zip(borders).enumerate() {
            let head =
                self.head::<V>(&batch.inputs.as_chunks().0[index]).add(V::load(&self.head_bias));
            let [plain, sized] = &batch.pools[index];
            let units =
                [head.clamp(V::splat(0), V::splat(i16::MAX)), V::load(plain), V::load(sized)];
            let output = V::dot(units, &self.weights.outputs)
                / ((ONE * OUTPUT_ONE / OUTPUT_SCALE) as i32 / POINT);
            let output = (output as f32 * (1.0 - doubt)) as i32;
            *value += first_guess(border, &batch.features.summaries[index]) + output;
        }
        values
    }
}

/// Each lane plus `POOL_LIMIT`, as a high and a low digit. One alone would blur values by a point.
#[inline(always)]
fn pool_digits(pool: &Row) -> [[u8; LANES]; 2] {
    const LIMIT: i16 = (POOL_LIMIT * ONE) as i16;
    let raised: [i16; LANES] = from_fn(|i| pool.0[i].clamp(-LIMIT, LIMIT - 1) + LIMIT);
    [from_fn(|i| (raised[i] >> 7) as u8), from_fn(|i| (raised[i] & 127) as u8)]
}

/// The plain and the sized pool, with one more group.
#[inline(always)]
fn pooled<V: Vector>([plain, sized]: [V; 2], group: V, size: u8) -> [V; 2] {
    const BLOCK: i16 = (GATE_ONE * SIZED_ONE / ONE) as i16;
    let group = group.clamp(V::splat(0), V::splat((GROUP_LIMIT * ONE) as i16));
    [plain.add(group), sized.add(group.mul_fraction(V::splat(BLOCK * i16::from(size))))]
}
