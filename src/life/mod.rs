//! Cellular automata, on a bounded grid, a torus or the open plane.
//!
//! [`Options::start`] makes an [`Automaton`] of a grid. For a pattern file, which has a rule and a
//! place of its own, see [`Input::start`](crate::read::Input::start).
//!
//! ```
//! use masume::{AnyGrid, life};
//!
//! let blinker: AnyGrid = "...\n###\n...\n".parse()?;
//! let mut automaton = life::Options::new().rule("B3/S23").start(&blinker)?;
//! automaton.advance(1_000_000_000_000_000_001)?;
//! assert_eq!(automaton.grid()?.to_string(), ".#.\n.#.\n.#.\n");
//! # Ok::<(), masume::Error>(())
//! ```

mod adder;
pub(crate) mod automaton;
mod bounds;
mod dense;
pub(crate) mod engine;
mod fixed;
pub(crate) mod geometry;
mod look;
mod motion;
pub(crate) mod options;
pub(crate) mod pattern;
pub(crate) mod rule;
pub(crate) mod run_list;
pub(crate) mod seed;
pub(crate) mod sparse;
#[cfg(test)]
mod tests;

pub use automaton::{Automaton, Population};
pub use geometry::Area;
pub use motion::Motion;
pub use options::Options;
pub(crate) use {engine::DEFAULT_MAX_MEMORY, pattern::Pattern, rule::Rule};
