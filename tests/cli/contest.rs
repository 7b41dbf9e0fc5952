//! The checkers, the bundle, completions and the manual.

use super::*;

#[test]
fn checkers_have_their_tools_exit_codes() {
    let folder = folder_with(&[
        ("in", "oo\n.x\n"),
        ("right", "oo\n+x\n"),
        ("wrong", "oo\nxx\n"),
        ("ans", ""),
    ]);
    let status = |arguments| {
        run_in(folder.path(), &format!("blocks score --checker {arguments}"), "").status
    };
    assert_eq!([status("oj in right ans"), status("oj in wrong ans")], [0, 1]);
    assert_eq!(
        [
            status("testlib in right ans report"),
            status("testlib in wrong ans"),
            status("testlib right right ans")
        ],
        [0, 1, 3]
    );
    assert_eq!(read(&folder, "report"), "Score = 3");
}

#[test]
fn the_bundle_compiles_alone_and_solves_a_board() {
    let source = result("blocks bundle --time 1", "");
    assert!(source.len() < 512 << 10);
    let board = result("blocks gen --size 12", "");
    let folder = folder_with(&[("main.rs", &source), ("board", &board)]);
    Command::new("rustc")
        .args(["-O", "--edition", "2024", "main.rs"])
        .current_dir(&folder)
        .assert()
        .success()
        .stderr("");
    let answer =
        Command::new(folder.path().join("main")).write_stdin(board).output().unwrap().stdout;
    let score = |answer: &str, input: &str| -> u32 {
        let printed = run_in(folder.path(), &format!("blocks score board {answer}"), input).stdout;
        printed.trim().strip_prefix("Score = ").unwrap().parse().unwrap()
    };
    assert!(score("-", std::str::from_utf8(&answer).unwrap()) > score("board", ""));
}

#[test]
fn completions_and_the_manual_follow_the_definition() {
    assert!(result("completions bash", "").contains("--keep-marks"));
    let folder = folder_with(&[]);
    run_in(folder.path(), "manual --dir .", "");
    assert!(read(&folder, "masume-blocks-solve.1").contains("iterations"));
}

#[test]
fn testlib_never_blames_the_contestant_for_the_jury() {
    let folder =
        folder_with(&[("in", "oo\n.x\n"), ("right", "\u{FEFF}oo\n+x\n"), ("wrong", "o<\n")]);
    let cases = [
        ("in right right", 0),
        ("--testset tests --group 1 in right right", 0),
        ("in wrong right report -appes", 1),
        ("in missing right", 2),
        ("missing missing right", 3),
        ("in", 3),
        ("in right right --unknown", 3),
        ("in right right report -other", 3),
        ("in wrong right no/such/report", 3),
    ];
    for (arguments, status) in cases {
        let run = run_in(folder.path(), &format!("blocks score --checker testlib {arguments}"), "");
        assert_eq!(run.status, status, "{arguments}: {run:?}");
    }
    let report = read(&folder, "report");
    assert!(
        report.contains(r#"<result outcome = "wrong-answer">"#) && report.contains("`&#60;`"),
        "{report}"
    );
}
