//! Sums and means of floats.
//!
//! A sliding sum would take each cell off again as it leaves the window. Among floats that does not
//! undo adding it: one huge value would spoil every later sum. So these sums only ever add, and
//! each holds nothing but cells of its own window.

use super::columns::{Columns, Floats, Term};
use super::stencil::Strip;
use crate::cpu::{self, vectorised};
use crate::grid::{Cell, Space};
use crate::watch::Watch;
use crate::{AnyGrid, Cells, Edge, Error, Kind, Result, alloc};
use std::iter::zip;
use std::sync::atomic::{AtomicBool, Ordering};

/// The sums that are worked on at once. They fit in registers.
const CHUNK: usize = 32;

/// The weighted sum of the floats under `strips` around each cell, or with `is_mean` their weighted
/// mean. NaN is left out, and stays NaN. A mean has the floats' own width, and a sum has 64 bits.
pub fn add_up(
    grid: &AnyGrid<'_>,
    space: Space,
    strips: &[Strip],
    is_mean: bool,
    watch: &Watch,
) -> Result<AnyGrid<'static>> {
    let job = Job { plan: Plan::new(strips, space), is_mean, watch };
    let cells: Cells<'_> = match grid.cells() {
        Cells::U32(cells) if is_mean => job.run::<u32, u32>(cells)?.into(),
        Cells::U32(cells) => job.run::<u32, u64>(cells)?.into(),
        Cells::U64(cells) => job.run::<u64, u64>(cells)?.into(),
        _ => unreachable!("a float has 32 or 64 bits"),
    };
    AnyGrid::new(grid.rows(), grid.cols(), Kind::Float, cells)
}

/// How the sums along a row are put together.
///
/// Line 0 holds the sums down a strip's columns. Each cell of line 1 is the sum of four of those,
/// each cell of line 2 that of sixteen, and so on. A window takes cells from each line by the digits
/// of its width in base 4, so it costs the logarithm of that width.
struct Plan<'a> {
    space: Space,
    /// How far the strips reach to either side.
    reach: usize,
    /// The length of a line, with its padding.
    pitch: usize,
    /// Each strip, with the number of lines that it needs, and its parts.
    strips: Vec<(&'a Strip, usize, Vec<Part>)>,
}

/// The index among all the lines of what adds to a row's first sum, and its weight.
type Part = (usize, f64);

impl<'a> Plan<'a> {
    fn new(strips: &'a [Strip], space: Space) -> Plan<'a> {
        let windows = strips.iter().flat_map(|strip| &strip.windows);
        let reach =
            windows.map(|window| (window.cols.end - 1).max(-window.cols.start)).max().unwrap_or(0);
        let pitch = (space.cols() + 2 * reach as usize).next_multiple_of(CHUNK) + CHUNK;
        let strips = strips.iter().map(|strip| {
            let (mut lines, mut parts) = (1, Vec::new());
            for window in &strip.windows {
                let (mut at, mut left) =
                    ((reach + window.cols.start) as usize, window.cols.clone().count());
                let mut line = 0;
                while left > 0 {
                    // Up to seven parts cost less than another line.
                    let digit = if left < 8 { left } else { left % 4 };
                    for _ in 0..digit {
                        parts.push((line * pitch + at, window.weight));
                        at += 4usize.pow(line as u32);
                    }
                    left = (left - digit) / 4;
                    line += 1;
                }
                lines = lines.max(line);
            }
            (strip, lines, parts)
        });
        Plan { space, reach: reach as usize, pitch, strips: alloc::collect(strips) }
    }

    fn has_all_rows(&self, row: usize) -> bool {
        self.strips.iter().all(|(strip, ..)| {
            let exists = |down| self.space.row_after(row, [strip.layer, down]).is_some();
            exists(strip.rows.start) && exists(strip.rows.end - 1)
        })
    }
}

struct Job<'a> {
    plan: Plan<'a>,
    is_mean: bool,
    watch: &'a Watch,
}

