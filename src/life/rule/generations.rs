//! Generations: a cell that fails to survive passes through the higher states before it is dead.
//! Only state 1 counts as a neighbour.

use super::compass::C;
use super::map::Map;
use super::{Square, each_square};

#[derive(Debug)]
pub struct Generations {
    pub map: Map,
    pub states: usize,
}

/// A cell's next state. `thrives` is whether its neighbours would give it birth or survival.
#[inline(always)]
pub fn next(state: u8, thrives: bool, states: usize) -> u8 {
    let older =
        if (state == 0) | (state == (states - 1) as u8) { 0 } else { state.wrapping_add(1) };
    if thrives & (state <= 1) { 1 } else { older }
}

impl Generations {
    /// As [`Family::step_line`](super::Family::step_line). A totalistic rule vectorises.
    #[inline(always)]
    pub fn step_line(&self, old: &[u8], stride: usize, new: &mut [u8]) {
        let states = self.states;
        match self.map.totalistic {
            Some(rule) => each_square(
                old,
                stride,
                new,
                #[inline(always)]
                |square: Square| {
                    let total: u8 = square.iter().map(|&cell| u8::from(cell == 1)).sum();
                    next(square[C], rule.next_by_total(square[C] == 1, total), states)
                },
            ),
            None => each_square(
                old,
                stride,
                new,
                #[inline(always)]
                |square: Square| {
                    let alive = (0..9).map(|place| usize::from(square[place] == 1) << place).sum();
                    next(square[C], self.map.next(alive), states)
                },
            ),
        }
    }
}
