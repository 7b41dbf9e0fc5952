//! The boards of a run: generated from seeds, or read from a folder.

use crate::failure::{Failure, Outcome};
use crate::input::Source;
use masume::blocks::{Board, Size};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// What a board is called, in results and in messages.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Id {
    Seed(u64),
    Name(String),
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Id::Seed(seed) => write!(f, "seed {seed}"),
            Id::Name(name) => write!(f, "board {}", masume::internal::printable(name)),
        }
    }
}

pub enum Boards {
    Seeds(Range<u64>, Size),
    /// In the order of their names.
    Files(Vec<(String, Board)>),
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Every file in a folder but the hidden ones, in the order of their names.
pub fn files_in(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let paths =
        folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.map_err(|error| {
        Failure::new(format!("cannot read the folder {}: {error}", folder.display()))
    })?;
    paths.retain(|path| !path.is_dir() && !name(path).starts_with('.'));
    paths.sort_by_key(|path| name(path));
    if paths.is_empty() {
        return Err(Failure::new(format!(
            "{} has no boards; `blocks gen --dir` makes some",
            folder.display()
        )));
    }
    Ok(paths)
}

impl Boards {
    /// Reads all the files now, so that a bad board is found before any solver runs.
    pub fn read(paths: &[PathBuf]) -> Outcome<Boards> {
        let read =
            |path: &PathBuf| Ok((name(path), crate::blocks::read_board(&Source::new(path))?));
        paths.iter().map(read).collect::<Outcome<_>>().map(Boards::Files)
    }

    pub fn len(&self) -> u64 {
        match self {
            Boards::Seeds(seeds, _) => seeds.end - seeds.start,
            Boards::Files(files) => files.len() as u64,
        }
    }

    pub fn size(&self) -> Option<Size> {
        match self {
            Boards::Seeds(_, size) => Some(*size),
            Boards::Files(_) => None,
        }
    }

    pub fn id(&self, index: u64) -> Id {
        match self {
            Boards::Seeds(seeds, _) => Id::Seed(seeds.start + index),
            Boards::Files(files) => Id::Name(files[index as usize].0.clone()),
        }
    }

    pub fn get(&self, id: &Id) -> Option<Board> {
        match (self, id) {
            (Boards::Seeds(seeds, size), Id::Seed(seed)) => {
                seeds.contains(seed).then(|| Board::random(*seed, *size))
            }
            (Boards::Files(files), Id::Name(name)) => {
                files.binary_search_by_key(&name, |file| &file.0).ok().map(|at| files[at].1.clone())
            }
            _ => None,
        }
    }
}
