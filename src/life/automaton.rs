//! A pattern under any rule, on whichever engine suits it.

use super::bounds::Bounds;
use super::dense::bit_board::BitBoard;
use super::dense::byte_board::ByteBoard;
use super::engine::{Engine, Layout, Limits};
use super::fixed::Fixed;
use super::geometry::{Area, Place};
use super::rule::{AnyRule, Family, Phases};
use super::seed::{Placed, Seed, sparse_of};
use super::sparse::{BitKernel, Bits, ByteKernel, Bytes, Macrocell, Open};
use crate::grid::Meaning;
use crate::watch::Watch;
use crate::{Error, Grid, Result, TwoStates, Watcher};
use num_bigint::BigUint;
use std::fmt;
use std::sync::Arc;

/// A pattern under a rule of any family, within any bounds. It picks its own engine, and no result
/// depends on which.
///
/// ```
/// use masume::life::Options;
/// use masume::read;
///
/// let r_pentomino = read::open(&b"b2o$2o$bo!"[..], &read::Options::default())?;
/// let mut automaton = r_pentomino.start(&Options::new())?;
/// automaton.advance(1_000_000_000_000_000_000)?;
/// assert_eq!(automaton.population().to_u64(), Some(116));
/// # Ok::<(), masume::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Automaton {
    pub(super) world: World,
    pub(crate) rule: AnyRule,
    pub(crate) phases: Phases,
    pub(crate) bounds: Bounds,
    pub(crate) generation: u128,
    pub(crate) limits: Limits,
    pub(crate) look: Look,
    pub(crate) watch: Watch,
}

#[derive(Clone, Debug)]
pub(super) enum World {
    BitBoard(BitBoard),
    ByteBoard(ByteBoard),
    Bits(Open<BitKernel>),
    Bytes(Open<ByteKernel>),
}

/// How the states are shown, in the terms of the input.
#[derive(Clone, Debug)]
pub struct Look {
    pub states: TwoStates,
    /// The character for each state, if the user named them.
    pub characters: Option<Vec<u8>>,
    /// The place that users call row 0 and column 0.
    pub origin: Place,
    pub fixed: Option<Arc<Fixed>>,
    /// The input's missing cells and place, if the universe is just that grid.
    pub meaning: Meaning,
}

/// A number of cells, which may be past any integer type.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Population(BigUint);

impl Population {
    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }
}

impl fmt::Display for Population {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

fn phases(rule: &AnyRule, bounds: Bounds) -> Result<Phases> {
    if bounds.is_finite() || !rule.family.fills_space() {
        return Ok(Phases::plain(&rule.family));
    }
    // A strip cannot be run inverted, since the dead cells beyond its sides would have to be alive.
    let has_no_border = bounds.is_open() || bounds.edge == crate::Edge::Wrap;
    Phases::inverting(&rule.family).filter(|_| has_no_border).ok_or_else(|| {
        let cause = "under this rule empty space comes alive, and this universe has no end";
        Error::advised(cause, "give the rule bounds, as in :T100,100")
    })
}

impl Automaton {
    /// `cells` must lie within `bounds`, and have only the rule's states. Fixed cells need finite bounds.
    pub(crate) fn new(
        cells: &Placed<'_>,
        rule: AnyRule,
        bounds: Bounds,
        look: Look,
        limits: Limits,
    ) -> Result<Automaton> {
        if let (Family::Larger(_), Some(twist)) = (&*rule.family, bounds.twist) {
            let cause = format!("Larger than Life does not run on {}", twist.name());
            return Err(Error::advised(cause, "give the rule :T or :P bounds"));
        }
        let (phases, frame) = (phases(&rule, bounds)?, bounds.frame(None));
        // An array without cells costs nothing, however long its other side is.
        let is_empty_array = matches!(cells.seed, Seed::Bits(_)) && frame.rows.min(frame.cols) == 0;
        if bounds.is_finite() && !is_empty_array {
            frame.size_within(limits.max_cells)?;
        }
        let maps = phases.rules[0].binary().zip(phases.rules[1].binary());
        let fixed = look.fixed.clone();
        let is_plain_grid = bounds.is_finite() && bounds.is_plain() && fixed.is_none();
        let totalistic = maps.and_then(|maps| maps.0.totalistic).filter(|_| is_plain_grid);
        let world = match (totalistic, maps) {
            (Some(rule), _) => {
                World::BitBoard(BitBoard::new(&cells.bits(frame)?, frame, rule, bounds.edge))
            }
            _ if !bounds.is_open() || matches!(*rule.family, Family::Larger(_)) => {
                World::ByteBoard(ByteBoard::new(cells, bounds, phases.clone(), fixed, limits)?)
            }
            (_, Some(maps)) => World::Bits(Open::new(
                cells.to_sparse(limits.max_memory)?,
                BitKernel::new(maps.into()),
            )),
            (_, None) => World::Bytes(Open::new(
                cells.to_sparse(limits.max_memory)?,
                ByteKernel::new(phases.rules[0].clone()),
            )),
        };
        let (generation, watch) = (0, Watch::default());
        Ok(Automaton { world, rule, phases, bounds, generation, limits, look, watch })
    }

