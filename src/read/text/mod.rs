//! Grid text and tables, as people write, paste and save them.
//!
//! The first lines are a [`Sample`]. From it `decide` makes a plan, and [`Rows`] follows that plan
//! through the whole text. Only after an error does `advice` try other options.

mod advice;
mod body;
mod decide;
mod each;
mod fields;
mod heading;
pub(super) mod load;
mod plan;
pub(crate) mod rows;
pub(super) mod sample;
mod size;
mod sized;

use super::{Alphabet, Form, Input, Options, Source};
use crate::Result;
use crate::lines::Lines;
use rows::Rows;
use sample::Sample;

pub fn read<'a>(mut lines: Lines<Source<'a>>, options: &Options) -> Result<Input<'a>> {
    let sample = Sample::take(&mut lines, sample::SAMPLE_BYTES)?;
    open(&sample, Some(lines), options).map_err(|error| advice::advise(error, &sample, options))
}

pub fn read_each(mut lines: Lines<Source<'_>>, options: &Options) -> Result<Vec<Input<'static>>> {
    each::read(&Sample::take(&mut lines, usize::MAX)?.lines, options)
}

/// Opens the sample and the `rest` of its text. Characters are left to stream, if they can.
fn open<'a>(
    sample: &Sample,
    rest: Option<Lines<Source<'a>>>,
    options: &Options,
) -> Result<Input<'a>> {
    let plan = decide::decide(sample, options)?;
    let with = |alphabet, rest| {
        Rows::new(plan.clone(), sample, rest, &Options { alphabet, ..options.clone() })
    };
    let is_table = plan.style.is_table();
    let form = if is_table { Form::Table } else { Form::Text };
    let may_stream = !options.volume
        && options.setting_for_numbers().is_none()
        && (!is_table || !sample.is_complete && !plan.has_comments && !plan.has_index);
    if may_stream {
        match are_digits(with(Alphabet::Any, None)) {
            Ok(false) => {
                if !options.alphabet.is_any() {
                    are_digits(with(options.alphabet, None))?;
                }
                return Ok(Input::of_rows(form, with(options.alphabet, rest), false, options));
            }
            // Whether all its cells are digits shows only at its end. `count` need not know.
            Ok(true) if !sample.is_complete && options.alphabet.streams_digits() => {
                let alphabet =
                    if options.alphabet.is_any() { Alphabet::Any } else { Alphabet::Digits };
                return Ok(Input::of_rows(form, with(alphabet, rest), true, options));
            }
            Err(error) if !is_table => return Err(error),
            _ => {}
        }
    }
    let rows = with(Alphabet::Any, rest);
    let loaded = if is_table { load::table(rows)? } else { load::characters(rows, true)? };
    Input::of_loaded(form, loaded, options)
}

/// Checks the rows, and tells whether all their cells are digits.
fn are_digits(mut rows: Rows<'_>) -> Result<bool> {
    let mut are_digits = true;
    while let Some(row) = rows.next_row()? {
        are_digits = are_digits && Alphabet::Digits.is_plain(row);
    }
    Ok(are_digits)
}
