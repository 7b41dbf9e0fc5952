//! What the cells of a text mean: digits, missing cells, fractions and a place.

use super::*;
use crate::Georeference;
use crate::read::Input;

fn opened<'a>(file: &'a str, options: &Options) -> Input<'a> {
    open(file.as_bytes(), options).unwrap_or_else(|error| panic!("{error}: {file:?}"))
}

/// The grid's text and its missing cells as `#`, with `/` between the rows.
fn with_missing(file: &str, options: &Options) -> (String, String) {
    assert!(read(file, options).1.contains("missing"), "{file:?}");
    let grid = load_with(file, options).unwrap();
    let missing = grid.missing().unwrap().to_grid(b'.', b'#');
    let cells = grid.borrowed().into_cells();
    let plain = AnyGrid::new(grid.rows(), grid.cols(), grid.kind(), cells).unwrap();
    (shown(&plain), shown(&AnyGrid::of(Kind::Characters, missing)))
}

fn tested(test: &str) -> Options {
    Options::new().where_(test.parse().unwrap())
}

#[test]
fn digits_are_integers_however_they_are_spelled() {
    let separated =
        ["0,0,2\n0,3,0", "2 3\n0 0 2\n0 3 0", "0\t0\t2\n0\t3\t0", "[['0','0','2'],['0','3','0']]"];
    let side_by_side = ["002\n030", "2 3 002 030", "\"002\"\n\"030\"", "['002', '030']"];
    for alphabet in [Alphabet::Any, Alphabet::Marks, Alphabet::Bombs] {
        for (files, text) in [(separated, "0 0 2/0 3 0"), (side_by_side, "002/030")] {
            for file in files {
                let input = opened(file, &with(alphabet));
                assert_eq!((input.kind(), states(&input).off), (Kind::Unsigned, 0), "{file:?}");
                assert_eq!(shown(&input.into_grid().unwrap()), text);
            }
        }
    }
}

#[test]
fn long_texts_stream_for_count() {
    for (row, kind) in
        [("0020", Kind::Unsigned), ("#..#", Kind::Characters), ("#,.,.,#", Kind::Characters)]
    {
        let file = format!("{row}\n").repeat(60_000);
        let mut input = opened(&file, &with(Alphabet::Marks));
        assert_eq!(input.kind(), kind);
        let first = rows(&mut input).unwrap().next_row().unwrap();
        assert_eq!(first, Some(row.replace(',', "").as_bytes()));
    }
}

#[test]
fn a_dot_is_zero_by_request() {
    let options = with(Alphabet::Marks).from_(Form::Digits);
    assert_reads("..2\n.3.", &options, "002/030");
    assert_refused("002\n0#0", &options, "line 2, column 2: `#` is not a digit");
}

#[test]
fn a_colour_names_its_number() {
    let mut input = opened("11,42", &Options::new());
    assert_eq!(input.values("#ff0000, #0000FF,7").unwrap().0, [0xff0000, 0xff, 7]);
    assert!(input.values("#ff00").is_err() && input.values("#+f0000").is_err());
}

#[test]
fn after_a_test_other_values_are_refused() {
    for file in ["11,42", "1,5,5", "155"] {
        let mut input = opened(file, &tested(">2"));
        assert!(input.values("5").unwrap_err().to_string().starts_with("`5` can match nothing"));
        assert_eq!(input.values("0,1").unwrap().1, None);
    }
}

