//! What masume writes, it reads back.

use super::lines::leads_to;
use super::*;
use crate::grid::each_width;
use crate::{BitGrid, Cells, Georeference};
use std::sync::Arc;

/// Grids of every width and sign. Their values are small, or at the ends of the range, or anything.
fn numbers() -> impl Strategy<Value = AnyGrid<'static>> {
    let cell = prop_oneof![0..3u64, select(vec![!0, 0x80, 0x8000, 1 << 31, 1 << 63]), any::<u64>()];
    let cells = (prop::collection::vec(cell, 36), select(vec![1, 7, 0xFF, 0xFFFF, !0]));
    let kind = select(vec![Kind::Unsigned, Kind::Signed]);
    (1..=6usize, 1..=6usize, kind, select(vec![1, 2, 4, 8]), cells).prop_map(
        |(rows, cols, kind, width, (bits, kept))| {
            let mut cells = Cells::zeroed(rows * cols, width);
            each_width!(&mut cells, cells => for (cell, bits) in cells.to_mut().iter_mut().zip(bits) {
                *cell = (bits & kept) as _;
            });
            AnyGrid::new(rows, cols, kind, cells).unwrap()
        },
    )
}

#[test]
fn every_form_reads_back_or_names_the_flag_that_decides() {
    check(numbers(), |grid| {
        let (least, most) = grid.range();
        for &form in Form::WRITTEN {
            let mut file = Vec::new();
            let outcome = grid.write(form, &mut file);
            if form == Form::Png && (least < 0 || most > 0xFFFF) {
                assert!(outcome.unwrap_err().to_string().contains("from 0 to 65535"));
                assert!(file.is_empty());
                continue;
            }
            outcome.unwrap();
            let flags = if form.is_binary() { 0 } else { 3 };
            assert!(leads_to(&grid, &file, &Options::new(), flags), "{}", file.escape_ascii());
        }
    });
}

#[test]
fn a_tiff_keeps_missing_cells_and_the_place() {
    let place = Arc::new(Georeference {
        keys: crate::grid::GeoKeys {
            directory: vec![1, 1, 0, 1, 1026, 34737, 4, 0],
            numbers: Vec::new(),
            text: b"abc|\0".into(),
        },
        ..Georeference::north_up(0.1, 5e6, 30.0, 1.0 / 3.0)
    });
    check((numbers(), any::<u64>(), select(vec![0, u64::MAX])), |(grid, bits, longest_classic)| {
        let (rows, cols) = (grid.rows(), grid.cols());
        let missing = Grid::from_fn(rows, cols, |row, col| (bits >> (row * cols + col) & 1) as u8);
        let mut expected =
            grid.borrowed().with_missing(BitGrid::where_nonzero(missing.view())).unwrap();
        expected.meaning.frame.place = Some(place.clone());
        // As in a result, the missing cells hold anything.
        let result = grid.borrowed().like(&expected);
        let mut file = Vec::new();
        crate::write::tiff::write(&result, longest_classic, &mut file).unwrap();
        assert_eq!(file[2..4].contains(&b'+'), longest_classic == 0);
        let found = load(file).unwrap();
        assert_eq!(found, expected);
        assert_eq!(found.missing(), expected.missing());
        let place = Georeference { size: [rows, cols], ..(*place).clone() };
        assert_eq!(found.georeference(), Some(&Arc::new(place)));
    });
}

#[test]
fn floats_keep_their_no_data_value_unless_a_cell_is_near_it() {
    let near = f32::next_up(-9999.0);
    for (cell, own, stated) in
        [(0.5, -9999.0, "-9999"), (near, -9999.0, "NaN"), (0.5, 1e300, "NaN")]
    {
        let cells = vec![cell.to_bits(), f32::NAN.to_bits()];
        let grid = AnyGrid::new(1, 2, Kind::Float, cells).unwrap().with_no_data(Some(own));
        let found = load(written(&grid, Form::Tiff)).unwrap();
        assert_eq!((found.float(0, 0), found.missing()), (cell.into(), grid.missing()));
        assert_eq!(found.frame().no_data().unwrap().to_string(), stated);
    }
}

#[test]
fn cells_widen_if_no_value_is_left_for_no_data() {
    let mut missing = BitGrid::new(1, 257);
    missing.set(0, 256, true);
    for kind in [Kind::Unsigned, Kind::Signed] {
        let grid = AnyGrid::of(kind, Grid::from_fn(1, 257, |_, col| col as u8));
        let grid = grid.with_missing(missing.clone()).unwrap();
        let found = load(written(&grid, Form::Tiff)).unwrap();
        assert_eq!((shown(&found), found.missing()), (shown(&grid), Some(&missing)));
    }
}

#[test]
fn images_hold_digits_and_no_other_characters() {
    for form in [Form::Png, Form::Tiff] {
        check(grids(b".019"), |grid| {
            let digits = AnyGrid::of(Kind::Characters, grid);
            assert_eq!(load(written(&digits, form)).unwrap(), digits.numbers().unwrap());
        });
        let mut file = Vec::new();
        let refusal = load(b"#.\n.#\n").unwrap().write(form, &mut file).unwrap_err();
        assert!(refusal.to_string().contains("not digits") && file.is_empty());
    }
}

#[test]
fn a_tiff_with_any_byte_changed_is_read_or_refused() {
    let grid = AnyGrid::of(Kind::Signed, Grid::from_fn(5, 7, |row, col| (row * col) as u16));
    let file = written(&grid, Form::Tiff);
    let options = Options::new().max_cells(1 << 16);
    let mut refusals = 0;
    for at in 0..file.len() {
        for byte in [0, 1, 2, 3, 4, 5, 12, 16, 66, 0x80, 0xFF] {
            let mut changed = file.clone();
            changed[at] = byte;
            match open(&changed[..], &options.clone().from_(Form::Tiff)) {
                Err(error) if error.hint().is_some() => refusals += 1,
                outcome => _ = outcome.unwrap(),
            }
        }
    }
    assert!(refusals > file.len());
}
