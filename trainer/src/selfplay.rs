//! Plays a board with the optimiser's own beam, and works out what each border was really worth.

use crate::lanes::BACKEND;
use crate::model::Rivals;
use clap::builder::RangedU64ValueParser;
use optimiser::search::beam::Beam;
use optimiser::search::beam::bias::Bias;
use optimiser::search::beam::border::Border;
use optimiser::search::beam::pace::WIDEST;
use optimiser::search::maths::Random;
use optimiser::search::model::pieces::{Column, all_pieces};
use optimiser::search::network::fixed::Weights;
use optimiser::search::network::lookahead::{HORIZON, columns_left, farness};
use optimiser::search::network::{Network, POINT};
use optimiser::search::tuning::{Selection, TUNED};

/// How boards are played and learned from.
#[derive(clap::Args)]
pub struct Rules {
    /// The beam's width
    #[arg(long, default_value_t = 32, value_parser = positive())]
    pub width: usize,
    /// The borders of each step to learn from
    #[arg(long, default_value_t = 32, value_parser = positive())]
    pub samples: usize,
    /// The share of a child's own error that corrects its estimate
    #[arg(long, default_value_t = 0.98)]
    pub lambda: f32,
    /// The most points that a bad surprise counts for
    #[arg(long, default_value_t = 15.0)]
    pub optimism: f32,
    /// The weight of the whole beam's drift
    #[arg(long, default_value_t = 0.03)]
    pub drift: f32,
}

pub fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=WIDEST as u64)
}

/// About the share of the blocks that score.
const YIELD: f32 = 0.7;
/// The share of the next step's drift that is part of a step's own.
const DRIFT_FADE: f32 = 0.97;
/// The most points that a good surprise, and a drift, count for.
const MOST_ERROR: f32 = 30.0;
const MOST_DRIFT: f32 = 100.0;
/// Drifts are compared between the steps of one phase of a board.
pub const PHASES: usize = 2 * (HORIZON + 1);

/// One step of a beam.
struct Step {
    column: usize,
    placed: u8,
    blocks: u8,
    phase: usize,
    /// For each child that was valued: its parent's rank, and its value in points.
    children: Vec<(usize, f32)>,
    /// The children that stayed, and by how much each was undervalued against the others.
    chosen: Vec<usize>,
    errors: Vec<f32>,
    /// A few of them, each with its rank.
    samples: Vec<(usize, Border)>,
    /// How much the beam's mean value rose in the next few columns, beyond the usual yield.
    drift: f32,
}

impl Step {
    fn value(&self, rank: usize) -> f32 {
        self.children[self.chosen[rank]].1
    }

    fn mean_value(&self) -> f32 {
        mean((0..self.chosen.len()).map(|rank| self.value(rank)))
    }
}

pub fn mean(numbers: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = numbers.fold((0.0, 0), |(sum, count), number| (sum + number, count + 1));
    sum / count.max(1) as f32
}

pub struct Game {
    pub board: Vec<Column>,
    pub score: i32,
    /// All steps but the last, whose values are exact.
    steps: Vec<Step>,
}

impl Game {
    pub fn play(board: Vec<Column>, weights: &Weights, rules: &Rules, random: &mut Random) -> Game {
        // Every move is valued. Otherwise a border whose best move was left out would look bad.
        let selection = Selection { shortlist: 64.0, ..TUNED.selection };
        let (mut beam, mut network) = (Beam::new(*BACKEND, selection), Network::new(weights));
        let (pieces, mut steps) = (all_pieces(&board), Vec::new());
        beam.start(&pieces, &[], Bias::default(), random.bits() as u32);
        for piece in &pieces {
            beam.advance(&board, &mut network, piece, rules.width);
            let chosen = Vec::from_iter(beam.chosen.iter().map(|parent| parent.index as usize));
            let (count, offset) = (rules.samples.min(chosen.len()), random.below(chosen.len()));
            let ranks = (0..count).map(|sample| (sample * chosen.len() + offset) / count);
            let parents = beam.moves.iter().map(|step| step.parent());
            let column = piece.next_column().min(board.len() - 1);
            steps.push(Step {
                column,
                placed: piece.blocks_placed(),
                blocks: piece.len,
                phase: 2 * columns_left(&board, column)
                    + usize::from(farness(&board, column) > 0.5),
                children: parents
                    .zip(beam.values.iter().map(|&value| value as f32 / POINT as f32))
                    .collect(),
                errors: vec![0.0; chosen.len()],
                samples: ranks.map(|rank| (rank, beam.children[chosen[rank]])).collect(),
                chosen,
                drift: 0.0,
            });
        }
        for index in (1..steps.len()).rev() {
            let (earlier, later) = steps.split_at_mut(index);
            back_up(&mut earlier[index - 1], &later[0], rules);
        }
        steps.pop();
        Game { board, score: beam.best().1.score(), steps }
    }

    pub fn mean_squared_error(&self) -> f32 {
        mean(
            self.steps
                .iter()
                .flat_map(|step| &step.errors)
                .map(|error| error.clamp(-MOST_ERROR, MOST_ERROR).powi(2)),
        )
    }

    /// Each step's phase and drift.
    pub fn drifts(&self) -> Vec<(usize, f32)> {
        self.steps.iter().map(|step| (step.phase, step.drift)).collect()
    }

    /// The borders to learn from. Their drift counts only if there is a usual drift for each phase.
    pub fn rivals(&self, rules: &Rules, usual_drifts: Option<&[f32; PHASES]>) -> Vec<Rivals> {
        // A beam replaces its unlucky borders, so a disaster says little more than a setback.
        let pull = |error: f32| {
            if error > 0.0 {
                error.min(MOST_ERROR)
            } else {
                rules.optimism * ((error / rules.optimism).exp() - 1.0)
            }
        };
        let rivals = |step: &Step| {
            let mut pulls =
                Vec::from_iter(step.samples.iter().map(|&(rank, _)| pull(step.errors[rank])));
            let drift = usual_drifts.map_or(0.0, |usual| step.drift - usual[step.phase]);
            let common =
                rules.drift * drift.clamp(-MOST_DRIFT, MOST_DRIFT) - mean(pulls.iter().copied());
            for pull in pulls.iter_mut() {
                *pull += common;
            }
            let borders = step.samples.iter().map(|&(_, border)| border).collect();
            Rivals { column: step.column, placed: step.placed, borders, pulls }
        };
        self.steps.iter().map(rivals).collect()
    }
}

/// Works out the errors and the drift of a step from those of the `next`.
fn back_up(step: &mut Step, next: &Step, rules: &Rules) {
    let gain = next.mean_value() - step.mean_value() - YIELD * f32::from(next.blocks);
    step.drift = gain + DRIFT_FADE * next.drift;

    let mut children = next.children.clone();
    for (&child, error) in next.chosen.iter().zip(&next.errors) {
        children[child].1 += rules.lambda * error;
    }
    let mut best = vec![f32::MIN; step.chosen.len()];
    for &(parent, value) in &children {
        best[parent] = best[parent].max(value);
    }
    let errors =
        Vec::from_iter(best.iter().enumerate().map(|(rank, best)| best - step.value(rank)));
    let common = mean(errors.iter().copied());
    step.errors = errors.iter().map(|error| error - common).collect();
}
