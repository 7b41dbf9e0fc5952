//! The order in which a search keeps its cells: in narrow strips, each from top to bottom.
//!
//! In reading order, each row of a wide grid lies in pages of its own, and a search's frontier
//! touches more pages than the processor can look up quickly. In strips, nearby cells share a page.

use crate::alloc;
use std::borrow::Cow;
use std::iter::zip;

/// Tests cut even tiny grids.
const WIDTH: usize = if cfg!(test) { 2 } else { 32 };

/// A narrower grid is one strip, as wide as itself.
const LEAST_COLS: usize = if cfg!(test) { 5 } else { 512 };

/// A cell's *slot* is its position in this order, and its *index* that in reading order.
#[derive(Clone, Copy)]
pub struct Strips {
    rows: usize,
    cols: usize,
    is_cut: bool,
}

impl Strips {
    pub fn new(rows: usize, cols: usize) -> Strips {
        Strips { rows, cols, is_cut: cols >= LEAST_COLS }
    }

    /// The slots from a cell to the one below it.
    pub fn pitch(self) -> usize {
        if self.is_cut { WIDTH } else { self.cols }
    }

    /// The slots from a cell to the one on its left, to itself, and to the one on its right.
    #[inline(always)]
    pub fn sideways(self, slot: usize) -> [isize; 3] {
        let to_next_strip = ((self.rows - 1) * WIDTH + 1) as isize;
        let from = |col: usize| if self.is_cut && slot % WIDTH == col { to_next_strip } else { 1 };
        [-from(0), 0, from(WIDTH - 1)]
    }

    pub fn slot(self, index: usize) -> usize {
        if !self.is_cut {
            return index;
        }
        let (row, col) = (index / self.cols, index % self.cols);
        (col / WIDTH * self.rows + row) * WIDTH + col % WIDTH
    }

    pub fn index(self, slot: usize) -> usize {
        if !self.is_cut {
            return slot;
        }
        let (strip, row) = (slot / WIDTH / self.rows, slot / WIDTH % self.rows);
        row * self.cols + strip * WIDTH + slot % WIDTH
    }

    /// The cells in this order. Zeros fill up the last strip.
    pub fn arrange<T: bytemuck::Pod>(self, cells: &[T]) -> Cow<'_, [T]> {
        if !self.is_cut {
            return cells.into();
        }
        let mut slots = alloc::zeroed(self.rows * self.cols.next_multiple_of(WIDTH));
        for (row, cells) in cells.chunks(self.cols).enumerate() {
            for (cells, strip) in zip(cells.chunks(WIDTH), slots.chunks_mut(self.rows * WIDTH)) {
                strip[row * WIDTH..][..cells.len()].copy_from_slice(cells);
            }
        }
        slots.into()
    }

    /// The cells in reading order again. No slots give no cells.
    pub fn restore<T: bytemuck::Pod>(self, slots: Vec<T>) -> Vec<T> {
        if !self.is_cut || slots.is_empty() {
            return slots;
        }
        let mut cells = alloc::zeroed(self.rows * self.cols);
        for (row, cells) in cells.chunks_mut(self.cols).enumerate() {
            for (cells, strip) in zip(cells.chunks_mut(WIDTH), slots.chunks(self.rows * WIDTH)) {
                cells.copy_from_slice(&strip[row * WIDTH..][..cells.len()]);
            }
        }
        cells
    }
}
