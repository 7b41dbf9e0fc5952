//! The exact straight-line transform, one axis at a time.
//!
//! The grid is cut into slices along its first axis: rows, or the layers of a volume. A pass each way
//! finds the nearest start straight along that axis. Each slice is then transformed along its own
//! axes, while it is in the cache.

use super::line::{Line, NO_START, Square};
use super::passes::along_row;
use crate::cpu::{self, vectorised};
use crate::grid::Space;
use crate::grid::{Cell, each_width};
use crate::{AnyGrid, BitGrid, alloc};
use fearless_simd::Level;
use std::iter::zip;

/// What the result holds for each cell: a length, or as `u32` the index of the nearest start.
pub trait Output: bytemuck::Pod + Send {
    const IS_ORIGIN: bool = false;

    /// Between the two passes along the first axis, the result's own memory holds a count of cells.
    fn holding(count: u32) -> Self;
    fn held(self) -> u32;

    fn of<T: Square>(square: T, scale: f64) -> Self;
}

impl Output for f64 {
    #[inline(always)]
    fn holding(count: u32) -> f64 {
        f64::from_bits(count.into())
    }

    #[inline(always)]
    fn held(self) -> u32 {
        self.to_bits() as u32
    }

    #[inline(always)]
    fn of<T: Square>(square: T, scale: f64) -> f64 {
        let length = square.into().sqrt() * scale;
        if square < T::FAR { length } else { Self::INFINITY }
    }
}

impl Output for f32 {
    #[inline(always)]
    fn holding(count: u32) -> f32 {
        f32::from_bits(count)
    }

    #[inline(always)]
    fn held(self) -> u32 {
        self.to_bits()
    }

    #[inline(always)]
    fn of<T: Square>(square: T, scale: f64) -> f32 {
        let length = square.to_single().sqrt() * scale as f32;
        if square < T::FAR { length } else { Self::INFINITY }
    }
}

impl Output for u32 {
    const IS_ORIGIN: bool = true;

    fn holding(count: u32) -> u32 {
        count
    }

    fn held(self) -> u32 {
        self
    }

    fn of<T: Square>(_: T, _: f64) -> u32 {
        unreachable!("an origin is no length")
    }
}

/// What distances are measured to.
pub enum Target {
    Starts(BitGrid),
    /// The nearest cell of another value. Along any one axis, that is one past the nearest of that
    /// axis's `borders`. A longer way through other values is never shorter than one that stops at
    /// the first, so the values need no transform each.
    OtherValues {
        borders: [BitGrid; 3],
        empty: BitGrid,
    },
}

impl Target {
    pub fn other_values(grid: &AnyGrid<'_>, space: Space) -> Target {
        let mut borders =
            each_width!(grid.cells(), cells => [0, 1, 2].map(|axis| borders(cells, space, axis)));
        if !space.is_flat() {
            // A layer is transposed for its pass from row to row.
            let [layers, rows, cols] = space.sides;
            let mut turned = BitGrid::new(layers * cols, rows);
            for at in borders[1].ones() {
                let [layer, row, col] = space.place(at);
                turned.set(layer * cols + col, row, true);
            }
            borders[1] = turned;
        }
        Target::OtherValues { borders, empty: grid.bits(&[grid.empty()]) }
    }
}

/// The cells that differ from the one before or after them along an axis.
fn borders<T: Cell>(cells: &[T], space: Space, axis: usize) -> BitGrid {
    let [layers, rows, cols] = space.sides;
    if axis == 0 && space.is_flat() {
        return BitGrid::default();
    }
    let mut bits = BitGrid::new(layers * rows, cols);
    let mut shifted = alloc::zeroed(cols);
    vectorised!(cpu::level(), simd => for (row, own) in cells.chunks(cols).enumerate() {
        for by in [-1, 1] {
            let other = if axis == 2 {
                shifted.copy_from_slice(own);
                if by < 0 { shifted.rotate_right(1) } else { shifted.rotate_left(1) };
                let end = if by < 0 { 0 } else { cols - 1 };
                shifted[end] = if space.wraps(2) { shifted[end] } else { own[end] };
                &shifted[..]
            } else {
                let step = if axis == 0 { [by, 0] } else { [0, by] };
                let Some(other) = space.row_after(row, step) else { continue };
                &cells[other * cols..][..cols]
            };
            for (word, (own, other)) in zip(bits.row_mut(row).iter_mut(), zip(own.chunks(64), other.chunks(64))) {
                *word |= !T::equal(simd, own, other) & (!0 >> (64 - own.len()));
            }
        }
    });
    bits
}