    /// From now on, tells `watcher` how many generations each run has computed.
    #[must_use]
    pub fn watch(self, watcher: impl Watcher + 'static) -> Automaton {
        Automaton { watch: Watch::new(watcher), ..self }
    }

    pub(crate) fn engine(&self) -> &dyn Engine {
        match &self.world {
            World::BitBoard(engine) => engine,
            World::ByteBoard(engine) => engine,
            World::Bits(engine) => engine,
            World::Bytes(engine) => engine,
        }
    }

    pub(super) fn engine_mut(&mut self) -> &mut dyn Engine {
        match &mut self.world {
            World::BitBoard(engine) => engine,
            World::ByteBoard(engine) => engine,
            World::Bits(engine) => engine,
            World::Bytes(engine) => engine,
        }
    }

    /// Its cells as the squares of a macrocell file.
    pub(crate) fn macrocell(&self) -> Result<Macrocell> {
        let has_two_states = self.states() == 2;
        let (engine, memory) = (self.engine(), self.limits.max_memory);
        Ok(match &self.world {
            World::Bits(open) => open.macrocell(has_two_states),
            World::Bytes(open) => open.macrocell(has_two_states),
            _ if has_two_states => Macrocell::of(&sparse_of::<Bits>(engine, memory)?.tree, true),
            _ => Macrocell::of(&sparse_of::<Bytes>(engine, memory)?.tree, false),
        })
    }

    pub(crate) fn is_odd(&self) -> bool {
        self.generation % 2 == 1
    }

    /// Its rule with its bounds, as a pattern file spells them.
    pub fn rule(&self) -> String {
        format!("{}{}", self.rule.name, self.bounds)
    }

    /// Whether its universe is a grid of a fixed size.
    pub fn is_finite(&self) -> bool {
        self.bounds.is_finite()
    }

    /// How many states a cell can have, from 2 to 256.
    pub fn states(&self) -> usize {
        self.rule.family.states()
    }

    /// How far a cell can be felt in one generation.
    pub fn radius(&self) -> usize {
        self.rule.family.radius()
    }

    /// The generations since the start, counted on from any that its file gave.
    pub fn generation(&self) -> u128 {
        self.generation
    }

    /// Whether all of an endless universe is alive, so that everything here describes its inverse.
    pub fn is_inverted(&self) -> bool {
        self.phases.inverted[usize::from(self.is_odd())]
    }

    /// The cells that are not in state 0.
    pub fn population(&self) -> Population {
        Population(self.engine().population())
    }

    /// The box around those cells. Places are Golly's for a pattern file, and a grid's own for a grid.
    pub fn extent(&self) -> Option<Area> {
        let (top, left) = self.look.origin;
        self.engine().extent().map(|extent| extent.moved((-top, -left)))
    }

    /// What is printed: all of a finite universe, and otherwise the box around the pattern.
    pub fn frame(&self) -> Area {
        let (top, left) = self.look.origin;
        self.own_frame().moved((-top, -left))
    }

    pub(crate) fn own_frame(&self) -> Area {
        self.bounds.frame(if self.bounds.is_finite() { None } else { self.engine().extent() })
    }

    /// The states in any area, whose places are as in [`Automaton::extent`].
    ///
    /// # Errors
    /// If the area is past the limit on cells.
    pub fn cells(&self, area: Area) -> Result<Grid<u8>> {
        area.size_within(self.limits.max_cells)?;
        self.sketch(area, 1)
    }

    /// The highest state in each square of `scale` cells a side.
    pub(crate) fn sketch(&self, area: Area, scale: u128) -> Result<Grid<u8>> {
        self.engine().paint(area.moved(self.look.origin), scale)
    }

    /// Moves on by `steps` generations.
    ///
    /// # Errors
    /// If the pattern passes its limit on cells or on memory. It is then at the earlier generation
    /// that [`Automaton::generation`] gives.
    ///
    /// # Complexity
    /// On the open plane, about the cells that change, or the distinct squares of space and time if
    /// those are fewer. Within bounds and under Larger than Life, the box for each of at most
    /// 5 × (onset + period) generations.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        let watch = self.watch.clone();
        self.run(steps, &mut |done| watch.progress(done))
    }

    pub(crate) fn run(&mut self, steps: u64, watch: super::engine::Progress<'_>) -> Result<()> {
        let odd = self.is_odd();
        let mut done = 0;
        let outcome = self.engine_mut().advance(steps, odd, &mut |computed| {
            done = computed;
            watch(computed)
        });
        self.generation += u128::from(if outcome.is_ok() { steps } else { done });
        outcome
    }
}
