//! Splits a line of a table into its fields.

use crate::error::refuse;
use crate::lines::{Line, words};
use crate::read::collect::not_a_cell;
use crate::read::number::Number;
use crate::read::text::style::Style;
use crate::{Result, alloc};
use csv_core::{ReadFieldResult, ReaderBuilder};
use std::cell::RefCell;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Delimiter {
    Byte(u8),
    /// Runs of spaces and tabs.
    Spaces,
    /// None: each character is a field. This is for rows in quotes.
    Adjacent,
}

pub struct Splitter {
    pub delimiter: Delimiter,
    /// Whether each line is one quoted row.
    pub quoted: bool,
    /// Whether the first field of a line is its number or name, and no cell.
    pub has_index: bool,
    /// How many fields the widest row has, and how many empty ones follow them.
    widest: (usize, usize),
    record: RefCell<Record>,
}

/// The fields of the latest line, end to end, and where each ends.
struct Record {
    csv: csv_core::Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

/// The inside of a line that is one quoted row, with or without a comma after it.
pub fn unquoted(text: &[u8]) -> Option<&[u8]> {
    let text = text.trim_ascii();
    match text.strip_suffix(b",").unwrap_or(text) {
        [open @ (b'"' | b'\''), row @ .., close] if open == close && !row.contains(open) => {
            Some(row)
        }
        _ => None,
    }
}

impl Splitter {
    pub fn new(delimiter: Delimiter, quoted: bool) -> Splitter {
        let byte = if let Delimiter::Byte(byte) = delimiter { byte } else { b',' };
        let csv = ReaderBuilder::new().delimiter(byte).build();
        let record = RefCell::new(Record { csv, bytes: Vec::new(), ends: Vec::new() });
        Splitter { delimiter, quoted, has_index: false, widest: (0, 0), record }
    }

    fn row<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        unquoted(text).filter(|_| self.quoted).unwrap_or(text)
    }

    /// From now on, a line with as many delimiters as the widest of these has as many fields too.
    /// Its empty last fields are then missing cells, where a shorter line is a ragged row.
    pub fn fill_up_to_widest(&mut self, rows: &[&Line]) {
        let Delimiter::Byte(delimiter) = self.delimiter else { return };
        let parts = |line: &&'_ Line| {
            let (row, empty) = without_empty_end(self.row(&line.text), delimiter);
            (memchr::memchr_iter(delimiter, row).count(), empty)
        };
        let Some(widest) = rows.iter().max_by_key(|line| parts(line).0) else { return };
        let fields = self.split(&widest.text, |_, _| Ok(())).unwrap_or(0);
        self.widest = (fields, parts(widest).1);
    }

    /// Whether a line without cells has the delimiters of a row.
    pub fn has_delimiter(&self, text: &[u8]) -> bool {
        matches!(self.delimiter, Delimiter::Byte(byte) if text.contains(&byte))
    }

    pub fn occurs_in(&self, text: &[u8]) -> bool {
        match self.delimiter {
            Delimiter::Byte(byte) => memchr::memchr(byte, self.row(text.trim_ascii())).is_some(),
            Delimiter::Spaces => memchr::memchr2(b' ', b'\t', text.trim_ascii()).is_some(),
            Delimiter::Adjacent => true,
        }
    }

    /// Calls `take` with each field and its column, without the table's empty last columns.
    /// Returns how many there were.
    #[inline]
    pub fn split(
        &self,
        text: &[u8],
        mut take: impl FnMut(usize, &[u8]) -> Result<()>,
    ) -> Result<usize> {
        let row = self.row(text);
        let skipped = usize::from(self.has_index);
        let mut width = 0;
        let mut take = |field: &[u8]| {
            width += 1;
            if width > skipped { take(width - 1 - skipped, field) } else { Ok(()) }
        };
        match self.delimiter {
            Delimiter::Adjacent => row.chunks(1).try_for_each(take)?,
            Delimiter::Spaces => words(row).try_for_each(|word| take(bare(word)))?,
            Delimiter::Byte(delimiter) => {
                let (row, empty) = without_empty_end(row, delimiter);
                let Record { csv, bytes, ends } = &mut *self.record.borrow_mut();
                alloc::resize(bytes, row.len() + 1, 0);
                alloc::resize(ends, memchr::memchr_iter(delimiter, row).count() + 1, 0);
                csv.reset();
                let (_, _, written, ended) = csv.read_record(row, bytes, ends);
                // The line has no end here, so its last field is still open.
                ends[ended] = written;
                let has_space_cells = memchr::memmem::find(row, b"\" \"").is_some();
                let mut start = 0;
                let fields = ended + usize::from(!row.is_empty());
                for &end in &ends[..fields] {
                    let field = &bytes[std::mem::replace(&mut start, end)..end];
                    let is_bare = matches!(field, [b'0'..=b'9', .., b'0'..=b'9'] | [b'0'..=b'9']);
                    let is_space_cell = has_space_cells && field == b" ";
                    take(if is_bare || is_space_cell { field } else { bare(field) })?;
                }
                let (widest, empty_columns) = self.widest;
                if fields > 0 && fields + empty == widest + empty_columns {
                    (fields..widest).try_for_each(|_| take(b""))?;
                }
            }
        }
        Ok(width.saturating_sub(skipped))
    }

    pub fn fields(&self, text: &[u8]) -> Vec<Vec<u8>> {
        /// Enough to tell a heading from a row.
        const MOST: usize = 1 << 12;
        let mut fields = Vec::new();
        _ = self.split(text, |col, field| {
            fields.extend((col < MOST).then(|| field.to_vec()));
            Ok(())
        });
        fields
    }

    /// Between semicolons or tabs, a comma may be the decimal mark. Returns the field with a
    /// point in its place, or fails where a mark could be either that or a thousands separator.
    #[inline]
    pub fn with_decimal_point(&self, field: &[u8]) -> Result<Option<Vec<u8>>> {
        let mark = field.iter().position(|byte| b",.".contains(byte));
        let Some(mark) = mark.filter(|_| field.len() > 2) else { return Ok(None) };
        let is_comma = field[mark] == b',';
        let whole = field[..mark].strip_prefix(b"-").unwrap_or(&field[..mark]);
        let rest = &field[mark + 1..];
        let could_be_thousands = matches!((whole, rest), ([b'1'..=b'9', ..], [_, _, _]))
            && whole.len() <= 3
            && whole.iter().chain(rest).all(u8::is_ascii_digit);
        if could_be_thousands && (is_comma || self.delimiter == Delimiter::Byte(b';')) {
            let field = field.escape_ascii();
            let cause = format!("`{field}` could be a fraction, or have a thousands separator");
            let fix = "save the numbers without thousands separators, as CSV with commas";
            return refuse(cause, fix);
        }
        let is_decimal_comma = is_comma && matches!(self.delimiter, Delimiter::Byte(b';' | b'\t'));
        let with_point = is_decimal_comma.then(|| [&field[..mark], b".", rest].concat());
        Ok(with_point.filter(|word| Number::parse(word).is_some()))
    }
}

