//! A whole search: its plan, and its workers in step.

use crate::search::anneal;
use crate::search::beam::selection;
use crate::search::budget::Budget;
use crate::search::model::pieces::{Column, all_pieces, land};
use crate::search::model::side::score;
use crate::search::simd::Backend;
use crate::search::worker::Worker;
use std::sync::Mutex;

/// How the budget is shared.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// The number of beams is the work for each piece over the first, to the power of the second.
    pub beams: [f32; 2],
    /// The most generations.
    pub generations: f32,
    /// The share of the generations whose beams start from an edge.
    pub fresh: f32,
    /// The share of each generation that polishes the best board.
    pub polish: f32,
    /// The most points of a nudge for each row, and the columns that it lasts.
    pub nudge: [f32; 2],
    /// The most points by which a knot may trail the best and still start a beam.
    pub spread: f32,
    /// The columns that a beam from a knot crosses.
    pub stretch: f32,
    /// The knots of each column that a beam tries to meet.
    pub partners: f32,
}

/// Found by examples/tune.rs.
pub const TUNED: Plan = Plan {
    beams: [37.0, 0.8],
    generations: 10.0,
    fresh: 0.48,
    polish: 0.09,
    nudge: [0.93, 6.5],
    spread: 7.63,
    stretch: 68.3,
    partners: 37.6,
};

/// The boards that workers pass to each other between generations.
const MOST_NEWS: usize = 16;

pub struct Job<'a> {
    pub backend: Backend,
    pub board: &'a [Column],
    pub seed: u64,
    pub threads: usize,
    pub plan: Plan,
    pub selection: selection::Tuning,
    pub annealing: anneal::Tuning,
}

#[derive(Clone)]
pub struct Found {
    pub landed: Vec<Column>,
    pub score: u32,
}

/// Gets the scores of a worker's best boards as they rise, on that worker's thread.
pub type Report<'a> = &'a (dyn Fn(u32) + Sync);

/// A share of the budget: beams, then weaving, then polishing.
#[derive(Clone, Copy)]
pub struct Generation {
    /// The share of the budget that is gone at its end.
    pub until: f64,
    /// The share for a beam over the whole board.
    pub beam: f64,
    /// Whether beams start from an edge, and not from a knot.
    pub fresh: bool,
}

impl<'a> Job<'a> {
    pub fn new(backend: Backend, board: &'a [Column], seed: u64) -> Job<'a> {
        let (plan, selection, annealing) = (TUNED, selection::TUNED, anneal::TUNED);
        Job { backend, board, seed, threads: 1, plan, selection, annealing }
    }

    /// Searches until each thread's budget is gone or nothing better exists.
    pub fn run(&self, budget: Budget<'_>, report: Report<'_>) -> Found {
        let pieces = all_pieces(self.board);
        let (landed, blocks) =
            (land(&pieces, &[]), pieces.iter().map(|piece| u32::from(piece.len)).sum());
        let unchanged = Found { score: score(&landed), landed };
        report(unchanged.score);
        let worker =
            |index| Worker::new(self, index, budget.clone(), report, unchanged.clone(), blocks);
        let mut workers: Vec<Worker<'_>> = (0..self.threads).map(worker).collect();
        for generation in self.generations(&budget, pieces.len()) {
            // Workers meet only here, so threads cannot change the answer to a budget of work.
            let mut news: Vec<Found> = workers.iter().map(|worker| worker.best.clone()).collect();
            news.sort_by_key(|found| std::cmp::Reverse(found.score));
            news.truncate(MOST_NEWS);
            in_parallel(&mut workers, |worker| worker.play(generation, &news));
            if !workers.iter().all(Worker::has_work) {
                break;
            }
        }
        let found = workers.into_iter().map(|worker| worker.best);
        found.max_by_key(|found| found.score).expect("a job has at least one thread")
    }

    fn generations(&self, budget: &Budget<'_>, pieces: usize) -> impl Iterator<Item = Generation> {
        let Plan { beams: [unit, growth], generations, fresh, .. } = self.plan;
        let work_a_piece = budget.expected_work() as f32 / pieces as f32;
        // A narrow board has few ways to cross, and a wide beam may prove its optimum.
        let most = self.board.len().pow(2) as f32;
        let beams =
            crate::search::maths::power((work_a_piece / unit).min(1e7), growth).clamp(1.0, most);
        // With so little work, sharing it would leave each beam only a few borders.
        let beams = if beams < 4.0 { 1.0 } else { beams };
        let count = (beams / 4.0).clamp(1.0, generations).round();
        (0..count as u32).map(move |index| Generation {
            until: f64::from(index + 1) / f64::from(count),
            beam: 1.0 / f64::from(beams),
            fresh: index == 0 || index as f32 + 0.5 < fresh * count,
        })
    }
}

fn in_parallel<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Sync) {
    let (helpers, waiting) = (items.len() - 1, Mutex::new(items.iter_mut()));
    let drain = || {
        let next = || waiting.lock().ok()?.next();
        std::iter::from_fn(next).for_each(&work);
    };
    std::thread::scope(|scope| {
        // If the system refuses a thread, the others do its work.
        (0..helpers).for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, drain));
        drain();
    });
}
