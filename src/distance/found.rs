//! What a search or a transform gives.

use crate::error::counted;
use crate::grid::{Cell, Turn};
use crate::{AnyGrid, BitGrid, Grid, Hint, Kind, Result};
use std::fmt;
use std::sync::Arc;

/// One distance.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
#[non_exhaustive]
pub enum Length {
    /// A number of steps, or a sum of whole costs.
    Whole(u64),
    /// Any other.
    Real(f64),
}

impl From<Length> for f64 {
    fn from(length: Length) -> f64 {
        match length {
            Length::Whole(whole) => whole as f64,
            Length::Real(real) => real,
        }
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Length::Whole(whole) => whole.fmt(f),
            Length::Real(real) => real.fmt(f),
        }
    }
}

/// The distance to each cell. Walls, missing cells and cells that cannot be reached get -1 among whole
/// numbers, and infinity among fractions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Lengths {
    /// Steps.
    Steps(Grid<i32>),
    /// Sums of whole costs.
    Whole(Grid<i64>),
    /// Fractions.
    Real(Grid<f64>),
    /// Fractions, with [`Query::single_precision`](super::Query::single_precision).
    Single(Grid<f32>),
}

/// A type of [`Lengths`].
trait Reach: bytemuck::Pod + PartialOrd {
    type Bits: Cell;
    const KIND: Kind;
    /// The distance to a cell that is out of reach.
    const NONE: Self;
}

macro_rules! impl_reach {
    ($($type:ty: $bits:ty, $kind:ident, $none:expr;)*) => {$(
        impl Reach for $type {
            type Bits = $bits;
            const KIND: Kind = Kind::$kind;
            const NONE: Self = $none;
        }
    )*};
}

impl_reach! {
    i32: u32, Signed, -1;
    i64: u64, Signed, -1;
    f32: u32, Float, f32::INFINITY;
    f64: u64, Float, f64::INFINITY;
}

/// Compiles an expression once for each type of [`Lengths`].
macro_rules! each_type {
    ($lengths:expr, $grid:pat => $body:expr) => {
        match $lengths {
            Lengths::Steps($grid) => $body,
            Lengths::Whole($grid) => $body,
            Lengths::Real($grid) => $body,
            Lengths::Single($grid) => $body,
        }
    };
}

impl Lengths {
    /// The distance to the cell at `(row, col)`, if it is in the grid and can be reached.
    pub fn get(&self, place: (usize, usize)) -> Option<Length> {
        let real = |length: f64| length.is_finite().then_some(Length::Real(length));
        match self {
            Lengths::Steps(grid) => (*grid.get(place)?).try_into().ok().map(Length::Whole),
            Lengths::Whole(grid) => (*grid.get(place)?).try_into().ok().map(Length::Whole),
            Lengths::Real(grid) => real(*grid.get(place)?),
            Lengths::Single(grid) => real((*grid.get(place)?).into()),
        }
    }

    pub(super) fn turned(mut self, turn: Turn) -> Lengths {
        fn of<T: Reach>(lengths: &Grid<T>, turn: Turn) -> Grid<T> {
            let bits = turn.cells::<T::Bits>(bytemuck::cast_slice(lengths.cells()));
            let (rows, cols) = (bits.rows(), bits.cols());
            Grid::new(rows, cols, bytemuck::cast_vec(bits.into_cells()))
                .expect("the sizes are equal")
        }
        each_type!(&mut self, lengths => *lengths = of(lengths, turn));
        self
    }

    pub(super) fn leave_out(&mut self, cells: &BitGrid) {
        each_type!(self, grid => cells.fill(grid.cells_mut(), Reach::NONE));
    }

