//! The spellings that list births and survivals: `B3/S23`, `23/3`, `B2-a/S12`, `B2/S34H` on a
//! hexagonal grid, `B1/SV` among von Neumann's neighbours, and `345/2/4` with its number of states.

use super::compass::{HEXAGONAL, MOORE, VON_NEUMANN};
use super::map::{CENTRE, Map};
use super::{AnyRule, Rule, isotropic, parse_states};
use crate::Result;

/// The survivals, the births and the states. A part without a letter takes the first free place.
fn parts(text: &str) -> Option<[Option<&str>; 3]> {
    let mut words = Vec::new();
    for mut word in text.split(['/', '_']) {
        while let Some(at) = word.rfind(['b', 's']).filter(|&at| at > 0) {
            words.push(&word[at..]);
            word = &word[..at];
        }
        words.push(word);
    }
    let place =
        |word: &str| ["s", "b", "cg"].iter().position(|set| word.starts_with(|c| set.contains(c)));
    if words.len() == 1 && place(words[0]).is_none_or(|place| place == 2) {
        return None;
    }
    words.sort_by_key(|word| place(word).is_none());
    let mut parts = [None; 3];
    for word in words {
        let (at, part) = match place(word) {
            Some(at) => (at, &word[1..]),
            None => (parts.iter().position(Option::is_none)?, word),
        };
        if parts[at].replace(part).is_some() {
            return None;
        }
    }
    Some(parts)
}

pub fn parse(text: &str) -> Option<Result<AnyRule>> {
    if matches!(text, "life" | "conway") {
        return Some(Ok(Rule::CONWAY.into()));
    }
    let (neighbours, suffix) = match text.as_bytes().last()? {
        b'h' => (HEXAGONAL, "H"),
        b'v' => (VON_NEUMANN, "V"),
        _ => (MOORE, ""),
    };
    let [survival, birth, states] = parts(&text[..text.len() - suffix.len()])?;
    let (survival, birth) = (survival.unwrap_or(""), birth.unwrap_or(""));
    let rings = |text| isotropic::parse(text, neighbours.len());
    let named = [rings(birth)?, rings(survival)?];
    let map = Map::from_fn(|cells| {
        let ring = neighbours.iter().rev().fold(0, |ring, place| 2 * ring + (cells >> place & 1));
        named[usize::from(cells & CENTRE != 0)][ring]
    });
    Some(parse_states(states.unwrap_or("2")).map(|states| {
        let name = match (states, map.totalistic) {
            (2, Some(rule)) => rule.to_string(),
            (2, None) => format!("B{birth}/S{survival}{suffix}"),
            _ => format!("{survival}/{birth}/{states}{suffix}"),
        };
        AnyRule::of_map(name, Map { neighbours, ..map }, states)
    }))
}
