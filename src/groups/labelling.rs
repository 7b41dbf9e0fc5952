//! The group of each run, from which everything else follows.

use super::paint::{self, Canvas};
use super::runs::{Contact, Run, Runs};
use super::{Cell, Grouping};
use crate::grid::{Meaning, Space, check_shape};
use crate::{AnyGrid, Axes, Frame, Grid, GridView, Kind, Result, alloc};

/// The connected parts of all the cells of one value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Patches {
    /// How many there are.
    pub count: u64,
    /// The size of the largest.
    pub largest: u64,
}

/// Which group each cell belongs to. It holds runs of cells, and no grid of labels until one is
/// asked for. Groups are numbered from 1 in reading order or by value, and lists here have group 1 first.
#[derive(Clone, Debug)]
pub struct Labelling {
    pub(super) runs: Runs,
    /// The label of each run, or 0 if its group was dropped. Then [`paint::PADDING`].
    pub(super) labels: Vec<u32>,
    pub(super) count: usize,
    pub(super) seams: Vec<Contact>,
    /// Each row takes a whole word of 64 cells, so a grid of one column is labelled as one row.
    pub(super) is_column: bool,
    /// The space that the runs lie in.
    pub(super) space: Space,
    /// What each group is made of, if the groups are by value.
    pub(super) patches: Option<Vec<Patches>>,
    /// The grid's missing cells and frame.
    pub(super) meaning: Meaning,
    /// The size of a cell, if the query gave one.
    pub(super) spacing: Option<Axes<f64>>,
}

impl Labelling {
    pub(crate) fn new<T: Cell>(grid: GridView<'_, T>, grouping: &Grouping<T>) -> Result<Labelling> {
        let is_column = grid.cols() == 1 && grid.rows() > 1 && grouping.stack.is_none();
        let (grid, edges) = if is_column {
            (GridView::new(1, grid.rows(), grid.cells())?, grouping.edges.transposed())
        } else {
            (grid, grouping.edges)
        };
        let space = Space::new(grouping.stack, grid.rows(), grid.cols(), edges);
        let (runs, sets, seams) = Runs::find(grid, grouping, space)?;
        let (mut labels, count) = sets.into_labels();
        alloc::append(&mut labels, &[0; paint::PADDING]);
        let meaning = Meaning::default();
        Ok(Labelling {
            runs,
            labels,
            count,
            seams,
            is_column,
            space,
            patches: None,
            meaning,
            spacing: None,
        })
    }

    /// The grid's rows and columns. In a volume, rows are counted through all the layers.
    pub fn shape(&self) -> [usize; 2] {
        self.oriented([self.runs.rows, self.runs.cols])
    }

    /// Turns a pair for the grid's rows and columns into one for the runs', and back.
    pub(super) fn oriented<T>(&self, [rows, cols]: [T; 2]) -> [T; 2] {
        if self.is_column { [cols, rows] } else { [rows, cols] }
    }

    /// A grid's layer, row and column, from those of the runs.
    pub(super) fn in_grid_order<T>(&self, [layer, row, col]: [T; 3]) -> [T; 3] {
        let [row, col] = self.oriented([row, col]);
        [layer, row, col]
    }

    /// Whether the grid is a volume.
    pub fn is_volume(&self) -> bool {
        self.space.is_volume
    }

    /// The grid's layers and place.
    pub fn frame(&self) -> &Frame {
        &self.meaning.frame
    }

