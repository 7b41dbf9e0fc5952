//! `masume distance`

use crate::failure::{Failure, Outcome, note};
use crate::flags::Flags;
use crate::job::{Job, JobArgs, NUMBER, ToArg};
use crate::options::ThreadsArg;
use clap::ArgGroup;
use masume::distance::{Cost, Query};
use masume::draw::Scene;
use masume::internal::distance::{
    CEILING, Found, Wanted, check, check_is_no_place, marked, search,
};
use masume::internal::{Alphabet, search_scene, write};
use masume::read::Input;
use masume::{AnyGrid, Form, Grid, Kind};
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

/// Measure the distance from the nearest start to every cell
///
/// Walls, and cells that cannot be reached, get -1, or inf where distances are fractions. With a goal, only its distance is printed. Rows and columns are counted from 0.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  echo '3 4 S.#. #.#G #...' | masume distance --start S --goal G --path",
    group = ArgGroup::new("starts").args(["start", "start_at", "start_xy", "inside"]).required(true).multiple(true),
    group = ArgGroup::new("goals").args(["goal", "goal_at", "goal_xy"]).multiple(true),
    group = ArgGroup::new("of_every_cell").conflicts_with("goals"),
)]
pub struct Args {
    #[command(flatten)]
    query: Flags<Query>,
    /// A second grid, which holds each cell's cost
    #[arg(long, value_name = "FILE", conflicts_with_all = ["cost", "each"])]
    cost_file: Option<PathBuf>,
    /// Prints the grid, with one shortest way to a goal marked *
    #[arg(long, requires = "goals", conflicts_with = "fill")]
    path: bool,
    /// Prints only the largest distance
    #[arg(long, group = "of_every_cell", conflicts_with = "to")]
    farthest: bool,
    /// With --farthest, prints -1 unless every open cell is reached
    #[arg(long, requires = "farthest")]
    all: bool,
    /// Prints only how many cells are reached, the starts among them
    #[arg(long, group = "of_every_cell", conflicts_with = "to")]
    reached: bool,
    /// Prints the grid, with the value of its nearest start in each cell that is reached
    #[arg(long, group = "of_every_cell")]
    nearest: bool,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    to: ToArg,
    #[command(flatten)]
    pub job: JobArgs,
}

pub fn run(mut args: Args) -> Outcome {
    args.threads.apply();
    let form = if matches!(args.wanted(), Wanted::NearestGoal | Wanted::Coverage) {
        args.job.prints_one_line(NUMBER)?;
        args.to.form(&args.job, NUMBER)?
    } else {
        args.to.form(&args.job, Form::WRITTEN)?
    };
    args.job.ceiling = Some(CEILING);
    args.job.run(Alphabet::Any, |input, job| run_one(&args, form, input, job))
}

impl Args {
    fn wanted(&self) -> Wanted {
        if self.path {
            Wanted::Path
        } else if self.nearest {
            Wanted::NearestStarts
        } else if self.farthest || self.reached {
            Wanted::Coverage
        } else if ["goal", "goal_at", "goal_xy"].iter().any(|name| self.query.has(name)) {
            Wanted::NearestGoal
        } else {
            Wanted::Distances
        }
    }
}

fn run_one(args: &Args, form: Form, mut input: Input<'_>, job: &mut Job) -> Outcome {
    let wanted = args.wanted();
    let mut query = args.query.build(Some(&mut input))?.watch(job.watcher());
    if let Some(path) = &args.cost_file {
        query = query.cost(Cost::Grid(Arc::new(args.job.read_second(path, job)?.1)));
    }
    let grid = job.source.check(input.into_grid())?;
    job.source.check(check(&query, wanted))?;
    for (name, other, instead) in [("start", "goal", "start-at"), ("goal", "start", "goal-at")] {
        for text in args.query.texts(name) {
            let checked = check_is_no_place(text, args.query.texts(other), instead, &grid);
            checked.map_err(|error| Failure::from(error).about(&format!("--{name}")))?;
        }
    }
    let searched = if job.wants_picture() && !args.nearest { Wanted::Everything } else { wanted };
    let found = job.source.check(search(&query, &grid, searched))?;
    if let Some(nearest) = found.nearest_starts.as_ref().filter(|_| args.nearest) {
        let scene = |form, title: &str| Ok(Scene::grid(form, title, nearest));
        return job.deliver(|output| args.to.fill.write(nearest, form, output), scene);
    }
    if args.path && found.path.is_empty() {
        note("no way leads to a goal, so nothing is marked");
    }
    if args.farthest
        && !args.all
        && let Some(unreached) = found.coverage.note()
    {
        note(unreached);
    }
    let number = |length| match found.shown(length) {
        word if word == "inf" && form == Form::List => "null".into(),
        number => number,
    };
    let print = |output: &mut dyn Write| match wanted {
        Wanted::Coverage if args.reached => writeln!(output, "{}", found.coverage.reached),
        Wanted::Coverage if args.all => {
            writeln!(output, "{}", number(found.coverage.farthest_of_all()))
        }
        Wanted::Coverage => writeln!(output, "{}", number(found.coverage.farthest)),
        Wanted::NearestGoal => writeln!(output, "{}", number(found.nearest_goal)),
        Wanted::Path => write_path(&grid, &query, &found, form, output),
        _ if args.to.fill.is_given() => {
            args.to.fill.write(&found.lengths.to_grid(&grid, form == Form::Tiff), form, output)
        }
        _ => found.lengths.write(&grid, form, output),
    };
    job.deliver(print, |form, title| search_scene(form, title, &grid, &query, &found))
}

fn write_path(
    grid: &AnyGrid<'_>,
    query: &Query,
    found: &Found,
    form: Form,
    output: &mut dyn Write,
) -> std::io::Result<()> {
    let path = &found.path;
    if form.is_image() {
        let mut on_path = Grid::from_fn(grid.rows(), grid.cols(), |_, _| 0u8);
        for &place in path {
            on_path[place] = 1;
        }
        return AnyGrid::of(Kind::Unsigned, on_path).like(grid).write(form, output);
    }
    // Among numbers, only text can hold a star.
    if form == Form::Text || grid.kind() == Kind::Characters {
        return write::starred(grid, marked(query, grid, path), form, output);
    }
    AnyGrid::of(Kind::Unsigned, found.places(grid)).write(form, output)
}
