//! Groups by value, their shapes and their holes, each against its definition cell by cell.

use super::{naive, places};
use crate::groups::{Grouping, Measure, Patches, Query, Total};
use crate::testing::{check, edge_pairs, grids, on_every_backend};
use crate::{AnyGrid, Axes, BitGrid, Edge, Grid, Kind, Neighbours};
use proptest::prelude::*;
use std::collections::HashMap;
use std::f64::consts::PI;

const MISSING: u8 = 9;
/// As signed bytes, these rise.
const VALUES: [u8; 3] = [200, 1, 2];
const CELLS: &[u8] = &[0, 0, 200, 1, 1, 1, 2, MISSING];

type Place = (usize, usize);

fn with_missing(grid: &Grid<u8>) -> AnyGrid<'_> {
    let missing = BitGrid::where_nonzero(grid.map(|&cell| u8::from(cell == MISSING)).view());
    AnyGrid::view(Kind::Signed, grid).with_missing(missing).unwrap()
}

fn moved<T>(grid: &Grid<T>, edges: Axes<Edge>, (row, col): Place, by: (i64, i64)) -> Option<Place> {
    edges.resolve((row as i64 + by.0, col as i64 + by.1), grid.rows(), grid.cols())
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    let is_close = (found - expected).abs() <= 1e-9 * (1.0 + expected.abs());
    assert!(is_close || found.is_nan() && expected.is_nan(), "{found} is not {expected}");
}

#[test]
fn a_group_by_value_is_its_patches_and_filters_apply_to_it() {
    let filters = (0..6u64, any::<bool>(), 1..4u64);
    check((grids(CELLS), edge_pairs(), any::<bool>(), filters), |(grid, edges, eight, filters)| {
        let (min_size, inner, top) = filters;
        let connect = if eight { Neighbours::Eight } else { Neighbours::Four };
        let (_, patches) = naive(&grid, &Grouping::of(&VALUES).connect(connect).edges(edges));
        let of = |value: u8| patches.iter().filter(move |patch| patch.cell == u64::from(value));
        let size = |value| of(value).map(|patch| patch.size).sum::<u64>();
        let at_edge = |place| {
            grid.neighbours(place, Neighbours::Four, edges).count() < 4
                || grid.neighbours(place, connect, edges).any(|near| grid[near] == MISSING)
        };
        let is_outer = |value| grid.indexed().any(|(place, &cell)| cell == value && at_edge(place));
        let mut kept = Vec::from(VALUES);
        kept.retain(|&value| size(value) >= min_size.max(1) && !(inner && is_outer(value)));
        kept.sort_by_key(|&value| std::cmp::Reverse(size(value)));
        kept.truncate(top as usize);
        kept.sort_by_key(|&value| value as i8);
        let labels =
            grid.map(|cell| kept.iter().position(|it| it == cell).map_or(0, |at| at as u32 + 1));

        let query = Query::new().by_value(true).connect(connect).edge(edges);
        let query = query.min_size(min_size).inner(inner).top(top);
        on_every_backend(|| {
            let groups = query.find(&with_missing(&grid)).unwrap();
            assert_eq!((groups.labels(), groups.list().len()), (labels.clone(), kept.len()));
            for (index, (group, &value)) in groups.list().iter().zip(&kept).enumerate() {
                assert_eq!((group.cell as u8, group.size), (value, size(value)));
                assert_eq!(group.perimeter, of(value).map(|patch| patch.perimeter).sum::<u64>());
                assert_eq!(Some(group.left), of(value).map(|patch| patch.left).min());
                assert_eq!(Some(group.bottom), of(value).map(|patch| patch.bottom).max());
                let largest = of(value).map(|patch| patch.size).max().unwrap();
                let expected = Patches { count: of(value).count() as u64, largest };
                assert_eq!(groups.labelling().patches().unwrap()[index], expected);
            }
            let total = kept.iter().map(|&value| i128::from(value as i8) * i128::from(size(value)));
            let found = groups.total("value * size", &Default::default(), Kind::Signed);
            assert_eq!(found.unwrap(), Total::Whole(total.sum()));
        });
    });
}

