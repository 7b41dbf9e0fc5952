//! The 3×3 square on a small grid, where starting each row would cost more than counting it.
//!
//! The grid is counted as one long row, and the cells at the ends of its rows are then corrected.

use crate::cpu::{self, vectorised};
use crate::{Axes, Edge, GridView};
use std::iter::zip;

/// Whether a grid is small enough. Tests send some tiny grids each way.
pub fn suits(cells: usize) -> bool {
    if cfg!(test) { cells % 5 == 1 || cells % 5 == 2 } else { (1..=1 << 16).contains(&cells) }
}

pub fn count(marks: GridView<'_, u8>, has_self: bool, edges: Axes<Edge>, counts: &mut [u8]) {
    let (cells, cols, len) = (marks.cells(), marks.cols(), counts.len());
    // The marks among each cell and those above and below it, between two zeros.
    let mut padded = vec![0; len + 2];
    vectorised!(cpu::level(), _ => {
        let columns = &mut padded[1..=len];
        add(columns, cells);
        add(&mut columns[cols..], cells);
        add(columns, &cells[cols..]);
        if edges.rows == Edge::Wrap {
            add(columns, &cells[len - cols..]);
            add(&mut columns[len - cols..], cells);
        }
        let left_out = u8::from(!has_self);
        for ((count, &cell), (&left, (&own, &right))) in zip(zip(&mut *counts, cells), zip(&padded, zip(&padded[1..], &padded[2..]))) {
            *count = left + own + right - cell.min(left_out);
        }
    });
    let wraps = u8::from(edges.cols == Edge::Wrap);
    for (counts, columns) in
        zip(counts.chunks_exact_mut(cols), padded.windows(cols + 2).step_by(cols))
    {
        counts[0] = counts[0] - columns[0] + wraps * columns[cols];
        counts[cols - 1] = counts[cols - 1] - columns[cols + 1] + wraps * columns[1];
    }
}

#[inline(always)]
fn add(columns: &mut [u8], cells: &[u8]) {
    for (column, &cell) in zip(columns, cells) {
        *column += cell.min(1);
    }
}