    /// The distances as a grid, with the layers and the georeference of the `input` that they were
    /// measured on. Its missing cells stay missing. With `only_reached`, so do all cells out of reach.
    pub fn to_grid(&self, input: &AnyGrid<'_>, only_reached: bool) -> AnyGrid<'_> {
        fn of<'a, T: Reach>(
            lengths: &'a Grid<T>,
            input: &AnyGrid<'_>,
            only_reached: bool,
        ) -> Result<AnyGrid<'a>> {
            let bits: &[T::Bits] = bytemuck::cast_slice(lengths.cells());
            let mut grid = AnyGrid::new(lengths.rows(), lengths.cols(), T::KIND, bits)?;
            grid.meaning.frame = input.frame().for_result();
            if only_reached || input.missing().is_some() {
                let unreached = lengths.map(|&length| u8::from(length == T::NONE));
                let mut missing = BitGrid::where_nonzero(unreached.view());
                // A missing cell that has a distance was measured, as those beside a road are.
                if let Some(absent) = input.missing().filter(|_| !only_reached) {
                    missing.retain(absent);
                }
                grid.set_missing(missing.any().then(|| Arc::new(missing)));
            }
            Ok(grid)
        }
        each_type!(self, lengths => of(lengths, input, only_reached))
            .expect("there is one for each cell")
    }

    /// `open` is the number of cells that are no walls.
    pub(super) fn coverage(&self, open: usize) -> Coverage {
        fn of<T: Reach>(grid: &Grid<T>) -> (usize, Option<(usize, usize)>) {
            let cells = grid.cells();
            let reached = cells.iter().filter(|&&length| length != T::NONE).count();
            let farther = |most: T, &it: &T| if it > most && it != T::NONE { it } else { most };
            let most = cells.iter().fold(T::zeroed(), farther);
            let at = cells.iter().position(|&length| length == most);
            (reached, at.map(|at| (at / grid.cols(), at % grid.cols())))
        }
        let (reached, farthest) = each_type!(self, grid => of(grid));
        Coverage {
            farthest: farthest.and_then(|place| self.get(place)),
            reached,
            unreached: open - reached,
        }
    }
}

/// How far the starts reach.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Coverage {
    /// The largest distance, if any cell is reached.
    pub farthest: Option<Length>,
    /// The cells that are reached, the starts among them.
    pub reached: usize,
    /// The cells that are no walls, but cannot be reached.
    pub unreached: usize,
}

impl Coverage {
    /// The largest distance if every open cell is reached, which is 0 if there is none.
    pub fn farthest_of_all(self) -> Option<Length> {
        (self.unreached == 0).then(|| self.farthest.unwrap_or(Length::Whole(0)))
    }

    /// What the user should know beside [`Coverage::farthest`].
    pub fn note(self) -> Option<Hint> {
        (self.unreached > 0)
            .then(|| format!("{} cannot be reached", counted(self.unreached, "open cell")).into())
    }
}

/// What a search has to find.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Wanted {
    Distances,
    Coverage,
    NearestGoal,
    Path,
    NearestStarts,
    /// All but the nearest starts, for a picture.
    Everything,
}

/// What a search found. Only what was [`Wanted`] means anything.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Found {
    pub lengths: Lengths,
    pub coverage: Coverage,
    pub nearest_goal: Option<Length>,
    pub path: Vec<(usize, usize)>,
    pub nearest_starts: Option<AnyGrid<'static>>,
    pub walls: BitGrid,
}

impl Found {
    /// A distance to print, where `None` is out of reach.
    pub fn shown(&self, length: Option<Length>) -> String {
        match (length, &self.lengths) {
            (Some(length), _) => length.to_string(),
            (None, Lengths::Steps(_) | Lengths::Whole(_)) => "-1".into(),
            (None, _) => "inf".into(),
        }
    }

    /// The path through `grid`, with a row for each place and a column for each axis.
    pub fn places(&self, grid: &AnyGrid<'_>) -> Grid<u32> {
        let ([_, rows, _], axes) = (grid.sides(), grid.shape().len());
        Grid::from_fn(self.path.len(), axes, |step, axis| {
            let (row, col) = self.path[step];
            [row / rows, row % rows, col][3 - axes + axis] as u32
        })
    }

    pub(super) fn of(lengths: Lengths) -> Found {
        Found {
            lengths,
            coverage: Coverage::default(),
            nearest_goal: None,
            path: Vec::new(),
            nearest_starts: None,
            walls: BitGrid::default(),
        }
    }
}
