//! `masume fall`

use crate::failure::Outcome;
use crate::flags::Flags;
use crate::job::{JobArgs, NUMBER, ToArg};
use crate::options::ThreadsArg;
use crate::progress::Steps;
use masume::Form;
use masume::draw::Scene;
use masume::fall::{Fall, Landed};
use masume::internal::Alphabet;
use std::io::Write;

/// Let blocks fall
///
/// Every cell that is neither empty nor fixed falls, in order, onto the edge, a fixed cell or a
/// block that has landed. Once the grid repeats, the remaining rounds are skipped.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo '3 3 ab. .-c ...' | masume fall")]
pub struct Args {
    #[command(flatten)]
    fall: Flags<Fall>,
    /// The rounds of those directions
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = crate::options::count)]
    repeat: u64,
    /// Prints only the round at which the grid starts to repeat, and its period
    #[arg(long, conflicts_with_all = ["repeat", "to", "picture"])]
    cycle: bool,
    /// Prints only how many times groups vanished
    #[arg(long, requires = "clear", conflicts_with_all = ["cycle", "to"])]
    chain: bool,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    to: ToArg,
    #[command(flatten)]
    pub job: JobArgs,
}

pub fn run(mut args: Args) -> Outcome {
    args.threads.apply();
    if args.cycle {
        args.job.prints_text()?;
    } else if args.chain {
        args.job.prints_one_line(NUMBER)?;
    }
    let form = args.to.form(&args.job, Form::WRITTEN)?;
    args.job.run(Alphabet::Any, |mut input, job| {
        let fall = args.fall.build(Some(&mut input))?;
        let grid = job.source.check(input.into_grid())?;
        let watched = |bar| fall.clone().watch(job.watcher_with(bar));
        if args.cycle {
            let cycle = watched(Steps::search(None)).find_cycle(grid)?;
            return job.print_cycle(cycle);
        }
        let print = |end: &Landed, output: &mut dyn Write| {
            if args.chain {
                writeln!(output, "{}", end.chain)
            } else {
                args.to.fill.write(&end.grid, form, output)
            }
        };
        // Only a picture needs the grid as it was.
        if !job.wants_picture() {
            let end = watched(Steps::up_to(args.repeat)).rounds(grid, args.repeat)?;
            return job.output.write(|output| print(&end, output));
        }
        let end = watched(Steps::up_to(args.repeat)).rounds(grid.borrowed(), args.repeat)?;
        job.deliver(
            |output| print(&end, output),
            |form, title| Scene::fall(form, title, [&grid, &end.grid], &fall, args.repeat),
        )
    })
}
