//! The 3×3 square, which is common enough for a loop of its own.
//!
//! It reads and writes in the same pass. With a pass for each, memory waits for the other half.

use crate::{Edge, cpu};
use fearless_simd::{prelude::*, u8x64};

/// Counts the middle one of three rows, which are as long as `counts`.
#[inline(always)]
pub fn count<S: Simd>(simd: S, rows: [&[u8]; 3], edge: Edge, counts: &mut [u8]) {
    let cols = counts.len();
    let (mut before, mut here) = (u8x64::splat(simd, 0), columns(simd, rows, 0));
    for (index, chunk) in counts.chunks_mut(64).enumerate() {
        // In a whole grid, this is the next row to come.
        cpu::prefetch(rows[2].as_ptr().wrapping_add(cols + 64 * index));
        let after = columns(simd, rows, cols.min(64 * (index + 1)));
        cpu::store(before.slide::<63>(here) + here + here.slide::<1>(after), chunk);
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
