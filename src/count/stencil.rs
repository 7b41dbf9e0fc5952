//! A neighbourhood or a kernel as weighted rectangles, for sums of floats.

use super::{Neighbourhood, Shape};
use crate::grid::Space;
use crate::{Edge, Error, Result, alloc};
use std::ops::Range;

/// Rows of one layer that have the same weights. All places are counted from the middle cell.
#[derive(Clone, Debug)]
pub struct Strip {
    pub layer: i64,
    pub rows: Range<i64>,
    pub windows: Vec<Window>,
}

impl Strip {
    /// For a cell in this row: the first row of the strip's layer, and its rows there, if it has any.
    pub fn rows_around(&self, row: usize, space: Space) -> Option<(usize, Range<i64>)> {
        let own = space.layer_and_row(row)[1];
        let top = space.row_after(row - own, [self.layer, 0])?;
        let mut rows = own as i64 + self.rows.start..own as i64 + self.rows.end;
        if !space.wraps(1) {
            rows = rows.start.max(0)..rows.end.min(space.sides[1] as i64);
        }
        (!rows.is_empty()).then_some((top, rows))
    }
}

/// Columns that have the same weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    pub cols: Range<i64>,
    pub weight: f64,
}

/// The strips of a neighbourhood, as far as they can meet the grid.
pub fn strips(near: Neighbourhood, space: Space) -> Result<Vec<Strip>> {
    /// A torus repeats its rows, so there the grid does not limit their number.
    const MOST: usize = 1 << 20;
    let within = |radius: u32, axis: usize| {
        let most = if space.wraps(axis) { i64::MAX } else { space.sides[axis] as i64 - 1 };
        i64::from(radius).min(most)
    };
    let mut all = Vec::new();
    let layers = within(near.layers(), 0);
    for layer in -layers..=layers {
        let section = near.section(layer.unsigned_abs() as u32);
        let (rows, cols) = (within(section.radii().0, 1), i64::from(section.radii().1));
        let half_width = |down: i64| match section.shape() {
            Shape::Square => cols,
            Shape::Cross if down == 0 => cols,
            Shape::Cross => 0,
            Shape::Diamond => cols - down.abs(),
            Shape::Disc => section.half_chord(down.unsigned_abs()) as i64,
        };
        let has_gap = layer == 0 && !near.has_self();
        let mut down = -rows;
        while down <= rows {
            let half = half_width(down);
            let end = match section.shape() {
                Shape::Square if !has_gap => rows + 1,
                _ if down == 0 => 1,
                Shape::Square | Shape::Cross if down < 0 => 0,
                Shape::Square | Shape::Cross => rows + 1,
                _ => (down + 1..=rows)
                    .find(|&next| next == 0 || half_width(next) != half)
                    .unwrap_or(rows + 1),
            };
            let spans = if has_gap && down == 0 {
                [-half..0, 1..half + 1]
            } else {
                [-half..half + 1, 0..0]
            };
            for (rows, laps) in folded(down..end, space.edges[1], space.sides[1]) {
                let spans = spans
                    .iter()
                    .flat_map(|span| folded(span.clone(), space.edges[2], space.cols()));
                let windows =
                    spans.map(|(cols, times)| Window { cols, weight: laps * times }).collect();
                alloc::push(&mut all, Strip { layer, rows, windows });
            }
            if all.len() > MOST {
                return Err(Error::too_large(
                    "for fractions, a neighbourhood has at most 2^20 rows",
                ));
            }
            down = end;
        }
    }
    Ok(all)
}

/// The same places along an axis as ranges that are no longer than it needs, each with the number
/// of times that it counts.
fn folded(range: Range<i64>, edge: Edge, side: usize) -> Vec<(Range<i64>, f64)> {
    let side = side.max(1) as i64;
    let (len, start) = (range.end - range.start, range.start % side);
    let mut parts = match edge {
        Edge::Bounded => vec![(range.start.max(1 - side)..range.end.min(side), 1.0)],
        Edge::Wrap => vec![(0..side, (len / side) as f64), (start..start + len % side, 1.0)],
    };
    parts.retain(|(range, times)| !range.is_empty() && *times > 0.0);
    parts
}
