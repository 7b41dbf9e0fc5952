//! The squared straight-line transform of one line: for each cell `c`, the least of
//! `height[j] + (spacing × (c − j))²`.
//!
//! The best `j` never moves left as `c` moves right. So it is found for one cell in each vector, by
//! halving, and the cells between two such try only the few `j` between their two answers. That is
//! about one vector operation a cell, however far the starts are.

use crate::alloc;
use crate::cpu::vectorised;
use fearless_simd::{Level, f64x8, i32x16, prelude::*};

/// A squared distance: `i32` where that is exact and fits, and otherwise `f64`.
pub trait Square:
    bytemuck::Pod + PartialOrd + Default + Send + Sync + std::ops::Add<Output = Self> + Into<f64>
{
    /// There is no start. Two of these can be added.
    const FAR: Self;
    const LANES: usize;

    /// The square of `cells` cells of this size, or at most [`Square::FAR`].
    fn of(cells: u32, spacing: f64) -> Self;

    fn to_single(self) -> f32;

    fn least(self, other: Self) -> Self;

    /// Where the sum of the two is first least. It looks at whole vectors, at least `len` elements.
    fn first_least<S: Simd>(simd: S, heights: &[Self], squares: &[Self], len: usize) -> usize;

    /// For each lane, the least of `heights[j] + squares[lane + heights.len() − 1 − j]`.
    fn least_sums<S: Simd>(simd: S, heights: &[Self], squares: &[Self], least: &mut [Self]);
}

macro_rules! impl_square {
    ($type:ty, $vector:ident, $lanes:literal, $far:expr, $of:expr) => {
        impl Square for $type {
            const FAR: $type = $far;
            const LANES: usize = $lanes;

            #[inline(always)]
            fn of(cells: u32, spacing: f64) -> $type {
                $of(cells, spacing)
            }

            #[inline(always)]
            fn to_single(self) -> f32 {
                self as f32
            }

            #[inline(always)]
            fn least(self, other: $type) -> $type {
                self.min(other)
            }

            #[inline(always)]
            fn first_least<S: Simd>(
                simd: S,
                heights: &[$type],
                squares: &[$type],
                len: usize,
            ) -> usize {
                let vectors = len.div_ceil($lanes);
                let heights = &heights.as_chunks::<$lanes>().0[..vectors];
                let squares = &squares.as_chunks::<$lanes>().0[..vectors];
                let mut least =
                    $vector::from_slice(simd, &heights[0]) + $vector::from_slice(simd, &squares[0]);
                for at in 1..vectors {
                    least = least.min(
                        $vector::from_slice(simd, &heights[at])
                            + $vector::from_slice(simd, &squares[at]),
                    );
                }
                let least = $vector::splat(simd, least.reduce_min());
                for at in 0..vectors {
                    let sums = $vector::from_slice(simd, &heights[at])
                        + $vector::from_slice(simd, &squares[at]);
                    let hits = sums.simd_eq(least).to_bitmask();
                    if hits != 0 {
                        return at * $lanes + hits.trailing_zeros() as usize;
                    }
                }
                0
            }

            #[inline(always)]
            fn least_sums<S: Simd>(
                simd: S,
                heights: &[$type],
                squares: &[$type],
                least: &mut [$type],
            ) {
                let mut lanes = $vector::splat(simd, Self::FAR);
                for (&height, squares) in heights.iter().rev().zip(squares.windows($lanes)) {
                    lanes = lanes.min($vector::from_slice(simd, squares) + height);
                }
                lanes.store_slice(least);
            }
        }
    };
}

impl_square!(i32, i32x16, 16, (1 << 30) - 1, |cells: u32, _| (cells.min(1 << 15).pow(2) as i32)
    .min(i32::FAR));
impl_square!(f64, f64x8, 8, f64::INFINITY, |cells: u32, spacing: f64| match cells {
    NO_START.. => f64::INFINITY,
    _ => (f64::from(cells as i32) * spacing).powi(2),
});

/// A number of cells from which on [`Square::of`] gives [`Square::FAR`].
pub const NO_START: u32 = super::passes::FAR as u32;

