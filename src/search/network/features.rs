//! Borders as the network sees them: for each group and each run, the rows of a table to add up.
//!
//! The runs of several borders lie end to end in one list. The loops over it are then long and
//! free of branches, so they fill whole vectors. `tests.rs` has the same for one run at a time.

use super::alignment::Cells;
pub use super::shape::BATCH;
use crate::search::beam::border::{Border, SLOTS};
use crate::search::simd::{Vector, from_fn};

pub const MOST_RUNS: usize = 64 * BATCH;
/// What is known of a run. Each input picks one row from its own part of the table.
pub const RUN_INPUTS: usize = 8;

/// The first row of each part of the table. Rows before `SHAPE` change with the column.
pub mod part {
    use super::{NEIGHBOURS, ROLES, RUN_INPUTS, SCAN_ROWS, SIZE_BUCKETS};
    /// By column (the old one first), colour and row: the board ahead of a run's lowest cell.
    pub const START: usize = 0;
    /// The same for its highest cell.
    pub const END: usize = START + 256;
    /// By colour, role and size.
    pub const GROUP: usize = END + 256;
    /// By a run's length and class.
    pub const SHAPE: usize = GROUP + 2 * ROLES * SIZE_BUCKETS;
    /// By whether its group has runs near it below and above, and by colour, column and distance
    /// from the step in the border.
    pub const PLACE: usize = SHAPE + 16 * 6;
    /// By colour, the class of the next run down and the gap to it, then likewise up.
    pub const BELOW: usize = PLACE + 4 * 2 * 2 * 8;
    pub const ABOVE: usize = BELOW + 2 * 4 * NEIGHBOURS as usize;
    /// The same for the run after that one.
    pub const FAR_BELOW: usize = ABOVE + 2 * 4 * NEIGHBOURS as usize;
    pub const FAR_ABOVE: usize = FAR_BELOW + 2 * 4 * NEIGHBOURS as usize;
    /// By links, length and class: what a run multiplies by and adds as it passes its sum on.
    pub const DOWN_GATE: usize = FAR_ABOVE + 2 * 4 * NEIGHBOURS as usize;
    pub const DOWN_ADD: usize = DOWN_GATE + SCAN_ROWS;
    pub const UP_GATE: usize = DOWN_ADD + SCAN_ROWS;
    pub const UP_ADD: usize = UP_GATE + SCAN_ROWS;
    /// By the number of empty cells under the step.
    pub const SLACK: usize = UP_ADD + SCAN_ROWS;
    /// By the height of the step, in pairs of rows.
    pub const TOP: usize = SLACK + 16;
    pub const COUNT: usize = TOP + 32;
    pub const OF_RUN_INPUT: [usize; RUN_INPUTS] =
        [START, END, SHAPE, PLACE, BELOW, ABOVE, FAR_BELOW, FAR_ABOVE];
}

/// A group is ordinary, the largest of its colour, or the largest and no longer on the border.
pub const ROLES: usize = 3;
pub const SIZE_BUCKETS: usize = 16;
/// The sizes at which buckets begin, after the first.
pub const BUCKET_STARTS: [u8; SIZE_BUCKETS - 1] =
    [2, 3, 4, 6, 8, 11, 15, 20, 28, 40, 56, 80, 120, 170, 240];
/// Larger groups all look alike, so that the network's errors do not grow with the board.
pub const SIZE_CAP: u16 = 255;

/// A class is `8 × colour + grade`. Ordinary groups reach grades 1 to 5 at these sizes.
pub const GRADE_STARTS: [u8; 5] = [2, 4, 8, 20, 50];
/// The largest group of a colour has this grade, or the next from `LARGE` blocks on.
pub const LARGEST_GRADE: u8 = 6;
pub const LARGE: u8 = 40;
const X_CLASS: u8 = 8;

/// A neighbour is one of 16 classes of group, or the run's own group, or absent.
const NEIGHBOURS: u8 = 18;
const OWN_GROUP: u8 = 16;
const ABSENT: u8 = 17;
/// A run is linked below, or above, if its group has another within this many runs that way.
pub const REACH: usize = 4;
const LINKED_BELOW: u8 = 32;
const LINKED_ABOVE: u8 = 64;
/// The row of this number is zeros. It ends a scan at the last run of a border.
pub const SCAN_ROWS: usize = 128;

