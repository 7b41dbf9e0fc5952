//! The length of an outline by Crofton's formula, from how often straight lines cross it.

use super::Labelling;
use super::runs::Run;
use crate::alloc;
use std::f64::consts::{FRAC_PI_4, SQRT_2};

impl Labelling {
    /// The length of each group's outline, estimated along rows, columns and both diagonals. A seam
    /// of a torus is no outline. In a volume, it is the sum over the layers.
    pub fn crofton_perimeters(&self) -> Vec<f64> {
        // A line leaves a group at each of its cells whose next cell is not in the group too.
        let mut straight_pairs = alloc::zeroed(self.count + 1);
        let mut diagonal_pairs = alloc::zeroed(self.count + 1);
        let [mut own, mut below] = [Vec::new(), Vec::new()];
        for row in 0..self.runs.rows {
            self.read_row(row, &mut own);
            self.add_pairs(&own, &own, 1, &mut straight_pairs);
            if let Some(next) = self.space.row_after(row, [0, 1]) {
                self.read_row(next, &mut below);
                self.add_pairs(&own, &below, 0, &mut straight_pairs);
                self.add_pairs(&own, &below, -1, &mut diagonal_pairs);
                self.add_pairs(&own, &below, 1, &mut diagonal_pairs);
            }
        }
        alloc::collect(self.sizes().into_iter().enumerate().map(|(group, size)| {
            let exits = |pairs: &[u64]| 2 * size - pairs[group + 1];
            Labelling::crofton_length(exits(&straight_pairs), exits(&diagonal_pairs))
        }))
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
