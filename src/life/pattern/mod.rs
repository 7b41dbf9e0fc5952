//! A pattern as it was read, before it has a rule and an engine.

mod grid;
mod start;

pub(crate) use grid::{Characters, use_two_characters};
pub(crate) use start::Placing;

use super::bounds::split_rule;
use super::engine::Layout;
use super::fixed::Fixed;
use super::geometry::{Area, Place};
use super::rule::{AnyRule, parse_totalistic};
use super::run_list::RunList;
use super::seed::Seed;
use crate::grid::Meaning;
use crate::{AnyGrid, BitGrid, Error, Form, Hint, Kind, Position, Result, TwoStates};
use std::io::{self, Read};
use std::sync::Arc;

/// The highest state so far, if it is over 1, and where it first stands.
pub type Highest = Option<(u8, Position)>;

/// A pattern as it was read, with whatever its file said of its rule and bounds.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) form: Form,
    pub(crate) cells: Seed,
    /// The box that the file states, or else the one around its cells.
    pub(crate) frame: Area,
    pub(crate) placing: Placing,
    pub(crate) rule: Option<Stated>,
    pub(crate) bounds: Option<Stated>,
    pub(crate) own_rule: Option<OwnRule>,
    pub(crate) generation: u128,
    pub(crate) highest: Highest,
    pub(crate) states: TwoStates,
    pub(crate) fixed: Option<Arc<Fixed>>,
    pub(crate) meaning: Meaning,
    pub(crate) notes: Vec<Hint>,
    pub(crate) max_cells: u64,
}

/// A rule or bounds as a file gives them. They are parsed only if no setting overrides them.
#[derive(Clone, Debug)]
pub(crate) struct Stated {
    pub(crate) text: String,
    pub(crate) position: Position,
}

impl Stated {
    /// `text`, which ends the line.
    pub(crate) fn at_end(number: u64, line: &[u8], text: &str) -> Stated {
        let at = line.len().saturating_sub(text.trim_start().len());
        Stated { text: text.into(), position: Position::new(number, line, at) }
    }

    /// Gives an error this position, and `fix` if it has no advice of its own.
    pub(crate) fn locate(&self, error: Error, fix: Hint) -> Error {
        match error.hint().filter(|_| error.position().is_none()) {
            Some(hint) => self.position.error(error.cause(), hint.clone()),
            None => self.position.error(error.to_string(), fix),
        }
    }
}

/// The `@RULE` section after a pattern. It is parsed only if it is the rule that runs.
#[derive(Clone, Debug)]
pub(crate) struct OwnRule {
    pub(crate) name: String,
    pub(crate) lines_before: u64,
    pub(crate) text: Arc<Vec<u8>>,
}

impl OwnRule {
    pub(crate) fn parse(&self) -> Result<AnyRule> {
        // Leading blank lines make an error's line number that of the pattern's file.
        let source = io::repeat(b'\n').take(self.lines_before).chain(&self.text[..]);
        Ok(AnyRule { section: Some(self.text.clone()), ..AnyRule::read(&self.name, source)? })
    }
}

impl Pattern {
    pub(crate) fn new(form: Form, max_cells: u64) -> Pattern {
        Pattern {
            form,
            cells: Seed::Runs(RunList::default()),
            frame: Area::default(),
            placing: Placing::Centred,
            rule: None,
            bounds: None,
            own_rule: None,
            generation: 0,
            highest: None,
            states: TwoStates::PATTERN,
            fixed: None,
            meaning: Meaning::default(),
            notes: Vec::new(),
            max_cells,
        }
    }

    /// The same pattern with these cells, in the box around them.
    pub(crate) fn with_cells(self, cells: Seed) -> Pattern {
        let frame = cells.at((0, 0)).extent().unwrap_or_default();
        Pattern { cells, frame, ..self }
    }

    /// Keeps the rule and bounds that end a line.
    pub(crate) fn state_rule(&mut self, number: u64, line: &[u8], text: &str) {
        let (rule, bounds) = split_rule(text);
        let whole = Stated::at_end(number, line, text);
        self.rule = (!rule.trim().is_empty()).then(|| Stated { text: rule.into(), ..whole });
        self.bounds = bounds.map(|bounds| Stated::at_end(number, line, bounds));
    }

    /// A pattern that behaves as a text grid of these cells would.
    pub(crate) fn of_bits(cells: BitGrid, max_cells: u64) -> Pattern {
        let frame = Area::new((0, 0), cells.rows(), cells.cols());
        Pattern { cells: Seed::Bits(cells), frame, ..Pattern::new(Form::Text, max_cells) }
    }

    fn rule_text(&self) -> &str {
        self.rule.as_ref().map_or("B3/S23", |rule| rule.text.trim())
    }

    /// The rule and bounds as its file spells them, unless they come to Conway's on the open plane.
    pub fn stated_rule(&self) -> Option<String> {
        let text = self.rule_text();
        let rule = parse_totalistic(text).map_or(text.into(), |rule| rule.to_string());
        let bounds =
            self.bounds.as_ref().map_or(String::new(), |bounds| format!(":{}", bounds.text));
        Some(crate::printable(&(rule + &bounds))).filter(|rule| rule != "B3/S23")
    }

    /// Whether any cell has a state over 1.
    pub(crate) fn has_states(&self) -> bool {
        self.highest.is_some()
    }

    /// The box around its cells.
    pub(crate) fn cropped(&self) -> Result<AnyGrid<'static>> {
        self.grid((0, 0), self.cells.at((0, 0)).extent().unwrap_or_default())
    }

    /// A frame around its cells when they start at `corner`: characters, or numbers for states.
    fn grid(&self, corner: Place, frame: Area) -> Result<AnyGrid<'static>> {
        frame.size_within(self.max_cells)?;
        Ok(if self.has_states() {
            AnyGrid::of(Kind::Unsigned, self.cells.at(corner).paint(frame, 1)?)
        } else {
            self.states.grid(&self.cells.at(corner).bits(frame)?)
        })
    }
}