/// A cell with no start in reach is infinitely far. For origins there must be a start.
pub fn transform<O: Output>(space: Space, spacing: [f64; 3], target: &Target) -> Vec<O> {
    let first = usize::from(space.is_flat());
    let is_cubic = spacing[first..].iter().all(|&size| size == spacing[2]);
    let diagonal: f64 = space.sides.iter().map(|&side| (side as f64).powi(2)).sum();
    let transform = Transform { level: cpu::level(), space, first, spacing, scale: 1.0, target };
    if !is_cubic {
        transform.run::<f64, O>()
    } else if diagonal < f64::from(i32::FAR) {
        transform.in_cells().run::<i32, O>()
    } else {
        transform.in_cells().run::<f64, O>()
    }
}

struct Transform<'a> {
    level: Level,
    space: Space,
    /// The axis along which the slices lie.
    first: usize,
    spacing: [f64; 3],
    /// What each length is multiplied by at the end.
    scale: f64,
    target: &'a Target,
}

impl Transform<'_> {
    /// The same, measured in whole cells, in which squares are exact.
    fn in_cells(self) -> Self {
        Transform { spacing: [1.0; 3], scale: self.spacing[2], ..self }
    }

    fn slices(&self) -> usize {
        self.space.sides[self.first]
    }

    fn slice_len(&self) -> usize {
        self.space.cells() / self.slices()
    }

    fn run<T: Square, O: Output>(&self) -> Vec<O> {
        let mut result = alloc::zeroed(self.space.cells());
        let band = cpu::band_rows(self.slices(), self.slice_len());
        cpu::for_each(result.chunks_mut(band * self.slice_len()), |index, result| {
            self.run_band::<T, O>(index * band, result)
        });
        result
    }

    fn run_band<T: Square, O: Output>(&self, start: usize, result: &mut [O]) {
        let (len, slices) = (self.slice_len(), self.slices());
        let end = start + result.len() / len;
        let wraps = self.space.wraps(self.first);

        // Each pass has a run-up over the slices of the other bands, and on a torus over a whole lap.
        let mut gaps = Gaps::new(self, len);
        for slice in (if wraps { start..slices } else { 0..0 }).chain(0..start) {
            gaps.step(slice);
        }
        for (slice, result) in zip(start.., result.chunks_mut(len)) {
            gaps.step(slice);
            vectorised!(self.level, _ => for (cell, &gap) in zip(result, &gaps.counts) {
                *cell = O::holding(gap);
            });
        }

        gaps.counts.fill(NO_START);
        for slice in (end..slices).chain(if wraps { 0..end } else { 0..0 }).rev() {
            gaps.step(slice);
        }
        let mut slice = Slice::<T>::new(self, O::IS_ORIGIN);
        let past_border = u32::from(matches!(self.target, Target::OtherValues { .. }));
        let spacing = self.spacing[self.first];
        for (at, result) in zip(start..end, result.chunks_mut(len)).rev() {
            gaps.step(at);
            vectorised!(self.level, _ => {
                for (square, (before, &after)) in zip(&mut slice.squares, zip(&*result, &gaps.counts)) {
                    *square = T::of(before.held().min(after).wrapping_add(past_border), spacing);
                }
            });
            for (cell, origin) in slice.origins.iter_mut().enumerate() {
                let (before, after) = (result[cell].held() as usize, gaps.counts[cell] as usize);
                let nearest =
                    if before <= after { at + slices - before % slices } else { at + after };
                *origin = (nearest % slices * len + cell) as u32;
            }
            slice.transform(self, at);
            if O::IS_ORIGIN {
                for (cell, &origin) in zip(result, &slice.origins) {
                    *cell = O::holding(origin);
                }
            } else {
                vectorised!(self.level, _ => for (cell, &square) in zip(result, &slice.squares) {
                    *cell = O::of(square, self.scale);
                });
            }
        }
    }
}

/// For each cell of a slice, the slices since the last start that a pass has met.
struct Gaps<'a> {
    level: Level,
    starts: &'a BitGrid,
    counts: Vec<u32>,
    /// One row of starts, with a byte for each.
    bytes: Vec<u8>,
}

