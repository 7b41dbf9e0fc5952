//! Connected groups of like cells, with their sizes, perimeters and bounding boxes.
//!
//! HackerRank's Connected Cells in a Grid:
//!
//! ```
//! use masume::{AnyGrid, Neighbours, groups};
//!
//! let grid: AnyGrid = "1100\n0110\n0001\n1000\n".parse()?;
//! let groups = groups::Query::new().connect(Neighbours::Eight).find(&grid)?;
//! assert_eq!(groups.largest().map(|group| group.size), Some(5));
//! assert_eq!(groups.labels().row(3), [2, 0, 0, 0]);
//! # Ok::<(), masume::Error>(())
//! ```

mod borders;
mod by_value;
mod depth;
mod enclosures;
mod grouping;
mod holes;
mod labelling;
mod layers;
mod likeness;
mod measure;
mod moments;
mod outline;
mod paint;
mod query;
mod runs;
mod sets;
mod sieve;
mod statistics;
pub(crate) mod table;
#[cfg(test)]
mod tests;
mod torus;
mod total;
mod word;

pub(crate) use grouping::Grouping;
pub use labelling::{Labelling, Patches};
pub use moments::Ellipse;
pub use query::Query;
pub use statistics::{Measure, Measures, Spread, Summary};
pub(crate) use table::{Column, Table};
pub use torus::Wraps;
pub use total::Total;

use crate::grid::Cell;
use crate::{Grid, GridView, Result};
use measure::measure;

/// One group. Its bounding box is inclusive, and in the grid's own rows and columns on a torus too.
/// In a volume the rows are those of a layer, and [`Labelling::layer_ranges`] has the layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// The bits of its first cell in reading order. [`Kind::value`](crate::Kind::value) gives its value.
    pub cell: u64,
    /// The number of its cells.
    pub size: u64,
    /// The sides of its cells that face a cell outside it, or a bounded edge. In a volume, it is
    /// the surface: the faces that do.
    pub perimeter: u64,
    /// Its first row.
    pub top: u32,
    /// Its first column.
    pub left: u32,
    /// Its last row.
    pub bottom: u32,
    /// Its last column.
    pub right: u32,
}

/// The groups of a grid.
#[derive(Clone, Debug)]
pub struct Groups {
    list: Vec<Group>,
    labelling: Labelling,
}

impl Groups {
    pub(crate) fn new<T: Cell>(grid: GridView<'_, T>, grouping: &Grouping<T>) -> Result<Groups> {
        let labelling = Labelling::new(grid, grouping)?;
        Ok(Groups { list: measure(grid, &labelling, T::into), labelling })
    }

    /// The groups in the reading order of their first cells, or [by value](Query::by_value). Group `i` has the label `i + 1`.
    pub fn list(&self) -> &[Group] {
        &self.list
    }

    /// Gives up the list and the labelling.
    pub fn into_parts(self) -> (Vec<Group>, Labelling) {
        (self.list, self.labelling)
    }

    /// The largest group, or the first of several as large.
    pub fn largest(&self) -> Option<&Group> {
        self.list.iter().rev().max_by_key(|group| group.size)
    }

    /// The label of each cell's group, and 0 where it has none.
    pub fn labels(&self) -> Grid<u32> {
        self.labelling.labels()
    }

    /// [`Groups::labels`], into the caller's memory.
    ///
    /// # Errors
    /// If `labels` does not have one element for each cell.
    pub fn labels_into(&self, labels: &mut [u32]) -> Result<()> {
        self.labelling.labels_into(labels)
    }

    /// What further measures are taken from.
    pub fn labelling(&self) -> &Labelling {
        &self.labelling
    }
}
