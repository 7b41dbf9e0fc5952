//! One update of the weights: play some boards, and take a step toward what they showed.

use crate::boards::{Kind, fraction, training_seeds};
use crate::lanes::{Lanes, ZERO, add_rows};
use crate::model::Model;
use crate::parameters::{self, Matrix};
use crate::selfplay::{Game, PHASES, Rules};
use crate::soap::Soap;
use bytemuck::{cast_slice, cast_slice_mut};
use ndarray::ArrayView2;
use optimiser::search::maths::Random;
use optimiser::search::model::pieces::blocks;
use optimiser::search::simd::LANES;
use rayon::prelude::*;

/// The boards of an update.
#[derive(clap::Args)]
pub struct Deal {
    /// The boards in an update
    #[arg(long, default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..))]
    pub boards: u16,
    /// The share of them that are wide
    #[arg(long, default_value_t = 0.08)]
    pub wide: f32,
    /// The share that have unusual sizes and shares of blocks
    #[arg(long, default_value_t = 0.04)]
    pub unusual: f32,
}

/// The updates over which the rate rises, while SOAP gets to know the gradients.
const WARM_UP: f32 = 40.0;
const WEIGHT_DECAY: f32 = 0.02;

/// How one board went.
pub struct Record {
    pub kind: Kind,
    pub score: f32,
    pub blocks: f32,
    pub squared_error: f32,
    /// The borders that were learned from.
    pub borders: usize,
    /// Each step's phase and drift.
    drifts: Vec<(usize, f32)>,
}

pub struct Trainer {
    pub model: Model,
    pub updates: usize,
    optimisers: Vec<(Matrix, Soap)>,
    /// The mean drift of each phase, lately. The network's values leave out this constant.
    usual_drifts: [f32; PHASES],
    random: Random,
}

fn shape(matrix: &Matrix) -> (usize, usize) {
    (matrix.rows.len() / matrix.width, matrix.width * LANES)
}

impl Trainer {
    pub fn new(weights: Vec<Lanes>, matrices: Vec<Matrix>, seed: u32) -> Trainer {
        let soaps = Vec::from_iter(matrices.iter().map(|matrix| Soap::new(shape(matrix))));
        Trainer {
            model: Model::new(weights),
            updates: 0,
            optimisers: matrices.into_iter().zip(soaps).collect(),
            usual_drifts: [0.0; _],
            random: training_seeds(seed),
        }
    }

    pub fn update(&mut self, deal: &Deal, rules: &Rules, rate: f32) -> Vec<Record> {
        let draw = |_| match fraction(&mut self.random) {
            draw if draw < deal.wide => (Kind::Wide, self.random.bits()),
            draw if draw < deal.wide + deal.unusual => (Kind::Unusual, self.random.bits()),
            _ => (Kind::Contest, self.random.bits()),
        };
        let mut boards = Vec::from_iter((0..deal.boards).map(draw));
        // The longest games start first, so that the threads end together.
        boards.sort();
        let learn = |&(kind, seed): &(Kind, u64)| (seed, self.learn(kind, seed, rules));
        let mut lessons = Vec::from_par_iter(boards.iter().par_bridge().map(learn));
        // The sums must not depend on which thread ended first.
        lessons.sort_by_key(|&(seed, _)| seed);

        let (mut gradient, mut records) = (vec![ZERO; self.model.weights.len()], Vec::new());
        for (_, (record, own)) in lessons {
            add_rows(&mut gradient, &own);
            records.push(record);
        }
        self.updates += 1;
        self.follow_drifts(&records);
        self.step(&gradient, rate * (self.updates as f32 / WARM_UP).min(1.0).powi(2));
        records
    }

    /// Plays one board, and returns its gradient too.
    fn learn(&self, kind: Kind, seed: u64, rules: &Rules) -> (Record, Vec<Lanes>) {
        let random = &mut Random(seed);
        let game = Game::play(kind.recipe(random).board(random), &self.model.fixed, rules, random);
        // An unusual board drifts by what the network cannot see of it.
        let usual_drifts = (kind != Kind::Unusual).then_some(&self.usual_drifts);
        let gradient = self.model.gradient(&game.board, &game.rivals(rules, usual_drifts));
        let record = Record {
            kind,
            score: game.score as f32,
            blocks: blocks(&game.board) as f32,
            squared_error: game.mean_squared_error(),
            borders: gradient.values.len(),
            drifts: if usual_drifts.is_some() { game.drifts() } else { Vec::new() },
        };
        (record, gradient.weights)
    }

    fn follow_drifts(&mut self, records: &[Record]) {
        let (mut sums, mut counts) = ([0.0; PHASES], [0.0; PHASES]);
        for &(phase, drift) in records.iter().flat_map(|record| &record.drifts) {
            sums[phase] += drift;
            counts[phase] += 1.0;
        }
        let share = (1.0 / self.updates as f32).max(0.1);
        for phase in (0..PHASES).filter(|&phase| counts[phase] > 0.0) {
            let usual = &mut self.usual_drifts[phase];
            *usual += share * (sums[phase] / counts[phase] - *usual);
        }
    }

    fn step(&mut self, gradient: &[Lanes], rate: f32) {
        let step = |(matrix, soap): &mut (Matrix, Soap)| {
            let gradient =
                ArrayView2::from_shape(shape(matrix), cast_slice(&gradient[matrix.rows.clone()]));
            soap.step(gradient.expect("the rows fill the matrix"))
        };
        let steps = Vec::from_par_iter(self.optimisers.par_iter_mut().map(step));
        let mut weights = std::mem::take(&mut self.model.weights);
        for ((matrix, _), steps) in self.optimisers.iter().zip(steps) {
            let weights: &mut [f32] = cast_slice_mut(&mut weights[matrix.rows.clone()]);
            for (weight, step) in weights.iter_mut().zip(&steps) {
                *weight += rate * matrix.rate * (step - WEIGHT_DECAY * *weight);
            }
        }
        parameters::keep_in_range(&mut weights);
        self.model = Model::new(weights);
    }
}
