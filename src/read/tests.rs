mod lines;
mod meaning;
mod round_trips;
mod spellings;
mod text;
mod volumes;

use super::input::{rows, states};
use super::{Alphabet, Form, Header, Options, each, open};
use crate::testing::{check, grids};
use crate::{AnyGrid, Error, Grid, Hint, Kind, Result, Setting, Value};
use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use proptest::sample::select;
use std::io::{Cursor, Write};

fn load_with(file: impl AsRef<[u8]>, options: &Options) -> Result<AnyGrid<'static>> {
    open(file.as_ref(), options)?.into_grid()
}

fn load(file: impl AsRef<[u8]>) -> Result<AnyGrid<'static>> {
    load_with(file, &Options::default())
}

/// Its text, with `/` between the rows.
fn shown(grid: &AnyGrid<'_>) -> String {
    grid.to_string().trim_end_matches('\n').replace('\n', "/")
}

/// The grid as it is [`shown`], and the notes on it.
#[track_caller]
fn read(file: impl AsRef<[u8]>, options: &Options) -> (String, String) {
    let file = file.as_ref();
    let read = open(file, options).and_then(|input| {
        let notes = Vec::from_iter(input.notes().iter().map(Hint::to_string)).join("\n");
        Ok((shown(&input.into_grid()?), notes))
    });
    read.unwrap_or_else(|error| panic!("{}: {error}", file.escape_ascii()))
}

/// `grid` is as it is [`shown`].
#[track_caller]
fn assert_reads(file: impl AsRef<[u8]>, options: &Options, grid: &str) {
    assert_eq!(read(&file, options).0, grid, "{}", file.as_ref().escape_ascii());
}

/// The file gives an error that has these words.
#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, options: &Options, words: &str) -> Error {
    let name = file.as_ref().escape_ascii();
    match load_with(&file, options) {
        Ok(grid) => panic!("{name} is read as {}", shown(&grid)),
        Err(error) if error.to_string().contains(words) => error,
        Err(error) => panic!("{name} should give `{words}`: {error}"),
    }
}

/// Each of several grids, as it is [`shown`].
fn read_each(file: &str, options: &Options) -> Result<Vec<String>> {
    each(file.as_bytes(), options)?.into_iter().map(|it| Ok(shown(&it.into_grid()?))).collect()
}

fn with(alphabet: Alphabet) -> Options {
    Options { alphabet, ..Options::new() }
}

fn gzipped(file: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(file).unwrap();
    encoder.finish().unwrap()
}

fn joined<T: Copy>(
    grid: &Grid<T>,
    cell: impl Fn(T) -> String,
    between: &str,
    rows: &str,
) -> String {
    let row = |row| Vec::from_iter(grid.row(row).iter().copied().map(&cell)).join(between);
    Vec::from_iter((0..grid.rows()).map(row)).join(rows)
}

fn png(grid: &Grid<u16>) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, grid.cols() as u32, grid.rows() as u32);
    encoder.set_depth(png::BitDepth::Sixteen);
    let bytes = Vec::from_iter(grid.cells().iter().flat_map(|cell| cell.to_be_bytes()));
    encoder.write_header().unwrap().write_image_data(&bytes).unwrap();
    file
}

fn tiff(grid: &Grid<u16>) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let (cols, rows) = (grid.cols() as u32, grid.rows() as u32);
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut file).unwrap();
    encoder.write_image::<tiff::encoder::colortype::Gray16>(cols, rows, grid.cells()).unwrap();
    file.into_inner()
}

fn written(grid: &AnyGrid<'_>, form: Form) -> Vec<u8> {
    let mut file = Vec::new();
    grid.write(form, &mut file).unwrap();
    file
}

#[track_caller]
fn assert_reads_back(file: &[u8], expected: &AnyGrid<'_>) {
    for file in [file, &gzipped(file)] {
        assert_reads(file, &Options::new(), &shown(expected));
    }
}

/// Two columns or more, and a first cell that is too large to be a size or a character.
fn levels() -> impl Strategy<Value = Grid<u16>> {
    (1..6usize, 2..9usize, select(vec![1, 9, 99, 255, u16::MAX])).prop_flat_map(
        |(rows, cols, most)| {
            prop::collection::vec(0..=most, rows * cols).prop_map(move |mut cells| {
                cells[0] |= 64;
                Grid::new(rows, cols, cells).unwrap()
            })
        },
    )
}

