use super::read;
use crate::life::rule::AnyRule;

fn name(text: &str) -> Option<String> {
    AnyRule::parse(text).unwrap().map(|rule| rule.name)
}

#[test]
fn golly_s_spellings_are_read() {
    let spellings = [
        ("Life", "B3/S23"),
        ("conway", "B3/S23"),
        ("23/3", "B3/S23"),
        ("b3 s322", "B3/S23"),
        ("s/b2", "B2/S"),
        ("/", "B/S"),
        ("B3/23", "B3/S23"),
        ("23/B3", "B3/S23"),
        ("B2", "B2/S"),
        ("s23b3", "B3/S23"),
        ("B3_S23-a4ei6", "B3/S23-a4ei6"),
        ("B3/S2ceaikn3", "B3/S23"),
        ("/2/3", "/2/3"),
        ("B2/S/C3", "/2/3"),
        ("b2s345/4v", ""),
        ("B2/S34H", "B2/S34H"),
        ("w22", "W22"),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("r2,c0,s2,4-6,b3,5,n2", "R2,C0,S2,4-6,B3,5,N2"),
        ("R1,C2,S,B1,N@A5h", "R1,C2,S,B1,N@a5H"),
        ("23/3history", "LifeHistory"),
        ("B2-a/S12History", "B2-a/S12History"),
        ("MyHistory", ""),
        ("B39/S23", ""),
        ("B2z/S", ""),
        ("B2-/S", ""),
        ("B3/B3", ""),
        ("23", ""),
        ("Banks-I", ""),
    ];
    for (text, expected) in spellings {
        assert_eq!(name(text).unwrap_or_default(), expected, "{text}");
    }
}

#[test]
fn hensel_s_letters_name_each_arrangement_once() {
    let all = ["ce", "ceaikn", "ceaiknjqry", "ceaiknjqrytwz", "ceaiknjqry", "ceaikn", "ce"];
    for (count, letters) in (1..).zip(all) {
        let rule = |letter| AnyRule::parse(&format!("B{count}{letter}")).unwrap().unwrap();
        let rules = Vec::from_iter(letters.chars().map(rule));
        for cells in (0..512usize).filter(|cells| cells & 16 == 0 && cells.count_ones() == count) {
            let naming = rules.iter().filter(|rule| rule.family.binary().unwrap().next(cells));
            assert_eq!(naming.count(), 1);
        }
    }
}

#[test]
fn what_is_not_run_is_refused_by_name() {
    let refusals = [
        ("JvN29", "von Neumann's rules"),
        ("/2/3History", "more than two states"),
        ("R2,C2,S1,B1History", "larger neighbourhood"),
        ("B0/SHistory", "no end"),
        ("LifeSuper", "Super rules"),
        ("B36/S23Investigator", "Investigator rules"),
        ("B4X/S12LV", "triangular"),
        ("R1,C2,S1,B1,NL", "triangular"),
        ("R1,C2,S1,B1,NW111101111L", "triangular"),
        ("R1,C2,S1,B1,NW1111", "9 or 18"),
        ("R1,C2,S1,B1,NW111101111,012", "2 hexadecimal"),
        ("R1,C2,S1,B1,NW111101111,11", "dead cells a weight"),
        ("R2,C2,S1,B1,N@ff", "6 hexadecimal"),
        ("R51,C2,S1,B1,NG", "at most 50"),
        ("R2,C2,S3-1,B1", "is like"),
        ("R2,C2,S1,B1,NQ", "one of"),
        ("B2o/S2m34H", "hexagonal"),
        ("B4/S12L", "triangular"),
        ("W111", "even"),
        ("R501,C0,M1,S1..2,B1..2,NM", "500"),
        ("/2/257", "256"),
        ("/02/3", "no end"),
        ("B0/S:P0,9", "no end"),
        ("R2,C2,S1,B1:K9*,9", "Klein"),
        ("B3/S23:T9+1,9+1", "one pair"),
    ];
    for (rule, words) in refusals {
        let error = read(&format!("x=1,y=1,rule={rule}\no!")).unwrap_err().to_string();
        assert!(error.contains(words), "{rule}: {error}");
    }
}

#[test]
fn a_bound_variable_has_one_state_in_a_transition() {
    let text = "@RULE X\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\nvar a={1,2}\n0,a,a,a # same\n1002\n@COLORS\nx";
    let (rule, mut new) = (AnyRule::read("X", text.as_bytes()).unwrap(), [0; 8]);
    let rows = [[0; 10], [2, 0, 2, 0, 1, 0, 1, 1, 0, 0], [0; 10]].concat();
    rule.family.step_line(&rows, 10, &mut new);
    assert_eq!(new, [2, 2, 0, 2, 1, 1, 1, 0]);
}

#[test]
fn bad_rule_files_are_refused_at_their_line() {
    let table = "@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\n";
    let all = Vec::from_iter((0..256).map(|state| state.to_string())).join(",");
    let tree = "@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n1 0 1\n";
    let errors = [
        ("@RULE X\n".into(), 1, "without a rule"),
        ("@TABLE\nn_states:2\nneighborhood:Margolus\n".into(), 3, "masume lacks"),
        (format!("{table}0,1,2\n"), 5, "10 entries"),
        (format!("{table}a,0,0,0,0,0,0,0,0,1\n"), 5, "neither a state"),
        (format!("{table}var a={{0,1}}\n0,0,0,0,0,0,0,0,1,a\n"), 6, "no cell sets"),
        (
            format!("{table}var a={{{all}}}\nvar b={{a}}\nvar c={{a}}\na,a,b,b,c,c,0,0,0,1\n"),
            8,
            "expands past",
        ),
        (format!("{tree}2 0 1\n"), 6, "does not exist"),
        (format!("{tree}2 0 0\n"), 6, "before its root"),
    ];
    for (text, line, words) in errors {
        let error = AnyRule::read("X", String::as_bytes(&text)).unwrap_err().to_string();
        assert!(error.starts_with(&format!("line {line},")) && error.contains(words), "{error}");
    }
}

#[test]
fn a_hexagonal_map_has_golly_s_order_of_cells() {
    // A cell is born if the last cell of the index is its only live neighbour.
    let moved = |states: &str| {
        let pattern = format!("x=1,y=1,rule=MAPQ{}{states}\no!", "A".repeat(21));
        let box_ = super::after(&pattern, 1).extent().unwrap();
        (box_.top, box_.left)
    };
    assert_eq!((moved(""), moved("/3")), ((1, 0), (-1, -1)));
}

#[test]
fn history_under_b0_and_s8_is_that_of_the_inverse() {
    let after = |rule| super::after(&format!("x=3,y=3,rule={rule}History\n.AC$2A$.E!"), 20);
    assert_eq!(after("B0123478/S01234678").grid().unwrap(), after("Life").grid().unwrap());
}
