//! The engines that hold every cell of a box.

pub mod field;
pub mod plane;
