//! Each module uses only those that are listed before it, so no imports go round in a circle.

use std::fs;
use std::path::{Path, PathBuf};

const LIBRARY: &str = "hint error form pages alloc cpu watch lines grid option \
    cycle bomber count groups distance fall life search \
    read write blocks draw internal";

const COMMAND: &str = "failure allocator interrupt limit options flags progress output input picture served job \
    commands show reference blocks serve";

/// The source files under a path, without tests.
fn sources(path: &Path) -> Vec<PathBuf> {
    match path.file_stem().and_then(|stem| stem.to_str()) {
        Some("tests") => Vec::new(),
        _ if path.is_dir() => {
            path.read_dir().unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect()
        }
        _ => Vec::from_iter(path.extension().filter(|&end| end == "rs").map(|_| path.into())),
    }
}

/// The first name of each path that starts at the crate's root, in a module at this depth.
fn imports(source: &str, depth: usize) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let is_code = |line: &&str| !line.trim().starts_with("//");
    let code = String::from_iter(code.lines().filter(is_code).flat_map(|line| [line, " "]));
    let code = code.replace(&"super::".repeat(depth), "crate::");
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let first_name = |path: &str| path.trim().split(|c| !is_in_name(c)).next().unwrap().to_string();
    let mut names = Vec::new();
    for path in code.split("crate::").skip(1) {
        let Some(list) = path.strip_prefix('{') else {
            names.push(first_name(path));
            continue;
        };
        let mut depth = 0;
        let ends_item = |c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            c == ',' && depth == 0
        };
        names.extend(list.split(';').next().unwrap().split(ends_item).map(first_name));
    }
    names.retain(|name| !name.is_empty() && name != "testing");
    names
}

/// Each import of a module that is not listed before the one that imports it.
fn faults(folder: &str, root: &str, layers: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let root = fs::read_to_string(folder.join(root)).unwrap();
    let layers = Vec::from_iter(layers.split_whitespace());
    let rank = |module: &str| layers.iter().position(|&layer| layer == module);
    // A name that the root re-exports belongs to the module that it comes from.
    let rank_of_import = |name: &str| {
        let exports = root.split("pub use ").skip(1).map(|rest| rest.split(';').next().unwrap());
        let mut exports =
            exports.filter(|path| path.split([':', '{', '}', ',', ' ']).any(|word| word == name));
        rank(name).or_else(|| rank(exports.next()?.split("::").next()?))
    };
    let mut faults = Vec::new();
    for file in sources(&folder) {
        let within = file.strip_prefix(&folder).unwrap().with_extension("");
        let module = within.iter().next().unwrap().to_str().unwrap();
        if ["lib", "main", "bin", "testing"].contains(&module) {
            continue;
        }
        let own = rank(module).unwrap_or_else(|| panic!("give {module} a place among the layers"));
        let depth = within.iter().filter(|&part| part != "mod").count();
        for name in imports(&fs::read_to_string(&file).unwrap(), depth) {
            if rank_of_import(&name).is_none_or(|other| other > own) {
                faults.push(format!("{} uses {name}", within.display()));
            }
        }
    }
    faults
}

#[test]
fn no_layer_uses_one_above_it() {
    assert_eq!(faults("src", "lib.rs", LIBRARY), [""; 0]);
    assert_eq!(faults("src/bin/masume", "main.rs", COMMAND), [""; 0]);
}

#[test]
fn an_import_from_above_is_found() {
    let swapped = LIBRARY.replace("pages alloc", "alloc pages");
    assert_eq!(faults("src", "lib.rs", &swapped), ["alloc uses pages"]);
}

#[test]
fn globs_and_paths_through_super_are_imports() {
    let source = "use crate::read::*;\nuse super::super::draw::Scene;\nuse super::sibling;";
    assert_eq!(imports(source, 2), ["format", "draw"]);
}
