//! Where a result goes: standard output, a device, or a file that is changed only on success.

use crate::failure::{Failure, Outcome};
use crate::input::Source;
use crate::interrupt;
use masume::Form;
use masume::internal::write::{Identity, Sink, duplicate};
use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct OutputArg {
    /// Writes the result to FILE, in the form of its extension. It is replaced only if the run succeeds
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl OutputArg {
    /// Call it before long work, so that a path that cannot be written is found at once.
    pub fn open(&self) -> Outcome<Output> {
        self.path().map_or_else(|| Ok(Output::stdout()), Output::create)
    }

    /// As [`OutputArg::open`], for a result that can only be text.
    pub fn open_text(&self) -> Outcome<Output> {
        self.form(None, &[Form::Text])?;
        self.open()
    }

    /// The form that `--to` or the file's name asks for, which must be `possible`.
    pub fn form(&self, to: Option<&str>, possible: &[Form]) -> Outcome<Option<Form>> {
        Form::to_write(to, self.path(), possible).map_err(|error| match (to, self.path()) {
            (None, Some(path)) => Failure::in_file(&path.to_string_lossy(), error),
            _ => error.into(),
        })
    }

    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != Path::new("-"))
    }
}

pub struct Output {
    writer: BufWriter<Sink>,
    /// What messages call it.
    pub name: String,
    identity: Option<Identity>,
}

impl Output {
    fn new((sink, identity): (Sink, Option<Identity>), name: impl Display) -> Output {
        Output { writer: BufWriter::with_capacity(1 << 16, sink), name: name.to_string(), identity }
    }

    pub fn to(stream: impl Write + Send + 'static) -> Output {
        Output::new((Sink::Stream(Box::new(stream)), None), "the result")
    }

    pub fn stdout() -> Output {
        // Rust's own standard output searches every write for a line end, and splits it there.
        match duplicate(1) {
            Ok(file) => Output::new(Sink::direct(file), "the result"),
            Err(_) => Output::to(io::stdout()),
        }
    }

    pub fn create(path: &Path) -> Outcome<Output> {
        match Sink::open(path) {
            Ok(sink) => Ok(Output::new(sink, path.display())),
            Err(error) => Err(Failure::writing(path.display(), error)),
        }
    }

    /// As [`Output::create`], for a picture or a report. It must replace none of the run's other files.
    pub fn create_beside(path: &Path, outputs: &[&Output], inputs: &[Source]) -> Outcome<Output> {
        let output = Output::create(path)?;
        if output.identity.is_some()
            && outputs.iter().any(|other| other.identity == output.identity)
        {
            let name = output.name;
            return Err(Failure::new(format!(
                "two outputs go to the same file, {name}; give each its own"
            )));
        }
        for input in inputs {
            output.check_spares(input)?;
        }
        Ok(output)
    }

    /// Refuses to replace a file that the run reads.
    pub fn check_spares(&self, source: &Source) -> Outcome {
        if self.identity.is_none() || self.identity != source.identity() {
            return Ok(());
        }
        let name = &self.name;
        Err(Failure::new(format!(
            "{name} is an input of this run, and would be lost; give another name"
        )))
    }

    /// Names this output in a failure of `write`.
    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
        write(&mut self.writer).map_err(|error| Failure::writing(&self.name, error))
    }

    /// As [`Output::write`], and all of it has then left the buffer.
    pub fn write_all(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
        self.write(|writer| write(writer).and_then(|()| writer.flush()))
    }

    /// Completes the result. Without this call a file keeps its old content.
    pub fn finish(self) -> Outcome {
        let sink = self.writer.into_inner().map_err(io::IntoInnerError::into_error);
        sink.and_then(Sink::commit).map_err(|error| Failure::writing(&self.name, error))
    }

    /// As [`Output::finish`], once the run has written all its outputs. Ctrl-C before this leaves
    /// every file as it was, and after it is too late.
    pub fn finish_run(self) -> Outcome {
        if let Sink::File(_) = self.writer.get_ref() {
            interrupt::ignore_from_now();
        }
        self.finish()
    }

    /// Writes all of a short result.
    pub fn print(mut self, text: impl Display) -> Outcome {
        self.write(|writer| write!(writer, "{text}"))?;
        self.finish()
    }
}
