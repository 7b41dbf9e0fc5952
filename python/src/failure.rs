//! The library's errors as Python's exceptions, and its advice in terms of keywords.

use masume::{Error, Hint, Setting};
use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use std::io::ErrorKind;

pub type Outcome<T> = Result<T, Failure>;

pub struct Failure(PyErr);

pub fn worded(hint: &Hint) -> String {
    hint.worded(|setting| match setting {
        Setting::Header(true) => "header=True to read_grid".into(),
        Setting::Header(false) => "header=False to read_grid".into(),
        Setting::WidthFirst => "header=\"wh\" to read_grid".into(),
        Setting::Verbatim | Setting::Each | Setting::Volume => {
            format!("{}=True to read_grid", setting.name())
        }
        Setting::From(form) => format!("from_=\"{}\" to read_grid", form.name()),
        Setting::Steps => "steps= to Pattern(grid).cycle".into(),
        Setting::Population => "population=True".into(),
        Setting::Where => "read_grid's where=".into(),
        _ => {
            let value = setting.value().map_or(String::new(), |value| format!("\"{value}\""));
            format!("{}={value}", setting.name().replace('-', "_"))
        }
    })
}

impl Failure {
    /// Names the file or text that `error` is about.
    pub fn within(name: &str, error: Error) -> Failure {
        let separator = if matches!(error, Error::Text(_)) { ", " } else { ": " };
        Failure::after(&format!("{name}{separator}"), error)
    }

    fn after(prefix: &str, error: Error) -> Failure {
        let message = match error {
            Error::OutOfMemory(_) => return Failure(PyMemoryError::new_err(error.to_string())),
            // It may carry the exception that a Python file raised.
            Error::Io(error) if error.kind() != ErrorKind::InvalidData => {
                return Failure(error.into());
            }
            Error::Text(fault) => {
                let advice = worded(&fault.hint);
                format!("line {}, column {}: {}; {advice}", fault.line, fault.column, fault.cause)
            }
            Error::Advised { cause, hint } => format!("{cause}; {}", worded(&hint)),
            other => other.to_string(),
        };
        Failure(PyValueError::new_err(format!("{prefix}{message}")))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::after("", error)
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
