//! Decides, from the first lines of a text, which are its title, its size and its rows.

use super::lines::Line;
use super::rows::{Rows, Style, is_fence};
use super::size::{Size, integer, integers};
use super::{Alphabet, ReadOptions};
use crate::error::printable;
use crate::{Error, Result, TextError};
use std::borrow::Cow;

/// One way to read the first lines.
#[derive(Clone)]
pub(super) struct Reading<'a> {
    titles: &'a [Line],
    /// The state before the first row.
    pub rows: Rows,
    pub body: Cow<'a, [Line]>,
    /// Whether `body` was cut from a single line.
    pasted: bool,
    pub notes: Vec<String>,
}

struct Sample<'a> {
    lines: &'a [Line],
    /// Whether these are all the lines.
    complete: bool,
    options: &'a ReadOptions,
}

/// Chooses the reading of `lines`, none of which is blank. They are all checked.
pub(super) fn choose<'a>(
    lines: &'a [Line],
    complete: bool,
    options: &'a ReadOptions,
) -> Result<Reading<'a>> {
    let Some(first) = lines.first() else {
        return Err(TextError::at(1, b"", 0, "the input is empty", "give a grid, one row a line"));
    };
    let sample = Sample { lines, complete, options };
    let bare = sample.reading(&[], None, lines);
    let bare_outcome = sample.check(&bare);
    let sized = if options.header == Some(false) { Vec::new() } else { sample.sized_readings()? };
    let fitting = sized.iter().find(|reading| sample.check(reading).is_ok());
    let could_be_bare = options.header.is_none() && bare_outcome.is_ok();

    let mut chosen = match fitting {
        Some(fitting) if could_be_bare => {
            let all_alike = bare.rows.style.separator.is_none() && !bare.rows.fenced;
            let one_line_size = fitting.titles.is_empty() && fitting.body.len() + 1 == lines.len();
            if fitting.pasted || all_alike && one_line_size {
                let cause = "this could be a size that fits what follows, or the first row's cells";
                let fix = "pass --header yes for a size, or --header no for cells";
                return Err(TextError::at(first.number, &first.text, 0, cause, fix));
            }
            let (mut reading, note) = match all_alike {
                true => (bare, "as a row; --header yes reads a size"),
                false => (fitting.clone(), "as a size; --header no reads a row"),
            };
            reading.notes.push(format!("read line {} {note}", first.number));
            reading
        }
        Some(fitting) => fitting.clone(),
        None if sample.fits_verbatim() => {
            let cause = "the size fits the rows only if their spaces or separators are cells";
            return Err(sample
                .fault_at_start(cause, "pass --verbatim if they are, or correct the size line"));
        }
        None if could_be_bare => {
            let has_digits = |line: &Line| line.text.iter().any(u8::is_ascii_digit);
            let doubtful =
                !sized.is_empty() && lines.len() > 1 && !lines[1..].iter().any(has_digits);
            let note = format!(
                "read line {} as a row, since it does not fit as a size; --header yes shows why",
                first.number
            );
            Reading { notes: Vec::from_iter(doubtful.then_some(note)), ..bare }
        }
        None if options.header == Some(false) => bare_outcome.map(|()| bare)?,
        None => return Err(sample.most_likely_fault(&sized, bare_outcome)),
    };
    for title in chosen.titles {
        let text: String = printable(title.text.trim_ascii()).into_iter().take(60).collect();
        chosen.notes.push(format!("skipped the title on line {}: {text}", title.number));
    }
    if sample.looks_like_a_spreadsheet(&chosen) {
        let note = "read commas and semicolons as cells, since they do not alternate with single \
                    characters; --verbatim says that this is meant";
        chosen.notes.push(note.into());
    }
    Ok(chosen)
}

