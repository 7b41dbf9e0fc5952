//! What the commands on grids share: open the outputs, read, work, deliver the result, and draw.

use crate::failure::{Failure, Outcome, note};
use crate::input::{InputArgs, Source};
use crate::output::{Output, OutputArg};
use crate::picture::{Picture, PictureArg};
use crate::serve::Served;
use masume::draw::{self, Scene};
use masume::read::{self, Input};
use masume::text::Alphabet;
use masume::write;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct JobArgs {
    #[command(flatten)]
    picture: PictureArg,
    #[command(flatten)]
    pub output: OutputArg,
    #[command(flatten)]
    pub input: InputArgs,
    /// Where a page's request stands in for the files and the terminal.
    #[arg(skip)]
    pub served: Option<Arc<Served>>,
}

#[derive(clap::Args)]
pub struct ToArg {
    /// The result's form [default: text]
    #[arg(long, value_enum, value_name = "FORM")]
    to: Option<FormName>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormName {
    Text,
    Csv,
    Json,
    Npy,
}

impl ToArg {
    /// The form, once [`JobArgs::check_form`] has passed it.
    pub fn checked(&self, job: &JobArgs) -> Outcome<write::Form> {
        let (form, read_as) = match self.to.unwrap_or(FormName::Text) {
            FormName::Text => (write::Form::Text, read::Form::Text),
            FormName::Csv => (write::Form::Csv, read::Form::Table),
            FormName::Json => (write::Form::Json, read::Form::List),
            FormName::Npy => (write::Form::Npy, read::Form::Npy),
        };
        job.check_form(read_as).map(|()| form)
    }
}

impl JobArgs {
    /// Refuses a form that the output cannot take, and notes an extension that promises another.
    pub fn check_form(&self, form: read::Form) -> Outcome {
        use read::Form::{Npy, Text};
        let path = self.output.path();
        if form == Npy && self.input.flags.each {
            return Err(Failure::new("a .npy file holds one array; use another --to with --each"));
        }
        if form == Npy && path.is_none() && io::stdout().is_terminal() {
            return Err(Failure::new("a .npy array is not for the terminal; name a file with -o"));
        }
        let extension = path.and_then(|path| path.extension()?.to_str());
        if extension == Some("gz") {
            note("the result is not compressed; pipe it through gzip for that");
        }
        let promised = extension.and_then(|extension| extension.parse::<read::Form>().ok());
        let disagrees =
            |&promised: &read::Form| promised != form && (promised != Text || form == Npy);
        if let Some((path, _)) = path.zip(promised.filter(disagrees)) {
            let (path, form) = (path.display(), form.name());
            note(format!("{path} is written as {form}; --to picks the form, and --picture draws"));
        }
        Ok(())
    }

    /// Calls `work` on the grid, or on each of several.
    pub fn run(
        &self,
        alphabet: Alphabet,
        mut work: impl FnMut(Input<'static>, &mut Job<'_>) -> Outcome,
    ) -> Outcome {
        let (source, output) = match &self.served {
            Some(served) => served.ends(),
            None => (Source::new(self.input.file.as_deref()), self.output.open()?),
        };
        let picture = self.picture.open(&output)?;
        let mut job = Job { source, output, picture, served: self.served.clone() };
        let flags = &self.input.flags;
        for (index, input) in
            job.source.inputs(flags.options(alphabet), flags.each)?.into_iter().enumerate()
        {
            if index > 0 {
                job.output.write(|output| writeln!(output))?;
            }
            work(input, &mut job)?;
        }
        job.output.finish()
    }
}

pub struct Job<'a> {
    pub source: Source<'a>,
    pub output: Output,
    picture: Option<Picture>,
    served: Option<Arc<Served>>,
}

impl Job<'_> {
    pub fn wants_picture(&self) -> bool {
        self.picture.is_some() || self.served.is_some()
    }

    /// Says whether to go on. Only a page's request is ever cut short.
    pub fn watch(&self) -> impl Fn() -> ControlFlow<()> + Sync + Clone + use<> {
        let served = self.served.clone();
        move || served.as_ref().map_or(ControlFlow::Continue(()), |served| served.limit.check())
    }

    /// [`Job::watch`] for a run of steps. On the terminal it is `shown`, which draws the progress.
    pub fn watch_steps<W: FnMut(u64) -> ControlFlow<()>>(
        &self,
        mut shown: W,
    ) -> impl FnMut(u64) -> ControlFlow<()> + use<W> {
        let served = self.served.clone();
        move |step| served.as_ref().map_or_else(|| shown(step), |served| served.limit.check())
    }

    /// Writes the result, and then the picture if one was asked for. Neither needs the other to succeed.
    pub fn deliver(
        &mut self,
        result: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        scene: impl FnOnce(draw::Form, &str) -> masume::Result<Scene>,
    ) -> Outcome {
        let written = self.output.write(result);
        if let Some(served) = &self.served {
            return written.map(|()| served.draw(|form| scene(form, &self.source.name)));
        }
        let Some(picture) = self.picture.take() else { return written };
        let delivered = written.and_then(|()| self.output.finish());
        let drawn = picture.draw(|form| scene(form, &self.source.name));
        match delivered {
            Err(Failure::ClosedPipe) => drawn.and(delivered),
            _ => Failure::of_all([delivered, drawn]),
        }
    }
}
