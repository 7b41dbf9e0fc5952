//! Any rule within any bounds, at one byte for each cell of the box around the pattern.

use crate::cpu::{self, vectorised};
use crate::life::bounds::{Bounds, Twist};
use crate::life::engine::{Engine, Layout, Limits, Progress, too_much_memory};
use crate::life::fixed::Fixed;
use crate::life::geometry::{Area, Place, Runs};
use crate::life::rule::{Family, Phases};
use crate::life::seed;
use crate::watch::go_on;
use crate::{Edge, Grid, Result, cycle};
use num_bigint::BigUint;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct ByteBoard {
    /// The box around the cells that are not in state 0, and its corner.
    cells: Grid<u8>,
    corner: Place,
    bounds: Bounds,
    phases: Phases,
    /// The cells of a finite grid that stay in state 0.
    fixed: Option<Arc<Fixed>>,
    limits: Limits,
}

/// It ignores the position along an endless axis, so a spaceship is a cycle.
impl PartialEq for ByteBoard {
    fn eq(&self, other: &ByteBoard) -> bool {
        (self.bounds.rows.is_none() || self.corner.0 == other.corner.0)
            && (self.bounds.cols.is_none() || self.corner.1 == other.corner.1)
            && self.cells == other.cells
    }
}

impl ByteBoard {
    pub fn new(
        cells: &dyn Layout,
        bounds: Bounds,
        phases: Phases,
        fixed: Option<Arc<Fixed>>,
        limits: Limits,
    ) -> Result<ByteBoard> {
        let area = cells.extent().unwrap_or_default();
        size_within(area, phases.rules[0].radius(), bounds, limits)?;
        let cells = cells.paint(area, 1)?;
        Ok(ByteBoard { cells, corner: area.corner(), bounds, phases, fixed, limits })
    }

    fn area(&self) -> Area {
        Area::new(self.corner, self.cells.rows(), self.cells.cols())
    }

    /// The cells that may be alive in the next generation.
    fn reach(&self, rule: &Family) -> Area {
        let (radius, own) = (rule.radius() as i128, self.area());
        let [rows, cols] = [own.rows, own.cols].map(|side| side + 2 * radius as u128);
        let grown = Area { rows, cols, ..own.moved((-radius, -radius)) };
        let whole = self.bounds.frame(Some(grown));
        if rule.fills_space() || !self.bounds.is_plain() && !self.bounds.holds(grown) {
            return whole;
        }
        let axis = |(start, end): (i128, i128), (least, most): (i128, i128)| match self.bounds.edge
        {
            Edge::Wrap if start < least || end > most => (least, most.abs_diff(least)),
            _ => (start.max(least), end.min(most).abs_diff(start.max(least))),
        };
        let (top, rows) = axis((grown.top, grown.end().0), (whole.top, whole.end().0));
        let (left, cols) = axis((grown.left, grown.end().1), (whole.left, whole.end().1));
        Area { top, left, rows, cols }
    }

    /// Copies the cells from `(row, col)` rightwards into `line`, across any edge of a torus.
    fn gather(&self, (row, mut col): Place, mut line: &mut [u8]) {
        let (frame, Bounds { rows, cols, edge, shift, .. }) =
            (self.bounds.frame(None), self.bounds);
        // The laps of a torus, the place within it, and the cells from there to its edge.
        let wrap = |at: i128, start: i128, side: Option<u64>| match side.map(i128::from) {
            Some(side) if edge == Edge::Wrap => {
                let laps = if (start..start + side).contains(&at) {
                    0
                } else {
                    (at - start).div_euclid(side)
                };
                (laps, at - laps * side, start + (laps + 1) * side - at)
            }
            _ => (0, at, i128::MAX),
        };
        let (laps_down, row, _) = wrap(row, frame.top, rows);
        col += laps_down * i128::from(shift.1);
        while !line.is_empty() {
            let (laps_right, from, room) = wrap(col, frame.left, cols);
            let (_, row, _) = wrap(row + laps_right * i128::from(shift.0), frame.top, rows);
            let len = room.min(line.len() as i128);
            let (part, rest) = line.split_at_mut(len as usize);
            let (row, from) = (row - self.corner.0, from - self.corner.1);
            let (start, end) = (from.max(0), (from + len).min(self.cells.cols() as i128));
            if (0..self.cells.rows() as i128).contains(&row) && start < end {
                let cells = &self.cells.row(row as usize)[start as usize..end as usize];
                part[(start - from) as usize..][..cells.len()].copy_from_slice(cells);
            }
            (line, col) = (rest, col + len);
        }
    }

    /// As [`ByteBoard::gather`], up to one cell beyond twisted edges.
    fn gather_twisted(&self, twist: Twist, (row, col): Place, line: &mut [u8]) {
        let cell = |at: usize| {
            let (row, col) = self.bounds.across(twist, (row, col + at as i128));
            let place = usize::try_from(row - self.corner.0)
                .ok()
                .zip((col - self.corner.1).try_into().ok());
            place.and_then(|place| self.cells.get(place)).map_or(0, |&state| state)
        };
        let frame = self.bounds.frame(None);
        let is_inside = (frame.top..frame.end().0).contains(&row);
        if is_inside {
            self.gather((row, col), line);
        }
        // Only the two ends of a row that is inside can lie beyond an edge.
        let stride = if is_inside { line.len() - 1 } else { 1 };
        for at in (0..line.len()).step_by(stride) {
            line[at] = cell(at);
        }
    }

