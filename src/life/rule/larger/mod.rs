//! Larger than Life: births and survivals by the count in a wide neighbourhood.

mod counts;
mod near;
mod notation;

use super::{AnyRule, Family, generations};
use crate::Result;
use crate::count::Count;
use crate::cpu::{self, vectorised};
use crate::grid::Cell;
use counts::Counts;
use near::Near;
use std::iter::zip;
use std::ops::RangeInclusive;

pub fn parse(text: &str) -> Option<Result<AnyRule>> {
    Some(notation::parse(text)?.map(|(name, rule)| AnyRule::new(name, Family::Larger(rule))))
}

#[derive(Clone, Debug)]
pub struct Larger {
    near: Near,
    /// What a cell adds to a count in each state. Without them, only state 1 adds 1.
    weights: Option<Vec<u8>>,
    birth: Counts,
    survival: Counts,
    pub states: usize,
}

impl Larger {
    pub fn radius(&self) -> usize {
        self.near.radius()
    }

    /// The counts that a cell can have.
    fn range(&self) -> RangeInclusive<i64> {
        let heaviest = self.weights.iter().flatten().max().map_or(1, |&weight| weight.into());
        let (least, most) = self.near.range().into_inner();
        least * heaviest..=most * heaviest
    }

    /// Under two states, the count where all is alive.
    fn total(&self) -> i64 {
        let (least, most) = self.range().into_inner();
        least + most
    }

    pub fn fills_space(&self) -> bool {
        self.birth.contains(0)
    }

    /// Under two states, whether space that is all alive stays so.
    pub fn stays_full(&self) -> bool {
        self.survival.contains(self.total())
    }

    /// As [`Map::inverted`](super::map::Map::inverted), under two states.
    pub fn inverted(&self, before: bool, after: bool) -> Larger {
        let [mut birth, mut survival] = if before {
            [self.survival.taken_from(self.total()), self.birth.taken_from(self.total())]
        } else {
            [self.birth.clone(), self.survival.clone()]
        };
        if after {
            birth = birth.complement();
            survival = survival.complement();
        }
        Larger { birth, survival, ..self.clone() }
    }

    /// Writes rows of `cols` cells to `new`. `gather` gives each old row from a radius above the first,
    /// with a radius more at each end.
    pub fn step(&self, gather: &dyn Fn(usize, &mut [u8]), cols: usize, new: &mut [u8]) {
        let (least, most) = self.range().into_inner();
        let step = match most - least {
            ..=0xff => Larger::step_with::<u8>,
            0x100..=0xffff => Larger::step_with::<u16>,
            _ => Larger::step_with::<u32>,
        };
        step(self, gather, cols, new).expect("the counts fit, and the rows are of one length");
    }

    /// Pairs each range of births with a range of survivals, so that one pass over a row tests both.
    /// The shorter list is padded with empty ranges. The ends have the counts' own type, so that a
    /// vector compares as many cells as it can.
    fn ranges<T: Count + Cell>(&self) -> Vec<Ranges<T>> {
        const NONE: [i64; 2] = [1, 0];
        let possible = self.range();
        let lists =
            [&self.birth, &self.survival].map(|counts| Vec::from_iter(counts.ends(&possible)));
        let ends =
            |list: &Vec<_>, at| list.get(at).unwrap_or(&NONE).map(|end| T::low_bits(end as u64));
        let len = lists[0].len().max(lists[1].len()).max(1);
        (0..len)
            .map(|at| Ranges { birth: ends(&lists[0], at), survival: ends(&lists[1], at) })
            .collect()
    }

    fn step_with<T: Count + Cell>(
        &self,
        gather: &dyn Fn(usize, &mut [u8]),
        cols: usize,
        new: &mut [u8],
    ) -> Result<()> {
        let (level, radius, ranges) = (cpu::level(), self.radius(), self.ranges::<T>());
        let mut line = crate::alloc::zeroed(cols + 2 * radius);
        let mut counter = self.near.counter::<T>(line.len())?;
        for row in 0..new.len() / cols + 2 * radius {
            gather(row, &mut line);
            if let Some(weights) = &self.weights {
                for state in &mut line {
                    *state = weights[usize::from(*state)];
                }
            } else if self.states > 2 {
                for state in &mut line {
                    *state = u8::from(*state == 1);
                }
            }
            if let Some((counts, done)) = counter.push(&line)?.zip(row.checked_sub(2 * radius)) {
                gather(row - radius, &mut line);
                let (old, new) = (&line[radius..], &mut new[done * cols..][..cols]);
                vectorised!(level, _ => step_row(old, counts, ranges[0], self.states, new));
                for &more in &ranges[1..] {
                    vectorised!(level, _ => revive_row(old, counts, more, new));
                }
            }
        }
        Ok(())
    }
}

/// The least and the most count for a birth, and for survival.
#[derive(Clone, Copy)]
struct Ranges<T> {
    birth: [T; 2],
    survival: [T; 2],
}

impl<T: Cell> Ranges<T> {
    /// It has no branch, so that it vectorises.
    #[inline(always)]
    fn thrives(self, state: u8, count: T) -> bool {
        let is_in = |[least, most]: [T; 2]| (least <= count) & (count <= most);
        (state == 0) & is_in(self.birth) | (state != 0) & is_in(self.survival)
    }
}

#[inline(always)]
fn step_row<T: Cell>(old: &[u8], counts: &[T], ranges: Ranges<T>, states: usize, new: &mut [u8]) {
    for (new, (&state, &count)) in zip(new, zip(old, counts)) {
        *new = generations::next(state, ranges.thrives(state, count), states);
    }
}

/// Adds the cells that live by these further ranges.
#[inline(always)]
fn revive_row<T: Cell>(old: &[u8], counts: &[T], ranges: Ranges<T>, new: &mut [u8]) {
    for (new, (&state, &count)) in zip(new, zip(old, counts)) {
        *new = if ranges.thrives(state, count) & (state <= 1) { 1 } else { *new };
    }
}
