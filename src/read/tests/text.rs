//! Grid text, as people write and paste it.

use super::*;
use crate::read::input::seconds;

const CLEAN: &str = "#.##\n..#.\n#...\n";
const SHOWN: &str = "#.##/..#./#...";

#[test]
fn line_ends_sizes_separators_titles_and_fences_do_not_matter() {
    for text in [
        CLEAN,
        "3 4\n#.##\n..#.\n#...\n",
        "3 4\r\n#.##\r\n..#.\r\n#...\r\n",
        "3 4\r#.##\r..#.\r#...\r",
        "3 4\n#.##\n..#.\n#...",
        "\u{FEFF}3 4\n#.##\n..#.\n#...\n",
        "\n \n3 4\n\n#.##\n..#.\n#...\n\n\t\n",
        "#.##\n\n..#.\n\n#...\n\n",
        "3 4\n\n#.##\n\n..#.\n\n#...\n\n",
        "  3 4\n  #.##\n  ..#.\n  #...\n",
        "\t#.##\n\t..#.\n\t#...\n",
        "3 4 \n#.##  \n..#.\n#... \t\n",
        "3\u{A0}4\n\u{A0}#.##\u{A0}\n\u{A0}..#.\n #...\n\u{A0}\n",
        "3\n4\n#.##\n..#.\n#...\n",
        "3, 4\n#.##\n..#.\n#...\n",
        "3\t4\n#.##\n..#.\n#...\n",
        "3x4\n#.##\n..#.\n#...\n",
        "3 4\n# . # #\n. . # .\n# . . .\n",
        "#\t.\t#\t#\n.\t.\t#\t.\n#\t.\t.\t.\n",
        "3,4,,\n#,.,#,#\n.,.,#,.\n#,.,.,.\n,,,\n",
        "#;.;#;#;\n.;.;#;.;\n#;.;.;.;\n",
        "sep=;\n#;.;#;#\n.;.;#;.\n#;.;.;.\n",
        "3 4 #.## ..#. #...",
        "3 4\n#.## ..#. #...\n",
        "Sample Input 1\n3 4\n#.##\n..#.\n#...\n",
        "入力例 1\nCopy\n3 4\n#.##\n..#.\n#...\n",
        "Sample Input 1\n3 4 #.## ..#. #...\n",
        "```\n#.##\n..#.\n#...\n```\n",
        "```text\n3 4\n#.##\n..#.\n#...\n```\n",
        "Sample Input 1\n```\n3 4\n#.##\n..#.\n#...\n```\n",
    ] {
        assert_reads(text, &with(Alphabet::Marks), SHOWN);
        assert_reads(text, &with(Alphabet::Any), SHOWN);
    }
}

#[test]
fn utf16_is_read_in_either_byte_order() {
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        for text in ["\u{FEFF}3 4\r\n#.##\r\n..#.\r\n#...\r\n", "\u{FEFF}#.##\n..#.\n#...\n"] {
            let file = Vec::from_iter(text.encode_utf16().flat_map(bytes));
            assert_reads(&file, &with(Alphabet::Marks), SHOWN);
            assert_reads(&file, &with(Alphabet::Any), SHOWN);
        }
    }
}

#[test]
fn one_number_is_a_square() {
    assert_reads("2\n#.\n.#\n", &with(Alphabet::Marks), "#./.#");
}

#[test]
fn boards_take_the_other_case_and_zero_for_a_bomb() {
    assert_reads("oO0.\n", &with(Alphabet::Bombs), "OOO.");
    assert_reads("OXox.\n", &with(Alphabet::Blocks), "oxox.");
    assert_reads("2 2 5\n00\n00\n", &with(Alphabet::Bombs), "00/00");
}

#[test]
fn bombs_have_seconds() {
    let seconds =
        |text: &str| open(text.as_bytes(), &with(Alphabet::Bombs)).map(|input| seconds(&input));
    assert_eq!(seconds("1 2 18446744073709551615\nO.").unwrap(), Some(u64::MAX));
    assert_eq!(seconds("1 2\n7\nO.").unwrap(), Some(7));
    assert_eq!(seconds("1 2 7 O.").unwrap(), Some(7));
    assert_eq!(seconds("1 2\nO.").unwrap(), None);
    for (text, words) in [
        ("1 2 18446744073709551616\nO.", "too large"),
        ("1 2 -1\nO.", "SECONDS"),
        // A row of zeros is not the seconds.
        ("2 3\n000\n0.0\n...", "the size line says"),
        ("3 1\n0\n.\n0\n.", "the size line says"),
    ] {
        assert_refused(text, &with(Alphabet::Bombs), words);
    }
}

#[test]
fn lines_of_equal_length_are_the_grid() {
    let wide = format!("{0}\n{0}\n", "9".repeat(50));
    for text in ["10\n01\n", "0\n", "abc\n123\ndef\n", "```\n`a`\n```\n", &wide] {
        assert_eq!(load(text).unwrap().to_string(), text);
    }
}

#[test]
fn two_readings_stop_until_a_flag_decides() {
    for (text, sized, bare) in [
        ("1\n1\n", "1", "1/1"),
        ("1x3\nabc\n", "abc", "1x3/abc"),
        ("1 1 0", "0", "1 1 0"),
        ("abc\n1x3\ndef\n", "def", "abc/1x3/def"),
        ("1 2\n3 4\n", "3 4", "1 2/3 4"),
        ("2 2\n1 1\nS  #\nb  S\n", "S#/bS", "22/11/S#/bS"),
    ] {
        assert_refused(text, &Options::new(), "--header");
        assert_reads(text, &Options::new().header(Header::Yes), sized);
        assert_reads(text, &Options::new().header(Header::No), bare);
    }
    assert_refused(CLEAN, &Options::new().header(Header::Yes), "not a size line");
}

