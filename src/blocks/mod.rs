//! The falling-blocks puzzle of AtCoder's Chokudai Contest 003.
//!
//! A [`Board`] holds `o`, `x` and `.`. An [`Answer`] changes any dots to `+` or `-`. The other
//! dots vanish, and `o`, `x` and `+` fall onto the floor, a `-` or a block that has landed. The
//! [`Score`] is the largest 4-connected `o` group plus the largest `x` group.
//!
//! ```
//! use masume::blocks::{self, Answer, Board, SolveOptions};
//!
//! let board: Board = "oo\n.x\n".parse()?;
//! assert_eq!(Answer::unchanged(&board).score().total(), 2);
//! assert_eq!(Answer::read(&board, &b"oo\n+x\n"[..])?.score().total(), 3);
//!
//! let solution = blocks::solve(&board, &SolveOptions::iterations(10_000));
//! assert_eq!((solution.score.total(), solution.optimal), (3, true));
//! # Ok::<(), masume::Error>(())
//! ```

mod answer;
pub(crate) mod board;
mod bundle;
mod size;
pub(crate) mod solve;
#[cfg(test)]
mod tests;

pub use answer::{Answer, Score};
pub use board::Board;
pub use bundle::bundle;
pub use size::{MAX_COLS, MAX_ROWS, Size};
pub use solve::{Solution, SolveOptions, solve, solve_from};
