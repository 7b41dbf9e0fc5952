use super::*;
use crate::life::rule::{AnyRule, Phases};
use crate::life::seed::Seed;
use crate::life::tests::{naive_on_the_plane, small_rules};
use crate::testing::{check, on_every_backend, random_grid};
use proptest::prelude::*;
use std::ops::ControlFlow;

/// Runs each leg on tiles or by HashLife, and returns the cells in `area`.
fn run<K: Kernel>(
    soup: &Seed,
    kernel: K,
    legs: &[(bool, u64)],
    max_memory: u64,
    area: Area,
) -> Grid<u8> {
    let mut open = Open::new(soup.at((0, 0)).to_sparse(u64::MAX).unwrap(), kernel);
    let mut generation = 0;
    for &(on_tiles, steps) in legs {
        let watch = &mut |_| ControlFlow::Continue(());
        let mut course = Course { steps, done: 0, started_odd: generation % 2 == 1, watch };
        open.cells.max_memory = if on_tiles { u64::MAX } else { max_memory };
        if on_tiles {
            open.run_tiles(0, &mut course, |_, _| false).unwrap()
        } else {
            open.run_hashed(&mut course, |_| false).unwrap()
        }
        generation += course.done;
    }
    let cells = open.paint(area, 1).unwrap();
    assert_eq!(open.population(), cells.cells().iter().filter(|&&state| state != 0).count().into());
    let occupied = crate::BitGrid::where_nonzero(cells.view());
    assert_eq!(open.extent(), crate::life::seed::extent_of_bits(&occupied, area.corner()));
    cells
}

#[test]
fn both_engines_match_the_naive_rule_through_changes_and_collections() {
    let legs = proptest::collection::vec((any::<bool>(), prop_oneof![1..4u64, 15..36u64]), 1..3);
    check((small_rules(), any::<u64>(), legs), |(naive, seed, legs)| {
        let rule = naive.parsed();
        let soup = random_grid(6, 19, &naive.states(), 50, seed);
        let (expected, area) =
            naive_on_the_plane(&soup, &naive, legs.iter().map(|leg| leg.1).sum());
        let soup = Seed::States(soup);
        // Little more than the largest pattern here takes, so garbage is collected often.
        let check = || match rule.family.binary() {
            Some(map) => {
                let phases = if map.next(0) {
                    Phases::inverting(&rule.family).unwrap()
                } else {
                    Phases::plain(&rule.family)
                };
                let kernel = BitKernel::new([0, 1].map(|odd| phases.rules[odd].binary().unwrap()));
                assert_eq!(run(&soup, kernel, &legs, 60_000, area), expected);
            }
            None => assert_eq!(
                run(&soup, ByteKernel::new(rule.family.clone()), &legs, 600_000, area),
                expected
            ),
        };
        if seed % 8 == 0 { on_every_backend(check) } else { check() }
    });
}

fn acorn(max_memory: u64) -> Open<BitKernel> {
    let cells = Grid::new(3, 7, b".#........#...##..###".to_vec()).unwrap();
    let seed = Seed::States(cells.map(|&cell| u8::from(cell == b'#')));
    let rule = AnyRule::from(crate::life::Rule::CONWAY);
    let kernel = BitKernel::new([rule.family.binary().unwrap(); 2]);
    Open::new(seed.at((0, 0)).to_sparse(max_memory).unwrap(), kernel)
}

#[test]
fn hashlife_keeps_within_its_memory_or_says_that_it_cannot() {
    for (max_memory, fits) in [(200_000, true), (8_000, false)] {
        let (mut open, watch) = (acorn(max_memory), &mut |_| ControlFlow::Continue(()));
        let outcome = open
            .run_hashed(&mut Course { steps: 5206, done: 0, started_odd: false, watch }, |_| false);
        assert!(open.cells.tree.bytes() <= max_memory as usize);
        match outcome {
            Ok(()) => assert!(fits && open.population() == 633u32.into()),
            Err(error) => assert!(!fits && error.to_string().contains("more memory"), "{error}"),
        }
    }
}

#[test]
fn tiles_drop_the_tree_for_room_and_stop_when_that_is_not_enough() {
    let (mut open, watch) = (acorn(30_000), &mut |_| ControlFlow::Continue(()));
    let mut course = Course { steps: 5206, done: 0, started_odd: false, watch };
    open.run_tiles(0, &mut course, |_, _| false).unwrap();
    assert!((100..2000).contains(&course.done));
    open.cells.max_memory = u64::MAX;
    open.run_hashed(&mut course, |_| false).unwrap();
    assert_eq!(open.population(), 633u32.into());
}

#[test]
fn tiles_that_gliders_have_left_are_dropped_without_harm() {
    let (mut open, watch) = (acorn(u64::MAX), &mut |_| ControlFlow::Continue(()));
    let mut course = Course { steps: 30_001, done: 0, started_odd: false, watch };
    open.run_tiles(0, &mut course, |_, _| false).unwrap();
    let mut hashed = acorn(u64::MAX);
    course.done = 0;
    hashed.run_hashed(&mut course, |_| false).unwrap();
    let frame = open.extent().unwrap();
    assert!(open.runs(frame).unwrap().eq(hashed.runs(frame).unwrap()) && frame.rows > 10_000);
}

#[test]
fn a_stopped_run_is_at_the_generation_that_it_last_reported() {
    for calls in [1, 30, 300] {
        let (mut open, mut seen, mut done) = (acorn(u64::MAX), 0, 0);
        let outcome = open.advance(1 << 40, false, &mut |computed| {
            (seen, done) = (seen + 1, computed);
            if seen >= calls { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let mut expected = acorn(u64::MAX);
        expected.advance(done, false, &mut |_| ControlFlow::Continue(())).unwrap();
        assert!(outcome.is_err_and(|error| error.kind() == crate::ErrorKind::Stopped));
        assert_eq!((open.extent(), open.population()), (expected.extent(), expected.population()));
    }
}
