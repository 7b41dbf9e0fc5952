//! `masume life`

use crate::failure::{Outcome, note};
use crate::job::{Job, JobArgs};
use crate::options::ThreadsArg;
use crate::progress;
use masume::cycle::Cycle;
use masume::draw::{Form, Scene};
use masume::life::Rule;
use masume::read::{self, Input};
use masume::text::{Alphabet, Format, Universe, parse_rule};
use masume::{Edge, write};

/// Run a Life-like automaton
///
/// The input is a grid, an RLE file or a .cells file. Once the pattern repeats, the remaining
/// steps are skipped.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo 'bo$2bo$3o!' | masume life --steps 2 --to text")]
pub struct Args {
    /// The rule, with optional bounds as in B3/S23:T40,30 [default: the file's, or B3/S23]
    #[arg(long, value_parser = parse_rule)]
    rule: Option<(Rule, Option<Universe>)>,
    /// The generations to run
    #[arg(long, value_name = "N", default_value_t = 1)]
    steps: u64,
    /// Print only the step at which the pattern starts to repeat, and its period
    #[arg(long, conflicts_with_all = ["steps", "population", "to", "picture"])]
    cycle: bool,
    /// Print only the number of live cells
    #[arg(long, conflicts_with = "to")]
    population: bool,
    /// The live cell of a grid [default: whichever of #O*1 it holds, or all numbers but 0]
    #[arg(long, value_name = "CHAR", allow_negative_numbers = true)]
    mark: Option<String>,
    /// The result's form [default: a pattern's own, or else text]
    #[arg(long, value_enum, value_name = "FORM")]
    to: Option<FormName>,
    /// What lies beyond the edge [default: bounded for a grid, or else the rule's bounds, or open]
    #[arg(long, value_enum)]
    edge: Option<EdgeName>,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    job: JobArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormName {
    Text,
    Rle,
    Cells,
    Csv,
    Json,
    Npy,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum EdgeName {
    /// Dead cells
    Bounded,
    /// The opposite edge
    Wrap,
    /// A plane that grows as needed, printed cropped
    Open,
}

pub fn print_cycle(Cycle { onset, period }: Cycle, job: &mut Job<'_>) -> Outcome {
    job.output.write(|output| writeln!(output, "Onset = {onset}\nPeriod = {period}"))
}

pub fn run(args: Args) -> Outcome {
    args.threads.apply()?;
    args.job.run(Alphabet::Any, |input, job| run_one(&args, input, job))
}

fn run_one(args: &Args, input: Input<'_>, job: &mut Job<'_>) -> Outcome {
    let mark = args.mark.as_ref().map(|mark| input.value(mark)).transpose()?;
    let form = match args.to {
        None if input.pattern().is_some() => input.form(),
        None | Some(FormName::Text) => read::Form::Text,
        Some(FormName::Rle) => read::Form::Rle,
        Some(FormName::Cells) => read::Form::Cells,
        Some(FormName::Csv) => read::Form::Table,
        Some(FormName::Json) => read::Form::List,
        Some(FormName::Npy) => read::Form::Npy,
    };
    let pattern = job.source.check(input.into_pattern(mark))?;
    job.source.show_notes(pattern.hints());
    let edge = args.edge.map(|edge| match edge {
        EdgeName::Bounded => Some(Edge::Bounded),
        EdgeName::Wrap => Some(Edge::Wrap),
        EdgeName::Open => None,
    });
    let mut life = job.source.check(pattern.start_with(args.rule, edge))?;
    if args.cycle {
        let cycle = life.cycle(progress::steps(None)).map_err(masume::Error::with_limit_advice)?;
        return print_cycle(cycle, job);
    }
    if !args.population {
        args.job.check_form(form)?;
    }

    if life.is_inverted() {
        note(format!(
            "under {} the open plane is alive from the start, so the input marks its dead cells, as in Golly",
            life.rule()
        ));
    }
    let start = job.wants_picture().then(|| life.clone());
    life.advance_watched(args.steps, progress::steps(Some(args.steps)))
        .map_err(masume::Error::with_limit_advice)?;
    if life.is_inverted() {
        note("the whole open plane is alive, so this is the inverse: it marks the dead cells");
    }
    job.deliver(
        |output| {
            let form = match form {
                _ if args.population => return writeln!(output, "{}", life.cells().population()),
                read::Form::Rle => return pattern.write(&life, Format::Rle, output),
                read::Form::Cells => return pattern.write(&life, Format::Cells, output),
                read::Form::Table => write::Form::Csv,
                read::Form::List => write::Form::Json,
                read::Form::Npy => write::Form::Npy,
                _ => write::Form::Text,
            };
            write::bits(&life.cells(), pattern.states(), form, output)
        },
        |form, title| match start {
            Some(start) if form != Form::Png => Scene::life(form, title, &start, args.steps),
            _ => Scene::life(form, title, &life, 0),
        },
    )
}
