//! Writing to a path, so that a file changes only once its new content is complete.

mod path;
mod replacement;

pub use path::{Identity, duplicate};

use path::Target;
use replacement::Replacement;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

/// Where a result goes.
pub enum Sink {
    /// A device or a pipe. It cannot be replaced, so it is written as it is.
    Stream(Box<dyn Write + Send>),
    /// A file's new content. The file keeps the old one unless [`Sink::commit`] succeeds.
    File(Replacement),
}

impl Sink {
    /// Opens a path, and says which file it leads to, if any.
    pub fn open(path: &Path) -> io::Result<(Sink, Option<Identity>)> {
        match Target::of(path)? {
            Target::Stream(file) => Ok(Sink::direct(file)),
            Target::File(target) => {
                check_writable(&target)?;
                Ok((Sink::File(Replacement::open(path, &target)?), Some(Identity::of(&target))))
            }
        }
    }

    /// Writes to an open file as it is.
    pub fn direct(file: File) -> (Sink, Option<Identity>) {
        let identity = Identity::of_open(&file);
        (Sink::Stream(Box::new(file)), identity)
    }

    /// Syncs the new content, and puts it in the file's place.
    pub fn commit(self) -> io::Result<()> {
        match self {
            Sink::Stream(mut stream) => stream.flush(),
            Sink::File(file) => file.commit(),
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Sink::Stream(stream) => stream.write(bytes),
            Sink::File(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Sink::Stream(stream) => stream.flush(),
            Sink::File(file) => file.flush(),
        }
    }
}

/// Replacing a file needs only the right to change its folder, but a protected file should stay.
fn check_writable(path: &Path) -> io::Result<()> {
    match OpenOptions::new().write(true).open(path) {
        Ok(file) if file.metadata()?.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
        }
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}
