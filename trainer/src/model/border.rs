//! The runs, scans, groups and head in floats, for a batch of borders.

use super::dense::Dense;
use super::table::HEAD_BIAS;
use super::{BYTE_LIMIT, Model};
use crate::lanes::{Lanes, ZERO, vectorised};
use optimiser::search::beam::border::Border;
use optimiser::search::network::features::{
    BATCH, Features, MOST_RUNS, SCAN_ROWS, SIZE_CAP, group_row, part,
};
use optimiser::search::network::fixed::{OUTPUT_SCALE, POOL_LIMIT, SIZED_SCALE};
use optimiser::search::network::weights::at;
use optimiser::search::network::{GROUP_LIMIT, POINT, RUN_LIMIT, first_guess};

pub const MIX: Dense<1, 1> = Dense(at::MIX);
pub const HEAD_IN: Dense<1, 1> = Dense(at::HEAD_IN);

/// An open group, or a largest one that has ended.
struct Group {
    border: usize,
    row: usize,
    size: f32,
}

/// The units of a batch before their clamps, which the backward pass needs.
#[derive(Default)]
pub struct Units {
    /// Each run after the scan down, and after the scan up.
    down: Vec<Lanes>,
    up: Vec<Lanes>,
    /// The open groups come first.
    groups: Vec<Group>,
    /// For each run, its group's place in that list.
    owners: Vec<usize>,
    run_sums: Vec<[Lanes; 1]>,
    mixed: Vec<[Lanes; 1]>,
    pools: [[Lanes; 1]; BATCH],
    sized_pools: [Lanes; BATCH],
    heads: [[Lanes; 1]; BATCH],
    d_runs: Vec<Lanes>,
    d_mixed: Vec<[Lanes; 1]>,
    d_run_sums: Vec<[Lanes; 1]>,
}

/// The rows of the table that a run adds up.
#[inline(always)]
fn rows_of_run(features: &Features, run: usize) -> impl Iterator<Item = usize> {
    let firsts = part::OF_RUN_INPUT.into_iter();
    firsts
        .zip(&features.run_rows)
        .map(move |(first, rows)| first + usize::from(rows[run % MOST_RUNS]))
}

/// The rows of a run's gate and addend in a scan, unless it is the last run of its border.
#[inline(always)]
fn scan_rows(first: usize, row: u8) -> Option<[usize; 2]> {
    (usize::from(row) < SCAN_ROWS)
        .then_some([first + usize::from(row), first + SCAN_ROWS + usize::from(row)])
}

/// What a run with this sum passes to the next.
#[inline(always)]
fn pass_on(table: &[Lanes], rows: Option<[usize; 2]>, sum: Lanes) -> Lanes {
    match rows {
        Some([gate, add]) => sum * table[gate] + table[add],
        None => ZERO,
    }
}

/// The gradient of that sum, given that of what it passed on.
#[inline(always)]
fn pass_back(
    table: &[Lanes],
    rows: Option<[usize; 2]>,
    sum: Lanes,
    d_passed: Lanes,
    d_table: &mut [Lanes],
) -> Lanes {
    let Some([gate, add]) = rows else { return ZERO };
    d_table[gate] += d_passed * sum;
    d_table[add] += d_passed;
    d_passed * table[gate]
}

impl Units {
    fn list_groups(&mut self, borders: &[Border], features: &Features) {
        let mut places = [0; 256];
        self.groups.clear();
        for (place, &id) in features.group_ids().iter().enumerate() {
            places[usize::from(id)] = place;
            let (row, size) = (features.row_of_group(id), features.sizes[usize::from(id)]);
            self.groups.push(Group {
                border: usize::from(id / 32),
                row: part::GROUP + usize::from(row),
                size: size.into(),
            });
        }
        self.owners.clear();
        self.owners.extend(features.run_groups().iter().map(|&id| places[usize::from(id)]));
        for (index, (border, summary)) in borders.iter().zip(&features.summaries).enumerate() {
            for colour in (0..2).filter(|&colour| summary.closed[colour]) {
                let size = border.largest[colour].min(SIZE_CAP) as u8;
                let row = part::GROUP + usize::from(group_row(colour as u8, 2, size));
                self.groups.push(Group { border: index, row, size: size.into() });
            }
        }
    }

    /// Each border's value in points, without its alignments.
    pub fn forward(
        &mut self,
        model: &Model,
        table: &[Lanes],
        borders: &[Border],
        features: &Features,
    ) -> [f32; BATCH] {
        self.list_groups(borders, features);
        for list in [&mut self.down, &mut self.up, &mut self.d_runs] {
            list.resize(MOST_RUNS, ZERO);
        }
        for list in [&mut self.run_sums, &mut self.mixed, &mut self.d_mixed, &mut self.d_run_sums] {
            list.resize(self.groups.len(), [ZERO]);
            bytemuck::fill_zeroes(list);
        }
        vectorised(
            #[inline(always)]
            || {
                self.scan(table, features);
                self.pool(model, table, features);
                let [head_out, pool_out, sized_out] =
                    model.weights[at::HEAD_OUT..].as_chunks().0[0];
                let mut values = [0.0; BATCH];
                for (index, border) in borders.iter().enumerate() {
                    let unsized_part = self.heads[index][0].clamp(0.0, f32::MAX) * head_out
                        + self.pools[index][0] * pool_out;
                    let output = unsized_part * OUTPUT_SCALE
                        + self.sized_pools[index] * sized_out * SIZED_SCALE;
                    values[index] = first_guess(border, &features.summaries[index]) as f32
                        / POINT as f32
                        + output.sum();
                }
                values
            },
        )
    }

