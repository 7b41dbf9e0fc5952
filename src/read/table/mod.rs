//! Tables: cells between commas, semicolons, tabs or runs of spaces, and rows in quotes.

pub mod detect;
mod fields;
pub mod heading;

use super::Options;
use super::collect::Collector;
use super::input::Loaded;
use crate::lines::{Line, Lines};
use crate::read::text::Alphabet;
use crate::read::text::layout::{Layout, with_advice};
use crate::read::text::sample::Sample;
use crate::read::text::style::Style;
use crate::{Error, Hint, Result, alloc};
use fields::Splitter;
pub(super) use fields::is_numeric;
use std::io::Read;

/// How the lines of a sample make a table.
pub struct Table {
    splitter: Splitter,
    /// The numbers of the lines that are titles or a heading.
    skipped: Vec<u64>,
    /// The numbers of the lines that are comments between or below the rows, in rising order.
    comments: Vec<u64>,
    /// Whether there is a size line. A heading takes its place.
    header: Option<bool>,
    notes: Vec<Hint>,
}

impl Table {
    /// Reads the sample, and then the `lines` that follow it.
    pub fn read(
        self,
        sample: &Sample,
        mut lines: Lines<impl Read>,
        options: &Options,
    ) -> Result<Loaded> {
        let Table { splitter, skipped, mut comments, header, mut notes } = self;
        let is_kept = |line: &&Line| {
            !skipped.contains(&line.number) && comments.binary_search(&line.number).is_err()
        };
        let kept = Vec::from_iter(sample.lines.iter().filter(is_kept).cloned());
        let text = options.text.with_cells(Alphabet::Any).header(header);
        let style = &splitter;
        let layout = Layout { lines: &kept, complete: sample.complete, options: &text, style };
        let mut reading = match layout.choose() {
            Err(fault) if !detect::has_long_numbers(&splitter, &kept) => {
                return Err(with_advice(fault, sample, &options.text));
            }
            outcome => outcome?,
        };
        let mut cells = Collector::new(options);
        let mut accept = |cells: &mut Collector, number: u64, text: &[u8]| {
            let read = |_: &_| read_row(&splitter, number, text, cells);
            let is_row = reading.rows.accept(number, text, read)?;
            cells.check_limit().map_err(|fault| fault.placed(number, text, 0))?;
            Ok::<_, Error>(is_row.then_some(reading.rows.cols))
        };
        let mut cols = 0;
        for line in reading.body.iter() {
            cols = accept(&mut cells, line.number, &line.text)?.unwrap_or(cols);
        }
        // A row of empty cells may end the table, but not stand inside it.
        let mut empty_row = None;
        while lines.advance()? {
            let (number, text) = (lines.number(), lines.text());
            if text.starts_with(b"#")
                && !cells.has_letters()
                && detect::is_comment(&splitter, &lines.to_line(), cols)
            {
                alloc::push(&mut comments, number);
                continue;
            }
            let row = if text.is_ascii() {
                accept(&mut cells, number, text)?
            } else {
                accept(&mut cells, number, &lines.to_line().text)?
            };
            match (row, empty_row) {
                (Some(_), Some(number)) => return Err(detect::empty_row(number)),
                (None, None) if splitter.has_delimiter(text) => empty_row = Some(number),
                _ => {}
            }
        }
        reading.rows.check_size(true)?;
        let seconds = reading.seconds(&text);
        for note in reading.notes {
            notes.push(note);
        }
        match comments[..] {
            [] => {}
            [line] => notes.push(format!("skipped the comment on line {line}").into()),
            [line, ..] => notes.push(format!("skipped the comments from line {line} on").into()),
        }
        if let Some(line) = reading.rows.stray_blank_line().filter(|line| !comments.contains(line))
        {
            notes.push(
                format!("skipped the blank lines between the rows, from line {line} on").into(),
            );
        }
        let loaded = cells
            .finish(reading.rows.count as usize, reading.rows.cols)?
            .stacked(reading.rows.stack());
        Ok(Loaded { notes, seconds, ..loaded })
    }
}

/// Adds the cells of a line, and counts them.
#[inline]
fn read_row(splitter: &Splitter, number: u64, text: &[u8], cells: &mut Collector) -> Result<usize> {
    splitter.split(
        text,
        #[inline(always)]
        |col, field| {
            if cells.try_push_digits(field) {
                return Ok(());
            }
            let place = |fault: Error| fault.placed(number, text, splitter.offset(text, col));
            let respelled = splitter.with_decimal_point(field).map_err(place)?;
            cells.push_word(respelled.as_deref().unwrap_or(field), place)
        },
    )
}
