//! Every way in which the first lines could be read, whether or not it fits.

use super::{Layout, Reading};
use crate::Result;
use crate::error::shortened;
use crate::lines::{Line, words};
use crate::read::table::is_numeric;
use crate::read::text::rows::Rows;
use crate::read::text::sample::{MOST_PREAMBLE, MOST_TITLES};
use crate::read::text::size::{Size, integers};
use crate::read::text::style::{Style, is_fence};
use crate::read::text::{Alphabet, ReadOptions};
use std::borrow::Cow;

/// Whether a line could be a title: it has a letter, and cannot be a size or a row of `alphabet`.
pub(crate) fn is_title(line: &Line, alphabet: Alphabet) -> bool {
    let text = line.trimmed();
    text.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
        && !text.first().is_some_and(u8::is_ascii_digit)
        && !is_fence(text)
        && (alphabet == Alphabet::Any || !alphabet.reads(text))
}

/// The titles at the start of the lines.
pub(crate) fn titles(lines: &[Line], alphabet: Alphabet) -> &[Line] {
    &lines[..lines.iter().take(MOST_TITLES).take_while(|line| is_title(line, alphabet)).count()]
}

pub(crate) fn skipped_title(title: &Line) -> String {
    format!("skipped the title on line {}: {}", title.number, shortened(&title.text))
}

/// Two tabs are only a wide space, unless tabs separate the cells of the lines `below`.
fn has_empty_field(line: &Line, below: &[Line]) -> bool {
    line.trimmed().windows(3).any(|three| match three {
        [b',' | b';', b',' | b';', b'0'..=b'9'] => true,
        [b'\t', b'\t', b'0'..=b'9'] => below.iter().any(|row| row.trimmed().contains(&b'\t')),
        _ => false,
    })
}

fn is_in_numbers(byte: &u8) -> bool {
    byte.is_ascii_digit() || b" \t,;".contains(byte)
}

/// Whether a line has only integers, none of them so long that it is more likely a row.
fn are_numbers(line: &Line) -> bool {
    let is_number = |word: &[u8]| {
        let digits = word.strip_prefix(b"-").unwrap_or(word);
        word.len() <= 20 && integers(digits).is_some()
    };
    words(&line.text).all(is_number)
}

impl<'a, S: Style> Layout<'a, S> {
    /// Every reading that has a size.
    pub(super) fn sized_readings(&self) -> Result<Vec<Reading<'a, S>>> {
        let ReadOptions { alphabet, size_numbers: wanted, .. } = *self.options;
        let skip_fence = |at: usize| {
            at + usize::from(self.lines.get(at).is_some_and(|line| self.opens_fence(line)))
        };
        let first = skip_fence(0);
        let titles = titles(&self.lines[first..], alphabet);
        let start = skip_fence(first + titles.len());
        let Some(size_line) = self.lines.get(start) else { return Ok(Vec::new()) };

