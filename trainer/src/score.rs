//! The mean score of some weights.

use crate::boards::generated;
use crate::lanes::BACKEND;
use crate::parameters;
use crate::selfplay::{mean, positive};
use optimiser::search::beam::Beam;
use optimiser::search::beam::bias::Bias;
use optimiser::search::beam::trail::Trail;
use optimiser::search::model::pieces::{Column, all_pieces, land};
use optimiser::search::model::side::score;
use optimiser::search::network::Network;
use optimiser::search::network::fixed::Weights;
use optimiser::search::tuning::TUNED;
use optimiser::search::{Budget, Job, Limit};
use rayon::prelude::*;
use std::path::PathBuf;
use std::time::Instant;

#[derive(clap::Args)]
pub struct Args {
    /// The file of weights
    weights: PathBuf,
    /// The boards, from seed 0 on
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    boards: u32,
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u16).range(1..=64))]
    rows: u16,
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u16).range(1..=1024))]
    cols: u16,
    /// The width of the single beam
    #[arg(long, default_value_t = 64, value_parser = positive())]
    width: usize,
    /// Run the whole search with this budget, in place of a single beam
    #[arg(long, conflicts_with = "width")]
    iterations: Option<u64>,
}

pub fn single_beam(board: &[Column], weights: &Weights, width: usize) -> u32 {
    let (mut beam, mut network) = (Beam::new(*BACKEND, TUNED.selection), Network::new(weights));
    let (pieces, mut trail) = (all_pieces(board), Trail::default());
    beam.start(&pieces, &[], Bias::default(), 0x9E37_79B9);
    for piece in &pieces {
        beam.advance(board, &mut network, piece, width);
        trail.push(beam.chosen.iter().map(|parent| beam.moves[parent.index as usize]).collect());
    }
    score(&land(&pieces, &trail.drops(beam.best().0)))
}

fn whole_search(board: &[Column], weights: &Weights, iterations: u64) -> u32 {
    let job = Job { weights, ..Job::new(*BACKEND, board, 0) };
    job.run(Budget::new(Limit::Work(iterations), &false.into()), &|_| {}).best.score
}

pub fn run(args: &Args) -> Result<(), String> {
    let (weights, started) = (parameters::read_fixed(&args.weights)?, Instant::now());
    let scores = Vec::from_par_iter((0..args.boards).into_par_iter().map(|seed| {
        let board = generated(seed, args.rows.into(), args.cols.into());
        match args.iterations {
            Some(iterations) => whole_search(&board, &weights, iterations) as f32,
            None => single_beam(&board, &weights, args.width) as f32,
        }
    }));
    let average = mean(scores.iter().copied());
    let variance = mean(scores.iter().map(|score| (score - average).powi(2)));
    let error = (variance / scores.len() as f32).sqrt();
    println!(
        "mean {average:.1}, standard error {error:.1}, in {:.1} s",
        started.elapsed().as_secs_f32()
    );
    Ok(())
}
