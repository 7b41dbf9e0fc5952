//! A bounded grid or a plain torus under a totalistic rule, at one bit a cell.

use super::narrow::Narrow;
use super::wide::Wide;
use crate::life::engine::{Engine, Layout, Progress};
use crate::life::geometry::{Area, Runs};
use crate::life::{Rule, seed};
use crate::{BitGrid, Edge, Result, cycle};
use num_bigint::BigUint;

/// The cells, laid out so that one flat, vectorised loop steps all of them.
#[derive(Clone, Debug, PartialEq)]
enum Field {
    Wide(Wide),
    Narrow(Narrow),
}

impl Field {
    /// Moves on one generation. `spare` is memory to reuse from call to call.
    fn step(&mut self, rule: Rule, spare: &mut Vec<u64>) -> Result<()> {
        match self {
            Field::Wide(field) => field.step(rule, spare),
            Field::Narrow(field) => field.step(rule, spare),
        }
        Ok(())
    }
}

#[derive(Clone, Debug)]
pub struct BitBoard {
    field: Field,
    frame: Area,
    rule: Rule,
    spare: Vec<u64>,
}

impl PartialEq for BitBoard {
    fn eq(&self, other: &BitBoard) -> bool {
        self.field == other.field
    }
}

impl BitBoard {
    pub fn new(cells: &BitGrid, frame: Area, rule: Rule, edge: Edge) -> BitBoard {
        let field = match cells.lanes().filter(|_| cells.rows() > 0) {
            Some(lanes) => Field::Narrow(Narrow::new(cells, lanes, edge)),
            None => Field::Wide(Wide::new(cells, edge)),
        };
        BitBoard { field, frame, rule, spare: Vec::new() }
    }

    fn to_bits(&self) -> BitGrid {
        match &self.field {
            Field::Wide(field) => field.to_bits(),
            Field::Narrow(field) => field.to_bits(),
        }
    }
}

impl Layout for BitBoard {
    fn extent(&self) -> Option<Area> {
        seed::extent_of_bits(&self.to_bits(), self.frame.corner())
    }

    fn runs(&self, frame: Area) -> Result<Runs<'_>> {
        Ok(seed::runs_of_bits(self.to_bits(), self.frame.corner(), frame))
    }

    fn bits(&self, frame: Area) -> Result<BitGrid> {
        assert_eq!(frame, self.frame, "a finite grid is printed whole");
        Ok(self.to_bits())
    }
}

impl Engine for BitBoard {
    fn step(&mut self, _: bool) -> Result<()> {
        self.field.step(self.rule, &mut self.spare)
    }

    fn advance(&mut self, steps: u64, _: bool, watch: Progress<'_>) -> Result<()> {
        let step = |field: &mut Field| field.step(self.rule, &mut self.spare);
        cycle::advance(&mut self.field, steps, step, watch)
    }

    fn population(&self) -> BigUint {
        self.to_bits().population().into()
    }
}
