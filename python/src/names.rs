//! Arguments that name one of a few choices.

use masume::{Connectivity, Edge};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub fn choose<T: Copy>(
    argument: &str,
    given: &Bound<'_, PyAny>,
    choices: &[(&str, T)],
) -> PyResult<T> {
    let name = given.extract::<&str>().ok();
    if let Some(&(_, choice)) = choices.iter().find(|choice| Some(choice.0) == name) {
        return Ok(choice);
    }
    let names: Vec<String> = choices.iter().map(|(name, _)| format!("'{name}'")).collect();
    let (names, given) = (names.join(", "), given.repr()?);
    Err(PyValueError::new_err(format!("{argument} must be one of {names}, not {given}")))
}

pub fn edge(given: &Bound<'_, PyAny>) -> PyResult<Edge> {
    choose("edge", given, &[("bounded", Edge::Bounded), ("wrap", Edge::Wrap)])
}

pub fn connectivity(given: &Bound<'_, PyAny>) -> PyResult<Connectivity> {
    match () {
        () if given.eq(4)? => Ok(Connectivity::Four),
        () if given.eq(8)? => Ok(Connectivity::Eight),
        () => Err(PyValueError::new_err(format!("connect must be 4 or 8, not {}", given.repr()?))),
    }
}
