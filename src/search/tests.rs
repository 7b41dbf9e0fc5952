//! What the tests of the parts share, and tests of the whole.

use super::beam::border::Border;
use super::maths::Random;
use super::model::pieces::{Column, Piece, all_pieces};
use super::simd::{Row, set_bits};
use super::{Backend, Budget, Job, Limit, columns};
use crate::testing::random_grid;

pub fn random_board(rows: usize, cols: usize, dots: u32, seed: u64) -> Vec<Column> {
    columns(random_grid(rows, cols, b".ox", dots, seed).cells(), cols)
}

/// Each piece with a random legal drop, and the border after it.
pub fn random_walk(board: &[Column], seed: u64) -> Vec<(Piece, u8, Border)> {
    let (mut border, mut random) = (Border::EMPTY, Random(seed));
    let step = |piece: Piece| {
        let drops = Vec::from_iter(set_bits(piece.drops(border.drop)));
        // Most pieces fall far, or there would be few groups to speak of.
        let drop = drops[drops.len() - 1 - random.below(drops.len()).min(random.below(3))] as u8;
        border.place::<Row>(&piece, drop);
        (piece, drop, border)
    };
    all_pieces(board).into_iter().map(step).collect()
}

#[test]
fn every_backend_gives_the_same_answer() {
    for board in [
        random_board(50, 50, 50, 0),
        random_board(64, 12, 20, 1),
        random_board(30, 140, 80, 2),
        random_board(12, 12, 50, 3),
    ] {
        let run = |backend| {
            Job::new(backend, &board, 1)
                .run(Budget::new(Limit::Work(15_000), &false.into()), &|_| {})
                .best
                .landed
        };
        let answers: Vec<_> = Backend::available().into_iter().map(run).collect();
        assert!(answers.iter().all(|answer| *answer == answers[0]));
    }
}
