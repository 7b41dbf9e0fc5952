//! Tells a pattern's form from the start of its file.

use super::rle;
use crate::lines::{Line, Lines};
use crate::{Form, alloc};
use std::io::{self, Read};

/// So much of nothing but comments or runs is RLE, without a header or a `!` in sight.
const ENOUGH: usize = if cfg!(test) { 1 << 18 } else { 1 << 22 };

/// How the first line of a form starts.
const SIGNATURES: &[(&[u8], Form)] =
    &[(b"[M2]", Form::Macrocell), (b"#Life 1.0", Form::Lif), (b"#MCell", Form::MCell)];

/// What the start of a file shows of RLE.
#[derive(PartialEq)]
enum Evidence {
    For,
    Against,
    /// It is not RLE if the file ends here, but it looks like the start of that.
    Promising,
    /// It could be the start of RLE, and as well that of a grid.
    Slight,
}

/// Tells a comment from the row of a maze, which starts with `#` too.
fn is_prose(line: &[u8]) -> bool {
    let is_tagged = matches!(line, [_, b'A'..=b'Z'] | [_, b'A'..=b'Z', b' ' | b'\t', ..]);
    is_tagged
        || line.contains(&b' ')
            && line.windows(2).any(|two| two.iter().all(u8::is_ascii_alphabetic))
}

fn evidence(start: &[u8]) -> Evidence {
    let mut lines = Lines::new(start);
    let (mut comments, mut prose) = (0, 0);
    let mut seen = [false; 256];
    let mut has_body = false;
    while lines.advance().unwrap_or(false) {
        let line = lines.text().trim_ascii();
        let runs = line.strip_suffix(b"!").unwrap_or(line);
        match line {
            [] => {}
            _ if seen[usize::from(b'!')] && line.starts_with(b"@RULE") => break,
            _ if seen[usize::from(b'!')] => return Evidence::Against,
            [b'#', ..] => (comments, prose) = (comments + 1, prose + usize::from(is_prose(line))),
            _ if !has_body && rle::is_header(line) => return Evidence::For,
            // The start may end within the header.
            b"x" if !has_body && start.trim_ascii_end().ends_with(b"x") => {}
            _ if !runs.iter().all(|byte| b"0123456789bo$".contains(byte)) => {
                return Evidence::Against;
            }
            _ => {
                for &byte in line {
                    seen[usize::from(byte)] = true;
                }
                has_body = true;
            }
        }
    }
    let has = |byte: u8| seen[usize::from(byte)];
    match (has(b'o'), has(b'!')) {
        (true, true) => Evidence::For,
        (false, true) => Evidence::Against,
        (true, false) if has(b'$') || has(b'b') && (b'2'..=b'9').any(has) => Evidence::Promising,
        (true, false) => Evidence::Slight,
        (false, false) if !has_body && 2 * prose > comments => Evidence::Promising,
        (false, false) if prose > 0 || has(b'$') => Evidence::Slight,
        (false, false) => Evidence::Against,
    }
}

/// How much of any file is looked at to tell its form.
pub const START_BYTES: usize = 1 << 16;

/// Adds to the start of a file for as long as it may yet turn out to be RLE.
pub fn read_on(mut source: impl Read, start: &mut Vec<u8>) -> io::Result<()> {
    let mut wanted = START_BYTES;
    // A start that is shorter than was wanted is the whole file.
    while start.len() == wanted
        && wanted < ENOUGH
        && matches!(evidence(start), Evidence::Promising | Evidence::Slight)
    {
        alloc::reserve(start, wanted);
        source.by_ref().take(wanted as u64).read_to_end(start)?;
        wanted *= 2;
    }
    Ok(())
}

/// The form of a file's `start`, whose `lines` with text are at least one.
pub fn detect(start: &[u8], lines: &[Line]) -> Form {
    let first = lines[0].trimmed();
    // A row of cells that starts with `!` is no comment.
    let is_comment = first.starts_with(b"!") && first.iter().any(|byte| !b"!.O*#".contains(byte));
    let signed = SIGNATURES.iter().find(|(magic, _)| first.starts_with(magic));
    match (evidence(start), signed) {
        (Evidence::For, _) => Form::Rle,
        (_, Some(&(_, form))) => form,
        (Evidence::Promising, _) if start.len() >= ENOUGH => Form::Rle,
        _ if is_comment || first == b"!" && lines.iter().any(|line| line.trimmed().len() > 1) => {
            Form::Cells
        }
        _ => Form::Text,
    }
}
