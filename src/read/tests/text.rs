use crate::Error;
use crate::read::input::seconds;
use crate::read::{Alphabet, Header, Options, open};
use crate::testing::{check, grids};
use proptest::prelude::*;

const CLEAN: &str = "#.##\n..#.\n#...\n";

fn with(alphabet: Alphabet) -> Options {
    Options { alphabet, ..Options::new() }
}

fn read(text: impl AsRef<[u8]>, options: &Options) -> crate::Result<String> {
    Ok(open(text.as_ref(), options)?.into_grid()?.to_string())
}

#[track_caller]
fn fault(text: impl AsRef<[u8]>, options: &Options) -> Error {
    read(text, options).unwrap_err()
}

macro_rules! read_as_clean {
    ($($name:ident: $text:expr,)*) => {$(
        #[test]
        fn $name() {
            for alphabet in [Alphabet::Marks, Alphabet::Any] {
                assert_eq!(read($text, &with(alphabet)).unwrap(), CLEAN, "{alphabet:?}");
            }
        }
    )*};
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

read_as_clean! {
    no_size: CLEAN,
    size_line: "3 4\n#.##\n..#.\n#...\n",
    crlf: "3 4\r\n#.##\r\n..#.\r\n#...\r\n",
    cr: "3 4\r#.##\r..#.\r#...\r",
    no_final_newline: "3 4\n#.##\n..#.\n#...",
    byte_order_mark: "\u{FEFF}3 4\n#.##\n..#.\n#...\n",
    utf16_little_endian: utf16("\u{FEFF}3 4\r\n#.##\r\n..#.\r\n#...\r\n", u16::to_le_bytes),
    utf16_big_endian: utf16("\u{FEFF}#.##\n..#.\n#...\n", u16::to_be_bytes),
    blank_lines_around: "\n \n3 4\n\n#.##\n..#.\n#...\n\n\t\n",
    blank_line_after_every_row: "#.##\n\n..#.\n\n#...\n\n",
    blank_line_after_every_line: "3 4\n\n#.##\n\n..#.\n\n#...\n\n",
    shared_indentation: "  3 4\n  #.##\n  ..#.\n  #...\n",
    tab_indentation: "\t#.##\n\t..#.\n\t#...\n",
    trailing_spaces: "3 4 \n#.##  \n..#.\n#... \t\n",
    no_break_spaces: "3\u{A0}4\n\u{A0}#.##\u{A0}\n\u{A0}..#.\n #...\n\u{A0}\n",
    size_on_two_lines: "3\n4\n#.##\n..#.\n#...\n",
    size_with_comma: "3, 4\n#.##\n..#.\n#...\n",
    size_with_tab: "3\t4\n#.##\n..#.\n#...\n",
    size_with_x: "3x4\n#.##\n..#.\n#...\n",
    spaces_between_cells: "3 4\n# . # #\n. . # .\n# . . .\n",
    tabs_between_cells: "#\t.\t#\t#\n.\t.\t#\t.\n#\t.\t.\t.\n",
    commas_between_cells: "3,4,,\n#,.,#,#\n.,.,#,.\n#,.,.,.\n,,,\n",
    semicolons_between_cells: "#;.;#;#;\n.;.;#;.;\n#;.;.;.;\n",
    separator_hint: "sep=;\n#;.;#;#\n.;.;#;.\n#;.;.;.\n",
    one_line: "3 4 #.## ..#. #...",
    rows_on_one_line: "3 4\n#.## ..#. #...\n",
    title: "Sample Input 1\n3 4\n#.##\n..#.\n#...\n",
    japanese_title: "入力例 1\nCopy\n3 4\n#.##\n..#.\n#...\n",
    title_over_one_line: "Sample Input 1\n3 4 #.## ..#. #...\n",
    fence: "```\n#.##\n..#.\n#...\n```\n",
    fence_with_size: "```text\n3 4\n#.##\n..#.\n#...\n```\n",
    title_over_fence: "Sample Input 1\n```\n3 4\n#.##\n..#.\n#...\n```\n",
}

#[test]
fn one_line_of_cells_is_a_paste_unless_digits_could_be_cells() {
    let text = "3 4 # . # # . . # . # . . .";
    assert_eq!(read(text, &with(Alphabet::Marks)).unwrap(), CLEAN);
    assert!(fault(text, &with(Alphabet::Any)).to_string().contains("--header"));
}

#[test]
fn one_number_is_a_square() {
    assert_eq!(read("2\n#.\n.#\n", &with(Alphabet::Marks)).unwrap(), "#.\n.#\n");
}

#[test]
fn boards_take_the_other_case_and_zero_for_a_bomb() {
    assert_eq!(read("oO0.\n", &with(Alphabet::Bombs)).unwrap(), "OOO.\n");
    assert_eq!(read("OXox.\n", &with(Alphabet::Blocks)).unwrap(), "oxox.\n");
    assert_eq!(read("2 2 5\n00\n00\n", &with(Alphabet::Bombs)).unwrap(), "00\n00\n");
    assert_eq!(read("oO0\n", &Options::new()).unwrap(), "oO0\n");
}

#[test]
fn bombs_have_seconds() {
    let seconds =
        |text: &str| open(text.as_bytes(), &with(Alphabet::Bombs)).map(|input| seconds(&input));
    assert_eq!(seconds("1 2 18446744073709551615\nO.").unwrap(), Some(u64::MAX));
    assert_eq!(seconds("1 2\n7\nO.").unwrap(), Some(7));
    assert_eq!(seconds("1 2 7 O.").unwrap(), Some(7));
    assert_eq!(seconds("1 2\nO.").unwrap(), None);
    assert!(
        fault("1 2 18446744073709551616\nO.", &with(Alphabet::Bombs)).cause().contains("too large")
    );
    assert!(fault("1 2 -1\nO.", &with(Alphabet::Bombs)).to_string().contains("SECONDS"));
}

#[test]
fn lines_of_equal_length_are_the_grid() {
    let wide = format!("{0}\n{0}\n", "9".repeat(50));
    for text in ["10\n01\n", "0\n", "abc\n123\ndef\n", "```\n`a`\n```\n", &wide] {
        assert_eq!(read(text, &Options::new()).unwrap(), text);
    }
}

#[test]
fn numbers_that_do_not_fit_are_a_row() {
    assert_eq!(read("3 4\n1 0\n", &Options::new()).unwrap(), "3 4\n1 0\n");
}

#[test]
fn separators_count_only_where_every_row_alternates() {
    assert_eq!(read("a,b\nccc\n", &Options::new()).unwrap(), "a,b\nccc\n");
    assert!(fault("ab,cd\nef,gh\n", &Options::new()).to_string().contains("--from text"));
}

#[test]
fn two_readings_stop_until_a_flag_decides() {
    for (text, sized, bare) in [
        ("1\n1\n", "1\n", "1\n1\n"),
        ("1x3\nabc\n", "abc\n", "1x3\nabc\n"),
        ("1 1 0", "0\n", "1 1 0\n"),
        ("abc\n1x3\ndef\n", "def\n", "abc\n1x3\ndef\n"),
        ("1 2\n3 4\n", "3 4\n", "1 2\n3 4\n"),
        ("2 2\n1 1\nS  #\nb  S\n", "S#\nbS\n", "22\n11\nS#\nbS\n"),
    ] {
        assert!(fault(text, &Options::new()).to_string().contains("--header"));
        assert_eq!(read(text, &Options::new().header(Header::Yes)).unwrap(), sized);
        assert_eq!(read(text, &Options::new().header(Header::No)).unwrap(), bare);
    }
    assert!(fault(CLEAN, &Options::new().header(Header::Yes)).cause().contains("size line"));
}

#[test]
fn spaces_that_look_like_cells_stop_until_verbatim() {
    for text in ["*  *\n ** \n", " * \n*  \n", "* *\n***\n"] {
        assert!(fault(text, &Options::new()).to_string().contains("--verbatim"), "{text:?}");
        assert_eq!(read(text, &Options::new().verbatim(true)).unwrap(), text);
    }
    assert_eq!(read("2 1\n \n \n", &Options::new().verbatim(true)).unwrap(), " \n \n");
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
        let fault = fault(text, &with(Alphabet::Marks));
        assert_eq!(fault.position().map(|at| (at.line, at.column)), Some(place), "{fault}");
        assert!(fault.to_string().contains(words), "{fault}");
    }
}

