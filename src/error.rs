//! What can go wrong.

use crate::hint::hint;
use crate::{Hint, Setting};
use std::sync::Arc;
use std::{fmt, io};

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why an operation failed, where, and what to do about it. Bad data gives one, never a panic.
///
/// ```
/// use masume::{AnyGrid, ErrorKind};
///
/// let error = "##\n#\n##\n".parse::<AnyGrid>().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Invalid);
/// assert_eq!(error.position().map(|position| position.line), Some(2));
/// ```
// The box keeps every `Result` small.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    cause: String,
    hint: Option<Hint>,
    position: Option<Position>,
    io: Option<Arc<io::Error>>,
}

/// What sort of [`Error`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input or an argument is wrong or ambiguous.
    Invalid,
    /// A grid has more cells than `max_cells` allows.
    TooManyCells,
    /// A grid or a result would pass any other limit.
    TooLarge,
    /// The [`Watcher`](crate::Watcher) asked for the run to end.
    Stopped,
    /// Reading or writing failed.
    Io,
    /// An allocation failed. See [`catch_out_of_memory`](crate::catch_out_of_memory).
    OutOfMemory,
}

impl Error {
    /// An error with no advice and no position.
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Error {
        Error(Box::new(Details { kind, cause: cause.into(), hint: None, position: None, io: None }))
    }

    /// What sort it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What to do about it, if there is advice.
    pub fn hint(&self) -> Option<&Hint> {
        self.0.hint.as_ref()
    }

    /// Where it is, if it is in a text.
    pub fn position(&self) -> Option<&Position> {
        self.0.position.as_ref()
    }

    /// The whole message, with each setting in the advice as `spell` writes it.
    pub fn worded(&self, spell: impl Fn(Setting) -> String) -> String {
        let mut message = String::new();
        if let Some(Position { line, column, .. }) = self.position() {
            message = format!("line {line}, column {column}: ");
        }
        message += self.cause();
        if let Some(hint) = self.hint() {
            message = format!("{message}; {}", hint.worded(spell));
        }
        message
    }

    pub(crate) fn invalid(cause: impl Into<String>) -> Error {
        Error::new(ErrorKind::Invalid, cause)
    }

    pub(crate) fn too_large(cause: impl Into<String>) -> Error {
        Error::new(ErrorKind::TooLarge, cause)
    }

    pub(crate) fn too_many_cells(cause: impl Into<String>) -> Error {
        let hint = hint!["raise the limit with ", Setting::named("max-cells")];
        Error::new(ErrorKind::TooManyCells, cause).with_hint(hint)
    }

    pub(crate) fn stopped() -> Error {
        Error::new(ErrorKind::Stopped, "stopped before the end")
    }

    /// Invalid input, with advice. A caller that knows the line adds it with [`Error::placed`].
    pub(crate) fn advised(cause: impl Into<String>, hint: impl Into<Hint>) -> Error {
        Error::invalid(cause).with_hint(hint)
    }

    /// Invalid input in a grid that was not read from lines. Its row and column count from 0.
    pub(crate) fn at_cell(row: usize, col: usize, cause: &str, hint: impl Into<Hint>) -> Error {
        Error::advised(format!("row {row}, column {col}: {cause}"), hint)
    }

    /// Invalid input at byte `offset` of the line `text`.
    pub(crate) fn at(
        line: u64,
        text: &[u8],
        offset: usize,
        cause: impl Into<String>,
        hint: impl Into<Hint>,
    ) -> Error {
        Error::advised(cause, hint).placed(line, text, offset)
    }

    /// The same error with this advice, in place of any that it had.
    pub(crate) fn with_hint(mut self, hint: impl Into<Hint>) -> Error {
        self.0.hint = Some(hint.into());
        self
    }

    /// The same error at this position, unless it has one.
    pub(crate) fn with_position(mut self, position: Position) -> Error {
        self.0.position.get_or_insert(position);
        self
    }

