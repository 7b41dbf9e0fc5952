//! `masume count`

use crate::failure::{Failure, Outcome};
use crate::flags::Flags;
use crate::job::{Job, JobArgs, ToArg};
use crate::options::ThreadsArg;
use masume::count::{Count, Query};
use masume::draw::Scene;
use masume::internal::count::{self as parts, Neighbourhood, Stream};
use masume::internal::write::CountStyle;
use masume::internal::{Alphabet, read};
use masume::read::Input;
use masume::{Form, Kind, Value};
use std::collections::VecDeque;
use std::iter::zip;
use std::path::PathBuf;

/// Count the marked cells around every cell
///
/// By default, the number of `#` in each cell's 3×3 square, the cell included. Counts are separated
/// by spaces when the neighbourhood has more than 9 cells.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo '3 4 #.## ..#. #...' | masume count", group = clap::ArgGroup::new("of_marks").args(["mark", "keep_marks", "zero"]).multiple(true).conflicts_with("sum"))]
pub struct Args {
    #[command(flatten)]
    query: Flags<Query>,
    /// A grid of weights with odd sides, to lay over each cell
    #[arg(long, value_name = "FILE", conflicts_with_all = ["radius", "shape", "no_self", "keep_marks", "zero"])]
    kernel: Option<PathBuf>,
    /// Prints marks as they are, as Minesweeper does
    #[arg(long, conflicts_with_all = ["mean", "fill"])]
    keep_marks: bool,
    /// Prints this in place of 0
    #[arg(long, value_name = "CHAR", value_parser = character, default_value = "0", conflicts_with_all = ["mean", "fill"])]
    zero: u8,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    to: ToArg,
    #[command(flatten)]
    pub job: JobArgs,
}

fn character(text: &str) -> Result<u8, &'static str> {
    match *text.as_bytes() {
        [cell @ b' '..=b'~'] => Ok(cell),
        _ => Err("give a single character of printable ASCII"),
    }
}

pub fn run(mut args: Args) -> Outcome {
    args.job.adds_up_cells =
        args.query.has("sum") || args.query.has("mean") && !args.query.has("mark");
    args.threads.apply();
    // A bad radius is reported before any input is awaited.
    let unmarked = args.query.build(None)?;
    parts::check(&unmarked)?;
    let form = args.to.form(&args.job, Form::WRITTEN)?;
    let takes_any = args.query.has("mark") || args.job.adds_up_cells;
    let alphabet = if takes_any { Alphabet::NamedMarks } else { Alphabet::Marks };
    let mut kernel = None;
    args.job.run(alphabet, |mut input, job| {
        if form != Form::Text
            || !parts::can_stream(&unmarked)
            || args.kernel.is_some()
            || job.wants_picture()
        {
            job.source.check(read::read_whole(&mut input))?;
        }
        let mut query = args.query.build(Some(&mut input))?.watch(job.watcher());
        if let Some(path) = &args.kernel {
            // It may come from a pipe, so it is read once for all the grids.
            let (source, weights) = match &kernel {
                Some(kernel) => kernel,
                None => kernel.insert(args.job.read_second(path, job)?),
            };
            query = source.check(query.kernel(weights))?;
        }
        run_one(&args, &query, form, input, job)
    })
}

