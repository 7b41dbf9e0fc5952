use super::{NONE, is_near};
use crate::Edge;
use crate::distance::{Cost, Metric, Query};
use crate::testing::{Volume, check, neighbours, offsets, on_every_backend, volumes};
use proptest::prelude::*;
use proptest::sample::select;

const START: u8 = 1;
const WALL: u8 = 9;

fn assert_lengths(query: &Query, volume: &Volume, expected: &[f64]) {
    let (found, cols) = (query.distances(&volume.grid()).unwrap(), volume.sides[2]);
    for (at, &length) in expected.iter().enumerate() {
        let found = found.get((at / cols, at % cols)).map_or(NONE, f64::from);
        assert!(is_near(found, length), "{:?}: {found} for {length}", volume.place(at));
    }
}

/// Takes every step that shortens a way, until none does. `cost` is `None` for one that is barred.
fn relax(
    volume: &Volume,
    steps: &[[i64; 3]],
    cost: impl Fn(usize, [i64; 3], usize) -> Option<f64>,
) -> Vec<f64> {
    let mut lengths =
        Vec::from_iter(volume.cells.iter().map(|&it| if it == START { 0.0 } else { NONE }));
    let mut changed =
        std::collections::VecDeque::from_iter((0..lengths.len()).filter(|&at| lengths[at] == 0.0));
    while let Some(from) = changed.pop_front() {
        for &step in steps {
            let Some(to) = volume.moved(from, step).filter(|&to| volume.cells[to] != WALL) else {
                continue;
            };
            let Some(length) = cost(from, step, to).map(|cost| lengths[from] + cost) else {
                continue;
            };
            if lengths[to] == NONE || length < lengths[to] {
                lengths[to] = length;
                changed.push_back(to);
            }
        }
    }
    lengths
}

fn spacings() -> impl Strategy<Value = [f64; 3]> {
    select(vec![[1.0; 3], [4.0, 1.0, 1.0], [0.5, 3.0, 2.0]])
}

fn length(by: [i64; 3], spacing: [f64; 3]) -> f64 {
    (0..3).map(|axis| (by[axis] as f64 * spacing[axis]).powi(2)).sum::<f64>().sqrt()
}

#[test]
fn steps_match_relaxation() {
    let cells = prop_oneof![volumes(&[0, START]), volumes(&[0, START, WALL, WALL, WALL])];
    check((cells, neighbours()), |(volume, (connect, steps))| {
        let query = Query::new().start([START]).wall([WALL]).connect(connect).edge(volume.edges());
        let expected = relax(&volume, &steps, |_, _, _| Some(1.0));
        on_every_backend(|| assert_lengths(&query, &volume, &expected));
    });
}

#[test]
fn costs_and_geodesics_match_relaxation() {
    let cases = (volumes(&[2, 5, START, WALL, WALL]), neighbours(), spacings(), any::<[bool; 2]>());
    check(cases, |(volume, (connect, steps), spacing, [is_geodesic, is_careful])| {
        let expected = relax(&volume, &steps, |from, step, to| {
            let is_part =
                |by: &[i64; 3]| (0..3).all(|axis| by[axis] == 0 || by[axis] == step[axis]);
            let is_open = |by| volume.moved(from, by).is_some_and(|at| volume.cells[at] != WALL);
            let [own, cost] = [from, to].map(|at| f64::from(volume.cells[at]));
            (!is_careful || offsets([1; 3]).into_iter().filter(is_part).all(is_open)).then(|| {
                if is_geodesic { length(step, spacing) * (own + cost) / 2.0 } else { cost }
            })
        });
        let query = Query::new().start([START]).wall([WALL]).connect(connect).edge(volume.edges());
        let query = query.cost(Cost::Own).no_corner_cutting(is_careful);
        let geodesic = query.clone().metric(Metric::Geodesic).spacing(<(_, _, _)>::from(spacing));
        assert_lengths(if is_geodesic { &geodesic } else { &query }, &volume, &expected);
    });
}

#[test]
fn straight_lines_match_trying_every_cell() {
    check((volumes(&[0, START, 2]), spacings(), any::<bool>()), |(volume, spacing, inside)| {
        let Volume { cells, sides, edges } = &volume;
        let between = |one: usize, other: usize| {
            let gaps = [0, 1, 2].map(|axis| {
                let gap = (volume.place(one)[axis] - volume.place(other)[axis]).abs();
                if edges[axis] == Edge::Wrap { gap.min(sides[axis] as i64 - gap) } else { gap }
            });
            length(gaps, spacing)
        };
        let nearest = |at: usize| {
            let is_target = |&other: &usize| {
                if inside {
                    cells[at] == 0 || cells[other] != cells[at]
                } else {
                    cells[other] == START
                }
            };
            let lengths = (0..cells.len()).filter(is_target).map(|other| between(at, other));
            lengths.reduce(f64::min).unwrap_or(NONE)
        };
        let expected = Vec::from_iter((0..cells.len()).map(nearest));
        let query = if inside { Query::new().inside(true) } else { Query::new().start([START]) };
        let query = query
            .metric(Metric::Euclidean)
            .edge(volume.edges())
            .spacing(<(_, _, _)>::from(spacing));
        on_every_backend(|| assert_lengths(&query, &volume, &expected));
    });
}
