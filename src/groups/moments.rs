//! The shape of a group, from the second moments of its cells' places.

use super::Labelling;
use crate::alloc;
use std::f64::consts::FRAC_PI_4;

/// The ellipse that has a group's second moments. In a volume it is an ellipsoid, which has only a
/// longest and a shortest axis, and NaN for the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ellipse {
    /// The whole length of its longer axis.
    pub major: f64,
    /// The whole length of its shorter axis.
    pub minor: f64,
    /// From 0 for a circle to 1 for a line.
    pub eccentricity: f64,
    /// The angle of the longer axis, from −π/2 to π/2. It is 0 down a column, and π/4 down and to the right.
    pub orientation: f64,
}

impl Ellipse {
    /// The ellipse of a group, from the sum of the [`Labelling::moments`] of its pieces. A cell has
    /// these `sides` along layers, rows and columns.
    pub fn of_moments(moments: [i128; 13], is_volume: bool, sides: [f64; 3]) -> Ellipse {
        Moments::from_terms(moments).ellipse(is_volume, [1, 2], sides)
    }

    fn of([[of_rows, covariance], [_, of_cols]]: [[f64; 2]; 2]) -> Ellipse {
        let mean = (of_rows + of_cols) / 2.0;
        let spread = ((of_rows - of_cols) / 2.0).hypot(covariance);
        let longer = mean + spread;
        let shorter = (mean - spread).max(0.0);
        Ellipse {
            major: 4.0 * longer.sqrt(),
            minor: 4.0 * shorter.sqrt(),
            eccentricity: if longer == 0.0 { 0.0 } else { (1.0 - shorter / longer).sqrt() },
            orientation: if spread == 0.0 {
                // No axis is the longer. This is the angle that scikit-image gives.
                -FRAC_PI_4
            } else {
                (2.0 * covariance).atan2(of_rows - of_cols) / 2.0
            },
        }
    }

    fn of_solid(covariances: [[f64; 3]; 3]) -> Ellipse {
        let lengths = eigenvalues(covariances).map(|variance| (20.0 * variance.max(0.0)).sqrt());
        Ellipse {
            major: lengths.into_iter().fold(0.0, f64::max),
            minor: lengths.into_iter().fold(f64::INFINITY, f64::min),
            eccentricity: f64::NAN,
            orientation: f64::NAN,
        }
    }
}

/// Jacobi's method for a symmetric matrix: each rotation clears one element off the diagonal.
fn eigenvalues(mut matrix: [[f64; 3]; 3]) -> [f64; 3] {
    /// Each sweep doubles the correct digits.
    const SWEEPS: usize = 6;
    for (a, b) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(3 * SWEEPS) {
        if matrix[a][b] == 0.0 {
            continue;
        }
        let (sin, cos) =
            ((2.0 * matrix[a][b] / (matrix[a][a] - matrix[b][b])).atan() / 2.0).sin_cos();
        let rotate = |mut line: [f64; 3]| {
            (line[a], line[b]) = (cos * line[a] + sin * line[b], cos * line[b] - sin * line[a]);
            line
        };
        let turned = matrix.map(rotate);
        matrix = [0, 1, 2].map(|col| rotate(turned.map(|row| row[col])));
        matrix[a][b] = 0.0;
        matrix[b][a] = 0.0;
    }
    [0, 1, 2].map(|axis| matrix[axis][axis])
}

/// Sums over a group's cells. They are whole numbers, so a symmetric shape comes out exactly symmetric.
#[derive(Clone, Default)]
struct Moments {
    size: i128,
    /// Of each coordinate.
    sums: [i128; 3],
    /// Of each product of two coordinates. Only those on and above the diagonal are used.
    products: [[i128; 3]; 3],
}

