//! `masume blocks bundle`

use crate::failure::Outcome;
use crate::options;
use crate::output::OutputArg;
use std::time::Duration;

/// Print the solver as one Rust file for a judge
///
/// It reads a board on standard input and uses one thread. Compile it with `rustc -O --edition 2024`.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  masume blocks bundle --time 10 -o main.rs")]
pub struct Args {
    /// The judge's time limit. The solver keeps a margin under it
    #[arg(long, value_name = "SECONDS", value_parser = options::seconds, default_value = "10")]
    time: Duration,
    #[command(flatten)]
    output: OutputArg,
}

pub fn run(args: Args) -> Outcome {
    args.output.open_text()?.print(masume::blocks::bundle(args.time))
}
