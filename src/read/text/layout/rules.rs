//! The rules that choose how a text is read. `docs/reading.md` gives them in words.

use super::choice::Fit;
use crate::Hint;
use crate::Setting;
use crate::hint::hint;
use crate::lines::Line;
use crate::read::table::detect::{Split, Unsplit};
use crate::read::table::heading::{FirstColumn, Head};
use {Predicate::*, Verdict::*};

macro_rules! rules {
    ($($name:literal like $example:literal if $predicate:expr => $verdict:expr;)*) => {
        &[$(Rule { name: $name, example: $example, predicate: $predicate, verdict: $verdict }),*]
    };
}

/// Five questions are asked in turn. The first rule that holds answers a question, and with none
/// the verdict is [`Rows`]. An example's first line may be a flag or a file name that it needs.
const RULES: &[Rule] = rules! {
    // 1. Does this separator make a table? It is asked of tabs, semicolons, commas and spaces.
    "only some rows in quotes" like "\"1,2\"\n3,4\n\"5,6\""
        if Separator(|split| split.lacks_quotes) => Rows;
    "rows in quotes" like "\"#.\"\n\".#\""
        if Separator(|split| split.has_no_separator) => Table;
    "numbers" like "11,42\n42,11"
        if Separator(|split| split.has_numbers) => Table;
    "single characters" like "#, .\n., #"
        if Separator(|split| split.has_characters) => Table;
    "words in a file that is named as a table" like "grid.csv\n1,red\n2,tan,blue"
        if Separator(|split| split.is_named_table) => TableIfNoOther;

    // 2. If none does, is it one column of numbers? That looks like rows of digits.
    "a column by request" like "--from csv\n10\n01"
        if Column(|text| text.is_requested) => Table;
    "a column with exponents" like "1.0e+01\n2.5e+01"
        if Column(|text| text.has_exponents && text.are_numbers) => Table;
    "a column in a file that is named as a table" like "grid.csv\n10\n25"
        if Column(|text| text.is_named_table && text.are_numbers) => Table;

    // 3. Does a table have a header row?
    "names over an index" like ",left,right\n0,15,6\n1,7,8"
        if Heading(|head| head.title_heads_an_index) => SkipTitle { and_index: true };
    "numbers or letters over an index" like ",0,1\n0,15,6\n1,7,8"
        if Heading(|head| head.heads_an_index) => SkipFirst { and_index: true };
    "a row that could be a comment" like "# 2 3\n1 0 1\n0 1 1"
        if Heading(|head| head.could_be_comment) => Note(could_be_comment);
    "spaces between the cells, or no header by request" like "0 1 2\n1 0 1\n0 0 1"
        if Heading(|head| !head.may_have_labels) => Rows;
    "names" like "left,right\n15,6\n7,8"
        if Heading(|head| head.title_names_columns) => SkipTitle { and_index: false };
    "letters and a name" like "a,b,sum\n1,2,3"
        if Heading(|head| head.is_lettered && head.has_name) => SkipFirst { and_index: false };
    "a header by request" like "--header yes\n0,1,2\n1,0,1"
        if Heading(|head| head.is_requested && (head.is_lettered || head.counts))
        => SkipFirst { and_index: false };
    "letters, or a count that is unlike the cells" like "0,1,2\n1,0,1\n0,0,1"
        if Heading(|head| head.is_lettered || head.count_stands_out) => Refuse(
            "this could be a header row that names the columns, or the first row's cells",
            || hint!["pass ", Setting::with("header", "yes"), " to skip it, or ", Setting::with("header", "no"), " for cells"]);
    "a count that could well be cells" like "1,2,3,4\n1,0,1,0\n0,0,1,1"
        if Heading(|head| head.counts && head.count_is_notable) => Note(|line| hint![
            format!("read line {line} as cells, though it looks like a header row; "),
            Setting::with("header", "yes"), " skips it"]);

    // 4. Is a table's first column an index that has no header to show it?
    "row names in quotes" like "\"1\",15,6\n\"2\",7,8"
        if Index(|it| it.is_quoted_alone) => SkipIndex;
    "spaces between the cells" like "0 1 1\n1 0 1\n2 1 1"
        if Index(|it| it.is_spaced) => Rows;
    "an index that is unlike the cells" like "0,1,1\n1,0,1\n2,1,1"
        if Index(|it| it.rows > 1 && it.is_index && it.stands_out && !it.is_under_size)
        => Refuse("the first column could be an index that numbers the rows, or cells",
            || hint!["save the table without its index, or pass ", Setting::with("header", "no"), " for cells"]);
    "an index that could well be cells" like "1,0,1\n2,1,1\n3,0,0"
        if Index(|it| it.rows > 2 && (it.is_index || it.counts_beside_bits))
        => Note(|_| "read the first column as cells, though it looks like an index".into());

    // 5. Does the text or table start with a size? First, the cases in which a size fits.
    "only a size fits" like "2 2\n#.\n.#"
        if FirstLine(|fit| fit.as_size && !fit.as_rows) => Size(None);
    "a title that is more likely a row" like "a.b\n1x3\n#.#"
        if FirstLine(|fit| fit.has_doubtful_title) => Rows;
    "more numbers than a size has" like "1 3 7\n4 5 6"
        if FirstLine(|fit| fit.has_extra_numbers) => Note(read_as_a_row);
    "a size or a row, with commas" like "1,2\n3,4"
        if FirstLine(|fit| fit.as_size && fit.has_commas) => Note(read_as_a_row);
    "a size on two lines, or the top of one column" like "2\n1\n0\n1"
        if FirstLine(|fit| fit.as_size && fit.is_plain && fit.is_one_column) => SIZE_OR_ROW;
    "a size under other lines of grid text" like "abc\n1x3\ndef"
        if FirstLine(|fit| fit.as_size && fit.is_plain && !fit.is_pasted && !fit.is_first_line)
        => Note(read_as_a_row);
    "a size or a row, with nothing to tell which" like "1x3\nabc"
        if FirstLine(|fit| fit.as_size && (fit.is_plain || fit.is_pasted)) => SIZE_OR_ROW;
    "a size over two columns" like "2 2\n1 0\n0 1"
        if FirstLine(|fit| fit.as_size) => Size(Some(|line| hint![
            format!("read line {line} as a size; "), Setting::with("header", "no"), " reads a row"]));

    // From here on, no size fits.
    "a size that counts the separators" like "2 3\n# #\n# #"
        if FirstLine(|fit| fit.size_counts_spaces) => Refuse(
            "the size fits the rows only if their spaces or separators are cells",
            || hint!["pass ", Setting::named("verbatim"), " if they are, or correct the size line"]);
    "nothing fits" like "##\n#"
        if FirstLine(|fit| !fit.as_rows) => Diagnose;
    "a size with the width first" like "2 3\n1 0\n0 1\n1 1"
        if FirstLine(|fit| fit.as_swapped_size) => Diagnose;
    "a size that does not fit" like "3x3\n#.#\n..."
        if FirstLine(|fit| fit.looks_like_size) => Note(|line| hint![
            format!("read line {line} as a row, since it does not fit as a size; "),
            Setting::with("header", "yes"), " shows why"]);
};

