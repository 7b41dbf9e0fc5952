//! The engines that hold every cell of a box.

pub mod bit_board;
pub mod byte_board;
mod narrow;
mod wide;
