//! Lines that may not be rows, and masume's own output read back.

use super::*;

#[test]
fn what_is_skipped_gets_a_note() {
    for (file, grid, note) in [
        (",,\n1,0,1\n0,1,1\n", "1 0 1/0 1 1", "empty rows"),
        ("3,3,\n10,0,1\n0,1,1", "3 3 NA/10 0 1/0 1 1", "1 missing cell"),
        ("2 3\n1 1\n2 3\n...\n..#", ".../..#", "numbers on lines 2 to 3"),
        ("2\n3\n-7\n. . .\n. . #", ".../..#", "numbers on line 3"),
        ("2 3\n1 1\n101\n010", "101/010", "numbers on line 2"),
        ("11,0\n\n0,7\n7,0", "11 0/0 7/7 0", "blank"),
        ("11,0,0,7\n   \n0,7,7,7\n7,0,0,0", "11 0 0 7/0 7 7 7/7 0 0 0", "blank"),
        ("1 0\n0 1\n\n1 1", "1 0/0 1/1 1", "from line 3"),
        ("\"1\",10,0\n\"2\",0,10", "10 0/0 10", "row names"),
        ("\"a\" 1 0\n\"b\" 0 1", "1 0/0 1", "row names"),
        ("1 0 1\n0 1 1\n# end of mask", "1 0 1/0 1 1", "comments from line 3"),
        ("# top\n11,0\n# middle\n0,7\n7,0\n# end", "11 0/0 7/7 0", "comments from line 3"),
        ("a,b,sum\n1,,3", "1 NA 3", "header row"),
    ] {
        let (found, notes) = read(file, &Options::new());
        assert_eq!(found, grid, "{file:?}: {notes}");
        assert!(notes.contains(note), "{file:?}: {notes}");
    }
}

#[test]
fn lines_after_the_sample_are_treated_alike() {
    let rows = "10,0,7\n".repeat(50_000);
    for (tail, last_row, note) in [
        ("# end\n", "/10 0 7", "comments from line 50001"),
        ("\n1,2,3", "/1 2 3", "from line 50001"),
        ("1,2,", "/1 2 NA", "1 missing cell"),
        (",,\n", "/10 0 7", ""),
    ] {
        let (found, notes) = read(format!("{rows}{tail}"), &Options::new());
        assert!(found.ends_with(last_row) && notes.contains(note), "{tail:?}: {notes}");
    }
    assert_refused(format!("{rows},,\n1,2,3"), &Options::new(), "row is empty");
    assert_refused(format!("{rows}\n{rows}"), &Options::new(), "second grid");
}

#[test]
fn a_paste_has_a_size_if_its_digits_cannot_be_cells() {
    for (file, alphabet, grid) in [
        ("2 1 # .", Alphabet::Marks, "#/."),
        ("2 2 # . . #", Alphabet::Marks, "#./.#"),
        ("3 4 # . # # . . # . # . . .", Alphabet::Marks, "#.##/..#./#..."),
        ("1 1 3 O", Alphabet::Bombs, "O"),
        ("2 1 o x", Alphabet::Blocks, "o/x"),
    ] {
        assert_eq!(read(file, &with(alphabet)), (grid.into(), "".into()));
    }
}

/// Whether the file gives the grid, at once or after following the advice that it gets.
pub(super) fn leads_to(grid: &AnyGrid<'_>, file: &[u8], options: &Options, tries: usize) -> bool {
    let advice = match load_with(file, options) {
        Ok(found) if shown(&found) == shown(grid) => return true,
        // Without a name that says otherwise, one number a line is rows of digits.
        Ok(found) if grid.cols() == 1 && found.meaning.is_side_by_side => {
            vec![Setting::with("from", "csv").into()]
        }
        Ok(_) => return false,
        Err(error) => Vec::from_iter(error.hint().cloned()),
    };
    let advised = [
        (Setting::with("header", "no"), options.clone().header(Header::No)),
        (Setting::with("from", "csv"), options.clone().from_(Form::Table)),
    ];
    tries > 0
        && advised.iter().any(|(setting, options)| {
            advice.iter().flat_map(Hint::settings).any(|named| named == *setting)
                && leads_to(grid, file, options, tries - 1)
        })
}

/// Small grids of numbers that look like sizes, counts and digits.
#[test]
fn written_numbers_read_back_or_the_deciding_option_is_named() {
    let values = select(vec![0, 0, 1, 1, 1, 2, 2, 3, 4, 10, 11, 12, 34, 250, -1i16]);
    let cells = prop::collection::vec(values, 12);
    check(cells, |cells| {
        let shapes = (1..=6).flat_map(|rows| (1..=6.min(12 / rows)).map(move |cols| (rows, cols)));
        for (rows, cols) in shapes {
            let cells = cells[..rows * cols].iter().map(|&cell| cell as u16);
            let grid = AnyGrid::new(rows, cols, Kind::Signed, Vec::from_iter(cells)).unwrap();
            let named = Options::new().name("grid.csv");
            for (form, options) in [
                (Form::Text, Options::new()),
                (Form::Text, with(Alphabet::Marks)),
                (Form::Table, Options::new()),
                (Form::Table, named),
                (Form::List, Options::new()),
            ] {
                let file = written(&grid, form);
                assert!(leads_to(&grid, &file, &options, 3), "{} {options:?}", file.escape_ascii());
            }
        }
    });
}
