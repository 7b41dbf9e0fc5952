//! Recombination: the best board that takes each of its columns from any of many boards.
//!
//! Columns are independent apart from the score, so every such board is legal. Beams that differ
//! as a whole still agree in places, and there a board can cross from one to another.

pub mod half;
pub mod pool;
pub mod shape;
#[cfg(test)]
mod tests;
