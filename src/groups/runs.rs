//! Rows as bit masks of their runs of like cells, and the contacts between those runs.
//!
//! Runs are numbered in reading order. The run at a column is the number of starts up to it, which
//! is a population count, so rows are linked contact by contact and never cell by cell.

use super::layers;
use super::likeness::{Likeness, Members, Values};
use super::sets::Sets;
use super::word::{Word, set_bits};
use super::{Cell, Grouping};
use crate::cpu::{self, vectorised};
use crate::grid::{Space, Step, ValueSet, axes_of};
use crate::{Error, GridView, Result, alloc};
use fearless_simd::{Level, Simd};
use std::iter::zip;
use std::ops::Range;

/// Two like cells that touch across a seam.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// The first run of each one's part.
    pub parts: [u32; 2],
    /// The copies of the grid, along each axis, from the first to the second.
    pub laps: [i8; 3],
    pub shares_a_side: bool,
}

/// Like cells side by side.
#[derive(Clone)]
pub struct Run {
    pub row: usize,
    pub cols: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Runs {
    pub rows: usize,
    pub cols: usize,
    words: Vec<Word>,
}

fn too_many() -> Error {
    Error::too_large("groups needs fewer than 2^32 rows, columns and runs of like cells")
}

/// How many slices of `len` cells make a band. Each band's forest is held twice while it is appended
/// to the others, so where there are several, none may be very large.
fn band_slices(slices: usize, len: usize) -> usize {
    const MOST_CELLS: usize = 1 << 27;
    match cpu::band_rows(slices, len) {
        all if all == slices => all,
        share => share.min(MOST_CELLS.div_ceil(len)),
    }
}

impl Runs {
    /// The runs, their sets, and the contacts across the seams of a torus.
    pub fn find<T: Cell>(
        grid: GridView<'_, T>,
        grouping: &Grouping<T>,
        space: Space,
    ) -> Result<(Runs, Sets, Vec<Contact>)> {
        let (rows, cols) = (grid.rows(), grid.cols());
        let stride = cols.div_ceil(64);
        let mut runs = Runs { rows, cols, words: alloc::with_capacity(rows * stride) };
        runs.words.resize(rows * stride, Word::default());
        if runs.words.is_empty() {
            return Ok((runs, Sets::default(), Vec::new()));
        }
        u32::try_from(rows.max(cols)).map_err(|_| too_many())?;
        // A volume is cut only between its layers.
        let [layers, layer_rows, _] = space.sides;
        let band = if space.is_flat() {
            band_slices(rows, cols)
        } else {
            band_slices(layers, layer_rows * cols) * layer_rows
        };
        let level = cpu::level();
        let mut forests = vec![None; rows.div_ceil(band)];
        cpu::for_each(
            zip(runs.words.chunks_mut(band * stride), &mut forests),
            |index, (words, sets)| {
                *sets = link_band(level, grid, index * band, layer_rows, grouping, words);
            },
        );

        let mut sets = forests[0].take().ok_or_else(too_many)?;
        alloc::reserve(&mut sets.0, forests.iter().flatten().map(|forest| forest.0.len()).sum());
        for (words, forest) in zip(runs.words.chunks_mut(band * stride), forests).skip(1) {
            let forest =
                forest.filter(|forest| u32::try_from(sets.0.len() + forest.0.len()).is_ok());
            let forest = forest.ok_or_else(too_many)?;
            for word in words.iter_mut() {
                word.runs_before += sets.0.len() as u32;
            }
            sets.append(forest);
        }
        for top in (band..rows).step_by(band).filter(|_| !space.is_flat()) {
            let words = &runs.words[(top - layer_rows) * stride..][..2 * layer_rows * stride];
            layers::link(level, grid, top, grouping, words, &mut sets);
        }
        let seams = runs.link_seams(grid, grouping, space, band, &mut sets);
        Ok((runs, sets, seams))
    }

    /// Visits the runs in order.
    #[inline(always)]
    pub fn each(&self, visit: impl FnMut(Run)) {
        self.each_in(0..self.rows, visit);
    }

