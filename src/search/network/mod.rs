//! The learned estimate of the final score that a border leads to, in 16-bit arithmetic.
//!
//! Each run adds up its rows of the table, and passes a gated share of the sum to the runs under
//! and over it. A matrix takes the runs of a group to the group. The groups are pooled twice,
//! plainly and times their sizes, and a small head reads the pool.

pub mod features;
pub mod lookahead;
pub mod weights;

use crate::search::beam::border::{Border, SLOTS};
use crate::search::model::pieces::Column;
use crate::search::simd::{LANES, Row, Vector, from_fn, set_bits};
use features::{Features, SIZE_CAP, part};
use lookahead::{Lookahead, columns_left};
use weights::{Floats, at};

/// Values count this many steps to a point of score.
pub const POINT: i32 = 256;

/// The lanes of runs and of groups are clamped between 0 and these.
const RUN_LIMIT: f32 = 2.0;
const GROUP_LIMIT: f32 = 3.0;
/// Points for a unit of output, and for a unit of the sized pool. They keep weights near 1.
const OUTPUT_SCALE: f32 = 8.0;
const SIZED_SCALE: f32 = 0.25;

/// Fixed-point units: of sums, of gates, of the weights that multiply sums, and of the sized pool.
const ONE: f32 = 1024.0;
const GATE_ONE: f32 = 32768.0;
const WEIGHT_ONE: f32 = 2048.0;
const SIZED_ONE: f32 = 4.0;

/// Long enough for any byte to index any part without a bounds check.
const TABLE_ROWS: usize = part::COUNT + 256;

#[inline(always)]
fn quantise(row: &Floats, scale: f32) -> Row {
    // Adding 1.5 × 2^23 leaves the rounded integer in the low bits. Unlike a cast, it vectorises.
    Row(from_fn(|i| ((row[i] * scale).clamp(-32767.0, 32767.0) + 12_582_912.0).to_bits() as i16))
}

/// A square matrix: for each pair of inputs, every output's two weights, as `narrow` orders them.
struct Matrix([[Row; 2]; LANES / 2]);

impl Matrix {
    fn new(rows: &[Floats]) -> Matrix {
        let weights = |pair: usize, half: usize| {
            from_fn(|i| rows[2 * pair + i % 2][i / 8 * 8 + 4 * half + i / 2 % 4])
        };
        Matrix(from_fn(|pair| from_fn(|half| quantise(&weights(pair, half), WEIGHT_ONE))))
    }

    #[inline(always)]
    fn times<V: Vector>(&self, input: &Row) -> V {
        let (mut low, mut high) = (V::splat(0), V::splat(0));
        for (&pair, weights) in input.0.as_chunks().0.iter().zip(&self.0) {
            low = low.add_products(V::splat_pair(pair), V::load(&weights[0]));
            high = high.add_products(V::splat_pair(pair), V::load(&weights[1]));
        }
        low.narrow(high)
    }
}

/// Memory that [`Network::value`] reuses. It leaves the groups at zero.
pub struct Scratch {
    runs: [Row; 64],
    groups: [Row; 2 * SLOTS],
}

impl Default for Scratch {
    fn default() -> Self {
        Self::new()
    }
}

impl Scratch {
    pub fn new() -> Scratch {
        Scratch { runs: [Row::default(); 64], groups: [Row::default(); 2 * SLOTS] }
    }
}

/// What the network's output is added to: the largest groups in full, and most of the other open
/// ones. Without the second part, training settles on abandoning them.
#[inline(always)]
fn first_guess(border: &Border, features: &Features) -> i32 {
    let mut others: i32 = border.sizes.iter().map(|&size| i32::from(size)).sum();
    for (closed, largest) in features.closed_rows.into_iter().zip(border.largest) {
        others -= if closed.is_none() { i32::from(largest) } else { 0 };
    }
    border.score() * POINT + others * (POINT * 3 / 4)
}

pub struct Network {
    lookahead: Lookahead,
    /// For the first columns: their own rows of the table, once they are worked out.
    seen: Vec<Vec<Row>>,
    table: Box<[Row; TABLE_ROWS]>,
    mix: Matrix,
    head_in: Matrix,
    head_bias: Row,
    head_out: Row,
    pool_out: Row,
    sized_out: Row,
}

impl Network {
    /// It serves one board, of `cols` columns.
    pub fn new(cols: usize) -> Network {
        /// Each takes 39 KB.
        const COLUMNS_TO_REMEMBER: usize = 128;
        let weights = weights::trained();
        let mut table = Box::new([Row::default(); TABLE_ROWS]);
        for row in part::SHAPE..part::COUNT {
            let is_gate =
                matches!(row, part::DOWN_GATE..part::DOWN_ADD | part::UP_GATE..part::UP_ADD);
            table[row] = quantise(
                &weights[at::TABLE + row - part::GROUP],
                if is_gate { GATE_ONE } else { ONE },
            );
        }
        Network {
            lookahead: Lookahead::default(),
            seen: vec![Vec::new(); cols.min(COLUMNS_TO_REMEMBER)],
            table,
            mix: Matrix::new(&weights[at::MIX..]),
            head_in: Matrix::new(&weights[at::HEAD_IN..]),
            head_bias: Row::default(),
            head_out: quantise(&weights[at::HEAD_OUT], WEIGHT_ONE),
            pool_out: quantise(&weights[at::POOL_OUT], WEIGHT_ONE),
            sized_out: quantise(
                &weights[at::SIZED_OUT],
                SIZED_SCALE / OUTPUT_SCALE * WEIGHT_ONE * ONE / SIZED_ONE,
            ),
        }
    }

