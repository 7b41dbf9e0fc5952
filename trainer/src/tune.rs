//! Tunes the optimiser's constants.
//!
//! This is SPSA: move every constant up or down at random, solve a board that way and the opposite
//! way, and step toward the better one.

use crate::boards::{CONTEST, training_seeds};
use crate::lanes::BACKEND;
use crate::parameters;
use optimiser::search::tuning::{TUNED, Tuning};
use optimiser::search::{Budget, Job, Limit};
use std::iter::zip;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The weights to tune for
    weights: PathBuf,
    /// The parts to tune together
    #[arg(required = true)]
    parts: Vec<Part>,
    /// Boards to solve twice each
    #[arg(long, default_value_t = 500)]
    rounds: u64,
    /// The budget for each
    #[arg(long, default_value_t = 1_000_000)]
    iterations: u64,
    /// The first step for a point of difference, in probes. It falls to zero
    #[arg(long, default_value_t = 0.01)]
    rate: f32,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Plan,
    Selection,
    Prospects,
    Annealing,
}

/// The parts' constants, each with the logarithm of the factor by which a probe changes it.
fn constants<'a>(tuning: &'a mut Tuning, parts: &[Part]) -> Vec<(&'a mut f32, f32)> {
    use Part::{Annealing, Plan, Prospects, Selection};
    let Tuning { plan, selection: beam, annealing: anneal } = tuning;
    let mut all = vec![
        (Plan, &mut plan.beam_unit, 0.4),
        (Plan, &mut plan.fresh, 0.35),
        (Plan, &mut plan.polish, 0.4),
        (Plan, &mut plan.bias_points, 0.5),
        (Plan, &mut plan.bias_columns, 0.5),
        (Plan, &mut plan.shaped, 0.5),
        (Plan, &mut plan.shape_points, 0.4),
        (Plan, &mut plan.shape_crowding, 0.6),
        (Plan, &mut plan.starts, 0.8),
        (Plan, &mut plan.stretch, 0.3),
        (Plan, &mut plan.partners, 0.6),
        (Plan, &mut plan.splices, 0.6),
        (Selection, &mut beam.shortlist, 0.12),
        (Selection, &mut beam.near_rows, 0.3),
        (Selection, &mut beam.recent_rows, 0.3),
        (Prospects, &mut beam.prospects.group_cost, 0.7),
        (Prospects, &mut beam.prospects.solid_cell, 0.9),
        (Prospects, &mut beam.prospects.span, 0.5),
        (Prospects, &mut beam.prospects.height, 0.8),
        (Prospects, &mut beam.prospects.doubt, 0.7),
        (Annealing, &mut anneal.curve, 0.3),
        (Annealing, &mut anneal.link, 0.5),
        (Annealing, &mut anneal.reach, 0.2),
        (Annealing, &mut anneal.narrowest, 0.2),
        (Annealing, &mut anneal.widest, 0.2),
        (Annealing, &mut anneal.sweeps, 0.4),
    ];
    all.extend(beam.crowding.iter_mut().map(|points| (Selection, points, 0.5)));
    all.extend(beam.prospects.lesser_block.iter_mut().map(|points| (Prospects, points, 0.5)));
    for (ramp, probe) in [
        (&mut anneal.temperature, 0.15),
        (&mut anneal.alpha, 0.03),
        (&mut anneal.saturation, 0.5),
        (&mut anneal.pressure, 0.4),
        (&mut anneal.beta, 0.02),
    ] {
        all.extend([(Annealing, &mut ramp.start, probe), (Annealing, &mut ramp.end, probe)]);
    }
    all.into_iter()
        .filter(|(part, ..)| parts.contains(part))
        .map(|(_, value, probe)| (value, probe))
        .collect()
}

/// The tuned constants, each moved by its offset, in probes.
fn shifted(parts: &[Part], offsets: impl Iterator<Item = f32>) -> Tuning {
    let mut tuning = TUNED;
    for ((value, probe), offset) in constants(&mut tuning, parts).into_iter().zip(offsets) {
        *value *= (probe * offset).exp();
    }
    tuning
}

pub fn run(args: &Args) -> Result<(), String> {
    let weights = &parameters::read_fixed(&args.weights)?;
    let random = &mut training_seeds(0);
    let mut offsets = vec![0.0; constants(&mut TUNED.clone(), &args.parts).len()];
    for round in 0..args.rounds {
        let board = CONTEST.board(random);
        let signs: Vec<f32> = offsets.iter().map(|_| [-1.0, 1.0][random.below(2)]).collect();
        let score = |way: f32| {
            let probed = zip(&offsets, &signs).map(|(offset, sign)| offset + way * sign);
            let tuning = shifted(&args.parts, probed);
            let job = Job { weights, tuning, ..Job::new(*BACKEND, &board, round) };
            job.run(Budget::new(Limit::Work(args.iterations), &false.into()), &|_| {}).best.score
                as f32
        };
        let (up, down) = rayon::join(|| score(1.0), || score(-1.0));
        let step = (up - down) * args.rate * (1.0 - round as f32 / args.rounds as f32);
        for (offset, sign) in offsets.iter_mut().zip(&signs) {
            *offset += step * sign;
        }
    }
    println!("{:#.2?}", shifted(&args.parts, offsets.into_iter()));
    Ok(())
}
