//! A grid of two characters or of numbers as a pattern, and which of its cells are alive.

use super::Pattern;
use crate::hint::{Notes, hint};
use crate::text::{ReadOptions, Reader};
use crate::{AnyGrid, BitGrid, Cells, Hint, Kind, Result, Setting, TwoStates, Value};
use std::io::Read;

const USUALLY_ALIVE: &[u8] = b"#O*1";

/// Tells the dead character from the live one, row by row.
struct Characters {
    mark: Option<u8>,
    /// The dead character and the live one, once each has been seen.
    seen: [Option<u8>; 2],
    cells: BitGrid,
}

impl Characters {
    fn new(mark: Option<u8>, cols: usize) -> Characters {
        Characters { mark, seen: [None, mark], cells: BitGrid::new(0, cols) }
    }

    /// Fails with the column of a third character, and the cause.
    fn push(&mut self, row: &[u8]) -> std::result::Result<(), (usize, String)> {
        let known = self.seen.map(|cell| cell.unwrap_or(0));
        if row.iter().fold(false, |new, &cell| new | (cell != known[0]) & (cell != known[1])) {
            for (col, &cell) in row.iter().enumerate() {
                let is_alive = self.mark.map_or(USUALLY_ALIVE.contains(&cell), |mark| cell == mark);
                let rival = *self.seen[usize::from(is_alive)].get_or_insert(cell);
                if rival != cell {
                    let [rival, cell] = [rival, cell].map(char::from);
                    let state = if is_alive { "live" } else { "dead" };
                    return Err((
                        col,
                        format!("both `{rival}` and `{cell}` look like {state} cells"),
                    ));
                }
            }
        }
        self.cells.push_row(row, self.seen[1].unwrap_or(0));
        Ok(())
    }

    fn into_pattern(self, mut notes: Notes, options: &ReadOptions) -> Pattern {
        let [dead, live] = self.seen;
        let has_live = live.is_some();
        let live = live.unwrap_or(if dead == Some(b'0') { b'1' } else { b'#' });
        let dead = dead.unwrap_or(if matches!(live, b'1' | b'.') { b'0' } else { b'.' });
        if !has_live && !b".0 ".contains(&dead) {
            let read = format!("read `{}` as dead; ", char::from(dead));
            notes.push(hint![read, Setting::Mark, " names the live character"]);
        }
        let states = TwoStates { kind: Kind::Characters, off: dead.into(), on: live.into() };
        Pattern { states, notes, ..Pattern::from_cells(self.cells, options) }
    }
}

fn use_two_characters() -> Hint {
    hint!["use just two characters, and name the live one with ", Setting::Mark]
}

impl Pattern {
    pub(crate) fn from_text(
        mut reader: Reader<impl Read>,
        mark: Option<u8>,
        options: &ReadOptions,
    ) -> Result<Pattern> {
        let mut characters = Characters::new(mark, reader.cols());
        while reader.advance_within_limit(characters.cells.rows())? {
            let pushed = characters.push(reader.row());
            pushed.map_err(|(col, cause)| reader.fault(col, cause, use_two_characters()))?;
        }
        Ok(characters.into_pattern(reader.notes, options))
    }

    /// A pattern that behaves as a text grid would. The live cells are those that are `mark`. By
    /// default they are whichever of `#O*1` a grid of characters holds, and all numbers but 0.
    ///
    /// # Errors
    /// If there are more than two characters.
    pub fn from_grid(
        grid: &AnyGrid<'_>,
        mark: Option<Value>,
        options: &ReadOptions,
    ) -> Result<Self> {
        let Some(text) = grid.characters().filter(|text| !text.cells().is_empty()) else {
            let cells = match (grid.cells(), mark) {
                (Cells::U8(cells), None) => BitGrid::where_nonzero(grid.shaped(cells)),
                _ => BitGrid::where_nonzero(
                    grid.marks(mark.as_ref().map(std::slice::from_ref)).view(),
                ),
            };
            let states = match grid.kind() {
                Kind::Characters => TwoStates::PATTERN,
                kind => TwoStates { kind, off: (mark == Some(0)).into(), on: mark.unwrap_or(1) },
            };
            return Ok(Pattern { states, ..Pattern::from_cells(cells, options) });
        };
        let mut characters = Characters::new(mark.map(|mark| mark as u8), text.cols());
        for row in 0..text.rows() {
            let pushed = characters.push(text.row(row));
            pushed.map_err(|(col, cause)| {
                crate::Error::at_cell(row, col, &cause, use_two_characters())
            })?;
        }
        Ok(characters.into_pattern(Notes::default(), options))
    }
}
