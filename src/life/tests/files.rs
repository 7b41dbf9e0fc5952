use super::{after, read, written};
use crate::Form;

fn placed(text: &str) -> String {
    written(&read(text).unwrap(), Form::Rle, true).unwrap().replace('\n', " ")
}

#[test]
fn each_form_puts_its_cells_where_golly_does() {
    let glider = "x = 3, y = 3, rule = B3/S23 bo$2bo$3o! ";
    let cases = [
        ("#Life 1.05\n#D hi\n#N\n#P -1 -2\n.*\n..*\n***\n", "-1,-2 Gen=0"),
        ("#Life 1.06\r\n1 2\r\n0 2\r\n-1 2\r\n1 1\r\n0 0\r\n", "-1,0 Gen=0"),
        ("#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..A$\n#L 3A\n", "0,0 Gen=0"),
        ("[M2]\n#G 7\n.*$..*$***$\n4 0 0 0 1\n", "0,1 Gen=7"),
        (
            "#CXRLE Pos=-5,9 Gen=1,000\nx = 99999999, y = 99999999, h = 0\nbx$2by$3A!",
            "-5,9 Gen=1000",
        ),
    ];
    for (text, extras) in cases {
        assert_eq!(placed(text), format!("#CXRLE Pos={extras} {glider}"));
    }
    assert!(placed("x=0,y=0,rule=B3/S23:P4,4\no!").ends_with(" o! "));
    assert!(placed("x=9,y=9,rule=B3/S23:P4,4\no!").ends_with(" o! "));
    assert!(placed("x=2,y=2,rule=B3/S23:P4,4\no!").ends_with(" $bo! "));
}

#[test]
fn states_keep_their_letters() {
    assert!(placed("x=5,y=1,rule=/2/256\nA.X2pAyO!").ends_with("/2/256 A.X2pAyO! "));
    assert!(placed("#MCell\n#RULE /2/256\n#L AaAjO\n").ends_with(" ApAyO! "));
}

#[test]
fn bad_patterns_are_refused() {
    let errors = [
        ("x=2,y=1,rule=/2/3\nAC!", "line 2, column 2: this cell is in state 3"),
        ("x=1,y=1,rule=/2/256\nyP!", "past 255"),
        ("x=3,y=1,B36/S23\n3o!", "header"),
        ("#CXRLE Pos=1\nx=1,y=1\no!", "position"),
        ("x=1,y=1\n4000000000o!", "more memory"),
        ("#Life 1.06\n1 x\n", "not a place"),
        ("#Life 1.05\n.x\n", "not a cell"),
        ("#MCell\n#RULE 23/3\n", "empty"),
        ("[M2]\n*$\n4 1 0 0 2\n", "not a node"),
        ("[M2]\n*$\n5 1 0 0 0\n", "not a node"),
        ("[M2]\n.........*$\n", "not a leaf"),
        ("[M2]\n*$\n4 1 0 0 0\n.*$\n", "cut short"),
    ];
    for (text, words) in errors {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains(words), "{text}: {error}");
    }
}

#[test]
fn a_macrocell_that_doubles_at_every_level_is_never_laid_out() {
    let doubling = |rule: &str| {
        let nodes =
            (4..=100).map(|level| format!("{level}{}\n", format!(" {}", level - 3).repeat(4)));
        format!("[M2]\n#R {rule}\n**$**$\n{}", String::from_iter(nodes))
    };
    let blocks = after(&doubling("B3/S23"), 1000);
    assert_eq!(blocks.population().to_string(), num_bigint::BigUint::from(4u8).pow(98).to_string());
    assert!(written(&blocks, Form::Rle, false).is_err() && blocks.grid().is_err());
    assert!(read(&doubling("B3/S23:T100,100")).is_err() && read(&doubling("2,3,3,3,4")).is_err());
}

