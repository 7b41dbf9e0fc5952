//! The command, run as users run it.

mod bench;
mod blocks;
mod contest;
mod distances;
#[cfg(unix)]
mod docs;
mod everywhere;
mod forms;
mod jobs;
mod life;
#[cfg(target_os = "linux")]
mod limits;
mod measures;
mod missing;
mod operations;
#[cfg(unix)]
mod outputs;
mod pictures;
mod serve;
// Its test runs from here, which spares building the whole command a second time.
#[path = "../../src/bin/masume/blocks/bench/student.rs"]
mod student;
mod volumes;

use assert_cmd::Command;
use std::path::Path;

const MASUME: &str = env!("CARGO_BIN_EXE_masume");

#[derive(Debug)]
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

fn run_with(folder: &Path, arguments: &[&str], input: &str) -> Run {
    let output = Command::new(MASUME)
        .current_dir(folder)
        .args(arguments)
        .write_stdin(input)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

fn run_in(folder: &Path, arguments: &str, input: &str) -> Run {
    run_with(folder, &arguments.split(' ').collect::<Vec<_>>(), input)
}

fn run(arguments: &str, input: &str) -> Run {
    run_in(&std::env::temp_dir(), arguments, input)
}

#[track_caller]
fn result(arguments: &str, input: &str) -> String {
    let run = run(arguments, input);
    assert_eq!(run.status, 0, "{run:?}");
    run.stdout
}

/// Checks that a run failed with status 2 and these words, and printed no result.
#[track_caller]
fn assert_refused(run: Run, words: &str) {
    assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains(words), "{run:?}");
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn read(folder: &tempfile::TempDir, name: &str) -> String {
    std::fs::read_to_string(folder.path().join(name)).unwrap()
}
