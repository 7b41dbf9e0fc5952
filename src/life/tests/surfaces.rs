//! The twisted surfaces, against a plain account of the cell beyond each edge.

use super::naive::{naive, small_rules};
use super::{after, run};
use crate::Grid;
use crate::life::bounds::Bounds;
use crate::testing::{check, random_grid};
use proptest::prelude::*;

/// The cell that a place next to the grid stands for.
fn beyond(surface: &str, (rows, cols): (i64, i64), (row, col): (i64, i64)) -> (i64, i64) {
    let (last_row, last_col) = (rows - 1, cols - 1);
    let (is_over, is_beside) = (row < 0 || row == rows, col < 0 || col == cols);
    let shift = i64::from(surface.contains('+'));
    let (row, col) = match &surface[..1] {
        "C" | "S" if is_over && is_beside => (row.clamp(0, last_row), col.clamp(0, last_col)),
        "S" if row < 0 => (col, 0),
        "S" if col < 0 => (0, row),
        "S" if row == rows => (col, last_col),
        "S" if col == cols => (last_row, row),
        "C" if is_over => (row, last_col - col),
        "C" if is_beside => (last_row - row, col),
        "K" if surface.find('*') < surface.find(',') => {
            (row, if is_over { last_col - col - shift } else { col })
        }
        "K" if is_beside => (last_row - row - shift, col),
        _ => (row, col),
    };
    (row.rem_euclid(rows), col.rem_euclid(cols))
}

/// The populations are those that Golly's `bgolly` counts.
#[test]
fn each_surface_gives_golly_s_population() {
    for (surface, population) in
        [("K8*,6", 11), ("K8,6*", 16), ("K8*+1,6", 13), ("K8,6*+1", 15), ("C8,6", 9), ("S8", 12)]
    {
        let soup = "bo5bo$2bo4bo$3o3b2o$5b2o$6bo$o2b2o!";
        let later = after(&format!("x=8,y=6,rule=B3/S23:{surface}\n{soup}"), 9);
        assert_eq!(later.population().to_u64(), Some(population), "{surface}");
    }
}

#[test]
fn every_small_rule_matches_its_naive_twin_on_each_surface() {
    let shape = (0..6usize, 1..12usize, 1..12usize);
    let cases = (small_rules(), shape, any::<u64>(), 0..14u64);
    check(cases, |(rule, (kind, high, wide), seed, steps)| {
        let (surface, rows, cols) = [
            (format!("K{wide}*,{high}"), high, wide),
            (format!("K{wide},{high}*"), high, wide),
            (format!("K{}*+1,{high}", 2 * wide), high, 2 * wide),
            (format!("K{wide},{}*+1", 2 * high), 2 * high, wide),
            (format!("C{wide},{high}"), high, wide),
            (format!("S{wide}"), wide, wide),
        ][kind]
            .clone();
        let soup = random_grid(rows, cols, &rule.states(), [3, 50][seed as usize % 2], seed);
        let step = |grid: Grid<u8>, _| {
            naive(&grid, &rule, |row, col| {
                let (row, col) = beyond(&surface, (rows as i64, cols as i64), (row, col));
                grid[(row as usize, col as usize)]
            })
        };
        let bounds = Bounds::parse(&surface).unwrap();
        assert_eq!(bounds.to_string(), format!(":{surface}"));
        assert_eq!(run(&soup, &rule, bounds, steps), (0..steps).fold(soup, step));
    });
}

#[test]
fn bounds_are_completed_as_golly_does() {
    for (text, whole) in [
        ("k12", ":K12,12*"),
        ("K12*-3,9", ":K12*+1,9"),
        ("K11*+1,9", ":K11*,9"),
        ("K4*+4,6", ":K4*,6"),
        ("K4,6*-12", ":K4,6*"),
        ("K4*+6,6", ":K4*+1,6"),
        ("C7", ":C7,7"),
    ] {
        assert_eq!(Bounds::parse(text).unwrap().to_string(), whole);
    }
    for text in ["K9*,9*", "K12*,8+1", "K0*,9", "C12+1,9", "C9*,9", "S11,9", "S9+1", "T9*,9"] {
        assert!(Bounds::parse(text).is_err(), "{text}");
    }
}
