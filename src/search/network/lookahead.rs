//! The network's view of the columns that are still to be placed.
//!
//! It does not depend on the border, so it is worked out once a column and the whole beam shares
//! it. That is what lets this part be far larger than the rest of the network.

use super::features::{ROLES, SIZE_BUCKETS, part};
use super::weights::{Floats, add_scaled, at};
use crate::search::model::pieces::Column;
use crate::search::simd::{LANES, set_bits};

/// The columns that the first layer sees. The second sees one more.
const DEPTH: usize = 2;
/// The blocks in view under and over a row. Blocks land above their packed height, never below.
const UNDER: usize = 10;
const OVER: usize = 4;
const WINDOW: usize = UNDER + 1 + OVER;
/// A block is one of two colours over a gap of 0, 1, 2 or more dots. Other cells add nothing.
const KINDS: usize = 8;
const HEIGHTS: usize = 33;

/// Beyond this many columns from the end, all look alike.
pub const HORIZON: usize = 49;
/// The numbers of columns left at which stages begin, after the first.
const STAGE_STARTS: [usize; 15] = [1, 2, 3, 4, 5, 7, 9, 12, 16, 21, 27, 34, 41, 45, 48];
pub const STAGES: usize = STAGE_STARTS.len() + 1;

const HEIGHT_INPUTS: usize = DEPTH * WINDOW * KINDS;
const ROW_INPUTS: usize = HEIGHT_INPUTS + DEPTH * HEIGHTS;
const STAGE_INPUTS: usize = ROW_INPUTS + 64;
pub const INPUTS: usize = STAGE_INPUTS + STAGES + 1;
pub const HIDDEN_ROWS: usize = 3;
pub const HIDDEN: usize = HIDDEN_ROWS * LANES;
/// The second layer sees three rows in each of two columns.
pub const TAPS: usize = 6;
/// For the old and the new column of a border: a run's start and end, in each colour.
pub const OUTPUT_ROWS: usize = 8;

type Hidden = [Floats; HIDDEN_ROWS];

/// The columns left after this one. The network has seen no board wider than the contest's, so
/// the whole middle of a wider one looks like the middle of that.
pub fn columns_left(board: &[Column], column: usize) -> usize {
    (board.len() - 1 - column).min(HORIZON.saturating_sub(column).max(HORIZON / 2))
}

fn stage(board: &[Column], column: usize) -> usize {
    match column < board.len() {
        true => STAGE_STARTS.partition_point(|&start| start <= columns_left(board, column)),
        false => STAGES,
    }
}

/// The kind of each block of a column, lowest first.
fn kinds(&[o, x]: &Column) -> Vec<usize> {
    let mut top = 0;
    let kind = |row: usize| {
        let gap = row - std::mem::replace(&mut top, row + 1);
        2 * gap.min(3) + (x >> row & 1) as usize
    };
    set_bits(o | x).map(kind).collect()
}

/// Adds `scale` times the `N` rows of weights from `first` on.
#[inline(always)]
fn add_rows<const N: usize>(sums: &mut [Floats; N], weights: &[Floats], first: usize, scale: f32) {
    for (sum, row) in sums.iter_mut().zip(&weights[first..first + N]) {
        add_scaled(sum, row, scale);
    }
}

/// A layer's units after the rectifier. Most are zero, and the next layer skips those.
#[derive(Clone, Copy)]
struct Units {
    values: Hidden,
    active: [u64; HIDDEN_ROWS],
}

impl Units {
    #[inline(always)]
    fn rectify(sums: &Hidden) -> Units {
        let mut units = Units { values: *sums, active: [0; HIDDEN_ROWS] };
        for (values, active) in units.values.iter_mut().zip(&mut units.active) {
            for (lane, value) in values.iter_mut().enumerate() {
                *active |= u64::from(*value > 0.0) << lane;
                *value = if *value > 0.0 { *value } else { 0.0 };
            }
        }
        units
    }

    /// Adds each unit times its own rows of weights, which lie `stride` apart.
    #[inline(always)]
    fn feed<const N: usize>(
        &self,
        sums: &mut [Floats; N],
        weights: &[Floats],
        first: usize,
        stride: usize,
    ) {
        for row in 0..HIDDEN_ROWS {
            for lane in set_bits(self.active[row]) {
                add_rows(
                    sums,
                    weights,
                    first + (row * LANES + lane) * stride,
                    self.values[row][lane % LANES],
                );
            }
        }
    }
}

