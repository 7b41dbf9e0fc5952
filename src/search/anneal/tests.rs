use super::context::Context;
use crate::search::columns;
use crate::search::model::side::{Side, score_groups};
use crate::search::simd::Row;
use crate::testing::{check, random_grid};
use proptest::prelude::*;

#[test]
fn the_annealers_energy_matches_a_count_of_all_groups() {
    let energies = std::array::from_fn(|size| (size * size) as f32);
    check(any::<u64>(), |seed| {
        let board = columns(random_grid(16, 3, b".o", 45, seed).cells(), 3);
        let (mut sides, mut context) = ([Side::default(); 2], Context::EMPTY);
        Side::default().extend(board[0][0], &mut sides[0], |_| {});
        Side::default().extend(board[2][0], &mut sides[1], |_| {});
        context.build([&sides[0], &sides[1]]);
        let mut expected = 0;
        score_groups(&board, |size| expected += size * size);
        assert_eq!(context.energy::<Row>(board[1][0], &energies, 0.0), expected as f32);
    });
}

#[test]
fn a_lap_of_windows_keeps_the_exact_score() {
    use crate::search::model::pieces::{all_pieces, land};
    use crate::search::{Backend, model::side::score, tuning::TUNED};
    let mut annealer = super::Annealer::new(Backend::fastest(), &TUNED.annealing, 0);
    for seed in 0..20 {
        let board = crate::search::tests::random_board(30, 12, 50, seed);
        annealer.load(&board, &land(&all_pieces(&board), &[]));
        annealer.start_lap();
        for window in [0..2, 1..6, 2..6, 8..12, 11..12] {
            // The part of the energy that a window leaves out must not change with it.
            let energy_outside = |annealer: &mut super::Annealer| {
                let ((found, inside), mut all) = (annealer.assess(window.clone(), 0.5), 0.0);
                score_groups(&annealer.landed(), |size| all += (size as f32).sqrt());
                assert_eq!(found, score(&annealer.landed()));
                all - inside
            };
            let before = energy_outside(&mut annealer);
            annealer.cool(window.clone(), 3, &mut || true);
            assert!((energy_outside(&mut annealer) - before).abs() < 0.01);
        }
    }
}
