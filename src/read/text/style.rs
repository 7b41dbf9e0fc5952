//! How a line becomes a row of cells.

use super::{Alphabet, MAX_COLS, ReadOptions};
use crate::lines::Line;
use crate::{Error, Result, alloc};

/// How the rows of one grid are written: as grid text, or as a table.
pub(crate) trait Style: Clone {
    /// Whether the cells are single characters, so that their separators could be cells too.
    const IS_TEXT: bool;

    /// This style, with the indentation and the separator that these rows share.
    fn of_rows(&self, _rows: &[Line]) -> Self {
        self.clone()
    }

    /// The rows of `cols` cells that the words of a one-line paste make, if it can be pasted so.
    fn pasted_rows(&self, words: &[&[u8]], cols: usize) -> Option<Vec<Vec<u8>>>;

    /// Checks a line as a row, and counts its cells.
    fn width(&self, number: u64, text: &[u8]) -> Result<usize>;

    fn is_blank(&self, text: &[u8]) -> bool;

    /// The byte of a line at which a cell stands.
    fn offset(&self, text: &[u8], col: usize) -> usize;

    /// Whether something stands between the cells.
    fn is_separated(&self) -> bool;

    /// Whether the bytes of a line are its cells, as they stand.
    #[inline(always)]
    fn is_plain(&self, _text: &[u8]) -> bool {
        false
    }
}

/// One character a cell, with nothing between them or exactly one separator.
#[derive(Clone, Debug)]
pub(crate) struct TextStyle {
    alphabet: Alphabet,
    verbatim: bool,
    /// White space that every row begins with.
    indent: usize,
    /// What stands between cells. A space stands for tabs too.
    separator: Option<u8>,
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

pub(super) fn indent_of(text: &[u8]) -> usize {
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

/// Whether a row has more than the commas or semicolons of a spreadsheet's empty row.
pub(crate) fn has_cells(row: &[u8]) -> bool {
    row.iter().any(|byte| !b",;".contains(byte))
}

/// A line of three or more backticks, which an opening fence may follow with a word.
pub(crate) fn is_fence(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    text.starts_with(b"```") && text.iter().all(|&byte| byte == b'`' || byte.is_ascii_lowercase())
}

impl TextStyle {
    pub fn new(options: &ReadOptions) -> TextStyle {
        let ReadOptions { alphabet, verbatim, .. } = *options;
        TextStyle { alphabet, verbatim, indent: 0, separator: None }
    }

    /// The bytes from one cell to the next.
    fn pitch(&self) -> usize {
        1 + usize::from(self.separator.is_some())
    }

    /// Reads one line's cells into `cells`, and counts them.
    pub fn read(&self, number: u64, text: &[u8], cells: &mut Vec<u8>) -> Result<usize> {
        cells.clear();
        alloc::reserve(cells, text.len().div_ceil(self.pitch()));
        self.for_each_cell(number, text, |cell| cells.push(cell))
    }

    fn for_each_cell(&self, number: u64, text: &[u8], mut take: impl FnMut(u8)) -> Result<usize> {
        let fault = |offset, cause: &str, fix| Error::at(number, text, offset, cause, fix);
        let mut row = text;
        if !self.verbatim {
            let indent = indent_of(text);
            if indent != self.indent {
                let cause = "the rows are indented differently, or their spaces are cells";
                return Err(fault(indent.min(self.indent), cause, "indent all rows alike"));
            }
            row = &text[indent..];
            row = &row[..row.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1)];
        }
        let foreign = |at| self.alphabet.refusal(&row[at..]).placed(number, text, self.indent + at);
        if let Some(separator) = self.separator
            && let Some(at) = break_in_alternation(row, separator)
        {
            if let Some(at) = row[..=at].iter().position(|byte| !byte.is_ascii()) {
                return Err(foreign(at));
            }
            let cause = "this row does not alternate one cell and one separator";
            let fix = "put one separator between cells of one character";
            return Err(fault(self.indent + at, cause, fix));
        }
        for at in (0..row.len()).step_by(self.pitch()) {
            if !self.verbatim && is_space(row[at]) {
                let cause = "this space is either a cell or a separator that other cells lack";
                return Err(fault(self.indent + at, cause, "space all cells alike"));
            }
            take(self.alphabet.read(row[at]).ok_or_else(|| foreign(at))?);
        }
        let width = row.len().div_ceil(self.pitch());
        if width > MAX_COLS {
            let cause = format!("a row has at most {MAX_COLS} cells");
            return Err(fault(self.offset(text, MAX_COLS), &cause, "use shorter rows"));
        }
        Ok(width)
    }
}

impl Style for TextStyle {
    const IS_TEXT: bool = true;

    fn of_rows(&self, rows: &[Line]) -> Self {
        if self.verbatim {
            return self.clone();
        }
        let indent = rows.iter().map(|row| indent_of(&row.text)).min().unwrap_or(0);
        let mut rows = rows.iter().map(Line::trimmed);
        let first = rows.clone().find(|row| has_cells(row)).unwrap_or_default();
        let separator = match first {
            [_, b' ' | b'\t', ..] => Some(b' '),
            [_, separator @ (b',' | b';'), ..] => Some(*separator),
            _ => None,
        };
        // Where the separator cannot be a cell, a row that breaks the pattern is the one at fault.
        let separator = separator.filter(|&separator| {
            let alternates = |row: &[u8]| break_in_alternation(row, separator).is_none();
            let is_empty_row = |row: &[u8]| row.iter().all(|&byte| byte == separator);
            self.alphabet != Alphabet::Any
                || first.len() > 2 && rows.all(|row| alternates(row) || is_empty_row(row))
        });
        TextStyle { indent, separator, ..*self }
    }

    /// Words are rows, or else single cells.
    fn pasted_rows(&self, words: &[&[u8]], cols: usize) -> Option<Vec<Vec<u8>>> {
        let are_cells = words.iter().all(|word| word.len() == 1);
        Some(words.chunks(if are_cells { cols } else { 1 }).map(<[_]>::concat).collect())
    }

    fn width(&self, number: u64, text: &[u8]) -> Result<usize> {
        self.for_each_cell(number, text, drop)
    }

    fn is_blank(&self, text: &[u8]) -> bool {
        text.iter().all(|&byte| !self.verbatim && is_space(byte) || Some(byte) == self.separator)
    }

    fn offset(&self, _text: &[u8], col: usize) -> usize {
        self.indent + col * self.pitch()
    }

    fn is_separated(&self) -> bool {
        self.separator.is_some()
    }

    #[inline(always)]
    fn is_plain(&self, text: &[u8]) -> bool {
        (self.indent, self.separator) == (0, None) && self.alphabet.is_plain(text)
    }
}
