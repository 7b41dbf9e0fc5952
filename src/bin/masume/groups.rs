//! `masume groups`

use crate::failure::Outcome;
use crate::job::{JobArgs, ToArg};
use crate::options::{self, Cells, EdgeArg, ThreadsArg};
use masume::draw::Scene;
use masume::groups::{Connectivity, Query};
use masume::text::Alphabet;
use masume::{AnyGrid, Kind, write};

/// Find and measure connected groups
///
/// Each value forms its own groups, which are numbered from 1 in reading order. The table gives
/// each group's value, size, perimeter and bounding box, with rows and columns counted from 0.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo '3 4 aa.b a..b .b.b' | masume groups")]
pub struct Args {
    /// The characters that form groups, or the numbers with commas [default: all but the empty one]
    #[arg(long, value_name = "CHARS", value_parser = options::cells, allow_hyphen_values = true)]
    of: Option<Cells>,
    /// Treat those values as one
    #[arg(long)]
    together: bool,
    /// Whether cells touch by their 4 sides, or by their corners too
    #[arg(long, value_enum, default_value = "4")]
    connect: Connect,
    /// Print only the size of the largest group
    #[arg(long, group = "form", conflicts_with = "to")]
    largest: bool,
    /// Print the grid of group numbers, with 0 outside any group
    #[arg(long, group = "form")]
    labels: bool,
    /// Print everything as JSON
    #[arg(long, group = "form", conflicts_with = "to")]
    json: bool,
    #[command(flatten)]
    edge: EdgeArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    to: ToArg,
    #[command(flatten)]
    job: JobArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Connect {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
}

pub fn run(args: Args) -> Outcome {
    args.threads.apply()?;
    let form =
        if args.largest || args.json { write::Form::Text } else { args.to.checked(&args.job)? };
    args.job.run(Alphabet::Any, |input, job| {
        let mut query = Query::default();
        (query.of, query.together, query.edge) =
            (Cells::of(&args.of, &input)?, args.together, args.edge.get());
        query.connectivity =
            if args.connect == Connect::Four { Connectivity::Four } else { Connectivity::Eight };
        let grid = job.source.check(input.into_grid())?;
        let (groups, kind) = (query.find(&grid)?, grid.kind());
        job.deliver(
            |output| match () {
                () if args.largest => {
                    writeln!(output, "{}", groups.largest().map_or(0, |group| group.size))
                }
                () if args.labels => {
                    write::grid(&AnyGrid::of(Kind::Unsigned, groups.labels()), form, output)
                }
                () if args.json => write::groups_report(&groups, kind, output),
                () => write::groups(&groups, kind, form, output),
            },
            |form, title| Ok(Scene::any_groups(form, title, &groups, kind)),
        )
    })
}
