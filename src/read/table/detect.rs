//! Whether some lines are a table, and what stands between their cells.

use super::Table;
use super::fields::{Delimiter, Splitter, is_character, is_numeric, unquoted};
use crate::lines::Line;
use crate::read::detect::form_of_name;
use crate::read::text::Alphabet;
use crate::read::text::layout::rules::{Predicate, Verdict, could_be_comment, decide};
use crate::read::text::layout::{Layout, is_title, skipped_title, with_advice};
use crate::read::text::sample::{MOST_TITLES, Sample};
use crate::read::text::size::integers;
use crate::read::text::style::{Style, has_cells, is_fence};
use crate::read::{Form, Options};
use crate::{Error, Result};

/// In the order of trial. Commas come after tabs and semicolons, since they may be decimal marks.
const DELIMITERS: [Delimiter; 4] =
    [Delimiter::Byte(b'\t'), Delimiter::Byte(b';'), Delimiter::Byte(b','), Delimiter::Spaces];

/// What the fields of one line are.
#[derive(Clone, Copy, Default)]
struct Census {
    fields: usize,
    empty: usize,
    numbers: usize,
    /// Digits are both these and numbers.
    characters: usize,
    /// Fields that are none of those.
    words: usize,
}

impl Census {
    fn of(splitter: &Splitter, line: &Line) -> Census {
        let mut census = Census::default();
        _ = splitter.split(&line.text, |_, field| {
            let is_number = is_numeric(field);
            let is_character = is_character(field);
            census.fields += 1;
            census.empty += usize::from(field.is_empty());
            census.numbers += usize::from(is_number);
            census.characters += usize::from(is_character);
            census.words += usize::from(!is_number && !is_character && !field.is_empty());
            Ok(())
        });
        census
    }

    fn has_only_numbers(self) -> bool {
        self.numbers > 0 && self.numbers + self.empty == self.fields
    }

    fn is_row_of_numbers(self) -> bool {
        self.fields > 1 && 2 * self.numbers > self.fields - self.empty
    }
}

/// Whether a line under the first has a number of several digits, and so cannot be grid text.
pub fn has_long_numbers(splitter: &Splitter, lines: &[Line]) -> bool {
    let mut census = lines.iter().skip(1).map(|line| Census::of(splitter, line));
    census.any(|it| it.fields > it.empty + it.characters + it.words)
}

/// Whether a line in a table of numbers, `cols` wide, is a comment as NumPy's `savetxt` writes them.
pub fn is_comment(splitter: &Splitter, line: &Line, cols: usize) -> bool {
    line.text.starts_with(b"# ") && {
        let census = Census::of(splitter, line);
        census.words > 0 || census.fields != cols
    }
}

pub fn empty_row(number: u64) -> Error {
    let fix = "write `NA` in each of its cells if they are missing, or remove it";
    Error::at(number, b"", 0, "every cell of this row is empty", fix)
}

/// Takes the comments out from between and below the rows of a table of numbers.
fn take_comments<'a>(lines: &mut Vec<&'a Line>, options: &Options) -> Vec<&'a Line> {
    let is_hashed = |line: &&Line| line.text.starts_with(b"# ");
    let Some(top) = lines.iter().find(|line| !is_hashed(line)) else { return Vec::new() };
    let (comments, others): (Vec<&Line>, Vec<&Line>) =
        lines.iter().partition(|line| line.number > top.number && is_hashed(line));
    if !comments.is_empty()
        && let Some((mut splitter, titles)) = find_splitter(&others, options)
    {
        splitter.fill_up_to_widest(&others[titles..]);
        let last = Census::of(&splitter, others[others.len() - 1]);
        let is_comment = |line: &&Line| is_comment(&splitter, line, last.fields);
        if last.has_only_numbers() && comments.iter().all(is_comment) {
            *lines = others;
            return comments;
        }
    }
    Vec::new()
}

