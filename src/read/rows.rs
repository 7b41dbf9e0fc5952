//! Grid text: whether some lines are that or a table, and which alphabet they have.

use super::detect::form_of_name;
use super::input::Loaded;
use super::number::Number;
use super::table::Table;
use super::{Form, Input, Options, Source};
use crate::hint::hint;
use crate::lines::{Line, Lines, words};
use crate::read::text::layout::{Layout, Reading};
use crate::read::text::sample::Sample;
use crate::read::text::style::{Style, TextStyle, is_fence};
use crate::read::text::{Alphabet, ReadOptions, Reader};
use crate::{AnyGrid, Error, Grid, Hint, Kind, Result, Setting, alloc};

/// Reads the sample, and then the `lines` that follow it.
pub fn read_rows<'a>(
    sample: &Sample,
    lines: Lines<Source<'a>>,
    options: &Options,
) -> Result<Input<'a>> {
    let is_text = options.text.verbatim || options.form == Some(Form::Text);
    if !is_text && let Some(table) = Table::detect(sample, options)? {
        return Input::of_loaded(Form::Table, table.read(sample, lines, options)?, options);
    }
    let any = options.text.with_cells(Alphabet::Any);
    let text = options.text.with_cells(alphabet_of(sample, &options.text));
    // A long table of `0` and `1` streams, since its marks are the same either way.
    let can_stream = !sample.complete && !text.is_volume && text.alphabet == Alphabet::Bits;
    let takes_digits = options.text.alphabet == Alphabet::Any
        || options.text.alphabet.gives_way_to_bits() && !can_stream;
    let mut input = if takes_digits && is_table_of_digits(sample, &any) {
        let loaded = read_whole(Reader::after(sample, lines, &any)?)?;
        Input::of_loaded(Form::Table, loaded, options)?
    } else if takes_digits
        && ends_in_digits(sample)
        && matches!(text.alphabet, Alphabet::Any | Alphabet::Bits)
        || options.test.is_some()
        || options.form == Some(Form::Digits)
        || any.is_volume
    {
        Input::of_loaded(Form::Text, read_whole(Reader::after(sample, lines, &any)?)?, options)?
    } else {
        Input::of_rows(Reader::after(sample, lines, &text)?, text.clone())
    };
    if !is_text
        && input.form() == Form::Text
        && let Some(note) = look_alike(sample, options)
    {
        input.note(note);
    }
    // Beside `.`, a `0` is read as a bomb, so the user may have meant these zeros as bombs too.
    let has_ones = || sample.lines.iter().skip(1).any(|line| line.text.contains(&b'1'));
    if (options.text.alphabet, text.alphabet) == (Alphabet::Bombs, Alphabet::Bits) && !has_ones() {
        input.note("read `0` as empty, as in any grid of 0 and 1; type `O` for a bomb".into());
    }
    Ok(input)
}

fn ends_in_digits(sample: &Sample) -> bool {
    let last = sample.lines.iter().rfind(|line| !is_fence(&line.text));
    last.and_then(|line| words(&line.text).last())
        .is_some_and(|word| word.iter().all(u8::is_ascii_digit))
        && (sample.complete
            || sample.lines.iter().skip(1).all(|line| line.text.iter().all(u8::is_ascii_digit)))
}

/// Adds the advice to read the lines as digits or as numbers, if that is all they hold.
pub fn with_number_advice(fault: Error, sample: &Sample, options: &Options) -> Error {
    let ReadOptions { alphabet, header, verbatim, .. } = options.text;
    let is_detected = options.named_form().is_none() && !verbatim && alphabet != Alphabet::Blocks;
    let is_number = |line: &Line| is_integer(line.trimmed()) || is_decimal(line.trimmed());
    let is_column = is_detected
        && header != Some(true)
        && sample.lines.iter().all(is_number)
        && sample.lines.iter().any(|line| line.trimmed().len() > 1);
    let is_table = is_detected && sample.lines.len() == 1 && could_be_table(sample, options);
    let error = digit_among_marks(sample, options).unwrap_or(fault);
    let as_cells = Setting::with("header", "no");
    if error.position().is_none() {
        error
    } else if is_column && !error.mentions(Setting::named("where")) {
        error.with_more(hint![", or pass ", Setting::with("from", "csv"), " for one number a line"])
    } else if is_table && !error.mentions(as_cells) {
        error.with_more(hint![", or pass ", as_cells, " if each number is a cell"])
    } else {
        error
    }
}

/// Whether lines that were read as a pasted size and rows could as well be rows of integers.
fn could_be_table(sample: &Sample, options: &Options) -> bool {
    let mut widths = sample.lines.iter().map(|line| words(&line.text).count());
    options.text.header.is_none()
        && sample.lines.iter().all(|line| words(line.trimmed()).all(is_integer))
        && widths.next().is_some_and(|first| first > 1 && widths.all(|width| width == first))
}

/// The fault of rows of digits in a command that has two characters of its own.
fn digit_among_marks(sample: &Sample, options: &Options) -> Option<Error> {
    let ReadOptions { alphabet, verbatim, .. } = options.text;
    let size_lines = sample.lines.iter().take_while(|line| words(&line.text).count() > 1).count();
    let rows = &sample.lines[size_lines..];
    let is_row = |row: &Line| {
        row.trimmed().iter().all(u8::is_ascii_digit) && row.text.len() == rows[0].text.len()
    };
    let is_plain = options.form.is_none() && options.test.is_none() && !verbatim;
    if !is_plain || !alphabet.gives_way_to_bits() || !rows.iter().all(is_row) {
        return None;
    }
    rows.iter().find_map(|row| {
        let at = row.text.iter().position(|byte| matches!(byte, b'2'..=b'9'))?;
        let cause = format!("`{}` is not a cell", char::from(row.text[at]));
        let digits =
            hint![", or pass ", Setting::with("from", "digits"), " to mark every digit but 0"];
        Some(row.fault(at, cause, alphabet.advice(&row.text[at..]).then(digits)))
    })
}

