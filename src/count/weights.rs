//! Weighted counts and sums: a kernel, laid over each cell.

use super::Count;
use super::around::combine;
use super::stencil::{Strip, Window};
use crate::grid::{Cell, Space, each_width, spelt};
use crate::watch::Watch;
use crate::{AnyGrid, Error, Grid, GridView, Kind, Result, Value, alloc, cpu};
use fearless_simd::Level;
use std::iter::zip;
use std::sync::atomic::{AtomicBool, Ordering};

/// The weights of the cells around a cell, which is under the middle one.
#[derive(Clone, Debug)]
pub struct Weights {
    /// How far they reach to each side.
    reach: usize,
    layers: usize,
    /// The rows that have a weight other than 0.
    pub strips: Vec<Strip>,
    /// The same rows as exact integers, unless a weight is a fraction.
    rows: Option<Vec<Row>>,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// How many layers and rows it lies from the middle.
    pub offset: [i64; 2],
    /// Each weight other than 0, after its column.
    pub weights: Vec<(usize, Value)>,
}

impl Row {
    /// Adds to each sum the weighted terms around it. `line` has the reach more at each end.
    #[inline]
    pub fn add<T: Count + From<C>, C: Copy>(&self, level: Level, line: &[C], sums: &mut [T]) {
        for &(col, weight) in &self.weights {
            let add = move |sum: T, term: C| sum.plus(T::from(term).times(weight as u64));
            combine(level, sums, &line[col..], add);
        }
    }
}

impl Weights {
    pub fn of(kernel: &AnyGrid<'_>) -> Result<Weights> {
        let [layers, height, cols] = kernel.sides();
        if kernel.sides().iter().any(|side| side % 2 == 0) {
            let shape = spelt(&kernel.shape());
            return Err(Error::advised(
                format!("the kernel is {shape}, but it needs odd sides to have a middle"),
                if layers % 2 == 0 {
                    "add a layer of zeros"
                } else {
                    "add a row or a column of zeros"
                },
            ));
        }
        let from_middle = |at: usize, side: usize| at as i64 - side as i64 / 2;
        let offset =
            |row: usize| [from_middle(row / height, layers), from_middle(row % height, height)];
        let kernel = kernel.filled(0.0)?;
        let kernel = kernel.numbers()?;
        let mut strips = alloc::collect((0..kernel.rows()).map(|row| {
            let mut windows = alloc::collect((0..cols).map(|col| {
                let right = from_middle(col, cols);
                Window { cols: right..right + 1, weight: kernel.float(row, col) }
            }));
            windows.retain(|window| window.weight != 0.0);
            let [layer, down] = offset(row);
            Strip { layer, rows: down..down + 1, windows }
        }));
        strips.retain(|strip| !strip.windows.is_empty());
        let rows = kernel.integers().ok().map(|kernel| {
            let mut rows = alloc::collect((0..kernel.rows()).map(|row| {
                let mut weights =
                    alloc::collect((0..cols).map(|col| (col, kernel.value(row, col))));
                weights.retain(|&(_, weight)| weight != 0);
                Row { offset: offset(row), weights }
            }));
            rows.retain(|row| !row.weights.is_empty());
            rows
        });
        let weights = Weights { reach: cols / 2, layers, strips, rows };
        if !weights.all().all(f64::is_finite) {
            return Err(Error::invalid("a weight of the kernel is infinite"));
        }
        Ok(weights)
    }

    /// The weights other than 0.
    pub fn all(&self) -> impl Iterator<Item = f64> {
        self.strips.iter().flat_map(|strip| &strip.windows).map(|window| window.weight)
    }

    pub fn is_whole(&self) -> bool {
        self.rows.is_some()
    }

    /// Refuses a grid that has too few axes for them.
    pub fn check(&self, space: Space) -> Result<()> {
        if self.layers > 1 && !space.is_volume {
            let cause = "the kernel is a volume, but the grid is flat";
            return Err(Error::advised(cause, "give a kernel of one layer"));
        }
        Ok(())
    }

    /// The weighted sum around each cell of a grid of integers, signed and in 64 bits. The weights are whole.
    pub fn correlate(
        &self,
        grid: &AnyGrid<'_>,
        space: Space,
        watch: &Watch,
    ) -> Result<AnyGrid<'static>> {
        let (least, most) = grid.range();
        let weights = self.rows.iter().flatten().flat_map(|row| &row.weights);
        let weight: Value = weights.map(|(_, weight)| weight.abs()).sum();
        let furthest = weight.saturating_mul(most.max(-least));
        if furthest > i64::MAX.into() {
            return Err(Error::too_large("with these weights, a sum could pass 64 bits"));
        }
        // Narrower sums are more to a vector.
        let sums = each_width!(grid.cells(), cells => {
            let source = Source { grid: grid.shaped(cells), kind: grid.kind(), space };
            if furthest <= i32::MAX.into() { self.add_up::<_, u32>(source, watch)? } else { self.add_up::<_, u64>(source, watch)? }
        });
        Ok(AnyGrid::of(Kind::Signed, sums))
    }

    /// Adds up in two's complement, in a `T` that holds every final sum.
    fn add_up<C: Cell, T: Count>(&self, source: Source<'_, C>, watch: &Watch) -> Result<Grid<u64>> {
        let (rows, cols) = (source.grid.rows(), source.grid.cols());
        let level = cpu::level();
        let band = cpu::band_rows(rows, cols);
        let stopped = AtomicBool::new(false);
        let mut result = Grid::<u64>::zeroed(rows, cols);
        cpu::for_each(result.cells_mut().chunks_mut((band * cols).max(1)), |index, result| {
            let mut line = alloc::zeroed::<T>(cols + 2 * self.reach);
            let mut sums = alloc::zeroed::<T>(cols);
            for (row, result) in (index * band..).zip(result.chunks_mut(cols)) {
                sums.fill(T::default());
                for weights in self.rows.iter().flatten() {
                    if watch.progress(row as u64).is_break() {
                        return stopped.store(true, Ordering::Relaxed);
                    }
                    let Some(other) = source.space.row_after(row, weights.offset) else {
                        continue;
                    };
                    source.read_padded(other, &mut line);
                    weights.add::<T, T>(level, &line, &mut sums);
                }
                combine(level, result, &sums, |_, sum| Kind::Signed.value(sum) as u64);
            }
        });
        if stopped.into_inner() { Err(Error::stopped()) } else { Ok(result) }
    }
}

