//! The distance from the nearest of several starts: in steps, in a straight line, or round walls.
//!
//! ```
//! use masume::AnyGrid;
//! use masume::distance::{Length, Metric, Query};
//!
//! let grid: AnyGrid = "S.#.\n#.#G\n#...\n".parse()?;
//! let query = Query::new().start('S').goal('G');
//! assert_eq!(query.nearest_goal(&grid)?, Some(Length::Whole(6)));
//! let straight = query.metric(Metric::Euclidean).distances(&grid)?;
//! assert_eq!(straight.get((0, 3)), Some(Length::Real(3.0)));
//! # Ok::<(), masume::Error>(())
//! ```

mod breadth_first;
mod buckets;
mod cost;
mod dijkstra;
mod euclidean;
pub(crate) mod found;
mod line;
pub(crate) mod maze;
pub(crate) mod method;
pub(crate) mod parts;
mod passes;
pub(crate) mod selection;
pub(crate) mod sites;
mod strips;
#[cfg(test)]
mod tests;

pub use cost::Cost;
pub use found::{Coverage, Length, Lengths};
pub(crate) use {found::Found, found::Wanted, method::search};

use crate::option::{Choice, Takes, options};
use crate::watch::Watch;
use crate::{AnyGrid, Axes, Edge, Neighbours, Places, Points, Result, Value, Values, Watcher};
use selection::Selection;

/// How a distance is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// The fewest steps, or the least sum of the costs of the cells that are entered.
    #[default]
    Steps,
    /// The straight line, exactly. It passes over everything.
    Euclidean,
    /// The shortest way round walls, where a diagonal step is √2 long. With costs, a step costs its
    /// length times the mean of its two cells.
    Geodesic,
}

impl Choice for Metric {
    const CHOICES: &[(Metric, &[&str])] = &[
        (Metric::Steps, &["steps"]),
        (Metric::Euclidean, &["euclidean"]),
        (Metric::Geodesic, &["geodesic"]),
    ];
}

/// Where distances are measured from and to, how, and what is in the way.
#[derive(Clone, Debug, Default)]
pub struct Query {
    start: Selection,
    goal: Selection,
    wall: Option<Vec<Value>>,
    connect: Option<Neighbours>,
    edges: Axes<Edge>,
    metric: Metric,
    spacing: Option<Axes<f64>>,
    cost: Option<Cost>,
    no_corner_cutting: bool,
    inside: bool,
    inclusive: bool,
    single_precision: bool,
    watch: Watch,
}

options! {
    impl Query as query {
        /// The cells to start from.
        start(values as Values) { query.start.values = values.0 }
        /// A place to start from, as a row and a column, or in a volume a layer before them. -1 is the last. There may be several.
        start_at(place as Places) { query.start.places.extend(place.0) }
        /// A point to start from, in the map coordinates of a georeferenced grid. There may be several.
        start_xy(point as Points) { query.start.points.extend(point.0) }
        /// The cells that cannot be entered. By default `#` among characters, unless it is the goal.
        wall(values as Values, Takes::Values { may_be_empty: true }) { query.wall = Some(values.0) }
        /// The cells to reach. The nearest of them counts.
        goal(values as Values) { query.goal.values = values.0 }
        /// A place to reach, as a row and a column, or in a volume a layer before them. -1 is the last. There may be several.
        goal_at(place as Places) { query.goal.places.extend(place.0) }
        /// A point to reach, in the map coordinates of a georeferenced grid. There may be several.
        goal_xy(point as Points) { query.goal.points.extend(point.0) }
        /// Steps, the straight line (euclidean), or the shortest way round walls with true diagonals
        /// (geodesic). By default, steps.
        metric(metric: Metric) { query.metric = metric }
        /// The size of a cell, or its size along each axis. It is not for steps. By default the file's, or else 1.
        spacing(size as Axes<f64>) { query.spacing = Some(size) }
        /// What each cell costs: `own` for its number or digit, costs for some values and 1 for the
        /// rest, as in '#=5,.=0', or both, as in own,G=0.
        cost(cost: Cost) { query.cost = Some(cost) }
        /// The cells that a step can reach: 4 or 8, or in a volume 6, 18 or 26. By default the fewest, or
        /// the most for a geodesic.
        connect(neighbours: Neighbours) { query.connect = Some(neighbours) }
        /// Allows a diagonal step only if the cells beside it are open.
        no_corner_cutting(careful: bool) { query.no_corner_cutting = careful }
        /// Measures the straight line from each cell that is not empty to the nearest cell of another value.
        inside(inside: bool) { query.inside = inside }
        /// Counts the start as a step, so that a way's length is its cells. With costs, it pays for its start.
        inclusive(inclusive: bool) { query.inclusive = inclusive }
        /// What lies beyond the edge: one choice, or one for each axis. By default, bounded.
        edge(edge as Axes<Edge>) { query.edges = edge }
    }
}

