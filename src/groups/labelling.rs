//! The group of each run, from which everything else follows.

use super::paint::{self, Canvas};
use super::runs::{Contact, Run, Runs};
use super::word::Word;
use super::{Cell, Grouping};
use crate::grid::{Meaning, Space, Turn, check_shape};
use crate::{AnyGrid, Axes, Frame, Grid, GridView, Kind, Result, alloc};
use std::iter::zip;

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
    /// From the grid's axes to those of the runs. Each row takes a whole word of 64 cells, so a grid
    /// of short rows is labelled along its longest axis.
    pub(super) turn: Turn,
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
        /// From this many columns on, copying the cells costs more than it saves.
        const LONG_ROW: usize = 16;
        Labelling::turned_if(grid.cols() < LONG_ROW, grid, grouping)
    }

    /// As [`Labelling::new`], with the runs in the grid's reading order.
    pub(super) fn in_reading_order<T: Cell>(
        grid: GridView<'_, T>,
        grouping: &Grouping<T>,
    ) -> Result<Labelling> {
        Labelling::turned_if(grid.cols() == 1 && grouping.stack.is_none(), grid, grouping)
    }

    pub(super) fn turned_if<T: Cell>(
        may_turn: bool,
        grid: GridView<'_, T>,
        grouping: &Grouping<T>,
    ) -> Result<Labelling> {
        let space = Space::new(grouping.stack, grid.rows(), grid.cols(), grouping.edges);
        let turn = Turn::of_sides(space.sides, space.is_volume).filter(|_| may_turn);
        let turn = turn.unwrap_or(Turn::none(space.sides));
        let space =
            Space { sides: turn.apply(space.sides), edges: turn.apply(space.edges), ..space };
        let moved = turn.moves_cells().then(|| turn.cells(grid.cells()));
        let cells = moved.as_ref().map_or(grid.cells(), Grid::cells);
        let turned = GridView::new(space.sides[0] * space.sides[1], space.cols(), cells)?;

        let (runs, sets, seams) = Runs::find(turned, grouping, space)?;
        let (mut labels, count) = sets.into_labels();
        alloc::append(&mut labels, &[0; paint::PADDING]);
        let meaning = Meaning::default();
        let mut labelling = Labelling {
            runs,
            labels,
            count,
            seams,
            turn,
            space,
            patches: None,
            meaning,
            spacing: None,
        };
        if turn.moves_cells() {
            labelling.number_in_reading_order();
        }
        Ok(labelling)
    }

    fn number_in_reading_order(&mut self) {
        let firsts = self.first_cells();
        // A group's new label is the number of first cells up to its own.
        let mut words: Vec<Word> =
            alloc::collect((0..self.space.cells().div_ceil(64)).map(|_| Word::default()));
        for first in &firsts {
            words[first / 64].starts |= 1 << (first % 64);
        }
        for at in 1..words.len() {
            words[at].runs_before = words[at - 1].runs_to(63);
        }
        let mut renumbered = alloc::zeroed(self.count + 1);
        for (label, first) in zip(&mut renumbered[1..], firsts) {
            *label = words[first / 64].runs_to(first as u32 % 64);
        }
        self.renumber(&renumbered, self.count);
    }

    /// The index among the grid's cells of each group's first.
    pub(super) fn first_cells(&self) -> Vec<usize> {
        self.totals(usize::MAX, |first, run| {
            *first = self.index(run.row, run.cols.start).min(*first)
        })
    }

    /// The index among the grid's cells of a row and a column of the runs.
    #[inline(always)]
    pub(super) fn index(&self, row: usize, col: usize) -> usize {
        if self.turn.is_none() {
            return row * self.runs.cols + col;
        }
        let ([layer, row], strides) = (self.space.layer_and_row(row), self.turn.strides());
        layer * strides[0] + row * strides[1] + col * strides[2]
    }

    /// The same for each cell of a run.
    #[inline(always)]
    pub(super) fn indices(&self, run: &Run) -> impl Iterator<Item = usize> + use<> {
        let (first, stride) = (self.index(run.row, run.cols.start), self.turn.strides()[2]);
        (0..run.cols.len()).map(move |nth| first + nth * stride)
    }

    /// The grid's rows and columns. In a volume, rows are counted through all the layers.
    pub fn shape(&self) -> [usize; 2] {
        let [layers, rows, cols] = self.in_grid_order(self.space.sides);
        [layers * rows, cols]
    }

    /// A grid's layer, row and column, from those of the runs.
    #[inline(always)]
    pub(super) fn in_grid_order<T: Copy>(&self, of_runs: [T; 3]) -> [T; 3] {
        self.turn.back().apply(of_runs)
    }

    /// Whether the grid is a volume.
    pub fn is_volume(&self) -> bool {
        self.space.is_volume
    }

    /// The grid's layers and place.
    pub fn frame(&self) -> &Frame {
        &self.meaning.frame
    }

    /// The number of groups.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The label of each cell's group, and 0 where it has none.
    pub fn labels(&self) -> Grid<u32> {
        let [rows, cols] = self.shape();
        let mut labels = Grid::zeroed(rows, cols);
        self.paint(labels.cells_mut(), Canvas::Zeroed);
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
        self.paint(labels, Canvas::Used);
        Ok(())
    }

    /// [`Labelling::labels_into`], for memory that holds zeros. It skips the stretches with no group.
    ///
    /// # Errors
    /// As [`Labelling::labels_into`].
    pub fn labels_onto_zeros(&self, labels: &mut [u32]) -> Result<()> {
        check_shape(self.runs.rows, self.runs.cols, labels.len())?;
        self.paint(labels, Canvas::Zeroed);
        Ok(())
    }

    fn paint(&self, labels: &mut [u32], canvas: Canvas) {
        if !self.turn.moves_cells() {
            return paint::labels(&self.runs, &self.labels, labels, canvas);
        }
        if canvas == Canvas::Used {
            labels.fill(0);
        }
        self.fill(labels, |group| Some(group as u32 + 1));
    }

    /// Visits each run that was not dropped, with the index of its group.
    #[inline(always)]
    pub(super) fn each(&self, mut visit: impl FnMut(usize, Run)) {
        let mut labels = self.labels.iter();
        self.runs.each(|run| {
            if let Some(group) = labels.next().and_then(|&label| (label as usize).checked_sub(1)) {
                visit(group, run);
            }
        });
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
    pub(crate) fn fill<T: Copy>(&self, cells: &mut [T], value: impl Fn(usize) -> Option<T>) {
        self.each(|group, run| {
            let Some(value) = value(group) else { return };
            if !self.turn.moves_cells() {
                return cells[run.row * self.runs.cols..][run.cols].fill(value);
            }
            for at in self.indices(&run) {
                cells[at] = value;
            }
        });
    }

    /// A copy of the grid with `blank` in each cell that has no group.
    pub(crate) fn kept<T: Cell>(&self, grid: GridView<'_, T>, blank: T) -> Grid<T> {
        let mut kept = Grid::zeroed(grid.rows(), grid.cols());
        if !self.turn.moves_cells() {
            paint::kept(&self.runs, &self.labels, grid.cells(), blank, kept.cells_mut());
            return kept;
        }
        let cells = kept.cells_mut();
        cells.fill(blank);
        self.each(|_, run| {
            for at in self.indices(&run) {
                cells[at] = grid.cells()[at];
            }
        });
        kept
    }
}
