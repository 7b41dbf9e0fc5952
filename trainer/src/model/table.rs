//! The rows that borders look up while one column is being filled, and their gradients.

use super::Model;
use super::dense::Dense;
use super::lookahead::Layer;
use crate::lanes::{Lanes, ZERO, add_rows};
use optimiser::search::model::pieces::Column;
use optimiser::search::network::alignment::{self, BLOCK_ROWS};
use optimiser::search::network::features::{ROLES, SIZE_BUCKETS, part};
use optimiser::search::network::lookahead::{
    HIDDEN_ROWS, OUTPUT_ROWS, columns_left, farness, stage,
};
use optimiser::search::network::weights::at;

pub const LOOKAHEAD_OUT: Dense<HIDDEN_ROWS, OUTPUT_ROWS> = Dense(at::LOOKAHEAD_OUT);
pub const BLOCK_OUT: Dense<HIDDEN_ROWS, BLOCK_ROWS> = Dense(at::BLOCK_OUT);

/// The lookahead's outputs for one column, or their gradients.
pub struct Outputs {
    runs: Vec<[Lanes; OUTPUT_ROWS]>,
    pub blocks: Vec<[Lanes; BLOCK_ROWS]>,
    kinds: Vec<usize>,
}

impl Outputs {
    pub fn zeros(board: &[Column], column: usize, rows: usize) -> Outputs {
        let kinds = board.get(column).map(alignment::kinds).unwrap_or_default();
        Outputs { runs: vec![[ZERO; _]; rows], blocks: vec![[ZERO; _]; kinds.len()], kinds }
    }

    /// Adds what the second layer of the same column gives.
    pub fn forward(&mut self, model: &Model, second: &Layer) {
        for (block, kind) in self.blocks.iter_mut().zip(&self.kinds) {
            add_rows(block, &model.weights[at::BLOCK_KIND + kind * BLOCK_ROWS..]);
        }
        LOOKAHEAD_OUT.forward(model, second, &mut self.runs);
        BLOCK_OUT.forward(model, second, &mut self.blocks);
    }

    /// Passes these gradients back to the second layer and the weights.
    pub fn backward(
        &self,
        model: &Model,
        second: &Layer,
        d_second: &mut Layer,
        d_weights: &mut [Lanes],
    ) {
        for (block, kind) in self.blocks.iter().zip(&self.kinds) {
            add_rows(&mut d_weights[at::BLOCK_KIND + kind * BLOCK_ROWS..], block);
        }
        LOOKAHEAD_OUT.backward(model, second, &self.runs, d_second, d_weights);
        BLOCK_OUT.backward(model, second, &self.blocks, d_second, d_weights);
    }
}

/// The rows of `features::part`, and then this.
pub const HEAD_BIAS: usize = part::COUNT;
pub const ROWS: usize = HEAD_BIAS + 1;

/// The row of the table that an output for a row of the board is.
fn row_of_output(output: usize, row: usize) -> usize {
    let (is_new, is_end, colour) = (output / 4, output / 2 % 2, output % 2);
    [part::START, part::END][is_end] + 128 * is_new + 64 * colour + row
}

/// Calls `visit` with a row of the table, a row of weights that it sums, and that one's factor.
#[inline(always)]
fn terms(board: &[Column], column: usize, mut visit: impl FnMut(usize, usize, f32)) {
    let (staged, farness) = (at::STAGE + stage(board, column) * 2 * ROLES, farness(board, column));
    for row in part::GROUP..part::COUNT {
        visit(row, at::TABLE + row - part::GROUP, 1.0);
    }
    for row in 0..part::SHAPE - part::GROUP {
        visit(part::GROUP + row, staged + row / SIZE_BUCKETS, 1.0);
        visit(part::GROUP + row, at::FAR_GROUP + row, farness);
    }
    visit(HEAD_BIAS, at::BIAS + columns_left(board, column), 1.0);
    visit(HEAD_BIAS, at::FAR_BIAS, farness);
}

/// Writes the table of `column`, given its outputs and those of the next.
#[inline(always)]
pub fn forward(
    model: &Model,
    board: &[Column],
    column: usize,
    outputs: [&Outputs; 2],
    table: &mut [Lanes],
) {
    table.fill(ZERO);
    for output in 0..OUTPUT_ROWS {
        for (row, runs) in outputs[output / 4].runs.iter().enumerate() {
            table[row_of_output(output, row)] = runs[output];
        }
    }
    terms(
        board,
        column,
        #[inline(always)]
        |row, weight, factor| table[row] += model.weights[weight] * factor,
    );
}

#[inline(always)]
pub fn backward(
    board: &[Column],
    column: usize,
    d_table: &[Lanes],
    d_outputs: [&mut Outputs; 2],
    d_weights: &mut [Lanes],
) {
    for output in 0..OUTPUT_ROWS {
        for (row, runs) in d_outputs[output / 4].runs.iter_mut().enumerate() {
            runs[output] += d_table[row_of_output(output, row)];
        }
    }
    terms(
        board,
        column,
        #[inline(always)]
        |row, weight, factor| d_weights[weight] += d_table[row] * factor,
    );
}
