//! Totals, measures, kernels and lines.

use crate::{assert_refused, folder_with, result, run, run_in};

const PLOTS: &str = "PPQ\nPQQ\nRRP\n";

#[test]
fn numbers_combine_in_a_fixed_order() {
    let all = "groups --total size*perimeter --sizes --largest --count";
    assert_eq!(result(all, PLOTS), "4\n3\n3\n3\n2\n1\n64\n");
    assert_eq!(result("groups --by-value --largest --count", PLOTS), "3\n4\n");
    assert_refused(run("groups --count --labels", PLOTS), "cannot be used with");
    assert_refused(run("groups --total size --json", PLOTS), "cannot be used with");
}

#[test]
fn a_total_takes_any_column_of_numbers() {
    assert_eq!(result("groups --measure centroid --total centroid_col*size", "aa.b"), "4.0\n");
    assert_eq!(result("groups --total value*size", "3 3 0\n0 0 4\n"), "10\n");
    assert_eq!(result("groups --total size", "..\n"), "0\n");
    assert_refused(run("groups --total major", PLOTS), "no column `major`");
    assert_refused(run("groups --total size*", PLOTS), "no column ``");
    assert_refused(run("groups --total character", PLOTS), "does not hold numbers");
    assert_refused(run("groups --total value*value*value", "[[9000000000000000000]]"), "128 bits");
}

#[test]
fn the_mass_needs_values() {
    let folder = folder_with(&[("weights.json", "[[10,30,50,0]]")]);
    let table =
        run_in(folder.path(), "groups --measure mass --values weights.json --to json", "aa.b")
            .stdout;
    assert!(table.contains(r#""mass_row":0.0,"mass_col":0.75"#), "{table}");
    assert!(table.contains(r#""mass_row":null,"mass_col":null"#), "{table}");
    assert_refused(run("groups --measure mass", PLOTS), "--values");
}

#[test]
fn a_hole_takes_the_value_that_encloses_it() {
    assert_eq!(result("groups --fill-holes --grid", "aaaa\nab.a\naaaa\n"), "aaaa\nabaa\naaaa\n");
    let gap = "aab\na.b\naab\n";
    assert_eq!(result("groups --fill-holes --grid", gap), gap);
    assert_eq!(result("groups --fill-holes --grid --together", gap), "aab\naab\naab\n");
}

#[test]
fn a_kernel_has_odd_sides_and_no_other_outline() {
    let files =
        [("slope", "-1,0,1"), ("even", "11\n11\n"), ("half", "0.5,1,0.5"), ("ones", "1 1 1\n")];
    let folder = folder_with(&files);
    let count =
        |flags: &str, input| run_in(folder.path(), &format!("count --kernel {flags}"), input);
    assert_eq!(count("slope --sum --edge wrap", "[[10,50,20]]").stdout, "30 10 -40\n");
    assert_eq!(count("slope --mark b", "abc").stdout, "1 0 -1\n");
    assert_eq!(count("ones --header no", "##.").stdout, "2 2 1\n");
    assert_refused(count("even", "#."), "even: the kernel is 2×2");
    assert_eq!(count("half", "#.").stdout, "1 0.5\n");
    assert_refused(run("count --mean --sum", "12"), "not for both");
    assert_refused(count("slope --mean", "#."), "negative");
    assert_refused(count("-", "#."), "standard input");
    for flag in ["--radius 1", "--shape square", "--no-self", "--keep-marks", "--zero ."] {
        assert_refused(count(&format!("slope {flag}"), "#."), "cannot be used with");
    }
}

#[test]
fn lines_need_a_length() {
    assert_eq!(result("fall --clear 3 --lines --chain", "a.\naa\n"), "0\n");
    assert_refused(run("fall --lines", "aaa"), "--clear");
}
