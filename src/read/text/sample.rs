//! The first lines of a text, on which its layout is decided.

use super::ReadOptions;
use crate::Result;
use crate::lines::{Line, Lines};
use std::io::Read;

/// The layout is decided on this much of the text, and the rest must keep to it.
const SAMPLE_BYTES: usize = 1 << 18;
pub(crate) const MOST_TITLES: usize = 3;
/// Titles, a fence, and a size on three lines.
pub(crate) const MOST_PREAMBLE: usize = MOST_TITLES + 1 + 3;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sample {
    /// None of them is blank.
    pub lines: Vec<Line>,
    /// Whether the text ends with them.
    pub complete: bool,
    /// The first blank lines that are not empty.
    pub blanks: Vec<Blank>,
}

/// A line of only white space, or of separators that cannot be cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blank {
    pub number: u64,
    pub len: usize,
    pub spaces: usize,
}

impl Sample {
    pub fn take(lines: &mut Lines<impl Read>, options: &ReadOptions) -> Result<Sample> {
        let mut sample = Sample::default();
        let mut bytes = 0;
        let mut wide_lines = 0;
        // However long the lines are, take enough to get past the titles and the size.
        while bytes <= SAMPLE_BYTES || sample.lines.len() <= MOST_PREAMBLE + 1 && wide_lines < 2 {
            if !lines.advance()? {
                sample.complete = true;
                break;
            }
            let line = lines.to_line();
            let len = line.text.len();
            if !is_blank(&line, options) {
                bytes += len + 1;
                wide_lines += usize::from(len > SAMPLE_BYTES);
                crate::alloc::push(&mut sample.lines, line);
            } else if len > 0 && sample.blanks.len() < 100 {
                sample.blanks.push(Blank { number: line.number, len, spaces: line.count(b' ') });
            }
        }
        Ok(sample)
    }
}

pub(crate) fn is_blank(line: &Line, options: &ReadOptions) -> bool {
    if options.verbatim {
        return line.text.is_empty();
    }
    // A spreadsheet saves an empty row as its separators.
    let is_separator = |byte| b",;".contains(&byte) && options.alphabet.read(byte).is_none();
    // Excel's name for the separator, which could pass for a row of three cells.
    let names_separator = line.number == 1 && matches!(&line.text[..], b"sep=," | b"sep=;");
    names_separator || line.text.iter().all(|&byte| b" \t".contains(&byte) || is_separator(byte))
}
