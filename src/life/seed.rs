//! Cells as a file gives them, before an engine is chosen.

use super::engine::{Layout, bits_of_runs};
use super::geometry::{Area, Place, Run, Runs};
use super::run_list::RunList;
use super::sparse::{Bits, Bytes, Leaf, Macrocell, Sparse};
use crate::{BitGrid, Grid, Result, alloc};
use std::borrow::Borrow;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Seed {
    Bits(BitGrid),
    States(Grid<u8>),
    /// They take memory by the bytes read, however large a box they span.
    Runs(RunList),
    /// The squares, and a tree of them that can be measured.
    Macrocell(Macrocell, Arc<dyn Layout + Send + Sync + RefUnwindSafe>),
}

impl Seed {
    pub fn of_macrocell(squares: Macrocell, has_two_states: bool) -> Result<Seed> {
        let tree: Arc<dyn Layout + Send + Sync + RefUnwindSafe> = if has_two_states {
            Arc::new(squares.to_sparse::<Bits>(super::DEFAULT_MAX_MEMORY)?)
        } else {
            Arc::new(squares.to_sparse::<Bytes>(super::DEFAULT_MAX_MEMORY)?)
        };
        Ok(Seed::Macrocell(squares, tree))
    }

    /// The cells, with their row 0 and column 0 at `corner`.
    pub fn at(&self, corner: Place) -> Placed<'_> {
        Placed { seed: self, corner }
    }
}

#[derive(Debug)]
pub struct Placed<'a> {
    pub seed: &'a Seed,
    corner: Place,
}

impl Placed<'_> {
    pub fn to_sparse<L: Leaf>(&self, max_memory: u64) -> Result<Sparse<L>> {
        if let (Seed::Macrocell(squares, _), (0, 0)) = (self.seed, self.corner) {
            return squares.to_sparse(max_memory);
        }
        sparse_of(self, max_memory)
    }
}

pub fn sparse_of<L: Leaf>(cells: &dyn Layout, max_memory: u64) -> Result<Sparse<L>> {
    let frame = cells.extent().unwrap_or_default();
    Sparse::from_runs(cells.runs(frame)?, frame.corner(), max_memory)
}

impl Layout for Placed<'_> {
    fn extent(&self) -> Option<Area> {
        let own = match self.seed {
            Seed::Bits(bits) => extent_of_bits(bits, (0, 0)),
            Seed::States(states) => extent_of_bits(&BitGrid::where_nonzero(states.view()), (0, 0)),
            Seed::Runs(runs) => runs.extent(),
            Seed::Macrocell(_, tree) => tree.extent(),
        };
        own.map(|area| area.moved(self.corner))
    }

    fn runs(&self, frame: Area) -> Result<Runs<'_>> {
        Ok(match self.seed {
            Seed::Bits(bits) => runs_of_bits(bits, self.corner, frame),
            Seed::States(states) => runs_of_states(states, self.corner, frame),
            Seed::Runs(runs) => moved(runs.iter(), self.corner, frame),
            Seed::Macrocell(_, tree) => tree.runs(frame.moved((-self.corner.0, -self.corner.1)))?,
        })
    }

    fn bits(&self, frame: Area) -> Result<BitGrid> {
        match self.seed {
            Seed::Bits(bits) if frame == Area::new(self.corner, bits.rows(), bits.cols()) => {
                Ok(bits.clone())
            }
            _ => Ok(bits_of_runs(self.runs(frame)?, frame)),
        }
    }
}

/// Runs that are counted from `corner`, as counted from the corner of `frame`.
fn moved<'a>(runs: impl Iterator<Item = Run> + 'a, corner: Place, frame: Area) -> Runs<'a> {
    let (down, right) = ((corner.0 - frame.top) as u64, (corner.1 - frame.left) as u64);
    Box::new(runs.map(move |run| Run {
        row: run.row.wrapping_add(down),
        col: run.col.wrapping_add(right),
        ..run
    }))
}

pub fn extent_of_bits(bits: &BitGrid, corner: Place) -> Option<Area> {
    let (cropped, (top, left)) = bits.cropped();
    let area = Area::new((top as i128, left as i128), cropped.rows(), cropped.cols());
    (area.rows > 0).then(|| area.moved(corner))
}

pub fn runs_of_bits<'a>(bits: impl Borrow<BitGrid> + 'a, corner: Place, frame: Area) -> Runs<'a> {
    let rows = (0..bits.borrow().rows_with_cells()).flat_map(move |row| {
        let mut runs = Vec::new();
        for cols in bits.borrow().runs(row) {
            let (row, col, len) = (row as u64, cols.start as u64, cols.len() as u32);
            alloc::push(&mut runs, Run { row, col, len, state: 1 });
        }
        runs
    });
    moved(rows, corner, frame)
}

pub fn runs_of_states(states: &Grid<u8>, corner: Place, frame: Area) -> Runs<'_> {
    let rows = states.cells().chunks(states.cols().max(1)).zip(0..).flat_map(|(cells, row)| {
        cells.chunk_by(u8::eq).scan(0, move |col, cells| {
            let col = std::mem::replace(col, *col + cells.len() as u64);
            Some(Run { row, col, len: cells.len() as u32, state: cells[0] })
        })
    });
    moved(rows.filter(|run| run.state != 0), corner, frame)
}
