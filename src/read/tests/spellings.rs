//! Small grids in every spelling, where a size line and a row are easily taken for each other.

use super::*;

/// What stands above the rows, given their number and width.
const SIZES: &[fn(usize, usize) -> String] = &[
    |_, _| String::new(),
    |rows, cols| format!("{rows} {cols}\n"),
    |rows, cols| format!("{rows} {cols} 2\n"),
    |rows, cols| format!("{rows}\n{cols}\n"),
    |rows, cols| format!("{rows}x{cols}\n"),
    |rows, cols| format!("Sample Input 1\n{rows} {cols}\n"),
    |rows, cols| if rows == cols { format!("{rows}\n") } else { format!("{rows} {cols}\n") },
];

fn cells_of(grid: &AnyGrid<'_>) -> (usize, Vec<String>) {
    let cell = |at| grid.kind().show(grid.value(at / grid.cols(), at % grid.cols()));
    (grid.cols(), (0..grid.rows() * grid.cols()).map(cell).collect())
}

/// The file gives these cells. Or it is refused, and gives them under an option that the error names.
#[track_caller]
fn assert_leads_to(expected: &(usize, Vec<String>), file: &str, options: &Options) {
    let error = match load_with(file, options) {
        Ok(grid) => return assert_eq!(&cells_of(&grid), expected, "{file:?}"),
        Err(error) => error,
    };
    let with = || options.clone();
    let advised = [
        (Setting::with("header", "yes"), with().header(Header::Yes)),
        (Setting::with("header", "no"), with().header(Header::No)),
        (Setting::with("skip", "1"), with().skip(1)),
        (Setting::with("from", "csv"), with().from_(Form::Table)),
        (Setting::with("from", "text"), with().from_(Form::Text)),
    ];
    let helps = |(setting, options): &(Setting, Options)| {
        error.mentions(*setting)
            && load_with(file, options).is_ok_and(|it| cells_of(&it) == *expected)
    };
    assert!(advised.iter().any(helps), "{file:?}: {error}");
}

#[test]
fn no_spelling_is_read_as_another_grid() {
    let alphabets = vec![
        &["0", "1"][..],
        &["1", "2", "3"],
        &["0", "1", "2", "3", "4", "5"],
        &["#", "."],
        &["1", "2", "*", "."],
        &["0", "1", "2", "10", "25", "-1"],
    ];
    let cells = select(alphabets).prop_flat_map(|all| prop::collection::vec(select(all), 25));
    check((1..=5usize, 1..=5usize, cells), |(rows, cols, cells)| {
        let cells = &cells[..rows * cols];
        let expected = (cols, Vec::from_iter(cells.iter().map(|cell| cell.to_string())));
        let are_characters = cells.iter().all(|cell| cell.len() == 1);
        for between in ["", " ", "  ", ",", ", ", ";", "\t"] {
            if between.is_empty() && !are_characters {
                continue;
            }
            let lines = Vec::from_iter(cells.chunks(cols).map(|row| row.join(between)));
            // One number a line is a table only under such a name, or under its size.
            let named = if cols == 1 && !are_characters { "grid.csv" } else { "grid" };
            for (kind, size) in SIZES.iter().enumerate() {
                let options = Options::new().name(if kind == 0 { named } else { "grid" });
                assert_leads_to(&expected, &(size(rows, cols) + &lines.join("\n")), &options);
            }
            if between.len() < 2 && between.trim_matches(' ').is_empty() {
                let paste = format!("{rows} {cols} {}", lines.join(" "));
                assert_leads_to(&expected, &paste, &Options::new());
            }
            // The size is a row of the table only if it is as wide.
            if cols != 2 && [",", ";", "\t"].contains(&between) {
                let file = format!("{rows}{between}{cols}\n{}", lines.join("\n"));
                assert_leads_to(&expected, &file, &Options::new());
            }
        }
    });
}

