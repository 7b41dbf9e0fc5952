//! The lookahead's two layers in floats, for a whole board.

use super::dense::Dense;
use super::{BYTE_LIMIT, Model};
use crate::lanes::{Lanes, ZERO, add_rows, vectorised};
use optimiser::search::model::pieces::Column;
use optimiser::search::network::lookahead::{HIDDEN, HIDDEN_ROWS, Inputs, TAPS, layer_rows};
use optimiser::search::network::weights::at;
use std::ops::Range;

pub type Hidden = [Lanes; HIDDEN_ROWS];
/// A layer's units in each row of one column.
pub type Layer = Vec<Hidden>;

pub fn tap(tap: usize) -> Dense<HIDDEN_ROWS, HIDDEN_ROWS> {
    Dense(at::DEEP + tap * HIDDEN * HIDDEN_ROWS)
}

/// The rows that a tap reads, and the rows that it adds to.
fn rows_of_tap(tap: usize, rows: usize) -> [Range<usize>; 2] {
    match tap % 3 {
        0 => [0..rows - 1, 1..rows],
        1 => [0..rows, 0..rows],
        _ => [1..rows, 0..rows - 1],
    }
}

#[inline(always)]
fn clamp(layer: &mut Layer, limit: f32) {
    for units in layer.as_flattened_mut() {
        *units = units.clamp(0.0, limit);
    }
}

#[inline(always)]
fn through_clamp(gradient: &mut Layer, layer: &Layer, limit: f32) {
    for (gradient, &units) in gradient.as_flattened_mut().iter_mut().zip(layer.as_flattened()) {
        *gradient = gradient.through_clamp(units, 0.0, limit);
    }
}

/// Each has an entry for every column, and for one more.
pub struct Lookahead {
    inputs: Vec<Inputs>,
    first: Vec<Layer>,
    /// The first layer as a matrix takes it.
    clamped: Vec<Layer>,
    pub second: Vec<Layer>,
}

impl Lookahead {
    pub fn forward(model: &Model, board: &[Column]) -> Lookahead {
        let (weights, rows) = (&model.weights, layer_rows(board));
        let inputs = Vec::from_iter((0..=board.len()).map(|column| Inputs::new(board, column)));
        let of_input = weights[at::LOOKAHEAD_IN..].as_chunks::<HIDDEN_ROWS>().0;
        vectorised(
            #[inline(always)]
            || {
                let (mut first, mut clamped) = (Vec::new(), Vec::new());
                for inputs in &inputs {
                    let mut common = [ZERO; HIDDEN_ROWS];
                    for (units, &far) in common.iter_mut().zip(&weights[at::FAR_LOOKAHEAD..]) {
                        *units = far * inputs.farness;
                    }
                    inputs.common(
                        #[inline(always)]
                        |input| add_rows(&mut common, &of_input[input]),
                    );
                    let mut layer = vec![common; rows];
                    for (row, units) in layer.iter_mut().enumerate() {
                        inputs.of_row(
                            row,
                            #[inline(always)]
                            |input| add_rows(units, &of_input[input]),
                        );
                    }
                    clamp(&mut layer, f32::MAX);
                    first.push(layer.clone());
                    clamp(&mut layer, BYTE_LIMIT);
                    clamped.push(layer);
                }
                let mut second = first.clone();
                for (column, layer) in second.iter_mut().enumerate() {
                    for index in 0..TAPS {
                        let Some(source) = clamped.get(column + index / 3) else { continue };
                        let [from, to] = rows_of_tap(index, rows);
                        for units in &mut layer[to.clone()] {
                            add_rows(units, &weights[at::DEEP_BIAS + index * HIDDEN_ROWS..]);
                        }
                        tap(index).forward(model, &source[from], &mut layer[to]);
                    }
                    clamp(layer, BYTE_LIMIT);
                }
                Lookahead { inputs, first, clamped, second }
            },
        )
    }

    /// Zeros in the shape of a layer.
    pub fn zeros(&self) -> Vec<Layer> {
        vec![vec![[ZERO; HIDDEN_ROWS]; self.first[0].len()]; self.first.len()]
    }

    /// Given the gradient of the second layer, adds to that of the weights.
    pub fn backward(&self, model: &Model, mut d_second: Vec<Layer>, d_weights: &mut [Lanes]) {
        let (mut d_clamped, rows) = (self.zeros(), self.first[0].len());
        vectorised(
            #[inline(always)]
            || {
                for (column, d_layer) in d_second.iter_mut().enumerate() {
                    through_clamp(d_layer, &self.second[column], BYTE_LIMIT);
                    for index in 0..TAPS {
                        let Some(source) = self.clamped.get(column + index / 3) else { continue };
                        let [from, to] = rows_of_tap(index, rows);
                        for d_units in &d_layer[to.clone()] {
                            add_rows(
                                &mut d_weights[at::DEEP_BIAS + index * HIDDEN_ROWS..],
                                d_units,
                            );
                        }
                        let d_source = &mut d_clamped[column + index / 3][from.clone()];
                        tap(index).backward(
                            model,
                            &source[from],
                            &d_layer[to],
                            d_source,
                            d_weights,
                        );
                    }

                    // No later column reads this one's first layer.
                    let (d_first, inputs) = (&mut d_clamped[column], &self.inputs[column]);
                    through_clamp(d_first, &self.first[column], BYTE_LIMIT);
                    add_rows(d_first.as_flattened_mut(), d_layer.as_flattened());
                    through_clamp(d_first, &self.first[column], f32::MAX);
                    let of_input = d_weights[at::LOOKAHEAD_IN..].as_chunks_mut::<HIDDEN_ROWS>().0;
                    let mut d_common = [ZERO; HIDDEN_ROWS];
                    for (row, d_units) in d_first.iter().enumerate() {
                        add_rows(&mut d_common, d_units);
                        inputs.of_row(
                            row,
                            #[inline(always)]
                            |input| add_rows(&mut of_input[input], d_units),
                        );
                    }
                    inputs.common(
                        #[inline(always)]
                        |input| add_rows(&mut of_input[input], &d_common),
                    );
                    for (d_far, d_units) in d_weights[at::FAR_LOOKAHEAD..].iter_mut().zip(d_common)
                    {
                        *d_far += d_units * inputs.farness;
                    }
                }
            },
        );
    }
}