impl Moments {
    /// The size, the sums and the products in one list, with the `axes` in that order and each
    /// place moved `by` so many cells.
    fn terms(&self, axes: [usize; 3], by: [i128; 3]) -> [i128; 13] {
        let sums = axes.map(|axis| self.sums[axis]);
        let mut terms = [self.size; 13];
        for a in 0..3 {
            terms[1 + a] = sums[a] + self.size * by[a];
            for b in 0..3 {
                let moved = by[a] * sums[b] + by[b] * sums[a] + by[a] * by[b] * self.size;
                terms[4 + 3 * a + b] = self.product(axes[a], axes[b]) + moved;
            }
        }
        terms
    }

    fn from_terms(terms: [i128; 13]) -> Moments {
        let three = |first: usize| [terms[first], terms[first + 1], terms[first + 2]];
        Moments { size: terms[0], sums: three(1), products: [4, 7, 10].map(three) }
    }

    /// `plane` has the axes of a flat grid's rows and columns.
    fn ellipse(&self, is_volume: bool, plane: [usize; 2], sides: [f64; 3]) -> Ellipse {
        if is_volume {
            Ellipse::of_solid(self.covariances([0, 1, 2], sides))
        } else {
            Ellipse::of(self.covariances(plane, sides))
        }
    }

    fn product(&self, a: usize, b: usize) -> i128 {
        self.products[a.min(b)][a.max(b)]
    }

    fn covariances<const N: usize>(&self, axes: [usize; N], sides: [f64; 3]) -> [[f64; N]; N] {
        axes.map(|a| axes.map(|b| self.covariance(a, b) * (sides[a] * sides[b])))
    }

    fn covariance(&self, a: usize, b: usize) -> f64 {
        // On a vast grid the two terms pass 128 bits well before their difference does.
        let scaled = self.size.wrapping_mul(self.product(a, b));
        let difference = scaled.wrapping_sub(self.sums[a].wrapping_mul(self.sums[b]));
        difference as f64 / (self.size as f64).powi(2)
    }
}

impl Labelling {
    /// The ellipse of each group, in cells. On a torus too, the places are the grid's own rows and columns.
    pub fn ellipses(&self) -> Vec<Ellipse> {
        self.ellipses_with([1.0; 3])
    }

    /// The same, where a cell has these `sides`.
    pub(super) fn ellipses_with(&self, sides: [f64; 3]) -> Vec<Ellipse> {
        let ([_, plane @ ..], sides) = (self.in_grid_order([0, 1, 2]), self.turn.apply(sides));
        let ellipse = |moments: &Moments| moments.ellipse(self.is_volume(), plane, sides);
        alloc::collect(self.moments_of_runs().iter().map(ellipse))
    }

    /// For each group, its size and the sums of its cells' layers, rows and columns and of their
    /// nine products, where this grid is a piece of a larger one that starts at `corner`. The terms
    /// of a group's pieces add up to the group's, which [`Ellipse::of_moments`] takes.
    pub fn moments(&self, corner: [u64; 3]) -> Vec<[i128; 13]> {
        let axes = self.in_grid_order([0, 1, 2]);
        let terms = |moments: &Moments| moments.terms(axes, corner.map(i128::from));
        alloc::collect(self.moments_of_runs().iter().map(terms))
    }

    /// The axes are those of the runs, which may be turned.
    fn moments_of_runs(&self) -> Vec<Moments> {
        self.totals(Moments::default(), |moments, run| {
            let [layer, row] = self.space.layer_and_row(run.row).map(|index| index as i128);
            let [first, len] = [run.cols.start, run.cols.len()].map(|n| n as u64);
            // The sums of 0, 1 … len − 1, and of their squares.
            let steps = len * (len - 1) / 2;
            let squares = (u128::from(steps) * u128::from(2 * len - 1) / 3) as i128;
            let [first, len, steps] = [first, len, steps].map(i128::from);
            let sums = [len * layer, len * row, len * first + steps];
            moments.size += len;
            for (axis, sum) in sums.into_iter().enumerate() {
                moments.sums[axis] += sum;
                moments.products[0][axis] += layer * sum;
                moments.products[1][axis] += row * sum;
            }
            moments.products[2][2] += first * (sums[2] + steps) + squares;
        })
    }
}
