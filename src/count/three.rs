//! The 3×3 square, which is common enough for a loop of its own.
//!
//! It reads and writes in the same pass. With a pass for each, memory waits for the other half.

use crate::Edge;
use crate::cpu::{self, vectorised};
use crate::pages::{self, Bypass};
use fearless_simd::{Level, prelude::*, u8x64};
use std::iter::zip;
use std::mem::MaybeUninit;

/// Counts the middle one of three rows, which are as long as `counts`.
pub fn count<'a>(
    level: Level,
    rows: [&[u8]; 3],
    has_self: bool,
    edge: Edge,
    counts: &'a mut [MaybeUninit<u8>],
    bypass: Option<&Bypass<'a>>,
) {
    vectorised!(level, simd => count_with(simd, rows, has_self, edge, counts, bypass));
}

#[inline(always)]
fn count_with<'a, S: Simd>(
    simd: S,
    rows: [&[u8]; 3],
    has_self: bool,
    edge: Edge,
    counts: &'a mut [MaybeUninit<u8>],
    bypass: Option<&Bypass<'a>>,
) {
    let cols = counts.len();
    let column = |col: usize| rows.iter().filter(|row| row[col] != 0).count() as u8;
    // The body is whole cache lines with a whole vector after each, so it stays in registers.
    let start = cols.min(64 - counts.as_ptr().addr() % 64);
    let end = start + ((cols - start) / 64).saturating_sub(1) * 64;
    let (rest, tail) = counts.split_at_mut(end);
    let (head, body) = rest.split_at_mut(start);
    // The tail and the next row's head go through the cache, and a miss would hold up the body.
    for line in 0..3 {
        cpu::prefetch(tail.as_ptr().wrapping_add(64 * line).min(tail.as_ptr_range().end).cast());
    }

    let mut window = Window::new(simd, rows, has_self, 0, 0);
    let head = store(window.advance(rows, cols.min(64)), head);
    let mut window = Window::new(simd, rows, has_self, start, column(start - 1));
    let ahead = |row: usize| rows[row][start..].as_chunks::<64>().0.get(1..).unwrap_or_default();
    for (line, ((a, b), c)) in
        zip(body.as_chunks_mut::<64>().0, zip(zip(ahead(0), ahead(1)), ahead(2)))
    {
        // In a whole grid, this is the next row to come.
        cpu::prefetch(c.as_ptr().wrapping_add(cols));
        let counts = window.advance([a, b, c], 0).to_array();
        match bypass {
            Some(bypass) => bypass.store(counts, line),
            None => _ = pages::written(line, &counts),
        }
    }
    let mut last: &mut [u8] = &mut [];
    for (first, chunk) in zip((end..).step_by(64), tail.chunks_mut(64)) {
        last = store(window.advance(rows, cols.min(first + 64)), chunk);
    }
    if edge == Edge::Wrap {
        head[0] += column(cols - 1);
        *last.last_mut().unwrap_or(&mut head[start - 1]) += column(0);
    }
}

/// Writes as many counts as fit, which is at most 64.
#[inline(always)]
fn store<S: Simd>(counts: u8x64<S>, memory: &mut [MaybeUninit<u8>]) -> &mut [u8] {
    pages::written(memory, &counts.as_slice()[..memory.len()])
}

/// The marks in each of 64 columns and in the 64 before, and those that leave themselves out.
struct Window<S: Simd> {
    before: u8x64<S>,
    here: u8x64<S>,
    left_out: u8x64<S>,
    /// 1 in each lane if a cell does not count itself.
    no_self: u8x64<S>,
}

impl<S: Simd> Window<S> {
    #[inline(always)]
    fn new(simd: S, rows: [&[u8]; 3], has_self: bool, first: usize, before: u8) -> Window<S> {
        let no_self = u8x64::splat(simd, u8::from(!has_self));
        let left_out = load(simd, rows[1], first).min(no_self);
        Window {
            before: u8x64::splat(simd, before),
            here: columns(simd, rows, first),
            left_out,
            no_self,
        }
    }

    /// Returns its counts, and moves on to the columns of `rows` from `next` on.
    #[inline(always)]
    fn advance(&mut self, rows: [&[u8]; 3], next: usize) -> u8x64<S> {
        let Window { before, here, left_out, no_self } = *self;
        let after = columns(here.simd, rows, next);
        (self.before, self.here) = (here, after);
        self.left_out = load(here.simd, rows[1], next).min(no_self);
        before.slide::<63>(here) + here + here.slide::<1>(after) - left_out
    }
}

/// The marks in each of 64 columns from `first` on, and 0 past the end.
#[inline(always)]
fn columns<S: Simd>(simd: S, [a, b, c]: [&[u8]; 3], first: usize) -> u8x64<S> {
    let one = u8x64::splat(simd, 1);
    load(simd, a, first).min(one) + load(simd, b, first).min(one) + load(simd, c, first).min(one)
}

/// 64 cells from `first` on, and 0 past the end. Padding them in memory would stall the load.
#[cfg_attr(not(debug_assertions), inline(always))]
fn load<S: Simd>(simd: S, row: &[u8], first: usize) -> u8x64<S> {
    match (row[first..].len(), row.last_chunk::<64>()) {
        (left @ ..64, Some(last)) => {
            let lanes = u8x64::from_fn(simd, |lane| lane as u8) + (64 - left) as u8;
            cpu::load(simd, last).swizzle_dyn_precise(lanes)
        }
        _ => cpu::load(simd, &row[first..]),
    }
}
