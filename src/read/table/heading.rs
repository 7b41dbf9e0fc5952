//! The header row and the index column that pandas and R write around a table.

use super::Table;
use super::fields::{Delimiter, is_character, is_missing, is_numeric};
use crate::hint::hint;
use crate::lines::Line;
use crate::read::text::layout::rules::{Predicate, Verdict, decide};
use crate::read::text::size::integer;
use crate::read::text::style::Style;
use crate::{Result, Setting};

type Field = Vec<u8>;

/// What the rules know about the top of a table.
pub struct Head {
    /// Whether to look for a header row or an index that stands without the other.
    pub may_have_labels: bool,
    /// Whether the user says that there is a header.
    pub is_requested: bool,
    pub title_heads_an_index: bool,
    pub title_names_columns: bool,
    /// This and the rest describe the first row.
    pub heads_an_index: bool,
    pub could_start_with_missing_cell: bool,
    pub could_be_comment: bool,
    /// Whether it is like `a,b,c`, over numbers.
    pub is_lettered: bool,
    pub has_name: bool,
    /// Whether it is `0,1,…`, or counts from any number over only `0` and `1`.
    pub counts: bool,
    pub count_stands_out: bool,
    /// A count of two says nothing, and nor does one that goes on through the whole table.
    pub count_is_notable: bool,
}

/// What the rules know about the first column, under any header row.
pub struct FirstColumn {
    /// Whether it has distinct names in quotes, beside numbers that have none.
    pub is_quoted_alone: bool,
    pub is_spaced: bool,
    /// Whether the user says that there is a header, and none was skipped.
    pub is_under_size: bool,
    pub rows: usize,
    /// Whether it counts from 0, or from 1 under a header row.
    pub is_index: bool,
    pub stands_out: bool,
    pub counts_beside_bits: bool,
}

impl Table {
    /// Applies the rules on a header row and an index. `title` is the line above the `lines`, if
    /// it was skipped. Returns the header row's line number.
    pub(super) fn find_heading(
        &mut self,
        title: Option<&Line>,
        lines: &[&Line],
    ) -> Result<Option<u64>> {
        let split = |line: &&Line| self.splitter.fields(&line.text);
        let rows = Vec::from_iter(lines.iter().take(64).map(split).filter(|row| !row.is_empty()));
        if rows.is_empty() || self.splitter.delimiter == Delimiter::Adjacent {
            return Ok(None);
        }
        let may_have_index = self.header != Some(false);
        let head = self.head(title, lines[0], &rows);
        let verdict = decide(|rule| matches!(rule, Predicate::Heading(holds) if holds(&head)));
        verdict.report(lines[0], &mut self.notes)?;
        let (heading, body, has_index) = match verdict {
            Verdict::SkipTitle { and_index } => (title, &rows[..], and_index),
            Verdict::SkipFirst { and_index } => (Some(lines[0]), &rows[1..], and_index),
            _ => (None, &rows[..], false),
        };
        if let Some(Line { number, .. }) = heading {
            self.splitter.has_index = has_index;
            self.skipped.push(*number);
            self.header = Some(false);
            let index = if has_index { " and the index column" } else { "" };
            let mut note = hint![format!("skipped the header row on line {number}{index}")];
            if head.could_start_with_missing_cell && !count_from(0, &rows[0][1..]) {
                note = hint![note, "; ", Setting::with("header", "no"), " reads them as cells"];
            }
            self.notes.push(note);
        }
        if may_have_index && !has_index && rows[0].len() > 1 {
            let mut cells = body.iter().flat_map(|row| &row[1..]).filter(|cell| !is_missing(cell));
            let mut texts =
                lines.iter().take(64).filter(|line| !self.skipped.contains(&line.number));
            let column = FirstColumn {
                is_quoted_alone: !body.is_empty()
                    && texts
                        .all(|line| (&self.splitter).is_blank(&line.text) || has_row_name(line))
                    && !self.splitter.quoted
                    && are_distinct(index(body))
                    && cells.clone().all(|cell| is_numeric(cell)),
                is_spaced: self.splitter.delimiter == Delimiter::Spaces,
                is_under_size: self.header == Some(true),
                rows: body.len(),
                is_index: count_from(0, index(body))
                    || heading.is_some() && count_from(1, index(body)),
                stands_out: stands_out(body.len(), cells.clone()),
                counts_beside_bits: count_up(index(body)) && cells.all(|cell| is_bit(cell)),
            };
            let verdict = decide(|rule| matches!(rule, Predicate::Index(holds) if holds(&column)));
            verdict.report(lines[0], &mut self.notes)?;
            if matches!(verdict, Verdict::SkipIndex) {
                self.splitter.has_index = true;
                let skipped = "skipped the row names in the first column; ";
                self.notes.push(hint![
                    skipped,
                    Setting::with("header", "no"),
                    " reads them as cells"
                ]);
            }
        }
        Ok(heading.map(|line| line.number))
    }

