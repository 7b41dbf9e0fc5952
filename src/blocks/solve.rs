//! Runs the optimiser on threads, under a limit, and scores what it finds.

use super::{Answer, Board, Score};
use crate::Grid;
use crate::search::model::Scored;
use crate::search::{self, Backend, Budget, Job, Limit, Outcome};
use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// How long to search, and how.
#[derive(Clone, Copy, Debug)]
pub struct SolveOptions {
    effort: Effort,
    seed: u64,
    threads: usize,
}

#[derive(Clone, Copy, Debug)]
enum Effort {
    Time(Duration),
    Iterations(u64),
}

impl SolveOptions {
    /// Returns within this wall time, and uses all cores.
    pub fn time(time: Duration) -> SolveOptions {
        SolveOptions { effort: Effort::Time(time), seed: 0, threads: cores() }
    }

    /// Tries about this many moves on each thread, and uses one thread. The answer then depends
    /// only on the board, the seed, the number of threads and masume's version.
    pub fn iterations(iterations: u64) -> SolveOptions {
        SolveOptions { effort: Effort::Iterations(iterations), seed: 0, threads: 1 }
    }

    /// Another seed gives another search. The default is 0.
    pub fn seed(self, seed: u64) -> SolveOptions {
        SolveOptions { seed, ..self }
    }

    /// The number of threads. Zero counts as one. Under a time limit there is at most one for each
    /// core, since more could only make the search late.
    pub fn threads(self, threads: usize) -> SolveOptions {
        let most = if let Effort::Time(_) = self.effort { cores() } else { usize::MAX };
        SolveOptions { threads: threads.clamp(1, most), ..self }
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// What the optimiser found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The best answer. It never scores below the one that the search started from.
    pub answer: Answer,
    /// Its exact score.
    pub score: Score,
    /// Whether it is proved that no answer scores more.
    pub optimal: bool,
    /// Each new best score, with the time since the start.
    pub history: Vec<(Duration, u32)>,
    /// How long the search ran.
    pub elapsed: Duration,
}

impl Solution {
    /// The history in seconds, and then the end of the search.
    pub fn curve(&self) -> Vec<(f64, u32)> {
        let points = self.history.iter().copied().chain([(self.elapsed, self.score.total())]);
        points.map(|(time, score)| (time.as_secs_f64(), score)).collect()
    }
}

/// Searches for the best answer. It ends early if it can prove that there is no better one.
pub fn solve(board: &Board, options: &SolveOptions) -> Solution {
    solve_from(&Answer::unchanged(board), options, |_| ControlFlow::Continue(()))
}

/// Tells the search to stop when it is dropped, so that a panic in the watcher waits for nothing.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// [`solve`], starting from an answer. The result is that answer or a better one.
///
/// `watch` is told the best score so far at least every 50 ms, on the caller's thread. If it breaks,
/// the search ends with the best answer so far.
pub fn solve_from(
    start: &Answer,
    options: &SolveOptions,
    mut watch: impl FnMut(u32) -> ControlFlow<()>,
) -> Solution {
    solve_with_answers(start, options, |score, _| watch(score))
}

/// [`solve_from`], where `watch` can also ask for the answer that has the best score so far.
pub fn solve_with_answers(
    start: &Answer,
    options: &SolveOptions,
    mut watch: impl FnMut(u32, &dyn Fn() -> Answer) -> ControlFlow<()>,
) -> Solution {
    let started = Instant::now();
    let limit = match options.effort {
        Effort::Time(time) => Limit::deadline(started, time),
        Effort::Iterations(iterations) => Limit::Work(iterations),
    };
    let (board, landed) = (start.board(), start.landed());
    let grid = board.grid();
    let landed = search::columns(landed.cells(), grid.cols());
    let columns = search::columns(grid.cells(), grid.cols());
    let (stop, (sender, improvements)) = (AtomicBool::new(false), mpsc::channel());
    let mut history: Vec<(Duration, u32)> = Vec::new();
    let answer_of = |found: &[_]| {
        if found == landed {
            return start.clone();
        }
        let mut cells = grid.cells().to_vec();
        search::add_supports(&mut cells, &columns, found);
        Answer(Grid::new(grid.rows(), grid.cols(), cells).expect("the shape is the board's"))
    };

    let budget = Budget::new(limit, &stop);

    let job = Job {
        threads: options.threads,
        start: Some(&landed),
        ..Job::new(Backend::fastest(), &columns, options.seed)
    };
    let search = |sender: mpsc::Sender<(Duration, Scored)>| {
        // The receiver outlives the search.
        job.run(budget.clone(), &|found| _ = sender.send((started.elapsed(), found.clone())))
    };
    let Outcome { best, optimal } = std::thread::scope(|scope| {
        let _stop = StopOnDrop(&stop);
        let (search, own_sender) = (&search, sender.clone());
        let thread = std::thread::Builder::new().spawn_scoped(scope, move || search(own_sender));
        // If no thread can start, this one searches first and watches afterwards.
        let thread = thread.map_err(|_| search(sender.clone()));
        drop(sender);
        let mut best = Scored { landed: landed.clone(), score: 0 };
        loop {
            match improvements.recv_timeout(Duration::from_millis(50)) {
                Ok((time, found)) if history.is_empty() || found.score > best.score => {
                    history.push((time, found.score));
                    best = found;
                }
                Err(RecvTimeoutError::Disconnected) => break,
                _ => {}
            }
            if watch(best.score, &|| answer_of(&best.landed)).is_break() {
                stop.store(true, Ordering::Relaxed);
            }
        }
        match thread {
            Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
            Err(outcome) => outcome,
        }
    });

    let answer = answer_of(&best.landed);
    let score = answer.score();
    debug_assert_eq!(score.total(), best.score, "the scorer and the optimiser disagree");
    Solution { answer, score, optimal, history, elapsed: started.elapsed() }
}
