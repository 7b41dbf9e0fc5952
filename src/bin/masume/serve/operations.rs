//! Runs a command's own code on a page's grid, so that the page has the command's very result.

use super::grids::{Save, drawn};
use super::http::Reply;
use super::limit::{self, Limit};
use crate::failure::{Failure, Outcome, note};
use crate::input::Source;
use crate::output::Output;
use crate::{Cli, Command};
use clap::Parser;
use masume::draw::{Form, Scene};
use serde::Deserialize;
use serde_json::json;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

/// What the command line that is shown calls the input.
const FILE: &str = "grid.txt";

/// The flags that a page may give. None of them names a file or raises a limit.
const FLAGS: &str = "chain clear connect count cycle edge empty farthest fill-holes fixed from goal goal-at \
    grid header inner json keep-marks labels largest mark max-size measure min-size no-self of path population \
    position radius reach repeat rule seconds shape sizes start start-at steps sum together top toward verbatim \
    wall where zero";

#[derive(Deserialize)]
pub struct Request {
    command: String,
    /// Each flag's name, and its value if it takes one.
    flags: Vec<(String, Option<String>)>,
    text: String,
    save: Option<Save>,
}

/// Stands in for a job's files.
pub struct Served {
    pub limit: Limit,
    input: Arc<[u8]>,
    form: Form,
    printed: Mutex<Vec<u8>>,
    scene: OnceLock<Scene>,
}

struct Printer(Arc<Served>);

impl Write for Printer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut printed = self.0.printed();
        if printed.len() + bytes.len() > limit::RESULT_MIB << 20 {
            return Err(io::Error::other(format!(
                "it passes the workbench's limit of {} MiB",
                limit::RESULT_MIB
            )));
        }
        printed.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Served {
    pub fn ends(self: &Arc<Self>) -> (Source<'static>, Output) {
        (Source::sent(FILE, self.input.clone()), Output::to(Printer(self.clone())))
    }

    /// The result stands even if its picture fails.
    pub fn draw(&self, scene: impl FnOnce(Form) -> masume::Result<Scene>) {
        match scene(self.form) {
            Ok(scene) => _ = self.scene.set(scene),
            Err(masume::Error::Stopped) => {
                note(format!("the picture passes the limit of {} s", limit::TIME.as_secs()))
            }
            Err(error) => note(format!("there is no picture: {error}")),
        }
    }

    fn printed(&self) -> MutexGuard<'_, Vec<u8>> {
        self.printed.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn run(Request { command, flags, text, save }: Request, limit: &Limit) -> Outcome<Reply> {
    // A value is joined to its flag, so that it can never be taken for another flag or for a file.
    let mut words = vec!["masume".into(), command.clone(), format!("--max-cells={}", limit::CELLS)];
    words.extend((command == "life").then(|| format!("--max-memory={}", limit::LIFE_MIB)));
    let mut shown = vec!["masume".into(), command, FILE.into()];
    for (name, value) in flags {
        if !FLAGS.split(' ').any(|flag| flag == name) {
            return Err(Failure::new(format!("the workbench does not take --{name}")));
        }
        let joined =
            value.as_ref().map_or(format!("--{name}"), |value| format!("--{name}={value}"));
        match value.filter(|value| !value.starts_with('-')) {
            Some(value) => shown.extend([format!("--{name}"), value]),
            None => shown.push(joined.clone()),
        }
        words.push(joined);
    }
    let line = shlex::try_join(shown.iter().map(String::as_str)).map_err(Failure::new)?;
    let cause = |error: clap::Error| {
        Failure::Message(error.to_string().split("\n\n").next().unwrap_or_default().into())
    };
    let mut command = Cli::try_parse_from(words).map_err(cause)?.command;

    let (input, form, (printed, scene)) =
        (text.into_bytes().into(), Save::form(save), Default::default());
    let served = Arc::new(Served { limit: limit.clone(), input, form, printed, scene });
    let job = match &mut command {
        Command::Count(args) => &mut args.job,
        Command::Bomber(args) => &mut args.job,
        Command::Life(args) => &mut args.job,
        Command::Groups(args) => &mut args.job,
        Command::Distance(args) => &mut args.job,
        Command::Fall(args) => &mut args.job,
        _ => return Err(Failure::new("the workbench does not run that command")),
    };
    job.served = Some(served.clone());
    crate::run(command, Instant::now())?;

    let facts = json!({ "line": line, "printed": String::from_utf8_lossy(&served.printed()) });
    match (served.scene.get(), save) {
        (Some(scene), _) => drawn(scene, save, facts),
        (None, None) => Ok(Reply::Json(facts)),
        (None, Some(_)) => Err(Failure::new("this result has no picture")),
    }
}
