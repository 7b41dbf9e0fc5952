//! One section of a `.rule` file, such as `@TABLE` or `@TREE`.

use crate::lines::{Line, Lines};
use crate::{Error, Result};
use std::io::Read;

/// The lines of one section, without comments and blank lines.
pub struct Section<R>(pub Lines<R>);

impl<R: Read> Section<R> {
    pub fn next(&mut self) -> Result<Option<Line>> {
        while self.0.advance()? && !self.0.text().starts_with(b"@") {
            let mut line = self.0.to_line();
            line.text.truncate(memchr::memchr(b'#', &line.text).unwrap_or(line.text.len()));
            if !line.text.trim_ascii().is_empty() {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// The value on the next line, which must be `key` and `separator` before it.
    pub fn setting<T>(
        &mut self,
        (key, separator): (&str, char),
        values: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T> {
        let line = self.next()?;
        let text =
            line.as_ref().map(|line| String::from_utf8_lossy(&line.text)).unwrap_or_default();
        let value = text.split_once(separator).filter(|(name, _)| name.trim() == key);
        value.and_then(|(_, value)| parse(value.trim())).ok_or_else(|| {
            let cause =
                if value.is_some() { "has a value that masume lacks" } else { "is missing here" };
            self.error(format!("`{key}` {cause}"), format!("write `{key}{separator}` and {values}"))
        })
    }

    /// An error on the last line that was read.
    pub fn error(&self, cause: impl Into<String>, fix: impl Into<String>) -> Error {
        Error::at(self.0.number().max(1), self.0.text(), 0, cause, fix.into())
    }
}
