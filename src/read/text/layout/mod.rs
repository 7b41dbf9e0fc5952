//! Decides, from the first lines of a text, which are its title, its size and its rows.
//!
//! `candidates` lists the readings, `choice` picks one by the table in `rules`, and where none
//! fits, `diagnosis` finds the fault that the writer most likely made. Tables use them too.

mod candidates;
mod choice;
mod diagnosis;
pub(crate) mod rules;

pub(crate) use candidates::{is_title, skipped_title, titles};
pub(crate) use diagnosis::with_advice;

use super::ReadOptions;
use super::rows::Rows;
use super::sample::Sample;
use super::style::TextStyle;
use crate::Hint;
use crate::lines::Line;
use std::borrow::Cow;

/// One way to read the first lines.
#[derive(Clone)]
pub(crate) struct Reading<'a, S> {
    titles: &'a [Line],
    /// The state before the first row.
    pub rows: Rows<S>,
    pub body: Cow<'a, [Line]>,
    /// Whether `body` was cut from a single line.
    pub pasted: bool,
    /// Whether each word of that line was a single cell.
    pub has_pasted_cells: bool,
    /// The lines of other numbers between the size and the rows.
    pub skipped: &'a [Line],
    pub notes: Vec<Hint>,
}

impl<'a, S> Reading<'a, S> {
    fn new(titles: &'a [Line], rows: Rows<S>, body: Cow<'a, [Line]>) -> Self {
        let notes = Vec::new();
        Reading { titles, rows, body, pasted: false, has_pasted_cells: false, skipped: &[], notes }
    }

    /// The numbers of the size line, if there is one.
    fn numbers(&self) -> &[u64] {
        self.rows.size.as_ref().map_or(&[], |size| &size.numbers)
    }

    /// The third number of the size line, if the options give it a use.
    pub fn seconds(&self, options: &ReadOptions) -> Option<u64> {
        self.numbers().get(2).copied().filter(|_| options.size_numbers > 2 && !options.is_volume)
    }
}

/// The first lines of a text, none of them blank, and how they may be read.
pub(crate) struct Layout<'a, S> {
    pub lines: &'a [Line],
    /// Whether these are all the lines.
    pub complete: bool,
    pub options: &'a ReadOptions,
    pub style: S,
}

impl<'a> Layout<'a, TextStyle> {
    pub fn of_text(sample: &'a Sample, options: &'a ReadOptions) -> Self {
        let style = TextStyle::new(options);
        Layout { lines: &sample.lines, complete: sample.complete, options, style }
    }
}