#[test]
fn spaces_that_look_like_cells_stop_until_verbatim() {
    let verbatim = Options::new().verbatim(true);
    for text in ["*  *\n ** \n", " * \n*  \n", "* *\n***\n"] {
        assert_refused(text, &Options::new(), "--verbatim");
        assert_eq!(load_with(text, &verbatim).unwrap().to_string(), text);
    }
    assert_reads("2 1\n \n \n", &verbatim, " / ");
}

#[test]
fn faults_name_their_place_and_cause() {
    let faults: [(&[u8], _, _); 15] = [
        (b"#.##\n..#\n#...\n", (2, 4), "3 cells"),
        (b"3 4\n#.#\n..#.\n#...\n", (2, 4), "3 cells"),
        (b"3 4\n#.##\n..#.#\n#...\n", (3, 5), "5 cells"),
        (b"4 3\n#.##\n..#.\n#...\n", (1, 1), "swapped"),
        (b"5 4\n#.##\n..#.\n#...\n", (1, 1), "has 3 rows"),
        (b"2 4\n#.##\n..#.\n#...\n", (4, 1), "more follows"),
        (b"1000000000 1000000000\n#.\n..\n##\n", (1, 1), "has 3 rows of 2"),
        (b"#.\n..\n\n##\n##\n", (4, 1), "second grid"),
        (b"1 2\n#.\n1 2\n..\n", (3, 1), "more follows"),
        (b"```\n#.\n```\nbye\n", (4, 1), "other text"),
        (b"#.\n.x\n", (2, 2), "`x`"),
        (b"2 2 #. .x", (1, 9), "`x`"),
        ("#.\n.＃\n".as_bytes(), (2, 2), "full-width"),
        (b" \n\n", (1, 1), "empty"),
        (b"#.\n\x7fELF\0\0", (2, 5), "binary"),
    ];
    for (text, place, words) in faults {
        let error = assert_refused(text, &with(Alphabet::Marks), words);
        assert_eq!(error.position().map(|at| (at.line, at.column)), Some(place), "{error}");
    }
}

#[test]
fn a_title_without_a_size_and_a_second_size_lead_to_their_options() {
    assert_refused("Sample Input 1\n#.\n.#", &with(Alphabet::Marks), "--skip 1");
    assert_refused("#.\n2 2\n##\n##", &with(Alphabet::Marks), "--ignore-rest");
}

#[test]
fn a_grid_is_not_skipped_as_a_title() {
    assert!(load("##\n..\n1 2\n#.\n").is_err());
    assert!(load_with("oxo\n1 3\nxox\nxox", &with(Alphabet::Blocks)).is_err());
}

#[test]
fn excerpts_hold_no_control_characters() {
    let text = format!("{0}\x1b[2J{0}\n", "#".repeat(500));
    let error = assert_refused(text, &with(Alphabet::Marks), "column 501:");
    let excerpt = &error.position().unwrap().excerpt;
    assert!(excerpt.len() < 100 && !format!("{error}{excerpt}").contains('\x1b'));
}

#[test]
fn faults_after_the_sample_are_found() {
    let (rows, marks) = ("#..#\r\n".repeat(100_000), with(Alphabet::Marks));
    assert_eq!(load_with(format!("100000 4\r\n{rows}"), &marks).unwrap().shape(), [100_000, 4]);
    for (size, tail, line) in [
        ("", "#.x#", 100_001),
        ("", "#", 100_001),
        ("", "\n####", 100_002),
        ("100000 4\n", "####", 100_002),
        ("100001 4\n", "", 1),
    ] {
        assert_refused(format!("{size}{rows}{tail}"), &marks, &format!("line {line}, column"));
    }
}

#[test]
fn the_cell_limit_holds() {
    for text in [CLEAN, "[[1, 0, 1, 1], [0, 0, 1, 0], [1, 0, 0, 0]]"] {
        assert!(load_with(text, &Options::new().max_cells(12)).is_ok());
        assert_refused(text, &Options::new().max_cells(11), "--max-cells");
    }
}

#[test]
fn any_mix_of_variants_gives_the_grid() {
    let styles = (
        select(vec!["\n", "\r\n", "\r", "\n\n", " \n"]),
        select(vec!["", " ", ",", ";", "\t"]),
        select(vec!["", "  "]),
    );
    check((grids(b".#"), styles, any::<bool>()), |(grid, (end, separator, indent), sized)| {
        let mut text =
            if sized { format!("{} {}{end}", grid.rows(), grid.cols()) } else { String::new() };
        for line in grid.to_string().lines() {
            let cells: Vec<String> = line.chars().map(String::from).collect();
            text += &format!("{indent}{}{end}", cells.join(separator));
        }
        assert_eq!(load_with(&text, &with(Alphabet::Marks)).unwrap().to_string(), grid.to_string());
        // Where digits may be cells, a size over two columns may be a row.
        let is_ambiguous = sized && grid.cols() == 2 && [" ", "\t"].contains(&separator);
        let options =
            if is_ambiguous { Options::new().header(Header::Yes) } else { Options::new() };
        assert_eq!(load_with(&text, &options).unwrap().to_string(), grid.to_string());
    });
}
