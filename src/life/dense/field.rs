//! A grid of two states, laid out so that one flat, vectorised loop steps all of it.

use super::narrow::Narrow;
use super::wide::Wide;
use crate::life::Rule;
use crate::{BitGrid, Edge};

#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Wide(Wide),
    Narrow(Narrow),
}

impl Field {
    pub fn new(cells: &BitGrid, edge: Edge) -> Field {
        match cells.lanes().filter(|_| cells.rows() > 0) {
            Some(lanes) => Field::Narrow(Narrow::new(cells, lanes, edge)),
            None => Field::Wide(Wide::new(cells, edge)),
        }
    }

    pub fn to_bits(&self) -> BitGrid {
        match self {
            Field::Wide(field) => field.to_bits(),
            Field::Narrow(field) => field.to_bits(),
        }
    }

    /// Moves on one generation. `spare` is memory to reuse from call to call.
    pub fn step(&mut self, rule: Rule, spare: &mut Vec<u64>) {
        match self {
            Field::Wide(field) => field.step(rule, spare),
            Field::Narrow(field) => field.step(rule, spare),
        }
    }
}