/// The runs that are described at once.
const CHUNK: usize = 64;

/// A byte for each run from index `REACH` on, with room for whole vectors to hang over the end.
type RunBytes = [u8; MOST_RUNS + 128];

/// What is known of a border as a whole.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    /// Its rows in the parts that describe the step.
    pub slack_row: usize,
    pub top_row: usize,
    /// For each colour, whether its largest group has left the border.
    pub closed: [bool; 2],
    /// The border's rows whose groups have four blocks or more, and those of the largest groups.
    pub solid_rows: u64,
    pub largest_rows: u64,
}

pub struct Features {
    pub runs: usize,
    /// The blocks that each border has in the column being filled.
    pub placed: u8,
    /// For each input, the row that each run picks, counted from the start of the part.
    pub run_rows: [[u8; MOST_RUNS]; RUN_INPUTS],
    /// The row that each run picks in the parts that pass sums down, and up.
    pub down_rows: [u8; MOST_RUNS],
    pub up_rows: [u8; MOST_RUNS],
    pub summaries: [Summary; BATCH],
    /// The cells, as the alignments see them.
    pub cells: Cells,
    groups: usize,
    group_ids: [u8; 256 + 64],
    /// By a group's id.
    pub sizes: [u8; 256],
    classes: [u8; 256],
    /// For each run: its lowest and highest rows, its group's id and class, and its border's step.
    start: RunBytes,
    end: RunBytes,
    group: RunBytes,
    class: RunBytes,
    top: RunBytes,
    slack: RunBytes,
}

/// The row of the `GROUP` part.
#[inline(always)]
pub fn group_row(colour: u8, role: u8, size: u8) -> u8 {
    const BUCKETS: [u8; 256] = {
        let (mut buckets, mut size, mut bucket) = ([0; 256], 0, 0);
        while size < 256 {
            if bucket < BUCKET_STARTS.len() && BUCKET_STARTS[bucket] as usize == size {
                bucket += 1;
            }
            (buckets[size], size) = (bucket as u8, size + 1);
        }
        buckets
    };
    (colour * ROLES as u8 + role) * SIZE_BUCKETS as u8 + BUCKETS[usize::from(size)]
}

#[inline(always)]
fn pick(condition: bool, value: u8) -> u8 {
    if condition { value } else { 0 }
}

#[inline(always)]
fn window<const N: usize>(bytes: &mut [u8], first: usize) -> &mut [u8; N] {
    bytes[first..].first_chunk_mut().expect("each list has room to spare")
}

impl Features {
    pub const EMPTY: Features = Features {
        runs: 0,
        placed: 0,
        run_rows: [[0; MOST_RUNS]; RUN_INPUTS],
        down_rows: [0; MOST_RUNS],
        up_rows: [0; MOST_RUNS],
        summaries: [Summary {
            slack_row: 0,
            top_row: 0,
            closed: [false; 2],
            solid_rows: 0,
            largest_rows: 0,
        }; BATCH],
        cells: Cells::EMPTY,
        groups: 0,
        group_ids: [0; _],
        sizes: [0; _],
        classes: [0; _],
        start: [0; _],
        end: [0; _],
        group: [0; _],
        class: [0; _],
        top: [0; _],
        slack: [0; _],
    };

    /// The id of each run's group.
    #[inline(always)]
    pub fn run_groups(&self) -> &[u8] {
        &self.group[REACH..][..self.runs]
    }

    /// The ids of the open groups.
    #[inline(always)]
    pub fn group_ids(&self) -> &[u8] {
        &self.group_ids[..self.groups]
    }

    /// An open group's row of the `GROUP` part.
    #[inline(always)]
    pub fn row_of_group(&self, id: u8) -> u8 {
        let (class, size) = (self.classes[usize::from(id)], self.sizes[usize::from(id)]);
        group_row(class / X_CLASS % 2, u8::from(class % X_CLASS >= LARGEST_GRADE), size)
    }

