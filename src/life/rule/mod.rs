//! Rules, with one file for each family.

mod birth_survival;
mod file;
pub mod generations;
mod history;
mod isotropic;
pub mod larger;
pub mod left_out;
pub mod map;
mod table;
mod totalistic;
mod tree;
mod wolfram;

pub use totalistic::Rule;

use crate::lines::Lines;
use crate::{Error, Result};
use file::Section;
use generations::Generations;
use history::History;
use larger::Larger;
use map::Map;
use std::io::Read;
use std::sync::Arc;
use table::Table;
use tree::Tree;

/// The states of a 3×3 square, in reading order.
pub type Square = [u8; 9];

/// The places in a [`Square`].
pub mod compass {
    pub const NW: usize = 0;
    pub const N: usize = 1;
    pub const NE: usize = 2;
    pub const W: usize = 3;
    pub const C: usize = 4;
    pub const E: usize = 5;
    pub const SW: usize = 6;
    pub const S: usize = 7;
    pub const SE: usize = 8;

    /// The neighbours in each neighbourhood, clockwise. A hexagonal grid is sheared into squares.
    pub const MOORE: &[usize] = &[N, NE, E, SE, S, SW, W, NW];
    pub const HEXAGONAL: &[usize] = &[N, E, SE, S, W, NW];
    pub const VON_NEUMANN: &[usize] = &[N, E, S, W];
}

/// A rule of any family, with the name that a pattern file gives it.
#[derive(Clone, Debug)]
pub struct AnyRule {
    pub name: String,
    pub family: Arc<Family>,
    /// Its `@RULE` section, if it came with a pattern and so must be written with one.
    pub section: Option<Arc<Vec<u8>>>,
}

#[derive(Debug)]
pub enum Family {
    /// With two states, this is every rule on the 3×3 square.
    Generations(Generations),
    History(History),
    Larger(Larger),
    Table(Table),
    Tree(Tree),
}

impl AnyRule {
    fn new(name: impl Into<String>, family: Family) -> AnyRule {
        AnyRule { name: name.into(), family: Arc::new(family), section: None }
    }

    fn of_map(name: impl Into<String>, map: Map, states: usize) -> AnyRule {
        AnyRule::new(name, Family::Generations(Generations { map, states }))
    }

    /// The rule that a text spells out. `None` means that it may be the name of a file.
    pub fn parse(text: &str) -> Result<Option<AnyRule>> {
        let text = text.replace([' ', '\t'], "");
        let lower = text.to_ascii_lowercase();
        let parsed = history::parse(&text)
            .or_else(|| map::parse(&text))
            .or_else(|| wolfram::parse(&lower))
            .or_else(|| larger::parse(&lower))
            .or_else(|| birth_survival::parse(&lower));
        parsed.transpose()
    }

    /// Reads a `.rule` file. Its first `@TABLE` or `@TREE` is the rule.
    pub fn read(name: &str, source: impl Read) -> Result<AnyRule> {
        let mut lines = Lines::new(source);
        while lines.advance()? {
            let family = match lines.text().trim_ascii() {
                b"@TABLE" => Family::Table(table::read(Section(lines))?),
                b"@TREE" => Family::Tree(tree::read(Section(lines))?),
                _ => continue,
            };
            return Ok(AnyRule::new(name, family));
        }
        let fix = "give it a @TABLE or @TREE section";
        Err(Section(lines).error("the file ends without a rule", fix))
    }
}

/// The rule that a text spells out, if it has two states and only counts eight neighbours.
pub fn parse_totalistic(text: &str) -> Option<Rule> {
    AnyRule::parse(text).ok()??.family.binary()?.totalistic
}

impl From<Rule> for AnyRule {
    fn from(rule: Rule) -> AnyRule {
        AnyRule::of_map(rule.to_string(), Map::from_fn(|cells| map::by_count(rule, cells)), 2)
    }
}

impl Family {
    pub fn states(&self) -> usize {
        match self {
            Family::Generations(rule) => rule.states,
            Family::History(_) => History::STATES,
            Family::Larger(rule) => rule.states,
            Family::Table(rule) => rule.states,
            Family::Tree(rule) => rule.states,
        }
    }

