//! Polishing: melt a window of columns, cool it, and keep the result if the board is better.
//!
//! The true score is a poor guide, since only two groups count. The annealer lowers the sum of
//! `size^α` over all groups, which rewards every merge. As α nears 1, only the large ones matter.

pub mod context;
mod stack;
#[cfg(test)]
mod tests;

use crate::search::maths::{Random, exp, ln, power};
use crate::search::model::pieces::Column;
use crate::search::model::side::Side;
use crate::search::simd::{Backend, Kernel, Vector, from_fn};
use crate::search::tuning::{Annealing, Ramp};
use context::{Context, Energies};
use stack::{Shift, Stack};
use std::ops::Range;

const STAGES: usize = 16;
/// Shifts tried on each visit to a column.
pub const TRIES: usize = 40;

struct Stage {
    temperature: f32,
    pressure: f32,
    link: f32,
    energies: Energies,
}

impl Stage {
    fn new(tuning: &Annealing, time: f32) -> Stage {
        let geometric =
            |ramp: Ramp, time: f32| exp(Ramp { start: ln(ramp.start), end: ln(ramp.end) }.at(time));
        let temperature = geometric(tuning.temperature, power(time, tuning.curve));
        let (alpha, saturation) = (tuning.alpha.at(time), geometric(tuning.saturation, time));
        let energy = |size: f32| power(size / (1.0 + size / saturation), alpha) / (1.0 - alpha);
        Stage {
            temperature,
            pressure: tuning.pressure.at(time) * temperature,
            link: tuning.link * temperature,
            energies: from_fn(|size| energy(size as f32)),
        }
    }
}

pub struct Annealer {
    backend: Backend,
    stages: Vec<Stage>,
    /// Quantiles of the exponential distribution.
    exponential: [f32; 1024],
    /// Quantiles of the number of pieces in a shift.
    reach: [u8; 256],
    pub random: Random,
    pub stacks: Vec<Stack>,
    /// `left[x]` sums up the columns before `x`, and `right[x]` those from `x` on.
    left: Vec<[Side; 2]>,
    right: Vec<[Side; 2]>,
    /// `left` is up to date as far as this column.
    reached: usize,
    contexts: [Context; 2],
}

impl Annealer {
    pub fn new(backend: Backend, tuning: &Annealing, seed: u64) -> Annealer {
        let stage = |index| Stage::new(tuning, (index as f32 + 0.5) / STAGES as f32);
        let quantile = |index: usize, count: f32| -ln((index as f32 + 0.5) / count);
        Annealer {
            backend,
            stages: (0..STAGES).map(stage).collect(),
            exponential: from_fn(|index| quantile(index, 1024.0)),
            reach: from_fn(|index| (1.0 + tuning.reach * quantile(index, 256.0)) as u8),
            random: Random(seed),
            stacks: Vec::new(),
            left: Vec::new(),
            right: Vec::new(),
            reached: 0,
            contexts: [Context::EMPTY; 2],
        }
    }

    pub fn load(&mut self, board: &[Column], landed: &[Column]) {
        self.stacks = board.iter().zip(landed).map(|(&old, &new)| Stack::new(old, new)).collect();
        self.left.resize(board.len() + 1, Default::default());
        self.right.resize(board.len() + 1, Default::default());
    }

    pub fn landed(&self) -> Vec<Column> {
        self.stacks.iter().map(|stack| stack.cells).collect()
    }

    /// Works out the sides to the right of every column. A lap of windows can then go from left to right.
    pub fn start_lap(&mut self) {
        for x in (0..self.stacks.len()).rev() {
            self.pass_leftward(x);
        }
        self.reached = 0;
    }

    /// The exact score, and the sum of `size^beta` over the groups that `window` can change. Neither of
    /// its ends may be left of that of an earlier window of the lap.
    pub fn assess(&mut self, window: Range<usize>, beta: f32) -> (u32, f32) {
        for x in self.reached..window.start {
            self.pass_rightward(x);
        }
        self.reached = window.start;
        let (mut score, mut energy) = (0, 0.0);
        let mut add = |size: u32| energy += power(size as f32, beta);
        for colour in 0..2 {
            let (mut side, facing) =
                (self.left[window.start][colour], &self.right[window.end][colour]);
            for stack in &self.stacks[window.clone()] {
                let before = side;
                before.extend(stack.cells[colour], &mut side, &mut add);
            }
            side.join(facing, &mut add);
            score += side.largest_with(facing);
        }
        (score, energy)
    }

