use super::larger::larger;
use super::naive::{Naive, naive, naive_on_the_plane, small_rules};
use super::{after, read, run, start, written};
use crate::Form;
use crate::cycle::Cycle;
use crate::life::bounds::Bounds;
use crate::life::{Area, Options};
use crate::testing::{check, edges, on_every_backend, random_grid};
use crate::{Edge, Grid};
use proptest::prelude::*;

fn rules() -> impl Strategy<Value = Naive> {
    prop_oneof![4 => small_rules(), 1 => larger()]
}

#[test]
fn every_family_matches_its_naive_twin_on_the_plane() {
    check((rules(), any::<u64>(), 0..12u64), |(rule, seed, steps)| {
        let soup = random_grid(7, 9, &rule.states(), 50, seed);
        let (expected, area) = naive_on_the_plane(&soup, &rule, steps);
        let mut automaton = start(&soup, &rule, Bounds::default()).unwrap();
        automaton.advance(steps).unwrap();
        assert_eq!(automaton.cells(area).unwrap(), expected);
    });
}

#[test]
fn every_family_matches_its_naive_twin_within_bounds() {
    let shifts = prop_oneof![Just((0, 0)), (-9..9i64, Just(0)), (Just(0), -9..9i64)];
    let shape = (1..12i64, prop_oneof![1..12i64, Just(70)], edges(), shifts);
    check((rules(), shape, any::<u64>(), 0..14u64), |(rule, shape, seed, steps)| {
        let ((rows, cols, edge, shift), percent) = (shape, [50, 97][seed as usize % 2]);
        let soup = random_grid(rows as usize, cols as usize, &rule.states(), percent, seed);
        let shift = if edge == Edge::Wrap { shift } else { (0, 0) };
        let beyond = |row: i64, col: i64| {
            edge.resolve(row + col.div_euclid(cols) * shift.0, soup.rows())
                .zip(edge.resolve(col + row.div_euclid(rows) * shift.1, soup.cols()))
        };
        let step = |grid: Grid<u8>, _| {
            naive(&grid, &rule, |row, col| beyond(row, col).map_or(0, |place| grid[place]))
        };
        let expected = (0..steps).fold(soup.clone(), step);
        let bounds = Bounds { shift, ..Bounds::finite(rows as u64, cols as u64, edge) };
        on_every_backend(|| assert_eq!(run(&soup, &rule, bounds, steps), expected));
    });
}

#[test]
fn a_tube_or_a_strip_matches_a_grid_too_long_to_cross() {
    check((rules(), edges(), any::<u64>(), 0..40u64), |(rule, edge, seed, steps)| {
        let soup = random_grid(5, 6, &rule.states(), 50, seed);
        let long = Grid::from_fn(5, 260, |row, col| {
            if (130..136).contains(&col) { soup[(row, col - 130)] } else { 0 }
        });
        let mut both = [(&soup, None), (&long, Some(260))].map(|(cells, cols)| {
            start(cells, &rule, Bounds { cols, ..Bounds::finite(5, 0, edge) })
        });
        if let ([Ok(tube), Ok(grid)], false) = (&mut both, rule.parsed().family.fills_space()) {
            for automaton in [&mut *tube, grid] {
                automaton.advance(steps).unwrap();
            }
            assert_eq!(tube.cells(grid.frame()).unwrap(), grid.cells(grid.frame()).unwrap());
        }
    });
}

#[test]
fn what_is_written_reads_back_and_runs_on_alike() {
    let bounds = proptest::sample::select(vec!["P0,0", "T20,9", "P21,8", "T20-3,9", "T0,9"]);
    check((rules(), bounds, any::<u64>(), 0..9u64), |(rule, bounds, seed, steps)| {
        if rule.text.starts_with('@') {
            return;
        }
        let soup = random_grid(7, 9, &rule.states(), 50, seed);
        let mut automaton = start(&soup, &rule, Bounds::parse(bounds).unwrap()).unwrap();
        automaton.advance(steps).unwrap();
        let forms = [(Form::Rle, true), (Form::Macrocell, true), (Form::Rle, false)];
        let texts = forms.map(|(form, position)| written(&automaton, form, position).unwrap());
        automaton.advance(3).unwrap();
        for (text, (_, position)) in texts.iter().zip(forms) {
            let copy = after(text, 3);
            assert_eq!(copy.grid().unwrap(), automaton.grid().unwrap());
            assert!(!position || copy.extent() == automaton.extent());
            assert!(!position || copy.generation() == automaton.generation());
        }
    });
}

#[test]
fn a_spaceship_keeps_its_place_through_skipped_cycles() {
    let far = 4 * (u64::MAX / 4);
    // The same glider on the sparse engines, and as Larger than Life on the dense one.
    for rule in ["B3/S23", "R1,C0,M0,S2..3,B3..3,NM"] {
        let glider = after(&format!("x=3,y=3,rule={rule}\nbo$2bo$3o!"), far);
        assert_eq!(glider.extent(), Some(Area::new(((far / 4).into(), (far / 4).into()), 3, 3)));
        let motion = glider.find_cycle(None).unwrap();
        assert_eq!(motion.cycle, Cycle { onset: 0, period: 4 });
        assert_eq!((motion.down, motion.right), (1, 1));
    }
}

#[test]
fn larger_than_life_keeps_to_the_limit_on_memory_on_the_plane() {
    let seed = read::open(&b"o!"[..], &read::Options::default()).unwrap();
    let mut growing =
        seed.start(&Options::new().rule("R50,C2,S0-99999,B1-99999").max_memory(1)).unwrap();
    assert!(growing.advance(9).unwrap_err().to_string().contains("more memory"));
    assert_eq!(growing.generation(), 3);
}

#[test]
fn a_population_may_pass_128_bits() {
    let square = after("x=1,y=1,rule=B12345678/S012345678\no!", u64::MAX);
    let side = num_bigint::BigUint::from(u64::MAX) * 2u8 + 1u8;
    assert_eq!(square.population().to_string(), side.pow(2).to_string());
    let text = |form| written(&square, form, false);
    assert!(text(Form::Rle).unwrap_err().to_string().contains("too large to list"));
    assert!(text(Form::Text).unwrap_err().to_string().contains("limit on cells"));
    assert_eq!(read(&text(Form::Macrocell).unwrap()).unwrap().population(), square.population());
}

#[test]
fn the_search_for_a_cycle_gives_up() {
    let search = |text, most| read(text).unwrap().find_cycle(most);
    assert!(search("b2o$2o$bo!", Some(50)).unwrap_err().to_string().contains("no repeat in 50"));
    assert_eq!(search("bo$2bo$3o!", Some(4)).unwrap().cycle.period, 4);
    // A block, and a ship that flies from it.
    let error = search("20b2o$20b2o9$bo2bo$o$o3bo$4o!", None).unwrap_err();
    assert!(error.to_string().contains("keeps growing"), "{error}");
}
