//! `life` beyond Conway's rule on a grid.

use super::*;

const GLIDER: &str = "bo$2bo$3o!";
const GUN: &str = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

#[test]
fn a_count_of_steps_may_be_a_power() {
    for steps in ["1024", "2^10", "1.024e3"] {
        assert!(result(&format!("life --position --steps {steps}"), GLIDER).contains("Gen=1024\n"));
    }
    assert_refused(run("life --steps 2^64", GLIDER), "2^64");
    assert_eq!(result("bomber --seconds 10^18", "O."), "OO\n");
}

#[test]
fn a_gun_s_population_is_exact_at_any_generation() {
    // It has 36 cells, and adds a glider of 5 every 30 generations.
    assert_eq!(result("life --population --steps 3e18", GUN), "500000000000000036\n");
}

#[test]
fn a_run_can_go_on_from_its_own_output() {
    for flags in ["--position", "--position --to mc", "--position --rule B017/S1"] {
        let half = result(&format!("life --steps 33 {flags}"), GUN);
        let whole = result(&format!("life --steps 66 {flags}"), GUN);
        assert_eq!(result("life --steps 33 --position", &half), whole, "{flags}");
    }
}

#[test]
fn json_has_the_box_or_the_motion() {
    let json =
        |flags, input| serde_json::from_str::<serde_json::Value>(&result(flags, input)).unwrap();
    let report = json("life --json --steps 8", GLIDER);
    assert_eq!((&report["generation"], &report["population"]), (&8.into(), &5.into()));
    assert_eq!(report["box"], serde_json::json!({"top": 2, "left": 2, "bottom": 4, "right": 4}));
    assert!(json("life --json", "o!")["box"].is_null());
    let motion = serde_json::json!({"onset": 0, "period": 4, "down": 1, "right": 1});
    assert_eq!(json("life --json --cycle", GLIDER), motion);
    assert_refused(run("life --cycle --steps 100", GUN), "no repeat in 100 generations");
}

#[test]
fn fixed_cells_stay_and_count_as_dead() {
    assert_eq!(result("life --fixed X", ".X.\n###\n..."), ".X.\n.#.\n.#.\n");
}

#[test]
fn each_fixed_cell_keeps_its_own_value() {
    assert_eq!(result("life --fixed XYZ", "YX.\n###\n..X"), "YX.\n.#.\n.#X\n");
    assert_eq!(result("life --rule /2/3 --fixed XY", "X1Y\n2.X"), "X2Y\n..X\n");
}

#[test]
fn a_mark_that_no_cell_holds_gets_a_note() {
    assert!(run("life --mark X", "..\n..").stderr.contains("no cell is `X`"));
    assert!(run("life --mark 7", "[[0, 20]]").stderr.contains("no cell is `7`"));
    assert_eq!(run("life --mark X", "X.\n..").stderr, "");
}

#[test]
fn a_grid_of_one_unusual_character_needs_a_mark() {
    assert_refused(run("life", "XXX"), "--mark");
    assert_eq!(result("life --mark X", "XXX"), ".X.\n");
    assert_eq!(result("life", "___"), "___\n");
}

#[test]
fn a_rule_file_is_found_beside_the_pattern_or_in_a_named_folder() {
    let rule = "@RULE Creep\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0,1,0,1\n1,0,0,2\n";
    let pattern = "x = 1, y = 1, rule = Creep\nA!";
    let folder = folder_with(&[("Creep.rule", rule), ("seed.rle", pattern)]);
    let expected = "x = 2, y = 1, rule = Creep\nBA!\n";
    assert_eq!(run_in(folder.path(), "life seed.rle", "").stdout, expected);
    let elsewhere = folder_with(&[]);
    let named = ["life", "--rules", folder.path().to_str().unwrap()];
    assert_eq!(run_with(elsewhere.path(), &named, pattern).stdout, expected);
    assert_refused(run_in(elsewhere.path(), "life", pattern), "Creep");
}

#[test]
fn states_may_be_any_characters() {
    assert_eq!(result("life --rule /2/3 --states .|#", ".|#.|."), ".#..#.\n");
    assert_eq!(result("life --rule /2/3 --states _ab --fixed X", "a_aX\n___b"), "babX\n_a__\n");
    assert_eq!(result("life --states ab", "aaa\nbbb\naaa"), "aba\naba\naba\n");
    assert_eq!(result("life --rule /2/3 --states .|# --to text", "2o!"), "||\n##\n||\n");
    assert_refused(run("life --rule /2/3", ".O+.O."), "--states");
    assert_refused(run("life --rule /2/3 --states .O+", ".O+x"), "`x` stands for no state");
    assert_refused(run("life --states .O+", ".O+"), "2 states, not 3");
    assert_refused(run("life --rule /2/3 --states .OO", ".O"), "two states");
    assert_refused(run("life --rule /2/3 --states .O+ --mark O", ".O"), "--mark");
    assert_refused(run("life --rule /2/3 --states .O+", "[[0, 1, 20]]"), "numbers");
}

#[test]
fn a_state_that_looks_like_a_separator_gets_a_note() {
    assert!(run("life --rule /2/3 --states .,#", ".,#,.").stderr.contains("--verbatim"));
    assert_eq!(result("life --rule /2/3 --states .,# --verbatim", ".,#.,."), ".#..#.\n");
}

#[test]
fn bounds_that_golly_would_enlarge_need_an_edge() {
    let life = |flags: &str| run(&format!("life --rule R5,C2,S1,B1{flags}"), "#.\n..");
    assert_refused(life(":T9,40"), ":T10,40");
    assert_refused(life(":P40,3"), ":P40,10");
    for (flags, rows) in [(":T10,10", 10), (":T9,4 --edge wrap", 4), (" --edge wrap", 2)] {
        assert_eq!(life(flags).stdout.lines().count(), rows, "{flags}");
    }
}

#[test]
fn runs_without_a_header_may_have_a_rule_or_more_states() {
    let table = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n1,0,0,0,0,2\n";
    assert!(result("life", &format!("o!\n{table}")).contains("\nB!"));
    assert_refused(run("life --rule LifeHistory", ".A$2.A$3A!"), "--from rle");
}
