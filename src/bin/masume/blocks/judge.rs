//! Reading a board and an answer to it, as a judge would.

use crate::failure::{Failure, Outcome};
use crate::input::Source;
use masume::Error;
use masume::blocks::{Answer, Board};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// A board, and its answer or the error in it.
pub fn judge(board: &Path, answer_path: &Path) -> Outcome<(Board, masume::Result<Answer>)> {
    refuse_two_pipes(board, answer_path)?;
    let read = super::read_board(&Source::new(Some(board)));
    let board = read.map_err(|failure| or_swapped(failure, board, answer_path))?;
    let source = Source::new(Some(answer_path));
    let verdict = verdict(&board, &source, source.open()?)?;
    Ok((board, verdict))
}

/// The answer that `text` holds, or the error that makes it illegal.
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

/// The failure to read a board, or a better message if the board and the answer were swapped.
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
