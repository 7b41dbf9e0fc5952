//! `masume blocks score`

use super::checker::{self, Checker};
use crate::failure::{Failure, Outcome};
use crate::input::Source;
use crate::job::JSON;
use crate::output::OutputArg;
use masume::blocks::{Answer, Board, Score};
use masume::{Error, Form};
use std::fs::File;
use std::io::Read;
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
    /// With --checker testlib: -appes, to write that file as XML
    #[arg(requires = "checker", allow_hyphen_values = true, value_parser = ["-appes", "-APPES"], hide_possible_values = true)]
    appes: Option<String>,
    /// With --checker testlib: taken as testlib takes it, and not used
    #[arg(long, value_name = "NAME", requires = "checker")]
    testset: Option<String>,
    /// With --checker testlib: likewise
    #[arg(long, value_name = "NAME", requires = "checker")]
    group: Option<String>,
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
pub fn judge(board: &Path, answer_path: &Path) -> Outcome<(Board, masume::Result<Answer>)> {
    refuse_two_pipes(board, answer_path)?;
    let read = super::read_board(&Source::new(Some(board)));
    let board = read.map_err(|failure| or_swapped(failure, board, answer_path))?;
    let source = Source::new(Some(answer_path));
    let verdict = verdict(&board, &source, source.open()?)?;
    Ok((board, verdict))
}

/// The answer that `text` holds, or the fault that makes it illegal.
pub fn verdict(
    board: &Board,
    source: &Source<'_>,
    text: impl Read,
) -> Outcome<masume::Result<Answer>> {
    match Answer::read(board, text) {
        Err(error) if error.position().is_some() => Ok(Err(error)),
        other => Ok(Ok(source.check(other)?)),
    }
}

pub fn refuse_two_pipes(board: &Path, answer: &Path) -> Outcome {
    if [board, answer].iter().all(|&path| Source::new(Some(path)).is_stdin()) {
        Err(Failure::new("only one of the board and the answer can be standard input"))
    } else {
        Ok(())
    }
}

/// The failure to read a board, or its likely cause.
pub fn or_swapped(failure: Failure, board: &Path, answer: &Path) -> Failure {
    let [first, second] = [board, answer].map(|path| Source::new(Some(path)).name);
    if are_swapped(board, answer) && super::read_board(&Source::new(Some(board))).is_err() {
        Failure::new(format!(
            "{first} is an answer to the board {second}, so the arguments look swapped; give the board first"
        ))
    } else {
        failure
    }
}

/// Whether the first file is a legal answer to the second. Only files can be read twice.
fn are_swapped(first: &Path, second: &Path) -> bool {
    let answers =
        |board| File::open(first).is_ok_and(|answer| Answer::read(&board, answer).is_ok());
    first.is_file()
        && second.is_file()
        && super::read_board(&Source::new(Some(second))).is_ok_and(answers)
}

/// Tells the user of an illegal answer.
pub fn reject(answer: &Path, error: &Error) -> Failure {
    Source::new(Some(answer)).failure(error.clone()).with_status(1)
}

pub fn run(args: Args) -> Outcome {
    if let Some(tool) = args.checker {
        return checker::run(
            tool,
            &args.board,
            &args.answer,
            args.report.as_deref(),
            args.appes.is_some(),
        );
    }
    args.output.form(None, if args.json { JSON } else { &[Form::Text] })?;
    let output = args.output.open()?;
    let (board, verdict) = judge(&args.board, &args.answer)?;
    let rejection = verdict.as_ref().err().map(|fault| reject(&args.answer, fault));
    let score = verdict.as_ref().map_or(Score::default(), Answer::score);
    let printed = if args.json {
        let report = serde_json::json!({
            "score": score.total(),
            "o": score.o,
            "x": score.x,
            "blocks": board.blocks(),
            "supports": score.supports,
            "fault": verdict.err().map(|fault| fault.to_string()),
        });
        output.print(format_args!("{report}\n"))
    } else {
        output.print(format_args!("Score = {}\n", score.total()))
    };
    rejection.map_or(printed, Err)
}
