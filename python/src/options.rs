//! Keywords that set the library's options by name.

use crate::failure::Outcome;
use masume::internal::{Given, HasOptions, Takes};
use masume::{Value, count, distance, fall, groups, life, read};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::collections::HashMap;

/// What `_options.converted` gives: for each name a truth value, whole numbers or words.
pub type Keywords<'py> = Bound<'py, PyDict>;

pub fn build<Q: HasOptions>(keywords: &Keywords<'_>) -> Outcome<Q> {
    let mut builder = Q::default();
    for (name, value) in keywords {
        let name: &str = name.extract()?;
        let option = Q::OPTIONS.iter().find(|option| option.name == name);
        let option = option.ok_or_else(|| PyKeyError::new_err(name.to_owned()))?;
        let given = match (option.takes)() {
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
