//! Rules of birth and survival.

use crate::error::shortened;
use crate::{Error, Result};
use std::fmt;

/// The numbers of live neighbours at which a cell is born, and at which it survives.
///
/// It parses from `B3/S23`, `b3s23`, `S23/B3`, and the older `23/3` with survival first.
///
/// ```
/// use masume::life::Rule;
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::CONWAY);
/// assert_eq!("s/b2".parse::<Rule>()?.to_string(), "B2/S");
/// assert!("B2/S/C3".parse::<Rule>().is_err());
/// # Ok::<(), masume::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// The counts for birth, and for survival. Bit `n` stands for `n` live neighbours.
    sets: [u16; 2],
}

impl Rule {
    /// Conway's Game of Life, `B3/S23`.
    pub const CONWAY: Rule = Rule { sets: [1 << 3, 1 << 2 | 1 << 3] };

    /// Whether a cell is alive in the next generation.
    pub fn next(self, alive: bool, neighbours: u32) -> bool {
        neighbours <= 8 && self.sets[usize::from(alive)] >> neighbours & 1 == 1
    }

    /// As [`Rule::next`], from the live cells of the whole 3×3 square. It vectorises.
    #[inline(always)]
    pub(crate) fn next_by_total(self, alive: bool, total: u8) -> bool {
        (if alive { self.sets[1] << 1 } else { self.sets[0] }) >> (total % 16) & 1 == 1
    }

    pub(crate) fn from_fn(next: impl Fn(bool, u32) -> bool) -> Rule {
        Rule {
            sets: [false, true].map(|alive| (0..=8).map(|n| u16::from(next(alive, n)) << n).sum()),
        }
    }
}

fn digits(text: &str) -> Option<u16> {
    text.chars().try_fold(0, |set, digit| Some(set | 1 << digit.to_digit(9)?))
}

fn parse(text: &str) -> Option<Rule> {
    if matches!(text, "life" | "conway") {
        return Some(Rule::CONWAY);
    }
    let (first, second) =
        text.split_once(['/', '_']).or_else(|| text.split_at_checked(text.rfind(['b', 's'])?))?;
    let (birth, survival) = match (first.split_at_checked(1), second.split_at_checked(1)) {
        (Some(("b", birth)), Some(("s", survival)))
        | (Some(("s", survival)), Some(("b", birth))) => (birth, survival),
        _ => (second, first),
    };
    Some(Rule { sets: [digits(birth)?, digits(survival)?] })
}

impl std::str::FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rule> {
        let plain = text.replace([' ', '\t'], "").to_ascii_lowercase();
        parse(&plain).ok_or_else(|| {
            let shown = shortened(text.as_bytes());
            Error::invalid(format!("`{shown}` is not a rule like B3/S23, with digits from 0 to 8"))
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |alive| {
            (0..=8).filter(|&n| self.next(alive, n)).map(|n| n.to_string()).collect::<String>()
        };
        write!(f, "B{}/S{}", digits(false), digits(true))
    }
}
