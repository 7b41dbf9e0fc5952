//! How a run can fail, and what the user is told.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use masume::{Error, TextError};
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// Bad input or usage, already rendered.
    Message(String),
    /// The reader of standard output has seen enough, which is no failure.
    ClosedPipe,
    /// Everything has been said, and only the exit status is left.
    Status(u8),
}

impl Failure {
    pub fn new(message: impl Display) -> Failure {
        let title = Level::ERROR.primary_title(tame(message));
        Failure::Message(Renderer::styled().render(&[annotate_snippets::Group::with_title(title)]))
    }

    /// A failure in reading the file called `name`.
    pub fn in_file(name: &str, error: Error) -> Failure {
        match error {
            Error::Text(fault) => Failure::Message(render(name, &fault)),
            other => Failure::new(format!("{name}: {other}")),
        }
    }

    pub fn writing(path: &Path, error: io::Error) -> Failure {
        Failure::new(format!("cannot write {}: {error}", path.display()))
    }

    pub fn report(self) -> ExitCode {
        match self {
            Failure::Message(message) => {
                say(message);
                ExitCode::from(2)
            }
            Failure::ClosedPipe => ExitCode::SUCCESS,
            Failure::Status(status) => ExitCode::from(status),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::new(error)
    }
}

/// Errors in reading are given their file's name where they arise, so this one is in writing.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::new(format!("cannot write the result: {error}")),
        }
    }
}

/// The caret view of a fault.
pub fn render(name: &str, fault: &TextError) -> String {
    // The excerpt may be cropped, so the true place is given in the title and not by the snippet.
    let title = format!("{}:{}:{}: {}", tame(name), fault.line, fault.column, fault.cause);
    let line = format!("{} ", fault.excerpt);
    let (start, character) = line.char_indices().nth(fault.caret).unwrap_or((0, ' '));
    let snippet = Snippet::source(&line)
        .line_start(fault.line as usize)
        .annotation(AnnotationKind::Primary.span(start..start + character.len_utf8()));
    let report =
        Level::ERROR.primary_title(title).element(snippet).element(Level::HELP.message(&fault.fix));
    Renderer::styled().render(&[report])
}

/// Users' text, with nothing left in it that a terminal would obey.
pub fn tame(text: impl Display) -> String {
    text.to_string().replace(char::is_control, "\u{FFFD}")
}

/// Writes a line to standard error. If that is closed there is nobody to tell.
pub fn say(line: impl Display) {
    _ = writeln!(anstream::stderr(), "{line}");
}

pub fn note(text: impl Display) {
    say(format_args!("note: {}", tame(text)));
}
