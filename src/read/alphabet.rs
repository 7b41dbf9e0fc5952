//! Which characters may be cells.

use crate::hint::hint;
use crate::{Error, Hint, Setting};

/// The characters that a command takes as cells. All but a board may be a grid of numbers instead.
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
    /// Every printable character, for a command that streams and is told which are its marks.
    /// It reads digits the same way, whether or not the last rows hold other characters.
    NamedMarks,
    /// `0` to `9`, which the later rows of a stream must be if the first are.
    Digits,
}

impl Alphabet {
    /// Whether all of `cells` can be used as they are. It has no early exit, so it vectorises.
    #[inline(always)]
    pub(crate) fn is_plain(self, cells: &[u8]) -> bool {
        let only = |[a, b, c]: [u8; 3]| {
            cells.iter().fold(0, |bad, &x| bad | u8::from((x != a) & (x != b) & (x != c))) == 0
        };
        let within = |first: u8, last: u8| {
            cells.iter().fold(0, |most, &x| x.wrapping_sub(first).max(most)) <= last - first
        };
        match self {
            Alphabet::Any | Alphabet::NamedMarks => within(b'!', b'~'),
            Alphabet::Marks => only(*b"#.."),
            Alphabet::Bombs => only(*b"O.."),
            Alphabet::Blocks => only(*b"ox."),
            Alphabet::Digits => within(b'0', b'9'),
        }
    }

    pub(crate) fn is_any(self) -> bool {
        matches!(self, Alphabet::Any | Alphabet::NamedMarks)
    }

    /// Whether its command can start on rows of digits before it has seen the last.
    pub(crate) fn streams_digits(self) -> bool {
        matches!(self, Alphabet::Marks | Alphabet::NamedMarks)
    }

    /// The cell that `byte` stands for.
    pub(crate) fn read(self, byte: u8) -> Option<u8> {
        match (self, byte) {
            (Alphabet::Digits, _) => byte.is_ascii_digit().then_some(byte),
            (Alphabet::Any | Alphabet::NamedMarks, b' '..=b'~')
            | (_, b'.')
            | (Alphabet::Marks, b'#') => Some(byte),
            (Alphabet::Bombs, b'O' | b'o' | b'0') => Some(b'O'),
            (Alphabet::Blocks, b'o' | b'x' | b'O' | b'X') => Some(byte.to_ascii_lowercase()),
            _ => None,
        }
    }

    pub(crate) fn reads(self, cells: &[u8]) -> bool {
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
            (_, Alphabet::Any | Alphabet::NamedMarks) => {
                "use one printable ASCII character for each cell".into()
            }
            (_, Alphabet::Marks) => {
                hint!["use only `#` and `.`, or name the marks with ", Setting::named("mark")]
            }
            (_, Alphabet::Digits) => hint![
                "use only digits, as the first rows do, or name the marks with ",
                Setting::named("mark")
            ],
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
