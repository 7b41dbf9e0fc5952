//! Where a grid comes from, and the flags that say how to read it.

use crate::failure::{Failure, Outcome, note};
use masume::Grid;
use masume::text::{Alphabet, DEFAULT_MAX_CELLS, ReadOptions, Reader};
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct InputArgs {
    /// The grid. Without it, or with -, standard input
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub flags: ReadFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct ReadFlags {
    /// Whether there is a size line [default: detected]
    #[arg(long, value_enum)]
    header: Option<YesOrNo>,
    /// Take every character of a line as a cell, spaces too
    #[arg(long)]
    verbatim: bool,
    /// The most cells to hold in memory
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_CELLS)]
    pub max_cells: u64,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum YesOrNo {
    Yes,
    No,
}

impl ReadFlags {
    pub fn options(&self, alphabet: Alphabet) -> ReadOptions {
        let header = self.header.map(|header| header == YesOrNo::Yes);
        ReadOptions::new()
            .header(header)
            .verbatim(self.verbatim)
            .max_cells(self.max_cells)
            .alphabet(alphabet)
    }
}

/// A file or standard input, by the name that messages give it.
pub struct Source<'a> {
    path: Option<&'a Path>,
    pub name: String,
}

impl<'a> Source<'a> {
    pub fn new(path: Option<&'a Path>) -> Source<'a> {
        let path = path.filter(|&path| path != Path::new("-"));
        Source { path, name: path.map_or("<stdin>".into(), |path| path.display().to_string()) }
    }

    pub fn is_stdin(&self) -> bool {
        self.path.is_none()
    }

    pub fn open(&self) -> Outcome<Box<dyn Read>> {
        let Some(path) = self.path else {
            if io::stdin().is_terminal() {
                let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
                note(format!("reading from the terminal; end with {end}, or name a file"));
            }
            return Ok(Box::new(io::stdin()));
        };
        if path.is_dir() {
            return Err(Failure::new(format!("{} is a directory; name a file in it", self.name)));
        }
        match File::open(path) {
            Ok(file) => Ok(Box::new(file)),
            Err(error) => Err(Failure::new(format!("cannot read {}: {error}", self.name))),
        }
    }

    pub fn reader(&self, options: &ReadOptions) -> Outcome<Reader<Box<dyn Read>>> {
        let reader = self.check(Reader::new(self.open()?, options))?;
        self.show_notes(reader.notes());
        Ok(reader)
    }

    pub fn show_notes(&self, notes: &[String]) {
        notes.iter().for_each(|text| note(format!("{}: {text}", self.name)));
    }

    /// Names this source in a failure.
    pub fn check<T>(&self, result: masume::Result<T>) -> Outcome<T> {
        result.map_err(|error| Failure::in_file(&self.name, error))
    }
}

impl InputArgs {
    pub fn source(&self) -> Source<'_> {
        Source::new(self.file.as_deref())
    }

    pub fn reader(&self, alphabet: Alphabet) -> Outcome<Reader<Box<dyn Read>>> {
        self.source().reader(&self.flags.options(alphabet))
    }

    pub fn grid(&self, alphabet: Alphabet) -> Outcome<Grid<u8>> {
        self.source().check(self.reader(alphabet)?.into_grid())
    }
}
