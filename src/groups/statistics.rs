//! Measures that are taken only when asked for, each in one pass over the runs.

use super::{Ellipse, Labelling, Wraps};
use crate::grid::each_width;
use crate::hint::hint;
use crate::option::Choice;
use crate::{AnyGrid, BitGrid, Error, GridView, Kind, Result, Setting, Value, alloc};

/// A second grid's values over one group, without the missing ones. If all are missing, the mean is
/// NaN, and so are the least and the greatest of fractions. Those of integers then mean nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Summary<T = Value> {
    pub sum: T,
    pub mean: f64,
    pub least: T,
    pub greatest: T,
}

/// How a second grid's values are spread over one group.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spread {
    /// The cells whose value is not missing.
    pub valid: u64,
    /// Their standard deviation, as of a whole population. It is NaN if there are none.
    pub std: f64,
}

/// A further column for a table of groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// See [`Labelling::centroids`].
    Centroid,
    /// See [`Labelling::wraps`].
    Wraps,
    /// See [`Labelling::ellipses`].
    Axes,
    /// See [`Labelling::crofton_perimeters`].
    Crofton,
    /// See [`Labelling::centres_of_mass`].
    Mass,
    /// The size and the perimeter in the units of [`Query::spacing`](super::Query::spacing).
    Area,
    /// See [`Labelling::spreads`].
    Std,
}

impl Choice for Measure {
    const CHOICES: &[(Measure, &[&str])] = &[
        (Measure::Centroid, &["centroid"]),
        (Measure::Wraps, &["wraps"]),
        (Measure::Axes, &["axes"]),
        (Measure::Crofton, &["crofton"]),
        (Measure::Mass, &["mass"]),
        (Measure::Area, &["area", "volume"]),
        (Measure::Std, &["std"]),
    ];
}

/// Further columns for a table of groups, each from the [`Labelling`]'s function of that name.
/// Lengths are in the units of [`Query::spacing`](super::Query::spacing).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Measures {
    pub centroids: Option<Vec<[f64; 2]>>,
    /// In a volume, the layer of each centroid.
    pub centroid_layers: Option<Vec<f64>>,
    pub wraps: Option<Vec<Wraps>>,
    /// In a volume, whether each group goes right round the layers.
    pub wraps_layers: Option<Vec<bool>>,
    pub ellipses: Option<Vec<Ellipse>>,
    pub crofton_perimeters: Option<Vec<f64>>,
    /// In a volume, they are volumes.
    pub areas: Option<Vec<f64>>,
    /// The perimeters, or in a volume the surfaces.
    pub outlines: Option<Vec<f64>>,
    pub spreads: Option<Vec<Spread>>,
    pub centres_of_mass: Option<Vec<[f64; 3]>>,
    pub summaries: Option<Vec<Summary>>,
    pub real_summaries: Option<Vec<Summary<f64>>>,
}

impl Labelling {
    /// Takes the `wanted` measures, and summarises the `values` if there are any.
    ///
    /// # Errors
    /// As [`Labelling::summaries`]. If the mass or the spread is wanted and there are no values, or
    /// Crofton's perimeter of a volume or of oblong cells. If a length is wanted of cells in degrees.
    pub fn measures(&self, wanted: &[Measure], values: Option<&AnyGrid<'_>>) -> Result<Measures> {
        let mut measures = Measures::default();
        match values {
            Some(values) if values.kind() == Kind::Float => {
                measures.real_summaries = Some(self.real_summaries(values)?)
            }
            Some(values) => measures.summaries = Some(self.summaries(values)?),
            None => {}
        }
        let values_for = |name: &str| {
            let fix = hint!["give one with ", Setting::named("values")];
            values.ok_or_else(|| Error::advised(format!("{name} needs a grid of values"), fix))
        };
        let sides = || self.frame().spacing_or(self.spacing);
        for measure in wanted {
            match measure {
                Measure::Centroid => {
                    measures.centroids = Some(self.centroids());
                    measures.centroid_layers =
                        self.is_volume().then(|| of_first_axis(self.mean_places()));
                }
                Measure::Wraps => {
                    measures.wraps = Some(self.wraps());
                    measures.wraps_layers =
                        self.is_volume().then(|| of_first_axis(self.wrapped_axes()));
                }
                Measure::Axes => measures.ellipses = Some(self.ellipses_with(sides()?)),
                Measure::Crofton => {
                    measures.crofton_perimeters = Some(self.croftons_with(sides()?)?)
                }
                Measure::Mass => {
                    measures.centres_of_mass = Some(self.centres_of_mass(values_for("the mass")?)?)
                }
                Measure::Std => measures.spreads = Some(self.spreads(values_for("std")?)?),
                Measure::Area => {
                    let cell: f64 = sides()?[usize::from(!self.is_volume())..].iter().product();
                    measures.areas = Some(alloc::collect(
                        self.sizes().into_iter().map(|size| size as f64 * cell),
                    ));
                    measures.outlines = Some(self.outlines(sides()?));
                }
            }
        }
        Ok(measures)
    }

