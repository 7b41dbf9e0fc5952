//! A grid of one bit a cell.

use super::lanes::{Lanes, Row, RowMut};
use super::{Grid, GridView};
use crate::alloc;
use crate::cpu::{self, vectorised};
use std::ops::Range;
use std::{fmt, io};

/// A grid of cells that are on or off, 64 to a word.
///
/// ```
/// use masume::{BitGrid, Grid};
///
/// let text = Grid::new(2, 3, b"#...##".to_vec())?;
/// let bits = BitGrid::where_equal(text.view(), b'#');
/// assert_eq!(bits.population(), 3);
/// assert_eq!(bits.to_grid(b'0', b'1').to_string(), "100\n011\n");
/// # Ok::<(), masume::Error>(())
/// ```
#[derive(Default, PartialEq, Eq, Hash)]
pub struct BitGrid {
    rows: usize,
    cols: usize,
    /// Each row starts a word, or in a narrow grid has one of a word's [`Lanes`]. Column 0 is its
    /// lowest bit, and bits that are no cell are 0.
    words: Vec<u64>,
}

fn words_for(rows: usize, cols: usize) -> usize {
    match Lanes::of(cols) {
        Some(lanes) => rows.saturating_mul(lanes.pitch).div_ceil(64),
        None => rows.saturating_mul(cols.div_ceil(64)),
    }
}

impl BitGrid {
    /// A grid with every cell off.
    pub fn new(rows: usize, cols: usize) -> BitGrid {
        BitGrid { rows, cols, words: alloc::zeroed(words_for(rows, cols)) }
    }

    /// The cells of `grid` that are `byte`.
    pub fn where_equal(grid: GridView<'_, u8>, byte: u8) -> BitGrid {
        BitGrid::pack(grid, byte, true)
    }

    /// The cells of `grid` that are not zero.
    pub fn where_nonzero(grid: GridView<'_, u8>) -> BitGrid {
        BitGrid::pack(grid, 0, false)
    }

    fn pack(grid: GridView<'_, u8>, byte: u8, equal: bool) -> BitGrid {
        let mut bits = BitGrid::new(grid.rows(), grid.cols());
        vectorised!(cpu::level(), simd => for row in 0..bits.rows_with_cells() {
            cpu::pack(simd, grid.row(row), byte, equal, &mut bits.row_mut(row));
        });
        bits
    }

