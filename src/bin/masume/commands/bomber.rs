//! `masume bomber`

use crate::failure::{Failure, Outcome};
use crate::flags::choice;
use crate::job::{JobArgs, ToArg};
use masume::draw::Scene;
use masume::internal::{Alphabet, read, write};
use masume::{BitGrid, Edge, Form, bomber};

/// Print a Bomberman board after any number of seconds
///
/// The input is `ROWS COLS SECONDS`, then rows of `O` and `.`.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo '3 4 5 .O.. O.O. ....' | masume bomber")]
pub struct Args {
    /// The seconds to play, in place of the size line's
    #[arg(long, value_name = "N", value_parser = crate::options::count)]
    seconds: Option<u64>,
    /// The length of a blast's arms
    #[arg(long, value_name = "K", default_value_t = 1)]
    reach: u64,
    /// What lies beyond the edge
    #[arg(long, default_value = "bounded", value_parser = choice::<Edge>())]
    edge: Edge,
    #[command(flatten)]
    to: ToArg,
    #[command(flatten)]
    pub job: JobArgs,
}

pub fn run(args: Args) -> Outcome {
    let form = args.to.form(&args.job, Form::WRITTEN)?;
    let Args { reach, edge, .. } = args;
    args.job.run(Alphabet::Bombs, |mut input, job| {
        let place = if read::rows(&mut input).is_some() { ":1:1" } else { "" };
        let seconds = args.seconds.or(read::seconds(&input)).ok_or_else(|| {
            let fix = "pass --seconds, or start a text with the line `ROWS COLS SECONDS`";
            Failure::new(format!(
                "{}{place}: the number of seconds is missing; {fix}",
                job.source.name
            ))
        })?;
        let states = read::states(&input);
        // Rows of text hold nothing but a bit for each cell.
        let (bombs, grid) = if let Some(rows) = read::rows(&mut input) {
            (job.source.check(rows.read_bits(states.on as u8))?, None)
        } else {
            let grid = job.source.check(input.into_grid())?;
            let marks = job.source.check(grid.integers())?.marks(None);
            (BitGrid::where_nonzero(marks.view()), Some(grid))
        };
        let later = bomber::after(&bombs, seconds, reach, edge);
        job.deliver(
            |output| match &grid {
                Some(grid) => args.to.fill.write(&states.grid_from(&later, grid), form, output),
                None => write::bits(&later, states, form, output),
            },
            |form, title| Ok(Scene::bomber(form, title, &bombs, seconds, reach, edge)),
        )
    })
}
