//! Advice and notes, which each front end words in its own terms.

use std::fmt;

/// An option that a [`Hint`] mentions, and perhaps a value for it. It is a flag of the command, a
/// keyword in Python, and a builder's method in Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    name: &'static str,
    value: Option<&'static str>,
}

impl Setting {
    pub(crate) const fn named(name: &'static str) -> Setting {
        Setting { name, value: None }
    }

    pub(crate) const fn with(name: &'static str, value: &'static str) -> Setting {
        Setting { name, value: Some(value) }
    }

    /// Its name, in lower case with hyphens.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The value to give it, if a particular one is meant.
    pub fn value(self) -> Option<&'static str> {
        self.value
    }
}

/// As the command's flag.
impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--{}", self.name)?;
        if let Some(value) = self.value {
            write!(f, " {value}")?;
        }
        Ok(())
    }
}

/// A sentence for the user, in which the settings are left for a front end to spell.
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

    /// The settings that it names.
    pub fn settings(&self) -> impl Iterator<Item = Setting> {
        self.0.iter().filter_map(|part| match part {
            Part::Words(_) => None,
            Part::Setting(setting) => Some(*setting),
        })
    }

    pub(crate) fn then(mut self, more: impl Into<Hint>) -> Hint {
        self.0.extend(more.into().0);
        self
    }
}

/// Settings are spelled as the command's flags.
impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(|setting| setting.to_string()))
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
