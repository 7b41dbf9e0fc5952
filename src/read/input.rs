//! A grid that has been opened, and what it can be turned into.

use super::alphabet::{Alphabet, describe_character};
use super::loaded::Loaded;
use super::options::Options;
use super::text::load;
use super::text::rows::Rows;
use crate::error::refuse;
use crate::hint::hint;
use crate::life::{self, Automaton, Pattern};
use crate::{AnyGrid, Error, Form, Hint, Kind, Result, Setting, TwoStates};

enum Content<'a> {
    /// Text that is still being read. Its first rows may be all digits.
    Rows {
        rows: Box<Rows<'a>>,
        is_digits: bool,
    },
    Grid(AnyGrid<'static>),
    Pattern(Box<Pattern>),
}

/// An opened grid. Grid text is still being read, so its later rows may yet be faulty.
pub struct Input<'a> {
    form: Form,
    content: Content<'a>,
    notes: Vec<Hint>,
    seconds: Option<u64>,
    pub(super) options: Options,
}

impl<'a> Input<'a> {
    pub(super) fn of_rows(
        form: Form,
        rows: Rows<'a>,
        is_digits: bool,
        options: &Options,
    ) -> Input<'a> {
        let (notes, seconds) = (rows.notes(), rows.seconds());
        let content = Content::Rows { rows: Box::new(rows), is_digits };
        Input { form, content, notes, seconds, options: options.clone() }
    }

    pub(super) fn of_pattern(pattern: Pattern, options: &Options) -> Result<Input<'a>> {
        let setting = options.setting_for_numbers().filter(|_| options.form != Some(Form::Digits));
        if let Some(setting) = setting.or(options.volume.then_some(Setting::named("volume"))) {
            let cause = "this is a Life pattern, which has no numbers or layers";
            return refuse(cause, hint!["leave out ", setting]);
        }
        if options.alphabet == Alphabet::Blocks {
            return refuse("this is a Life pattern, not a board", "give rows of `o`, `x` and `.`");
        }
        let (form, notes) = (pattern.form, pattern.notes.clone());
        let content = Content::Pattern(Box::new(pattern));
        Ok(Input { form, content, notes, seconds: None, options: options.clone() })
    }

    pub(super) fn of_loaded(form: Form, loaded: Loaded, options: &Options) -> Result<Input<'a>> {
        let Loaded { grid, notes, seconds, .. } = loaded.finish(options)?;
        Ok(Input { form, content: Content::Grid(grid), notes, seconds, options: options.clone() })
    }

    /// The form that it was read from.
    pub fn form(&self) -> Form {
        self.form
    }

    /// What the reader skipped or counted, for the user to see.
    pub fn notes(&self) -> &[Hint] {
        &self.notes
    }

    /// Whether its cells are characters, integers or floats.
    pub fn kind(&self) -> Kind {
        match &self.content {
            Content::Grid(grid) => grid.kind(),
            Content::Rows { is_digits: true, .. } => Kind::Unsigned,
            Content::Pattern(pattern) if pattern.has_states() => Kind::Unsigned,
            _ => Kind::Characters,
        }
    }

    /// Whether it has a third axis.
    pub fn is_volume(&self) -> bool {
        matches!(&self.content, Content::Grid(grid) if grid.is_volume())
    }

    /// Whether any cell is this character. It reads all of a text that could have streamed.
    pub(super) fn holds(&mut self, character: u8) -> Result<bool> {
        read_whole(self)?;
        Ok(matches!(&self.content, Content::Grid(grid) if grid.bits(&[character.into()]).any()))
    }

    /// The whole grid. A pattern gives the box around its cells.
    ///
    /// # Errors
    /// If reading fails, a later row is faulty, or there are too many cells.
    pub fn into_grid(self) -> Result<AnyGrid<'static>> {
        let (kind, states) = (self.kind(), states(&self));
        match self.content {
            Content::Rows { rows, .. } => {
                let grid = grid_of(*rows)?;
                if grid.kind() != kind {
                    return Err(Error::invalid("only the first rows of this grid are all digits"));
                }
                Ok(grid)
            }
            Content::Grid(grid) => Ok(grid),
            Content::Pattern(pattern) => Pattern { states, ..*pattern }.cropped(),
        }
    }

    /// Makes the grid or pattern ready to run. A pattern keeps its rule, bounds and place, unless
    /// `options` overrides them.
    ///
    /// # Errors
    /// As [`Input::into_grid`] and [`life::Options::start`].
    pub fn start(mut self, options: &life::Options) -> Result<Automaton> {
        let options = &options.clone().max_cells(self.options.cell_limit());
        let rule = options.chosen_rule(pattern(&self))?;
        let states = rule.family.states();
        let characters = options.characters(states)?;
        if let Some(&lost) = characters.into_iter().flatten().find(|&&cell| self.may_skip(cell)) {
            let cause = format!("{} may be a state or a separator", describe_character(&[lost]));
            let fix = hint![
                "take every character as a cell with ",
                Setting::named("verbatim"),
                ", or choose another"
            ];
            return Err(Error::advised(cause, fix));
        }
        let pattern = match &mut self.content {
            Content::Pattern(pattern) => return pattern.automaton(rule, options),
            // Two states need only a bit for each cell.
            Content::Rows { rows, is_digits: false }
                if states == 2 && options.fixed.is_empty() && characters.is_none() =>
            {
                let mark = options.mark.map(|mark| mark as u8);
                super::life::read_text(rows, mark, options.max_cells)?
            }
            _ => Pattern::of_grid(&self.into_grid()?, options, states)?,
        };
        pattern.automaton(rule, options)
    }

    /// Whether the layout that was detected may take this character as no cell.
    fn may_skip(&self, character: u8) -> bool {
        match self.form {
            Form::Table => b" ,;".contains(&character),
            Form::Text => character == b' ' && !self.options.verbatim,
            _ => false,
        }
    }
}

