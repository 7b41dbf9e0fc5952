//! `masume fall`

use crate::failure::Outcome;
use crate::input::InputArgs;
use crate::life::print_cycle;
use crate::options::{self, Cells, ThreadsArg};
use crate::output::OutputArg;
use crate::picture::{self, PictureArg};
use crate::progress;
use masume::Grid;
use masume::draw::Scene;
use masume::fall::{Direction, Gravity};
use masume::text::Alphabet;

/// Let blocks fall
///
/// Every cell that is neither empty nor fixed falls, in order, onto the edge, a fixed cell or a
/// block that has landed. Once the grid repeats, the remaining rounds are skipped.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo '3 3 ab. .-c ...' | masume fall")]
pub struct Args {
    /// The direction, or several with commas
    #[arg(long, value_enum, value_delimiter = ',', default_value = "down")]
    toward: Vec<DirectionName>,
    /// The rounds of those directions
    #[arg(long, value_name = "N", default_value_t = 1)]
    repeat: u64,
    /// Print only the round at which the grid starts to repeat, and its period
    #[arg(long, conflicts_with_all = ["repeat", "picture"])]
    cycle: bool,
    /// The empty characters. A block leaves the first behind
    #[arg(long, value_name = "CHARS", value_parser = options::cells, default_value = ".", allow_hyphen_values = true)]
    empty: Cells,
    /// The characters that never move [default: -]
    #[arg(long, value_name = "CHARS", value_parser = options::cells_or_none, allow_hyphen_values = true)]
    fixed: Option<Cells>,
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
enum DirectionName {
    Down,
    Up,
    Left,
    Right,
}

pub fn run(args: Args) -> Outcome {
    args.threads.apply()?;
    // The default gives way to an explicit `--empty -`.
    let usual: &[u8] = if args.empty.0.contains(&b'-') { b"" } else { b"-" };
    let gravity = Gravity::new(&args.empty.0, args.fixed.as_ref().map_or(usual, |fixed| &fixed.0))?;
    let direction = |name: &DirectionName| match name {
        DirectionName::Down => Direction::Down,
        DirectionName::Up => Direction::Up,
        DirectionName::Left => Direction::Left,
        DirectionName::Right => Direction::Right,
    };
    let directions: Vec<Direction> = args.toward.iter().map(direction).collect();
    let (output, picture) = (args.output.open()?, args.picture.open()?);
    let mut grid = args.input.grid(Alphabet::Any)?;
    if args.cycle {
        return print_cycle(gravity.cycle(&grid, &directions, progress::steps(None))?, output);
    }
    let start = if picture.is_some() { grid.clone() } else { Grid::default() };
    gravity.repeat(&mut grid, &directions, args.repeat, progress::steps(Some(args.repeat)))?;
    let title = args.input.source().name;
    picture::draw(picture, |form| {
        Ok(Scene::fall(form, &title, [&start, &grid], &gravity, &directions, args.repeat))
    })?;
    output.print(grid)
}