#[test]
fn shapes_match_sums_over_cells() {
    check((grids(CELLS), edge_pairs(), any::<bool>()), |(grid, edges, by_value)| {
        let labelling =
            Query::new().by_value(by_value).edge(edges).label(&with_missing(&grid)).unwrap();
        let labels = labelling.labels();
        let weights =
            Grid::from_fn(grid.rows(), grid.cols(), |row, col| ((7 * row + col) % 11) as u8);
        let reals = weights.map(|&cell| if cell == MISSING { f64::NAN } else { cell.into() });
        let wanted = [Measure::Axes, Measure::Crofton, Measure::Mass];
        let found = labelling.measures(&wanted, Some(&with_missing(&weights))).unwrap();
        let centres = found.centres_of_mass.unwrap();
        let real_centres = labelling
            .centres_of_mass(&AnyGrid::of(Kind::Float, reals.map(|real| real.to_bits())))
            .unwrap();
        let lengths = found.crofton_perimeters.unwrap();
        for (index, ellipse) in found.ellipses.unwrap().into_iter().enumerate() {
            let cells = Vec::from_iter(places(&labels, index + 1));
            let sum = |of: &dyn Fn(Place) -> f64| cells.iter().map(|&at| of(at)).sum::<f64>();

            let crossings = Neighbours::Eight.offsets().iter().map(|&by| {
                let stays =
                    |at| moved(&grid, edges, at, by).is_some_and(|to| labels[to] == labels[at]);
                sum(&|at| f64::from(!stays(at))) / (by.0 as f64).hypot(by.1 as f64)
            });
            assert_close(lengths[index], PI / 8.0 * crossings.sum::<f64>());

            let weight = |at: Place| if reals[at].is_nan() { 0.0 } else { reals[at] };
            for centre in [centres[index], real_centres[index]] {
                assert_close(centre[1], sum(&|at| weight(at) * at.0 as f64) / sum(&weight));
                assert_close(centre[2], sum(&|at| weight(at) * at.1 as f64) / sum(&weight));
            }

            // An axis is four standard deviations long, and along the two the places are uncorrelated.
            let mean = |of: &dyn Fn(Place) -> f64| sum(of) / cells.len() as f64;
            let centred = |angle: f64| {
                let along = move |at: Place| at.0 as f64 * angle.cos() + at.1 as f64 * angle.sin();
                let middle = mean(&along);
                move |at| along(at) - middle
            };
            let [along, across] =
                [ellipse.orientation, ellipse.orientation + PI / 2.0].map(centred);
            assert_close(ellipse.major.powi(2), 16.0 * mean(&|at| along(at).powi(2)));
            assert_close(ellipse.minor.powi(2), 16.0 * mean(&|at| across(at).powi(2)));
            assert_close(mean(&|at| along(at) * across(at)), 0.0);
            let focal = ellipse.major.powi(2) - ellipse.minor.powi(2);
            assert_close((ellipse.eccentricity * ellipse.major).powi(2), focal);
        }
    });
}

