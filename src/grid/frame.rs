//! What a grid's file says of its cells beside their values.

use super::{Axes, Georeference};
use crate::error::refuse;
use crate::hint::hint;
use crate::{Error, Hint, Result, Setting};
use std::sync::Arc;

/// A grid's layers, its place on the earth, the size of its cells, its palette and its no-data
/// value. The default is a flat grid that has none of these.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// A volume's layers, and the rows in each.
    pub(crate) stack: Option<[usize; 2]>,
    pub(crate) place: Option<Arc<Georeference>>,
    pub(crate) calibration: Option<Arc<Calibration>>,
    /// The red, green and blue of each value, in 16 bits.
    pub(crate) palette: Option<Arc<[[u16; 3]]>>,
    pub(crate) no_data: Option<f64>,
}

/// The size of a cell, as a microscope or a scanner gives it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Calibration {
    /// Along layers, rows and columns. The first is NaN if the file does not give it.
    pub sides: [f64; 3],
    pub unit: String,
}

impl Frame {
    /// A cell's size along layers, rows and columns, if the file gave one.
    ///
    /// # Errors
    /// If the cells are in degrees or are sheared, or if a volume's file gives only two sides.
    pub fn spacing(&self) -> Result<Option<[f64; 3]>> {
        let on_map = self.place.as_ref().map_or(Ok(None), |place| place.cell_size())?;
        let on_map = on_map.map(|[height, width]| [f64::NAN, height, width]);
        match on_map.or(self.calibration.as_ref().map(|calibration| calibration.sides)) {
            Some([thickness, height, width]) if thickness.is_nan() => {
                if self.stack.is_none_or(|[layers, _]| layers == 1) {
                    return Ok(Some([1.0, height, width]));
                }
                let cause =
                    format!("the cells are {height} by {width}, but the layers have no thickness");
                refuse(cause, hint!["give all three sides with ", Setting::named("spacing")])
            }
            sides => Ok(sides),
        }
    }

    /// The size that lengths are measured with: the one that was `given`, or the file's, or else 1.
    pub(crate) fn spacing_or(&self, given: Option<Axes<f64>>) -> Result<[f64; 3]> {
        let sides = match given {
            Some(given) => {
                let Axes { layers, rows, cols, .. } =
                    given.check("spacing", self.stack.is_some())?;
                [layers, rows, cols]
            }
            None => self.spacing()?.unwrap_or([1.0; 3]),
        };
        if !sides.iter().all(|side| (1e-100..=1e100).contains(side)) {
            let fix = hint!["give numbers from 1e-100 to 1e100 to ", Setting::named("spacing")];
            return refuse("the size of a cell is out of range", fix);
        }
        Ok(sides)
    }

    /// The value that stood for a missing cell. A TIFF is written with it, unless a cell has it.
    pub fn no_data(&self) -> Option<f64> {
        self.no_data
    }

    /// The frame of counts, labels or distances, which the palette does not colour.
    pub(crate) fn for_result(&self) -> Frame {
        Frame { palette: None, ..self.clone() }
    }

    /// The sides of a grid with these rows and columns in all: three for a volume, and otherwise two.
    pub(crate) fn shape(&self, [rows, cols]: [usize; 2]) -> Vec<usize> {
        self.stack.map_or_else(|| vec![rows, cols], |[layers, rows]| vec![layers, rows, cols])
    }

    /// Refuses a second grid that is not for the cells of this one. `what` names it.
    pub(crate) fn check_beside(
        &self,
        size: [usize; 2],
        what: &str,
        (other, other_size): (&Frame, [usize; 2]),
    ) -> Result<()> {
        let layers = |frame: &Frame| frame.stack.map_or(1, |[layers, _]| layers);
        if size != other_size || layers(self) != layers(other) {
            let [own, theirs] = [self.shape(size), other.shape(other_size)].map(|it| spelt(&it));
            return Err(Error::invalid(format!("{what} are {theirs}, but the grid is {own}")));
        }
        let rows = self.stack.map_or(size[0], |[_, rows]| rows);
        match self.place.as_ref().zip(other.place.as_ref()) {
            Some((own, theirs)) if !own.agrees_with(theirs, rows, size[1]) => Err(Error::advised(
                format!("{what} are georeferenced to another place or system than the grid"),
                "resample them onto the grid's cells first, for example with gdalwarp",
            )),
            _ => Ok(()),
        }
    }

    /// A fault in the cell at this index, in a grid of `cols` columns.
    pub(crate) fn fault(&self, at: usize, cols: usize, cause: &str, fix: impl Into<Hint>) -> Error {
        let (row, col) = (at / cols, at % cols);
        let Some([_, rows]) = self.stack else { return Error::at_cell(row, col, cause, fix) };
        let (layer, row) = (row / rows, row % rows);
        Error::advised(format!("layer {layer}, row {row}, column {col}: {cause}"), fix)
    }
}

/// A shape, as in `2×3×4`.
pub(crate) fn spelt(shape: &[usize]) -> String {
    Vec::from_iter(shape.iter().map(usize::to_string)).join("×")
}