fn grid_of(rows: Rows<'_>) -> Result<AnyGrid<'static>> {
    let Loaded { grid, is_side_by_side, .. } = load::characters(rows, false)?;
    Ok(grid.with_digits_as_integers(is_side_by_side))
}

/// Reads the rest of a text that could have streamed. Only then is it known to be all digits.
pub fn read_whole(input: &mut Input<'_>) -> Result<()> {
    let nothing = Content::Grid(AnyGrid::new(0, 0, Kind::Characters, Vec::<u8>::new())?);
    input.content = match std::mem::replace(&mut input.content, nothing) {
        Content::Rows { rows, .. } => Content::Grid(grid_of(*rows)?),
        whole => whole,
    };
    Ok(())
}

/// The third number of the size line, with [`Alphabet::Bombs`].
pub fn seconds(input: &Input<'_>) -> Option<u64> {
    input.seconds
}

/// An empty cell and a mark, for a grid of numbers, a pattern, or an alphabet of two characters.
pub fn states(input: &Input<'_>) -> TwoStates {
    let is_side_by_side = match &input.content {
        Content::Grid(grid) => grid.meaning.is_side_by_side,
        _ => input.form == Form::Text,
    };
    match (input.kind(), input.options.alphabet) {
        (Kind::Characters, Alphabet::Marks) => TwoStates::characters_of(*b".#"),
        (Kind::Characters, _) => TwoStates::PATTERN,
        _ => TwoStates { is_side_by_side, ..TwoStates::numbers(Kind::Unsigned, [0, 1]) },
    }
}

/// The rows of a text that streams. Other forms are read whole.
pub fn rows<'i, 'a>(input: &'i mut Input<'a>) -> Option<&'i mut Rows<'a>> {
    match &mut input.content {
        Content::Rows { rows, .. } => Some(rows),
        _ => None,
    }
}

/// The pattern, if it is in one of the forms for Life.
pub fn pattern<'i>(input: &'i Input<'_>) -> Option<&'i Pattern> {
    match &input.content {
        Content::Pattern(pattern) => Some(pattern),
        _ => None,
    }
}