    /// The number of cells in each group.
    pub fn sizes(&self) -> Vec<u64> {
        self.totals(0, |size, run| *size += run.cols.len() as u64)
    }

    /// The sizes, from the largest down.
    pub fn sizes_descending(&self) -> Vec<u64> {
        let mut sizes = self.sizes();
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        sizes
    }

    /// The mean row and column of each group. On a torus too, they are the grid's own.
    pub fn centroids(&self) -> Vec<[f64; 2]> {
        alloc::collect(self.mean_places().into_iter().map(|[_, row, col]| [row, col]))
    }

    fn mean_places(&self) -> Vec<[f64; 3]> {
        // Twice each sum is a whole number, so nothing is rounded before the division.
        let totals = self.totals([0u128; 4], |[size, layers, rows, cols], run| {
            let [layer, row] = self.space.layer_and_row(run.row);
            let len = run.cols.len() as u128;
            *size += 2 * len;
            *layers += 2 * len * layer as u128;
            *rows += 2 * len * row as u128;
            *cols += len * (run.cols.start + run.cols.end - 1) as u128;
        });
        let mean = |[size, sums @ ..]: [u128; 4]| {
            self.in_grid_order(sums).map(|sum| sum as f64 / size as f64)
        };
        alloc::collect(totals.into_iter().map(mean))
    }

    /// What a second grid holds over each group. Its characters are read by [`AnyGrid::numbers`].
    ///
    /// # Errors
    /// If it has another size, lies elsewhere on the earth, or has a cell that is not a number.
    pub fn summaries(&self, values: &AnyGrid<'_>) -> Result<Vec<Summary>> {
        let values = self.beside(values)?;
        let values = values.integers()?;
        let start = Summary { sum: 0, mean: 0.0, least: Value::MAX, greatest: Value::MIN };
        Ok(each_width!(values.cells(), cells => {
            let value = |cell| Some(values.kind().value(cell));
            self.summarise(values.shaped(cells), values.missing(), start, value, |sum| sum as f64)
        }))
    }

    /// As [`Labelling::summaries`], in floats.
    ///
    /// # Errors
    /// As [`Labelling::summaries`].
    pub fn real_summaries(&self, values: &AnyGrid<'_>) -> Result<Vec<Summary<f64>>> {
        let values = self.beside(values)?;
        let values = values.floats();
        let start = Summary { sum: 0.0, mean: 0.0, least: f64::INFINITY, greatest: -f64::INFINITY };
        let mut summaries = each_width!(values.cells(), cells => {
         let value = |cell| unless_nan(Kind::Float.float(cell));
         self.summarise(values.shaped(cells), None, start, value, |sum| sum)
        });
        for summary in summaries.iter_mut().filter(|summary| summary.least > summary.greatest) {
            summary.least = f64::NAN;
            summary.greatest = f64::NAN;
        }
        Ok(summaries)
    }

    /// The mean layer, row and column of each group, with each cell weighted by its value. A missing
    /// value weighs nothing. Where the weights add up to 0, the result is not finite.
    ///
    /// # Errors
    /// As [`Labelling::summaries`].
    pub fn centres_of_mass(&self, values: &AnyGrid<'_>) -> Result<Vec<[f64; 3]>> {
        let add = |[mass, sums @ ..]: [f64; 4], place: [usize; 3], weight: f64| {
            let [layers, rows, cols] =
                [0, 1, 2].map(|axis| sums[axis] + weight * place[axis] as f64);
            [mass + weight, layers, rows, cols]
        };
        let totals = self.fold_floats(&self.beside(values)?, [0.0; 4], add);
        let centre = |[mass, sums @ ..]: [f64; 4]| self.in_grid_order(sums).map(|sum| sum / mass);
        Ok(alloc::collect(totals.into_iter().map(centre)))
    }

