//! The optimiser's network in floats, and its gradient. A name that starts with `d_` is a gradient.

mod alignment;
mod border;
mod dense;
mod lookahead;
mod table;
#[cfg(test)]
mod tests;

use crate::lanes::{BACKEND, Lanes, ZERO};
use border::Units;
use lookahead::Lookahead;
use optimiser::search::beam::border::Border;
use optimiser::search::model::pieces::Column;
use optimiser::search::network::Network;
use optimiser::search::network::features::{BATCH, Features};
use optimiser::search::network::fixed::Weights;
use optimiser::search::network::lookahead::TAPS;
use optimiser::search::simd::{Kernel, Vector};
use table::Outputs;

/// The integer matrices take inputs up to this.
const BYTE_LIMIT: f32 = 127.0 / 32.0;

pub struct Model {
    pub weights: Vec<Lanes>,
    /// The matrices among them, as the forward pass and the backward pass read them.
    packed: [Vec<Lanes>; 2],
    pub fixed: Weights,
}

/// Borders that were rivals in one step of a beam.
pub struct Rivals {
    /// The column of their next piece, and the blocks that they have there.
    pub column: usize,
    pub placed: u8,
    pub borders: Vec<Border>,
    /// For each border, how strongly its value should rise.
    pub pulls: Vec<f32>,
}

pub struct Gradient {
    /// Each border's value, in points.
    pub values: Vec<f32>,
    /// The gradient of the sum of each value times its pull.
    pub weights: Vec<Lanes>,
}

impl Model {
    pub fn new(weights: Vec<Lanes>) -> Model {
        let mut packed = [vec![ZERO; weights.len()], vec![ZERO; weights.len()]];
        for tap in 0..TAPS {
            lookahead::tap(tap).pack(&weights, &mut packed);
        }
        table::LOOKAHEAD_OUT.pack(&weights, &mut packed);
        table::BLOCK_OUT.pack(&weights, &mut packed);
        border::MIX.pack(&weights, &mut packed);
        border::HEAD_IN.pack(&weights, &mut packed);
        Model { fixed: Weights::new(&|row| weights[row].0), weights, packed }
    }

    /// A forward and a backward pass over borders of one board, which are in order of their columns.
    pub fn gradient(&self, board: &[Column], rivals: &[Rivals]) -> Gradient {
        BACKEND.run(Pass { model: self, board, rivals })
    }
}

struct Pass<'a> {
    model: &'a Model,
    board: &'a [Column],
    rivals: &'a [Rivals],
}

impl Kernel for Pass<'_> {
    type Output = Gradient;

    #[inline(always)]
    fn run<V: Vector>(self) -> Gradient {
        let Pass { model, board, rivals } = self;
        let lookahead = Lookahead::forward(model, board);
        let (mut d_second, mut d_weights) = (lookahead.zeros(), vec![ZERO; model.weights.len()]);
        let zeros = |column: usize| Outputs::zeros(board, column, lookahead.second[column].len());
        let outputs = |column: usize| {
            let mut outputs = zeros(column);
            outputs.forward(model, &lookahead.second[column]);
            outputs
        };
        let (mut network, mut features) = (Network::new(&model.fixed), Features::EMPTY);
        let (mut table, mut d_table) = (vec![ZERO; table::ROWS], vec![ZERO; table::ROWS]);
        let (mut own, mut d_own) = (outputs(0), zeros(0));
        let (mut units, mut values) = (Units::default(), Vec::new());
        for (column, d_second) in d_second[..board.len()].iter_mut().enumerate() {
            let (next, mut d_next) = (outputs(column + 1), zeros(column + 1));
            network.look_ahead::<V>(board, column);
            let outlook = network.outlook();
            table::forward(model, board, column, [&own, &next], &mut table);
            d_table.fill(ZERO);
            for rivals in rivals.iter().filter(|rivals| rivals.column == column) {
                for (borders, pulls) in rivals.borders.chunks(BATCH).zip(rivals.pulls.chunks(BATCH))
                {
                    features.describe::<V>(borders, rivals.placed);
                    let mut batch = units.forward(model, &table, borders, &features);
                    units.backward(model, &table, &features, pulls, &mut d_table, &mut d_weights);
                    alignment::add::<V>(
                        &features,
                        &outlook.blocks,
                        [&own, &next],
                        pulls,
                        &mut batch,
                        [&mut d_own, &mut d_next],
                    );
                    values.extend(&batch[..borders.len()]);
                }
            }
            table::backward(board, column, &d_table, [&mut d_own, &mut d_next], &mut d_weights);
            d_own.backward(model, &lookahead.second[column], d_second, &mut d_weights);
            (own, d_own) = (next, d_next);
        }
        d_own.backward(
            model,
            &lookahead.second[board.len()],
            &mut d_second[board.len()],
            &mut d_weights,
        );
        lookahead.backward(model, d_second, &mut d_weights);
        Gradient { values, weights: d_weights }
    }
}
