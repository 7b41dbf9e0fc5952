//! Any rule of two states on the 3×3 square, and its spelling as `MAP` and base64.

use super::compass::{C, E, HEXAGONAL, MOORE, N, NW, S, SE, VON_NEUMANN, W};
use super::{AnyRule, Rule, parse_states};
use crate::{Error, Result};
use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

/// Whether the centre lives on, for each set of live cells. Bit `i` of a set is place `i` of the square.
#[derive(Clone, Debug)]
pub struct Map {
    pub fates: Box<[bool; 512]>,
    /// The same rule, if only the number of neighbours matters.
    pub totalistic: Option<Rule>,
    /// The places that its spelling takes as neighbours.
    pub neighbours: &'static [usize],
}

pub const CENTRE: usize = 1 << C;

impl Map {
    pub const FULL: usize = 511;

    pub fn from_fn(next: impl Fn(usize) -> bool) -> Map {
        let fates: Box<[bool; 512]> = Box::new(std::array::from_fn(next));
        let first =
            |count: u32| MOORE[..count as usize].iter().map(|place| 1 << place).sum::<usize>();
        let rule = Rule::from_fn(|alive, count| fates[usize::from(alive) * CENTRE + first(count)]);
        let is_totalistic = (0..512).all(|cells| fates[cells] == by_count(rule, cells));
        Map { fates, totalistic: is_totalistic.then_some(rule), neighbours: MOORE }
    }

    #[inline(always)]
    pub fn next(&self, cells: usize) -> bool {
        self.fates[cells & Map::FULL]
    }

    /// The rule between grids that are stored inverted before the step, after it, or both.
    pub fn inverted(&self, before: bool, after: bool) -> Map {
        let map = Map::from_fn(|cells| self.next(if before { !cells } else { cells }) != after);
        Map { neighbours: self.neighbours, ..map }
    }
}

pub fn by_count(rule: Rule, cells: usize) -> bool {
    rule.next_by_total(cells & CENTRE != 0, cells.count_ones() as u8)
}

/// `MAP`, then a bit for each set of live cells, and for Generations `/` and the states.
pub fn parse(text: &str) -> Option<Result<AnyRule>> {
    let rest =
        text.get(..3).filter(|start| start.eq_ignore_ascii_case("map")).map(|_| &text[3..])?;
    let neighbours = |digits: &str| {
        let lengths = [(86, MOORE), (22, HEXAGONAL), (6, VON_NEUMANN)];
        lengths.into_iter().find(|(len, _)| *len == digits.trim_end_matches('=').len())
    };
    // A slash is also a digit of base64.
    let (digits, states) =
        rest.rsplit_once('/').filter(|_| neighbours(rest).is_none()).unwrap_or((rest, "2"));
    let base64 = NO_PAD.with_decode_allow_trailing_bits(true);
    let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, base64)
        .decode(digits.trim_end_matches('='));
    let (Some((_, neighbours)), Ok(bytes)) = (neighbours(digits), bytes) else {
        // A shorter text may be the name of a file.
        let cause = "a MAP rule has 86, 22 or 6 digits of base64";
        return (rest.len() > 20).then(|| Err(Error::invalid(cause)));
    };
    Some(parse_states(states).map(|states| {
        // The first cell is the highest bit of an index. They are in reading order, except that
        // Golly 3.3 swaps the outer rows of a hexagonal rule with two states.
        let mut places = Vec::from_iter((0..9).filter(|at| *at == C || neighbours.contains(at)));
        if neighbours == HEXAGONAL && states == 2 {
            places = vec![S, SE, W, C, E, NW, N];
        }
        let map = Map::from_fn(|cells| {
            let index = places.iter().fold(0, |index, place| 2 * index + (cells >> place & 1));
            bytes[index / 8] << (index % 8) >= 128
        });
        AnyRule::of_map(format!("MAP{rest}"), Map { neighbours, ..map }, states)
    }))
}
