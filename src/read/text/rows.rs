//! The one iterator over the rows of a text. It checks that they make one grid, as the plan says.

use super::body::is_comment;
use super::fields::{Splitter, Width, is_character};
use super::plan::Plan;
use super::sample::{Sample, is_fence};
use super::size::shape;
use crate::cpu::{self, vectorised};
use crate::error::counted;
use crate::hint::hint;
use crate::lines::{Line, Lines, MAX_COLS};
use crate::read::collect::{not_a_cell, ragged};
use crate::read::{Options, Source};
use crate::{BitGrid, Error, Hint, Position, Result, Setting, alloc};

/// Reads a text row by row. Memory follows the bytes read, never the size that a text claims.
pub struct Rows<'a> {
    pub(super) plan: Plan,
    pub(super) options: Options,
    pub(super) splitter: Splitter,
    sample: std::vec::IntoIter<Line>,
    /// The lines after the sample. Without them, only the sample is checked.
    rest: Option<Lines<Source<'a>>>,
    /// Whether the text ends where these lines do.
    is_complete: bool,
    /// The current line, unless it is taken straight from `rest`.
    line: Option<Line>,
    /// Whether the bytes of the current line are its cells, as they stand.
    is_plain: bool,
    cells: Vec<u8>,
    /// The rows so far, with the current one.
    pub(super) count: u64,
    gaps: Gaps,
    is_closed: bool,
    first_comment: Option<u64>,
    /// Whether empty rows count, and stray blank lines do no harm, as in a table that is read whole.
    pub(super) is_table: bool,
}

/// How blank lines cut the rows: after each, into equal parts such as layers, or unevenly.
#[derive(Default)]
struct Gaps {
    /// The rows above the first gap, or 0 while there is none.
    period: u64,
    is_uneven: bool,
    /// The first line of the first gap, and the row under it.
    first: Option<(u64, Position)>,
    /// The first line of the gap since the last row, and whether it is a row's width of spaces.
    open: Option<(u64, bool)>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(
        plan: Plan,
        sample: &Sample,
        rest: Option<Lines<Source<'a>>>,
        options: &Options,
    ) -> Self {
        let pasted = plan
            .paste
            .iter()
            .flat_map(|(line, rows)| rows.iter().map(|row| line.part(row.clone())));
        let lines = sample.lines.iter().filter(|line| line.number > plan.skipped).cloned();
        Rows {
            sample: Vec::from_iter(pasted.chain(lines)).into_iter(),
            is_complete: sample.is_complete || rest.is_some(),
            rest,
            splitter: Splitter::new(plan.style),
            plan,
            options: options.clone(),
            line: None,
            is_plain: false,
            cells: Vec::new(),
            count: 0,
            gaps: Gaps::default(),
            is_closed: false,
            first_comment: None,
            is_table: false,
        }
    }

    /// The number of cells in a row, which is at least 1.
    pub fn cols(&self) -> usize {
        self.plan.cols
    }

    /// Whether this many rows are within the limit on cells. Four always are.
    pub fn can_hold(&self, rows: u64) -> bool {
        rows <= 4 || rows.saturating_mul(self.cols() as u64) <= self.options.cell_limit()
    }

    /// The next row's characters, or `None` after the last.
    ///
    /// # Errors
    /// If reading fails, or the row or the end of the text is faulty.
    pub fn next_row(&mut self) -> Result<Option<&[u8]>> {
        if !self.advance()? {
            return Ok(None);
        }
        if self.is_plain {
            return Ok(Some(self.text()));
        }
        let mut cells = std::mem::take(&mut self.cells);
        self.read_characters(&mut cells)?;
        self.cells = cells;
        Ok(Some(&self.cells))
    }

    /// As [`Rows::next_row`], for a row that is to be held in memory with those before it.
    pub(crate) fn next_held_row(&mut self) -> Result<Option<&[u8]>> {
        if self.next_row()?.is_none() {
            return Ok(None);
        }
        self.check_limit()?;
        Ok(Some(if self.is_plain { self.text() } else { &self.cells }))
    }

    /// Reads the remaining rows, with the cells that are `mark` on.
    ///
    /// # Errors
    /// As [`Rows::next_row`], or if there are too many cells.
    pub fn read_bits(&mut self, mark: u8) -> Result<BitGrid> {
        let mut bits = BitGrid::new(0, self.cols());
        while let Some(row) = self.next_held_row()? {
            bits.push_row(row, mark);
        }
        Ok(bits)
    }

    pub(super) fn check_limit(&self) -> Result<()> {
        let rows = self.plan.size.as_ref().map_or(self.count, |size| size.rows);
        let cols = self.cols() - usize::from(self.plan.has_index);
        let checked = self.options.check_cells(rows.saturating_mul(cols as u64));
        checked.map_err(|error| error.with_position(self.position(0)))
    }

    /// The current line.
    #[inline]
    pub(super) fn text(&self) -> &[u8] {
        match (&self.line, &self.rest) {
            (None, Some(rest)) => rest.text(),
            (line, _) => line.as_ref().map_or(&[], |line| &line.text),
        }
    }

