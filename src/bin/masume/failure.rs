//! How a run can fail, and what the user is told.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use masume::internal::printable;
use masume::{Error, Position};
use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// Bad input or usage.
    Message(Box<Message>),
    /// The reader of standard output has seen enough, which is no failure.
    ClosedPipe,
    /// Everything has been said, and only the exit status is left.
    Status(u8),
}

#[derive(Debug)]
pub struct Message {
    /// For a terminal, with colours and perhaps the line with the error.
    rendered: String,
    /// The cause and the fix alone, for a page.
    pub sentence: String,
    /// The library's error, if that is where it came from.
    error: Option<Error>,
    /// The flag, with its hyphens, or the page's field that the error is about, if that is known.
    pub field: Option<String>,
}

impl Failure {
    pub fn new(message: impl Display) -> Failure {
        Failure::with(message, None)
    }

    fn with(message: impl Display, error: Option<Error>) -> Failure {
        let sentence = printable(&message.to_string());
        let report = annotate_snippets::Group::with_title(Level::ERROR.primary_title(&sentence));
        let rendered = Renderer::styled().render(&[report]);
        Failure::Message(Box::new(Message { rendered, sentence, error, field: None }))
    }

    /// A failure in reading the file called `name`.
    pub fn in_file(name: &str, error: Error) -> Failure {
        let Some(position) = error.position() else {
            return Failure::with(format!("{name}: {error}"), Some(error));
        };
        let rendered = render(name, &error, position);
        let sentence = printable(&error.to_string());
        Failure::Message(Box::new(Message { rendered, sentence, error: Some(error), field: None }))
    }

    /// Names the flag or the page's field that the error is about.
    pub fn about(mut self, field: &str) -> Failure {
        if let Failure::Message(message) = &mut self {
            message.field = Some(field.into());
        }
        self
    }

    /// The library's error, if that is where it came from.
    pub fn error(&self) -> Option<&Error> {
        let Failure::Message(message) = self else { return None };
        message.error.as_ref()
    }

    pub fn writing(name: impl Display, error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::new(format!("cannot write {name}: {error}")),
        }
    }

    /// Its message, without colours.
    pub fn plain(&self) -> String {
        match self {
            Failure::Message(message) => {
                anstream::adapter::strip_str(&message.rendered).to_string()
            }
            _ => String::new(),
        }
    }

    pub fn report(self) -> ExitCode {
        match self {
            Failure::Message(message) => {
                say(message.rendered);
                ExitCode::from(2)
            }
            Failure::ClosedPipe => ExitCode::SUCCESS,
            Failure::Status(status) => ExitCode::from(status),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::with(error.to_string(), Some(error))
    }
}

/// The line with the error, with a caret.
fn render(name: &str, error: &Error, at: &Position) -> String {
    // The excerpt may be cropped, so the true position is given in the title and not by the snippet.
    let title = format!("{}:{}:{}: {}", printable(name), at.line, at.column, error.cause());
    let line = format!("{} ", at.excerpt);
    let (start, character) = line.char_indices().nth(at.caret).unwrap_or((0, ' '));
    let snippet = Snippet::source(&line)
        .line_start(at.line as usize)
        .annotation(AnnotationKind::Primary.span(start..start + character.len_utf8()));
    let help = error.hint().map(|hint| Level::HELP.message(hint.to_string()));
    let report = Level::ERROR.primary_title(title).element(snippet).elements(help);
    Renderer::styled().render(&[report])
}

/// Writes a line to standard error. If that is closed there is nobody to tell.
pub fn say(line: impl Display) {
    _ = writeln!(anstream::stderr(), "{line}");
}

thread_local! {
    /// The notes of a run that a page asked for.
    static KEPT_NOTES: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

pub fn note(text: impl Display) {
    let text = printable(&text.to_string());
    KEPT_NOTES.with_borrow_mut(|kept| match kept {
        Some(notes) => notes.push(text),
        None => say(format_args!("note: {text}")),
    });
}

/// Runs `work`, and returns its notes in place of printing them.
pub fn keeping_notes<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    KEPT_NOTES.set(Some(Vec::new()));
    (work(), KEPT_NOTES.take().unwrap_or_default())
}
