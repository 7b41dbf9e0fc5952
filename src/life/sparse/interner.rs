//! A list in which equal items share one number.

use crate::{cpu, memory};

pub type Id = u32;

/// The number of the default item.
pub const EMPTY: Id = 0;

#[derive(Debug)]
pub struct Interner<T> {
    pub items: Vec<T>,
    /// Linear probing. A slot has an item's hash above its number, or is 0. With the hash at hand,
    /// neither a miss nor growth reads an item, and each such read would miss the cache.
    slots: Vec<u64>,
}

impl<T: Default> Default for Interner<T> {
    fn default() -> Interner<T> {
        Interner { items: vec![T::default()], slots: vec![0; 256] }
    }
}

impl<T> Interner<T> {
    #[inline(always)]
    fn home(slots: &[u64], hash: u32) -> usize {
        // The low bits, since those are the well mixed ones of this hash.
        hash as usize & (slots.len() - 1)
    }

    /// Starts to fetch the slot that a hash leads to.
    #[inline(always)]
    pub fn prefetch_slot(&self, hash: u32) {
        cpu::prefetch(self.slots.as_ptr().wrapping_add(Self::home(&self.slots, hash)).cast());
    }

    /// Starts to fetch the item in that slot, which is most often the one that is wanted.
    #[inline(always)]
    pub fn prefetch_item(&self, hash: u32) {
        let id = self.slots[Self::home(&self.slots, hash)] as Id;
        cpu::prefetch(self.items.as_ptr().wrapping_add(id as usize).cast());
    }

    /// The number of the item that `is_it` accepts. If there is none, `item` is added.
    #[inline(always)]
    pub fn intern(&mut self, hash: u32, item: T, is_it: impl Fn(&T) -> bool) -> Id {
        let mut at = Self::home(&self.slots, hash);
        while let slot @ 1.. = self.slots[at] {
            if (slot >> 32) as u32 == hash && is_it(&self.items[slot as Id as usize]) {
                return slot as Id;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
        let id = self.items.len() as Id;
        self.slots[at] = u64::from(hash) << 32 | u64::from(id);
        self.items.push(item);
        if 2 * self.items.len() >= self.slots.len() {
            self.grow();
        }
        id
    }

    #[cold]
    fn grow(&mut self) {
        let mut slots: Vec<u64> = memory::zeroed(2 * self.slots.len());
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            let mut at = Self::home(&slots, (slot >> 32) as u32);
            while slots[at] != 0 {
                at = (at + 1) & (slots.len() - 1);
            }
            slots[at] = slot;
        }
        self.slots = slots;
        // There is room until the next growth, so only this can be refused its memory.
        let more = self.items.len();
        memory::reserve(&mut self.items, more);
        memory::prefer_huge_pages(&self.items);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.slots[..])
    }
}
