//! Tunes the optimiser's constants on seeds 0 to 499. docs/training.md has the method.
//!
//! This is SPSA: move every constant up or down at random, solve a board that way and the opposite
//! way, and step toward the better one.

// The optimiser is private to the library, and self-contained, so it is compiled in again here.
#[allow(dead_code, unused_imports)]
#[path = "../src/blocks/search/mod.rs"]
mod search;

use clap::Parser;
use masume::blocks::Board;
use search::maths::Random;
use search::{Backend, Budget, Job, Limit};

/// Tunes one part of the blocks optimiser, and prints its constants.
#[derive(Parser)]
struct Args {
    part: Part,
    /// Boards to solve twice each
    #[arg(long, default_value_t = 500)]
    rounds: u64,
    /// The budget for each
    #[arg(long, default_value_t = 1_000_000)]
    iterations: u64,
    /// The share of it that goes to the beam
    #[arg(long, default_value_t = 0.5)]
    beam_share: f32,
    /// The first step for a point of difference, in probes. It falls to zero
    #[arg(long, default_value_t = 0.01)]
    rate: f32,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    Selection,
    Annealing,
}

/// The part's constants, each with the logarithm of the factor by which a probe changes it.
fn constants<'a>(job: &'a mut Job<'_>, part: Part) -> Vec<(&'a mut f32, f32)> {
    let (beam, anneal) = (&mut job.selection, &mut job.annealing);
    let one = std::slice::from_mut;
    let groups: Vec<(&mut [f32], f32)> = match part {
        Part::Selection => vec![
            (&mut beam.crowding, 0.5),
            (one(&mut beam.near_rows), 0.3),
            (one(&mut beam.recent_rows), 0.3),
        ],
        Part::Annealing => vec![
            (&mut anneal.temperature, 0.15),
            (one(&mut anneal.curve), 0.3),
            (&mut anneal.alpha, 0.03),
            (&mut anneal.saturation, 0.5),
            (&mut anneal.pressure, 0.4),
            (one(&mut anneal.link), 0.5),
            (one(&mut anneal.reach), 0.2),
            (&mut anneal.beta, 0.02),
            (&mut anneal.window, 0.2),
            (one(&mut anneal.sweeps), 0.4),
        ],
    };
    groups
        .into_iter()
        .flat_map(|(values, probe)| values.iter_mut().map(move |value| (value, probe)))
        .collect()
}

fn main() -> masume::Result<()> {
    let args = Args::parse();
    let mut random = Random(0);
    let untuned = || Job::new(Backend::fastest(), &[], 0);
    let mut offsets = vec![0.0; constants(&mut untuned(), args.part).len()];
    let shift = |job: &mut Job<'_>, offsets: &[f32]| {
        for ((value, probe), offset) in constants(job, args.part).into_iter().zip(offsets) {
            *value *= (probe * offset).exp();
        }
    };
    for round in 0..args.rounds {
        let board = search::columns(Board::generate(round % 500, 50)?.grid().cells(), 50);
        let signs: Vec<f32> = offsets.iter().map(|_| [-1.0, 1.0][random.below(2)]).collect();
        let score = |way: f32| {
            let mut job =
                Job { beam_share: args.beam_share, ..Job::new(Backend::fastest(), &board, round) };
            shift(
                &mut job,
                &offsets
                    .iter()
                    .zip(&signs)
                    .map(|(offset, sign)| offset + way * sign)
                    .collect::<Vec<_>>(),
            );
            job.run(Budget::new(Limit::Work(args.iterations), &false.into()), &mut |_| {}).score
                as f32
        };
        let step =
            (score(1.0) - score(-1.0)) * args.rate * (1.0 - round as f32 / args.rounds as f32);
        offsets.iter_mut().zip(&signs).for_each(|(offset, sign)| *offset += step * sign);
    }
    let mut job = untuned();
    shift(&mut job, &offsets);
    match args.part {
        Part::Selection => println!("{:.2?}", job.selection),
        Part::Annealing => println!("{:.2?}", job.annealing),
    }
    Ok(())
}