    fn number(&self) -> u64 {
        let straight = || self.rest.as_ref().map_or(0, Lines::number);
        self.line.as_ref().map_or_else(straight, |line| line.number)
    }

    /// Where a field of the current row is.
    pub(crate) fn position(&self, field: usize) -> Position {
        let offset = self.plan.style.offset(self.text(), field);
        match &self.plan.paste {
            Some((line, rows)) if line.number == self.number() => {
                Position::new(line.number, &line.text, rows[self.count as usize - 1].start + offset)
            }
            _ => Position::new(self.number(), self.text(), offset),
        }
    }

    /// Moves to the next row. Returns false after the last.
    pub(super) fn advance(&mut self) -> Result<bool> {
        while self.next_line()? {
            if !self.is_plain && self.skips_line() {
                continue;
            }
            if self.options.ignore_rest && self.is_past_the_grid() {
                (self.sample, self.rest, self.is_complete) = (Vec::new().into_iter(), None, true);
                break;
            }
            self.count_row()?;
            return Ok(true);
        }
        if self.is_complete {
            self.check_end()?;
        }
        Ok(false)
    }

    fn next_line(&mut self) -> Result<bool> {
        self.line = self.sample.next();
        if self.line.is_none() && !self.rest.as_mut().map_or(Ok(false), Lines::advance)? {
            return Ok(false);
        }
        let (plan, text) = (&self.plan, self.text());
        self.is_plain = !plan.style.is_table()
            && (text.len(), plan.indent) == (plan.cols, 0)
            && (1..=MAX_COLS).contains(&text.len())
            && !(plan.is_fenced && is_fence(text))
            && vectorised!(cpu::level(), _ => self.options.alphabet.is_plain(text));
        if !self.is_plain && self.line.is_none() && !self.text().is_ascii() {
            self.line = self.rest.as_ref().map(Lines::to_line);
        }
        Ok(true)
    }

    /// Takes the current line if it is blank, a comment or the closing fence.
    fn skips_line(&mut self) -> bool {
        let (plan, text, number) = (&self.plan, self.text(), self.number());
        if plan.style.is_blank(text) {
            let is_free = plan.size.is_none() && !self.options.ignore_rest;
            let has_all_fields =
                plan.cols > 1 && self.splitter.census(text).width.total == plan.full.total;
            if is_free && self.is_table && has_all_fields {
                return false;
            }
            let could_be_row = is_free && !plan.style.is_table() && text.len() == plan.cols;
            self.gaps.open.get_or_insert((number, could_be_row && self.options.alphabet.is_any()));
        } else if plan.is_fenced && !self.is_closed && is_fence(text) {
            self.is_closed = true;
        } else if plan.has_comments && is_comment(text) {
            self.first_comment.get_or_insert(number);
        } else {
            return false;
        }
        true
    }

    fn is_past_the_grid(&self) -> bool {
        if let Some(size) = &self.plan.size {
            return self.count == size.rows;
        }
        let is_after_gap = self.gaps.open.is_some() && !self.options.volume;
        self.count > 0 && (self.is_closed || is_after_gap || !self.has_width_of_a_row())
    }

    fn count_row(&mut self) -> Result<()> {
        let above = self.count;
        self.count += 1;
        let size = self.plan.size.as_ref();
        if self.is_closed {
            return Err(second_grid(&self.position(0)));
        }
        if size.is_some_and(|size| size.rows == above) {
            let cause = format!("the size line says {}, but more follows", counted(above, "row"));
            return Err(self.position(0).error(cause, or_ignore("correct the size line")));
        }
        let gap = self.gaps.open.take().filter(|_| above > 0);
        if let Some((number, true)) = gap {
            let cause = "this line is blank, or a row of spaces";
            return Err(Error::at(number, b"", 0, cause, "remove it"));
        }
        if let Some((number, _)) = gap.filter(|_| self.gaps.period == 0) {
            self.gaps.period = above;
            self.gaps.first = Some((number, self.position(0)));
        }
        let period = self.gaps.period;
        self.gaps.is_uneven |= period > 0 && gap.is_some() != above.is_multiple_of(period);
        let Some((_, first)) = &self.gaps.first else { return Ok(()) };
        if self.options.volume && self.gaps.is_uneven {
            let rows = counted(period, "row");
            let cause =
                format!("the first layer has {rows}, and the layers differ in height from here");
            return Err(self.position(0).error(cause, SAME_HEIGHT));
        }
        // In one column, a blank line may be a missing cell.
        let takes_gaps = size.is_some() || self.options.volume || self.is_table && self.cols() > 1;
        if !takes_gaps && (period > 1 || self.gaps.is_uneven) {
            return Err(second_grid(first));
        }
        Ok(())
    }

