//! What stands between the cells of some lines, and so which of the lines are rows.

use super::fields::{Census, Separator, Splitter, Style, is_numeric, unquoted};
use super::sample::{MOST_TITLES, has_cells, is_title};
use crate::Form;
use crate::lines::{Line, words};
use crate::read::Options;
use crate::read::number::Number;

/// Lines without a size, as one separator splits them.
pub struct Body<'a> {
    pub splitter: Splitter,
    /// The titles, comments and names above a table.
    pub titles: Vec<&'a Line>,
    /// The rows that have cells.
    pub rows: Vec<(&'a Line, Census)>,
    /// Whether it is a table of only numbers, in which `# ` may start a comment.
    pub is_numeric: bool,
}

impl<'a> Body<'a> {
    /// Finds the separator. One number a line looks like rows of digits, so that is a table only if
    /// it has exponents, or the user or the file's name says so. Lines that could be either are a
    /// table with `prefers_table`, which is for a size to confirm.
    pub fn of(lines: &[&'a Line], prefers_table: bool, options: &Options) -> Body<'a> {
        let is_verbatim = options.verbatim;
        let is_text = is_verbatim || options.form == Some(Form::Text);
        let prefers_table = prefers_table || options.form == Some(Form::Table);
        let is_quoted = !is_text && are_quoted(lines);
        let split = |separator| Body::split(lines, Style { separator, is_quoted, is_verbatim });
        // Commas come after tabs and semicolons, since they may be decimal marks.
        for byte in [b'\t', b';', b',', b' '] {
            let has_it = |line: &&&Line| match byte {
                b' ' => memchr::memchr2(b' ', b'\t', line.trimmed()).is_some(),
                _ => memchr::memchr(byte, line.trimmed()).is_some(),
            };
            // This quick test keeps clean grid text fast.
            let count = lines.iter().filter(has_it).count();
            if is_verbatim || count == 0 || count + 16 < lines.len() / 4 {
                continue;
            }
            let body = split(if byte == b' ' { Separator::Spaces } else { Separator::Byte(byte) });
            if body.is_table(is_text, prefers_table) {
                return body;
            }
        }
        let is_named = options.form_or_extension() == Some(Form::Table);
        let has_exponent = lines.last().is_some_and(|last| {
            last.text.len() < 32 && last.text.windows(2).any(|two| matches!(two, b"e+" | b"e-"))
        });
        if !is_text && (is_named || prefers_table || has_exponent) {
            let style = Style { separator: Separator::Byte(b','), is_quoted: false, is_verbatim };
            let body = Body::split(lines, style);
            let is_requested = options.form == Some(Form::Table) && !is_quoted;
            let are_numbers = body.is_numeric && body.rows.iter().any(|row| row.1.numbers > 0);
            if is_requested || are_numbers || is_named && body.all(|row| row.width.filled > 1) {
                return body;
            }
        }
        split(Separator::None)
    }

    pub fn split(lines: &[&'a Line], style: Style) -> Body<'a> {
        let splitter = Splitter::new(style);
        let lines = lines.iter().filter(|line| !style.is_blank(&line.text));
        let mut rows = Vec::from_iter(lines.map(|&line| (line, splitter.census(&line.text))));
        let is_hashed = |line: &Line| line.text.starts_with(b"# ");
        let last = rows.iter().rfind(|row| !is_hashed(row.0)).or(rows.last());
        let cols = last.map_or(0, |last| last.1.width.total);
        let is_over_numbers = last.is_some_and(|last| last.1.others == 0);
        let is_above_rows = |&&(line, census): &&(&Line, Census)| {
            let is_prose = census.words > 0 && 2 * census.words >= census.numbers + census.others;
            let is_faulty_row = census.width.total == cols && census.numbers > 0;
            let is_name = is_prose && !(is_faulty_row && style.separator != Separator::Spaces);
            if style.is_quoted {
                return unquoted(&line.text).is_none();
            }
            // Above numbers, a comment such as `# x y` needs no word.
            let is_header = is_hashed(line)
                && is_over_numbers
                && (census.width.total != cols || census.words > 0)
                && !line.text[1..].iter().any(|byte| b"#.".contains(byte));
            style.is_table() && (is_title(line) && is_name || is_header)
        };
        let count = rows.iter().take(2 * MOST_TITLES).take_while(is_above_rows).count();
        let count = if count == rows.len() { 0 } else { count };
        let titles = Vec::from_iter(rows.drain(..count).map(|row| row.0));
        let mut plain = rows.iter().filter(|row| !is_hashed(row.0)).peekable();
        let is_numeric =
            style.is_table() && plain.peek().is_some() && plain.all(|row| row.1.others == 0);
        rows.retain(|(line, _)| !(is_numeric && is_comment(&line.text)));
        Body { splitter, titles, rows, is_numeric }
    }

    pub fn style(&self) -> Style {
        self.splitter.style
    }

    pub fn all(&self, holds: impl Fn(&Census) -> bool) -> bool {
        self.rows.iter().all(|row| holds(&row.1))
    }

    /// Whether the separator parts cells, and is no cell itself.
    fn is_table(&self, is_text: bool, prefers_table: bool) -> bool {
        let Some(&(first, top)) = self.rows.first() else { return false };
        // Half of the rows are enough, so that a faulty one is reported as a table's.
        let is_usual = |holds: fn(&Census) -> bool| {
            let rows = self.rows.iter().filter(|row| row.1.width.total > 1 && holds(&row.1));
            2 * rows.count() >= self.rows.len()
        };
        if is_text && !self.all(|row| row.characters == row.width.filled) {
            return false;
        }
        if is_usual(|row| row.numbers > row.others) {
            return true;
        }
        let mut lines = self.titles.iter().copied().chain(self.rows.iter().map(|row| row.0));
        let could_be_text = lines.all(|line| line.text.len() == first.text.len());
        let is_one_word = |title: &&Line| self.splitter.census(&title.text).width.total == 1;
        if could_be_text && self.titles.iter().any(is_one_word) {
            return false;
        }
        if self.style().separator == Separator::Spaces {
            return self.spaces_are_gaps(prefers_table);
        }
        if could_be_text {
            return top.width.total > 1
                && self.all(|row| (row.words, row.width.total) == (0, top.width.total));
        }
        is_usual(|row| row.words == 0)
    }

    /// Spaces between characters are more likely cells, unless they line up from row to row. Several
    /// in a row must also stand between different characters.
    fn spaces_are_gaps(&self, prefers_table: bool) -> bool {
        // A printed data frame has no cell above its index.
        let has_corner = self.rows.len() > 2
            && self.rows[0].0.text.starts_with(b"  ")
            && self.rows[0].1.others == 0;
        let rows = &self.rows[usize::from(has_corner)..];
        let (first, top) = rows[0];
        let lines_up = |line: &Line| {
            let mut pairs = line.text.trim_ascii_end().iter().zip(first.text.trim_ascii_end());
            pairs.all(|(a, b)| a.is_ascii_whitespace() == b.is_ascii_whitespace())
        };
        let is_narrow = first.trimmed().len() < 2 * top.width.total;
        let mut cells = rows.iter().flat_map(|row| row.0.trimmed());
        rows.iter().all(|(line, row)| row.words == 0 && row.width.total > 1 && lines_up(line))
            && (is_narrow
                || prefers_table
                || cells.any(|&cell| cell > b' ' && cell != first.trimmed()[0]))
    }

    /// Whether each line is one number, as a program prints it.
    pub fn could_be_column(&self) -> bool {
        let is_number = |text: &[u8]| {
            matches!(text, [b'0'..=b'9'] | [b'0'..=b'9' | b'-', .., b'0'..=b'9'])
                && text.len() < 32
                && Number::parse(text).is_some()
                && !text.contains(&b',')
        };
        let is_missing = |text: &[u8]| matches!(text, b"\"\"" | b"NA" | b"nan" | b"NaN");
        let mut texts = self.rows.iter().map(|row| row.0.trimmed());
        texts.clone().any(is_number) && texts.all(|text| is_number(text) || is_missing(text))
    }
}

/// Whether a line in a table of numbers is a comment, as NumPy's `savetxt` writes them.
pub fn is_comment(text: &[u8]) -> bool {
    text.starts_with(b"# ") && words(text).any(|word| word.len() > 1 && !is_numeric(word))
}

/// Whether each line under the titles is one row in quotes.
fn are_quoted(lines: &[&Line]) -> bool {
    let is_quoted = |line: &&Line| unquoted(&line.text).is_some();
    let titles = lines.iter().take(MOST_TITLES).take_while(|it| !is_quoted(it) && is_title(it));
    let rows = &lines[titles.count()..];
    rows.iter().all(is_quoted) && rows.iter().any(|row| unquoted(&row.text).is_some_and(has_cells))
}
