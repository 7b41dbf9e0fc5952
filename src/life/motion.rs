//! When a pattern repeats, and how far it moves each time.

use super::automaton::{Automaton, World};
use super::engine::Engine;
use crate::cycle::{self, Cycle};
use crate::hint::hint;
use crate::{Error, Result, Setting};

/// Without a limit on generations, the search gives up once a side of the box has grown by this much.
const MOST_GROWTH: u128 = if cfg!(test) { 1 << 8 } else { 1 << 14 };

/// A cycle, which may end in another place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Motion {
    /// When it starts, and its period.
    pub cycle: Cycle,
    /// The rows that a period moves it down.
    pub down: i128,
    /// The columns that a period moves it right.
    pub right: i128,
}

/// A pattern, wherever it lies along an endless axis.
#[derive(Clone)]
struct Shape(Automaton);

impl PartialEq for Shape {
    fn eq(&self, Shape(other): &Shape) -> bool {
        self.0.is_inverted() == other.is_inverted()
            && match (&self.0.world, &other.world) {
                (World::BitBoard(own), World::BitBoard(other)) => own == other,
                (World::ByteBoard(own), World::ByteBoard(other)) => own == other,
                _ => are_alike(self.0.engine(), other.engine()),
            }
    }
}

fn are_alike(a: &dyn Engine, b: &dyn Engine) -> bool {
    let [first, second] = [a, b].map(|engine| engine.extent().unwrap_or_default());
    (first.rows, first.cols) == (second.rows, second.cols)
        && a.population() == b.population()
        && a.runs(first).is_ok_and(|runs| b.runs(second).is_ok_and(|others| runs.eq(others)))
}

impl Automaton {
    /// The cycle that the pattern ends in.
    ///
    /// With `most`, it gives up once it knows that so many generations have no repeat. Knowing that
    /// takes three times as many. Without, it gives up once the pattern has grown by 16,384 cells
    /// across.
    ///
    /// # Errors
    /// If it gives up, or as [`Automaton::advance`].
    pub fn find_cycle(&self, most: Option<u64>) -> Result<Motion> {
        let start = self.own_frame();
        // Patterns that cannot be listed cannot be compared.
        drop(self.engine().runs(start)?);
        let step = |Shape(automaton): &mut Shape| {
            let (odd, age) = (automaton.is_odd(), automaton.generation - self.generation);
            let has_grown = || {
                let now = automaton.own_frame();
                now.rows > start.rows + MOST_GROWTH || now.cols > start.cols + MOST_GROWTH
            };
            let gives_up = match most {
                Some(most) => age > 3 * u128::from(most),
                None => age % 256 == 255 && has_grown(),
            };
            if gives_up {
                let why = if most.is_some() { "" } else { ", and the pattern keeps growing" };
                let searched = most.map_or(age / 3, u128::from);
                let cause = format!("found no repeat in {searched} generations{why}");
                let fix = hint!["to look further, give a larger ", Setting::named("steps")];
                return Err(Error::advised(cause, fix));
            }
            automaton.engine_mut().step(odd)?;
            automaton.generation += 1;
            Ok(())
        };
        let mut computed = 0;
        let cycle = cycle::find(&Shape(self.clone()), step, |done| {
            computed = done;
            self.watch.progress(done)
        })?;
        let mut corners = [(0, 0); 2];
        if !self.bounds.is_finite() {
            let mut later = self.clone();
            for (corner, steps) in corners.iter_mut().zip([cycle.onset, cycle.period]) {
                later.run(steps, &mut |_| self.watch.progress(computed))?;
                *corner = later.own_frame().corner();
            }
        }
        Ok(Motion { cycle, down: corners[1].0 - corners[0].0, right: corners[1].1 - corners[0].1 })
    }
}
