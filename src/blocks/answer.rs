//! An answer, read as a judge would, and its score: a fall, then groups.

use super::Board;
use crate::error::counted;
use crate::fall::{Direction, Physics};
use crate::groups::{Grouping, Groups};
use crate::read::alphabet::describe_character;
use crate::{Error, Grid, Result};
use std::fmt;
use std::io::Read;

/// A board before the fall, with some dots changed to `+` or `-`. It is always legal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Answer(pub(super) Grid<u8>);

/// The parts of a score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Score {
    /// The size of the largest `o` group.
    pub o: u32,
    /// The size of the largest `x` group.
    pub x: u32,
    /// The `o` and `x` on the board.
    pub blocks: u32,
    /// The `+` and `-` that the answer added.
    pub supports: u32,
}

impl Score {
    /// The score itself.
    pub fn total(self) -> u32 {
        self.o + self.x
    }
}

/// Far more than the largest board, however it is spaced.
const MOST_BYTES: u64 = 1 << 20;

impl Answer {
    /// The answer without supports.
    pub fn unchanged(board: &Board) -> Answer {
        Answer(board.grid().clone())
    }

    /// Reads rows separated by white space. Nothing else is forgiven.
    ///
    /// # Errors
    /// If reading fails. An illegal answer gives an error with the [position](Error::position) of its
    /// first error: a wrong size, a changed block, a block on a dot, or a foreign character.
    pub fn read(board: &Board, source: impl Read) -> Result<Answer> {
        let mut text = Vec::new();
        source.take(MOST_BYTES + 1).read_to_end(&mut text)?;
        let board = board.grid();
        let size =
            format!("print {} of {}", counted(board.rows(), "row"), counted(board.cols(), "cell"));
        let (mut rows, mut cells) = (0, Vec::new());
        let mut last_line: (u64, &[u8]) = (1, b"");
        for (number, line) in (1..).zip(text.split(|&byte| byte == b'\n')) {
            let mut offset = 0;
            for word in line.split(u8::is_ascii_whitespace) {
                let start = offset;
                offset += word.len() + 1;
                if word.is_empty() {
                    continue;
                }
                let error = |col: usize, cause, fix| {
                    Error::at(number, line.trim_ascii_end(), start + col, cause, fix)
                };
                if rows == board.rows() {
                    let cause = "wrong size: there is text after the last row".into();
                    return Err(error(0, cause, &size[..]));
                }
                if let Some((col, cause, fix)) = first_error(board.row(rows), word) {
                    return Err(error(col, cause, fix.unwrap_or(&size)));
                }
                cells.extend_from_slice(word);
                rows += 1;
                last_line = (number, line.trim_ascii_end());
            }
        }
        let cause = if text.len() as u64 > MOST_BYTES {
            "wrong size: the answer is longer than 1 MiB".into()
        } else if rows < board.rows() {
            format!("wrong size: the answer ends after {}", counted(rows, "row"))
        } else {
            return Ok(Answer(Grid::new(rows, board.cols(), cells)?));
        };
        let (number, line) = last_line;
        Err(Error::at(number, line, line.len(), cause, size))
    }

    /// Its cells before the fall.
    pub fn grid(&self) -> &Grid<u8> {
        &self.0
    }

    /// The board that it answers.
    pub fn board(&self) -> Board {
        let dotted = self.0.map(|&cell| if b"+-".contains(&cell) { b'.' } else { cell });
        Board::new(dotted).expect("an answer is always legal")
    }

    /// Its cells after the fall.
    pub fn landed(&self) -> Grid<u8> {
        let mut landed = self.0.clone();
        Physics::default().apply(&mut landed, Direction::Down);
        landed
    }

    /// The groups of `o` and of `x` after the fall.
    pub(crate) fn groups(&self) -> Groups {
        Groups::new(self.landed().view(), &Grouping::of(b"ox"))
            .expect("a board is far below the limits")
    }

    /// For each support, the points that are lost if it alone is taken away. That is below 0 if the
    /// support does harm. Other cells get 0.
    ///
    /// # Errors
    /// [`ErrorKind::Stopped`](crate::ErrorKind::Stopped) if `watch` breaks, which is asked before each support.
    ///
    /// # Complexity
    /// O(cells × supports).
    #[cfg(any(feature = "draw", test))]
    pub(crate) fn support_values(
        &self,
        watch: impl Fn() -> std::ops::ControlFlow<()>,
    ) -> Result<Grid<i32>> {
        use crate::search::{columns, model::side};
        // A page asks at every click, so only one column falls again, and the optimiser scores it.
        let landed = columns(self.landed().cells(), self.0.cols());
        let (score, mut values) = (side::score(&landed), self.0.map(|_| 0));
        for ((row, col), _) in self.0.indexed().filter(|(_, cell)| b"+-".contains(cell)) {
            crate::watch::go_on(watch())?;
            let mut column = Answer(Grid::from_fn(self.0.rows(), 1, |at, _| self.0[(at, col)]));
            column.0[(row, 0)] = b'.';
            let mut without = landed.clone();
            without[col] = columns(column.landed().cells(), 1)[0];
            values[(row, col)] = score as i32 - side::score(&without) as i32;
        }
        Ok(values)
    }

    /// Its exact score.
    pub fn score(&self) -> Score {
        let groups = self.groups();
        let sizes = |cell| {
            groups.list().iter().filter(move |g| g.cell == u64::from(cell)).map(|g| g.size as u32)
        };
        Score {
            o: sizes(b'o').max().unwrap_or(0),
            x: sizes(b'x').max().unwrap_or(0),
            blocks: sizes(b'o').chain(sizes(b'x')).sum(),
            supports: self.0.cells().iter().filter(|cell| b"+-".contains(cell)).count() as u32,
        }
    }
}

/// The column, cause and fix of the first error in a row. A wrong size has no fix of its own.
fn first_error(before: &[u8], after: &[u8]) -> Option<(usize, String, Option<&'static str>)> {
    if let Some(col) = after.iter().position(|cell| !b"ox.+-".contains(cell)) {
        let cause = format!("foreign character: {}", describe_character(&after[col..]));
        return Some((col, cause, Some("use only `o`, `x`, `.`, `+` and `-`")));
    }
    if before.len() != after.len() {
        let cause = format!("wrong size: this row has {}", counted(after.len(), "cell"));
        return Some((before.len().min(after.len()), cause, None));
    }
    let is_legal = |col: usize| {
        after[col] == before[col] || before[col] == b'.' && b"+-".contains(&after[col])
    };
    let col = (0..before.len()).find(|&col| !is_legal(col))?;
    let kind = if before[col] == b'.' { "a block on a dot" } else { "a changed block" };
    let cause =
        format!("{kind}: `{}` became `{}`", char::from(before[col]), char::from(after[col]));
    Some((col, cause, Some("change only dots, and only to `+` or `-`")))
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
