//! Dijkstra's search, for costs, diagonal lengths, and whatever the breadth-first search lacks.
//!
//! A length is kept as 64 bits that sort as it does: a whole number, or the bits of a float from 0 up.

use super::Watch;
use super::buckets::{Buckets, MOST_SPAN};
use super::cost::Costs;
use super::strips::Strips;
use crate::grid::{Space, Step};
use crate::{BitGrid, Result, alloc, cpu};

pub const UNREACHED: u64 = u64::MAX;
/// Whole lengths stop growing here, and such a result is refused.
pub const TOO_LONG: u64 = i64::MAX as u64;

const WALL: u8 = 1;
/// Its neighbours are not simply at fixed offsets.
const AT_EDGE: u8 = 2;
const GOAL: u8 = 4;

const CELLS_BETWEEN_CHECKS: u64 = 1 << 18;

/// What is remembered of the way to each cell.
#[derive(Clone, Copy, PartialEq)]
pub enum Trace {
    Nothing,
    /// The cell before it.
    Parent,
    /// The start that it comes from.
    Origin,
}

pub struct Dijkstra<'a> {
    pub space: Space,
    pub steps: Vec<Step>,
    /// The size of a cell, if a step is as long as it looks. Otherwise each counts as 1.
    pub spacing: Option<[f64; 3]>,
    pub costs: &'a Costs,
    pub walls: &'a BitGrid,
    pub cuts_corners: bool,
    /// Whether a way pays for its start.
    pub is_inclusive: bool,
    pub trace: Trace,
    pub stops_at_goal: bool,
    pub watch: &'a Watch,
}

pub struct Searched {
    /// Whether the lengths are the bits of floats.
    pub is_real: bool,
    /// After an early stop, only those on the way to the goal are final.
    pub lengths: Vec<u64>,
    pub traces: Vec<u32>,
    pub nearest_goal: Option<usize>,
}

/// A step, as the search needs it.
struct Move {
    step: Step,
    /// The slots that it moves by, apart from its way along the row.
    offset: isize,
    length: f64,
    /// A bit for each earlier move that this one passes beside.
    beside: u32,
}

/// What a search needs, whatever its type of length.
struct Inputs<'a> {
    starts: &'a [usize],
    goals: &'a [usize],
    moves: &'a [Move],
    /// In strips.
    costs: Option<&'a [u64]>,
}