    /// Visits the runs of these rows in order.
    #[inline(always)]
    pub fn each_in(&self, rows: Range<usize>, mut visit: impl FnMut(Run)) {
        let all = self.words.chunks(self.cols.div_ceil(64).max(1));
        let rows = zip(rows.clone(), all.skip(rows.start));
        vectorised!(cpu::level(), _ => for (row, words) in rows {
            // Where the run began that reaches in from the word before.
            let mut open = None;
            for (index, word) in words.iter().enumerate() {
                let mut starts = set_bits(word.starts).map(|bit| 64 * index + bit as usize);
                for end in set_bits(word.ends(words.get(index + 1))) {
                    let start = open.take().or_else(|| starts.next()).unwrap_or_default();
                    visit(Run { row, cols: start..64 * index + end as usize + 1 });
                }
                open = open.or(starts.next());
            }
        });
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Word] {
        let stride = self.cols.div_ceil(64);
        &self.words[row * stride..][..stride]
    }

    fn run_at(&self, row: usize, col: usize) -> Option<u32> {
        let (word, bit) = (&self.row(row)[col / 64], col as u32 % 64);
        (word.members >> bit & 1 == 1).then(|| word.runs_to(bit) - 1)
    }

    /// Links, cell by cell, across the seams of a torus and the borders between a flat grid's bands.
    fn link_seams<T: Cell>(
        &self,
        grid: GridView<'_, T>,
        grouping: &Grouping<T>,
        space: Space,
        band: usize,
        sets: &mut Sets,
    ) -> Vec<Contact> {
        let touching = |place: [usize; 3], step: Step| {
            let (row, col) = (place[0] * space.sides[1] + place[1], place[2]);
            let run = self.run_at(row, col)?;
            let other = space.after(place, step)?;
            let parts = [run, self.run_at(other / self.cols, other % self.cols)?];
            let is_like = grouping.together || grid.row(row)[col] == grid.cells()[other];
            is_like.then(|| Contact {
                parts,
                laps: space.laps(place, step).map(|lap| lap as i8),
                shares_a_side: axes_of(step) == 1,
            })
        };
        let mut seams = Vec::new();
        for axis in 0..3 {
            let pitch = if axis == 1 && space.is_flat() { band } else { space.sides[axis] };
            let cuts = (0..space.sides[axis]).step_by(pitch).skip(usize::from(!space.wraps(axis)));
            for cut in cuts {
                let mut steps = space.steps(grouping.neighbours.axes());
                steps.retain(|step| step[axis] == -1);
                let mut ranges = space.sides.map(|side| 0..side);
                ranges[axis] = cut..cut + 1;
                for place in places(ranges) {
                    for contact in steps.iter().filter_map(|&step| touching(place, step)) {
                        match contact.laps {
                            [0, 0, 0] => sets.join(contact.parts[0], contact.parts[1]),
                            _ => alloc::push(&mut seams, contact),
                        }
                    }
                }
            }
        }
        // The parts are the sets as they are before the seams join any.
        for contact in &mut seams {
            contact.parts = contact.parts.map(|run| sets.root(run));
        }
        for contact in &seams {
            sets.join(contact.parts[0], contact.parts[1]);
        }
        seams
    }
}

fn places([layers, rows, cols]: [Range<usize>; 3]) -> impl Iterator<Item = [usize; 3]> {
    let rows = layers.flat_map(move |layer| rows.clone().map(move |row| (layer, row)));
    rows.flat_map(move |(layer, row)| cols.clone().map(move |col| [layer, row, col]))
}

/// Fills `words` for the rows from `first` on, and links their runs, which are numbered from 0.
fn link_band<T: Cell>(
    level: Level,
    grid: GridView<'_, T>,
    first: usize,
    layer_rows: usize,
    grouping: &Grouping<T>,
    words: &mut [Word],
) -> Option<Sets> {
    let stride = grid.cols().div_ceil(64);
    let band = first..first + words.len() / stride;
    let mut sets = Sets::default();
    let listed = grouping.set();
    for top in band.clone().step_by(layer_rows) {
        let start = (top - first) * stride;
        let end = words.len().min(start + layer_rows * stride);
        let rows = Rows { first: top, has_row_above: top % layer_rows > 0, band: band.clone() };
        vectorised!(level, simd => link_within(simd, grid, rows, grouping, &listed, &mut words[start..end], &mut sets))?;
        if top > first {
            layers::link(level, grid, top, grouping, &words[2 * start - end..end], &mut sets);
        }
    }
    Some(sets)
}

/// The rows that a band has in one layer.
struct Rows {
    first: usize,
    has_row_above: bool,
    band: Range<usize>,
}

/// Fills `words` for rows of one layer, and links each row to the one above it.
#[inline(always)]
fn link_within<S: Simd, T: Cell>(
    simd: S,
    grid: GridView<'_, T>,
    Rows { first, has_row_above, band }: Rows,
    grouping: &Grouping<T>,
    listed: &ValueSet<T>,
    words: &mut [Word],
    sets: &mut Sets,
) -> Option<()> {
    let (stride, eight) = (grid.cols().div_ceil(64), grouping.neighbours.axes() > 1);
    let mut both = alloc::zeroed(2 * stride);
    let (mut members, mut members_above) = both.split_at_mut(stride);
    let flip = if grouping.listed_are_members { 0 } else { !0 };
    let mut above = has_row_above.then(|| first - 1);
    if let Some(row) = above {
        listed.row_bits(simd, grid, row, flip, members);
    }
    let mut uppers: &[Word] = &[];
    for (row, words) in (first..).zip(words.chunks_mut(stride)) {
        std::mem::swap(&mut members, &mut members_above);
        listed.row_bits(simd, grid, row, flip, members);
        let share = || (row + 1 - band.start) as f64 / band.len() as f64;
        if grouping.is_binary() {
            let like = Members { own: members, above: members_above };
            sets.grow(find_runs(like, members, sets.0.len() as u32, words)?, share);
            link_rows(like, [uppers, words], eight, sets);
        } else {
            let like = Values::new(simd, grid, row, above);
            sets.grow(find_runs(like, members, sets.0.len() as u32, words)?, share);
            link_rows(like, [uppers, words], eight, sets);
        }
        uppers = words;
        above = Some(row);
    }
    Some(())
}

/// Fills a row's words. `runs` start before it, and the result is how many do before the next.
#[inline(always)]
fn find_runs(
    like: impl Likeness,
    members: &[u64],
    mut runs: u32,
    words: &mut [Word],
) -> Option<u32> {
    let mut carried = 0;
    for (index, (word, &members)) in zip(words, members).enumerate() {
        let like_next = like.along(index);
        let starts = members & !(like_next << 1 | carried);
        *word = Word { starts, members, like_above: members & like.up(index), runs_before: runs };
        runs = runs.checked_add(starts.count_ones())?;
        carried = like_next >> 63;
    }
    Some(runs)
}

#[inline(always)]
fn link_rows(like: impl Likeness, [uppers, words]: [&[Word]; 2], eight: bool, sets: &mut Sets) {
    let (mut touched, mut carried_slant) = (false, 0);
    for (index, (upper, word)) in zip(uppers, words).enumerate() {
        let ends = word.ends(words.get(index + 1));
        // Two runs that overlap do so first where one of them starts.
        let straight = word.like_above & (word.starts | upper.starts);
        let (mut left, mut right) = (0, 0);
        if eight {
            let slant = like.up_left(index);
            left = (slant << 1 | carried_slant) & word.starts & !word.like_above;
            right = like.up_right(index) & ends & !word.like_above;
            carried_slant = slant >> 63;
        }
        // Adding the contacts to the runs sends a carry from a run's first contact to its end.
        let (contacts, inner) = (straight | left | right, word.members & !ends);
        let (sum, overflow) = inner.overflowing_add(contacts & inner);
        let (sum, second_overflow) = sum.overflowing_add(u64::from(touched));
        touched = overflow | second_overflow;
        let later = contacts & (sum ^ inner ^ (contacts & inner));

        // Most contacts are a run's first, and need no search for roots.
        let (first_right, left_of_start) = (right & !left, left & upper.starts);
        for bit in set_bits(contacts & !later) {
            let slant = (first_right >> bit & 1) as u32;
            let other = upper.runs_to(bit) + slant - (left_of_start >> bit & 1) as u32;
            sets.adopt(word.runs_to(bit) - 1, other - 1);
        }
        for bit in set_bits(later | left & right) {
            sets.join(word.runs_to(bit) - 1, upper.runs_to(bit) + (right >> bit & 1) as u32 - 1);
        }
    }
}
