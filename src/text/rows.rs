//! Lines to rows, once it is known how the rows are written.

use super::size::{Size, integers};
use super::{Alphabet, MAX_COLS, ReadOptions, describe_character};
use crate::error::counted;
use crate::{Error, Result, TextError};

/// How the rows of one grid are written.
#[derive(Clone, Debug)]
pub(super) struct Style {
    pub alphabet: Alphabet,
    pub verbatim: bool,
    /// White space that every row begins with.
    pub indent: usize,
    /// What stands between cells. A space stands for tabs too.
    pub separator: Option<u8>,
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn indent_of(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| is_space(byte)).count()
}

fn separates(separator: u8, byte: u8) -> bool {
    byte == separator || separator == b' ' && byte == b'\t'
}

/// Where `row` stops alternating one cell and one separator.
fn break_in_alternation(row: &[u8], separator: u8) -> Option<usize> {
    (0..row.len()).find(|&at| {
        separates(separator, row[at]) != (at % 2 == 1) || is_space(row[at]) && separator != b' '
    })
}

/// A line of three or more backticks, which an opening fence may follow with a word.
pub(super) fn is_fence(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    text.starts_with(b"```") && text.iter().all(|&byte| byte == b'`' || byte.is_ascii_lowercase())
}

impl Style {
    /// The style that these rows share.
    pub fn of<'a>(rows: impl Iterator<Item = &'a [u8]> + Clone, options: &ReadOptions) -> Style {
        let ReadOptions { alphabet, verbatim, .. } = *options;
        let plain = Style { alphabet, verbatim, indent: 0, separator: None };
        if verbatim {
            return plain;
        }
        let indent = rows.clone().map(indent_of).min().unwrap_or(0);
        let mut rows = rows.map(<[u8]>::trim_ascii);
        let has_cells = |row: &&[u8]| row.iter().any(|byte| !b",;".contains(byte));
        let first = rows.clone().find(has_cells).unwrap_or_default();
        let separator = match first {
            [_, b' ' | b'\t', ..] => Some(b' '),
            [_, separator @ (b',' | b';'), ..] => Some(*separator),
            _ => None,
        };
        // Where the separator cannot be a cell, a row that breaks the pattern is the one at fault.
        let separator = separator.filter(|&separator| {
            let alternates = |row: &[u8]| break_in_alternation(row, separator).is_none();
            let is_empty_row = |row: &[u8]| row.iter().all(|&byte| byte == separator);
            alphabet != Alphabet::Any
                || first.len() > 2 && rows.all(|row| alternates(row) || is_empty_row(row))
        });
        Style { indent, separator, ..plain }
    }

    pub fn is_blank(&self, text: &[u8]) -> bool {
        text.iter().all(|&byte| !self.verbatim && is_space(byte) || Some(byte) == self.separator)
    }

    /// The byte of a line at which a cell stands.
    pub fn offset(&self, col: usize) -> usize {
        self.indent + col * if self.separator.is_some() { 2 } else { 1 }
    }

    /// Reads one line's cells into `cells`.
    pub fn read(&self, number: u64, text: &[u8], cells: &mut Vec<u8>) -> Result<()> {
        const SPACES: &str = "pass --verbatim if spaces are cells, or else";
        let fault =
            |offset, cause: &str, fix: &str| TextError::at(number, text, offset, cause, fix);
        cells.clear();
        let mut row = text;
        if !self.verbatim {
            let indent = indent_of(text);
            if indent != self.indent {
                let cause = "the rows are indented differently, or their spaces are cells";
                return Err(fault(
                    indent.min(self.indent),
                    cause,
                    &format!("{SPACES} indent all rows alike"),
                ));
            }
            row = &text[indent
                ..text.len()
                    - text
                        .iter()
                        .rev()
                        .take_while(|&&byte| is_space(byte))
                        .count()
                        .min(text.len() - indent)];
        }
        let foreign = |at: usize| {
            let cause = format!("{} is not a cell", describe_character(&row[at..]));
            fault(self.indent + at, &cause, &self.alphabet.advice(&row[at..]))
        };
        if let Some(separator) = self.separator
            && let Some(at) = break_in_alternation(row, separator)
        {
            if let Some(at) = row[..=at].iter().position(|byte| !byte.is_ascii()) {
                return Err(foreign(at));
            }
            let cause = "this row does not alternate one cell and one separator";
            let fix = "put one separator between cells of one character, or pass --verbatim if all are cells";
            return Err(fault(self.indent + at, cause, fix));
        }
        for at in (0..row.len()).step_by(self.offset(1) - self.indent) {
            if !self.verbatim && is_space(row[at]) {
                let cause = "this space is either a cell or a separator that other cells lack";
                return Err(fault(
                    self.indent + at,
                    cause,
                    &format!("{SPACES} space all cells alike"),
                ));
            }
            cells.push(self.alphabet.read(row[at]).ok_or_else(|| foreign(at))?);
        }
        if cells.len() > MAX_COLS {
            let cause = format!("a row has at most {MAX_COLS} cells");
            return Err(fault(self.offset(MAX_COLS), &cause, "use shorter rows"));
        }
        Ok(())
    }
}

