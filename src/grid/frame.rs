//! How the rows of a grid are arranged: in the layers of a volume, and on the earth.

use super::Georeference;
use crate::{Error, Hint, Result};
use std::sync::Arc;

/// A grid's layers and its place on the earth. The default is a flat grid that lies nowhere.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// A volume's layers, and the rows in each.
    pub(crate) stack: Option<[usize; 2]>,
    pub(crate) place: Option<Arc<Georeference>>,
}

impl Frame {
    /// A volume of `layers` layers with `rows` rows in each.
    pub fn volume(layers: usize, rows: usize) -> Frame {
        Frame { stack: Some([layers, rows]), place: None }
    }

    /// The sides of a grid with these rows and columns in all: three for a volume, and otherwise two.
    pub(crate) fn shape(&self, [rows, cols]: [usize; 2]) -> Vec<usize> {
        self.stack.map_or(vec![rows, cols], |[layers, rows]| vec![layers, rows, cols])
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
                format!("{what} are georeferenced to another place than the grid"),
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
