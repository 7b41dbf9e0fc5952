//! Weighted sums over rows that arrive one by one.
//!
//! A row's sums are those of an earlier row, plus a sum whose weights are how the kernel changes
//! from there to here. For a solid shape those lie along its outline, so there are far fewer.

use super::Count;
use super::weights::Row;
use crate::{Value, alloc, cpu};
use std::ops::RangeInclusive;

/// A square kernel, as its changes down each column.
#[derive(Debug)]
pub struct Sliding {
    /// How many rows earlier the sums are that it starts from. With 0 it starts from nothing.
    lag: usize,
    radius: usize,
    changes: Vec<Row>,
    range: RangeInclusive<i64>,
}

impl Sliding {
    /// `weight` is told how far down and right a cell lies, up to `radius` each way.
    pub fn new(radius: usize, weight: impl Fn(i64, i64) -> i64) -> Sliding {
        let reach = radius as i64;
        let weight = |down: i64, right| if down.abs() <= reach { weight(down, right) } else { 0 };
        let changes = |lag: i64, down: i64| {
            let earlier = move |right| if lag > 0 { weight(down + lag, right) } else { 0 };
            let changes = (-reach..=reach).map(move |right| weight(down, right) - earlier(right));
            changes.enumerate().filter(|&(_, change)| change != 0)
        };
        let all = |lag: i64| (-reach - lag..=reach).flat_map(move |down| changes(lag, down));
        // A checkerboard repeats every second row.
        let lag = (0..=2).min_by_key(|&lag| all(lag).count()).unwrap_or(0);
        let row = |down| {
            let weights = changes(lag, down).map(|(col, change)| (col, Value::from(change)));
            Row { offset: [0, down], weights: weights.collect() }
        };
        let rows = (-reach - lag..=reach).map(row).filter(|row| !row.weights.is_empty());
        let least = all(0).map(|(_, weight)| weight.min(0)).sum();
        let most = all(0).map(|(_, weight)| weight.max(0)).sum();
        Sliding { lag: lag as usize, radius, changes: rows.collect(), range: least..=most }
    }

    pub fn radius(&self) -> usize {
        self.radius
    }

    /// The sums that terms of 0 and 1 can have.
    pub fn range(&self) -> RangeInclusive<i64> {
        self.range.clone()
    }
}

/// Sums in two's complement, for the cells that have their whole kernel within the rows.
pub struct SlidingStream<'a, T> {
    kernel: &'a Sliding,
    cols: usize,
    /// The latest rows pushed, in a ring.
    recent: Vec<u8>,
    pushed: usize,
    /// The latest sums of the even rows and of the odd ones, or with a lesser lag of all.
    sums: [Vec<T>; 2],
}

impl<'a, T: Count> SlidingStream<'a, T> {
    /// A stream for rows of `cols` terms, which is more than twice the radius.
    pub fn new(cols: usize, kernel: &'a Sliding) -> Self {
        let across = 2 * kernel.radius();
        let recent = alloc::zeroed((across + 1 + kernel.lag) * cols);
        let sums = [(); 2].map(|()| alloc::zeroed(cols - across));
        SlidingStream { kernel, cols, recent, pushed: 0, sums }
    }

    /// Takes the next row, and returns the sums of the row a radius before it, without a radius at
    /// each end. There are none until the kernel has all its rows.
    pub fn push(&mut self, terms: &[u8]) -> Option<&[T]> {
        let SlidingStream { kernel, cols, pushed: newest, .. } = *self;
        let ring = self.recent.len() / cols;
        self.recent[newest % ring * cols..][..cols].copy_from_slice(terms);
        self.pushed += 1;
        let is_whole = newest >= 2 * kernel.radius();
        let sums = &mut self.sums[newest % kernel.lag.max(1)];
        match kernel.lag {
            0 if !is_whole => return None,
            0 => sums.fill(T::default()),
            _ => {}
        }
        let level = cpu::level();
        for changes in &kernel.changes {
            let age = changes.offset[1].abs_diff(kernel.radius() as i64) as usize;
            if let Some(row) = newest.checked_sub(age) {
                changes.add(level, &self.recent[row % ring * cols..][..cols], sums);
            }
        }
        is_whole.then_some(sums)
    }
}