fn run_one(args: &Args, query: &Query, form: Form, mut input: Input<'_>, job: &mut Job) -> Outcome {
    let near = job.source.check(parts::neighbourhood(query, input.is_volume()))?;
    let keeps_numbers = args.keep_marks
        && input.kind() != Kind::Characters
        && !read::states(&input).is_side_by_side;
    let is_spaced = near.count_bytes() > 1 || near.cells() > 9 || keeps_numbers;
    let mut style = CountStyle::new(is_spaced, args.zero);
    let is_plain = !args.keep_marks && args.zero == b'0';
    if form.is_image() && !is_plain {
        return Err(Failure::new(
            "an image holds only the counts; leave out --keep-marks and --zero",
        ));
    }
    if form != Form::Text && !is_plain && is_spaced {
        let cause = "--keep-marks and --zero need text, unless each cell is one character";
        return Err(Failure::new(cause));
    }

    let kind = input.kind();
    if let Some(rows) = read::rows(&mut input)
        // If the rows that a stream holds would pass the limit, reading the whole grid reports it.
        && rows.can_hold(2 * u64::from(near.radii().0) + 2)
    {
        let stream = match near.count_bytes() {
            1 => stream::<u8>,
            2 => stream::<u16>,
            4 => stream::<u32>,
            _ => stream::<u64>,
        };
        let marks = parts::listed_marks(query)
            .map(|marks| Vec::from_iter(marks.iter().filter_map(|&mark| spelling(mark, kind))));
        if !stream(args, near, marks.as_deref(), style, rows, job)? {
            parts::note_no_marks(query, kind);
        }
        return Ok(());
    }

    let grid = job.source.check(input.into_grid())?;
    if parts::adds_numbers(query) {
        let sums = job.source.check(query.counts(&grid))?;
        let scene = |form, title: &str| Ok(Scene::sums(form, title, &sums));
        return job.deliver(|output| args.to.fill.write(&sums, form, output), scene);
    }
    let grid = job.source.check(grid.integers())?;
    let counts = query.counts(&grid)?;
    let marks = args.keep_marks.then(|| parts::marks(query, &grid));
    job.deliver(
        |output| {
            if is_plain
                && (form != Form::Text || args.to.fill.is_given() && counts.missing().is_some())
            {
                args.to.fill.write(&counts, form, output)
            } else {
                style.write_all(&counts, Some(&grid).zip(marks.as_ref()), form, output)
            }
        },
        |form, title| Ok(Scene::counts(form, title, &counts)),
    )
}

/// Prints each row's counts as soon as the rows under it have been read. Returns whether any
/// cell was a mark.
fn stream<T: Count>(
    args: &Args,
    near: Neighbourhood,
    marks: Option<&[u8]>,
    mut style: CountStyle,
    rows: &mut read::Rows<'_>,
    job: &mut Job,
) -> Outcome<bool> {
    let mut has_mark = false;
    let mut stream = Stream::<T>::new(rows.cols(), near)?;
    let mut marked = vec![0; rows.cols()];
    let mut waiting = VecDeque::new();
    let mut print = |counts: &[T], kept: Option<Vec<u8>>| {
        job.output.write(|output| output.write_all(style.line(counts, &kept.unwrap_or_default())))
    };
    while let Some(row) = job.source.check(rows.next_row())? {
        keep_marks(row, marks, &mut marked);
        has_mark = has_mark || marked.iter().any(|&cell| cell != 0);
        waiting.extend(args.keep_marks.then(|| marked.clone()));
        if let Some(counts) = stream.push(&marked)? {
            print(counts, waiting.pop_front())?;
        }
    }
    while let Some(counts) = stream.finish() {
        print(counts, waiting.pop_front())?;
    }
    Ok(has_mark)
}

/// The character of a text that stands for this value, if any does.
fn spelling(value: Value, kind: Kind) -> Option<u8> {
    match (kind, value) {
        (Kind::Characters, _) | (_, Kind::NO_CELL..) => Some(value as u8),
        (_, 0..=9) => Some(b'0' + value as u8),
        _ => None,
    }
}

/// Copies the marks, and puts 0 for other cells. A pass for each mark vectorises.
fn keep_marks(cells: &[u8], marks: Option<&[u8]>, marked: &mut [u8]) {
    let Some(marks) = marks else {
        for (marked, &cell) in zip(marked, cells) {
            *marked = if cell == b'.' || cell == b'0' { 0 } else { cell };
        }
        return;
    };
    marked.fill(0);
    for &mark in marks {
        for (marked, &cell) in zip(&mut *marked, cells) {
            *marked |= if cell == mark { mark } else { 0 };
        }
    }
}
