//! One self-contained page. Users' text travels as JSON, and the script shows it only as text.

use super::{Form, Scene};
use crate::blocks::Answer;
use serde::{Serialize, Serializer};
use std::io::{self, Write};

/// One board of a benchmark.
#[derive(Clone, Copy, Debug)]
pub struct BenchBoard<'a> {
    /// The board's seed.
    pub seed: u64,
    /// Its file's name, which stands in for the seed.
    pub name: Option<&'a str>,
    /// The solver's wall time.
    pub seconds: f64,
    /// The answer to draw. After a failure, the unchanged board.
    pub answer: &'a Answer,
    /// Why the board scores 0, if it does.
    pub failure: Option<&'a str>,
    /// The score in an earlier run.
    pub baseline: Option<u32>,
    /// The earlier answer, which is drawn too if it is to the same board.
    pub baseline_answer: Option<&'a Answer>,
}

/// What a benchmark says of all its boards.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct BenchReport<'a> {
    /// Names and values, such as the mean and the verdict.
    pub lines: &'a [(&'a str, &'a str)],
    /// What the user should know beside them.
    pub notes: &'a [String],
}

#[derive(Serialize)]
pub(super) struct Bench<'a> {
    table: Vec<Row<'a>>,
    #[serde(flatten)]
    report: BenchReport<'a>,
}

#[derive(Serialize)]
struct Row<'a> {
    /// A script's numbers cannot hold every seed.
    seed: String,
    name: Option<&'a str>,
    score: u32,
    baseline: Option<u32>,
    blocks: u32,
    seconds: f64,
    failure: Option<&'a str>,
}

/// Writes a page with the spread of the scores, and a sortable table that opens each board.
///
/// # Errors
/// If writing fails.
pub fn write_bench(
    title: &str,
    boards: &[BenchBoard<'_>],
    report: BenchReport<'_>,
    output: impl Write,
) -> io::Result<()> {
    // With many boards, fewer frames of each keep the page to a few megabytes.
    let (mut scenes, mut table, step) = (Vec::new(), Vec::new(), boards.len().div_ceil(25));
    for &BenchBoard { seed, name, seconds, answer, failure, baseline, baseline_answer } in boards {
        let (title, score) = (name.map_or(format!("Seed {seed}"), String::from), answer.score());
        let mut scene = match baseline_answer.filter(|earlier| earlier.board() == answer.board()) {
            Some(earlier) => Scene::comparison_in_steps(
                Form::Html,
                &title,
                [answer, earlier],
                ["Score", "Baseline"],
                step,
            ),
            None => Scene::answer_in_steps(Form::Html, &title, answer, step),
        };
        if let Some(why) = failure {
            scene.facts = vec![("Score".into(), "0".into())];
            scene
                .notes
                .push(format!("this is the unchanged board, and the solver scored 0: {why}"));
        }
        if let Some(baseline) = baseline {
            scene.facts.retain(|fact| fact.0 != "Baseline");
            scene.facts.insert(1, ("Baseline".into(), baseline.to_string()));
            scene.notes.push(match baseline_answer {
                Some(_) => "this run is on the left, and the baseline on the right".into(),
                None => "the baseline's answer was not kept".into(),
            });
        }
        scenes.push(scene);
        let points = if failure.is_some() { 0 } else { score.total() };
        table.push(Row {
            seed: seed.to_string(),
            name,
            score: points,
            baseline,
            blocks: score.blocks,
            seconds,
            failure,
        });
    }
    write(title, &scenes, Some(&Bench { table, report }), output)
}

/// Writes each number as one character, which is the shortest JSON. The offsets skip `"`, `\`
/// and the surrogates.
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
    bench: Option<&Bench<'_>>,
    mut output: impl Write,
) -> io::Result<()> {
    let data = serde_json::json!({ "title": title, "scenes": scenes, "bench": bench });
    let script = [
        include_str!("dom.js"),
        include_str!("charts.js"),
        include_str!("cells.js"),
        include_str!("paint.js"),
        include_str!("grid.js"),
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
