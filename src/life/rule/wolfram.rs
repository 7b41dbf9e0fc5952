//! Wolfram's elementary rules, such as `W110`. Each row grows from the row above, and stays.

use super::AnyRule;
use super::compass::{N, NE, NW};
use super::map::{CENTRE, Map};
use crate::{Error, Result};

pub fn parse(text: &str) -> Option<Result<AnyRule>> {
    let number: u64 = text.strip_prefix('w')?.parse().ok()?;
    if number > 254 || number % 2 == 1 {
        let cause =
            "a Wolfram rule has an even number from 0 to 254, since an odd one fills the plane";
        return Some(Err(Error::invalid(cause)));
    }
    let above =
        |cells: usize| [NW, N, NE].iter().fold(0, |bits, place| 2 * bits + (cells >> place & 1));
    let map = Map::from_fn(|cells| cells & CENTRE != 0 || number >> above(cells) & 1 == 1);
    Some(Ok(AnyRule::of_map(format!("W{number}"), map, 2)))
}
