//! How to read a file.

use super::alphabet::Alphabet;
use super::number::{MissingValues, Test};
use crate::grid::DEFAULT_MAX_CELLS;
use crate::option::{Argument, Choice, Given, Takes, options};
use crate::{Ceiling, Error, Form, Result, Setting};
use std::path::{Path, PathBuf};

/// How to read a file. By default, everything is detected.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) header: Option<Header>,
    pub(crate) skip: Option<u64>,
    pub(crate) ignore_rest: bool,
    pub(crate) verbatim: bool,
    /// Whether blank lines part layers, and a size may give their number first.
    pub(crate) volume: bool,
    pub(crate) alphabet: Alphabet,
    pub(crate) max_cells: Option<u64>,
    pub(crate) form: Option<Form>,
    pub(crate) name: Option<PathBuf>,
    pub(crate) test: Option<Test>,
    /// Counted from 1.
    pub(crate) band: Option<u64>,
    pub(crate) stored: bool,
    pub(crate) missing: Option<MissingValues>,
    /// Whether `name` leads to the file, so that the files beside it may be read.
    pub(crate) is_on_disk: bool,
    /// Whether its cells are amounts, so that a colour is its grey level.
    pub(crate) wants_grey: bool,
}

options! {
    impl Options as options {
        /// The input's form. By default its content decides, and then its extension.
        from_(form: Form) { options.form = Some(form) }
        /// Makes numbers into 1 where the test holds and 0 elsewhere: '>127', '<=3', '=5', '!=9' or 1..5.
        where_(test: Test) { options.test = Some(test) }
        /// Whether there is a size line, and with `wh` that its width comes first. By default it is detected.
        header(header: Header) { options.header = Some(header) }
        /// Skips the grid's first lines. What follows has no size line, unless `header` says so.
        skip(lines: u64, Takes::Number { least: 0 }) { options.skip = Some(lines) }
        /// Ends the grid after the rows that its size gives, or before a line that is blank or has another width.
        ignore_rest(ignore: bool) { options.ignore_rest = ignore }
        /// Takes every character of a line as a cell, spaces too.
        verbatim(verbatim: bool) { options.verbatim = verbatim }
        /// Reads a volume. In text, blank lines part its layers, or the size line is LAYERS ROWS COLS.
        volume(volume: bool) { options.volume = volume }
        /// Reads only this band, channel or time of an image, counted from 1. Alpha is a band.
        band(number: u64, Takes::Number { least: 1 }) { options.band = Some(number) }
        /// Takes an image's stored numbers, with no scale and no palette.
        stored(stored: bool) { options.stored = stored }
        /// The numbers that stand for missing cells, with commas, in place of the file's. '' is none.
        missing(values: MissingValues) { options.missing = Some(values) }
        /// The most cells to hold in memory. By default, 2^32.
        max_cells(cells: u64) { options.max_cells = Some(cells) }
    }
}

impl Options {
    /// The file's name. Its extension decides the form where the content does not.
    #[must_use]
    pub fn name(self, name: impl Into<PathBuf>) -> Options {
        Options { name: Some(name.into()), ..self }
    }

    /// As [`Options::name`], and the files beside it are read too, such as an image's world file.
    #[must_use]
    pub fn path(self, path: impl Into<PathBuf>) -> Options {
        Options { is_on_disk: true, ..self.name(path) }
    }

    /// The options for a second grid. Those about the first grid's form, lines and numbers do not apply.
    #[must_use]
    pub fn for_second_grid(self) -> Options {
        let Options { header, verbatim, volume, max_cells, .. } = self;
        Options { header, verbatim, volume, max_cells, ..Options::new().as_amounts() }
    }

    /// Takes the cells as amounts to add up, so that a colour is its grey level.
    #[must_use]
    pub fn as_amounts(self) -> Options {
        Options { wants_grey: true, ..self }
    }

    /// The most cells to hold in memory.
    pub(super) fn cell_limit(&self) -> u64 {
        self.max_cells.unwrap_or(DEFAULT_MAX_CELLS)
    }

    /// Refuses more cells than the limit.
    pub(super) fn check_cells(&self, cells: u64) -> Result<()> {
        let limit = self.cell_limit();
        if cells > limit {
            return Err(Error::too_many_cells(format!("the grid has more than {limit} cells")));
        }
        Ok(())
    }

    /// The form that the user names, unless it is left to be detected.
    pub(super) fn named_form(&self) -> Option<Form> {
        self.form.filter(|&form| form != Form::Digits)
    }

    /// The file's extension in lower case, under any `.gz`.
    pub(super) fn extension(&self) -> Option<String> {
        let name = self.name.as_ref()?.to_str()?.to_ascii_lowercase();
        Some(Path::new(name.trim_end_matches(".gz")).extension()?.to_str()?.into())
    }

    /// The form that the user names, or else the one that the extension promises.
    pub(super) fn form_or_extension(&self) -> Option<Form> {
        self.named_form().or_else(|| self.extension()?.parse().ok())
    }

    pub(super) fn may_have_size(&self) -> bool {
        self.header.map_or(self.skip.is_none(), |header| header != Header::No)
    }

    /// How many numbers above the grid have a use.
    pub(super) fn size_numbers(&self) -> usize {
        if self.volume || self.alphabet == Alphabet::Bombs { 3 } else { 2 }
    }

    /// An option that is set, and that makes sense only if the cells are numbers.
    pub(super) fn setting_for_numbers(&self) -> Option<Setting> {
        if self.form == Some(Form::Digits) {
            Some(Setting::with("from", "digits"))
        } else if self.test.is_some() {
            Some(Setting::named("where"))
        } else {
            self.missing
                .as_ref()
                .filter(|values| !values.0.is_empty())
                .map(|_| Setting::named("missing"))
        }
    }
}

/// Lowers the limit on cells to an operation's, so that a grid past it is refused before it
/// takes memory. If so, a refusal that advises a higher limit should become [`Ceiling::error`].
pub fn lower_to(options: &mut Options, ceiling: Ceiling) -> bool {
    let binds = ceiling.cells() <= options.cell_limit();
    options.max_cells = Some(options.cell_limit().min(ceiling.cells()));
    binds
}

/// Limits the characters that a cell may be, as a judge's problem does.
pub fn with_alphabet(options: Options, alphabet: Alphabet) -> Options {
    Options { alphabet, ..options }
}

/// Whether a text or a table starts with its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Header {
    /// It starts with `ROWS COLS`, or a table with a row of names.
    Yes,
    /// Its first line is a row.
    No,
    /// It starts with `COLS ROWS`.
    WidthFirst,
}

impl Choice for Header {
    const CHOICES: &[(Header, &[&str])] =
        &[(Header::Yes, &["yes"]), (Header::No, &["no"]), (Header::WidthFirst, &["wh"])];
}

impl Argument for Test {
    fn takes() -> Takes {
        Takes::Text
    }

    fn of(name: &str, given: Given) -> Result<Test> {
        String::of(name, given)?.parse()
    }
}

impl Argument for MissingValues {
    fn takes() -> Takes {
        Takes::Text
    }

    fn of(name: &str, given: Given) -> Result<MissingValues> {
        String::of(name, given)?.parse()
    }
}
