//! Reading a board and an answer to it, as a judge would.

use super::read_board;
use crate::failure::{Failure, Outcome};
use crate::input::Source;
use masume::Error;
use masume::blocks::{Answer, Board};
use std::io::Read;

/// A board, and its answer or the error in it.
pub fn judge(board: &Source, answer: &Source) -> Outcome<(Board, masume::Result<Answer>)> {
    refuse_two_pipes(board, answer)?;
    let board = read_board(board).map_err(|failure| or_swapped(failure, board, answer))?;
    let verdict = verdict(&board, answer, answer.open()?)?;
    Ok((board, verdict))
}

/// The answer that `text` holds, or the error that makes it illegal.
pub fn verdict(board: &Board, source: &Source, text: impl Read) -> Outcome<masume::Result<Answer>> {
    match Answer::read(board, text) {
        Err(error) if error.position().is_some() => Ok(Err(error)),
        other => Ok(Ok(source.check(other)?)),
    }
}

pub fn refuse_two_pipes(board: &Source, answer: &Source) -> Outcome {
    if board.is_stdin() && answer.is_stdin() {
        return Err(Failure::new("only one of the board and the answer can be standard input"));
    }
    Ok(())
}

/// `failure`, or a better message if the first file is no board, but a legal answer to the second.
pub fn or_swapped(failure: Failure, first: &Source, second: &Source) -> Failure {
    let answers = |board| first.open().is_ok_and(|text| Answer::read(&board, text).is_ok());
    let are_files = first.is_file() && second.is_file();
    if are_files && read_board(second).is_ok_and(answers) && read_board(first).is_err() {
        return Failure::new(format!(
            "{} is an answer to the board {}, so the arguments look swapped; give the board first",
            first.name, second.name
        ));
    }
    failure
}

/// Tells the user of an illegal answer now, and leaves only the exit status.
pub fn reject(answer: &Source, error: &Error) -> Failure {
    answer.failure(error.clone()).report();
    Failure::Status(1)
}
