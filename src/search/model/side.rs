//! All that a column needs to know of the columns on one side of it.

use super::pieces::{Column, runs};
use crate::search::simd::set_bits;

/// One colour's groups, seen from the next column. Each takes at least two of its 64 rows.
#[derive(Clone, Copy, Default)]
pub struct Side {
    pub open: usize,
    /// The rows in which each open group touches the next column.
    pub rows: [u64; 32],
    pub sizes: [u32; 32],
    pub largest: u32,
}

impl Side {
    pub fn open_rows(&self) -> &[u64] {
        &self.rows[..self.open]
    }

    /// The blocks in the open groups that touch any of these rows.
    #[inline(always)]
    pub fn blocks_touching(&self, rows: u64) -> u32 {
        /// Nearly every side has no more groups, and a fixed number needs no branches.
        const USUAL: usize = 8;
        let size = |group: usize| self.sizes[group] * u32::from(self.rows[group] & rows != 0);
        (0..USUAL).map(size).sum::<u32>() + (USUAL..self.open).map(size).sum::<u32>()
    }

    /// The largest group once this side meets one that faces it.
    #[inline(always)]
    pub fn largest_with(&self, facing: &Side) -> u32 {
        let mut largest = self.largest.max(facing.largest);
        self.join(facing, |size| largest = largest.max(size));
        largest
    }

    /// Calls `visit` with the size of each group at the cut between this side and one that faces it.
    #[inline(always)]
    pub fn join(&self, facing: &Side, mut visit: impl FnMut(u32)) {
        // The facing groups, each with all that has joined it so far.
        let Side { open, mut rows, mut sizes, .. } = *facing;
        let (rows, sizes) = (&mut rows[..open], &mut sizes[..open]);
        for (&own_rows, &own_size) in self.open_rows().iter().zip(&self.sizes) {
            let (mut union, mut size, mut keeper) = (0, own_size, None);
            for other in 0..rows.len() {
                if rows[other] & own_rows != 0 {
                    union |= std::mem::take(&mut rows[other]);
                    size += sizes[other];
                    keeper = Some(other);
                }
            }
            match keeper {
                Some(keeper) => (rows[keeper], sizes[keeper]) = (union, size),
                None => visit(size),
            }
        }
        for (_, size) in rows.iter().zip(sizes).filter(|(rows, _)| **rows != 0) {
            visit(*size);
        }
    }

    /// Makes `next` the view from one column further on. Groups that end go to `close`.
    #[inline(always)]
    pub fn extend(&self, cells: u64, next: &mut Side, mut close: impl FnMut(u32)) {
        // For each new group, the set of old ones that it continues.
        let mut continues = [0u32; 32];
        let (mut continued, mut open) = (0, 0);
        for mut rows in runs(cells) {
            let touches = |set, &old: &u64| set << 1 | u32::from(old & rows != 0);
            let mut touched = self.rows[..self.open].iter().rev().fold(0, touches);
            if touched & continued != 0 {
                for other in (0..open).rev() {
                    if continues[other] & touched != 0 {
                        touched |= continues[other];
                        rows |= next.rows[other];
                        open -= 1;
                        (continues[other], next.rows[other]) = (continues[open], next.rows[open]);
                    }
                }
            }
            (continues[open], next.rows[open]) = (touched, rows);
            continued |= touched;
            open += 1;
        }
        (next.open, next.largest) = (open, self.largest);
        for (group, &continues) in continues.iter().enumerate().take(open) {
            let old: u32 = set_bits(u64::from(continues)).map(|old| self.sizes[old % 32]).sum();
            next.sizes[group] = old + next.rows[group].count_ones();
            next.largest = next.largest.max(next.sizes[group]);
        }
        for old in set_bits(((1 << self.open) - 1) & !u64::from(continued)) {
            close(self.sizes[old]);
        }
    }
}

/// The exact score of a landed board. The size of every group goes to `visit`.
#[inline(always)]
pub fn score_groups(landed: &[Column], mut visit: impl FnMut(u32)) -> u32 {
    let mut score = 0;
    for colour in 0..2 {
        let [mut side, mut next] = [&mut Side::default(), &mut Side::default()];
        for cells in landed.iter().map(|column| column[colour]).chain([0]) {
            side.extend(cells, next, &mut visit);
            std::mem::swap(&mut side, &mut next);
        }
        score += side.largest;
    }
    score
}

pub fn score(landed: &[Column]) -> u32 {
    score_groups(landed, |_| {})
}