    /// `rows` are the fields of the first rows, which start at `line`.
    fn head(&self, title: Option<&Line>, line: &Line, rows: &[Vec<Field>]) -> Head {
        let names = title.map_or(Vec::new(), |title| self.splitter.fields(&title.text));
        let (first, rest) = (&rows[0], &rows[1..]);
        let width = first.len();
        let below = rest.iter().flatten().filter(|cell| !is_missing(cell));
        let is_over =
            |test: fn(&[u8]) -> bool| !rest.is_empty() && below.clone().all(|it| test(it));
        let is_spaced = self.splitter.delimiter == Delimiter::Spaces;
        let is_numbered =
            width > 1 && count_from(0, first) && rest.iter().all(|row| row.len() == width);
        let are_letters = first.iter().all(|field| starts_with_letter(field));
        let could_start_with_missing_cell =
            first[0].is_empty() && first[1..].iter().all(|it| it.is_empty() || is_numeric(it));
        let is_row =
            could_start_with_missing_cell && (self.header == Some(false) || !are_distinct(first));
        Head {
            could_start_with_missing_cell,
            may_have_labels: !is_spaced && self.header != Some(false),
            is_requested: self.header == Some(true),
            title_heads_an_index: title.is_some_and(|title| heads_an_index(title, &names, rows)),
            title_names_columns: names.len() == width
                && names.last().is_some_and(|last| !last.is_empty())
                && !names.iter().any(|name| is_numeric(name)),
            heads_an_index: !is_row && heads_an_index(line, first, rest),
            could_be_comment: is_spaced && first[0] == b"#" && is_over(is_numeric),
            is_lettered: width > 1 && are_letters && are_distinct(first) && is_over(is_numeric),
            has_name: first.iter().any(|field| is_name(field)),
            counts: is_numbered || width > 2 && count_up(first.iter()) && is_over(is_bit),
            count_stands_out: is_numbered && !rest.is_empty() && stands_out(width, below.clone()),
            count_is_notable: width > 2
                && !rest.is_empty()
                && !count_from(0, rows.iter().flatten()),
        }
    }
}

/// Whether a line is the header of rows that start with an index.
fn heads_an_index(line: &Line, heading: &[Field], rows: &[Vec<Field>]) -> bool {
    let Some(width) = rows.first().map(Vec::len).filter(|&width| width > 1) else { return false };
    let is_numbered = count_from(0, index(rows)) || count_from(1, index(rows));
    let are_names = |fields: &[Field]| fields.iter().all(|field| is_name(field));
    match heading {
        // pandas leaves the corner empty.
        [corner, names @ ..] if heading.len() == width && corner.is_empty() => {
            names.iter().chain(index(rows)).all(|label| !label.is_empty())
                && (is_numbered || count_from(0, names) || are_names(names))
        }
        // The corner names the index.
        [corner, names @ ..] if heading.len() == width => {
            let is_large = names.len() > 1 && rows.len() > 1;
            is_large && is_numbered && starts_with_letter(corner) && count_from(0, names)
        }
        // A printed data frame has spaces for a corner.
        [_, _, ..] if line.text.starts_with(b"  ") && rows.len() > 1 => {
            let is_aligned = rows.iter().all(|row| row.len() == heading.len() + 1);
            is_aligned && are_distinct(heading) && are_distinct(index(rows))
        }
        // R leaves the corner out.
        _ => {
            let are_quoted_names = line.text.starts_with(b"\"") && are_names(heading);
            let are_labels = count_from(0, heading) || are_quoted_names;
            heading.len() + 1 == width && is_numbered && are_labels
        }
    }
}

/// Whether a line starts with a word in quotes, and has no other quotes.
fn has_row_name(line: &Line) -> bool {
    matches!(line.trimmed(), [b'"', first, ..] if first.is_ascii_alphanumeric() || !first.is_ascii())
        && line.count(b'"') == 2
}

/// Whether a count of `len` numbers is unlike the other cells. A grid of single digits may well
/// hold such a count, unless its other cells are only 0 and 1.
fn stands_out<'a>(len: usize, mut cells: impl Iterator<Item = &'a Field> + Clone) -> bool {
    if len < 3 {
        return !cells.any(|cell| is_numeric(cell));
    }
    let goes_on_counting = count_from(len as u128, cells.clone());
    let are_digits = cells.clone().all(|cell| matches!(cell[..], [b'0'..=b'9']));
    !goes_on_counting && (!are_digits || cells.all(|cell| is_bit(cell)))
}

fn index(rows: &[Vec<Field>]) -> impl Iterator<Item = &Field> + Clone {
    rows.iter().map(|row| &row[0])
}

/// Whether the fields are `first`, `first + 1` and so on.
fn count_from<'a>(first: u128, fields: impl IntoIterator<Item = &'a Field>) -> bool {
    (0..).zip(fields).all(|(step, field)| integer(field) == Some(first.wrapping_add(step)))
}

/// Whether the fields count up from any number.
fn count_up<'a>(fields: impl Iterator<Item = &'a Field> + Clone) -> bool {
    let first = fields.clone().next().and_then(|first| integer(first));
    first.is_some_and(|first| count_from(first, fields))
}

fn are_distinct<'a>(fields: impl IntoIterator<Item = &'a Field>) -> bool {
    let mut seen = std::collections::HashSet::new();
    fields.into_iter().all(|field| seen.insert(field))
}

fn starts_with_letter(field: &[u8]) -> bool {
    field.first().is_some_and(u8::is_ascii_alphabetic) && !is_numeric(field)
}

fn is_bit(cell: &[u8]) -> bool {
    matches!(cell, [b'0' | b'1'])
}

fn is_name(field: &[u8]) -> bool {
    !field.is_empty() && !is_character(field) && !is_numeric(field)
}
