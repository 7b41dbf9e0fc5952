//! One group for each value, made of the connected patches that have it.

use super::{Cell, Labelling, Patches};
use crate::{GridView, Value, alloc};

impl Labelling {
    /// What each group is made of, if the groups are [by value](super::Query::by_value).
    pub fn patches(&self) -> Option<&[Patches]> {
        self.patches.as_deref()
    }

    /// Makes one group of all whose cells have the same `value`, and numbers them by rising value.
    pub(super) fn merge_by_value<T: Cell>(
        &mut self,
        grid: GridView<'_, T>,
        value: impl Fn(T) -> Value,
    ) {
        let found = self.totals((T::default(), 0), |(cell, size), run| {
            *cell = grid.cells()[self.index(run.row, run.cols.start)];
            *size += run.cols.len() as u64;
        });
        let mut values = alloc::collect(found.iter().map(|&(cell, _)| value(cell)));
        values.sort_unstable();
        values.dedup();

        let mut patches = alloc::collect(values.iter().map(|_| Patches::default()));
        let mut renumbered = alloc::zeroed(found.len() + 1);
        for (label, (cell, size)) in renumbered[1..].iter_mut().zip(found) {
            let rank = values.partition_point(|&lower| lower < value(cell));
            patches[rank].count += 1;
            patches[rank].largest = patches[rank].largest.max(size);
            *label = rank as u32 + 1;
        }
        self.renumber(&renumbered, values.len());
        self.patches = Some(patches);
    }
}
