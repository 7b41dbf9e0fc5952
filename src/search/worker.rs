//! One thread's search: many narrow beams, woven into one board, which is then polished.

use crate::search::anneal::{Annealer, TRIES};
use crate::search::beam::bias::Nudge;
use crate::search::budget::Budget;
use crate::search::job::{Found, Generation, Job, Report};
use crate::search::maths::Random;
use crate::search::model::pieces::Column;
use crate::search::model::side::score;
use crate::search::pass::{Course, Pass, QUICK, WIDEST};
use crate::search::recombine::pool::Weave;

/// The knots that a weave keeps in all, and in one column. Each takes 1.6 KB.
const KNOTS: usize = 12_800;
const KNOTS_A_COLUMN: std::ops::RangeInclusive<usize> = 16..=256;
/// Pairs of halves that cost as much as one unit of work.
const PAIRS_A_UNIT: usize = 8;

pub struct Worker<'a> {
    job: &'a Job<'a>,
    budget: Budget<'a>,
    report: Report<'a>,
    pub best: Found,
    /// No score is higher than this.
    bound: u32,
    random: Random,
    /// The four ways to see the board, each set up when it is first taken.
    courses: [Option<Course>; 4],
    first_course: usize,
    beams: usize,
    weave: Weave,
    /// The share of the budget that the last weaving took.
    weaving: f64,
}

impl<'a> Worker<'a> {
    /// It starts from `best`, and no score is higher than `bound`.
    pub fn new(
        job: &'a Job<'a>,
        index: usize,
        budget: Budget<'a>,
        report: Report<'a>,
        best: Found,
        bound: u32,
    ) -> Self {
        Worker {
            job,
            budget,
            report,
            best,
            bound,
            random: Random(Random(job.seed).bits() ^ Random(!(index as u64)).bits()),
            courses: Default::default(),
            first_course: job.seed as usize % 4 + index,
            beams: 0,
            weave: Weave::new(job.board.len()),
            weaving: 0.0,
        }
    }

    pub fn has_work(&self) -> bool {
        self.budget.used() < 1.0 && self.best.score < self.bound
    }

    /// `news` has the best boards of the best workers.
    pub fn play(&mut self, generation: Generation, news: &[Found]) {
        if !generation.fresh {
            for found in news {
                if self.has_work() {
                    self.take(&found.landed);
                }
            }
        }
        let left = (generation.until - self.budget.used()).max(0.0);
        let kept = left * f64::from(self.job.plan.polish) + 1.5 * self.weaving;
        let until = generation.until - kept.min(left / 2.0);
        let mut is_last = false;
        while self.has_work() && !is_last {
            is_last = self.explore(generation, until);
            // A long generation would otherwise fill the memory.
            if self.weave.knots() > 3 * self.knots_a_column() * self.job.board.len() {
                self.tighten();
            }
        }
        if self.has_work() && self.beams > 1 {
            self.tighten();
        }
        if self.has_work() {
            self.polish(generation.until);
        }
    }

    fn offer(&mut self, score: u32, landed: impl FnOnce() -> Vec<Column>) {
        if score > self.best.score {
            self.best = Found { landed: landed(), score };
            (self.report)(score);
        }
    }

    fn take(&mut self, landed: &[Column]) {
        let score = if self.has_work() { self.weave.add(landed) } else { score(landed) };
        self.offer(score, || landed.to_vec());
    }

    /// Runs one beam, and tells whether it took all that was left before the share `until`.
    fn explore(&mut self, generation: Generation, until: f64) -> bool {
        let Worker { job, budget, random, weave, .. } = self;
        // Setting up a course costs as much as a very narrow beam, so a few beams share two.
        let courses = if generation.beam > 1.0 / 16.0 { 2 } else { 4 };
        let (plan, cols, way) =
            (&job.plan, job.board.len(), (self.first_course + self.beams % courses) % 4);
        let course =
            self.courses[way].get_or_insert_with(|| Course::new(job.board, way % 2, way >= 2));
        let start = if generation.fresh { 0 } else { random.below(cols - cols / 5) };
        let end = if generation.fresh { cols } else { cols.min(start + plan.stretch as usize) };
        let prefix = weave.promising_prefix(course.edge, start, plan.spread, random);
        // The first beam on each course follows the network alone.
        let points = if self.beams < courses { 0.0 } else { plan.nudge[0] };
        let nudge = Nudge::random(random, points, start + plan.nudge[1] as usize);
        let (used, share) = (budget.used(), generation.beam * (end - start) as f64 / cols as f64);
        let is_last = used + 1.5 * share >= until;
        let until = if is_last { until } else { used + share };
        // Where beams are long, a quick one comes first, so that there is soon an answer to give.
        let is_long = share * budget.expected_work() > 1e6;
        let widest = if self.beams == 0 && is_long && !is_last { QUICK } else { WIDEST };
        let pass = Pass { prefix, end, nudge, salt: random.bits() as u32, widest, until };
        let outcome = course.run(job, pass, weave, budget);
        self.beams += 1;
        outcome.boards.iter().for_each(|landed| self.take(landed));
        if outcome.exhaustive {
            self.bound = self.best.score;
        }
        is_last
    }

    fn knots_a_column(&self) -> usize {
        (KNOTS / self.job.board.len()).clamp(*KNOTS_A_COLUMN.start(), *KNOTS_A_COLUMN.end())
    }

    fn tighten(&mut self) {
        let (most, start, budget) = (self.knots_a_column(), self.budget.used(), &mut self.budget);
        let woven = self.weave.tighten(most, &mut |pairs| {
            budget.spend(pairs / PAIRS_A_UNIT);
            budget.used() < 1.0
        });
        self.weaving = budget.used() - start;
        if let Some(landed) = woven {
            self.offer(score(&landed), || landed);
        }
    }

    /// Melts and cools random windows of the best board until the share `until` of the budget is gone.
    fn polish(&mut self, until: f64) {
        let (job, start) = (self.job, self.budget.used());
        let (tuning, cols) = (&job.annealing, job.board.len());
        if start >= until {
            return;
        }
        let mut annealer = Annealer::new(job.backend, tuning, self.random.bits());
        annealer.load(job.board, &self.best.landed);
        let tries_a_column = self.budget.expected_work() * (until - start) / cols as f64;
        let sweeps =
            ((f64::from(tuning.sweeps) * (tries_a_column / 20.0).sqrt()) as usize).clamp(2, 400);
        let [narrowest, widest] = tuning.window.map(|width| width as usize);
        while self.budget.used() < until {
            let time = ((self.budget.used() - start) / (until - start)) as f32;
            let beta = tuning.beta[0] + (tuning.beta[1] - tuning.beta[0]) * time;
            // Windows may hang over an end, so that the ends get their share.
            let width = narrowest + annealer.random.below(widest.saturating_sub(narrowest) + 1);
            let end = 1 + annealer.random.below(cols + width - 1);
            let window = end.saturating_sub(width)..end.min(cols);

            let (saved, (_, before)) =
                (annealer.stacks[window.clone()].to_vec(), annealer.assess(beta));
            annealer.cool(window.clone(), sweeps, &mut || {
                self.budget.spend(2 * TRIES * window.len());
                self.budget.used() < until
            });
            let (score, after) = annealer.assess(beta);
            self.offer(score, || annealer.landed());
            if after > before {
                annealer.stacks[window].copy_from_slice(&saved);
            }
        }
        if self.has_work() {
            self.take(&annealer.landed());
            self.take(&self.best.landed.clone());
        }
    }
}