    /// How a second grid's values are spread over each group.
    ///
    /// # Errors
    /// As [`Labelling::summaries`].
    pub fn spreads(&self, values: &AnyGrid<'_>) -> Result<Vec<Spread>> {
        // Values are taken from the group's first, so that a large mean costs no digits.
        let add = |[count, first, sum, squares]: [f64; 4], _, value: f64| {
            let first = if count == 0.0 { value } else { first };
            [count + 1.0, first, sum + (value - first), squares + (value - first).powi(2)]
        };
        let spread = |[count, _, sum, squares]: [f64; 4]| Spread {
            valid: count as u64,
            std: ((squares - sum * sum / count) / count).abs().sqrt(),
        };
        Ok(alloc::collect(
            self.fold_floats(&self.beside(values)?, [0.0; 4], add).into_iter().map(spread),
        ))
    }

    /// A second grid as numbers, if it is for the same cells.
    fn beside<'a>(&self, values: &'a AnyGrid<'_>) -> Result<AnyGrid<'a>> {
        let extent = (values.frame(), [values.rows(), values.cols()]);
        self.frame().check_beside(self.shape(), "the values", extent)?;
        values.numbers()
    }

    /// As [`Labelling::fold_values`], with each number as a float.
    fn fold_floats<T: Copy>(
        &self,
        values: &AnyGrid<'_>,
        start: T,
        add: impl Fn(T, [usize; 3], f64) -> T,
    ) -> Vec<T> {
        let kind = values.kind();
        // A missing float is NaN, which is quicker to see than its bit.
        let missing = values.missing().filter(|_| kind != Kind::Float);
        each_width!(values.cells(), cells => {
            self.fold_values(values.shaped(cells), missing, |cell| unless_nan(kind.float(cell)), start, &add)
        })
    }

    fn summarise<C: Copy, T: Copy + PartialOrd + std::ops::AddAssign>(
        &self,
        values: GridView<'_, C>,
        missing: Option<&BitGrid>,
        start: Summary<T>,
        value: impl Fn(C) -> Option<T>,
        to_real: impl Fn(T) -> f64,
    ) -> Vec<Summary<T>> {
        let add = |(mut summary, count): (Summary<T>, u64), _, value: T| {
            summary.sum += value;
            summary.least = if value < summary.least { value } else { summary.least };
            summary.greatest = if value > summary.greatest { value } else { summary.greatest };
            (summary, count + 1)
        };
        let totals = self.fold_values(values, missing, value, (start, 0), add);
        let with_mean = |(summary, count): (Summary<T>, u64)| Summary {
            mean: to_real(summary.sum) / count as f64,
            ..summary
        };
        alloc::collect(totals.into_iter().map(with_mean))
    }

    /// Folds the values that are present over each group. `add` also gets each one's place among the runs.
    #[inline(always)]
    fn fold_values<C: Copy, V, T: Copy>(
        &self,
        values: GridView<'_, C>,
        missing: Option<&BitGrid>,
        value: impl Fn(C) -> Option<V>,
        start: T,
        add: impl Fn(T, [usize; 3], V) -> T,
    ) -> Vec<T> {
        let (cells, cols) = (values.cells(), values.cols());
        self.totals(start, |total, run| {
            let [layer, row] = self.space.layer_and_row(run.row);
            let add = |total, (col, at): (usize, usize)| {
                value(cells[at]).map_or(total, |value| add(total, [layer, row, col], value))
            };
            let places = run.cols.clone().zip(self.indices(&run));
            *total = match missing {
                None => places.fold(*total, add),
                Some(missing) => {
                    places.filter(|(_, at)| !missing.get(at / cols, at % cols)).fold(*total, add)
                }
            };
        })
    }
}

fn unless_nan(cell: f64) -> Option<f64> {
    Some(cell).filter(|cell| !cell.is_nan())
}

fn of_first_axis<T: Copy>(all: Vec<[T; 3]>) -> Vec<T> {
    alloc::collect(all.iter().map(|axes| axes[0]))
}
