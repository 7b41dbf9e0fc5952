//! Looking cells up in a list of values, in a time that does not grow with the list.

use super::{Cell, GridView};
use crate::cpu;
use fearless_simd::Simd;
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;

/// A map from the bits of a cell to a `V`, with one `V` for all the cells that are not listed.
#[derive(Clone, Debug)]
pub(crate) enum Lookup<V> {
    /// Indexed by the cell. The last entry is for every cell from there on.
    Table(Vec<V>),
    /// For keys so large that a table would be mostly unused.
    Hashed(FxHashMap<u64, V>, V),
}

impl<V: Copy> Lookup<V> {
    /// Of two pairs with one key, the later wins.
    pub fn new(pairs: &[(u64, V)], unlisted: V) -> Lookup<V> {
        let largest = pairs.iter().map(|&(key, _)| key).max().unwrap_or(0);
        if largest >= (64 * pairs.len() as u64).max(1 << 16) {
            return Lookup::Hashed(pairs.iter().copied().collect(), unlisted);
        }
        let mut table = vec![unlisted; largest as usize + 2];
        for &(key, value) in pairs {
            table[key as usize] = value;
        }
        Lookup::Table(table)
    }

    #[inline(always)]
    pub fn get(&self, cell: u64) -> V {
        match self {
            Lookup::Table(table) => table[cell.min(table.len() as u64 - 1) as usize],
            Lookup::Hashed(map, unlisted) => map.get(&cell).copied().unwrap_or(*unlisted),
        }
    }
}

/// A set of the values that cells may have.
#[derive(Clone, Debug)]
pub(crate) enum ValueSet<T> {
    /// So few that comparing a vector of cells with each beats looking each cell up.
    Few(Vec<T>),
    Many(Lookup<bool>),
}

impl<T: Cell> ValueSet<T> {
    pub fn new(values: &[T]) -> ValueSet<T> {
        const FEW: usize = 4;
        if values.len() <= FEW {
            return ValueSet::Few(values.to_vec());
        }
        let pairs = Vec::from_iter(values.iter().map(|&value| (value.into(), true)));
        ValueSet::Many(Lookup::new(&pairs, false))
    }

    #[inline(always)]
    pub fn contains(&self, cell: T) -> bool {
        match self {
            // Without an early exit, no branch depends on the cell.
            ValueSet::Few(values) => values.iter().fold(false, |any, &it| any | (it == cell)),
            ValueSet::Many(lookup) => lookup.get(cell.into()),
        }
    }

    /// Sets a bit for each cell of a row that is in the set, or with a `flip` of all ones that is not.
    #[inline(always)]
    pub fn row_bits<S: Simd>(
        &self,
        simd: S,
        grid: GridView<'_, T>,
        row: usize,
        flip: u64,
        words: &mut [u64],
    ) {
        let cols = grid.cols();
        // The last vector reads on into the next row, which is quicker than padding it.
        let cells = &grid.cells()[row * cols..];
        for (index, word) in words.iter_mut().enumerate() {
            let (cells, len) = (&cells[64 * index..], (cols - 64 * index).min(64));
            cpu::prefetch(cells.as_ptr().wrapping_add(cols).cast());
            *word = (self.bits(simd, cells, len) ^ flip) & (!0 >> (64 - len));
        }
    }

    /// For the first `len` cells, bit `i` says whether `cells[i]` is in the set. Later bits mean nothing.
    #[inline(always)]
    fn bits<S: Simd>(&self, simd: S, cells: &[T], len: usize) -> u64 {
        match self {
            ValueSet::Few(values) if values.len() == 1 => T::equal(simd, cells, &[values[0]; 64]),
            ValueSet::Few(values) => {
                let mut bits = 0;
                for &value in values {
                    bits |= T::equal(simd, cells, &[value; 64]);
                }
                bits
            }
            ValueSet::Many(lookup) => looked_up(lookup, &cells[..len]),
        }
    }
}

/// It uses no vectors, so one copy serves every level.
#[inline(never)]
fn looked_up<T: Cell>(lookup: &Lookup<bool>, cells: &[T]) -> u64 {
    cells.iter().rfold(0, |bits, &cell| bits << 1 | u64::from(lookup.get(cell.into())))
}

/// The first of `values` that is also among `others`.
pub(crate) fn first_shared<T: Copy + Eq + Hash>(values: &[T], others: &[T]) -> Option<T> {
    if values.is_empty() || others.is_empty() {
        return None;
    }
    let others = FxHashSet::from_iter(others);
    values.iter().copied().find(|value| others.contains(value))
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, grids, on_every_backend};
    use crate::{AnyGrid, Kind, Value, groups};
    use proptest::collection::vec;
    use proptest::sample::select;

    #[test]
    fn a_list_of_any_length_matches_a_search() {
        let cells = grids(&[0, 1, 2, 3, 5, 8, 13, 21]);
        // These give a table, negative keys and large ones.
        let scales = select(vec![1, -1, 1 << 20]);
        check((cells, vec(0..30i32, 0..20), scales), |(grid, listed, scale)| {
            let values = Vec::from_iter(listed.iter().map(|&it| Value::from(it * scale)));
            let any = AnyGrid::of(Kind::Signed, grid.map(|&it| (i32::from(it) * scale) as u32));
            let expected = grid.map(|&cell| u8::from(listed.contains(&cell.into())));
            on_every_backend(|| {
                assert_eq!(any.marks(Some(&values)), expected);
                assert_eq!(any.bits(&values).to_grid(0, 1), expected);
                let labels = groups::Query::new().of(values.clone()).label(&any).unwrap().labels();
                assert_eq!(labels.map(|&label| u8::from(label > 0)), expected);
            });
        });
    }
}
