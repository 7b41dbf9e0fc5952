//! `masume blocks show`

use super::score::{judge, reject};
use crate::failure::Outcome;
use crate::input::Source;
use crate::output::OutputArg;
use crate::picture::{self, PictureArg};
use masume::blocks::Answer;
use masume::draw::{Scene, terminal};
use masume::text::ReadOptions;
use std::path::PathBuf;

/// Draw a board before and after the fall
///
/// The two groups that score are drawn as `O` and `X`.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  masume blocks gen --size 10 | masume blocks show")]
pub struct Args {
    /// The board. Without it, or with -, standard input
    #[arg(default_value = "-", hide_default_value = true)]
    board: PathBuf,
    /// The answer [default: the board unchanged]
    answer: Option<PathBuf>,
    #[command(flatten)]
    picture: PictureArg,
    #[command(flatten)]
    output: OutputArg,
}

pub fn run(args: Args) -> Outcome {
    let (picture, board) = (args.picture.open()?, Source::new(Some(&args.board)));
    let answer = match &args.answer {
        Some(path) => judge(&args.board, path)?.1.map_err(|fault| reject(path, &fault))?,
        None => Answer::unchanged(&super::read_board(&board, ReadOptions::new())?),
    };
    picture::draw(picture, |form| Ok(Scene::answer(form, &board.name, &answer)))?;
    picture::print(&args.output, |width| terminal::answer(&answer, width))
}
