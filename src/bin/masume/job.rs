//! What the commands on grids share: open the outputs, read, work, deliver the result, and draw.

use crate::failure::{Failure, Outcome, note};
use crate::flags::names_of;
use crate::input::{ReadFlags, Source};
use crate::output::{Output, OutputArg};
use crate::picture::{self, Picture, PictureArg};
use crate::progress::Steps;
use crate::served::Served;
use masume::cycle::Cycle;
use masume::draw::{self, Scene};
use masume::internal::read::{lower_to, with_alphabet};
use masume::internal::{Alphabet, Ceiling};
use masume::read::Input;
use masume::{AnyGrid, ErrorKind, Form, Hint, Watcher};
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(clap::Args)]
pub struct JobArgs {
    #[command(flatten)]
    picture: PictureArg,
    #[command(flatten)]
    pub output: OutputArg,
    /// The grid, in any form. Without it, or with -, standard input
    #[arg(default_value = "-", hide_default_value = true)]
    pub file: PathBuf,
    #[command(flatten)]
    flags: ReadFlags,
    /// Where a page's request stands in for the files and the terminal.
    #[arg(skip)]
    pub served: Option<Arc<Served>>,
    #[arg(skip)]
    pub adds_up_cells: bool,
    /// The operation's own limit on cells, if it has one.
    #[arg(skip)]
    pub ceiling: Option<Ceiling>,
    /// Whether each grid's result is a single line.
    #[arg(skip)]
    is_one_line: bool,
}

#[derive(clap::Args)]
pub struct ToArg {
    /// The result's form [default: by the extension of -o, or else text]
    #[arg(long, value_name = "FORM", value_parser = names_of(Form::WRITTEN), ignore_case = true)]
    to: Option<String>,
    #[command(flatten)]
    pub fill: FillArg,
}

#[derive(clap::Args)]
pub struct FillArg {
    /// Writes this number for each missing cell
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    fill: Option<f64>,
}

impl ToArg {
    /// The form of a result that may be any of those that are `possible`.
    pub fn form(&self, job: &JobArgs, possible: &[Form]) -> Outcome<Form> {
        let form = job.output.form(self.to.as_deref(), possible)?.unwrap_or(Form::Text);
        job.check_form(form)?;
        Ok(form)
    }
}

impl FillArg {
    pub fn is_given(&self) -> bool {
        self.fill.is_some()
    }

    /// Writes a result that is a grid.
    pub fn write(&self, grid: &AnyGrid<'_>, form: Form, output: &mut dyn Write) -> io::Result<()> {
        match self.fill {
            Some(number) => grid.filled(number).map_err(io::Error::other)?.write(form, output),
            None => grid.write(form, output),
        }
    }
}

/// The forms that a lone number is in, as it stands.
pub const NUMBER: &[Form] = &[Form::Text, Form::Table, Form::List];
/// The forms that a line of JSON is in.
pub const JSON: &[Form] = &[Form::List, Form::Text];

impl JobArgs {
    /// Says that the result is one line, which is valid in these forms and no others.
    pub fn prints_one_line(&mut self, forms: &[Form]) -> Outcome {
        self.is_one_line = true;
        self.output.form(None, forms).map(drop)
    }

    /// Says that the result can only be text.
    pub fn prints_text(&self) -> Outcome {
        self.output.form(None, &[Form::Text]).map(drop)
    }

    /// Refuses a form that the output cannot take.
    pub fn check_form(&self, form: Form) -> Outcome {
        let name = form.name();
        if form.is_binary() && self.flags.each {
            return Err(Failure::new(format!(
                "a .{name} file holds one array; use another --to with --each"
            )));
        }
        let is_printed = self.output.path().is_none() && self.served.is_none();
        if form.is_binary() && is_printed && io::stdout().is_terminal() {
            return Err(Failure::new(format!(
                "a .{name} file is not for the terminal; name a file with -o"
            )));
        }
        Ok(())
    }