    fn check_end(&self) -> Result<()> {
        let Gaps { period, is_uneven, ref first, .. } = self.gaps;
        let has_equal_parts = !is_uneven && self.count.is_multiple_of(period);
        match (&self.plan.size, first) {
            (Some(size), _) if self.count == 0 => Err(size.mismatch("there are no rows")),
            (Some(size), _) if self.count < size.rows => {
                Err(size.mismatch(&format!("the grid has {}", shape(self.count, size.cols))))
            }
            (Some(size), _)
                if self.options.volume && period > 1 && period != size.rows / size.layers =>
            {
                Err(size.mismatch(&format!("the blank lines make layers of {period} rows")))
            }
            (None, Some((_, first))) if self.options.volume && !has_equal_parts => {
                let rows = counted(self.count % period, "row");
                let cause = format!("the last layer has {rows}, where {period} should be");
                Err(first.error(cause, SAME_HEIGHT))
            }
            (None, Some((_, first))) if !self.options.volume && period > 1 && has_equal_parts => {
                Err(second_grid(first))
            }
            _ => Ok(()),
        }
    }

    /// Checks the width of the current row.
    pub(super) fn check_width(&self, width: Width) -> Result<()> {
        if self.plan.is_row(width) {
            return Ok(());
        }
        let index = usize::from(self.plan.has_index);
        let found = if width.filled > self.cols() { width.filled } else { width.total };
        let expected = if found == self.cols() { self.plan.full.total } else { self.cols() };
        let error = ragged(found.saturating_sub(index), expected.saturating_sub(index));
        Err(self.or_ignore(error.with_position(self.position(found.min(expected)))))
    }

    /// Adds the advice to ignore the rest, if that ends the grid above the current row.
    pub(super) fn or_ignore(&self, error: Error) -> Error {
        if self.plan.size.is_some() || self.count < 2 || self.has_width_of_a_row() {
            return error;
        }
        error.with_more(or_ignore(""))
    }

    fn has_width_of_a_row(&self) -> bool {
        let census = self.splitter.census(self.text());
        self.plan.is_row(census.width) && (self.plan.style.is_table() || census.words == 0)
    }

    /// Reads a row that is not plain: it is indented, quoted, separated, in another case, or faulty.
    fn read_characters(&self, cells: &mut Vec<u8>) -> Result<()> {
        let (style, text) = (self.plan.style, self.text());
        let is_spaced = !style.is_table() && !style.is_verbatim && !style.is_quoted;
        if is_spaced && style.offset(text, 0) != self.plan.indent {
            let cause = "the rows are indented differently, or their spaces are cells";
            return Err(self.position(0).error(cause, "indent all rows alike"));
        }
        cells.clear();
        alloc::reserve(cells, text.len());
        let width = self.splitter.split(text, |col, field| {
            let is_stray_space = is_spaced && field[0].is_ascii_whitespace();
            if let [byte] = *field
                && let Some(cell) = self.options.alphabet.read(byte)
                && !is_stray_space
                && col < MAX_COLS
            {
                cells.push(cell);
                return Ok(());
            }
            let error = if col == MAX_COLS {
                Error::advised(format!("a row has at most {MAX_COLS} cells"), "use shorter rows")
            } else if is_stray_space {
                let cause = "this space is either a cell or a separator that other cells lack";
                Error::advised(cause, "space all cells alike")
            } else if style.is_table() && !is_character(field) {
                not_a_cell(field)
            } else {
                self.options.alphabet.refusal(&text[style.offset(text, col)..])
            };
            Err(self.or_ignore(error.with_position(self.position(col))))
        })?;
        if width.filled < self.cols() && self.plan.is_row(width) {
            return Err(not_a_cell(b"").with_position(self.position(width.filled)));
        }
        self.check_width(width)
    }

    /// A volume's layers and the rows in each, once every row has been read.
    pub(super) fn stack(&self) -> Option<[usize; 2]> {
        let parts = self.count.checked_div(self.gaps.period).unwrap_or(1);
        let layers = self.plan.size.as_ref().map_or(parts, |size| size.layers);
        self.options.volume.then(|| [layers as usize, (self.count / layers.max(1)) as usize])
    }

    /// The plan's notes, and those on the lines that have been skipped since.
    pub(crate) fn notes(&self) -> Vec<Hint> {
        let mut notes = self.plan.notes.clone();
        if let Some(line) = self.first_comment {
            notes.push(format!("skipped the comments from line {line} on").into());
        }
        if let Gaps { first: Some((line, _)), period, is_uneven, .. } = self.gaps
            && (period > 1 || is_uneven)
            && self.plan.size.is_none()
            && !self.options.volume
        {
            notes.push(
                format!("skipped the blank lines between the rows, from line {line} on").into(),
            );
        }
        notes
    }

    /// The third number of the size line, if it is the seconds of `bomber`.
    pub(crate) fn seconds(&self) -> Option<u64> {
        self.plan.size.as_ref()?.seconds
    }
}

const SAME_HEIGHT: &str = "give every layer as many rows, with a blank line between layers";

fn second_grid(position: &Position) -> Error {
    let cause = "there is a second grid, or other text, after the last row";
    position.error(cause, or_ignore("keep one grid in a file"))
}

fn or_ignore(fix: impl Into<Hint>) -> Hint {
    hint![fix, ", or pass ", Setting::named("ignore-rest"), " if the grid ends above this line"]
}
