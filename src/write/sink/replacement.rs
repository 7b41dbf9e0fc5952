//! A file's new content.

use atomic_write_file::AtomicWriteFile;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// What GDAL keeps beside an image: its statistics and no-data value, its mask, and its overviews.
const SIDE_FILES: [&str; 4] = [".aux.xml", ".msk", ".ovr", ".msk.ovr"];

/// How a TIFF, a BigTIFF or a PNG starts.
const IMAGES: [&[u8]; 5] = [b"II*\0", b"MM\0*", b"II+\0", b"MM\0+", b"\x89PNG"];

pub struct Replacement {
    file: AtomicWriteFile,
    /// The path as it was given, and with its links followed.
    paths: [PathBuf; 2],
    /// It is known from the first write.
    is_image: Option<bool>,
}

impl Replacement {
    pub(super) fn open(given: &Path, target: &Path) -> io::Result<Replacement> {
        let paths = [std::path::absolute(given)?, target.into()];
        Ok(Replacement { file: AtomicWriteFile::open(target)?, paths, is_image: None })
    }

    /// Puts the content in place. An image loses the side files that described the old one.
    pub(super) fn commit(self) -> io::Result<()> {
        self.file.commit()?;
        for path in self.paths.iter().filter(|_| self.is_image == Some(true)) {
            for ending in SIDE_FILES.iter().flat_map(|&it| [it.into(), it.to_uppercase()]) {
                let mut stale = path.clone();
                stale.as_mut_os_string().push(ending);
                if stale.is_file()
                    && let Err(error) = fs::remove_file(&stale)
                {
                    let cause = format!(
                        "{} describes the old image, and cannot be removed: {error}",
                        stale.display()
                    );
                    return Err(io::Error::new(error.kind(), cause));
                }
            }
        }
        Ok(())
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_image.get_or_insert_with(|| IMAGES.iter().any(|start| bytes.starts_with(start)));
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
