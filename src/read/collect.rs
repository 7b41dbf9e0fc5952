//! Gathers cells that arrive as words, and decides whether they are characters or numbers.

use super::alphabet::{Alphabet, describe_character};
use super::loaded::Loaded;
use super::number::Number;
use super::{Options, Test};
use crate::error::{counted, refuse, shortened};
use crate::grid::{Cell, each_width, give_a_test, narrowest, or_shifted};
use crate::{AnyGrid, BitGrid, Cells, Error, Kind, Position, Result, Value, alloc};

/// Numbers wait in a batch of this many, so that their width is chosen once for all of them.
const BATCH: usize = 1 << 10;

/// Puts a fault at the cell that is being added.
pub trait Place: Fn(Error) -> Error {}
impl<F: Fn(Error) -> Error> Place for F {}

pub struct Collector {
    /// The cells, for as long as each has been one character.
    characters: Option<Vec<u8>>,
    /// A bit for each character seen, and where it first stood.
    seen: u128,
    places: Vec<(u8, Position)>,
    /// The low 64 bits of each number that is not yet in `numbers`.
    batch: Vec<u64>,
    numbers: Cells<'static>,
    kind: Kind,
    least: Value,
    most: Value,
    /// The cells, from the first fraction on.
    fractions: Option<Vec<f64>>,
    /// A bit for each cell in reading order, as far as the last missing one.
    missing: Vec<u64>,
    /// The numbers that stand for missing cells.
    no_data: Vec<Number>,
    test: Option<Test>,
}

impl Collector {
    pub fn new(options: &Options) -> Collector {
        Collector {
            characters: Some(Vec::new()),
            seen: 0,
            places: Vec::new(),
            batch: Vec::new(),
            numbers: Vec::<u8>::new().into(),
            kind: Kind::Unsigned,
            least: 0,
            most: 0,
            fractions: None,
            missing: Vec::new(),
            no_data: options.missing.clone().map_or(Vec::new(), |values| values.0),
            test: options.test,
        }
    }

    pub fn len(&self) -> usize {
        match (&self.characters, &self.fractions) {
            (Some(characters), _) => characters.len(),
            (_, Some(fractions)) => fractions.len(),
            _ => self.numbers.len() + self.batch.len(),
        }
    }

    /// Adds a plain run of digits to a grid of numbers, which is most of the work on a large
    /// table. It leaves any other word to [`Collector::push_word`].
    #[inline(always)]
    pub fn try_push_digits(&mut self, word: &[u8]) -> bool {
        let holds_integers = self.characters.is_none() && self.fractions.is_none();
        let is_plain = holds_integers
            && self.test.is_none()
            && self.no_data.is_empty()
            && self.batch.len() < BATCH;
        let fits = |&value: &u64| is_plain && Value::from(value) <= self.most;
        let Some(value) = Number::of_digits(word).filter(fits) else { return false };
        self.batch.push(value);
        true
    }

    /// Adds a cell that may be a character or a number. An empty word is a missing cell.
    #[inline]
    pub fn push_word(&mut self, word: &[u8], place: impl Place) -> Result<()> {
        if let (&[cell @ b' '..=b'~'], Some(characters)) = (word, &mut self.characters) {
            alloc::push(characters, cell);
            if self.seen >> cell & 1 == 0
                && let Some(first) = place(Error::invalid("")).position()
            {
                self.seen |= 1 << cell;
                self.places.push((cell, first.clone()));
            }
            return Ok(());
        }
        match Number::parse(word) {
            Some(number) => self.push_number(number, place),
            None if word.is_empty() => self.push_missing(),
            None if matches!(word, [b' '..=b'~']) => {
                Err(place(Error::advised(among_numbers(word[0]), ONE_KIND)))
            }
            None => Err(place(not_a_cell(word))),
        }
    }

    #[inline]
    pub fn push_number(&mut self, number: Number, place: impl Place) -> Result<()> {
        let value = match (self.test, number) {
            _ if number.is_missing() => return self.push_missing(),
            _ if self.no_data.contains(&number) => return self.push_missing(),
            (Some(test), _) => test.holds(number).into(),
            (None, Number::Integer(value)) if number.is_storable() => value,
            (None, Number::Real(real)) => return self.push_fraction(real),
            (None, _) => {
                let cause = format!("{:e} is too large to be an exact integer", number.as_real());
                return Err(place(Error::advised(cause, give_a_test())));
            }
        };
        self.push_value(value)
    }

    /// Adds a missing cell, which fits among characters and numbers alike.
    pub fn push_missing(&mut self) -> Result<()> {
        self.set_missing(self.len());
        let Some(characters) = &mut self.characters else { return self.push_value(0) };
        alloc::push(characters, b'0');
        Ok(())
    }

    /// Makes the cell at this place in reading order a missing one.
    pub fn set_missing(&mut self, at: usize) {
        let words = self.missing.len().max(at / 64 + 1);
        alloc::resize(&mut self.missing, words, 0);
        self.missing[at / 64] |= 1 << (at % 64);
    }

    fn push_fraction(&mut self, fraction: f64) -> Result<()> {
        let fractions = match self.fractions.take() {
            Some(fractions) => fractions,
            None => self.take_as_fractions()?,
        };
        alloc::push(self.fractions.insert(fractions), fraction);
        Ok(())
    }

