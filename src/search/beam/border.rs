//! The beam's state: the border between the pieces that are placed and those that are not.

use crate::search::model::pieces::{Column, Piece, below};
use crate::search::simd::{Vector, set_bits};

/// Open groups that a border can hold for each colour. A slot's colour is `slot / SLOTS`.
pub const SLOTS: usize = 16;

/// Rows under `top` show the column being filled, and the others the column before it.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub struct Border {
    /// The slot of the group in each row. It means nothing where the row has no cell.
    pub slots: [u8; 64],
    /// The size of each open group, and 0 in free slots.
    pub sizes: [u16; 2 * SLOTS],
    pub cells: Column,
    /// The set of slots in use.
    pub open: u32,
    /// The largest group of each colour so far, open or not.
    pub largest: [u16; 2],
    pub top: u8,
    /// How far the piece under `top` dropped.
    pub drop: u8,
}

impl Border {
    pub const EMPTY: Border = Border {
        slots: [0; 64],
        sizes: [0; 2 * SLOTS],
        cells: [0; 2],
        open: 0,
        largest: [0; 2],
        top: 0,
        drop: 0,
    };

    /// The score so far. It can be too low if a border once had more groups than slots.
    #[inline(always)]
    pub fn score(&self) -> i32 {
        i32::from(self.largest[0]) + i32::from(self.largest[1])
    }

    /// Whether the largest group of a colour has left the border.
    pub fn has_closed(&self, colour: usize) -> bool {
        !self.sizes[SLOTS * colour..][..SLOTS].contains(&self.largest[colour])
    }

    /// The lowest row of each run of one colour. The step at `top` splits a run.
    #[inline(always)]
    pub fn run_starts(&self) -> u64 {
        let [o, x] = self.cells;
        (o & !(o << 1)) | (x & !(x << 1)) | ((o | x) & 1 << self.top)
    }

    /// The highest row of each run.
    #[inline(always)]
    pub fn run_ends(&self) -> u64 {
        let [o, x] = self.cells;
        (o & !(o >> 1)) | (x & !(x >> 1)) | ((o | x) & 1 << self.top >> 1)
    }

    /// The drops worth trying: all but those that leave the piece far up and touching nothing.
    #[inline(always)]
    pub fn useful_drops(&self, piece: &Piece) -> u64 {
        const NEAR: u8 = 5;
        let furthest = self.drop + piece.gap;
        let drops = piece.drops(self.drop);
        let far_up = drops & below(furthest.saturating_sub(NEAR));
        set_bits(far_up).fold(drops, |drops, drop| {
            let row = piece.row - drop as u8;
            let touch =
                piece.cells[0] << row & self.cells[0] | piece.cells[1] << row & self.cells[1];
            drops ^ u64::from(touch == 0) << drop
        })
    }

    /// Lands the next piece.
    #[inline(always)]
    pub fn place<V: Vector>(&mut self, piece: &Piece, drop: u8) {
        let row = piece.row - drop;
        let covered = !below(self.top) & if piece.last { !0 } else { below(row + piece.len) };
        let covered_runs = set_bits(self.run_starts() & covered);
        let mut may_close = covered_runs.fold(0, |set, row| set | 1 << (self.slots[row] % 32));
        let mut resting_on = if row == self.top { 1 << row >> 1 } else { 0 };
        let old = self.cells;
        self.cells = [old[0] & !covered, old[1] & !covered];
        for &(colour, run) in &piece.runs {
            let (colour, run) = (colour % 2, run << row);
            let touched = old[colour] & (run | std::mem::take(&mut resting_on));
            // With no slot free the run is forgotten, which can only lower the estimate.
            let Some(slot) = self.join::<V>(colour, touched) else { continue };
            V::fill(&mut self.slots, run, slot as u8);
            self.cells[colour] |= run;
            self.sizes[slot] = self.sizes[slot].saturating_add(run.count_ones() as u16);
            self.largest[colour] = self.largest[colour].max(self.sizes[slot]);
            may_close &= !(1 << slot);
        }
        for slot in set_bits(u64::from(may_close & self.open)) {
            let stays = V::find(&self.slots, slot as u8) & (self.cells[0] | self.cells[1]) != 0;
            self.open ^= u32::from(!stays) << slot;
            self.sizes[slot % 32] *= u16::from(stays);
        }
        (self.top, self.drop) = if piece.last { (0, 0) } else { (row + piece.len, drop) };
    }

    /// Merges the groups in the `touched` rows and returns their slot, or opens a new one.
    #[inline(always)]
    fn join<V: Vector>(&mut self, colour: usize, mut touched: u64) -> Option<usize> {
        let free = u32::from(!(self.open >> (SLOTS * colour)) as u16);
        let slot = if touched != 0 {
            usize::from(self.slots[touched.trailing_zeros() as usize])
        } else if free != 0 {
            SLOTS * colour + free.trailing_zeros() as usize
        } else {
            return None;
        } % 32;
        self.open |= 1 << slot;
        touched &= !V::find(&self.slots, slot as u8);
        while touched != 0 {
            let other = usize::from(self.slots[touched.trailing_zeros() as usize]) % 32;
            let rows = V::find(&self.slots, other as u8);
            V::fill(&mut self.slots, rows, slot as u8);
            self.sizes[slot] = self.sizes[slot].saturating_add(self.sizes[other]);
            self.sizes[other] = 0;
            self.open &= !(1 << other);
            touched &= !rows;
        }
        Some(slot)
    }
}