impl Table {
    /// The table that the sample is, unless it is grid text.
    pub fn detect(sample: &Sample, options: &Options) -> Result<Option<Table>> {
        let mut lines = Vec::from_iter(sample.lines.iter().filter(|line| !is_fence(&line.text)));
        refuse_markdown(&lines).map_err(|fault| with_advice(fault, sample, &options.text))?;
        let comments = take_comments(&mut lines, options);
        let Some((mut splitter, titles)) = find_splitter(&lines, options) else { return Ok(None) };
        let (titles, rows) = lines.split_at(titles);
        splitter.fill_up_to_widest(rows);
        let skipped = titles.iter().map(|line| line.number).collect();
        let comments = comments.iter().map(|line| line.number).collect();
        let header = options.text.header;
        let mut table = Table { splitter, skipped, comments, header, notes: Vec::new() };
        table.refuse_empty_row(sample, rows)?;
        let heading = table.find_heading(titles.last().copied(), rows)?;
        for title in titles.iter().filter(|title| Some(title.number) != heading) {
            table.notes.push(if table.splitter.fields(&title.text).is_empty() {
                format!("skipped the empty cells on line {}", title.number).into()
            } else {
                skipped_title(title).into()
            });
        }
        if let [above @ .., last] = rows
            && last.text.starts_with(b"# ")
            && above.iter().all(|line| Census::of(&table.splitter, line).has_only_numbers())
            && above.len() > 1
        {
            table.notes.push(could_be_comment(last.number));
        }
        // Grid text would not find a header row or empty cells, or give these notes.
        let is_ordinary = heading.is_none()
            && table.comments.is_empty()
            && table.notes.len() == titles.len()
            && !titles.iter().any(|title| (&table.splitter).is_blank(&title.text));
        Ok(Some(table).filter(|table| !is_ordinary || !table.is_grid_text(sample, rows, options)))
    }

    /// A line of delimiters between two rows has cells, so it is no blank line to skip.
    fn refuse_empty_row(&self, sample: &Sample, rows: &[&Line]) -> Result<()> {
        let is_blank = |line: &&&Line| (&self.splitter).is_blank(&line.text);
        let Delimiter::Byte(delimiter) = self.splitter.delimiter else { return Ok(()) };
        let Some(last) = rows.iter().rfind(|line| !is_blank(line)) else { return Ok(()) };
        let gaps = last.count(delimiter);
        let skipped = sample
            .blanks
            .iter()
            .filter(|it| gaps > 0 && it.len - it.spaces == gaps)
            .map(|it| it.number);
        let mut empty = rows.iter().filter(is_blank).map(|line| line.number).chain(skipped);
        let inside = empty.find(|number| (rows[0].number..last.number).contains(number));
        inside.map_or(Ok(()), |number| Err(empty_row(number)))
    }

    /// Whether to leave the lines to the reader of grid text, which can stream. That is so if it
    /// reads the same cells, or finds a one-line paste or other numbers above characters.
    fn is_grid_text(&self, sample: &Sample, rows: &[&Line], options: &Options) -> bool {
        let census = |line: &Line| Census::of(&self.splitter, line);
        // Beyond the sample, single digits may be followed by longer numbers.
        let mut last_two = rows.iter().rev().take(2);
        let may_grow = !sample.complete && last_two.all(|row| census(row).is_row_of_numbers());
        let is_quoted_mark = |three: &[u8]| matches!(three, [b'"', b',' | b';', b'"']);
        let has_quoted_cell = matches!(self.splitter.delimiter, Delimiter::Byte(_))
            && rows.iter().any(|line| line.text.windows(3).any(is_quoted_mark));
        if self.splitter.quoted || may_grow || has_quoted_cell {
            return false;
        }
        // Digits that cannot be cells beside the command's own characters are a size.
        let is_paste = || Layout::of_text(sample, &options.text).choose().is_ok_and(|it| it.pasted);
        let has_characters = rows.last().is_some_and(|row| !census(row).has_only_numbers());
        if options.text.alphabet != Alphabet::Any && has_characters && is_paste() {
            return true;
        }
        let text = options.text.with_cells(Alphabet::Any);
        let layout = Layout::of_text(sample, &text);
        let alternates = |line: &&Line| line.trimmed().len() + 1 == 2 * census(line).fields;
        match layout.choose() {
            Ok(reading) if reading.pasted => self.splitter.delimiter == Delimiter::Spaces,
            Ok(reading) => reading.rows.style.is_separated() || !reading.skipped.is_empty(),
            // Only grid text can tell the user that the separators may be cells.
            Err(_) => rows.iter().skip(1).all(alternates) && layout.size_counts_spaces(),
        }
    }
}