impl<'a> Sample<'a> {
    fn reading(&self, titles: &'a [Line], size: Option<Size>, mut body: &'a [Line]) -> Reading<'a> {
        let mut fenced = false;
        if let Some(fence) =
            self.lines.iter().take(MOST_PREAMBLE).position(|line| self.opens_fence(line))
        {
            let before_body = self.lines.len() - body.len();
            fenced = fence <= before_body;
            body = &body[usize::from(fence == before_body)..];
        }
        let rows =
            body.iter().map(|line| &line.text[..]).take_while(|text| !fenced || !is_fence(text));
        let rows = Rows::new(Style::of(rows, self.options), size, fenced);
        Reading { titles, rows, body: Cow::Borrowed(body), pasted: false, notes: Vec::new() }
    }

    /// Whether a size fits once every character is a cell.
    fn fits_verbatim(&self) -> bool {
        let options = self.options.clone().verbatim(true);
        let literal = Sample { options: &options, ..*self };
        let fits = |readings: Vec<Reading<'_>>| {
            readings.iter().any(|reading| literal.check(reading).is_ok())
        };
        options.header != Some(false)
            && !self.options.verbatim
            && literal.sized_readings().is_ok_and(fits)
    }

    /// Backticks are cells when all lines have one length, and other lines hold backticks too.
    fn opens_fence(&self, line: &Line) -> bool {
        is_fence(&line.text)
            && !self.options.verbatim
            && (self.options.alphabet != Alphabet::Any
                || self.lines.iter().any(|other| other.text.len() != line.text.len())
                || self.lines.len() > 2
                    && self.lines.iter().filter(|other| other.text.contains(&b'`')).count() == 2)
            && (!self.complete || self.lines.iter().filter(|line| is_fence(&line.text)).count() > 1)
    }

    fn is_title(&self, line: &Line) -> bool {
        let text = line.text.trim_ascii();
        let has_word = text.windows(3).any(|three| three.iter().all(u8::is_ascii_alphabetic));
        let is_row = text.iter().all(|&byte| self.options.alphabet.read(byte).is_some());
        let starts_with_number = text.first().is_some_and(u8::is_ascii_digit);
        (has_word || !text.is_ascii())
            && !starts_with_number
            && (self.options.alphabet == Alphabet::Any || !is_row)
    }

    /// Every reading that has a size, whether or not it fits.
    fn sized_readings(&self) -> Result<Vec<Reading<'a>>> {
        let most = if self.options.alphabet == Alphabet::Bombs { 3 } else { 2 };
        let skip_fence = |at: usize| {
            at + usize::from(self.lines.get(at).is_some_and(|line| self.opens_fence(line)))
        };
        let first = skip_fence(0);
        let title_count = self.lines[first..]
            .iter()
            .take(MOST_TITLES)
            .take_while(|line| !is_fence(&line.text) && self.is_title(line))
            .count();
        let titles = &self.lines[first..first + title_count];
        let start = skip_fence(first + title_count);
        let Some(size_line) = self.lines.get(start) else { return Ok(Vec::new()) };

        let mut readings = Vec::new();
        let mut numbers = Vec::new();
        for (at, line) in self.lines.iter().enumerate().skip(start) {
            let line_numbers = integers(&line.text);
            let alone = self.lines[at + 1..].iter().all(|line| is_fence(&line.text));
            if alone && self.complete && !self.options.verbatim {
                readings.extend(self.pasted_readings(titles, &numbers, size_line, line, most));
            }
            let Some(more) = line_numbers.filter(|more| numbers.len() + more.len() <= most) else {
                break;
            };
            // Zeros as wide as a row are bombs, not seconds.
            let text = line.text.trim_ascii();
            if numbers.get(1) == Some(&(text.len() as u128))
                && text.iter().all(|&byte| byte == b'0')
            {
                break;
            }
            numbers.extend(more);
            match Size::new(&numbers, size_line) {
                Ok(size) => readings.push(self.reading(titles, Some(size), &self.lines[at + 1..])),
                // A long row of digits is not a size.
                Err(fault)
                    if numbers.len() > 1
                        && line.text.trim_ascii().iter().any(|byte| !byte.is_ascii_digit())
                        && self.options.alphabet != Alphabet::Any =>
                {
                    return Err(fault);
                }
                Err(_) => break,
            }
        }
        Ok(readings)
    }

    /// The readings of a last line that holds the rest of the size, and then all the rows.
    fn pasted_readings(
        &self,
        titles: &'a [Line],
        numbers: &[u128],
        size_line: &Line,
        line: &Line,
        most: usize,
    ) -> Vec<Reading<'a>> {
        let mut readings = Vec::new();
        let mut numbers = numbers.to_vec();
        let mut words = line.text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let mut whole_line = true;
        loop {
            let several = words.clone().nth(usize::from(whole_line)).is_some();
            if let (true, Some(Ok(size))) =
                (several, numbers.first().map(|_| Size::new(&numbers, size_line)))
            {
                // Words are rows, or else single cells.
                let cells = words.clone().all(|word| word.len() == 1) && size.cols > 1;
                let mut body: Vec<Line> = Vec::new();
                for word in words.clone() {
                    match body.last_mut() {
                        Some(row) if cells && (row.text.len() as u64) < size.cols => {
                            row.text.extend(word)
                        }
                        _ => body.push(Line { number: line.number, text: word.to_vec() }),
                    }
                }
                let style = Style::of(body.iter().map(|row| &row.text[..]), self.options);
                let rows = Rows::new(style, Some(size), false);
                readings.push(Reading {
                    titles,
                    rows,
                    body: Cow::Owned(body),
                    pasted: true,
                    notes: Vec::new(),
                });
            }
            match words.next().and_then(integers) {
                Some(more) if numbers.len() + more.len() <= most => numbers.extend(more),
                _ => return readings,
            }
            whole_line = false;
        }
    }

    fn check(&self, reading: &Reading<'_>) -> Result<()> {
        let mut cells = Vec::new();
        let mut rows = reading.rows.clone();
        // The size is compared last, so that its message can give the grid's true shape.
        let mut unsized_rows = Rows::new(rows.style.clone(), None, rows.fenced);
        let regular = reading.body.iter().all(|line| {
            unsized_rows.accept_plain(line.number, &line.text)
                || unsized_rows.accept(line.number, &line.text, &mut cells).is_ok()
        });
        if regular {
            unsized_rows.size = rows.size;
            return match unsized_rows.count {
                0 if unsized_rows.size.is_none() => {
                    Err(self.fault_at_start("there are no rows", "give a grid, one row a line"))
                }
                _ => unsized_rows.check_size(self.complete),
            };
        }
        for line in reading.body.iter() {
            let outcome = rows.accept(line.number, &line.text, &mut cells);
            let outcome = outcome.map_err(|fault| self.placed_in_paste(reading, line, fault))?;
            if let Some(size) =
                rows.size.as_ref().filter(|size| outcome && size.cols != cells.len() as u64)
            {
                let fault = rows.ragged(line.number, &line.text, cells.len(), size.cols);
                return Err(self.placed_in_paste(reading, line, fault));
            }
        }
        rows.check_size(self.complete)
    }

    /// Moves a fault in a row that was cut from a paste to its place in the pasted line.
    fn placed_in_paste(&self, reading: &Reading<'_>, row: &Line, fault: Error) -> Error {
        let line = self.lines.iter().find(|line| reading.pasted && line.number == row.number);
        let (Some(line), Error::Text(inner)) = (line, &fault) else { return fault };
        let from_here = reading.body.iter().skip_while(|other| !std::ptr::eq(*other, row));
        let to_end = from_here.map(|row| row.text.len()).sum::<usize>() + 1
            - inner.column.min(row.text.len());
        let mut offsets =
            (0..line.text.len()).rev().filter(|&at| !line.text[at].is_ascii_whitespace());
        let offset = offsets.nth(to_end - 1).unwrap_or(0);
        TextError::at(line.number, &line.text, offset, &inner.cause, &inner.fix)
    }

    fn fault_at_start(&self, cause: &str, fix: &str) -> Error {
        TextError::at(self.lines[0].number, &self.lines[0].text, 0, cause, fix)
    }

    /// With no reading that fits, the fault of the one that the writer most likely meant.
    fn most_likely_fault(&self, sized: &[Reading<'_>], bare: Result<()>) -> Error {
        let likeness = |reading: &&Reading<'_>| {
            let size = reading.rows.size.as_ref();
            let mut cells = Vec::new();
            let first = reading.body.first();
            let is_row =
                first.is_some_and(|row| reading.rows.style.read(0, &row.text, &mut cells).is_ok());
            (
                size.is_some_and(|size| is_row && size.cols == cells.len() as u64),
                is_row,
                size.map(|size| size.numbers),
            )
        };
        // A row of digits that is as wide as the next row is not meant as a size.
        let is_digit_row = |lines: &[Line]| {
            self.options.header.is_none()
                && self.options.alphabet == Alphabet::Any
                && matches!(lines, [first, second, ..] if first.text.len() > 2
                    && integer(first.text.trim_ascii()).is_some()
                    && integer(second.text.trim_ascii()).is_some())
        };
        let meant = sized.iter().max_by_key(likeness).filter(|_| !is_digit_row(self.lines));
        match (meant.map(|reading| self.check(reading)), bare) {
            (Some(Err(fault)), _) => fault,
            _ if self.lines.len() > 1 && self.is_title(&self.lines[0]) && self.lines[0].text.trim_ascii().contains(&b' ') && !self.lines[1].text.trim_ascii().contains(&b' ') => {
                self.fault_at_start("this looks like a title, which is skipped only above a size line", "remove it, or add the line `ROWS COLS` under it; or pass --verbatim if it is a row")
            }
            (_, Err(fault)) if self.options.header.is_none() && !self.starts_like_a_size() => fault,
            _ if self.options.alphabet == Alphabet::Bombs => self.fault_at_start(
                "this is not a size line",
                "write `ROWS COLS SECONDS` as whole numbers from 0, or leave the line out",
            ),
            _ => self.fault_at_start(
                "this is not a size line",
                "write `ROWS COLS` as two whole numbers, or leave the line out",
            ),
        }
    }

    fn starts_like_a_size(&self) -> bool {
        let text = self.lines[0].text.trim_ascii();
        self.options.alphabet != Alphabet::Any
            && matches!(text, [b'1'..=b'9', ..])
            && text.contains(&b' ')
            && text.iter().all(|byte| b"0123456789 -+.e".contains(byte))
    }

    fn looks_like_a_spreadsheet(&self, reading: &Reading<'_>) -> bool {
        let fields = |line: &Line| memchr::memchr2_iter(b',', b';', &line.text).count();
        let first = reading.body.first().map_or(0, fields);
        !self.options.verbatim
            && reading.rows.style.separator.is_none()
            && first > 0
            && reading.body.iter().all(|line| fields(line) == first)
    }
}

const MOST_TITLES: usize = 3;
/// Titles, a fence, and a size on three lines.
pub(super) const MOST_PREAMBLE: usize = MOST_TITLES + 1 + 3;
