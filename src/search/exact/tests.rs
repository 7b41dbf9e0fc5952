use super::{MOST_ROWS, MOST_RUNS, optimum};
use crate::search::model::Scored;
use crate::search::model::pieces::{Column, all_pieces, land, pieces};
use crate::search::model::side::score;
use crate::search::simd::set_bits;
use crate::search::tests::random_board;
use crate::search::{Backend, Budget, Limit};
use crate::testing::check;
use proptest::prelude::*;

/// Every way for a column to land.
fn landings(cells: Column) -> Vec<Column> {
    let (pieces, mut ways) = (pieces(0, cells), vec![vec![]]);
    for piece in &pieces {
        let longer = |way: &Vec<u8>| {
            let drops = set_bits(piece.drops(way.last().copied().unwrap_or(0)));
            Vec::from_iter(drops.map(|drop| [&way[..], &[drop as u8]].concat()))
        };
        ways = ways.iter().flat_map(longer).collect();
    }
    ways.iter().map(|drops| land(&pieces, drops)[0]).collect()
}

fn brute_force(landed: &mut Vec<Column>, rest: &[Vec<Column>]) -> u32 {
    let Some((first, rest)) = rest.split_first() else { return score(landed) };
    let best_after = |&cells: &Column| {
        landed.push(cells);
        (brute_force(landed, rest), landed.pop()).0
    };
    first.iter().map(best_after).max().unwrap()
}

/// The exact search, told that the unchanged board scores `known`.
fn search(board: &[Column], known: u32, work: u64) -> Option<Scored> {
    let known = Scored { landed: land(&all_pieces(board), &[]), score: known };
    optimum(Backend::fastest(), board, &known, &mut Budget::new(Limit::Work(work), &false.into()))
}

#[test]
fn it_matches_brute_force() {
    let shapes = prop_oneof![
        (1..8usize, 1..7usize, 10..70u32),
        (8..=MOST_ROWS, 1..5usize, 2..25u32),
        (8..14usize, 1..4usize, 30..80u32)
    ];
    check((shapes, any::<u64>()), |((rows, cols, dots), seed)| {
        let mut board = random_board(rows, cols, dots, seed);
        while board.iter().map(|&cells| landings(cells).len() as f64).product::<f64>() > 2e4 {
            board.pop();
        }
        // Such columns are declined, as a test below shows.
        board.retain(|&cells| pieces(0, cells).iter().all(|piece| piece.runs.len() <= MOST_RUNS));
        let ways = Vec::from_iter(board.iter().map(|&cells| landings(cells)));
        let best = brute_force(&mut vec![], &ways);
        // A known score just under the optimum prunes the most.
        for known in [0, best.saturating_sub(1)].into_iter().filter(|&known| known < best) {
            let found = search(&board, known, u64::MAX).unwrap();
            assert_eq!((found.score, score(&found.landed)), (best, best));
            assert!(found.landed.iter().zip(&ways).all(|(cells, ways)| ways.contains(cells)));
        }
    });
}

#[test]
fn a_larger_board_has_one_optimum_from_either_edge() {
    for seed in 0..20 {
        let board = random_board(12, 14, 50, seed);
        let turned = Vec::from_iter(board.iter().rev().map(|&[o, x]| [x, o]));
        assert_eq!(
            search(&board, 0, u64::MAX).unwrap().score,
            search(&turned, 0, u64::MAX).unwrap().score
        );
    }
}

#[test]
fn it_claims_nothing_when_the_budget_is_too_small() {
    assert!(search(&random_board(20, 20, 50, 0), 0, 1000).is_none());
}

#[test]
fn a_piece_of_many_stripes_is_declined_whatever_the_budget() {
    let stripes = 0x155_5555;
    assert!(search(&[[stripes, stripes << 1], [4, 0]], 0, u64::MAX).is_none());
}