/// What the rules know about the rows, with one delimiter on trial.
pub struct Split {
    pub has_no_separator: bool,
    /// Whether the last row is in quotes, and another is not.
    pub lacks_quotes: bool,
    pub has_numbers: bool,
    pub has_characters: bool,
    /// Whether the user or the extension names a table, and every row has the delimiter.
    pub is_named_table: bool,
}

/// What the rules know about lines that no delimiter splits.
pub struct Unsplit {
    pub is_requested: bool,
    pub are_numbers: bool,
    pub has_exponents: bool,
    /// Whether the extension names a table, and the lines are more than `0` and `1`.
    pub is_named_table: bool,
}

/// The splitter that makes a table of the lines, and the number of titles above it.
fn find_splitter(lines: &[&Line], options: &Options) -> Option<(Splitter, usize)> {
    let is_named = options.named_form().or_else(|| form_of_name(options)) == Some(Form::Table);
    let last = lines.iter().rfind(|line| has_cells(&line.text))?;
    // `"a"` alone may be three cells, but is more likely a row of one.
    let quoted = unquoted(&last.text).is_some_and(has_cells);
    let mut last_resort = None;
    for delimiter in DELIMITERS.into_iter().chain(quoted.then_some(Delimiter::Adjacent)) {
        let splitter = Splitter::new(delimiter, quoted);
        // This quick test keeps clean grid text fast.
        let count = lines.iter().filter(|line| splitter.occurs_in(&line.text)).count();
        let is_rare = count == 0 || 4 * count < lines.len() && lines.len() > 16;
        let is_indented = lines.iter().all(|line| line.text[0] == b'\t');
        if is_rare || is_indented && delimiter == Delimiter::Byte(b'\t') {
            continue;
        }
        let titles = count_titles(&splitter, lines);
        let rows = without_size(&splitter, &lines[titles..]);
        let census = Vec::from_iter(rows.iter().map(|line| Census::of(&splitter, line)));
        let numeric = census.iter().filter(|census| census.is_row_of_numbers()).count();
        let is_in_every_row = rows.iter().all(|line| splitter.occurs_in(&line.text));
        let split = Split {
            has_no_separator: delimiter == Delimiter::Adjacent,
            lacks_quotes: quoted && rows.iter().any(|line| unquoted(&line.text).is_none()),
            // Half of the rows are enough, so that a faulty one is reported as a table's.
            has_numbers: numeric > 0 && 2 * numeric >= rows.len(),
            has_characters: are_characters(&splitter, &rows, &census, lines),
            is_named_table: is_named && is_in_every_row && delimiter != Delimiter::Spaces,
        };
        match decide(|rule| matches!(rule, Predicate::Separator(holds) if holds(&split))) {
            Verdict::Table => return Some((splitter, titles)),
            Verdict::TableIfNoOther => last_resort = last_resort.or(Some((splitter, titles))),
            _ => {}
        }
    }
    last_resort.or_else(|| single_column(lines, is_named, options))
}

fn single_column(lines: &[&Line], is_named: bool, options: &Options) -> Option<(Splitter, usize)> {
    let splitter = Splitter::new(Delimiter::Byte(b','), false);
    let titles = || {
        if lines.iter().all(|line| Census::of(&splitter, line).characters == 1) {
            0
        } else {
            count_titles(&splitter, lines)
        }
    };
    let is_number = |line: &&Line| line.text.len() < 32 && is_numeric(line.trimmed());
    let texts = lines.iter().map(|line| line.trimmed());
    let mut pairs = texts.clone().filter(|text| text.len() < 64).flat_map(|text| text.windows(2));
    let unsplit = Unsplit {
        is_requested: options.form == Some(Form::Table),
        are_numbers: is_number(lines.last()?) && lines[titles()..].iter().all(is_number),
        has_exponents: pairs.any(|two| matches!(two, b"e+" | b"e-")),
        is_named_table: is_named && !texts.flatten().all(|byte| b"01".contains(byte)),
    };
    let verdict = decide(|rule| matches!(rule, Predicate::Column(holds) if holds(&unsplit)));
    let titles = matches!(verdict, Verdict::Table).then(titles)?;
    Some((splitter, titles))
}

