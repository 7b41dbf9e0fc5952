//! Steps where nothing is in the way, which need no search.
//!
//! Without walls the steps of a way can come in any order. So each row is measured alone, a pass down
//! and a pass up then join the rows, and two more passes join the layers.

use crate::cpu::{self, vectorised};
use crate::grid::Space;
use crate::{BitGrid, alloc};
use std::hint::select_unpredictable as select;
use std::iter::zip;

/// The distance where there is no start.
pub const FAR: i32 = 1 << 29;

/// About as many as the cache of one core holds. Tests split even tiny grids.
const CELLS_IN_A_BLOCK: usize = if cfg!(test) { 40 } else { 1 << 18 };

/// Whether every true distance is under [`FAR`].
pub fn suits(space: Space) -> bool {
    space.sides.iter().all(|&side| side < FAR as usize / 2)
}

/// For each byte, the distance from each of its bits to the nearest that is set.
static WITHIN: [[i32; 8]; 256] = {
    let mut table = [[FAR; 8]; 256];
    let mut at = 0;
    while at < 256 * 64 {
        let (byte, bit, other) = (at / 64, at / 8 % 8, at % 8);
        let distance = usize::abs_diff(bit, other) as i32;
        if byte >> other & 1 == 1 && distance < table[byte][bit] {
            table[byte][bit] = distance;
        }
        at += 1;
    }
    table
};

/// The steps from the nearest start to each cell. A step moves along at most `axes` axes at once.
pub fn steps(space: Space, starts: &BitGrid, axes: usize) -> Vec<i32> {
    let [layers, rows, cols] = space.sides;
    let wraps = space.wraps(2);
    let measure_layer = |layer: usize, cells: &mut [i32], band: usize| {
        join(
            cells,
            cols,
            band,
            space.wraps(1),
            #[inline(always)]
            |row, cells| along_row(&starts.row(layer * rows + row), wraps, cells),
            #[inline(always)]
            |to, from| lower(to, from, axes > 1, wraps),
        );
    };
    let level = cpu::level();
    let lower_layer = |to: &mut [i32], from: &[i32]| {
        let mut changed = false;
        vectorised!(level, _ => for (row, to) in to.chunks_mut(cols).enumerate() {
            for down in if axes > 1 { -1..=1 } else { 0..=0 } {
                if let Some(other) = space.edges[1].resolve(row as i64 + down, rows) {
                    let slants = axes > 1 + usize::from(down != 0);
                    changed |= lower(to, &from[other * cols..][..cols], slants, wraps);
                }
            }
        });
        changed
    };

    let mut cells = alloc::zeroed(space.cells());
    if space.is_flat() {
        measure_layer(0, &mut cells, cpu::band_rows(rows, cols));
    } else {
        let band = cpu::band_rows(layers, rows * cols);
        let measure = |layer, cells: &mut [i32]| measure_layer(layer, cells, rows);
        join(&mut cells, rows * cols, band, space.wraps(0), measure, lower_layer);
    }
    cells
}

/// Measures each slice of `len` cells alone, and lowers each to one step more than its neighbours.
/// `lower` says whether it changed a cell. Each thread takes a `band` of slices.
fn join(
    cells: &mut [i32],
    len: usize,
    band: usize,
    wraps: bool,
    measure: impl Fn(usize, &mut [i32]) + Sync,
    lower: impl Fn(&mut [i32], &[i32]) -> bool + Sync,
) {
    // The pass back goes over a block of slices while that is still in the cache.
    let (level, block) = (cpu::level(), (CELLS_IN_A_BLOCK / len).max(1));
    cpu::for_each(cells.chunks_mut(band * len), |index, cells| {
        let slices = cells.len() / len;
        vectorised!(level, _ => for first in (0..slices).step_by(block) {
            let end = slices.min(first + block);
            for at in first..end {
                let (before, own) = cells[..(at + 1) * len].split_at_mut(at * len);
                measure(index * band + at, own);
                if at > 0 {
                    lower(own, &before[(at - 1) * len..]);
                }
            }
            for at in (first + 1..end).rev() {
                let (before, own) = cells[(at - 1) * len..][..2 * len].split_at_mut(len);
                lower(before, own);
            }
        });
    });

    // What crosses into another block or band, or over the seam, goes on until it changes nothing.
    let slices = cells.len() / len;
    if slices <= band.min(block) && !wraps {
        return;
    }
    let mut lower_slice = |to: usize, from: usize| {
        let slices = cells.get_disjoint_mut([to, from].map(|at| at * len..(at + 1) * len));
        slices.is_ok_and(|[to, from]| vectorised!(level, _ => lower(to, from)))
    };
    let pairs =
        (1..if wraps { 2 * slices } else { slices }).map(|at| ((at - 1) % slices, at % slices));
    let mut changed = false;
    for (upper, at) in pairs.clone() {
        changed = (changed || at % band == 0) && lower_slice(at, upper);
    }
    for (upper, at) in pairs.rev() {
        changed = (changed || (at % band).is_multiple_of(block)) && lower_slice(upper, at);
    }
}

