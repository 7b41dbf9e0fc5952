//! Finds how each reading fits the lines, and takes the one that the rules choose.

use super::rules::{Predicate, Verdict, decide};
use super::{Layout, Reading, skipped_title};
use crate::Setting;
use crate::hint::hint;
use crate::lines::Line;
use crate::read::text::rows::Rows;
use crate::read::text::size::integers;
use crate::read::text::style::{Style, TextStyle};
use crate::{Error, Result};

/// How the lines fit with and without a size, as the rules see it.
pub struct Fit {
    /// Whether every line can be a row.
    pub as_rows: bool,
    /// Whether the first line has commas or semicolons between its cells, and no empty last cell.
    pub has_commas: bool,
    pub is_one_column: bool,
    /// Whether those rows have no separators and no fence.
    pub is_plain: bool,
    /// Whether a size fits the lines under it. The next four describe that size.
    pub as_size: bool,
    /// Whether it takes the first line, and no other.
    pub is_first_line: bool,
    pub is_pasted: bool,
    pub has_doubtful_title: bool,
    pub has_extra_numbers: bool,
    /// Whether a size would fit if every character were a cell.
    pub size_counts_spaces: bool,
    pub as_swapped_size: bool,
    /// Whether the first line could be a size, and either no other line has digits, or it gives
    /// the right width and ends in empty cells.
    pub looks_like_size: bool,
}

const GIVE_A_GRID: &str = "give a grid, one row a line";