    #[cold]
    fn take_as_fractions(&mut self) -> Result<Vec<f64>> {
        if self.characters.is_some() {
            self.turn_digits_into_numbers()?;
        }
        self.store_batch()?;
        let numbers = std::mem::replace(&mut self.numbers, Cells::zeroed(0, 1));
        Ok(each_width!(&numbers, cells => {
            alloc::collect(cells.iter().map(|&cell| self.kind.value(cell) as f64))
        }))
    }

    /// Adds a number without putting it through the test.
    #[inline(always)]
    fn push_value(&mut self, value: Value) -> Result<()> {
        if let Some(fractions) = &mut self.fractions {
            alloc::push(fractions, value as f64);
            return Ok(());
        }
        if self.characters.is_some() {
            self.turn_digits_into_numbers()?;
        }
        self.least = self.least.min(value);
        self.most = self.most.max(value);
        self.batch.push(value as u64);
        if self.batch.len() < BATCH { Ok(()) } else { self.store_batch() }
    }

    #[cold]
    fn turn_digits_into_numbers(&mut self) -> Result<()> {
        if let Some((cell, place)) = self.places.iter().find(|place| !place.0.is_ascii_digit()) {
            return Err(place.error(among_numbers(*cell), ONE_KIND));
        }
        let mut cells = self.characters.take().unwrap_or_default();
        for (at, cell) in cells.iter_mut().enumerate() {
            let digit = *cell - b'0';
            let number = Number::Integer(digit.into());
            if self.no_data.contains(&number) {
                self.set_missing(at);
            }
            *cell = self.test.map_or(digit, |test| test.holds(number).into());
        }
        self.numbers = cells.into();
        self.most = 9;
        Ok(())
    }

    fn store_batch(&mut self) -> Result<()> {
        let (kind, bytes) = narrowest(self.least, self.most).ok_or_else(|| {
            let cause = format!("64 bits cannot hold both {} and {}", self.least, self.most);
            Error::advised(cause, give_a_test())
        })?;
        if bytes > self.numbers.width() {
            self.numbers = self.numbers.widened(self.kind, bytes);
        }
        self.kind = kind;
        fn append<T: Cell>(cells: &mut Vec<T>, values: &[u64]) {
            alloc::extend(cells, values.iter().map(|&value| T::low_bits(value)));
        }
        each_width!(&mut self.numbers, cells => append(cells.to_mut(), &self.batch));
        self.batch.clear();
        Ok(())
    }

    pub fn finish(mut self, rows: usize, cols: usize) -> Result<Loaded> {
        if rows == 0 || cols == 0 {
            return refuse("the grid is empty", "give at least one cell");
        }
        self.store_batch()?;
        let missing = (!self.missing.is_empty()).then(|| in_rows(&self.missing, rows, cols));
        let mut grid = match (self.fractions, self.characters) {
            (Some(floats), _) => {
                AnyGrid::new(rows, cols, Kind::Float, bytemuck::cast_vec::<f64, u64>(floats))?
            }
            (_, Some(cells)) => AnyGrid::new(rows, cols, Kind::Characters, cells)?,
            _ => AnyGrid::new(rows, cols, self.kind, self.numbers)?,
        };
        if let Some(missing) = missing {
            grid = grid.with_missing(missing)?;
        }
        Ok(Loaded { places: self.places, ..grid.into() })
    }
}

/// The grid of these bits, which are in reading order and may stop early.
fn in_rows(bits: &[u64], rows: usize, cols: usize) -> BitGrid {
    let mut grid = BitGrid::new(rows, cols);
    for row in 0..rows {
        let start = row * cols;
        let rest = bits.get(start / 64..).unwrap_or_default();
        or_shifted(&mut grid.row_mut(row), rest, -((start % 64) as i64));
    }
    grid.clear_padding();
    grid
}

pub const SAME_WIDTH: &str = "give every row the same number of cells";

pub fn ragged(found: usize, expected: usize) -> Error {
    let cause = format!("this row has {}, where {expected} should be", counted(found, "cell"));
    Error::advised(cause, SAME_WIDTH)
}

const ONE_KIND: &str = "make every cell a number, or every cell one character";

fn among_numbers(cell: u8) -> String {
    format!("{} stands in a grid of numbers", describe_character(&[cell]))
}

/// The fault of a word that is neither a character nor a number.
pub fn not_a_cell(word: &[u8]) -> Error {
    let is_one_character = str::from_utf8(word).is_ok_and(|word| word.chars().count() == 1);
    let is_full_width =
        str::from_utf8(word).is_ok_and(|word| word.starts_with(|c| ('！'..='～').contains(&c)));
    match word {
        b"" => {
            Error::advised("this cell is empty, unlike those of the first rows", "write `.` in it")
        }
        b"..." | b".." | b"\xe2\x80\xa6" => Error::advised(
            "the array is elided, so cells are missing",
            "save it with `numpy.save`, or print all of it with `tolist()`",
        ),
        _ if is_one_character || word.len() == 1 || is_full_width => Alphabet::Any.refusal(word),
        _ => Error::advised(format!("`{}` is not a cell", shortened(word)), ONE_KIND),
    }
}
