//! The optimiser: beams with a learned value, recombination of their columns, and annealing.
//!
//! It uses only `std` and names nothing outside this folder, so that it bundles into the single
//! file that a judge takes.

pub mod anneal;
pub mod beam;
pub mod budget;
pub mod exact;
pub mod job;
pub mod maths;
pub mod model;
pub mod network;
pub mod plan;
pub mod recombine;
pub mod simd;
#[cfg(test)]
mod tests;
pub mod tuning;
pub mod worker;

pub use budget::{Budget, Limit};
pub use job::{Job, Outcome};
pub use model::pieces::{add_supports, columns};
pub use simd::Backend;
