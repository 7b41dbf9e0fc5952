//! The library's errors as Python's exceptions.

use masume::Error;
use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

pub type Outcome<T> = Result<T, Failure>;

pub struct Failure(PyErr);

/// The library's advice names the command's flags.
pub fn with_keywords(advice: &str) -> String {
    const KEYWORDS: [(&str, &str); 8] = [
        ("--header yes", "header=True to read_grid"),
        ("--header no", "header=False to read_grid"),
        ("--verbatim", "verbatim=True to read_grid"),
        ("--edge open", "edge=\"open\""),
        ("--edge", "edge="),
        ("--mark", "mark="),
        ("--max-cells", "max_cells="),
        ("--rule", "rule="),
    ];
    KEYWORDS.iter().fold(advice.into(), |advice, (flag, keyword)| advice.replace(flag, keyword))
}

impl Failure {
    /// Names the text that `error` is about.
    pub fn within(name: &str, error: Error) -> Failure {
        match error {
            Error::Text(fault) => {
                let message = format!("{name}, {}", with_keywords(&fault.to_string()));
                Failure(PyValueError::new_err(message))
            }
            error => error.into(),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        match error {
            // It may carry the exception that a Python file raised.
            Error::Io(error) => Failure(error.into()),
            error => Failure(PyValueError::new_err(with_keywords(&error.to_string()))),
        }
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
