//! The layout for a grid whose rows share words.

use crate::cpu::{self, vectorised};
use crate::grid::Lanes;
use crate::life::Rule;
use crate::life::adder::{self, Fates, full_add};
use crate::{BitGrid, Edge, alloc};

/// The words of a narrow [`BitGrid`], between two more.
///
/// The lanes just before and after its rows are ghost rows. They are dead, or on a torus they copy
/// the opposite edge.
#[derive(Debug, PartialEq)]
pub struct Narrow {
    rows: usize,
    lanes: Lanes,
    edge: Edge,
    words: Vec<u64>,
}

impl Clone for Narrow {
    fn clone(&self) -> Narrow {
        Narrow { words: alloc::copy(&self.words), ..*self }
    }
}

impl Narrow {
    /// `cells` must have a row.
    pub fn new(cells: &BitGrid, lanes: Lanes, edge: Edge) -> Narrow {
        let mut words = alloc::zeroed(cells.words().len() + 2);
        words[1..][..cells.words().len()].copy_from_slice(cells.words());
        let mut field = Narrow { rows: cells.rows(), lanes, edge, words };
        field.mend_ghosts();
        field
    }

    pub fn to_bits(&self) -> BitGrid {
        let mut cells = BitGrid::new(self.rows, self.lanes.cols);
        cells.words_mut().copy_from_slice(&self.words[1..self.words.len() - 1]);
        cells.clear_padding();
        cells
    }

    pub fn step(&mut self, rule: Rule, spare: &mut Vec<u64>) {
        let (level, len) = (cpu::level(), self.words.len() - 2);
        alloc::resize(spare, len + 2, 0);
        // As in a wide grid, eight cells count as one.
        let band = cpu::band_rows(len, 8);
        cpu::for_each(spare[1..=len].chunks_mut(band), |index, new| {
            vectorised!(level, _ => if rule == Rule::CONWAY {
                self.step_words(index * band, new, adder::conway);
            } else {
                let fates = Fates::new(rule);
                self.step_words(index * band, new, #[inline(always)] |alive, sums| fates.next(alive, sums, |fate| fate));
            });
        });
        std::mem::swap(&mut self.words, spare);
        self.mend_ghosts();
    }

    /// Steps the grid's words from `start` on. `next` gets their cells, and the sums of the rows of
    /// their 3×3 squares.
    #[inline(always)]
    fn step_words(
        &self,
        start: usize,
        new: &mut [u64],
        next: impl Fn(u64, [(u64, u64); 3]) -> u64,
    ) {
        let Lanes { cols, pitch, .. } = self.lanes;
        let (cells, first) = (self.lanes.columns(0..cols), self.lanes.columns(0..1));
        let last = first << (cols - 1);
        let wrapped = if self.edge == Edge::Wrap { first } else { 0 };
        let old = &self.words[start..][..new.len() + 2];
        for (i, new) in new.iter_mut().enumerate() {
            let three = |rows: u64| {
                let left = (rows & !last) << 1 | rows >> (cols - 1) & wrapped;
                let right = (rows & !first) >> 1 | (rows & wrapped) << (cols - 1);
                full_add(left, rows, right)
            };
            let own = old[i + 1];
            let above = own << pitch | old[i] >> (64 - pitch);
            let below = own >> pitch | old[i + 2] << (64 - pitch);
            *new = next(own, [three(above), three(own), three(below)]) & cells;
        }
    }

    fn mend_ghosts(&mut self) {
        let (pitch, words) = (self.lanes.pitch, &mut self.words[..]);
        let end = 64 + self.rows * pitch;
        let wrapped = if self.edge == Edge::Wrap { (1 << pitch) - 1 } else { 0 };
        let row_at = |bit: usize| words[bit / 64] >> (bit % 64) & wrapped;
        let (first, last) = (row_at(64), row_at(end - pitch));
        words[0] = last << (64 - pitch);
        words[words.len() - 1] = 0;
        words[end / 64] = words[end / 64] & ((1 << (end % 64)) - 1) | first << (end % 64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grid;
    use crate::testing::{check, edges, narrow_grids, on_every_backend};

    fn naive(grid: &Grid<u8>, rule: Rule, edge: Edge) -> Grid<u8> {
        Grid::from_fn(grid.rows(), grid.cols(), |row, col| {
            let cell = |at: i64| {
                let row = edge.resolve(row as i64 + at / 3 - 1, grid.rows())?;
                Some(grid[(row, edge.resolve(col as i64 + at % 3 - 1, grid.cols())?)])
            };
            rule.next_by_total(grid[(row, col)] == 1, (0..9).filter_map(cell).sum()).into()
        })
    }

    #[test]
    fn matches_counting_each_square() {
        let rules = proptest::sample::select(vec!["B3/S23", "B1357/S02468", "B012/S8"]);
        check((narrow_grids(&[0, 1]), rules, edges()), |(grid, rule, edge)| {
            let rule = crate::life::rule::parse_totalistic(rule).unwrap();
            let expected = naive(&naive(&grid, rule, edge), rule, edge);
            let lanes = Lanes::of(grid.cols()).unwrap();
            let narrow =
                |grid: &Grid<u8>| Narrow::new(&BitGrid::where_nonzero(grid.view()), lanes, edge);
            on_every_backend(|| {
                let mut field = narrow(&grid);
                let mut spare = Vec::new();
                for _ in 0..2 {
                    field.step(rule, &mut spare);
                }
                assert_eq!(field.to_bits().to_grid(0, 1), expected);
                assert_eq!(field, narrow(&expected));
            });
        });
    }

    #[test]
    fn narrow_bits_are_set_found_and_cropped_as_wide_ones_are() {
        check(narrow_grids(&[0, 1]), |grid| {
            let narrow = BitGrid::where_nonzero(grid.view());
            let mut by_cell = BitGrid::new(grid.rows(), grid.cols());
            let mut by_run = by_cell.clone();
            let mut wide = BitGrid::new(grid.rows(), 70);
            for row in 0..grid.rows() {
                for col in 0..grid.cols() {
                    by_cell.set(row, col, grid[(row, col)] == 1);
                    wide.set(row, col, narrow.get(row, col));
                }
                for cols in wide.runs(row) {
                    by_run.set_run(row, cols);
                }
                assert!(narrow.runs(row).eq(wide.runs(row)));
            }
            assert_eq!([&by_cell, &by_run], [&narrow; 2]);
            assert_eq!(narrow.cropped(), wide.cropped());
        });
    }
}
