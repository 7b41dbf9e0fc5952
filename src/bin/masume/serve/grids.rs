//! The page's grid as it stands, before any operation.

use super::controls::{self, Chosen};
use super::reply::{Reply, drawn};
use super::sent::Sent;
use crate::failure::Outcome;
use crate::flags::Flags;
use crate::limit::{self, Limit};
use masume::draw::{Form, Scene};
use masume::internal::Alphabet;
use masume::internal::read::{pattern, seconds, with_alphabet};
use masume::{AnyGrid, Kind, Value, read};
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
}

/// A grid, and what else its file says.
pub struct Read {
    pub grid: AnyGrid<'static>,
    /// Whether its rows alone, as text, would say all that the file does.
    pub is_only_rows: bool,
    has_seconds: bool,
}

impl Request {
    /// Reads a text as this request's own is read.
    pub fn read(&self, text: &Sent) -> Outcome<Read> {
        let flags = controls::parse::<ReadFlags>(self.flags.iter().map(controls::word))?;
        let options = flags.options.build(None)?.max_cells(limit::CELLS);
        let source = text.source("grid")?;
        let open = |alphabet| -> Outcome<Read> {
            let inputs = source.inputs(with_alphabet(options.clone(), alphabet), flags.each)?;
            let input = inputs.into_iter().next().ok_or_else(|| source.failure(no_grid()))?;
            let has_seconds = seconds(&input).is_some();
            let says_more = has_seconds || pattern(&input).is_some() || !self.flags.is_empty();
            let grid = source.check(input.into_grid())?;
            let is_only_rows = !says_more && grid.kind() == Kind::Characters && !grid.is_volume();
            Ok(Read { grid, is_only_rows, has_seconds })
        };
        match &*self.command {
            // Only under that alphabet can a size line end with seconds.
            "bomber" => open(Alphabet::Bombs).or_else(|_| open(Alphabet::Any)),
            _ => open(Alphabet::Any),
        }
    }
}

fn no_grid() -> masume::Error {
    masume::Error::new(masume::ErrorKind::Invalid, "there is no grid")
}

/// The cells in reading order.
pub fn values<'a>(grid: &'a AnyGrid<'_>) -> impl Iterator<Item = Value> + 'a {
    (0..grid.rows()).flat_map(move |row| (0..grid.cols()).map(move |col| grid.value(row, col)))
}

/// The value that most of the cells have which are not empty.
fn usual_mark(grid: &AnyGrid<'_>) -> Option<Value> {
    let (empty, mut counts) = (grid.empty(), BTreeMap::<Value, usize>::new());
    let is_space = |value| grid.kind() == Kind::Characters && value == Value::from(b' ');
    for value in values(grid).filter(|&value| value != empty && !is_space(value)) {
        *counts.entry(value).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(value, _)| value)
}

/// A grid's scene, and what the page needs to choose its pen and its presets.
pub fn view(request: Request, _: &Limit) -> Outcome<Reply> {
    let Read { grid, has_seconds, .. } = request.read(&request.text)?;
    let facts = json!({
        "is_numbers": grid.kind() != Kind::Characters,
        "usual_mark": usual_mark(&grid).map(|value| grid.kind().show(value)),
        "has_seconds": has_seconds,
        "is_volume": grid.is_volume(),
    });
    drawn(&Scene::grid(Form::Html, "grid", &grid), None, facts)
}
