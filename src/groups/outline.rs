//! The length of an outline, from how often straight lines cross it.

use super::Labelling;
use super::runs::Run;
use crate::grid::Step;
use crate::hint::hint;
use crate::{Error, Result, Setting, alloc};
use std::f64::consts::{FRAC_PI_4, SQRT_2};
use std::iter::zip;

impl Labelling {
    /// The length of each group's outline in cells, by Crofton's formula along rows, columns and both
    /// diagonals. A seam of a torus is no outline. In a volume, it is the sum over the layers.
    pub fn crofton_perimeters(&self) -> Vec<f64> {
        let exits = self.exits([[0, 0, 1], [0, 1, 0], [0, 1, -1], [0, 1, 1]]);
        alloc::collect(exits.into_iter().map(|[right, down, down_left, down_right]| {
            Labelling::crofton_length(right + down, down_left + down_right)
        }))
    }

    /// The same, where a cell has these `sides`.
    pub(super) fn croftons_with(&self, [_, height, width]: [f64; 3]) -> Result<Vec<f64>> {
        if self.is_volume() {
            let cause = "crofton measures the outline of a flat group, and this is a volume";
            return Err(Error::advised(cause, "leave it out; the table has each group's surface"));
        }
        // A reprojected map's two sides often differ in their last digits.
        if (height - width).abs() > 1e-6 * width {
            let area = Setting::with("measure", "area");
            return Err(Error::advised(
                format!("crofton needs square cells, and these are {height} by {width}"),
                hint!["take the outline that ", area, " gives"],
            ));
        }
        Ok(alloc::collect(self.crofton_perimeters().into_iter().map(|cells| cells * width)))
    }

    /// Each group's perimeter, or its surface in a volume, where a cell has these `sides`.
    pub(super) fn outlines(&self, sides: [f64; 3]) -> Vec<f64> {
        let [depth, height, width] = sides;
        let faces = if self.is_volume() {
            [depth * height, depth * width, height * width]
        } else {
            [height, width, 0.0]
        };
        let exits = self.exits([[0, 0, 1], [0, 1, 0], [1, 0, 0]]);
        // A line enters a group as often as it leaves it.
        let outline = |exits: [u64; 3]| {
            zip(exits, faces).map(|(exits, face)| 2.0 * exits as f64 * face).sum()
        };
        alloc::collect(exits.into_iter().map(outline))
    }

    /// For each group and each step, how many of its cells that step leads out of it from.
    fn exits<const N: usize>(&self, steps: [Step; N]) -> Vec<[u64; N]> {
        let steps = steps.map(|step| self.turn.apply(step));
        let mut pairs = steps.map(|_| alloc::zeroed(self.count + 1));
        let [mut own, mut other] = [Vec::new(), Vec::new()];
        for row in 0..self.runs.rows {
            self.read_row(row, &mut own);
            let mut held = None;
            for ([deeper, down, right], pairs) in zip(steps, &mut pairs) {
                let Some(next) = self.space.row_after(row, [deeper, down]) else { continue };
                if next != row && held.replace(next) != Some(next) {
                    self.read_row(next, &mut other);
                }
                self.add_pairs(&own, if next == row { &own } else { &other }, right, pairs);
            }
        }
        let exits =
            |(group, size): (usize, u64)| pairs.each_ref().map(|pairs| size - pairs[group + 1]);
        alloc::collect(self.sizes().into_iter().enumerate().map(exits))
    }

    /// The length of an outline that rows and columns leave `straight` times, and diagonals
    /// `diagonal` times. Each line is followed in one direction.
    pub fn crofton_length(straight: u64, diagonal: u64) -> f64 {
        FRAC_PI_4 * (straight as f64 + diagonal as f64 / SQRT_2)
    }

    /// Counts, for each label, its cells in `own` that have another of its cells in `other`, this
    /// many columns to the `right`.
    fn add_pairs(&self, own: &[(u32, Run)], other: &[(u32, Run)], right: i64, pairs: &mut [u64]) {
        add_overlaps(own, other, right, pairs);
        if self.space.wraps(2) && right != 0 {
            add_overlaps(own, other, right - right.signum() * self.runs.cols as i64, pairs);
        }
    }
}

/// Adds up where runs of one label overlap, once those of `own` have moved `right`.
pub fn add_overlaps(
    mut own: &[(u32, Run)],
    mut other: &[(u32, Run)],
    right: i64,
    overlaps: &mut [u64],
) {
    while let ([(label, run), ..], [(other_label, other_run), ..]) = (own, other) {
        let end = run.cols.end as i64 + right;
        let other_end = other_run.cols.end as i64;
        if label == other_label {
            let start = (run.cols.start as i64 + right).max(other_run.cols.start as i64);
            overlaps[*label as usize] += (end.min(other_end) - start).max(0) as u64;
        }
        if end < other_end {
            own = &own[1..];
        } else {
            other = &other[1..];
        }
    }
}
