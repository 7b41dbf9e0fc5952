//! Several grids in one text: each under its size line, as judges give them, or between blank lines.

use super::sample::{MOST_TITLES, Sample, is_title};
use super::size::{Size, integers};
use crate::error::counted;
use crate::hint::hint;
use crate::lines::Line;
use crate::read::input::read_whole;
use crate::read::{Header, Input, Options};
use crate::{Error, Result, Setting, alloc};

type Inputs = Vec<Input<'static>>;

pub fn read(lines: &[Line], options: &Options) -> Result<Inputs> {
    let is_blank = |line: &Line| line.is_blank(options.verbatim);
    let blocks = Vec::from_iter(lines.split(is_blank).filter(|block| !block.is_empty()));
    let Some(first) = blocks.first().map(|block| &block[0]) else {
        return Err(Error::at(1, b"", 0, "the input is empty", "give grids, one row a line"));
    };
    if !options.may_have_size() {
        return read_blocks(&blocks, options);
    }
    let sized = read_counted(&Vec::from_iter(blocks.iter().copied().flatten()), options);
    // Blank lines part a volume's layers, and one block under a size is one grid under its size.
    let has_size = integers(&first.text).is_some_and(|numbers| (2..=3).contains(&numbers.len()))
        && first.trimmed().contains(&b' ');
    if options.header.is_some()
        || options.volume
        || blocks.len() == 1 && (has_size || sized.is_ok())
    {
        return sized;
    }
    match (sized, read_blocks(&blocks, options)) {
        (Ok(_), Ok(_)) => {
            let [yes, no] = ["yes", "no"].map(|value| Setting::with("header", value));
            let fix = hint!["pass ", yes, " if the grids have sizes, or ", no, " if not"];
            Err(first.fault(0, "this could be a size, or the first row's cells", fix))
        }
        (Ok(inputs), _) | (_, Ok(inputs)) => Ok(inputs),
        (Err(error), _)
            if lines.iter().take(MOST_TITLES + 1).any(|it| integers(&it.text).is_some()) =>
        {
            Err(error)
        }
        (_, error) => error,
    }
}

fn read_grid<'a>(
    lines: impl Iterator<Item = &'a Line>,
    options: &Options,
) -> Result<Input<'static>> {
    let sample = Sample { lines: lines.cloned().collect(), is_complete: true };
    let mut input = super::open(&sample, None, options)?;
    // Otherwise each of many small grids would hold a reader and its buffers.
    read_whole(&mut input)?;
    Ok(input)
}

fn skipped_lines(options: &Options) -> usize {
    options.skip.unwrap_or(0).try_into().unwrap_or(usize::MAX)
}

fn read_blocks(blocks: &[&[Line]], options: &Options) -> Result<Inputs> {
    let without_size = Options { skip: Some(0), ..options.clone() };
    let mut inputs = Vec::new();
    for block in blocks {
        let lines = block.iter().skip(skipped_lines(options));
        alloc::push(&mut inputs, read_grid(lines, &without_size)?);
    }
    Ok(inputs)
}

/// One number at the top is the count of the grids, or else the side of a square.
fn read_counted(lines: &[&Line], options: &Options) -> Result<Inputs> {
    let Some(&[count]) = integers(&lines[0].text).as_deref() else {
        return read_sized(lines, options);
    };
    let under_count = read_sized(&lines[1..], options).and_then(|inputs| {
        if inputs.len() as u128 == count {
            return Ok(inputs);
        }
        let cause =
            format!("the count says {}, but there are {}", counted(count, "grid"), inputs.len());
        Err(lines[0].fault(0, cause, "correct the count, or remove it"))
    });
    let has_size_next = lines.get(1).is_some_and(|line| integers(&line.text).is_some());
    under_count.or_else(|error| {
        read_sized(lines, options).map_err(|other| if has_size_next { error } else { other })
    })
}

fn read_sized(mut lines: &[&Line], options: &Options) -> Result<Inputs> {
    let options = &Options { header: options.header.or(Some(Header::Yes)), ..options.clone() };
    let mut inputs = Vec::new();
    while let Some(rest @ [first, ..]) = lines.get(skipped_lines(options)..) {
        let titles = rest.iter().take(MOST_TITLES).take_while(|line| is_title(line)).count();
        let Some(numbers) = rest.get(titles).and_then(|line| integers(&line.text)) else {
            if options.ignore_rest && !inputs.is_empty() {
                break;
            }
            let fix = "put `ROWS COLS` above each grid, and check the size line before this";
            return Err(first.fault(0, "a size line should be here", fix));
        };
        if numbers.iter().take(2).all(|&number| number == 0) {
            let Some(more) = rest.get(titles + 1).filter(|_| !options.ignore_rest) else { break };
            let fix = hint!["remove it, or pass ", Setting::named("ignore-rest")];
            return Err(more.fault(0, "there is text after the zeros that end the grids", fix));
        }
        let rows = Size::new(&numbers, rest[titles], options).rows;
        let len = rows.saturating_add(titles as u64 + 1).min(rest.len() as u64) as usize;
        alloc::push(&mut inputs, read_grid(rest[..len].iter().copied(), options)?);
        lines = &rest[len..];
    }
    Ok(inputs)
}