/// For each row, the first layer's view of the columns from `column` on, packed down to the floor.
#[inline(always)]
fn first_layer(weights: &[Floats], board: &[Column], column: usize, rows: usize) -> Vec<Units> {
    let ahead: Vec<Vec<usize>> = board.iter().skip(column).take(DEPTH).map(kinds).collect();
    let input = |index: usize| at::LOOKAHEAD_IN + index * HIDDEN_ROWS;
    let mut common = [[0.0; LANES]; HIDDEN_ROWS];
    add_rows(&mut common, weights, input(STAGE_INPUTS + stage(board, column)), 1.0);
    for (depth, kinds) in ahead.iter().enumerate() {
        add_rows(
            &mut common,
            weights,
            input(HEIGHT_INPUTS + depth * HEIGHTS + kinds.len() / 2),
            1.0,
        );
    }
    let mut layer = Vec::with_capacity(rows);
    for row in 0..rows {
        let mut sums = common;
        add_rows(&mut sums, weights, input(ROW_INPUTS + row), 1.0);
        for (depth, kinds) in ahead.iter().enumerate() {
            for (block, kind) in
                kinds.iter().enumerate().take(row + OVER + 1).skip(row.saturating_sub(UNDER))
            {
                add_rows(
                    &mut sums,
                    weights,
                    input((depth * WINDOW + block + UNDER - row) * KINDS + kind),
                    1.0,
                );
            }
        }
        layer.push(Units::rectify(&sums));
    }
    layer
}

/// The second layer, from the first layers of a column and the next.
#[inline(always)]
fn second_layer(weights: &[Floats], columns: [&[Units]; 2]) -> Vec<Units> {
    let mut layer = Vec::with_capacity(columns[0].len());
    for (row, own) in columns[0].iter().enumerate() {
        let mut sums = own.values;
        for tap in 0..TAPS {
            if let Some(units) = columns[tap / 3].get((row + tap % 3).wrapping_sub(1)) {
                add_rows(&mut sums, weights, at::DEEP_BIAS + tap * HIDDEN_ROWS, 1.0);
                units.feed(&mut sums, weights, at::DEEP + tap * HIDDEN * HIDDEN_ROWS, HIDDEN_ROWS);
            }
        }
        layer.push(Units::rectify(&sums));
    }
    layer
}

/// The layers that are still of use as the beam moves right.
#[derive(Default)]
pub struct Lookahead {
    /// The columns whose first layers are done.
    done: usize,
    first: Vec<Units>,
    /// The second layers of the column being filled, and of the next.
    second: [Vec<Units>; 2],
}

impl Lookahead {
    /// Calls `set` with each row of the table that is special to `column`.
    #[inline(always)]
    pub fn table(
        &mut self,
        weights: &[Floats],
        board: &[Column],
        column: usize,
        mut set: impl FnMut(usize, &Floats),
    ) {
        let height = 64 - board.iter().fold(0, |all, [o, x]| all | o | x).leading_zeros() as usize;
        if !(column..=column + 3).contains(&self.done) {
            *self = Lookahead { done: column, ..Lookahead::default() };
        }
        while self.done < column + 3 {
            let rows = if self.done <= board.len() { (height + 1).min(64) } else { 0 };
            let first = first_layer(weights, board, self.done, rows);
            self.second.swap(0, 1);
            self.second[1] = second_layer(weights, [&self.first, &first]);
            (self.first, self.done) = (first, self.done + 1);
        }
        for (is_new, layer) in self.second.iter().enumerate() {
            for (row, units) in layer.iter().enumerate().take(height) {
                let mut outputs = [[0.0; LANES]; 4];
                units.feed(&mut outputs, weights, at::LOOKAHEAD_OUT + 4 * is_new, OUTPUT_ROWS);
                for (output, values) in outputs.iter().enumerate() {
                    set(
                        [part::START, part::END][output / 2]
                            + 128 * is_new
                            + 64 * (output % 2)
                            + row,
                        values,
                    );
                }
            }
        }
        let staged = at::STAGE + stage(board, column) * 2 * ROLES;
        for group_row in 0..part::SHAPE - part::GROUP {
            let mut sum = weights[at::TABLE + group_row];
            add_scaled(&mut sum, &weights[staged + group_row / SIZE_BUCKETS], 1.0);
            set(part::GROUP + group_row, &sum);
        }
    }
}
