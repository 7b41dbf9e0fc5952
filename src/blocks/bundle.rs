//! The optimiser as one file for a judge, made from the very source that this crate runs.

use std::time::Duration;

macro_rules! sources {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("search/", $name, ".rs")))),*]
    };
}

/// A Rust program that reads a board on standard input and prints an answer within `time`.
/// It uses one thread, and needs edition 2024 but no crates or compiler flags.
pub fn bundle(time: Duration) -> String {
    let modules = sources!(
        "anneal",
        "beam",
        "border",
        "budget",
        "context",
        "features",
        "job",
        "maths",
        "network",
        "nudge",
        "outlook",
        "pass",
        "pieces",
        "selection",
        "side",
        "simd",
        "stack",
        "trail",
        "weave",
        "weights",
        "worker",
        "x86"
    );
    let mut search = String::from(include_str!("search/mod.rs"));
    for (name, source) in modules {
        search = search.replace(&format!("mod {name};"), &format!("mod {name} {{\n{source}}}"));
    }
    let weights = format!("\"\\\n{}\"", include_str!("search/weights.txt"));
    let search = search.replace("include_str!(\"weights.txt\")", &weights);
    let (version, seconds) = (env!("CARGO_PKG_VERSION"), time.as_secs_f64());
    let main = include_str!("bundle_main.rs.in");
    format!(
        "// Made by masume {version}, under the MIT licence.\n\nconst SECONDS: f64 = {seconds:?};\n\n{main}\n#[allow(dead_code)]\nmod search {{\n{search}}}\n"
    )
}
