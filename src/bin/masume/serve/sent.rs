//! A text or a file as the page keeps it. Only the library reads what is in it.

use crate::failure::{Failure, Outcome};
use crate::input::Source;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
pub enum Sent {
    /// What was typed or pasted.
    Typed(String),
    Text {
        name: String,
        text: String,
    },
    Binary {
        name: String,
        base64: String,
    },
}

impl Default for Sent {
    fn default() -> Sent {
        Sent::Typed(String::new())
    }
}

impl Sent {
    /// `None` for a binary file.
    pub fn text(&self) -> Option<&str> {
        match self {
            Sent::Typed(text) | Sent::Text { text, .. } => Some(text),
            Sent::Binary { .. } => None,
        }
    }

    pub fn bytes(&self) -> Outcome<Vec<u8>> {
        match self {
            Sent::Typed(text) | Sent::Text { text, .. } => Ok(text.clone().into()),
            Sent::Binary { base64, .. } => BASE64_STANDARD.decode(base64).map_err(Failure::new),
        }
    }

    /// What the page's `field` holds. Without a name of its own, it is called after that field.
    pub fn source(&self, field: &str) -> Outcome<Source> {
        let name = match self {
            Sent::Typed(_) => &format!("{field}.txt"),
            Sent::Text { name, .. } | Sent::Binary { name, .. } => name,
        };
        Ok(Source::sent(field, name, self.bytes()?))
    }
}
