//! A grid as it comes from a file or from Python: of characters, integers or floats.

use super::{BitGrid, Cell, Cells, Frame, Grid, GridView, Kind, Value, ValueSet};
use super::{each_width, narrowest, owned_mut};
use crate::cpu::{self, vectorised};
use crate::{Error, Result};
use rustc_hash::FxHashSet;
use std::iter::zip;
use std::sync::{Arc, OnceLock};

/// What a grid knows beside its values. It is cheap to clone, so a result shares its input's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meaning {
    /// It has at least one cell on, so a grid without missing cells pays nothing for them.
    /// Floats do not use it, since their missing cells are NaN.
    pub missing: Option<Arc<BitGrid>>,
    pub frame: Frame,
    /// Whether its numbers are digits that came with no separators, and so are printed with none.
    pub is_side_by_side: bool,
    /// Whether the characters are those of a Moving AI map, which has walls of its own.
    pub is_map: bool,
}

/// A grid of characters, integers or floats, owned or borrowed.
///
/// Every operation takes one. An empty cell is 0 among numbers, and `.` among characters.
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
    pub(super) kind: Kind,
    pub(super) cells: Cells<'a>,
    pub(crate) meaning: Meaning,
    /// The floats that are NaN. Finding them takes a pass, so it waits until they are asked for.
    pub(super) nan: OnceLock<Option<Arc<BitGrid>>>,
}

/// Grids are equal if they have the same shape, kind, width of cell and bits. Their georeferences,
/// and which empty cells are missing, do not count.
impl PartialEq for AnyGrid<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.rows, self.cols, self.kind) == (other.rows, other.cols, other.kind)
            && self.meaning.frame.stack == other.meaning.frame.stack
            && self.cells == other.cells
    }
}

impl Eq for AnyGrid<'_> {}

impl<'a> AnyGrid<'a> {
    /// A grid of these cells, in reading order.
    ///
    /// # Errors
    /// If there are not `rows × cols` of them, if characters are wider than a byte, or if floats
    /// are narrower than 32 bits.
    pub fn new(rows: usize, cols: usize, kind: Kind, cells: impl Into<Cells<'a>>) -> Result<Self> {
        let cells = cells.into();
        super::check_shape(rows, cols, cells.len())?;
        if kind == Kind::Characters && cells.width() > 1 {
            return Err(Error::invalid("a character is a single byte"));
        }
        if kind == Kind::Float && cells.width() < 4 {
            return Err(Error::invalid("a float has 32 or 64 bits"));
        }
        Ok(AnyGrid { rows, cols, kind, cells, meaning: Meaning::default(), nan: OnceLock::new() })
    }

