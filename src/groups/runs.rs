//! Rows as bit masks of their runs of like cells, and the contacts between those runs.
//!
//! Runs are numbered in reading order. The run at a column is the number of starts up to it, which
//! is a population count, so rows are linked contact by contact and never cell by cell.

use super::sets::Sets;
use super::{Cell, Connectivity, Options, too_many};
use crate::cpu::{self, vectorised};
use crate::{Edge, GridView, Result, memory};
use fearless_simd::Simd;
use std::iter::zip;

/// 64 cells of a row.
#[derive(Clone, Copy, Debug, Default)]
pub struct Word {
    pub starts: u64,
    pub members: u64,
    /// The members that are like the cell above.
    pub like_above: u64,
    /// The runs that start before this word.
    pub runs_before: u32,
}

impl Word {
    /// The number of runs that start at or before `bit`.
    #[inline(always)]
    fn runs_to(&self, bit: u32) -> u32 {
        self.runs_before + (self.starts << (63 - bit)).count_ones()
    }

    /// The last cell of each run, given the next word of the row.
    #[inline(always)]
    pub fn ends(&self, next: Option<&Word>) -> u64 {
        let continuing = |word: &Word| word.members & !word.starts;
        self.members & !(continuing(self) >> 1 | next.map_or(0, continuing) << 63)
    }
}

#[derive(Clone, Debug)]
pub struct Runs {
    pub rows: usize,
    pub cols: usize,
    words: Vec<Word>,
}