    /// Adds a row, with the cells that are `byte` on.
    pub(crate) fn push_row(&mut self, cells: &[u8], byte: u8) {
        self.rows += 1;
        alloc::resize(&mut self.words, words_for(self.rows, self.cols), 0);
        let mut words = self.row_mut(self.rows - 1);
        vectorised!(cpu::level(), simd => cpu::pack(simd, cells, byte, true, &mut words));
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of cells in a row.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Whether a cell is on. Cells outside the grid are off.
    pub fn get(&self, row: usize, col: usize) -> bool {
        row < self.rows && col < self.cols && self.row(row)[col / 64] >> (col % 64) & 1 == 1
    }

    /// Turns a cell on or off.
    ///
    /// # Panics
    /// If the cell is outside the grid.
    pub fn set(&mut self, row: usize, col: usize, on: bool) {
        assert!(row < self.rows && col < self.cols, "({row}, {col}) is outside the grid");
        let (words, offset) = self.words_of(row);
        let (word, bit) = (&mut self.words[words][col / 64], offset + col % 64);
        *word = *word & !(1 << bit) | u64::from(on) << bit;
    }

    pub(crate) fn set_run(&mut self, row: usize, cols: Range<usize>) {
        if cols.is_empty() {
            return;
        }
        let (words, offset) = self.words_of(row);
        let cols = cols.start + offset..cols.end + offset;
        let words = self.words[words].iter_mut().enumerate();
        for (at, word) in words.take(cols.end.div_ceil(64)).skip(cols.start / 64) {
            let (from, to) = (cols.start.saturating_sub(64 * at), (cols.end - 64 * at).min(64));
            *word |= (!0 << from) & (!0 >> (64 - to));
        }
    }

    /// The maximal stretches of a row that are on.
    pub(crate) fn runs(&self, row: usize) -> impl Iterator<Item = Range<usize>> {
        let (words, mut col) = (self.row(row), 0);
        let next = move |from: usize, flip: u64| {
            let word = |at: usize| {
                (words[at] ^ flip) & if at == from / 64 { !0 << (from % 64) } else { !0 }
            };
            (from / 64..words.len())
                .find(|&at| word(at) != 0)
                .map(|at| 64 * at + word(at).trailing_zeros() as usize)
        };
        std::iter::from_fn(move || {
            let start = next(col, 0)?;
            col = next(start, !0).unwrap_or(self.cols);
            Some(start..col)
        })
    }

    /// Writes `value` in each of `cells`, a grid of this size, whose bit is on.
    pub fn fill<T: Copy>(&self, cells: &mut [T], value: T) {
        for (row, cells) in cells.chunks_mut(self.cols.max(1)).enumerate() {
            for cols in self.runs(row) {
                cells[cols].fill(value);
            }
        }
    }

    /// The number of cells that are on.
    pub fn population(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// Whether any cell is on.
    pub(crate) fn any(&self) -> bool {
        self.words.iter().any(|&word| word != 0)
    }

    /// A byte for each cell.
    pub fn to_grid(&self, off: u8, on: u8) -> Grid<u8> {
        let mut cells = alloc::zeroed(self.rows * self.cols);
        vectorised!(cpu::level(), simd => for row in 0..self.rows_with_cells() {
            cpu::unpack(simd, &self.row(row), [off, on], &mut cells[row * self.cols..][..self.cols]);
        });
        Grid { rows: self.rows, cols: self.cols, cells }
    }

    /// Writes the grid as text, one row a line.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_text(&self, off: u8, on: u8, mut output: impl io::Write) -> io::Result<()> {
        // Batches fill a pipe, and still fit in the cache.
        let batch = ((1 << 17) / (self.cols + 1)).clamp(1, self.rows.max(1));
        let mut text = Vec::new();
        alloc::resize(&mut text, batch * (self.cols + 1), b'\n');
        for first in (0..self.rows).step_by(batch) {
            let text = &mut text[..batch.min(self.rows - first) * (self.cols + 1)];
            vectorised!(cpu::level(), simd => {
                for (row, line) in (first..).zip(text.chunks_mut(self.cols + 1)) {
                    cpu::unpack(simd, &self.row(row), [off, on], &mut line[..self.cols]);
                }
            });
            output.write_all(text)?;
        }
        Ok(())
    }

    /// The smallest box around the cells that are on, and the row and column of its corner.
    pub(crate) fn cropped(&self) -> (BitGrid, (usize, usize)) {
        let (mut columns, mut rows) = (alloc::zeroed(self.stride()), None);
        for row in
            (0..self.rows_with_cells()).filter(|&row| self.row(row).iter().any(|&word| word != 0))
        {
            or_shifted(&mut columns, &self.row(row), 0);
            rows = Some((rows.map_or(row, |(top, _)| top), row));
        }
        let Some((top, bottom)) = rows else { return (BitGrid::default(), (0, 0)) };
        let used = || columns.iter().enumerate().filter(|&(_, &word)| word != 0);
        let left = used().next().map_or(0, |(at, word)| 64 * at + word.trailing_zeros() as usize);
        let right = used().next_back().map_or(0, |(at, word)| 64 * at + word.ilog2() as usize);
        let mut cropped = BitGrid::new(bottom + 1 - top, right + 1 - left);
        for row in 0..cropped.rows {
            or_shifted(&mut cropped.row_mut(row), &self.row(top + row), -(left as i64));
        }
        (cropped, (top, left))
    }

    /// The cells that are on in either of two grids of one size.
    pub(crate) fn union(mut self, other: &BitGrid) -> BitGrid {
        self.add(other);
        self
    }

    /// Turns on the cells that are on in another grid of this size.
    pub(crate) fn add(&mut self, other: &BitGrid) {
        for (word, other) in self.words.iter_mut().zip(&other.words) {
            *word |= other;
        }
    }

    /// Turns off the cells that are on in another grid of this size.
    pub(crate) fn remove(&mut self, other: &BitGrid) {
        for (word, other) in self.words.iter_mut().zip(&other.words) {
            *word &= !other;
        }
    }

    /// Turns off the cells that are off in another grid of this size.
    pub(crate) fn retain(&mut self, other: &BitGrid) {
        for (word, other) in self.words.iter_mut().zip(&other.words) {
            *word &= other;
        }
    }

    /// The index in reading order of each cell that is on.
    pub(crate) fn ones(&self) -> impl Iterator<Item = usize> {
        let of_row = move |row| self.runs(row).flatten().map(move |col| row * self.cols + col);
        (0..self.rows_with_cells()).flat_map(of_row)
    }

    /// Turns every cell over.
    pub(crate) fn invert(&mut self) {
        for word in &mut self.words {
            *word = !*word;
        }
        self.clear_padding();
    }

    /// Turns off the bits that are no cell.
    pub(crate) fn clear_padding(&mut self) {
        let (stride, used) = (self.stride(), self.cols % 64);
        if let Some(lanes) = self.lanes() {
            let cells = lanes.columns(0..self.cols);
            for word in &mut self.words {
                *word &= cells;
            }
            if let used @ 1.. = self.rows * lanes.pitch % 64 {
                self.words[self.rows * lanes.pitch / 64] &= (1 << used) - 1;
            }
        } else if used > 0 {
            for row in self.words.chunks_mut(stride) {
                row[stride - 1] &= (1 << used) - 1;
            }
        }
    }

    /// A grid without columns may claim any number of rows, and a loop over those would not end.
    pub(crate) fn rows_with_cells(&self) -> usize {
        if self.cols == 0 { 0 } else { self.rows }
    }

    /// The words that a row has or shares.
    #[inline(always)]
    pub(crate) fn stride(&self) -> usize {
        self.cols.div_ceil(64)
    }

    /// How its rows share words, if it is so narrow that they do.
    #[inline(always)]
    pub(crate) fn lanes(&self) -> Option<Lanes> {
        Lanes::of(self.cols)
    }

    /// The bits from the start of one row to the start of the next.
    #[inline(always)]
    pub(crate) fn pitch(&self) -> usize {
        self.lanes().map_or(64 * self.stride(), |lanes| lanes.pitch)
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// The words that hold a row, and the bit at which it starts in the first.
    #[inline(always)]
    fn words_of(&self, row: usize) -> (Range<usize>, usize) {
        let start = row * self.pitch();
        (start / 64..start / 64 + self.stride(), start % 64)
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> Row<'_> {
        let (words, offset) = self.words_of(row);
        match self.lanes() {
            Some(_) => Row::Lane(self.words[words.start] >> offset & ((1 << self.cols) - 1)),
            None => Row::Words(&self.words[words]),
        }
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, row: usize) -> RowMut<'_> {
        let (words, offset) = self.words_of(row);
        let lanes = self.lanes();
        let words = &mut self.words[words];
        match lanes {
            Some(lanes) => RowMut::lane(&mut words[0], offset, lanes),
            None => RowMut::Words(words),
        }
    }
}

impl Clone for BitGrid {
    fn clone(&self) -> BitGrid {
        BitGrid { words: alloc::copy(&self.words), ..*self }
    }
}

/// The cells as `#` and `.`, one row a line.
impl fmt::Debug for BitGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}×{}\n{}", self.rows, self.cols, self.to_grid(b'.', b'#'))
    }
}

/// Turns on each bit `i + by` of `target` for which bit `i` of `source` is on.
#[inline(always)]
pub(crate) fn or_shifted(target: &mut [u64], source: &[u64], by: i64) {
    let (words, bits) = (by.div_euclid(64), by.rem_euclid(64) as u32);
    or_words(target, source, words, |word| word << bits);
    if bits > 0 {
        or_words(target, source, words + 1, |word| word >> (64 - bits));
    }
}

#[inline(always)]
fn or_words(target: &mut [u64], source: &[u64], by: i64, part: impl Fn(u64) -> u64) {
    let target = target.get_mut(by.max(0) as usize..).unwrap_or_default();
    let source = source.get((-by).max(0) as usize..).unwrap_or_default();
    for (target, &source) in target.iter_mut().zip(source) {
        *target |= part(source);
    }
}