#[derive(Clone, Copy)]
struct Source<'a, C> {
    grid: GridView<'a, C>,
    kind: Kind,
    space: Space,
}

impl<C: Cell> Source<'_, C> {
    /// Puts a row in the middle of `line`, between what lies beyond its two ends.
    fn read_padded<T: Count>(self, row: usize, line: &mut [T]) {
        let cells = self.grid.row(row);
        let reach = (line.len() - cells.len()) / 2;
        let term = move |cell: C| T::low_bits(self.kind.value(cell) as u64);
        let (before, rest) = line.split_at_mut(reach);
        let (middle, after) = rest.split_at_mut(cells.len());
        combine(cpu::level(), middle, cells, move |_, cell| term(cell));
        for (padding, col) in zip(before, -(reach as i64)..).chain(zip(after, cells.len() as i64..))
        {
            let cell = self.space.edges[2].resolve(col, cells.len()).map(|col| cells[col]);
            *padding = cell.map_or(T::default(), term);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::count::{Query, Shape};
    use crate::testing::{check, edge_pairs, grids, on_every_backend};
    use crate::{AnyGrid, BitGrid, Grid, Kind, Value};
    use proptest::prelude::*;

    /// Some are larger than the grid, and some have weights whose sums pass 32 bits.
    fn kernels() -> impl Strategy<Value = Grid<i64>> {
        let scale = prop_oneof![Just(1i64), Just(1 << 30)];
        (0..3usize, 0..4usize, scale, proptest::collection::vec(-3..4i64, 35)).prop_map(
            |(down, right, scale, weights)| {
                Grid::from_fn(2 * down + 1, 2 * right + 1, |row, col| {
                    scale * weights[7 * row + col]
                })
            },
        )
    }

    #[test]
    fn matches_the_sum_of_products() {
        const MISSING: u8 = 9;
        let cases = (grids(&[0, 1, 5, 250, MISSING]), kernels(), edge_pairs(), 0..3);
        check(cases, |(grid, kernel, edges, mode)| {
            let (query, term): (_, fn(u8) -> i64) = match mode {
                0 => (Query::new(), |cell| (cell != 0).into()),
                1 => (Query::new().mark([0, 5]), |cell| (cell == 0 || cell == 5).into()),
                _ => (Query::new().sum(true), |cell| (cell as i8).into()),
            };
            let expected = Grid::from_fn(grid.rows(), grid.cols(), |row, col| {
                let products = kernel.indexed().filter_map(|((down, right), weight)| {
                    let row = (row + down) as i64 - kernel.rows() as i64 / 2;
                    let col = (col + right) as i64 - kernel.cols() as i64 / 2;
                    let cell = grid[edges.resolve((row, col), grid.rows(), grid.cols())?];
                    (cell != MISSING).then(|| weight * term(cell))
                });
                if grid[(row, col)] == MISSING { 0 } else { products.sum::<i64>() as u64 }
            });
            let missing =
                BitGrid::where_nonzero(grid.map(|&cell| u8::from(cell == MISSING)).view());
            let grid = AnyGrid::of(Kind::Signed, grid).with_missing(missing).unwrap();
            let kernel = AnyGrid::of(Kind::Signed, kernel.map(|&weight| weight as u64));
            let query = query.edge(edges).kernel(&kernel).unwrap();
            on_every_backend(|| {
                assert_eq!(query.counts(&grid).unwrap(), AnyGrid::view(Kind::Signed, &expected));
            });
        });
    }

    #[test]
    fn refuses_a_second_neighbourhood_and_sums_past_64_bits() {
        let single = |value: Value| AnyGrid::new(1, 1, Kind::Signed, vec![value as u64]).unwrap();
        let query = Query::new().sum(true).kernel(&single(1 << 32)).unwrap();
        assert_eq!(query.counts(&single(-1 << 30)).unwrap(), single(-1 << 62));
        assert!(query.counts(&single(1 << 31)).is_err());
        assert!(query.clone().shape(Shape::Square).counts(&single(1)).is_err());
        assert!(query.no_self(true).counts(&single(1)).is_err());
    }
}
