//! Keywords that set the library's options by name.

use crate::arrays::AnyArray;
use crate::failure::Outcome;
use masume::internal::{Given, HasOptions, Takes};
use masume::{Value, count, distance, fall, groups, life, read};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyInt, PyList, PyString};
use std::collections::HashMap;

/// What `_options.converted` gives: for each name a truth value, or a list of numbers or words.
/// [Plain](is_plain) keywords have a single number or word in place of the list.
pub type Keywords<'py> = Bound<'py, PyDict>;

pub fn build<Q: HasOptions>(keywords: &Keywords<'_>) -> Outcome<Q> {
    let mut builder = Q::default();
    for (name, value) in keywords {
        let name: &str = name.extract()?;
        let option = Q::OPTIONS.iter().find(|option| option.name == name);
        let option = option.ok_or_else(|| PyKeyError::new_err(name.to_owned()))?;
        let given = match (option.takes)() {
            Takes::Choices { .. } if !value.is_instance_of::<PyList>() => {
                Given::Words(vec![word(&value)?])
            }
            _ if value.is_exact_instance_of::<PyInt>() => {
                Given::Numbers(vec![value.extract::<u64>()?.into()])
            }
            Takes::Switch => Given::Switch(value.extract()?),
            Takes::Choices { .. } | Takes::Text => Given::Words(value.extract()?),
            Takes::Places => Given::Places(value.extract()?),
            Takes::Points => Given::Points(value.extract()?),
            Takes::Sizes => Given::Reals(value.extract()?),
            Takes::Costs => {
                let (own, pairs) = value.extract()?;
                Given::Costs { own, pairs }
            }
            // Python's stable interface gives 64 bits much faster than 128.
            _ => match value.extract::<Vec<i64>>() {
                Ok(numbers) => Given::Numbers(numbers.into_iter().map(Value::from).collect()),
                Err(_) => Given::Numbers(value.extract()?),
            },
        };
        builder = (option.set)(builder, given)?;
    }
    Ok(builder)
}

fn word(choice: &Bound<'_, PyAny>) -> PyResult<String> {
    if choice.is_instance_of::<PyInt>() {
        Ok(choice.extract::<u64>()?.to_string())
    } else {
        choice.extract()
    }
}

/// Whether an operation can take this grid and these keywords as they are. On a small grid,
/// converting them in Python would take longer than the work.
#[pyfunction]
pub fn is_plain(operation: &str, grid: &Bound<'_, PyAny>, keywords: &Keywords<'_>) -> bool {
    let Some(most) = AnyArray::greatest_value_if_plain(grid) else { return false };
    match operation {
        "count" => are_plain::<count::Query>(keywords, most),
        "distance" => are_plain::<distance::Query>(keywords, most),
        _ => are_plain::<groups::Query>(keywords, most),
    }
}

/// `most` is the greatest value that a cell can have.
fn are_plain<Q: HasOptions>(keywords: &Keywords<'_>, most: u64) -> bool {
    keywords.iter().all(|(name, value)| {
        let name: &str = name.extract().unwrap_or_default();
        let Some(option) = Q::OPTIONS.iter().find(|option| option.name == name) else {
            return false;
        };
        let is_in = |least, most| {
            value.is_exact_instance_of::<PyInt>()
                && value.extract().is_ok_and(|it: u64| (least..=most).contains(&it))
        };
        match (option.takes)() {
            Takes::Switch => value.is_instance_of::<PyBool>(),
            Takes::Number { least } => is_in(least, u64::MAX),
            Takes::Radii => is_in(0, i32::MAX as u64),
            Takes::Values { .. } => is_in(0, most),
            Takes::Choices { .. } => {
                is_in(0, u64::MAX)
                    || value.cast_exact::<PyString>().is_ok_and(|word| {
                        word.to_str().is_ok_and(|word| word.chars().all(char::is_alphabetic))
                    })
            }
            _ => false,
        }
    })
}

/// Each option's name, with a word for what it takes and the least number that it allows.
type Table = HashMap<&'static str, (&'static str, u64)>;

fn table<Q: HasOptions>() -> Table {
    let describe = |takes| match takes {
        Takes::Switch => ("switch", 0),
        Takes::Number { least } => ("number", least),
        Takes::Radii => ("radii", 0),
        Takes::Sizes => ("sizes", 0),
        Takes::Costs => ("costs", 0),
        Takes::Value => ("value", 0),
        Takes::Values { .. } => ("values", 0),
        Takes::Places => ("places", 0),
        Takes::Points => ("points", 0),
        Takes::Choices { most: 1, .. } => ("choice", 0),
        Takes::Choices { .. } => ("choices", 0),
        Takes::Text => ("text", 0),
    };
    Q::OPTIONS.iter().map(|option| (option.name, describe((option.takes)()))).collect()
}

/// Whether a text of costs has `own`, and each value's text with its cost.
#[pyfunction]
pub fn split_costs(text: &str) -> Outcome<(bool, Vec<(&str, f64)>)> {
    Ok(masume::internal::split_costs(text)?)
}

/// The options of each operation.
#[pyfunction]
pub fn options() -> HashMap<&'static str, Table> {
    HashMap::from([
        ("count", table::<count::Query>()),
        ("distance", table::<distance::Query>()),
        ("fall", table::<fall::Fall>()),
        ("groups", table::<groups::Query>()),
        ("life", table::<life::Options>()),
        ("read_grid", table::<read::Options>()),
    ])
}
