//! `masume blocks gen`

use crate::failure::{Failure, Outcome};
use crate::output::{Output, OutputArg};
use masume::blocks::{Board, Size};
use std::fs;
use std::ops::Range;
use std::path::PathBuf;

/// Generate boards as the contest did
///
/// A seed gives the same board on every platform and in every release.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  masume blocks gen --seed 7 --size 10")]
pub struct Args {
    /// The seed of a single board
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// A range of seeds, such as 0..100, to write into --dir
    #[arg(long, value_name = "RANGE", value_parser = super::seeds, requires = "dir", conflicts_with = "seed")]
    seeds: Option<Range<u64>>,
    /// Write each board into this folder, as 0000.txt for seed 0
    #[arg(long, conflicts_with = "output")]
    dir: Option<PathBuf>,
    /// Replace files in --dir that hold something else
    #[arg(long, requires = "dir")]
    force: bool,
    /// Rows by columns, such as 16x50, or one number for a square
    #[arg(long, default_value = "50")]
    size: Size,
    #[command(flatten)]
    output: OutputArg,
}

pub fn run(args: Args) -> Outcome {
    let board = |seed| Board::random(seed, args.size);
    let Some(dir) = &args.dir else { return args.output.open_text()?.print(board(args.seed)) };
    let seeds = args.seeds.map_or(args.seed..=args.seed, |seeds| seeds.start..=seeds.end - 1);
    let path = |seed| dir.join(format!("{seed:04}.txt"));
    // Every file is checked before the first is written.
    for seed in seeds.clone().filter(|&seed| !args.force && path(seed).exists()) {
        if !fs::read(path(seed)).is_ok_and(|old| old == board(seed).to_string().as_bytes()) {
            return Err(Failure::new(format!(
                "{} holds something else; name another --dir, or replace it with --force",
                path(seed).display()
            )));
        }
    }
    fs::create_dir_all(dir).map_err(|error| Failure::writing(dir.display(), error))?;
    for seed in seeds {
        Output::create(&path(seed))?.print(board(seed))?;
    }
    Ok(())
}
