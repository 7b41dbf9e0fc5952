use super::*;
use crate::testing::{check, edge_pairs, grids, on_every_backend};
use proptest::prelude::*;
use proptest::sample::select;
use std::ops::ControlFlow;

fn naive(marks: &Grid<u8>, near: Neighbourhood, edge: impl Into<Axes<Edge>> + Copy) -> Grid<u64> {
    naive_sums(&marks.map(|&mark| i64::from(mark != 0)), near, edge).map(|&count| count as u64)
}

fn naive_sums(
    values: &Grid<i64>,
    near: Neighbourhood,
    edge: impl Into<Axes<Edge>> + Copy,
) -> Grid<i64> {
    let (high, wide) = (i64::from(near.radii().0), i64::from(near.radii().1));
    let mut offsets: Vec<(i64, i64)> =
        (-high..=high).flat_map(|a| (-wide..=wide).map(move |b| (a, b))).collect();
    offsets.retain(|&(a, b)| match near.shape() {
        _ if (a, b) == (0, 0) => near.has_self(),
        Shape::Square => true,
        Shape::Diamond => a.abs() + b.abs() <= high,
        Shape::Cross => a == 0 || b == 0,
        Shape::Disc => (a * wide).pow(2) + (b * high).pow(2) <= (high * wide).pow(2),
    });
    assert_eq!(offsets.len() as u64, near.cells());
    let (rows, cols) = (values.rows(), values.cols());
    Grid::from_fn(rows, cols, |row, col| {
        let cell = |&(down, right): &(i64, i64)| {
            edge.into().resolve((row as i64 + down, col as i64 + right), rows, cols)
        };
        offsets.iter().filter_map(cell).map(|place| values[place]).sum()
    })
}

fn neighbourhoods() -> impl Strategy<Value = Neighbourhood> {
    let shapes =
        select(vec![Shape::Square, Shape::Square, Shape::Diamond, Shape::Cross, Shape::Disc]);
    let radius = || select(vec![1, 1, 1, 0, 2, 3, 7, 8, 16, 33]);
    (shapes, radius(), proptest::option::of(radius()), any::<bool>()).prop_map(
        |(shape, rows, cols, own)| {
            let cols = cols.filter(|_| shape != Shape::Diamond).unwrap_or(rows);
            Neighbourhood::oblong(shape, rows, cols).unwrap().with_self(own)
        },
    )
}

fn sweep(near: Neighbourhood, edge: impl Into<Axes<Edge>> + Copy) -> Sweep<'static> {
    Sweep { near, edges: edge.into(), layers: 1, watch: Box::leak(Box::default()) }
}

fn widened<T: Count>(
    marks: &Grid<u8>,
    near: Neighbourhood,
    edge: impl Into<Axes<Edge>> + Copy,
) -> Grid<u64> {
    let counts = sweep(near, edge).counts::<T>(marks.view()).unwrap();
    let mut reused = vec![T::from(99); counts.cells().len()];
    // SAFETY: it writes only counts.
    let output = unsafe { crate::pages::as_output(&mut reused) };
    sweep(near, edge).write_counts(marks.view(), output).unwrap();
    assert!(reused.iter().zip(counts.cells()).all(|(&a, &b)| a.into() == b.into()));
    counts.map(|&count| count.into())
}

#[test]
fn matches_the_naive_count() {
    check((grids(&[0, 1, 255]), neighbourhoods(), edge_pairs()), |(marks, near, edge)| {
        let expected = naive(&marks, near, edge);
        on_every_backend(|| {
            if near.cells() < 256 {
                assert_eq!(widened::<u8>(&marks, near, edge), expected);
            }
            assert_eq!(widened::<u16>(&marks, near, edge), expected);
            assert_eq!(widened::<u32>(&marks, near, edge), expected);
            assert_eq!(widened::<u64>(&marks, near, edge), expected);
        });
    });
}

