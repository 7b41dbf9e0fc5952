//! The fall itself, for cells of any width.

use super::{Clearing, Direction};
use crate::grid::{Cell, ValueSet};
use crate::{Grid, Result, alloc, cpu};
use std::hint::select_unpredictable as select;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Empty,
    Block,
    Fixed,
}

/// Which cells are empty, fixed or blocks.
pub struct Physics<T> {
    empty: ValueSet<T>,
    fixed: ValueSet<T>,
    /// The kind of every byte. Wider cells are looked up in the sets.
    table: [Kind; 256],
    not_blocks: Vec<T>,
    /// What a block leaves behind.
    pub vacated: T,
}

/// `.` is empty, and `-` is fixed.
impl Default for Physics<u8> {
    fn default() -> Physics<u8> {
        Physics::new(b".", b"-")
    }
}

impl<T: Cell> Physics<T> {
    /// `empty` must have a value.
    pub fn new(empty: &[T], fixed: &[T]) -> Physics<T> {
        let mut table = [Kind::Block; 256];
        for (values, kind) in [(empty, Kind::Empty), (fixed, Kind::Fixed)] {
            for &value in values.iter().filter(|_| size_of::<T>() == 1) {
                table[value.into() as usize] = kind;
            }
        }
        let (not_blocks, vacated) = ([empty, fixed].concat(), empty[0]);
        Physics {
            empty: ValueSet::new(empty),
            fixed: ValueSet::new(fixed),
            table,
            not_blocks,
            vacated,
        }
    }

    #[inline(always)]
    fn kind(&self, cell: T) -> Kind {
        if size_of::<T>() == 1 {
            return self.table[cell.into() as usize];
        }
        let index =
            usize::from(self.empty.contains(cell)) + 2 * usize::from(self.fixed.contains(cell));
        [Kind::Block, Kind::Empty, Kind::Fixed][index]
    }

    #[cfg(feature = "draw")]
    pub fn is_block(&self, cell: T) -> bool {
        self.kind(cell) == Kind::Block
    }

    /// Removes the blocks that vanish. Returns whether there were any.
    pub fn clear(&self, grid: &mut Grid<T>, clearing: Option<Clearing>) -> Result<bool> {
        clearing.map_or(Ok(false), |clearing| clearing.apply(grid, &self.not_blocks, self.vacated))
    }

    pub fn apply(&self, grid: &mut Grid<T>, toward: Direction) {
        let (rows, cols) = (grid.rows(), grid.cols());
        if grid.cells().is_empty() {
            return;
        }
        if let Direction::Left | Direction::Right = toward {
            let bands = grid.cells_mut().chunks_mut(cpu::band_rows(rows, cols) * cols);
            return cpu::for_each(bands, |_, band| {
                for row in band.chunks_mut(cols) {
                    self.settle(row, toward == Direction::Right);
                }
            });
        }
        if cols == 1 {
            return self.settle(grid.cells_mut(), toward == Direction::Down);
        }
        // Narrow strips are turned on their side, so that the fall itself stays in the cache.
        const STRIP: usize = 64;
        let width = cpu::band_rows(cols, rows);
        let mut bands: Vec<Vec<&mut [T]>> =
            (0..cols).step_by(width).map(|_| alloc::with_capacity(rows)).collect();
        for row in grid.cells_mut().chunks_mut(cols) {
            for (band, part) in bands.iter_mut().zip(row.chunks_mut(width)) {
                band.push(part);
            }
        }
        cpu::for_each(bands.into_iter(), |_, mut band| {
            // The padding keeps the columns out of each other's cache sets.
            let pitch = rows.next_multiple_of(128) + 64;
            let mut columns = alloc::zeroed(STRIP.min(width) * pitch);
            for first in (0..band[0].len()).step_by(STRIP) {
                let strip = first..band[0].len().min(first + STRIP);
                for (row, cells) in band.iter().enumerate() {
                    for (col, &cell) in cells[strip.clone()].iter().enumerate() {
                        columns[col * pitch + row] = cell;
                    }
                }
                for column in columns.chunks_mut(pitch).take(strip.len()) {
                    self.settle(&mut column[..rows], toward == Direction::Down);
                }
                for (row, cells) in band.iter_mut().enumerate() {
                    for (col, cell) in cells[strip.clone()].iter_mut().enumerate() {
                        *cell = columns[col * pitch + row];
                    }
                }
            }
        });
    }

    /// Lets one line fall to its start, or to its end. No branch depends on a cell.
    fn settle(&self, line: &mut [T], to_end: bool) {
        if to_end {
            line.reverse();
        }
        let mut floor = 0;
        for at in 0..line.len() {
            let cell = line[at];
            let kind = self.kind(cell);
            line[at] = self.vacated;
            line[select(kind == Kind::Block, floor, at)] = cell;
            floor = select(kind == Kind::Fixed, at + 1, floor + usize::from(kind == Kind::Block));
        }
        if to_end {
            line.reverse();
        }
    }
}
