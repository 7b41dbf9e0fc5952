//! Reads a nested list by recursive descent. Each value gives its shape, and neighbours must agree.
//!
//! ```text
//! value = word | string | name "(" value { "," anything } ")" | "[" items { ";" items } "]"
//! items = { value [ "," ] }
//! ```

use super::tokens::{Token, next_token, unescape};
use super::{LIKE, number};
use crate::error::{counted, shortened};
use crate::hint::hint;
use crate::lines::{Line, Lines};
use crate::read::collect::{Collector, ragged};
use crate::read::loaded::Loaded;
use crate::read::text::sample::is_fence;
use crate::read::{Alphabet, Options};
use crate::{Error, Hint, Result, Setting};
use std::io::Read;
use std::ops::Range;

/// The lengths of a value's axes, from the columns outward. A single cell has none.
#[derive(Clone, Copy, Default, PartialEq)]
struct Shape {
    sides: [usize; 3],
    axes: usize,
}

pub struct Parser<'o, R> {
    lines: Lines<R>,
    line: Line,
    /// The current token, or `None` at the end of the text, and where it is in the line.
    token: Option<Token>,
    span: Range<usize>,
    /// The brackets that are open, with those of calls.
    nesting: usize,
    cells: Collector,
    string: Vec<u8>,
    has_unquoted_cell: bool,
    has_string_rows: bool,
    options: &'o Options,
}

impl<'o, R: Read> Parser<'o, R> {
    /// A parser of the list that starts at this byte of the current line.
    pub fn new(lines: Lines<R>, line: Line, start: usize, options: &'o Options) -> Self {
        Parser {
            line,
            lines,
            token: None,
            span: start..start,
            nesting: 0,
            cells: Collector::new(options),
            string: Vec::new(),
            has_unquoted_cell: false,
            has_string_rows: false,
            options,
        }
    }

    /// Reads one list, or several that are each a row.
    pub fn read(mut self, mut notes: Vec<Hint>) -> Result<Loaded> {
        self.advance()?;
        let first_line = self.line.number;
        let mut shape = self.value(0)?;
        if shape.axes == 0 {
            return Err(self.error("a list should start here", LIKE));
        }
        let is_wrapped = self.line.number > first_line;
        let mut rows = 1;
        while !(self.options.ignore_rest && shape.axes > 1) && self.advance()? {
            let rest = &self.line.text[self.span.start..];
            match self.token {
                Some(Token::Comma | Token::Semicolon) => {}
                Some(Token::Word) if rest.starts_with(b"#") || is_fence(rest) => self.skip_line(),
                // LeetCode gives a problem's other arguments after the grid.
                Some(Token::Name) if !rest.contains(&b'[') => {
                    notes
                        .push(format!("skipped what follows the list: {}", shortened(rest)).into());
                    self.skip_line();
                }
                Some(Token::Open(_) | Token::Call) if shape.axes == 1 => {
                    let row = self.value(0)?;
                    self.check_alike(shape, row)?;
                    rows += 1;
                }
                _ if self.options.ignore_rest => break,
                _ => {
                    let fix =
                        hint!["keep one grid in a file, or pass ", Setting::named("ignore-rest")];
                    return Err(self.error("there is other text after the list", fix));
                }
            }
        }
        if shape.axes == 1 && rows == 1 && !self.has_unquoted_cell {
            // Strings of one character are rows like any others.
            shape.sides = [1, shape.sides[0], 0];
            self.has_string_rows = true;
        } else if shape.axes == 1 && rows == 1 && is_wrapped {
            let cause = "this list has 1 dimension, and a grid has 2";
            return Err(self.error(cause, "put each row in brackets of its own"));
        } else if shape.axes == 1 {
            shape.sides[1] = rows;
        }
        let [cols, rows, layers] = shape.sides;
        let loaded = self.cells.finish(layers.max(1) * rows, cols)?;
        let loaded = loaded.stacked((shape.axes == 3).then_some([layers, rows]));
        Ok(Loaded { notes, is_side_by_side: self.has_string_rows, ..loaded })
    }