#[test]
fn numbers_read_back_from_every_form() {
    check(levels(), |grid| {
        let (rows, cols, expected) =
            (grid.rows(), grid.cols(), AnyGrid::of(Kind::Unsigned, grid.clone()));
        let plain = |between, rows| joined(&grid, |cell| cell.to_string(), between, rows);
        let texts = [
            plain("\t", "\r\n"),
            plain(";", ";;\n"),
            plain(", ", "\n"),
            format!("{rows}x{cols}\n{}", plain(" ", "\n")),
            joined(&grid, |cell| format!("{cell:5}"), " ", "\n"),
            joined(&grid, |cell| format!("\"{cell}\""), ",", "\n"),
            joined(&grid, |cell| format!("{:.18e}", f64::from(cell)), " ", "\n"),
            format!("[[{}]]", plain(" ", "]\n [")),
            format!("grid = array([[{}]], dtype=uint16)", plain(", ", "],\n       [")),
            format!("P2\n# made up\n{cols} {rows}\n65535\n{}\n", plain(" ", "\n")),
            format!(
                "ncols {cols}\nnrows {rows}\ncellsize 1\nNODATA_value -1\n{}",
                plain(" ", "\n")
            ),
        ];
        let raw = grid.cells().iter().flat_map(|cell| cell.to_be_bytes());
        let raw = format!("P5 {cols} {rows} 65535\n").bytes().chain(raw).collect();
        let own = [Form::Text, Form::Table, Form::List, Form::Npy];
        let files = own.map(|form| written(&expected, form)).into_iter().chain([
            png(&grid),
            tiff(&grid),
            raw,
        ]);
        for file in files.chain(texts.map(String::into_bytes)) {
            assert_reads_back(&file, &expected);
        }
    });
}

#[test]
fn integers_of_any_width_and_sign_read_back() {
    check((prop::collection::vec(any::<i64>(), 6), 0..56u32), |(mut cells, shift)| {
        cells[0] = i64::MIN;
        let cells = Vec::from_iter(cells.iter().map(|&cell| (cell >> shift) as u64));
        let grid = AnyGrid::new(2, 3, Kind::Signed, cells).unwrap();
        for form in [Form::Text, Form::Table, Form::List, Form::Npy] {
            assert_reads_back(&written(&grid, form), &grid);
        }
    });
}

#[test]
fn characters_read_back_from_every_form() {
    check(grids(b"#.a\",\\"), |grid| {
        let expected = AnyGrid::of(Kind::Characters, grid);
        for form in [Form::List, Form::Npy] {
            assert_reads_back(&written(&expected, form), &expected);
        }
        let options = Options::new().from_(Form::Table);
        assert_reads(written(&expected, Form::Table), &options, &shown(&expected));
    });
    check(grids(b"#."), |grid| {
        let cells = |between, rows| joined(&grid, |cell| char::from(cell).into(), between, rows);
        let expected = AnyGrid::of(Kind::Characters, grid.clone());
        for text in [
            cells("", "\n"),
            format!("\"{}\"", cells("", "\"\n\"")),
            format!("['{}']", cells("", "',\n '")),
            format!("[['{}']]", cells("' '", "']\n ['")),
        ] {
            assert_reads_back(text.as_bytes(), &expected);
        }
    });
}

#[test]
fn bits_read_back_from_bitmaps_and_patterns() {
    check(grids(b"\x01\0"), |mut grid| {
        // A pattern is cropped to its cells.
        let (rows, cols) = (grid.rows(), grid.cols());
        (grid[(0, 0)], grid[(rows - 1, cols - 1)]) = (1, 1);
        let spelled = |two: [&'static str; 2], rows| {
            joined(&grid, |bit| two[usize::from(bit)].into(), "", rows)
        };
        let byte = |bits: &[u8]| (0..8).fold(0, |byte, at| byte << 1 | bits.get(at).unwrap_or(&0));
        let packed = grid.cells().chunks(cols).flat_map(|row| row.chunks(8).map(byte));
        for file in [
            format!("P1\n{cols} {rows}\n{}", spelled(["0", "1"], "\n")).into_bytes(),
            format!("P4\n{cols} {rows}\n").bytes().chain(packed).collect(),
            format!("x = {cols}, y = {rows}\n{}!", spelled(["b", "o"], "$\n")).into_bytes(),
            format!("!Name: random\n{}", spelled([".", "O"], "\n")).into_bytes(),
        ] {
            assert_eq!(load(file).unwrap().marks(None), grid);
        }
    });
}