/// A row without the empty fields at its end, and how many they are.
fn without_empty_end(row: &[u8], delimiter: u8) -> (&[u8], usize) {
    let last = row.iter().rposition(|&byte| byte != delimiter && byte != b' ');
    let (row, end) = row.split_at(last.map_or(0, |last| last + 1));
    (row, end.iter().filter(|&&byte| byte == delimiter).count())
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

pub fn is_missing(field: &[u8]) -> bool {
    field.is_empty() || Number::parse(field).is_some_and(Number::is_missing)
}

/// Whether a field is a number, in any country's spelling.
pub fn is_numeric(field: &[u8]) -> bool {
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    let unsigned = field.strip_prefix(b"-").unwrap_or(field);
    Number::parse(field).is_some() || unsigned.split(|byte| b",.".contains(byte)).all(is_digits)
}

impl Style for &Splitter {
    const IS_TEXT: bool = false;

    fn pasted_rows(&self, words: &[&[u8]], cols: usize) -> Option<Vec<Vec<u8>>> {
        let rows = words.chunks(cols).map(|row| row.join(&b' '));
        (self.delimiter == Delimiter::Spaces).then(|| rows.collect())
    }

    fn width(&self, number: u64, text: &[u8]) -> Result<usize> {
        let is_cell = |field: &[u8]| is_character(field) || is_numeric(field) || field.is_empty();
        self.split(text, |col, field| {
            if is_cell(field) {
                Ok(())
            } else {
                Err(not_a_cell(field).placed(number, text, self.offset(text, col)))
            }
        })
    }

    fn is_blank(&self, text: &[u8]) -> bool {
        let is_gap =
            |&byte: &u8| byte.is_ascii_whitespace() || self.delimiter == Delimiter::Byte(byte);
        text.iter().all(is_gap)
    }

    fn offset(&self, text: &[u8], col: usize) -> usize {
        let row = self.row(text);
        let col = col + usize::from(self.has_index);
        let within = |part: &[u8]| part.as_ptr().addr() - text.as_ptr().addr();
        match self.delimiter {
            Delimiter::Adjacent => within(row) + col,
            Delimiter::Spaces => words(row).nth(col).map_or(text.len(), within),
            Delimiter::Byte(delimiter) => {
                // `split` may be using the splitter's own reader, so this takes a new one.
                let mut csv = ReaderBuilder::new().delimiter(delimiter).build();
                let mut rest = row;
                let mut passed = 0;
                while passed < col && !rest.is_empty() {
                    let (outcome, read, _) = csv.read_field(rest, &mut [0; 64]);
                    passed += usize::from(matches!(outcome, ReadFieldResult::Field { .. }));
                    rest = &rest[read..];
                }
                within(rest) + rest.iter().take_while(|&&byte| byte == b' ').count()
            }
        }
    }

    fn is_separated(&self) -> bool {
        true
    }
}
