//! Larger than Life: births and survivals by the count in a wide neighbourhood.

use super::{AnyRule, Family, generations};
use crate::count::{self, Count, Neighbourhood, Shape};
use crate::cpu::{self, vectorised};
use crate::{Edge, Error, Grid, GridView, Result};
use std::iter::zip;
use std::ops::RangeInclusive;

const WIDEST: u32 = 500;

#[derive(Debug)]
pub struct Larger {
    pub neighbourhood: Neighbourhood,
    pub birth: RangeInclusive<u32>,
    pub survival: RangeInclusive<u32>,
    pub states: usize,
}

/// `R5,C0,M1,S34..58,B34..45,NM`, or Evans's `5,34,45,34,58` with the births first.
pub fn parse(text: &str) -> Option<Result<AnyRule>> {
    let words = Vec::from_iter(text.split(','));
    let radius = words[0].strip_prefix('r').unwrap_or(words[0]).parse::<u64>();
    (words.len() > 1 && radius.is_ok()).then(|| {
        let rule = match words[..] {
            [r, b0, b1, s0, s1] => build(&[
                &format!("r{r}"),
                "c0",
                "m1",
                &format!("s{s0}..{s1}"),
                &format!("b{b0}..{b1}"),
                "nm",
            ]),
            _ => build(&words),
        };
        rule.ok_or_else(|| {
            Error::Invalid(format!(
                "a Larger than Life rule is like R5,C0,M1,S34..58,B34..45,NM, with a radius from 1 to {WIDEST}, at most 256 states, and NM, NN or NC"
            ))
        })
    })
}

fn build(words: &[&str]) -> Option<AnyRule> {
    let [radius, states, middle, survival, birth, shape] = *words else { return None };
    let number = |word: &str, letter, most: u32| {
        word.strip_prefix(letter)?.parse().ok().filter(|&number: &u32| number <= most)
    };
    let range = |word: &str, letter| {
        let (least, most) = word.strip_prefix(letter)?.split_once("..")?;
        Some(least.parse().ok()?..=most.parse().ok()?).filter(|range| !range.is_empty())
    };
    let radius = number(radius, 'r', WIDEST).filter(|&radius| radius > 0)?;
    let neighbourhood = match shape {
        "nm" => Neighbourhood::new(Shape::Square, radius).ok()?,
        "nn" => Neighbourhood::new(Shape::Diamond, radius).ok()?,
        "nc" => Neighbourhood::new(Shape::Disc, radius).ok()?.with_half_a_cell_more(),
        _ => return None,
    };
    let rule = Larger {
        neighbourhood: neighbourhood.with_self(number(middle, 'm', 1)? == 1),
        birth: range(birth, 'b')?,
        survival: range(survival, 's')?,
        states: number(states, 'c', 256)?.max(2) as usize,
    };
    Some(AnyRule::new(words.join(",").to_ascii_uppercase(), Family::Larger(rule)))
}

impl Larger {
    /// Steps the cells of `old` that are a radius or more from its edge.
    pub fn step(&self, old: GridView<'_, u8>, new: &mut Grid<u8>) -> Result<()> {
        match self.neighbourhood.count_bytes() {
            1 => self.step_with::<u8>(old, new),
            2 => self.step_with::<u16>(old, new),
            _ => self.step_with::<u32>(old, new),
        }
    }

    fn step_with<T: Count>(&self, old: GridView<'_, u8>, new: &mut Grid<u8>) -> Result<()> {
        let alive = (self.states > 2).then(|| old.to_grid().map(|&state| u8::from(state == 1)));
        let marks = alive.as_ref().map_or(old, Grid::view);
        let counts = count::around::<T>(marks, self.neighbourhood, Edge::Bounded)?;
        let (radius, cols, states) =
            (self.neighbourhood.radius() as usize, new.cols(), self.states);
        let [birth, survival] =
            [&self.birth, &self.survival].map(|range| range.clone().into_inner());
        vectorised!(cpu::level(), _ => for (row, new) in zip(radius.., new.cells_mut().chunks_mut(cols)) {
            for (new, (&state, &count)) in zip(new, zip(&old.row(row)[radius..], &counts.row(row)[radius..])) {
                let ((least, most), count) = (if state == 0 { birth } else { survival }, count.into() as u32);
                *new = generations::next(state, (least <= count) & (count <= most), states);
            }
        });
        Ok(())
    }
}