    /// Reads a second grid.
    pub fn read_second(&self, path: &Path, job: &Job) -> Outcome<(Source, AnyGrid<'static>)> {
        let source = match &self.served {
            Some(served) => served.second(path)?,
            None => Source::new(path),
        };
        if source.is_stdin() && job.source.is_stdin() {
            return Err(Failure::new("only one of the two grids can come from standard input"));
        }
        job.check_spares(&source)?;
        let options = self.flags.options.build(None)?.for_second_grid();
        let numbers = source.check(source.inputs(options, false)?.remove(0).into_grid())?;
        Ok((source, numbers))
    }

    /// Calls `work` on the grid, or on each of several.
    pub fn run(
        &self,
        alphabet: Alphabet,
        mut work: impl FnMut(Input<'static>, &mut Job) -> Outcome,
    ) -> Outcome {
        let (source, output) = match &self.served {
            Some(served) => served.ends(),
            None => (Source::new(&self.file), self.output.open()?),
        };
        let picture = self.picture.open(&output, std::slice::from_ref(&source))?;
        let mut job = Job { source, output, picture, served: self.served.clone() };
        let mut options = with_alphabet(self.flags.options.build(None)?, alphabet);
        if self.adds_up_cells {
            options = options.as_amounts();
        }
        let ceiling = self.ceiling.filter(|&ceiling| lower_to(&mut options, ceiling));
        let worked = job.source.inputs(options, self.flags.each).and_then(|inputs| {
            for (index, input) in inputs.into_iter().enumerate() {
                if index > 0 && !self.is_one_line {
                    job.output.write(|output| writeln!(output))?;
                }
                work(input, &mut job)?;
            }
            job.output.write(|output| output.flush())
        });
        let worked = worked.map_err(|failure| match ceiling.zip(failure.error()) {
            Some((ceiling, error)) if error.kind() == ErrorKind::TooManyCells => {
                job.source.failure(ceiling.error())
            }
            _ => failure,
        });
        picture::finish(job.output, worked, job.picture)
    }
}

pub struct Job {
    pub source: Source,
    pub output: Output,
    picture: Option<Picture>,
    served: Option<Arc<Served>>,
}

impl Job {
    pub fn wants_picture(&self) -> bool {
        self.picture.is_some() || self.served.is_some()
    }

    /// Refuses a picture that would replace this further input.
    pub fn check_spares(&self, source: &Source) -> Outcome {
        self.picture.as_ref().map_or(Ok(()), |picture| picture.output.check_spares(source))
    }

    /// Shows an operation's notes, and stops it when a page's request has run out of time.
    pub fn watcher(&self) -> JobWatcher {
        JobWatcher { file: self.source.name.clone(), served: self.served.clone(), bar: None }
    }

    /// As [`Job::watcher`], with a progress bar on the terminal.
    pub fn watcher_with(&self, bar: Steps) -> JobWatcher {
        JobWatcher { bar: Some(bar), ..self.watcher() }
    }

    pub fn print_cycle(&mut self, Cycle { onset, period }: Cycle) -> Outcome {
        self.output.write(|output| writeln!(output, "Onset = {onset}\nPeriod = {period}"))
    }

    /// Writes the result, and then the picture if one was asked for.
    pub fn deliver(
        &mut self,
        result: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        scene: impl FnOnce(draw::Form, &str) -> masume::Result<Scene>,
    ) -> Outcome {
        let written = self.output.write(result);
        if let Some(served) = &self.served {
            return written.map(|()| served.draw(|form| scene(form, &self.source.name)));
        }
        let Some(picture) = &mut self.picture else { return written };
        let written = written.and_then(|()| self.output.write(|output| output.flush()));
        if let Ok(()) | Err(Failure::ClosedPipe) = written {
            picture.draw(|form| scene(form, &self.source.name));
        }
        written
    }
}

pub struct JobWatcher {
    file: String,
    served: Option<Arc<Served>>,
    bar: Option<Steps>,
}

impl Watcher for JobWatcher {
    fn progress(&self, done: u64) -> ControlFlow<()> {
        if let Some(served) = &self.served {
            return served.limit.check();
        }
        if let Some(bar) = &self.bar {
            bar.show(done);
        }
        ControlFlow::Continue(())
    }

    fn note(&self, hint: &Hint) {
        note(format!("{}: {hint}", self.file));
    }
}
