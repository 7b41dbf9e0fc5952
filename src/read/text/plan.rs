//! How to read a text: plain data, which is decided once from its first lines.

use super::body::Body;
use super::fields::{Style, Width};
use super::sample::skipped_title;
use super::size::Size;
use crate::Hint;
use crate::lines::Line;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Plan {
    /// The number of the last line above the rows.
    pub skipped: u64,
    pub size: Option<Size>,
    pub style: Style,
    /// The fields that a row gives, with its index.
    pub cols: usize,
    /// The width of a row whose last cell is not missing.
    pub full: Width,
    /// The white space before rows whose cells stand side by side.
    pub indent: usize,
    /// Whether the first field of a row is its number or name, and no cell.
    pub has_index: bool,
    /// Whether `# ` may start a comment.
    pub has_comments: bool,
    /// Whether a closing fence ends the rows.
    pub is_fenced: bool,
    /// A line that holds all the rows, and where each is.
    pub paste: Option<(Line, Vec<Range<usize>>)>,
    pub notes: Vec<Hint>,
}

impl Plan {
    /// The plan for a body under the line number `above`, which is the end of the size if there is one.
    pub fn new(body: &Body<'_>, size: Option<Size>, above: u64) -> Plan {
        let widths = body.rows.iter().map(|row| row.1.width);
        let total = widths.clone().next().map_or(0, |first| first.total);
        let like_first = widths.clone().filter(|width| width.total == total);
        let mut filled = like_first.map(|width| width.filled).max().unwrap_or(0);
        // Separators at the end of only some rows, as Tiled writes them, make no column.
        let mut cols = if body.all(|row| row.width.total == total) { total } else { filled };
        if let Some(size) = &size {
            cols = usize::try_from(size.cols).unwrap_or(usize::MAX);
            filled = cols;
        }
        Plan {
            skipped: body.titles.last().map_or(above, |title| title.number),
            size,
            style: body.style(),
            cols,
            full: Width { leading: 0, filled, total },
            indent: body.rows.first().map_or(0, |row| body.style().offset(&row.0.text, 0)),
            has_index: false,
            has_comments: body.is_numeric,
            is_fenced: false,
            paste: None,
            notes: body.titles.iter().map(|title| skipped_title(title)).collect(),
        }
    }

    /// Whether a line is as wide as a row. Its last cells may be missing if it has all its separators.
    pub fn is_row(&self, width: Width) -> bool {
        width.filled == self.full.filled
            || width.total == self.full.total && (width.filled..=width.total).contains(&self.cols)
    }

    pub fn fits(&self, body: &Body<'_>) -> bool {
        body.all(|row| self.is_row(row.width))
    }
}
