//! How a search shares its budget between generations and beams.

use super::maths::power;
use super::tuning::Plan;

/// A share of the budget: beams, then recombination, then annealing.
#[derive(Clone, Copy)]
pub struct Generation {
    /// The share of the budget that is gone at its end.
    pub until: f64,
    /// The share for a beam over the whole board.
    pub beam: f64,
    /// The share of it that polishes the best board.
    pub polish: f64,
    /// Whether beams start from an edge, and not from a node.
    pub fresh: bool,
}

pub fn generations(
    plan: &Plan,
    work: f64,
    pieces: usize,
    cols: usize,
) -> impl Iterator<Item = Generation> + use<> {
    let Plan { beam_unit, beam_growth, generations, fresh, polish, .. } = *plan;
    let work_a_piece = work as f32 / pieces as f32;
    // On a narrow board beams have few places to cross, so fewer and wider ones do better.
    let most = cols.pow(2) as f32;
    let beams = power((work_a_piece / beam_unit).min(1e7), beam_growth).clamp(1.0, most);
    // With so little work, sharing it would leave each beam only a few borders.
    let beams = if beams < 3.0 { 1.0 } else { beams };
    let count = (beams / 6.0).clamp(1.0, generations).floor();
    (0..count as u32).map(move |index| Generation {
        until: f64::from(index + 1) / f64::from(count),
        // A longer search leaves less to polish.
        polish: f64::from(polish / count.sqrt()),
        beam: 1.0 / f64::from(beams),
        fresh: index == 0 || index as f32 + 0.5 < fresh * count,
    })
}