    /// A grid whose cells stand for values of this kind.
    ///
    /// # Panics
    /// If the kind does not suit their width.
    pub fn of<T: Cell>(kind: Kind, grid: Grid<T>) -> AnyGrid<'static> {
        AnyGrid::new(grid.rows, grid.cols, kind, grid.cells).expect("the kind suits the width")
    }

    /// As [`AnyGrid::of`], borrowing the cells.
    #[cfg(any(feature = "draw", test))]
    pub(crate) fn view<T: Cell>(kind: Kind, grid: &'a Grid<T>) -> AnyGrid<'a> {
        AnyGrid::new(grid.rows, grid.cols, kind, grid.cells()).expect("the kind suits the width")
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
        let AnyGrid { rows, cols, kind, meaning, nan, .. } = self;
        AnyGrid { rows, cols, kind, cells, meaning, nan }
    }

    /// The same grid, borrowed.
    pub fn borrowed(&self) -> AnyGrid<'_> {
        let cells = each_width!(&self.cells, cells => cells[..].into());
        AnyGrid { cells, meaning: self.meaning.clone(), nan: self.nan.clone(), ..*self }
    }

    /// Sees this grid's cells, or as many others, in its shape.
    pub(crate) fn shaped<'c, T>(&self, cells: &'c [T]) -> GridView<'c, T> {
        GridView { rows: self.rows, cols: self.cols, cells }
    }

    /// The value of a cell. A float loses its fraction.
    ///
    /// # Panics
    /// If the cell is outside the grid.
    pub fn value(&self, row: usize, col: usize) -> Value {
        if self.kind == Kind::Float {
            return self.float(row, col) as Value;
        }
        each_width!(&self.cells, cells => self.kind.value(self.shaped(cells).row(row)[col]))
    }

    /// The value of a cell as a float. It panics as [`AnyGrid::value`] does.
    pub fn float(&self, row: usize, col: usize) -> f64 {
        each_width!(&self.cells, cells => self.kind.float(self.shaped(cells).row(row)[col]))
    }

    /// The least and the greatest finite value as floats, or zeros if there is none.
    pub fn float_range(&self) -> (f64, f64) {
        let mut range = (f64::INFINITY, f64::NEG_INFINITY);
        each_width!(&self.cells, cells => for &cell in cells.iter() {
            let value = self.kind.float(cell);
            if value.is_finite() {
                range = (range.0.min(value), range.1.max(value));
            }
        });
        if range.0 <= range.1 { range } else { (0.0, 0.0) }
    }

    /// The least value and the greatest, or zeros if there are no cells. Floats are rounded outwards.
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
        if self.kind == Kind::Float {
            let (least, most) = self.float_range();
            return (least.floor() as Value, most.ceil() as Value);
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
        if self.kind == Kind::Characters { b'.'.into() } else { 0 }
    }

    /// The cells that have no value, if there are any. Each of them reads as empty, or as NaN.
    pub fn missing(&self) -> Option<&BitGrid> {
        self.shared_missing().map(Arc::as_ref)
    }

    /// Whether this cell has no value.
    #[inline]
    pub fn is_missing(&self, row: usize, col: usize) -> bool {
        self.missing().is_some_and(|missing| missing.get(row, col))
    }

    pub(crate) fn shared_missing(&self) -> Option<&Arc<BitGrid>> {
        if self.kind != Kind::Float {
            return self.meaning.missing.as_ref();
        }
        let find = || each_width!(&self.cells, cells => find_nan(cells, self.rows, self.cols));
        self.nan.get_or_init(|| find().map(Arc::new)).as_ref()
    }

    /// 1 for each cell that has one of these values, or by default for each that is not empty.
    /// A missing cell is never marked. Floats must first become [integers](AnyGrid::integers).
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
        fn set<T: Cell>(bits: &mut BitGrid, grid: GridView<'_, T>, listed: &ValueSet<T>) {
            vectorised!(cpu::level(), simd => for row in 0..bits.rows_with_cells() {
                listed.row_bits(simd, grid, row, 0, &mut bits.row_mut(row));
            });
        }
        let mut bits = BitGrid::new(self.rows, self.cols);
        if !values.is_empty() {
            each_width!(&self.cells, cells => set(&mut bits, self.shaped(cells), &self.kind.set(values)));
        }
        if let Some(missing) = self.missing() {
            bits.remove(missing);
        }
        bits
    }

    /// Whether its cells' type has this value.
    pub(crate) fn can_hold(&self, value: Value) -> bool {
        fn holds<T: Cell>(_: &[T], kind: Kind, value: Value) -> bool {
            kind.cell::<T>(value).is_some()
        }
        each_width!(&self.cells, cells => holds(cells, self.kind, value))
    }

    /// A value that no cell has, and that the cells' type can hold if any such is left.
    pub(crate) fn unused_value(&self) -> Value {
        let (least, most) = self.range();
        if let Some(value) = [most + 1, least - 1].into_iter().find(|&value| self.can_hold(value)) {
            return value;
        }
        let held: FxHashSet<Value> = each_width!(&self.cells, cells => cells.iter().map(|&cell| self.kind.value(cell)).collect());
        (least..most).find(|value| !held.contains(value)).unwrap_or(most + 1)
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

/// The floats that are NaN, if there are any.
fn find_nan<T: Cell>(cells: &[T], rows: usize, cols: usize) -> Option<BitGrid> {
    let level = cpu::level();
    let mut found: Option<BitGrid> = None;
    for (row, cells) in cells.chunks(cols.max(1)).enumerate() {
        vectorised!(level, simd => {
            let is_nan = |&cell: &T| Kind::Float.float(cell).is_nan();
            // Without an early exit, the search vectorises.
            if cells.iter().fold(false, |any, cell| any | is_nan(cell)) {
                let mut words = found.get_or_insert_with(|| BitGrid::new(rows, cols)).row_mut(row);
                for (word, chunk) in zip(words.chunks_mut(1), cells.chunks(64)) {
                    let mut flags = [0; 64];
                    for (flag, cell) in zip(&mut flags, chunk) {
                        *flag = is_nan(cell).into();
                    }
                    cpu::pack(simd, &flags, 1, true, word);
                }
            }
        });
    }
    found
}
