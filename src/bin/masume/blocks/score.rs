//! `masume blocks score`

use super::checker::{self, Checker};
use crate::failure::{Failure, Outcome, render, say};
use crate::input::Source;
use crate::output::OutputArg;
use masume::blocks::{Answer, Board, Score};
use masume::text::ReadOptions;
use masume::{Error, TextError};
use std::path::{Path, PathBuf};

/// Check an answer and print its score
///
/// The answer is read as a judge would read it: rows separated by white space, and nothing else
/// forgiven. An illegal one gets its reason, `Score = 0` and status 1.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  masume blocks gen -o board.txt && masume blocks score board.txt board.txt"
)]
pub struct Args {
    /// The board, or - for standard input
    board: PathBuf,
    /// The answer, or - for standard input
    answer: PathBuf,
    /// With --checker: the expected output, which is not read
    #[arg(requires = "checker")]
    expected: Option<PathBuf>,
    /// With --checker testlib: a file for the verdict's message
    #[arg(requires = "checker")]
    report: Option<PathBuf>,
    /// Take another tool's arguments, and give its exit codes
    #[arg(long, value_enum, conflicts_with_all = ["json", "output"])]
    checker: Option<Checker>,
    /// Print the score and its parts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputArg,
}

/// A board, and its answer or the fault in it.
pub fn judge(board: &Path, answer: &Path) -> Outcome<(Board, Result<Answer, TextError>)> {
    let (board, answer) = (Source::new(Some(board)), Source::new(Some(answer)));
    if board.is_stdin() && answer.is_stdin() {
        return Err(Failure::new("only one of the board and the answer can be standard input"));
    }
    let board = super::read_board(&board, ReadOptions::new())?;
    let verdict = match Answer::read(&board, answer.open()?) {
        Err(Error::Text(fault)) => Err(*fault),
        other => Ok(answer.check(other)?),
    };
    Ok((board, verdict))
}

/// Tells the user of an illegal answer.
pub fn reject(answer: &Path, fault: &TextError) -> Failure {
    say(render(&Source::new(Some(answer)).name, fault));
    Failure::Status(1)
}

pub fn run(args: Args) -> Outcome {
    if let Some(tool) = args.checker {
        return checker::run(tool, &args.board, &args.answer, args.report.as_deref());
    }
    let output = args.output.open()?;
    let (board, verdict) = judge(&args.board, &args.answer)?;
    let rejection = verdict.as_ref().err().map(|fault| reject(&args.answer, fault));
    let score = verdict.as_ref().map_or(Score::default(), Answer::score);
    let printed = match args.json {
        true => {
            let report = serde_json::json!({
                "score": score.total(),
                "o": score.o,
                "x": score.x,
                "blocks": board.blocks(),
                "supports": score.supports,
                "fault": verdict.err().map(|fault| fault.to_string()),
            });
            output.print(format_args!("{report}\n"))
        }
        false => output.print(format_args!("Score = {}\n", score.total())),
    };
    rejection.map_or(printed, Err)
}
