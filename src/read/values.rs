//! The cells that a user names in an option, such as `#.` or `11,42`.

use super::number::Number;
use super::{Form, Input};
use crate::hint::hint;
use crate::{Error, Hint, Kind, Result, Setting, Value, printable};

impl Input<'_> {
    /// The values that a user means by a text: its characters, or among numbers a list with commas.
    /// In a table of digits, a comma or a minus sign makes it numbers. Also gives a note if the
    /// text looks like numbers.
    ///
    /// # Errors
    /// If it is not printable ASCII, or not whole numbers for a grid of numbers.
    #[doc(hidden)]
    pub fn values(&mut self, text: &str) -> Result<(Vec<Value>, Option<Hint>)> {
        let shown = printable(text);
        let is_text = self.kind() == Kind::Characters;
        let (values, note) = match numbers(text) {
            Some(numbers) if !is_text => (numbers, None),
            None if !is_text && text.is_ascii() => {
                (text.bytes().map(|byte| Kind::NO_CELL + Value::from(byte)).collect(), None)
            }
            _ if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) => {
                let characters = with_ranges(text.as_bytes());
                let has_range = characters != text.as_bytes();
                if has_range && self.holds(b'-')? {
                    let cause = format!("`{text}` may be a range, or may name the grid's `-`");
                    return Err(Error::advised(cause, "list every character, with any `-` last"));
                }
                let range = has_range.then(|| format!("`{text}` is read as a range of characters"));
                (characters.into_iter().map(Value::from).collect(), range.or(self.look_alike(text)))
            }
            _ => {
                let cause = format!("cells are printable ASCII characters, unlike `{shown}`");
                return Err(Error::invalid(cause));
            }
        };
        self.check_survive_the_test(&values)?;
        Ok((values, note.map(Hint::from)))
    }

    /// As [`Input::values`], for a single one.
    ///
    /// # Errors
    /// If the text is not one character, or among numbers one whole number.
    #[doc(hidden)]
    pub fn value(&mut self, text: &str) -> Result<Value> {
        let noun = if self.kind() == Kind::Characters { "character" } else { "number" };
        match self.values(text)?.0[..] {
            [value] => Ok(value),
            _ => Err(Error::invalid(format!("give a single {noun} in place of `{text}`"))),
        }
    }

    /// A note on characters that look like numbers.
    fn look_alike(&self, text: &str) -> Option<String> {
        let has_long_number =
            text.as_bytes().windows(2).any(|two| two.iter().all(u8::is_ascii_digit));
        let is_table = self.form() == Form::Table;
        let why = "not numbers, since every cell of the grid is one character";
        (has_long_number && (is_table || text.contains(',')))
            .then(|| format!("`{text}` is {} characters, {why}", text.len()))
    }

    /// Refuses a value that no cell can have after the test.
    fn check_survive_the_test(&self, values: &[Value]) -> Result<()> {
        if !self.is_tested() {
            return Ok(());
        }
        let mut shown = values.iter().map(|&value| self.kind().show(value));
        let Some(lost) = shown.find(|value| !matches!(&value[..], "0" | "1" | ",")) else {
            return Ok(());
        };
        let fix =
            hint![Setting::named("where"), " has made every cell 0 or 1, so name one of those"];
        Err(Error::advised(format!("`{lost}` can match nothing"), fix))
    }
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