/// Each method takes about O(cells). Without walls and costs, large grids use the current rayon pool.
impl Query {
    /// Tells `watcher` how a search gets on, and of starts and goals that are absent or in walls.
    #[must_use]
    pub fn watch(self, watcher: impl Watcher + 'static) -> Query {
        Query { watch: Watch::new(watcher), ..self }
    }

    /// Gives a grid of fractions as `f32`, in half the memory.
    #[must_use]
    pub fn single_precision(self, single_precision: bool) -> Query {
        Query { single_precision, ..self }
    }

    /// The distance to every cell.
    ///
    /// # Errors
    /// If no start is named, a place is outside the grid, options contradict each other, or the grid
    /// has 2^31 cells or more. The other methods fail likewise.
    pub fn distances(&self, grid: &AnyGrid<'_>) -> Result<Lengths> {
        Ok(search(self, grid, Wanted::Distances)?.lengths)
    }

    /// How far the starts reach.
    pub fn coverage(&self, grid: &AnyGrid<'_>) -> Result<Coverage> {
        Ok(search(self, grid, Wanted::Coverage)?.coverage)
    }

    /// The distance to the nearest goal, if one can be reached. A search stops there.
    pub fn nearest_goal(&self, grid: &AnyGrid<'_>) -> Result<Option<Length>> {
        Ok(search(self, grid, Wanted::NearestGoal)?.nearest_goal)
    }

    /// The places of one shortest way from a start to a goal, with both ends. It is empty if there
    /// is none. In a volume, rows are counted through all the layers.
    pub fn path(&self, grid: &AnyGrid<'_>) -> Result<Vec<(usize, usize)>> {
        Ok(search(self, grid, Wanted::Path)?.path)
    }

    /// The grid, with the value of its nearest start in each cell that is reached. Among straight
    /// lines, a tie goes to the lowest column and then the lowest row.
    pub fn nearest_starts(&self, grid: &AnyGrid<'_>) -> Result<AnyGrid<'static>> {
        Ok(search(self, grid, Wanted::NearestStarts)?.nearest_starts.expect("they were wanted"))
    }

    /// Whether a goal is named, by its value or by its place.
    #[cfg(feature = "draw")]
    pub(crate) fn has_goal(&self) -> bool {
        !self.goal.is_empty()
    }

    /// Whether a distance is a number of steps.
    pub(crate) fn counts_steps(&self) -> bool {
        self.metric == Metric::Steps && self.cost.is_none()
    }

    /// Along how many axes a step may move at once.
    fn axes_in_a_step(&self, is_volume: bool) -> Result<usize> {
        let most = if is_volume { Neighbours::TwentySix } else { Neighbours::Eight };
        let chosen = self.connect.or((self.metric == Metric::Geodesic).then_some(most));
        Ok(Neighbours::of(chosen, is_volume)?.axes())
    }
}
