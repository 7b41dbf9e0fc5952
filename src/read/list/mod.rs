//! Nested lists, as JSON, Python, NumPy and most other languages write them.
//!
//! No crate reads all of these. JSON is the simplest of them, and shares the parser.

mod parser;
pub mod tokens;

use super::Options;
use super::loaded::Loaded;
use super::number::Number;
use super::text::sample::{MOST_TITLES, is_fence, is_title, skipped_title};
use crate::lines::{Line, Lines};
use crate::{Error, Result};
use parser::Parser;
use std::io::Read;
use tokens::{Token, tokens};

const LIKE: &str = "write the grid like `[[1, 0], [0, 1]]`";

/// Where the list starts in a line: after any `name =`, or a declaration such as `int g[2][3] =`.
fn start_in(text: &[u8]) -> Option<usize> {
    let is_named = matches!(text.trim_ascii_start(), [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..]);
    let opens_list = |&start: &usize| {
        let mut tokens = tokens(&text[start..]).map(|(token, _)| token).peekable();
        let has_call = tokens.peek() == Some(&Token::Call);
        let first = tokens.find(|token| *token != Token::Call);
        first.map_or(has_call, |first| matches!(first, Token::Open(_)))
    };
    let equals = text.iter().take(200).position(|byte| b"=\"'".contains(byte));
    let after_name = equals.filter(|&at| is_named && text[at] == b'=').map(|at| at + 1);
    // The `=` of `array([[1]], dtype=int)` comes after the start.
    std::iter::once(0).chain(after_name).find(opens_list)
}

/// Whether the first lines of a file are a list. Brackets alone may be cells of grid text.
pub fn starts(lines: &[Line], complete: bool) -> bool {
    let is_preamble =
        |line: &&Line| start_in(&line.text).is_none() && (is_fence(&line.text) || is_title(line));
    let lines = &lines[lines.iter().take(MOST_TITLES + 1).take_while(is_preamble).count()..];
    let Some(start) = lines.first().and_then(|line| start_in(&line.text)) else { return false };
    let texts =
        || lines.iter().enumerate().map(|(at, line)| &line.text[if at == 0 { start } else { 0 }..]);
    let mut all = texts().flat_map(tokens);
    let mut closers = Vec::new();
    let first = all.find(|(token, _)| match token {
        Token::Open(closer) => {
            closers.push(*closer);
            false
        }
        _ => *token != Token::Call,
    });
    let has_first_cell = match (first, all.next().map(|(token, _)| token)) {
        (Some((Token::Quoted, _)), _) => true,
        (Some((Token::Word, word)), next) => match number(word) {
            // `[--]` may be a row of grid text.
            Some(_) if word == b"--" => closers.len() > 1 && !matches!(next, Some(Token::Close(_))),
            Some(_) => closers.contains(&b']') || next == Some(Token::Comma),
            None => word.len() == 1 && next == Some(Token::Comma),
        },
        // An empty list.
        (Some((Token::Close(b']'), _)), _) => {
            lines.len() == 1 && matches!(lines[0].text[start..].trim_ascii(), b"[]" | b"[[]]")
        }
        _ => false,
    };
    // With commas, a list that never closes was more likely cut short than meant as grid text.
    let is_closed = texts().any(|text| text.iter().any(|byte| closers.contains(byte)));
    has_first_cell && (is_closed || !complete || texts().any(|text| text.contains(&b',')))
}

/// NumPy prints a masked cell as `--`, and from version 2 a boolean as `np.True_`.
#[inline(always)]
fn number(word: &[u8]) -> Option<Number> {
    match word.strip_prefix(b"np.") {
        Some(word) => Number::parse(word.strip_suffix(b"_").unwrap_or(word)),
        None if word == b"--" => Some(Number::MISSING),
        None => Number::parse(word),
    }
}

pub fn read(mut lines: Lines<impl Read>, options: &Options) -> Result<Loaded> {
    let mut notes = Vec::new();
    while let Some(line) = lines.next_with_text()? {
        if let Some(start) = start_in(&line.text) {
            return Parser::new(lines, line, start, options).read(notes);
        }
        if is_fence(&line.text) {
            continue;
        }
        if notes.len() == MOST_TITLES || !is_title(&line) {
            return Err(line.fault(0, "a list should start here", LIKE));
        }
        notes.push(skipped_title(&line));
    }
    Err(Error::at(1, b"", 0, "the input is empty", LIKE))
}
