//! What a grid knows beside its values: which cells are missing, and its frame.

use super::{AnyGrid, BitGrid, Cell, Frame, Georeference, Kind, Meaning, each_width};
use crate::{Error, Result, Value};
use std::sync::Arc;

impl<'a> AnyGrid<'a> {
    /// The same grid, in which these cells are missing, and so empty. Among floats they become NaN.
    ///
    /// # Errors
    /// If `missing` has another size.
    pub fn with_missing(mut self, missing: BitGrid) -> Result<AnyGrid<'a>> {
        if (missing.rows(), missing.cols()) != (self.rows(), self.cols()) {
            return Err(Error::invalid("the missing cells are of a grid of another size"));
        }
        self.set_missing(missing.any().then(|| Arc::new(missing)));
        self.empty_missing();
        Ok(self)
    }

    /// Where on the earth it lies, if its file said so.
    pub fn georeference(&self) -> Option<&Arc<Georeference>> {
        self.meaning.frame.place.as_ref()
    }

    /// The same grid with the georeference, the cell size and the no-data value of another.
    ///
    /// # Errors
    /// If that has none of them, or its layers have another size.
    pub fn placed_like(mut self, other: &AnyGrid<'_>) -> Result<AnyGrid<'a>> {
        let Frame { place, calibration, no_data, .. } = other.frame().clone();
        if place.is_none() && calibration.is_none() && no_data.is_none() {
            return Err(Error::invalid("it has no georeferencing, cell size or no-data value"));
        }
        let [own, theirs] = [self.sides(), other.sides()].map(|sides| super::spelt(&sides[1..]));
        if own != theirs {
            return Err(Error::invalid(format!("it is {theirs}, and the grid is {own}")));
        }
        let no_data = no_data.or(self.frame().no_data);
        self.meaning.frame = Frame { place, calibration, no_data, ..self.meaning.frame };
        Ok(self)
    }

    /// Gives a grid of your own the layers, the georeference and the missing cells of `input`, as a
    /// result has them. Floats become NaN in those cells, and no other cell changes. If the sizes differ,
    /// it gets none of them.
    #[must_use]
    pub fn like(mut self, input: &AnyGrid<'_>) -> AnyGrid<'a> {
        if (self.rows(), self.cols()) == (input.rows(), input.cols()) {
            self.set_missing(input.shared_missing().cloned());
            self.meaning.frame = input.meaning.frame.for_result();
        }
        self
    }

    /// Says which cells are missing. Floats become NaN there, and those that are NaN stay missing.
    pub(crate) fn set_missing(&mut self, missing: Option<Arc<BitGrid>>) {
        if self.kind() != Kind::Float {
            self.meaning.missing = missing;
        } else if let Some(missing) = missing {
            // These bits are NaN in a float of either width.
            self.fill(&missing, -1);
        }
    }

    /// The same grid, in whose source this value stood for a missing cell. No cell changes.
    #[must_use]
    pub fn with_no_data(mut self, no_data: Option<f64>) -> AnyGrid<'a> {
        self.meaning.frame.no_data = no_data;
        self
    }

    /// Whether its numbers came as digits with no separators.
    pub fn is_side_by_side(&self) -> bool {
        self.meaning.is_side_by_side
    }

    /// The grid, borrowed unless it has missing cells, which then are empty. In a result they may not be.
    pub(crate) fn with_empty_missing(&self) -> AnyGrid<'_> {
        let mut grid = self.borrowed();
        grid.empty_missing();
        grid
    }

    /// Makes each missing integer or character empty.
    pub(crate) fn empty_missing(&mut self) {
        if self.kind() != Kind::Float {
            self.fill_missing(self.empty());
        }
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

    /// Writes `value`, which a cell must be able to hold, in every missing cell.
    pub(crate) fn fill_missing(&mut self, value: Value) {
        if let Some(missing) = self.shared_missing().cloned() {
            self.fill(&missing, value);
        }
    }

    fn fill(&mut self, chosen: &BitGrid, value: Value) {
        each_width!(&mut self.cells, cells => chosen.fill(super::owned_mut(cells), Cell::low_bits(value as u64)));
        self.nan.take();
    }
}
