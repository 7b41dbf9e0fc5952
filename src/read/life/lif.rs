//! Life 1.05, which has blocks of `.` and `*` at given places, and Life 1.06, which lists cells.

use crate::Result;
use crate::life::Pattern;
use crate::life::geometry::Run;
use crate::life::pattern::Placing;
use crate::life::run_list::RunList;
use crate::life::seed::Seed;
use crate::lines::Lines;
use crate::read::alphabet::describe_character;
use std::io::Read;

/// Runs count from here, so that no coordinate is negative.
const LEAST: i64 = -(1 << 62);

/// The row and column in `X Y`.
fn parse_place(text: &str) -> Option<(u64, u64)> {
    let coordinate = |word: &str| {
        word.parse()
            .ok()
            .filter(|at| (LEAST..-LEAST).contains(at))
            .map(|at: i64| at.abs_diff(LEAST))
    };
    match Vec::from_iter(text.split_whitespace())[..] {
        [x, y] => coordinate(y).zip(coordinate(x)),
        _ => None,
    }
}

pub(super) fn read(mut lines: Lines<impl Read>, mut pattern: Pattern) -> Result<Pattern> {
    let mut runs = RunList::default();
    let origin = (LEAST.unsigned_abs(), LEAST.unsigned_abs());
    let (mut row, mut left) = origin;
    let mut lists_cells = false;
    let mut has_text = false;
    while let Some(line) = lines.next_with_text()? {
        let (bytes, text) = (line.text.trim_ascii_end(), String::from_utf8_lossy(line.trimmed()));
        has_text = true;
        let place = |text| {
            parse_place(text).ok_or_else(|| {
                let fix = "give a column and a row, each within 2^62 of 0";
                line.fault(0, "this is not a place", fix)
            })
        };
        let mut add = |row, col| runs.push(Run { row, col, len: 1, state: 1 });
        match text.split_once([' ', '\t']).unwrap_or((&text, "")) {
            ("#Life", version) => lists_cells = version.trim() == "1.06",
            ("#P", "") => (row, left) = origin,
            ("#P", corner) => (row, left) = place(corner)?,
            ("#R", rule) => pattern.state_rule(line.number, bytes, rule),
            (word, _) if word.starts_with('#') => {}
            _ if lists_cells || parse_place(&text).is_some() => {
                let (row, col) = place(&text)?;
                add(row, col);
            }
            _ => {
                let indent = bytes.len() - bytes.trim_ascii_start().len();
                for (at, cell) in
                    bytes.iter().enumerate().skip(indent).filter(|(_, cell)| **cell != b'.')
                {
                    if !b"*O".contains(cell) {
                        let cause = format!("{} is not a cell", describe_character(&bytes[at..]));
                        let fix = "use only `*` and `.`, and start a comment with `#D`";
                        return Err(line.fault(at, cause, fix));
                    }
                    add(row, left + (at - indent) as u64);
                }
                row += 1;
            }
        }
    }
    super::check_not_empty(has_text, "start it with `#Life 1.05` or `#Life 1.06`")?;
    pattern.placing = Placing::At((LEAST.into(), LEAST.into()));
    Ok(pattern.with_cells(Seed::Runs(runs)))
}
