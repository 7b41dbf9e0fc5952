//! Tunes the optimiser's constants on seeds 0 to 499. docs/training.md has the method.
//!
//! This is SPSA: move every constant up or down at random, solve a board that way and the opposite
//! way, and step toward the better one.

use clap::Parser;
use masume::blocks::Board;
use masume::search::maths::Random;
use masume::search::tuning::Tuning;
use masume::search::{self, Backend, Budget, Job, Limit};
use std::iter::zip;

/// Tunes parts of the blocks optimiser together, and prints their constants.
#[derive(Parser)]
struct Args {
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
    Annealing,
}

/// The parts' constants, each with the logarithm of the factor by which a probe changes it.
fn constants<'a>(job: &'a mut Job<'_>, parts: &[Part]) -> Vec<(&'a mut f32, f32)> {
    use Part::{Annealing, Plan, Selection};
    let Tuning { plan, selection: beam, annealing: anneal } = &mut job.tuning;
    let mut all = vec![
        (Plan, &mut plan.beam_unit, 0.4),
        (Plan, &mut plan.fresh, 0.35),
        (Plan, &mut plan.polish, 0.4),
        (Plan, &mut plan.bias_points, 0.5),
        (Plan, &mut plan.bias_columns, 0.5),
        (Plan, &mut plan.spread, 0.8),
        (Plan, &mut plan.stretch, 0.3),
        (Plan, &mut plan.partners, 0.6),
        (Plan, &mut plan.splices, 0.6),
        (Selection, &mut beam.shortlist, 0.12),
        (Selection, &mut beam.near_rows, 0.3),
        (Selection, &mut beam.recent_rows, 0.3),
        (Annealing, &mut anneal.curve, 0.3),
        (Annealing, &mut anneal.link, 0.5),
        (Annealing, &mut anneal.reach, 0.2),
        (Annealing, &mut anneal.narrowest, 0.2),
        (Annealing, &mut anneal.widest, 0.2),
        (Annealing, &mut anneal.sweeps, 0.4),
    ];
    all.extend(beam.crowding.iter_mut().map(|points| (Selection, points, 0.5)));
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

fn main() -> masume::Result<()> {
    let args = Args::parse();
    let mut random = Random(0);
    let untuned = || Job::new(Backend::fastest(), &[], 0);
    let mut offsets = vec![0.0; constants(&mut untuned(), &args.parts).len()];
    let shift = |job: &mut Job<'_>, offsets: &[f32]| {
        for ((value, probe), offset) in constants(job, &args.parts).into_iter().zip(offsets) {
            *value *= (probe * offset).exp();
        }
    };
    for round in 0..args.rounds {
        let board = search::columns(Board::generate(round % 500, 50)?.grid().cells(), 50);
        let signs: Vec<f32> = offsets.iter().map(|_| [-1.0, 1.0][random.below(2)]).collect();
        let score = |way: f32| {
            let mut job = Job::new(Backend::fastest(), &board, round);
            let probed: Vec<f32> =
                zip(&offsets, &signs).map(|(offset, sign)| offset + way * sign).collect();
            shift(&mut job, &probed);
            job.run(Budget::new(Limit::Work(args.iterations), &false.into()), &|_| {}).best.score
                as f32
        };
        let (up, down) = rayon::join(|| score(1.0), || score(-1.0));
        let step = (up - down) * args.rate * (1.0 - round as f32 / args.rounds as f32);
        offsets.iter_mut().zip(&signs).for_each(|(offset, sign)| *offset += step * sign);
    }
    let mut job = untuned();
    shift(&mut job, &offsets);
    println!("{:#.2?}", job.tuning);
    Ok(())
}
