//! What the page asks about a board and its answers.

use super::reply::{self, Reply, drawn};
use super::sent::Sent;
use crate::blocks::judge;
use crate::failure::{Failure, Outcome};
use crate::input::Source;
use crate::limit::{self, Limit};
use masume::blocks::{Answer, Board, Size};
use masume::draw::{Form, Scene};
use masume::internal::{illegal_scene, supports_scene};
use masume::read;
use serde::Deserialize;
use serde_json::{Value, json};

const TITLE: &str = "blocks";

pub fn board(sent: &Sent) -> Outcome<Board> {
    sent.source("board")?.board(read::Options::new().max_cells(limit::CELLS))
}

/// An answer from one of the page's fields, as a judge would take it.
struct Judged<'a> {
    sent: &'a Sent,
    source: Source,
    verdict: masume::Result<Answer>,
}

impl<'a> Judged<'a> {
    /// An empty field stands for the board unchanged.
    fn new(board: &Board, sent: &'a Sent, field: &str) -> Outcome<Judged<'a>> {
        let source = sent.source(field)?;
        let verdict = match sent {
            Sent::Typed(text) if text.trim().is_empty() => Ok(Answer::unchanged(board)),
            _ => judge::verdict(board, &source, source.open()?)?,
        };
        Ok(Judged { sent, source, verdict })
    }

    fn legal(&self) -> Outcome<Answer> {
        self.source.check(self.verdict.clone())
    }

    /// Its fall, or else its text with the error marked.
    fn scene(&self, form: Form, board: &Board) -> Outcome<Scene> {
        Ok(match &self.verdict {
            Ok(answer) => Scene::answer(form, TITLE, answer),
            Err(error) => {
                let bytes = self.sent.bytes()?;
                illegal_scene(form, TITLE, board, &String::from_utf8_lossy(&bytes), error)
            }
        })
    }

    fn error(&self) -> Option<Value> {
        self.legal().err().map(reply::error)
    }

    /// The line and column up to which it is legal.
    fn legal_until(&self) -> (u64, usize) {
        let position = self.verdict.as_ref().err().and_then(|error| error.position());
        position.map_or((u64::MAX, 0), |at| (at.line, at.column))
    }
}

/// The page's fields.
#[derive(Deserialize)]
pub struct Position {
    board: Sent,
    answer: Sent,
    /// A second answer, for a comparison.
    #[serde(default)]
    other: Sent,
    /// The board that `board` has just replaced.
    #[serde(default)]
    before: Sent,
    /// A picture to save, in place of the facts.
    save: Option<Form>,
}

impl Position {
    fn legal_answer(&self) -> Outcome<Answer> {
        Judged::new(&board(&self.board)?, &self.answer, "answer")?.legal()
    }

    /// The answer that a search starts from, and the score of this one if it is legal.
    pub fn start(&self, afresh: bool) -> Outcome<(Answer, Option<u32>)> {
        let own = self.legal_answer();
        let score = own.as_ref().ok().map(|answer| answer.score().total());
        Ok((if afresh { Answer::unchanged(&board(&self.board)?) } else { own? }, score))
    }
}

#[derive(Deserialize)]
pub struct Seed {
    /// Text, since a script's numbers cannot hold every seed.
    seed: String,
    size: String,
}

pub fn generate(Seed { seed, size }: Seed, _: &Limit) -> Outcome<Reply> {
    let no_seed = |_| Failure::new("a seed is a whole number from 0 and below 2^64").about("seed");
    let seed = seed.trim().parse().map_err(no_seed)?;
    let size = size.parse::<Size>().map_err(|error| Failure::from(error).about("size"))?;
    Ok(Reply::Json(json!({ "board": Board::random(seed, size).to_string() })))
}

pub fn view(view: Position, _: &Limit) -> Outcome<Reply> {
    let board = board(&view.board)?;
    let judged = Judged::new(&board, &view.answer, "answer")?;
    let answer = judged.verdict.as_ref().ok();
    let facts = json!({
        "shape": { "rows": board.grid().rows(), "cols": board.grid().cols() },
        "answer": answer.map(Answer::to_string),
        "score": answer.map_or(0, |answer| answer.score().total()),
        "fault": judged.error(),
    });
    drawn(&judged.scene(view.save.unwrap_or(Form::Html), &board)?, view.save, facts)
}

pub fn supports(position: Position, limit: &Limit) -> Outcome<Reply> {
    let scene = supports_scene(Form::Html, TITLE, &position.legal_answer()?, || limit.check())?;
    drawn(&scene, None, json!({}))
}

/// Both answers, or the second alone if either is illegal.
pub fn compare(view: Position, _: &Limit) -> Outcome<Reply> {
    let board = board(&view.board)?;
    let first = Judged::new(&board, &view.answer, "answer")?;
    let second = Judged::new(&board, &view.other, "other")?;
    let form = view.save.unwrap_or(Form::Html);
    let scene = match (&first.verdict, &second.verdict) {
        (Ok(first), Ok(second)) => Scene::comparison(form, TITLE, [first, second])?,
        _ => second.scene(form, &board)?,
    };
    drawn(&scene, view.save, json!({ "fault": second.error() }))
}

/// The fields whose answers are to the board from `before`, and not to the new one. An answer that
/// came ahead of its board is to neither, and stays.
pub fn outdated(replaced: Position, _: &Limit) -> Outcome<Reply> {
    let new = board(&replaced.board)?;
    let mut fields = Vec::new();
    if let Ok(old) = board(&replaced.before) {
        for (field, sent) in [("answer", &replaced.answer), ("other", &replaced.other)] {
            let on_old = Judged::new(&old, sent, field)?.legal_until();
            let on_new = Judged::new(&new, sent, field)?.legal_until();
            // The start of a row can fit any board by chance.
            if on_old > on_new && on_old.0 > 1 {
                fields.push(field);
            }
        }
    }
    Ok(Reply::Json(json!({ "fields": fields })))
}
