//! The states after one piece, each with the best way to it.

use super::state::State;
use crate::search::beam::trail::Move;

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub state: State,
    /// The blocks chosen so far.
    pub value: u16,
    pub dominated: bool,
    pub from: Move,
}

/// A hash table. A slot's low 24 bits are an entry's index plus one, or 0 if it is free. Its
/// high 8 bits are from the state's hash, so that few other entries are loaded.
#[derive(Default)]
pub struct Table {
    pub entries: Vec<Entry>,
    slots: Vec<u32>,
}

const INDEX: u32 = (1 << 24) - 1;
/// The entries of two tables then take 400 MB, and the slots of one 130 MB.
const MOST_STATES: usize = 1 << 23;

impl Table {
    /// Empties it, and expects about this many states.
    pub fn clear(&mut self, states: usize) -> Option<()> {
        self.entries.clear();
        self.rehash(states)
    }

    fn rehash(&mut self, states: usize) -> Option<()> {
        let slots = (4 * states).next_power_of_two().clamp(1 << 10, 4 * MOST_STATES);
        self.slots.clear();
        self.slots.try_reserve_exact(slots).ok()?;
        self.slots.resize(slots, 0);
        for index in 0..self.entries.len() {
            let state = self.entries[index].state;
            let (slot, tag) = self.slot(state);
            self.slots[slot] = tag | (index as u32 + 1);
        }
        Some(())
    }

    /// The slot that has the state or is free for it, and the state's bits of hash.
    #[inline(always)]
    fn slot(&self, state: State) -> (usize, u32) {
        let (hash, mask) = (state.hash(), self.slots.len() - 1);
        let (mut slot, tag) = ((hash >> 32) as usize & mask, hash as u32 & !INDEX);
        loop {
            let found = self.slots[slot];
            if found == 0
                || (found & !INDEX == tag
                    && self.entries[(found & INDEX) as usize - 1].state == state)
            {
                return (slot, tag);
            }
            slot = (slot + 1) & mask;
        }
    }

    /// Loads what looking up these states will need. With no branches, many loads are in flight at once.
    #[inline(always)]
    pub fn prefetch(&self, states: &[Entry]) {
        let (mask, mut sum) = (self.slots.len() - 1, 0);
        for entry in states {
            let hash = entry.state.hash();
            let found = self.slots[(hash >> 32) as usize & mask];
            let index = if (found ^ hash as u32) & !INDEX == 0 {
                (found & INDEX).saturating_sub(1)
            } else {
                0
            };
            sum ^= self.entries.get(index as usize).map_or(0, |entry| entry.value);
        }
        std::hint::black_box(sum);
    }

    #[inline(always)]
    pub fn index_of(&self, state: State) -> Option<usize> {
        ((self.slots[self.slot(state).0] & INDEX) as usize).checked_sub(1)
    }

    /// Keeps each entry that is new or better. It fails if memory runs out.
    #[inline(always)]
    pub fn offer(&mut self, entries: &[Entry]) -> Option<()> {
        let most = self.entries.len() + entries.len();
        if most > MOST_STATES {
            return None;
        }
        self.entries.try_reserve(most.next_power_of_two() - self.entries.len()).ok()?;
        if 2 * most > self.slots.len() {
            self.rehash(most)?;
        }
        self.prefetch(entries);
        for &entry in entries {
            let (slot, tag) = self.slot(entry.state);
            if let Some(index) = ((self.slots[slot] & INDEX) as usize).checked_sub(1) {
                let old = &mut self.entries[index];
                (old.value, old.from) = if entry.value > old.value {
                    (entry.value, entry.from)
                } else {
                    (old.value, old.from)
                };
            } else {
                self.entries.push(entry);
                self.slots[slot] = tag | self.entries.len() as u32;
            }
        }
        Some(())
    }
}