    fn clear_fixed(&self, cells: &mut Grid<u8>, area: Area) {
        let (Some(fixed), frame) = (&self.fixed, self.bounds.frame(None)) else { return };
        let (top, left) = ((area.top - frame.top) as usize, (area.left - frame.left) as usize);
        for (row, line) in cells.cells_mut().chunks_mut(area.cols as usize).enumerate() {
            for (col, cell) in line.iter_mut().enumerate() {
                *cell *= u8::from(!fixed.cells.get(top + row, left + col));
            }
        }
    }

    fn keep(&mut self, cells: Grid<u8>, corner: Place) {
        let (cells, (top, left)) = cropped(cells);
        let corner = (corner.0 + top as i128, corner.1 + left as i128);
        self.corner = if cells.rows() == 0 { (0, 0) } else { corner };
        self.cells = cells;
    }
}

/// The rows and columns of a box, if it may be this large. Where it can grow without end, the limit
/// on memory holds too.
fn size_within(
    area: Area,
    radius: usize,
    bounds: Bounds,
    limits: Limits,
) -> Result<(usize, usize)> {
    /// A run holds the box five times: its start, the state that the search for a cycle compares
    /// with, the old cells, the new cells, and the old rows with their borders.
    const COPIES: u64 = 5;
    let (rows, cols) = area.size_within(limits.max_cells)?;
    let [high, wide] = [rows, cols].map(|side| (side + 2 * radius) as u64);
    if !bounds.is_finite() && high.saturating_mul(wide) > limits.max_memory / COPIES {
        return Err(too_much_memory());
    }
    Ok((rows, cols))
}

/// The box around the cells that are not 0, and the row and column of its corner.
fn cropped(cells: Grid<u8>) -> (Grid<u8>, (usize, usize)) {
    let (mut columns, mut rows) = (crate::alloc::zeroed::<u8>(cells.cols()), None);
    vectorised!(cpu::level(), _ => for row in 0..cells.rows() {
        let mut any = 0;
        for (column, &cell) in std::iter::zip(&mut columns, cells.row(row)) {
            *column |= cell;
            any |= cell;
        }
        if any != 0 {
            rows = Some((rows.map_or(row, |(top, _)| top), row + 1));
        }
    });
    let (top, bottom) = rows.unwrap_or_default();
    let left = columns.iter().position(|&any| any != 0).unwrap_or(0);
    let right = columns.iter().rposition(|&any| any != 0).map_or(0, |last| last + 1);
    let (stride, cols, mut kept) = (cells.cols(), right - left, cells.into_cells());
    if (top, cols) != (0, stride) {
        for row in top..bottom {
            kept.copy_within(row * stride + left..row * stride + right, (row - top) * cols);
        }
    }
    kept.truncate((bottom - top) * cols);
    (Grid::new(bottom - top, cols, kept).expect("the rows are whole"), (top, left))
}

impl Layout for ByteBoard {
    fn extent(&self) -> Option<Area> {
        (self.cells.rows() > 0).then(|| self.area())
    }

    fn runs(&self, frame: Area) -> Result<Runs<'_>> {
        Ok(seed::runs_of_states(&self.cells, self.corner, frame))
    }
}

impl Engine for ByteBoard {
    fn step(&mut self, odd: bool) -> Result<()> {
        let rule = &*self.phases.rules[usize::from(odd)];
        let (radius, area) = (rule.radius(), self.reach(rule));
        if self.cells.rows() == 0 && !rule.fills_space() || area.rows == 0 || area.cols == 0 {
            return Ok(());
        }
        let (rows, cols) = size_within(area, radius, self.bounds, self.limits)?;
        let (mut new, stride) = (Grid::zeroed(rows, cols), cols + 2 * radius);
        let (level, band) = (cpu::level(), cpu::band_rows(rows, cols));
        cpu::for_each(new.cells_mut().chunks_mut(band * cols), |index, new| {
            let top = area.top + (index * band) as i128 - radius as i128;
            let gather = |row: usize, line: &mut [u8]| {
                line.fill(0);
                let start = (top + row as i128, area.left - radius as i128);
                match self.bounds.twist {
                    None => self.gather(start, line),
                    Some(twist) => self.gather_twisted(twist, start, line),
                }
            };
            if let Family::Larger(rule) = rule {
                return rule.step(&gather, cols, new);
            }
            let mut old = crate::alloc::zeroed((new.len() / cols + 2) * stride);
            for (row, line) in old.chunks_mut(stride).enumerate() {
                gather(row, line);
            }
            vectorised!(level, _ => for (row, new) in new.chunks_mut(cols).enumerate() {
                rule.step_line(&old[row * stride..], stride, new);
            });
        });
        self.clear_fixed(&mut new, area);
        self.keep(new, area.corner());
        Ok(())
    }

    fn advance(&mut self, steps: u64, odd: bool, watch: Progress<'_>) -> Result<()> {
        let alternates = self.phases.alternates();
        let step = |(board, odd): &mut (ByteBoard, bool)| {
            board.step(*odd)?;
            *odd ^= alternates;
            Ok(())
        };
        let (mut state, mut taken) = ((self.clone(), odd && alternates), 0);
        let outcome = cycle::advance(&mut state, steps, step, |done| {
            taken = done;
            watch(done)
        });
        self.clone_from(&state.0);
        outcome?;
        if taken < steps && !self.bounds.is_finite() {
            // A spaceship has flown on through the periods that were skipped.
            let start = state.clone();
            let mut period = 0;
            while period == 0 || state != start {
                step(&mut state)?;
                period += 1;
                go_on(watch(taken))?;
            }
            let laps = i128::from((steps - taken) / period);
            self.corner.0 += laps * (state.0.corner.0 - self.corner.0);
            self.corner.1 += laps * (state.0.corner.1 - self.corner.1);
        }
        Ok(())
    }

    fn population(&self) -> BigUint {
        self.cells.cells().iter().filter(|&&state| state != 0).count().into()
    }
}
