//! ESRI ASCII rasters: lines of `keyword value`, and then the numbers, north row first.

use super::Options;
use super::collect::{Collector, SAME_WIDTH, not_a_cell};
use super::loaded::Loaded;
use super::number::{Number, side};
use super::raster::check_size;
use crate::lines::{Line, Lines, words};
use crate::{Error, Georeference, Result, alloc};
use std::collections::HashMap;
use std::io::Read;
use std::sync::Arc;

const KEYWORDS: &str =
    "ncols nrows nodata_value xllcorner yllcorner xllcenter yllcenter cellsize dx dy";

/// The keyword and the value of a line of the header.
fn entry(text: &[u8]) -> Option<(&'static str, &[u8])> {
    let mut words = words(text);
    let first = words.next()?;
    let keyword = KEYWORDS.split(' ').find(|known| known.as_bytes().eq_ignore_ascii_case(first))?;
    Some((keyword, words.next()?))
}

/// The header's lines may come in any order. `dx 1` alone could be a row.
pub fn starts(lines: &[Line]) -> bool {
    let mut entries = lines.iter().map_while(|line| entry(&line.text));
    entries.any(|(keyword, _)| keyword.len() > 2)
}

/// The place that a header's numbers give to a grid of this many rows, if they are complete.
fn place(header: &HashMap<&str, f64>, rows: usize) -> Option<Georeference> {
    let get = |keyword| header.get(keyword).copied();
    let side = |keyword| get(keyword).or(get("cellsize")).filter(|&side| side > 0.0);
    let width = side("dx")?;
    let height = side("dy")?;
    let left = get("xllcorner").or(get("xllcenter").map(|x| x - width / 2.0))?;
    let bottom = get("yllcorner").or(get("yllcenter").map(|y| y - height / 2.0))?;
    Some(Georeference::north_up(left, bottom + rows as f64 * height, width, height))
}

/// A coordinate or a length. Some locales write a comma for the point.
fn real(word: &[u8]) -> Option<f64> {
    str::from_utf8(word).ok()?.replace(',', ".").parse().ok().filter(|real: &f64| real.is_finite())
}

/// Whether a number is a no-data value in single precision, which a grid of fractions has.
fn rounds_to(number: Number, no_data: &[f64]) -> bool {
    no_data.iter().any(|&it| (it as f32).is_finite() && it as f32 == number.as_real() as f32)
}

pub fn read(mut lines: Lines<impl Read>, options: &Options) -> Result<Loaded> {
    let (mut rows, mut cols) = (None, None);
    let mut no_data = Vec::new();
    let mut header = HashMap::new();
    let mut next = lines.next_with_text()?;
    while let Some(line) = &next {
        match entry(&line.text) {
            Some(("nrows", value)) => rows = Some(side(value, line)?),
            Some(("ncols", value)) => cols = Some(side(value, line)?),
            Some(("nodata_value", value)) => {
                let cause = "the no-data value is not a number";
                let fault = || line.fault(0, cause, "write one such as -9999");
                no_data = vec![Number::parse(value).ok_or_else(fault)?.as_real()];
            }
            Some((keyword, value)) => {
                let fault = || {
                    line.fault(0, format!("`{keyword}` is not a number"), "write one such as 30.5")
                };
                header.insert(keyword, real(value).ok_or_else(fault)?);
            }
            None => break,
        }
        next = lines.next_with_text()?;
    }
    let (rows, cols) = rows.zip(cols).ok_or_else(|| {
        let cause = "the header of this ESRI grid lacks `nrows` or `ncols`";
        Error::at(lines.number().max(1), lines.text(), 0, cause, "put both above the numbers")
    })?;
    let (rows, cols) = check_size(rows, cols, options)?;
    let claim = format!("the header says {rows} rows of {cols}");

    if let Some(values) = &options.missing {
        no_data = values.0.iter().map(|value| value.as_real()).collect();
    }
    let mut cells = Collector::new(options);
    // Rows may be wrapped over lines. But if the first line is a whole row, every line must be.
    let mut has_whole_rows = None;
    let mut has_fractions = false;
    // The integers that are missing only if the grid turns out to have fractions.
    let mut near_no_data = Vec::new();
    while let Some(line) = &next {
        let before = cells.len();
        for word in words(&line.text) {
            let offset = word.as_ptr().addr() - line.text.as_ptr().addr();
            let place = |fault: Error| fault.placed(line.number, &line.text, offset);
            match Number::parse(word) {
                _ if cells.len() == rows * cols => {
                    let cause = format!("{claim}, but there are more numbers");
                    return Err(line.fault(offset, cause, "correct `nrows` or `ncols`"));
                }
                Some(number) if no_data.contains(&number.as_real()) => cells.push_missing()?,
                // Only a grid of fractions holds a fraction, or an integer beyond 64 bits.
                Some(number) if rounds_to(number, &no_data) && !number.is_storable() => {
                    cells.push_missing()?
                }
                Some(number) => {
                    has_fractions |= matches!(number, Number::Real(real) if !real.is_nan());
                    if rounds_to(number, &no_data) {
                        alloc::push(&mut near_no_data, cells.len());
                    }
                    cells.push_number(number, place)?
                }
                None => return Err(place(not_a_cell(word).with_hint("write only numbers"))),
            }
        }
        let width = cells.len() - before;
        if *has_whole_rows.get_or_insert(width == cols) && width != cols {
            let cause = format!("this row has {width} numbers, where {cols} should be");
            return Err(line.fault(line.text.len(), cause, SAME_WIDTH));
        }
        next = lines.next_with_text()?;
    }
    if cells.len() < rows * cols {
        let cause = format!("{claim}, but there are only {} numbers", cells.len());
        return Err(lines.error_at_end(cause, "the file may be cut short; get it again"));
    }
    if has_fractions {
        for at in near_no_data {
            cells.set_missing(at);
        }
    }
    let mut loaded = cells.finish(rows, cols)?;
    loaded.grid.meaning.frame.place = place(&header, rows).map(Arc::new);
    loaded.grid.meaning.frame.no_data = no_data.first().copied();
    Ok(loaded)
}
