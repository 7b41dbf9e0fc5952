//! SOAP (Vyas and others, 2024): Adam, in the eigenbases of the rows and columns of a gradient.
//!
//! The network's inputs go together strongly, so plain Adam learns what sets them apart only slowly.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, Axis, Zip};

const MOMENTUM: f32 = 0.9;
/// What is left of the mean squares after an update.
const FADE: f32 = 0.98;
/// The bases follow each of the first updates, and then one in so many.
const FIRST_UPDATES: i32 = 10;
const REFRESH: i32 = 16;

/// The rows of the gradient, or its columns.
struct Side {
    covariance: Array2<f32>,
    /// Its rows are near the eigenvectors.
    basis: Array2<f32>,
}

impl Side {
    fn new(size: usize) -> Side {
        Side { covariance: Array2::zeros((size, size)), basis: Array2::eye(size) }
    }

    fn observe(&mut self, gradient: ArrayView2<'_, f32>) {
        general_mat_mul(1.0 - FADE, &gradient, &gradient.t(), FADE, &mut self.covariance);
    }

    /// One step of orthogonal iteration.
    fn refresh(&mut self) {
        // The added diagonal keeps the rows independent, also where no gradient has been seen.
        let scale = self.covariance.diag().sum().max(1e-20);
        self.basis = self.basis.dot(&self.covariance) / scale + &self.basis * 1e-5;
        for index in 0..self.basis.nrows() {
            let (done, mut rest) = self.basis.view_mut().split_at(Axis(0), index);
            let mut row = rest.row_mut(0);
            for other in done.rows() {
                let overlap = other.dot(&row);
                row.scaled_add(-overlap, &other);
            }
            let length = row.dot(&row).sqrt();
            row /= length;
        }
    }
}

/// The state for one matrix of weights.
pub struct Soap {
    rows: Side,
    columns: Side,
    momentum: Array2<f32>,
    /// In the eigenbases.
    squares: Array2<f32>,
    updates: i32,
}

impl Soap {
    pub fn new((rows, columns): (usize, usize)) -> Soap {
        let zeros = Array2::zeros((rows, columns));
        Soap {
            rows: Side::new(rows),
            columns: Side::new(columns),
            momentum: zeros.clone(),
            squares: zeros,
            updates: 0,
        }
    }

    /// The step for the next gradient. None of its entries in the eigenbases is over 1.
    pub fn step(&mut self, gradient: ArrayView2<'_, f32>) -> Array2<f32> {
        self.updates += 1;
        self.momentum *= MOMENTUM;
        self.momentum.scaled_add(1.0 - MOMENTUM, &gradient);
        let turned =
            |matrix: ArrayView2<'_, f32>| self.rows.basis.dot(&matrix).dot(&self.columns.basis.t());
        let (latest, mut step) = (turned(gradient), turned(self.momentum.view()));
        let share = (1.0 - FADE).max(1.0 / self.updates as f32);
        Zip::from(&mut self.squares)
            .and(&latest)
            .for_each(|square, latest| *square += share * (latest * latest - *square));
        // Rounding errors would otherwise take full steps in the directions that have no gradient.
        let floor = 1e-3 * (self.squares.sum() / self.squares.len() as f32).sqrt() + 1e-20;
        Zip::from(&mut step)
            .and(&self.squares)
            .for_each(|step, square| *step /= square.sqrt() + floor);
        // Just after the bases have turned, the squares may be far too small.
        step.mapv_inplace(|step| step.clamp(-1.0, 1.0));
        let step = self.rows.basis.t().dot(&step).dot(&self.columns.basis);

        for (side, gradient) in [(&mut self.rows, gradient), (&mut self.columns, gradient.t())] {
            side.observe(gradient);
            if self.updates <= FIRST_UPDATES || self.updates % REFRESH == 0 {
                side.refresh();
            }
        }
        step
    }
}
