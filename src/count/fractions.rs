//! Sums and means of floats.
//!
//! A sliding sum would take each cell off again as it leaves the window. Among floats that does not
//! undo adding it: one huge value would spoil every later sum. So these sums only ever add, and
//! each holds nothing but cells of its own window.

use super::around::combine;
use super::stencil::{Strip, Window};
use crate::cpu::{self, vectorised};
use crate::grid::{Cell, Space};
use crate::watch::Watch;
use crate::{AnyGrid, Cells, Edge, Error, Kind, Result, alloc};
use fearless_simd::Level;
use std::iter::zip;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

/// The weighted sum of the floats under `strips` around each cell, or with `is_mean` their weighted
/// mean. NaN is left out. A mean has the floats' own width, and a sum has 64 bits.
pub fn add_up(
    grid: &AnyGrid<'_>,
    space: Space,
    strips: &[Strip],
    is_mean: bool,
    watch: &Watch,
) -> Result<AnyGrid<'static>> {
    let job = Job { level: cpu::level(), grid, space, strips };
    let cells: Cells<'_> = if is_mean && grid.cells().width() == 4 {
        job.run(is_mean, watch, |sum| (sum as f32).to_bits())?.into()
    } else {
        job.run(is_mean, watch, f64::to_bits)?.into()
    };
    AnyGrid::new(grid.rows(), grid.cols(), Kind::Float, cells)
}

#[derive(Clone, Copy)]
struct Job<'a> {
    level: Level,
    grid: &'a AnyGrid<'a>,
    space: Space,
    strips: &'a [Strip],
}

impl Job<'_> {
    fn run<T: Cell>(
        self,
        is_mean: bool,
        watch: &Watch,
        bits: impl Fn(f64) -> T + Sync,
    ) -> Result<Vec<T>> {
        let (rows, cols) = (self.grid.rows(), self.grid.cols());
        let mut result = alloc::zeroed(rows * cols);
        let band = cpu::band_rows(rows, cols);
        let stopped = AtomicBool::new(false);
        cpu::for_each(result.chunks_mut((band * cols).max(1)), |index, result| {
            let (mut values, mut weights) =
                (Sums::new(self, Term::Value), Sums::new(self, Term::Weight));
            let mut was_whole = false;
            for (row, result) in (index * band..).zip(result.chunks_mut(cols)) {
                if watch.progress(row as u64).is_break() {
                    return stopped.store(true, Ordering::Relaxed);
                }
                values.move_to(row);
                if !is_mean {
                    combine(self.level, result, &values.sums, |_, sum| bits(sum));
                    continue;
                }
                // Rows whose windows lack no row and no cell all have the same weights.
                let is_whole = self.grid.missing().is_none() && self.has_all_rows(row);
                if !(is_whole && was_whole) {
                    weights.move_to(row);
                }
                was_whole = is_whole;
                vectorised!(self.level, _ => for (mean, (sum, weight)) in zip(result, zip(&values.sums, &weights.sums)) {
                    *mean = bits(sum / weight);
                });
            }
        });
        if stopped.into_inner() { Err(Error::stopped()) } else { Ok(result) }
    }

    fn has_all_rows(self, row: usize) -> bool {
        self.strips.iter().all(|strip| {
            let exists = |down| self.space.row_after(row, [strip.layer, down]).is_some();
            exists(strip.rows.start) && exists(strip.rows.end - 1)
        })
    }
}

/// What a cell that is not NaN adds to a sum.
#[derive(Clone, Copy)]
enum Term {
    Value,
    /// 1, for the sum that a mean is divided by.
    Weight,
}

/// The sums around the cells of one row at a time, from the top down.
struct Sums<'a> {
    job: Job<'a>,
    term: Term,
    /// One for each strip.
    columns: Vec<Columns>,
    /// How far the strips reach to either side.
    reach: usize,
    /// A strip's columns, between what lies beyond the two ends of a row.
    line: Vec<f64>,
    spare: [Vec<f64>; 2],
    sums: Vec<f64>,
}