impl<'a> Gaps<'a> {
    fn new(transform: &Transform<'a>, len: usize) -> Gaps<'a> {
        let starts = match transform.target {
            Target::Starts(starts) => starts,
            Target::OtherValues { borders, .. } => &borders[transform.first],
        };
        let counts = alloc::collect((0..len).map(|_| NO_START));
        Gaps { level: transform.level, starts, counts, bytes: alloc::zeroed(starts.cols()) }
    }

    fn step(&mut self, slice: usize) {
        let first_row = slice * (self.counts.len() / self.bytes.len());
        vectorised!(self.level, simd => {
            for (row, counts) in zip(first_row.., self.counts.chunks_mut(self.bytes.len())) {
                cpu::unpack(simd, &self.starts.row(row), [0, 1], &mut self.bytes);
                for (count, &is_start) in zip(counts, &self.bytes) {
                    *count = if is_start != 0 { 0 } else { count.wrapping_add(1).min(NO_START) };
                }
            }
        });
    }
}

/// The squared distances in one slice, and with them the index of each cell's nearest start if those are wanted.
struct Slice<T> {
    squares: Vec<T>,
    origins: Vec<u32>,
    /// A layer's transposed squares and origins.
    turned: (Vec<T>, Vec<u32>),
    /// For the pass from row to row, and for that from column to column.
    lines: [Line<T>; 2],
    to_border: Vec<i32>,
}

impl<T: Square> Slice<T> {
    fn new(transform: &Transform<'_>, has_origins: bool) -> Slice<T> {
        let Transform { level, space, spacing, first, .. } = *transform;
        let room = |len| (alloc::zeroed(len), alloc::zeroed(if has_origins { len } else { 0 }));
        let side = |axis: usize| if axis == first { 0 } else { space.sides[axis] };
        let (squares, origins) = room(transform.slice_len());
        Slice {
            turned: room(side(1) * side(2)),
            squares,
            origins,
            lines: [1, 2]
                .map(|axis| Line::new(level, side(axis), spacing[axis], space.wraps(axis))),
            to_border: alloc::zeroed(side(1).max(side(2))),
        }
    }

    fn transform(&mut self, transform: &Transform<'_>, slice: usize) {
        let [_, rows, cols] = transform.space.sides;
        // To every other cell, an empty one is as good as a start.
        if let Target::OtherValues { empty, .. } = transform.target {
            let first_row = slice * (self.squares.len() / cols);
            for (row, squares) in zip(first_row.., self.squares.chunks_mut(cols)) {
                for cols in empty.runs(row) {
                    squares[cols].fill(T::default());
                }
            }
        }
        if !transform.space.is_flat() {
            self.turn(cols);
            self.transform_lines(transform, slice, 1);
            self.turn(rows);
        }
        self.transform_lines(transform, slice, 2);
    }

    /// Transposes a layer whose lines now have `len` cells.
    fn turn(&mut self, len: usize) {
        transpose(&self.squares, len, &mut self.turned.0);
        transpose(&self.origins, len, &mut self.turned.1);
        std::mem::swap(&mut self.squares, &mut self.turned.0);
        std::mem::swap(&mut self.origins, &mut self.turned.1);
    }

    /// The lines that lie along `axis` must be contiguous.
    fn transform_lines(&mut self, transform: &Transform<'_>, slice: usize, axis: usize) {
        let Transform { level, space, spacing, target, .. } = *transform;
        let len = space.sides[axis];
        let first_line = slice * (self.squares.len() / len);
        let mut origins = self.origins.chunks_mut(len);
        for (index, squares) in zip(first_line.., self.squares.chunks_mut(len)) {
            match origins.next() {
                Some(origins) => self.lines[axis - 1].transform_with_origins(squares, origins),
                None => self.lines[axis - 1].transform(squares),
            }
            let Target::OtherValues { borders, .. } = target else { continue };
            let to_border = &mut self.to_border[..len];
            vectorised!(level, _ => {
                along_row(&borders[axis].row(index), space.wraps(axis), to_border);
                lower_to_borders(squares, to_border, spacing[axis]);
            });
        }
    }
}

/// Lowers each square to that of the way straight to the cell past a border.
#[inline(always)]
fn lower_to_borders<T: Square>(squares: &mut [T], to_border: &[i32], spacing: f64) {
    for (square, &cells) in zip(squares, to_border) {
        *square = square.least(T::of((cells as u32).wrapping_add(1), spacing));
    }
}

/// `from` has rows of `cols` cells. Strips of rows keep both sides in the cache.
fn transpose<T: Copy>(from: &[T], cols: usize, to: &mut [T]) {
    const STRIP: usize = 16;
    let rows = from.len() / cols;
    for (first, strip) in zip((0..).step_by(STRIP), from.chunks(STRIP * cols)) {
        for (col, line) in to.chunks_exact_mut(rows).enumerate() {
            for (cell, row) in zip(&mut line[first..], strip.chunks_exact(cols)) {
                *cell = row[col];
            }
        }
    }
}
