//! `masume blocks solve`

use super::judge::{or_swapped, refuse_two_pipes};
use crate::failure::{Outcome, say};
use crate::input::Source;
use crate::job::{Job, JobArgs};
use crate::progress::Progress;
use crate::{interrupt, options};
use masume::blocks::{self, Answer, SolveOptions};
use masume::draw::Scene;
use masume::internal::Alphabet;
use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Search for the best answer
///
/// Prints the answer, and `Score = N` on standard error. If it proves that no answer is better, it
/// adds `Optimal` and ends at once. Ctrl-C gives the best answer so far.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  masume blocks gen | masume blocks solve --time 1")]
pub struct Args {
    /// Wall time from start to exit, or for each board with --each
    #[arg(long, value_name = "SECONDS", value_parser = options::seconds, default_value = "10")]
    time: Duration,
    /// Moves to try on each thread, in place of --time. The answer is then reproducible
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = crate::options::count)]
    iterations: Option<u64>,
    /// An answer to improve. The result is never worse
    #[arg(long, value_name = "ANSWER", conflicts_with = "each")]
    start: Option<PathBuf>,
    /// Another seed gives another search
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// [default: all cores, or 1 with --iterations]
    #[arg(long, value_name = "N", value_parser = options::thread_count())]
    threads: Option<u16>,
    #[command(flatten)]
    job: JobArgs,
}

pub fn run(args: Args, started: Instant) -> Outcome {
    args.job.prints_text()?;
    let mut started = Some(started);
    let (board_file, start_file) =
        (Source::new(&args.job.file), args.start.as_deref().map(Source::new));
    if let Some(start_file) = &start_file {
        refuse_two_pipes(&board_file, start_file)?;
    }
    let outcome = args.job.run(Alphabet::Blocks, |input, job| {
        let board = job.source.check(masume::internal::load_board(input))?;
        let start = match &start_file {
            Some(source) => {
                job.check_spares(source)?;
                source.check(Answer::read(&board, source.open()?))?
            }
            None => Answer::unchanged(&board),
        };
        // The time that a person takes to type a board is not the solver's.
        let typed = job.source.is_stdin() && std::io::stdin().is_terminal();
        solve(&args, &start, started.take().filter(|_| !typed).unwrap_or_else(Instant::now), job)
    });
    match &start_file {
        Some(start_file) => outcome.map_err(|failure| or_swapped(failure, &board_file, start_file)),
        None => outcome,
    }
}

fn solve(args: &Args, start: &Answer, started: Instant, job: &mut Job) -> Outcome {
    let (options, template) = match args.iterations {
        Some(iterations) => (SolveOptions::iterations(iterations), "{elapsed}, best {msg}"),
        None => (
            SolveOptions::time(args.time.saturating_sub(started.elapsed())),
            "{wide_bar} {elapsed}, best {msg}",
        ),
    };
    let options =
        args.threads.map_or(options, |threads| options.threads(threads.into())).seed(args.seed);

    let mut progress = Progress::new(args.time.as_millis() as u64, template);
    let solution = interrupt::polled(|| {
        blocks::solve_from(start, &options, |best| {
            progress.set(started.elapsed().as_millis() as u64, best.to_string());
            if interrupt::pressed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    });
    drop(progress);
    job.deliver(
        |output| {
            write!(output, "{}", solution.answer).and_then(|()| output.flush())?;
            say(format_args!("Score = {}", solution.score.total()));
            if solution.optimal {
                say("Optimal");
            }
            Ok(())
        },
        |form, title| Ok(Scene::solution(form, title, &solution)),
    )
}
