//! The open plane: a bounded field, given fresh margins every few generations.

use super::field::Field;
use crate::life::Rule;
use crate::{BitGrid, Edge, Error, Result};

/// Generations between crops. Nothing moves more than a cell a generation, so it is the margin too.
pub const STRIDE: u64 = 32;

#[derive(Clone, Debug)]
pub struct Plane {
    /// The cells that differ from the background, cropped.
    pub cells: BitGrid,
    /// Whether the background is alive.
    pub lit: bool,
    max_cells: u64,
}

/// The place does not count, so a spaceship is a cycle.
impl PartialEq for Plane {
    fn eq(&self, other: &Plane) -> bool {
        self.lit == other.lit && self.cells == other.cells
    }
}

impl Plane {
    pub fn new(cells: &BitGrid, rule: Rule, max_cells: u64) -> Plane {
        // Golly's convention: where the background would stay alive for ever, it starts so.
        let lit = rule.next(false, 0) && rule.next(true, 8);
        Plane { cells: cells.cropped().0, lit, max_cells }
    }

    pub fn run(&mut self, rule: Rule, generations: u64) -> Result<()> {
        let mut field = Field::new(&self.cells, generations as usize, Edge::Bounded);
        let (mut spare, mut lit) = (Vec::new(), self.lit);
        for _ in 0..generations {
            let before = lit;
            lit = rule.next(before, if before { 8 } else { 0 });
            field.step(rule.inverted(before, lit), &mut spare);
        }
        let (cells, _) = field.to_bits().cropped();
        if (cells.rows() as u64).saturating_mul(cells.cols() as u64) > self.max_cells {
            return Err(Error::TooLarge(format!(
                "the pattern grew to {}×{}, past the limit of {} cells",
                cells.rows(),
                cells.cols(),
                self.max_cells,
            )));
        }
        (self.cells, self.lit) = (cells, lit);
        Ok(())
    }
}