#[test]
fn an_mcell_board_is_bounded_unless_it_wraps_and_life_s_colours_are_alive() {
    let file =
        |more| format!("#MCell 4.20\n#GAME Life\n#RULE 23/3\n#BOARD 8x8\n{more}#L .B$2.C$3A\n");
    let [bounded, torus] = ["", "#WRAP 1\n"].map(|more| after(&file(more), 32));
    assert_eq!((bounded.rule(), bounded.population().to_u64()), ("B3/S23:P8,8".into(), Some(4)));
    assert_eq!((torus.rule(), torus.population().to_u64()), ("B3/S23:T8,8".into(), Some(5)));
}

#[test]
fn no_other_form_is_written_than_the_one_asked_for() {
    for (rule, form) in [("/2/3", Form::Cells), ("B3/S23", Form::Lif), ("B3/S23", Form::Esri)] {
        let pattern = read(&format!("x=1,y=1,rule={rule}\no!")).unwrap();
        assert!(written(&pattern, form, false).unwrap_err().cause().contains("cannot be written"));
    }
}

#[test]
fn a_cells_file_keeps_its_rule_and_parity() {
    for rule in ["B36/S23", "B03/S23"] {
        let start = format!("x=3,y=3,rule={rule}\nb3o$3o$obo!");
        let half = written(&after(&start, 1), Form::Cells, false).unwrap();
        let [resumed, whole] =
            [after(&half, 1), after(&start, 2)].map(|end| written(&end, Form::Rle, false).unwrap());
        assert_eq!(resumed, whole);
    }
}

#[test]
fn an_empty_file_is_no_pattern_in_any_form() {
    for form in Form::NAMES.iter().map(|names| names.0).filter(|form| form.is_pattern()) {
        let options = crate::read::Options { form: Some(form), ..Default::default() };
        assert!(
            crate::read::open(&b" \n"[..], &options)
                .is_err_and(|error| error.to_string().contains("empty"))
        );
    }
}

const CREEP: &str = "@RULE Creep\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0,1,0,1\n1,0,0,2\n";

#[test]
fn a_pattern_s_own_rule_runs_and_is_written_with_it() {
    for header in ["x = 1, y = 1, rule = creep", "x = 1, y = 1"] {
        let later = after(&format!("{header}\nA! seed\nA remark.\n{CREEP}"), 1);
        let expected = format!("x = 2, y = 1, rule = Creep\nBA!\n{CREEP}");
        assert_eq!(written(&later, Form::Rle, false).unwrap(), expected);
    }
    let faulty = |rule| read(&format!("x=1,y=1,rule={rule}\nA!\n\n{CREEP}0,1\n"));
    assert!(faulty("Creep").unwrap_err().to_string().starts_with("line 11,"));
    assert_eq!(faulty("B36/S23").unwrap().rule(), "B36/S23");
    assert_eq!(read("x=1,y=1,rule=Life\nA!\n@RULE Life\n@COLORS\n").unwrap().rule(), "B3/S23");
}

#[test]
fn a_pattern_is_known_however_far_off_its_header_or_its_end_is() {
    let form =
        |text: String| crate::read::open(text.as_bytes(), &Default::default()).unwrap().form();
    // The first bytes that are looked at end within the header, before it, and long before it.
    for comments in [13_107, 14_000, 60_000] {
        assert_eq!(form("#C a\n".repeat(comments) + "x = 1, y = 1\no!"), Form::Rle);
    }
    for (row, rows) in
        [("2o$2o3$\n", 9000), ("2o$2o3$\n", 40_000), ("2ob", 100_000), ("ob", 40_000)]
    {
        assert_eq!(form(row.repeat(rows) + "!"), Form::Rle);
    }
    for (row, rows) in [("#.a.#\n", 50_000), ("obbo\n", 60_000), ("o$$o\n", 20_000)] {
        assert_eq!(form(row.repeat(rows)), Form::Text);
    }
    assert!(
        read("3D version=1 size=9\nx=1 y=1 z=1\no!").unwrap_err().to_string().contains(".rle3")
    );
}
