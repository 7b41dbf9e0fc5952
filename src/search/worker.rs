//! One thread's search: many narrow beams, recombined into one board, which is then polished.

use super::anneal::{Annealer, TRIES};
use super::beam::Beam;
use super::beam::bias::Bias;
use super::beam::orientation::Orientation;
use super::beam::pace::{QUICK, Speed, WIDEST};
use super::beam::pass::{Oriented, Pass};
use super::beam::prospects::Bonus;
use super::budget::Budget;
use super::maths::Random;
use super::model::Scored;
use super::model::pieces::Column;
use super::model::side::score;
use super::network::fixed::Weights;
use super::plan::{Generation, Planner};
use super::recombine::pool::Pool;
use super::simd::Backend;
use super::tuning::Tuning;

/// The nodes that a pool keeps in all, and in one column. Each takes 1.6 KB.
const NODES: usize = 12_800;
const NODES_A_COLUMN: std::ops::RangeInclusive<usize> = 16..=128;
/// Pairs of halves that cost as much as one unit of work.
const PAIRS_A_UNIT: usize = 16;
/// Shifts of the annealer that cost as much as one unit of work.
const TRIES_A_UNIT: usize = 4;

/// Gets a worker's best boards as their scores rise, on that worker's thread.
pub type Report<'a> = &'a (dyn Fn(&Scored) + Sync);

/// What all the workers of a search share.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub backend: Backend,
    pub board: &'a [Column],
    pub seed: u64,
    pub tuning: &'a Tuning,
    pub planner: Planner,
    pub weights: &'a Weights,
    pub report: Report<'a>,
}

pub struct Worker<'a, 'b> {
    setup: Setup<'a>,
    pub budget: Budget<'b>,
    pub best: Scored,
    /// No score is higher than this.
    bound: u32,
    random: Random,
    /// The four ways to see the board, each set up when it is first taken.
    orientations: [Option<Oriented<'a>>; 4],
    beam: Beam,
    speed: Speed,
    first_orientation: usize,
    beams: usize,
    pool: Pool,
    /// It is made for the first polish.
    annealer: Option<Annealer>,
    /// The share of the budget that the last recombining took.
    recombining: f64,
}

impl<'a, 'b> Worker<'a, 'b> {
    /// It starts from `best`, and no score is higher than `bound`.
    pub fn new(
        setup: Setup<'a>,
        index: usize,
        budget: Budget<'b>,
        best: Scored,
        bound: u32,
    ) -> Self {
        Worker {
            setup,
            speed: Speed::guess(&budget),
            budget,
            best,
            bound,
            random: Random(Random(setup.seed).bits() ^ Random(!(index as u64)).bits()),
            orientations: Default::default(),
            beam: Beam::new(setup.backend, setup.tuning.selection),
            first_orientation: setup.seed as usize % 4 + index,
            beams: 0,
            annealer: None,
            pool: Pool::new(setup.board.len()),
            recombining: 0.0,
        }
    }

    pub fn has_work(&self) -> bool {
        self.budget.used() < 1.0 && self.best.score < self.bound
    }

    /// `migrants` has the best boards of the best workers.
    pub fn play(&mut self, generation: Generation, migrants: &[Scored]) {
        if !generation.fresh {
            for found in migrants {
                if self.has_work() {
                    self.take(&found.landed);
                }
            }
        }
        let left = (generation.until - self.budget.used()).max(0.0);
        let kept = left * generation.polish + 1.5 * self.recombining;
        let until = generation.until - kept.min(left / 2.0);
        let mut is_last = false;
        while self.has_work() && !is_last {
            is_last = self.explore(generation, until);
            // A long generation would otherwise fill the memory.
            if self.pool.nodes() > 3 * self.nodes_a_column() * self.setup.board.len() {
                self.recombine();
            }
        }
        if self.has_work() && self.beams > 1 {
            self.recombine();
        }
        if self.has_work() {
            self.polish(generation.until);
        }
    }

    fn offer(&mut self, score: u32, landed: impl FnOnce() -> Vec<Column>) {
        if score > self.best.score {
            self.best = Scored { landed: landed(), score };
            (self.setup.report)(&self.best);
        }
    }

    fn take(&mut self, landed: &[Column]) {
        let score = if self.has_work() { self.pool.add(landed) } else { score(landed) };
        self.offer(score, || landed.to_vec());
    }

