//! From a pattern and a user's settings to an automaton: the rule, the bounds and the place.

use super::Pattern;
use crate::grid::Meaning;
use crate::hint::hint;
use crate::life::Options;
use crate::life::automaton::Look;
use crate::life::bounds::Bounds;
use crate::life::engine::{Layout, Limits};
use crate::life::geometry::{Area, Place};
use crate::life::rule::{AnyRule, Family, parse_totalistic};
use crate::life::{Automaton, Rule};
use crate::{AnyGrid, Edge, Error, Form, Result, Setting, TwoStates};

/// What decides where a pattern's cells lie.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Placing {
    /// Its row 0 and column 0 are here.
    At(Place),
    /// Within bounds, its frame is centred.
    Centred,
    /// Within bounds, the size in its header is centred, as Golly does. A size that is 0 or too
    /// large puts the pattern in the corner.
    ByHeader(Area),
}

impl Pattern {
    /// The file's own bounds.
    fn own_bounds(&self) -> Result<Option<Bounds>> {
        let fix = || hint!["correct them, or choose an ", Setting::named("edge")];
        let parse = |stated: &super::Stated| {
            Bounds::parse(&stated.text).map_err(|error| stated.locate(error, fix()))
        };
        self.bounds.as_ref().map(parse).transpose()
    }

    /// Its rule and edge, if the rule is like B3/S23 and its universe is the open plane, a bounded
    /// grid or a plain torus. The edge is `None` for the open plane.
    pub fn plain_rule(&self) -> Option<(Rule, Option<Edge>)> {
        let rule = parse_totalistic(self.rule_text())?;
        let bounds = self.own_bounds().ok()?.unwrap_or_default();
        let is_plain = bounds.is_open() || bounds.is_finite() && bounds.is_plain();
        is_plain.then_some((rule, bounds.is_finite().then_some(bounds.edge)))
    }

    /// The bounds, and where the pattern's row 0 and column 0 lie within them.
    ///
    /// `given` overrides the file's bounds. `edge` changes only their kind: it keeps their size,
    /// or takes that of the pattern's frame if there are no bounds.
    pub(crate) fn place(
        &self,
        given: Option<Bounds>,
        edge: Option<Option<Edge>>,
    ) -> Result<(Bounds, Place)> {
        let stated = given.map_or_else(|| self.own_bounds(), |given| Ok(Some(given)));
        let stated = if edge.is_some() { stated.unwrap_or(None) } else { stated? };
        let usual = (self.form == Form::Text && stated.is_none()).then_some(Some(Edge::Bounded));
        let bounds = match (edge.or(usual), stated.filter(|bounds| !bounds.is_open())) {
            (None, Some(bounds)) => bounds,
            (None | Some(None), _) => Bounds::default(),
            (Some(Some(edge)), Some(bounds)) if edge == bounds.edge && bounds.twist.is_none() => {
                bounds
            }
            (Some(Some(edge)), Some(bounds)) => {
                Bounds { edge, shift: (0, 0), twist: None, ..bounds }
            }
            (Some(Some(edge)), None) => {
                let [rows, cols] = [self.frame.rows, self.frame.cols]
                    .map(|side| side.try_into().unwrap_or(u64::MAX));
                let bounds = Bounds::finite(rows, cols, edge);
                return Ok((bounds, centred(self.frame)));
            }
        };
        let extent = self.cells.at((0, 0)).extent();
        let fits = |&corner: &Place| extent.is_none_or(|extent| bounds.holds(extent.moved(corner)));
        let by_header = |header: Area| {
            if header.rows > 0 && header.cols > 0 && bounds.holds(header.moved(centred(header))) {
                centred(header)
            } else {
                bounds.frame(None).corner()
            }
        };
        let corner = match self.placing {
            Placing::At(corner) => corner,
            _ if bounds.is_open() => (0, 0),
            Placing::Centred => centred(self.frame),
            Placing::ByHeader(header) => {
                Some(by_header(header)).filter(fits).unwrap_or(centred(self.frame))
            }
        };
        if !fits(&corner) {
            let side = |side: Option<u64>| side.map_or("endless".into(), |side| side.to_string());
            let (rows, cols) = (side(bounds.rows), side(bounds.cols));
            let cause =
                format!("the pattern does not fit its bounds of {rows} rows and {cols} columns");
            return Err(Error::invalid(cause));
        }
        Ok((bounds, corner))
    }

    pub(crate) fn check_states(&self, states: usize) -> Result<()> {
        match &self.highest {
            Some((state, position)) if usize::from(*state) >= states => {
                let count = if states == 2 { "two".into() } else { states.to_string() };
                let cause =
                    format!("this cell is in state {state}, but the rule has {count} states");
                let fix = "give the pattern's own rule in the file, or with ";
                Err(position.error(cause, hint![fix, Setting::named("rule")]))
            }
            _ => Ok(()),
        }
    }

