//! Signals, a full disk and limits on memory lose nothing.

use super::everywhere::in_a_shell;
use super::*;
use std::fs::File;
use std::io::Read;
use std::process::{Child, Stdio};

fn noise(rows: usize, cols: usize) -> String {
    let mut state = 1u64;
    let mut cell = |_| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        if state >> 63 == 0 { '.' } else { '#' }
    };
    (0..rows).map(|_| String::from_iter((0..cols).map(&mut cell)) + "\n").collect()
}

fn names(folder: &tempfile::TempDir) -> Vec<String> {
    let entries = folder.path().read_dir().unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// A run of `life` that has written its result, and waits for the rest of its picture to be read.
fn drawing(folder: &tempfile::TempDir, output: &str) -> (Child, File) {
    let picture = folder.path().join("w.gif");
    Command::new("mkfifo").arg(&picture).assert().success();
    let mut command = std::process::Command::new(MASUME);
    command.args(["life", "w.txt", "--steps", "60", "-o", output, "--picture", "w.gif"]);
    let child = command.current_dir(folder).stderr(Stdio::piped()).spawn().unwrap();
    let mut picture = File::open(picture).unwrap();
    picture.read_exact(&mut [0]).unwrap();
    (child, picture)
}

#[test]
fn a_signal_during_the_picture_leaves_every_file_as_it_was() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGKILL] {
        let grid = noise(200, 200);
        let folder = folder_with(&[("w.txt", &grid)]);
        let (mut child, _picture) = drawing(&folder, "w.txt");
        // SAFETY: the process is this test's own child.
        unsafe { libc::kill(child.id() as i32, signal) };
        assert_eq!(child.wait().unwrap().code(), (signal != libc::SIGKILL).then_some(130));
        assert_eq!(read(&folder, "w.txt"), grid);
        assert_eq!(names(&folder), ["w.gif", "w.txt"]);
    }
}

/// A limit on the size of files fails a write as a full disk does.
#[test]
fn a_write_that_fails_leaves_the_old_file_whole() {
    for command in [
        "blocks gen -o a.txt",
        "blocks gen | masume groups --count --picture a.html",
        "blocks bench --seeds 0..30 --size 2 --save a.json -- cat",
    ] {
        let name = command.split(' ').find(|word| word.starts_with("a.")).unwrap();
        let script = format!(
            "echo old > {name}; ulimit -f 1; masume {command} >/dev/null 2>&1 || echo $?; ls -A; cat a.*"
        );
        in_a_shell(&script).stdout(format!("2\n{name}\nold\n"));
    }
}

/// Runs the command in this many MiB.
fn run_within(mib: u32, folder: &tempfile::TempDir, arguments: &str) -> (Option<i32>, String) {
    let script = format!("ulimit -v {}; exec \"$0\" {arguments}", mib << 10);
    let run =
        Command::new("sh").current_dir(folder).args(["-c", &script, MASUME]).output().unwrap();
    (run.status.code(), String::from_utf8(run.stderr).unwrap())
}

fn least_mib(folder: &tempfile::TempDir) -> u32 {
    (1..).find(|&mib| run_within(mib, folder, "blocks gen").0 == Some(0)).unwrap()
}

#[test]
fn under_any_limit_on_memory_a_job_finishes_or_is_refused() {
    let (board, row) = (result("blocks gen --size 64x1024", ""), noise(1, 3 << 20));
    let folder = folder_with(&[("board", &board), ("grid", &noise(1500, 1500)), ("row", &row)]);
    let floor = least_mib(&folder);
    for job in [
        "count row",
        "count grid --threads 64 --to npy",
        "life row --rule B2/S/C4",
        "groups grid --picture p.png",
        "distance row --start-at 0,0",
        "fall grid",
        "show row",
        "blocks solve board --iterations 1000 --threads 2",
    ] {
        let finishes = |more: &u32| {
            let (status, said) = run_within(floor + more, &folder, &format!("{job} -o out"));
            let is_refused = status == Some(2) && said.contains("out of memory");
            assert!(status == Some(0) || is_refused, "{job}, {more}: {status:?} {said}");
            assert!(names(&folder).iter().all(|name| !name.starts_with('.')), "{job}, {more}");
            !is_refused
        };
        assert!([0, 1, 4, 10, 14, 20, 28, 40, 60, 90, 130, 400].iter().any(finishes), "{job}");
    }
}

#[test]
fn distance_refuses_a_vast_pattern_before_it_takes_memory() {
    let folder = folder_with(&[("vast.rle", "o49999$49999bo!\n")]);
    for flags in ["", "--max-cells 9000000000"] {
        let (status, said) =
            run_within(200, &folder, &format!("distance vast.rle --start-at 0,0 {flags}"));
        assert!(status == Some(2) && said.contains("fewer than 2^31 cells"), "{said}");
        assert!(!said.contains("--max-cells"));
    }
    assert_refused(run("distance --start-at 0,0 --max-cells 9", "o9$9bo!"), "--max-cells");
}

#[test]
fn one_column_takes_about_a_bit_for_each_cell() {
    let folder = folder_with(&[("column", &"O\n.\nO\nO\n".repeat(1 << 21))]);
    // With a word for each row, one copy of the grid would take 64 MiB.
    let mib = least_mib(&folder) + 40;
    for job in ["life column --steps 3", "bomber column --seconds 5"] {
        assert_eq!(run_within(mib, &folder, job), (Some(0), String::new()), "{job}");
    }
}
