//! Trains the optimiser's network, and tunes its constants. docs/training.md has the methods.

mod boards;
mod lanes;
mod model;
mod parameters;
mod score;
mod selfplay;
mod soap;
#[cfg(test)]
mod tests;
mod train;
mod trainer;
mod tune;

use clap::Parser;
use std::process::ExitCode;

/// Trains the network of the blocks optimiser, and tunes its constants.
#[derive(Parser)]
enum Command {
    /// Trains weights by self-play
    Train(train::Args),
    /// Prints the mean score of some weights on random boards
    Score(score::Args),
    /// Tunes parts of the optimiser, and prints their constants
    Tune(tune::Args),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Train(args) => train::run(&args),
        Command::Score(args) => score::run(&args),
        Command::Tune(args) => tune::run(&args),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::from(2)
}
