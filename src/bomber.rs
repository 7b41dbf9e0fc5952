//! HackerRank's Bomberman game, for any number of seconds.
//!
//! ```
//! use masume::{BitGrid, Edge, Grid, bomber};
//!
//! let board = Grid::new(3, 4, b".O..O.O.....".to_vec())?;
//! let bombs = BitGrid::where_equal(board.view(), b'O');
//! let later = bomber::after(&bombs, 1_000_000_001, 1, Edge::Bounded);
//! assert_eq!(later.to_grid(b'.', b'O').to_string(), "OO..\nO.O.\n....\n");
//! # Ok::<(), masume::Error>(())
//! ```

use crate::cpu::{self, vectorised};
use crate::grid::{Lanes, or_shifted};
use crate::{BitGrid, Edge, alloc};

/// The bombs on the board after `seconds`. A blast clears its own cell and `reach` cells in each
/// of the four directions. The original game has a reach of 1.
///
/// At each even second the empty cells get bombs, and at each odd second from 3 on the older bombs
/// go off. A blast is symmetric, so second 7 always equals second 3, although second 5 need not
/// equal second 1. Two detonations therefore answer any `seconds`.
///
/// # Complexity
/// O(cells / 64 × log `reach`).
pub fn after(bombs: &BitGrid, seconds: u64, reach: u64, edge: Edge) -> BitGrid {
    let survivors = |bombs: &BitGrid| {
        let mut cleared = blast(bombs, reach, edge);
        cleared.invert();
        cleared
    };
    match (seconds, seconds % 4) {
        (0 | 1, _) => bombs.clone(),
        _ if bombs.rows() == 0 || bombs.cols() == 0 => bombs.clone(),
        (_, 3) => survivors(bombs),
        (_, 1) => survivors(&survivors(bombs)),
        _ => survivors(&BitGrid::new(bombs.rows(), bombs.cols())),
    }
}

/// Distances that, each applied both ways to the result so far, spread a cell by `reach`.
fn strides(reach: u64, len: usize) -> impl Iterator<Item = i64> {
    let mut left = reach.min(len.saturating_sub(1) as u64) as i64;
    // A stride is at most one more than the spread so far, so an edge never leaves a hole.
    let stride = move |power: u32| {
        let stride = left.min(1 << power);
        left -= stride;
        (stride > 0).then_some(stride)
    };
    (0..63).map_while(stride)
}

/// The moves along an axis of `len` cells that take a cell `stride` places each way.
fn moves(stride: i64, len: usize, edge: Edge) -> impl Iterator<Item = i64> {
    let round = len as i64 - stride;
    [stride, -stride, round, -round].into_iter().take(if edge == Edge::Wrap { 4 } else { 2 })
}

/// The cells that the bombs clear, and perhaps bits that are no cell.
fn blast(bombs: &BitGrid, reach: u64, edge: Edge) -> BitGrid {
    let mut cleared = bombs.clone();
    vectorised!(cpu::level(), _ => {
        blast_columns(bombs, reach, edge, &mut cleared);
        match bombs.lanes() {
            Some(lanes) => blast_lanes(bombs, lanes, reach, edge, &mut cleared),
            None => blast_rows(bombs, reach, edge, &mut cleared),
        }
    });
    cleared
}

#[inline(always)]
fn blast_columns(bombs: &BitGrid, reach: u64, edge: Edge, cleared: &mut BitGrid) {
    for (pass, stride) in strides(reach, bombs.rows()).enumerate() {
        let mut earlier = (pass > 0).then(|| cleared.clone());
        // In a narrow grid, bits that were moved past the last row would come back.
        if let Some(earlier) = &mut earlier {
            BitGrid::clear_padding(earlier);
        }
        let source = earlier.as_ref().unwrap_or(bombs);
        for by in moves(stride, bombs.rows(), edge) {
            or_shifted(cleared.words_mut(), source.words(), by * bombs.pitch() as i64);
        }
    }
}

#[inline(always)]
fn blast_rows(bombs: &BitGrid, reach: u64, edge: Edge, cleared: &mut BitGrid) {
    let mut across = alloc::zeroed(bombs.stride());
    let mut source = alloc::zeroed(bombs.stride());
    let last_word = !0 >> ((64 - bombs.cols() % 64) % 64);
    for row in 0..bombs.rows() {
        across.copy_from_slice(&bombs.row(row));
        for stride in strides(reach, bombs.cols()) {
            source.copy_from_slice(&across);
            for by in moves(stride, bombs.cols(), edge) {
                or_shifted(&mut across, &source, by);
            }
            across[bombs.stride() - 1] &= last_word;
        }
        or_shifted(&mut cleared.row_mut(row), &across, 0);
    }
}

/// As [`blast_rows`], for all the rows that share a word at once.
#[inline(always)]
fn blast_lanes(bombs: &BitGrid, lanes: Lanes, reach: u64, edge: Edge, cleared: &mut BitGrid) {
    let movers = |stride| Vec::from_iter(moves(stride, lanes.cols, edge).map(|by| lanes.mover(by)));
    let passes = Vec::from_iter(strides(reach, lanes.cols).map(movers));
    for (cleared, &bombs) in std::iter::zip(cleared.words_mut(), bombs.words()) {
        *cleared |= passes.iter().fold(bombs, |across, movers| {
            movers.iter().fold(across, |all, mover| all | mover(across))
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grid;
    use crate::testing::{check, edges, grids, narrow_grids, on_every_backend};

    /// The game as it is stated, with the second at which each bomb goes off.
    fn with_timers(board: &Grid<u8>, seconds: u64, reach: i64, edge: Edge) -> Grid<u8> {
        let (rows, cols) = (board.rows(), board.cols());
        let mut timers = board.map(|&cell| (cell == b'O').then_some(3));
        for second in 2..=seconds {
            if second % 2 == 0 {
                timers = timers.map(|timer| timer.or(Some(second + 3)));
            }
            let before = timers.clone();
            for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
                if before[(row, col)] == Some(second) {
                    for (down, right) in (-reach..=reach).flat_map(|by| [(by, 0), (0, by)]) {
                        let row = edge.resolve(row as i64 + down, rows);
                        if let Some(place) = row.zip(edge.resolve(col as i64 + right, cols)) {
                            timers[place] = None;
                        }
                    }
                }
            }
        }
        timers.map(|timer| if timer.is_some() { b'O' } else { b'.' })
    }

    #[test]
    fn matches_a_timer_for_each_bomb() {
        let reaches = proptest::sample::select(vec![1, 1, 1, 1, 0, 2, 3, 7, 64, 70, 200]);
        let boards = proptest::prop_oneof![grids(b".O"), narrow_grids(b".O")];
        check((boards, 0..14u64, reaches, edges()), |(board, seconds, reach, edge)| {
            let expected = with_timers(&board, seconds, reach, edge);
            on_every_backend(|| {
                let bombs = BitGrid::where_equal(board.view(), b'O');
                let later = after(&bombs, seconds, reach as u64, edge);
                assert_eq!(later.to_grid(b'.', b'O'), expected);
                assert_eq!(later, BitGrid::where_equal(expected.view(), b'O'));
            });
        });
    }

    #[test]
    fn takes_the_largest_numbers() {
        let bombs = BitGrid::where_equal(Grid::new(2, 3, b"O.....".to_vec()).unwrap().view(), b'O');
        let later = after(&bombs, u64::MAX, u64::MAX, Edge::Wrap);
        assert_eq!(later.to_grid(b'.', b'O').to_string(), "...\n.OO\n");
    }
}
