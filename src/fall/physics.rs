//! The fall itself, for cells of any width.

use super::{Clearing, Direction};
use crate::grid::Cell;
use crate::{Grid, Result, alloc, cpu};
use std::hint::select_unpredictable as select;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Empty,
    Block,
    Fixed,
}

pub trait Physics<T: Cell>: Sync {
    fn kind(&self, cell: T) -> Kind;

    /// What a block leaves behind.
    fn vacated(&self) -> T;

    /// The empty and the fixed values.
    fn not_blocks(&self) -> Vec<T>;

    /// Removes the blocks that vanish. Returns whether there were any.
    fn clear(&self, grid: &mut Grid<T>, clearing: Option<Clearing>) -> Result<bool> {
        clearing
            .map_or(Ok(false), |clearing| clearing.apply(grid, &self.not_blocks(), self.vacated()))
    }

    fn apply(&self, grid: &mut Grid<T>, toward: Direction) {
        let (rows, cols) = (grid.rows(), grid.cols());
        if grid.cells().is_empty() {
            return;
        }
        if let Direction::Left | Direction::Right = toward {
            cpu::for_each(
                grid.cells_mut().chunks_mut(cpu::band_rows(rows, cols) * cols),
                |_, band| {
                    for row in band.chunks_mut(cols) {
                        self.settle(row, toward == Direction::Right);
                    }
                },
            );
            return;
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
            line[at] = self.vacated();
            line[select(kind == Kind::Block, floor, at)] = cell;
            floor = select(kind == Kind::Fixed, at + 1, floor + usize::from(kind == Kind::Block));
        }
        if to_end {
            line.reverse();
        }
    }
}
