//! A list in which equal items share one number.

use crate::{alloc, cpu, pages};

pub type Id = u32;

/// The number of the default item.
pub const EMPTY: Id = 0;

const FEWEST_SLOTS: usize = 256;

#[derive(Debug)]
pub struct Interner<T> {
    pub items: Vec<T>,
    /// Linear probing. A slot has an item's hash above its number, or is 0. With the hash at hand,
    /// neither a miss nor growth reads an item, and each such read would miss the cache.
    slots: Vec<u64>,
}

impl<T: Default> Default for Interner<T> {
    fn default() -> Interner<T> {
        Interner { items: vec![T::default()], slots: vec![0; FEWEST_SLOTS] }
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

    #[inline(always)]
    fn insert(slots: &mut [u64], slot: u64) {
        let mut at = Self::home(slots, (slot >> 32) as u32);
        while slots[at] != 0 {
            at = (at + 1) & (slots.len() - 1);
        }
        slots[at] = slot;
    }

    /// The slots that so many items have.
    fn slots_for(len: usize) -> usize {
        (2 * len + 1).next_power_of_two().max(FEWEST_SLOTS)
    }

    #[cold]
    fn grow(&mut self) {
        let mut slots: Vec<u64> = alloc::zeroed(2 * self.slots.len());
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            Self::insert(&mut slots, slot);
        }
        self.slots = slots;
        self.reserve();
    }

    /// Reserves all the items that fit before the next growth, so that no `push` has to allocate.
    fn reserve(&mut self) {
        let more = self.slots.len() / 2 - self.items.len();
        alloc::reserve(&mut self.items, more);
        pages::prefer_huge_pages(&self.items);
        pages::give_back(size_of_val(&self.slots[..]) / 2);
    }

    /// Drops the items that are not kept, in place. `renew` mends each of the others but the
    /// default, and returns its hash.
    pub fn retain(&mut self, kept: &Kept, mut renew: impl FnMut(&mut T) -> u32) {
        let freed = self.bytes();
        self.slots = Vec::new();
        let mut ids = 0..;
        self.items.retain(|_| ids.next().is_some_and(|id| kept.contains(id)));
        let len = Self::slots_for(self.items.len());
        self.items.shrink_to(len / 2);
        pages::give_back(freed);
        self.slots = alloc::zeroed(len);
        for (id, item) in self.items.iter_mut().enumerate().skip(1) {
            Self::insert(&mut self.slots, u64::from(renew(item)) << 32 | id as u64);
        }
        self.reserve();
    }

    /// The most bytes that it takes until it has `more` items than now. While it grows it has its
    /// slots or its items twice, which is no more than it takes when it is next full.
    pub fn peak(&self, more: usize) -> usize {
        let slots = Self::slots_for(self.items.len() + more);
        slots * size_of::<u64>() + slots / 2 * size_of::<T>()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.slots[..])
    }
}

/// The items that a collection keeps, at a bit for each.
pub struct Kept {
    bits: Vec<u64>,
}

impl Kept {
    /// Only the default, of so many items.
    pub fn new(len: usize) -> Kept {
        let mut kept = Kept { bits: alloc::zeroed(len.div_ceil(64)) };
        kept.insert(EMPTY);
        kept
    }

    fn contains(&self, id: Id) -> bool {
        self.bits[id as usize / 64] >> (id % 64) & 1 == 1
    }

    /// Returns whether it is new.
    pub fn insert(&mut self, id: Id) -> bool {
        let is_new = !self.contains(id);
        self.bits[id as usize / 64] |= 1 << (id % 64);
        is_new
    }

    /// Gives each item's number once the others are gone.
    pub fn numbering(&self) -> impl Fn(Id) -> Id {
        let mut total = 0;
        let before = alloc::collect(self.bits.iter().map(|bits| {
            total += bits.count_ones();
            total - bits.count_ones()
        }));
        move |id| {
            let word = id as usize / 64;
            before[word] + (self.bits[word] & ((1 << (id % 64)) - 1)).count_ones()
        }
    }
}