    /// Describes up to `BATCH` borders, which have `placed` blocks in the column being filled.
    #[inline(always)]
    pub fn describe<V: Vector>(&mut self, borders: &[Border], placed: u8) {
        // Two loops, since a CPU stalls if it loads a vector that it has just stored in pieces.
        let (mut first, mut groups) = ([REACH; BATCH + 1], 0);
        for (index, border) in borders.iter().enumerate().take(BATCH) {
            V::positions(border.run_starts(), 0, window(&mut self.start, first[index]));
            V::positions(border.run_ends(), 0, window(&mut self.end, first[index]));
            first[index + 1] = first[index] + border.run_starts().count_ones() as usize;
            V::positions(border.open.into(), 32 * index as u8, window(&mut self.group_ids, groups));

            groups += border.open.count_ones() as usize;
        }
        for (index, border) in borders.iter().enumerate().take(BATCH) {
            let classes = self.describe_groups::<V>(index, border, placed);
            for run in (first[index]..first[index + 1]).step_by(32) {
                let slots = V::look_up(&border.slots, window(&mut self.start, run));
                *window::<32>(&mut self.group, run) = from_fn(|i| slots[i] | (32 * index as u8));
                *window(&mut self.class, run) = V::look_up(&classes, &slots);
                *window(&mut self.top, run) = [border.top; 32];
                *window(&mut self.slack, run) = [border.top - placed; 32];
            }
        }
        (self.runs, self.groups, self.placed) = (first[borders.len()] - REACH, groups, placed);
        // Beyond each end of the list lie runs of a border that none of the nearest runs has.
        for (beyond, nearest) in [(0, REACH), (REACH + self.runs, self.runs)] {
            let taken = window::<REACH>(&mut self.group, nearest)
                .iter()
                .fold(0u8, |set, id| set | 1 << (id / 32));
            *window(&mut self.group, beyond) = [32 * taken.trailing_ones() as u8; REACH];
        }
        for chunk in 0..self.runs.min(MOST_RUNS).div_ceil(CHUNK) {
            self.describe_runs(CHUNK * chunk);
        }
    }

    /// Fills the groups' sizes and the summary, and returns each slot's class.
    #[inline(always)]
    fn describe_groups<V: Vector>(
        &mut self,
        index: usize,
        border: &Border,
        placed: u8,
    ) -> [u8; 32] {
        let largest: [u16; 2 * SLOTS] = from_fn(|slot| border.largest[slot / SLOTS]);
        let sizes: [u8; 32] = from_fn(|slot| border.sizes[slot].min(SIZE_CAP) as u8);
        let is_largest: [u8; 32] = from_fn(|slot| u8::from(border.sizes[slot] == largest[slot]));
        let classes: [u8; 32] = from_fn(|slot| {
            let reaches = |least: &u8| u8::from(sizes[slot] >= *least);
            let ordinary = GRADE_STARTS.iter().map(reaches).sum();
            let grade =
                if is_largest[slot] != 0 { LARGEST_GRADE + reaches(&LARGE) } else { ordinary };
            pick(slot >= SLOTS, X_CLASS) + grade
        });
        *window(&mut self.sizes, 32 * index) = sizes;
        *window(&mut self.classes, 32 * index) = classes;

        let halves = border.slots.as_chunks::<32>().0;
        let rows = [V::look_up(&classes, &halves[0]), V::look_up(&classes, &halves[1])];
        self.cells.describe::<V>(index, border, from_fn(|row| rows[row / 32][row % 32]));
        // Halved, the grades of tiny groups are both 0, and those of the largest both 3.
        let grades = from_fn(|row| rows[row / 32][row % 32] & 6);
        let (top, slack) = (usize::from(border.top), usize::from(border.top - placed));
        self.summaries[index] = Summary {
            slack_row: slack.min(15),
            top_row: top / 2 % 32,
            closed: from_fn(|colour| is_largest[SLOTS * colour..][..SLOTS] == [0; SLOTS]),
            solid_rows: !V::find(&grades, 0),
            largest_rows: V::find(&grades, LARGEST_GRADE),
        };
        classes
    }

