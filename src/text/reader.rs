//! The grid reader.

use super::layout::{self, MOST_PREAMBLE};
use super::lines::{Line, Lines, with_plain_spaces};
use super::rows::Rows;
use super::{Alphabet, ReadOptions};
use crate::cpu::{self, vectorised};
use crate::{BitGrid, Error, Grid, Result, TextError};
use std::io::Read;

/// The layout is decided on this much of the text, and the rest must keep to it.
const SAMPLE_BYTES: usize = 1 << 18;

/// Reads a grid row by row. Memory follows the bytes read, never the size that a text claims.
pub struct Reader<R> {
    lines: Lines<R>,
    /// The rows that were read to decide the layout.
    sample: std::vec::IntoIter<Line>,
    /// The latest line, unless it was taken straight from `lines`.
    line: Option<Line>,
    rows: Rows,
    cells: Vec<u8>,
    cols: usize,
    notes: Vec<String>,
    max_cells: u64,
}

impl<R: Read> Reader<R> {
    /// Reads the first 256 KiB or so, and decides the layout. `source` needs no buffer.
    ///
    /// # Errors
    /// If reading fails, or no layout fits that much of the text.
    pub fn new(source: R, options: &ReadOptions) -> Result<Reader<R>> {
        let mut lines = Lines::new(source);
        let (mut sample, mut bytes, mut wide_lines) = (Vec::new(), 0, 0);
        let mut skipped: Vec<(u64, usize)> = Vec::new();
        let complete = loop {
            if bytes > SAMPLE_BYTES && (sample.len() > MOST_PREAMBLE + 1 || wide_lines > 1) {
                break false;
            }
            if !lines.advance()? {
                break true;
            }
            let text = with_plain_spaces(lines.text());
            // A spreadsheet saves an empty row as its separators.
            let is_gap = |&byte: &u8| {
                let separator = options.alphabet.read(byte).is_none() && b",;".contains(&byte);
                !options.verbatim && (separator || matches!(byte, b' ' | b'\t'))
            };
            // Excel's name for the separator, which could pass for a row of three cells.
            let is_hint = lines.number() == 1
                && !options.verbatim
                && matches!(&text[..], b"sep=," | b"sep=;");
            if !is_hint && !text.iter().all(is_gap) {
                bytes += text.len() + 1;
                wide_lines += usize::from(text.len() > SAMPLE_BYTES);
                sample.push(Line { number: lines.number(), text });
            } else if text.len() > 1 && skipped.len() < 100 {
                skipped.push((lines.number(), text.len()));
            }
        };
        let mut reading = layout::choose(&sample, complete, options)?;
        let mut cells = Vec::new();
        let mut trial = reading.rows.clone();
        for line in reading.body.iter() {
            if trial.accept(line.number, &line.text, &mut cells)? {
                break;
            }
        }
        let could_be_a_row = |&&(number, len): &&(u64, usize)| {
            let is_inside = reading.body[0].number < number
                && reading.body.last().is_some_and(|last| number < last.number);
            is_inside
                && len == cells.len()
                && reading.rows.size.is_none()
                && options.alphabet == Alphabet::Any
        };
        if let Some((number, _)) = skipped.iter().find(could_be_a_row) {
            reading.notes.push(format!(
                "skipped line {number} as blank; --verbatim reads its spaces as cells"
            ));
        }
        Ok(Reader {
            lines,
            sample: reading.body.into_owned().into_iter(),
            line: None,
            rows: reading.rows,
            cols: cells.len(),
            cells,
            notes: reading.notes,
            max_cells: options.max_cells,
        })
    }

    /// The number of cells in a row, which is at least 1.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The third number of the size line, with [`Alphabet::Bombs`].
    pub fn seconds(&self) -> Option<u64> {
        self.rows.size.as_ref()?.seconds
    }

    /// What the reader skipped or assumed, for the user to see.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The next row's cells, or `None` after the last.
    ///
    /// # Errors
    /// If reading fails, or the row or the end of the text is faulty.
    pub fn next_row(&mut self) -> Result<Option<&[u8]>> {
        Ok(self.advance()?.then(|| self.row()))
    }

    pub(crate) fn advance(&mut self) -> Result<bool> {
        loop {
            self.line = self.sample.next();
            if self.line.is_none() {
                if !self.lines.advance()? {
                    self.rows.check_size(true)?;
                    return Ok(false);
                }
                let (number, text) = (self.lines.number(), self.lines.text());
                if vectorised!(cpu::level(), _ => self.rows.accept_plain(number, text)) {
                    return Ok(true);
                }
                self.line = Some(Line { number, text: with_plain_spaces(text) });
            }
            if let Some(line) = &self.line
                && self.rows.accept(line.number, &line.text, &mut self.cells)?
            {
                return Ok(true);
            }
        }
    }

    pub(crate) fn row(&self) -> &[u8] {
        if self.line.is_some() { &self.cells } else { self.lines.text() }
    }

    /// A fault at a cell of the current row.
    pub(crate) fn fault(
        &self,
        col: usize,
        cause: impl Into<String>,
        fix: impl Into<String>,
    ) -> Error {
        let (number, text) = match &self.line {
            Some(line) => (line.number, &line.text[..]),
            None => (self.lines.number(), self.lines.text()),
        };
        TextError::at(number, text, self.rows.style.offset(col), cause, fix)
    }

    /// Moves to the next row, which is to be held in memory with `held` others.
    pub(crate) fn advance_within_limit(&mut self, held: usize) -> Result<bool> {
        let more = self.advance()?;
        let claimed = self.rows.size.as_ref().map_or(0, |size| size.rows);
        if more && claimed.max(held as u64 + 1).saturating_mul(self.cols as u64) > self.max_cells {
            let cause = format!("the grid has more than {} cells", self.max_cells);
            return Err(self.fault(0, cause, "raise the limit with --max-cells"));
        }
        Ok(more)
    }

    /// Reads the remaining rows.
    ///
    /// # Errors
    /// As [`Reader::next_row`], or if there are more than [`ReadOptions::max_cells`].
    pub fn into_grid(mut self) -> Result<Grid<u8>> {
        let (mut rows, mut cells) = (0, Vec::new());
        while self.advance_within_limit(rows)? {
            crate::memory::append(&mut cells, self.row());
            rows += 1;
        }
        Grid::new(rows, self.cols, cells)
    }

    /// Reads the remaining rows, with the cells that are `mark` on.
    ///
    /// # Errors
    /// As [`Reader::into_grid`].
    pub fn into_bits(mut self, mark: u8) -> Result<BitGrid> {
        let mut bits = BitGrid::new(0, self.cols);
        while self.advance_within_limit(bits.rows())? {
            bits.push_row(self.row(), mark);
        }
        Ok(bits)
    }
}