const SIZE_OR_ROW: Verdict =
    Refuse("this could be a size that fits what follows, or the first row's cells", || {
        hint![
            "pass ",
            Setting::with("header", "yes"),
            " for a size, or ",
            Setting::with("header", "no"),
            " for cells"
        ]
    });

pub fn could_be_comment(line: u64) -> Hint {
    format!("read line {line} as cells; remove it if it is a comment").into()
}

fn read_as_a_row(line: u64) -> Hint {
    hint![format!("read line {line} as a row; "), Setting::with("header", "yes"), " reads a size"]
}

#[cfg_attr(not(test), expect(dead_code, reason = "names and examples are for readers and tests"))]
struct Rule {
    name: &'static str,
    example: &'static str,
    predicate: Predicate,
    verdict: Verdict,
}

/// The question that a rule answers, and its test of the facts.
#[derive(Clone, Copy)]
pub enum Predicate {
    Separator(fn(&Split) -> bool),
    Column(fn(&Unsplit) -> bool),
    Heading(fn(&Head) -> bool),
    Index(fn(&FirstColumn) -> bool),
    FirstLine(fn(&Fit) -> bool),
}

/// What a rule decides. A note is given the number of the line in question.
#[derive(Clone, Copy)]
pub enum Verdict {
    /// Take the lines as they are.
    Rows,
    /// The same, with a note on the other reading.
    Note(fn(u64) -> Hint),
    Table,
    /// A table, unless a later separator makes one.
    TableIfNoOther,
    /// The line above the rows is their header.
    SkipTitle {
        and_index: bool,
    },
    /// The first row is the header.
    SkipFirst {
        and_index: bool,
    },
    /// The first column names the rows.
    SkipIndex,
    /// Take the size, perhaps with a note.
    Size(Option<fn(u64) -> Hint>),
    /// Stop at the first line, with this cause and advice.
    Refuse(&'static str, fn() -> Hint),
    /// Stop at the fault that the writer most likely made.
    Diagnose,
}

impl Verdict {
    /// Adds the note on `line`, or stops at it, if the verdict says so.
    pub fn report(self, line: &Line, notes: &mut Vec<Hint>) -> crate::Result<()> {
        match self {
            Note(note) | Size(Some(note)) => notes.push(note(line.number)),
            Refuse(cause, fix) => return Err(line.fault(0, cause, fix())),
            _ => {}
        }
        Ok(())
    }
}

/// The verdict of the first rule that `holds`.
pub fn decide(holds: impl Fn(Predicate) -> bool) -> Verdict {
    let rule = RULES.iter().find(|rule| holds(rule.predicate));
    #[cfg(test)]
    tests::APPLIED.with_borrow_mut(|names| names.extend(rule.map(|rule| rule.name)));
    rule.map_or(Rows, |rule| rule.verdict)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::{Form, Options, open};
    use std::cell::RefCell;
    use std::collections::HashSet;

    thread_local! {
        /// The rules that have decided something on this thread.
        pub static APPLIED: RefCell<HashSet<&'static str>> = RefCell::default();
    }

    /// The notes on an example, or its error.
    fn read(example: &str) -> Result<Vec<Hint>, String> {
        let mut options = Options::default();
        let (first, mut text) = example.split_once('\n').unwrap();
        match first {
            "--header yes" => options.text = options.text.header(Some(true)),
            "--from csv" => options.form = Some(Form::Table),
            "grid.csv" => options.name = Some(first.into()),
            _ => text = example,
        }
        let input = open(text.as_bytes(), &options).map_err(|error| error.to_string())?;
        Ok(input.notes().to_vec())
    }

    #[test]
    fn each_rule_decides_its_example() {
        for Rule { name, example, verdict, .. } in RULES {
            APPLIED.take();
            let outcome = read(example);
            let applied = APPLIED.take();
            assert!(applied.contains(name), "{name}: decided by {applied:?}");
            match verdict {
                Note(note) | Size(Some(note)) => assert_eq!(outcome, Ok(vec![note(1)]), "{name}"),
                Size(None) => assert_eq!(outcome, Ok(vec![]), "{name}"),
                SkipTitle { and_index } | SkipFirst { and_index } => {
                    let note = outcome.unwrap()[0].to_string();
                    assert!(note.starts_with("skipped the header row on line 1"), "{name}");
                    assert_eq!(note.contains("index"), *and_index, "{name}");
                }
                SkipIndex => assert!(outcome.unwrap()[0].to_string().contains("row names")),
                Refuse(cause, _) => assert!(outcome.unwrap_err().contains(cause), "{name}"),
                Diagnose => assert!(outcome.is_err(), "{name}"),
                // A later question decides the outcome.
                Rows | Table | TableIfNoOther => {}
            }
        }
    }
}