/// The sum down each column of a strip, by van Herk's method. The strip is split at a row. The rows
/// before that were added up beforehand from the bottom, and later rows are added as they come.
#[derive(Default)]
struct Columns {
    /// The first row of the layer that the strip is in.
    top: usize,
    split: i64,
    /// Line `n` has the sums of the last `n` rows before the split.
    before: Vec<f64>,
    /// The sums of the rows from the split to `end`.
    after: Vec<f64>,
    end: i64,
}

impl<'a> Sums<'a> {
    fn new(job: Job<'a>, term: Term) -> Sums<'a> {
        let windows = job.strips.iter().flat_map(|strip| &strip.windows);
        let reach = windows.map(|window| (window.cols.end - 1).max(-window.cols.start)).max();
        let (reach, cols) = (reach.unwrap_or(0) as usize, job.space.cols());
        let line = || alloc::zeroed(cols + 2 * reach);
        let columns = alloc::collect(job.strips.iter().map(|_| Columns::default()));
        Sums {
            job,
            term,
            columns,
            reach,
            line: line(),
            spare: [line(), line()],
            sums: alloc::zeroed(cols),
        }
    }

    fn move_to(&mut self, row: usize) {
        let Sums { job, term, reach, .. } = *self;
        let (space, cols) = (job.space, job.space.cols());
        let own = space.layer_and_row(row)[1];
        self.sums.fill(0.0);
        for (strip, columns) in zip(job.strips, &mut self.columns) {
            let Some(top) = space.row_after(row - own, [strip.layer, 0]) else { continue };
            let mut rows = own as i64 + strip.rows.start..own as i64 + strip.rows.end;
            if !space.wraps(1) {
                rows = rows.start.max(0)..rows.end.min(space.sides[1] as i64);
            }
            if rows.is_empty() {
                continue;
            }
            columns.write(job, term, top, rows, &mut self.line[reach..][..cols]);
            if space.wraps(2) {
                for at in (0..reach).chain(reach + cols..self.line.len()) {
                    let col = Edge::Wrap.resolve(at as i64 - reach as i64, cols);
                    self.line[at] = self.line[reach + col.unwrap_or_default()];
                }
            }
            for window in &strip.windows {
                let line = &self.line[(reach as i64 + window.cols.start) as usize..];
                add_windows(job.level, line, window, &mut self.spare, &mut self.sums);
            }
        }
    }
}

impl Columns {
    /// Writes the sums down `rows` of the layer that starts at `top`.
    fn write(&mut self, job: Job<'_>, term: Term, top: usize, rows: Range<i64>, sums: &mut [f64]) {
        let cols = sums.len();
        let row = |row: i64| top + row.rem_euclid(job.space.sides[1] as i64) as usize;
        if self.after.is_empty() || top != self.top || rows.start >= self.split {
            (self.top, self.split, self.end) = (top, rows.end, rows.end);
            alloc::resize(&mut self.after, cols, 0.0);
            self.after.fill(0.0);
            alloc::resize(&mut self.before, (rows.clone().count() + 1) * cols, 0.0);
            for (done, next) in rows.clone().rev().enumerate() {
                let (below, line) = self.before[done * cols..][..2 * cols].split_at_mut(cols);
                add_row(job, term, row(next), below, line);
            }
        }
        for next in self.end..rows.end {
            add_row(job, term, row(next), &self.after, sums);
            self.after.copy_from_slice(sums);
        }
        self.end = rows.end;
        let before = &self.before[(self.split - rows.start) as usize * cols..];
        vectorised!(job.level, _ => for (sum, (before, after)) in zip(sums, zip(before, &self.after)) {
            *sum = before + after;
        });
    }
}

/// Writes `sums` plus the terms of a row.
fn add_row(job: Job<'_>, term: Term, row: usize, sums: &[f64], result: &mut [f64]) {
    #[inline(always)]
    fn add<T: Cell>(cells: &[T], term: impl Fn(f64) -> f64, sums: &[f64], result: &mut [f64]) {
        for (result, (sum, &cell)) in zip(result, zip(sums, cells)) {
            let value = Kind::Float.float(cell);
            *result = sum + if value.is_nan() { 0.0 } else { term(value) };
        }
    }
    let start = row * sums.len();
    vectorised!(job.level, _ => match (job.grid.cells(), term) {
        (Cells::U32(cells), Term::Value) => add(&cells[start..], |value| value, sums, result),
        (Cells::U32(cells), Term::Weight) => add(&cells[start..], |_| 1.0, sums, result),
        (Cells::U64(cells), Term::Value) => add(&cells[start..], |value| value, sums, result),
        (Cells::U64(cells), Term::Weight) => add(&cells[start..], |_| 1.0, sums, result),
        _ => unreachable!("a float has 32 or 64 bits"),
    });
}

/// Adds to each sum the weighted window of `line` that starts at it.
///
/// The window's width is taken digit by digit in base 4. Single cells make up the last digit, sums
/// of 4 cells the next, and so on, so a window costs the logarithm of its width.
fn add_windows(
    level: Level,
    line: &[f64],
    window: &Window,
    spare: &mut [Vec<f64>; 2],
    sums: &mut [f64],
) {
    let add = |sum: f64, part: f64| sum + window.weight * part;
    let [blocks, longer] = spare;
    // `left` blocks of `step` cells each remain to be added.
    let (mut left, mut step) = (window.cols.clone().count(), 1);
    loop {
        let parts = if step == 1 { line } else { &blocks[..] };
        let digit = if left <= 4 { left } else { left % 4 };
        match digit {
            0 => {}
            1 => add_parts::<1>(level, parts, step, sums, add),
            2 => add_parts::<2>(level, parts, step, sums, add),
            3 => add_parts::<3>(level, parts, step, sums, add),
            _ => add_parts::<4>(level, parts, step, sums, add),
        }
        left = (left - digit) / 4;
        if left == 0 {
            return;
        }
        let needed = sums.len() + (left - 1) * 4 * step;
        add_parts::<4>(level, &parts[digit * step..], step, &mut longer[..needed], |_, part| part);
        std::mem::swap(blocks, longer);
        step *= 4;
    }
}

/// Combines each sum with the total of `N` parts that lie `step` apart.
fn add_parts<const N: usize>(
    level: Level,
    parts: &[f64],
    step: usize,
    sums: &mut [f64],
    combine: impl Fn(f64, f64) -> f64,
) {
    vectorised!(level, _ => {
        let shifted = |n: usize| &parts[n.min(N - 1) * step..][..sums.len()];
        let parts = zip(zip(shifted(0), shifted(1)), zip(shifted(2), shifted(3)));
        for (sum, ((&a, &b), (&c, &d))) in zip(sums, parts) {
            *sum = combine(*sum, [a, a + b, a + b + c, (a + b) + (c + d)][N - 1]);
        }
    });
}

#[cfg(test)]
mod tests {
    use crate::count::{Query, Shape};
    use crate::testing::{Volume, check, offsets, on_every_backend, volumes};
    use crate::{AnyGrid, Grid, Kind};
    use proptest::prelude::*;
    use proptest::sample::select;

