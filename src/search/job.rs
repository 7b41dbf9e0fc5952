//! A whole search: its plan, and its workers in step.

use super::budget::Budget;
use super::exact;
use super::maths::power;
use super::model::Scored;
use super::model::pieces::{Column, all_pieces, blocks, height, land};
use super::network::fixed::{Weights, trained};
use super::plan::Planner;
use super::simd::Backend;
use super::tuning::{TUNED, Tuning};
use super::worker::{Report, Setup, Worker};
use std::sync::Mutex;

/// The boards that workers pass to each other between generations.
const MOST_MIGRANTS: usize = 16;

pub struct Job<'a> {
    pub backend: Backend,
    pub board: &'a [Column],
    /// A way for the board to land, which the answer must match or beat.
    pub start: Option<&'a [Column]>,
    pub seed: u64,
    pub threads: usize,
    pub tuning: Tuning,
    pub weights: &'a Weights,
}

pub struct Outcome {
    pub best: Scored,
    /// Whether it is proved that no board scores more.
    pub optimal: bool,
}

impl<'a> Job<'a> {
    pub fn new(backend: Backend, board: &'a [Column], seed: u64) -> Job<'a> {
        Job { backend, board, start: None, seed, threads: 1, tuning: TUNED, weights: trained() }
    }

    /// Searches until each thread's budget is gone or nothing better exists.
    pub fn run(&self, mut budget: Budget<'_>, report: Report<'_>) -> Outcome {
        let pieces = all_pieces(self.board);
        let mut best = Scored::new(self.start.map_or_else(|| land(&pieces, &[]), <[_]>::to_vec));
        report(&best);
        if pieces.iter().all(|piece| piece.gap == 0) {
            return Outcome { best, optimal: true };
        }
        let rows = height(self.board);
        if rows <= exact::MOST_ROWS {
            // On random boards the exact search takes about this much work, give or take tenfold.
            // The columns at the edges are cheap, so a narrow board counts as lower.
            let rows = rows as f32 * (1.0 - 1.0 / self.board.len() as f32);
            let a_piece = f64::from(power(2.0, 1.5 * rows - 15.0));
            let share =
                |work_a_piece: f64| work_a_piece * pieces.len() as f64 / budget.expected_work();
            let is_likely = share(a_piece) < 20.0;
            if is_likely {
                // A good score lets it drop states, and stands if it gives up.
                let share = share(50.0 + a_piece / 8.0).min(0.3);
                best = budget.lend(share, |budget| self.improve(best, !self.seed, budget, report));
            }
            // Growing or freeing a large table cannot be interrupted, so some time stays in hand.
            let share = if is_likely { 0.9 } else { 0.02 };
            let proved = budget
                .lend(share, |budget| exact::optimum(self.backend, self.board, &best, budget));
            if let Some(best) = proved {
                report(&best);
                return Outcome { best, optimal: true };
            }
        }
        let best = budget.lend(1.0, |budget| self.improve(best, self.seed, budget, report));
        Outcome { optimal: best.score == blocks(self.board), best }
    }

    /// The heuristic search, on all threads.
    fn improve(
        &self,
        start: Scored,
        seed: u64,
        budget: &mut Budget<'_>,
        report: Report<'_>,
    ) -> Scored {
        let setup = Setup {
            backend: self.backend,
            board: self.board,
            seed,
            tuning: &self.tuning,
            planner: Planner::new(self.tuning.plan, self.board),
            weights: self.weights,
            report,
        };
        let worker =
            |index| Worker::new(setup, index, budget.clone(), start.clone(), blocks(self.board));
        let mut workers: Vec<Worker<'_, '_>> = (0..self.threads).map(worker).collect();
        let mut planned = 0.0;
        while planned < 1.0 {
            let generation = setup.planner.generation(planned, &workers[0].budget);
            planned = generation.until;
            // Workers meet only here, so threads cannot change the answer to a budget of work.
            let mut migrants: Vec<Scored> =
                workers.iter().map(|worker| worker.best.clone()).collect();
            migrants.sort_by_key(|found| std::cmp::Reverse(found.score));
            migrants.truncate(MOST_MIGRANTS);
            in_parallel(&mut workers, |worker| worker.play(generation, &migrants));
            if !workers.iter().all(Worker::has_work) {
                break;
            }
        }
        *budget = workers[0].budget.clone();
        let found = workers.into_iter().map(|worker| worker.best);
        found.max_by_key(|found| found.score).expect("a job has at least one thread")
    }
}

fn in_parallel<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Sync) {
    let helpers = items.len() - 1;
    let waiting = Mutex::new(items.iter_mut());
    let drain = || {
        let next = || waiting.lock().ok()?.next();
        while let Some(item) = next() {
            work(item);
        }
    };
    std::thread::scope(|scope| {
        // If a thread cannot start, the others do its work.
        for _ in 0..helpers {
            _ = std::thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
}
