//! Matrices of weights, forward and backward.

use super::Model;
use crate::lanes::{Lanes, ZERO, vectorised};
use bytemuck::cast_slice;
use optimiser::search::simd::LANES;

/// The matrix that starts at this row of the weights. It takes `I` rows of units to `O` rows.
#[derive(Clone, Copy)]
pub struct Dense<const I: usize, const O: usize>(pub usize);

/// The sums that are worked on at once, so that they share each load and stay in registers.
const BLOCK: usize = 4;

impl<const I: usize, const O: usize> Dense<I, O> {
    const ROWS: usize = I * LANES * O;

    /// Writes it and its transpose to its rows of `packed`, as `add_products` reads them.
    pub fn pack(self, weights: &[Lanes], [plain, transposed]: &mut [Vec<Lanes>; 2]) {
        for (index, row) in weights[self.0..][..Self::ROWS].iter().enumerate() {
            let (input, output) = (index / O, index % O);
            plain[self.0 + output * I * LANES + input] = *row;
            let rows = &mut transposed[self.0 + (input / LANES * O + output) * LANES..];
            for (transposed, weight) in rows.iter_mut().zip(row.0) {
                transposed.0[input % LANES] = weight;
            }
        }
    }

    /// Adds the product of each input to its output.
    pub fn forward(self, model: &Model, inputs: &[[Lanes; I]], outputs: &mut [[Lanes; O]]) {
        add_products(&model.packed[0][self.0..][..Self::ROWS], inputs, outputs);
    }

    /// Given the gradients of the outputs, adds to those of the inputs and the weights.
    pub fn backward(
        self,
        model: &Model,
        inputs: &[[Lanes; I]],
        d_outputs: &[[Lanes; O]],
        d_inputs: &mut [[Lanes; I]],
        d_weights: &mut [Lanes],
    ) {
        add_products(&model.packed[1][self.0..][..Self::ROWS], d_outputs, d_inputs);
        add_outer_products(inputs, d_outputs, &mut d_weights[self.0..][..Self::ROWS]);
    }
}

/// `matrix` has all that one row of outputs needs together, so that it stays in the fastest cache.
#[inline(never)]
fn add_products<const I: usize, const O: usize>(
    matrix: &[Lanes],
    inputs: &[[Lanes; I]],
    outputs: &mut [[Lanes; O]],
) {
    let parts = matrix.as_chunks::<LANES>().0.as_chunks::<I>().0;
    vectorised(
        #[inline(always)]
        || {
            for (output, squares) in parts[..O].iter().enumerate() {
                for (inputs, outputs) in inputs.chunks(BLOCK).zip(outputs.chunks_mut(BLOCK)) {
                    // A short last block repeats its last input.
                    let block = [0, 1, 2, 3].map(|index| &inputs[index.min(inputs.len() - 1)]);
                    let mut sums = [ZERO; BLOCK];
                    for (row, square) in squares.iter().enumerate() {
                        for (lane, &weights) in square.iter().enumerate() {
                            for (sum, input) in sums.iter_mut().zip(block) {
                                *sum += weights * input[row].0[lane];
                            }
                        }
                    }
                    for (outputs, sum) in outputs.iter_mut().zip(sums).take(inputs.len()) {
                        outputs[output] += sum;
                    }
                }
            }
        },
    );
}

#[inline(never)]
fn add_outer_products<const I: usize, const O: usize>(
    inputs: &[[Lanes; I]],
    outputs: &[[Lanes; O]],
    matrix: &mut [Lanes],
) {
    let blocks = &mut matrix.as_chunks_mut::<O>().0.as_chunks_mut::<BLOCK>().0[..I * LANES / BLOCK];
    vectorised(
        #[inline(always)]
        || {
            let mut copy = Vec::new();
            for output in 0..O {
                // Rows that lie far apart would push each other out of the cache.
                let gathered = if O == 1 {
                    outputs.as_flattened()
                } else {
                    copy.clear();
                    for outputs in outputs.iter().take(inputs.len()) {
                        copy.push(outputs[output]);
                    }
                    &copy[..]
                };
                for (block, weights) in blocks.iter_mut().enumerate() {
                    let mut sums = [ZERO; BLOCK];
                    for (inputs, &output) in inputs.iter().zip(gathered) {
                        let units: &[[f32; BLOCK]] = cast_slice(inputs);
                        for (sum, unit) in sums.iter_mut().zip(units[block]) {
                            *sum += output * unit;
                        }
                    }
                    for (weights, sum) in weights.iter_mut().zip(sums) {
                        weights[output] += sum;
                    }
                }
            }
        },
    );
}
