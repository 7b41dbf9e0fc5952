//! Nested lists, as JSON, Python, NumPy and most other languages write them.
//!
//! No crate reads all of these. JSON is the simplest of them, and shares the parser.

pub mod tokens;

use super::Options;
use super::collect::{Collector, Place, not_a_cell};
use super::input::Loaded;
use super::number::Number;
use crate::error::{counted, refuse, shortened};
use crate::lines::{Line, Lines};
use crate::read::text::Alphabet;
use crate::read::text::layout::{is_title, skipped_title};
use crate::read::text::rows::ragged;
use crate::read::text::sample::MOST_TITLES;
use crate::read::text::style::is_fence;
use crate::{Error, Hint, Result, Setting};
use std::io::Read;
use tokens::{Token, tokens};

/// Where the list starts in a line: after any `name =`, or a declaration such as `int g[2][3] =`.
fn start_in(text: &[u8]) -> Option<usize> {
    let is_named = matches!(text.trim_ascii_start(), [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..]);
    let opens_list = |&start: &usize| {
        let mut tokens = tokens(&text[start..]).map(|(_, token)| token).peekable();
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
    let is_preamble = |line: &&Line| {
        start_in(&line.text).is_none() && (is_fence(&line.text) || is_title(line, Alphabet::Any))
    };
    let lines = &lines[lines.iter().take(MOST_TITLES + 1).take_while(is_preamble).count()..];
    let Some(start) = lines.first().and_then(|line| start_in(&line.text)) else { return false };
    let texts =
        || lines.iter().enumerate().map(|(at, line)| &line.text[if at == 0 { start } else { 0 }..]);
    let mut all = texts().flat_map(tokens).map(|(_, token)| token);
    let mut closers = Vec::new();
    let first = all.find(|token| match token {
        Token::Open(closer) => {
            closers.push(*closer);
            false
        }
        _ => *token != Token::Call,
    });
    let has_first_cell = match (first, all.next()) {
        (Some(Token::Quoted(_)), _) => true,
        (Some(Token::Word(word)), next) => match number(word) {
            // `[--]` may be a row of grid text.
            Some(_) if word == b"--" => closers.len() > 1 && !matches!(next, Some(Token::Close(_))),
            Some(_) => closers.contains(&b']') || next == Some(Token::Comma),
            None => word.len() == 1 && next == Some(Token::Comma),
        },
        // An empty list.
        (Some(Token::Close(b']')), _) => {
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
    let is_volume = options.text.is_volume;
    let mut parser = Parser { cells: Collector::new(options), is_volume, ..Parser::default() };
    let mut last = None;
    let mut titles = 0;
    while lines.advance()? {
        let line = lines.to_line();
        if line.trimmed().is_empty() || parser.open.is_empty() && is_fence(&line.text) {
            continue;
        }
        let start = match (last.is_some(), start_in(&line.text)) {
            (true, _) => 0,
            (false, Some(start)) => start,
            (false, None) if titles < MOST_TITLES && is_title(&line, Alphabet::Any) => {
                parser.notes.push(skipped_title(&line).into());
                titles += 1;
                continue;
            }
            (false, None) => return Err(line.fault(0, "a list should start here", LIKE)),
        };
        parser.read_line(&line, start)?;
        last = Some(line);
    }
    let last = last.ok_or_else(|| Error::at(1, b"", 0, "the input is empty", LIKE))?;
    parser.finish(&last)
}

const LIKE: &str = "write the grid like `[[1, 0], [0, 1]]`";
const SIDE_BY_SIDE: &str = "rows and single cells stand side by side";
const ONE_GRID: &str = "keep one grid in a file";
const AFTER_THE_LIST: &str = "there is other text after the list";

/// What the outermost lists hold.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// One list of rows, which are lists or strings.
    Nested,
    /// Each list is a row, or has rows between semicolons.
    Flat,
}

#[derive(Default)]
struct Parser {
    cells: Collector,
    notes: Vec<Hint>,
    /// The brackets that are open: each one's closer, and whether it is a level of the list.
    open: Vec<(u8, bool)>,
    shape: Option<Shape>,
    /// The outermost lists that have ended.
    lists: usize,
    /// The rows of all the layers.
    rows: usize,
    cols: usize,
    /// Whether a volume was asked for. Only then is a string in an inner list a row.
    is_volume: bool,
    /// Whether the lists in the outermost one are layers, and how many of those have ended.
    has_layers: bool,
    layers: usize,
    layer_rows: usize,
    /// Whether a cell or a row has come since the last comma or opening bracket.
    has_item: bool,
    /// While an argument such as `dtype=…` is skipped, how many brackets were open at its start.
    skipping: Option<usize>,
    has_unquoted_cell: bool,
    /// The line on which the open row started, and whether any row has gone on past its line.
    row_line: Option<u64>,
    spans_lines: bool,
}

impl Parser {
    fn depth(&self) -> usize {
        self.open.iter().filter(|(_, is_level)| *is_level).count()
    }

    /// How many lists are open around a cell of a nested list.
    fn depth_of_cells(&self) -> usize {
        2 + usize::from(self.has_layers)
    }

    fn read_line(&mut self, line: &Line, start: usize) -> Result<()> {
        for (at, token) in tokens(&line.text[start..]) {
            let place = |fault: Error| fault.placed(line.number, &line.text, start + at);
            let rest = &line.text[start + at..];
            let is_between_rows = self.depth() < self.depth_of_cells()
                && self.shape == Some(Shape::Nested)
                || self.open.is_empty();
            let is_in_call = matches!(self.open[..], [(_, false)]) && !self.has_item;
            match token {
                Token::Word([b'#', ..]) if is_between_rows => break,
                // LeetCode gives a problem's other arguments after the grid.
                Token::Name(_) if self.open.is_empty() && !rest.contains(&b'[') => {
                    self.notes
                        .push(format!("skipped what follows the list: {}", shortened(rest)).into());
                    break;
                }
                // The type in `array([[1]], int)`.
                Token::Word([b'a'..=b'z', ..]) | Token::Quoted(_)
                    if is_in_call && self.lists > 0 =>
                {
                    self.has_item = true;
                }
                Token::Word(_) | Token::Quoted(_) if self.skipping.is_none() => {
                    self.spans_lines |= *self.row_line.get_or_insert(line.number) != line.number;
                    self.read_item(token, place)?;
                }
                _ => self.read_punctuation(token).map_err(place)?,
            }
        }
        Ok(())
    }

    fn read_punctuation(&mut self, token: Token<'_>) -> Result<()> {
        /// Three levels, and calls around the list, its layers, its rows and its cells.
        const MOST_OPEN: usize = 8;
        let depth = self.depth();
        match token {
            Token::Open(_) | Token::Call if self.open.len() == MOST_OPEN => {
                return refuse("the list is nested too deeply", LIKE);
            }
            Token::Call => self.open.push((b')', false)),
            Token::Open(closer) if self.skipping.is_some() => self.open.push((closer, false)),
            Token::Open(closer) => self.open_level(closer)?,
            Token::Close(closer) => self.close(closer)?,
            _ if self.skipping.is_some() => {}
            Token::Name(_) if matches!(self.open[..], [.., (_, false)]) => {
                self.skipping = Some(self.open.len())
            }
            Token::Comma if self.has_item => self.has_item = false,
            Token::Comma => {
                return refuse(
                    "a cell is missing before this comma",
                    "write `0` in each empty cell",
                );
            }
            Token::Semicolon if depth == 1 && self.shape == Some(Shape::Flat) => {
                self.end_row()?;
                self.has_item = false;
            }
            Token::Semicolon if depth == 0 => {}
            Token::Unclosed => return refuse("this string does not end", "close its quotes"),
            _ if depth == 0 => return refuse(AFTER_THE_LIST, ONE_GRID),
            _ => return refuse("this is not part of a list", LIKE),
        }
        Ok(())
    }

    fn open_level(&mut self, closer: u8) -> Result<()> {
        let depth = self.depth();
        self.open.push((closer, true));
        self.has_item = false;
        match (depth, self.shape) {
            (0, Some(Shape::Nested)) => refuse("there is a second list after the grid", ONE_GRID),
            (0, _) => Ok(()),
            (1, _) => self.expect(Shape::Nested),
            (2, _) if self.has_layers || self.cells.len() == 0 => {
                self.has_layers = true;
                Ok(())
            }
            (2, _) => refuse(SIDE_BY_SIDE, "nest every cell as deeply"),
            _ => refuse(
                "this list has 4 dimensions or more, and a volume has 3",
                "give one of its parts",
            ),
        }
    }

    fn close(&mut self, closer: u8) -> Result<()> {
        let depth = self.depth();
        let Some((_, is_level)) = self.open.pop().filter(|open| open.0 == closer) else {
            return refuse("this bracket closes no other", "check the brackets before it");
        };
        self.skipping = self.skipping.filter(|&open| open <= self.open.len());
        // A flat list may end with a semicolon, which has ended its last row.
        let is_pending =
            self.cells.len() > self.rows * self.cols || self.has_item || self.rows == 0;
        if is_level
            && (depth == self.depth_of_cells() || self.shape != Some(Shape::Nested) && is_pending)
        {
            self.end_row()?;
        } else if is_level && depth == 2 {
            self.end_layer()?;
        }
        self.lists += usize::from(is_level && depth == 1);
        self.has_item = true;
        Ok(())
    }

    fn read_item(&mut self, token: Token<'_>, place: impl Place) -> Result<()> {
        self.has_item = true;
        match (&token, self.depth()) {
            (_, 0) => return refuse(AFTER_THE_LIST, ONE_GRID).map_err(place),
            (Token::Word(word @ (b"..." | b"\xe2\x80\xa6")), _) => {
                return Err(place(not_a_cell(word)));
            }
            (Token::Word([b':', ..]), _) if matches!(self.open[..], [.., (b'}', _)]) => {
                let cause = "this is a JSON object or a dictionary, not a list";
                return refuse(cause, "give only the list of rows").map_err(place);
            }
            (Token::Quoted(row), 2)
                if row.len() != 1 && (self.has_layers || self.cells.len() == 0) =>
            {
                if !self.is_volume && !self.has_layers {
                    let why = " if the strings are the rows of layers";
                    let pushed = self.cells.push_word(row, place);
                    return pushed
                        .map_err(|fault| fault.or_pass(Setting::named("volume"), why, || true));
                }
                self.has_layers = true;
                return self.read_string_row(row, place);
            }
            (_, 1 | 2) if self.has_layers => {
                return refuse(SIDE_BY_SIDE, "nest every cell as deeply").map_err(place);
            }
            (Token::Quoted(row), 1) if row.len() != 1 => return self.read_string_row(row, place),
            (_, 1) => self.expect(Shape::Flat).map_err(&place)?,
            _ => {}
        }
        self.has_unquoted_cell |= !matches!(token, Token::Quoted(_));
        match token {
            Token::Quoted(word) => self.cells.push_word(&word, place),
            Token::Word(word) => match number(word) {
                // Java prints characters without quotes, and some may be digits.
                Some(number) if !self.cells.has_letters() || number.is_missing() => {
                    self.cells.push_number(number, place)
                }
                _ => self.cells.push_word(word, place),
            },
            _ => Ok(()),
        }
    }

    fn read_string_row(&mut self, row: &[u8], place: impl Place) -> Result<()> {
        self.expect(Shape::Nested).map_err(&place)?;
        // Rows from `readlines` keep their ends.
        let row = row.strip_suffix(b"\r\n").or(row.strip_suffix(b"\n")).unwrap_or(row);
        for chunk in row.utf8_chunks() {
            let characters = chunk.valid().split_inclusive(|_| true).map(str::as_bytes);
            for cell in characters.chain(chunk.invalid().chunks(1)) {
                self.cells.push_word(cell, &place)?;
            }
        }
        self.end_row().map_err(place)
    }

    fn expect(&mut self, shape: Shape) -> Result<()> {
        if *self.shape.get_or_insert(shape) != shape {
            return refuse(SIDE_BY_SIDE, "make every row as long");
        }
        Ok(())
    }

    fn end_row(&mut self) -> Result<()> {
        let width = self.cells.len() - self.rows * self.cols;
        match self.rows {
            0 if width == 0 => return refuse("the list is empty", LIKE),
            0 => self.cols = width,
            _ if width != self.cols => return Err(ragged(width, self.cols as u64)),
            _ => {}
        }
        self.rows += 1;
        self.row_line = None;
        self.cells.check_limit()
    }

    fn end_layer(&mut self) -> Result<()> {
        let height = self.rows - self.layers * self.layer_rows;
        if self.layers > 0 && height != self.layer_rows {
            let cause = format!(
                "this layer has {}, where {} should be",
                counted(height, "row"),
                self.layer_rows
            );
            return refuse(cause, "give every layer the same number of rows");
        }
        self.layer_rows = height;
        self.layers += 1;
        Ok(())
    }

    fn finish(self, last: &Line) -> Result<Loaded> {
        let fault = |cause, fix| Err(last.fault(last.text.len(), cause, fix));
        if !self.open.is_empty() || self.rows == 0 {
            let cause = "the list does not end, so it may be cut short";
            return fault(cause, "if it is whole, close its brackets");
        }
        let is_one_row = self.shape == Some(Shape::Flat) && self.lists == 1 && self.rows == 1;
        let loaded = if is_one_row && !self.has_unquoted_cell {
            // Strings of one character are rows like any others.
            self.cells.finish(self.cols, 1)?
        } else if is_one_row && self.spans_lines {
            let cause = "this list has 1 dimension, and a grid has 2";
            return fault(cause, "put each row in brackets of its own");
        } else {
            self.cells.finish(self.rows, self.cols)?
        };
        let stack = self.has_layers.then_some([self.layers, self.layer_rows]);
        Ok(Loaded { notes: self.notes, ..loaded.stacked(stack) })
    }
}
