//! A whole search: its plan, and its workers in step.

use super::budget::Budget;
use super::model::Scored;
use super::model::pieces::{Column, all_pieces, land};
use super::plan::generations;
use super::simd::Backend;
use super::tuning::{TUNED, Tuning};
use super::worker::{Report, Setup, Worker};
use std::sync::Mutex;

/// The boards that workers pass to each other between generations.
const MOST_MIGRANTS: usize = 16;

pub struct Job<'a> {
    pub backend: Backend,
    pub board: &'a [Column],
    pub seed: u64,
    pub threads: usize,
    pub tuning: Tuning,
}

impl<'a> Job<'a> {
    pub fn new(backend: Backend, board: &'a [Column], seed: u64) -> Job<'a> {
        Job { backend, board, seed, threads: 1, tuning: TUNED }
    }

    /// Searches until each thread's budget is gone or nothing better exists.
    pub fn run(&self, budget: Budget<'_>, report: Report<'_>) -> Scored {
        let pieces = all_pieces(self.board);
        let (landed, blocks) =
            (land(&pieces, &[]), pieces.iter().map(|piece| u32::from(piece.len)).sum());
        let unchanged = Scored::new(landed);
        report(unchanged.score);
        let setup = Setup {
            backend: self.backend,
            board: self.board,
            seed: self.seed,
            tuning: &self.tuning,
            report,
        };
        let worker = |index| Worker::new(setup, index, budget.clone(), unchanged.clone(), blocks);
        let mut workers: Vec<Worker<'_>> = (0..self.threads).map(worker).collect();
        for generation in
            generations(&self.tuning.plan, budget.expected_work(), pieces.len(), self.board.len())
        {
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
        let found = workers.into_iter().map(|worker| worker.best);
        found.max_by_key(|found| found.score).expect("a job has at least one thread")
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
