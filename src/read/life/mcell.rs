//! Mirek's Cellebration files: settings, and runs on `#L` lines.

use super::runs::Body;
use crate::Result;
use crate::life::geometry::Run;
use crate::life::pattern::{Pattern, Stated};
use crate::life::seed::Seed;
use crate::lines::Lines;
use std::io::Read;

pub(super) fn read(mut lines: Lines<impl Read>, mut pattern: Pattern) -> Result<Pattern> {
    let mut body = Body::default();
    body.is_mcell = true;
    let mut board = None;
    let mut wraps = false;
    let mut is_life = false;
    while let Some(line) = lines.next_with_text()? {
        let (number, bytes) = (line.number, line.text.trim_ascii_end());
        let text = String::from_utf8_lossy(bytes.trim_ascii_start());
        match text.split_once([' ', '\t']).unwrap_or((&text, "")) {
            ("#L", cells) => {
                let from = bytes.len().saturating_sub(cells.len());
                body.read(number, bytes, from, pattern.max_cells)?;
            }
            // Golly's name for a rule stands in for MCell's own table.
            ("#GOLLY", rule) => pattern.state_rule(number, bytes, rule),
            ("#RULE", rule) if pattern.rule.is_none() => pattern.state_rule(number, bytes, rule),
            ("#BOARD", size) => board = Some(Stated::at_end(number, bytes, size)),
            ("#GAME", game) => is_life = game.trim().eq_ignore_ascii_case("life"),
            ("#WRAP", flag) => wraps = flag.trim() != "0",
            (word, _) if word.starts_with('#') => {}
            _ => {
                let fix = "start cells with `#L `, and a comment with `#D `";
                return Err(line.fault(0, "this line is not part of an MCell file", fix));
            }
        }
    }
    if !body.started {
        return Err(lines.error_at_end("the pattern is empty", "give its cells on `#L` lines"));
    }
    if let Some(board) = board {
        let text =
            format!("{}{}", if wraps { 'T' } else { 'P' }, board.text.replace(['x', 'X'], ","));
        pattern.bounds = Some(Stated { text, ..board });
    }
    // In MCell's game `Life`, the letters are only colours that show a cell's age.
    if is_life {
        let coloured = std::mem::take(&mut body.runs);
        for run in coloured.iter() {
            body.runs.push(Run { state: 1, ..run });
        }
        body.highest = None;
    }
    pattern.highest = body.highest;
    Ok(pattern.with_cells(Seed::Runs(body.runs)))
}