    /// Prepares to value borders whose next piece is in `column`.
    #[inline(always)]
    pub fn look_ahead(&mut self, board: &[Column], column: usize) {
        let (weights, table) = (weights::trained(), &mut self.table);
        self.head_bias = quantise(&weights[at::BIAS + columns_left(board, column)], ONE);
        if let Some(rows) = self.seen.get(column).filter(|rows| !rows.is_empty()) {
            return table[..part::SHAPE].copy_from_slice(rows);
        }
        self.lookahead.table(
            weights,
            board,
            column,
            #[inline(always)]
            |row, values| table[row] = quantise(values, ONE),
        );
        if let Some(rows) = self.seen.get_mut(column) {
            *rows = table[..part::SHAPE].to_vec();
        }
    }

    #[inline(always)]
    fn row<V: Vector>(&self, part: usize, index: u8) -> V {
        V::load(&self.table[part + usize::from(index)])
    }

    /// Adds each run to its group's sum in `scratch`.
    #[inline(always)]
    fn sum_runs<V: Vector>(&self, features: &Features, scratch: &mut Scratch) {
        let (zero, limit, runs) =
            (V::splat(0), V::splat((RUN_LIMIT * ONE) as i16), features.runs.min(64));
        let mut carried = zero;
        for run in (0..runs).rev() {
            let mut sum = zero;
            for (part, rows) in part::OF_RUN_INPUT.into_iter().zip(&features.run_rows) {
                sum = sum.add(self.row(part, rows[run]));
            }
            let (sum, scan) = (sum.add_saturating(carried), features.scan_rows[run]);
            scratch.runs[run] = sum.store();
            carried = sum
                .mul_fraction(self.row(part::DOWN_GATE, scan))
                .add_saturating(self.row(part::DOWN_ADD, scan));
        }
        carried = zero;
        for run in 0..runs {
            let (sum, scan) =
                (V::load(&scratch.runs[run]).add_saturating(carried), features.scan_rows[run]);
            carried = sum
                .mul_fraction(self.row(part::UP_GATE, scan))
                .add_saturating(self.row(part::UP_ADD, scan));
            let group = &mut scratch.groups[usize::from(features.run_slots[run]) % (2 * SLOTS)];
            *group = V::load(group).add_saturating(sum.clamp(zero, limit)).store();
        }
    }

    /// The score so far plus what is to come, less a constant that is the same for the whole beam.
    #[inline(always)]
    pub fn value<V: Vector>(
        &self,
        border: &Border,
        features: &Features,
        scratch: &mut Scratch,
    ) -> i32 {
        self.sum_runs::<V>(features, scratch);
        let [slack, top] = features.step_rows;
        let zero = V::splat(0);
        let mut pools = Pools {
            plain: V::load(&self.table[slack]).add(V::load(&self.table[top])),
            sized: zero,
        };
        for slot in set_bits(u64::from(border.open)).map(|slot| slot % (2 * SLOTS)) {
            let runs: V = self.mix.times(&scratch.groups[slot]);
            scratch.groups[slot] = Row::default();
            pools.add(
                runs.add_saturating(self.row(part::GROUP, features.group_rows[slot])),
                border.sizes[slot],
            );
        }
        for (closed, size) in features.closed_rows.into_iter().zip(border.largest) {
            if let Some(closed) = closed {
                pools.add(self.row(part::GROUP, closed), size);
            }
        }

        let head =
            self.head_in.times::<V>(&pools.plain.store()).add_saturating(V::load(&self.head_bias));
        let sums = zero
            .add_products(head.clamp(zero, V::splat(i16::MAX)), V::load(&self.head_out))
            .add_products(pools.plain, V::load(&self.pool_out))
            .add_products(pools.sized, V::load(&self.sized_out));
        let output = sums.sums().into_iter().fold(0, i32::wrapping_add);
        first_guess(border, features) + output / ((ONE * WEIGHT_ONE / OUTPUT_SCALE) as i32 / POINT)
    }
}

struct Pools<V> {
    plain: V,
    sized: V,
}

impl<V: Vector> Pools<V> {
    #[inline(always)]
    fn add(&mut self, group: V, size: u16) {
        const BLOCK: i16 = (GATE_ONE * SIZED_ONE / ONE) as i16;
        let group = group.clamp(V::splat(0), V::splat((GROUP_LIMIT * ONE) as i16));
        self.plain = self.plain.add_saturating(group);
        self.sized = self
            .sized
            .add_saturating(group.mul_fraction(V::splat(BLOCK * size.min(SIZE_CAP) as i16)));
    }
}
