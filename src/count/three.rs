//! The 3×3 square, which is common enough for a loop of its own.
//!
//! It reads and writes in the same pass. With a pass for each, memory waits for the other half.

use crate::{Edge, cpu};
use fearless_simd::{prelude::*, u8x64};
use std::iter::zip;

/// Counts the middle one of three rows, which are as long as `counts`.
#[inline(always)]
pub fn count<S: Simd>(simd: S, rows: [&[u8]; 3], edge: Edge, counts: &mut [u8]) {
    let cols = counts.len();
    let (mut before, mut here) = (u8x64::splat(simd, 0), columns(simd, rows, 0));
    // This loop has only whole vectors, so that it stays in registers. The next takes the rest.
    let (body, rest) = counts.split_at_mut((cols / 64).saturating_sub(1) * 64);
    let ahead = |row: usize| rows[row].as_chunks::<64>().0.get(1..).unwrap_or_default();
    for (chunk, ((a, b), c)) in
        zip(body.as_chunks_mut::<64>().0, zip(zip(ahead(0), ahead(1)), ahead(2)))
    {
        // In a whole grid, this is the next row to come.
        cpu::prefetch(c.as_ptr().wrapping_add(cols));
        let after = columns(simd, [a, b, c], 0);
        cpu::store(across(before, here, after), chunk);
        (before, here) = (here, after);
    }
    for (first, chunk) in zip((body.len()..).step_by(64), rest.chunks_mut(64)) {
        let after = columns(simd, rows, cols.min(first + 64));
        cpu::store(across(before, here, after), chunk);
        (before, here) = (here, after);
    }
    if edge == Edge::Wrap && cols > 0 {
        let column = |col: usize| rows.iter().filter(|row| row[col] != 0).count() as u8;
        counts[0] += column(cols - 1);
        counts[cols - 1] += column(0);
    }
}

/// The marks in each of 64 columns from `first` on, and 0 past the end.
#[inline(always)]
fn columns<S: Simd>(simd: S, [a, b, c]: [&[u8]; 3], first: usize) -> u8x64<S> {
    let one = u8x64::splat(simd, 1);
    cpu::load(simd, &a[first..]).min(one)
        + cpu::load(simd, &b[first..]).min(one)
        + cpu::load(simd, &c[first..]).min(one)
}

/// Each lane of `here` plus its two neighbours.
#[inline(always)]
fn across<S: Simd>(before: u8x64<S>, here: u8x64<S>, after: u8x64<S>) -> u8x64<S> {
    before.slide::<63>(here) + here + here.slide::<1>(after)
}
