//! Recombination: the best board that takes each of its columns from any of many boards.

pub mod pool;
