//! Sizes, perimeters and boxes, added up run by run.

use super::word::{Word, set_bits};
use super::{Cell, Group, Labelling};
use crate::cpu::{self, vectorised};
use crate::{GridView, alloc};
use fearless_simd::{mask8x64, prelude::*, u8x64};
use std::hint::select_unpredictable;
use std::iter::zip;

/// `convert` gives a group's `cell`.
pub fn measure<T: Cell>(
    grid: GridView<'_, T>,
    labelling: &Labelling,
    convert: impl Fn(T) -> u64,
) -> Vec<Group> {
    let (runs, mut labels, count) = (&labelling.runs, &labelling.labels[..], labelling.count);
    if count == 0 {
        return Vec::new();
    }
    let (cell, top, left) = (0, u32::MAX, u32::MAX);
    let unseen = Group { cell, size: 0, perimeter: 0, top, left, bottom: 0, right: 0 };
    let (mut list, mut spans) = (alloc::with_capacity(count), Spans::new(runs.cols));
    for row in 0..runs.rows {
        let own;
        (own, labels) = labels.split_at(spans.read(runs.row(row)));
        let (cells, highest) = (&grid.cells()[row * runs.cols..], highest_of(own));
        // The list grows just ahead of its use, so new groups are still in the cache.
        list.resize(list.len().max(highest as usize), unseen);
        let list = &mut list[..];
        let row = labelling.space.layer_and_row(row)[1] as u32;
        let shared = zip(&spans.shared_before, &spans.shared_before[1..]);
        for ((&label, (&first, &last)), (before, after)) in
            zip(zip(own, zip(&spans.first, &spans.last)), shared)
        {
            let Some(group) = list.get_mut((label as usize).wrapping_sub(1)) else { continue };
            let len = u64::from(last - first) + 1;
            group.cell =
                select_unpredictable(group.size == 0, convert(cells[first as usize]), group.cell);
            group.size += len;
            group.perimeter += 2 * (len + 1 - u64::from(after - before));
            (group.top, group.bottom) = (group.top.min(row), group.bottom.max(row));
            (group.left, group.right) = (group.left.min(first), group.right.max(last));
        }
    }
    if labelling.is_volume() {
        labelling.add_faces(&mut list);
    }
    for contact in labelling.seams.iter().filter(|contact| contact.shares_a_side) {
        let label = labelling.labels[contact.parts[0] as usize] as usize;
        if let Some(group) = list.get_mut(label.wrapping_sub(1)) {
            group.perimeter -= 2;
        }
    }
    // On a turned grid, only the sizes and the perimeters are right so far.
    if !labelling.turn.is_none() {
        for (group, (first, corners)) in
            zip(&mut list, zip(labelling.first_cells(), labelling.boxes()))
        {
            group.cell = convert(grid.cells()[first]);
            [[_, group.top, group.left], [_, group.bottom, group.right]] = corners;
        }
    }
    list
}

fn highest_of(labels: &[u32]) -> u32 {
    vectorised!(cpu::level(), _ => labels.iter().fold(0, |highest, &label| label.max(highest)))
}

/// A word with no more starts and ends of runs is read quicker one by one than as a vector.
const FEW_ENDS: u32 = 6;

/// The runs of one row.
struct Spans {
    first: Vec<u32>,
    last: Vec<u32>,
    /// The cells before each run that are like the cell above, and then those of the whole row.
    shared_before: Vec<u32>,
}

impl Spans {
    fn new(cols: usize) -> Spans {
        let room = || alloc::zeroed(cols + 64);
        Spans { first: room(), last: room(), shared_before: room() }
    }

    /// Returns the number of runs.
    fn read(&mut self, words: &[Word]) -> usize {
        vectorised!(cpu::level(), simd => self.read_with(simd, words))
    }

    #[inline(always)]
    fn read_with<S: Simd>(&mut self, simd: S, words: &[Word]) -> usize {
        let (columns, zero) = (u8x64::from_fn(simd, |col| col as u8), u8x64::splat(simd, 0));
        let (mut started, mut ended, mut shared) = (0, 0, 0);
        for (index, word) in words.iter().enumerate() {
            let (base, ends) = (64 * index as u32, word.ends(words.get(index + 1)));
            if (word.starts | ends).count_ones() <= FEW_ENDS {
                for (run, bit) in zip(started.., set_bits(word.starts)) {
                    self.first[run] = base + bit;
                    self.shared_before[run] =
                        shared + (word.like_above & ((1 << bit) - 1)).count_ones();
                }
                for (run, bit) in zip(ended.., set_bits(ends)) {
                    self.last[run] = base + bit;
                }
            } else {
                let like =
                    mask8x64::from_bitmask(simd, word.like_above << 1).select(zero + 1, zero);
                pick(columns, word.starts, base, &mut self.first[started..]);
                pick(
                    cpu::prefix_sums(like),
                    word.starts,
                    shared,
                    &mut self.shared_before[started..],
                );
                pick(columns, ends, base, &mut self.last[ended..]);
            }
            started += word.starts.count_ones() as usize;
            ended += ends.count_ones() as usize;
            shared += word.like_above.count_ones();
        }
        self.shared_before[started] = shared;
        started
    }
}

/// Writes `base` plus each of the `chosen` lanes, and then some that mean nothing.
#[inline(always)]
fn pick<S: Simd>(lanes: u8x64<S>, chosen: u64, base: u32, picked: &mut [u32]) {
    let lanes = lanes.compress(mask8x64::from_bitmask(lanes.simd, chosen)).to_array();
    widen(&lanes[..32], base, &mut picked[..32]);
    // A word has more runs than that only where groups of different values touch.
    if chosen.count_ones() > 32 {
        widen(&lanes[32..], base, &mut picked[32..64]);
    }
}

#[inline(always)]
fn widen(lanes: &[u8], base: u32, wide: &mut [u32]) {
    for (wide, &lane) in zip(wide, lanes) {
        *wide = base.wrapping_add(lane.into());
    }
}
