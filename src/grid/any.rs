//! A grid as it comes from a file or from Python: of characters, or of integers of any width.

use super::{BitGrid, Grid, GridView, Meaning, ValueSet};
use crate::cpu::{self, vectorised};
use crate::grid::Cell;
use crate::{Error, Hint, Result, alloc};
use std::borrow::Cow;
use std::iter::zip;

/// The value of a cell: a number, or the code of a character.
pub type Value = i128;

/// What the cells of an [`AnyGrid`] stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Printable ASCII characters.
    Characters,
    /// Numbers from 0.
    Unsigned,
    /// Numbers in two's complement.
    Signed,
}

impl Kind {
    /// What a cell with these bits stands for.
    #[inline(always)]
    pub fn value<T: Cell>(self, cell: T) -> Value {
        let (bits, unused) = (cell.into(), 64 - 8 * size_of::<T>() as u32);
        match self {
            Kind::Signed => ((bits << unused) as i64 >> unused).into(),
            _ => bits.into(),
        }
    }

    /// The bits that stand for a value, if a `T` can hold it.
    pub(crate) fn cell<T: Cell>(self, value: Value) -> Option<T> {
        Some(T::low_bits(value as u64)).filter(|&cell| self.value(cell) == value)
    }

    pub(crate) fn cells<T: Cell>(self, values: &[Value]) -> Vec<T> {
        values.iter().filter_map(|&value| self.cell(value)).collect()
    }

    /// Those of the values that a `T` can hold.
    pub(crate) fn set<T: Cell>(self, values: &[Value]) -> ValueSet<T> {
        ValueSet::new(&self.cells(values))
    }

    /// The note for an option none of whose `values` is in the grid. `role` is what they would be.
    pub(crate) fn note_on_absent(self, values: &[Value], role: &str) -> Hint {
        const SHOWN: usize = 5;
        let names = Vec::from_iter(values.iter().take(SHOWN).map(|&value| self.show(value)));
        let more = if values.len() > SHOWN { " or another of those listed" } else { "" };
        format!("no cell is `{}`{more}, which would be {role}", names.join("` or `")).into()
    }

    /// A value as a user writes it.
    pub fn show(self, value: Value) -> String {
        match (self, value) {
            (Kind::Characters, 0..=255) => char::from(value as u8).into(),
            (Kind::Characters, 256..) => (value - 256).to_string(),
            _ => value.to_string(),
        }
    }

    /// The value that stands for `number` in a table of digits. A number that is no digit gets a
    /// value beyond the characters, which matches no cell, and which [`Kind::show`] shows again.
    #[doc(hidden)]
    pub fn among_digits(number: Value) -> Value {
        match number {
            ..0 => number,
            0..=9 => number + Value::from(b'0'),
            _ => number.saturating_add(256),
        }
    }
}

/// The bits of the cells of an [`AnyGrid`], in reading order.
#[derive(Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Cells<'a> {
    U8(Cow<'a, [u8]>),
    U16(Cow<'a, [u16]>),
    U32(Cow<'a, [u32]>),
    U64(Cow<'a, [u64]>),
}

/// Compiles an expression once for each width of [`Cells`].
macro_rules! each_width {
    ($cells:expr, $bound:pat => $body:expr) => {
        match $cells {
            $crate::Cells::U8($bound) => $body,
            $crate::Cells::U16($bound) => $body,
            $crate::Cells::U32($bound) => $body,
            $crate::Cells::U64($bound) => $body,
        }
    };
}
pub(crate) use each_width;

impl<T: Cell> From<Vec<T>> for Cells<'_> {
    fn from(cells: Vec<T>) -> Self {
        T::wrap(Cow::Owned(cells))
    }
}

impl<'a, T: Cell> From<&'a [T]> for Cells<'a> {
    fn from(cells: &'a [T]) -> Self {
        T::wrap(Cow::Borrowed(cells))
    }
}

impl Cells<'_> {
    /// `len` zeros of 1, 2, 4 or 8 bytes each.
    pub(crate) fn zeroed(len: usize, bytes: usize) -> Cells<'static> {
        match bytes {
            1 => alloc::zeroed::<u8>(len).into(),
            2 => alloc::zeroed::<u16>(len).into(),
            4 => alloc::zeroed::<u32>(len).into(),
            _ => alloc::zeroed::<u64>(len).into(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        each_width!(self, cells => cells.len())
    }

    /// The bytes in a cell.
    pub(crate) fn width(&self) -> usize {
        fn of<T>(_: &[T]) -> usize {
            size_of::<T>()
        }
        each_width!(self, cells => of(cells))
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        each_width!(self, cells => bytemuck::cast_slice_mut(cells.to_mut()))
    }

    /// The same values in cells of at least this many bytes.
    pub(crate) fn widened(&self, kind: Kind, bytes: usize) -> Cells<'static> {
        fn convert<T: Cell, U: Cell>(from: &[T], kind: Kind, to: &mut [U]) {
            for (to, &from) in zip(to, from) {
                *to = U::low_bits(kind.value(from) as u64);
            }
        }
        let mut wider = Cells::zeroed(self.len(), bytes.max(self.width()));
        each_width!(self, from => each_width!(&mut wider, to => convert(from, kind, to.to_mut())));
        wider
    }
}

