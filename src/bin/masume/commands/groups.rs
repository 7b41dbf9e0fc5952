//! `masume groups`

use crate::failure::{Failure, Outcome};
use crate::flags::{Flags, choice};
use crate::job::{JSON, Job, JobArgs, NUMBER, ToArg};
use crate::options::ThreadsArg;
use masume::Form;
use masume::draw::Scene;
use masume::groups::{Labelling, Measure, Measures, Query};
use masume::internal::{Alphabet, write};
use masume::read::Input;
use std::io::Write;
use std::path::PathBuf;

/// Find and measure connected groups
///
/// Each value forms its own groups. Filters come first, and the groups that remain are numbered
/// from 1 in reading order. The table gives each group's value, size, perimeter and bounding box,
/// with rows and columns counted from 0. --count, --largest, --sizes and --total combine, and
/// print in that order.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo '3 4 aa.b a..b .b.b' | masume groups --min-size 2", group = clap::ArgGroup::new("numbers").multiple(true).conflicts_with("form"))]
pub struct Args {
    #[command(flatten)]
    query: Flags<Query>,
    /// Prints only the number of groups
    #[arg(long, group = "numbers", conflicts_with = "to")]
    count: bool,
    /// Prints only the size of the largest group
    #[arg(long, group = "numbers", conflicts_with = "to")]
    largest: bool,
    /// Prints only their sizes, from the largest down
    #[arg(long, group = "numbers")]
    sizes: bool,
    /// Prints only the sum over the groups of a column, or of a product such as 'size*perimeter'
    #[arg(long, value_name = "COLUMNS", group = "numbers", conflicts_with = "to")]
    total: Option<String>,
    /// Prints the grid of group numbers, with 0 outside any group
    #[arg(long, group = "form")]
    labels: bool,
    /// Prints the grid with only those groups left
    #[arg(long, group = "form")]
    grid: bool,
    /// Prints everything as JSON
    #[arg(long, group = "form", conflicts_with_all = ["to", "fill"])]
    json: bool,
    /// Further columns for the table, with commas
    #[arg(long, value_parser = choice::<Measure>(), value_delimiter = ',', conflicts_with_all = NO_TABLE)]
    measure: Vec<Measure>,
    /// A second grid, whose sum, mean, min and max over each group join the table
    #[arg(long, value_name = "FILE", conflicts_with_all = NO_TABLE, conflicts_with = "each")]
    values: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    to: ToArg,
    #[command(flatten)]
    pub job: JobArgs,
}

const NO_TABLE: [&str; 2] = ["labels", "grid"];

pub fn run(mut args: Args) -> Outcome {
    args.threads.apply();
    let adds_columns = !args.measure.is_empty() || args.values.is_some();
    if adds_columns && args.wants_numbers() && args.total.is_none() {
        return Err(Failure::new(
            "--measure and --values cannot be used with --count, --largest or --sizes, unless --total reads their columns",
        ));
    }
    let lone_numbers =
        u8::from(args.count) + u8::from(args.largest) + u8::from(args.total.is_some());
    let mut form = Form::Text;
    if args.json {
        args.job.prints_one_line(JSON)?;
    } else if lone_numbers == 1 && !args.sizes {
        args.job.prints_one_line(NUMBER)?;
    } else if lone_numbers > 0 {
        args.job.output.form(None, &[Form::Text, Form::Table])?;
    } else {
        form = args.to.form(&args.job, Form::WRITTEN)?;
    }
    if form.is_image() && !args.labels && !args.grid {
        return Err(Failure::new(
            "an image holds a grid; add --labels or --grid, or choose another form",
        ));
    }
    args.job.run(Alphabet::Any, |input, job| run_one(&args, form, input, job))
}

impl Args {
    fn wants_numbers(&self) -> bool {
        self.count || self.largest || self.sizes || self.total.is_some()
    }

    /// The answers to `--count`, `--largest` and `--sizes`.
    fn numbers(&self, labelling: &Labelling) -> Vec<u64> {
        let mut numbers = if self.sizes { labelling.sizes_descending() } else { Vec::new() };
        let count = self.count.then(|| labelling.count() as u64);
        let largest = self.largest.then(|| labelling.sizes().into_iter().max().unwrap_or(0));
        numbers.splice(..0, count.into_iter().chain(largest));
        numbers
    }

    fn measures(&self, labelling: &Labelling, job: &Job) -> Outcome<Measures> {
        let Some(path) = &self.values else { return Ok(labelling.measures(&self.measure, None)?) };
        let (source, values) = self.job.read_second(path, job)?;
        source.check(labelling.measures(&self.measure, Some(&values)))
    }
}

fn run_one(args: &Args, form: Form, mut input: Input<'_>, job: &mut Job) -> Outcome {
    let unwatched = args.query.build(Some(&mut input))?;
    let query = unwatched.clone().watch(job.watcher());
    let grid = job.source.check(input.into_grid())?;
    let kind = grid.kind();
    let scene = |form, title: &str| Ok(Scene::groups(form, title, &unwatched.find(&grid)?, kind));
    if args.wants_numbers() && args.total.is_none() {
        let numbers = args.numbers(&query.label(&grid)?);
        return job.deliver(|output| write::list(&numbers, form, output), scene);
    }
    if args.labels || args.grid {
        let result = if args.labels { query.label(&grid)?.to_grid() } else { query.keep(&grid)? };
        return job.deliver(|output| args.to.fill.write(&result, form, output), scene);
    }
    let groups = query.find(&grid)?;
    let measures = args.measures(groups.labelling(), job)?;
    let total =
        args.total.as_ref().map(|product| groups.total(product, &measures, kind)).transpose()?;
    let print = |output: &mut dyn Write| match total {
        Some(total) => {
            write::list(&args.numbers(groups.labelling()), form, &mut *output)?;
            writeln!(output, "{total}")
        }
        None if args.json => write::groups_report(&groups, &measures, kind, output),
        None => groups.write(&measures, kind, form, output),
    };
    job.deliver(print, |form, title| Ok(Scene::groups(form, title, &groups, kind)))
}
