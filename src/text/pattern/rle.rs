//! Run-length encoded patterns.

use super::universe::{parse_bounds, split};
use super::{Cells, Format, Pattern, Run, fits, runs_of};
use crate::hint::{hint, raise_the_limit};
use crate::life::Life;
use crate::text::lines::{Lines, with_plain_spaces};
use crate::text::{ReadOptions, describe_character};
use crate::{Edge, Error, Hint, Result, Setting, TextError, memory};
use std::io::{self, BufWriter, Read, Write};

fn too_large(number: u64, line: &[u8], at: usize) -> Error {
    let cause = "the pattern is larger than the limit on cells";
    TextError::at(number, line, at, cause, hint!["correct the number, or ", raise_the_limit()])
}

pub(super) fn is_header(line: &[u8]) -> bool {
    line.trim_ascii().strip_prefix(b"x").is_some_and(|rest| rest.trim_ascii().starts_with(b"="))
}

/// Reads the rule and bounds at the end of a line. Their faults are kept, as flags may override them.
fn read_rule(pattern: &mut Pattern, number: u64, line: &[u8], text: &str) {
    let (rule, bounds) = split(text);
    let fault = |from_end: &str, error: Error, fix: Hint| {
        TextError::new(
            number,
            line,
            line.len().saturating_sub(from_end.trim_start().len()),
            error.to_string(),
            fix,
        )
    };
    pattern.rule = Some(rule.parse().map_err(|error| {
        fault(text, error, hint!["give a B/S rule here, or with ", Setting::Rule])
    }));
    pattern.universe = bounds.map(|bounds| {
        parse_bounds(bounds).map_err(|error| {
            fault(bounds, error, hint!["use :T or :P bounds, or choose an ", Setting::Edge])
        })
    });
}

/// `x = COLS, y = ROWS`, and what follows `, rule =`.
fn parse_header(line: &str) -> Option<(u64, u64, Option<&str>)> {
    fn value<'a>(field: &'a str, name: &str) -> Option<&'a str> {
        field.trim_start().strip_prefix(name)?.trim_start().strip_prefix('=')
    }
    let mut fields = line.splitn(3, ',');
    let mut side = |name| {
        let number = crate::text::size::integer(value(fields.next()?, name)?.trim().as_bytes())?;
        Some(u64::try_from(number).unwrap_or(u64::MAX))
    };
    let (cols, rows) = (side("x")?, side("y")?);
    match fields.next().filter(|rest| !rest.trim().is_empty()) {
        Some(rest) => Some((rows, cols, Some(value(rest, "rule")?))),
        None => Some((rows, cols, None)),
    }
}

/// The row and column in `#CXRLE Pos=X,Y`.
fn parse_position(line: &str) -> Option<(i64, i64)> {
    let position = line
        .strip_prefix("#CXRLE")?
        .split_whitespace()
        .find_map(|word| word.strip_prefix("Pos="))?;
    let (x, y) = position.split_once(',')?;
    Some((y.parse().ok()?, x.parse().ok()?))
}

pub(super) fn read(mut lines: Lines<impl Read>, options: &ReadOptions) -> Result<Pattern> {
    let mut pattern = Pattern::new(Format::Rle, Cells::Dense(Default::default()), options);
    let (mut body, mut claimed) = (Body::default(), None);
    while !body.ended && lines.advance()? {
        let (number, line) = (lines.number(), with_plain_spaces(lines.text()));
        let (line, text) = (line.trim_ascii_end(), String::from_utf8_lossy(line.trim_ascii()));
        if text.starts_with('#') {
            pattern.position = parse_position(&text).or(pattern.position);
            if let Some(rule) = text.strip_prefix("#r ") {
                read_rule(&mut pattern, number, line, rule);
            }
        } else if is_header(line) && claimed.is_none() && !body.started {
            let fault = |cause, fix| TextError::at(number, line, 0, cause, fix);
            let (rows, cols, rule) = parse_header(&text).ok_or_else(|| {
                fault("this is not an RLE header", "write it like `x = 3, y = 2, rule = B3/S23`")
            })?;
            if !fits(rows, cols, options.max_cells) {
                return Err(too_large(number, line, 0));
            }
            claimed = Some((rows, cols));
            rule.inspect(|rule| read_rule(&mut pattern, number, line, rule));
        } else {
            body.read(number, line, options.max_cells)?;
        }
    }
    if !body.ended {
        let (cause, fix) = match body.started || claimed.is_some() {
            true => (
                "the pattern ends without `!`, so it may be cut short",
                "if it is whole, add `!` at its end",
            ),
            false => ("the pattern is empty", "give runs such as `bo$2bo$3o!`"),
        };
        return Err(TextError::at(lines.number().max(1), b"", 0, cause, fix));
    }
    let (rows, cols) = claimed.unwrap_or_default();
    if claimed.is_some() && (body.rows > rows || body.cols > cols) {
        let note = format!(
            "the pattern is larger than its header says, and needs x = {}, y = {}",
            body.cols, body.rows
        );
        pattern.notes.push(note);
    }
    pattern.cells =
        Cells::Runs { rows: rows.max(body.rows), cols: cols.max(body.cols), runs: body.runs };
    Ok(pattern)
}

