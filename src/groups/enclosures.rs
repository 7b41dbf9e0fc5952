//! Holes by value: what each value encloses by itself, whatever other values lie there.
//!
//! A value's holes are made of the gaps between its own runs, so finding them takes time for those
//! runs alone, however much they enclose. One sweep then gives each empty run its innermost hole.

use super::runs::Run;
use super::{Cell, Grouping, Labelling};
use crate::{Grid, GridView, Kind, Neighbours, Result, alloc};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// The part of a hole that lies in one row.
struct Span<T> {
    /// Its cells, counted in reading order.
    cells: Range<usize>,
    /// The rows that the whole hole takes. A hole within another takes fewer.
    height: u64,
    /// The rank of the value that encloses it.
    label: u32,
    value: T,
}

/// The grid in which each cell that forms no group has the innermost value that encloses it.
pub fn filled<T: Cell>(
    grid: GridView<'_, T>,
    kind: Kind,
    grouping: &Grouping<T>,
) -> Result<Grid<T>> {
    let mut values =
        Labelling::in_reading_order(grid, &grouping.clone().connect(Neighbours::TwentySix))?;
    // Fewer than four cells that touch enclose nothing, unless they can reach round a torus. Among
    // many scattered values, that leaves few.
    if (0..3).all(|axis| !values.space.wraps(axis) || values.space.sides[axis] > 3) {
        let sizes = values.sizes();
        values.retain(|group| sizes[group] > 3);
    }
    values.merge_by_value(grid, |cell| kind.value(cell));
    let mut spans = holes(&values, grid);
    spans.sort_unstable_by_key(|span| span.cells.start);

    let empty = Labelling::in_reading_order(grid, &grouping.others())?.runs;
    let mut filled = grid.to_grid();
    let mut waiting = spans.iter().peekable();
    let mut begun = BinaryHeap::from(alloc::with_capacity(spans.len()));
    empty.each(|run| {
        let first = run.row * empty.cols + run.cols.start;
        while let Some(span) = waiting.next_if(|span| span.cells.start <= first) {
            begun.push(Reverse((span.height, span.label, span.cells.end, span.value)));
        }
        while let Some(&Reverse((_, _, end, value))) = begun.peek() {
            if first < end {
                return filled.cells_mut()[first..][..run.cols.len()].fill(value);
            }
            begun.pop();
        }
    });
    Ok(filled)
}

/// The holes of every value.
fn holes<T: Cell>(values: &Labelling, grid: GridView<'_, T>) -> Vec<Span<T>> {
    let cols = values.runs.cols;
    let mut spans = Vec::new();
    for (label, runs) in (1..).zip(values.totals(Vec::new(), alloc::push)) {
        let value = grid.cells()[runs[0].row * cols + runs[0].cols.start];
        Gaps::between(&runs, values).each_hole(|gap, height| {
            let cells = gap.row * cols + gap.cols.start..gap.row * cols + gap.cols.end;
            alloc::push(&mut spans, Span { cells, height, label, value });
        });
    }
    spans
}

/// The stretches without one value, in the rows that have it. Any other row is open from end to end.
struct Gaps<'a> {
    labelling: &'a Labelling,
    /// Each row that has the value, and where its gaps are in `gaps`.
    rows: Vec<(usize, Range<usize>)>,
    gaps: Vec<Run>,
}

/// The copies of the grid, along each axis, that a way round a torus has led through.
type Laps = [i64; 3];

impl<'a> Gaps<'a> {
    fn between(runs: &[Run], labelling: &'a Labelling) -> Gaps<'a> {
        let mut rows = Vec::new();
        let mut gaps = Vec::new();
        for runs in runs.chunk_by(|a, b| a.row == b.row) {
            let row = runs[0].row;
            let first = gaps.len();
            let starts = [0].into_iter().chain(runs.iter().map(|run| run.cols.end));
            let ends = runs.iter().map(|run| run.cols.start).chain([labelling.runs.cols]);
            for (start, end) in starts.zip(ends).filter(|(start, end)| start < end) {
                alloc::push(&mut gaps, Run { row, cols: start..end });
            }
            alloc::push(&mut rows, (row, first..gaps.len()));
        }
        Gaps { labelling, rows, gaps }
    }

    /// Floods each region of gaps. If it is a hole, `visit` gets each of them with the hole's height.
    fn each_hole(&self, mut visit: impl FnMut(&Run, u64)) {
        let mut reached = alloc::collect(self.gaps.iter().map(|_| None::<Laps>));
        let mut region = Vec::new();
        for first in 0..self.gaps.len() {
            if reached[first].is_some() {
                continue;
            }
            reached[first] = Some([0; 3]);
            region.clear();
            region.push((first, [0; 3]));
            let mut is_open = false;
            let mut done = 0;
            while let Some(&(gap, so_far)) = region.get(done) {
                let mut goes_round = false;
                is_open |= self.neighbours(&self.gaps[gap], |other, laps| {
                    let laps = [0, 1, 2].map(|axis| so_far[axis] + laps[axis]);
                    match reached[other].replace(laps) {
                        Some(known) => goes_round |= known != laps,
                        None => alloc::push(&mut region, (other, laps)),
                    }
                });
                is_open |= goes_round;
                done += 1;
            }
            if !is_open {
                let space = self.labelling.space;
                let row = |gap: usize| space.layer_and_row(self.gaps[gap].row)[1] as i64;
                let unrolled =
                    region.iter().map(|&(gap, laps)| row(gap) + laps[1] * space.sides[1] as i64);
                let height =
                    unrolled.clone().max().unwrap_or(0).abs_diff(unrolled.min().unwrap_or(0)) + 1;
                for &(gap, _) in &region {
                    visit(&self.gaps[gap], height);
                }
            }
        }
    }

    /// Visits the gaps that share a side with `gap`. Returns whether it also meets an edge or an open row.
    fn neighbours(&self, gap: &Run, mut visit: impl FnMut(usize, Laps)) -> bool {
        let Labelling { runs, space, .. } = self.labelling;
        let mut is_open = false;
        let mut look = |row: Option<usize>, cols: Range<usize>, laps: Laps| match row
            .and_then(|row| self.overlapping(row, cols))
        {
            Some(others) => {
                for other in others {
                    visit(other, laps);
                }
            }
            None => is_open = true,
        };
        let [layer, row] = space.layer_and_row(gap.row);
        let steps = [[0, -1], [0, 1], [-1, 0], [1, 0]];
        for &[deeper, down] in &steps[..if space.is_volume { 4 } else { 2 }] {
            let laps = space.laps([layer, row, 0], [deeper, down, 0]);
            look(space.row_after(gap.row, [deeper, down]), gap.cols.clone(), laps);
        }
        let across_the_seam = space.wraps(2).then_some(gap.row);
        if gap.cols.start == 0 {
            look(across_the_seam, runs.cols - 1..runs.cols, [0, 0, -1]);
        }
        if gap.cols.end == runs.cols {
            look(across_the_seam, 0..1, [0, 0, 1]);
        }
        is_open
    }

    /// The gaps in these columns of a row, unless the row is open.
    fn overlapping(&self, row: usize, cols: Range<usize>) -> Option<Range<usize>> {
        let all = &self.rows[self.rows.binary_search_by_key(&row, |known| known.0).ok()?].1;
        let gaps = &self.gaps[all.clone()];
        let first = gaps.partition_point(|gap| gap.cols.end <= cols.start);
        let end = gaps.partition_point(|gap| gap.cols.start < cols.end);
        Some(all.start + first..all.start + end)
    }
}
