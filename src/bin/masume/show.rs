//! `masume show`

use crate::failure::Outcome;
use crate::job::JobArgs;
use crate::picture;
use masume::draw::Scene;
use masume::internal::{Alphabet, terminal};

/// Draw any grid or Life pattern
#[derive(clap::Args)]
#[command(after_help = "Example:\n  masume blocks gen --size 10 | masume show")]
pub struct Args {
    #[command(flatten)]
    job: JobArgs,
}

pub fn run(args: Args) -> Outcome {
    args.job.prints_text()?;
    args.job.run(Alphabet::Any, |input, job| {
        let grid = job.source.check(match input.pattern() {
            // A pattern is drawn within its bounds. Its rule may be one that masume lacks.
            Some(pattern) => pattern.within_bounds(),
            None => input.into_grid(),
        })?;
        job.deliver(
            |output| picture::print(&args.job.output, |width| terminal::grid(&grid, width), output),
            |form, title| Ok(Scene::grid(form, title, &grid)),
        )
    })
}
