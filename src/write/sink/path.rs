//! What an output's path leads to.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

pub enum Target {
    /// A device, a pipe or an open descriptor. It cannot be replaced, so it is written as it is.
    Stream(File),
    /// A file, which need not exist, by a path that has no links.
    File(PathBuf),
}

impl Target {
    /// Follows links one at a time, since the last may dangle, or be a descriptor as `/dev/stdout` is.
    pub fn of(path: &Path) -> io::Result<Target> {
        const MOST_LINKS: usize = 40;
        let mut path = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let names_a_folder =
                path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
            let (Some(folder), Some(name), false) =
                (path.parent(), path.file_name(), names_a_folder)
            else {
                return Err(io::ErrorKind::IsADirectory.into());
            };
            let folder = fs::canonicalize(folder)?;
            let holds_descriptors = fs::canonicalize("/dev/fd").is_ok_and(|own| own == folder);
            if holds_descriptors && let Ok(number) = name.to_string_lossy().parse() {
                return duplicate(number).map(Target::Stream);
            }
            let resolved = folder.join(name);
            match fs::symlink_metadata(&resolved) {
                Ok(found) if found.is_symlink() => path = folder.join(fs::read_link(&resolved)?),
                Ok(found) if !found.is_file() => return File::create(resolved).map(Target::Stream),
                _ => return Ok(Target::File(resolved)),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }
}

/// A copy of an open descriptor. Unlike opening its file again, this keeps its place in the file.
#[cfg(unix)]
pub fn duplicate(descriptor: i32) -> io::Result<File> {
    // SAFETY: `fcntl` checks the number, and nothing else owns the copy that it returns.
    unsafe {
        match libc::fcntl(descriptor, libc::F_DUPFD_CLOEXEC, 3) {
            -1 => Err(io::Error::last_os_error()),
            copy => Ok(std::os::fd::FromRawFd::from_raw_fd(copy)),
        }
    }
}

#[cfg(not(unix))]
pub fn duplicate(_: i32) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// What is the same for all names of one file.
#[derive(PartialEq)]
pub enum Identity {
    /// A device and an inode.
    Inode(u64, u64),
    /// For a file that does not exist yet, or a system without inodes.
    Path(PathBuf),
}

impl Identity {
    /// That of the file at this path, which need not exist.
    pub fn of(target: &Path) -> Identity {
        let existing = fs::metadata(target).ok().and_then(|file| Identity::of_existing(&file));
        existing
            .unwrap_or_else(|| Identity::Path(fs::canonicalize(target).unwrap_or(target.into())))
    }

    /// A device has none, as any number of outputs may share it.
    pub fn of_open(file: &File) -> Option<Identity> {
        Identity::of_existing(&file.metadata().ok()?)
    }

    fn of_existing(_file: &Metadata) -> Option<Identity> {
        #[cfg(unix)]
        if _file.is_file() {
            use std::os::unix::fs::MetadataExt;
            return Some(Identity::Inode(_file.dev(), _file.ino()));
        }
        None
    }
}
