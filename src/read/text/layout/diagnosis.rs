//! With no reading that fits, the fault of the one that the writer most likely meant.

use super::choice::has_word;
use super::{Layout, Reading, is_title};
use crate::Setting;
use crate::hint::hint;
use crate::lines::Line;
use crate::read::text::ReadOptions;
use crate::read::text::rows::shape;
use crate::read::text::sample::Sample;
use crate::read::text::size::{integer, integers};
use crate::read::text::style::Style;
use crate::{Error, Result};

/// Adds the advice to take every character as a cell, or the rows as layers, but only if the text
/// then makes a grid.
pub(crate) fn with_advice(fault: Error, sample: &Sample, options: &ReadOptions) -> Error {
    let fits = |options: ReadOptions| Layout::of_text(sample, &options).choose().is_ok();
    let fits_verbatim = || fits(options.clone().verbatim(true));
    let fits_as_volume = || fits(options.clone().volume(true));
    let fault =
        fault.or_pass(Setting::named("verbatim"), " if every character is a cell", fits_verbatim);
    fault.or_pass(Setting::named("volume"), " if the rows make layers", fits_as_volume)
}

impl<S: Style> Layout<'_, S> {
    /// The fault of a first line that would fit as a size with the width first.
    pub(super) fn swapped_size(&self, reading: &Reading<'_, S>) -> Option<Error> {
        let size = reading.rows.size.as_ref().filter(|size| size.numbers.len() == 2)?;
        let is_whole_line = integers(&size.line.text)?.len() == 2 && !reading.pasted;
        let fits = self.rows_of(reading)?.have_shape(size.cols, size.rows, self.complete);
        let shape = shape(size.cols, size.rows);
        let cause = format!("this could be a swapped size, for {shape}, or the first row's cells");
        let fix = hint![
            "pass ",
            Setting::with("header", "wh"),
            " for a size, or ",
            Setting::with("header", "no"),
            " for cells"
        ];
        (is_whole_line && fits).then(|| size.fault(cause, fix))
    }

    pub(super) fn most_likely_fault(&self, sized: &[Reading<'_, S>], bare: Result<()>) -> Error {
        let has_width = |reading: &Reading<'_, S>| {
            reading.rows.size.as_ref().map(|size| size.cols) == first_width(reading)
        };
        let is_meant = |reading: &&Reading<'_, S>| {
            self.options.header == Some(true)
                || has_width(reading) && !self.starts_with_rows_of_digits()
                || self.extra_numbers(reading).is_empty() && !self.starts_with_rows(reading)
        };
        let likeness = |reading: &&Reading<'_, S>| {
            (has_width(reading), first_width(reading).is_some(), reading.numbers().len())
        };
        let meant = sized.iter().filter(is_meant).max_by_key(likeness);
        match (meant.map(|reading| self.check(reading)), bare) {
            (Some(Err(fault)), _) => fault,
            (_, Err(fault)) if self.options.header == Some(false) => fault,
            _ if S::IS_TEXT && self.starts_with_a_title() => {
                let cause = "this looks like a title, which is skipped only above a size line";
                self.lines[0].fault(0, cause, "remove it, or add the line `ROWS COLS` under it")
            }
            (_, Err(fault)) if self.options.header.is_none() && !self.starts_like_a_size() => fault,
            _ => self.lines[0].fault(0, "this is not a size line", self.options.size_advice()),
        }
    }

    /// Whether the line that a reading takes for its size is just like the row under it.
    fn starts_with_rows(&self, reading: &Reading<'_, S>) -> bool {
        let size_width = reading.rows.size.as_ref().and_then(|size| width(reading, &size.line));
        let is_alike = size_width.is_some() && size_width == first_width(reading);
        self.starts_with_rows_of_digits() || reading.rows.style.is_separated() && is_alike
    }

    fn starts_with_rows_of_digits(&self) -> bool {
        let is_digits = |line: &Line| integer(line.trimmed()).is_some();
        self.options.alphabet.has_digits()
            && matches!(self.lines, [first, second, ..]
                if first.text.len() > 2 && is_digits(first) && is_digits(second))
    }

    fn starts_with_a_title(&self) -> bool {
        let has_space = |line: &Line| line.trimmed().contains(&b' ');
        matches!(self.lines, [first, second, ..] if is_title(first, self.options.alphabet)
            && has_word(first) && has_space(first) && !has_space(second))
    }

    fn starts_like_a_size(&self) -> bool {
        let text = self.lines[0].trimmed();
        !self.options.alphabet.has_digits()
            && matches!(text, [b'1'..=b'9', ..])
            && text.contains(&b' ')
            && text.iter().all(|byte| b"0123456789 -+.e".contains(byte))
    }

    /// The first fault of a reading whose rows do not make a grid by themselves.
    pub(super) fn check_row_by_row(&self, reading: &Reading<'_, S>) -> Result<()> {
        let mut rows = reading.rows.clone();
        for (at, line) in reading.body.iter().enumerate() {
            let placed = |fault| self.placed_in_paste(reading, at, fault);
            let is_row = rows.check(line.number, &line.text).map_err(placed)?;
            let cols = rows.size.as_ref().map_or(rows.cols as u64, |size| size.cols);
            if is_row && cols != rows.cols as u64 {
                return Err(placed(rows.ragged(line.number, &line.text, rows.cols, cols)));
            }
        }
        rows.check_size(self.complete)
    }

    /// Moves a fault in a row that was cut from a paste to its place in the pasted line.
    fn placed_in_paste(&self, reading: &Reading<'_, S>, row: usize, fault: Error) -> Error {
        let number = reading.body[row].number;
        let line = self.lines.iter().find(|line| reading.pasted && line.number == number);
        let (Some(line), Some(inner)) = (line, fault.position()) else { return fault };
        // The rows are the end of the line, so the fault is found by counting back from there.
        let is_visible = |byte: &u8| !byte.is_ascii_whitespace();
        let before = inner.column.min(reading.body[row].text.len()) - 1;
        let rest = reading.body[row..].iter().flat_map(|row| &row.text).skip(before);
        let after = rest.filter(|byte| is_visible(byte)).count().saturating_sub(1);
        let mut offsets = (0..line.text.len()).rev().filter(|&at| is_visible(&line.text[at]));
        line.fault(
            offsets.nth(after).unwrap_or(0),
            fault.cause(),
            fault.hint().cloned().unwrap_or_default(),
        )
    }
}

fn width(reading: &Reading<'_, impl Style>, line: &Line) -> Option<u64> {
    reading.rows.style.width(line.number, &line.text).ok().map(|width| width as u64)
}

fn first_width(reading: &Reading<'_, impl Style>) -> Option<u64> {
    width(reading, reading.body.first()?)
}