impl<'a, S: Style> Layout<'a, S> {
    /// The reading of the lines, which are all checked.
    pub fn choose(&self) -> Result<Reading<'a, S>> {
        let Some((first, rest)) = self.lines.split_first() else {
            return Err(Error::at(1, b"", 0, "the input is empty", GIVE_A_GRID));
        };
        let header = self.options.header;
        let bare = self.reading(&[], None, self.lines);
        let bare_fit = self.check(&bare);
        let sized = if header == Some(false) { Vec::new() } else { self.sized_readings()? };
        let fitting = sized.iter().find(|reading| self.check(reading).is_ok());
        let as_rows = header != Some(true) && bare_fit.is_ok();
        let misfits = if as_rows && fitting.is_none() { &sized[..] } else { &[] };
        let swapped = misfits.iter().find_map(|reading| self.swapped_size(reading));
        let has_digits = |line: &Line| line.text.iter().any(u8::is_ascii_digit);
        let has_digits_only_first = || has_digits(first) && !rest.iter().any(has_digits);
        let first_cells = bare.rows.style.width(first.number, &first.text).unwrap_or(0);
        let is_padded = integers(&first.text).is_some_and(|numbers| numbers.len() < first_cells);
        let has_width =
            |reading: &Reading<'_, S>| reading.numbers().get(1) == Some(&(first_cells as u64));
        let is_padded_size = !S::IS_TEXT && is_padded && misfits.iter().any(has_width);
        let fit = Fit {
            as_rows,
            has_commas: bare.rows.style.is_separated()
                && !is_padded
                && first.text.iter().any(|byte| b",;".contains(byte)),
            is_one_column: first_cells == 1,
            is_plain: !bare.rows.style.is_separated() && !bare.rows.fenced,
            as_size: fitting.is_some(),
            is_first_line: fitting
                .is_some_and(|it| it.titles.is_empty() && it.body.len() == rest.len()),
            is_pasted: fitting.is_some_and(|it| it.pasted),
            has_doubtful_title: fitting.is_some_and(|it| !it.titles.iter().all(has_word)),
            has_extra_numbers: fitting.is_some_and(|it| !self.extra_numbers(it).is_empty()),
            size_counts_spaces: fitting.is_none() && self.size_counts_spaces(),
            as_swapped_size: swapped.is_some(),
            looks_like_size: is_padded_size
                || !misfits.is_empty() && !rest.is_empty() && has_digits_only_first(),
        };
        let verdict = decide(|rule| matches!(rule, Predicate::FirstLine(holds) if holds(&fit)));
        let mut chosen = match (verdict, fitting) {
            (Verdict::Diagnose, _) => {
                return Err(swapped.unwrap_or_else(|| self.most_likely_fault(&sized, bare_fit)));
            }
            (Verdict::Size(_), Some(sized)) => sized.clone(),
            _ => bare,
        };
        verdict.report(first, &mut chosen.notes)?;
        for title in chosen.titles {
            chosen.notes.push(skipped_title(title).into());
        }
        let extra = Vec::from_iter(self.extra_numbers(&chosen).iter().map(u64::to_string));
        if !extra.is_empty() {
            chosen.notes.push(format!("skipped what follows the size: {}", extra.join(" ")).into());
        }
        match chosen.skipped {
            [] => {}
            [line] => {
                chosen.notes.push(format!("skipped the numbers on line {}", line.number).into())
            }
            [first, .., last] => chosen.notes.push(
                format!("skipped the numbers on lines {} to {}", first.number, last.number).into(),
            ),
        }
        if self.has_separators_as_cells(&chosen) {
            let read = "read commas and semicolons as cells, since they do not alternate with \
                        single characters; ";
            chosen.notes.push(hint![read, Setting::named("verbatim"), " says that this is meant"]);
        }
        Ok(chosen)
    }

    /// The numbers after the size, as in `H W K`, unless the command has a use for them.
    pub(super) fn extra_numbers<'r>(&self, reading: &'r Reading<'_, S>) -> &'r [u64] {
        reading.numbers().get(self.options.size_numbers..).unwrap_or_default()
    }

    /// Whether a size fits once every character is a cell.
    pub fn size_counts_spaces(&self) -> bool {
        if !S::IS_TEXT || self.options.verbatim || self.options.header == Some(false) {
            return false;
        }
        let options = &self.options.clone().verbatim(true);
        let style = TextStyle::new(options);
        let literal = Layout { lines: self.lines, complete: self.complete, options, style };
        let sized = literal.sized_readings().unwrap_or_default();
        sized.iter().any(|it| literal.extra_numbers(it).is_empty() && literal.check(it).is_ok())
    }

    /// Whether commas and semicolons were read as cells, though every row has equally many.
    fn has_separators_as_cells(&self, reading: &Reading<'_, S>) -> bool {
        let fields = |line: &Line| memchr::memchr2_iter(b',', b';', &line.text).count();
        let first = reading.body.first().map_or(0, fields);
        !self.options.verbatim
            && !reading.rows.style.is_separated()
            && first > 0
            && reading.body.iter().all(|line| fields(line) == first)
    }

    /// The rows of a reading without regard to its size, if they make a grid.
    pub(super) fn rows_of(&self, reading: &Reading<'_, S>) -> Option<Rows<S>> {
        let mut rows =
            Rows::new(reading.rows.style.clone(), None, reading.rows.fenced, self.options);
        reading.body.iter().all(|line| rows.check(line.number, &line.text).is_ok()).then_some(rows)
    }

    /// Whether a reading fits, or its first fault.
    pub(super) fn check(&self, reading: &Reading<'_, S>) -> Result<()> {
        // The size is compared last, so that its message can give the grid's true shape.
        let Some(mut rows) = self.rows_of(reading) else { return self.check_row_by_row(reading) };
        rows.size.clone_from(&reading.rows.size);
        if rows.count == 0 && rows.size.is_none() {
            return Err(self.lines[0].fault(0, "there are no rows", GIVE_A_GRID));
        }
        rows.check_size(self.complete)
    }
}

/// A title has a word of three letters, or one that is not ASCII. Other lines may well be rows.
pub(super) fn has_word(title: &Line) -> bool {
    let is_word = |three: &[u8]| three.iter().all(u8::is_ascii_alphabetic);
    title.text.windows(3).any(is_word) || !title.text.is_ascii()
}
