//! Runs a command's own code on a page's grid, so that the page has the command's very result.

use super::controls::{self, Chosen, CommandLine, Controls};
use super::reply::{Reply, drawn};
use super::sent::Sent;
use crate::failure::{Failure, Outcome};
use crate::limit::{self, Limit};
use crate::served::Served;
use masume::draw::Form;
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;

#[derive(Deserialize)]
pub struct Request {
    command: String,
    flags: Chosen,
    /// The flags that take a second file.
    #[serde(default)]
    files: Vec<(String, Sent)>,
    text: Sent,
    /// A picture to save, in place of the facts.
    save: Option<Form>,
    /// Whether to reply with all that the command prints, in place of the facts.
    #[serde(default)]
    whole: bool,
}

pub fn run(request: Request, limit: &Limit) -> Outcome<Reply> {
    let Request { command, flags, files, text, save, whole } = request;
    let controls = Controls::named(&command)?;
    for (flag, _) in &flags {
        controls.check(flag, false)?;
    }
    let mut words = vec![command.clone(), format!("--max-cells={}", limit::CELLS)];
    words.extend((command == "life").then(|| format!("--max-memory={}", limit::LIFE_MIB)));
    words.extend(flags.iter().map(controls::word));

    let (mut shown, mut seconds) = (flags, Vec::new());
    for (flag, file) in files {
        controls.check(&flag, true)?;
        // No system opens a path with a NUL in it, so this can only lead to what was sent.
        let path = format!("\0{flag}");
        let source = file.source(&format!("--{flag}"))?;
        words.push(format!("--{flag}={path}"));
        shown.push((flag, Some(source.name.clone())));
        seconds.push((path.into(), source));
    }
    let input = text.source("grid")?;
    let line = command_line(&command, &input.name, shown)?;

    let mut operation = controls::parse::<CommandLine>(words.into_iter())?.operation;
    let served = Arc::new(Served::new(limit.clone(), input, seconds, save.unwrap_or(Form::Html)));
    operation.job().served = Some(served.clone());
    operation.run()?;

    let printed = std::mem::take(&mut *served.printed());
    if whole {
        return Ok(Reply::File(printed));
    }
    let facts = json!({ "line": line, "printed": str::from_utf8(&printed).ok().filter(|text| !text.contains('\0')) });
    match (served.scene.get(), save) {
        (Some(scene), _) => drawn(scene, save, facts),
        (None, None) => Ok(Reply::Json(facts)),
        (None, Some(_)) => Err(Failure::new("this result has no picture")),
    }
}

/// What does the same in a shell.
fn command_line(command: &str, file: &str, flags: Chosen) -> Outcome<String> {
    let file = if file.starts_with('-') { format!("./{file}") } else { file.into() };
    let mut words = vec!["masume".into(), command.into(), file];
    for chosen in flags {
        match chosen {
            (flag, Some(value)) if !value.starts_with('-') => {
                words.extend([format!("--{flag}"), value])
            }
            joined => words.push(controls::word(&joined)),
        }
    }
    shlex::try_join(words.iter().map(String::as_str)).map_err(Failure::new)
}
