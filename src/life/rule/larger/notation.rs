//! The three spellings: HROT's `R5,C2,S33-57,B34-45`, the older `R5,C0,M1,S34..58,B34..45,NM`, and
//! Evans's `5,34,45,34,58` with the births first.

use super::Larger;
use super::counts::Counts;
use super::near::{Near, hex_digits};
use crate::{Error, Result};
use std::ops::RangeInclusive;

const WIDEST: u32 = 500;

/// The rule with its name, if the text has one of these spellings.
pub fn parse(text: &str) -> Option<Result<(String, Larger)>> {
    let words = Vec::from_iter(text.split(','));
    let radius = words[0].strip_prefix('r').unwrap_or(words[0]).parse::<u64>();
    (words.len() > 1 && radius.is_ok()).then(|| match words[..] {
        [r, b0, b1, s0, s1] if !r.starts_with('r') => {
            build(&format!("r{r},c0,m1,s{s0}..{s1},b{b0}..{b1},nm"))
        }
        _ => build(text),
    })
}

struct Fields<'a> {
    radius: u32,
    states: usize,
    has_self: bool,
    survival: Counts,
    birth: Counts,
    /// What follows the `N`.
    near: &'a str,
}

/// `3`, `2-5` or `2..5`.
fn range(word: &str) -> Option<RangeInclusive<i64>> {
    let (least, most) = word.split_once("..").or(word.split_once('-')).unwrap_or((word, word));
    let count = |text: &str| text.parse::<u32>().ok().map(i64::from);
    Some(count(least)?..=count(most)?).filter(|range| !range.is_empty())
}

fn counts(list: &str) -> Option<Counts> {
    list.split_terminator(',').map(range).collect::<Option<_>>().map(Counts::new)
}

fn fields(text: &str) -> Option<Fields<'_>> {
    let number = |text: &str, most: u32| text.parse().ok().filter(|&number| number <= most);
    let (text, near) = text.split_once(",n").unwrap_or((text, "m"));
    let (text, birth) = text.split_once(",b")?;
    let (text, survival) = text.split_once(",s")?;
    let (text, middle) = text.split_once(",m").unwrap_or((text, "0"));
    let (radius, states) = text.strip_prefix('r')?.split_once(",c")?;
    Some(Fields {
        radius: number(radius, WIDEST).filter(|&radius| radius > 0)?,
        states: number(states, 256)?.max(2) as usize,
        has_self: number(middle, 1)? == 1,
        survival: counts(survival)?,
        birth: counts(birth)?,
        near,
    })
}

/// A digit for each state. They may follow only a weighted neighbourhood.
fn state_weights(text: &str, near: &str, states: usize) -> Result<Vec<u8>> {
    let refuse = |cause: &str| Err(Error::invalid(cause));
    if !near.starts_with('w') {
        return refuse("only an NW neighbourhood has weights for its states");
    }
    if text.ends_with('l') {
        return Err(super::near::triangular());
    }
    // The letter for the grid may come after either list of weights.
    match hex_digits(text.strip_suffix('h').unwrap_or(text)) {
        Some(weights) if weights.len() == states && weights[0] == 0 => Ok(weights),
        Some(weights) if weights.len() == states => {
            refuse("this rule gives dead cells a weight, which masume does not run")
        }
        _ => refuse(&format!("the weights of {states} states are {states} hexadecimal digits")),
    }
}

fn build(text: &str) -> Result<(String, Larger)> {
    let Fields { radius, states, has_self, survival, birth, near } = fields(text).ok_or_else(|| {
        Error::invalid(format!(
            "a Larger than Life rule is like R5,C2,S33-57,B34-45 or R5,C0,M1,S34..58,B34..45,NM, in that order, with a radius from 1 to {WIDEST}, at most 256 states, and ranges from low to high"
        ))
    })?;
    let (near, weights) = match near.split_once(',') {
        Some((near, weights)) => (near, Some(state_weights(weights, near, states)?)),
        None => (near, None),
    };
    let (near, survival) = match Near::parse(near, radius, has_self)? {
        // A window is counted fastest with its middle cell, which adds 1 where the cell is alive.
        Near::Window(window) if !has_self => {
            (Near::Window(window.with_self(true)), survival.one_higher())
        }
        near => (near, survival),
    };
    Ok((name(text), Larger { near, weights, birth, survival, states }))
}

/// Golly writes hexadecimal digits in lower case, and all else in capitals.
fn name(text: &str) -> String {
    let digits = text.find(",nw").or(text.find(",n@")).map_or(text.len(), |at| at + 3);
    text[..digits].to_ascii_uppercase() + &text[digits..].replace('h', "H")
}
