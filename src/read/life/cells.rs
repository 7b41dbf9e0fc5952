//! LifeWiki's `.cells` files, in which short and blank rows are data.

use crate::life::Pattern;
use crate::life::geometry::{Area, Run};
use crate::life::run_list::RunList;
use crate::life::seed::Seed;
use crate::lines::{Lines, with_plain_spaces};
use crate::read::alphabet::describe_character;
use crate::{Error, Result};
use std::io::Read;

/// The comments that masume writes, and so also reads.
pub(crate) const RULE: &str = "!Made by masume under the rule ";
pub(crate) const GENERATION: &str = "!Made by masume at generation ";

pub(super) fn read(mut lines: Lines<impl Read>, mut pattern: Pattern) -> Result<Pattern> {
    let mut runs = RunList::default();
    let mut frame = Area::default();
    let mut row = 0;
    let mut has_text = false;
    while lines.advance()? {
        let line = with_plain_spaces(lines.text());
        let line = line.trim_ascii_end();
        has_text |= !line.is_empty();
        if line.starts_with(b"!") {
            let comment = String::from_utf8_lossy(line);
            if let Some(rule) = comment.strip_prefix(RULE) {
                pattern.state_rule(lines.number(), line, rule);
            }
            let generation = comment.strip_prefix(GENERATION).and_then(super::parse_generation);
            pattern.generation = generation.unwrap_or(pattern.generation);
            continue;
        }
        let mut at = 0;
        for cells in line.chunk_by(u8::eq) {
            match cells[0] {
                b'.' => {}
                b'O' | b'*' => {
                    runs.push(Run { row, col: at as u64, len: cells.len() as u32, state: 1 })
                }
                _ => {
                    let cause = format!("{} is not a cell", describe_character(&line[at..]));
                    let fix = "use only `O` and `.`, and start a comment with `!`";
                    return Err(Error::at(lines.number(), line, at, cause, fix));
                }
            }
            at += cells.len();
        }
        row += 1;
        if !line.is_empty() {
            frame.rows = row.into();
            frame.cols = frame.cols.max(line.len() as u128);
        }
        if frame.size_within(pattern.max_cells).is_err() {
            let cause = "the pattern is larger than the limit on cells";
            return Err(Error::too_many_cells(cause).placed(lines.number(), line, 0));
        }
    }
    super::check_not_empty(has_text, "give rows of `O` and `.`")?;
    Ok(Pattern { cells: Seed::Runs(runs), frame, ..pattern })
}
