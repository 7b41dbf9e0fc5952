//! The rows around the one being counted, and sums that slide down with it.

use super::Count;
use super::terms::{Source, Terms};
use crate::cpu::vectorised;
use crate::{Axes, Edge, alloc};
use fearless_simd::Level;
use std::iter::zip;
use std::ops::Range;

pub struct Around<'k, 'a, W: Source> {
    pub level: Level,
    pub terms: W,
    pub at: i64,
    pub rows: usize,
    pub edges: Axes<Edge>,
    pub row: &'k dyn Fn(usize) -> &'a [W::Cell],
    /// Stands for each row beyond a bounded edge.
    pub zeros: &'k [W::Cell],
}

impl<W: Source> Around<'_, '_, W> {
    pub fn cols(&self) -> usize {
        self.zeros.len()
    }

    pub fn row(&self, by: i64) -> &[W::Cell] {
        self.edges.rows.resolve(self.at + by, self.rows).map_or(self.zeros, |row| (self.row)(row))
    }

    /// The distances up to `radius` at which there is a row.
    pub fn within(&self, radius: i64) -> Range<i64> {
        match self.edges.rows {
            Edge::Bounded => -radius.min(self.at)..(radius + 1).min(self.rows as i64 - self.at),
            Edge::Wrap => -radius..radius + 1,
        }
    }

    pub fn add<T: Count>(&self, sums: &mut [T], cells: &[W::Cell])
    where
        W: Terms<T>,
    {
        let terms = self.terms;
        combine(self.level, sums, cells, move |sum, cell| sum.plus(terms.of(cell)));
    }

    pub fn subtract<T: Count>(&self, sums: &mut [T], cells: &[W::Cell])
    where
        W: Terms<T>,
    {
        let terms = self.terms;
        combine(self.level, sums, cells, move |sum, cell| sum.minus(terms.of(cell)));
    }

    /// Moves sums over the rows within `radius` down by one, or starts them if they are empty.
    /// `change` adds one row to them and takes another off.
    pub fn slide<T: Count>(
        &self,
        radius: i64,
        sums: &mut Vec<T>,
        mut change: impl FnMut([&[W::Cell]; 2], &mut [T]),
    ) {
        if !sums.is_empty() {
            return change([self.row(radius), self.row(-radius - 1)], sums);
        }
        alloc::resize(sums, self.cols(), T::default());
        let (Range { start, end }, rows) = (self.within(radius), self.rows as i64);
        let laps = (end - start) / rows;
        // All the laps of a torus are one lap, multiplied.
        let whole = laps.min(1) * rows;
        for done in 0..whole + (end - start) % rows {
            change([self.row(start + done), self.zeros], sums);
            if done + 1 == whole {
                for sum in sums.iter_mut() {
                    *sum = sum.times(laps as u64);
                }
            }
        }
    }
}

pub fn combine<T: Copy, C: Copy>(
    level: Level,
    sums: &mut [T],
    terms: &[C],
    operation: impl Fn(T, C) -> T,
) {
    vectorised!(level, _ => for (sum, &term) in zip(sums, terms) {
        *sum = operation(*sum, term);
    });
}
