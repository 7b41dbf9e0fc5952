//! Splits a line into its fields.

use crate::error::refuse;
use crate::lines::words;
use crate::read::number::Number;
use crate::{Result, alloc};
use std::cell::RefCell;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Separator {
    /// The cells stand side by side, one character each.
    None,
    /// Runs of spaces and tabs.
    Spaces,
    /// A comma, a semicolon or a tab, as in CSV.
    Byte(u8),
}

/// How the rows of one grid are written.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub separator: Separator,
    /// Whether each line is one row in quotes.
    pub is_quoted: bool,
    /// Whether the spaces round a row are cells too.
    pub is_verbatim: bool,
}

/// The number of fields in a line. In `,1,2,,` one is leading, three are filled, and five are there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Width {
    /// The empty ones at its start.
    pub leading: usize,
    /// Those up to the last that is not empty.
    pub filled: usize,
    pub total: usize,
}

impl Width {
    pub fn of(cells: usize) -> Width {
        Width { leading: 0, filled: cells, total: cells }
    }
}

impl Style {
    pub fn is_table(self) -> bool {
        self.separator != Separator::None
    }

    /// The part of a line that holds its cells.
    pub fn row(self, text: &[u8]) -> &[u8] {
        match self.separator {
            _ if self.is_quoted => unquoted(text).unwrap_or(text),
            Separator::None if !self.is_verbatim => text.trim_ascii(),
            _ => text,
        }
    }

    /// Whether a line has nothing but white space and separators.
    pub fn is_blank(self, text: &[u8]) -> bool {
        let is_gap =
            |&byte: &u8| byte.is_ascii_whitespace() || self.separator == Separator::Byte(byte);
        text.iter().all(|byte| is_gap(byte) && !self.is_verbatim)
    }

    /// The byte of a line at which a field starts.
    pub fn offset(self, text: &[u8], field: usize) -> usize {
        let row = self.row(text);
        let found = match self.separator {
            Separator::None => row.get(field..),
            Separator::Spaces => words(row).nth(field),
            Separator::Byte(separator) => {
                let mut is_in_quotes = false;
                let mut fields = row.split(|&byte| {
                    is_in_quotes ^= byte == b'"';
                    byte == separator && !is_in_quotes
                });
                fields.nth(field).map(<[u8]>::trim_ascii_start)
            }
        };
        found.map_or(text.len(), |found| found.as_ptr().addr() - text.as_ptr().addr())
    }

    /// Between semicolons or tabs, a comma may be the decimal mark. Returns the field with a
    /// point in its place, or fails where a mark could be either that or a thousands separator.
    #[inline]
    pub fn with_decimal_point(self, field: &[u8]) -> Result<Option<Vec<u8>>> {
        let mark = field.iter().position(|byte| b",.".contains(byte));
        let Some(mark) = mark.filter(|_| field.len() > 2) else { return Ok(None) };
        let is_comma = field[mark] == b',';
        let whole = field[..mark].strip_prefix(b"-").unwrap_or(&field[..mark]);
        let rest = &field[mark + 1..];
        let could_be_thousands = matches!((whole, rest), ([b'1'..=b'9', ..], [_, _, _]))
            && whole.len() <= 3
            && whole.iter().chain(rest).all(u8::is_ascii_digit);
        if could_be_thousands && (is_comma || self.separator == Separator::Byte(b';')) {
            let field = field.escape_ascii();
            let cause = format!("`{field}` could be a fraction, or have a thousands separator");
            let fix = "save the numbers without thousands separators, as CSV with commas";
            return refuse(cause, fix);
        }
        let is_decimal_comma = is_comma && matches!(self.separator, Separator::Byte(b';' | b'\t'));
        let with_point = is_decimal_comma.then(|| [&field[..mark], b".", rest].concat());
        Ok(with_point.filter(|word| Number::parse(word).is_some()))
    }
}

/// A style, with the buffers that splitting takes.
pub struct Splitter {
    pub style: Style,
    record: RefCell<Option<Record>>,
}

/// The fields of the latest line of CSV, end to end, and where each ends.
struct Record {
    csv: csv_core::Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    pub fn new(style: Style) -> Splitter {
        Splitter { style, record: RefCell::default() }
    }

