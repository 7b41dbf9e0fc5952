//! The measures that only a group in a volume has.

use super::outline::add_overlaps;
use super::{Group, Labelling};
use crate::alloc;
use std::iter::zip;

impl Labelling {
    /// The first and the last layer of each group. On a torus too, they are the grid's own.
    pub fn layer_ranges(&self) -> Vec<[u32; 2]> {
        self.totals([u32::MAX, 0], |[front, back], run| {
            *back = self.space.layer_and_row(run.row)[0] as u32;
            *front = u32::min(*front, *back);
        })
    }

    /// Makes each perimeter a surface, by adding the faces towards the layers before and after.
    pub(super) fn add_faces(&self, list: &mut [Group]) {
        let mut covered = alloc::zeroed(self.count + 1);
        let [mut own, mut before] = [Vec::new(), Vec::new()];
        for row in self.space.sides[1]..self.runs.rows {
            self.read_row(row, &mut own);
            self.read_row(row - self.space.sides[1], &mut before);
            add_overlaps(&own, &before, 0, &mut covered);
        }
        for (group, covered) in zip(list, &covered[1..]) {
            group.perimeter += 2 * (group.size - covered);
        }
    }
}