    #[inline(always)]
    fn scan(&mut self, table: &[Lanes], features: &Features) {
        let mut passed = ZERO;
        for run in (0..features.runs).rev() {
            let mut sum = ZERO;
            for row in rows_of_run(features, run) {
                sum += table[row];
            }
            sum += passed;
            self.down[run] = sum;
            passed = pass_on(table, scan_rows(part::DOWN_GATE, features.down_rows[run]), sum);
        }
        for (run, &owner) in self.owners.iter().enumerate() {
            let sum = self.down[run] + passed;
            self.up[run] = sum;
            self.run_sums[owner][0] += sum.clamp(0.0, RUN_LIMIT);
            passed = pass_on(table, scan_rows(part::UP_GATE, features.up_rows[run]), sum);
        }
    }

    #[inline(always)]
    fn pool(&mut self, model: &Model, table: &[Lanes], features: &Features) {
        for [sum] in &mut self.run_sums {
            *sum = sum.clamp(0.0, BYTE_LIMIT);
        }
        MIX.forward(model, &self.run_sums, &mut self.mixed);
        for (index, summary) in features.summaries.iter().enumerate() {
            self.pools[index] =
                [table[part::SLACK + summary.slack_row] + table[part::TOP + summary.top_row]];
            (self.sized_pools[index], self.heads[index]) = (ZERO, [table[HEAD_BIAS]]);
        }
        for (group, [mixed]) in self.groups.iter().zip(&mut self.mixed) {
            *mixed += table[group.row];
            let units = mixed.clamp(0.0, GROUP_LIMIT);
            self.pools[group.border][0] += units;
            self.sized_pools[group.border] += units * group.size;
        }
        HEAD_IN.forward(model, &self.head_inputs(), &mut self.heads);
    }

    #[inline(always)]
    fn head_inputs(&self) -> [[Lanes; 1]; BATCH] {
        let mut inputs = self.pools;
        for [input] in &mut inputs {
            *input = input.clamp(-POOL_LIMIT, POOL_LIMIT);
        }
        inputs
    }

    /// Adds the gradient of each value of the last forward pass, times its pull.
    pub fn backward(
        &mut self,
        model: &Model,
        table: &[Lanes],
        features: &Features,
        pulls: &[f32],
        d_table: &mut [Lanes],
        d_weights: &mut [Lanes],
    ) {
        vectorised(
            #[inline(always)]
            || {
                let [head_out, pool_out, sized_out] =
                    model.weights[at::HEAD_OUT..].as_chunks().0[0];
                let [mut d_heads, mut d_pools] = [[[ZERO]; BATCH]; 2];
                for (index, &pull) in pulls.iter().enumerate() {
                    let [head] = self.heads[index];
                    d_weights[at::HEAD_OUT] += head.clamp(0.0, f32::MAX) * (pull * OUTPUT_SCALE);
                    d_weights[at::POOL_OUT] += self.pools[index][0] * (pull * OUTPUT_SCALE);
                    d_weights[at::SIZED_OUT] += self.sized_pools[index] * (pull * SIZED_SCALE);
                    d_heads[index] =
                        [(head_out * (pull * OUTPUT_SCALE)).through_clamp(head, 0.0, f32::MAX)];
                    d_table[HEAD_BIAS] += d_heads[index][0];
                }
                HEAD_IN.backward(model, &self.head_inputs(), &d_heads, &mut d_pools, d_weights);
                for (index, (&pull, summary)) in pulls.iter().zip(&features.summaries).enumerate() {
                    let through_head = d_pools[index][0].through_clamp(
                        self.pools[index][0],
                        -POOL_LIMIT,
                        POOL_LIMIT,
                    );
                    let d_pool = through_head + pool_out * (pull * OUTPUT_SCALE);
                    d_table[part::SLACK + summary.slack_row] += d_pool;
                    d_table[part::TOP + summary.top_row] += d_pool;
                    d_pools[index] = [d_pool];
                }
                for (place, group) in self.groups.iter().enumerate() {
                    let d_units = d_pools[group.border][0]
                        + sized_out * (pulls[group.border] * SIZED_SCALE * group.size);
                    let d_mixed = d_units.through_clamp(self.mixed[place][0], 0.0, GROUP_LIMIT);
                    d_table[group.row] += d_mixed;
                    self.d_mixed[place] = [d_mixed];
                }
                MIX.backward(model, &self.run_sums, &self.d_mixed, &mut self.d_run_sums, d_weights);
                for ([d_sum], &[sum]) in self.d_run_sums.iter_mut().zip(&self.run_sums) {
                    *d_sum = d_sum.through_clamp(sum, 0.0, BYTE_LIMIT);
                }
                self.scan_back(table, features, d_table);
            },
        );
    }

    #[inline(always)]
    fn scan_back(&mut self, table: &[Lanes], features: &Features, d_table: &mut [Lanes]) {
        let mut d_sum = ZERO;
        for (run, &owner) in self.owners.iter().enumerate().rev() {
            let rows = scan_rows(part::UP_GATE, features.up_rows[run]);
            let d_own = self.d_run_sums[owner][0].through_clamp(self.up[run], 0.0, RUN_LIMIT);
            d_sum = d_own + pass_back(table, rows, self.up[run], d_sum, d_table);
            self.d_runs[run] = d_sum;
        }
        for run in 0..features.runs {
            let rows = scan_rows(part::DOWN_GATE, features.down_rows[run]);
            d_sum = self.d_runs[run] + pass_back(table, rows, self.down[run], d_sum, d_table);
            for row in rows_of_run(features, run) {
                d_table[row] += d_sum;
            }
        }
    }
}