#[test]
fn a_row_of_zeros_is_not_the_seconds() {
    for text in ["2 3\n000\n0.0\n...", "3 1\n0\n.\n0\n."] {
        assert!(fault(text, &with(Alphabet::Bombs)).cause().contains("the size line says"));
    }
}

#[test]
fn doubtful_readings_are_refused() {
    for (text, flag) in [
        ("3 2\n# .\n. #", "--header"),
        ("3x3\n#.#\n...", "--header"),
        ("###\n   \n###", "--verbatim"),
    ] {
        assert!(fault(text, &Options::new()).to_string().contains(flag), "{text:?}");
    }
}

#[test]
fn a_size_that_counts_spaces_asks_for_verbatim() {
    for text in ["2 3\n# #\n# #", "2 3\n # \n # "] {
        assert!(fault(text, &Options::new()).to_string().contains("--verbatim"));
    }
}

#[test]
fn narrow_fences_and_leading_empty_rows_are_skipped() {
    assert_eq!(read("```\nabc\n```", &Options::new()).unwrap(), "abc\n");
    assert_eq!(read(",,\na,b,c\n,,", &Options::new()).unwrap(), "abc\n");
}

#[test]
fn a_title_without_a_size_and_a_second_size_lead_to_their_options() {
    assert!(
        fault("Sample Input 1\n#.\n.#", &with(Alphabet::Marks)).to_string().contains("--skip 1")
    );
    assert!(fault("#.\n2 2\n##\n##", &with(Alphabet::Marks)).to_string().contains("--ignore-rest"));
}