impl Job<'_> {
    fn run<T: Cell, R: Cell>(&self, cells: &[T]) -> Result<Vec<R>> {
        let (space, cols) = (self.plan.space, self.plan.space.cols());
        let mut result = alloc::zeroed(cells.len());
        let band = cpu::band_rows(space.sides[0] * space.sides[1], cols);
        let below = self
            .plan
            .strips
            .last()
            .map_or(0, |(strip, ..)| strip.layer * space.sides[1] as i64 + strip.rows.end);
        let ahead = below.max(0) as usize * cols;
        let (level, stopped) = (cpu::level(), AtomicBool::new(false));
        cpu::for_each(result.chunks_mut((band * cols).max(1)), |index, result| {
            let sums = |term| Sums::new(&self.plan, Floats::new(level, cells, space, term));
            // Until a result is NaN, no cell is taken to be missing. That saves half of the work.
            let (mut values, mut weights) = (sums(Term::Any), sums(Term::One));
            let (mut has_gaps, mut was_whole) = (false, false);
            let mut divisors = alloc::collect((0..self.plan.pitch).map(|_| 1.0));
            for (row, result) in (index * band..).zip(result.chunks_mut(cols)) {
                if self.watch.progress(row as u64).is_break() {
                    return stopped.store(true, Ordering::Relaxed);
                }
                loop {
                    // Rows whose windows lack no row and no cell all have the same divisors.
                    let is_whole = !has_gaps && self.plan.has_all_rows(row);
                    // Multiplying is quicker than dividing, and as exact once rounded to 32 bits.
                    let is_inverse = is_whole && size_of::<R>() == 4;
                    if self.is_mean && !(is_whole && was_whole) {
                        weights.add_up(
                            row,
                            #[inline(always)]
                            |at, sums| divisors[at..][..CHUNK].copy_from_slice(sums),
                        );
                        for divisor in divisors.iter_mut().filter(|_| is_inverse) {
                            *divisor = divisor.recip();
                        }
                    }
                    was_whole = is_whole;
                    let (own, mut has_nan) = (&cells[row * cols..][..cols], false);
                    values.add_up(
                        row,
                        #[inline(always)]
                        |at, sums| {
                            // Memory fetches the next row that a window will need, while this one is worked on.
                            for line in (0..CHUNK).step_by(64 / size_of::<T>()) {
                                cpu::prefetch(own.as_ptr().wrapping_add(ahead + at + line).cast());
                            }
                            has_nan |= divide_chunk(
                                sums,
                                &divisors[at..],
                                is_inverse,
                                &own[at..],
                                &mut result[at..],
                            );
                        },
                    );
                    if has_gaps || !has_nan {
                        break;
                    }
                    (has_gaps, values) = (true, sums(Term::Value));
                }
            }
        });
        if stopped.into_inner() { Err(Error::stopped()) } else { Ok(result) }
    }
}

/// [`divide`], with the length and the operation known to the compiler in all but a row's last chunk.
#[inline(always)]
fn divide_chunk<T: Cell, R: Cell>(
    sums: &[f64; CHUNK],
    divisors: &[f64],
    is_inverse: bool,
    own: &[T],
    result: &mut [R],
) -> bool {
    match result.first_chunk_mut::<CHUNK>() {
        Some(whole) if is_inverse => divide(sums, &divisors[..CHUNK], true, &own[..CHUNK], whole),
        Some(whole) => divide(sums, &divisors[..CHUNK], false, &own[..CHUNK], whole),
        None => divide(sums, divisors, is_inverse, own, result),
    }
}

/// Writes the quotients, or NaN where the `own` cell is. Returns whether any is NaN.
#[inline(always)]
fn divide<T: Cell, R: Cell>(
    sums: &[f64],
    divisors: &[f64],
    is_inverse: bool,
    own: &[T],
    result: &mut [R],
) -> bool {
    let mut has_nan = false;
    for ((result, &own), (sum, divisor)) in zip(zip(result, own), zip(sums, divisors)) {
        let quotient = if is_inverse { sum * divisor } else { sum / divisor };
        let bits = if size_of::<R>() == 4 {
            (quotient as f32).to_bits().into()
        } else {
            quotient.to_bits()
        };
        *result = R::low_bits(if Kind::Float.float(own).is_nan() { u64::MAX } else { bits });
        has_nan |= Kind::Float.float(*result).is_nan();
    }
    has_nan
}

/// The sums around the cells of one row at a time, from the top down.
struct Sums<'a, T> {
    plan: &'a Plan<'a>,
    floats: Floats<'a, T>,
    /// One for each strip.
    columns: Vec<Columns>,
    lines: Vec<f64>,
    /// The sums of the strips that are done.
    so_far: Vec<f64>,
}

