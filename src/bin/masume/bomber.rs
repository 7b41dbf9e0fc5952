//! `masume bomber`

use crate::failure::{Failure, Outcome};
use crate::input::InputArgs;
use crate::options::EdgeArg;
use crate::output::OutputArg;
use crate::picture::{self, PictureArg};
use masume::bomber;
use masume::draw::Scene;
use masume::text::Alphabet;

/// Print a Bomberman board after any number of seconds
///
/// The input is `ROWS COLS SECONDS`, then rows of `O` and `.`.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo '3 4 5 .O.. O.O. ....' | masume bomber")]
pub struct Args {
    /// The seconds to play, in place of the size line's
    #[arg(long, value_name = "N")]
    seconds: Option<u64>,
    /// The length of a blast's arms
    #[arg(long, value_name = "K", default_value_t = 1)]
    reach: u64,
    #[command(flatten)]
    edge: EdgeArg,
    #[command(flatten)]
    picture: PictureArg,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args) -> Outcome {
    let (mut output, picture) = (args.output.open()?, args.picture.open()?);
    let (source, reader) = (args.input.source(), args.input.reader(Alphabet::Bombs)?);
    let seconds = args.seconds.or(reader.seconds()).ok_or_else(|| {
        let fix = "start with the line `ROWS COLS SECONDS`, or pass --seconds";
        Failure::new(format!("{}:1:1: the number of seconds is missing; {fix}", source.name))
    })?;
    let bombs = source.check(reader.into_bits(b'O'))?;
    let (reach, edge) = (args.reach, args.edge.get());
    picture::draw(picture, |form| {
        Ok(Scene::bomber(form, &source.name, &bombs, seconds, reach, edge))
    })?;
    bomber::after(&bombs, seconds, reach, edge).write_text(b'.', b'O', &mut output)?;
    output.finish()
}
