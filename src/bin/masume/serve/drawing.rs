//! A click on the page's grid, as a change to one cell of its text.

use super::grids;
use super::reply::Reply;
use crate::failure::{Failure, Outcome};
use crate::input::Source;
use crate::limit::Limit;
use masume::{AnyGrid, Kind};
use serde::Deserialize;
use serde_json::json;
use std::ops::Range;

/// The search for a cell gives up after this many parts of the text in a row that are no cell.
const MOST_MISSES: usize = 200;

#[derive(Deserialize)]
pub struct Click {
    #[serde(flatten)]
    grid: grids::Request,
    row: usize,
    col: usize,
    pen: String,
    /// What takes the place of the pen's mark.
    eraser: String,
}

/// Puts the pen's mark in a cell, or takes it out. The rest of the text stays as it is.
pub fn draw(click: Click, limit: &Limit) -> Outcome<Reply> {
    let Click { grid: request, row, col, pen, eraser } = click;
    let name = request.text.source("grid")?.name;
    let read = |text: &str| -> Outcome<AnyGrid<'static>> {
        Ok(request.open(&Source::sent("grid", &name, text.as_bytes()))?.into_grid()?)
    };
    let text = request.text.text().unwrap_or_default();
    let grid = read(text)?;
    if row >= grid.rows() || col >= grid.cols() {
        return Err(Failure::new("the grid no longer has that cell"));
    }
    let (pen, at) = (checked(&pen, grid.kind())?, row * grid.cols() + col);
    let erases = cell(&grid, at).as_ref() == Some(&pen);
    let new = if erases { eraser } else { pen };

    // Only the reader knows which part of a text is which cell. So a part is replaced, and the cell
    // that then differs tells how many parts, at least, the wanted one lies before it.
    for parts in [words(text), characters(text)] {
        let (mut next, mut misses) = (parts.len().checked_sub(grid.rows() * grid.cols() - at), 0);
        while let Some(index) = next
            && misses < MOST_MISSES
            && limit.check().is_continue()
        {
            let Range { start, end } = parts[index];
            next = index.checked_sub(1);
            if text[start..end] == new {
                continue;
            }
            misses += 1;
            let drawn = [&text[..start], &new, &text[end..]].concat();
            let Ok(after) = read(&drawn) else { continue };
            match only_change(&grid, &after) {
                Some(later) if later > at => (next, misses) = (index.checked_sub(later - at), 0),
                Some(own) if own == at && (erases || cell(&after, at).as_ref() == Some(&new)) => {
                    return Ok(Reply::Json(json!({ "text": drawn, "covered": text[start..end] })));
                }
                Some(_) => break,
                None => {}
            }
        }
    }
    Err(Failure::new("this grid's form has no place for that mark; edit it as text"))
}

/// The pen as the grid would spell it.
fn checked(pen: &str, kind: Kind) -> Outcome<String> {
    let value = match (kind, pen.as_bytes()) {
        (Kind::Characters, &[cell @ b' '..=b'~']) => Ok(cell.into()),
        (Kind::Characters, _) => Err("the pen needs one printable ASCII character"),
        _ => pen.trim().parse().map_err(|_| "among numbers, the pen needs a whole number"),
    };
    value.map(|value| kind.show(value)).map_err(|cause| Failure::new(cause).about("pen"))
}

/// The cell with this index in reading order, unless it is missing.
fn cell(grid: &AnyGrid<'_>, at: usize) -> Option<String> {
    let (row, col) = (at / grid.cols(), at % grid.cols());
    (!grid.is_missing(row, col)).then(|| grid.spelled(row, col))
}

fn only_change(before: &AnyGrid<'_>, after: &AnyGrid<'_>) -> Option<usize> {
    let cells = (before.shape() == after.shape()).then(|| 0..before.rows() * before.cols())?;
    let mut changes = cells.filter(|&at| cell(before, at) != cell(after, at));
    changes.next().filter(|_| changes.next().is_none())
}

/// The parts that may be the cells of a table or a list.
fn words(text: &str) -> Vec<Range<usize>> {
    let (mut words, mut start) = (Vec::new(), 0);
    for word in text.split(|c: char| c.is_ascii_whitespace() || ",;[]()'\"".contains(c)) {
        let before = text[..start].chars().next_back().unwrap_or('\n');
        let after = text[start..].chars().next().unwrap_or('\n');
        let is_empty_field = ",;\t\n ".contains(before) && ",;\t\r\n".contains(after);
        if !word.is_empty() || is_empty_field || [before, after] == ['"'; 2] {
            words.push(start..start + word.len());
        }
        start += word.len() + 1;
    }
    words
}

/// The parts that may be the cells of rows without separators.
fn characters(text: &str) -> Vec<Range<usize>> {
    text.match_indices(|c| matches!(c, ' '..='~')).map(|(at, _)| at..at + 1).collect()
}
