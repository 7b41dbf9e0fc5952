//! The puzzle's input.

use super::size::{MAX_COLS, MAX_ROWS, Size, limits};
use crate::read::alphabet::Alphabet;
use crate::read::input::rows;
use crate::read::options::with_alphabet;
use crate::read::{self, Input, Options};
use crate::{Error, Grid, Result};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use std::fmt;

/// A grid of `o`, `x` and `.`, from 1×1 to 64×1024.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board(Grid<u8>);

impl Board {
    /// Checks a grid.
    ///
    /// # Errors
    /// If the grid is empty or too large, or has another character.
    pub fn new(grid: Grid<u8>) -> Result<Board> {
        Size::new(grid.rows(), grid.cols())?;
        match grid.cells().iter().position(|cell| !b"ox.".contains(cell)) {
            None => Ok(Board(grid)),
            Some(at) => Err(Error::invalid(format!(
                "a board holds only `o`, `x` and `.`, but row {}, column {} is `{}`",
                at / grid.cols(),
                at % grid.cols(),
                grid.cells()[at].escape_ascii(),
            ))),
        }
    }

    /// A board as the contest made them, where the size was 50×50. Each cell is `.` with probability
    /// ½, and `o` and `x` with ¼. A seed gives the same board in every release.
    pub fn random(seed: u64, size: Size) -> Board {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Board(Grid::from_fn(size.rows(), size.cols(), |_, _| {
            b"ox.."[(random.next_u64() >> 62) as usize]
        }))
    }

    /// Its cells.
    pub fn grid(&self) -> &Grid<u8> {
        &self.0
    }

    /// The number of `o` and `x`, which no score can pass.
    pub fn blocks(&self) -> u32 {
        self.0.cells().iter().filter(|&&cell| cell != b'.').count() as u32
    }
}

/// Reads a board in any form. The options should have [`Alphabet::Blocks`].
///
/// # Errors
/// If the file is faulty, or the board too large.
pub fn load_board(mut input: Input<'_>) -> Result<Board> {
    if let Some(text) = rows(&mut input) {
        let cols = text.cols();
        let mut cells = Vec::new();
        while let Some(row) = text.next_row()? {
            cells.extend_from_slice(row);
            if cols > MAX_COLS || cells.len() > MAX_ROWS * cols {
                let col = if cols > MAX_COLS { MAX_COLS } else { 0 };
                return Err(text.position(col).error(limits(), "use a smaller board"));
            }
        }
        return Board::new(Grid::new(cells.len() / cols, cols, cells)?);
    }
    let grid = input.into_grid()?;
    let text = grid.characters().ok_or_else(|| Error::invalid("a board holds characters"))?;
    Board::new(text.to_grid())
}

impl std::str::FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board> {
        load_board(read::open(text.as_bytes(), &with_alphabet(Options::new(), Alphabet::Blocks))?)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
