//! `blocks bench`, with shell scripts for solvers.
#![cfg(unix)]

use super::*;

fn bench(folder: &tempfile::TempDir, flags: &str, script: &str) -> Run {
    let arguments = format!("blocks bench --size 8 --seeds 0..3 --jobs 3 {flags} -- sh -c");
    run_with(folder.path(), &[arguments.split(' ').collect(), vec![script]].concat(), "")
}

#[test]
fn a_faulty_solver_scores_0_and_the_run_goes_on() {
    let solvers = [
        ("--time 9", "echo oops >&2; exit 3", "oops"),
        ("--time 0.01", "sleep 600", "still running"),
        ("--time 0.1", "sleep 0.7; cat", "still running"),
        ("--time 9", "yes", "flooded"),
        ("--time 9", "tr . o", "a block on a dot"),
    ];
    for (time, script, reason) in solvers {
        let run = bench(&folder_with(&[]), time, script);
        assert_eq!((run.status, run.stderr.matches(reason).count()), (1, 3), "{run:?}");
        assert!(run.stdout.contains("3 failed") && run.stdout.contains("mean     0.0"));
    }
    assert_refused(run("blocks bench -- no-such-solver", ""), "cannot run no-such-solver");
}

#[test]
fn saved_results_are_compared_board_by_board() {
    let folder = folder_with(&[]);
    bench(&folder, "--save unchanged.json", "cat");
    assert!(bench(&folder, "--against unchanged.json", "cat").stdout.contains("within noise"));
    assert!(bench(&folder, "--against unchanged.json", "false").stdout.contains("worse on 3 of 3"));
    assert_refused(run_in(folder.path(), "blocks bench --against unchanged.json", ""), "--size 8");
}

#[test]
fn results_are_not_saved_under_the_name_of_another_form() {
    let folder = folder_with(&[]);
    assert_refused(bench(&folder, "--save scores.csv", "cat"), "with .json");
    assert!(!folder.path().join("scores.csv").exists());
}

#[test]
fn format_version_1_still_loads_and_later_ones_are_refused() {
    let entry = |seed| {
        format!(
            r#"{{"seed": {seed}, "score": 100, "blocks": 100, "seconds": 0.5, "failure": null}}"#
        )
    };
    let old = format!(
        r#"{{"format_version": 1, "solver": ["a"], "time_limit": 1.0, "size": 8, "boards": [{}, {}]}}"#,
        entry(0),
        entry(1)
    );
    let folder =
        folder_with(&[("old", &old), ("new", r#"{"format_version": 99}"#), ("junk", "[]")]);
    let stdout = bench(&folder, "--against old", "false").stdout;
    assert!(
        stdout.contains("change   -100.0") && stdout.contains("worse, beyond noise"),
        "{stdout}"
    );
    assert_refused(bench(&folder, "--against new", "cat"), "format version is 99");
    assert_refused(bench(&folder, "--against junk", "cat"), "--save");
}

#[test]
fn results_saved_by_the_first_release_open_whole() {
    let folder = folder_with(&[("v1.json", include_str!("fixtures/bench-v1.json"))]);
    let run = run_in(folder.path(), "blocks bench --against v1.json -- false", "");
    // The four saved scores have a mean of 865.75.
    assert!(run.stdout.contains("-865.8") && run.stdout.contains("worse on 4 of 4"), "{run:?}");
}

#[test]
fn oblong_results_keep_their_size() {
    let folder = folder_with(&[]);
    let bench =
        |flags| run_in(folder.path(), &format!("blocks bench --seeds 0..2 {flags} -- cat"), "");
    bench("--size 3x9 --save oblong");
    assert!(bench("--size 3x9 --against oblong").stdout.contains("within noise"));
    assert_refused(bench("--size 9x3 --against oblong"), "--size 3x9");
    bench("--size 9x9 --save square");
    let saved: serde_json::Value = serde_json::from_str(&read(&folder, "square")).unwrap();
    assert_eq!((&saved["format_version"], &saved["size"]), (&1.into(), &9.into()));
}

#[test]
fn a_folder_s_boards_are_compared_by_name_and_content() {
    let folder = folder_with(&[]);
    let run = |arguments: &str| run_in(folder.path(), arguments, "");
    run("blocks gen --seeds 0..3 --size 6 --dir in");
    assert_eq!(run("blocks bench --boards in --time 9 --save own.json --keep-answers").status, 0);
    let compared = run("blocks bench --boards in --time 5 --against own.json -- false");
    assert!(
        compared.stdout.contains("(board 0001.txt: 0 against ")
            && compared.stderr.contains("had 9 s"),
        "{compared:?}"
    );
    let losses = compared
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("loss     ")?.split(' ').next()?.parse().ok());
    assert!(matches!(Vec::<i32>::from_iter(losses)[..], [a, b, c] if a <= b && b <= c));
    assert_refused(run("blocks bench --against own.json"), "--boards");
    run("blocks gen --seed 9 --size 6 -o in/0002.txt");
    assert_refused(
        run("blocks bench --boards in --against own.json"),
        "board 0002.txt is not the one",
    );
}

#[test]
fn a_repeated_seed_is_refused() {
    let folder =
        folder_with(&[("v1.json", &include_str!("fixtures/bench-v1.json").replace("501", "500"))]);
    assert_refused(
        run_in(folder.path(), "blocks bench --seeds 500..504 --against v1.json", ""),
        "seed 500 twice",
    );
}

#[test]
fn finished_boards_are_kept_when_the_solver_vanishes() {
    let folder = folder_with(&[]);
    std::os::unix::fs::symlink("/bin/sh", folder.path().join("solver")).unwrap();
    let arguments = "blocks bench --seeds 0..3 --jobs 1 --save saved -- ./solver -c".split(' ');
    // It also opens its output afresh for each row.
    let script = "while read row; do echo $row >/dev/stdout; done; rm solver";
    let run = run_with(folder.path(), &Vec::from_iter(arguments.chain([script])), "");
    assert!(
        run.status == 2
            && run.stdout.contains("boards   1 (0 failed")
            && run.stderr.contains("cannot run"),
        "{run:?}"
    );
    assert_eq!(read(&folder, "saved").matches("seed").count(), 1);
}
