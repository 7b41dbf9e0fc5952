//! Conversions between characters, integers and floats.

use super::{AnyGrid, Cell, Cells, Kind, each_width, narrowest, owned_mut};
use crate::error::refuse;
use crate::hint::hint;
use crate::{Hint, Result, Setting, alloc};
use std::iter::zip;

/// From here on, not every integer is a float, so equal floats may stand for different ones.
pub(crate) const EXACT_BELOW: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// The advice for a number that cannot be an integer cell.
pub(crate) fn give_a_test() -> Hint {
    hint!["say which cells are marks with ", Setting::named("where"), " and a test such as '>0.5'"]
}

impl<'a> AnyGrid<'a> {
    /// A grid of this shape and meaning, with other cells.
    pub(crate) fn with_cells(
        &self,
        kind: Kind,
        cells: impl Into<Cells<'static>>,
    ) -> AnyGrid<'static> {
        let grid = AnyGrid::new(self.rows(), self.cols(), kind, cells);
        let mut grid = grid.expect("there is a cell for each of this grid's");
        grid.meaning = self.meaning.clone();
        grid.set_missing(self.shared_missing().cloned());
        grid
    }

    /// The same grid as numbers. Among characters, a digit is its number and `.` is 0.
    ///
    /// # Errors
    /// At any other character.
    pub fn numbers(&self) -> Result<AnyGrid<'_>> {
        let Some(text) = self.characters() else { return Ok(self.borrowed()) };
        let is_foreign = |cell: &u8| !matches!(cell, b'.' | b'0'..=b'9');
        if let Some(at) = text.cells().iter().position(is_foreign) {
            let cause = format!("`{}` is not a number", char::from(text.cells()[at]));
            return Err(self.frame().fault(at, self.cols(), &cause, "give digits or numbers"));
        }
        let digits = alloc::collect(text.cells().iter().map(|cell| cell.saturating_sub(b'0')));
        Ok(self.with_cells(Kind::Unsigned, digits))
    }

    /// Makes a grid of characters one of integers, if each cell is a digit or missing. They are
    /// printed as they came: `side_by_side`, or with spaces.
    #[must_use]
    pub fn with_digits_as_integers(mut self, side_by_side: bool) -> AnyGrid<'a> {
        let Some(text) = self.characters().filter(|text| !text.cells().is_empty()) else {
            return self;
        };
        let mut allowed = self.missing().map_or(0, |missing| missing.population());
        // Most texts show in their first piece that they have other characters.
        for piece in text.cells().chunks(128) {
            // Counting in a byte vectorises well.
            let others = piece
                .iter()
                .fold(0u8, |others, cell| others.wrapping_add((!cell.is_ascii_digit()).into()));
            let Some(left) = allowed.checked_sub(others.into()) else { return self };
            allowed = left;
        }
        if let Cells::U8(cells) = &mut self.cells {
            for cell in owned_mut(cells) {
                *cell = cell.saturating_sub(b'0');
            }
        }
        self.kind = Kind::Unsigned;
        self.meaning.is_side_by_side = side_by_side;
        self
    }

    /// The same grid as characters, if it has them already or each of its integers is one digit.
    pub(crate) fn as_characters(&self) -> Option<AnyGrid<'_>> {
        if self.kind() == Kind::Characters {
            return Some(self.borrowed());
        }
        if self.kind() == Kind::Float || !matches!(self.range(), (0.., ..=9)) {
            return None;
        }
        fn digits<T: Cell>(cells: &[T]) -> Vec<u8> {
            alloc::collect(cells.iter().map(|&cell| b'0' + cell.into() as u8))
        }
        Some(self.with_cells(Kind::Characters, each_width!(self.cells(), cells => digits(cells))))
    }

    /// The same grid with its floats as integers, for an operation that compares cells.
    ///
    /// # Errors
    /// At a float that is not whole.
    pub fn integers(&self) -> Result<AnyGrid<'_>> {
        if self.kind() != Kind::Float {
            return Ok(self.borrowed());
        }
        let is_integer = |float: f64| float as i64 as f64 == float && float.abs() < EXACT_BELOW;
        let (mut least, mut most) = (0, 0);
        each_width!(self.cells(), cells => for (at, &cell) in cells.iter().enumerate() {
            let float = Kind::Float.float(cell);
            if !is_integer(float) && !float.is_nan() {
                let cause = if float.fract() == 0.0 {
                    format!("{float:e} is too large to be an exact integer")
                } else {
                    format!("{} is not a whole number", self.spelled(at / self.cols(), at % self.cols()))
                };
                return Err(self.frame().fault(at, self.cols(), &cause, give_a_test()));
            }
            (least, most) = (least.min(float as i64), most.max(float as i64));
        });
        let (kind, bytes) = narrowest(least.into(), most.into()).unwrap_or((Kind::Signed, 8));
        let mut integers = Cells::zeroed(self.cells().len(), bytes);
        each_width!(self.cells(), cells => each_width!(&mut integers, integers => {
            // NaN becomes 0.
            for (integer, &cell) in zip(integers.to_mut(), cells.iter()) {
                *integer = Cell::low_bits(Kind::Float.float(cell) as i64 as u64);
            }
        }));
        Ok(self.with_cells(kind, integers))
    }

    /// The same numbers as floats, with NaN in each missing cell.
    pub(crate) fn floats(&self) -> AnyGrid<'_> {
        if self.kind() == Kind::Float {
            return self.borrowed();
        }
        each_width!(self.cells(), cells => {
            self.with_cells(Kind::Float, alloc::collect(cells.iter().map(|&cell| self.kind().float(cell).to_bits())))
        })
    }

    /// A cell as a user writes it. A float is as short as it can be and still read back.
    pub fn spelled(&self, row: usize, col: usize) -> String {
        match (self.kind(), self.cells().width()) {
            (Kind::Float, 4) => (self.float(row, col) as f32).to_string(),
            (Kind::Float, _) => self.float(row, col).to_string(),
            (kind, _) => kind.show(self.value(row, col)),
        }
    }

    /// The same grid, with `number` in each missing cell. Integers become floats if it is a fraction.
    ///
    /// # Errors
    /// If the grid has characters, and `number` is no digit.
    pub fn filled(&self, number: f64) -> Result<AnyGrid<'_>> {
        if self.missing().is_none() {
            return Ok(self.borrowed());
        }
        let whole = Some(number as i64).filter(|&whole| whole as f64 == number);
        let (mut grid, bits) = match (self.kind(), whole) {
            (Kind::Characters, Some(digit @ 0..=9)) => {
                (self.borrowed(), (digit + i64::from(b'0')).into())
            }
            (Kind::Characters, _) => {
                let cause = format!("a grid of characters cannot hold {number}");
                return refuse(cause, hint!["give one digit to ", Setting::named("fill")]);
            }
            (Kind::Unsigned | Kind::Signed, Some(whole)) => {
                (self.borrowed().with_room_for(whole.into())?, whole.into())
            }
            (Kind::Float, _) if self.cells().width() == 4 => {
                (self.borrowed(), (number as f32).to_bits().into())
            }
            _ => (self.floats(), number.to_bits().into()),
        };
        grid.fill_missing(bits);
        if !number.is_nan() {
            grid.meaning.missing = None;
        }
        Ok(grid)
    }
}
