//! The tokens of one line of a nested list.

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    /// `[`, `(` or `{`, with the byte that closes it.
    Open(u8),
    /// The `name(` of `array(…)` or `np.int64(…)`, which adds no level.
    Call,
    Close(u8),
    Comma,
    /// It ends a row in MATLAB.
    Semicolon,
    /// `name =`.
    Name(&'a [u8]),
    Word(&'a [u8]),
    /// A string with its escapes undone.
    Quoted(Vec<u8>),
    /// A string that does not end on its line.
    Unclosed,
}

/// Each token, with the byte at which it starts.
pub fn tokens(text: &[u8]) -> impl Iterator<Item = (usize, Token<'_>)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        let start = text.len() - rest.len();
        let (token, len) = next_token(rest)?;
        rest = &rest[len..];
        Some((start, token))
    })
}

fn next_token(text: &[u8]) -> Option<(Token<'_>, usize)> {
    let single = |token| Some((token, 1));
    match *text.first()? {
        b'[' => return single(Token::Open(b']')),
        b'(' => return single(Token::Open(b')')),
        b'{' => return single(Token::Open(b'}')),
        close @ (b']' | b')' | b'}') => return single(Token::Close(close)),
        b',' => return single(Token::Comma),
        b';' => return single(Token::Semicolon),
        b'"' | b'\'' => return Some(string(text)),
        _ => {}
    }
    let ends_word = |byte: &u8| byte.is_ascii_whitespace() || b"[](){},;\"'=".contains(byte);
    let len = text[1..].iter().position(ends_word).map_or(text.len(), |len| len + 1);
    let (word, after) = text.split_at(len);
    if word == b"//" {
        return None;
    }
    if !word[0].is_ascii_alphabetic() {
        return Some((Token::Word(word), len));
    }
    match (word, after) {
        (_, [b'(', ..]) => Some((Token::Call, len + 1)),
        // Rust's `vec![…]`, and Python's `b'…'` and `u'…'`.
        (b"vec!", [b'[', ..]) | (b"b" | b"u" | b"r", [b'"' | b'\'', ..]) => {
            next_token(after).map(|(token, more)| (token, len + more))
        }
        _ => match after.trim_ascii_start().strip_prefix(b"=") {
            Some(value) => Some((Token::Name(word), text.len() - value.len())),
            None => Some((Token::Word(word), len)),
        },
    }
}

fn string(text: &[u8]) -> (Token<'_>, usize) {
    let mut content = Vec::new();
    let mut at = 1;
    while let Some(&byte) = text.get(at) {
        let code = |digits: usize| {
            u8::from_str_radix(str::from_utf8(text.get(at + 2..at + 2 + digits)?).ok()?, 16).ok()
        };
        let (cell, len) = match (byte, text.get(at + 1)) {
            _ if byte == text[0] => return (Token::Quoted(content), at + 1),
            (b'\\', Some(&same @ (b'\\' | b'"' | b'\'' | b'/'))) => (same, 2),
            (b'\\', Some(b'n')) => (b'\n', 2),
            (b'\\', Some(b'r')) => (b'\r', 2),
            (b'\\', Some(b't')) => (b'\t', 2),
            (b'\\', Some(b'x')) => code(2).map_or((byte, 1), |code| (code, 4)),
            // A code above 255 becomes 0xFF, which is refused as a cell.
            (b'\\', Some(b'u')) => (code(4).unwrap_or(0xFF), 6),
            _ => (byte, 1),
        };
        crate::alloc::push(&mut content, cell);
        at += len;
    }
    (Token::Unclosed, text.len())
}
