//! The optimiser: beams with a learned value, woven into one board, and annealing.
//!
//! It uses only `std` and names nothing outside this folder, so that it bundles into the single
//! file that a judge takes.

pub mod anneal;
pub mod beam;
pub mod border;
pub mod budget;
pub mod context;
pub mod features;
pub mod job;
pub mod maths;
pub mod network;
pub mod nudge;
pub mod outlook;
pub mod pass;
pub mod pieces;
pub mod selection;
pub mod side;
pub mod simd;
pub mod stack;
pub mod trail;
pub mod weave;
pub mod weights;
pub mod worker;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use budget::{Budget, Limit};
pub use job::Job;
pub use pieces::{add_supports, columns};
pub use simd::Backend;