#[derive(Default)]
struct Body {
    runs: Vec<Run>,
    row: u64,
    col: u64,
    /// The box around the live cells so far, from the origin.
    rows: u64,
    cols: u64,
    count: Option<u64>,
    started: bool,
    ended: bool,
}

impl Body {
    fn read(&mut self, number: u64, line: &[u8], max_cells: u64) -> Result<()> {
        for (at, &byte) in line.iter().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace()) {
            let fault = |cause: &str, fix: &str| Err(TextError::at(number, line, at, cause, fix));
            self.started = true;
            if byte.is_ascii_digit() {
                self.count = Some(
                    self.count.unwrap_or(0).saturating_mul(10).saturating_add((byte - b'0').into()),
                );
                continue;
            }
            let count = self.count.take();
            let len = count.unwrap_or(1);
            match byte {
                _ if len == 0 => return fault("a run has the count 0", "remove the run"),
                b'b' | b'.' => self.col = self.col.saturating_add(len),
                b'o' | b'A' => {
                    memory::push(&mut self.runs, Run { row: self.row, col: self.col, len });
                    self.col = self.col.saturating_add(len);
                    (self.rows, self.cols) = (self.row + 1, self.cols.max(self.col));
                }
                b'$' => (self.row, self.col) = (self.row.saturating_add(len), 0),
                b'!' if count.is_none() => {
                    self.ended = true;
                    break;
                }
                b'!' => {
                    return fault("a count has nothing to repeat", "put `b`, `o` or `$` after it");
                }
                b'B'..=b'X' | b'p'..=b'y' => {
                    return fault(
                        "this is a cell of a pattern with more than two states",
                        "use only `b` and `o`",
                    );
                }
                _ => {
                    return fault(
                        &format!("{} is not part of RLE", describe_character(&line[at..])),
                        "use only counts, `b`, `o`, `$` and `!`",
                    );
                }
            }
            if !fits(self.rows.max(self.row), self.cols.max(self.col), max_cells) {
                return Err(too_large(number, line, at));
            }
        }
        Ok(())
    }
}

pub(super) fn write(life: &Life, output: impl Write) -> io::Result<()> {
    const LINE: usize = 70;
    let (cells, mut output) = (life.cells(), BufWriter::new(output));
    let (rows, cols) = (cells.rows(), cells.cols());
    let bounds = life.edge().map_or(String::new(), |edge| {
        format!(":{}{cols},{rows}", if edge == Edge::Wrap { 'T' } else { 'P' })
    });
    writeln!(output, "x = {cols}, y = {rows}, rule = {}{bounds}", life.rule())?;
    let mut width = 0;
    let mut put = |count: u64, tag: char| {
        let len = if count > 1 { count.ilog10() as usize + 2 } else { count as usize };
        width += len;
        if width > LINE {
            width = len;
            writeln!(output)?;
        }
        match count {
            0 => Ok(()),
            1 => write!(output, "{tag}"),
            _ => write!(output, "{count}{tag}"),
        }
    };
    let (mut row, mut col) = (0, 0);
    for run in runs_of(&cells) {
        put(run.row - row, '$')?;
        put(run.col - if run.row == row { col } else { 0 }, 'b')?;
        put(run.len, 'o')?;
        (row, col) = (run.row, run.col + run.len);
    }
    put(1, '!')?;
    writeln!(output)?;
    output.flush()
}
