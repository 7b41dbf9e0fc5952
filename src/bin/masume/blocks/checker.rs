//! `masume blocks score --checker`: the arguments and exit codes of other tools' checkers.

use super::score::{judge, reject};
use crate::failure::{Failure, Outcome, say};
use crate::output::Output;
use std::path::Path;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Checker {
    /// online-judge-tools: INPUT OUTPUT EXPECTED
    Oj,
    /// testlib: INPUT OUTPUT ANSWER, and optionally REPORT
    Testlib,
}

/// Any legal answer is right, so the expected output is never read.
pub fn run(checker: Checker, board: &Path, answer: &Path, report: Option<&Path>) -> Outcome {
    match checker {
        Checker::Oj => {
            let answer = judge(board, answer)?.1.map_err(|fault| reject(answer, &fault))?;
            Output::stdout().print(format_args!("Score = {}\n", answer.score().total()))
        }
        Checker::Testlib => {
            const CHECKER_FAILED: u8 = 3;
            testlib(board, answer, report).map_err(|failure| match failure {
                Failure::Message(message) => {
                    say(format_args!("FAIL {message}"));
                    Failure::Status(CHECKER_FAILED)
                }
                other => other,
            })
        }
    }
}

fn testlib(board: &Path, answer: &Path, report: Option<&Path>) -> Outcome {
    let (status, verdict, message) = match judge(board, answer)?.1 {
        Ok(answer) => (0, "ok", format!("Score = {}", answer.score().total())),
        Err(fault) => (1, "wrong answer", masume::printable(&fault.to_string())),
    };
    say(format_args!("{verdict} {message}"));
    if let Some(report) = report {
        Output::create(report)?.print(message)?;
    }
    if status == 0 { Ok(()) } else { Err(Failure::Status(status)) }
}