#[test]
fn missing_cells_are_found_and_empty() {
    for (file, cells, missing) in [
        ("11,,42\n,7,7", "11 0 42/0 7 7", ".#./#.."),
        ("7,17,\n1,2,3\n4,,", "7 17 0/1 2 3/4 0 0", "..#/.../.##"),
        ("7,17,,\n1,2,3,", "7 17 0 0/1 2 3 0", "..##/...#"),
        ("1\t\t3\n4\t5\t6", "1 0 3/4 5 6", ".#./..."),
        (",5,5\n1,0,3", "0 5 5/1 0 3", "#../..."),
        ("5.0 nan 5.0\n0.0 NA 0.0", "5 0 5/0 0 0", ".#./.#."),
        ("5 NA 5\n0 3 3", "5 0 5/0 3 3", ".#./..."),
        ("#,,#\nx,NA,#", "#.#/x.#", ".#./.#."),
        ("x,,\na,b,c", "x../abc", ".##/..."),
        ("[[null, 2], [None, np.nan]]", "0 2/0 0", "#./##"),
        ("[[null, '#'], ['.', None]]", ".#/..", "#./.#"),
        ("[[-- 2]\n [3 --]]", "0 2/3 0", "#./.#"),
        ("[[null, null]]", "0 0", "##"),
        ("ncols 2\nnrows 1\nNODATA_value -9\n-9 0", "0 0", "#."),
    ] {
        assert_eq!(with_missing(file, &Options::new()), (cells.into(), missing.into()), "{file:?}");
    }
    assert!(load("11,0\n0,7").unwrap().missing().is_none());
}

#[test]
fn any_cells_of_a_table_may_be_missing() {
    check((grids(b"\x07\0\x2a"), select(vec!["", "NA"])), |(mut grid, word)| {
        // A row or a last column of only empty fields is not taken for missing cells.
        let cols = grid.cols();
        for row in 0..grid.rows() {
            grid[(row, 0)] = 250;
        }
        grid[(0, cols - 1)] = 250;
        let field = |cell: u8| if cell == 0 { word.into() } else { cell.to_string() };
        let options = Options::new().from_(Form::Table).header(Header::No);
        let found = load_with(joined(&grid, field, ",", "\n"), &options).unwrap();
        let missing = crate::BitGrid::where_equal(grid.view(), 0);
        assert_eq!(found.missing(), Some(&missing).filter(|bits| bits.population() > 0));
        assert_eq!(found, AnyGrid::of(Kind::Unsigned, grid));
    });
}

#[test]
fn missing_cells_fail_a_test_and_stay_missing() {
    for file in ["1,,7", "1,NA,7", "1.5,,7", "[['1', null, '7']]"] {
        let (cells, missing) = with_missing(file, &tested("<5"));
        assert_eq!((cells.replace(' ', ""), missing), ("100".into(), ".#.".into()), "{file:?}");
    }
    let bombs = with(Alphabet::Bombs);
    assert_eq!(with_missing("o,,.", &bombs), ("O..".into(), ".#.".into()));
}

#[test]
fn fractions_come_whole_where_they_are_taken() {
    let grid = opened("0.5,NA\n2,-1e3\n", &Options::new()).into_grid().unwrap();
    assert_eq!((grid.kind(), grid.to_string()), (Kind::Float, "0.5 NA\n2 -1000\n".into()));
    assert_eq!(opened("1.0,20", &Options::new()).kind(), Kind::Unsigned);
}

#[test]
fn an_esri_grid_knows_its_place() {
    for (header, place) in [
        ("xllcorner 10\nyllcorner 20\ncellsize 2", Some([10.0, 24.0, 2.0, 2.0])),
        ("XLLCENTER 11\nYLLCENTER 22\nDX 2\nDY 4", Some([10.0, 28.0, 2.0, 4.0])),
        ("xllcorner 0,5\nyllcorner 0\ncellsize 0,5", Some([0.5, 1.0, 0.5, 0.5])),
        ("cellsize 1", None),
    ] {
        let grid = load(format!("ncols 1\nnrows 2\n{header}\n5\n6\n")).unwrap();
        let place = place.map(|[x, y, width, height]| Georeference {
            size: [2, 1],
            ..Georeference::north_up(x, y, width, height)
        });
        assert_eq!(grid.georeference().map(|place| &**place), place.as_ref());
    }
}

#[test]
fn no_data_among_fractions_has_single_precision() {
    let esri = |no_data, row| format!("ncols 3\nnrows 1\nNODATA_value {no_data}\n{row}");
    for (file, missing) in [
        (esri("-3.4028235e+38", "1.5 -3.4028234663852886e+38 2"), ".#."),
        (esri("-2147483647", "-2147483648 -2147483647 0.5"), "##."),
        (esri("-2147483647", "-2147483648 -2147483647 5"), ".#."),
    ] {
        assert_eq!(with_missing(&file, &tested("<9")).1, missing, "{file}");
    }
}
