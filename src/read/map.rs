//! The maps of the Moving AI pathfinding benchmarks: a header of four lines, and then the rows.

use super::Options;
use super::alphabet::describe_character;
use super::collect::SAME_WIDTH;
use super::loaded::Loaded;
use super::number::side;
use super::raster::check_size;
use crate::lines::{Line, Lines, words};
use crate::{AnyGrid, Kind, Result, alloc};
use std::io::Read;

const HEADER: &str = "start with the lines `type octile`, `height ROWS`, `width COLS` and `map`";

pub fn starts(first: &Line) -> bool {
    words(&first.text).eq([&b"type"[..], b"octile"])
}

pub fn read(mut lines: Lines<impl Read>, options: &Options) -> Result<Loaded> {
    let (rows, cols) = read_header(&mut lines)?;
    let (rows, cols) = check_size(rows, cols, options)?;
    let mut cells = Vec::new();
    while let Some(line) = lines.next_with_text()? {
        let row = line.text.trim_ascii_end();
        if cells.len() == rows * cols {
            let cause = format!("the header says {rows} rows, but there are more");
            return Err(line.fault(0, cause, "correct `height`"));
        }
        if let Some(at) = row.iter().position(|cell| !cell.is_ascii_graphic()) {
            let cause = format!("{} is not a cell", describe_character(&row[at..]));
            return Err(line.fault(at, cause, "write `.` for open ground and `@` for a wall"));
        }
        if row.len() != cols {
            let cause = format!("this row has {} cells, where {cols} should be", row.len());
            return Err(line.fault(row.len().min(cols), cause, SAME_WIDTH));
        }
        alloc::append(&mut cells, row);
    }
    if cells.len() < rows * cols {
        let cause = format!("the header says {rows} rows, but there are {}", cells.len() / cols);
        return Err(lines.error_at_end(cause, "the file may be cut short; get it again"));
    }
    let mut grid = AnyGrid::new(rows, cols, Kind::Characters, cells)?;
    grid.meaning.is_map = true;
    Ok(grid.into())
}

fn read_header(lines: &mut Lines<impl Read>) -> Result<(u64, u64)> {
    let (mut rows, mut cols) = (None, None);
    while let Some(line) = lines.next_with_text()? {
        match (&Vec::from_iter(words(&line.text).take(3))[..], rows.zip(cols)) {
            ([b"type", _], _) => {}
            ([b"height", value], _) => rows = Some(side(value, &line)?),
            ([b"width", value], _) => cols = Some(side(value, &line)?),
            ([b"map"], Some(size)) => return Ok(size),
            _ => return Err(line.fault(0, "a map's header does not have this line here", HEADER)),
        }
    }
    Err(lines.error_at_end("the map ends in its header", HEADER))
}
