//! Rules, with one file for each family.

mod totalistic;

pub use totalistic::Rule;
