//! Letting blocks fall, in any direction.
//!
//! Advent of Code 2023, day 14, where rocks roll and `#` stays put:
//!
//! ```
//! use masume::Grid;
//! use masume::fall::{Direction, Gravity};
//!
//! let mut dish: Grid<u8> = "..#\nO.O\n.OO\n".parse()?;
//! Gravity::new(b".", b"#")?.apply(&mut dish, Direction::Up);
//! assert_eq!(dish.to_string(), "OO#\n..O\n..O\n");
//! # Ok::<(), masume::Error>(())
//! ```

use crate::cycle::{self, Cycle};
use crate::{Error, Grid, Result, cpu, memory};
use std::hint::select_unpredictable as select;
use std::ops::ControlFlow;

/// Where blocks fall to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Toward the last row.
    #[default]
    Down,
    /// Toward the first row.
    Up,
    /// Toward the first column.
    Left,
    /// Toward the last column.
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Empty,
    Block,
    Fixed,
}

/// Which cells are empty, which are fixed, and so which fall. The default has `.` and `-`.
#[derive(Clone, Debug)]
pub struct Gravity {
    kinds: [Kind; 256],
    /// What a block leaves behind.
    vacated: u8,
}

impl Default for Gravity {
    fn default() -> Gravity {
        Gravity::of(b'.', b".", b"-")
    }
}

impl Gravity {
    /// Every value that is neither `empty` nor `fixed` falls, and leaves `empty[0]` behind.
    ///
    /// # Errors
    /// If `empty` has no values, or shares one with `fixed`.
    pub fn new(empty: &[u8], fixed: &[u8]) -> Result<Gravity> {
        if let Some(both) = empty.iter().find(|value| fixed.contains(value)) {
            return Err(Error::Invalid(format!(
                "`{}` cannot be both empty and fixed",
                both.escape_ascii()
            )));
        }
        let vacated = empty
            .first()
            .ok_or_else(|| Error::Invalid("at least one value must be empty".into()))?;
        Ok(Gravity::of(*vacated, empty, fixed))
    }

    fn of(vacated: u8, empty: &[u8], fixed: &[u8]) -> Gravity {
        let mut kinds = [Kind::Block; 256];
        empty.iter().for_each(|&value| kinds[usize::from(value)] = Kind::Empty);
        fixed.iter().for_each(|&value| kinds[usize::from(value)] = Kind::Fixed);
        Gravity { kinds, vacated }
    }

    /// Lets every block fall, in order, onto the edge, a fixed cell or a block that has landed.
    /// Large grids use the current rayon pool.
    ///
    /// # Complexity
    /// O(cells).
    pub fn apply(&self, grid: &mut Grid<u8>, toward: Direction) {
        let (rows, cols) = (grid.rows(), grid.cols());
        if grid.cells().is_empty() {
            return;
        }
        if let Direction::Left | Direction::Right = toward {
            cpu::for_each(
                grid.cells_mut().chunks_mut(cpu::band_rows(rows, cols) * cols),
                |_, band| {
                    band.chunks_mut(cols)
                        .for_each(|row| self.settle(row, toward == Direction::Right));
                },
            );
            return;
        }
        // Narrow strips are turned on their side, so that the fall itself stays in the cache.
        const STRIP: usize = 64;
        let width = cpu::band_rows(cols, rows);
        let mut bands: Vec<Vec<&mut [u8]>> =
            (0..cols).step_by(width).map(|_| memory::with_capacity(rows)).collect();
        for row in grid.cells_mut().chunks_mut(cols) {
            bands.iter_mut().zip(row.chunks_mut(width)).for_each(|(band, part)| band.push(part));
        }
        cpu::for_each(bands.into_iter(), |_, mut band| {
            // The padding keeps the columns out of each other's cache sets.
            let pitch = rows.next_multiple_of(128) + 64;
            let mut columns = memory::zeroed(STRIP.min(width) * pitch);
            for first in (0..band[0].len()).step_by(STRIP) {
                let strip = first..band[0].len().min(first + STRIP);
                for (row, cells) in band.iter().enumerate() {
                    for (col, &cell) in cells[strip.clone()].iter().enumerate() {
                        columns[col * pitch + row] = cell;
                    }
                }
                for column in columns.chunks_mut(pitch).take(strip.len()) {
                    self.settle(&mut column[..rows], toward == Direction::Down);
                }
                for (row, cells) in band.iter_mut().enumerate() {
                    for (col, cell) in cells[strip.clone()].iter_mut().enumerate() {
                        *cell = columns[col * pitch + row];
                    }
                }
            }
        });
    }

