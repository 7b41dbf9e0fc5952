//! The file that was named on the command line, which the page starts with.

use super::sent::Sent;
use crate::failure::{Failure, Outcome, keeping_notes};
use crate::input::Source;
use crate::limit;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use std::io::Read;
use std::path::Path;

#[derive(Serialize)]
pub struct Opened {
    file: Sent,
    is_board: bool,
}

impl Opened {
    pub fn read(path: &Path) -> Outcome<Opened> {
        let source = Source::new(path);
        let most = limit::BODY_MIB << 20;
        let mut bytes = Vec::new();
        let read = source.open()?.take(most as u64 + 1).read_to_end(&mut bytes);
        source.check(read.map_err(Into::into))?;
        if bytes.len() > most {
            let limit = format!("the workbench's limit of {} MiB", limit::BODY_MIB);
            return Err(Failure::new(format!("{} passes {limit}", source.name)));
        }
        let name = path.file_name().filter(|_| !source.is_stdin());
        let name = name.map_or("grid.txt".into(), |name| name.to_string_lossy().into());
        let file = match str::from_utf8(&bytes) {
            Ok(text) if !text.contains(|c: char| c.is_control() && !c.is_whitespace()) => {
                Sent::Text { name, text: text.into() }
            }
            _ => Sent::Binary { name, base64: BASE64_STANDARD.encode(bytes) },
        };
        let is_board = keeping_notes(|| super::blocks::board(&file)).0.is_ok();
        Ok(Opened { file, is_board })
    }
}