/// As `Cow::to_mut`, with memory that may be refused.
pub(crate) fn owned_mut<'c, T: Clone>(cells: &'c mut Cow<'_, [T]>) -> &'c mut Vec<T> {
    if let Cow::Borrowed(borrowed) = cells {
        *cells = Cow::Owned(alloc::copy(borrowed));
    }
    cells.to_mut()
}

/// The narrowest cells for all values from `least` to `most`: their kind, and their bytes.
pub(crate) fn narrowest(least: Value, most: Value) -> Option<(Kind, usize)> {
    let kind = if least < 0 { Kind::Signed } else { Kind::Unsigned };
    let fits = |&bytes: &usize| {
        let limit = 1 << (8 * bytes - usize::from(least < 0));
        -limit <= least && most < limit
    };
    [1, 2, 4, 8].into_iter().find(fits).map(|bytes| (kind, bytes))
}

/// A grid of characters or of integers, owned or borrowed.
///
/// `count`, `life`, `groups`, `distance` and `fall` each take one, and agree on what is empty: 0 among numbers, `0` in a table of digits
/// and in a grid of only `0` and `1`, and otherwise `.`.
///
/// ```
/// use masume::{AnyGrid, Kind};
///
/// let grid = AnyGrid::new(1, 3, Kind::Signed, vec![0u8, 255, 7])?;
/// assert_eq!((grid.value(0, 1), grid.empty()), (-1, 0));
/// assert_eq!(grid.marks(Some(&[-1])).cells(), [0, 1, 0]);
/// # Ok::<(), masume::Error>(())
/// ```
#[derive(Debug)]
pub struct AnyGrid<'a> {
    rows: usize,
    cols: usize,
    kind: Kind,
    pub(super) cells: Cells<'a>,
    pub(crate) meaning: Meaning,
}

/// Grids are equal if their shapes and cells are. Where they lie, and which empty cells are missing, do not count.
impl PartialEq for AnyGrid<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.rows, self.cols, self.kind) == (other.rows, other.cols, other.kind)
            && self.frame().stack == other.frame().stack
            && self.cells == other.cells
    }
}

impl Eq for AnyGrid<'_> {}

impl<'a> AnyGrid<'a> {
    /// A grid of these cells, in reading order.
    ///
    /// # Errors
    /// If there are not `rows × cols` of them, or if characters are wider than a byte.
    pub fn new(rows: usize, cols: usize, kind: Kind, cells: impl Into<Cells<'a>>) -> Result<Self> {
        let cells = cells.into();
        super::check_shape(rows, cols, cells.len())?;
        if kind == Kind::Characters && cells.width() > 1 {
            return Err(Error::invalid("a character is a single byte"));
        }
        Ok(AnyGrid { rows, cols, kind, cells, meaning: Meaning::default() })
    }

