//! One self-contained page. Users' text travels as JSON, and the script shows it only as text.

use super::{Form, Scene};
use crate::blocks::Answer;
use serde::{Serialize, Serializer};
use std::io::{self, Write};

/// One board of a benchmark.
#[derive(Clone, Copy, Debug)]
pub struct BenchRow<'a> {
    /// The board's seed.
    pub seed: u64,
    /// The solver's wall time.
    pub seconds: f64,
    /// The answer to draw. After a failure, the unchanged board.
    pub answer: &'a Answer,
    /// Why the board scores 0, if it does.
    pub failure: Option<&'a str>,
}

#[derive(Serialize)]
pub(super) struct Row<'a> {
    /// A script's numbers cannot hold every seed.
    seed: String,
    score: u32,
    blocks: u32,
    seconds: f64,
    failure: Option<&'a str>,
}

/// Writes a page with the spread of the scores, and a sortable table that opens each board.
///
/// # Errors
/// If writing fails.
pub fn write_bench(title: &str, boards: &[BenchRow<'_>], output: impl Write) -> io::Result<()> {
    let (mut scenes, mut table) = (Vec::new(), Vec::new());
    for &BenchRow { seed, seconds, answer, failure } in boards {
        // With many boards, fewer frames of each keep the page to a few megabytes.
        let mut scene = Scene::answer_in_steps(
            Form::Html,
            &format!("Seed {seed}"),
            answer,
            boards.len().div_ceil(25),
        );
        scene.notes.extend(
            failure
                .map(|why| format!("this is the unchanged board, and the solver scored 0: {why}")),
        );
        scenes.push(scene);
        let score = answer.score();
        let points = if failure.is_some() { 0 } else { score.total() };
        table.push(Row {
            seed: seed.to_string(),
            score: points,
            blocks: score.blocks,
            seconds,
            failure,
        });
    }
    write(title, &scenes, Some(&table), output)
}

/// A character a cell is the shortest JSON. The codes skip the surrogates.
pub(super) fn as_characters<S: Serializer>(
    cells: &[u32],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let character =
        |&style: &u32| char::from_u32(style + if style < 0xD000 { 0x5D } else { 0x1000 });
    serializer.serialize_str(&cells.iter().filter_map(character).collect::<String>())
}

pub(super) fn write(
    title: &str,
    scenes: &[Scene],
    table: Option<&[Row<'_>]>,
    mut output: impl Write,
) -> io::Result<()> {
    let data = serde_json::json!({ "title": title, "scenes": scenes, "table": table });
    let script = [
        include_str!("charts.js"),
        include_str!("viewer.js"),
        include_str!("bench.js"),
        include_str!("main.js"),
    ];
    // The data goes in last, so that nothing in it is taken for a slot, and without any `<`.
    let page = include_str!("page.html")
        .replace("/* style */", include_str!("page.css"))
        .replace("/* script */", &script.concat())
        .replace("/* data */", &data.to_string().replace('<', "\\u003c"));
    output.write_all(page.as_bytes())
}
