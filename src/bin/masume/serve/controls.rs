//! The commands' own flags as the page's controls, and the controls' values as a command line.

use crate::commands::Operation;
use crate::failure::{Failure, Outcome};
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Command, CommandFactory, Parser, ValueHint};
use serde::Serialize;
use std::error::Error as _;

/// The flags that the page lacks. The server chooses the limits, and writes and lists no files.
const SERVERS_OWN: [&str; 6] = ["max-cells", "max-memory", "output", "picture", "rules", "threads"];

#[derive(Parser)]
#[command(name = "masume", disable_help_subcommand = true)]
pub struct CommandLine {
    #[command(subcommand)]
    pub operation: Operation,
}

/// Each flag's name, and its value if it takes one.
pub type Chosen = Vec<(String, Option<String>)>;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Switch,
    Text,
    /// One of its choices.
    Choice,
    /// Some of its choices, with commas.
    List,
    /// Words, for each of which the flag is given again.
    Words,
    File,
}

#[derive(Serialize)]
pub struct Control {
    pub flag: String,
    pub kind: Kind,
    help: String,
    /// What its value is called.
    argument: Option<String>,
    default: Option<String>,
    choices: Vec<String>,
    /// Whether it says how to read the grid, and so is the same for every command.
    reads: bool,
}

impl Control {
    fn of(flag: &Arg) -> Option<Control> {
        let long = flag.get_long().filter(|long| !SERVERS_OWN.contains(long))?;
        let choices = flag.get_possible_values();
        let kind = match flag.get_action() {
            ArgAction::SetTrue => Kind::Switch,
            // clap gives every path a hint of its kind.
            _ if flag.get_value_hint() != ValueHint::Unknown => Kind::File,
            _ if !choices.is_empty() && flag.get_value_delimiter().is_some() => Kind::List,
            _ if !choices.is_empty() => Kind::Choice,
            // A list of cells may be given again too, but there a space is a cell.
            ArgAction::Append if long.ends_with("-at") || long.ends_with("-xy") => Kind::Words,
            _ => Kind::Text,
        };
        Some(Control {
            flag: long.into(),
            kind,
            help: flag.get_help().map(ToString::to_string).unwrap_or_default(),
            argument: flag.get_value_names().and_then(<[_]>::first).map(ToString::to_string),
            default: flag.get_default_values().first().map(|value| value.to_string_lossy().into()),
            choices: choices.iter().map(|choice| choice.get_name().into()).collect(),
            reads: flag.get_help_heading() == Some("Reading"),
        })
    }
}

#[derive(Serialize)]
pub struct Controls {
    pub name: String,
    purpose: String,
    pub controls: Vec<Control>,
}

impl Controls {
    fn of(command: &Command) -> Controls {
        Controls {
            name: command.get_name().into(),
            purpose: command.get_about().map(ToString::to_string).unwrap_or_default(),
            controls: command.get_arguments().filter_map(Control::of).collect(),
        }
    }

    pub fn named(command: &str) -> Outcome<Controls> {
        let controls = CommandLine::command().find_subcommand(command).map(Controls::of);
        controls.ok_or_else(|| Failure::new("the workbench does not run that command"))
    }

    /// Refuses a flag that has no control, and a path in place of an opened file.
    pub fn check(&self, flag: &str, is_file: bool) -> Outcome {
        let fits =
            |control: &Control| control.flag == flag && (control.kind == Kind::File) == is_file;
        if self.controls.iter().any(fits) {
            Ok(())
        } else {
            Err(Failure::new(format!("the workbench does not take --{flag} like this")))
        }
    }
}

pub fn commands() -> Vec<Controls> {
    CommandLine::command().get_subcommands().map(Controls::of).collect()
}

/// A value is joined to its flag, so that it can never be taken for another flag or for a file.
pub fn word((flag, value): &(String, Option<String>)) -> String {
    value.as_ref().map_or(format!("--{flag}"), |value| format!("--{flag}={value}"))
}

/// Parses the words after the program's name.
pub fn parse<T: Parser>(words: impl Iterator<Item = String>) -> Outcome<T> {
    T::try_parse_from(std::iter::once("masume".into()).chain(words)).map_err(explained)
}

/// clap's complaint without its usage, about the first flag that it names.
fn explained(error: clap::Error) -> Failure {
    let context = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let flags = |kind| {
        let usage = context(kind);
        let words = usage.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        Vec::from_iter(words.filter(|word| word.starts_with("--")).map(String::from))
    };
    let invalid = flags(ContextKind::InvalidArg);
    let Some(flag) = invalid.first() else { return Failure::new(error.kind()) };
    let sentence = match (error.kind(), error.source()) {
        (ErrorKind::ArgumentConflict, _) => {
            format!("{flag} cannot be used with {}", flags(ContextKind::PriorArg).join(" or "))
        }
        (ErrorKind::MissingRequiredArgument, _) => format!("this needs {}", invalid.join(" or ")),
        (ErrorKind::InvalidValue, _) => {
            format!("{flag}: choose among {}", context(ContextKind::ValidValue))
        }
        (_, Some(cause)) => format!("{flag}: {cause}"),
        (kind, None) => format!("{flag}: {kind}"),
    };
    Failure::new(sentence).about(flag)
}