    /// A grid whose cells stand for values of this kind.
    ///
    /// # Panics
    /// If characters are wider than a byte.
    pub fn of<T: Cell>(kind: Kind, grid: Grid<T>) -> AnyGrid<'static> {
        AnyGrid::new(grid.rows, grid.cols, kind, grid.cells).expect("a character is a byte")
    }

    /// As [`AnyGrid::of`], borrowing the cells.
    pub(crate) fn view<T: Cell>(kind: Kind, grid: &'a Grid<T>) -> AnyGrid<'a> {
        AnyGrid::new(grid.rows, grid.cols, kind, grid.cells()).expect("a character is a byte")
    }

    /// The number of rows. In a volume, rows are counted through all the layers.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of cells in a row.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// What its cells stand for.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub(crate) fn cells(&self) -> &Cells<'a> {
        &self.cells
    }

    /// Gives up the cells.
    pub fn into_cells(self) -> Cells<'a> {
        self.cells
    }

    /// The same grid, with a copy of any cells that it borrowed.
    pub fn into_owned(self) -> AnyGrid<'static> {
        let cells =
            each_width!(self.cells, mut cells => std::mem::take(owned_mut(&mut cells)).into());
        AnyGrid { rows: self.rows, cols: self.cols, kind: self.kind, cells, meaning: self.meaning }
    }

    /// The same grid, borrowed.
    pub fn borrowed(&self) -> AnyGrid<'_> {
        let cells = each_width!(&self.cells, cells => cells[..].into());
        AnyGrid { cells, meaning: self.meaning.clone(), ..*self }
    }

    /// Sees this grid's cells, or as many others, in its shape.
    pub(crate) fn shaped<'c, T>(&self, cells: &'c [T]) -> GridView<'c, T> {
        GridView { rows: self.rows, cols: self.cols, cells }
    }

    /// The value of a cell.
    ///
    /// # Panics
    /// If the cell is outside the grid.
    pub fn value(&self, row: usize, col: usize) -> Value {
        each_width!(&self.cells, cells => self.kind.value(self.shaped(cells).row(row)[col]))
    }

    /// The least value and the greatest, or zeros if there are no cells.
    pub fn range(&self) -> (Value, Value) {
        fn of<T: Cell>(cells: &[T], kind: Kind) -> Option<(Value, Value)> {
            // With the sign bit flipped, signed cells sort as unsigned ones do, which vectorises.
            let sign = u64::from(kind == Kind::Signed) << (8 * size_of::<T>() - 1);
            let flip = |cell: T| T::low_bits(cell.into() ^ sign);
            let keys = || cells.iter().map(|&cell| flip(cell));
            Some((
                kind.value(flip(keys().reduce(T::min)?)),
                kind.value(flip(keys().reduce(T::max)?)),
            ))
        }
        each_width!(&self.cells, cells => of(cells, self.kind)).unwrap_or_default()
    }

    /// Its cells, if they are characters.
    pub fn characters(&self) -> Option<GridView<'_, u8>> {
        match (&self.cells, self.kind) {
            (Cells::U8(cells), Kind::Characters) => Some(self.shaped(cells)),
            _ => None,
        }
    }

    /// The value of an empty cell.
    pub fn empty(&self) -> Value {
        match self.characters() {
            Some(_) if self.meaning.is_digits => b'0'.into(),
            Some(text) => empty_character(text.cells()).into(),
            None => 0,
        }
    }

    /// 1 for each cell that has one of these values, or by default for each that is not empty.
    /// A missing cell is never marked.
    pub fn marks(&self, values: Option<&[Value]>) -> Grid<u8> {
        fn mark<T: Cell>(marks: &mut [u8], cells: &[T], listed: ValueSet<T>, flip: u8) {
            match listed {
                // A pass for each value vectorises.
                ValueSet::Few(values) => {
                    for value in values {
                        for (mark, &cell) in zip(&mut *marks, cells) {
                            *mark |= u8::from(cell == value) ^ flip;
                        }
                    }
                }
                ValueSet::Many(lookup) => {
                    for (mark, &cell) in zip(marks, cells) {
                        *mark = lookup.get(cell.into()).into();
                    }
                }
            }
        }
        let mut marks = Grid::zeroed(self.rows, self.cols);
        each_width!(&self.cells, cells => match values {
            Some(values) => mark(&mut marks.cells, cells, self.kind.set(values), 0),
            None => mark(&mut marks.cells, cells, self.kind.set(&[self.empty()]), 1),
        });
        if let Some(missing) = self.missing() {
            missing.fill(&mut marks.cells, 0);
        }
        marks
    }

    /// As [`AnyGrid::marks`] for these values, with a bit for each cell.
    pub(crate) fn bits(&self, values: &[Value]) -> BitGrid {
        fn set<T: Cell>(bits: &mut BitGrid, cells: &[T], listed: &ValueSet<T>) {
            vectorised!(cpu::level(), simd => for (row, cells) in cells.chunks(bits.cols().max(1)).enumerate() {
                for (word, chunk) in zip(bits.row_mut(row).iter_mut(), cells.chunks(64)) {
                    *word = listed.bits(simd, chunk) & (!0 >> (64 - chunk.len()));
                }
            });
        }
        let mut bits = BitGrid::new(self.rows, self.cols);
        if !values.is_empty() {
            each_width!(&self.cells, cells => set(&mut bits, cells, &self.kind.set(values)));
        }
        if let Some(missing) = self.missing() {
            bits.remove(missing);
        }
        bits
    }

    /// The same grid as numbers. Among characters, a digit is its number and `.` is 0.
    ///
    /// # Errors
    /// At any other character.
    pub fn numbers(&self) -> Result<AnyGrid<'_>> {
        let Some(text) = self.characters() else { return Ok(self.borrowed()) };
        let is_foreign = |cell: &u8| !matches!(cell, b'.' | b'0'..=b'9');
        if let Some(at) = text.cells.iter().position(is_foreign) {
            let cause = format!("`{}` is not a number", char::from(text.cells[at]));
            return Err(self.frame().fault(at, self.cols, &cause, "give digits or numbers"));
        }
        let digits = alloc::collect(text.cells.iter().map(|cell| cell.saturating_sub(b'0')));
        Ok(AnyGrid::new(self.rows, self.cols, Kind::Unsigned, digits)?.like(self))
    }

    /// Whether its cells' type has this value.
    pub(crate) fn can_hold(&self, value: Value) -> bool {
        fn holds<T: Cell>(_: &[T], kind: Kind, value: Value) -> bool {
            kind.cell::<T>(value).is_some()
        }
        each_width!(&self.cells, cells => holds(cells, self.kind, value))
    }

    /// The same grid, in cells that can also hold `value`.
    pub(crate) fn with_room_for(self, value: Value) -> Result<AnyGrid<'a>> {
        if self.can_hold(value) {
            return Ok(self);
        }
        let (least, most) = self.range();
        let room =
            narrowest(least.min(value), most.max(value)).filter(|_| self.kind != Kind::Characters);
        let (kind, bytes) = room.ok_or_else(|| {
            Error::invalid(format!("{} does not fit in a cell", self.kind.show(value)))
        })?;
        Ok(AnyGrid { kind, cells: self.cells.widened(self.kind, bytes), ..self })
    }
}

