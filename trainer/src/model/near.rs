//! The view of the next few blocks in floats.

use super::dense::Dense;
use super::table::{Outputs, PLACES};
use super::{BYTE_LIMIT, Model};
use crate::lanes::{Lanes, ZERO, add_rows};
use optimiser::search::network::features::part;
use optimiser::search::network::near::{self, HIDDEN_ROWS, OUTPUT_ROWS, ROWS, inputs, places};
use optimiser::search::network::weights::at;

pub const NEAR_OUT: Dense<HIDDEN_ROWS, OUTPUT_ROWS> = Dense(at::NEAR_OUT);

pub struct Near<'a> {
    /// The blocks that are still to land.
    kinds: &'a [usize],
    placed: usize,
    hidden: [[Lanes; HIDDEN_ROWS]; ROWS],
}

impl<'a> Near<'a> {
    /// Writes the places of `table`.
    #[inline(always)]
    pub fn forward(
        model: &Model,
        kinds: &'a [usize],
        placed: usize,
        ahead: &Outputs,
        table: &mut [Lanes],
    ) -> Self {
        let (kinds, mut hidden) = (&kinds[placed..], [[ZERO; _]; _]);
        for (row, units) in hidden.iter_mut().enumerate() {
            *units = ahead.near[(placed + row).saturating_sub(1)];
            inputs(
                kinds,
                row,
                #[inline(always)]
                |input| add_rows(units, &model.weights[at::NEAR_IN + input * HIDDEN_ROWS..]),
            );
            for units in units {
                *units = units.clamp(0.0, BYTE_LIMIT);
            }
        }
        let mut outputs = [[ZERO; OUTPUT_ROWS]; ROWS];
        NEAR_OUT.forward(model, &hidden, &mut outputs);
        for first in [PLACES, PLACES + 128] {
            table.copy_within(part::PLACE..part::PLACE + 128, first);
        }
        for (index, &output) in outputs.as_flattened().iter().enumerate() {
            for place in places(index / OUTPUT_ROWS, index % OUTPUT_ROWS) {
                table[PLACES + place] += output;
            }
        }
        Near { kinds, placed, hidden }
    }

    /// Takes the gradients of the places out of `d_table`, and passes them back.
    #[inline(always)]
    pub fn backward(
        &self,
        model: &Model,
        d_table: &mut [Lanes],
        d_ahead: &mut Outputs,
        d_weights: &mut [Lanes],
    ) {
        let (mut d_outputs, mut d_hidden) = ([[ZERO; OUTPUT_ROWS]; ROWS], [[ZERO; _]; ROWS]);
        for (index, d_output) in d_outputs.as_flattened_mut().iter_mut().enumerate() {
            for place in places(index / OUTPUT_ROWS, index % OUTPUT_ROWS) {
                *d_output += d_table[PLACES + place];
            }
        }
        for place in 0..near::PLACES {
            let d_place = std::mem::take(&mut d_table[PLACES + place]);
            d_table[part::PLACE + place % 128] += d_place;
        }
        NEAR_OUT.backward(model, &self.hidden, &d_outputs, &mut d_hidden, d_weights);
        for (row, d_units) in d_hidden.iter_mut().enumerate() {
            for (d_units, &units) in d_units.iter_mut().zip(&self.hidden[row]) {
                *d_units = d_units.through_clamp(units, 0.0, BYTE_LIMIT);
            }
            add_rows(&mut d_ahead.near[(self.placed + row).saturating_sub(1)], d_units);
            inputs(
                self.kinds,
                row,
                #[inline(always)]
                |input| add_rows(&mut d_weights[at::NEAR_IN + input * HIDDEN_ROWS..], d_units),
            );
        }
    }
}
