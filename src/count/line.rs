//! Sums along one row, at a cost that does not depend on the radius.
//!
//! From one cell's window to the next, a sum changes by at most 2. So 64 windows at a time are a
//! prefix sum in bytes, and only the last addition is as wide as a count.

use super::Count;
use crate::Edge;
use crate::cpu::{self, vectorised};
use fearless_simd::{Level, prelude::*, u8x64};
use std::iter::zip;

#[derive(Clone, Debug)]
pub struct Line {
    level: Level,
    edge: Edge,
    /// A row's terms as signed bytes, with what lies beyond each end.
    padded: Vec<u8>,
    /// The same, for terms that are values.
    wide: Vec<u64>,
}

impl Line {
    pub fn new(level: Level, edge: Edge) -> Line {
        Line { level, edge, padded: Vec::new(), wide: Vec::new() }
    }

    /// Adds to each sum the first row's marks within `radius` of it, and takes off the second's.
    pub fn add_windows<T: Count>(&mut self, rows: [&[u8]; 2], radius: i64, sums: &mut [T]) {
        vectorised!(self.level, simd => self.add_windows_with(simd, rows, radius, sums));
    }

    /// Adds to each sum the terms within `radius` of it.
    pub fn add_wide_windows(
        &mut self,
        terms: impl Iterator<Item = u64>,
        radius: i64,
        sums: &mut [u64],
    ) {
        let total = |terms: &[u64]| terms.iter().fold(0, |sum: u64, &term| sum.wrapping_add(term));
        let (laps, radius) = pad(&mut self.wide, terms, sums.len(), radius, self.edge);
        let (window, entering) = self.wide.split_at(2 * radius + 1);
        let lapped =
            if laps > 0 { total(&self.wide[radius..][..sums.len()]).wrapping_mul(laps) } else { 0 };
        let mut window = total(window).wrapping_add(lapped);
        for (sum, (&entering, &leaving)) in zip(sums, zip(entering, &self.wide)) {
            *sum = sum.wrapping_add(window);
            window = window.wrapping_add(entering.wrapping_sub(leaving));
        }
    }

    #[inline(always)]
    fn add_windows_with<S: Simd, T: Count>(
        &mut self,
        simd: S,
        [plus, minus]: [&[u8]; 2],
        radius: i64,
        sums: &mut [T],
    ) {
        let cols = sums.len();
        let terms = zip(plus, minus).map(|(&plus, &minus)| plus.min(1).wrapping_sub(minus.min(1)));
        let (laps, radius) = pad(&mut self.padded, terms, cols, radius, self.edge);
        let lapped = if laps > 0 {
            total::<T>(&self.padded[radius..][..cols]).times(laps)
        } else {
            T::default()
        };
        let (window, entering) = self.padded.split_at(2 * radius + 1);
        let mut first = lapped.plus(total(window));

        let (whole, rest) = sums.as_chunks_mut::<64>();
        let changes = zip(entering.as_chunks::<64>().0, self.padded.as_chunks::<64>().0);
        for (index, (sums, (entering, leaving))) in zip(whole, changes).enumerate() {
            // In a whole grid, this is the next row to come.
            cpu::prefetch(plus.as_ptr().wrapping_add(cols + 64 * index));
            first = add_prefixes(first, cpu::load(simd, entering) - cpu::load(simd, leaving), sums);
        }
        let done = cols - rest.len();
        let changes = cpu::load(simd, &entering[done..]) - cpu::load(simd, &self.padded[done..]);
        add_prefixes(first, changes, rest);
    }
}

/// Lays out a row's terms with what lies beyond each end. Returns the whole laps of a torus in a
/// window, which add the same to each, and the radius that is left.
#[inline(always)]
fn pad<E: Copy + Default>(
    padded: &mut Vec<E>,
    terms: impl Iterator<Item = E>,
    cols: usize,
    radius: i64,
    edge: Edge,
) -> (u64, usize) {
    let (laps, radius) = match edge {
        Edge::Bounded => (0, cols.min(radius as usize)),
        Edge::Wrap => (2 * (radius as u64 / cols as u64), radius as usize % cols),
    };
    crate::alloc::resize(padded, cols + 2 * radius + 1, E::default());
    let (before, rest) = padded.split_at_mut(radius);
    let (own, after) = rest.split_at_mut(cols);
    for (slot, term) in zip(&mut *own, terms) {
        *slot = term;
    }
    if edge == Edge::Wrap {
        before.copy_from_slice(&own[cols - radius..]);
        after.copy_from_slice(&own[..=radius]);
    } else {
        before.fill(E::default());
        after.fill(E::default());
    }
    (laps, radius)
}

#[inline(always)]
fn total<T: Count>(terms: &[u8]) -> T {
    terms.iter().fold(T::default(), |sum, &term| sum.plus(T::from_signed(term)))
}

/// Adds to each sum `first` and the changes before it. Returns `first` with all the changes.
#[inline(always)]
fn add_prefixes<S: Simd, T: Count>(first: T, changes: u8x64<S>, sums: &mut [T]) -> T {
    // All 64 changes could overflow a signed byte, but 63 cannot.
    let prefixes = (cpu::prefix_sums(changes) - changes).to_array();
    for (sum, &prefix) in zip(sums, &prefixes) {
        *sum = sum.plus(first).plus(T::from_signed(prefix));
    }
    first.plus(T::from_signed(prefixes[63])).plus(T::from_signed(changes[63]))
}
