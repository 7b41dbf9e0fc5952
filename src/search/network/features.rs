//! A border as the network sees it: for each group and each run, the rows of a table to add up.

use crate::search::beam::border::{Border, SLOTS};
use crate::search::simd::{Vector, from_fn};

/// What is known of a run. Each input picks one row from its own part of the table.
pub const RUN_INPUTS: usize = 8;

/// The first row of each part of the table. Rows before `SHAPE` change with the column.
pub mod part {
    /// By column (the old one first), colour and row: the board ahead of a run's lowest cell.
    pub const START: usize = 0;
    /// The same for its highest cell.
    pub const END: usize = START + 256;
    /// By colour, role and size.
    pub const GROUP: usize = END + 256;
    /// By a run's class and length.
    pub const SHAPE: usize = GROUP + 2 * super::ROLES * super::SIZE_BUCKETS;
    /// By whether its group has runs near it below and above, and by colour, column and distance
    /// from the step in the border.
    pub const PLACE: usize = SHAPE + 16 * 6;
    /// By colour, gap and the class of the next run down, then of the next run up.
    pub const BELOW: usize = PLACE + 4 * 2 * 2 * 8;
    pub const ABOVE: usize = BELOW + 2 * 4 * super::NEIGHBOURS as usize;
    /// By colour, distance and the class of the run after that one.
    pub const FAR_BELOW: usize = ABOVE + 2 * 4 * super::NEIGHBOURS as usize;
    pub const FAR_ABOVE: usize = FAR_BELOW + 2 * 4 * super::NEIGHBOURS as usize;
    /// By links, class and length: what a run multiplies by and adds as it passes its sum on.
    pub const DOWN_GATE: usize = FAR_ABOVE + 2 * 4 * super::NEIGHBOURS as usize;
    pub const DOWN_ADD: usize = DOWN_GATE + 128;
    pub const UP_GATE: usize = DOWN_ADD + 128;
    pub const UP_ADD: usize = UP_GATE + 128;
    /// By the number of empty cells under the step.
    pub const SLACK: usize = UP_ADD + 128;
    /// By the height of the step, in pairs of rows.
    pub const TOP: usize = SLACK + 16;
    pub const COUNT: usize = TOP + 32;
    pub const OF_RUN_INPUT: [usize; super::RUN_INPUTS] =
        [START, END, SHAPE, PLACE, BELOW, ABOVE, FAR_BELOW, FAR_ABOVE];
}

/// A group is ordinary, the largest of its colour, or the largest and no longer on the border.
pub const ROLES: usize = 3;
pub const SIZE_BUCKETS: usize = 16;
/// Larger groups all look alike, so that the network's errors do not grow with the board.
pub const SIZE_CAP: u16 = 255;

/// A neighbour is one of 16 classes of group, or the run's own group, or absent.
const NEIGHBOURS: u8 = 18;
const OWN_GROUP: u8 = 16;
const ABSENT: u8 = 17;
const NO_SLOT: u8 = 2 * SLOTS as u8;

/// The sizes at which buckets begin, after the first.
const BUCKET_STARTS: [u8; SIZE_BUCKETS - 1] =
    [2, 3, 4, 6, 8, 11, 15, 20, 28, 40, 56, 80, 120, 170, 240];

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Features {
    /// For each input, the row that each run picks, counted from the start of the part.
    pub run_rows: [[u8; 64]; RUN_INPUTS],
    /// The row that each run picks in the parts that pass sums down and up.
    pub scan_rows: [u8; 64],
    pub run_slots: [u8; 64],
    /// The row of the `GROUP` part for each slot.
    pub group_rows: [u8; 2 * SLOTS],
    pub runs: usize,
    /// The row of the `GROUP` part for a colour whose largest group has left the border.
    pub closed_rows: [Option<u8>; 2],
    /// Rows of the whole table that describe the step.
    pub step_rows: [usize; 2],
    /// The border's rows whose groups have four blocks or more.
    pub solid_rows: u64,
}

#[inline(always)]
fn bucket(size: u8) -> u8 {
    BUCKET_STARTS.iter().map(|&start| u8::from(size >= start)).sum()
}

impl Features {
    pub const EMPTY: Features = Features {
        run_rows: [[0; 64]; RUN_INPUTS],
        scan_rows: [0; 64],
        run_slots: [0; 64],
        group_rows: [0; 2 * SLOTS],
        runs: 0,
        closed_rows: [None; 2],
        step_rows: [0; 2],
        solid_rows: 0,
    };

