//! What the command asks of a query, beside its results.

use super::{Query, Selection};
use crate::AnyGrid;

/// The cells of a path that get a `*`. A start or goal that was named by its value keeps that.
pub fn marked<'p>(
    query: &Query,
    grid: &AnyGrid<'_>,
    path: &'p [(usize, usize)],
) -> &'p [(usize, usize)] {
    let shows = |end: Option<&(usize, usize)>, selection: &Selection| {
        usize::from(end.is_some_and(|&(row, col)| selection.values.contains(&grid.value(row, col))))
    };
    let range = shows(path.first(), &query.start)..path.len() - shows(path.last(), &query.goal);
    path.get(range).unwrap_or_default()
}
