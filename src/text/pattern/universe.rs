//! Golly's suffix on a rule, which gives the shape of the world.

use crate::life::Rule;
use crate::{Edge, Error, Result};

/// Where a pattern lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Universe {
    /// A plane that grows as needed.
    Open,
    /// A grid of the size that the pattern's file gives.
    Framed(Edge),
    /// A grid of this size, with the pattern in its middle.
    Sized {
        /// What lies beyond it.
        edge: Edge,
        /// Its height.
        rows: u64,
        /// Its width.
        cols: u64,
    },
}

impl Universe {
    /// A grid with this edge, of the size that `bounds` gives, or else of the pattern's own.
    pub fn finite(edge: Edge, bounds: Option<Universe>) -> Universe {
        match bounds {
            Some(Universe::Sized { rows, cols, .. }) => Universe::Sized { edge, rows, cols },
            _ => Universe::Framed(edge),
        }
    }
}

/// Reads a rule with optional bounds: `B3/S23`, `B3/S23:T40,30` for a torus 40 wide and 30 high,
/// or `B3/S23:P40,30` for a bounded grid.
///
/// # Errors
/// For any other rule or topology, which the message names if it is a known one.
pub fn parse_rule(text: &str) -> Result<(Rule, Option<Universe>)> {
    let (rule, bounds) = split(text);
    Ok((rule.parse()?, bounds.map(parse_bounds).transpose()?))
}

pub(super) fn split(text: &str) -> (&str, Option<&str>) {
    text.split_once(':').map_or((text, None), |(rule, bounds)| (rule, Some(bounds)))
}

pub(super) fn parse_bounds(text: &str) -> Result<Universe> {
    let lacks = |what: &str| {
        Err(Error::Invalid(format!("the bounds are {what}, which masume does not run")))
    };
    let malformed = || Error::Invalid("the bounds are not like :T40,30 or :P40,30".into());
    let text = text.replace(' ', "").to_ascii_uppercase();
    let (kind, size) = text.split_at_checked(1).ok_or_else(malformed)?;
    let edge = match kind {
        "T" if size.contains(['+', '-']) => return lacks("a shifted torus"),
        "T" => Edge::Wrap,
        "P" => Edge::Bounded,
        "K" => return lacks("a Klein bottle"),
        "C" => return lacks("a cross-surface"),
        "S" => return lacks("a sphere"),
        _ => return Err(malformed()),
    };
    let (cols, rows) = size.split_once(',').unwrap_or((size, size));
    match (rows.parse().map_err(|_| malformed())?, cols.parse().map_err(|_| malformed())?) {
        (0, 0) => Ok(Universe::Open),
        (0, _) | (_, 0) => lacks("an infinite strip or tube"),
        (rows, cols) => Ok(Universe::Sized { edge, rows, cols }),
    }
}
