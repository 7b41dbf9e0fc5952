//! A bounded grid or a plain torus under a totalistic rule, at one bit a cell.

use super::field::Field;
use crate::life::engine::{Engine, Layout, Progress};
use crate::life::geometry::{Area, Runs};
use crate::life::{Rule, seed};
use crate::{BitGrid, Edge, Result, cycle};
use num_bigint::BigUint;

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
        BitBoard { field: Field::new(cells, edge), frame, rule, spare: Vec::new() }
    }
}

impl Layout for BitBoard {
    fn extent(&self) -> Option<Area> {
        seed::extent_of_bits(&self.field.to_bits(), self.frame.corner())
    }

    fn runs(&self, frame: Area) -> Result<Runs<'_>> {
        Ok(seed::runs_of_bits(self.field.to_bits(), self.frame.corner(), frame))
    }

    fn bits(&self, frame: Area) -> Result<BitGrid> {
        assert_eq!(frame, self.frame, "a finite grid is printed whole");
        Ok(self.field.to_bits())
    }
}

impl Engine for BitBoard {
    fn step(&mut self, _: bool) -> Result<()> {
        self.field.step(self.rule, &mut self.spare);
        Ok(())
    }

    fn advance(&mut self, steps: u64, _: bool, watch: Progress<'_>) -> Result<()> {
        let step = |field: &mut Field| {
            field.step(self.rule, &mut self.spare);
            Ok(())
        };
        cycle::advance(&mut self.field, steps, step, watch)
    }

    fn population(&self) -> BigUint {
        self.field.to_bits().population().into()
    }
}