    /// Fills the rows of the runs from `first` on. Each loop compiles to a few vector instructions.
    #[inline(always)]
    fn describe_runs(&mut self, first: usize) {
        let [start, end] = [chunk(&self.start, first, 0), chunk(&self.end, first, 0)];
        let [top, slack] = [chunk(&self.top, first, 0), chunk(&self.slack, first, 0)];
        let [group, class] = [chunk(&self.group, first, 0), chunk(&self.class, first, 0)];
        let mut links = [0; CHUNK];
        for distance in 1..=REACH as isize {
            let (below, above) =
                (chunk(&self.group, first, -distance), chunk(&self.group, first, distance));
            for i in 0..CHUNK {
                links[i] |= pick(below[i] == group[i], LINKED_BELOW)
                    | pick(above[i] == group[i], LINKED_ABOVE);
            }
        }
        let [mut at_start, mut at_end, mut shape, mut place] = [[0; CHUNK]; 4];
        for i in 0..CHUNK {
            let (is_x, is_new) = (class[i] & X_CLASS != 0, start[i] < top[i]);
            // Rows of the old column are moved down by the slack, which lines them up with the
            // blocks that are still to land beside them.
            let origin = (pick(is_new, 128) | pick(is_x, 64)).wrapping_sub(pick(!is_new, slack[i]));
            (at_start[i], at_end[i]) = (origin.wrapping_add(start[i]), origin.wrapping_add(end[i]));
            shape[i] = end[i].wrapping_sub(start[i]).min(5) << 4 | class[i];
            let from_step = pick(is_new, top[i].wrapping_sub(end[i]).wrapping_sub(1))
                | start[i].saturating_sub(top[i]);
            place[i] = links[i] | pick(is_x, 16) | pick(is_new, 8) | from_step.min(7);
        }
        let (below, above) = (self.neighbours(first, -1), self.neighbours(first, 1));
        let rows = [
            at_start,
            at_end,
            shape,
            place,
            below,
            above,
            self.neighbours(first, -2),
            self.neighbours(first, 2),
        ];
        for (list, rows) in self.run_rows.iter_mut().zip(rows) {
            *window(list, first) = rows;
        }
        for (list, by) in [(&mut self.down_rows, -1), (&mut self.up_rows, 1)] {
            let next = chunk(&self.group, first, by);
            *window::<CHUNK>(list, first) = from_fn(|i| {
                let row = links[i] | pick(end[i] != start[i], 16) | class[i];
                if next[i] ^ group[i] < 32 { row } else { SCAN_ROWS as u8 }
            });
        }
    }

    /// For the runs from `first` on, the rows that describe the run `by` places further up.
    #[inline(always)]
    fn neighbours(&self, first: usize, by: isize) -> [u8; CHUNK] {
        let [group, other_group] = [chunk(&self.group, first, 0), chunk(&self.group, first, by)];
        let [class, other_class] = [chunk(&self.class, first, 0), chunk(&self.class, first, by)];
        let (lower, upper) =
            (chunk(&self.end, first, by.min(0)), chunk(&self.start, first, by.max(0)));
        let mut rows = [0; CHUNK];
        for i in 0..CHUNK {
            let gap = upper[i].wrapping_sub(lower[i]).wrapping_sub(by.unsigned_abs() as u8).min(3);
            let kind = if other_group[i] == group[i] { OWN_GROUP } else { other_class[i] };
            let row = if other_group[i] ^ group[i] < 32 { kind << 2 | gap } else { 4 * ABSENT };
            rows[i] = row.wrapping_add(pick(class[i] & X_CLASS != 0, 4 * NEIGHBOURS));
        }
        rows
    }
}

/// The bytes of the runs from `first + by` on.
#[inline(always)]
fn chunk(list: &RunBytes, first: usize, by: isize) -> [u8; CHUNK] {
    *list[(REACH + first).wrapping_add_signed(by)..]
        .first_chunk()
        .expect("each list has room to spare")
}