#[test]
fn the_lines_round_a_grid_lead_to_the_options_that_skip_them() {
    let (skip, rest) = (Options::new().skip(1), Options::new().ignore_rest(true));
    for (file, advice, options, grid) in [
        ("3 2\n1 7 0\n5 8 11\n10 4 2", "--skip 1", &skip, "1 7 0/5 8 11/10 4 2"),
        ("2 5\n1 0\n0 1", "--skip 1", &skip, "1 0/0 1"),
        ("Tile 7:\n#.\n.#", "--skip 1", &skip, "#./.#"),
        ("2 3\n.#.\n...\n2\n1 1\n2 2", "--ignore-rest", &rest, ".#./..."),
        ("####\n#@O#\n\n<^^>", "--ignore-rest", &rest, "####/#@O#"),
        ("#.#\n...\n1 2\n3 4\n5 6", "--ignore-rest", &rest, "#.#/..."),
        ("7,0,11\n0,5,0\ntotal: 23", "--ignore-rest", &rest, "7 0 11/0 5 0"),
        ("[[1, 0]]\nand so on", "--ignore-rest", &rest, "1 0"),
        (
            "2 9\n#.\n.#\n1 1",
            "--skip 1 with --ignore-rest",
            &skip.clone().ignore_rest(true),
            "#./.#",
        ),
    ] {
        assert_refused(file, &Options::new(), advice);
        assert_reads(file, options, grid);
    }
    assert_eq!(shown(&load_with("k\n1 2\n#.", &skip.header(Header::Yes)).unwrap()), "#.");
}

#[test]
fn empty_fields_round_a_table_are_a_margin_or_missing() {
    for (file, shape, missing) in [
        ("10,10,0\n10,0,0\n,,", [2, 3], 0),
        (",,,\n,10,0,\n,0,NA,", [2, 2], 1),
        ("1,0,\n0,1,\n0,7", [3, 2], 0),
        (",,,\n,10,0,\n,0,0,\n,,,", [4, 4], 12),
        ("\t\t\t\n\t7\t0\t\n\t\t\t", [3, 4], 10),
        ("10,,0\n10,0,0\n,,", [3, 3], 4),
        (",0,1\n0,,\n1,5,", [2, 2], 3),
    ] {
        let grid = load(file).unwrap_or_else(|error| panic!("{file:?}: {error}"));
        let found = grid.missing().map_or(0, crate::BitGrid::population);
        assert_eq!((grid.shape(), found), (shape.to_vec(), missing), "{file:?}");
    }
}

#[test]
fn grids_may_stand_between_blank_lines() {
    let all = |file, options| read_each(file, &options);
    let three = "#.\n.#\n\n\n10\n01\n\n1 20";
    assert_eq!(all(three, Options::new()).unwrap(), ["#./.#", "10/01", "1 20"]);
    assert_eq!(all("A:\n#.\n\nB:\n.#", Options::new().skip(1)).unwrap(), ["#.", ".#"]);
    let both = "1 2\n3 4\n\n1 2\n5 6";
    assert!(all(both, Options::new()).unwrap_err().mentions(Setting::with("header", "no")));
    assert_eq!(all(both, Options::new().header(Header::Yes)).unwrap(), ["3 4", "5 6"]);
    assert_eq!(all(both, Options::new().header(Header::No)).unwrap(), ["1 2/3 4", "1 2/5 6"]);
    assert!(all("2 2\n1 0\n0 1\n3 2\n1 1", Options::new()).is_err());
}

#[test]
fn named_numbers_are_missing_before_the_test() {
    let options = Options::new().missing("9,-1".parse().unwrap());
    let esri = "ncols 3\nnrows 1\nNODATA_value 5\n9 5 0";
    for file in ["950", "9,5,0", "-1 5 0", "9.0,5,0", "[[9, 5, 0]]", "[[null, 5, 0]]", esri] {
        for (options, marks) in [
            (options.clone(), [0, 1, 0]),
            (options.clone().where_("!=5".parse().unwrap()), [0, 0, 1]),
        ] {
            let grid = load_with(file, &options).unwrap();
            assert_eq!(grid.missing().unwrap().to_grid(0, 1).cells(), [1, 0, 0], "{file:?}");
            assert_eq!(grid.marks(None).cells(), marks, "{file:?}");
        }
    }
    assert_reads(esri, &Options::new().missing("".parse().unwrap()), "9 5 0");
    assert_refused("9#", &options, "--missing");
    assert_refused("9,5", &Options::new().band(2), "--band");
    assert_reads("9,5", &Options::new().band(1), "9 5");
}

#[test]
fn a_letter_under_many_rows_of_digits_makes_them_characters() {
    let file = "1023\n".repeat(60_000) + "102G";
    assert_eq!(open(file.as_bytes(), &Options::new()).unwrap().kind(), Kind::Characters);
    assert_refused(&file, &with(Alphabet::Marks), "line 60001,");
}
