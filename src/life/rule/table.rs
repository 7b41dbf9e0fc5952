//! Rule tables: the first transition that matches gives the state, and with none it stays.

use super::compass::{C, E, HEXAGONAL, MOORE, VON_NEUMANN, W};
use super::file::Section;
use super::{Square, parse_states};
use crate::error::{refuse, shortened};
use crate::{Error, Result, alloc};
use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::iter::zip;

/// The most transitions, once their bound variables and symmetries are written out.
const MOST_TRANSITIONS: usize = 1 << 20;

#[derive(Debug)]
pub struct Table {
    pub states: usize,
    /// For each 64 transitions, each place and each state: a bit for those that accept it there.
    accepted: Vec<u64>,
    outputs: Vec<u8>,
}

impl Table {
    #[inline(always)]
    pub fn next(&self, square: Square) -> u8 {
        for (index, accepted) in self.accepted.chunks_exact(9 * self.states).enumerate() {
            let at = |place: usize| accepted[place * self.states + usize::from(square[place])];
            let matching = (0..9).fold(!0, |all, place| all & at(place));
            if matching != 0 {
                return self.outputs[64 * index + matching.trailing_zeros() as usize];
            }
        }
        square[C]
    }
}

#[derive(Clone, Copy)]
enum Symmetry {
    /// This many equal turns, and perhaps their mirror images.
    Turns(usize, bool),
    Permute,
}

impl Symmetry {
    fn parse(name: &str, neighbours: usize) -> Option<Symmetry> {
        let (turns, mirrors) = match name {
            "permute" => return Some(Symmetry::Permute),
            "none" => (1, false),
            "reflect" | "reflect_horizontal" if neighbours == 2 => (2, false),
            "reflect" | "reflect_horizontal" => (1, true),
            _ => {
                let turns = name.strip_prefix("rotate")?;
                (turns.trim_end_matches("reflect").parse().ok()?, turns.ends_with("reflect"))
            }
        };
        neighbours.is_multiple_of(turns).then_some(Symmetry::Turns(turns, mirrors))
    }

    /// The distinct images of a ring of neighbours.
    fn images(self, ring: &[Set]) -> Vec<Vec<Set>> {
        let (len, mut images) = (ring.len(), Vec::new());
        let Symmetry::Turns(turns, mirrors) = self else { return permutations(ring.to_vec()) };
        for start in (0..len).step_by(len / turns) {
            images.push((0..len).map(|at| ring[(start + at) % len]).collect());
            images.extend(
                mirrors.then(|| (0..len).map(|at| ring[(start + len - at) % len]).collect()),
            );
        }
        images.sort();
        images.dedup();
        images
    }
}

/// The distinct orders, each made from the one before it in lexicographic order.
fn permutations(mut ring: Vec<Set>) -> Vec<Vec<Set>> {
    ring.sort();
    let mut orders = vec![ring.clone()];
    while let Some(pivot) = ring.windows(2).rposition(|two| two[0] < two[1]) {
        let larger = ring.iter().rposition(|&set| set > ring[pivot]).unwrap_or(pivot);
        ring.swap(pivot, larger);
        ring[pivot + 1..].reverse();
        orders.push(ring.clone());
    }
    orders
}

/// A set of states, by its number. Set `n` is state `n` alone, and the next is all states.
type Set = u32;

struct Builder {
    states: usize,
    neighbours: &'static [usize],
    symmetry: Symmetry,
    sets: Vec<Vec<u8>>,
    numbers: HashMap<Vec<u8>, Set>,
    variables: HashMap<String, Set>,
    transitions: Vec<([Set; 9], u8)>,
}

impl Builder {
    /// Equal sets share a number, so that a symmetry does not repeat a transition.
    fn number(&mut self, states: Vec<u8>) -> Set {
        *self.numbers.entry(states).or_insert_with_key(|states| {
            self.sets.push(states.clone());
            self.sets.len() as Set - 1
        })
    }

    fn set(&self, word: &str) -> Result<Set> {
        let state = word.parse().ok().filter(|&state: &Set| (state as usize) < self.states);
        self.variables.get(word).copied().or(state).ok_or_else(|| {
            let cause =
                format!("`{}` is neither a state nor a variable", shortened(word.as_bytes()));
            Error::advised(cause, "use a number below n_states, or define it first with `var`")
        })
    }

    fn define(&mut self, words: &[&str]) -> Result<()> {
        let [name, values @ ..] = words else { return Ok(()) };
        let (mut states, mut seen) = (Vec::new(), [false; 256]);
        for value in values {
            let set = &self.sets[self.set(value)? as usize];
            states.extend(
                set.iter()
                    .filter(|&&state| !std::mem::replace(&mut seen[usize::from(state)], true)),
            );
        }
        if states.is_empty() {
            return refuse("the variable has no states", "write it like `var a={0,1}`");
        }
        let set = self.number(states);
        self.variables.insert((*name).into(), set);
        Ok(())
    }

