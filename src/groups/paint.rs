//! From the labels of runs to the labels of cells. One byte shuffle writes the labels of four cells,
//! or of sixteen where vectors are that wide.

use super::Cell;
use super::runs::Runs;
use super::word::{Word, set_bits};
use crate::cpu::{self, vectorised};
use fearless_simd::{mask8x64, mask32x16, prelude::*, u8x16, u8x64, u32x4, u32x16};
use std::iter::zip;

/// The unused labels that must follow the last run's.
pub const PADDING: usize = 16;

/// For four cells' `starts` and then their `members`: the bytes that each cell takes from the
/// labels of the runs that they touch. An index past those gives zero.
static SHUFFLES: [[u8; 16]; 256] = {
    let mut shuffles = [[0x80; 16]; 256];
    let mut at: usize = 0;
    while at < 256 * 16 {
        let (key, cell, byte) = (at / 16, at / 4 % 4, at % 4);
        let (starts, members) = (key % 16, key / 16);
        let runs = ((starts | members & 1) & ((2 << cell) - 1)).count_ones() as usize;
        if members >> cell & 1 == 1 && runs > 0 {
            shuffles[key][at % 16] = (4 * (runs - 1) + byte) as u8;
        }
        at += 1;
    }
    shuffles
};

/// What the memory holds beforehand.
#[derive(Clone, Copy, PartialEq)]
pub enum Canvas {
    Zeroed,
    Used,
}

/// Writes the label of each cell's run, or 0.
pub fn labels(runs: &Runs, labels: &[u32], cells: &mut [u32], canvas: Canvas) {
    let (level, band) = (cpu::level(), cpu::band_rows(runs.rows, runs.cols));
    cpu::for_each(cells.chunks_mut((band * runs.cols).max(1)), |index, cells| {
        vectorised!(level, simd => for (row, start) in zip(index * band.., (0..cells.len()).step_by(runs.cols)) {
            paint_row(simd, runs.row(row), labels, &mut cells[start..], runs.cols, canvas);
        });
    });
}

/// Copies the cells of the runs that have a label, and writes `blank` for the others.
pub fn kept<T: Cell>(runs: &Runs, labels: &[u32], cells: &[T], blank: T, kept: &mut [T]) {
    let rows = zip(cells.chunks(runs.cols.max(1)), kept.chunks_mut(runs.cols.max(1))).enumerate();
    vectorised!(cpu::level(), simd => for (row, (cells, kept)) in rows {
        let mut continues_dropped = false;
        for (word, (cells, kept)) in zip(runs.row(row), zip(cells.chunks(64), kept.chunks_mut(64))) {
            let mut dropped = word.members & !word.starts & u64::from(continues_dropped);
            for (bit, &label) in zip(set_bits(word.starts), &labels[word.runs_before as usize..]) {
                dropped |= u64::from(label == 0) << bit;
            }
            // A carry from the second cell of each dropped run goes through the rest of it.
            let inner = word.members & !word.starts;
            dropped |= inner & !inner.wrapping_add(dropped << 1 & inner);
            continues_dropped = dropped >> 63 == 1;
            T::select(simd, word.members & !dropped, cells, blank, kept);
        }
    });
}

/// `cells` go on past the row's `cols`, and those may become zeros.
#[inline(always)]
fn paint_row<S: Simd>(
    simd: S,
    words: &[Word],
    labels: &[u32],
    cells: &mut [u32],
    cols: usize,
    canvas: Canvas,
) {
    let (whole, rest) = cells.split_at_mut(cols / 64 * 64);
    for (word, cells) in zip(words, whole.as_chunks_mut::<64>().0) {
        // Most of a real mask is far from any outline.
        match (word.members, word.starts) {
            (0, _) if canvas == Canvas::Zeroed => {}
            (0, _) => cells.fill(0),
            (u64::MAX, 0) => cells.fill(labels[word.runs_before as usize - 1]),
            (members, _) if canvas == Canvas::Zeroed && members.count_ones() <= 2 => {
                for bit in [members.trailing_zeros(), members.ilog2()] {
                    cells[bit as usize % 64] = labels[word.runs_to(bit) as usize - 1];
                }
            }
            _ => paint_word(simd, word, labels, cells),
        }
    }
    let (Some(word), len) = (words.get(cols / 64), cols % 64) else { return };
    if let Some(cells) = rest.get_mut(..len.next_multiple_of(16)) {
        paint_word(simd, word, labels, cells);
    } else {
        let mut cells = [0; 64];
        paint_word(simd, word, labels, &mut cells);
        rest[..len].copy_from_slice(&cells[..len]);
    }
}