    /// A grid of the labelled size, with the rows that the runs lie in.
    pub(super) fn as_runs_lie<'a, T>(&self, grid: GridView<'a, T>) -> GridView<'a, T> {
        GridView::new(self.runs.rows, self.runs.cols, grid.cells()).expect("the sizes are equal")
    }

    /// The number of groups.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The label of each cell's group, and 0 where it has none.
    pub fn labels(&self) -> Grid<u32> {
        let [rows, cols] = self.shape();
        let mut labels = Grid::zeroed(rows, cols);
        paint::labels(&self.runs, &self.labels, labels.cells_mut(), Canvas::Zeroed);
        labels
    }

    /// [`Labelling::labels`] as a grid to write, with the layers, the missing cells and the place of the input.
    pub fn to_grid(&self) -> AnyGrid<'static> {
        let mut labels = AnyGrid::of(Kind::Unsigned, self.labels());
        labels.meaning.missing = self.meaning.missing.clone();
        labels.meaning.frame = self.meaning.frame.for_result();
        labels
    }

    /// [`Labelling::labels`], into the caller's memory.
    ///
    /// # Errors
    /// If `labels` does not have one element for each cell.
    pub fn labels_into(&self, labels: &mut [u32]) -> Result<()> {
        check_shape(self.runs.rows, self.runs.cols, labels.len())?;
        paint::labels(&self.runs, &self.labels, labels, Canvas::Used);
        Ok(())
    }

    /// [`Labelling::labels_into`], for memory that holds zeros. It skips the stretches with no group.
    ///
    /// # Errors
    /// As [`Labelling::labels_into`].
    pub fn labels_onto_zeros(&self, labels: &mut [u32]) -> Result<()> {
        check_shape(self.runs.rows, self.runs.cols, labels.len())?;
        paint::labels(&self.runs, &self.labels, labels, Canvas::Zeroed);
        Ok(())
    }

    /// Calls `add` with each run and its group's total. Dropped runs go to a total that is not returned.
    #[inline(always)]
    pub(super) fn totals<T: Clone>(&self, start: T, mut add: impl FnMut(&mut T, Run)) -> Vec<T> {
        let (mut totals, mut labels) = (alloc::with_capacity(self.count + 1), self.labels.iter());
        totals.resize(self.count + 1, start);
        self.runs
            .each(|run| add(&mut totals[labels.next().map_or(0, |&label| label as usize)], run));
        totals.remove(0);
        totals
    }

    /// Drops each group whose index fails `keep`, and numbers the others afresh.
    pub(super) fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        let (mut renumbered, mut count) = (alloc::zeroed(self.count + 1), 0);
        for (index, label) in renumbered[1..].iter_mut().enumerate() {
            let is_kept = u32::from(keep(index));
            count += is_kept;
            *label = is_kept * count;
        }
        if let Some(patches) = &mut self.patches {
            let mut labels = renumbered[1..].iter();
            patches.retain(|_| labels.next() != Some(&0));
        }
        self.renumber(&renumbered, count as usize);
    }

    /// Replaces each label by its entry in `renumbered`, which leaves `count` groups.
    pub(super) fn renumber(&mut self, renumbered: &[u32], count: usize) {
        for label in &mut self.labels {
            *label = renumbered[*label as usize];
        }
        self.count = count;
    }

    /// Replaces what is in `runs` by the runs of a row, each with its label.
    pub(super) fn read_row(&self, row: usize, runs: &mut Vec<(u32, Run)>) {
        let first = self.runs.row(row).first().map_or(0, |word| word.runs_before as usize);
        runs.clear();
        self.runs.each_in(row..row + 1, |run| {
            let label = self.labels[first + runs.len()];
            alloc::push(runs, (label, run));
        });
    }

    /// Sets the cells of each group to the value that `value` gives for its index, if it gives one.
    pub(crate) fn fill<T: Copy>(&self, grid: &mut Grid<T>, value: impl Fn(usize) -> Option<T>) {
        let mut labels = self.labels.iter();
        self.runs.each(|run| {
            let group = labels.next().and_then(|&label| (label as usize).checked_sub(1));
            if let Some(value) = group.and_then(&value) {
                grid.cells_mut()[run.row * self.runs.cols..][run.cols].fill(value);
            }
        });
    }

    /// A copy of the grid with `blank` in each cell that has no group.
    pub(crate) fn kept<T: Cell>(&self, grid: GridView<'_, T>, blank: T) -> Grid<T> {
        let mut kept = Grid::zeroed(grid.rows(), grid.cols());
        paint::kept(&self.runs, &self.labels, self.as_runs_lie(grid), blank, kept.cells_mut());
        kept
    }
}
