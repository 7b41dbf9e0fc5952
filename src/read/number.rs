//! Numbers as files spell them, and tests on them.

use crate::grid::EXACT_BELOW;
use crate::lines::Line;
use crate::{Error, Result, Value};
use std::cmp::Ordering;
use std::ops::Bound::{self, Excluded, Included, Unbounded};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(Value),
    /// A fraction, or a value too large to be exact. NaN stands for a missing value.
    Real(f64),
}

impl Number {
    pub const MISSING: Number = Number::Real(f64::NAN);

    /// Reads an integer, a decimal, a boolean, or a word for a missing value.
    #[inline]
    pub fn parse(word: &[u8]) -> Option<Number> {
        match Number::of_digits(word) {
            Some(value) => Some(Number::Integer(value.into())),
            None => Number::parse_rest(str::from_utf8(word).ok()?),
        }
    }

    /// Reads up to 18 digits, and nothing else.
    #[inline(always)]
    pub fn of_digits(word: &[u8]) -> Option<u64> {
        let push = |value, &digit: &u8| {
            digit.is_ascii_digit().then(|| 10 * value + u64::from(digit - b'0'))
        };
        (1..=18).contains(&word.len()).then(|| word.iter().try_fold(0, push))?
    }

    fn parse_rest(word: &str) -> Option<Number> {
        let is = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
        let integer = || word.parse().ok().map(Number::Integer);
        if let Some(number) = integer().or_else(|| word.parse().ok().map(Number::of_real)) {
            Some(number)
        } else if is(&["true", "false"]) {
            Some(Number::Integer(is(&["true"]).into()))
        } else {
            is(&["na", "n/a", "#n/a", "<na>", "null", "none"]).then_some(Number::MISSING)
        }
    }

    /// `1.0` is the integer 1.
    #[inline]
    pub fn of_real(real: f64) -> Number {
        match real as i64 {
            whole if whole as f64 == real && real.abs() < EXACT_BELOW => {
                Number::Integer(whole.into())
            }
            _ => Number::Real(real),
        }
    }

    pub fn as_real(self) -> f64 {
        match self {
            Number::Integer(integer) => integer as f64,
            Number::Real(real) => real,
        }
    }

    #[inline]
    pub fn is_missing(self) -> bool {
        matches!(self, Number::Real(real) if real.is_nan())
    }

    /// Whether it is an integer that a cell of 64 bits can hold.
    #[inline]
    pub fn is_storable(self) -> bool {
        const STORABLE: std::ops::RangeInclusive<Value> = i64::MIN as Value..=u64::MAX as Value;
        matches!(self, Number::Integer(value) if STORABLE.contains(&value))
    }

    #[inline]
    fn compare(self, other: Number) -> Option<Ordering> {
        match (self, other) {
            (Number::Integer(a), Number::Integer(b)) => Some(a.cmp(&b)),
            _ => self.as_real().partial_cmp(&other.as_real()),
        }
    }
}

/// A run of digits, of any length. One that is too large gives the largest number.
pub fn integer(word: &[u8]) -> Option<u128> {
    let digit = |number: u128, &byte: &u8| {
        byte.is_ascii_digit()
            .then(|| number.saturating_mul(10).saturating_add((byte - b'0').into()))
    };
    if word.is_empty() { None } else { word.iter().try_fold(0, digit) }
}

/// The number of rows or columns that a word in this line of a header gives.
pub fn side(word: &[u8], line: &Line) -> Result<u64> {
    match integer(word).map(u64::try_from) {
        Some(Ok(side @ 1..)) => Ok(side),
        _ => Err(line.fault(0, "this is not a size", "write a whole number from 1")),
    }
}

/// A test of a number: `>127`, `<=3`, `=5`, `!=9`, `1..5`, which leaves out 5, or `1..=5`.
/// A missing value, or NaN, passes none.
///
/// ```
/// use masume::read::{self, Options};
///
/// let options = Options::new().where_("0.5..0.9".parse()?);
/// let grid = read::open(&b"0.2, 0.5, 0.9, nan"[..], &options)?.into_grid()?;
/// assert_eq!(grid.marks(None).cells(), [0, 1, 0, 0]);
/// # Ok::<(), masume::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    low: Bound<Number>,
    high: Bound<Number>,
    negated: bool,
}

impl Test {
    #[inline]
    pub(super) fn holds(&self, number: Number) -> bool {
        let is_within = |bound, side| match bound {
            Included(limit) => number.compare(limit) != Some(Ordering::reverse(side)),
            Excluded(limit) => number.compare(limit) == Some(side),
            Unbounded => true,
        };
        let is_inside =
            is_within(self.low, Ordering::Greater) && is_within(self.high, Ordering::Less);
        is_inside != self.negated && !number.is_missing()
    }

    pub(super) fn limits(self) -> impl Iterator<Item = Number> {
        [self.low, self.high].into_iter().filter_map(|bound| match bound {
            Included(limit) | Excluded(limit) => Some(limit),
            Unbounded => None,
        })
    }

    /// The test with its limits rounded as the cells were, so that `=0.1` finds a 32-bit 0.1.
    pub(super) fn rounded(self, round: impl Fn(f64) -> f64) -> Test {
        let round = |limit| match limit {
            Number::Real(real) => Number::Real(round(real)),
            integer => integer,
        };
        Test { low: self.low.map(round), high: self.high.map(round), ..self }
    }
}

impl std::str::FromStr for Test {
    type Err = Error;

    fn from_str(text: &str) -> Result<Test> {
        parse_test(&text.replace(' ', "")).ok_or_else(|| {
            Error::invalid("a test is like >127, <=3, =5, !=9, or 1..5, which leaves out 5")
        })
    }
}

fn parse_test(text: &str) -> Option<Test> {
    let number = |text: &str| Number::parse(text.as_bytes()).filter(|n| !n.as_real().is_nan());
    let (operator, operand) = text.split_at(text.find(|c| !"<>=!".contains(c))?);
    let (low, high) = match (operator, operand.split_once("..")) {
        ("", Some((low, high))) if !high.starts_with('.') => match high.strip_prefix('=') {
            Some(high) => (Included(number(low)?), Included(number(high)?)),
            None => (Included(number(low)?), Excluded(number(high)?)),
        },
        (">", _) => (Excluded(number(operand)?), Unbounded),
        (">=", _) => (Included(number(operand)?), Unbounded),
        ("<", _) => (Unbounded, Excluded(number(operand)?)),
        ("<=", _) => (Unbounded, Included(number(operand)?)),
        ("=" | "==" | "!=", _) => (Included(number(operand)?), Included(number(operand)?)),
        _ => return None,
    };
    Some(Test { low, high, negated: operator == "!=" })
}

/// The numbers that stand for missing cells. It parses from a list with commas, which may be empty.
#[derive(Clone, Debug, PartialEq)]
pub struct MissingValues(pub(super) Vec<Number>);

impl std::str::FromStr for MissingValues {
    type Err = Error;

    fn from_str(text: &str) -> Result<MissingValues> {
        let words = text.trim().split_terminator(',');
        let numbers: Option<_> = words.map(|word| Number::parse(word.trim().as_bytes())).collect();
        numbers
            .map(MissingValues)
            .ok_or_else(|| Error::invalid("give numbers with commas, as in -9999,0"))
    }
}