    /// Melts and cools `window`, which was the last to be assessed. It ends early once `proceed`, asked after each sweep, says no.
    pub fn cool(&mut self, window: Range<usize>, sweeps: usize, proceed: &mut dyn FnMut() -> bool) {
        self.backend.run(Cool { annealer: self, window, sweeps, proceed });
    }

    #[inline(always)]
    fn pass_rightward(&mut self, x: usize) {
        let (done, rest) = self.left.split_at_mut(x + 1);
        for colour in 0..2 {
            done[x][colour].extend(self.stacks[x].cells[colour], &mut rest[0][colour], |_| {});
        }
    }

    #[inline(always)]
    fn pass_leftward(&mut self, x: usize) {
        let (rest, done) = self.right.split_at_mut(x + 1);
        for colour in 0..2 {
            done[0][colour].extend(self.stacks[x].cells[colour], &mut rest[x][colour], |_| {});
        }
    }

    #[inline(always)]
    fn visit<V: Vector>(&mut self, x: usize, stage: usize) {
        let (stage, stack) = (&self.stages[stage], &mut self.stacks[x]);
        if stack.pieces == 0 {
            return;
        }
        let mut energy = [0.0; 2];
        for (colour, context) in self.contexts.iter_mut().enumerate() {
            context.build([&self.left[x][colour], &self.right[x + 1][colour]]);
            energy[colour] = context.energy::<V>(stack.cells[colour], &stage.energies, stage.link);
        }
        // The most that the second colour is likely to win back.
        let hope = 3.0 * stage.temperature + 2.0 * stage.energies[1];
        let mut freedom = stack.freedom();
        for _ in 0..TRIES {
            let shift = propose(&mut self.random, &self.reach, stack.pieces, freedom);
            if !stack.allows(shift) {
                continue;
            }
            // Drawing the threshold first lets most shifts fail after one colour.
            let mut allowed = stage.temperature * self.exponential[self.random.below(1024)];
            if shift.end == stack.pieces {
                allowed -= stage.pressure * f32::from(shift.by);
            }
            let cells = stack.shifted(shift);
            let o = self.contexts[0].energy::<V>(cells[0], &stage.energies, stage.link);
            if o - energy[0] > allowed + hope {
                continue;
            }
            let x = self.contexts[1].energy::<V>(cells[1], &stage.energies, stage.link);
            if (o - energy[0]) + (x - energy[1]) <= allowed {
                energy = [o, x];
                stack.apply(shift);
                freedom = stack.freedom();
            }
        }
    }
}

/// A random shift of one to three rows, most likely with room at both of its ends.
#[inline(always)]
fn propose(random: &mut Random, reach: &[u8; 256], pieces: usize, freedom: [u64; 2]) -> Shift {
    let mut shift = Shift { first: 0, end: 0, by: 0 };
    for _ in 0..8 {
        let [up, first, count, far, ..] = random.bits().to_le_bytes().map(usize::from);
        let (up, first) = (up % 2, first * pieces / 256);
        let end = pieces.min(first + usize::from(reach[count]));
        let rows = 1 + i8::from(far < 115) + i8::from(far < 46);
        shift = Shift { first, end, by: if up == 1 { rows } else { -rows } };
        if (freedom[up] >> first) & (freedom[1 - up] >> end) & 1 == 1 {
            break;
        }
    }
    shift
}

struct Cool<'a> {
    annealer: &'a mut Annealer,
    window: Range<usize>,
    sweeps: usize,
    proceed: &'a mut dyn FnMut() -> bool,
}

impl Kernel for Cool<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Cool { annealer, window, sweeps, proceed } = self;
        for x in window.clone().rev() {
            annealer.pass_leftward(x);
        }
        for sweep in 0..sweeps {
            let stage = (2 * sweep + 1) * STAGES / (2 * sweeps);
            for x in window.clone() {
                annealer.visit::<V>(x, stage);
                annealer.pass_rightward(x);
            }
            for x in window.clone().rev() {
                annealer.visit::<V>(x, stage);
                annealer.pass_leftward(x);
            }
            if !proceed() {
                break;
            }
        }
    }
}