impl Dijkstra<'_> {
    pub fn run(&self, starts: &[usize], goals: &[usize]) -> Result<Searched> {
        let strips = self.strips();
        let Searched { is_real, lengths, traces, nearest_goal } =
            self.run_in_strips(starts, goals)?;
        let mut lengths = strips.restore(lengths);
        self.walls.fill(&mut lengths, UNREACHED);
        let mut traces = strips.restore(traces);
        for trace in &mut traces {
            *trace = strips.index(*trace as usize) as u32;
        }
        Ok(Searched {
            is_real,
            lengths,
            traces,
            nearest_goal: nearest_goal.map(|goal| strips.index(goal)),
        })
    }

    fn strips(&self) -> Strips {
        Strips::new(self.walls.rows(), self.walls.cols())
    }

    /// Its result has slots in place of indices.
    fn run_in_strips(&self, starts: &[usize], goals: &[usize]) -> Result<Searched> {
        let costs = self.costs.bits().map(|costs| self.strips().arrange(costs));
        let inputs = Inputs { starts, goals, moves: &self.moves(), costs: costs.as_deref() };
        let (least, most) = self.costs.range(self.walls);
        if let (None, Costs::Even | Costs::Whole(_)) = (self.spacing, self.costs) {
            // Whole lengths in a bucket of width 1 are equal, so it needs no order even if a cost is 0.
            let (least, most) = ((least as u64).max(1), most as u64);
            let shift = least.ilog2().max((most / MOST_SPAN + 1).next_power_of_two().ilog2());
            let queue = Buckets::new(most >> shift, 1 << shift > least || least > 1 << 53);
            let bucket = |length: u64| length >> shift;
            return match inputs.costs {
                Some(costs) => {
                    let extend = |length: u64, _, to: usize, _| (length + costs[to]).min(TOO_LONG);
                    self.search(&inputs, queue, bucket, extend)
                }
                None => self.search(&inputs, queue, bucket, |length, _, _, _| length + 1),
            };
        }

        let lengths = || inputs.moves.iter().map(|step| step.length);
        let shortest = least * lengths().fold(f64::INFINITY, f64::min);
        let longest = (most * lengths().fold(0.0, f64::max)).min(f64::MAX);
        let width = shortest.max(longest / MOST_SPAN as f64).max(1e-300);
        let queue = Buckets::new((longest / width) as u64, width > shortest);
        let per_unit = 1.0 / width;
        let bucket = |length: u64| (f64::from_bits(length) * per_unit) as u64;
        let add = |length: u64, more: f64| (f64::from_bits(length) + more).to_bits();
        let searched = match (inputs.costs.map(bytemuck::cast_slice::<_, f64>), self.spacing) {
            (Some(costs), Some(_)) => {
                let extend = |length, from: usize, to: usize, step: f64| {
                    add(length, step * 0.5 * (costs[from] + costs[to]))
                };
                self.search(&inputs, queue, bucket, extend)
            }
            (Some(costs), None) => {
                self.search(&inputs, queue, bucket, |length, _, to, _| add(length, costs[to]))
            }
            _ => self.search(&inputs, queue, bucket, |length, _, _, step| add(length, step)),
        };
        Ok(Searched { is_real: true, ..searched? })
    }

    fn moves(&self) -> Vec<Move> {
        let (rows, pitch) = (self.space.sides[1] as i64, self.strips().pitch() as i64);
        let to_move = |&step: &Step| {
            let is_part = |other: &Step| {
                *other != step && (0..3).all(|axis| [0, step[axis]].contains(&other[axis]))
            };
            let square = |axis: usize| {
                self.spacing.map_or(0.0, |size| (step[axis] as f64 * size[axis]).powi(2))
            };
            Move {
                step,
                offset: ((step[0] * rows + step[1]) * pitch) as isize,
                length: self.spacing.map_or(1.0, |_| (0..3).map(square).sum::<f64>().sqrt()),
                beside: (0..)
                    .zip(&self.steps)
                    .map(|(bit, other)| u32::from(is_part(other) && !self.cuts_corners) << bit)
                    .sum(),
            }
        };
        self.steps.iter().map(to_move).collect()
    }

    fn flags(&self, goals: &[usize]) -> Vec<u8> {
        let [layers, rows, cols] = self.space.sides;
        let mut flags = self.walls.to_grid(0, WALL).into_cells();
        for (row, flags) in flags.chunks_mut(cols).enumerate() {
            let is_end = |at: usize, side: usize| at == 0 || at + 1 == side;
            if is_end(row % rows, rows) || self.space.is_volume && is_end(row / rows, layers) {
                for flag in flags.iter_mut() {
                    *flag |= AT_EDGE;
                }
            }
            flags[0] |= AT_EDGE;
            flags[cols - 1] |= AT_EDGE;
        }
        for &goal in goals {
            flags[goal] |= GOAL;
        }
        flags
    }

    /// `extend` is given a length, the two cells of a step and the step's own length.
    #[inline(never)]
    fn search(
        &self,
        &Inputs { starts, goals, moves, costs }: &Inputs<'_>,
        mut queue: Buckets,
        bucket: impl Fn(u64) -> u64,
        extend: impl Fn(u64, usize, usize, f64) -> u64,
    ) -> Result<Searched> {
        let strips = self.strips();
        let flags = self.flags(goals);
        let flags = &*strips.arrange(&flags);
        // Nothing improves on a length of 0, so walls need no test of their own.
        let mut lengths =
            alloc::collect(flags.iter().map(|&flag| if flag & WALL == 0 { UNREACHED } else { 0 }));
        let mut traces = alloc::zeroed(if self.trace == Trace::Nothing { 0 } else { flags.len() });
        for start in starts.iter().map(|&start| strips.slot(start)) {
            lengths[start] = if self.is_inclusive { extend(0, start, start, 1.0) } else { 0 };
            queue.push(bucket(lengths[start]), (lengths[start], start as u32));
            if let Some(trace) = traces.get_mut(start) {
                *trace = start as u32;
            }
        }

        let mut nearest_goal = None;
        let mut settled = 0;
        loop {
            let Some((length, from)) = queue.pop() else {
                let has_arrived = self.stops_at_goal && nearest_goal.is_some();
                if has_arrived || !queue.advance() {
                    break;
                }
                continue;
            };
            // The cells of a bucket lie far apart, so without a hint each would wait for its memory.
            if let Some(slot) = queue.upcoming() {
                cpu::prefetch(flags.as_ptr().wrapping_add(slot));
                let ([left, _, right], down) = (strips.sideways(slot), strips.pitch() as isize);
                for slot in [-down, left, right, down].map(|by| slot.wrapping_add_signed(by)) {
                    cpu::prefetch(lengths.as_ptr().wrapping_add(slot).cast());
                    cpu::prefetch(costs.unwrap_or(&lengths).as_ptr().wrapping_add(slot).cast());
                }
            }
            let from = from as usize;
            if length > lengths[from] {
                continue;
            }
            if flags[from] & GOAL != 0 && nearest_goal.is_none_or(|goal| length < lengths[goal]) {
                nearest_goal = Some(from);
                // A bucket without order may still hold a nearer goal.
                if self.stops_at_goal && queue.is_ordered() {
                    break;
                }
            }
            settled += 1;
            if settled % CELLS_BETWEEN_CHECKS == 0 {
                self.watch.check(settled)?;
            }

            // Only an argument can have an attribute.
            let mut visit = std::convert::identity(
                #[inline(always)]
                |to: usize, step: &Move| {
                    let longer = extend(length, from, to, step.length);
                    if longer < lengths[to] {
                        lengths[to] = longer;
                        queue.push(bucket(longer), (longer, to as u32));
                        match self.trace {
                            Trace::Nothing => {}
                            Trace::Parent => traces[to] = from as u32,
                            Trace::Origin => traces[to] = traces[from],
                        }
                    }
                },
            );
            if flags[from] & AT_EDGE == 0 && self.cuts_corners {
                let sideways = strips.sideways(from);
                for step in moves {
                    let offset = step.offset + sideways[(step.step[2] + 1) as usize];
                    visit(from.wrapping_add_signed(offset), step);
                }
                continue;
            }
            let place = self.space.place(strips.index(from));
            let mut closed = 0u32;
            for (bit, step) in moves.iter().enumerate() {
                let to = self.space.after(place, step.step).map(|to| strips.slot(to));
                match to.filter(|&to| flags[to] & WALL == 0) {
                    Some(to) if closed & step.beside == 0 => visit(to, step),
                    Some(_) => {}
                    None => closed |= 1 << bit,
                }
            }
        }
        Ok(Searched { is_real: false, lengths, traces, nearest_goal })
    }
}
