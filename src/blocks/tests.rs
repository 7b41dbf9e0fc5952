use super::*;
use crate::Grid;
use crate::testing::{check, grids, on_every_backend, random_grid};
use proptest::prelude::*;
use std::ops::ControlFlow;
use std::time::Duration;

/// The rules as they are stated: drop each cell, then flood each group.
fn naive_score(answer: &Grid<u8>) -> u32 {
    let mut landed = std::collections::HashMap::new();
    for col in 0..answer.cols() as i32 {
        let mut floor = answer.rows() as i32;
        for row in (0..floor).rev() {
            let cell = answer[(row as usize, col as usize)];
            if cell != b'.' {
                floor = if cell == b'-' { row } else { floor - 1 };
                landed.insert((floor, col), cell);
            }
        }
    }
    let mut largest = [0; 256];
    for (first, colour) in landed.clone() {
        let (mut size, mut stack) = (0, vec![first]);
        while let Some((row, col)) = stack.pop() {
            if landed.get(&(row, col)) == Some(&colour) {
                landed.remove(&(row, col));
                size += 1;
                stack.extend([(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]);
            }
        }
        largest[usize::from(colour)] = largest[usize::from(colour)].max(size);
    }
    largest[usize::from(b'o')] + largest[usize::from(b'x')]
}

fn random_board(rows: usize, cols: usize, dots: u32, seed: u64) -> Board {
    Board::new(random_grid(rows, cols, b".ox", dots, seed)).unwrap()
}

fn contest_board(seed: u64, side: usize) -> Board {
    Board::random(seed, Size::new(side, side).unwrap())
}

#[test]
fn the_scorer_matches_the_rules() {
    check(grids(b".ooxx+-"), |answer| {
        let board = Board::new(answer.map(|&cell| if b"+-".contains(&cell) { b'.' } else { cell }))
            .unwrap();
        let expected = naive_score(&answer);
        let answer = Answer::read(&board, answer.to_string().as_bytes()).unwrap();
        on_every_backend(|| assert_eq!(answer.score().total(), expected));
    });
}

#[test]
fn each_kind_of_illegal_answer_has_its_reason() {
    let board: Board = "o.\n.x".parse().unwrap();
    assert!(Answer::read(&board, &b" o+\t-x\r\n\n"[..]).is_ok());
    let errors = [
        ("o.", (1, 3), "wrong size"),
        ("", (1, 1), "wrong size"),
        ("o.\n.x\n..", (3, 1), "wrong size"),
        ("o.\n.x.", (2, 3), "wrong size"),
        ("o. .+", (1, 5), "a changed block"),
        ("x.\n.x", (1, 1), "a changed block"),
        ("oo\n.x", (1, 2), "a block on a dot"),
        ("O.\n.x", (1, 1), "foreign character"),
        ("\u{FEFF}o.\n.x", (1, 1), "foreign character"),
    ];
    for (text, place, reason) in errors {
        let error = Answer::read(&board, text.as_bytes()).unwrap_err();
        assert_eq!(error.position().map(|at| (at.line, at.column)), Some(place), "{error}");
        assert!(error.cause().starts_with(reason), "{error}");
    }
}

#[test]
fn boards_keep_to_the_limits() {
    assert!("o\n".repeat(64).parse::<Board>().is_ok() && "o".repeat(1024).parse::<Board>().is_ok());
    assert!("o\n".repeat(65).parse::<Board>().unwrap_err().to_string().starts_with("line 65"));
    assert!("o".repeat(1025).parse::<Board>().unwrap_err().to_string().contains("column 1025"));
    assert!(Size::new(0, 0).is_err() && Size::new(65, 65).is_err());
}

#[test]
fn a_seed_gives_the_same_board_in_every_release() {
    assert_eq!(contest_board(0, 5).to_string(), "xxxox\no..xo\nxoooo\nx.oxx\nxooxx\n");
}

#[test]
fn any_board_gets_a_legal_answer_with_its_exact_score() {
    let sides = || proptest::sample::select(vec![1, 2, 3, 9, 33, 63, 64]);
    let dots = proptest::sample::select(vec![0, 5, 50, 50, 90, 100]);
    check(
        (sides(), 1..7usize, dots, any::<u64>(), 0..5000u64),
        |(rows, cols, dots, seed, iterations)| {
            let board = random_board(rows, cols, dots, seed);
            let solution = solve(&board, &SolveOptions::iterations(iterations).seed(seed));
            let answer = Answer::read(&board, solution.answer.to_string().as_bytes()).unwrap();
            assert_eq!(solution.score.total(), naive_score(answer.grid()));
            assert_eq!(solution.history.last().unwrap().1, solution.score.total());
            assert!(solution.score.total() >= naive_score(board.grid()));
        },
    );
}

#[test]
fn extreme_boards_are_solved() {
    let stripes = "ox\nox\nxo\nxo\n..\n".repeat(12) + "ox\nxo\nox\nxo";
    let boards = [
        stripes.parse().unwrap(),
        "ox\nxo\n".repeat(32).parse().unwrap(),
        random_board(64, 1024, 50, 1),
        Board::new(Grid::from_fn(64, 1024, |_, _| b'o')).unwrap(),
    ];
    for board in boards {
        let solution = solve(&board, &SolveOptions::iterations(100_000));
        assert_eq!(solution.score.total(), naive_score(solution.answer.grid()));
    }
}

#[test]
fn small_boards_reach_the_true_optimum() {
    for seed in 0..40 {
        let board = random_board(3 + seed as usize % 3, 4, 45, seed);
        let dots: Vec<usize> = (0..board.grid().cells().len())
            .filter(|&at| board.grid().cells()[at] == b'.')
            .collect();
        if dots.len() > 9 {
            continue;
        }
        let answer = |code: u32| {
            let mut grid = board.grid().clone();
            for (digit, &at) in (0..).zip(&dots) {
                grid.cells_mut()[at] = b".+-"[(code / 3u32.pow(digit) % 3) as usize]
            }
            naive_score(&grid)
        };
        let optimum = (0..3u32.pow(dots.len() as u32)).map(answer).max();
        let solution = solve(&board, &SolveOptions::iterations(200_000));
        assert_eq!((Some(solution.score.total()), solution.optimal), (optimum, true), "{board}");
    }
}

#[test]
fn iterations_are_reproducible_and_the_seed_matters() {
    let board = contest_board(501, 30);
    let answer =
        |seed| solve(&board, &SolveOptions::iterations(50_000).threads(3).seed(seed)).answer;
    assert_eq!(answer(7), answer(7));
    assert_ne!(answer(7), answer(8));
}

/// Guards the weights and the features that they were trained on. The unchanged boards score 180.
#[test]
fn a_short_search_beats_the_contests_winner() {
    let options = SolveOptions::iterations(150_000);
    let score = |seed| solve(&contest_board(seed, 50), &options).score.total();
    assert!((500..504).map(score).sum::<u32>() > 4 * 800);
}

/// Without its corrections for the middle, a beam loses half of the score here.
#[test]
fn both_groups_cross_a_wide_board() {
    let board = random_board(64, 400, 50, 0);
    let score = solve(&board, &SolveOptions::iterations(400_000)).score;
    assert!(
        score.total() > board.blocks() * 3 / 5 && score.o.min(score.x) > board.blocks() / 5,
        "{score:?}"
    );
}

#[test]
fn the_watcher_ends_an_endless_search_with_an_answer() {
    let board = contest_board(502, 50);
    let enough = |best| if best > 600 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let solution =
        solve_from(&Answer::unchanged(&board), &SolveOptions::time(Duration::MAX), enough);
    assert!(solution.score.total() > 600);
}

#[test]
fn the_watcher_can_have_the_answer_with_each_score() {
    let start = Answer::unchanged(&contest_board(502, 20));
    let mut last = start.clone();
    let options = SolveOptions::iterations(5000);
    let solution = super::solve::solve_with_answers(&start, &options, |score, answer| {
        last = answer();
        assert!(score == 0 || score == last.score().total());
        ControlFlow::Continue(())
    });
    assert_eq!(last.score().total(), solution.score.total());
}

#[test]
fn a_panic_in_the_watcher_ends_an_endless_search() {
    let start = Answer::unchanged(&contest_board(502, 50));
    let search =
        || solve_from(&start, &SolveOptions::time(Duration::MAX), |_| panic!("the watcher"));
    assert!(std::panic::catch_unwind(search).is_err());
}

#[test]
fn a_start_is_never_made_worse() {
    check((1..40usize, 1..12usize, any::<u64>(), 0..300u64), |(rows, cols, seed, iterations)| {
        let start = solve(&random_board(rows, cols, 50, seed), &SolveOptions::iterations(1000));
        let options = SolveOptions::iterations(iterations).seed(seed);
        let solution = solve_from(&start.answer, &options, |_| ControlFlow::Continue(()));
        assert!(solution.score.total() > start.score.total() || solution.answer == start.answer);
        assert_eq!(solution.answer.board(), start.answer.board());
    });
}

/// A change that is not meant to alter the search must leave these alone. The runs have several
/// generations, and one passes boards between threads.
#[test]
fn fixed_work_gives_the_pinned_answers() {
    let signature = |(rows, cols, iterations, threads)| {
        let options = SolveOptions::iterations(iterations).threads(threads);
        let solution = solve(&random_board(rows, cols, 50, 1), &options);
        let hash = |hash: u32, &cell: &u8| (hash ^ u32::from(cell)).wrapping_mul(0x0100_0193);
        (solution.score.total(), solution.answer.grid().cells().iter().fold(0, hash))
    };
    let runs = [(30, 24, 400_000, 1), (40, 16, 300_000, 3), (44, 90, 600_000, 1)];
    assert_eq!(runs.map(signature), [(258, 1777883026), (229, 1565337818), (1384, 2558699135)]);
}

#[test]
fn a_support_is_worth_what_is_lost_without_it() {
    let board: Board = "oo.\n.xo\n...\n".parse().unwrap();
    let answer = Answer::read(&board, &b"oo. +xo ..-"[..]).unwrap();
    let values = answer.support_values(|| ControlFlow::Continue(())).unwrap();
    // Without the `-`, the third `o` falls from beside the other two, as the first does without the `+`.
    assert_eq!((answer.score().total(), values.cells()), (4, &[0, 0, 0, 1, 0, 0, 0, 0, 1][..]));
}

#[test]
fn the_worth_of_supports_matches_the_rules() {
    for (seed, (rows, cols)) in (0..).zip([(1, 9), (9, 1), (12, 12), (64, 4), (5, 70)]) {
        let cells = random_grid(rows, cols, b".ooxx+-", 30, seed);
        let worth = |row, col| {
            let mut without = cells.clone();
            if b"+-".contains(&cells[(row, col)]) {
                without[(row, col)] = b'.';
            }
            naive_score(&cells) as i32 - naive_score(&without) as i32
        };
        let values = Answer(cells.clone()).support_values(|| ControlFlow::Continue(())).unwrap();
        assert_eq!(values, Grid::from_fn(rows, cols, worth));
    }
}
