//! How a search shares its budget between generations and beams.
//!
//! Under a time limit, the work that the budget buys is known only once some of it is done. So each
//! generation and each beam is planned when its turn comes.

use super::budget::Budget;
use super::model::pieces::{Column, all_pieces};
use super::tuning::Plan;

/// A share of the budget: beams, then recombination, then annealing.
#[derive(Clone, Copy)]
pub struct Generation {
    /// The share of the budget that is gone at its end.
    pub until: f64,
    /// The share of it that polishes the best board.
    pub polish: f64,
    /// Whether beams start from an edge, and not from a node.
    pub fresh: bool,
}

#[derive(Clone, Copy)]
pub struct Planner {
    plan: Plan,
    pieces: usize,
    cols: usize,
}

impl Planner {
    pub fn new(plan: Plan, board: &[Column]) -> Planner {
        Planner { plan, pieces: all_pieces(board).len(), cols: board.len() }
    }

    /// How many beams over the whole board the whole budget is for.
    pub fn beams(&self, budget: &Budget<'_>) -> f32 {
        let work_a_piece = budget.expected_work() as f32 / self.pieces as f32;
        // On a narrow board beams have few places to cross, so fewer and wider ones do better.
        let most = self.cols.pow(2) as f32;
        (work_a_piece / self.plan.beam_unit).clamp(1.0, most)
    }

    /// The generation that starts when the share `from` of the budget is gone.
    pub fn generation(&self, from: f64, budget: &Budget<'_>) -> Generation {
        let count = (self.beams(budget) / 6.0).clamp(1.0, self.plan.generations).floor();
        let share = 1.0 / f64::from(count);
        Generation {
            until: if from + 1.5 * share > 1.0 { 1.0 } else { from + share },
            // A longer search leaves less to polish.
            polish: f64::from(self.plan.polish / count.sqrt()),
            fresh: from == 0.0 || from + share / 2.0 < f64::from(self.plan.fresh),
        }
    }
}