/// Paints the word's first cells. Their number is a multiple of 16.
#[inline(always)]
fn paint_word<S: Simd>(simd: S, word: &Word, labels: &[u32], cells: &mut [u32]) {
    if size_of::<S::u8s>() == 64 {
        return paint_wide(simd, word, labels, cells);
    }
    if (word.starts | word.members & 1).count_ones() <= 2 {
        return paint_two_runs(word, labels, cells);
    }
    let Word { mut starts, mut members, runs_before, .. } = *word;
    let mut runs = runs_before as usize;
    for cells in cells.as_chunks_mut::<4>().0 {
        let continued = (members & !starts & 1) as usize;
        let nearby = u32x4::from_slice(simd, &labels[runs - continued..][..4]);
        let shuffle = &SHUFFLES[(starts & 15 | (members & 15) << 4) as usize];
        nearby.swizzle_dyn_precise(u8x16::from_slice(simd, shuffle)).store_slice(cells);
        runs += (starts & 15).count_ones() as usize;
        (starts, members) = (starts >> 4, members >> 4);
    }
}

/// Most words of a smooth mask have at most two runs, and need no shuffle.
#[inline(always)]
fn paint_two_runs(word: &Word, labels: &[u32], cells: &mut [u32]) {
    let first = word.runs_before as usize - (word.members & !word.starts & 1) as usize;
    let [left, right] = [labels[first], labels[first + 1]];
    let begins = word.starts | word.members & 1;
    let second = (begins & begins.wrapping_sub(1)).trailing_zeros() as i32;
    for (part, cells) in cells.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let (members, second) = ((word.members >> (8 * part)) as u32, second - 8 * part as i32);
        for (col, cell) in cells.iter_mut().enumerate() {
            let label = if (col as i32) < second { left } else { right };
            *cell = if members & 1 << col != 0 { label } else { 0 };
        }
    }
}

#[inline(always)]
fn paint_wide<S: Simd>(simd: S, word: &Word, labels: &[u32], cells: &mut [u32]) {
    // Each part of 16 cells takes labels from the run of its first cell on, or else from the next.
    const FIRSTS: u64 = 0x0001_0001_0001_0001;
    let (zero, lanes) = (u8x64::splat(simd, 0), u8x64::from_fn(simd, |lane| lane as u8));
    let begins = word.starts | word.members & FIRSTS;
    let mut offsets = mask8x64::from_bitmask(simd, begins).select(zero + 4, zero);
    offsets += zero.slide_within_blocks::<15>(offsets);
    offsets += zero.slide_within_blocks::<14>(offsets);
    offsets += zero.slide_within_blocks::<12>(offsets);
    offsets += zero.slide_within_blocks::<8>(offsets);
    for (part, cells) in zip((0..).step_by(16), cells.as_chunks_mut::<16>().0) {
        let before = word.runs_before + (word.starts & ((1 << part) - 1)).count_ones();
        let continued = ((word.members & !word.starts) >> part & 1) as usize;
        let nearby = u32x16::from_slice(simd, &labels[before as usize - continued..][..PADDING]);
        let bytes = offsets.swizzle_dyn((lanes >> 2) + part as u8) + (lanes & 3) - 4;
        let members = mask32x16::from_bitmask(simd, word.members >> part & 0xFFFF);
        members.select(nearby.swizzle_dyn(bytes), u32x16::splat(simd, 0)).store_slice(cells);
    }
}
