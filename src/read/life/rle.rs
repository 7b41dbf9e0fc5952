//! Run-length encoded patterns.

use super::runs::Body;
use crate::life::Pattern;
use crate::life::geometry::Area;
use crate::life::pattern::{OwnRule, Placing};
use crate::life::seed::Seed;
use crate::lines::{Lines, with_plain_spaces};
use crate::read::number::integer;
use crate::{Error, Result, alloc};
use std::io::Read;

pub(super) fn is_header(line: &[u8]) -> bool {
    line.trim_ascii().strip_prefix(b"x").is_some_and(|rest| rest.trim_ascii().starts_with(b"="))
}

/// `x = COLS, y = ROWS`, and what follows `rule =`. Other fields are skipped.
fn parse_header(line: &str) -> Option<(Area, Option<&str>)> {
    let (fields, rule) = match line.find("rule") {
        Some(at) => (&line[..at], Some(line[at + 4..].trim_start().strip_prefix('=')?)),
        None => (line, None),
    };
    let mut words = fields.split([',', ' ', '\t', '=']).filter(|word| !word.is_empty());
    let mut side =
        |name| integer(words.next().filter(|&word| word == name).and(words.next())?.as_bytes());
    let (cols, rows) = (side("x")?.min(1 << 64), side("y")?.min(1 << 64));
    // Anything else must be fields, or it may be a rule or cells that would be lost.
    let others = Vec::from_iter(words);
    let are_fields =
        others.chunks(2).all(|field| field.len() == 2 && field[1].parse::<i64>().is_ok());
    are_fields.then_some((Area { top: 0, left: 0, rows, cols }, rule))
}

/// Reads `#CXRLE Pos=X,Y Gen=N`.
fn read_extras(pattern: &mut Pattern, words: &str) -> Option<()> {
    let coordinate =
        |text: &str| text.parse().ok().filter(|at: &i128| at.unsigned_abs() < 1 << 100);
    for word in words.split_whitespace() {
        if let Some(position) = word.strip_prefix("Pos=") {
            let (x, y) = position.split_once(',')?;
            pattern.placing = Placing::At((coordinate(y)?, coordinate(x)?));
        } else if let Some(generation) = word.strip_prefix("Gen=") {
            pattern.generation = super::parse_generation(generation)?;
        }
    }
    Some(())
}

pub(super) fn read(mut lines: Lines<impl Read>, mut pattern: Pattern) -> Result<Pattern> {
    let mut body = Body::default();
    let mut header = None;
    while !body.ended && lines.advance()? {
        let (number, line) = (lines.number(), with_plain_spaces(lines.text()));
        let (line, text) = (line.trim_ascii_end(), String::from_utf8_lossy(line.trim_ascii()));
        let error = |cause, fix| Error::at(number, line, 0, cause, fix);
        if let Some(words) = text.strip_prefix("#CXRLE") {
            read_extras(&mut pattern, words).ok_or_else(|| {
                let fix = "write it like `#CXRLE Pos=-3,5 Gen=10`, below 2^100";
                error("this position or generation cannot be read", fix)
            })?;
        } else if let Some(rule) = text.strip_prefix("#r ") {
            pattern.state_rule(number, line, rule);
        } else if is_header(line) && header.is_none() && !body.started {
            let (size, rule) = parse_header(&text).ok_or_else(|| {
                error("this is not an RLE header", "write it like `x = 3, y = 2, rule = B3/S23`")
            })?;
            header = Some(size);
            if let Some(rule) = rule {
                pattern.state_rule(number, line, rule);
            }
        } else if !text.starts_with('#') {
            body.read(number, line, 0, pattern.max_cells)?;
        }
    }
    if !body.started && header.is_none() {
        return Err(lines.error_at_end("the pattern is empty", "give runs such as `bo$2bo$3o!`"));
    }
    if !body.ended {
        let cause = "the pattern ends without `!`, so it may be cut short";
        return Err(lines.error_at_end(cause, "if it is whole, add `!` at its end"));
    }
    pattern.own_rule = read_own_rule(lines)?;
    pattern.frame = body.reach.union(header.unwrap_or_default());
    // Programs write a size of 0 for one that they do not know.
    if header.is_some_and(|header| header != pattern.frame && header != Area::default()) {
        let Area { rows, cols, .. } = body.reach;
        pattern.notes.push(
            format!("the pattern is larger than its header says, and needs x = {cols}, y = {rows}")
                .into(),
        );
    }
    if let (Some(header), Placing::Centred) = (header, pattern.placing) {
        pattern.placing = Placing::ByHeader(header);
    }
    Ok(Pattern { cells: Seed::Runs(body.runs), highest: body.highest, ..pattern })
}

/// The `@RULE` section in what follows the `!`, unless it has only such things as colours.
fn read_own_rule(mut lines: Lines<impl Read>) -> Result<Option<OwnRule>> {
    let name = loop {
        match lines.advance() {
            Ok(true) => {}
            // Anything may follow a pattern, even what is not text.
            Ok(false) => return Ok(None),
            Err(error) if error.position().is_some() => return Ok(None),
            Err(other) => return Err(other),
        }
        let mut words = crate::lines::words(lines.text());
        if let (Some(b"@RULE"), Some(name)) = (words.next(), words.next()) {
            break crate::printable(&String::from_utf8_lossy(name));
        }
    };
    let lines_before = lines.number() - 1;
    let mut text = format!("@RULE {name}\n").into_bytes();
    let mut has_rule = false;
    while lines.advance()? {
        has_rule |= matches!(lines.text().trim_ascii(), b"@TABLE" | b"@TREE");
        alloc::append(&mut text, lines.text());
        alloc::push(&mut text, b'\n');
    }
    Ok(has_rule.then(|| OwnRule { name, lines_before, text: text.into() }))
}