    /// The last would swamp every later window of a sliding sum.
    const VALUES: [f32; 6] = [0.0, 0.25, -1.5, 7.0, f32::NAN, 1e30];
    const CELLS: &[u8] = &[0, 1, 1, 1, 2, 2, 3, 3, 3, 4];

    fn floats(volume: &Volume, is_single: bool) -> AnyGrid<'static> {
        let shape = volume.grid();
        let values = volume.cells.iter().map(|&cell| VALUES[usize::from(cell)]);
        let grid = if is_single {
            shape.with_cells(Kind::Float, Vec::from_iter(values.map(f32::to_bits)))
        } else {
            shape.with_cells(Kind::Float, Vec::from_iter(values.map(|it| f64::from(it).to_bits())))
        };
        grid.like(&shape)
    }

    /// Compares with the sum or the mean of `value` over the weighted offsets.
    fn assert_matches(
        query: &Query,
        grid: &AnyGrid<'_>,
        volume: &Volume,
        weights: &[([i64; 3], f64)],
        value: impl Fn(u8) -> f64,
    ) {
        let expected = Vec::from_iter((0..volume.cells.len()).map(|at| {
            let (mut sum, mut total) = (0.0, 0.0);
            for &(by, weight) in weights {
                let term = volume.moved(at, by).map(|other| value(volume.cells[other]));
                if let Some(term) = term.filter(|term| !term.is_nan()) {
                    sum += weight * term;
                    total += weight;
                }
            }
            0.0 * value(volume.cells[at]) + if query.mean { sum / total } else { sum }
        }));
        on_every_backend(|| {
            let result = query.clone().edge(volume.edges()).counts(grid).unwrap();
            for (at, &expected) in expected.iter().enumerate() {
                let (row, col) = (at / grid.cols(), at % grid.cols());
                let found = result.float(row, col);
                let is_missing = result.missing().is_some_and(|missing| missing.get(row, col));
                assert_eq!(is_missing, expected.is_nan());
                assert!(
                    is_missing || (found - expected).abs() <= 1e-6 * expected.abs(),
                    "{found} is not {expected}"
                );
            }
        });
    }