#[inline(always)]
fn set_bits(mut mask: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then_some(mask.trailing_zeros() % 64);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

impl Runs {
    /// The runs, their sets, and a run for each side that two cells share across a torus's seam.
    pub fn find<T: Cell>(
        grid: GridView<'_, T>,
        options: &Options<T>,
    ) -> Result<(Runs, Sets, Vec<u32>)> {
        let (rows, cols) = (grid.rows(), grid.cols());
        let stride = cols.div_ceil(64);
        let mut runs = Runs { rows, cols, words: memory::with_capacity(rows * stride) };
        runs.words.resize(rows * stride, Word::default());
        if runs.words.is_empty() {
            return Ok((runs, Sets::default(), Vec::new()));
        }
        let (level, band) = (cpu::level(), cpu::band_rows(rows, cols));
        let mut forests = vec![None; rows.div_ceil(band)];
        cpu::for_each(
            zip(runs.words.chunks_mut(band * stride), &mut forests),
            |index, (words, sets)| {
                *sets =
                    vectorised!(level, simd => link_band(simd, grid, index * band, options, words));
            },
        );

        let mut sets = forests[0].take().ok_or_else(too_many)?;
        for (words, forest) in zip(runs.words.chunks_mut(band * stride), forests).skip(1) {
            let forest =
                forest.filter(|forest| u32::try_from(sets.0.len() + forest.0.len()).is_ok());
            let forest = forest.ok_or_else(too_many)?;
            words.iter_mut().for_each(|word| word.runs_before += sets.0.len() as u32);
            sets.append(forest);
        }
        let seam_sides = runs.link_seams(grid, options, band, &mut sets);
        Ok((runs, sets, seam_sides))
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Word] {
        let stride = self.cols.div_ceil(64);
        &self.words[row * stride..][..stride]
    }

    fn run_at(&self, (row, col): (usize, usize)) -> Option<u32> {
        let (word, bit) = (&self.row(row)[col / 64], col as u32 % 64);
        (word.members >> bit & 1 == 1).then(|| word.runs_to(bit) - 1)
    }

    /// Links, cell by cell, across the borders between bands and the seams of a torus.
    fn link_seams<T: Cell>(
        &self,
        grid: GridView<'_, T>,
        options: &Options<T>,
        band: usize,
        sets: &mut Sets,
    ) -> Vec<u32> {
        let wrap = options.edge == Edge::Wrap;
        let slants: &[i64] =
            if options.connectivity == Connectivity::Eight { &[0, -1, 1] } else { &[0] };
        let mut seam_sides = Vec::new();
        let mut link = |(row, col): (usize, usize),
                        (down, right): (i64, i64),
                        is_seam_side: bool| {
            let other_row = options.edge.resolve(row as i64 + down, self.rows)?;
            let other_col = options.edge.resolve(col as i64 + right, self.cols)?;
            let (run, other) = (self.run_at((row, col))?, self.run_at((other_row, other_col))?);
            (options.together || grid.row(row)[col] == grid.row(other_row)[other_col]).then(|| {
                sets.join(run, other);
                memory::extend(&mut seam_sides, is_seam_side.then_some(run).into_iter());
            })
        };
        for &slant in slants {
            for row in (0..self.rows).step_by(band).skip(usize::from(!wrap)) {
                for col in 0..self.cols {
                    link((row, col), (-1, slant), row == 0 && slant == 0);
                }
            }
            for row in 0..if wrap { self.rows } else { 0 } {
                link((row, 0), (slant, -1), slant == 0);
            }
        }
        seam_sides
    }
}

/// Bit `i` is set where `a` and `b` agree at `64 × index + i`.
#[inline(always)]
fn agree<S: Simd, T: Cell>(simd: S, a: &[T], b: &[T], index: usize) -> u64 {
    let (a, b) = (a.get(64 * index..).unwrap_or_default(), b.get(64 * index..).unwrap_or_default());
    let both = a.len().min(b.len());
    T::equal(simd, a, b) & if both < 64 { (1 << both) - 1 } else { !0 }
}

/// Fills `words` for the rows from `first` on, and links their runs, which are numbered from 0.
#[inline(always)]
fn link_band<S: Simd, T: Cell>(
    simd: S,
    grid: GridView<'_, T>,
    first: usize,
    options: &Options<T>,
    words: &mut [Word],
) -> Option<Sets> {
    let (cols, stride) = (grid.cols(), grid.cols().div_ceil(64));
    let mut sets = Sets::default();
    let mut members = memory::zeroed(stride);
    let (mut flat, mut flat_above) = (memory::zeroed(cols), memory::zeroed(cols));
    let mut words_above: Option<&[Word]> = None;
    let mut bands_rows = words.chunks_mut(stride);
    let rows = bands_rows.len();
    for row in first.saturating_sub(1)..first + rows {
        for (word, chunk) in zip(&mut members, grid.row(row).chunks(64)) {
            let mut listed = 0;
            for &value in &options.listed {
                listed |= T::equal(simd, chunk, &[value; 64]);
            }
            *word = if options.listed_are_members { listed } else { !listed }
                & (!0 >> (64 - chunk.len()));
        }
        let (mut cells, mut above) = (grid.row(row), grid.row(row.saturating_sub(1)));
        if options.together {
            std::mem::swap(&mut flat, &mut flat_above);
            T::unpack(simd, &members, &mut flat);
            (cells, above) = (&flat, &flat_above);
        }
        if row < first {
            continue;
        }
        let above = if row == 0 { &[] } else { above };

        let words = bands_rows.next()?;
        let (mut runs, mut carried) = (sets.0.len() as u32, 0);
        for (index, (word, &members)) in zip(&mut *words, &members).enumerate() {
            let like_next = agree(simd, cells, &cells[1..], index);
            let starts = members & !(like_next << 1 | carried);
            let like_above = members & agree(simd, cells, above, index);
            *word = Word { starts, members, like_above, runs_before: runs };
            runs = runs.checked_add(starts.count_ones())?;
            carried = like_next >> 63;
        }
        sets.grow(runs, (row + 1 - first) as f64 / rows as f64);
        if let Some(words_above) = words_above {
            let eight = options.connectivity == Connectivity::Eight;
            link_rows(simd, [above, cells], [words_above, words], eight, &mut sets);
        }
        words_above = Some(words);
    }
    Some(sets)
}

#[inline(always)]
fn link_rows<S: Simd, T: Cell>(
    simd: S,
    [above, cells]: [&[T]; 2],
    [uppers, words]: [&[Word]; 2],
    eight: bool,
    sets: &mut Sets,
) {
    let (mut touched, mut carried_slant) = (false, 0);
    for (index, (upper, word)) in zip(uppers, words).enumerate() {
        let ends = word.ends(words.get(index + 1));
        // Two runs that overlap do so first where one of them starts.
        let straight = word.like_above & (word.starts | upper.starts);
        let (mut left, mut right) = (0, 0);
        if eight {
            let slant = agree(simd, &cells[1..], above, index);
            left = (slant << 1 | carried_slant) & word.starts & !word.like_above;
            right = agree(simd, cells, &above[1..], index) & ends & !word.like_above;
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
