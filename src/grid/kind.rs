//! What the bits of a cell stand for.

use super::{Cell, Cells, ValueSet, each_width};
use crate::Hint;
use std::iter::zip;

/// The value of a cell: a number, or the code of a character.
pub type Value = i128;

/// What the cells of an [`AnyGrid`](super::AnyGrid) stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Printable ASCII characters.
    Characters,
    /// Numbers from 0.
    Unsigned,
    /// Numbers in two's complement.
    Signed,
    /// The bits of an `f32` or an `f64`. NaN is a missing cell.
    Float,
}

impl Kind {
    /// What a cell with these bits stands for. A float is left as its bits.
    #[inline(always)]
    pub fn value<T: Cell>(self, cell: T) -> Value {
        let (bits, unused) = (cell.into(), 64 - 8 * size_of::<T>() as u32);
        match self {
            Kind::Signed => ((bits << unused) as i64 >> unused).into(),
            _ => bits.into(),
        }
    }

    /// The kind that the groups of such a grid have. Only whole floats form groups.
    pub(crate) fn of_groups(self) -> Kind {
        if self == Kind::Float { Kind::Signed } else { self }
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

    /// What a cell with these bits stands for, as a float. Large integers are rounded.
    #[inline(always)]
    pub fn float<T: Cell>(self, cell: T) -> f64 {
        match self {
            Kind::Float if size_of::<T>() == 4 => f32::from_bits(cell.into() as u32).into(),
            Kind::Float => f64::from_bits(cell.into()),
            Kind::Signed => self.value(cell) as i64 as f64,
            _ => cell.into() as f64,
        }
    }

    /// Added to a character's code, this gives a value that no cell has. It stands for a character
    /// that an option names among numbers.
    pub const NO_CELL: Value = 1 << 100;

    /// A value as a user writes it.
    pub fn show(self, value: Value) -> String {
        match (self, value) {
            (Kind::Characters, 0..=255) | (_, Kind::NO_CELL..) => char::from(value as u8).into(),
            _ => value.to_string(),
        }
    }
}

impl Cells<'_> {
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

/// The narrowest cells for all values from `least` to `most`: their kind, and their bytes.
pub(crate) fn narrowest(least: Value, most: Value) -> Option<(Kind, usize)> {
    let kind = if least < 0 { Kind::Signed } else { Kind::Unsigned };
    let fits = |&bytes: &usize| {
        let limit = 1 << (8 * bytes - usize::from(least < 0));
        -limit <= least && most < limit
    };
    [1, 2, 4, 8].into_iter().find(fits).map(|bytes| (kind, bytes))
}