/// Lowers each cell to one more than the cell beside it in `from`, and with `slants` than that
/// cell's neighbours. Returns whether any changed.
#[inline(always)]
fn lower(to: &mut [i32], from: &[i32], slants: bool, wraps: bool) -> bool {
    if slants && to.len() > 1 {
        lower_with_slants(to, from, wraps)
    } else {
        lower_straight(to, from)
    }
}

#[inline(always)]
fn lower_straight(to: &mut [i32], from: &[i32]) -> bool {
    let mut gains = 0;
    for (cell, &other) in zip(to, from) {
        gains |= lower_cell(cell, other);
    }
    gains != 0
}

#[inline(always)]
fn lower_with_slants(to: &mut [i32], from: &[i32], wraps: bool) -> bool {
    let last = to.len() - 1;
    let across = |other: usize| if wraps { from[other] } else { FAR };
    let mut gains = lower_cell(&mut to[0], from[0].min(from[1]).min(across(last)));
    gains |= lower_cell(&mut to[last], from[last].min(from[last - 1]).min(across(0)));
    let nearest = zip(from, zip(&from[1..], &from[2..]));
    for (cell, (&left, (&own, &right))) in zip(&mut to[1..], nearest) {
        gains |= lower_cell(cell, left.min(own).min(right));
    }
    gains != 0
}

/// Returns how much it was lowered.
#[inline(always)]
fn lower_cell(cell: &mut i32, neighbour: i32) -> i32 {
    let before = *cell;
    *cell = before.min(neighbour.wrapping_add(1));
    before.wrapping_sub(*cell)
}

/// Writes the distance along a row from each cell to the nearest set bit, or [`FAR`].
#[inline(always)]
pub fn along_row(words: &[u64], wraps: bool, cells: &mut [i32]) {
    let cols = cells.len() as i32;
    let first_from = |from: usize| {
        let at = from + words[from..].iter().position(|&word| word != 0)?;
        Some(64 * at as i32 + words[at].trailing_zeros() as i32)
    };
    let Some(first) = first_from(0) else { return cells.fill(FAR) };
    let last = words.iter().rposition(|&word| word != 0).unwrap_or(0);
    let last = 64 * last as i32 + words[last].ilog2() as i32;
    // The columns of the nearest set bits before the current word, and after it.
    let mut before = if wraps { last - cols } else { -FAR };
    let mut after = first;
    let beyond = if wraps { first + cols } else { cols + FAR };
    for (at, (&word, cells)) in zip(words, cells.chunks_mut(64)).enumerate() {
        let base = 64 * at as i32;
        if word != 0 {
            after = first_from(at + 1).unwrap_or(beyond);
        }
        if let Some(whole) = cells.first_chunk_mut::<64>() {
            along_word(word, before - base, after - base, whole);
        } else if cells.len() % 8 == 0 {
            along_word(word, before - base, after - base, cells);
        } else {
            let mut padded = [0; 64];
            along_word(
                word,
                before - base,
                after - base,
                &mut padded[..cells.len().next_multiple_of(8)],
            );
            cells.copy_from_slice(&padded[..cells.len()]);
        }
        before = word.checked_ilog2().map_or(before, |bit| base + bit as i32);
    }
}

/// `before` and `after` are the nearest set bits outside the word, counted from its first.
/// The number of `cells` is a multiple of 8.
#[inline(always)]
fn along_word(word: u64, before: i32, after: i32, cells: &mut [i32]) {
    if word == u64::MAX {
        return cells.fill(0);
    }
    let nearest = |col: i32, before: i32, after: i32| (col - before).min(after - col);
    if word == 0 {
        for (col, cell) in zip(0.., cells) {
            *cell = nearest(col, before, after);
        }
        return;
    }
    for (part, cells) in cells.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let first = 8 * part as i32;
        let (lower, higher) = (word & ((1 << first) - 1), word >> first >> 8);
        let before = select(lower == 0, before - first, 63 - first - lower.leading_zeros() as i32);
        let after = select(higher == 0, after - first, 8 + higher.trailing_zeros() as i32);
        let within = WITHIN[(word >> first) as u8 as usize];
        for col in 0..8 {
            cells[col] = within[col].min(nearest(col as i32, before, after));
        }
    }
}