    /// Calls `take` with the number and the text of each field, but not for the empty ones at the end.
    #[inline]
    pub fn split(
        &self,
        text: &[u8],
        mut take: impl FnMut(usize, &[u8]) -> Result<()>,
    ) -> Result<Width> {
        let row = self.style.row(text);
        let mut filled = 0;
        let mut take = |field: &[u8]| {
            filled += 1;
            take(filled - 1, field)
        };
        let Separator::Byte(separator) = self.style.separator else {
            if self.style.is_table() {
                words(row).try_for_each(|word| take(bare(word)))?;
            } else {
                row.chunks(1).try_for_each(take)?;
            }
            return Ok(Width::of(filled));
        };
        let is_gap = |byte: &&u8| **byte == separator || **byte == b' ';
        let leading = row.iter().take_while(is_gap).filter(|&&byte| byte == separator).count();
        let (row, end) = row.split_at(row.len() - row.iter().rev().take_while(is_gap).count());
        let mut record = self.record.borrow_mut();
        let Record { csv, bytes, ends } = record.get_or_insert_with(|| Record {
            csv: csv_core::ReaderBuilder::new().delimiter(separator).build(),
            bytes: Vec::new(),
            ends: Vec::new(),
        });
        alloc::resize(bytes, row.len() + 1, 0);
        alloc::resize(ends, memchr::memchr_iter(separator, row).count() + 1, 0);
        csv.reset();
        let (_, _, written, ended) = csv.read_record(row, bytes, ends);
        // The line has no end here, so its last field is still open.
        ends[ended] = written;
        let has_space_cells = memchr::memmem::find(row, b"\" \"").is_some();
        let mut start = 0;
        for &end in &ends[..ended + usize::from(!row.is_empty())] {
            let field = &bytes[std::mem::replace(&mut start, end)..end];
            let is_bare = matches!(field, [b'0'..=b'9', .., b'0'..=b'9'] | [b'0'..=b'9']);
            let is_space_cell = has_space_cells && field == b" ";
            take(if is_bare || is_space_cell { field } else { bare(field) })?;
        }
        let total = ended + 1 + end.iter().filter(|&&byte| byte == separator).count();
        Ok(Width { leading, filled, total })
    }

    /// What the fields of a line are.
    pub fn census(&self, text: &[u8]) -> Census {
        let mut census = Census::default();
        if !self.style.is_table() {
            let row = self.style.row(text);
            let is_literal = self.style.is_verbatim || self.style.is_quoted;
            census.words = usize::from(!is_literal && memchr::memchr2(b' ', b'\t', row).is_some());
            census.width = Width::of(row.iter().filter(|&&byte| byte & 0xC0 != 0x80).count());
            return census;
        }
        let width = self.split(text, |_, field| {
            let is_number = is_numeric(field);
            census.numbers += usize::from(is_number);
            census.characters += usize::from(is_character(field));
            census.others += usize::from(!is_number && !field.is_empty());
            census.words += usize::from(!is_number && !is_character(field) && !field.is_empty());
            Ok(())
        });
        Census { width: width.unwrap_or_default(), ..census }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    pub width: Width,
    pub numbers: usize,
    /// Digits are both these and numbers.
    pub characters: usize,
    /// The fields that are neither numbers nor empty.
    pub others: usize,
    /// The fields that cannot be cells.
    pub words: usize,
}

/// The inside of a line that is one row in quotes, with or without a comma after it.
pub fn unquoted(text: &[u8]) -> Option<&[u8]> {
    let text = text.trim_ascii();
    match text.strip_suffix(b",").unwrap_or(text) {
        [open @ (b'"' | b'\''), row @ .., close] if open == close && !row.contains(open) => {
            Some(row)
        }
        _ => None,
    }
}

/// A field without the spaces around it, or the quotes that CSV has not taken off.
#[inline]
fn bare(field: &[u8]) -> &[u8] {
    match field.trim_ascii() {
        [open @ (b'"' | b'\''), inner @ .., close] if open == close && !inner.is_empty() => inner,
        field => field,
    }
}

pub fn is_character(field: &[u8]) -> bool {
    matches!(field, [b' '..=b'~'])
}

/// Whether a field is a number, in any country's spelling.
pub fn is_numeric(field: &[u8]) -> bool {
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    let unsigned = field.strip_prefix(b"-").unwrap_or(field);
    Number::parse(field).is_some() || unsigned.split(|byte| b",.".contains(byte)).all(is_digits)
}
