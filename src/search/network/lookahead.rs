//! The network's view of the columns that are still to be placed.
//!
//! It does not depend on the border, so it is worked out once a column and the whole beam shares
//! it. That is what lets this part be far larger than the rest of the network.

use super::alignment::{self, BLOCK_ROWS, Block};
use super::features::{ROLES, SIZE_BUCKETS, part};
use super::fixed::{GATE_ONE, Weights};
pub use super::shape::lookahead::*;
use super::weights::at;
use crate::search::model::pieces::{Column, height};
use crate::search::simd::{LANES, Matrix, Row, Vector};

type Hidden = [Row; HIDDEN_ROWS];

/// The columns left after this one. The whole middle of a wide board counts as one column of a
/// contest board, just past its opening.
pub fn columns_left(board: &[Column], column: usize) -> usize {
    const OPENING: usize = 14;
    (board.len() - 1 - column).min(HORIZON - column.min(OPENING))
}

/// From 0 to nearly 1: how much further off the far edge is than `columns_left` says.
pub fn farness(board: &[Column], column: usize) -> f32 {
    const FAR: usize = 32;
    let hidden = if column < board.len() {
        board.len() - 1 - column - columns_left(board, column)
    } else {
        0
    };
    hidden.min(FAR - 1) as f32 / FAR as f32
}

/// A row of weights that counts by the farness of a column.
#[inline(always)]
pub fn far_row<V: Vector>(weights: &Weights, row: usize, farness: f32) -> V {
    V::load(&weights.rows[row]).mul_fraction(V::splat((farness * GATE_ONE) as i16))
}

pub fn stage(board: &[Column], column: usize) -> usize {
    if column < board.len() {
        STAGE_STARTS.partition_point(|&start| start <= columns_left(board, column))
    } else {
        STAGES
    }
}

/// Adds the rows of weights from `first` on.
#[inline(always)]
fn add_rows<V: Vector>(sums: &mut Hidden, weights: &Weights, first: usize) {
    for (sum, row) in sums.iter_mut().zip(&weights.rows[first..first + HIDDEN_ROWS]) {
        *sum = V::load(sum).add(V::load(row)).store();
    }
}

/// A layer's units in one row of the board, after the rectifier.
#[derive(Clone, Copy, Default)]
struct Units {
    values: Hidden,
    /// The same, as a matrix takes them.
    bytes: [[u8; LANES]; HIDDEN_ROWS],
}

impl Units {
    #[inline(always)]
    fn rectify<V: Vector>(&mut self) {
        for (values, bytes) in self.values.iter_mut().zip(&mut self.bytes) {
            let rectified = V::load(values).clamp(V::splat(0), V::splat(i16::MAX));
            (*values, *bytes) = (rectified.store(), rectified.to_bytes());
        }
    }
}

/// Adds to each of `sums` the product of `matrix` and one part of a row of `layer`. One matrix
/// serves all rows before the next is loaded.
#[inline(always)]
fn feed<'a, V: Vector>(
    mut sums: impl Iterator<Item = &'a mut Row>,
    matrix: &Matrix,
    layer: &[Units],
    input: usize,
) {
    for pair in layer.chunks(2) {
        let products = matrix.times([&pair[0].bytes[input], &pair[pair.len() - 1].bytes[input]]);
        for (product, sum) in products.into_iter().take(pair.len()).zip(&mut sums) {
            *sum = V::load(sum).add(product).store();
        }
    }
}

/// The first layer's inputs: the columns from some column on, packed down to the floor.
pub struct Inputs {
    stage: usize,
    pub farness: f32,
    kinds: Vec<Vec<usize>>,
}

impl Inputs {
    pub fn new(board: &[Column], column: usize) -> Inputs {
        Inputs {
            stage: stage(board, column),
            farness: farness(board, column),
            kinds: board.iter().skip(column).take(DEPTH).map(kinds).collect(),
        }
    }

    /// Calls `visit` with each input that is set in all rows.
    #[inline(always)]
    pub fn common(&self, mut visit: impl FnMut(usize)) {
        visit(STAGE_INPUTS + self.stage);
        for (depth, kinds) in self.kinds.iter().enumerate() {
            visit(HEIGHT_INPUTS + depth * HEIGHTS + kinds.len() / 2);
        }
    }

    /// Calls `visit` with each other input that is set in `row`.
    #[inline(always)]
    pub fn of_row(&self, row: usize, mut visit: impl FnMut(usize)) {
        visit(ROW_INPUTS + row);
        for (depth, kinds) in self.kinds.iter().enumerate() {
            for (block, kind) in
                kinds.iter().enumerate().take(row + OVER + 1).skip(row.saturating_sub(UNDER))
            {
                visit((depth * WINDOW + block + UNDER - row) * KINDS + kind);
            }
        }
    }
}

/// The rows that the layers have. There is one over the highest block, where it fits.
pub fn layer_rows(board: &[Column]) -> usize {
    (height(board) + 1).min(64)
}

#[inline(always)]
fn first_layer<V: Vector>(weights: &Weights, inputs: &Inputs, rows: usize) -> Vec<Units> {
    let first_row = |input: usize| at::LOOKAHEAD_IN + input * HIDDEN_ROWS;
    let mut common = Units::default();
    for (index, values) in common.values.iter_mut().enumerate() {
        *values = far_row::<V>(weights, at::FAR_LOOKAHEAD + index, inputs.farness).store();
    }
    inputs.common(
        #[inline(always)]
        |input| add_rows::<V>(&mut common.values, weights, first_row(input)),
    );
    let mut layer = Vec::with_capacity(rows);
    for row in 0..rows {
        let mut units = common;
        inputs.of_row(
            row,
            #[inline(always)]
            |input| add_rows::<V>(&mut units.values, weights, first_row(input)),
        );
        units.rectify::<V>();
        layer.push(units);
    }
    layer
}

