//! The optimiser as one file for a judge, made from the very source that this crate runs.

use std::time::Duration;

/// A Rust program that reads a board on standard input and prints an answer within `time`.
/// It uses one thread, and needs edition 2024 but no crates or compiler flags.
pub fn bundle(time: Duration) -> String {
    let search = include_str!(concat!(env!("OUT_DIR"), "/search.rs"));
    let (version, seconds) = (env!("CARGO_PKG_VERSION"), time.as_secs_f64());
    let main = include_str!("bundle_main.rs.in");
    format!(
        "// Made by masume {version}, under the MIT licence.\n\nconst SECONDS: f64 = {seconds:?};\n\n{main}\n#[allow(dead_code, unused_imports)]\nmod search {{\n{search}}}\n"
    )
}
