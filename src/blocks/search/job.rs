//! One thread's plan: how the budget is shared between beams and polishing.

use super::anneal::{self, Annealer, TRIES};
use super::beam::Beam;
use super::budget::Budget;
use super::maths::Random;
use super::pieces::{Column, Piece, land, pieces};
use super::selection;
use super::side::score;
use super::simd::Backend;
use super::trail::Trail;

/// The share of a round that goes to the beam. The rest polishes its result.
pub const BEAM_SHARE: f32 = 0.8;
/// This many borders take about 130 MB. A longer budget buys more rounds.
const WIDEST: usize = 150_000;
/// A beam this narrow takes milliseconds.
const QUICK: usize = 16;

pub struct Job<'a> {
    pub backend: Backend,
    pub board: &'a [Column],
    pub seed: u64,
    /// Workers search independently, each from other sides of the board.
    pub worker: usize,
    pub workers: usize,
    pub selection: selection::Tuning,
    pub annealing: anneal::Tuning,
    pub beam_share: f32,
}

#[derive(Clone)]
pub struct Found {
    pub landed: Vec<Column>,
    pub score: u32,
}

/// The best board so far.
struct Best<'a> {
    found: Found,
    report: &'a mut dyn FnMut(u32),
}

impl Best<'_> {
    fn offer(&mut self, score: u32, landed: impl FnOnce() -> Vec<Column>) {
        if score > self.found.score {
            self.found = Found { landed: landed(), score };
            (self.report)(score);
        }
    }
}

/// The board mirrored if bit 0 of `way` is set, and with its colours swapped if bit 1 is.
/// Turning twice gives the board back.
fn turned(board: &[Column], way: usize) -> Vec<Column> {
    let mut board = board.to_vec();
    if way & 1 != 0 {
        board.reverse();
    }
    if way & 2 != 0 {
        board.iter_mut().for_each(|column| column.reverse());
    }
    board
}

fn all_pieces(board: &[Column]) -> Vec<Piece> {
    board.iter().enumerate().flat_map(|(column, &cells)| pieces(column, cells)).collect()
}