    /// Applies the list of directions `times` times, and skips ahead once the grid repeats.
    /// `watch` is told the number of rounds really run, after each.
    ///
    /// # Errors
    /// [`Error::Stopped`] if `watch` breaks.
    pub fn repeat(
        &self,
        grid: &mut Grid<u8>,
        directions: &[Direction],
        times: u64,
        watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<()> {
        cycle::advance(grid, times, self.round(directions), watch)
    }

    /// The cycle that rounds of these directions end in. `watch` is as in [`Gravity::repeat`].
    ///
    /// # Errors
    /// [`Error::Stopped`] if `watch` breaks.
    pub fn cycle(
        &self,
        grid: &Grid<u8>,
        directions: &[Direction],
        watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Cycle> {
        cycle::find(grid, self.round(directions), watch)
    }

    fn round(&self, directions: &[Direction]) -> impl Fn(&mut Grid<u8>) -> Result<()> {
        move |grid| {
            directions.iter().for_each(|&toward| self.apply(grid, toward));
            Ok(())
        }
    }

    #[cfg(feature = "draw")]
    pub(crate) fn falls(&self, cell: u8) -> bool {
        self.kinds[usize::from(cell)] == Kind::Block
    }

    #[cfg(feature = "draw")]
    pub(crate) fn vacated(&self) -> u8 {
        self.vacated
    }

    /// Lets one line fall to its start, or to its end. No branch depends on a cell.
    fn settle(&self, line: &mut [u8], to_end: bool) {
        if to_end {
            line.reverse();
        }
        let mut floor = 0;
        for at in 0..line.len() {
            let cell = line[at];
            let kind = self.kinds[usize::from(cell)];
            line[at] = self.vacated;
            line[select(kind == Kind::Block, floor, at)] = cell;
            floor = select(kind == Kind::Fixed, at + 1, floor + usize::from(kind == Kind::Block));
        }
        if to_end {
            line.reverse();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Direction::*;
    use super::*;
    use crate::Edge;
    use crate::testing::{check, grids, on_every_backend};
    use proptest::{collection, sample};

    /// Moves blocks one cell at a time until none can move.
    fn naive(grid: &mut Grid<u8>, toward: Direction) {
        let (down, right) = match toward {
            Down => (1, 0),
            Up => (-1, 0),
            Left => (0, -1),
            Right => (0, 1),
        };
        let (rows, cols, mut moved) = (grid.rows(), grid.cols(), true);
        while std::mem::take(&mut moved) {
            for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
                let next = Edge::Bounded
                    .resolve(row as i64 + down, rows)
                    .zip(Edge::Bounded.resolve(col as i64 + right, cols));
                if let Some(next) =
                    next.filter(|&next| grid[next] == b'.' && !b".-".contains(&grid[(row, col)]))
                {
                    (grid[next], grid[(row, col)], moved) = (grid[(row, col)], b'.', true);
                }
            }
        }
    }

    #[test]
    fn matches_single_moves() {
        let directions = collection::vec(sample::select(vec![Down, Up, Left, Right]), 1..5);
        check((grids(b".ab+-"), directions, 0..9u64), |(grid, directions, times)| {
            let mut expected = grid.clone();
            (0..times).flat_map(|_| &directions).for_each(|&toward| naive(&mut expected, toward));
            on_every_backend(|| {
                let mut grid = grid.clone();
                Gravity::default()
                    .repeat(&mut grid, &directions, times, |_| ControlFlow::Continue(()))
                    .unwrap();
                assert_eq!(grid, expected);
            });
        });
    }

    #[test]
    fn other_empty_cells_stay_unless_landed_on() {
        let mut grid: Grid<u8> = "a_._".parse().unwrap();
        Gravity::new(b"._", b"").unwrap().apply(&mut grid, Right);
        assert_eq!(grid.to_string(), "._.a\n");
        assert!(Gravity::new(b"", b"#").is_err() && Gravity::new(b".", b".").is_err());
    }
}
