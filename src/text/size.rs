//! The size line.

use super::lines::Line;
use crate::{Error, TextError};

/// The numbers above a grid.
#[derive(Clone, Debug)]
pub(super) struct Size {
    pub rows: u64,
    pub cols: u64,
    pub seconds: Option<u64>,
    /// How many numbers were written.
    pub numbers: usize,
    /// Its first line.
    pub line: Line,
}

impl Size {
    /// `N`, `ROWS COLS` or `ROWS COLS SECONDS`.
    pub fn new(numbers: &[u128], line: &Line) -> Result<Size, Error> {
        let number = |index: usize| {
            u64::try_from(numbers[index.min(numbers.len() - 1)]).map_err(|_| {
                let fix = format!("write numbers up to {}", u64::MAX);
                TextError::at(
                    line.number,
                    &line.text,
                    0,
                    "a number in the size line is too large",
                    fix,
                )
            })
        };
        Ok(Size {
            rows: number(0)?,
            cols: number(1)?,
            seconds: (numbers.len() > 2).then(|| number(2)).transpose()?,
            numbers: numbers.len(),
            line: line.clone(),
        })
    }

    pub fn fault(&self, cause: String, fix: impl Into<String>) -> Error {
        let indent = self.line.text.len() - self.line.text.trim_ascii_start().len();
        TextError::at(self.line.number, &self.line.text, indent, cause, fix)
    }
}

pub(super) fn integer(word: &[u8]) -> Option<u128> {
    let digit = |number: u128, &byte: &u8| {
        byte.is_ascii_digit()
            .then(|| number.saturating_mul(10).saturating_add((byte - b'0').into()))
    };
    if word.is_empty() { None } else { word.iter().try_fold(0, digit) }
}

/// The numbers on a line that has one to three of them and nothing else.
pub(super) fn integers(text: &[u8]) -> Option<Vec<u128>> {
    let text = std::str::from_utf8(text).ok()?.trim().trim_end_matches([',', ';', '\t']);
    let is_digit = |c: char| c.is_ascii_digit();
    if !text.starts_with(is_digit) || !text.ends_with(is_digit) {
        return None;
    }
    let words = text.split([' ', '\t', ',', ';', 'x', 'X', '×']).filter(|word| !word.is_empty());
    let numbers: Vec<u128> =
        words.take(4).map(|word| integer(word.as_bytes())).collect::<Option<_>>()?;
    (numbers.len() <= 3).then_some(numbers)
}
