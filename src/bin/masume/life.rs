//! `masume life`

use crate::failure::{Outcome, note};
use crate::input::InputArgs;
use crate::options::{self, ThreadsArg};
use crate::output::{Output, OutputArg};
use crate::picture::{self, PictureArg};
use crate::progress;
use masume::Edge;
use masume::cycle::Cycle;
use masume::draw::{Form, Scene};
use masume::life::Rule;
use masume::text::{Alphabet, Format, Pattern, Universe, parse_rule};

/// Run a Life-like automaton
///
/// The input is a text grid, an RLE file or a .cells file. Once the pattern repeats, the remaining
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
    /// The live character of a text grid [default: whichever of #O*1 it holds]
    #[arg(long, value_name = "CHAR", value_parser = options::cell)]
    mark: Option<u8>,
    /// The input's form [default: detected]
    #[arg(long, value_enum, value_name = "FORM")]
    from: Option<FormatName>,
    /// The output's form [default: the input's]
    #[arg(long, value_enum, value_name = "FORM")]
    to: Option<FormatName>,
    /// What lies beyond the edge [default: bounded for a text grid, or else the rule's bounds, or open]
    #[arg(long, value_enum)]
    edge: Option<EdgeName>,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    picture: PictureArg,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    Text,
    Rle,
    Cells,
}

impl From<FormatName> for Format {
    fn from(name: FormatName) -> Format {
        match name {
            FormatName::Text => Format::Text,
            FormatName::Rle => Format::Rle,
            FormatName::Cells => Format::Cells,
        }
    }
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

impl Args {
    /// The universe that the flags ask for. --edge keeps the size that --rule gives.
    fn universe(&self) -> Option<Universe> {
        let bounds = self.rule.and_then(|(_, bounds)| bounds);
        match self.edge {
            None => bounds,
            Some(EdgeName::Open) => Some(Universe::Open),
            Some(EdgeName::Bounded) => Some(Universe::finite(Edge::Bounded, bounds)),
            Some(EdgeName::Wrap) => Some(Universe::finite(Edge::Wrap, bounds)),
        }
    }
}

/// The form that a file's name promises.
pub fn format_by_name(input: &InputArgs) -> Option<Format> {
    match input.file.as_ref()?.extension()?.to_ascii_lowercase().to_str()? {
        "rle" => Some(Format::Rle),
        "cells" => Some(Format::Cells),
        _ => None,
    }
}

pub fn print_cycle(Cycle { onset, period }: Cycle, output: Output) -> Outcome {
    output.print(format_args!("Onset = {onset}\nPeriod = {period}\n"))
}

pub fn run(args: Args) -> Outcome {
    args.threads.apply()?;
    let (mut output, source) = (args.output.open()?, args.input.source());
    let picture = args.picture.open()?;
    let format = args.from.map(Format::from).or_else(|| format_by_name(&args.input));
    let options = args.input.flags.options(Alphabet::Any);
    let pattern = source.check(Pattern::read(source.open()?, format, args.mark, &options))?;
    source.show_notes(pattern.notes());
    let mut life = source.check(pattern.start(args.rule.map(|(rule, _)| rule), args.universe()))?;
    if args.cycle {
        return print_cycle(life.cycle(progress::steps(None))?, output);
    }

    if life.is_inverted() {
        note(format!(
            "under {} the open plane is alive from the start, so the input marks its dead cells, as in Golly",
            life.rule()
        ));
    }
    let start = picture.is_some().then(|| life.clone());
    life.advance_watched(args.steps, progress::steps(Some(args.steps)))?;
    picture::draw(picture, |form| match start {
        Some(start) if form != Form::Png => Scene::life(form, &source.name, &start, args.steps),
        _ => Scene::life(form, &source.name, &life, 0),
    })?;
    if life.is_inverted() {
        note("the whole open plane is alive, so this is the inverse: it marks the dead cells");
    }
    if args.population {
        return output.print(format_args!("{}\n", life.cells().population()));
    }
    pattern.write(&life, args.to.map_or(pattern.format(), Format::from), &mut output)?;
    output.finish()
}
