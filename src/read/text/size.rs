//! The size line.

use crate::error::counted;
use crate::hint::hint;
use crate::lines::Line;
use crate::read::number::integer;
use crate::read::{Alphabet, Header, Options};
use crate::{Error, Hint, Setting};

/// The most numbers on a size line, with those that a problem adds after the size.
const MOST_NUMBERS: usize = 8;

/// The numbers above a grid.
#[derive(Clone, Debug)]
pub struct Size {
    /// A volume may have more than one.
    pub layers: u64,
    /// The rows of all the layers.
    pub rows: u64,
    pub cols: u64,
    /// The third number, for `bomber`.
    pub seconds: Option<u64>,
    /// The numbers as they were written. One alone is a square's side.
    pub numbers: Vec<u128>,
    /// Its first line.
    pub line: Line,
}

impl Size {
    /// `N`, or two sides, or a volume's three, and any further numbers.
    pub fn new(numbers: &[u128], line: &Line, options: &Options) -> Size {
        let is_width_first = options.header == Some(Header::WidthFirst);
        let sides = match *numbers {
            [cols, rows, layers, ..] if options.volume && is_width_first => [layers, rows, cols],
            [layers, rows, cols, ..] if options.volume => [layers, rows, cols],
            [cols, rows, ..] if is_width_first => [1, rows, cols],
            [rows, cols, ..] => [1, rows, cols],
            _ => [1, numbers[0], numbers[0]],
        };
        let [layers, rows, cols] = sides.map(|side| u64::try_from(side).unwrap_or(u64::MAX));
        let rows = rows.saturating_mul(layers);
        let has_seconds = options.alphabet == Alphabet::Bombs;
        let seconds = numbers.get(2).filter(|_| has_seconds).map(|&seconds| seconds as u64);
        Size { layers, rows, cols, seconds, numbers: numbers.to_vec(), line: line.clone() }
    }

    pub fn error(&self, cause: impl Into<String>, fix: impl Into<Hint>) -> Error {
        self.line.fault(self.line.text.len() - self.line.text.trim_ascii_start().len(), cause, fix)
    }

    /// The error for a grid that has been `found` to be otherwise.
    pub fn mismatch(&self, found: &str) -> Error {
        let size = match self.layers {
            0 | 1 => shape(self.rows, self.cols),
            layers => format!("{layers} layers of {}", shape(self.rows / layers, self.cols)),
        };
        let cause = format!("the size line says {size}, but {found}");
        self.error(cause, "correct the size line, or the rows")
    }

    /// The error for a first line that is either this size or a row.
    pub fn or_a_row(&self, what: &str, setting: Setting) -> Error {
        let cause = format!("this could be {what}, or the first row's cells");
        let as_cells = Setting::with("header", "no");
        self.error(cause, hint!["pass ", setting, " if it is no row, or ", as_cells, " for cells"])
    }
}

pub fn shape(rows: u64, cols: u64) -> String {
    format!("{} of {}", counted(rows, "row"), counted(cols, "cell"))
}

/// The numbers on a line that has a few of them and nothing else.
pub fn integers(text: &[u8]) -> Option<Vec<u128>> {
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
