//! The header row and the index column that pandas and R write around a table.

use super::body::Body;
use super::fields::{Census, Separator, is_character, is_numeric};
use super::plan::Plan;
use crate::hint::hint;
use crate::lines::Line;
use crate::read::number::{Number, integer};
use crate::read::{Header, Options};
use crate::{Result, Setting};
use std::collections::HashSet;

type Field = Vec<u8>;

/// Adds a table's header row and index to its plan. Returns whether it has a header row.
pub fn find_labels(body: &Body<'_>, plan: &mut Plan, options: &Options) -> Result<bool> {
    if !plan.style.is_table() || body.rows.is_empty() {
        return Ok(false);
    }
    let lines = Vec::from_iter(body.rows.iter().take(64).map(|row| row.0));
    let rows = Vec::from_iter(lines.iter().map(|line| fields(body, line)));
    let names = body.titles.last().map(|title| (title, fields(body, title)));
    let is_free = options.header != Some(Header::No);
    let is_csv = plan.style.separator != Separator::Spaces;
    let as_cells = hint![Setting::with("header", "no"), " for cells"];

    let mut heading = None;
    if let Some((title, names)) = names {
        plan.has_index = heads_an_index(title, &names, &rows, &lines);
        if plan.has_index || is_csv && names.len() == rows[0].len() {
            plan.notes.pop();
            heading = Some(title.number);
        }
    }
    let (first, below) = (&rows[0], &rows[1..]);
    let mut cells = &rows[..];
    if heading.is_none() && is_free {
        plan.has_index = heads_an_index(lines[0], first, below, &lines[1..]);
        let is_lettered = is_csv && is_lettered(first, below);
        let is_named = first.iter().any(|field| is_name(field));
        // With an empty corner and other numbers than 0, 1, 2, it may be a row with a missing cell.
        let is_doubtful = plan.has_index
            && first[0].is_empty()
            && first[1..].iter().all(|field| is_numeric(field))
            && !(count_from(0, &first[1..]) && is_numbered(below));
        let is_certain = plan.has_index && !is_doubtful || is_lettered && is_named;
        let is_possible = is_doubtful || is_lettered || is_csv && counts(first, below);
        let is_requested = options.header == Some(Header::Yes);
        let is_numbered = is_csv && !below.is_empty() && count_from(0, first);
        if is_certain || is_requested && (is_possible || is_numbered) {
            plan.skipped = lines[0].number;
            heading = Some(lines[0].number);
            cells = below;
            // The names of the columns set their number no longer.
            let rest = Vec::from_iter(body.rows[1..].iter().map(|row| row.0));
            let rest = Plan::new(&Body::split(&rest, plan.style), None, 0);
            (plan.cols, plan.full, plan.has_comments) = (rest.cols, rest.full, rest.has_comments);
        } else if is_possible {
            let cause =
                "this could be a header row that names the columns, or the first row's cells";
            let fix = hint!["pass ", Setting::with("header", "yes"), " to skip it, or ", as_cells];
            return Err(lines[0].fault(0, cause, fix));
        }
    }
    if let Some(number) = heading {
        let index = if plan.has_index { " and the index column" } else { "" };
        plan.notes.push(format!("skipped the header row on line {number}{index}").into());
    }
    if !is_free || plan.has_index || cells.is_empty() || first.len() < 2 {
        return Ok(heading.is_some());
    }
    let ends = [body.rows[0], body.rows[body.rows.len() - 1]];
    let is_hashed = |row: &&(&Line, Census)| row.0.text.starts_with(b"# ") && row.1.others == 1;
    if let Some((line, _)) = ends.iter().find(is_hashed).filter(|_| body.is_numeric) {
        let fix = hint!["remove it if it is a comment, or pass ", as_cells];
        return Err(line.fault(0, "this could be a comment, or a row", fix));
    }
    let others = cells.iter().flat_map(|row| &row[1..]).filter(|cell| !is_missing(cell));
    let has_names = lines[rows.len() - cells.len()..].iter().all(|line| has_row_name(line));
    if has_names
        && !plan.style.is_quoted
        && are_distinct(index(cells))
        && others.clone().all(|it| is_numeric(it))
    {
        plan.has_index = true;
        plan.notes.push("skipped the row names in the first column".into());
    } else if is_csv && options.header.is_none() && is_index(cells, heading.is_some()) {
        let cause = "the first column could be an index that numbers the rows, or cells";
        let fix = hint!["save the table without its index, or pass ", as_cells];
        return Err(lines[0].fault(0, cause, fix));
    }
    Ok(heading.is_some())
}

/// The first fields of a line, which are enough to tell a heading from a row.
fn fields(body: &Body<'_>, line: &Line) -> Vec<Field> {
    let mut fields = Vec::new();
    _ = body.splitter.split(&line.text, |col, field| {
        fields.extend((col < 1 << 12).then(|| field.to_vec()));
        Ok(())
    });
    // A row of empty fields in quotes has a first cell too.
    fields.resize(fields.len().max(1), Field::new());
    fields
}

