//! Where a grid comes from, and the flags that say how to read it.

use crate::failure::{Failure, Outcome, note};
use crate::flags::Flags;
use masume::blocks::Board;
use masume::internal::read::{refuse_zarr, with_alphabet};
use masume::internal::write::{Identity, duplicate};
use masume::internal::{Alphabet, load_board};
use masume::read::{self, Input, Options};
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct ReadFlags {
    #[command(flatten)]
    pub options: Flags<Options>,
    /// The input holds several grids, each under a size line or between blank lines
    #[arg(long, conflicts_with = "picture")]
    pub each: bool,
}

/// A file or standard input, by the name that messages give it.
#[derive(Clone)]
pub struct Source {
    path: Option<PathBuf>,
    pub name: String,
    /// What a page sent in place of either, and the field that it came from.
    sent: Option<(Arc<[u8]>, String)>,
}

impl Source {
    /// `-` is standard input.
    pub fn new(path: &Path) -> Source {
        if path == Path::new("-") {
            return Source { path: None, name: "<stdin>".into(), sent: None };
        }
        Source { path: Some(path.into()), name: path.display().to_string(), sent: None }
    }

    pub fn sent(field: &str, name: &str, bytes: impl Into<Arc<[u8]>>) -> Source {
        Source { path: None, name: name.into(), sent: Some((bytes.into(), field.into())) }
    }

    pub fn is_stdin(&self) -> bool {
        self.path.is_none() && self.sent.is_none()
    }

    /// Whether it is a plain file, which can be read twice.
    pub fn is_file(&self) -> bool {
        self.path.as_deref().is_some_and(Path::is_file)
    }

    /// The file that it reads, which standard input may be too.
    pub fn identity(&self) -> Option<Identity> {
        match &self.path {
            Some(path) => Some(Identity::of(path)),
            None if self.is_stdin() => Identity::of_open(&duplicate(0).ok()?),
            None => None,
        }
    }

    pub fn open(&self) -> Outcome<Box<dyn Read>> {
        if let Some((bytes, _)) = &self.sent {
            return Ok(Box::new(io::Cursor::new(bytes.clone())));
        }
        let Some(path) = &self.path else {
            if io::stdin().is_terminal() {
                let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
                note(format!("reading from the terminal; end with {end}, or name a file"));
            }
            return Ok(Box::new(io::stdin()));
        };
        if path.is_dir() {
            self.check(refuse_zarr(path))?;
            return Err(Failure::new(format!("{} is a directory; name a file in it", self.name)));
        }
        match File::open(path) {
            Ok(file) => Ok(Box::new(file)),
            Err(error) => Err(Failure::new(format!("cannot read {}: {error}", self.name))),
        }
    }

    /// Its grid, or with `each` its grids.
    pub fn inputs(&self, options: Options, each: bool) -> Outcome<Vec<Input<'static>>> {
        let options = match &self.path {
            Some(path) => options.path(path),
            None => options.name(&self.name),
        };
        let inputs = if each {
            self.check(read::each(self.open()?, &options))?
        } else {
            vec![self.check(read::open(self.open()?, &options))?]
        };
        for hint in inputs.iter().flat_map(Input::notes) {
            note(format!("{}: {hint}", self.name));
        }
        Ok(inputs)
    }

    /// The board of the blocks puzzle that it holds.
    pub fn board(&self, options: Options) -> Outcome<Board> {
        let input = self.inputs(with_alphabet(options, Alphabet::Blocks), false)?.remove(0);
        self.check(load_board(input))
    }

    /// Names this source in a failure.
    pub fn check<T>(&self, result: masume::Result<T>) -> Outcome<T> {
        result.map_err(|error| self.failure(error))
    }

    pub fn failure(&self, error: masume::Error) -> Failure {
        let failure = Failure::in_file(&self.name, error);
        match &self.sent {
            Some((_, field)) => failure.about(field),
            None => failure,
        }
    }
}
