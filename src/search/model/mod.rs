//! The puzzle as the search sees it: columns of pieces, and the groups that they make.

pub mod pieces;
pub mod side;
