//! The sum over all groups of a column, or of a product of columns.

use super::{Column, Groups, Measures, Table};
use crate::{Error, Kind, Result, Value, printable};
use std::fmt;

/// What [`Groups::total`] gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Total {
    /// Every factor was a whole number, so it is exact.
    Whole(Value),
    /// A factor was a fraction, or missing, which gives NaN.
    Real(f64),
}

impl fmt::Display for Total {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Total::Whole(total) => write!(f, "{total}"),
            Total::Real(total) => write!(f, "{total:?}"),
        }
    }
}

impl Groups {
    /// The sum over the groups, of a grid of this `kind`, of a `product` such as `size*perimeter`.
    /// The columns have their names in CSV. Characters that are digits are also the column `value`.
    ///
    /// # Errors
    /// If the table lacks a column, if a column does not hold numbers, or if a whole total passes 128 bits.
    pub fn total(&self, product: &str, measures: &Measures, kind: Kind) -> Result<Total> {
        let table = Table::of_groups(self, measures, kind).flat();
        let factors = product.split('*').map(|name| factor(&table, name.trim()));
        let factors = factors.collect::<Result<Vec<_>>>()?;
        let wholes = factors.iter().map(|factor| match factor {
            Factor::Whole(value) => Some(value),
            Factor::Real(_) => None,
        });
        let Some(wholes) = wholes.collect::<Option<Vec<_>>>() else {
            let term = |row| factors.iter().map(|factor| factor.real(row)).product::<f64>();
            return Ok(Total::Real((0..table.rows).fold(0.0, |total, row| total + term(row))));
        };
        let term = |row| wholes.iter().try_fold(1, |term, value| value(row).checked_mul(term));
        let total = (0..table.rows).try_fold(0, |total, row| term(row)?.checked_add(total));
        total.map(Total::Whole).ok_or_else(|| Error::too_large("the total is past 128 bits"))
    }
}

/// A column of numbers.
enum Factor<'t> {
    Whole(Box<dyn Fn(usize) -> Value + 't>),
    Real(Box<dyn Fn(usize) -> f64 + 't>),
}

impl Factor<'_> {
    fn real(&self, row: usize) -> f64 {
        match self {
            Factor::Whole(value) => value(row) as f64,
            Factor::Real(value) => value(row),
        }
    }
}

fn factor<'t>(table: &'t Table<'_>, name: &str) -> Result<Factor<'t>> {
    let is_it = |known: &str| known == name || (known, name) == ("character", "value");
    let Some((_, column)) = table.columns.iter().find(|column| is_it(column.0)) else {
        let known = Vec::from_iter(table.columns.iter().map(|column| column.0)).join(", ");
        return Err(Error::advised(
            format!("the table has no column `{}` to total", printable(name)),
            format!("ask for the measure that adds it, or join any of these with `*`: {known}"),
        ));
    };
    let is_digit = |character: Value| (character as u8).is_ascii_digit();
    Ok(match column {
        Column::Cells(Kind::Characters, character)
            if (0..table.rows).map(character).all(is_digit) =>
        {
            Factor::Whole(Box::new(|row| character(row) - Value::from(b'0')))
        }
        Column::Cells(Kind::Signed | Kind::Unsigned, value) => Factor::Whole(Box::new(value)),
        Column::Gapped(value) => {
            Factor::Real(Box::new(|row| value(row).map_or(f64::NAN, |value| value as f64)))
        }
        Column::Reals(value) => Factor::Real(Box::new(value)),
        _ => {
            return Err(Error::invalid(format!(
                "the column `{name}` does not hold numbers to total"
            )));
        }
    })
}
