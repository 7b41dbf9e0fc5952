//! The blocks puzzle.

use crate::arrays::{self, Array, Input};
use crate::failure::{Failure, Outcome};
use crate::running::{self, guarded};
use masume::blocks::{self, Answer, Board, Size, SolveOptions};
use masume::draw::{Form, Scene};
use pyo3::prelude::*;
use std::ops::ControlFlow;
use std::time::Duration;

fn board_of(cells: &Input<'_>) -> Outcome<Board> {
    let cells = arrays::view(cells)?;
    Ok(guarded(|| Board::new(cells.to_grid()))?)
}

fn answer_to(board: &Input<'_>, answer: &[u8]) -> Outcome<Answer> {
    let board = board_of(board)?;
    guarded(|| Answer::read(&board, answer)).map_err(|error| Failure::within("the answer", error))
}

#[pyfunction]
pub fn generate(py: Python<'_>, seed: u64, rows: usize, cols: usize) -> Outcome<Array<'_>> {
    arrays::export(py, guarded(|| Ok(Board::random(seed, Size::new(rows, cols)?).grid().clone()))?)
}

/// The largest `o` group, the largest `x` group, the blocks and the supports.
#[pyfunction]
pub fn score(board: Input<'_>, answer: &[u8]) -> Outcome<(u32, u32, u32, u32)> {
    let answer = answer_to(&board, answer)?;
    let score = guarded(|| Ok(answer.score()))?;
    Ok((score.o, score.x, score.blocks, score.supports))
}

/// The answer, whether it is optimal, and each new best score with its time.
type Solved<'py> = (Array<'py>, bool, Vec<(f64, u32)>);

/// `iterations` takes the place of `seconds`.
#[pyfunction]
pub fn solve<'py>(
    board: Input<'py>,
    start: Option<&[u8]>,
    seconds: f64,
    iterations: Option<u64>,
    seed: u64,
    threads: usize,
) -> Outcome<Solved<'py>> {
    let py = board.py();
    let start = match start {
        Some(answer) => answer_to(&board, answer)?,
        None => Answer::unchanged(&board_of(&board)?),
    };
    let time = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    let options = iterations.map_or(SolveOptions::time(time), SolveOptions::iterations);
    let mut raised = None;
    let solution = running::detached(py, || {
        Ok(blocks::solve_from(
            &start,
            &options.seed(seed).threads(running::thread_count(threads)),
            |_| {
                raised = raised.take().or_else(|| Python::attach(|py| py.check_signals()).err());
                if raised.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        ))
    });
    raised.map_or(Ok(()), Err)?;
    let solution = solution?;
    let history = solution.history.iter().map(|&(time, score)| (time.as_secs_f64(), score));
    Ok((arrays::export(py, solution.answer.grid().clone())?, solution.optimal, history.collect()))
}

/// A page that plays the fall, or a PNG of its end.
#[pyfunction]
pub fn draw(board: Input<'_>, answer: &[u8], as_page: bool) -> Outcome<Vec<u8>> {
    let form = if as_page { Form::Html } else { Form::Png };
    let answer = answer_to(&board, answer)?;
    let mut file = Vec::new();
    Scene::answer(form, "blocks", &answer).write(&mut file).map_err(masume::Error::from)?;
    Ok(file)
}
