//! Where a result goes: standard output, or a file that is replaced only on success.

use crate::failure::{Failure, Outcome};
use crate::interrupt;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

#[derive(clap::Args)]
pub struct OutputArg {
    /// Write the result to FILE, which is replaced only if the run succeeds
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl OutputArg {
    /// Call it before long work, so that a path that cannot be written is found at once.
    pub fn open(&self) -> Outcome<Output> {
        match &self.output {
            Some(path) if !self.is_stdout() => Output::create(path),
            _ => Ok(Output::stdout()),
        }
    }

    pub fn is_stdout(&self) -> bool {
        self.output.as_ref().is_none_or(|path| path == Path::new("-"))
    }
}

/// Rust's own standard output searches every write for a line end, and splits it there.
fn unbuffered_stdout() -> Box<dyn Write> {
    #[cfg(unix)]
    if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        return Box::new(File::from(descriptor));
    }
    Box::new(io::stdout())
}

pub struct Output {
    writer: BufWriter<Box<dyn Write>>,
    /// The temporary file, and the path that it is to replace.
    pending: Option<(TempPath, PathBuf)>,
}

impl Output {
    fn new(sink: Box<dyn Write>, pending: Option<(TempPath, PathBuf)>) -> Output {
        Output { writer: BufWriter::with_capacity(1 << 16, sink), pending }
    }

    pub fn stdout() -> Output {
        Output::new(unbuffered_stdout(), None)
    }

    pub fn create(path: &Path) -> Outcome<Output> {
        Output::try_create(path).map_err(|error| Failure::writing(path, error))
    }

    fn try_create(path: &Path) -> io::Result<Output> {
        let existing = fs::metadata(path).ok();
        // A device or a pipe cannot be replaced, and has nothing to lose.
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok(Output::new(Box::new(File::create(path)?), None));
        }
        if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        // Following a link replaces its target, and keeps the link.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(Path::new("."));
        let temporary = tempfile::Builder::new()
            .prefix(".masume")
            .make_in(folder, |path| File::create_new(path))?;
        let (file, temporary) = temporary.into_parts();
        interrupt::remove_on_exit(&temporary);
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Output::new(Box::new(file), Some((temporary, target))))
    }

    /// Completes the result. Without this call a file keeps its old content.
    pub fn finish(mut self) -> Outcome {
        self.writer.flush()?;
        drop(self.writer);
        let Some((temporary, target)) = self.pending else { return Ok(()) };
        temporary.persist(&target).map_err(|failure| Failure::writing(&target, failure.error))
    }

    /// Writes all of a short result.
    pub fn print(mut self, text: impl std::fmt::Display) -> Outcome {
        write!(self, "{text}")?;
        self.finish()
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Appends a number and then `end`. It is several times as fast as `write!`.
pub fn push_number(line: &mut Vec<u8>, number: u64, end: u8) {
    line.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    line.push(end);
}
