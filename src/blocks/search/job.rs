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
pub const BEAM_SHARE: f32 = 0.7;
/// This many borders take about 130 MB. A longer budget buys more rounds.
const WIDEST: usize = 150_000;
/// A beam this narrow takes milliseconds.
const QUICK: usize = 16;

pub struct Job<'a> {
    pub backend: Backend,
    pub board: &'a [Column],
    pub seed: u64,
    /// Workers search independently, each with its own noise.
    pub worker: usize,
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
    /// No score is higher than this.
    bound: u32,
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

/// The heats that choose the way to turn the board. Each runs the best few ways so far: how many,
/// how wide at most, and on what share of the budget each.
fn heats(work_a_piece: f64) -> &'static [(usize, usize, f64)] {
    match work_a_piece {
        ..150.0 => &[],
        ..3000.0 => &[(4, WIDEST, 0.11)],
        ..20_000.0 => &[(4, WIDEST, 0.05), (2, WIDEST, 0.1)],
        // With time to spare, a quick first answer gives the user something to see.
        _ => &[(1, QUICK, 0.01), (4, WIDEST, 0.04), (2, WIDEST, 0.1)],
    }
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
            selection: selection::TUNED,
            annealing: anneal::TUNED,
            beam_share: BEAM_SHARE,
        }
    }

    /// Searches until the budget is gone or nothing better exists. `report` gets each new best score.
    pub fn run(&self, budget: Budget<'_>, report: &mut dyn FnMut(u32)) -> Found {
        let pieces = all_pieces(self.board);
        let landed = land(&pieces, &[]);
        let found = Found { score: score(&landed), landed };
        report(found.score);
        let bound = pieces.iter().map(|piece| u32::from(piece.len)).sum();
        let random = Random(Random(self.seed).bits() ^ Random(!(self.worker as u64)).bits());
        let mut run = Run { job: self, budget, best: Best { found, bound, report }, random };
        let ways = run.rank_ways(pieces.len());
        run.play_rounds(ways);
        run.best.found
    }
}

/// A job under way.
struct Run<'a> {
    job: &'a Job<'a>,
    budget: Budget<'a>,
    best: Best<'a>,
    random: Random,
}

impl Run<'_> {
    fn has_work(&self) -> bool {
        self.budget.used() < 1.0 && self.best.found.score < self.best.bound
    }

    /// The four ways to turn the board, best first. The network joins one colour at each end, and
    /// the way that suits a board shows in a narrow beam.
    fn rank_ways(&mut self, pieces: usize) -> [usize; 4] {
        let first = self.job.seed as usize % 4 + self.job.worker;
        let (mut ways, mut records) = ([0, 1, 2, 3].map(|way| (first + way) % 4), [0; 4]);
        for &(count, widest, share) in heats(self.budget.expected_work() / pieces as f64) {
            for &way in &ways[..count] {
                if self.has_work() {
                    records[way] = self.explore(way, widest, share).score.max(records[way]);
                }
            }
            ways.sort_by_key(|&way| std::cmp::Reverse(records[way]));
        }
        ways
    }

    /// A wide beam and a polish, and more of them if the widest beam leaves time.
    fn play_rounds(&mut self, ways: [usize; 4]) {
        let share = f64::from(self.job.beam_share);
        let mut round = 0;
        while self.has_work() {
            let start = self.budget.used();
            // With many rounds, the runner-up gets a chance too.
            let way = ways[usize::from(round % 3 == 2)];
            let found = self.explore(way, WIDEST, (1.0 - start) * share);
            let spent = self.budget.used() - start;
            let is_last = spent >= (1.0 - start) * share * 0.6;
            let until = if is_last { 1.0 } else { start + spent / share };
            let found = if round == 0 { self.best.found.clone() } else { found };
            if self.has_work() {
                self.polish(&found.landed, until);
            }
            round += 1;
        }
    }

    /// One beam over the board turned in this way, on this share of the budget.
    fn explore(&mut self, way: usize, widest: usize, share: f64) -> Found {
        let until = self.budget.used() + share;
        let (landed, exhaustive) = self.beam(&turned(self.job.board, way), widest, until);
        let landed = turned(&landed, way);
        let score = score(&landed);
        self.best.offer(score, || landed.clone());
        if exhaustive {
            self.best.bound = score;
        }
        Found { landed, score }
    }

    /// One beam, as wide as lets it end when the share `until` of the budget is gone.
    /// Also tells whether it tried every possibility.
    fn beam(&mut self, board: &[Column], widest: usize, until: f64) -> (Vec<Column>, bool) {
        let Run { job, budget, random, .. } = self;
        let pieces = all_pieces(board);
        let mut beam = Beam::new(job.backend, board, job.selection, random.bits() as u32);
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
    fn polish(&mut self, landed: &[Column], until: f64) {
        let Run { job, budget, best, random } = self;
        let (tuning, start, cols) = (&job.annealing, budget.used(), landed.len());
        if start >= until {
            return;
        }
        let mut annealer = Annealer::new(job.backend, tuning, random.bits());
        annealer.load(job.board, landed);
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
