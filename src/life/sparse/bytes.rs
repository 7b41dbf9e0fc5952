//! Leaves of 4×4 cells with up to 256 states. They are small so that they often repeat, since a
//! table has to be asked about each cell alone.

use super::leaf::{Kernel, Leaf};
use crate::cpu;
use crate::life::rule::Family;
use fearless_simd::{Level, Simd};
use std::sync::Arc;

pub type Bytes = [[u8; 4]; 4];

impl Leaf for Bytes {
    const LEVEL: u8 = 2;

    #[inline(always)]
    fn state(&self, row: usize, col: usize) -> u8 {
        self[row][col]
    }

    fn fill(&mut self, row: usize, col: usize, len: usize, state: u8) {
        self[row][col..col + len].fill(state);
    }

    #[inline(always)]
    fn occupied(&self, row: usize) -> u32 {
        (0..4).map(|col| u32::from(self[row][col] != 0) << col).sum()
    }
}

#[derive(Clone, Debug)]
pub struct ByteKernel {
    level: Level,
    rule: Arc<Family>,
    /// Whether all 64 cells step in one vector, faster than the few that are needed would alone.
    vectorises: bool,
}

impl ByteKernel {
    pub fn new(rule: Arc<Family>) -> ByteKernel {
        let vectorises =
            matches!(&*rule, Family::Generations(rule) if rule.map.totalistic.is_some());
        ByteKernel { level: cpu::level(), rule, vectorises }
    }
}

impl Kernel for ByteKernel {
    type Leaf = Bytes;

    fn level(&self) -> Level {
        self.level
    }

    fn alternates(&self) -> bool {
        false
    }

    fn most_repetition(&self) -> u64 {
        if self.vectorises { 32 } else { 4 }
    }

    #[inline(always)]
    fn step<S: Simd>(&self, _: S, quad: [&Bytes; 4], generations: u32, _: bool) -> Bytes {
        // Rows of 8, and room for the neighbours of the last. Each step moves the cells up and left.
        let mut cells = [0; 64 + 18];
        for (half, row) in cells[..64].chunks_mut(4).enumerate() {
            row.copy_from_slice(&quad[half / 8 * 2 + half % 2][half / 2 % 4]);
        }
        for side in [6, 4].into_iter().take(generations as usize) {
            let mut next = [0; 64 + 18];
            if self.vectorises {
                self.rule.step_line(&cells, 8, &mut next[..64]);
            } else {
                for start in (0..8 * side).step_by(8) {
                    self.rule.step_line(&cells[start..], 8, &mut next[start..start + side]);
                }
            }
            cells = next;
        }
        let corner = 9 * (2 - generations as usize);
        std::array::from_fn(|row| std::array::from_fn(|col| cells[corner + 8 * row + col]))
    }
}
