//! Life-like cellular automata, 64 cells to a word, on a bounded grid, a torus or the open plane.
//!
//! ```
//! use masume::life::{Life, Rule};
//! use masume::{BitGrid, Edge, Grid};
//!
//! let text: Grid<u8> = "...\n###\n...\n".parse()?;
//! let blinker = BitGrid::where_equal(text.view(), b'#');
//! let mut life = Life::new(&blinker, Rule::CONWAY, Edge::Bounded);
//! life.advance(1_000_000_000_000_000_001)?;
//! assert_eq!(life.cells().to_grid(b'.', b'#').to_string(), ".#.\n.#.\n.#.\n");
//! # Ok::<(), masume::Error>(())
//! ```

mod dense;
mod life_like;
mod rule;
#[cfg(test)]
mod tests;

pub use life_like::Life;
pub use rule::Rule;
