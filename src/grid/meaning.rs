//! What a grid knows beside its values: which cells are missing, and its frame.

use super::{AnyGrid, BitGrid, Cell, Frame, Georeference, Grid, Kind, each_width};
use crate::hint::hint;
use crate::{Error, Hint, Result, Setting, Value};
use std::sync::Arc;

/// It is cheap to clone, so a result shares its input's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meaning {
    /// It has at least one cell on, so a grid without missing cells pays nothing for them.
    pub missing: Option<Arc<BitGrid>>,
    pub frame: Frame,
    /// Whether the characters are a table's digits, which mean what numbers mean.
    pub is_digits: bool,
    /// Whether the characters are those of a Moving AI map, which has walls of its own.
    pub is_map: bool,
}

/// The numbers of a second grid, which may be fractions.
#[derive(Debug)]
#[non_exhaustive]
pub enum Numbers<'a> {
    /// Integers, or digits.
    Whole(AnyGrid<'a>),
    /// Fractions, with NaN for a missing cell, and their layers and place.
    Fractions(Grid<f64>, Frame),
}

impl Numbers<'_> {
    /// A grid of zeros with the size, the missing cells and the frame of these numbers.
    pub fn outline(&self) -> AnyGrid<'static> {
        let zeros = |rows, cols| AnyGrid::of(Kind::Unsigned, Grid::<u8>::zeroed(rows, cols));
        match self {
            Numbers::Whole(grid) => zeros(grid.rows(), grid.cols()).like(grid),
            Numbers::Fractions(cells, frame) => {
                let missing =
                    BitGrid::where_nonzero(cells.map(|cell| u8::from(cell.is_nan())).view());
                let mut outline = zeros(cells.rows(), cells.cols());
                outline.meaning.frame = frame.clone();
                outline.with_missing(missing).expect("the sizes are equal")
            }
        }
    }

    /// Their frame, and their rows and columns in all.
    pub(crate) fn extent(&self) -> (&Frame, [usize; 2]) {
        match self {
            Numbers::Whole(grid) => (grid.frame(), [grid.rows(), grid.cols()]),
            Numbers::Fractions(cells, frame) => (frame, [cells.rows(), cells.cols()]),
        }
    }
}

impl<'a> AnyGrid<'a> {
    /// The cells that have no value, if there are any. Each of them reads as empty.
    pub fn missing(&self) -> Option<&BitGrid> {
        self.meaning.missing.as_deref()
    }

    /// The same grid, in which these cells are missing, and so empty.
    ///
    /// # Errors
    /// If `missing` has another size.
    pub fn with_missing(mut self, missing: BitGrid) -> Result<AnyGrid<'a>> {
        if (missing.rows(), missing.cols()) != (self.rows(), self.cols()) {
            return Err(Error::invalid("the missing cells are of a grid of another size"));
        }
        self.meaning.missing = (missing.population() > 0).then(|| Arc::new(missing));
        if self.missing().is_some() {
            // Whether a text has only `0` and `1` must not depend on what was in its missing cells.
            if self.kind() == Kind::Characters {
                self.fill_missing(b'0'.into());
            }
            self.fill_missing(self.empty());
        }
        Ok(self)
    }

    /// Where on the earth it lies, if its file said so.
    pub fn georeference(&self) -> Option<&Arc<Georeference>> {
        self.meaning.frame.place.as_ref()
    }

    /// The same grid, lying in this place.
    #[must_use]
    pub fn with_georeference(mut self, place: Option<Arc<Georeference>>) -> AnyGrid<'a> {
        self.meaning.frame.place = place;
        self
    }

    /// A result with the layers, the place and the missing cells of the `input` that it came from. No cell
    /// changes. If the sizes differ, it takes neither.
    #[must_use]
    pub fn like(mut self, input: &AnyGrid<'_>) -> AnyGrid<'a> {
        if (self.rows(), self.cols()) == (input.rows(), input.cols()) {
            self.meaning.missing.clone_from(&input.meaning.missing);
            self.meaning.frame.clone_from(&input.meaning.frame);
        }
        self
    }

    /// Whether its characters are the digits of a table, among which `0` is empty.
    #[doc(hidden)]
    pub fn is_digits(&self) -> bool {
        self.meaning.is_digits
    }

    /// Takes its characters, which must be digits, as those of a table.
    #[doc(hidden)]
    pub fn as_digits(mut self) -> AnyGrid<'a> {
        self.meaning.is_digits = self.kind() == Kind::Characters;
        self
    }

    /// The grid, borrowed unless it has missing cells, which then are empty. In a result they may not be.
    pub(crate) fn with_empty_missing(&self) -> AnyGrid<'_> {
        let mut grid = self.borrowed();
        if self.missing().is_some() {
            grid.fill_missing(self.empty());
        }
        grid
    }

    /// A result in which cells have moved or been born. It has this `meaning` of its input, but a
    /// missing cell stays missing only while it is `empty`.
    pub(crate) fn changed_from(mut self, meaning: &Meaning, empty: Value) -> AnyGrid<'a> {
        let still_missing = meaning.missing.as_ref().map(|missing| {
            let mut still = BitGrid::new(self.rows(), self.cols());
            for row in 0..self.rows() {
                for col in missing.runs(row).flatten() {
                    still.set(row, col, self.value(row, col) == empty);
                }
            }
            still
        });
        let missing = still_missing.filter(|still| still.population() > 0).map(Arc::new);
        self.meaning = Meaning { missing, ..meaning.clone() };
        self
    }

    /// A note for a grid of digits that are characters, whose `0` is about to `act` as other digits do.
    pub(crate) fn note_on_zero(&self, act: &str) -> Option<Hint> {
        let cells = self.characters()?.cells();
        let is_surprising = cells.iter().all(u8::is_ascii_digit)
            && self.empty() != b'0'.into()
            && cells.contains(&b'0');
        let fact = || format!("these digits are characters, so `0` {act} too; ");
        is_surprising.then(|| hint![fact(), Setting::with("from", "digits"), " makes it empty"])
    }

    /// Writes `value`, which a cell must be able to hold, in every missing cell.
    pub(crate) fn fill_missing(&mut self, value: Value) {
        fn fill<T: Cell>(cells: &mut [T], missing: &BitGrid, value: Value) {
            missing.fill(cells, T::low_bits(value as u64));
        }
        if let Some(missing) = &self.meaning.missing {
            each_width!(&mut self.cells, cells => fill(super::owned_mut(cells), missing, value));
        }
    }
}
