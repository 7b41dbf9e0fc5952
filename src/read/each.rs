//! Several grids in one text, each under its size line, as judges give them.

use super::{Input, Options, Source, rows};
use crate::error::counted;
use crate::lines::{Line, Lines};
use crate::read::text::layout::titles;
use crate::read::text::sample::{Sample, is_blank};
use crate::read::text::size::{Size, integers};
use crate::read::text::{Alphabet, ReadOptions};
use crate::{Error, Result, Setting, alloc};

pub fn read(mut source: Lines<Source<'_>>, options: &Options) -> Result<Vec<Input<'static>>> {
    let mut lines = Vec::new();
    while source.advance()? {
        let line = Some(source.to_line()).filter(|line| !is_blank(line, &options.text));
        alloc::extend(&mut lines, line.into_iter());
    }
    read_lines(&lines, options)
}

/// Adds the advice to read several grids, if that is what the sample holds.
pub fn with_advice(fault: Error, sample: &Sample, options: &Options) -> Error {
    let are_several = || read_lines(&sample.lines, options).is_ok_and(|grids| !grids.is_empty());
    let why = " to read each grid under its size line";
    fault.or_pass(Setting::named("each"), why, || sample.complete && are_several())
}

fn read_lines(lines: &[Line], options: &Options) -> Result<Vec<Input<'static>>> {
    let Some((first, rest)) = lines.split_first() else {
        return Err(Error::at(1, b"", 0, "the input is empty", "give grids under size lines"));
    };
    let Some(&[count]) = integers(&first.text).as_deref() else {
        return read_grids(lines, options);
    };
    // One number is the count of the grids, or else the side of a square.
    let counted_grids = read_grids(rest, options).and_then(|grids| {
        if grids.len() as u128 == count {
            return Ok(grids);
        }
        let cause =
            format!("the count says {}, but there are {}", counted(count, "grid"), grids.len());
        Err(first.fault(0, cause, "correct the count, or remove it"))
    });
    let has_size_next = rest.first().is_some_and(|line| integers(&line.text).is_some());
    counted_grids.or_else(|fault| {
        read_grids(lines, options).map_err(|other| if has_size_next { fault } else { other })
    })
}

fn read_grids(mut lines: &[Line], options: &Options) -> Result<Vec<Input<'static>>> {
    let options = Options { text: options.text.clone().header(Some(true)), ..options.clone() };
    let mut grids = Vec::new();
    while let Some(len) = next_grid(lines, &options.text)? {
        let sample = Sample { lines: lines[..len].to_vec(), complete: true, blanks: Vec::new() };
        let nothing: Source<'_> = Box::new(std::io::empty());
        let grid = rows::read_rows(&sample, Lines::new(nothing), &options)?;
        alloc::push(&mut grids, grid.detached()?);
        lines = &lines[len..];
    }
    Ok(grids)
}

/// The number of lines that the next grid takes, with its titles and size.
fn next_grid(lines: &[Line], options: &ReadOptions) -> Result<Option<usize>> {
    let Some(first) = lines.first() else { return Ok(None) };
    let titles = titles(lines, Alphabet::Any).len();
    let size_line = lines.get(titles).and_then(|line| Some((line, integers(&line.text)?)));
    let (line, numbers) = size_line.ok_or_else(|| {
        let fix = "put `ROWS COLS` above each grid, and check the size line before this";
        first.fault(0, "a size line should be here", fix)
    })?;
    if numbers.iter().take(2).all(|&number| number == 0) {
        let Some(more) = lines.get(titles + 1) else { return Ok(None) };
        return Err(more.fault(0, "there is text after the zeros that end the grids", "remove it"));
    }
    let rows = Size::new(&numbers, line, options)?.rows;
    Ok(Some(rows.saturating_add(titles as u64 + 1).min(lines.len() as u64) as usize))
}
