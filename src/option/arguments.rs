//! The types that an option's argument may have, and how each is made from what a front end gives.

use super::{Given, Takes};
use crate::{Axes, Edge, Error, Form, Neighbours, Result, Value, printable};

/// The values of cells: a character, a string of characters, a number, or an array of numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Values(pub(crate) Vec<Value>);

impl From<char> for Values {
    fn from(character: char) -> Values {
        [u32::from(character)].into()
    }
}

impl From<&str> for Values {
    fn from(characters: &str) -> Values {
        Vec::from_iter(characters.chars().map(u32::from)).into()
    }
}

impl From<i32> for Values {
    fn from(number: i32) -> Values {
        [number].into()
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Values {
    fn from(numbers: [T; N]) -> Values {
        Vec::from(numbers).into()
    }
}

impl<T: Into<Value>> From<Vec<T>> for Values {
    fn from(numbers: Vec<T>) -> Values {
        Values(numbers.into_iter().map(T::into).collect())
    }
}

/// Places in a grid: one `(row, col)`, one `(layer, row, col)`, or a vector of either. They count
/// from 0, or back from -1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Places(pub(crate) Vec<Vec<Value>>);

macro_rules! places_from {
    (@tuple $place:ty, $axes:literal) => {
        impl From<$place> for Places {
            fn from(place: $place) -> Places {
                vec![place].into()
            }
        }

        impl From<Vec<$place>> for Places {
            fn from(places: Vec<$place>) -> Places {
                let indices = |place| <[_; $axes]>::from(place).map(|index| index as Value).into();
                Places(places.into_iter().map(indices).collect())
            }
        }
    };
    ($($index:ty),*) => {$(
        places_from!(@tuple ($index, $index), 2);
        places_from!(@tuple ($index, $index, $index), 3);
    )*};
}
places_from!(i32, i64, usize);

/// Points in map coordinates: one `(x, y)`, or a vector of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Points(pub(crate) Vec<[f64; 2]>);

impl From<(f64, f64)> for Points {
    fn from(point: (f64, f64)) -> Points {
        vec![point].into()
    }
}

impl From<Vec<(f64, f64)>> for Points {
    fn from(points: Vec<(f64, f64)>) -> Points {
        Points(points.into_iter().map(Into::into).collect())
    }
}

/// The type of an option's argument.
pub trait Argument: Sized {
    fn takes() -> Takes;

    /// Converts what was given to the option that is called `name`.
    fn of(name: &str, given: Given) -> Result<Self>;
}

fn misfit(name: &str, given: &Given) -> Error {
    Error::invalid(format!("{name} cannot be {given:?}"))
}

fn numbers<T: TryFrom<Value>>(name: &str, given: &Given) -> Result<Vec<T>> {
    let Given::Numbers(numbers) = given else { return Err(misfit(name, given)) };
    numbers.iter().map(|&number| number.try_into().map_err(|_| misfit(name, given))).collect()
}

fn single<T>(name: &str, mut all: Vec<T>) -> Result<T> {
    let only = all.pop().filter(|_| all.is_empty());
    only.ok_or_else(|| Error::invalid(format!("{name} takes a single value")))
}

/// Implements [`Argument`] for each `Type: what it takes, how it is made`.
macro_rules! arguments {
    ($($type:ty: $takes:expr, $of:expr;)*) => {$(
        impl Argument for $type {
            fn takes() -> Takes {
                $takes
            }

            fn of(name: &str, given: Given) -> Result<Self> {
                let of: fn(&str, Given) -> Result<Self> = $of;
                of(name, given)
            }
        }
    )*};
}

arguments! {
    bool: Takes::Switch, |_, given| Ok(matches!(given, Given::Switch(true)));
    u64: Takes::Number { least: 0 }, |name, given| single(name, numbers(name, &given)?);
    Values: Takes::Values { may_be_empty: false }, |name, given| numbers(name, &given).map(Values);
    Axes<u32>: Takes::Radii, |name, given| Axes::of(name, &numbers(name, &given)?);
    Axes<Edge>: choices::<Edge>(3), |name, given| Axes::of(name, &Vec::of(name, given)?);
    Axes<f64>: Takes::Sizes, |name, given| match given {
        Given::Reals(sizes) => Axes::of(name, &sizes),
        other => Err(misfit(name, &other)),
    };
    Places: Takes::Places, |name, given| match given {
        Given::Places(places) => Ok(Places(places)),
        other => Err(misfit(name, &other)),
    };
    Points: Takes::Points, |name, given| match given {
        Given::Points(points) => Ok(Points(points)),
        other => Err(misfit(name, &other)),
    };
    String: Takes::Text, |name, given| match given {
        Given::Words(words) => single(name, words),
        other => Err(misfit(name, &other)),
    };
}

/// Reads `own,VALUE=COST,VALUE=COST`, where any part may be left out. Returns whether it has `own`,
/// and each value's text with its cost. A value has at least one character, so it may be `=` or `,`.
pub fn split_costs(text: &str) -> Result<(bool, Vec<(&str, f64)>)> {
    let error = || {
        let cause = format!("`{}` is no list of costs", printable(text));
        Error::advised(
            cause,
            "give `own`, a cost for each value as in `#=5,.=0`, or both as in `own,G=0`",
        )
    };
    let after_own = if text == "own" { Some("") } else { text.strip_prefix("own,") };
    let mut rest = after_own.unwrap_or(text);
    let mut pairs = Vec::new();
    while !rest.is_empty() {
        let equals = 1 + rest.get(1..).and_then(|after| after.find('=')).ok_or_else(error)?;
        let (value, tail) = (&rest[..equals], &rest[equals + 1..]);
        let (cost, tail) = tail.split_once(',').unwrap_or((tail, ""));
        pairs.push((value, cost.trim().parse().map_err(|_| error())?));
        rest = tail;
    }
    Ok((after_own.is_some(), pairs))
}

/// A type with a few values, each known by name.
pub trait Choice: Copy + 'static {
    /// Each value with its name, and then its other names.
    const CHOICES: &'static [(Self, &'static [&'static str])];

    fn name(self) -> &'static str
    where
        Self: PartialEq,
    {
        Self::CHOICES.iter().find(|choice| choice.0 == self).map_or("", |choice| choice.1[0])
    }

    /// The value with this name, in any letter case. `option` is for the message.
    fn named(option: &str, name: &str) -> Result<Self> {
        Self::among(option, name, |_| true)
    }

    /// As [`Choice::named`], where only some values are `allowed`.
    fn among(option: &str, name: &str, allowed: impl Fn(&Self) -> bool) -> Result<Self> {
        let choices = || Self::CHOICES.iter().filter(|(choice, _)| allowed(choice));
        let is_it = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        if let Some(&(choice, _)) = choices().find(|(_, names)| is_it(names)) {
            return Ok(choice);
        }
        let quoted = |name: &str| match name.parse::<i64>() {
            Ok(_) => name.to_string(),
            Err(_) => format!("'{}'", printable(name)),
        };
        let mut names = Vec::from_iter(choices().map(|(_, names)| quoted(names[0])));
        let last = names.pop().unwrap_or_default();
        let (option, others) = (option.trim_end_matches('_'), names.join(", "));
        Err(Error::invalid(format!("{option} must be {others} or {last}, not {}", quoted(name))))
    }
}

fn choices<T: Choice>(most: usize) -> Takes {
    Takes::Choices { names: T::CHOICES.iter().map(|choice| choice.1).collect(), most }
}

impl<T: Choice> Argument for Vec<T> {
    fn takes() -> Takes {
        choices::<T>(usize::MAX)
    }

    fn of(name: &str, given: Given) -> Result<Vec<T>> {
        let Given::Words(words) = &given else { return Err(misfit(name, &given)) };
        words.iter().map(|word| T::named(name, word)).collect()
    }
}

impl<T: Choice> Argument for T {
    fn takes() -> Takes {
        choices::<T>(1)
    }

    fn of(name: &str, given: Given) -> Result<T> {
        single(name, Vec::of(name, given)?)
    }
}

impl Choice for Edge {
    const CHOICES: &[(Edge, &[&str])] = &[(Edge::Bounded, &["bounded"]), (Edge::Wrap, &["wrap"])];
}

impl Choice for Neighbours {
    const CHOICES: &[(Self, &[&str])] = &[
        (Self::Four, &["4"]),
        (Self::Eight, &["8"]),
        (Self::Six, &["6"]),
        (Self::Eighteen, &["18"]),
        (Self::TwentySix, &["26"]),
    ];
}

impl Choice for Form {
    const CHOICES: &[(Form, &[&str])] = Form::NAMES;
}
