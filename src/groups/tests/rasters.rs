//! The sieve, empty cells of one's own, and measures in a cell's units.

use crate::groups::{Measure, Query};
use crate::testing::{check, edge_pairs, grids, volumes};
use crate::{AnyGrid, BitGrid, Edge, Grid, Kind, Neighbours};
use proptest::prelude::*;

const MISSING: u8 = 9;

fn with_missing(grid: &Grid<u8>) -> AnyGrid<'_> {
    let missing = BitGrid::where_nonzero(grid.map(|&cell| u8::from(cell == MISSING)).view());
    AnyGrid::view(Kind::Unsigned, grid).with_missing(missing).unwrap()
}

/// One scan finds each group's largest neighbour, and then each cell walks to a large group.
fn naive_sieve(grid: &Grid<u8>, least: u64, connect: Neighbours) -> Grid<u8> {
    let all = Query::new().of([0, 1, 2, 255]).connect(connect);
    let groups = all.find(&AnyGrid::view(Kind::Unsigned, grid)).unwrap();
    let (labels, list) = (groups.labels(), groups.list());
    let size = |label: u32| label.checked_sub(1).map_or(0, |index| list[index as usize].size);
    let earlier = match connect {
        Neighbours::Four => vec![(-1, 0), (0, -1)],
        _ => vec![(-1, 0), (-1, -1), (-1, 1), (0, -1)],
    };
    let mut largest = vec![0; list.len() + 1];
    for ((row, col), &own) in labels.indexed() {
        for (down, right) in &earlier {
            let row = Edge::Bounded.resolve(row as i64 + down, grid.rows());
            let col = Edge::Bounded.resolve(col as i64 + right, grid.cols());
            let other = row.zip(col).map_or(0, |place| labels[place]);
            for (a, b) in [(own, other), (other, own)] {
                if a != b && a != 0 && size(b) > size(largest[a as usize]) {
                    largest[a as usize] = b;
                }
            }
        }
    }
    labels.map(|&own| {
        let walk = std::iter::successors(Some(own), |&label| Some(largest[label as usize]));
        let end = walk.take(list.len() + 1).find(|&label| size(label) >= least).unwrap_or(own);
        end.checked_sub(1).map_or(0, |index| list[index as usize].cell as u8)
    })
}

#[test]
fn the_sieve_matches_a_scan_and_a_walk() {
    check(
        (grids(&[0, 0, 1, 1, 2, 255, MISSING]), 2..9u64, any::<bool>()),
        |(grid, least, eight)| {
            let connect = if eight { Neighbours::Eight } else { Neighbours::Four };
            let input = with_missing(&grid);
            let sieved = Query::new().sieve(least).connect(connect).keep(&input).unwrap();
            assert_eq!(sieved, AnyGrid::of(Kind::Unsigned, naive_sieve(&grid, least, connect)));
            assert_eq!(sieved.missing(), input.missing());
        },
    );
}

#[test]
fn the_sieve_crosses_seams_and_layers() {
    let ring = AnyGrid::new(1, 6, Kind::Unsigned, vec![1u8, 2, 2, 3, 3, 3]).unwrap();
    let sieved = |query: Query, grid: &AnyGrid<'_>| query.sieve(2).keep(grid).unwrap().to_string();
    assert_eq!(sieved(Query::new(), &ring), "2 2 2 3 3 3\n");
    assert_eq!(sieved(Query::new().edge(Edge::Wrap), &ring), "3 2 2 3 3 3\n");
    let cells =
        Grid::from_fn(
            9,
            3,
            |row, col| if (row, col) == (4, 1) { 1u8 } else { 2 + u8::from(row >= 6) },
        );
    let cube = AnyGrid::of(Kind::Unsigned, cells).with_layers(3, 3).unwrap();
    assert_eq!(Query::new().sieve(2).label(&cube).unwrap().sizes(), [18, 9]);
}

