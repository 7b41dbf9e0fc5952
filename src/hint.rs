//! Advice and notes, which each front end words in its own terms.

use crate::form::Form;

/// An option that a [`Hint`] mentions, and perhaps a value for it. It is a flag of the command, a
/// keyword in Python, and a builder's method in Rust.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    Header(bool),
    WidthFirst,
    Verbatim,
    MaxCells,
    From(Form),
    Where,
    Each,
    Mark,
    Rule,
    Edge,
    OpenEdge,
    Picture,
    Rules,
    Fixed,
    MaxMemory,
    Steps,
    Population,
    Position,
    ToMacrocell,
    Start,
    StartAt,
    GoalAt,
    Wall,
    Cost,
    Clear,
    Values,
    Metric(&'static str),
    Inside,
    Volume,
    States,
}

impl Setting {
    /// Its name, in lower case with hyphens.
    pub fn name(self) -> &'static str {
        match self {
            Setting::Header(_) | Setting::WidthFirst => "header",
            Setting::Verbatim => "verbatim",
            Setting::MaxCells => "max-cells",
            Setting::From(_) => "from",
            Setting::Where => "where",
            Setting::Each => "each",
            Setting::Mark => "mark",
            Setting::Rule => "rule",
            Setting::Edge | Setting::OpenEdge => "edge",
            Setting::Picture => "picture",
            Setting::Rules => "rules",
            Setting::Fixed => "fixed",
            Setting::States => "states",
            Setting::MaxMemory => "max-memory",
            Setting::Steps => "steps",
            Setting::Population => "population",
            Setting::Position => "position",
            Setting::ToMacrocell => "to",
            Setting::Clear => "clear",
            Setting::Values => "values",
            Setting::Start => "start",
            Setting::StartAt => "start-at",
            Setting::GoalAt => "goal-at",
            Setting::Wall => "wall",
            Setting::Cost => "cost",
            Setting::Metric(_) => "metric",
            Setting::Inside => "inside",
            Setting::Volume => "volume",
        }
    }

    /// The value to give it, if a particular one is meant.
    pub fn value(self) -> Option<&'static str> {
        match self {
            Setting::Header(true) => Some("yes"),
            Setting::Header(false) => Some("no"),
            Setting::WidthFirst => Some("wh"),
            Setting::From(form) => Some(form.name()),
            Setting::Metric(name) => Some(name),
            Setting::OpenEdge => Some("open"),
            Setting::ToMacrocell => Some(Form::Macrocell.name()),
            _ => None,
        }
    }
}

/// A sentence for the user, in which the settings are left for a front end to spell.
///
/// ```
/// use masume::{Error, Grid};
///
/// let Err(Error::Text(fault)) = "1\n1\n".parse::<Grid<u8>>() else { panic!() };
/// let advice = fault.hint.worded(|setting| format!("<{}>", setting.name()));
/// assert_eq!(advice, "pass <header> for a size, or <header> for cells");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hint(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Words(String),
    Setting(Setting),
}

/// Joins words, settings and other hints.
macro_rules! hint {
    ($($part:expr),+ $(,)?) => { $crate::Hint::default()$(.then($part))+ };
}
pub(crate) use hint;

impl Hint {
    /// The sentence, with each setting as `spell` writes it.
    pub fn worded(&self, spell: impl Fn(Setting) -> String) -> String {
        let word = |part: &Part| match part {
            Part::Words(words) => words.clone(),
            Part::Setting(setting) => spell(*setting),
        };
        self.0.iter().map(word).collect()
    }

    /// The sentence, with each setting as a flag of the command. All advice that is a `String` has
    /// this spelling.
    #[doc(hidden)]
    pub fn with_flags(&self) -> String {
        self.worded(|setting| {
            let value = setting.value().map_or(String::new(), |value| format!(" {value}"));
            format!("--{}{value}", setting.name())
        })
    }

    /// Whether it names this setting.
    pub fn mentions(&self, setting: Setting) -> bool {
        self.0.contains(&Part::Setting(setting))
    }

    pub(crate) fn has_setting(&self) -> bool {
        self.0.iter().any(|part| matches!(part, Part::Setting(_)))
    }

    pub(crate) fn then(mut self, more: impl Into<Hint>) -> Hint {
        self.0.extend(more.into().0);
        self
    }
}

impl From<String> for Hint {
    fn from(words: String) -> Hint {
        Hint(vec![Part::Words(words)])
    }
}

impl From<&str> for Hint {
    fn from(words: &str) -> Hint {
        words.to_owned().into()
    }
}

impl From<Setting> for Hint {
    fn from(setting: Setting) -> Hint {
        Hint(vec![Part::Setting(setting)])
    }
}

/// What a reader skipped or assumed, both typed and as the released `notes` functions give it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    pub hints: Vec<Hint>,
    pub worded: Vec<String>,
}

impl Notes {
    pub fn push(&mut self, note: impl Into<Hint>) {
        let note = note.into();
        self.worded.push(note.with_flags());
        self.hints.push(note);
    }
}

/// The advice for a grid that has more cells than it may.
pub(crate) fn raise_the_limit() -> Hint {
    hint!["raise the limit with ", Setting::MaxCells]
}
