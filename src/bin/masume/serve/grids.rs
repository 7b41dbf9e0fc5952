//! The page's grid as it stands, before any operation.

use super::controls::{self, Chosen};
use super::reply::{Reply, drawn};
use super::sent::Sent;
use crate::failure::{Failure, Outcome};
use crate::flags::Flags;
use crate::input::Source;
use crate::limit::{self, Limit};
use masume::draw::{Form, Scene};
use masume::internal::Alphabet;
use masume::internal::read::{pattern, seconds, with_alphabet};
use masume::read::{self, Input};
use masume::{Kind, Value};
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;

#[derive(clap::Parser)]
struct ReadFlags {
    #[command(flatten)]
    options: Flags<read::Options>,
    #[arg(long)]
    each: bool,
}

#[derive(Deserialize)]
pub struct Request {
    pub text: Sent,
    #[serde(default)]
    command: String,
    /// Those that say how to read it.
    #[serde(default)]
    flags: Chosen,
    /// The values of the options that name the operation's marks, and its empty cells.
    marks: Option<String>,
    empty: Option<String>,
}

impl Request {
    /// Opens a text as this request's own is read.
    pub fn open(&self, source: &Source) -> Outcome<Input<'static>> {
        let flags = controls::parse::<ReadFlags>(self.flags.iter().map(controls::word))?;
        let options = flags.options.build(None)?.max_cells(limit::CELLS);
        let open = |alphabet| source.inputs(with_alphabet(options.clone(), alphabet), flags.each);
        let inputs = match &*self.command {
            // Only under that alphabet can a size line end with seconds.
            "bomber" => open(Alphabet::Bombs).or_else(|_| open(Alphabet::Any))?,
            _ => open(Alphabet::Any)?,
        };
        inputs.into_iter().next().ok_or_else(|| Failure::new("there is no grid"))
    }
}

/// A grid's scene, its pen if it takes one, and what the page needs to choose its presets.
pub fn view(request: Request, _: &Limit) -> Outcome<Reply> {
    let mut input = request.open(&request.text.source("grid")?)?;
    let [mark, empty] = [&request.marks, &request.empty].map(|named| {
        let (values, _) = input.values(named.as_ref()?).ok()?;
        values.into_iter().find(|&value| value < Kind::NO_CELL)
    });
    // The pen needs each cell to stand in the text as it is.
    let takes_pen = request.text.text().is_some()
        && pattern(&input).is_none()
        && input.kind() != Kind::Float
        && !request
            .flags
            .iter()
            .any(|(flag, _)| ["where", "each", "ignore-rest"].contains(&&**flag));
    let (has_seconds, grid) = (seconds(&input).is_some(), input.into_grid()?);
    let (kind, mut counts) = (grid.kind(), BTreeMap::<Value, usize>::new());
    for at in 0..grid.rows() * grid.cols() {
        *counts.entry(grid.value(at / grid.cols(), at % grid.cols())).or_default() += 1;
    }
    let (is_text, space) = (kind == Kind::Characters, b' '.into());
    let has_spaces = is_text && counts.remove(&space).is_some();
    let floor =
        if counts.remove(&grid.empty()).is_none() && has_spaces { space } else { grid.empty() };
    let usual = counts.iter().max_by_key(|&(_, count)| count).map(|(&value, _)| value);
    let pen = mark.or(usual).unwrap_or(if is_text { b'#'.into() } else { 1 });
    let characters = counts.keys().filter(|_| is_text).map(|&value| kind.show(value));
    let facts = json!({
        "pen": takes_pen.then(|| kind.show(pen)),
        "eraser": kind.show(empty.unwrap_or(floor)),
        "characters": String::from_iter(characters),
        "has_seconds": has_seconds,
        "is_volume": grid.is_volume(),
    });
    drawn(&Scene::grid(Form::Html, "grid", &grid), None, facts)
}