/// Transforms lines of one length, and keeps its memory from one to the next.
pub struct Line<T> {
    level: Level,
    len: usize,
    spacing: f64,
    /// On a torus, half of the line is copied before it and after it.
    margin: usize,
    /// The line with its margins, and a vector of [`Square::FAR`].
    heights: Vec<T>,
    /// The square of each offset. That of 0 is in the middle.
    squares: Vec<T>,
    /// The best index into `heights` for each cell that is solved by halving.
    best: Vec<u32>,
    least: Vec<T>,
}

impl<T: Square> Line<T> {
    pub fn new(level: Level, len: usize, spacing: f64, wraps: bool) -> Line<T> {
        let margin = if wraps { len / 2 } else { 0 };
        let reach = len + 2 * margin + T::LANES;
        let square = |at: usize| T::of(at.abs_diff(reach) as u32, spacing);
        Line {
            level,
            len,
            spacing,
            margin,
            heights: alloc::collect((0..reach).map(|_| T::FAR)),
            squares: alloc::collect((0..2 * reach + 1).map(square)),
            best: Vec::new(),
            least: alloc::zeroed(len.next_multiple_of(T::LANES)),
        }
    }

    pub fn transform(&mut self, line: &mut [T]) {
        self.load(line);
        vectorised!(self.level, simd => {
            self.solve_every(simd, T::LANES);
            let zero = self.squares.len() / 2;
            for (block, least) in self.least.chunks_exact_mut(T::LANES).enumerate() {
                let first = self.margin + block * T::LANES;
                let own = &self.heights[first..][..T::LANES];
                // In a mask, most cells lie in long runs of starts.
                if own.iter().fold(true, |all, &height| all & (height == T::default())) {
                    least.copy_from_slice(own);
                    continue;
                }
                let (from, to) = (self.best[block] as usize, self.best[block + 1] as usize);
                T::least_sums(simd, &self.heights[from..=to], &self.squares[zero + first - to..], least);
            }
        });
        line.copy_from_slice(&self.least[..self.len]);
    }

    /// As [`Line::transform`], and gives each cell the origin of its best `j`. Of equals, that is the first.
    pub fn transform_with_origins(&mut self, line: &mut [T], origins: &mut [u32]) {
        self.load(line);
        vectorised!(self.level, simd => self.solve_every(simd, 1));
        let zero = self.squares.len() / 2;
        for (cell, best) in self.best[..self.len].iter_mut().enumerate() {
            let from = *best as usize;
            let square = self.heights[from] + self.squares[zero + self.margin + cell - from];
            line[cell] = square.least(T::FAR);
            *best = origins[(from + self.len - self.margin) % self.len];
        }
        origins.copy_from_slice(&self.best[..self.len]);
    }

    fn load(&mut self, line: &[T]) {
        let Line { len, margin, .. } = *self;
        self.heights[..margin].copy_from_slice(&line[len - margin..]);
        self.heights[margin..][..len].copy_from_slice(line);
        self.heights[margin + len..][..margin].copy_from_slice(&line[..margin]);
    }

    /// Fills `best` for every `stride`th cell, and then for the last cell.
    #[inline(always)]
    fn solve_every<S: Simd>(&mut self, simd: S, stride: usize) {
        let last = self.len.div_ceil(stride);
        alloc::resize(&mut self.best, last + 1, 0);
        let end = self.len + 2 * self.margin - 1;
        self.best[0] = self.solve(simd, 0, 0, end);
        self.best[last] = self.solve(simd, self.len - 1, self.best[0] as usize, end);
        for gap in (0..=last.ilog2()).rev().map(|power| 1 << power) {
            for at in (gap..last).step_by(2 * gap) {
                let (from, to) = (self.best[at - gap], self.best[last.min(at + gap)]);
                self.best[at] = self.solve(simd, at * stride, from as usize, to as usize);
            }
        }
    }

    /// The first best index for a cell, which is known to lie from `from` to `to`.
    #[inline(always)]
    fn solve<S: Simd>(&self, simd: S, cell: usize, mut from: usize, mut to: usize) -> u32 {
        let at = self.margin + cell;
        if to - from > 4 * T::LANES {
            // Nothing that is further away than the cell's own height can be better than that.
            let reach = (self.heights[at].into().sqrt() / self.spacing).min(1e9) as usize + 1;
            (from, to) = (at.saturating_sub(reach).clamp(from, to), (at + reach).clamp(from, to));
        }
        let squares = &self.squares[self.squares.len() / 2 + from - at..];
        to.min(from + T::first_least(simd, &self.heights[from..], squares, to - from + 1)) as u32
    }
}