    #[test]
    fn sums_means_and_shares_match_a_loop_over_each_window() {
        let shapes =
            select(vec![Shape::Square, Shape::Square, Shape::Diamond, Shape::Cross, Shape::Disc]);
        let radii = (0..3i64, 0..4i64, select(vec![0, 1, 2, 5, 9, 25i64]));
        let cases = (volumes(CELLS), shapes, radii, any::<[bool; 3]>(), 0..3);
        check(
            cases,
            |(mut volume, shape, (deep, high, wide), [no_self, is_single, has_outlier], mode)| {
                if let Some(first) = volume.cells.first_mut().filter(|_| has_outlier) {
                    *first = 5;
                }
                let radii = if matches!(shape, Shape::Diamond | Shape::Disc) {
                    [high; 3]
                } else {
                    [deep, high, wide]
                };
                let mut near = offsets(radii);
                near.retain(|by| match shape {
                    _ if *by == [0; 3] => !no_self,
                    Shape::Square => true,
                    Shape::Diamond => by.iter().map(|it| it.abs()).sum::<i64>() <= high,
                    Shape::Cross => by.iter().filter(|&&it| it != 0).count() == 1,
                    Shape::Disc => by.iter().map(|it| it * it).sum::<i64>() <= high * high,
                });
                let near = Vec::from_iter(near.into_iter().map(|by| (by, 1.0)));
                let [layers, rows, cols] = radii.map(|radius| radius as u32);
                let query = Query::new().shape(shape).radius((layers, rows, cols)).no_self(no_self);
                let query = query.sum(mode == 0).mean(mode > 0);
                let grid = floats(&volume, is_single);
                if mode < 2 {
                    return assert_matches(&query, &grid, &volume, &near, |cell| {
                        VALUES[usize::from(cell)].into()
                    });
                }
                let mut classes = volume.grid().into_owned();
                classes.meaning.missing = grid.meaning.missing.clone();
                let is_mark = |cell| if cell == 4 { f64::NAN } else { f64::from(cell == 3) };
                assert_matches(&query.mark(3), &classes, &volume, &near, is_mark);
            },
        );
    }

    #[test]
    fn a_kernel_of_fractions_matches_the_sum_of_products() {
        let weights = proptest::collection::vec(select(vec![0.0, 0.5, 1.0, 2.25]), 15);
        check((volumes(CELLS), weights, any::<bool>()), |(volume, weights, is_mean)| {
            let kernel = Grid::from_fn(3, 5, |row, col| f64::to_bits(weights[5 * row + col]));
            let query = Query::new()
                .sum(!is_mean)
                .mean(is_mean)
                .kernel(&AnyGrid::of(Kind::Float, kernel))
                .unwrap();
            let weights = Vec::from_iter(
                (0..).zip(weights).map(|(at, weight)| ([0, at / 5 - 1, at % 5 - 2], weight)),
            );
            assert_matches(&query, &floats(&volume, true), &volume, &weights, |cell| {
                VALUES[usize::from(cell)].into()
            });
        });
    }

    #[test]
    fn a_vast_window_on_a_torus_counts_each_lap() {
        let grid = AnyGrid::of(Kind::Float, Grid::from_fn(2, 3, |_, _| 0.5f64.to_bits()));
        let sums =
            Query::new().sum(true).radius(1_000_000).edge(crate::Edge::Wrap).counts(&grid).unwrap();
        assert_eq!(sums.float(1, 2), 0.5 * 2_000_001f64.powi(2));
    }
}
