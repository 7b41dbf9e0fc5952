//! Grids with layers.

use super::{AnyGrid, Axes, Edge, Frame, Space};
use crate::{Error, Result};

/// A volume is a grid whose rows are those of all its layers, one layer after another.
///
/// ```
/// use masume::{AnyGrid, Kind, Neighbours, groups};
///
/// let cube = AnyGrid::new(4, 2, Kind::Unsigned, vec![1u8, 0, 0, 0, 0, 0, 0, 1])?.with_layers(2, 2)?;
/// assert_eq!(cube.shape(), [2, 2, 2]);
/// assert_eq!(groups::Query::new().label(&cube)?.count(), 2);
/// assert_eq!(groups::Query::new().connect(Neighbours::TwentySix).label(&cube)?.count(), 1);
/// # Ok::<(), masume::Error>(())
/// ```
impl<'a> AnyGrid<'a> {
    /// The same cells, as a volume of `layers` layers with `rows` rows in each.
    ///
    /// # Errors
    /// If that is not as many rows as it has.
    pub fn with_layers(mut self, layers: usize, rows: usize) -> Result<AnyGrid<'a>> {
        if layers.checked_mul(rows) != Some(self.rows()) {
            let all = self.rows();
            return Err(Error::invalid(format!(
                "{all} rows do not make {layers} layers of {rows}"
            )));
        }
        self.meaning.frame.stack = Some([layers, rows]);
        Ok(self)
    }

    /// Whether it has a third axis.
    pub fn is_volume(&self) -> bool {
        self.meaning.frame.stack.is_some()
    }

    /// Its rows and columns, or a volume's layers, the rows in each, and its columns.
    pub fn shape(&self) -> Vec<usize> {
        self.meaning.frame.shape([self.rows(), self.cols()])
    }

    /// Its layers and its place.
    pub fn frame(&self) -> &Frame {
        &self.meaning.frame
    }

    /// The layers, the rows in each, and the columns. A flat grid has one layer.
    pub(crate) fn sides(&self) -> [usize; 3] {
        let [layers, rows] = self.meaning.frame.stack.unwrap_or([1, self.rows()]);
        [layers, rows, self.cols()]
    }

    /// Whether a row is the first of a layer that follows another.
    pub(crate) fn is_after_layer(&self, row: usize) -> bool {
        self.is_volume() && row > 0 && row.is_multiple_of(self.sides()[1])
    }

    /// Its cells with these edges, unless those are for another number of axes.
    pub(crate) fn space(&self, edges: Axes<Edge>) -> Result<Space> {
        let edges = edges.check("edge", self.is_volume())?;
        Ok(Space::new(self.meaning.frame.stack, self.rows(), self.cols(), edges))
    }

    /// Refuses a volume, for an `operation` that has no third axis.
    pub(crate) fn check_flat(&self, operation: &str) -> Result<()> {
        self.meaning.frame.stack.map_or(Ok(()), |_| Err(needs_a_flat_grid(operation)))
    }
}

/// The refusal of a volume.
pub fn needs_a_flat_grid(operation: &str) -> Error {
    Error::advised(
        format!("this is a volume, and {operation} needs a grid of 2 dimensions"),
        "give it one of the layers",
    )
}

/// The note on an array of bytes that has this shape, if it may be no volume.
pub fn note_on_colours(shape: &[usize]) -> Option<String> {
    let &[_, _, channels @ (3 | 4)] = shape else { return None };
    Some(format!(
        "read the bytes as a volume, though a last axis of {channels} may be a colour image's; \
         for an image, take one channel, or read it from a PNG or TIFF"
    ))
}