#[test]
fn a_stream_matches_the_naive_count() {
    check((grids(&[0, 1]), neighbourhoods()), |(marks, near)| {
        let expected = naive(&marks, near, Edge::Bounded);
        on_every_backend(|| {
            let mut stream = Stream::<u64>::new(marks.cols(), near).unwrap();
            let mut counts: Vec<u64> = Vec::new();
            for row in 0..marks.rows() {
                counts.extend(stream.push(marks.row(row)).unwrap().unwrap_or_default());
            }
            while let Some(row) = stream.finish() {
                counts.extend(row);
            }
            assert_eq!(counts, expected.cells());
        });
    });
}

#[test]
fn radius_8_does_not_overflow_a_byte() {
    let (full, near) =
        (Grid::from_fn(17, 17, |_, _| 1), Neighbourhood::new(Shape::Square, 8).unwrap());
    assert!(sweep(near, Edge::Bounded).counts::<u8>(full.view()).is_err());
    assert_eq!(widened::<u16>(&full, near, Edge::Bounded)[(8, 8)], 289);
}

#[test]
fn the_largest_radius_is_exact_and_quick() {
    let (full, radius) = (Grid::from_fn(2, 3, |_, _| 1), i32::MAX as u32);
    let near = |shape| Neighbourhood::new(shape, radius).unwrap();
    assert_eq!(widened::<u64>(&full, near(Shape::Diamond), Edge::Bounded).cells(), [6; 6]);
    assert_eq!(widened::<u64>(&full, near(Shape::Disc), Edge::Bounded).cells(), [6; 6]);
    assert!(sweep(near(Shape::Disc), Edge::Wrap).counts::<u64>(full.view()).is_err());
    let side = 2 * u64::from(radius) + 1;
    assert_eq!(widened::<u64>(&full, near(Shape::Square), Edge::Wrap).cells(), [side * side; 6]);
    assert!(Neighbourhood::new(Shape::Square, radius + 1).is_err());
}

#[test]
fn empty_grids_give_empty_counts() {
    for (rows, cols) in [(0, 0), (0, 3), (3, 0)] {
        let empty = Grid::from_fn(rows, cols, |_, _| 0);
        let counts = widened::<u8>(&empty, Neighbourhood::default(), Edge::Wrap);
        assert_eq!((counts.rows(), counts.cols()), (rows, cols));
    }
}

#[test]
fn the_watcher_can_stop_a_count() {
    let marks = AnyGrid::of(Kind::Unsigned, Grid::<u8>::zeroed(3, 3));
    let query = Query::new().edge(Edge::Wrap).watch(|_| ControlFlow::Break(()));
    let result = query.counts_into(&marks, &mut [0u8; 9]);
    assert!(result.is_err_and(|error| error.kind() == crate::ErrorKind::Stopped));
}

#[test]
fn sums_match_the_naive_ones() {
    check(
        (grids(&[0, 1, 9, 127, 128, 255]), neighbourhoods(), edge_pairs()),
        |(bytes, near, edge)| {
            let wide = bytes.map(|&byte| u32::from(byte) << 24);
            for grid in [AnyGrid::of(Kind::Signed, bytes), AnyGrid::of(Kind::Unsigned, wide)] {
                let values =
                    Grid::from_fn(grid.rows(), grid.cols(), |row, col| grid.value(row, col) as i64);
                let expected = AnyGrid::of(
                    Kind::Signed,
                    naive_sums(&values, near, edge).map(|&sum| sum as u64),
                );
                assert_eq!(sweep(near, edge).sums(&grid).unwrap(), expected);
            }
        },
    );
}

#[test]
fn a_sum_that_could_overflow_is_refused() {
    let grid = AnyGrid::new(1, 2, Kind::Unsigned, vec![1u64 << 62; 2]).unwrap();
    let outcome = Query::new().sum(true).counts(&grid);
    assert!(outcome.is_err_and(|error| error.kind() == crate::ErrorKind::TooLarge));
}