#[test]
fn without_an_empty_value_a_dropped_cell_is_missing() {
    let cells = Grid::new(1, 6, vec![0, 0, 255, MISSING, 0, 0]).unwrap();
    let (grid, query) = (with_missing(&cells), Query::new().empty(Vec::<u8>::new()));
    assert_eq!(query.label(&grid).unwrap().sizes(), [2, 1, 2]);
    let kept = query.min_size(2).keep(&grid).unwrap();
    assert_eq!(kept.to_string(), "0 0 NA NA 0 0\n");
    assert_eq!(kept.into_cells().width(), 1);
    let kept = Query::new().empty(255).max_size(1).keep(&grid).unwrap();
    assert_eq!(kept.to_string(), "255 255 255 NA 255 255\n");
}

#[test]
fn an_outline_is_the_faces_that_leave_a_group() {
    const SIDES: [f64; 3] = [2.0, 3.0, 5.0];
    check(volumes(&[0, 1, 1, 2]), |volume| {
        let query = Query::new().edge(volume.edges()).spacing((SIDES[0], SIDES[1], SIDES[2]));
        let labelling = query.label(&volume.grid()).unwrap();
        let labels = labelling.labels().into_cells();
        let mut expected = vec![(0.0, 0.0); labelling.count() + 1];
        for (at, &label) in labels.iter().enumerate() {
            expected[label as usize].0 += 30.0;
            for (axis, by) in [0, 1, 2].into_iter().flat_map(|axis| [(axis, -1), (axis, 1)]) {
                let step = [0, 1, 2].map(|it| if it == axis { by } else { 0 });
                if volume.moved(at, step).is_none_or(|other| labels[other] != label) {
                    expected[label as usize].1 += 30.0 / SIDES[axis];
                }
            }
        }
        let found = labelling.measures(&[Measure::Area], None).unwrap();
        assert_eq!(
            Vec::from_iter(found.areas.unwrap().into_iter().zip(found.outlines.unwrap())),
            expected[1..]
        );
    });
}

#[test]
fn a_flat_outline_and_a_spread_match_their_definitions() {
    check((grids(&[0, 1, 1, 2]), edge_pairs()), |(grid, edges)| {
        let groups = Query::new().edge(edges).spacing(2.0).find(&with_missing(&grid)).unwrap();
        // The mean is large, so that a sum of squares would lose the spread.
        let value = |(row, col)| {
            if (row + col) % 5 == 0 { f64::NAN } else { 1e12 + ((7 * row + col) % 11) as f64 }
        };
        let values =
            Grid::from_fn(grid.rows(), grid.cols(), |row, col| value((row, col)).to_bits());
        let values = AnyGrid::of(Kind::Float, values);
        let found =
            groups.labelling().measures(&[Measure::Area, Measure::Std], Some(&values)).unwrap();
        let (outlines, spreads, labels) =
            (found.outlines.unwrap(), found.spreads.unwrap(), groups.labels());
        for (index, group) in groups.list().iter().enumerate() {
            assert_eq!(outlines[index], 2.0 * group.perimeter as f64);
            let own = super::places(&labels, index + 1).map(|place| value(place) - 1e12);
            let own = Vec::from_iter(own.filter(|value| !value.is_nan()));
            let mean = own.iter().sum::<f64>() / own.len() as f64;
            let variance = own.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / own.len() as f64;
            assert_eq!(spreads[index].valid, own.len() as u64);
            assert!(
                (spreads[index].std - variance.sqrt()).abs() < 1e-9
                    || own.is_empty() && spreads[index].std.is_nan()
            );
        }
    });
}

#[test]
fn a_column_of_oblong_cells_has_its_own_lengths() {
    let column = AnyGrid::new(3, 1, Kind::Unsigned, vec![1u8; 3]).unwrap();
    let labelling = Query::new().spacing((10.0, 1.0)).label(&column).unwrap();
    let found = labelling.measures(&[Measure::Area, Measure::Axes], None).unwrap();
    assert_eq!((found.areas.unwrap(), found.outlines.unwrap()), (vec![30.0], vec![62.0]));
    assert!((found.ellipses.unwrap()[0].major - 10.0 * labelling.ellipses()[0].major).abs() < 1e-9);
    assert!(labelling.measures(&[Measure::Crofton], None).is_err());
}
