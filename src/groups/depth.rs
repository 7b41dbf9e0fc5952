//! The measures that only a group in a volume has.

use super::outline::add_overlaps;
use super::{Group, Labelling};
use crate::alloc;
use std::iter::zip;

impl Labelling {
    /// The first and the last layer of each group. On a torus too, they are the grid's own.
    pub fn layer_ranges(&self) -> Vec<[u32; 2]> {
        alloc::collect(self.boxes().iter().map(|[first, last]| [first[0], last[0]]))
    }

    /// The first and the last layer, row and column of each group, in the grid's own axes.
    pub(super) fn boxes(&self) -> Vec<[[u32; 3]; 2]> {
        let mut boxes = self.totals([[u32::MAX; 3], [0; 3]], |[first, last], run| {
            let [layer, row] = self.space.layer_and_row(run.row).map(|index| index as u32);
            *first = [first[0].min(layer), first[1].min(row), first[2].min(run.cols.start as u32)];
            *last = [layer, last[1].max(row), last[2].max(run.cols.end as u32 - 1)];
        });
        for corners in &mut boxes {
            *corners = corners.map(|corner| self.in_grid_order(corner));
        }
        boxes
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