/// Whether a line is the header of rows that start with an index.
fn heads_an_index(line: &Line, heading: &[Field], rows: &[Vec<Field>], lines: &[&Line]) -> bool {
    let Some(width) = rows.iter().map(Vec::len).max().filter(|&width| width > 1) else {
        return false;
    };
    let are_names = |fields: &[Field]| fields.iter().all(|field| is_name(field));
    match heading {
        // pandas leaves the corner empty.
        [corner, names @ ..] if heading.len() >= width && corner.is_empty() => {
            names.iter().chain(index(rows)).all(|label| !label.is_empty())
                && are_distinct(names)
                && (is_numbered(rows) || count_from(0, names) || are_names(names))
        }
        // The corner names the index.
        [corner, names @ ..] if heading.len() == width => {
            let is_large = names.len() > 1 && rows.len() > 1;
            is_large && is_numbered(rows) && starts_with_letter(corner) && count_from(0, names)
        }
        // A printed data frame has spaces for a corner.
        [_, _, ..] if line.text.starts_with(b"  ") && rows.len() > 1 => {
            rows.iter().all(|row| row.len() == heading.len() + 1)
                && lines.iter().any(|line| !line.text.starts_with(b" "))
                && are_distinct(heading)
                && are_distinct(index(rows))
        }
        // R leaves the corner out.
        _ => {
            let are_quoted_names = line.text.starts_with(b"\"") && are_names(heading);
            let is_set_off = heading.len() > 1 || line.text.starts_with(b" ");
            let are_labels = is_set_off && count_from(0, heading) || are_quoted_names;
            heading.len() + 1 == width && is_numbered(rows) && are_labels
        }
    }
}

/// Whether a row is like `a,b,c`, over numbers.
fn is_lettered(first: &[Field], below: &[Vec<Field>]) -> bool {
    first.len() > 1
        && first.iter().all(|field| starts_with_letter(field))
        && are_distinct(first)
        && !below.is_empty()
        && below.iter().flatten().all(|cell| cell.is_empty() || is_numeric(cell))
}

/// Whether a row counts its columns.
fn counts(first: &[Field], below: &[Vec<Field>]) -> bool {
    first.len() > 1 && !below.is_empty() && are_labels(first.iter(), below.iter().flatten(), false)
}

/// Whether the first column counts the rows.
fn is_index(rows: &[Vec<Field>], may_start_at_one: bool) -> bool {
    rows.len() > 1
        && are_labels(index(rows), rows.iter().flat_map(|row| &row[1..]), may_start_at_one)
}

/// Whether some fields are a count that the other `cells` are no part of: from 0, or from any
/// number beside only `0` and `1`. A count of two says nothing beside numbers.
fn are_labels<'a>(
    fields: impl Iterator<Item = &'a Field> + Clone,
    cells: impl Iterator<Item = &'a Field> + Clone,
    may_start_at_one: bool,
) -> bool {
    let mut cells = cells.filter(|cell| !is_missing(cell));
    let len = fields.clone().count() as u128;
    let Some(start) = fields.clone().next().and_then(|first| integer(first)) else { return false };
    let is_usual_start = start <= u128::from(may_start_at_one);
    if !count_from(start, fields) {
        false
    } else if len < 3 {
        is_usual_start && cells.clone().next().is_some() && !cells.any(|cell| is_numeric(cell))
    } else if is_usual_start {
        !count_from(len, cells)
    } else {
        cells.all(|cell| matches!(cell[..], [b'0' | b'1']))
    }
}

/// Whether a line starts with a word in quotes, and has no other quotes.
fn has_row_name(line: &Line) -> bool {
    matches!(line.trimmed(), [b'"', first, ..] if first.is_ascii_alphanumeric() || !first.is_ascii())
        && line.count(b'"') == 2
}

fn index(rows: &[Vec<Field>]) -> impl Iterator<Item = &Field> + Clone {
    rows.iter().map(|row| &row[0])
}

fn is_numbered(rows: &[Vec<Field>]) -> bool {
    count_from(0, index(rows)) || count_from(1, index(rows))
}

/// Whether the fields are `first`, `first + 1` and so on.
fn count_from<'a>(first: u128, fields: impl IntoIterator<Item = &'a Field>) -> bool {
    (0..).zip(fields).all(|(step, field)| integer(field) == Some(first.wrapping_add(step)))
}

fn are_distinct<'a>(fields: impl IntoIterator<Item = &'a Field>) -> bool {
    let mut seen = HashSet::new();
    fields.into_iter().all(|field| seen.insert(field))
}

fn starts_with_letter(field: &[u8]) -> bool {
    field.first().is_some_and(u8::is_ascii_alphabetic) && !is_numeric(field)
}

fn is_missing(field: &[u8]) -> bool {
    field.is_empty() || Number::parse(field).is_some_and(Number::is_missing)
}

fn is_name(field: &[u8]) -> bool {
    !field.is_empty() && !is_character(field) && !is_numeric(field)
}
