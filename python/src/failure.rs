//! The library's errors as Python's exceptions, and its advice in terms of keywords.

use masume::{Error, ErrorKind, Hint, Setting};
use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyValueError};

pub type Outcome<T> = Result<T, Failure>;

pub struct Failure(PyErr);

/// A setting as a keyword argument.
fn keyword(setting: Setting) -> String {
    let name = setting.name().replace('-', "_");
    match (&*name, setting.value()) {
        ("header", Some("yes")) => "header=True to read_grid".into(),
        ("header", Some("no")) => "header=False to read_grid".into(),
        ("header", Some(value)) => format!("header=\"{value}\" to read_grid"),
        ("from", Some(value)) => format!("from_=\"{value}\" to read_grid"),
        ("verbatim" | "each" | "volume", _) => format!("{name}=True to read_grid"),
        ("where", _) => "read_grid's where=".into(),
        ("steps", _) => "steps= to Pattern(grid).cycle".into(),
        ("population", _) => "population=True".into(),
        (_, Some(value)) => format!("{name}=\"{value}\""),
        (_, None) => format!("{name}="),
    }
}

pub fn worded(hint: &Hint) -> String {
    hint.worded(keyword)
}

/// As [`keyword`], where the grid is an array already, and so is past the reader.
fn keyword_for_array(setting: Setting) -> String {
    if setting.name() == "where" { "NumPy".into() } else { keyword(setting) }
}

impl Failure {
    /// Names the file or text that `error` is about.
    pub fn within(name: &str, error: Error) -> Failure {
        let separator = if error.position().is_some() { ", " } else { ": " };
        Failure::after(&format!("{name}{separator}"), error, keyword)
    }

    fn after(prefix: &str, error: Error, keyword: fn(Setting) -> String) -> Failure {
        Failure(match error.kind() {
            ErrorKind::OutOfMemory => PyMemoryError::new_err(error.to_string()),
            // It may carry the exception that a Python file raised.
            ErrorKind::Io => std::io::Error::from(error).into(),
            _ => PyValueError::new_err(format!("{prefix}{}", error.worded(keyword))),
        })
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::after("", error, keyword_for_array)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Failure {
        Failure(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> PyErr {
        failure.0
    }
}