/// The cells that can be reached without stepping on `value`, and if they are a hole, its height.
fn region(
    grid: &Grid<u8>,
    edges: Axes<Edge>,
    first: Place,
    value: u8,
) -> (Vec<Place>, Option<i64>) {
    let mut met = HashMap::new();
    let mut pending = vec![(first.0 as i64, first.1 as i64)];
    let mut is_hole = true;
    while let Some((y, x)) = pending.pop() {
        match edges.resolve((y, x), grid.rows(), grid.cols()) {
            None => is_hole = false,
            Some(place) if grid[place] == value => {}
            Some(place) => match met.insert(place, (y, x)) {
                Some(before) => is_hole &= before == (y, x),
                None => pending.extend([(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]),
            },
        }
    }
    let rows = || met.values().map(|at| at.0);
    let height = rows().max().unwrap() - rows().min().unwrap();
    (met.into_keys().collect(), is_hole.then_some(height))
}

/// Outlines of boxes, which nest, cross each other and wrap, on a grid of noise.
fn outlines() -> impl Strategy<Value = Grid<u8>> {
    let outline = (0..11usize, 0..11usize, 2..9usize, 2..9usize, 0..3usize);
    (grids(CELLS), proptest::collection::vec(outline, 0..7)).prop_map(|(mut grid, outlines)| {
        let (rows, cols) = (grid.rows(), grid.cols());
        for (top, left, height, width, value) in outlines {
            let sides = (0..=height).flat_map(|row| [(row, 0), (row, width)]);
            for (row, col) in sides.chain((0..=width).flat_map(|col| [(0, col), (height, col)])) {
                grid[((top + row) % rows, (left + col) % cols)] = VALUES[value];
            }
        }
        grid
    })
}

#[test]
fn an_empty_cell_takes_the_innermost_value_that_encloses_it() {
    check((outlines(), edge_pairs()), |(grid, edges)| {
        let mut claims = grid.map(|_| Vec::new());
        for value in VALUES {
            let mut seen = grid.map(|&cell| cell == value);
            for (first, _) in grid.indexed() {
                if !seen[first] {
                    let (cells, height) = region(&grid, edges, first, value);
                    for place in cells {
                        seen[place] = true;
                        claims[place].extend(height.map(|height| (height, value as i8)));
                    }
                }
            }
        }
        let expected = Grid::from_fn(grid.rows(), grid.cols(), |row, col| match grid[(row, col)] {
            0 => claims[(row, col)].iter().min().map_or(0, |claim| claim.1 as u8),
            MISSING => 0,
            value => value,
        });
        for by_value in [false, true] {
            let query = Query::new().by_value(by_value).fill_holes(true).edge(edges);
            let filled = query.keep(&with_missing(&grid)).unwrap();
            assert_eq!(filled, AnyGrid::view(Kind::Signed, &expected));
        }
    });
}

#[test]
fn each_of_many_nested_rings_fills_the_gap_inside_it() {
    let side = 203;
    let depth = |row: usize, col: usize| row.min(col).min(side - 1 - row).min(side - 1 - col);
    let ring = |row, col| (depth(row, col) / 2 * 37 % 101 + 1) as u8;
    let rings =
        Grid::from_fn(side, side, |row, col| ring(row, col) * u8::from(depth(row, col) % 2 == 0));
    let filled =
        Query::new().by_value(true).fill_holes(true).keep(&AnyGrid::of(Kind::Unsigned, rings));
    assert_eq!(filled.unwrap(), AnyGrid::of(Kind::Unsigned, Grid::from_fn(side, side, ring)));
}

#[test]
fn an_inner_group_touches_neither_the_edge_nor_a_missing_cell() {
    let grids = prop_oneof![grids(CELLS), grids(&[0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, MISSING])];
    check((grids, edge_pairs(), any::<bool>()), |(grid, edges, eight)| {
        let connect = if eight { Neighbours::Eight } else { Neighbours::Four };
        let (labels, all) = naive(&grid, &Grouping::of(&VALUES).connect(connect).edges(edges));
        let is_cut = |at: Place| {
            grid.neighbours(at, Neighbours::Four, edges).count() < 4
                || grid.neighbours(at, connect, edges).any(|near| grid[near] == MISSING)
        };
        let inner = (1..=all.len()).filter(|&label| !places(&labels, label).any(is_cut));
        let query = Query::new().inner(true).connect(connect).edge(edges);
        let sizes = query.label(&with_missing(&grid)).unwrap().sizes();
        assert_eq!(sizes, Vec::from_iter(inner.map(|label| all[label - 1].size)));
    });
}
