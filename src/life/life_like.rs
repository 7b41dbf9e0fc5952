//! A grid of bits under a rule of birth and survival.

use super::Rule;
use super::automaton::{Automaton, Limits};
use super::dense::field::Field;
use super::dense::plane::{Plane, STRIDE};
use super::geometry::Bounds;
use super::seed::Seed;
use crate::cycle::{self, Cycle};
use crate::{BitGrid, Edge, Result};
use std::ops::ControlFlow;

/// A pattern under a rule. Large grids use the current rayon pool.
#[derive(Clone, Debug)]
pub struct Life {
    rule: Rule,
    world: World,
}

#[derive(Clone, Debug)]
enum World {
    Finite(Field, Edge),
    Open(Plane),
}

impl Life {
    /// A grid that keeps its size.
    pub fn new(cells: &BitGrid, rule: Rule, edge: Edge) -> Life {
        Life { rule, world: World::Finite(Field::new(cells, 0, edge), edge) }
    }

    /// A plane that grows as needed, until the box around its pattern passes `max_cells`.
    ///
    /// A `B0` rule brings the whole plane alive, and [`Life::cells`] then gives the inverse. With
    /// `S8` too the plane stays alive for ever, and `cells` is taken to be inverted already, as
    /// Golly takes it.
    pub fn open(cells: &BitGrid, rule: Rule, max_cells: u64) -> Life {
        Life { rule, world: World::Open(Plane::new(cells, rule, max_cells)) }
    }

    /// Under `B0` without `S8`, the cells of an odd generation are inverted.
    pub(crate) fn at_generation(mut self, generation: u128) -> Life {
        if let World::Open(plane) = &mut self.world {
            plane.lit |= generation % 2 == 1 && self.rule.next(false, 0);
        }
        self
    }

    /// The same pattern, for what only an automaton can write and draw.
    pub(crate) fn to_automaton(&self) -> Result<Automaton> {
        let cells = self.cells();
        let bounds = self
            .edge()
            .map(|edge| Bounds::finite(cells.rows() as u64, cells.cols() as u64, edge))
            .unwrap_or_default();
        let (cells, limits) =
            (Seed::Bits(cells), Limits { max_cells: u64::MAX, max_memory: u64::MAX });
        let mut automaton = Automaton::new(
            &cells.at(bounds.frame(None).corner()),
            self.rule.into(),
            bounds,
            None,
            limits,
        )?;
        automaton.generation = (self.is_inverted() != automaton.is_inverted()).into();
        Ok(automaton)
    }

    /// Its rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Its edge, or `None` on the open plane.
    pub fn edge(&self) -> Option<Edge> {
        match self.world {
            World::Finite(_, edge) => Some(edge),
            World::Open(_) => None,
        }
    }

    /// The live cells, or the dead ones if [`Life::is_inverted`]. The open plane is cropped.
    pub fn cells(&self) -> BitGrid {
        match &self.world {
            World::Finite(field, _) => field.to_bits(),
            World::Open(plane) => plane.cells.clone(),
        }
    }

    /// Whether all of the open plane is alive, apart from [`Life::cells`].
    pub fn is_inverted(&self) -> bool {
        matches!(&self.world, World::Open(plane) if plane.lit)
    }

    /// Moves on by `steps` generations, and skips ahead once the pattern repeats.
    ///
    /// # Errors
    /// If the open plane passes its limit. The pattern is then at some earlier generation.
    ///
    /// # Complexity
    /// O(cells / 64) for each of at most 4 × (onset + period) generations. On the open plane the
    /// cells are those of the box around the pattern.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        self.advance_watched(steps, |_| ControlFlow::Continue(()))
    }

    /// [`Life::advance`], telling `watch` as it goes how many generations it has really computed.
    ///
    /// # Errors
    /// As [`Life::advance`], or [`Error::Stopped`](crate::Error::Stopped) if `watch` breaks.
    pub fn advance_watched(
        &mut self,
        steps: u64,
        mut watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<()> {
        let rule = self.rule;
        match &mut self.world {
            World::Finite(field, _) => cycle::advance(field, steps, Field::stepper(rule), watch),
            World::Open(plane) => {
                let stride = |plane: &mut Plane| plane.run(rule, STRIDE);
                cycle::advance(plane, steps / STRIDE, stride, |strides| watch(strides * STRIDE))?;
                plane.run(rule, steps % STRIDE)
            }
        }
    }

    /// The cycle that the pattern ends in. On the open plane it may come back in another place.
    ///
    /// # Errors
    /// As [`Life::advance_watched`].
    pub fn cycle(&self, watch: impl FnMut(u64) -> ControlFlow<()>) -> Result<Cycle> {
        match &self.world {
            World::Finite(field, _) => cycle::find(field, Field::stepper(self.rule), watch),
            World::Open(plane) => cycle::find(plane, |plane| plane.run(self.rule, 1), watch),
        }
    }
}
