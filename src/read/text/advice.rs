//! After an error, finds the options under which the text makes a grid.

use super::fields::is_numeric;
use super::sample::{Sample, is_title};
use super::size::integers;
use super::{each, open};
use crate::hint::hint;
use crate::lines::{Line, words};
use crate::read::{Form, Header, Input, Options};
use crate::{Error, ErrorKind, Setting};

pub fn advise(mut error: Error, sample: &Sample, options: &Options) -> Error {
    let rows_of = |sample: &Sample, options: Options| {
        open(sample, None, &options).and_then(Input::into_grid).ok().map(|grid| grid.rows())
    };
    let fits = |options| rows_of(sample, options).is_some();
    let is_ambiguous = error
        .hint()
        .is_some_and(|hint| hint.settings().any(|it| matches!(it.name(), "header" | "from")));
    let Some(line) = error.position().map(|position| position.line) else { return error };
    if is_ambiguous || error.kind() != ErrorKind::Invalid || fits(options.clone()) {
        return error;
    }
    let mut advice = Vec::new();
    let mut offer = |helps: bool, setting: Setting, why: &str| {
        advice
            .extend((helps && !error.mentions(setting)).then(|| hint![", or pass ", setting, why]));
    };
    let with = || options.clone();
    let lines = Vec::from_iter(sample.lines.iter().filter(|line| !line.is_blank(false)));
    let are_numbers = |line: &Line| words(&line.text).all(is_numeric);

    let several = each::read(&sample.lines, options).ok().filter(|_| sample.is_complete);
    let has_count = matches!(lines[..], [first, second, ..] if first.trimmed() == b"1" && integers(&second.text).is_some());
    let are_several = several.is_some_and(|inputs| inputs.len() > 1 || has_count);
    offer(are_several, Setting::named("each"), " for several grids");
    offer(fits(with().volume(true)), Setting::named("volume"), " if the rows make layers");
    offer(
        fits(with().verbatim(true)) || fits(with().verbatim(true).header(Header::Yes)),
        Setting::named("verbatim"),
        " if every character is a cell",
    );
    if let Some(last) = lines.last().filter(|_| options.form.is_none()) {
        let is_spaced = words(&last.text).count() > 1;
        let why = if is_spaced { " if the spaces part cells" } else { " for one number a line" };
        let helps = (is_spaced || are_numbers(last)) && fits(with().from_(Form::Table));
        offer(helps, Setting::with("from", "csv"), why);
    }
    offer(
        fits(with().header(Header::No)),
        Setting::with("header", "no"),
        " if the first line is a row",
    );
    let height = rows_of(sample, with().ignore_rest(true));
    offer(height > Some(1), Setting::named("ignore-rest"), " if other lines follow the grid");

    // The lines before a grid are numbers or words, and the error is in them or just under them.
    let before = lines.iter().take_while(|line| are_numbers(line) || is_title(line));
    for last in before.take(COUNTS.len()).filter(|_| options.skip.is_none()) {
        let Some(&count) = COUNTS.get(last.number as usize - 1) else { break };
        let rest = sample.lines.iter().filter(|line| line.number > last.number).cloned();
        let rest = Sample { lines: rest.collect(), ..*sample };
        let (skip, skipping) = (Setting::with("skip", count), with().skip(last.number));
        let rows = rows_of(&rest, skipping.clone());
        if rows.is_some_and(|rows| line <= last.number + 1 || rows as u64 > last.number) {
            offer(true, skip, &format!(" if the grid starts under line {count}"));
            break;
        }
        // As under `N K`, the first number is the height, and more follows the grid.
        let height = rows_of(&rest, skipping.ignore_rest(true)).map(|rows| rows as u128);
        if height.is_some_and(|rows| {
            integers(&lines[0].text).is_some_and(|it| it[0] == rows && rows > 1)
        }) {
            advice.push(hint![", or pass ", skip, " with ", Setting::named("ignore-rest")]);
            break;
        }
    }
    for more in advice {
        error = error.with_more(more);
    }
    error
}

const COUNTS: [&str; 9] = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];