#[test]
fn files_as_people_have_them_give_the_clean_grid() {
    for (file, expected) in [
        ("11,11,42\n11,42,42\n", "11 11 42/11 42 42"),
        ("[[1,1,0],[0,1,0],[0,0,1]]", "1 1 0/0 1 0/0 0 1"),
        (r#"grid = [["1","0"],["0","1"]]"#, "1 0/0 1"),
        ("[\n  ['#', '.'],\n  ['#', '#'],\n]\n", "#./##"),
        ("[[ True False]\n [False  True]]", "1 0/0 1"),
        ("array([[1., 0.],\n       [0., 2.]])", "1 0/0 2"),
        ("1, 0, 1\n0, 0, 1\n", "1 0 1/0 0 1"),
        ("1,0,1,,\r\n0,0,1,,\r\n", "1 0 1/0 0 1"),
        ("\u{FEFF}sep=;\r\n10;-2\r\n3,0;4\r\n", "10 -2/3 4"),
        (",0,1\n0,15,6\n1,7,8\n", "15 6/7 8"),
        ("left,right\n15,6\n7,8\n", "15 6/7 8"),
        ("3 5 2\n.#...\n.#...\n....#\n", ".#.../.#.../....#"),
        ("In\n2 3\n#.#\n..#\n", "#.#/..#"),
        ("[1 0; 0 1]", "1 0/0 1"),
        ("int g[2][2] = {{1, 0}, // top\n {0, 1}};", "1 0/0 1"),
        ("grid = [[1, 0], [0, 1]], k = 2", "1 0/0 1"),
        ("['#', '.']\n['.', '#']", "#./.#"),
        ("   0  1\n0  #  .\n1  .  #", "#./.#"),
        ("dx 1\ndy 2\nnrows 1\nncols 2\n3 4", "3 4"),
        ("[]\n][\n", "[]/]["),
        ("\"110\",\n\"011\",\n", "110/011"),
        ("y,0,1,2\n0,1,0,0\n1,0,0,1\n", "1 0 0/0 0 1"),
        ("   a  b\nx  1  0\ny  0  1\n", "1 0/0 1"),
        ("   0  1\n5  1  0\n9  0  1\n", "1 0/0 1"),
        ("# x y\n1 0\n0 1\n", "1 0/0 1"),
        ("# a,b,c\n1,0,1\n0,1,1\n", "1 0 1/0 1 1"),
        ("np.array([[1, 0], [0, 1]], dtype=int)", "1 0/0 1"),
        ("grid = np.array([[1, 0], [0, 1]], np.uint8)", "1 0/0 1"),
        ("np.array([[1, 0], [0, 1]], 'i4')", "1 0/0 1"),
        ("grid = np.array([[1, 0], [0, 1]], dtype=np.dtype('i4'))", "1 0/0 1"),
        ("oO0\n", "oO0"),
        ("```\nabc\n```", "abc"),
        (",,\na,b,c\n,,", "abc"),
        // Separators count only where every row alternates.
        ("a,b\nccc\n", "a,b/ccc"),
        // Numbers that do not fit as a size, or as the start of a paste, are a row.
        ("3 4\n1 0\n", "3 4/1 0"),
        ("1, 1, 5", "1 1 5"),
        ("3 2 0 0 1 250\n1 0 2 2 0 1\n", "3 2 0 0 1 250/1 0 2 2 0 1"),
    ] {
        assert_reads(file, &Options::new(), expected);
    }
}

#[test]
fn a_refusal_names_the_real_cause() {
    let files: &[(&[u8], &str)] = &[
        (b"1,0,1\n,,\n1,0,1\n", "row is empty"),
        (b"1,20,\n1,20,3,", "cell"),
        (b"1,20,3\n1,20", "2 cells"),
        (b"2 3\n101\n#.#\n...", "size line"),
        (b"about 11,0,42\n0,250,42\n5,5,0", "`about 11` is not a cell"),
        ("１１,0\n7,25\n1,2".as_bytes(), "full-width"),
        (b"np.array([[1, 0], [0, 1]]).T", "after the list"),
        (b"1\t0\t1\n\t\t\n1\t0\t1\n", "row is empty"),
        (b"id,a,b\n1,1,0\n2,0,1\n3,1,1\n", "index"),
        (b"11,12\n13\n14,15\n", "1 cell"),
        (b"[[1,0],[1]]", "1 cell"),
        (b"[[1,0],[1,1]", "cut short"),
        (b"[[0 0 ... 0 0]\n [0 0 ... 0 0]]", "elided"),
        (b"|#|.|\n|-|-|\n|#|#|\n", "Markdown"),
        (b"0,1,2\n1,0,1\n0,0,1\n", "header row"),
        (b"1,234;5\n6;7\n", "thousands"),
        (b"2 3\n1 0\n0 1\n1 1\n", "swapped size"),
        (b"2\n1 3\n#.#\n2 2\n##\n.#\n", "--each"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "JPEG"),
        (b"north: 20\nsouth: 0\n", "GRASS"),
        (b"<VRTDataset rasterXSize=\"2\">", "VRT"),
        (b"Pf\n1 1\n-1.0\n\0\0\0\0", "PFM"),
        (b"EHFA_HEADER_TAG\0", "ERDAS"),
        (b"SQLite format 3\0", "GeoPackage"),
        (b"PK\x03\x04\x14\0", "zip"),
        (b"P2 2 2 9\n1 2 3", "cut short"),
        (&gzipped(b"#.\n.#\n")[..14], "gzip"),
    ];
    for (file, cause) in files {
        assert_refused(file, &Options::new(), cause);
    }
}

#[test]
fn two_likely_readings_are_refused() {
    for (file, other) in [
        ("0,1,2\n5,3,7\n", "header row"),
        (",5,6\n0,1,1\n1,0,1\n", "header row"),
        ("1 0 1\n0 1 1\n# 2 3", "comment"),
        ("1 2 34", "--header no"),
        ("# 2 3\n1 0 1\n0 1 1\n", "comment"),
        ("1,2,3,4\n1,0,1,0\n0,0,1,1\n", "header row"),
        ("1,0,1\n2,1,1\n3,0,0\n", "index"),
        ("1.0\n0.0\n", "--from csv"),
        ("1|0|1\n0|1|0\n", "`|`"),
        ("2\n1\n1\n1", "--header"),
        ("2 1 # .", "--header"),
        ("3 4 # . # # . . # . # . . .", "--header"),
        ("2,3,\n10,0,1\n0,1,1", "--header"),
        ("3 2\n# .\n. #", "--header"),
        ("3x3\n#.#\n...", "--header"),
        ("3 1\n231\n122\n313", "--skip 1"),
        ("11,0\n0,7\n\n7,0\n0,0", "second grid"),
        ("5\n12\n7", "--from csv"),
        ("ab,cd\nef,gh\n", "--from text"),
        ("###\n   \n###", "--verbatim"),
        ("2 3\n# #\n# #", "--verbatim"),
        ("2 3\n # \n # ", "--verbatim"),
        ("2 3\n# #\n ##\n", "--verbatim"),
    ] {
        assert_refused(file, &Options::new(), other);
    }
}

#[test]
fn advice_to_read_verbatim_comes_only_where_it_helps() {
    for file in ["1,2,3\n4,55\n", "[[1,0],[1]]", "##\n#\n", "10 20\n30 40 50\n"] {
        assert!(!load(file).unwrap_err().to_string().contains("verbatim"), "{file:?}");
    }
}

#[test]
fn a_header_that_claims_more_than_the_file_holds_is_refused() {
    let mut array =
        written(&AnyGrid::new(60_000, 0, Kind::Unsigned, Vec::<u64>::new()).unwrap(), Form::Npy);
    let shape = array.windows(10).position(|bytes| bytes == b", 0), }   ").unwrap();
    array[shape..shape + 10].copy_from_slice(b", 60000)} ");
    let mut image = Vec::new();
    png::Encoder::new(&mut image, 60_000, 60_000).write_header().unwrap();
    let mut tiff = written(&AnyGrid::of(Kind::Unsigned, Grid::<u8>::zeroed(1, 123)), Form::Tiff);
    let width = tiff.windows(4).position(|bytes| bytes == 123u32.to_ne_bytes()).unwrap();
    tiff[width..width + 4].copy_from_slice(&u32::MAX.to_ne_bytes());
    let esri = b"ncols 60000\nnrows 60000\n1 2";
    for file in [&array[..], &image, &tiff, b"P5 60000 60000 255\n", esri] {
        assert_refused(file, &Options::new(), "cut short");
    }
    assert_eq!(shown(&load("x = 60000, y = 60000\no!").unwrap()), "O");
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused_or_whole() {
    let grid = Grid::from_fn(3, 4, |row, col| (300 * row + col) as u16);
    let expected = AnyGrid::of(Kind::Unsigned, grid.clone());
    let json = written(&expected, Form::List);
    for file in [png(&grid), tiff(&grid), written(&expected, Form::Npy), gzipped(&json), json] {
        for len in 8..file.len() {
            if let Ok(found) = load(&file[..len]) {
                assert_eq!(found, expected, "{}", file[..len].escape_ascii());
            }
        }
    }
}

#[test]
fn a_test_makes_marks_of_numbers_and_digits() {
    for (test, expected) in
        [(">3", "0011"), ("<=3", "1100"), ("=5", "0010"), ("!=9", "1110"), ("1..5", "1100")]
    {
        let options = Options::new().where_(test.parse().unwrap());
        for file in ["1359", "1,3,5,9", "[[1.0, 3, 5e0, 9]]", "P2 4 1 9 1 3 5 9"] {
            assert_eq!(read(file, &options).0.replace(' ', ""), expected, "{test} {file}");
        }
        assert_refused("1#", &options, "not a digit");
    }
}

#[test]
fn several_grids_are_read_under_their_sizes() {
    let all = |file| read_each(file, &Options::new());
    for file in ["2\n1 3\n#.#\n2 2\n10 1\n0 1\n", "1 3\n#.#\n\n2 2\n10 1\n0 1\n0 0\n"] {
        assert_eq!(all(file).unwrap(), ["#.#", "10 1/0 1"]);
    }
    assert!(all("3\n1 3\n#.#\n").unwrap_err().to_string().contains("the count says 3"));
}

#[test]
fn options_win_over_the_content_and_the_content_over_the_name() {
    let named = Options { name: Some("grid.csv".into()), ..Options::default() };
    assert_eq!(shown(&load_with("[[10,2]]", &named).unwrap()), "10 2");
    assert_eq!(shown(&load_with("10\n25\n", &named).unwrap()), "10/25");
    assert_eq!(load_with("10\n25\n", &named).unwrap().cols(), 1);
    let mut options = Options { form: Some(Form::Text), ..Options::default() };
    assert_eq!(load_with("[[10,2]]", &options).unwrap().cols(), 8);
    options.header = Some(Header::WidthFirst);
    assert_eq!(shown(&load_with("2 3\n1 0\n0 1\n1 1\n", &options).unwrap()), "1 0/0 1/1 1");
}

#[test]
fn zeros_and_ones_are_taken_in_place_of_marks_and_bombs() {
    for alphabet in [Alphabet::Marks, Alphabet::Bombs] {
        for file in ["101\n010", "1,0,1\n0,1,0", "[[1,0,1],[0,1,0]]"] {
            let marks = load_with(file, &with(alphabet)).unwrap().marks(None);
            assert_eq!(marks.cells(), [1, 0, 1, 0, 1, 0]);
        }
    }
}

#[test]
fn values_are_characters_or_numbers_as_the_grid_is() {
    let values = |file: &str, text| open(file.as_bytes(), &Options::default())?.values(text);
    assert_eq!(values("11,42", "11,-3").unwrap(), (vec![11, -3], None));
    let (listed, note) = values("AB", "#A-C+-x").unwrap();
    assert_eq!(listed, b"#ABC+-x".map(Value::from));
    assert!(note.unwrap().to_string().contains("range"));
    assert!(values("A-", "A-C").is_err() && values("A-", "AC-").is_ok());
    assert_eq!(values("11,42", "#").unwrap().0, [Kind::NO_CELL + Value::from(b'#')]);
    assert_eq!(values("12\n34", "1-3").unwrap().0, [1, 2, 3]);
    assert!(values("12\n34", "12").unwrap_err().to_string().ends_with("1,2"));
    assert!(values("11,42", "10-20").is_err() && values("11,42", "1.5").is_err());
}
