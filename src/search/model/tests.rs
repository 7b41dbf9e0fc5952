use super::side::{Side, score};
use crate::search::columns;
use crate::testing::{check, random_grid};
use proptest::prelude::*;

#[test]
fn two_halves_score_as_the_board_that_they_make() {
    check((any::<u64>(), 0..=8usize, 5..60u32), |(seed, cut, dots)| {
        let board = columns(random_grid(64, 8, b".o", dots, seed).cells(), 8);
        let grown = |side: Side, column: &[u64; 2]| {
            let mut next = Side::default();
            side.extend(column[0], &mut next, |_| {});
            next
        };
        let left = board[..cut].iter().fold(Side::default(), grown);
        let right = board[cut..].iter().rev().fold(Side::default(), grown);
        assert_eq!(left.largest_with(&right), score(&board));
    });
}
