//! A whole grid as the reader of a form gives it, and what the options then make of it.

use super::alphabet::{Alphabet, describe_character};
use super::number::Number;
use super::options::Options;
use crate::error::{counted, refuse};
use crate::hint::hint;
use crate::{AnyGrid, BitGrid, Error, Form, Hint, Kind, Position, Result};

/// If its cells are numbers, `missing` and `where` have been applied to them. Digits are still characters.
pub(crate) struct Loaded {
    pub grid: AnyGrid<'static>,
    /// Where each character first stands, if the form has lines.
    pub places: Vec<(u8, Position)>,
    /// Whether nothing stood between its characters.
    pub is_side_by_side: bool,
    pub notes: Vec<Hint>,
    pub seconds: Option<u64>,
}

impl From<AnyGrid<'static>> for Loaded {
    fn from(grid: AnyGrid<'static>) -> Loaded {
        Loaded {
            grid,
            places: Vec::new(),
            is_side_by_side: false,
            notes: Vec::new(),
            seconds: None,
        }
    }
}

impl Loaded {
    /// Makes it a volume, if there is a `stack` of layers and the rows in each.
    pub fn stacked(mut self, stack: Option<[usize; 2]>) -> Loaded {
        self.grid.meaning.frame.stack = stack;
        self
    }

    /// Makes integers of digits, puts other characters through the alphabet, and counts the missing cells.
    pub fn finish(mut self, options: &Options) -> Result<Loaded> {
        if options.volume && !self.grid.is_volume() {
            self.grid.meaning.frame.stack = Some([1, self.grid.rows()]);
        }
        match options.alphabet {
            Alphabet::Bombs => self.grid.check_flat("bomber")?,
            Alphabet::Blocks if self.grid.kind() != Kind::Characters => {
                let cause = "this is a grid of numbers, not a board";
                return refuse(cause, "give rows of `o`, `x` and `.`");
            }
            Alphabet::Blocks => self.grid.check_flat("blocks")?,
            _ => {}
        }
        if let Some(setting) = options.setting_for_numbers() {
            let takes_dots = options.form == Some(Form::Digits);
            let read = |cell: u8| {
                (cell.is_ascii_digit() || takes_dots && cell == b'.').then_some(cell.max(b'0'))
            };
            self.translate(read, |cell| {
                let cause = format!("{} is not a digit", describe_character(&[cell]));
                Error::advised(cause, hint!["leave out ", setting, ", which is for numbers"])
            })?;
        }
        if self.grid.kind() == Kind::Characters && options.alphabet != Alphabet::Blocks {
            self.grid = self.grid.with_digits_as_integers(self.is_side_by_side);
            if self.grid.kind() != Kind::Characters {
                self.grid = screened_digits(self.grid, options)?;
            }
        }
        if !options.alphabet.is_any() {
            self.translate(
                |cell| options.alphabet.read(cell),
                |cell| options.alphabet.refusal(&[cell]),
            )?;
        }
        if let missing @ 1.. = self.grid.missing().map_or(0, BitGrid::population) {
            self.notes.push(format!("found {}", counted(missing, "missing cell")).into());
        }
        Ok(self)
    }

    /// Puts each character through `read`, and fails at the first that it refuses.
    fn translate(
        &mut self,
        read: impl Fn(u8) -> Option<u8>,
        refusal: impl Fn(u8) -> Error,
    ) -> Result<()> {
        let Some(text) = self.grid.characters() else { return Ok(()) };
        let table: [u8; 256] = std::array::from_fn(|cell| read(cell as u8).unwrap_or(0));
        let mut translated = text.to_grid();
        for cell in translated.cells_mut() {
            *cell = table[usize::from(*cell)];
        }
        if let Some(missing) = self.grid.missing() {
            missing.fill(translated.cells_mut(), b'.');
        }
        if let Some(at) = memchr::memchr(0, translated.cells()) {
            let cell = text.cells()[at];
            let error = refusal(cell);
            return Err(match self.places.iter().find(|place| place.0 == cell) {
                Some((_, place)) => error.with_position(place.clone()),
                None => {
                    let fix = error.hint().cloned().unwrap_or_default();
                    self.grid.frame().fault(at, text.cols(), error.cause(), fix)
                }
            });
        }
        self.grid = self.grid.with_cells(Kind::Characters, translated.into_cells());
        Ok(())
    }
}

/// Applies `missing` and `where` to integers that were digits.
fn screened_digits(mut grid: AnyGrid<'static>, options: &Options) -> Result<AnyGrid<'static>> {
    let those = |holds: &dyn Fn(Number) -> bool| {
        Vec::from_iter((0..=9).filter(|&digit| holds(Number::Integer(digit))))
    };
    if let Some(values) = &options.missing {
        let named = grid.bits(&those(&|digit| values.0.contains(&digit)));
        let missing = grid.missing().into_iter().fold(named, BitGrid::union);
        grid = grid.with_missing(missing)?;
    }
    if let Some(test) = options.test {
        let marks = grid.marks(Some(&those(&|digit| test.holds(digit))));
        grid = grid.with_cells(Kind::Unsigned, marks.into_cells());
    }
    Ok(grid)
}