    /// How far a cell can be felt in one generation.
    pub fn radius(&self) -> usize {
        match self {
            Family::Larger(rule) => rule.radius(),
            _ => 1,
        }
    }

    /// Its map, if it has two states on the 3×3 square.
    pub fn binary(&self) -> Option<&Map> {
        match self {
            Family::Generations(Generations { map, states: 2 }) => Some(map),
            _ => None,
        }
    }

    /// Whether a cell is born in empty space, as under `B0`.
    pub fn fills_space(&self) -> bool {
        match self {
            Family::Generations(rule) => rule.map.next(0),
            Family::History(History(map)) => map.next(0),
            Family::Larger(rule) => rule.fills_space(),
            Family::Table(rule) => rule.next([0; 9]) != 0,
            Family::Tree(rule) => rule.next([0; 9]) != 0,
        }
    }

    /// Steps a line of cells. `old` has rows of `stride`, and starts north-west of the first cell.
    ///
    /// # Panics
    /// Under Larger than Life, which needs whole grids.
    #[inline(always)]
    pub fn step_line(&self, old: &[u8], stride: usize, new: &mut [u8]) {
        match self {
            Family::Generations(rule) => rule.step_line(old, stride, new),
            Family::History(rule) => each_square(old, stride, new, |square| rule.next(square)),
            Family::Table(rule) => each_square(old, stride, new, |square| rule.next(square)),
            Family::Tree(rule) => each_square(old, stride, new, |square| rule.next(square)),
            Family::Larger(_) => unreachable!("only the dense engine runs it"),
        }
    }
}

#[inline(always)]
fn each_square(old: &[u8], stride: usize, new: &mut [u8], next: impl Fn(Square) -> u8) {
    let len = new.len();
    let (a, b, c) = (&old[..len + 2], &old[stride..][..len + 2], &old[2 * stride..][..len + 2]);
    for (i, new) in new.iter_mut().enumerate() {
        *new = next([a[i], a[i + 1], a[i + 2], b[i], b[i + 1], b[i + 2], c[i], c[i + 1], c[i + 2]]);
    }
}

/// The rule that an engine applies to even generations, and the one for odd generations.
///
/// Under `B0` all of an unbounded grid comes alive. Engines then hold its inverse, under rules that
/// leave empty space empty. If it dies again, every odd generation is inverted. If it survives,
/// every generation is, the first too, as in Golly.
#[derive(Clone, Debug)]
pub struct Phases {
    pub rules: [Arc<Family>; 2],
    pub inverted: [bool; 2],
}

impl Phases {
    pub fn plain(family: &Arc<Family>) -> Phases {
        Phases { rules: [family.clone(), family.clone()], inverted: [false; 2] }
    }

    /// For a rule under which empty space comes alive, if it has an inverse.
    pub fn inverting(family: &Family) -> Option<Phases> {
        let phases = |stays_full, inverse: &dyn Fn(bool, bool) -> Family| {
            let inverted = [stays_full, true];
            let rules = [0, 1].map(|odd| Arc::new(inverse(inverted[odd], inverted[1 - odd])));
            Some(Phases { rules, inverted })
        };
        match family {
            Family::Generations(Generations { map, states: 2 }) => {
                phases(map.next(Map::FULL), &|before, after| {
                    Family::Generations(Generations { map: map.inverted(before, after), states: 2 })
                })
            }
            // Space that flashed would leave its history everywhere.
            Family::History(History(map)) if map.next(Map::FULL) => {
                phases(true, &|before, after| Family::History(History(map.inverted(before, after))))
            }
            Family::Larger(rule) if rule.states == 2 => {
                phases(rule.stays_full(), &|before, after| {
                    Family::Larger(rule.inverted(before, after))
                })
            }
            _ => None,
        }
    }

    pub fn alternates(&self) -> bool {
        self.inverted[0] != self.inverted[1]
    }
}

fn parse_states(text: &str) -> Result<usize> {
    let states = text.parse().ok().filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| Error::invalid("a rule has from 2 to 256 states"))
}
