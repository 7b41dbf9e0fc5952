//! The small squares that sparse engines are made of, and how four of them step.

use crate::life::geometry::Place;
use fearless_simd::{Level, Simd};
use std::fmt::Debug;

/// A square of cells, of at most 16 a side. The default is empty.
pub trait Leaf: Copy + Debug + Default + Eq + Send + Sync + bytemuck::NoUninit {
    const LEVEL: u8;
    const SIDE: usize = 1 << Self::LEVEL;

    fn state(&self, row: usize, col: usize) -> u8;

    /// Sets `len` cells of a row to a state that is not 0.
    fn fill(&mut self, row: usize, col: usize, len: usize, state: u8);

    /// A bit for each cell of a row that is not in state 0.
    fn occupied(&self, row: usize) -> u32;

    fn population(&self) -> u32 {
        (0..Self::SIDE).map(|row| self.occupied(row).count_ones()).sum()
    }

    /// Calls `visit` with the column, length and state of each run in a row.
    #[inline(always)]
    fn each_run(&self, row: usize, mut visit: impl FnMut(usize, usize, u8)) {
        let mut left = self.occupied(row);
        while left != 0 {
            let col = left.trailing_zeros() as usize;
            let state = self.state(row, col);
            let len = (col..Self::SIDE).take_while(|&col| self.state(row, col) == state).count();
            visit(col, len, state);
            left &= !0 << (col + len);
        }
    }
}

/// Leaves that are not empty, with their places counted in leaves.
pub type Leaves<L> = Vec<(Place, L)>;

/// A rule on leaves. It must leave empty space empty.
pub trait Kernel: Clone + Debug + Send + Sync {
    type Leaf: Leaf;

    /// The most generations in one step, which is as far as the edge cannot reach the middle.
    const REACH: u32 = Self::Leaf::SIDE as u32 / 2;

    fn level(&self) -> Level;

    /// Whether odd and even generations have different rules.
    fn alternates(&self) -> bool;

    /// The most leaves for each distinct node at which tiles are worth trying. A slow kernel gains
    /// more from results that are remembered.
    fn most_repetition(&self) -> u64 {
        32
    }

    /// The middle of four leaves, in reading order, after some generations.
    fn step<S: Simd>(
        &self,
        simd: S,
        quad: [&Self::Leaf; 4],
        generations: u32,
        odd: bool,
    ) -> Self::Leaf;
}