/// Whether each of the `rows` is single characters with the delimiter between them.
fn are_characters(splitter: &Splitter, rows: &[&Line], census: &[Census], all: &[&Line]) -> bool {
    let Some(first) = rows.first() else { return false };
    // Lines of one length are more likely a grid than a title and a table.
    let is_rectangle = all.iter().all(|line| line.text.len() == first.text.len());
    let has_words = census.iter().any(|census| census.words > 0);
    if has_words || is_rectangle && Census::of(splitter, all[0]).words > 0 {
        return false;
    }
    if let Delimiter::Byte(delimiter) = splitter.delimiter {
        let gaps = first.count(delimiter);
        return census.iter().all(|census| census.fields > 1 && census.empty == 0)
            || gaps > 0 && rows.iter().all(|line| line.count(delimiter) == gaps);
    }
    // Spaces are more likely cells, unless they line up and separate different characters.
    let gaps = |line: &Line| {
        Vec::from_iter(line.text.trim_ascii_end().iter().map(u8::is_ascii_whitespace))
    };
    let first_gaps = gaps(first);
    let mut cells = rows.iter().flat_map(|line| splitter.fields(&line.text));
    let first_cell = cells.next();
    census[0].fields > 1
        && rows.iter().all(|line| gaps(line) == first_gaps)
        && cells.any(|cell| Some(cell) != first_cell)
}

/// The leading lines that are mostly words, or empty rows.
fn count_titles(splitter: &Splitter, lines: &[&Line]) -> usize {
    let last = lines.last().map_or_else(Census::default, |line| Census::of(splitter, line));
    let is_title = |line: &&&Line| {
        let census = Census::of(splitter, line);
        if last.fields > 1 && last.has_only_numbers() && is_comment(splitter, line, last.fields) {
            return true;
        }
        let is_unquoted = splitter.quoted && unquoted(&line.text).is_none();
        let is_full_width = |field: &[u8]| {
            str::from_utf8(field).is_ok_and(|it| it.chars().all(|c| ('０'..='９').contains(&c)))
        };
        let is_number =
            |field: &Vec<u8>| is_numeric(field) || !field.is_empty() && is_full_width(field);
        let first_is_number = splitter.fields(&line.text).first().is_some_and(is_number);
        let is_lone_cell = census.characters == 1 && splitter.occurs_in(&line.text);
        let is_lone_word = census.fields == 1 && census.numbers == 0 && !is_lone_cell;
        let is_lone_word = is_lone_word && splitter.delimiter != Delimiter::Adjacent;
        let is_prose =
            2 * census.words >= census.fields - census.empty || is_lone_word || is_unquoted;
        census.fields == 0 || is_title(line, Alphabet::Any) && is_prose && !first_is_number
    };
    let count = lines.iter().take(2 * MOST_TITLES).take_while(is_title).count();
    if count == lines.len() { 0 } else { count }
}

/// The lines that are certain to be rows: not those at the start that could be a size.
fn without_size<'a>(splitter: &Splitter, lines: &[&'a Line]) -> Vec<&'a Line> {
    let mut rows = lines.to_vec();
    rows.retain(|line| !splitter.is_blank(&line.text));
    let mut numbers = 0;
    while numbers < 2
        && let [first, _, ..] = rows[..]
        && let Some(more) = integers(&first.text)
    {
        numbers += more.len();
        rows.remove(0);
    }
    rows
}

/// A Markdown table's first row may be a header or cells, and nothing tells which.
fn refuse_markdown(lines: &[&Line]) -> Result<()> {
    let is_dashes = |cell: &[u8]| cell.contains(&b'-') && cell.iter().all(|c| b"-: ".contains(c));
    let is_rule = |text: &[u8]| {
        let cells = text.strip_prefix(b"|").unwrap_or(text);
        let cells = cells.strip_suffix(b"|").unwrap_or(cells);
        text.contains(&b'|') && cells.split(|&byte| byte == b'|').all(is_dashes)
    };
    let rule = (1..lines.len().min(MOST_TITLES + 2)).find(|&at| is_rule(lines[at].trimmed()));
    let Some(at) = rule else { return Ok(()) };
    let bars = lines[at].count(b'|');
    if lines[at - 1..].iter().any(|line| line.count(b'|') != bars) {
        return Ok(());
    }
    let fix = "write the rows with commas between their cells, and leave out the heading";
    Err(lines[at].fault(0, "this is a Markdown table, which masume does not read", fix))
}
