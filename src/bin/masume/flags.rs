//! The library's options as flags. The library declares each one's name, help and argument.

use crate::failure::{Outcome, note};
use crate::options::count;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser, ValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command};
use masume::Value;
use masume::internal::{Choice, Declared, Given, HasOptions, Takes, printable, split_costs};
use masume::read::Input;

/// The options of a `Q` that the command line gives.
pub struct Flags<Q: HasOptions>(Vec<(&'static Declared<Q>, Given)>);

impl<Q: HasOptions> Flags<Q> {
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(option, _)| option.name == name)
    }

    /// What was typed for an option that names cells, each time that it was given.
    pub fn texts(&self, name: &str) -> &[String] {
        match self.0.iter().find(|(option, _)| option.name == name) {
            Some((_, Given::Words(texts))) => texts,
            _ => &[],
        }
    }

    /// Sets the options. Those that name cells are left out without an `input`, since only the grid
    /// tells whether `12` is two characters or a number.
    pub fn build(&self, mut input: Option<&mut Input<'_>>) -> Outcome<Q> {
        let mut builder = Q::default();
        for (option, given) in &self.0 {
            builder = set(builder, option, given, input.as_deref_mut())
                .map_err(|failure| failure.about(&format!("--{}", long(option))))?;
        }
        Ok(builder)
    }
}

fn set<Q>(
    builder: Q,
    option: &Declared<Q>,
    given: &Given,
    input: Option<&mut Input<'_>>,
) -> Outcome<Q> {
    let given = match ((option.takes)(), given, input) {
        (Takes::Costs, Given::Words(text), mut input) => {
            let (own, listed) = split_costs(&text[0])?;
            let mut pairs = Vec::new();
            for (value, cost) in listed {
                let Some(input) = &mut input else { return Ok(builder) };
                pairs.push((input.value(value)?, cost));
            }
            Given::Costs { own, pairs }
        }
        (Takes::Value | Takes::Values { .. }, _, None) => return Ok(builder),
        (Takes::Value, Given::Words(text), Some(input)) => {
            Given::Numbers(vec![input.value(&text[0])?])
        }
        (Takes::Values { .. }, Given::Words(texts), Some(input)) => {
            let mut all = Vec::new();
            for text in texts {
                let (values, remark) = input.values(text)?;
                all.extend(values);
                if let Some(remark) = remark {
                    note(remark);
                }
            }
            Given::Numbers(all)
        }
        _ => given.clone(),
    };
    Ok((option.set)(builder, given)?)
}

fn long<Q>(option: &Declared<Q>) -> String {
    option.name.trim_end_matches('_').replace('_', "-")
}