/// The second layer, from the first layers of a column and the next.
#[inline(always)]
fn second_layer<V: Vector>(weights: &Weights, columns: [&[Units]; 2]) -> Vec<Units> {
    let mut layer = columns[0].to_vec();
    for (tap, squares) in weights.deep.chunks(HIDDEN_ROWS * HIDDEN_ROWS).enumerate() {
        // The taps of a column read the row under, the same row, and the row over.
        let sources = columns[tap / 3].get(usize::from(tap % 3 == 2)..).unwrap_or_default();
        let targets = layer.get_mut(usize::from(tap % 3 == 0)..).unwrap_or_default();
        for units in targets.iter_mut().take(sources.len()) {
            add_rows::<V>(&mut units.values, weights, at::DEEP_BIAS + tap * HIDDEN_ROWS);
        }
        for (index, matrix) in squares.iter().enumerate() {
            let sums = targets.iter_mut().map(|units| &mut units.values[index % HIDDEN_ROWS]);
            feed::<V>(sums, matrix, sources, index / HIDDEN_ROWS);
        }
    }
    for units in &mut layer {
        units.rectify::<V>();
    }
    layer
}

/// The kind of each block of a column, and what it adds to an alignment.
#[derive(Default)]
struct BlockOutputs {
    kinds: Vec<usize>,
    rows: Vec<[Row; BLOCK_ROWS]>,
}

impl BlockOutputs {
    /// `layer` is the column's second layer.
    #[inline(always)]
    fn new<V: Vector>(weights: &Weights, column: Option<&Column>, layer: &[Units]) -> BlockOutputs {
        let kinds = column.map(alignment::kinds).unwrap_or_default();
        let of_kind = |&kind: &usize| weights.rows[at::BLOCK_KIND..].as_chunks().0[kind];
        let mut rows: Vec<[Row; BLOCK_ROWS]> = kinds.iter().map(of_kind).collect();
        let layer = &layer[..rows.len().min(layer.len())];
        for (index, matrix) in weights.block_out.iter().enumerate() {
            let sums = rows.iter_mut().map(|sums| &mut sums[index % BLOCK_ROWS]);
            feed::<V>(sums, matrix, layer, index / BLOCK_ROWS);
        }
        BlockOutputs { kinds, rows }
    }
}

/// All that the network knows of the board while one column is being filled.
#[derive(Clone)]
pub struct Outlook {
    /// The rows of the table that change with the column.
    pub rows: [Row; part::SHAPE],
    /// The blocks of that column, and of the next.
    pub blocks: [Vec<Block>; 2],
}

impl Outlook {
    pub fn empty() -> Box<Outlook> {
        Box::new(Outlook { rows: [Row::default(); _], blocks: Default::default() })
    }
}

/// The layers that are still of use as the beam moves right.
#[derive(Default)]
pub struct Lookahead {
    /// The columns whose first layers are done.
    done: usize,
    first: Vec<Units>,
    /// The second layers and the blocks of the column being filled, and of the next.
    second: [Vec<Units>; 2],
    blocks: [BlockOutputs; 2],
}

impl Lookahead {
    /// Writes the outlook of `column`.
    #[inline(always)]
    pub fn fill<V: Vector>(
        &mut self,
        weights: &Weights,
        board: &[Column],
        column: usize,
        outlook: &mut Outlook,
    ) {
        if !(column..=column + 3).contains(&self.done) {
            *self = Lookahead { done: column, ..Lookahead::default() };
        }
        while self.done < column + 3 {
            let rows = if self.done <= board.len() { layer_rows(board) } else { 0 };
            let first = first_layer::<V>(weights, &Inputs::new(board, self.done), rows);
            self.second.swap(0, 1);
            self.second[1] = second_layer::<V>(weights, [&self.first, &first]);
            self.blocks.swap(0, 1);
            let before = board.get(self.done.wrapping_sub(1));
            self.blocks[1] = BlockOutputs::new::<V>(weights, before, &self.second[1]);
            (self.first, self.done) = (first, self.done + 1);
        }
        self.fill_table::<V>(weights, board, column, &mut outlook.rows);
        for (is_next, blocks) in outlook.blocks.iter_mut().enumerate() {
            let BlockOutputs { kinds, rows } = &self.blocks[is_next];
            blocks.clear();
            for (outputs, &kind) in rows.iter().zip(kinds) {
                blocks.push(Block::new::<V>(outputs, kind, is_next));
            }
        }
    }

    #[inline(always)]
    fn fill_table<V: Vector>(
        &self,
        weights: &Weights,
        board: &[Column],
        column: usize,
        table: &mut [Row],
    ) {
        table[..part::GROUP].fill(Row::default());
        for (index, matrix) in weights.lookahead_out.iter().enumerate() {
            let (is_new, is_end, colour) = (index / 4 % 2, index / 2 % 2, index % 2);
            let rows = &mut table[[part::START, part::END][is_end] + 128 * is_new + 64 * colour..];
            feed::<V>(rows.iter_mut(), matrix, &self.second[is_new], index / OUTPUT_ROWS);
        }
        let staged = &weights.rows[at::STAGE + stage(board, column) * 2 * ROLES..];
        let farness = farness(board, column);
        for (index, row) in table[part::GROUP..part::SHAPE].iter_mut().enumerate() {
            *row = V::load(&weights.rows[at::TABLE + index])
                .add(V::load(&staged[index / SIZE_BUCKETS]))
                .add(far_row(weights, at::FAR_GROUP + index, farness))
                .store();
        }
    }
}
