use super::{Model, Rivals};
use crate::boards::{CONTEST, Recipe, fraction};
use crate::lanes::{Lanes, ZERO};
use crate::parameters::{self, decode, matrices};
use crate::selfplay::{Game, mean};
use crate::tests::Options;
use optimiser::search::maths::Random;
use optimiser::search::model::pieces::Column;
use optimiser::search::network::features::BATCH;
use optimiser::search::network::weights::SHIPPED;
use optimiser::search::network::{Batch, Network, POINT};
use optimiser::search::simd::Row;

/// Borders that a beam kept on a board that is wide enough to use every kind of weight.
fn played(model: &Model, rows: usize, random: &mut Random) -> (Vec<Column>, Vec<Rivals>) {
    let rules = Options::of("--width 11").rules;
    let board = Recipe { rows, cols: 60, ..CONTEST }.board(random);
    let game = Game::play(board, &model.fixed, &rules, random);
    let rivals = game.rivals(&rules, None);
    (game.board, rivals)
}

fn noise(size: f32, random: &mut Random) -> Lanes {
    Lanes(std::array::from_fn(|_| size * (2.0 * fraction(random) - 1.0)))
}

fn shipped_with_noise(random: &mut Random) -> Vec<Lanes> {
    let mut weights = Vec::from_iter(
        decode(SHIPPED).unwrap().into_iter().map(|row| Lanes(row) + noise(0.02, random)),
    );
    parameters::keep_in_range(&mut weights);
    weights
}

#[test]
fn the_gradient_of_each_matrix_matches_finite_differences() {
    let random = &mut Random(1);
    let model = Model::new(shipped_with_noise(random));
    let (board, mut rivals) = played(&model, 20, random);
    for pull in rivals.iter_mut().flat_map(|rivals| &mut rivals.pulls) {
        *pull = fraction(random) - 0.4;
    }
    let gradient = model.gradient(&board, &rivals).weights;
    for matrix in matrices() {
        // Half of the weights, each the way that its gradient points, so that no error can cancel.
        let mut direction = vec![ZERO; gradient.len()];
        let mut slope = 0.0;
        for row in matrix.rows {
            for (step, gradient) in direction[row].0.iter_mut().zip(gradient[row].0) {
                *step = random.below(2) as f32 * gradient.signum();
                slope += f64::from(*step * gradient);
            }
        }
        let objective = |distance: f32| {
            let moved =
                model.weights.iter().zip(&direction).map(|(&row, &step)| row + step * distance);
            // The integer weights stay, and with them the alignments.
            let moved = Model {
                fixed: Model::new(model.weights.clone()).fixed,
                ..Model::new(moved.collect())
            };
            let pulls = rivals.iter().flat_map(|rivals| &rivals.pulls);
            let values = moved.gradient(&board, &rivals).values;
            pulls.zip(values).map(|(&pull, value)| f64::from(pull) * f64::from(value)).sum::<f64>()
        };
        let measured = (objective(1e-4) - objective(-1e-4)) / 2e-4;
        assert!((measured / slope - 1.0).abs() < 0.01, "{}: {measured} and {slope}", matrix.name);
    }
}

#[test]
fn the_float_network_matches_the_integer_one() {
    let random = &mut Random(2);
    let model = Model::new(shipped_with_noise(random));
    for rows in [12, 50, 64] {
        let (board, rivals) = played(&model, rows, random);
        let mut floats = model.gradient(&board, &rivals).values.into_iter();
        let (mut network, mut batch) = (Network::new(&model.fixed), Batch::new());
        let (mut errors, mut spreads) = (Vec::new(), Vec::new());
        for rivals in &rivals {
            network.look_ahead::<Row>(&board, rivals.column);
            let mut differences = Vec::new();
            for borders in rivals.borders.chunks(BATCH) {
                batch.features.describe::<Row>(borders, rivals.placed);
                let values = network.values::<Row>(borders, &mut batch, 0.0);
                let pairs = values[..borders.len()].iter().zip(&mut floats);
                differences
                    .extend(pairs.map(|(&value, float)| value as f32 / POINT as f32 - float));
            }
            let common = mean(differences.iter().copied());
            errors.push(common.abs());
            spreads.extend(differences.iter().map(|difference| (difference - common).abs()));
        }
        // In points. Only the second changes the order of rivals.
        let (error, spread) = (mean(errors.into_iter()), mean(spreads.into_iter()));
        assert!(error < 1.0 && spread < 0.4, "{rows} rows: {error} and {spread}");
    }
}
