//! `masume blocks show`

use super::judge::{judge, refuse_two_pipes, reject, verdict};
use crate::failure::Outcome;
use crate::input::Source;
use crate::output::OutputArg;
use crate::picture::{self, PictureArg};
use masume::blocks::Answer;
use masume::draw::Scene;
use masume::internal::terminal;
use std::path::PathBuf;

/// Draw a board before and after the fall
///
/// The two groups that score are drawn as `O` and `X`. Two answers are drawn side by side after
/// their falls, with `@` and `%` for the blocks that only one of them scores.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  masume blocks gen --size 10 | masume blocks show")]
pub struct Args {
    /// The board. Without it, or with -, standard input
    #[arg(default_value = "-", hide_default_value = true)]
    board: PathBuf,
    /// The answer [default: the board unchanged]
    answer: Option<PathBuf>,
    /// A second answer to compare it with
    other: Option<PathBuf>,
    #[command(flatten)]
    picture: PictureArg,
    #[command(flatten)]
    output: OutputArg,
}

pub fn run(args: Args) -> Outcome {
    let mut output = args.output.open_text()?;
    let paths = [Some(&args.board), args.answer.as_ref(), args.other.as_ref()];
    let inputs = Vec::from_iter(paths.into_iter().flatten().map(|path| Source::new(path)));
    let mut picture = args.picture.open(&output, &inputs)?;
    let board = &inputs[0];
    let answer = match inputs.get(1) {
        Some(source) => judge(board, source)?.1.map_err(|error| reject(source, &error))?,
        None => Answer::unchanged(&super::read_board(board)?),
    };
    let read_other = |source| {
        for earlier in &inputs[..2] {
            refuse_two_pipes(earlier, source)?;
        }
        verdict(&answer.board(), source, source.open()?)?.map_err(|error| reject(source, &error))
    };
    let other = inputs.get(2).map(read_other).transpose()?;
    let drawing = |width| match &other {
        Some(other) => terminal::comparison([&answer, other], width),
        None => terminal::answer(&answer, width),
    };
    let scene = |form| match &other {
        Some(other) => Scene::comparison(form, &board.name, [&answer, other]),
        None => Ok(Scene::answer(form, &board.name, &answer)),
    };
    let written = output.write_all(|output| picture::print(&args.output, drawing, output));
    if let Some(picture) = &mut picture {
        picture.draw(scene);
    }
    picture::finish(output, written, picture)
}
