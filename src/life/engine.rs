//! What every engine does.

use super::geometry::{Area, Run, Runs};
use crate::hint::hint;
use crate::{BitGrid, Error, Grid, Result, Setting};
use num_bigint::BigUint;
use std::ops::ControlFlow;

/// Receives the number of generations computed so far, at least each time that it grows. It breaks
/// to stop the run.
pub type Progress<'a> = &'a mut dyn FnMut(u64) -> ControlFlow<()>;

/// The bytes that the engines of the open plane may take, unless
/// [`Options::max_memory`](super::Options::max_memory) says otherwise.
pub const DEFAULT_MAX_MEMORY: u64 = 1 << 30;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub max_cells: u64,
    pub max_memory: u64,
}

pub fn too_much_memory() -> Error {
    let cause = "the pattern needs more memory than the limit";
    Error::too_large(cause).with_hint(hint!["raise it with ", Setting::named("max-memory")])
}

/// Cells on the plane, however they are held.
pub trait Layout: std::fmt::Debug {
    /// The box around the cells that are not in state 0.
    fn extent(&self) -> Option<Area>;

    /// Those cells, counted from the corner of `frame`, which holds them all. An engine gives them
    /// in reading order.
    fn runs(&self, frame: Area) -> Result<Runs<'_>>;

    /// Those cells in a frame that is known to be within the limits.
    fn bits(&self, frame: Area) -> Result<BitGrid> {
        Ok(bits_of_runs(self.runs(frame)?, frame))
    }

    /// The highest state in each square of `scale` cells a side, in any area.
    fn paint(&self, area: Area, scale: u128) -> Result<Grid<u8>> {
        let (mut canvas, frame) = (Canvas::new(area, scale), self.extent().unwrap_or_default());
        for Run { row, col, len, state } in self.runs(frame)? {
            let (top, left) = (frame.top + i128::from(row), frame.left + i128::from(col));
            canvas.fill(Area { top, left, rows: 1, cols: len.into() }, state);
        }
        Ok(canvas.pixels)
    }
}

/// `odd` is whether the pattern is at an odd generation, which matters under `B0`.
pub trait Engine: Layout {
    fn step(&mut self, odd: bool) -> Result<()>;

    /// If it fails, the pattern is at the generation that `watch` was last told.
    fn advance(&mut self, steps: u64, odd: bool, watch: Progress<'_>) -> Result<()>;

    fn population(&self) -> BigUint;
}

/// An area of the plane, with one pixel for each square of `scale` cells a side.
pub struct Canvas {
    pub area: Area,
    pub scale: u128,
    pub pixels: Grid<u8>,
}

impl Canvas {
    pub fn new(area: Area, scale: u128) -> Canvas {
        let [rows, cols] = [area.rows, area.cols].map(|side| side.div_ceil(scale) as usize);
        Canvas { area, scale, pixels: Grid::zeroed(rows, cols) }
    }

    /// Raises the pixels that these cells touch to `state`.
    pub fn fill(&mut self, cells: Area, state: u8) {
        let (area, width) = (self.area, self.pixels.cols());
        if !area.overlaps(cells) {
            return;
        }
        let span = |start: i128, end: i128, origin: i128, limit: i128| {
            let pixel = |at: i128| match self.scale {
                1 => at.abs_diff(origin) as usize,
                scale => (at.abs_diff(origin) / scale) as usize,
            };
            pixel(start.max(origin))..pixel(end.min(limit) - 1) + 1
        };
        let cols = span(cells.left, cells.end().1, area.left, area.end().1);
        for row in span(cells.top, cells.end().0, area.top, area.end().0) {
            let pixels = &mut self.pixels.cells_mut()[row * width..][cols.clone()];
            for pixel in pixels.iter_mut() {
                *pixel = state.max(*pixel);
            }
        }
    }
}

pub fn bits_of_runs(runs: Runs<'_>, frame: Area) -> BitGrid {
    let mut bits = BitGrid::new(frame.rows as usize, frame.cols as usize);
    for Run { row, col, len, .. } in runs {
        bits.set_run(row as usize, col as usize..col as usize + len as usize);
    }
    bits
}
