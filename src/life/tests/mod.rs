mod automaton;
mod files;
mod larger;
mod naive;
mod rules;
mod surfaces;

pub use naive::{naive_on_the_plane, small_rules};

use crate::Form;
use crate::life::automaton::Look;
use crate::life::bounds::Bounds;
use crate::life::engine::Limits;
use crate::life::seed::Seed;
use crate::life::{Automaton, Options};
use crate::read;
use crate::{Grid, Result, TwoStates};
use naive::Naive;

fn start(soup: &Grid<u8>, rule: &Naive, bounds: Bounds) -> Result<Automaton> {
    let (seed, limits) =
        (Seed::States(soup.clone()), Limits { max_cells: 1 << 32, max_memory: 1 << 30 });
    let (characters, origin, fixed, meaning) = Default::default();
    let look = Look { states: TwoStates::PATTERN, characters, origin, fixed, meaning };
    Automaton::new(&seed.at(bounds.frame(None).corner()), rule.parsed(), bounds, look, limits)
}

/// The cells of a finite universe after `steps`.
fn run(soup: &Grid<u8>, rule: &Naive, bounds: Bounds, steps: u64) -> Grid<u8> {
    let mut automaton = start(soup, rule, bounds).unwrap();
    automaton.advance(steps).unwrap();
    automaton.cells(automaton.frame()).unwrap()
}

fn read(text: &str) -> Result<Automaton> {
    let input = read::open(text.as_bytes(), &read::Options::default())?;
    input.start(&Options::default())
}

fn after(text: &str, steps: u64) -> Automaton {
    let mut automaton = read(text).unwrap();
    automaton.advance(steps).unwrap();
    automaton
}

fn written(automaton: &Automaton, form: Form, position: bool) -> Result<String> {
    let mut text = Vec::new();
    automaton.writer(form, position)?(&mut text)?;
    Ok(String::from_utf8(text).unwrap())
}
