use super::half::Half;
use super::pool::Pool;
use crate::search::columns;
use crate::search::model::Edge;
use crate::search::model::side::score;
use crate::testing::{check, random_grid};
use proptest::prelude::*;

#[test]
fn a_pool_knows_its_score_and_loses_nothing() {
    check((any::<u64>(), 1..9usize), |(seed, cols)| {
        let board = |seed| columns(random_grid(12, cols, b".ox", 10, seed).cells(), cols);
        let ([a, b], mut pool) = ([board(seed), board(!seed)], Pool::new(cols));
        assert_eq!([pool.add(&a), pool.add(&b)], [score(&a), score(&b)]);
        let best = pool.recombine(2, &mut |_| true).unwrap();
        assert!((0..cols).all(|x| best[x] == a[x] || best[x] == b[x]));
        assert_eq!(pool.columns[0].iter().map(|node| node.score).max(), Some(score(&best)));
        // A sweep is greedy, so only the boards and the crossings after one column are certain.
        let crossed =
            |cut| [[&a, &b], [&b, &a]].map(|[a, b]| score(&[&a[..cut], &b[cut..]].concat()));
        assert!(Some(score(&best)) >= (0..=1).flat_map(crossed).max());
    });
}

#[test]
fn the_bound_on_two_halves_never_hides_their_score() {
    check((any::<u64>(), 1..8usize, 5..60u32), |(seed, cut, dots)| {
        let board = columns(random_grid(64, 8, b".ox", dots, seed).cells(), 8);
        let grown = |half: Half, &cells| half.extended(cells);
        let left = board[..cut].iter().fold(Half::default(), grown);
        let right = board[cut..].iter().rev().fold(Half::default(), grown);
        let score = score(&board);
        assert_eq!(
            [score - 1, score].map(|floor| left.score_over(floor, &right)),
            [Some(score), None]
        );
    });
}

#[test]
fn a_trailing_shape_stays_in_the_pool() {
    // Two bands, of 30 rows and of `upper`, in two columns. The first colour is the lower.
    let bands = |upper: u32| vec![[(1 << 30) - 1, ((1 << upper) - 1) << 30]; 2];
    let flipped = Vec::from_iter(bands(20).into_iter().map(|[o, x]| [x, o]));
    for (crowding, stays) in [(0.0, false), (30.0, true)] {
        let mut pool = Pool::new(2);
        pool.crowding = crowding;
        for board in [bands(25), bands(26), bands(27), flipped.clone()] {
            pool.add(&board);
        }
        assert_eq!(pool.recombine(2, &mut |_| true), Some(bands(27)));
        let boards = Vec::from_iter((0..2).map(|node| pool.path(Edge::Right, 0, node)));
        assert_eq!(boards.contains(&flipped), stays);
    }
}