    /// The same error at byte `offset` of the line `text`, unless it has a position.
    pub(crate) fn placed(self, line: u64, text: &[u8], offset: usize) -> Error {
        self.with_position(Position::new(line, text, offset))
    }

    /// The same error with more words after its advice.
    pub(crate) fn with_more(self, more: Hint) -> Error {
        let hint = self.hint().cloned().unwrap_or_default().then(more);
        self.with_hint(hint)
    }

    /// Whether its advice names this setting.
    pub(crate) fn mentions(&self, setting: Setting) -> bool {
        self.hint().is_some_and(|hint| hint.settings().any(|named| named == setting))
    }
}

/// Settings are spelled as the command's flags.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(|setting| setting.to_string()))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.io.as_ref()?.source()
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        let kind = match error.kind() {
            io::ErrorKind::OutOfMemory => ErrorKind::OutOfMemory,
            io::ErrorKind::InvalidData => ErrorKind::Invalid,
            _ => ErrorKind::Io,
        };
        let mut converted = Error::new(kind, error.to_string());
        converted.0.io = Some(Arc::new(error));
        converted
    }
}

/// Gives back the error that reading or writing gave, and wraps any other.
impl From<Error> for io::Error {
    fn from(mut error: Error) -> io::Error {
        error.0.io.take().and_then(Arc::into_inner).unwrap_or_else(|| io::Error::other(error))
    }
}

/// Fails with a cause and advice.
pub(crate) fn refuse<T>(cause: impl Into<String>, hint: impl Into<Hint>) -> Result<T> {
    Err(Error::advised(cause, hint))
}

/// A position in a text, with the part of the line around it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The line, counted from 1.
    pub line: u64,
    /// The character in the line, counted from 1.
    pub column: usize,
    /// The part of the line around it. Control characters are replaced, so it is safe to print.
    pub excerpt: String,
    /// The same character in `excerpt`, counted from 0. It may be just past the end.
    pub caret: usize,
}

impl Position {
    /// Byte `offset` of the line `text`.
    pub(crate) fn new(line: u64, text: &[u8], offset: usize) -> Position {
        const CONTEXT: usize = 36;
        let (before, after) = text.split_at(offset.min(text.len()));
        let characters = |bytes| Vec::from_iter(printable(&String::from_utf8_lossy(bytes)).chars());
        let before = characters(&before[before.len().saturating_sub(8 * CONTEXT)..]);
        let after = characters(&after[..after.len().min(8 * CONTEXT)]);
        let mut excerpt = String::from(if before.len() > CONTEXT { "..." } else { "" });
        excerpt.extend(&before[before.len().saturating_sub(CONTEXT)..]);
        let caret = excerpt.chars().count();
        excerpt.extend(after.iter().take(CONTEXT));
        excerpt.push_str(if after.len() > CONTEXT { "..." } else { "" });
        let is_continuation = |byte: &&u8| **byte & 0xC0 == 0x80;
        let column = 1 + offset - text.iter().take(offset).filter(is_continuation).count();
        Position { line, column, excerpt, caret }
    }

    /// Invalid input here.
    pub(crate) fn error(&self, cause: impl Into<String>, hint: impl Into<Hint>) -> Error {
        Error::advised(cause, hint).with_position(self.clone())
    }
}

/// Users' text, with nothing left in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    let is_bidi = |c| matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let tame = |c: char| match c {
        '\t' => ' ',
        c if c.is_control() || is_bidi(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(tame).collect()
}

/// The start of users' text, to quote in a message.
pub(crate) fn shortened(text: &[u8]) -> String {
    const MOST: usize = 60;
    let text = text.trim_ascii();
    let start = String::from_utf8_lossy(&text[..text.len().min(4 * MOST)]);
    printable(&start).chars().take(MOST).collect()
}

/// A number with its noun, such as `1 row` or `3 rows`.
pub(crate) fn counted(number: impl fmt::Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}