impl<'a> Job<'a> {
    pub fn new(backend: Backend, board: &'a [Column], seed: u64) -> Job<'a> {
        Job {
            backend,
            board,
            seed,
            worker: 0,
            workers: 1,
            selection: selection::TUNED,
            annealing: anneal::TUNED,
            beam_share: BEAM_SHARE,
        }
    }

    /// Searches until the budget is gone or nothing better exists. `report` gets each new best score.
    pub fn run(&self, mut budget: Budget<'_>, report: &mut dyn FnMut(u32)) -> Found {
        let pieces = all_pieces(self.board);
        let landed = land(&pieces, &[]);
        let found = Found { score: score(&landed), landed };
        report(found.score);
        let mut best = Best { found, report };
        let blocks: u32 = pieces.iter().map(|piece| u32::from(piece.len)).sum();
        let mut random = Random(Random(self.seed).bits() ^ Random(!(self.worker as u64)).bits());

        // With time to spare, a quick first answer gives the user something to see.
        let mut quick = budget.expected_work() > 5000.0 * pieces.len() as f64;
        let mut way = (self.seed % 4) as usize + self.worker;
        while budget.used() < 1.0 && best.found.score < blocks {
            let (start, share) = (budget.used(), f64::from(self.beam_share));
            let (until, widest) =
                (start + (1.0 - start) * share, if quick { QUICK } else { WIDEST });
            let (landed, exhaustive) =
                self.beam(&turned(self.board, way), random.bits(), widest, &mut budget, until);
            let landed = turned(&landed, way);
            best.offer(score(&landed), || landed.clone());
            if exhaustive {
                break;
            }
            if !std::mem::take(&mut quick) {
                // A beam that could not use its share leaves time for another round.
                let spent = budget.used() - start;
                let until =
                    if spent < (1.0 - start) * share * 0.6 { start + spent / share } else { 1.0 };
                self.polish(&landed, random.bits(), &mut budget, until, &mut best);
                way += self.workers | 1;
            }
        }
        best.found
    }

    /// One beam, as wide as lets it end when the share `until` of the budget is gone.
    /// Also tells whether it tried every possibility.
    fn beam(
        &self,
        board: &[Column],
        salt: u64,
        widest: usize,
        budget: &mut Budget<'_>,
        until: f64,
    ) -> (Vec<Column>, bool) {
        let pieces = all_pieces(board);
        let mut beam = Beam::new(self.backend, board, self.selection, salt as u32);
        let mut trail = Trail::default();
        // A piece's gap says roughly how many moves each border has.
        let effort = |piece: &Piece| f64::from(piece.gap.min(6)) + 1.5;
        let mut effort_left: f64 = pieces.iter().map(effort).sum();
        // Fading sums of the budget used and of the effort made, whose ratio follows a busy machine.
        let (mut recent_cost, mut recent_effort) = (0.0, 0.0);
        let (mut used, mut width) = (budget.used(), QUICK);
        for piece in &pieces {
            if used >= 1.0 && !budget.interrupted() {
                break;
            }
            recent_effort = 0.97 * recent_effort + effort(piece) * beam.borders.len() as f64;
            beam.advance(piece, width);
            trail.push(beam.chosen.iter().map(|&index| beam.moves[index as usize]).collect());
            budget.spend(beam.moves.len());
            let before = std::mem::replace(&mut used, budget.used());
            recent_cost = 0.97 * recent_cost + (used - before);
            effort_left -= effort(piece);
            let affordable = (until - used) / effort_left.max(1.0) * recent_effort / recent_cost;
            let least = if budget.interrupted() { QUICK } else { 1 };
            width =
                (affordable as usize).clamp(least, widest.min(8 * beam.borders.len()).max(QUICK));
        }
        let best = (0..beam.borders.len()).max_by_key(|&index| beam.borders[index].score());
        let drops = trail.drops(best.unwrap_or(0));
        (land(&pieces, &drops), beam.exhaustive && drops.len() == pieces.len())
    }

    /// Melts and cools random windows until the share `until` of the budget is gone.
    fn polish(
        &self,
        landed: &[Column],
        seed: u64,
        budget: &mut Budget<'_>,
        until: f64,
        best: &mut Best<'_>,
    ) {
        let (tuning, start, cols) = (&self.annealing, budget.used(), landed.len());
        if start >= until {
            return;
        }
        let mut annealer = Annealer::new(self.backend, tuning, seed);
        annealer.load(self.board, landed);
        let tries_a_column = budget.expected_work() * (until - start) / cols as f64;
        let sweeps =
            ((f64::from(tuning.sweeps) * (tries_a_column / 20.0).sqrt()) as usize).clamp(2, 400);
        let [narrowest, widest] = tuning.window.map(|width| width as usize);
        while budget.used() < until {
            let time = ((budget.used() - start) / (until - start)) as f32;
            let beta = tuning.beta[0] + (tuning.beta[1] - tuning.beta[0]) * time;
            // Windows may hang over an end, so that the ends get their share.
            let width = narrowest + annealer.random.below(widest.saturating_sub(narrowest) + 1);
            let end = 1 + annealer.random.below(cols + width - 1);
            let window = end.saturating_sub(width)..end.min(cols);

            let (saved, (_, before)) =
                (annealer.stacks[window.clone()].to_vec(), annealer.assess(beta));
            annealer.cool(window.clone(), sweeps, &mut || {
                budget.spend(2 * TRIES * window.len());
                budget.used() < until
            });
            let (score, after) = annealer.assess(beta);
            best.offer(score, || annealer.landed());
            if after > before {
                annealer.stacks[window].copy_from_slice(&saved);
            }
        }
    }
}