impl<Q: HasOptions> clap::Args for Flags<Q> {
    fn augment_args(command: Command) -> Command {
        command.args(Q::OPTIONS.iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<Q: HasOptions> clap::FromArgMatches for Flags<Q> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut all = Vec::new();
        for option in Q::OPTIONS {
            let given = match (option.takes)() {
                Takes::Switch => matches.get_flag(option.name).then_some(Given::Switch(true)),
                _ => matches.get_many(option.name).into_iter().flatten().cloned().reduce(joined),
            };
            all.extend(given.map(|given| (option, given)));
        }
        Ok(Flags(all))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// The values of a flag that was given twice, or with commas.
fn joined(first: Given, second: Given) -> Given {
    match (first, second) {
        (Given::Numbers(first), Given::Numbers(second)) => Given::Numbers([first, second].concat()),
        (Given::Places(first), Given::Places(second)) => Given::Places([first, second].concat()),
        (Given::Points(first), Given::Points(second)) => Given::Points([first, second].concat()),
        (Given::Words(first), Given::Words(second)) => Given::Words([first, second].concat()),
        (_, second) => second,
    }
}

fn flag<Q: HasOptions>(option: &'static Declared<Q>) -> Arg {
    let flag = Arg::new(option.name)
        .long(long(option))
        .help(option.help.trim().trim_end_matches('.').replace('`', ""));
    let valued = |parser: ValueParser| {
        flag.clone().value_name(option.argument.to_uppercase()).value_parser(parser)
    };
    match (option.takes)() {
        Takes::Switch => flag.action(ArgAction::SetTrue),
        Takes::Number { least } => valued(ValueParser::new(move |text: &str| number(text, least))),
        Takes::Radii => valued(radii.into()),
        Takes::Sizes => valued(sizes.into()),
        Takes::Costs => valued(cells(false)).allow_hyphen_values(true),
        Takes::Places => valued(place.into())
            .value_name("ROW,COL")
            .allow_hyphen_values(true)
            .action(ArgAction::Append),
        Takes::Points => valued(point.into())
            .value_name("X,Y")
            .allow_hyphen_values(true)
            .action(ArgAction::Append),
        Takes::Value => valued(cells(false)).allow_negative_numbers(true),
        Takes::Values { may_be_empty } => {
            valued(cells(may_be_empty)).allow_hyphen_values(true).action(ArgAction::Append)
        }
        Takes::Choices { names, most } => {
            let flag = valued(one_of(names).map(word).into()).ignore_case(true);
            match most {
                1 => flag,
                usize::MAX => flag.value_delimiter(',').action(ArgAction::Append),
                _ => flag.value_delimiter(','),
            }
        }
        Takes::Text => {
            let checked = |text: &str| (option.set)(Q::default(), word(text)).map(|_| word(text));
            valued(checked.into()).allow_hyphen_values(true)
        }
    }
}

fn word(text: impl Into<String>) -> Given {
    Given::Words(vec![text.into()])
}

fn number(text: &str, least: u64) -> Result<Given, String> {
    match count(text)? {
        number if number < least => Err(format!("give a whole number from {least}")),
        number => Ok(Given::Numbers(vec![number.into()])),
    }
}

/// Numbers with commas between them.
fn listed<T: std::str::FromStr>(text: &str) -> Option<Vec<T>> {
    text.split(',').map(|number| number.trim().parse().ok()).collect()
}

fn radii(text: &str) -> Result<Given, &'static str> {
    let radii = listed::<u32>(text).filter(|radii| radii.len() <= 3);
    let radii =
        radii.ok_or("give a whole number from 0 and below 2^31, or one for each axis as in 0,3")?;
    Ok(Given::Numbers(radii.into_iter().map(Value::from).collect()))
}

fn place(text: &str) -> Result<Given, &'static str> {
    let place = listed::<i64>(text).filter(|place| matches!(place.len(), 2 | 3));
    let place = place.ok_or("give a row and a column, each from 0 or back from -1, as in 0,5; in a volume, the layer comes first")?;
    Ok(Given::Places(vec![place.into_iter().map(Value::from).collect()]))
}

fn point(text: &str) -> Result<Given, &'static str> {
    let point = listed::<f64>(text).and_then(|point| point.try_into().ok());
    Ok(Given::Points(vec![point.ok_or("give x and y, as in 500035,3999990")?]))
}

fn sizes(text: &str) -> Result<Given, &'static str> {
    listed(text).map(Given::Reals).ok_or("give a number, or one for each axis as in 30,20")
}

/// Characters, or numbers with commas.
fn cells(may_be_empty: bool) -> ValueParser {
    ValueParser::new(move |text: &str| match text {
        "" if !may_be_empty => Err("give at least one character"),
        _ if !text.is_ascii() || printable(text) != text => {
            Err("cells are printable ASCII characters")
        }
        _ => Ok(word(text)),
    })
}

fn one_of(names: impl IntoIterator<Item = &'static [&'static str]>) -> PossibleValuesParser {
    let value = |names: &'static [&str]| PossibleValue::new(names[0]).aliases(&names[1..]);
    PossibleValuesParser::new(names.into_iter().map(value))
}

/// Parses the name of one of the library's choices.
pub fn choice<T: Choice + Send + Sync>() -> impl TypedValueParser<Value = T> {
    one_of(T::CHOICES.iter().map(|choice| choice.1)).try_map(|name| T::named("it", &name))
}

/// Takes a name of one of these choices, and leaves it as text.
pub fn names_of<T: Choice + PartialEq>(allowed: &[T]) -> PossibleValuesParser {
    one_of(T::CHOICES.iter().filter(|choice| allowed.contains(&choice.0)).map(|choice| choice.1))
}