    /// Moves to the next token. Returns false at the end of the text.
    #[inline]
    fn advance(&mut self) -> Result<bool> {
        loop {
            if let Some((token, span)) = next_token(&self.line.text, self.span.end) {
                (self.token, self.span) = (Some(token), span);
                return Ok(true);
            }
            if !self.lines.advance()? {
                self.token = None;
                self.span = self.line.text.len()..self.line.text.len();
                return Ok(false);
            }
            (self.line, self.span) = (self.lines.to_line(), 0..0);
        }
    }

    fn skip_line(&mut self) {
        self.span.end = self.line.text.len();
    }

    fn error(&self, cause: impl Into<String>, fix: impl Into<Hint>) -> Error {
        self.line.fault(self.span.start, cause, fix)
    }

    /// The same error at the current token.
    fn here(&self, error: Error) -> Error {
        error.placed(self.line.number, &self.line.text, self.span.start)
    }

    /// The error for a token that cannot stand where it does.
    fn unexpected(&self) -> Error {
        match self.token {
            None => self.error(
                "the list does not end, so it may be cut short",
                "if it is whole, close its brackets",
            ),
            Some(Token::Close(_)) => {
                self.error("this bracket closes no other", "check the brackets before it")
            }
            Some(Token::Comma) => {
                self.error("a cell is missing before this comma", "write `0` in each empty cell")
            }
            Some(Token::Unclosed) => self.error("this string does not end", "close its quotes"),
            _ => self.error("this is not part of a list", LIKE),
        }
    }

    /// Reads the value from the current token to its last. `depth` lists are open round it.
    #[inline]
    fn value(&mut self, depth: usize) -> Result<Shape> {
        /// Three levels, and calls round the list, its layers, its rows and its cells.
        const MOST_NESTING: usize = 8;
        let closer = match self.token {
            Some(Token::Word) => return self.word().map(|()| Shape::default()),
            Some(Token::Quoted) => return self.string(depth),
            Some(Token::Open(closer)) => Some(closer),
            Some(Token::Call) => None,
            _ => return Err(self.unexpected()),
        };
        if self.nesting == MOST_NESTING {
            return Err(self.error("the list is nested too deeply", LIKE));
        }
        self.nesting += 1;
        self.advance()?;
        let shape = match closer {
            Some(closer) => self.list(closer, depth + 1)?,
            None => self.call(depth)?,
        };
        self.nesting -= 1;
        Ok(shape)
    }

    /// A call stands for its first argument. The others, such as `dtype=int`, are skipped.
    fn call(&mut self, depth: usize) -> Result<Shape> {
        let shape = self.value(depth)?;
        let mut open = 0;
        while self.advance()? {
            match self.token {
                Some(Token::Close(b')')) if open == 0 => return Ok(shape),
                Some(Token::Open(_) | Token::Call) => open += 1,
                Some(Token::Close(_)) if open > 0 => open -= 1,
                Some(Token::Close(_) | Token::Unclosed) => break,
                // NumPy prints the mask of a masked array there.
                Some(Token::Name) if self.line.text[self.span.clone()].starts_with(b"mask") => {
                    break;
                }
                _ => {}
            }
        }
        Err(self.unexpected())
    }

    fn list(&mut self, closer: u8, depth: usize) -> Result<Shape> {
        let row = self.items(closer, depth)?;
        if self.token != Some(Token::Semicolon) {
            return Ok(row);
        }
        let mut rows = 1;
        while self.token == Some(Token::Semicolon) && self.advance()? {
            if self.token != Some(Token::Close(closer)) {
                let next = self.items(closer, depth)?;
                self.check_alike(row, next)?;
                rows += 1;
            }
        }
        if self.token.is_none() {
            return Err(self.unexpected());
        }
        self.stacked(row, rows)
    }

