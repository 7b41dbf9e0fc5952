//! The forms of grids, in and out of every command.

use super::*;

#[test]
fn numbers_go_through_every_operation() {
    let table = "11,11,42\n11,42,0\n";
    assert_eq!(result("groups --labels", table), "1 1 2\n1 3 0\n");
    assert_eq!(result("groups --largest --of 11,42 --together", table), "5\n");
    assert_eq!(result("count --mark 42", table), "122\n122\n");
    assert_eq!(result("count --mark 42 --keep-marks", table), "1 2 42\n1 42 2\n");
    assert_eq!(result("fall", table), "11 11 0\n11 42 42\n");
    assert_eq!(
        result("fall --toward right --empty 11 --fixed -1", "42 11 -1 7 11"),
        "11 42 -1 11 7\n"
    );
    assert_eq!(result("life --mark 11", table), "11 11 0\n11 11 0\n");
    assert_eq!(result("bomber --seconds 3", "[[7,0,0]]"), "0 0 1\n");
    assert_eq!(result("show", table), "11 11 42\n11 42  0\n");
    assert_eq!(result("groups --where >0.5 --largest", "0.2,0.9\n0.7,0.8"), "3\n");
}

#[test]
fn zeros_and_ones_mean_the_same_in_every_command() {
    assert_eq!(result("count", "101\n010"), "232\n232\n");
    assert_eq!(result("fall", "1 0\n0 0"), "0 0\n1 0\n");
    assert_eq!(result("bomber --seconds 3", "100"), "001\n");
}

#[test]
fn results_come_in_each_form() {
    assert_eq!(result("count --to csv", "#.."), "1,1,0\n");
    assert_eq!(result("count --to csv --keep-marks", "#.."), "#,1,0\n");
    assert_eq!(result("fall --to json", "\"\n."), "[[\".\"],\n [\"\\\"\"]]\n");
    assert_eq!(result("life --to csv", "bo$bo$bo!"), "O,O,O\n");
    let table = "label,value,size,perimeter,top,left,bottom,right\n1,-5,1,4,0,0,0,0\n";
    assert_eq!(result("groups --to csv", "[[-5]]"), table);
    let folder = folder_with(&[]);
    run_in(folder.path(), "groups --labels --to npy -o labels.npy", "a.b");
    assert_eq!(run_in(folder.path(), "fall labels.npy", "").stdout, "1 0 2\n");
}

#[test]
fn each_grid_gets_its_own_result() {
    assert_eq!(result("count --each", "1 3\n#.#\n2 2\n##\n.#\n0 0\n"), "121\n\n33\n33\n");
    assert_eq!(result("bomber --each", "2\n1 2 1\nO.\n1 2 2\nO.\n"), "O.\n\nOO\n");
    assert_refused(run("count --each --to npy", "1 1\n#"), "one array");
    assert_refused(run("count --each --picture a.png", "1 1\n#"), "cannot be used with");
}

#[test]
fn flags_pick_the_grid_out_of_a_problem() {
    let problem = "2 9\n1 0 0\n0 0 -1\n1\n2 3\n";
    assert_eq!(result("groups --count --skip 1 --ignore-rest", problem), "2\n");
    assert_eq!(result("groups --count --skip 1 --ignore-rest --missing -1", problem), "1\n");
    assert_refused(run("groups --of 12", "120\n022"), "1,2");
}

#[test]
fn a_long_text_of_digits_is_counted_whatever_its_last_rows_hold() {
    let text = "0020\n".repeat(60_000) + "G020\n";
    assert!(result("count --mark G", &text).ends_with("0000\n1100\n1100\n"));
    assert!(result("count --mark 2", &text).ends_with("0333\n0222\n"));
    assert!(result("count --mark G --to csv", &text).ends_with("1,1,0,0\n"));
    assert!(run("count", &text).stderr.contains("60001:1: `G` is not a cell"));
}

#[test]
fn an_answer_is_not_taken_for_a_board() {
    let folder = folder_with(&[("board", "oo\n.x\n"), ("answer", "oo\n+x\n")]);
    assert_refused(run_in(folder.path(), "blocks score answer board", ""), "swapped");
    assert_refused(run_in(folder.path(), "blocks solve answer", ""), "looks like an answer");
}
