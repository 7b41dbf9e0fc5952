//! How wide a beam can afford to be.

use crate::search::budget::Budget;
use crate::search::model::pieces::Piece;

/// This many borders take about 80 MB.
pub const WIDEST: usize = 100_000;
/// A beam this narrow takes milliseconds.
pub const QUICK: usize = 16;

/// The share of the budget that a unit of effort has lately taken, as two fading sums. It outlives
/// a beam, since a beam's first steps are too few and too narrow to measure.
#[derive(Clone, Copy)]
pub struct Speed {
    cost: f64,
    effort: f64,
}

impl Speed {
    /// A first guess, which counts as much as a few columns of a narrow beam.
    pub fn guess(budget: &Budget<'_>) -> Speed {
        const EFFORT: f64 = 4000.0;
        const WORK_AN_EFFORT: f64 = 0.6;
        Speed { cost: EFFORT * WORK_AN_EFFORT / budget.expected_work().max(1.0), effort: EFFORT }
    }
}

/// Sets the width to what the rest of a share affords at the recent speed, so that it follows a
/// slow or busy machine.
pub struct Pace<'a> {
    speed: &'a mut Speed,
    pub used: f64,
    /// `until` and `effort_left` run a little past the beam's end. Otherwise a small delay would
    /// ruin its last columns.
    until: f64,
    effort_left: f64,
    widest: usize,
}

/// A piece's gap says roughly how many moves each border has.
fn effort(piece: &Piece) -> f64 {
    f64::from(piece.gap.min(6)) + 1.5
}

impl<'a> Pace<'a> {
    pub fn new(
        speed: &'a mut Speed,
        pieces: &[Piece],
        budget: &Budget<'_>,
        until: f64,
        widest: usize,
    ) -> Self {
        let (used, effort) = (budget.used(), pieces.iter().map(effort).sum::<f64>());
        let share = (until - used).max(1e-12);
        let slack = (0.25 * share).min((1.0 - until) / 2.0).max(0.0);
        Pace {
            speed,
            used,
            until: until + slack,
            effort_left: effort * (1.0 + slack / share),
            widest,
        }
    }

    /// The width for the next step, `widening` times what is affordable for all the rest.
    pub fn width(&self, widening: usize) -> usize {
        let affordable = (self.until - self.used) / self.effort_left.max(1.0) * self.speed.effort
            / self.speed.cost;
        ((affordable * widening as f64).round() as usize).clamp(1, self.widest)
    }

    /// These pieces are to be placed again.
    pub fn repeat(&mut self, pieces: &[Piece]) {
        self.effort_left += pieces.iter().map(effort).sum::<f64>();
    }

    pub fn after(&mut self, piece: &Piece, parents: usize, budget: &Budget<'_>) {
        const FADE: f64 = 0.995;
        let before = std::mem::replace(&mut self.used, budget.used());
        self.speed.cost = FADE * self.speed.cost + (self.used - before);
        self.speed.effort = FADE * self.speed.effort + effort(piece) * parents as f64;
        self.effort_left -= effort(piece);
    }
}
