//! Fast operations on grids, and an optimiser for the falling-blocks puzzle.
//!
//! Read a file into an [`AnyGrid`], build an operation from its options, and give it the grid.
//!
//! ```
//! use masume::{AnyGrid, fall::Fall, groups};
//!
//! let grid: AnyGrid = "o.o\n.o.\n...\n".parse()?;
//! let landed = Fall::new().apply(grid)?;
//! assert_eq!(groups::Query::new().of('o').label(&landed)?.sizes(), [3]);
//! # Ok::<(), masume::Error>(())
//! ```
//!
//! | job | start with |
//! |---|---|
//! | Read and write files | [`AnyGrid::open`] and [`AnyGrid::write`], or [`read`] for options |
//! | Count the marks around every cell | [`count::Query`] |
//! | Run Life and other automata | [`life::Options`] |
//! | Find and measure connected groups | [`groups::Query`] |
//! | Measure distances | [`distance::Query`] |
//! | Let blocks fall | [`fall::Fall`] |
//! | Solve AtCoder's Chokudai Contest 003 | [`blocks`] |
//!
//! Vector instructions are chosen at run time. Large grids use the current rayon thread pool, and
//! no result depends on either. The `draw` feature adds pictures, and the `ndarray` feature adds
//! conversions to and from that crate's arrays.

pub mod blocks;
pub mod bomber;
pub mod count;
mod cpu;
pub mod cycle;
pub mod distance;
#[cfg(feature = "draw")]
pub mod draw;
mod error;
pub mod fall;
mod form;
mod grid;
pub mod groups;
mod hint;
pub mod life;
mod lines;
mod pages;
pub mod read;
mod search;
#[cfg(test)]
mod testing;
mod watch;

mod alloc;
#[doc(hidden)]
pub mod internal;
#[allow(missing_docs)]
mod option;
mod write;

pub use alloc::catch_out_of_memory;
pub use error::{Error, ErrorKind, Position, Result};
pub use form::Form;
pub use grid::{
    AnyGrid, Axes, BitGrid, Cells, Edge, Frame, Georeference, Grid, GridView, Kind, Neighbours,
    Value,
};
pub use hint::{Hint, Setting};
pub use option::{Places, Points, Values};
pub use watch::Watcher;

pub(crate) use error::printable;
pub(crate) use grid::{Ceiling, TwoStates};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