    /// Describes `border`, which has `placed` blocks in the column being filled.
    ///
    /// The loops run over all slots and all possible runs, used or not, so that they compile to a
    /// few vector instructions without branches.
    #[inline(always)]
    pub fn describe<V: Vector>(&mut self, border: &Border, placed: u8) {
        let classes = self.describe_groups(border);
        let is_tiny = from_fn(|slot| u8::from(classes[slot] % 8 < 2));
        self.solid_rows = V::find(&V::look_up(&is_tiny, &border.slots, 64), 0);
        let (top, slack) = (border.top, border.top - placed);
        self.step_rows =
            [part::SLACK + usize::from(slack.min(15)), part::TOP + usize::from(top / 2 % 32)];

        self.runs = border.run_starts().count_ones() as usize;
        let start = V::positions(border.run_starts());
        let end = V::positions(border.run_ends());
        let mut slot = V::look_up(&border.slots, &start, self.runs);
        let mut class = V::look_up(&classes, &slot, self.runs);
        for i in 0..64 {
            let is_run = (i as u8) < self.runs as u8;
            class[i] = if is_run { class[i] } else { ABSENT };
            slot[i] = if is_run { slot[i] } else { NO_SLOT };
        }
        self.run_slots = slot;

        let [at_start, at_end, shape, place, below, above, far_below, far_above] =
            &mut self.run_rows;
        for i in 0..64 {
            let (is_x, is_new) = (slot[i] & SLOTS as u8 != 0, start[i] < top);
            let pick = |condition, value: u8| if condition { value } else { 0 };
            // Rows of the old column are moved down by the slack, which lines them up with the
            // blocks that are still to land beside them.
            let origin = (pick(is_new, 128) + pick(is_x, 64)).wrapping_sub(pick(!is_new, slack));
            at_start[i] = origin.wrapping_add(start[i]);
            at_end[i] = origin.wrapping_add(end[i]);
            shape[i] = (end[i].wrapping_sub(start[i]).min(5) << 4) | (class[i] & 15);
            let from_step =
                if is_new { top.wrapping_sub(end[i] + 1) } else { start[i].wrapping_sub(top) };
            place[i] = pick(is_x, 16) + pick(is_new, 8) + from_step.min(7);
        }
        let runs = Runs { start, end, slot, class };
        let mut links = [0; 64];
        runs.mark_link::<V, 1>(&mut links);
        runs.mark_link::<V, 2>(&mut links);
        runs.mark_link::<V, 3>(&mut links);
        runs.mark_link::<V, 4>(&mut links);
        runs.mark_link::<V, -1>(&mut links);
        runs.mark_link::<V, -2>(&mut links);
        runs.mark_link::<V, -3>(&mut links);
        runs.mark_link::<V, -4>(&mut links);
        *place = from_fn(|i| place[i] | links[i]);
        self.scan_rows =
            from_fn(|i| links[i] | (class[i] & 15) | if end[i] > start[i] { 16 } else { 0 });
        runs.describe_neighbours::<V, 1>(below);
        runs.describe_neighbours::<V, -1>(above);
        runs.describe_neighbours::<V, 2>(far_below);
        runs.describe_neighbours::<V, -2>(far_above);
    }

    /// Fills the groups' rows, and returns each slot's class: its colour, role and rough size.
    #[inline(always)]
    fn describe_groups(&mut self, border: &Border) -> [u8; 64] {
        const COLOUR_ROWS: u8 = (ROLES * SIZE_BUCKETS) as u8;
        let largest: [u16; 2 * SLOTS] = from_fn(|slot| border.largest[slot / SLOTS]);
        let mut classes = [0; 64];
        let mut roles = [0; 64];
        for slot in 0..2 * SLOTS {
            let colour = (slot / SLOTS) as u8;
            let size = border.sizes[slot].min(SIZE_CAP) as u8;
            let is_largest = border.sizes[slot] == largest[slot];
            let reaches = |least| u8::from(size >= least);
            let ordinary = reaches(2) + reaches(4) + reaches(8) + reaches(20) + reaches(50);
            classes[slot] = 8 * colour + if is_largest { 6 + reaches(40) } else { ordinary };
            roles[slot] = if is_largest { SIZE_BUCKETS as u8 } else { 0 };
            self.group_rows[slot] = COLOUR_ROWS * colour + roles[slot] + bucket(size);
        }
        for colour in 0..2 {
            let open = roles[SLOTS * colour..][..SLOTS] != [0; SLOTS];
            self.closed_rows[colour] = (!open).then(|| {
                let size = border.largest[colour].min(SIZE_CAP) as u8;
                COLOUR_ROWS * colour as u8 + 2 * SIZE_BUCKETS as u8 + bucket(size)
            });
        }
        classes
    }
}

/// A border's runs, lowest first.
struct Runs {
    start: [u8; 64],
    end: [u8; 64],
    slot: [u8; 64],
    class: [u8; 64],
}

impl Runs {
    /// Marks the runs whose group also holds the run `BY` further down, or up if negative.
    #[inline(always)]
    fn mark_link<V: Vector, const BY: i8>(&self, links: &mut [u8; 64]) {
        let (slot, link) = (V::slide::<BY>(&self.slot, NO_SLOT), if BY > 0 { 32 } else { 64 });
        *links = from_fn(|i| links[i] | if slot[i] == self.slot[i] { link } else { 0 });
    }

    /// The rows for the run that lies `BY` runs further down, or up if negative.
    #[inline(always)]
    fn describe_neighbours<V: Vector, const BY: i8>(&self, rows: &mut [u8; 64]) {
        let class = V::slide::<BY>(&self.class, ABSENT);
        let slot = V::slide::<BY>(&self.slot, 0);
        let (lower, upper) = if BY > 0 {
            (V::slide::<BY>(&self.end, 0), self.start)
        } else {
            (self.end, V::slide::<BY>(&self.start, 0))
        };
        for i in 0..64 {
            let gap = upper[i].wrapping_sub(lower[i]).wrapping_sub(BY.unsigned_abs()).min(3);
            let kind = if slot[i] == self.slot[i] { OWN_GROUP } else { class[i] };
            let row = if class[i] == ABSENT { 4 * ABSENT } else { kind << 2 | gap };
            rows[i] = row + if self.slot[i] & SLOTS as u8 != 0 { 4 * NEIGHBOURS } else { 0 };
        }
    }
}
