//! What missing cells and digits mean, in each operation.

use crate::fall::{Direction, Fall};
use crate::testing::{check, edge_pairs, grids};
use crate::{AnyGrid, BitGrid, Grid, Kind, count, distance, groups, life};
use proptest::prelude::*;

/// Among the cells that the tests draw, this one stands for a missing cell.
const GAP: u8 = 9;

fn with_gaps(cells: &Grid<u8>) -> AnyGrid<'_> {
    let gaps = BitGrid::where_equal(cells.view(), GAP);
    AnyGrid::view(Kind::Unsigned, cells).with_missing(gaps).unwrap()
}

/// The same cells with nothing missing, where a gap is `value`.
fn plain(cells: &Grid<u8>, value: u8) -> AnyGrid<'static> {
    AnyGrid::of(Kind::Unsigned, cells.map(|&cell| if cell == GAP { value } else { cell }))
}

fn values(grid: &AnyGrid<'_>) -> Grid<Option<i128>> {
    Grid::from_fn(grid.rows(), grid.cols(), |row, col| {
        (!grid.is_missing(row, col)).then(|| grid.value(row, col))
    })
}

/// A result, with `None` at each gap of the input where its value `is_lost`.
fn masked(result: &AnyGrid<'_>, input: &Grid<u8>, is_lost: fn(i128) -> bool) -> Grid<Option<i128>> {
    Grid::from_fn(input.rows(), input.cols(), |row, col| {
        Some(result.value(row, col)).filter(|&value| input[(row, col)] != GAP || !is_lost(value))
    })
}

#[test]
fn a_missing_cell_is_no_mark_even_if_zero_is() {
    check((grids(&[0, 1, GAP]), edge_pairs()), |(cells, edges)| {
        let query = count::Query::new().edge(edges);
        for (query, gap) in [(query.clone().mark(0), 1), (query.clone().sum(true), 0), (query, 0)] {
            let expected = masked(&query.counts(&plain(&cells, gap)).unwrap(), &cells, |_| true);
            assert_eq!(values(&query.counts(&with_gaps(&cells)).unwrap()), expected);
        }
    });
}

#[test]
fn a_missing_cell_is_in_no_group_and_no_summary() {
    check((grids(&[0, 1, 2, GAP]), edge_pairs()), |(cells, edges)| {
        let query = groups::Query::new().of([0, 1]).edge(edges);
        let labelling = query.label(&with_gaps(&cells)).unwrap();
        let expected = query.label(&plain(&cells, 2)).unwrap().to_grid();
        assert_eq!(values(&labelling.to_grid()), masked(&expected, &cells, |_| true));

        let filled = query.fill_holes(true).label(&with_gaps(&cells)).unwrap().labels();
        assert!(filled.indexed().all(|(place, &label)| cells[place] != GAP || label == 0));

        let whole = groups::Query::new().of([0, 1, 2]).together(true).label(&plain(&cells, 0));
        let summary = whole.unwrap().summaries(&with_gaps(&cells)).unwrap()[0];
        let present = Vec::from_iter(values(&with_gaps(&cells)).into_cells().into_iter().flatten());
        assert_eq!(summary.sum, present.iter().sum::<i128>());
        match present.iter().min() {
            Some(&least) => assert_eq!(
                (summary.least, summary.mean),
                (least, summary.sum as f64 / present.len() as f64)
            ),
            None => assert!(summary.mean.is_nan()),
        }
    });
}

#[test]
fn a_missing_cell_is_a_wall_and_no_start() {
    check(grids(&[1, 0, GAP]), |cells| {
        let query = distance::Query::new().start(0).start_at((0, 0));
        let expected = query.clone().wall(5).distances(&plain(&cells, 5)).unwrap();
        assert_eq!(query.distances(&with_gaps(&cells)).unwrap(), expected);
    });
}

#[test]
fn a_missing_cell_is_empty_until_something_arrives() {
    check(grids(&[0, 1, 2, GAP]), |cells| {
        let fall = Fall::new().empty(2).toward([Direction::Left]);
        let expected = masked(&fall.apply(plain(&cells, 2)).unwrap(), &cells, |value| value == 2);
        assert_eq!(values(&fall.apply(with_gaps(&cells)).unwrap()), expected);

        let stepped = |grid: &AnyGrid<'_>| {
            let mut automaton = life::Options::new().fixed(2).start(grid).unwrap();
            automaton.advance(1).unwrap();
            automaton.grid().unwrap()
        };
        let expected = masked(&stepped(&plain(&cells, 0)), &cells, |value| value == 0);
        assert_eq!(values(&stepped(&with_gaps(&cells))), expected);
    });
}

#[test]
fn whole_floats_give_what_their_digits_give() {
    check((grids(b"0123"), any::<bool>()), |(cells, has_states)| {
        let numbers = AnyGrid::view(Kind::Characters, &cells).with_digits_as_integers(true);
        let bits = cells.map(|cell| f32::from(cell - b'0').to_bits());
        let floats = || AnyGrid::view(Kind::Float, &bits);
        let assert_same = |ours: AnyGrid<'_>, theirs: AnyGrid<'_>| {
            assert!(!theirs.to_string().contains(' '));
            assert_eq!(values(&ours.numbers().unwrap()), values(&theirs));
        };
        let counts = |grid: &AnyGrid<'_>| count::Query::new().counts(grid).unwrap();
        assert_eq!(counts(&floats()), counts(&numbers));
        let large = groups::Query::new().min_size(2);
        assert_same(large.keep(&floats()).unwrap(), large.keep(&numbers).unwrap());
        let fall = Fall::new();
        assert_same(fall.apply(floats()).unwrap(), fall.apply(numbers.borrowed()).unwrap());
        let stepped = |grid: &AnyGrid<'_>| {
            let rule = if has_states { "345/2/4" } else { "B3/S23" };
            let mut automaton = life::Options::new().rule(rule).start(grid).unwrap();
            automaton.advance(2).unwrap();
            automaton.grid().unwrap()
        };
        assert_same(stepped(&floats()), stepped(&numbers));
    });
}
