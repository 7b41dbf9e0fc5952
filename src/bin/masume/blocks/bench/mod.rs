//! `masume blocks bench`

mod results;
mod statistics;
mod trial;

use crate::failure::{Failure, Outcome};
use crate::output::{Output, OutputArg};
use crate::picture::{Picture, PictureArg};
use crate::progress::Progress;
use crate::{interrupt, options};
use masume::blocks::{Board, Size};
use masume::draw::{BenchRow, Form, write_bench};
use results::{Entry, Results};
use std::ffi::OsString;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};
use std::time::Duration;

/// Run a solver over many boards
///
/// The solver gets a board on standard input and prints its answer. One that crashes, floods its
/// output, answers illegally, or runs for twice --time plus a second scores 0 on that board.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  masume blocks bench --seeds 0..4 --time 0.1")]
pub struct Args {
    /// The boards' seeds
    #[arg(long, value_name = "RANGE", value_parser = super::seeds, default_value = "0..100")]
    seeds: Range<u64>,
    /// Boards to run at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = options::thread_count())]
    jobs: Option<u16>,
    /// The time for each board
    #[arg(long, value_name = "SECONDS", value_parser = options::seconds, default_value = "10")]
    time: Duration,
    /// The boards' rows by columns, such as 16x50, or one number for a square
    #[arg(long, default_value = "50")]
    size: Size,
    /// Write each board's result to FILE, as JSON
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Compare, board by board, with results that --save wrote
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    #[command(flatten)]
    picture: PictureArg,
    #[command(flatten)]
    output: OutputArg,
    /// A program and its arguments [default: masume's own solver, on one thread]
    #[arg(last = true)]
    solver: Vec<OsString>,
}

pub fn run(args: Args) -> Outcome {
    let earlier = args
        .against
        .as_deref()
        .map(|path| Results::load_comparable(path, args.size, &args.seeds))
        .transpose()?;
    let (output, save) =
        (args.output.open()?, args.save.as_deref().map(Output::create).transpose()?);
    let picture = args.picture.open(&output)?;
    if let Some(save) = &save {
        output.check_apart(save)?;
        picture.iter().try_for_each(|picture| picture.output.check_apart(save))?;
    }
    if picture.as_ref().is_some_and(|picture| picture.form != Form::Html) {
        return Err(Failure::new("the picture of a benchmark is a page; end its name with .html"));
    }
    let mut shown: Vec<String> =
        args.solver.iter().map(|word| word.to_string_lossy().into()).collect();
    let mut solver = args.solver.clone();
    if solver.is_empty() {
        let time = args.time.as_secs_f64().to_string();
        shown = ["masume", "blocks", "solve", "--threads", "1", "--time", &time]
            .map(String::from)
            .into();
        solver = shown.iter().map(OsString::from).collect();
        solver[0] = std::env::current_exe()
            .map_err(|error| Failure::new(format!("cannot find masume itself: {error}")))?
            .into();
    }

    let boards = interrupt::polled(|| run_all(&args, &solver))?;
    if interrupt::pressed() && boards.is_empty() {
        return Err(Failure::Status(interrupt::STATUS));
    }
    let results = Results::new(shown, args.time, args.size, boards);
    let mut summary = statistics::summary(&results);
    summary.extend(earlier.map(|earlier| statistics::comparison(&results, &earlier)));
    // An interrupted run shows what it has, but does not replace a whole one.
    let is_whole = !interrupt::pressed();
    Failure::of_all([
        output.print(summary),
        save.filter(|_| is_whole).map_or(Ok(()), |save| results.save(save)),
        picture.filter(|_| is_whole).map_or(Ok(()), |picture| draw(&results, picture)),
    ])?;
    if interrupt::pressed() { Err(Failure::Status(interrupt::STATUS)) } else { Ok(()) }
}

fn draw(results: &Results, Picture { mut output, .. }: Picture) -> Outcome {
    let rows = results.boards.iter().filter_map(|entry| {
        Some(BenchRow {
            seed: entry.seed,
            seconds: entry.seconds,
            answer: entry.answer.as_ref()?,
            failure: entry.failure.as_deref(),
        })
    });
    output.write(|output| write_bench(&results.solver.join(" "), &Vec::from_iter(rows), output))?;
    output.finish()
}

fn run_all(args: &Args, solver: &[OsString]) -> Outcome<Vec<Entry>> {
    let jobs = args
        .jobs
        .map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
    let mut progress = Progress::new(
        args.seeds.end - args.seeds.start,
        "{wide_bar} {pos}/{len} boards, mean {msg}, {eta} left",
    );
    let (seeds, (sender, finished)) = (Mutex::new(args.seeds.clone()), mpsc::channel());
    let next_seed = || seeds.lock().ok()?.next().filter(|_| !interrupt::pressed());
    let run_board = |seed| {
        let board = Board::random(seed, args.size);
        let trial = trial::run(solver, &board, args.time).map_err(|error| {
            Failure::new(format!("cannot run {}: {error}", solver[0].display()))
        })?;
        Ok::<_, Failure>(Entry::new(seed, &board, trial))
    };
    std::thread::scope(|scope| {
        for sender in vec![sender; jobs] {
            scope.spawn(move || {
                std::iter::from_fn(next_seed)
                    .try_for_each(|seed| sender.send(run_board(seed)).map_err(drop))
            });
        }
        let (mut entries, mut total) = (Vec::new(), 0.0);
        progress.set(0, "-".into());
        for entry in finished.into_iter().take_while(|_| !interrupt::pressed()) {
            let entry = entry?;
            if let Some(reason) = &entry.failure {
                progress.say(format!(
                    "seed {} scores 0: {}",
                    entry.seed,
                    masume::printable(reason)
                ));
            }
            total += f64::from(entry.score);
            entries.push(entry);
            progress.set(entries.len() as u64, format!("{:.1}", total / entries.len() as f64));
        }
        entries.sort_by_key(|entry| entry.seed);
        Ok(entries)
    })
}
