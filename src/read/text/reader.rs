//! The grid reader.

use super::layout::{Layout, with_advice};
use super::rows::Rows;
use super::sample::{Blank, Sample};
use super::style::{Style, TextStyle};
use super::{Alphabet, ReadOptions};
use crate::cpu::{self, vectorised};
use crate::hint::hint;
use crate::lines::{Line, Lines};
use crate::{BitGrid, Error, Grid, Hint, Position, Result, Setting, alloc};
use std::io::Read;

/// Reads grid text row by row. Memory follows the bytes read, never the size that a text claims.
pub struct Reader<R> {
    lines: Lines<R>,
    /// The rows that were read to decide the layout.
    sample: std::vec::IntoIter<Line>,
    /// The latest line, unless it was taken straight from `lines`.
    line: Option<Line>,
    rows: Rows<TextStyle>,
    cells: Vec<u8>,
    cols: usize,
    seconds: Option<u64>,
    pub(crate) notes: Vec<Hint>,
    max_cells: u64,
}

impl<R: Read> Reader<R> {
    /// Reads the first 256 KiB or so, and decides the layout. `source` needs no buffer.
    ///
    /// # Errors
    /// If reading fails, or no layout fits that much of the text.
    pub fn new(source: R, options: &ReadOptions) -> Result<Reader<R>> {
        let mut lines = Lines::new(source);
        let sample = Sample::take(&mut lines, options)?;
        Reader::after(&sample, lines, options)
    }

    /// A reader of the sample, and then of the `lines` that follow it.
    pub(crate) fn after(sample: &Sample, lines: Lines<R>, options: &ReadOptions) -> Result<Self> {
        let reading = Layout::of_text(sample, options).choose();
        let mut reading = reading.map_err(|fault| with_advice(fault, sample, options))?;
        let style = &reading.rows.style;
        let first = reading.body.iter().find(|line| !style.is_blank(&line.text));
        let cols = first.map_or(Ok(0), |line| style.width(line.number, &line.text))?;
        let may_hold_spaces = reading.rows.size.is_none() && options.alphabet == Alphabet::Any;
        let body = reading.body[0].number..reading.body[reading.body.len() - 1].number;
        let could_be_a_row =
            |blank: &&Blank| may_hold_spaces && body.contains(&blank.number) && blank.len == cols;
        if let Some(Blank { number, .. }) = sample.blanks.iter().find(could_be_a_row) {
            let skipped = format!("skipped line {number} as blank; ");
            reading.notes.push(hint![
                skipped,
                Setting::named("verbatim"),
                " reads its spaces as cells"
            ]);
        }
        Ok(Reader {
            lines,
            seconds: reading.seconds(options),
            sample: reading.body.into_owned().into_iter(),
            line: None,
            rows: reading.rows,
            cols,
            cells: Vec::new(),
            notes: reading.notes,
            max_cells: options.max_cells,
        })
    }

    /// A volume's layers and the rows in each, once every row has been read.
    pub(crate) fn stack(&self) -> Option<[usize; 2]> {
        self.rows.stack()
    }

    pub(crate) fn is_separated(&self) -> bool {
        self.rows.style.is_separated()
    }

    /// The number of cells in a row, which is at least 1.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Whether this many rows are within the limit on cells. Four always are.
    pub fn can_hold(&self, rows: u64) -> bool {
        rows <= 4 || rows.saturating_mul(self.cols as u64) <= self.max_cells
    }

    /// The third number of the size line, with [`Alphabet::Bombs`].
    pub fn seconds(&self) -> Option<u64> {
        self.seconds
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
                self.line = Some(self.lines.to_line());
            }
            let Some(Line { number, text }) = &self.line else { continue };
            if self
                .rows
                .accept(*number, text, |style| style.read(*number, text, &mut self.cells))?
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
        fix: impl Into<Hint>,
    ) -> Error {
        self.position(col).error(cause, fix)
    }

    /// Where a cell of the current row is.
    pub(crate) fn position(&self, col: usize) -> Position {
        let (number, text) = match &self.line {
            Some(line) => (line.number, &line.text[..]),
            None => (self.lines.number(), self.lines.text()),
        };
        Position::new(number, text, self.rows.style.offset(text, col))
    }

    /// Moves to the next row, which is to be held in memory with `held` others.
    pub(crate) fn advance_within_limit(&mut self, held: usize) -> Result<bool> {
        let more = self.advance()?;
        let claimed = self.rows.size.as_ref().map_or(0, |size| size.rows);
        if more && claimed.max(held as u64 + 1).saturating_mul(self.cols as u64) > self.max_cells {
            let cause = format!("the grid has more than {} cells", self.max_cells);
            return Err(Error::too_many_cells(cause).with_position(self.position(0)));
        }
        Ok(more)
    }

    /// Reads the remaining rows.
    ///
    /// # Errors
    /// As [`Reader::next_row`], or if there are more than [`ReadOptions::max_cells`].
    pub fn into_grid(mut self) -> Result<Grid<u8>> {
        let mut rows = 0;
        let mut cells = Vec::new();
        while self.advance_within_limit(rows)? {
            alloc::append(&mut cells, self.row());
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
