//! The tokens of one line of a nested list.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    /// `[`, `(` or `{`, with the byte that closes it.
    Open(u8),
    /// The `name(` of `array(…)` or `np.int64(…)`, which adds no level.
    Call,
    Close(u8),
    Comma,
    /// It ends a row in MATLAB.
    Semicolon,
    /// `name =`.
    Name,
    Word,
    /// A string, with its quotes.
    Quoted,
    /// A string that does not end on its line.
    Unclosed,
}

/// Each token, with its text.
pub fn tokens(text: &[u8]) -> impl Iterator<Item = (Token, &[u8])> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (token, span) = next_token(text, end)?;
        end = span.end;
        Some((token, &text[span]))
    })
}

/// The first token from the byte `from` on, and where it is.
#[inline]
pub fn next_token(line: &[u8], from: usize) -> Option<(Token, Range<usize>)> {
    let text = line[from..].trim_ascii_start();
    let start = line.len() - text.len();
    let (token, len) = match *text.first()? {
        b'[' => (Token::Open(b']'), 1),
        b'(' => (Token::Open(b')'), 1),
        b'{' => (Token::Open(b'}'), 1),
        close @ (b']' | b')' | b'}') => (Token::Close(close), 1),
        b',' => (Token::Comma, 1),
        b';' => (Token::Semicolon, 1),
        b'"' | b'\'' => string(text),
        _ => {
            let ends_word =
                |byte: &u8| byte.is_ascii_whitespace() || b"[](){},;\"'=".contains(byte);
            let len = text[1..].iter().position(ends_word).map_or(text.len(), |len| len + 1);
            match text.split_at(len) {
                (b"//", _) => return None,
                (word, _) if !word[0].is_ascii_alphabetic() => (Token::Word, len),
                (_, [b'(', ..]) => (Token::Call, len + 1),
                // Rust's `vec![…]`, and Python's `b'…'` and `u'…'`.
                (b"vec!", [b'[', ..]) | (b"b" | b"u" | b"r", [b'"' | b'\'', ..]) => {
                    return next_token(line, start + len);
                }
                (_, after) => match after.trim_ascii_start().strip_prefix(b"=") {
                    Some(value) => (Token::Name, text.len() - value.len()),
                    None => (Token::Word, len),
                },
            }
        }
    };
    Some((token, start..start + len))
}

fn string(text: &[u8]) -> (Token, usize) {
    let mut at = 1;
    while let Some(&byte) = text.get(at) {
        if byte == text[0] {
            return (Token::Quoted, at + 1);
        }
        at += if byte == b'\\' { 2 } else { 1 };
    }
    (Token::Unclosed, text.len())
}

/// Puts what a string holds in `content`, without its quotes and escapes.
pub fn unescape(quoted: &[u8], content: &mut Vec<u8>) {
    content.clear();
    let mut rest = &quoted[1..quoted.len() - 1];
    while let [byte, after @ ..] = rest {
        let code =
            |digits| u8::from_str_radix(str::from_utf8(after.get(1..=digits)?).ok()?, 16).ok();
        let (cell, len) = match (*byte, after.first()) {
            (b'\\', Some(&same @ (b'\\' | b'"' | b'\'' | b'/'))) => (same, 2),
            (b'\\', Some(b'n')) => (b'\n', 2),
            (b'\\', Some(b'r')) => (b'\r', 2),
            (b'\\', Some(b't')) => (b'\t', 2),
            (b'\\', Some(b'x')) => code(2).map_or((b'\\', 1), |code| (code, 4)),
            // A code above 255 becomes 0xFF, which is refused as a cell.
            (b'\\', Some(b'u')) => (code(4).unwrap_or(0xFF), 6),
            (byte, _) => (byte, 1),
        };
        crate::alloc::push(content, cell);
        rest = rest.get(len..).unwrap_or_default();
    }
}
