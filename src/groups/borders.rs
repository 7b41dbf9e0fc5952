//! Which groups may go on where the grid does not show them.

use super::Labelling;
use crate::{BitGrid, Neighbours};

impl Labelling {
    /// Whether each group touches a bounded edge.
    pub(super) fn at_edge(&self) -> Vec<bool> {
        let space = self.space;
        let [layers, rows, cols] = space.sides;
        let layers_end = space.is_volume && !space.wraps(0);
        let [rows_end, cols_end] = [1, 2].map(|axis| !space.wraps(axis));
        self.totals(false, |touches, run| {
            let [layer, row] = space.layer_and_row(run.row);
            *touches |= layers_end & ((layer == 0) | (layer + 1 == layers));
            *touches |= rows_end & ((row == 0) | (row + 1 == rows));
            *touches |= cols_end & ((run.cols.start == 0) | (run.cols.end == cols));
        })
    }

    /// Whether each group has a missing cell among its cells' neighbours, if any cell is missing.
    pub(super) fn at_missing(&self, neighbours: Neighbours) -> Option<Vec<bool>> {
        let missing = self.meaning.missing.as_deref()?;
        let (space, cols) = (self.space, self.runs.cols);
        let turned = (!self.turn.is_none()).then(|| self.turn.bits(missing));
        let missing = turned.as_ref().unwrap_or(missing);
        // Each stretch of missing cells is moved by each step, which marks all that touch it.
        let mut near = BitGrid::new(self.runs.rows, cols);
        let steps = space.steps(neighbours.axes());
        for row in 0..self.runs.rows {
            for stretch in missing.runs(row) {
                for &[deeper, down, right] in &steps {
                    let Some(row) = space.row_after(row, [deeper, down]) else { continue };
                    let (first, end) = (stretch.start as i64 + right, stretch.end as i64 + right);
                    near.set_run(row, first.max(0) as usize..(end as usize).min(cols));
                    for col in [first, end - 1] {
                        if let Some(col) = space.edges[2].resolve(col, cols) {
                            near.set(row, col, true);
                        }
                    }
                }
            }
        }
        Some(self.totals(false, |touches, mut run| {
            *touches = *touches || run.cols.any(|col| near.get(run.row, col));
        }))
    }
}
