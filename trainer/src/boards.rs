//! Random boards.

use optimiser::search::columns;
use optimiser::search::maths::Random;
use optimiser::search::model::pieces::Column;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

/// The board of `masume blocks gen --seed`. These are for scores, and nothing learns from them.
pub fn generated(seed: u32, rows: usize, cols: usize) -> Vec<Column> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed.into());
    columns(
        &Vec::from_iter((0..rows * cols).map(|_| b"ox.."[(random.next_u64() >> 62) as usize])),
        cols,
    )
}

/// The source of the boards to learn from.
pub fn training_seeds(seed: u32) -> Random {
    Random((u64::from(seed) + 1) << 32)
}

/// A number from 0 to 1.
pub fn fraction(random: &mut Random) -> f32 {
    random.below(1 << 24) as f32 / (1 << 24) as f32
}

#[derive(Clone, Copy)]
pub struct Recipe {
    pub rows: usize,
    pub cols: usize,
    /// The share of the cells that are blocks, and the share of those that are `o`.
    pub blocks: f32,
    pub o: f32,
}

pub const CONTEST: Recipe = Recipe { rows: 50, cols: 50, blocks: 0.5, o: 0.5 };

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Wider than a contest board, and otherwise much like one.
    Wide,
    Contest,
    /// Any size, and any shares.
    Unusual,
}

impl Kind {
    pub fn recipe(self, random: &mut Random) -> Recipe {
        match self {
            Kind::Wide => {
                let rows = [50, 64, 40 + random.below(25)][random.below(3)];
                Recipe { rows, cols: 100 + random.below(120), ..CONTEST }
            }
            Kind::Contest => CONTEST,
            Kind::Unusual => {
                let (rows, cols) = ((8 + random.below(64)).min(64), 8 + random.below(72));
                // Shares near a half are the likeliest.
                let mut share = |most: f32| 0.5 + most * (fraction(random) - fraction(random));
                Recipe { rows, cols, blocks: share(0.4), o: share(0.3) }
            }
        }
    }
}

impl Recipe {
    pub fn board(self, random: &mut Random) -> Vec<Column> {
        let cell = |_| match fraction(random) / self.blocks {
            draw if draw < self.o => b'o',
            ..1.0 => b'x',
            _ => b'.',
        };
        columns(&Vec::from_iter((0..self.rows * self.cols).map(cell)), self.cols)
    }
}
