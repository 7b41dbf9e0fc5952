//! `masume life`

use crate::failure::{Failure, Outcome, note};
use crate::flags::{Flags, names_of};
use crate::job::{FillArg, JSON, Job, JobArgs, NUMBER};
use crate::options::{self, ThreadsArg};
use crate::progress::Steps;
use masume::Form;
use masume::cycle::Cycle;
use masume::draw::{self, Scene};
use masume::internal::Alphabet;
use masume::internal::write::{PATTERN_FORMS, Writer};
use masume::life::{Automaton, Motion, Options};
use masume::read::Input;
use std::path::PathBuf;

/// Run Life, or another cellular automaton
///
/// The input is a grid, or a pattern as RLE, macrocell, .cells, Life 1.05, Life 1.06 or MCell.
/// Whatever repeats in time or space is computed only once.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo 'bo$2bo$3o!' | masume life --steps 2 --to text")]
pub struct Args {
    #[command(flatten)]
    options: Flags<Options>,
    /// Where .rule files are, after the pattern's folder [default: $MASUME_RULES, then Golly's]
    #[arg(long, value_name = "DIR")]
    rules: Option<PathBuf>,
    /// The generations to run, such as 100, 1e18 or 2^60. With --cycle, the most to try [default: 1]
    #[arg(long, value_name = "N", value_parser = options::count)]
    steps: Option<u64>,
    /// Prints only the step at which the pattern starts to repeat, and its period
    #[arg(long, conflicts_with_all = ["population", "to", "picture", "position"])]
    cycle: bool,
    /// Prints only the number of live cells
    #[arg(long, conflicts_with_all = ["to", "position"])]
    population: bool,
    /// Prints only the generation, population and box as JSON, or with --cycle how far it moves
    #[arg(long, conflicts_with_all = ["population", "to", "position"])]
    json: bool,
    /// Keeps the pattern's place and generation in the output
    #[arg(long)]
    position: bool,
    /// The result's form [default: by the extension of -o, or a pattern's own or RLE, or else text]
    #[arg(long, value_name = "FORM", value_parser = names_of(PATTERN_FORMS), ignore_case = true)]
    to: Option<String>,
    #[command(flatten)]
    fill: FillArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    pub job: JobArgs,
}

pub fn run(mut args: Args) -> Outcome {
    args.threads.apply();
    if let Some(folder) = args.rules.as_ref().filter(|folder| !folder.is_dir()) {
        return Err(Failure::new(format!(
            "--rules needs a folder, and {} is not one",
            folder.display()
        )));
    }
    if args.cycle {
        args.json |= args.job.output.form(None, JSON)? == Some(Form::List);
    }
    if args.json {
        args.job.prints_one_line(JSON)?;
    } else if args.population {
        args.job.prints_one_line(NUMBER)?;
    }
    let asked = args.job.output.form(args.to.as_deref(), PATTERN_FORMS)?;
    args.job.run(Alphabet::Any, |input, job| run_one(&args, asked, input, job))
}

fn run_one(args: &Args, asked: Option<Form>, mut input: Input<'_>, job: &mut Job) -> Outcome {
    let mut options = args.options.build(Some(&mut input))?.watch(job.watcher());
    // The workbench reads no file that a page names.
    if args.job.served.is_none() {
        options.look_for_rules(Some(&args.job.file), args.rules.as_deref());
    }
    let form = asked.unwrap_or(match input.form() {
        own if args.position && own != Form::Macrocell => Form::Rle,
        own if own.is_pattern() => own,
        _ => Form::Text,
    });
    let automaton = job.source.check(input.start(&options))?;
    if args.cycle {
        let bar = Steps::search(Some("--steps sets a limit"));
        let motion = automaton.watch(job.watcher_with(bar)).find_cycle(args.steps)?;
        return print_motion(motion, args.json, job);
    }
    let form = automaton.written_form(form);
    if asked.is_some_and(|asked| asked != form) {
        return Err(Failure::new("the form `cells` holds only two states; write rle or mc"));
    }
    let steps = args.steps.unwrap_or(1);
    if !args.population && !args.json {
        args.job.check_form(form)?;
    }

    if automaton.is_inverted() {
        note(format!(
            "under {} the open plane is alive from the start, so the input marks its dead cells, as in Golly",
            automaton.rule()
        ));
    }
    let start = job.wants_picture().then(|| automaton.clone());
    let mut automaton = automaton.watch(job.watcher_with(Steps::up_to(steps)));
    automaton.advance(steps)?;
    // This drops the bar, which clears it before anything is printed.
    let automaton = automaton.watch(job.watcher());
    if automaton.is_inverted() {
        note("the whole open plane is alive, so this is the inverse: it marks the dead cells");
    }
    let print: Writer<'_> = if args.population || args.json {
        let line = if args.json { report(&automaton) } else { automaton.population().to_string() };
        Box::new(move |output| writeln!(output, "{line}"))
    } else if args.fill.is_given() && !form.is_pattern() && !args.position {
        let grid = automaton.grid()?;
        Box::new(move |output| args.fill.write(&grid, form, output))
    } else {
        automaton.writer(form, args.position)?
    };
    job.deliver(print, |form, title| match start {
        Some(start) if form != draw::Form::Png => Scene::generations(form, title, &start, steps),
        _ => Scene::generations(form, title, &automaton, 0),
    })
}

/// JSON by hand, since its numbers may be past those that serde takes.
fn report(automaton: &Automaton) -> String {
    let area = automaton.extent().map_or("null".into(), |area| {
        let (bottom, right) = (area.top + area.rows as i128 - 1, area.left + area.cols as i128 - 1);
        format!(r#"{{"top":{},"left":{},"bottom":{bottom},"right":{right}}}"#, area.top, area.left)
    });
    format!(
        r#"{{"generation":{},"population":{},"box":{area},"rule":{},"inverted":{}}}"#,
        automaton.generation(),
        automaton.population(),
        serde_json::Value::from(automaton.rule()),
        automaton.is_inverted(),
    )
}

fn print_motion(motion: Motion, json: bool, job: &mut Job) -> Outcome {
    let Motion { cycle: Cycle { onset, period }, down, right, .. } = motion;
    if json {
        let line =
            format!(r#"{{"onset":{onset},"period":{period},"down":{down},"right":{right}}}"#);
        return job.output.write(|output| writeln!(output, "{line}"));
    }
    if (down, right) != (0, 0) {
        let way = |by: i128, ways: [&str; 2]| format!("{} {}", by.abs(), ways[usize::from(by < 0)]);
        let (down, right) = (way(down, ["down", "up"]), way(right, ["right", "left"]));
        note(format!("each period moves it {down} and {right}"));
    }
    job.print_cycle(motion.cycle)
}
