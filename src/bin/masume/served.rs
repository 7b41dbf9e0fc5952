//! What takes the place of a job's files and terminal when the workbench runs it.

use crate::failure::{Failure, Outcome, note};
use crate::input::Source;
use crate::limit::{self, Limit};
use crate::output::Output;
use masume::draw::{Form, Scene};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

pub struct Served {
    pub limit: Limit,
    input: Source,
    /// The second files, each under the path that its flag was given.
    seconds: Vec<(PathBuf, Source)>,
    form: Form,
    printed: Mutex<Vec<u8>>,
    pub scene: OnceLock<Scene>,
}

struct Printer(Arc<Served>);

impl Write for Printer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut printed = self.0.printed();
        if printed.len() + bytes.len() > limit::RESULT_MIB << 20 {
            let cause = format!("it passes the workbench's limit of {} MiB", limit::RESULT_MIB);
            return Err(io::Error::other(cause));
        }
        printed.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Served {
    pub fn new(limit: Limit, input: Source, seconds: Vec<(PathBuf, Source)>, form: Form) -> Served {
        Served { limit, input, seconds, form, printed: Mutex::default(), scene: OnceLock::new() }
    }

    pub fn ends(self: &Arc<Self>) -> (Source, Output) {
        (self.input.clone(), Output::to(Printer(self.clone())))
    }

    /// What the page sent in place of the file at `path`.
    pub fn second(&self, path: &Path) -> Outcome<Source> {
        let sent = self.seconds.iter().find(|(own, _)| own == path);
        let source = sent.map(|(_, source)| source.clone());
        source.ok_or_else(|| Failure::new("the workbench reads only files that its page opened"))
    }

    /// Draws the first grid's result. That stands even if its picture fails.
    pub fn draw(&self, scene: impl FnOnce(Form) -> masume::Result<Scene>) {
        if self.scene.get().is_some() {
            return note("the picture shows only the first grid");
        }
        match scene(self.form) {
            Ok(scene) => _ = self.scene.set(scene),
            Err(error) if error.kind() == masume::ErrorKind::Stopped => {
                note(format!("the picture passes the limit of {} s", limit::TIME.as_secs()))
            }
            Err(error) => note(format!("there is no picture: {error}")),
        }
    }

    pub fn printed(&self) -> MutexGuard<'_, Vec<u8>> {
        self.printed.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
