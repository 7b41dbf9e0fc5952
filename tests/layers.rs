//! Imports go one way: between the layers, and between any two files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::iter::Peekable;
use std::path::Path;

const LIBRARY: &str = "hint error form pages alloc cpu watch lines grid option \
    cycle bomber count groups distance fall life search \
    read write blocks draw internal";

const COMMAND: &str = "failure allocator interrupt limit options flags progress input output picture served job \
    commands show reference blocks serve";

/// The names of a path, such as `["grid", "bits"]`. A module's path starts at the crate's root.
type Names = Vec<String>;

/// The paths that one file mentions.
#[derive(Default)]
struct File {
    in_uses: Vec<Names>,
    inline: Vec<Names>,
}

impl File {
    /// Leaves out comments and tests.
    fn parse(source: &str) -> File {
        let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        // In an inline module, `super` is the file itself.
        let code = code.replace("    use super::", "    use ");
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let is_one_token = |a: &u8, b: &u8| is_in_name(a) && is_in_name(b) || [*a, *b] == *b"::";
        let mut tokens = (code.lines())
            .flat_map(|line| line.split("//").next().unwrap().as_bytes().chunk_by(is_one_token))
            .map(|token| String::from_utf8_lossy(token).into_owned())
            .filter(|token| token != " ")
            .peekable();
        let mut file = File::default();
        while let Some(token) = tokens.next() {
            if token == "use" {
                read_paths(&mut tokens, Names::new(), &mut file.in_uses);
            } else if tokens.next_if_eq("::").is_some() {
                read_paths(&mut tokens, vec![token], &mut file.inline);
            }
        }
        file
    }
}

/// Reads the rest of `path`, which may branch, as in `a::{b, c::d}`.
fn read_paths(
    tokens: &mut Peekable<impl Iterator<Item = String>>,
    mut path: Names,
    found: &mut Vec<Names>,
) {
    if tokens.next_if_eq("{").is_some() {
        while tokens.next_if_eq("}").is_none() {
            read_paths(tokens, path.clone(), found);
            // Skips `as NAME`.
            while tokens.next_if(|token| token != "," && token != "}").is_some() {}
            tokens.next_if_eq(",");
        }
        return;
    }
    path.extend(tokens.next().filter(|name| name != "self"));
    if tokens.next_if_eq("::").is_some() {
        read_paths(tokens, path, found);
    } else {
        found.push(path);
    }
}

/// A crate's files, by their modules' paths.
#[derive(Default)]
struct Crate(BTreeMap<Names, File>);

impl Crate {
    fn read(folder: &str) -> Crate {
        let mut files = Crate::default();
        files.add_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &[]);
        files
    }

    fn add_folder(&mut self, folder: &Path, module: &[String]) {
        for entry in folder.read_dir().unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap();
            let module = match name {
                "tests" | "testing" | "bin" => continue,
                "mod" | "lib" | "main" => module.to_vec(),
                _ => [module, &[name.into()]].concat(),
            };
            if path.is_dir() {
                self.add_folder(&path, &module);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                self.0.insert(module, File::parse(&fs::read_to_string(path).unwrap()));
            }
        }
    }

    /// The module that defines what `module` calls `path`.
    fn resolve(&self, module: &[String], path: &[String]) -> Names {
        let Some((name, rest)) = path.split_first() else { return module.to_vec() };
        let child = [module, &path[..1]].concat();
        let brings_it_in = |used: &&Names| used.last() == Some(name) && used[0] != *name;
        if name == "crate" {
            self.resolve(&[], rest)
        } else if name == "super" {
            self.resolve(&module[..module.len() - 1], rest)
        } else if self.0.contains_key(&child) {
            self.resolve(&child, rest)
        } else if let Some(used) = self.0[module].in_uses.iter().find(brings_it_in) {
            self.resolve(module, &[used, rest].concat())
        } else {
            module.to_vec()
        }
    }

    /// Each module, with each other one that it imports from.
    fn imports(&self) -> BTreeSet<(Names, Names)> {
        let mut imports = BTreeSet::new();
        for (module, file) in &self.0 {
            for path in file.in_uses.iter().chain(&file.inline) {
                imports.insert((module.clone(), self.resolve(module, path)));
            }
        }
        imports.retain(|(user, used)| user != used);
        imports
    }

    /// Each import from a layer that is listed after the one that imports it.
    fn upward_imports(&self, layers: &str) -> Vec<String> {
        let rank = |module: &Names| {
            let rank = layers.split_whitespace().position(|layer| layer == module[0]);
            rank.unwrap_or_else(|| panic!("add {} to the layers", module[0]))
        };
        let mut imports = self.imports();
        imports
            .retain(|(user, used)| !user.is_empty() && !used.is_empty() && rank(used) > rank(user));
        imports.iter().map(|(a, b)| format!("{} uses {}", a.join("/"), b.join("/"))).collect()
    }

    /// The files that import each other, where neither is the other's `mod.rs`.
    fn mutual_imports(&self) -> Vec<String> {
        let imports = self.imports();
        let mut pairs = Vec::new();
        // A parent sorts before its children.
        for (a, b) in imports.iter().filter(|(a, b)| a < b && **a != b[..b.len() - 1]) {
            if imports.contains(&(b.clone(), a.clone())) {
                pairs.push(format!("{} and {}", a.join("/"), b.join("/")));
            }
        }
        pairs
    }
}

#[test]
fn no_layer_uses_one_above_it() {
    assert_eq!(Crate::read("src").upward_imports(LIBRARY), [""; 0]);
    assert_eq!(Crate::read("src/bin/masume").upward_imports(COMMAND), [""; 0]);
}

#[test]
fn no_two_files_import_each_other() {
    let pairs = ["src", "src/bin/masume"].map(|folder| Crate::read(folder).mutual_imports());
    assert_eq!(pairs.concat(), [""; 0]);
}

#[test]
fn imports_are_found_through_re_exports_and_inline_paths() {
    let sources = [
        ("", "pub use low::{A, b::{self, B}};"),
        ("low", "pub use a::A; pub struct Shared;"),
        ("low a", "use super::Shared; fn f() { crate::B::new() }"),
        ("low b", "use super::A; use crate::high::*;"),
        ("high", "// crate::B\n#[cfg(test)]\nmod tests { use crate::B; }"),
    ];
    let names = |module: &str| module.split_whitespace().map(String::from).collect();
    let files = Crate(sources.map(|(module, source)| (names(module), File::parse(source))).into());
    assert_eq!(files.mutual_imports(), ["low/a and low/b"]);
    assert_eq!(files.upward_imports("low high"), ["low/b uses high"]);
}
