//! How wide a beam can afford to be.

use crate::search::budget::Budget;
use crate::search::model::pieces::Piece;

/// This many borders take about 130 MB.
pub const WIDEST: usize = 150_000;
/// A beam this narrow takes milliseconds.
pub const QUICK: usize = 16;

/// Sets the width to what the rest of a share affords at the recent speed, so that it follows a
/// slow or busy machine.
pub struct Pace {
    pub width: usize,
    pub used: f64,
    until: f64,
    widest: usize,
    effort_left: f64,
    /// Fading sums of the budget used and of the effort made.
    recent_cost: f64,
    recent_effort: f64,
}

/// A piece's gap says roughly how many moves each border has.
fn effort(piece: &Piece) -> f64 {
    f64::from(piece.gap.min(6)) + 1.5
}

impl Pace {
    pub fn new(pieces: &[Piece], budget: &Budget<'_>, until: f64, widest: usize) -> Pace {
        let effort_left = pieces.iter().map(effort).sum();
        Pace {
            width: QUICK,
            until,
            widest,
            used: budget.used(),
            effort_left,
            recent_cost: 0.0,
            recent_effort: 0.0,
        }
    }

    pub fn after(&mut self, piece: &Piece, parents: usize, children: usize, budget: &Budget<'_>) {
        let before = std::mem::replace(&mut self.used, budget.used());
        self.recent_cost = 0.97 * self.recent_cost + (self.used - before);
        self.recent_effort = 0.97 * self.recent_effort + effort(piece) * parents as f64;
        self.effort_left -= effort(piece);
        let affordable = (self.until - self.used) / self.effort_left.max(1.0) * self.recent_effort
            / self.recent_cost;
        self.width = (affordable as usize).clamp(1, (8 * children).clamp(QUICK, self.widest));
    }
}
