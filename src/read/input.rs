//! A grid that has been opened, and what it can be turned into.

use super::number::Number;
use super::{Form, Options, Source};
use crate::error::counted;
use crate::hint::hint;
use crate::life::{self, Automaton, Pattern};
use crate::read::text::{Alphabet, ReadOptions, Reader, describe_character};
use crate::{AnyGrid, BitGrid, Error, Grid, Hint, Kind, Position, Result, Setting, TwoStates};

/// A whole grid, as the reader of a form gives it. The `where` test has been applied if its
/// cells are numbers, and not yet if they are digits.
pub(crate) struct Loaded {
    pub grid: AnyGrid<'static>,
    /// Where each character first stands, if the form has lines.
    pub places: Vec<(u8, Position)>,
    pub notes: Vec<Hint>,
    pub seconds: Option<u64>,
}

impl From<AnyGrid<'static>> for Loaded {
    fn from(grid: AnyGrid<'static>) -> Loaded {
        Loaded { grid, places: Vec::new(), notes: Vec::new(), seconds: None }
    }
}

impl Loaded {
    /// Makes it a volume, if there is a `stack` of layers and the rows in each.
    pub fn stacked(mut self, stack: Option<[usize; 2]>) -> Loaded {
        self.grid.meaning.frame.stack = stack;
        self
    }

    /// Puts each character through `read`, and fails at the first that it refuses.
    fn translate(
        mut self,
        read: impl Fn(u8) -> Option<u8>,
        refusal: impl Fn(u8) -> (String, Hint),
    ) -> Result<Loaded> {
        let Some(text) = self.grid.characters() else { return Ok(self) };
        let table: [u8; 256] = std::array::from_fn(|cell| read(cell as u8).unwrap_or(0));
        let mut translated = text.to_grid();
        for cell in translated.cells_mut().iter_mut() {
            *cell = table[usize::from(*cell)];
        }
        if let Some(missing) = self.grid.missing() {
            missing.fill(translated.cells_mut(), b'0');
        }
        if let Some(at) = memchr::memchr(0, translated.cells()) {
            let cell = text.cells()[at];
            let (cause, fix) = refusal(cell);
            return Err(match self.places.iter().find(|place| place.0 == cell) {
                Some((_, place)) => place.error(cause, fix),
                None => self.grid.frame().fault(at, text.cols(), &cause, fix),
            });
        }
        let meaning = self.grid.meaning;
        self.grid = AnyGrid::of(Kind::Characters, translated);
        self.grid.meaning = meaning;
        if self.grid.missing().is_some() {
            self.grid.fill_missing(self.grid.empty());
        }
        Ok(self)
    }

    /// Turns each digit into its number, and `.` into 0.
    fn with_digits_as_numbers(self) -> Result<Loaded> {
        let read = |cell: u8| matches!(cell, b'.' | b'0'..=b'9').then_some(cell.max(b'0'));
        let refusal = |cell| {
            let cause = format!("{} is not a digit", describe_character(&[cell]));
            (cause, hint!["leave out ", Setting::with("from", "digits")])
        };
        let mut loaded = self.translate(read, refusal)?;
        if let Some(text) = loaded.grid.characters() {
            let numbers = text.to_grid().map(|cell| cell.saturating_sub(b'0'));
            loaded.grid = AnyGrid::of(Kind::Unsigned, numbers).like(&loaded.grid);
        }
        Ok(loaded)
    }
}

enum Content<'a> {
    Rows(Box<Reader<Source<'a>>>),
    Grid(AnyGrid<'static>),
    Pattern(Box<Pattern>),
}

/// An opened grid. Grid text is still being read, so its later rows may yet be faulty.
pub struct Input<'a> {
    form: Form,
    content: Content<'a>,
    notes: Vec<Hint>,
    seconds: Option<u64>,
    /// The options with the alphabet that the grid turned out to have.
    options: ReadOptions,
    /// Whether a test has made every cell 0 or 1.
    is_tested: bool,
}