/// Whether a word is an integer of 64 bits, as programs print one.
fn is_integer(word: &[u8]) -> bool {
    matches!(word, b"0" | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..])
        && word.len() <= 20
        && word[1..].iter().all(u8::is_ascii_digit)
}

fn is_decimal(word: &[u8]) -> bool {
    matches!(word, [b'0'..=b'9' | b'-', .., b'0'..=b'9'])
        && word.len() < 32
        && word.contains(&b'.')
        && Number::parse(word).is_some()
}

/// Whether a line is like `z=0`, as the title of a layer is.
fn is_setting(text: &[u8]) -> bool {
    matches!(text, [b'a'..=b'z', b'=', number @ ..] if is_integer(number))
}

/// A note on grid text that could as well be a table of numbers, have a title, or have cells between bars.
fn look_alike(sample: &Sample, options: &Options) -> Option<Hint> {
    let all = |test: fn(&[u8]) -> bool| sample.lines.iter().all(|line| test(line.trimmed()));
    let has_bars = |text: &[u8]| {
        text.len() > 2 && (0..).zip(text).all(|(at, &byte)| (byte == b'|') == (at % 2 == 1))
    };
    // Rows of `0` and `1` are far more often a mask than numbers such as 100 and 111.
    let is_mask = all(|text| text.len() > 2 && text.iter().all(|byte| b"01".contains(byte)))
        && form_of_name(options) != Some(Form::Table);
    let is_column = all(is_integer) && !all(|text| text.len() == 1) && !is_mask;
    if all(is_decimal) || is_column && options.form.is_none() {
        let table = Setting::with("from", "csv");
        return Some(hint!["read each character as a cell; ", table, " reads one number a line"]);
    }
    // Grid text has spaces only if it is pasted.
    if could_be_table(sample, options) {
        let read = "read the first numbers as a size and the others as rows; ";
        return Some(hint![read, Setting::with("header", "no"), " reads each number as a cell"]);
    }
    if let Some(line) = sample.lines.iter().find(|line| is_setting(line.trimmed())) {
        return Some(
            format!("read line {} as cells; remove it if it is a title", line.number).into(),
        );
    }
    all(has_bars).then(|| "read each `|` as a cell; put commas between cells".into())
}

/// A grid of `0` and `1` means the same in every command, whatever the command's own characters.
fn alphabet_of(sample: &Sample, options: &ReadOptions) -> Alphabet {
    let last = sample.lines.iter().rfind(|line| !is_fence(&line.text));
    let last_word = last.and_then(|line| line.trimmed().rsplit(|&byte| byte == b' ').next());
    let ends_in_bits =
        last_word.is_some_and(|word| word.iter().all(|byte| b"01,;\t".contains(byte)));
    let fits = |alphabet| Layout::of_text(sample, &options.with_cells(alphabet)).choose().is_ok();
    // A grid that fits nothing gets the advice for bits. One that has other characters as well
    // gets the advice for the command's own alphabet.
    let is_bits = || fits(Alphabet::Bits) || !fits(Alphabet::Any) && !fits(options.alphabet);
    let takes_bits = options.alphabet.gives_way_to_bits() && ends_in_bits && is_bits();
    if takes_bits { Alphabet::Bits } else { options.alphabet }
}

/// Whether grid text is single digits with something between them.
fn is_table_of_digits(sample: &Sample, options: &ReadOptions) -> bool {
    let is_gap = |byte: &u8| b" \t,;".contains(byte);
    let has_only_digits = |line: &Line| {
        is_fence(&line.text) || line.text.iter().all(|byte| byte.is_ascii_digit() || is_gap(byte))
    };
    let is_table = |reading: Reading<'_, TextStyle>| {
        (reading.rows.style.is_separated() || reading.has_pasted_cells)
            && reading.body.iter().all(has_only_digits)
    };
    // This quick test spares most grid text a second look at its layout.
    let last = sample.lines.iter().rfind(|line| !is_fence(&line.text));
    last.is_some_and(|line| has_only_digits(line) && line.text.iter().any(is_gap))
        && Layout::of_text(sample, options).choose().is_ok_and(is_table)
}

/// Reads all the rows, and finds where each character that is no digit first stands.
fn read_whole(mut reader: Reader<Source<'_>>) -> Result<Loaded> {
    let mut rows = 0;
    let mut cells = Vec::new();
    let mut places = Vec::new();
    let mut is_known: [bool; 256] = std::array::from_fn(|cell| (cell as u8).is_ascii_digit());
    while reader.advance_within_limit(rows)? {
        for (col, &cell) in reader.row().iter().enumerate() {
            if !is_known[usize::from(cell)] {
                is_known[usize::from(cell)] = true;
                places.push((cell, reader.position(col)));
            }
        }
        alloc::append(&mut cells, reader.row());
        rows += 1;
    }
    let grid = AnyGrid::of(Kind::Characters, Grid::new(rows, reader.cols(), cells)?);
    let loaded = Loaded::from(grid).stacked(reader.stack());
    Ok(Loaded { places, seconds: reader.seconds(), notes: reader.notes, ..loaded })
}
