//! `masume blocks bench`

mod boards;
mod results;
mod statistics;
mod student;
mod trial;

use crate::failure::{Failure, Outcome, note};
use crate::input::Source;
use crate::job::JSON;
use crate::output::{Output, OutputArg};
use crate::picture::{self, PictureArg};
use crate::progress::Progress;
use crate::{interrupt, options};
use boards::{Boards, Id};
use masume::blocks::Size;
use masume::draw::Form;
use masume::internal::{BenchBoard, printable, write_bench};
use results::{Entry, Results};
use std::ffi::OsString;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::time::Duration;

/// Run a solver over many boards
///
/// The solver gets a board on standard input and prints its answer. One that crashes, floods its
/// output, answers illegally, or passes --time by more than a tenth and 0.05 s scores 0 on that
/// board, and the status is then 1.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  masume blocks bench --seeds 500..504 --size 10")]
pub struct Args {
    /// The boards' seeds [default: those of --against, or else 500..600]
    #[arg(long, value_name = "RANGE", value_parser = super::seeds)]
    seeds: Option<Range<u64>>,
    /// A folder of your own boards, in place of seeds
    #[arg(long, value_name = "DIR", conflicts_with_all = ["seeds", "size"])]
    boards: Option<PathBuf>,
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
    /// Keep each answer in that file, so that a later page can draw it
    #[arg(long, requires = "save")]
    keep_answers: bool,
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

/// masume's own solver was tuned on the seeds below these, which would favour it.
const FAIR_SEEDS: Range<u64> = 500..600;

pub fn run(args: Args) -> Outcome {
    let mut earlier = args.against.as_deref().map(Results::load).transpose()?;
    let seeds = args.seeds.clone().or_else(|| earlier.as_ref()?.seeds());
    let files = args.boards.as_deref().map(boards::files_in).transpose()?.unwrap_or_default();
    let boards = match &args.boards {
        Some(_) => Boards::read(&files)?,
        None => Boards::Seeds(seeds.unwrap_or(FAIR_SEEDS), args.size),
    };
    if let Some((earlier, path)) = earlier.as_mut().zip(args.against.as_ref()) {
        let refusal = |why| Failure::new(format!("{}: {why}", path.display()));
        earlier.keep_comparable(&boards).map_err(refusal)?;
    }
    let time = args.time.as_secs_f64();
    let other_time =
        earlier.as_ref().map(|earlier| earlier.time_limit).filter(|&then| then != time);
    let warning = other_time.map(|then| {
        format!("the baseline had {then} s a board and this run has {time} s; pass --time {then} to compare like with like")
    });
    if let Some(warning) = &warning {
        note(warning);
    }
    let inputs = Vec::from_iter(files.iter().map(|path| Source::new(path)));
    let mut output = args.output.open_text()?;
    let mut picture = args.picture.open(&output, &inputs)?;
    let mut save = None;
    if let Some(path) = &args.save {
        let mut outputs = vec![&output];
        outputs.extend(picture.as_ref().map(|picture| &picture.output));
        save = Some(Output::create_beside(path, &outputs, &inputs)?);
        masume::Form::to_write(None, Some(path), JSON)
            .map_err(|error| Failure::in_file(&path.to_string_lossy(), error))?;
    }
    if picture.as_ref().is_some_and(|picture| picture.form != Form::Html) {
        return Err(Failure::new("the picture of a benchmark is a page; end its name with .html"));
    }
    let mut shown: Vec<String> =
        args.solver.iter().map(|word| word.to_string_lossy().into()).collect();
    let mut solver = args.solver.clone();
    if solver.is_empty() {
        let time = time.to_string();
        shown = ["masume", "blocks", "solve", "--threads", "1", "--time", &time]
            .map(String::from)
            .into();
        solver = shown.iter().map(OsString::from).collect();
        solver[0] = std::env::current_exe()
            .map_err(|error| Failure::new(format!("cannot find masume itself: {error}")))?
            .into();
    }

    let (entries, ending) = interrupt::polled(|| run_all(&args, &boards, &solver));
    let interruption = interrupt::pressed().then_some(Failure::Status(interrupt::STATUS));
    if entries.is_empty() {
        return ending.and(interruption.map_or(Ok(()), Err));
    }
    let results = Results::new(shown, args.time, boards.size(), entries);
    let mut summary = statistics::summary(&results);
    summary.extend(earlier.as_ref().map(|earlier| statistics::comparison(&results, earlier)));
    let written = output.write_all(|output| write!(output, "{summary}"));
    // A run that the user broke off shows what it has, but does not replace a whole one.
    if let Some(interruption) = interruption {
        return picture::finish(output, written, None).and(Err(interruption));
    }
    if let Some(picture) = &mut picture {
        picture
            .write(|output| draw(&results, earlier.as_ref(), &summary, warning.as_slice(), output));
    }
    // The scores may have taken hours, so they are saved even if the summary is lost.
    let saved = save.map_or(Ok(()), |save| results.save(save));
    let mut status = u8::from(results.boards.iter().any(|entry| entry.failure.is_some()));
    for outcome in [picture::finish(output, written, picture), saved, ending] {
        if let Err(failure @ Failure::Message(_)) = outcome {
            failure.report();
            status = 2;
        }
    }
    if status == 0 { Ok(()) } else { Err(Failure::Status(status)) }
}

fn draw(
    results: &Results,
    earlier: Option<&Results>,
    summary: &str,
    notes: &[String],
    output: &mut Output,
) -> Outcome {
    let boards = (0..).zip(&results.boards).filter_map(|(index, entry)| {
        let (seed, name) = match &entry.id {
            Id::Seed(seed) => (*seed, None),
            Id::Name(name) => (index, Some(name.as_str())),
        };
        let then = earlier.and_then(|earlier| earlier.find(&entry.id));
        Some(BenchBoard {
            seed,
            name,
            seconds: entry.seconds,
            answer: entry.answer.as_ref()?,
            failure: entry.failure.as_deref(),
            baseline: then.map(|then| then.score),
            baseline_failure: then.and_then(|then| then.failure.as_deref()),
            baseline_answer: then.and_then(|then| then.answer.as_ref()),
        })
    });
    let lines = summary.lines().filter_map(|line| line.split_once(' '));
    let lines = Vec::from_iter(lines.map(|(name, value)| (name, value.trim_start())));
    let (title, boards) = (results.solver.join(" "), Vec::from_iter(boards));
    output.write_all(|output| write_bench(&title, &boards, &lines, notes, output))
}

/// The boards that were finished, and whether the solver could be started for all.
fn run_all(args: &Args, boards: &Boards, solver: &[OsString]) -> (Vec<Entry>, Outcome) {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let jobs = args.jobs.map_or(cores, usize::from);
    let mut progress =
        Progress::new(boards.len(), "{wide_bar} {pos}/{len} boards, mean {msg}, {eta} left");
    let (taken, (sender, finished)) = (AtomicU64::new(0), mpsc::channel());
    let run_next = || {
        let next = |index| (index < boards.len() && !interrupt::pressed()).then(|| index + 1);
        let id = boards.id(taken.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next).ok()?);
        let board = boards.get(&id)?;
        let trial = trial::run(solver, &board, args.time).map_err(|error| {
            // The boards that are running go on to their end, and no more start.
            taken.store(boards.len(), Ordering::Relaxed);
            Failure::new(format!("cannot run {}: {error}", solver[0].display()))
        });
        Some(trial.map(|trial| Entry::new(id, &board, trial, args.keep_answers)))
    };
    std::thread::scope(|scope| {
        for sender in vec![sender; jobs] {
            let work = move || {
                for entry in std::iter::from_fn(run_next) {
                    if sender.send(entry).is_err() {
                        break;
                    }
                }
            };
            _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        // If no thread could start, this one runs the boards.
        let finished = finished.into_iter().chain(std::iter::from_fn(run_next));
        let (mut entries, mut total, mut ending) = (Vec::new(), 0.0, Ok(()));
        progress.set(0, "-".into());
        for entry in finished.take_while(|_| !interrupt::pressed()) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(failure) => {
                    ending = Err(failure);
                    continue;
                }
            };
            if let Some(reason) = &entry.failure {
                progress.say(format!("{} scores 0: {}", entry.id, printable(reason)));
            }
            total += f64::from(entry.score);
            entries.push(entry);
            progress.set(entries.len() as u64, format!("{:.1}", total / entries.len() as f64));
        }
        entries.sort_by(|a, b| a.id.cmp(&b.id));
        (entries, ending)
    })
}
