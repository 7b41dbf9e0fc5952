//! One self-contained page. Users' text travels as JSON, and the script shows it only as text.

use super::{Form, Scene};
use crate::blocks::Answer;
use crate::{AnyGrid, Kind};
use serde::Serializer;
use serde_json::{Value, json};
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
    /// Why it scored 0 then, if it did.
    pub baseline_failure: Option<&'a str>,
    /// The earlier answer to the same board, which is drawn too.
    pub baseline_answer: Option<&'a Answer>,
}

/// Writes a page with the spread of the scores, and a sortable table that opens each board. `lines`
/// are the names and values of the summary.
///
/// # Errors
/// If writing fails.
pub fn write_bench(
    title: &str,
    boards: &[BenchBoard<'_>],
    lines: &[(&str, &str)],
    notes: &[String],
    output: impl Write,
) -> io::Result<()> {
    // With many boards, fewer frames of each keep the page to a few megabytes.
    let (mut scenes, mut table, step) = (Vec::new(), Vec::new(), boards.len().div_ceil(25));
    for board in boards {
        let BenchBoard { seed, name, seconds, answer, failure, baseline, .. } = *board;
        let (title, score) = (name.map_or(format!("Seed {seed}"), String::from), answer.score());
        let mut scene = if let Some(why) = failure {
            let unchanged = AnyGrid::view(Kind::Characters, answer.grid());
            let mut scene = Scene::grid(Form::Html, &title, &unchanged);
            scene.facts = vec![("Score".into(), "0".into())];
            scene.notes.push(format!("this is the board as given, and the solver scored 0: {why}"));
            scene
        } else if let Some(earlier) = board.baseline_answer {
            let (answers, names) = ([answer, earlier], ["Score", "Baseline"]);
            let mut scene = Scene::comparison_in_steps(Form::Html, &title, answers, names, step);
            scene.notes.push("this run is on the left, and the baseline on the right".into());
            scene
        } else {
            Scene::answer_in_steps(Form::Html, &title, answer, step)
        };
        if let Some(baseline) = baseline.filter(|_| scene.panels.is_empty()) {
            scene.facts.insert(1, ("Baseline".into(), baseline.to_string()));
            if let Some(why) = board.baseline_failure {
                scene.notes.push(format!("the baseline scored 0: {why}"));
            } else if board.baseline_answer.is_none() {
                scene.notes.push("the baseline's answer was not kept".into());
            }
        }
        scenes.push(scene);
        table.push(json!({
            // A script's numbers cannot hold every seed.
            "seed": seed.to_string(),
            "name": name,
            "score": if failure.is_some() { 0 } else { score.total() },
            "baseline": baseline,
            "blocks": score.blocks,
            "seconds": seconds,
            "failure": failure,
        }));
    }
    let bench = json!({ "table": table, "lines": lines, "notes": notes });
    write(title, &scenes, Some(bench), output)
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
    bench: Option<Value>,
    mut output: impl Write,
) -> io::Result<()> {
    let data = json!({ "title": title, "scenes": scenes, "bench": bench });
    let scripts = [include_str!("bench.js"), include_str!("main.js")];
    output.write_all(fill_page(include_str!("page.html"), "", &scripts, &data).as_bytes())
}

/// Fills a template's slots. `style` and `scripts` follow the viewer's own.
pub fn fill_page(template: &str, style: &str, scripts: &[&str], data: &Value) -> String {
    let viewer = [
        include_str!("dom.js"),
        include_str!("charts.js"),
        include_str!("cells.js"),
        include_str!("paint.js"),
        include_str!("grid.js"),
        include_str!("viewer.js"),
    ];
    // The data goes in last, so that nothing in it is taken for a slot, and without any `<`.
    template
        .replace("/* style */", &[include_str!("page.css"), style].concat())
        .replace("/* script */", &(viewer.concat() + &scripts.concat()))
        .replace("/* data */", &data.to_string().replace('<', "\\u003c"))
}