    fn add(&mut self, words: &[&str]) -> Result<()> {
        let len = self.neighbours.len() + 2;
        if words.len() != len {
            let cause = format!("a transition has {len} entries, and this has {}", words.len());
            return refuse(cause, "give the centre, its neighbours and the new state, with commas");
        }
        let mut sets: Vec<Set> = words.iter().map(|word| self.set(word)).collect::<Result<_>>()?;
        // A variable that appears twice is bound: it has one state in all its places.
        let is_bound = |word: &str| words.iter().filter(|&&other| other == word).count() > 1;
        let bound: BTreeMap<&str, Set> = zip(words, &sets)
            .filter(|(word, _)| is_bound(word))
            .map(|(&word, &set)| (word, set))
            .collect();
        if sets[len - 1] as usize >= self.states && !is_bound(words[len - 1]) {
            let cause = "the new state is a variable that no cell sets";
            return refuse(cause, "use a state, or a variable that is also among the cells");
        }
        let choices = bound
            .values()
            .fold(1, |all: usize, &set| all.saturating_mul(self.sets[set as usize].len()));
        for mut choice in 0..choices {
            for (name, &set) in &bound {
                let states = &self.sets[set as usize];
                let state = states[choice % states.len()].into();
                for (_, set) in zip(words, &mut sets).filter(|(word, _)| *word == name) {
                    *set = state;
                }
                choice /= states.len();
            }
            for image in self.symmetry.images(&sets[1..len - 1]) {
                let mut square = [self.states as Set; 9];
                square[C] = sets[0];
                for (&place, set) in zip(self.neighbours, image) {
                    square[place] = set;
                }
                alloc::push(&mut self.transitions, (square, sets[len - 1] as u8));
            }
            if choices.max(self.transitions.len()) > MOST_TRANSITIONS {
                let cause = format!("the table expands past {MOST_TRANSITIONS} transitions");
                return refuse(
                    cause,
                    "repeat fewer variables in a line, or give the rule as a @TREE",
                );
            }
        }
        Ok(())
    }

    fn finish(self) -> Table {
        let Builder { states, sets, transitions, .. } = self;
        let mut accepted = alloc::zeroed(transitions.len().div_ceil(64) * 9 * states);
        for (chunk, accepted) in zip(transitions.chunks(64), accepted.chunks_mut(9 * states)) {
            for (place, accepted) in accepted.chunks_mut(states).enumerate() {
                // Most transitions share a few large sets, and each is walked once.
                let mut users = BTreeMap::<Set, u64>::new();
                for (bit, (square, _)) in zip(0.., chunk) {
                    *users.entry(square[place]).or_default() |= 1 << bit;
                }
                for (set, users) in users {
                    for &state in &sets[set as usize] {
                        accepted[usize::from(state)] |= users;
                    }
                }
            }
        }
        Table { states, accepted, outputs: transitions.iter().map(|&(_, output)| output).collect() }
    }
}

pub fn read(mut section: Section<impl Read>) -> Result<Table> {
    let states = section.setting(("n_states", ':'), "2 to 256", |text| parse_states(text).ok())?;
    let names = "Moore, vonNeumann, hexagonal or oneDimensional";
    let neighbours = section.setting(("neighborhood", ':'), names, |name| match name {
        "Moore" => Some(MOORE),
        "vonNeumann" => Some(VON_NEUMANN),
        "hexagonal" => Some(HEXAGONAL),
        "oneDimensional" => Some(&[W, E][..]),
        _ => None,
    })?;
    let names = "none, permute, reflect_horizontal, or turns such as rotate4 and rotate4reflect";
    let symmetry = section
        .setting(("symmetries", ':'), names, |name| Symmetry::parse(name, neighbours.len()))?;
    let (sets, numbers, variables, transitions) = Default::default();
    let mut builder =
        Builder { states, neighbours, symmetry, sets, numbers, variables, transitions };
    let all = Vec::from_iter((0..states).map(|state| state as u8));
    for set in all.chunks(1).chain([&all[..]]) {
        _ = builder.number(set.to_vec());
    }

    while let Some(line) = section.next()? {
        let text = String::from_utf8_lossy(&line.text);
        let is_separator = |c: char| c.is_whitespace() || ",={}".contains(c);
        let words = Vec::from_iter(text.split(is_separator).filter(|word| !word.is_empty()));
        let added = match words[..] {
            ["var", ..] => builder.define(&words[1..]),
            // Commas may be left out between states of one digit.
            [digits] if states <= 10 => builder.add(&Vec::from_iter(digits.matches(|_| true))),
            _ => builder.add(&words),
        };
        added.map_err(|error| error.placed(line.number, &line.text, 0))?;
    }
    Ok(builder.finish())
}
