//! `masume show`

use crate::failure::{Failure, Outcome};
use crate::job::JobArgs;
use crate::picture;
use masume::Form;
use masume::draw::Scene;
use masume::internal::{Alphabet, read, terminal};

/// Draw any grid or Life pattern
#[derive(clap::Args)]
#[command(after_help = "Example:\n  masume blocks gen --size 10 | masume show")]
pub struct Args {
    #[command(flatten)]
    job: JobArgs,
}

pub fn run(args: Args) -> Outcome {
    if args.job.output.form(None, &[Form::Text]).is_err() {
        return Err(Failure::new("show writes text to -o; give --picture the name of a picture"));
    }
    args.job.run(Alphabet::Any, |input, job| {
        let grid = job.source.check(match read::pattern(&input) {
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
