//! Bytes to lines, whatever the encoding and the line ends.

use crate::{Error, Hint, Result, alloc};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use std::io::{ErrorKind, Read};
use std::ops::Range;

/// The most cells that a row may have.
pub const MAX_COLS: usize = 1 << 26;

/// The widest row, with a separator after each cell, and room for indentation.
const LONGEST_LINE: usize = 2 * MAX_COLS + (1 << 16);
const READ_SIZE: usize = 1 << 17;

/// Splits at LF, CRLF and CR. A byte-order mark is dropped, and selects UTF-16 if it says so.
pub(crate) struct Lines<R> {
    source: DecodeReaderBytes<R, Vec<u8>>,
    buffer: Vec<u8>,
    unread: Range<usize>,
    current: Range<usize>,
    after_return: bool,
    number: u64,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Lines<R> {
        let source =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        let buffer = Vec::new();
        Lines { source, buffer, unread: 0..0, current: 0..0, after_return: false, number: 0 }
    }

    /// The lines under the first few.
    pub fn after(skipped: u64, source: R) -> Result<Lines<R>> {
        let mut lines = Lines::new(source);
        while lines.number < skipped && lines.advance()? {}
        Ok(lines)
    }

    /// The current line, without its end.
    pub fn text(&self) -> &[u8] {
        &self.buffer[self.current.clone()]
    }

    /// The number of the current line, counted from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// A copy of the current line, with no-break spaces made plain.
    pub fn to_line(&self) -> Line {
        Line { number: self.number, text: with_plain_spaces(self.text()) }
    }

    /// Moves past any blank lines, and gives a copy of the next.
    pub fn next_with_text(&mut self) -> Result<Option<Line>> {
        while self.advance()? {
            let line = self.to_line();
            if !line.is_blank(false) {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// Invalid input that shows only at the end of the text.
    pub fn error_at_end(&self, cause: impl Into<String>, fix: &str) -> Error {
        Error::at(self.number.max(1), b"", 0, cause, fix)
    }

    /// Moves to the next line. Returns false at the end of the input.
    pub fn advance(&mut self) -> Result<bool> {
        let mut searched = 0;
        loop {
            if self.after_return && !self.unread.is_empty() {
                self.after_return = false;
                self.unread.start += usize::from(self.buffer[self.unread.start] == b'\n');
            }
            let unread = &self.buffer[self.unread.clone()];
            let end = memchr::memchr3(b'\n', b'\r', 0, &unread[searched..]).map(|at| searched + at);
            let number = self.number + 1;
            if let Some(end) = end.filter(|&end| unread[end] == 0) {
                let cause = "this is a binary file, not text";
                let fix = "save the grid as plain text";
                return Err(Error::at(number, &unread[..=end], end, cause, fix));
            }
            if end.unwrap_or(unread.len()) > LONGEST_LINE {
                let cause = format!("the line is longer than a row of {MAX_COLS} cells can be");
                return Err(Error::at(number, unread, MAX_COLS, cause, "use shorter rows"));
            }
            if let Some(end) = end {
                self.after_return = unread[end] == b'\r';
                self.take(end, 1);
                return Ok(true);
            }
            searched = unread.len();
            if !self.refill()? {
                if searched > 0 {
                    self.take(searched, 0);
                }
                return Ok(searched > 0);
            }
        }
    }

    fn take(&mut self, len: usize, ending: usize) {
        self.current = self.unread.start..self.unread.start + len;
        self.unread.start += len + ending;
        self.number += 1;
    }

    fn refill(&mut self) -> Result<bool> {
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
        }
        self.unread = 0..self.unread.len();
        self.current = 0..0;
        let end = self.unread.end;
        // Small inputs never pay for a large buffer.
        let wanted = end + (2 * self.buffer.len()).clamp(1 << 12, READ_SIZE);
        if wanted > self.buffer.len() {
            alloc::resize(&mut self.buffer, wanted, 0);
        }
        loop {
            match self.source.read(&mut self.buffer[end..wanted]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                read => {
                    self.unread.end += read?;
                    return Ok(self.unread.end > end);
                }
            }
        }
    }
}

/// A line that is kept while the layout is worked out.
#[derive(Debug)]
pub(crate) struct Line {
    pub number: u64,
    pub text: Vec<u8>,
}

impl Clone for Line {
    fn clone(&self) -> Line {
        Line { number: self.number, text: alloc::copy(&self.text) }
    }
}

impl Line {
    pub fn fault(&self, offset: usize, cause: impl Into<String>, fix: impl Into<Hint>) -> Error {
        Error::at(self.number, &self.text, offset, cause, fix)
    }

    /// The text without the white space around it.
    pub fn trimmed(&self) -> &[u8] {
        self.text.trim_ascii()
    }

    /// Whether it has no cells. If the text is read `verbatim`, spaces are cells.
    pub fn is_blank(&self, verbatim: bool) -> bool {
        self.text.is_empty() || !verbatim && self.trimmed().is_empty()
    }

    /// Some of its bytes, under the same number.
    pub fn part(&self, range: Range<usize>) -> Line {
        Line { number: self.number, text: alloc::copy(&self.text[range]) }
    }

    /// How often a byte occurs.
    pub fn count(&self, byte: u8) -> usize {
        memchr::memchr_iter(byte, &self.text).count()
    }
}

/// The parts of a text between its white space.
pub(crate) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// Copies a line, with no-break spaces made plain.
pub(crate) fn with_plain_spaces(mut text: &[u8]) -> Vec<u8> {
    let mut plain = alloc::with_capacity(text.len());
    while let Some(at) = memchr::memmem::find(text, "\u{A0}".as_bytes()) {
        plain.extend_from_slice(&text[..at]);
        plain.push(b' ');
        text = &text[at + 2..];
    }
    plain.extend_from_slice(text);
    plain
}
