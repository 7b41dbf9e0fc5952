//! The first lines of a text, on which its plan is decided, and the lines that people put round a grid.

use crate::error::shortened;
use crate::lines::{Line, Lines};
use crate::{Hint, Result, alloc};
use std::io::Read;

pub const SAMPLE_BYTES: usize = 1 << 18;
pub const MOST_TITLES: usize = 3;
/// Titles, a fence, a size on three lines, and one row.
const LEAST_LINES: usize = MOST_TITLES + 1 + 3 + 1;

#[derive(Clone)]
pub struct Sample {
    /// Of several blank lines in a row, it has only the first.
    pub lines: Vec<Line>,
    /// Whether the text ends with them.
    pub is_complete: bool,
}

impl Sample {
    /// Takes lines until they have more than `most_bytes`.
    pub fn take(source: &mut Lines<impl Read>, most_bytes: usize) -> Result<Sample> {
        let mut lines: Vec<Line> = Vec::new();
        let mut bytes = 0;
        let mut wide_lines = 0;
        // However long the lines are, take enough to get past the titles and the size.
        while bytes <= most_bytes || lines.len() <= LEAST_LINES && wide_lines < 2 {
            if !source.advance()? {
                return Ok(Sample { lines, is_complete: true });
            }
            let len = source.text().len();
            if len > 0 || lines.last().is_some_and(|last| !last.text.is_empty()) {
                bytes += len + 1;
                wide_lines += usize::from(len > SAMPLE_BYTES);
                alloc::push(&mut lines, source.to_line());
            }
        }
        Ok(Sample { lines, is_complete: false })
    }
}

/// Whether a line could be a title: it has a letter, and does not start with a digit.
pub fn is_title(line: &Line) -> bool {
    let text = line.trimmed();
    let start = String::from_utf8_lossy(&text[..text.len().min(4)]);
    text.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
        && !start.starts_with(char::is_numeric)
}

pub fn skipped_title(title: &Line) -> Hint {
    format!("skipped the title on line {}: {}", title.number, shortened(&title.text)).into()
}

/// A line of three or more backticks, which an opening fence may follow with a word.
pub fn is_fence(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    text.starts_with(b"```") && text.iter().all(|&byte| byte == b'`' || byte.is_ascii_lowercase())
}

/// Whether a line has more than the separators of a spreadsheet's empty row.
pub fn has_cells(text: &[u8]) -> bool {
    text.iter().any(|byte| !b",;\t ".contains(byte))
}
