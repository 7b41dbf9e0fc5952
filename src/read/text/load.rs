//! Reads all the rows into a grid.

use super::fields::Width;
use super::rows::Rows;
use crate::grid::each_width;
use crate::read::Alphabet;
use crate::read::collect::Collector;
use crate::read::loaded::Loaded;
use crate::{AnyGrid, BitGrid, Error, Grid, GridView, Kind, Position, Result, alloc};
use std::ops::Range;

/// Reads cells of one character. With `finds_places`, it also finds where each that is no digit first stands.
pub fn characters(mut rows: Rows<'_>, finds_places: bool) -> Result<Loaded> {
    let mut cells = Vec::new();
    let mut places = Vec::new();
    let mut is_known: [bool; 256] = std::array::from_fn(|cell| (cell as u8).is_ascii_digit());
    while let Some(row) = rows.next_held_row()? {
        let start = cells.len();
        alloc::append(&mut cells, row);
        if finds_places && !Alphabet::Digits.is_plain(row) {
            for (col, &cell) in cells[start..].iter().enumerate() {
                if !is_known[usize::from(cell)] {
                    is_known[usize::from(cell)] = true;
                    places.push((cell, rows.position(col)));
                }
            }
        }
    }
    let mut grid = AnyGrid::new(rows.count as usize, rows.cols(), Kind::Characters, cells)?;
    grid.meaning.frame.stack = rows.stack();
    let is_side_by_side = !rows.plan.style.is_table();
    Ok(Loaded { grid, places, is_side_by_side, notes: rows.notes(), seconds: rows.seconds() })
}

/// Reads cells of any kind, which have separators between them.
pub fn table(mut rows: Rows<'_>) -> Result<Loaded> {
    rows.is_table = true;
    let style = rows.plan.style;
    let index = usize::from(rows.plan.has_index);
    let cols = rows.cols();
    let mut cells = Collector::new(&rows.options);
    let mut margins = Margins::default();
    while rows.advance()? {
        let width = rows.splitter.split(
            rows.text(),
            #[inline(always)]
            |col, field| {
                if col < index || cells.try_push_digits(field) {
                    return Ok(());
                }
                margins.empty_fields += usize::from(field.is_empty());
                let place = |error: Error| error.with_position(rows.position(col));
                let respelled = style.with_decimal_point(field).map_err(place)?;
                cells.push_word(respelled.as_deref().unwrap_or(field), place)
            },
        );
        let width = width.map_err(|error| rows.or_ignore(error))?;
        rows.check_width(width)?;
        rows.check_limit()?;
        for _ in width.filled.max(index)..cols {
            margins.empty_fields += 1;
            cells.push_missing()?;
        }
        margins.add(width, &rows)?;
    }
    let count = rows.count as usize;
    let mut loaded = cells.finish(count, cols.saturating_sub(index))?;
    (loaded.notes, loaded.seconds) = (rows.notes(), rows.seconds());
    if rows.plan.size.is_none() && index == 0 && margins.are_no_cells(count, cols) {
        loaded.grid = cropped(&loaded.grid, margins.rows, margins.cols)?;
        loaded.notes.push("skipped the empty rows or columns round the table".into());
    }
    Ok(loaded.stacked(rows.stack()))
}

/// The empty fields round a table. They are a spreadsheet's margin, unless they lie on all four
/// sides or there are others, as with a raster's missing cells.
#[derive(Default)]
struct Margins {
    /// The box round the fields that are not empty.
    rows: Range<usize>,
    cols: Range<usize>,
    empty_fields: usize,
    /// The first empty row under that box.
    empty_row: Option<Position>,
}

impl Margins {
    fn add(&mut self, width: Width, rows: &Rows<'_>) -> Result<()> {
        if width.filled == 0 && (!self.rows.is_empty() || rows.options.volume) {
            self.empty_row.get_or_insert_with(|| rows.position(0));
        }
        // Between rows or layers, it could be missing cells or a gap.
        if let Some(position) =
            self.empty_row.as_ref().filter(|_| width.filled > 0 || rows.options.volume)
        {
            let fix = "write `NA` in each of its cells if they are missing, or remove it";
            return Err(position.error("every cell of this row is empty", fix));
        }
        if width.filled > 0 {
            let end = rows.count as usize;
            if self.rows.is_empty() {
                (self.rows.start, self.cols.start) = (end - 1, width.leading);
            }
            self.rows.end = end;
            self.cols = self.cols.start.min(width.leading)..self.cols.end.max(width.filled);
        }
        Ok(())
    }

    fn are_no_cells(&self, rows: usize, cols: usize) -> bool {
        let sides =
            [self.rows.start > 0, self.rows.end < rows, self.cols.start > 0, self.cols.end < cols];
        let outside = rows * cols - self.rows.len() * self.cols.len();
        sides.contains(&true) && sides.contains(&false) && self.empty_fields == outside
    }
}

fn cropped(grid: &AnyGrid<'_>, rows: Range<usize>, cols: Range<usize>) -> Result<AnyGrid<'static>> {
    fn part<T: Copy>(grid: GridView<'_, T>, rows: &Range<usize>, cols: &Range<usize>) -> Vec<T> {
        let mut part = alloc::with_capacity(rows.len() * cols.len());
        for row in rows.clone() {
            part.extend_from_slice(&grid.row(row)[cols.clone()]);
        }
        part
    }
    let (height, width) = (rows.len(), cols.len());
    let cropped = each_width!(grid.cells(), cells => {
        AnyGrid::new(height, width, grid.kind(), part(grid.shaped(cells), &rows, &cols))?
    });
    let Some(missing) = grid.missing() else { return Ok(cropped) };
    let missing = part(missing.to_grid(0, 1).view(), &rows, &cols);
    cropped.with_missing(BitGrid::where_nonzero(Grid::new(height, width, missing)?.view()))
}