    /// Reads values as far as a semicolon or the `closer`.
    fn items(&mut self, closer: u8, depth: usize) -> Result<Shape> {
        let mut first: Option<Shape> = None;
        let mut count = 0;
        while self.token != Some(Token::Close(closer)) && self.token != Some(Token::Semicolon) {
            match self.line.text.get(self.span.start) {
                // Between rows `#` starts a comment, and among cells it is one.
                Some(b'#') if first.is_some_and(|first| first.axes > 0) => self.skip_line(),
                Some(b':') if closer == b'}' && count > 0 => {
                    let cause = "this is a JSON object or a dictionary, not a list";
                    return Err(self.error(cause, "give only the list of rows"));
                }
                _ => {
                    let shape = self.value(depth)?;
                    self.check_alike(*first.get_or_insert(shape), shape)?;
                    count += 1;
                }
            }
            if self.advance()? && self.token == Some(Token::Comma) {
                self.advance()?;
            }
        }
        self.stacked(first.ok_or_else(|| self.error("the list is empty", LIKE))?, count)
    }

    /// The shape of `count` values of one shape.
    fn stacked(&self, mut shape: Shape, count: usize) -> Result<Shape> {
        if shape.axes == 3 {
            let cause = "this list has 4 dimensions or more, and a volume has 3";
            return Err(self.error(cause, "give one of its parts"));
        }
        self.options.check_cells(self.cells.len() as u64).map_err(|error| self.here(error))?;
        shape.sides[shape.axes] = count;
        shape.axes += 1;
        Ok(shape)
    }

    #[inline]
    fn check_alike(&self, first: Shape, next: Shape) -> Result<()> {
        let ([cols, rows, _], [next_cols, next_rows, _]) = (first.sides, next.sides);
        let error = if first == next {
            return Ok(());
        } else if first.axes != next.axes {
            Error::advised("rows and single cells stand side by side", "nest every cell as deeply")
        } else if cols != next_cols {
            ragged(next_cols, cols)
        } else {
            let cause =
                format!("this layer has {}, where {rows} should be", counted(next_rows, "row"));
            Error::advised(cause, "give every layer the same number of rows")
        };
        Err(self.here(error))
    }

    #[inline]
    fn word(&mut self) -> Result<()> {
        self.has_unquoted_cell = true;
        let word = &self.line.text[self.span.clone()];
        if self.cells.try_push_digits(word) {
            return Ok(());
        }
        let place = |error: Error| error.placed(self.line.number, &self.line.text, self.span.start);
        match number(word) {
            // Java prints characters without quotes, and some may be digits.
            Some(number) if word.len() > 1 => self.cells.push_number(number, place),
            _ => self.cells.push_word(word, place),
        }
    }

    /// A string is a row in the outermost list, and in a volume's layers. Elsewhere it is one cell.
    fn string(&mut self, depth: usize) -> Result<Shape> {
        unescape(&self.line.text[self.span.clone()], &mut self.string);
        let place = |error: Error| error.placed(self.line.number, &self.line.text, self.span.start);
        let is_row = depth <= 1 || depth == 2 && self.options.volume;
        if self.string.len() == 1 || !is_row {
            let why = " if the strings are the rows of layers";
            let or_layers = |error: Error| match depth {
                2 => error.with_more(hint![", or pass ", Setting::named("volume"), why]),
                _ => error,
            };
            self.cells.push_word(&self.string, place).map_err(or_layers)?;
            return Ok(Shape::default());
        }
        self.has_string_rows = true;
        // Rows from `readlines` keep their ends.
        let row = &self.string[..];
        let row = row.strip_suffix(b"\r\n").or(row.strip_suffix(b"\n")).unwrap_or(row);
        for (at, cell) in row.iter().enumerate() {
            if !cell.is_ascii() {
                return Err(place(Alphabet::Any.refusal(&row[at..])));
            }
            self.cells.push_word(&[*cell], place)?;
        }
        self.stacked(Shape::default(), row.len())
    }
}
