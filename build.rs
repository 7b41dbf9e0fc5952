//! Joins the optimiser's sources into the one module that `blocks bundle` prints.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The file, with its `mod` lines and included texts in place, and without comments, tests or indentation.
fn joined(path: &Path) -> io::Result<String> {
    let (source, mut output) = (fs::read_to_string(path)?, String::new());
    let folder = path.parent().unwrap_or(path);
    let mut lines =
        source.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
    while let Some(line) = lines.next() {
        let declared = line
            .trim_start_matches("pub ")
            .strip_prefix("mod ")
            .and_then(|rest| rest.strip_suffix(';'));
        if line == "#[cfg(test)]" {
            assert_eq!(lines.next(), Some("mod tests;"), "{} has tests inside it", path.display());
        } else if let Some(name) = declared {
            let file = Some(folder.join(name).with_extension("rs")).filter(|file| file.exists());
            let module = joined(&file.unwrap_or_else(|| folder.join(name).join("mod.rs")))?;
            output += &format!("{} {{\n{module}}}\n", line.trim_end_matches(';'));
        } else if let Some((before, rest)) = line.split_once("include_str!(\"")
            && let Some((name, after)) = rest.split_once("\")")
        {
            output +=
                &format!("{before}r#\"{}\"#{after}\n", fs::read_to_string(folder.join(name))?);
        } else {
            output.extend([line, "\n"]);
        }
    }
    Ok(output)
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/search");
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets this"));
    fs::write(folder.join("search.rs"), joined(Path::new("src/search/mod.rs"))?)
}