    /// Its cells in the size that its file states, or within its bounds, whatever its rule.
    ///
    /// # Errors
    /// If they do not fit, or are past the limit on cells.
    pub fn framed(&self) -> Result<AnyGrid<'static>> {
        self.placed(Some(Some(Edge::Bounded)))
    }

    /// Its cells within its bounds, or else the box around them, whatever its rule.
    ///
    /// # Errors
    /// As [`Pattern::framed`].
    pub fn within_bounds(&self) -> Result<AnyGrid<'static>> {
        self.placed(None)
    }

    fn placed(&self, edge: Option<Option<Edge>>) -> Result<AnyGrid<'static>> {
        let (bounds, corner) = self.place(None, edge)?;
        self.grid(corner, bounds.frame(self.cells.at(corner).extent()))
    }

    pub(crate) fn automaton(&self, rule: AnyRule, options: &Options) -> Result<Automaton> {
        self.check_states(rule.family.states())?;
        let given = options.bounds()?;
        let (bounds, corner) =
            self.place(given, options.edge).map_err(|error| match error.hint() {
                None => {
                    error.with_hint(hint!["enlarge them, or pass ", Setting::with("edge", "open")])
                }
                Some(_) => error,
            })?;
        let is_whole_grid = bounds.is_finite() && bounds.frame(None) == self.frame.moved(corner);
        if !options.fixed.is_empty() && (self.form != Form::Text || !is_whole_grid) {
            let cause = "only a grid that keeps its own size can have fixed cells";
            return Err(Error::advised(cause, hint!["leave out ", Setting::named("fixed")]));
        }
        // An explicit edge keeps the size as it is, and so does a grid with no stated bounds.
        if options.edge.is_none() && (given.is_some() || self.bounds.is_some()) {
            check_wide_enough(&rule, bounds)?;
        }
        let characters = options.characters(rule.family.states())?;
        let look = Look {
            states: match characters {
                Some(&[dead, live, ..]) => TwoStates::characters_of([dead, live]),
                _ => self.states,
            },
            characters: characters.map(Vec::from),
            origin: match self.form {
                Form::Text if is_whole_grid || bounds.is_open() => corner,
                Form::Text => bounds.frame(None).corner(),
                _ => (0, 0),
            },
            fixed: self.fixed.clone(),
            meaning: if is_whole_grid { self.meaning.clone() } else { Meaning::default() },
        };
        let limits = Limits { max_cells: self.max_cells, max_memory: options.max_memory };
        let automaton = Automaton::new(&self.cells.at(corner), rule, bounds, look, limits)?;
        let has_cells = self.form == Form::Text && self.frame.rows > 0 && self.frame.cols > 0;
        if options.mark.is_some() && has_cells && automaton.engine().extent().is_none() {
            let mark = self.states.kind.show(self.states.on);
            options.watch.note(format!("no cell is `{mark}`, which would be alive"));
        }
        Ok(Automaton { generation: self.generation, watch: options.watch.clone(), ..automaton })
    }
}

/// Refuses bounds that Golly would enlarge under Larger than Life, since either size may be meant.
fn check_wide_enough(rule: &AnyRule, bounds: Bounds) -> Result<()> {
    if !matches!(*rule.family, Family::Larger(_)) || bounds.twist.is_some() {
        return Ok(());
    }
    let least = 2 * rule.family.radius() as u64;
    let [rows, cols] = [bounds.rows, bounds.cols].map(|side| side.map(|len| len.max(least)));
    let enlarged = Bounds { rows, cols, ..bounds };
    if enlarged == bounds {
        return Ok(());
    }
    let cause = format!("Golly enlarges each side of {bounds} to twice the radius, {least}");
    let fix = hint![
        format!("write {enlarged}, or keep this size by also giving "),
        Setting::named("edge")
    ];
    Err(Error::advised(cause, fix))
}

/// Where row 0 and column 0 go, to put the middle of `frame` at the origin.
fn centred(frame: Area) -> Place {
    (-frame.top - (frame.rows / 2) as i128, -frame.left - (frame.cols / 2) as i128)
}

impl Options {
    /// Makes a grid ready to run. Under a rule of more than two states, numbers and digits are
    /// states. Without [`Options::states`], any other grid of characters may have only two, and
    /// those that are fixed.
    ///
    /// # Errors
    /// If the rule or the bounds are invalid or of a kind that masume lacks, if a cell has a state
    /// that the rule lacks, or if the grid does not fit its bounds or the limits.
    pub fn start(&self, grid: &AnyGrid<'_>) -> Result<Automaton> {
        let rule = self.chosen_rule(None)?;
        Pattern::of_grid(grid, self, rule.family.states())?.automaton(rule, self)
    }
}
