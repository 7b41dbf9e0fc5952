//! Which characters may be cells.

use crate::hint::hint;
use crate::{Error, Hint, Setting};

/// The characters that a command takes as cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Alphabet {
    /// Every printable ASCII character.
    #[default]
    Any,
    /// `#` and `.`.
    Marks,
    /// `O` and `.`, with `o` and `0` read as `O`. The size line may end with a number of seconds.
    Bombs,
    /// `o`, `x` and `.`, in either letter case.
    Blocks,
    /// `0` and `1`.
    Bits,
}

impl Alphabet {
    /// Whether all of `cells` can be used as they are. It has no early exit, so it vectorises.
    #[inline(always)]
    pub(super) fn is_plain(self, cells: &[u8]) -> bool {
        let only = |[a, b, c]: [u8; 3]| {
            cells.iter().fold(0, |bad, &x| bad | u8::from((x != a) & (x != b) & (x != c))) == 0
        };
        match self {
            Alphabet::Any => {
                cells.iter().fold(0, |most, &x| x.wrapping_sub(b'!').max(most)) <= b'~' - b'!'
            }
            Alphabet::Marks => only(*b"#.."),
            Alphabet::Bombs => only(*b"O.."),
            Alphabet::Blocks => only(*b"ox."),
            Alphabet::Bits => only(*b"011"),
        }
    }

    /// Whether a grid of `0` and `1` can stand in for this alphabet.
    pub(crate) fn gives_way_to_bits(self) -> bool {
        matches!(self, Alphabet::Marks | Alphabet::Bombs)
    }

    /// Whether a line of numbers could be a row.
    pub(super) fn has_digits(self) -> bool {
        matches!(self, Alphabet::Any | Alphabet::Bits)
    }

    /// The cell that `byte` stands for.
    pub(crate) fn read(self, byte: u8) -> Option<u8> {
        match (self, byte) {
            (Alphabet::Bits, _) => matches!(byte, b'0' | b'1').then_some(byte),
            (Alphabet::Any, b' '..=b'~') | (_, b'.') | (Alphabet::Marks, b'#') => Some(byte),
            (Alphabet::Bombs, b'O' | b'o' | b'0') => Some(b'O'),
            (Alphabet::Blocks, b'o' | b'x' | b'O' | b'X') => Some(byte.to_ascii_lowercase()),
            _ => None,
        }
    }

    pub(super) fn reads(self, cells: &[u8]) -> bool {
        cells.iter().all(|&byte| self.read(byte).is_some())
    }

    /// The fault of the character at the start of `text`, which is not a cell.
    pub(crate) fn refusal(self, text: &[u8]) -> Error {
        Error::advised(format!("{} is not a cell", describe_character(text)), self.advice(text))
    }

    /// What to do about the character at the start of `text`, which is not a cell.
    pub(crate) fn advice(self, text: &[u8]) -> Hint {
        let narrow = match first_character(text) {
            Some(wide @ '！'..='～') => Some((wide as u32 - '！' as u32) as u8 + b'!'),
            Some('。' | '・' | '·') => Some(b'.'),
            Some('\u{3000}') => Some(b' '),
            _ => None,
        };
        match (narrow, self) {
            (Some(narrow), _) => {
                format!("type the ASCII `{}` in its place", char::from(narrow)).into()
            }
            (_, Alphabet::Any) => "use one printable ASCII character for each cell".into(),
            (_, Alphabet::Marks) => {
                hint!["use only `#` and `.`, or name the marks with ", Setting::named("mark")]
            }
            (_, Alphabet::Bits) => "use only `0` and `1`, as the first rows do".into(),
            (_, Alphabet::Blocks) if matches!(text, [b'+' | b'-', ..]) => {
                "this looks like an answer, since a board has no `+` or `-`; give the board".into()
            }
            (_, Alphabet::Bombs) => "use only `O` for a bomb and `.` for an empty cell".into(),
            (_, Alphabet::Blocks) => "use only `o`, `x` and `.` in a board".into(),
        }
    }
}

fn first_character(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// Names the character at the start of `text`, in a way that is safe to print.
pub(crate) fn describe_character(text: &[u8]) -> String {
    match first_character(text) {
        Some(' ') => "a space".into(),
        Some('\t') => "a tab".into(),
        Some(c) if c.is_ascii_graphic() => format!("`{c}`"),
        Some(c @ '！'..='～') => format!("the full-width `{c}`"),
        Some(c) => format!("the character U+{:04X}", u32::from(c)),
        None => format!("the byte 0x{:02X}", text.first().copied().unwrap_or(0)),
    }
}