        let mut readings = Vec::new();
        let mut numbers = Vec::new();
        for (at, line) in self.lines.iter().enumerate().skip(start) {
            let is_last = self.lines[at + 1..].iter().all(|line| is_fence(&line.text));
            // Under more numbers than a size has, as many cells are the second row of a table.
            let is_table = numbers.len() > wanted && words(&line.text).count() == numbers.len();
            if is_last && !is_table && self.complete && !self.options.verbatim {
                readings.extend(self.pasted_readings(titles, numbers.clone(), size_line, line));
            }
            // A size may take several lines. Extra numbers, as in `H W K`, must be on its first line
            // and between spaces. With commas or tabs, that line is more likely a faulty row.
            let is_spaced = !line.trimmed().iter().any(|byte| b",;\t".contains(byte));
            let fits =
                |more: &Vec<u128>| at == start && is_spaced || numbers.len() + more.len() <= wanted;
            let Some(more) = integers(&line.text).filter(fits) else { break };
            // Digits that are as wide as the size says are a row, and no further number.
            let text = line.trimmed();
            let width = numbers.get(if self.options.is_volume { 2 } else { 1 });
            let is_row = width == Some(&(text.len() as u128)) && alphabet.reads(text);
            if is_row || alphabet.has_digits() && has_empty_field(line, &self.lines[at + 1..]) {
                break;
            }
            numbers.extend(more);
            let is_one_word = text.iter().all(u8::is_ascii_digit);
            match Size::new(&numbers, size_line, self.options) {
                Ok(size) => readings.push(self.reading(titles, Some(size), &self.lines[at + 1..])),
                Err(fault) if !is_one_word && !alphabet.has_digits() => return Err(fault),
                // A long row of digits is not a size.
                Err(_) => break,
            }
        }
        // The size that takes the most lines comes first, so that the least is skipped.
        let later = readings.iter().rev().filter_map(|reading| self.past_more_numbers(reading));
        readings.extend(Vec::from_iter(later));
        Ok(readings)
    }

    pub(super) fn reading(
        &self,
        titles: &'a [Line],
        size: Option<Size>,
        body: &'a [Line],
    ) -> Reading<'a, S> {
        let fence = self.lines.iter().take(MOST_PREAMBLE).position(|line| self.opens_fence(line));
        let before_body = self.lines.len() - body.len();
        let fenced = fence.is_some_and(|fence| fence <= before_body);
        let body = &body[usize::from(fence == Some(before_body))..];
        let end = body.iter().position(|line| fenced && is_fence(&line.text));
        let style = self.style.of_rows(&body[..end.unwrap_or(body.len())]);
        let rows = Rows::new(style, size, fenced, self.options);
        Reading::new(titles, rows, body.into())
    }

    /// A reading without the lines of numbers under its size, such as a maze's start and goal, if
    /// it has some that cannot be rows of its grid of characters.
    fn past_more_numbers(&self, reading: &Reading<'a, S>) -> Option<Reading<'a, S>> {
        let &Cow::Borrowed(body) = &reading.body else { return None };
        let size = reading.rows.size.as_ref()?;
        let last = body.iter().rfind(|line| !is_fence(&line.text))?;
        let style = self.style.of_rows(std::slice::from_ref(last));
        if !S::IS_TEXT || style.is_separated() && last.text.iter().all(is_in_numbers) {
            return None;
        }
        let is_row = |line: &Line| {
            style.width(line.number, &line.text).is_ok_and(|width| width as u64 == size.cols)
        };
        // Single numbers above a last number are more likely one column.
        let least_words = if is_numeric(last.trimmed()) { 2 } else { 1 };
        let is_skipped = |line: &&Line| {
            are_numbers(line) && !is_row(line) && words(&line.text).count() >= least_words
        };
        let count = body.iter().take_while(is_skipped).count();
        let (skipped, body) = body.split_at(count);
        (count > 0 && !body.is_empty())
            .then(|| Reading { skipped, ..self.reading(reading.titles, Some(size.clone()), body) })
    }

    /// A line of backticks may be a row, if all lines have its length and others hold backticks too.
    fn opens_fence(&self, line: &Line) -> bool {
        is_fence(&line.text)
            && !self.options.verbatim
            && (self.options.alphabet != Alphabet::Any
                || self.lines.iter().any(|other| other.text.len() != line.text.len())
                || self.lines.len() > 2
                    && self.lines.iter().filter(|other| other.text.contains(&b'`')).count() == 2)
            && (!self.complete || self.lines.iter().filter(|line| is_fence(&line.text)).count() > 1)
    }

    /// The readings of a last line that holds the rest of the size, and then all the rows.
    fn pasted_readings(
        &self,
        titles: &'a [Line],
        mut numbers: Vec<u128>,
        size_line: &Line,
        line: &Line,
    ) -> Vec<Reading<'a, S>> {
        /// A paste is typed or copied by hand. This bounds the work on one very long row.
        const MOST_WORDS: usize = 1 << 20;
        let words = Vec::from_iter(words(&line.text).take(MOST_WORDS + 1));
        let mut readings = Vec::new();
        if !(2..=MOST_WORDS).contains(&words.len()) {
            return readings;
        }
        for (at, word) in words.iter().enumerate() {
            if !numbers.is_empty()
                && let Ok(size) = Size::new(&numbers, size_line, self.options)
                && let Some(rows) = self.style.pasted_rows(&words[at..], size.cols.max(1) as usize)
            {
                let body = Vec::from_iter(rows.into_iter().map(|text| Line { text, ..*line }));
                let rows = Rows::new(self.style.of_rows(&body), Some(size), false, self.options);
                let has_pasted_cells = words[at..].iter().all(|word| word.len() == 1);
                let reading = Reading::new(titles, rows, body.into());
                readings.push(Reading { pasted: true, has_pasted_cells, ..reading });
            }
            let wanted = self.options.size_numbers;
            match integers(word).filter(|more| numbers.len() + more.len() <= wanted) {
                Some(more) => numbers.extend(more),
                None => break,
            }
        }
        readings
    }
}
