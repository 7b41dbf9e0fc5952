//! From the labels of runs to the labels of cells. One byte shuffle writes the labels of four cells.

use super::runs::{Runs, Word};
use crate::cpu::{self, vectorised};
use fearless_simd::{prelude::*, u8x16, u32x4};
use std::iter::zip;

/// The unused labels that must follow the last run's.
pub const PADDING: usize = 4;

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

/// Writes the label of each cell's run, or 0.
pub fn paint(runs: &Runs, labels: &[u32], cells: &mut [u32]) {
    let (level, band) = (cpu::level(), cpu::band_rows(runs.rows, runs.cols));
    cpu::for_each(cells.chunks_mut((band * runs.cols).max(1)), |index, cells| {
        vectorised!(level, simd => for (row, cells) in (index * band..).zip(cells.chunks_mut(runs.cols)) {
            paint_row(simd, runs.row(row), labels, cells);
        });
    });
}

#[inline(always)]
fn paint_row<S: Simd>(simd: S, words: &[Word], labels: &[u32], cells: &mut [u32]) {
    let (whole, rest) = cells.as_chunks_mut::<64>();
    for (word, cells) in zip(words, &mut *whole) {
        paint_word(simd, word, labels, cells);
    }
    if let Some(word) = words.get(whole.len()) {
        let mut cells = [0; 64];
        paint_word(simd, word, labels, &mut cells);
        rest.copy_from_slice(&cells[..rest.len()]);
    }
}

#[inline(always)]
fn paint_word<S: Simd>(simd: S, word: &Word, labels: &[u32], cells: &mut [u32; 64]) {
    let Word { mut starts, mut members, runs_before, .. } = *word;
    let mut runs = runs_before as usize;
    for cells in cells.as_chunks_mut::<4>().0 {
        let continued = (members & !starts & 1) as usize;
        let nearby = u32x4::from_slice(simd, &labels[runs - continued..][..PADDING]);
        let shuffle = &SHUFFLES[(starts & 15 | (members & 15) << 4) as usize];
        nearby.swizzle_dyn_precise(u8x16::from_slice(simd, shuffle)).store_slice(cells);
        runs += (starts & 15).count_ones() as usize;
        (starts, members) = (starts >> 4, members >> 4);
    }
}
