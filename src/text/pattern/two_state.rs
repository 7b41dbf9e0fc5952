//! A text grid of two characters, and which of them is alive.

use super::{Cells, Format, Pattern};
use crate::text::{ReadOptions, Reader};
use crate::{BitGrid, Result};
use std::io::Read;

const USUALLY_ALIVE: &[u8] = b"#O*1";

pub(super) fn read(source: impl Read, mark: Option<u8>, options: &ReadOptions) -> Result<Pattern> {
    let mut reader = Reader::new(source, options)?;
    let is_alive = |cell: u8| mark.map_or(USUALLY_ALIVE.contains(&cell), |mark| cell == mark);
    let mut cells = BitGrid::new(0, reader.cols());
    // The dead character and the live one, once each has been seen.
    let mut seen = [None, mark];
    while reader.advance_within_limit(cells.rows())? {
        let row = reader.row();
        let known = seen.map(|cell| cell.unwrap_or(0));
        if row.iter().fold(false, |new, &cell| new | (cell != known[0]) & (cell != known[1])) {
            for (col, &cell) in row.iter().enumerate() {
                let rival = *seen[usize::from(is_alive(cell))].get_or_insert(cell);
                if rival != cell {
                    let state = if is_alive(cell) { "live" } else { "dead" };
                    let cause = format!(
                        "both `{}` and `{}` look like {state} cells",
                        char::from(rival),
                        char::from(cell)
                    );
                    return Err(reader.fault(
                        col,
                        cause,
                        "use just two characters, and name the live one with --mark",
                    ));
                }
            }
        }
        cells.push_row(row, seen[1].unwrap_or(0));
    }
    let live = seen[1].unwrap_or(if seen[0] == Some(b'0') { b'1' } else { b'#' });
    let dead = seen[0].unwrap_or(if matches!(live, b'1' | b'.') { b'0' } else { b'.' });
    let mut notes = reader.notes().to_vec();
    if seen[1].is_none() && !b".0 ".contains(&dead) {
        notes.push(format!("read `{}` as dead; --mark names the live character", char::from(dead)));
    }
    Ok(Pattern {
        characters: [dead, live],
        notes,
        ..Pattern::new(Format::Text, Cells::Dense(cells), options)
    })
}