impl<'a> Input<'a> {
    pub(super) fn of_rows(reader: Reader<Source<'a>>, options: ReadOptions) -> Input<'a> {
        let form = if reader.is_separated() { Form::Table } else { Form::Text };
        let notes = reader.notes.clone();
        let seconds = reader.seconds();
        let content = Content::Rows(Box::new(reader));
        Input { form, content, notes, seconds, options, is_tested: false }
    }

    pub(super) fn of_pattern(pattern: Pattern, options: &Options) -> Result<Input<'a>> {
        if options.test.is_some() {
            let cause = "this is a Life pattern, which has no numbers to test";
            return Err(Error::advised(cause, hint!["leave out ", Setting::named("where")]));
        }
        if options.text.is_volume {
            let cause = "this is a Life pattern, which has no layers";
            return Err(Error::advised(cause, hint!["leave out ", Setting::named("volume")]));
        }
        if options.text.alphabet == Alphabet::Blocks {
            return Err(not_a_board("a Life pattern"));
        }
        Ok(Input {
            form: pattern.form,
            notes: pattern.notes.clone(),
            content: Content::Pattern(Box::new(pattern)),
            seconds: None,
            options: options.text.clone(),
            is_tested: false,
        })
    }

    /// Applies the test to digits and the alphabet to characters, and counts the missing cells.
    pub(super) fn of_loaded(
        form: Form,
        mut loaded: Loaded,
        options: &Options,
    ) -> Result<Input<'a>> {
        if options.text.is_volume && !loaded.grid.is_volume() {
            let rows = loaded.grid.rows();
            loaded = loaded.stacked(Some([1, rows]));
        }
        match options.text.alphabet {
            Alphabet::Bombs => loaded.grid.check_flat("bomber")?,
            Alphabet::Blocks => loaded.grid.check_flat("blocks")?,
            _ => {}
        }
        if let Some(test) = options.test {
            let holds = |digit: u32| b'0' + u8::from(test.holds(Number::Integer(digit.into())));
            loaded =
                loaded.translate(|cell| char::from(cell).to_digit(10).map(holds), not_a_digit)?;
        }
        if options.form == Some(Form::Digits) {
            loaded = loaded.with_digits_as_numbers()?;
        }
        if options.text.alphabet != Alphabet::Blocks {
            loaded.grid = loaded.grid.with_digits_as_integers(form == Form::Text);
        }
        let mut text = options.text.clone();
        if loaded.grid.kind() != Kind::Characters && text.alphabet == Alphabet::Blocks {
            return Err(not_a_board("a grid of numbers"));
        }
        if text.alphabet.gives_way_to_bits() && loaded.grid.kind() != Kind::Characters {
            // In a table, every digit but 0 is a mark, as every number is.
            text.alphabet = Alphabet::Bits;
        } else if text.alphabet != Alphabet::Any {
            let foreign = |cell| {
                let cause = format!("{} is not a cell", describe_character(&[cell]));
                (cause, text.alphabet.advice(&[cell]))
            };
            loaded = loaded.translate(|cell| text.alphabet.read(cell), foreign)?;
        }
        if let missing @ 1.. = loaded.grid.missing().map_or(0, BitGrid::population) {
            loaded.notes.push(format!("found {}", counted(missing, "missing cell")).into());
        }
        let Loaded { grid, notes, seconds, .. } = loaded;
        let content = Content::Grid(grid);
        let is_tested = options.test.is_some();
        Ok(Input { form, content, notes, seconds, options: text, is_tested })
    }

    /// Reads the rest, so that the input no longer holds a reader and its buffers.
    pub(super) fn detached(self) -> Result<Input<'static>> {
        Ok(Input {
            form: self.form,
            notes: self.notes.clone(),
            seconds: self.seconds,
            options: self.options.clone(),
            is_tested: self.is_tested,
            content: Content::Grid(self.into_grid()?),
        })
    }

    pub(super) fn note(&mut self, note: Hint) {
        self.notes.push(note);
    }

    /// The form that it was read from.
    pub fn form(&self) -> Form {
        self.form
    }

    /// What the reader skipped or assumed, for the user to see.
    pub fn notes(&self) -> &[Hint] {
        &self.notes
    }

    /// The third number of the size line, with [`Alphabet::Bombs`].
    #[doc(hidden)]
    pub fn seconds(&self) -> Option<u64> {
        self.seconds
    }

    /// Whether its cells are characters or numbers.
    pub fn kind(&self) -> Kind {
        match &self.content {
            Content::Grid(grid) => grid.kind(),
            Content::Pattern(pattern) if pattern.has_states() => Kind::Unsigned,
            _ => Kind::Characters,
        }
    }

    /// Whether it has a third axis.
    pub fn is_volume(&self) -> bool {
        match &self.content {
            Content::Grid(grid) => grid.is_volume(),
            _ => false,
        }
    }

    /// Whether any cell is this character. It reads all of a text that could have streamed.
    pub(super) fn holds(&mut self, character: u8) -> Result<bool> {
        if let Content::Rows(_) = self.content {
            let nothing = Content::Grid(AnyGrid::of(Kind::Characters, Grid::<u8>::default()));
            if let Content::Rows(reader) = std::mem::replace(&mut self.content, nothing) {
                self.content = Content::Grid(AnyGrid::of(Kind::Characters, reader.into_grid()?));
            }
        }
        Ok(matches!(&self.content, Content::Grid(grid) if grid.bits(&[character.into()]).any()))
    }

    pub(super) fn is_tested(&self) -> bool {
        self.is_tested
    }

    /// An empty cell and a mark, for a grid of numbers, a pattern, or an alphabet of two characters.
    #[doc(hidden)]
    pub fn states(&self) -> TwoStates {
        match (self.kind(), self.options.alphabet) {
            (Kind::Characters, Alphabet::Marks) => TwoStates::characters_of(*b".#"),
            (Kind::Characters, Alphabet::Bits) => TwoStates::characters_of(*b"01"),
            (Kind::Characters, _) => TwoStates::PATTERN,
            (_, _) => TwoStates {
                is_side_by_side: matches!(&self.content, Content::Grid(grid) if grid.meaning.is_side_by_side),
                ..TwoStates::numbers(Kind::Unsigned, [0, 1])
            },
        }
    }

    /// The reader of grid text, for taking its rows one at a time. Other forms are read whole.
    #[doc(hidden)]
    pub fn rows(&mut self) -> Option<&mut Reader<Source<'a>>> {
        match &mut self.content {
            Content::Rows(reader) => Some(reader),
            _ => None,
        }
    }

    /// The pattern, if it is in one of the forms for Life.
    #[doc(hidden)]
    pub fn pattern(&self) -> Option<&Pattern> {
        match &self.content {
            Content::Pattern(pattern) => Some(pattern),
            _ => None,
        }
    }

    /// The whole grid. A pattern gives the box around its cells.
    ///
    /// # Errors
    /// If reading fails, a later row is faulty, or there are too many cells.
    pub fn into_grid(self) -> Result<AnyGrid<'static>> {
        let states = self.states();
        match self.content {
            Content::Rows(reader) => {
                Ok(AnyGrid::of(Kind::Characters, reader.into_grid()?).with_digits_as_integers(true))
            }
            Content::Grid(grid) => Ok(grid),
            Content::Pattern(pattern) if pattern.has_states() => pattern.cropped(),
            Content::Pattern(pattern) => Ok(states.grid(&pattern.cropped_bits()?)),
        }
    }

    /// The cells that are not empty, for a grid that [`Input::states`] describes.
    ///
    /// # Errors
    /// As [`Input::into_grid`].
    #[doc(hidden)]
    pub fn into_bits(self) -> Result<BitGrid> {
        let TwoStates { on, .. } = self.states();
        match self.content {
            Content::Rows(reader) => reader.into_bits(on as u8),
            Content::Pattern(pattern) => pattern.cropped_bits(),
            _ => Ok(BitGrid::where_nonzero(self.into_grid()?.integers()?.marks(None).view())),
        }
    }

    /// Makes the grid or pattern ready to run. A pattern keeps its rule, bounds and place, unless
    /// `options` overrides them.
    ///
    /// # Errors
    /// As [`Input::into_grid`] and [`life::Options::start`].
    pub fn start(mut self, options: &life::Options) -> Result<Automaton> {
        let options = &options.clone().max_cells(self.options.max_cells);
        let rule = options.chosen_rule(self.pattern())?;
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
            Content::Rows(reader)
                if states == 2 && options.fixed.is_empty() && characters.is_none() =>
            {
                let mark = options.mark.map(|mark| mark as u8);
                super::life::read_text(reader, mark, options.max_cells)?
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

fn not_a_digit(cell: u8) -> (String, Hint) {
    let cause = format!("{} is not a digit, so it cannot be tested", describe_character(&[cell]));
    (cause, hint!["leave out ", Setting::named("where"), ", which is for numbers"])
}

fn not_a_board(what: &str) -> Error {
    Error::advised(format!("this is {what}, not a board"), "give rows of `o`, `x` and `.`")
}
