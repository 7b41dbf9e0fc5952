//! The optimiser's parts, one by one. They are tested here because their own folder is std only.

use crate::blocks::Board;
use crate::search::{self, Backend, Budget, Job, Limit};
use crate::testing::{check, random_grid};
use proptest::prelude::*;

#[test]
fn pruning_the_trail_changes_no_path() {
    use search::beam::trail::{Move, Trail};
    let mut random = search::maths::Random(1);
    let mut trail = Trail::default();
    for step in 0..50 {
        let mut parents: Vec<usize> =
            (0..20).map(|_| random.below(if step == 0 { 1 } else { 20 })).collect();
        parents.sort_unstable();
        trail.push(
            parents.into_iter().map(|parent| Move::new(parent, random.below(64) as u8)).collect(),
        );
    }
    let paths = |trail: &Trail| (0..20).map(|border| trail.drops(border)).collect::<Vec<_>>();
    let before = paths(&trail);
    trail.prune();
    assert_eq!(paths(&trail), before);
}

#[test]
fn the_annealers_energy_matches_a_count_of_all_groups() {
    use search::anneal::context::Context;
    use search::model::side::{Side, score_groups};
    let energies = std::array::from_fn(|size| (size * size) as f32);
    check(any::<u64>(), |seed| {
        let board = search::columns(random_grid(16, 3, b".o", 45, seed).cells(), 3);
        let (mut sides, mut context) = ([Side::default(); 2], Context::EMPTY);
        Side::default().extend(board[0][0], &mut sides[0], |_| {});
        Side::default().extend(board[2][0], &mut sides[1], |_| {});
        context.build([&sides[0], &sides[1]]);
        let mut expected = 0;
        score_groups(&board, |size| expected += size * size);
        assert_eq!(
            context.energy::<search::simd::Row>(board[1][0], &energies, 0.0),
            expected as f32
        );
    });
}

#[test]
fn two_halves_score_as_the_board_that_they_make() {
    use search::model::side::{Side, score};
    check((any::<u64>(), 0..=8usize, 5..60u32), |(seed, cut, dots)| {
        let board = search::columns(random_grid(64, 8, b".o", dots, seed).cells(), 8);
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

#[test]
fn a_pool_knows_its_score_and_loses_nothing() {
    use search::model::side::score;
    use search::recombine::pool::Pool;
    check((any::<u64>(), 1..9usize), |(seed, cols)| {
        let board = |seed| search::columns(random_grid(12, cols, b".ox", 10, seed).cells(), cols);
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
fn a_column_looks_the_same_to_the_network_in_any_order() {
    use search::{
        beam::border::Border, network::Network, network::Scratch, network::features::Features,
        simd::Row,
    };
    let board = search::columns(Board::generate(503, 20).unwrap().grid().cells(), 20);
    let (mut border, mut features) = (Border::EMPTY, Features::EMPTY);
    search::model::pieces::pieces(0, board[0])
        .iter()
        .for_each(|piece| border.place::<Row>(piece, 0));
    features.describe::<Row>(&border, 0);
    let values = |order: &[usize]| {
        let (mut network, mut values) = (Network::new(20), [0; 20]);
        for &column in order {
            network.look_ahead(&board, column);
            values[column] = network.value::<Row>(&border, &features, &mut Scratch::new());
        }
        values
    };
    let jumping: Vec<usize> = (0..40).map(|step| step * 7 % 20).collect();
    assert_eq!(values(&jumping), values(&Vec::from_iter(0..20)));
}

#[test]
fn an_interrupted_beam_takes_no_further_step() {
    use search::beam::pass::{Oriented, Pass};
    use search::model::pieces::{all_pieces, land};
    let board = search::columns(Board::generate(504, 50).unwrap().grid().cells(), 50);
    let (job, pool) =
        (Job::new(Backend::fastest(), &board, 0), search::recombine::pool::Pool::new(50));
    let pass =
        Pass { prefix: vec![], end: 50, bias: Default::default(), salt: 0, widest: 16, until: 1.0 };
    let interrupted = true.into();
    let mut budget = Budget::new(Limit::Work(u64::MAX), &interrupted);
    let outcome = Oriented::new(&board, search::beam::orientation::Orientation::ALL[0]).run(
        job.backend,
        &job.tuning,
        pass,
        &pool,
        &mut budget,
    );
    assert_eq!(outcome.boards, [land(&all_pieces(&board), &[])]);
    assert!(!outcome.exhaustive);
}
