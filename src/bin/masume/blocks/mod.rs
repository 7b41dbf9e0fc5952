//! `masume blocks`

mod bench;
mod bundle;
pub mod checker;
mod generate;
pub mod judge;
mod score;
mod show;
mod solve;

use crate::failure::Outcome;
use crate::input::Source;
use masume::blocks::Board;
use std::ops::Range;
use std::time::Instant;

/// The falling-blocks puzzle of AtCoder's Chokudai Contest 003
///
/// Change dots to `+` or `-` so that, after the fall, the largest `o` group plus the largest `x`
/// group is as large as possible.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  masume blocks gen | masume blocks solve --time 1")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Gen(generate::Args),
    Solve(solve::Args),
    Score(score::Args),
    Show(show::Args),
    Bench(bench::Args),
    Bundle(bundle::Args),
}

pub fn run(args: Args, started: Instant) -> Outcome {
    match args.command {
        Command::Gen(args) => generate::run(args),
        Command::Solve(args) => solve::run(args, started),
        Command::Score(args) => score::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Show(args) => show::run(args),
        Command::Bundle(args) => bundle::run(args),
    }
}

pub fn read_board(source: &Source) -> Outcome<Board> {
    source.board(masume::read::Options::new())
}

fn seeds(text: &str) -> Result<Range<u64>, &'static str> {
    let range =
        text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    range
        .filter(|range| !range.is_empty())
        .ok_or("give a range such as 0..100, which leaves out its end")
}