/// Checks each line of the grid against the ones before it and the size line.
#[derive(Clone, Debug)]
pub(super) struct Rows {
    pub style: Style,
    pub size: Option<Size>,
    pub fenced: bool,
    /// The width of the first row.
    pub cols: usize,
    pub count: u64,
    last_line: u64,
    /// Whether blank lines follow the rows, once two rows have shown it.
    spaced: Option<bool>,
    closed: bool,
}

impl Rows {
    pub fn new(style: Style, size: Option<Size>, fenced: bool) -> Rows {
        Rows { style, size, fenced, cols: 0, count: 0, last_line: 0, spaced: None, closed: false }
    }

    /// Takes a line that is certain to be a row as it stands, without copying it.
    #[inline(always)]
    pub fn accept_plain(&mut self, number: u64, text: &[u8]) -> bool {
        let plain = text.len() == self.cols
            && (self.style.indent, self.style.separator) == (0, None)
            && (self.spaced, self.last_line + 1) == (Some(false), number)
            && !self.fenced
            && self.size.as_ref().is_none_or(|size| self.count < size.rows)
            && self.style.alphabet.is_plain(text);
        if plain {
            (self.count, self.last_line) = (self.count + 1, number);
        }
        plain
    }

    /// Takes any line. Returns whether it was a row, which is then in `cells`.
    pub fn accept(&mut self, number: u64, text: &[u8], cells: &mut Vec<u8>) -> Result<bool> {
        if self.style.is_blank(text) {
            return Ok(false);
        }
        if self.fenced && !self.closed && is_fence(text) {
            self.closed = true;
            return Ok(false);
        }
        let after_blank = self.count > 0 && number > self.last_line + 1;
        let read = self.style.read(number, text, cells);
        let is_row = read.is_ok() && cells.len() == self.cols;
        let trailing = || {
            let cause = "there is a second grid, or other text, after the last row";
            TextError::at(number, text, indent_of(text), cause, "keep one grid in a file")
        };
        match &self.size {
            _ if self.closed => return Err(trailing()),
            Some(size) if self.count == size.rows && self.count > 0 => {
                if !is_row || after_blank && self.spaced != Some(true) {
                    return Err(trailing());
                }
                let said = format!("the size line says {}", counted(size.rows, "row"));
                let cause = format!("{said}, but there are more");
                let fix = "correct the size line, or remove the extra rows";
                return Err(TextError::at(number, text, self.style.indent, cause, fix));
            }
            None if after_blank && (self.spaced == Some(false) || self.count == 1 && !is_row) => {
                return Err(trailing());
            }
            None if !is_row
                && self.count > 0
                && integers(text).is_some_and(|size| size.len() > 1)
                && self.style.separator.is_none() =>
            {
                return Err(trailing());
            }
            None if !after_blank && self.spaced == Some(true) => {
                let cause =
                    "a blank line follows some rows but not others, as if there were two grids";
                return Err(TextError::at(
                    number,
                    text,
                    0,
                    cause,
                    "keep one grid, without blank lines",
                ));
            }
            _ => read?,
        }
        if self.count == 0 {
            self.cols = cells.len();
        } else if !is_row {
            return Err(self.ragged(number, text, cells.len(), self.cols as u64));
        } else {
            self.spaced = Some(after_blank);
        }
        (self.count, self.last_line) = (self.count + 1, number);
        Ok(true)
    }

    pub fn ragged(&self, number: u64, text: &[u8], found: usize, expected: u64) -> Error {
        let cause = format!("this row has {}, where {expected} should be", counted(found, "cell"));
        let mut fix = String::from("give every row the same number of cells");
        if !self.style.verbatim && text.ends_with(b" ") {
            fix.push_str(", or pass --verbatim if spaces are cells");
        }
        let offset = self.style.offset(found.min(expected as usize)).min(text.len());
        TextError::at(number, text, offset, cause, fix)
    }

    /// Checks the size line against the rows so far, which are all of them if `complete`.
    pub fn check_size(&self, complete: bool) -> Result<()> {
        let Some(size) = &self.size else { return Ok(()) };
        let (rows, cols) = (self.count, self.cols as u64);
        if rows > 0 && size.cols == cols && (size.rows == rows || !complete && size.rows > rows) {
            return Ok(());
        }
        let shape = |rows, cols| format!("{} of {}", counted(rows, "row"), counted(cols, "cell"));
        let found = match complete {
            _ if rows == 0 => "there are no rows".into(),
            true => format!("the grid has {}", shape(rows, cols)),
            false => format!("the rows have {}", counted(cols, "cell")),
        };
        let cause = format!("the size line says {}, but {found}", shape(size.rows, size.cols));
        let swapped = size.rows == cols && (size.cols == rows || !complete);
        Err(size.fault(
            cause,
            match swapped {
                _ if rows == 0 => "put at least one row under it".into(),
                true => {
                    format!("the numbers look swapped: start with `{} {}`", size.cols, size.rows)
                }
                false => String::from("correct the size line, or the rows"),
            },
        ))
    }
}
