//! The optimiser alone, which builds many times faster than all of masume. Its tests run there.

#[path = "../../src/search/mod.rs"]
pub mod search;
