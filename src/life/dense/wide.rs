//! The layout for a grid whose rows have words of their own.

use crate::cpu::{self, vectorised};
use crate::grid::or_shifted;
use crate::life::Rule;
use crate::life::adder::{self, Fates, full_add};
use crate::{BitGrid, Edge, alloc};

/// Rows of bits with a ghost cell on each side, between two ghost rows and two spare ones.
///
/// A row's right ghost is the bit after its last cell. Its left ghost is the last bit of the row
/// before. Ghosts are dead, or on a torus they copy the opposite edge.
#[derive(Debug, PartialEq)]
pub struct Wide {
    rows: usize,
    cols: usize,
    stride: usize,
    edge: Edge,
    words: Vec<u64>,
}

impl Clone for Wide {
    fn clone(&self) -> Wide {
        Wide { words: alloc::copy(&self.words), ..*self }
    }
}

/// The rows before the first real one.
const LEAD: usize = 2;

impl Wide {
    pub fn new(cells: &BitGrid, edge: Edge) -> Wide {
        let (rows, cols) = (cells.rows(), cells.cols());
        // A grid without cells takes no memory, however many rows or columns it claims.
        let stride = if rows == 0 || cols == 0 { 0 } else { (cols + 2).div_ceil(64) };
        let mut field =
            Wide { rows, cols, stride, edge, words: alloc::zeroed((rows + 2 * LEAD) * stride) };
        for row in 0..cells.rows_with_cells() {
            let words = &mut field.words[(LEAD + row) * stride..][..stride];
            or_shifted(words, &cells.row(row), 0);
        }
        field.mend_ghosts();
        field
    }

    pub fn to_bits(&self) -> BitGrid {
        let mut cells = BitGrid::new(self.rows, self.cols);
        for row in 0..cells.rows_with_cells() {
            or_shifted(&mut cells.row_mut(row), &self.words[(LEAD + row) * self.stride..], 0);
        }
        cells.clear_padding();
        cells
    }

    pub fn step(&mut self, rule: Rule, spare: &mut Vec<u64>) {
        let (level, stride, old) = (cpu::level(), self.stride, &self.words);
        if old.is_empty() {
            return;
        }
        alloc::resize(spare, old.len(), 0);
        // A generation is over in microseconds, so it takes a larger grid to pay for a thread.
        let band = cpu::band_rows(self.rows, self.cols.div_ceil(8)) * stride;
        let bands = spare[LEAD * stride..][..self.rows * stride].chunks_mut(band);
        cpu::for_each(bands, |index, new| {
            let old = &old[(LEAD - 1) * stride + index * band - 1..];
            vectorised!(level, _ => if rule == Rule::CONWAY {
                step_words(old, stride, new, adder::conway);
            } else {
                let fates = Fates::new(rule);
                step_words(old, stride, new, #[inline(always)] |alive, sums| fates.next(alive, sums, |fate| fate));
            });
        });
        std::mem::swap(&mut self.words, spare);
        self.mend_ghosts();
    }

    fn mend_ghosts(&mut self) {
        let Wide { rows, cols, stride, .. } = *self;
        if stride == 0 {
            return;
        }
        let wrap = u64::from(self.edge == Edge::Wrap);
        let words = &mut self.words[..];
        if self.edge == Edge::Wrap {
            words.copy_within(
                (LEAD + rows - 1) * stride..(LEAD + rows) * stride,
                (LEAD - 1) * stride,
            );
            words.copy_within(LEAD * stride..(LEAD + 1) * stride, (LEAD + rows) * stride);
        }
        words[(LEAD - 1) * stride - 1] = 0;
        for start in (LEAD - 1..=LEAD + rows).map(|row| row * stride) {
            let (first, last) =
                (words[start] & wrap, words[start + (cols - 1) / 64] >> ((cols - 1) % 64) & wrap);
            let past = words[start + cols / 64] & ((1 << (cols % 64)) - 1) | first << (cols % 64);
            words[start + stride - 1] = 0;
            words[start + cols / 64] = past;
            words[start - 1] |= last << 63;
        }
    }
}

/// `old` starts one word before the row above. `next` gets 64 cells, and the sums of the rows of
/// their 3×3 squares.
#[inline(always)]
fn step_words(
    old: &[u64],
    stride: usize,
    new: &mut [u64],
    next: impl Fn(u64, [(u64, u64); 3]) -> u64,
) {
    let len = new.len();
    let (above, own, below) =
        (&old[..len + 2], &old[stride..][..len + 2], &old[2 * stride..][..len + 2]);
    for (i, new) in new.iter_mut().enumerate() {
        let three = |row: &[u64]| {
            full_add(row[i + 1] << 1 | row[i] >> 63, row[i + 1], row[i + 1] >> 1 | row[i + 2] << 63)
        };
        *new = next(own[i + 1], [three(above), three(own), three(below)]);
    }
}
