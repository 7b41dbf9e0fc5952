//! The cells that a user names in an option, such as `#.` or `11,42`.

use super::input::{Input, states};
use super::number::Number;
use crate::error::refuse;
use crate::hint::hint;
use crate::{Error, Form, Hint, Kind, Result, Setting, Value, printable};

impl Input<'_> {
    /// The values that a user means by a text: its characters, or among numbers a list with commas.
    /// A character that is no digit matches no cell among numbers. Also gives a note on a range
    /// such as `a-z`, or on characters that look like a number.
    ///
    /// # Errors
    /// If it is not printable ASCII, or could be meant in two ways, or no cell can have its values.
    pub fn values(&mut self, text: &str) -> Result<(Vec<Value>, Option<Hint>)> {
        if !text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            let cause =
                format!("cells are printable ASCII characters, unlike `{}`", printable(text));
            return Err(Error::invalid(cause));
        }
        if self.kind() != Kind::Characters {
            let values = self.among_numbers(text)?;
            let lost = values.iter().find(|value| !matches!(value, 0 | 1));
            if let Some(&lost) = lost.filter(|_| self.options.test.is_some()) {
                let cause = format!("`{}` can match nothing", self.kind().show(lost));
                let why = " has made every cell 0 or 1, so name one of those";
                return refuse(cause, hint![Setting::named("where"), why]);
            }
            return Ok((values, None));
        }
        let characters = with_ranges(text.as_bytes());
        let has_range = characters != text.as_bytes();
        if has_range && self.holds(b'-')? {
            let cause = format!("`{text}` may be a range, or may name the grid's `-`");
            return refuse(cause, "list every character, with any `-` last");
        }
        let note = if has_range {
            Some(format!("`{text}` is read as a range of characters"))
        } else {
            let why = "not numbers, since every cell of the grid is one character";
            let is_like_numbers =
                has_long_number(text) && (self.form() == Form::Table || text.contains(','));
            is_like_numbers.then(|| format!("`{text}` is {} characters, {why}", text.len()))
        };
        Ok((characters.into_iter().map(Value::from).collect(), note.map(Hint::from)))
    }

    fn among_numbers(&self, text: &str) -> Result<Vec<Value>> {
        if states(self).is_side_by_side && has_long_number(text) {
            let digits = Vec::from_iter(text.matches(|c: char| c.is_ascii_digit())).join(",");
            let cause = format!("each cell of this grid is one digit, so none is `{text}`");
            return refuse(cause, format!("put commas between digits, as in {digits}"));
        }
        if let Some(numbers) = numbers(text) {
            return Ok(numbers);
        }
        if has_long_number(text)
            || text.split(',').any(|word| word.len() > 2 && word.parse::<f64>().is_ok())
        {
            let cause = format!(
                "this is a grid of numbers, so `{text}` must be whole numbers with commas, as in 11,42"
            );
            return Err(Error::invalid(cause));
        }
        let value = |byte: u8| match byte {
            b'0'..=b'9' => Value::from(byte - b'0'),
            _ => Kind::NO_CELL + Value::from(byte),
        };
        Ok(with_ranges(text.as_bytes()).into_iter().map(value).collect())
    }

    /// As [`Input::values`], for a single one.
    ///
    /// # Errors
    /// If the text is not one character, or among numbers one whole number.
    pub fn value(&mut self, text: &str) -> Result<Value> {
        let noun = if self.kind() == Kind::Characters { "character" } else { "number" };
        match self.values(text)?.0[..] {
            [value] => Ok(value),
            _ => Err(Error::invalid(format!("give a single {noun} in place of `{text}`"))),
        }
    }
}

fn has_long_number(text: &str) -> bool {
    text.as_bytes().windows(2).any(|two| two.iter().all(u8::is_ascii_digit))
}

/// The characters of a text in which `a-z`, `A-Z`, `0-9` and their parts stand for ranges.
fn with_ranges(mut text: &[u8]) -> Vec<u8> {
    let classes = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    let is_range = |first, last| first < last && classes.iter().any(|is| is(&first) && is(&last));
    let mut characters = Vec::new();
    loop {
        text = match *text {
            [first, b'-', last, ref rest @ ..] if is_range(first, last) => {
                characters.extend(first..=last);
                rest
            }
            [single, ref rest @ ..] => {
                characters.push(single);
                rest
            }
            [] => return characters,
        };
    }
}

/// Whole numbers or colours such as `#ff0000`, with commas between them.
fn numbers(text: &str) -> Option<Vec<Value>> {
    let number = |word: &str| match (word.strip_prefix('#'), Number::parse(word.as_bytes())) {
        (Some(hex), _) if hex.len() == 6 => {
            hex.chars().try_fold(0, |sum, digit| Some(16 * sum + Value::from(digit.to_digit(16)?)))
        }
        (_, Some(Number::Integer(value))) => Some(value),
        _ => None,
    };
    text.split_terminator(',').map(|word| number(word.trim())).collect()
}
