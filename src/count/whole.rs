//! Counts and sums for a whole grid, in bands of rows.

use super::counter::{Counter, check_width};
use super::layers::Layers;
use super::terms::{Marks, Terms, Values};
use super::{Count, Neighbourhood};
use crate::alloc;
use crate::grid::{check_shape, each_width};
use crate::pages;
use crate::watch::Watch;
use crate::{AnyGrid, Axes, Edge, Error, Grid, GridView, Kind, Result, cpu};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicBool, Ordering};

/// A neighbourhood that is laid over every cell.
pub struct Sweep<'a> {
    pub near: Neighbourhood,
    pub edges: Axes<Edge>,
    /// A flat grid has one.
    pub layers: usize,
    /// Asked often, with the number of the next row, whether to go on.
    pub watch: &'a Watch,
}

impl Sweep<'_> {
    /// Counts the cells that are not zero.
    pub fn counts<T: Count>(&self, marks: GridView<'_, u8>) -> Result<Grid<T>> {
        let len = marks.cells().len();
        let mut counts = alloc::with_capacity(len);
        self.write_counts(marks, &mut counts.spare_capacity_mut()[..len])?;
        // SAFETY: it succeeded, so it has written every count.
        unsafe { counts.set_len(len) };
        Grid::new(marks.rows(), marks.cols(), counts)
    }

    /// If it succeeds, it has written every element.
    pub fn write_counts<T: Count>(
        &self,
        marks: GridView<'_, u8>,
        counts: &mut [MaybeUninit<T>],
    ) -> Result<()> {
        check_shape(marks.rows(), marks.cols(), counts.len())?;
        self.add_up(Marks, marks, counts)
    }

    /// Adds up integers, as signed numbers of 64 bits.
    pub fn sums(&self, grid: &AnyGrid<'_>) -> Result<AnyGrid<'static>> {
        let mut sums = Grid::<u64>::zeroed(grid.rows(), grid.cols());
        let terms = if self.edges.is_bounded() {
            self.near.most_cells().min(sums.cells().len() as u64)
        } else {
            self.near.most_cells()
        };
        let fits = |value: i128| {
            value.checked_mul(terms.into()).is_some_and(|sum| i64::try_from(sum).is_ok())
        };
        if let Some(value) = <[_; 2]>::from(grid.range()).into_iter().find(|&value| !fits(value)) {
            let cause = format!("a sum of {terms} values like {value} would pass 64 bits");
            return Err(Error::too_large(cause));
        }
        // SAFETY: it writes only sums.
        let output = unsafe { pages::as_output(sums.cells_mut()) };
        each_width!(grid.cells(), cells => {
            self.add_up(Values(grid.kind(), PhantomData), grid.shaped(cells), output)
        })?;
        Ok(AnyGrid::of(Kind::Signed, sums))
    }

    fn add_up<T: Count, W: Terms<T>>(
        &self,
        terms: W,
        grid: GridView<'_, W::Cell>,
        counts: &mut [MaybeUninit<T>],
    ) -> Result<()> {
        if self.layers == 1 && self.near.layers() == 0 {
            return self.add_up_rows(terms, grid, counts);
        }
        check_width::<T>(self.near)?;
        let Sweep { near, edges, layers, watch } = *self;
        let flat = &|layer: usize, near, counts: &mut [T]| {
            let cells = &grid.cells()[layer * counts.len()..][..counts.len()];
            let layer = GridView::new(grid.rows() / layers, grid.cols(), cells)?;
            let sweep = Sweep { near, edges: (edges.rows, edges.cols).into(), layers: 1, watch };
            // SAFETY: it writes only counts.
            sweep.add_up_rows(terms, layer, unsafe { pages::as_output(counts) })
        };
        Layers { near, layers, edge: edges.layers, flat }.write(counts)
    }

    fn add_up_rows<T: Count, W: Terms<T>>(
        &self,
        terms: W,
        grid: GridView<'_, W::Cell>,
        counts: &mut [MaybeUninit<T>],
    ) -> Result<()> {
        let (rows, cols) = (grid.rows(), grid.cols());
        let counter = Counter::new(terms, self.near, self.edges, rows.max(cols))?;
        let band = cpu::band_rows(rows, cols);
        let stopped = AtomicBool::new(false);
        cpu::for_each(counts.chunks_mut((band * cols).max(1)), |index, mut rest| {
            let (mut counter, mut row) = (counter.clone(), index * band);
            while !rest.is_empty() {
                if self.watch.progress(row as u64).is_break() {
                    return stopped.store(true, Ordering::Relaxed);
                }
                let counted = counter.count_some(row, grid, rest);
                rest = &mut rest[counted * cols..];
                row += counted;
            }
        });
        if stopped.into_inner() { Err(Error::stopped()) } else { Ok(()) }
    }
}
