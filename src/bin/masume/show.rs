//! `masume show`

use crate::failure::Outcome;
use crate::input::InputArgs;
use crate::output::OutputArg;
use crate::picture::{self, PictureArg};
use masume::draw::{Scene, terminal};
use masume::text::{Alphabet, Format, Pattern, Reader};
use std::io::Read;

/// Draw any grid or Life pattern
#[derive(clap::Args)]
#[command(after_help = "Example:\n  masume blocks gen --size 10 | masume show")]
pub struct Args {
    #[command(flatten)]
    picture: PictureArg,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args) -> Outcome {
    let (picture, source) = (args.picture.open()?, args.input.source());
    let options = args.input.flags.options(Alphabet::Any);
    let (mut rest, mut start) = (source.open()?, Vec::new());
    source.check(rest.by_ref().take(1 << 16).read_to_end(&mut start).map_err(Into::into))?;
    let text = start.chain(rest);
    let grid = match crate::life::format_by_name(&args.input)
        .unwrap_or_else(|| Format::detect(&start))
    {
        Format::Text => {
            let reader = source.check(Reader::new(text, &options))?;
            source.show_notes(reader.notes());
            source.check(reader.into_grid())?
        }
        format => {
            let pattern = source.check(Pattern::read(text, Some(format), None, &options))?;
            source.show_notes(pattern.notes());
            // Drawing needs no rule, so the file's may be one that masume lacks.
            source.check(pattern.start(Some(Default::default()), None))?.cells().to_grid(b'.', b'O')
        }
    };
    picture::draw(picture, |form| Ok(Scene::grid(form, &source.name, &grid)))?;
    picture::print(&args.output, |width| terminal::grid(&grid, width))
}