#[test]
fn a_grid_is_not_skipped_as_a_title() {
    assert!(read("##\n..\n1 2\n#.\n", &Options::new()).is_err());
    assert!(read("oxo\n1 3\nxox\nxox", &with(Alphabet::Blocks)).is_err());
}

#[test]
fn excerpts_hold_no_control_characters() {
    let fault =
        fault(format!("{}\x1b[2J{}\n", "#".repeat(500), "#".repeat(500)), &with(Alphabet::Marks));
    let at = fault.position().unwrap();
    assert_eq!(at.column, 501);
    assert!(at.excerpt.len() < 100 && !format!("{fault}{}", at.excerpt).contains('\x1b'));
}

#[test]
fn faults_after_the_sample_are_found() {
    let rows = "#..#\r\n".repeat(100_000);
    assert_eq!(read(format!("100000 4\r\n{rows}"), &with(Alphabet::Marks)).unwrap().len(), 500_000);
    for (size, tail, line) in [
        ("", "#.x#", 100_001),
        ("", "#", 100_001),
        ("", "\n####", 100_002),
        ("100000 4\n", "####", 100_002),
        ("100001 4\n", "", 1),
    ] {
        assert_eq!(
            fault(format!("{size}{rows}{tail}"), &with(Alphabet::Marks)).position().unwrap().line,
            line
        );
    }
}

#[test]
fn the_cell_limit_holds() {
    assert!(read(CLEAN, &Options::new().max_cells(12)).is_ok());
    assert!(fault(CLEAN, &Options::new().max_cells(11)).to_string().contains("--max-cells"));
}

#[test]
fn any_mix_of_variants_gives_the_grid() {
    let choose = |options: &'static [&'static str]| proptest::sample::select(options);
    let styles = (
        choose(&["\n", "\r\n", "\r", "\n\n", " \n"]),
        choose(&["", " ", ",", ";", "\t"]),
        choose(&["", "  "]),
    );
    check((grids(b".#"), styles, any::<bool>()), |(grid, (end, separator, indent), sized)| {
        let mut text =
            if sized { format!("{} {}{end}", grid.rows(), grid.cols()) } else { String::new() };
        for line in grid.to_string().lines() {
            let cells: Vec<String> = line.chars().map(String::from).collect();
            text += &format!("{indent}{}{end}", cells.join(separator));
        }
        assert_eq!(read(&text, &with(Alphabet::Marks)).unwrap(), grid.to_string());
        // Where digits may be cells, a size over two columns may be a row.
        let is_ambiguous = sized && grid.cols() == 2 && [" ", "\t"].contains(&separator);
        let options =
            if is_ambiguous { Options::new().header(Header::Yes) } else { Options::new() };
        assert_eq!(read(&text, &options).unwrap(), grid.to_string());
    });
}
