//! `blocks gen`, `solve` and `score`.

use super::*;

#[test]
fn solve_prints_the_score_that_the_scorer_gives() {
    let folder = folder_with(&[]);
    run_in(folder.path(), "blocks gen --seeds 9..11 --size 12 --dir in", "");
    assert_eq!(read(&folder, "in/0010.txt"), result("blocks gen --seed 10 --size 12", ""));
    let solved = run_in(folder.path(), "blocks solve in/0009.txt -o out", "");
    let scored = run_in(folder.path(), "blocks score in/0009.txt out", "").stdout;
    assert_eq!(scored.lines().next(), solved.stderr.lines().next());
}

#[test]
fn a_json_file_gets_the_score_as_json() {
    let folder = folder_with(&[("board", "oo\n.x\n")]);
    run_in(folder.path(), "blocks score board - -o score.JSON", "oo +x");
    let printed = run_in(folder.path(), "blocks score --json board -", "oo +x").stdout;
    assert_eq!(read(&folder, "score.JSON"), printed);
}

#[test]
fn only_a_proof_is_announced() {
    assert_eq!(run("blocks solve", "oo\n.x\n").stderr, "Score = 3\nOptimal\n");
    assert_eq!(
        run("blocks solve --iterations 1000", &result("blocks gen", "")).stderr.lines().count(),
        1
    );
}

#[test]
fn a_size_may_be_oblong() {
    assert_eq!(
        result("blocks gen --size 2x3", "").lines().map(str::len).collect::<Vec<_>>(),
        [3, 3]
    );
    assert_refused(run("blocks gen --size 65x3", ""), "1 to 64 rows");
    assert_refused(run("blocks gen --size 3x", ""), "such as 16x50");
}

#[test]
fn a_start_is_kept_as_it_is_unless_it_is_beaten() {
    let folder =
        folder_with(&[("board", "oo.\n.x.\n"), ("best", "oo-\n-x+\n"), ("wrong", "ox.\n.x.\n")]);
    assert_eq!(run_in(folder.path(), "blocks solve board --start best", "").stdout, "oo-\n-x+\n");
    assert_refused(run_in(folder.path(), "blocks solve board --start wrong", ""), "wrong:1:2");
    assert_refused(run_in(folder.path(), "blocks solve best --start board", ""), "swapped");
    assert_refused(run_in(folder.path(), "blocks solve --start -", ""), "only one");
}

#[test]
fn a_contest_answer_in_place_of_the_board_is_named() {
    let folder = folder_with(&[("board", &result("blocks gen", ""))]);
    run_in(folder.path(), "blocks solve board --iterations 3000 -o answer", "");
    assert_refused(run_in(folder.path(), "blocks solve answer --start board", ""), "swapped");
}

#[test]
fn score_rejects_with_a_reason_and_status_1() {
    let folder = folder_with(&[("board", "oo\n.x\n")]);
    let rejected = run_in(folder.path(), "blocks score board -", "oo\nxx\n");
    assert_eq!((rejected.status, &rejected.stdout[..]), (1, "Score = 0\n"));
    assert!(rejected.stderr.contains("<stdin>:2:1: a block on a dot"));
    let json: serde_json::Value =
        serde_json::from_str(&run_in(folder.path(), "blocks score --json board -", "oo +x").stdout)
            .unwrap();
    assert_eq!(
        json,
        serde_json::json!({"score": 3, "o": 2, "x": 1, "blocks": 3, "supports": 1, "fault": null})
    );
    assert_refused(run_in(folder.path(), "blocks score - board", "o+"), "<stdin>:1:2");
}

#[test]
fn bad_limits_are_refused() {
    for flags in ["--time 0", "--time nan", "--time 1 --iterations 1", "--threads 0"] {
        assert_refused(run(&format!("blocks solve {flags}"), "ox"), "error");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_gives_the_best_answer_so_far() {
    let folder = folder_with(&[("board", &result("blocks gen", ""))]);
    let mut command = std::process::Command::new(MASUME);
    let arguments = "blocks solve board --time 3600 --threads 1 -o out".split(' ');
    let mut child = command
        .args(arguments)
        .current_dir(&folder)
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    // The second thread is the search.
    while std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() < 2 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).assert().success();
    assert!(child.wait().unwrap().success());
    assert_eq!(run_in(folder.path(), "blocks score board out", "").status, 0);
}