    /// Runs one beam, and tells whether it took all that was left before the share `until`.
    fn explore(&mut self, generation: Generation, until: f64) -> bool {
        let Worker { setup, budget, random, pool, .. } = self;

        let (plan, cols, way) =
            (&setup.tuning.plan, setup.board.len(), (self.first_orientation + self.beams) % 4);
        let oriented = self.orientations[way].get_or_insert_with(|| {
            Oriented::new(setup.board, Orientation::ALL[way], setup.weights)
        });
        let start = if generation.fresh { 0 } else { random.below(cols - cols / 5) };
        let stretch = (plan.stretch * (cols as f32).sqrt()).ceil() as usize;
        let end = if generation.fresh { cols } else { cols.min(start + stretch) };
        let used = budget.used();
        pool.crowding = plan.shape_crowding * (1.0 - used as f32).max(0.0);
        let edge = oriented.orientation.edge;
        let prefix = pool.promising_prefix(edge, start, plan.starts as usize, random);
        let bias = if self.beams < Orientation::ALL.len() {
            // The first beam on each orientation follows the network alone.
            Bias::default()
        } else if (random.below(1000) as f32) < 1000.0 * plan.shaped {
            Bias::for_a_shape(random, plan.shape_points)
        } else {
            Bias::random(random, plan.bias_points, start + plan.bias_columns as usize)
        };
        let beams = setup.planner.beams(budget);
        self.beam.bonus = Bonus::new(&setup.tuning.selection.prospects, beams);
        let share = (end - start) as f64 / cols as f64 / f64::from(beams);
        let is_last = used + 1.5 * share >= until;
        let until = if is_last { until } else { used + share };
        // Where beams are long, a quick one comes first, so that there is soon an answer to give.
        let is_long = share * budget.expected_work() > 1e6;
        let widest = if self.beams == 0 && is_long && !is_last { QUICK } else { WIDEST };
        let pass = Pass { prefix, end, bias, seed: random.bits(), widest, until };
        let boards =
            oriented.run(&mut self.beam, setup.tuning, pass, pool, &mut self.speed, budget);
        self.beams += 1;
        for landed in &boards {
            self.take(landed);
        }

        is_last
    }

    fn nodes_a_column(&self) -> usize {
        (NODES / self.setup.board.len()).clamp(*NODES_A_COLUMN.start(), *NODES_A_COLUMN.end())
    }

    fn recombine(&mut self) {
        let (most, start, budget) = (self.nodes_a_column(), self.budget.used(), &mut self.budget);
        let best = self.pool.recombine(most, &mut |pairs| {
            budget.spend(pairs / PAIRS_A_UNIT);
            budget.used() < 1.0
        });
        self.recombining = budget.used() - start;
        if let Some(landed) = best {
            self.offer(score(&landed), || landed);
        }
    }

    /// Melts and cools windows of the best board until the share `until` of the budget is gone.
    fn polish(&mut self, until: f64) {
        let (setup, start) = (self.setup, self.budget.used());
        let (tuning, cols) = (&setup.tuning.annealing, setup.board.len());
        if start >= until {
            return;
        }
        let mut annealer = self
            .annealer
            .take()
            .unwrap_or_else(|| Annealer::new(setup.backend, tuning, self.random.bits()));
        annealer.load(setup.board, &self.best.landed);
        let tries_a_column =
            self.budget.expected_work() * TRIES_A_UNIT as f64 * (until - start) / cols as f64;
        let sweeps =
            ((f64::from(tuning.sweeps) * (tries_a_column / 20.0).sqrt()) as usize).clamp(2, 400);
        let [narrowest, widest] = [tuning.narrowest, tuning.widest].map(|width| width as usize);
        let mut window = cols..cols;
        while self.budget.used() < until && self.has_work() {
            let time = ((self.budget.used() - start) / (until - start)) as f32;
            let beta = tuning.beta.at(time);
            // Windows move right, so that little has to be worked out again between them. They may
            // hang over an edge, so that the edges get their share.
            let width = narrowest + annealer.random.below(widest.saturating_sub(narrowest) + 1);
            let first = window.start + 1 + annealer.random.below(width);
            window = if first < cols {
                first..(first + width).max(window.end).min(cols)
            } else {
                annealer.start_lap();
                0..(1 + annealer.random.below(width)).max(2).min(cols)
            };
            let (saved, (_, before)) =
                (annealer.stacks[window.clone()].to_vec(), annealer.assess(window.clone(), beta));
            annealer.cool(window.clone(), sweeps, &mut || {
                self.budget.spend(2 * TRIES * window.len() / TRIES_A_UNIT);
                self.budget.used() < until
            });
            let (score, after) = annealer.assess(window.clone(), beta);
            self.offer(score, || annealer.landed());
            if after > before {
                annealer.stacks[window.clone()].copy_from_slice(&saved);
            }
        }
        if self.has_work() {
            self.take(&annealer.landed());
            self.take(&self.best.landed.clone());
        }
        self.annealer = Some(annealer);
    }
}
