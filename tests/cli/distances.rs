//! Metrics, costs, and fractions in each form.

use crate::{assert_refused, folder_with, result, run, run_in};

const STRAIGHT: &str = "distance --start # --metric euclidean";

#[test]
fn fractions_are_written_in_full_in_each_form() {
    let root = std::f64::consts::SQRT_2;
    assert_eq!(result(STRAIGHT, "#.\n..\n"), format!("0 1\n1 {root}\n"));
    let folder = folder_with(&[("grid", "#.\n..\n")]);
    for form in ["csv", "json", "npy", "tiff"] {
        let written = run_in(folder.path(), &format!("{STRAIGHT} grid --to {form} -o out"), "");
        assert_eq!(written.status, 0, "{written:?}");
        let total = run_in(folder.path(), "groups --values out --total max", "##\n##\n");
        assert_eq!(total.stdout, format!("{root}\n"), "{form}: {total:?}");
    }
    assert_refused(run(&format!("{STRAIGHT} --to png"), "#.\n..\n"), "tiff");
}

#[test]
fn costs_come_from_a_second_file_of_the_same_size() {
    let folder = folder_with(&[("whole", "[[1,5,2]]"), ("halves", "[[1,0.5,-1]]")]);
    let with =
        |file, grid| run_in(folder.path(), &format!("distance --start S --cost-file {file}"), grid);
    assert_eq!(with("whole", "S..").stdout, "0 5 7\n");
    assert_eq!(with("halves", "S..").stdout, "0 0.5 inf\n");
    assert_refused(with("whole", "S."), "1×3");
    assert_refused(with("absent", "S.."), "absent");
}

#[test]
fn a_map_brings_its_own_walls() {
    let map = "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n";
    let way = "distance --start-at 0,0 --goal-at 0,2";
    assert_eq!(result(way, map), "4\n");
    assert_eq!(result(&format!("{way} --wall T"), map), "2\n");
    assert_eq!(result(&format!("{way} --metric geodesic --no-corner-cutting"), map), "4\n");
    assert_refused(run(way, &map.replace("height 2", "height 3")), "3 rows");
    assert_refused(run(way, &map.replace("width 3", "width 4")), "3 cells");
}

#[test]
fn a_place_that_was_given_as_values_is_refused() {
    assert_refused(
        run("distance --start 0,1 --goal 1,0", "[[0,1],[1,0]]"),
        "both a start and a goal",
    );
    for maze in ["[[0,1,0],[0,0,3]]", "0,1,0\n0,0,3\n", "0 1 0\n0 0 30\n"] {
        assert_refused(run("distance --start 0,0", maze), "--start-at");
        assert_refused(run("distance --start 0 --goal 1,2", maze), "--goal-at");
        assert_eq!(result("distance --start 0,1 --farthest", maze), "1\n");
        assert_eq!(result("distance --start 1 --start 2 --farthest", maze), "2\n");
    }
    assert_refused(run("distance --start 0,1", "S.#"), "--start-at");
    assert_refused(run("distance --start 0,1,1", "[[[0,1]],[[1,1]]]"), "--start-at");
}

#[test]
fn named_values_that_no_cell_holds_get_a_note() {
    for (arguments, role) in [
        ("groups --of o", "in a group"),
        ("count --mark o", "a mark"),
        ("count --mark o --edge wrap", "a mark"),
        ("distance --start O --wall o", "a wall"),
    ] {
        let note = format!("no cell is `o`, which would be {role}");
        assert_eq!(run(arguments, "O.").stderr.matches(&note).count(), 1, "{arguments}");
        assert_eq!(run(arguments, "O.o").stderr, "");
    }
}