impl<'a, T: Cell> Sums<'a, T> {
    fn new(plan: &'a Plan<'a>, floats: Floats<'a, T>) -> Sums<'a, T> {
        let lines = plan.strips.iter().map(|&(_, lines, _)| lines).max().unwrap_or(1);
        Sums {
            plan,
            floats,
            columns: alloc::collect(plan.strips.iter().map(|_| Columns::default())),
            lines: alloc::zeroed(lines * plan.pitch),
            so_far: alloc::zeroed(plan.space.cols().next_multiple_of(CHUNK)),
        }
    }

    /// Gives `finish` each chunk of a row's sums, after its first column.
    fn add_up(&mut self, row: usize, mut finish: impl FnMut(usize, &[f64; CHUNK])) {
        let (has_earlier, parts) = self.add_all_but_last(row);
        vectorised!(self.floats.level, _ => for (index, so_far) in self.so_far.as_chunks::<CHUNK>().0.iter().enumerate() {
            let so_far = if has_earlier { *so_far } else { [0.0; CHUNK] };
            finish(index * CHUNK, &with_parts(so_far, &self.lines[index * CHUNK..], parts));
        });
    }

    /// Leaves the last strip in the lines, so that its sums can go straight to the result. Returns
    /// whether there were others, and its parts.
    fn add_all_but_last(&mut self, row: usize) -> (bool, &'a [Part]) {
        let Plan { space, reach, pitch, ref strips } = *self.plan;
        let (cols, level) = (space.cols(), self.floats.level);
        let (mut has_earlier, mut waiting) = (false, &[][..]);
        for ((strip, lines, parts), columns) in zip(strips, &mut self.columns) {
            let Some((top, rows)) = strip.rows_around(row, space) else { continue };
            if !waiting.is_empty() {
                vectorised!(level, _ => for (index, sums) in self.so_far.as_chunks_mut::<CHUNK>().0.iter_mut().enumerate() {
                    let so_far = if has_earlier { *sums } else { [0.0; CHUNK] };
                    *sums = with_parts(so_far, &self.lines[index * CHUNK..], waiting);
                });
                has_earlier = true;
            }
            waiting = parts;
            columns.write(&self.floats, top, rows, &mut self.lines[reach..][..cols]);
            if space.wraps(2) {
                for at in (0..reach).chain(reach + cols..cols + 2 * reach) {
                    let col = Edge::Wrap.resolve(at as i64 - reach as i64, cols);
                    self.lines[at] = self.lines[reach + col.unwrap_or_default()];
                }
            }
            for line in 1..*lines {
                let (from, to) = self.lines[(line - 1) * pitch..][..2 * pitch].split_at_mut(pitch);
                let part = |n: usize| &from[n * 4usize.pow(line as u32 - 1)..];
                vectorised!(level, _ => for (sum, ((a, b), (c, d))) in zip(to, zip(zip(part(0), part(1)), zip(part(2), part(3)))) {
                    *sum = (a + b) + (c + d);
                });
            }
        }
        (has_earlier, waiting)
    }
}

#[inline(always)]
fn with_parts(mut sums: [f64; CHUNK], lines: &[f64], parts: &[Part]) -> [f64; CHUNK] {
    for &(at, weight) in parts {
        for (sum, part) in zip(&mut sums, &lines[at..][..CHUNK]) {
            *sum += weight * part;
        }
    }
    sums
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
                let is_missing = result.is_missing(row, col);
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
                classes.meaning.missing = grid.shared_missing().cloned();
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
    fn tall_windows_match_a_loop_with_a_gap_in_any_row() {
        check((2..9i64, 0..30 * 5usize, crate::testing::edges()), |(radius, gap, edge)| {
            let mut cells =
                crate::testing::random_grid(30, 5, &[0, 1, 2, 3], 90, gap as u64).into_cells();
            (cells[gap / 2], cells[gap]) = (5, 4);
            let volume = Volume { sides: [1, 30, 5], edges: [edge; 3], cells };
            let near = Vec::from_iter(offsets([0, radius, 1]).into_iter().map(|by| (by, 1.0)));
            let query = Query::new().mean(true).radius((0, radius as u32, 1));
            assert_matches(&query, &floats(&volume, true), &volume, &near, |cell| {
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
