//! The size line.

use super::ReadOptions;
use super::style::indent_of;
use crate::lines::Line;
use crate::{Error, Hint};

/// The most numbers on a size line, with those that a problem adds after the size.
const MOST_NUMBERS: usize = 8;

/// The numbers above a grid.
#[derive(Clone, Debug)]
pub(crate) struct Size {
    /// A volume may have more than one.
    pub layers: u64,
    /// The rows of all the layers.
    pub rows: u64,
    pub cols: u64,
    pub is_width_first: bool,
    /// The numbers as they were written. One alone is a square's side.
    pub numbers: Vec<u64>,
    /// Its first line.
    pub line: Line,
}

impl Size {
    /// `N`, or two sides, or a volume's three, and any further numbers.
    pub fn new(numbers: &[u128], line: &Line, options: &ReadOptions) -> Result<Size, Error> {
        let numbers: Result<Vec<u64>, _> = numbers.iter().map(|&n| u64::try_from(n)).collect();
        let numbers = numbers.map_err(|_| {
            let cause = "a number in the size line is too large";
            line.fault(0, cause, format!("write numbers up to {}", u64::MAX))
        })?;
        let is_width_first = options.width_first;
        let [layers, rows, cols] = match numbers[..] {
            [cols, rows, layers, ..] if options.is_volume && is_width_first => [layers, rows, cols],
            [layers, rows, cols, ..] if options.is_volume => [layers, rows, cols],
            [cols, rows, ..] if is_width_first => [1, rows, cols],
            [rows, cols, ..] => [1, rows, cols],
            _ => [1, numbers[0], numbers[0]],
        };
        let rows = rows.saturating_mul(layers);
        Ok(Size { layers, rows, cols, is_width_first, numbers, line: line.clone() })
    }

    pub fn fault(&self, cause: String, fix: impl Into<Hint>) -> Error {
        self.line.fault(indent_of(&self.line.text), cause, fix)
    }
}

pub(crate) fn integer(word: &[u8]) -> Option<u128> {
    let digit = |number: u128, &byte: &u8| {
        byte.is_ascii_digit()
            .then(|| number.saturating_mul(10).saturating_add((byte - b'0').into()))
    };
    if word.is_empty() { None } else { word.iter().try_fold(0, digit) }
}

/// The numbers on a line that has a few of them and nothing else.
pub(crate) fn integers(text: &[u8]) -> Option<Vec<u128>> {
    let text = std::str::from_utf8(text).ok()?.trim().trim_end_matches([',', ';', '\t']);
    let is_digit = |c: char| c.is_ascii_digit();
    if !text.starts_with(is_digit) || !text.ends_with(is_digit) {
        return None;
    }
    let words = text.split([' ', '\t', ',', ';', 'x', 'X', '×']).filter(|word| !word.is_empty());
    let numbers: Vec<u128> =
        words.take(MOST_NUMBERS + 1).map(|word| integer(word.as_bytes())).collect::<Option<_>>()?;
    (numbers.len() <= MOST_NUMBERS).then_some(numbers)
}
