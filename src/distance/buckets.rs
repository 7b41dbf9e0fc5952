//! Dial's queue for Dijkstra's search: a ring of buckets, each for a range of lengths.
//!
//! If no step is shorter than a bucket is wide, no cell in a bucket can improve another there, so
//! they need no order. Where the costs span too much for that, the current bucket is a heap.

use crate::alloc;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The longest step spans at most this many buckets.
pub const MOST_SPAN: u64 = 2048;

/// A length, as bits that sort as it does, and a cell's slot.
pub type Entry = (u64, u32);

pub struct Buckets {
    ring: Vec<Vec<Entry>>,
    /// A bit for each bucket that has entries, so that empty ones are skipped 64 at a time.
    used: Vec<u64>,
    current: usize,
    heap: Option<BinaryHeap<Reverse<Entry>>>,
}

impl Buckets {
    /// The longest step spans `span` buckets.
    pub fn new(span: u64, needs_order: bool) -> Buckets {
        let len = (span as usize + 3).next_power_of_two();
        let heap = needs_order.then(BinaryHeap::new);
        Buckets { ring: vec![Vec::new(); len], used: vec![0; len.div_ceil(64)], current: 0, heap }
    }

    pub fn is_ordered(&self) -> bool {
        self.heap.is_some()
    }

    #[inline(always)]
    pub fn push(&mut self, bucket: u64, entry: Entry) {
        let at = bucket as usize & (self.ring.len() - 1);
        match &mut self.heap {
            Some(heap) if at == self.current => {
                alloc::check(heap.try_reserve(1));
                heap.push(Reverse(entry));
            }
            _ => {
                alloc::push(&mut self.ring[at], entry);
                self.used[at / 64] |= 1 << (at % 64);
            }
        }
    }

    /// An entry of the current bucket.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Entry> {
        match &mut self.heap {
            Some(heap) => heap.pop().map(|Reverse(entry)| entry),
            None => self.ring[self.current].pop(),
        }
    }

    /// The slot that `pop` will soon give, unless the bucket is a heap or nearly empty.
    #[inline(always)]
    pub fn upcoming(&self) -> Option<usize> {
        const AHEAD: usize = 12;
        let entries = &self.ring[self.current];
        Some(entries.get(entries.len().wrapping_sub(AHEAD))?.1 as usize)
    }

    /// Moves from the current bucket, which must be empty, to the next with entries, if there is one.
    pub fn advance(&mut self) -> bool {
        let (word, bit) = (self.current / 64, self.current % 64);
        self.used[word] &= !(1 << bit);
        let later = (word, self.used[word] & (!0 << bit));
        let others = (word + 1..self.used.len()).chain(0..=word).map(|at| (at, self.used[at]));
        let Some((word, bits)) = [later].into_iter().chain(others).find(|&(_, bits)| bits != 0)
        else {
            return false;
        };
        self.current = 64 * word + bits.trailing_zeros() as usize;
        if let Some(heap) = &mut self.heap {
            alloc::check(heap.try_reserve(self.ring[self.current].len()));
            heap.extend(self.ring[self.current].drain(..).map(Reverse));
        }
        true
    }
}