/// `0` in a grid of only `0` and `1`, and otherwise `.`.
fn empty_character(cells: &[u8]) -> u8 {
    let is_binary = |chunk: &[u8]| chunk.iter().fold(true, |all, &cell| all & (cell | 1 == b'1'));
    if !cells.is_empty() && cells.chunks(4096).all(is_binary) { b'0' } else { b'.' }
}

/// The values that cells which are off and on are written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TwoStates {
    /// Whether they are characters or numbers.
    pub kind: Kind,
    /// A dead or empty cell.
    pub off: Value,
    /// A live or marked cell.
    pub on: Value,
}

impl TwoStates {
    /// `.` and `O`, as Life patterns and Bomberman boards have them.
    pub const PATTERN: TwoStates = TwoStates::characters_of(*b".O");

    pub(crate) const fn characters_of([off, on]: [u8; 2]) -> TwoStates {
        TwoStates { kind: Kind::Characters, off: off as Value, on: on as Value }
    }

    /// A cell of one of the two values for each bit.
    pub fn grid(self, bits: &BitGrid) -> AnyGrid<'static> {
        let (least, most) = (self.off.min(self.on), self.off.max(self.on));
        let (kind, bytes) = narrowest(least, most).unwrap_or((Kind::Signed, 8));
        let kind = if self.kind == Kind::Characters { self.kind } else { kind };
        if bytes == 1 {
            return AnyGrid::of(kind, bits.to_grid(self.off as u8, self.on as u8));
        }
        let value = |&bit: &u8| (if bit == 1 { self.on } else { self.off }) as u64;
        AnyGrid::of(kind, bits.to_grid(0, 1).map(value))
    }
}
