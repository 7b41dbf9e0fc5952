//! The fewest steps through a maze, from the nearest of several starts.
//!
//! ```
//! use masume::distance::Query;
//! use masume::{AnyGrid, Kind};
//! use std::ops::ControlFlow;
//!
//! let grid = AnyGrid::of(Kind::Characters, "S.#.\n#.#G\n#...\n".parse()?);
//! let mut query = Query::default();
//! (query.start.values, query.goal.values) = (vec![b'S'.into()], vec![b'G'.into()]);
//! let keep_going = || ControlFlow::Continue(());
//! assert_eq!(query.maze(&grid)?.nearest_goal(keep_going)?, Some(6));
//! assert_eq!(query.maze(&grid)?.distances(keep_going)?.steps.row(0), [0, 1, -1, 7]);
//! # Ok::<(), masume::Error>(())
//! ```

mod search;
#[cfg(test)]
mod tests;

use crate::hint::hint;
use crate::{AnyGrid, Connectivity, Edge, Error, Grid, Hint, Kind, Result, Setting, Value, memory};
use search::{CLOSED, OPEN, Place, Search};
use std::ops::ControlFlow;

/// Some cells of a grid: all that hold one of these values, and those at these places.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Selection {
    pub values: Vec<Value>,
    /// Each is `(row, col)`, from 0.
    pub places: Vec<(usize, usize)>,
}

impl Selection {
    /// Whether it names no value and no place.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.places.is_empty()
    }
}

/// Where steps are counted from and to, and what is in the way.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Query {
    /// The starts. One that is named by its place is left out if it is a wall.
    pub start: Selection,
    /// The goals, for [`Maze::nearest_goal`] and [`Maze::path`].
    pub goal: Selection,
    /// The values that cannot be entered. By default, `#` among characters unless it is a goal.
    pub wall: Option<Vec<Value>>,
    /// Where a step may go.
    pub connectivity: Connectivity,
    /// What lies beyond the edge.
    pub edge: Edge,
}

/// A grid as a [`Query`] sees it, ready for one search.
#[derive(Clone, Debug)]
pub struct Maze {
    search: Search,
    goals: Vec<Place>,
    notes: Vec<Hint>,
}

/// The result of a whole search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Distances {
    /// The steps to each cell, and -1 for walls and cells that cannot be reached.
    pub steps: Grid<i32>,
    /// How far the search went.
    pub reach: Reach,
}

/// How far a search went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reach {
    /// The largest distance, if there is a start.
    pub farthest: Option<u32>,
    /// The cells that are no walls, but cannot be reached.
    pub unreached: usize,
}

impl Reach {
    /// What the user should know beside [`Reach::farthest`].
    pub fn note(self) -> Option<String> {
        let cells = crate::error::counted(self.unreached as u64, "open cell");
        (self.unreached > 0).then(|| format!("{cells} cannot be reached"))
    }
}

impl Query {
    /// Finds the walls, starts and goals.
    ///
    /// # Errors
    /// If no start is named, a place is outside the grid, a value is both a goal and a wall, or the
    /// grid has 2^31 cells or more.
    pub fn maze(&self, grid: &AnyGrid<'_>) -> Result<Maze> {
        if self.start.is_empty() {
            let fix = hint!["name one with ", Setting::Start, " or ", Setting::StartAt];
            return Err(Error::advised("there is no start to count steps from", fix));
        }
        if i32::try_from(grid.rows() * grid.cols()).is_err() {
            return Err(Error::TooLarge("distance needs fewer than 2^31 cells".into()));
        }
        let walls = self.walls(grid.kind())?;
        let mut cells = grid.marks(Some(&walls));
        let mut notes = Vec::new();
        let [starts, goals] = [("start", &self.start), ("goal", &self.goal)]
            .map(|(noun, selection)| selection.find(noun, grid, &cells, &mut notes));
        let starts = starts?;
        starts.iter().for_each(|place| cells[place.get()] = OPEN);
        let search = Search::new(cells, &starts, self.connectivity, self.edge);
        Ok(Maze { search, goals: goals?, notes })
    }

    /// The values that cannot be entered, in a grid of this kind.
    pub(crate) fn walls(&self, kind: Kind) -> Result<Vec<Value>> {
        let is_goal = |value: &Value| self.goal.values.contains(value);
        let usual = Some(b'#'.into()).filter(|hash| kind == Kind::Characters && !is_goal(hash));
        let walls = self.wall.clone().unwrap_or_else(|| Vec::from_iter(usual));
        match walls.iter().find(|wall| is_goal(wall)) {
            Some(&both) => Err(Error::Invalid(format!(
                "`{}` cannot be both a goal and a wall",
                kind.show(both)
            ))),
            None => Ok(walls),
        }
    }

    /// The cells of a path that a drawing marks: all but the ends that their own values show.
    pub fn marked<'p>(
        &self,
        grid: &AnyGrid<'_>,
        path: &'p [(usize, usize)],
    ) -> &'p [(usize, usize)] {
        let shows = |end: Option<&(usize, usize)>, selection: &Selection| {
            usize::from(
                end.is_some_and(|&(row, col)| selection.values.contains(&grid.value(row, col))),
            )
        };
        let range = shows(path.first(), &self.start)..path.len() - shows(path.last(), &self.goal);
        path.get(range).unwrap_or_default()
    }
}

impl Selection {
    fn find(
        &self,
        noun: &str,
        grid: &AnyGrid<'_>,
        cells: &Grid<u8>,
        notes: &mut Vec<Hint>,
    ) -> Result<Vec<Place>> {
        let (rows, cols, mut found) = (grid.rows(), grid.cols(), Vec::new());
        if !self.values.is_empty() {
            for at in memchr::memchr_iter(1, grid.marks(Some(&self.values)).cells()) {
                memory::push(&mut found, Place::new((at / cols, at % cols)));
            }
            if found.is_empty() {
                let names =
                    Vec::from_iter(self.values.iter().map(|&value| grid.kind().show(value)));
                notes.push(
                    format!("no cell is `{}`, which would be a {noun}", names.join("` or `"))
                        .into(),
                );
            }
        }
        for &(row, col) in &self.places {
            match cells.get((row, col)) {
                None => {
                    let cause =
                        format!("the {noun} at {row},{col} is outside the {rows}×{cols} grid");
                    return Err(Error::advised(
                        cause,
                        "give its row and then its column, each from 0",
                    ));
                }
                Some(&CLOSED) => notes.push(format!("the {noun} at {row},{col} is a wall").into()),
                Some(_) => memory::push(&mut found, Place::new((row, col))),
            }
        }
        Ok(found)
    }
}

/// Each search takes O(cells), and asks `watch` from time to time whether to go on.
impl Maze {
    /// Starts and goals that are missing or in walls, for the user to see.
    pub fn notes(&self) -> &[Hint] {
        &self.notes
    }

    /// The distance to every cell.
    ///
    /// # Errors
    /// [`Error::Stopped`] if `watch` breaks.
    pub fn distances(mut self, watch: impl Fn() -> ControlFlow<()>) -> Result<Distances> {
        let mut steps = self.search.no_steps();
        let cells = steps.cells_mut();
        let farthest = self.search.run(watch, |at, distance| {
            cells[at] = distance as i32;
            false
        })?;
        Ok(Distances { steps, reach: Reach { farthest, unreached: self.search.open_cells() } })
    }

    /// [`Distances::reach`] alone.
    ///
    /// # Errors
    /// As [`Maze::distances`].
    pub fn reach(mut self, watch: impl Fn() -> ControlFlow<()>) -> Result<Reach> {
        let farthest = self.search.run(watch, |_, _| false)?;
        Ok(Reach { farthest, unreached: self.search.open_cells() })
    }

    /// The distance to the nearest goal, if one can be reached.
    ///
    /// # Errors
    /// As [`Maze::distances`].
    pub fn nearest_goal(mut self, watch: impl Fn() -> ControlFlow<()>) -> Result<Option<u32>> {
        Ok(self.search_for_goal(watch, |_, _| {})?.map(|(_, distance)| distance))
    }

    /// The places of one shortest way from a start to a goal, with both ends. It is empty if there is none.
    ///
    /// # Errors
    /// As [`Maze::distances`].
    pub fn path(mut self, watch: impl Fn() -> ControlFlow<()>) -> Result<Vec<(usize, usize)>> {
        let mut steps = self.search.no_steps();
        let cells = steps.cells_mut();
        let Some((goal, distance)) =
            self.search_for_goal(watch, |at, distance| cells[at] = distance as i32)?
        else {
            return Ok(Vec::new());
        };
        let mut path = memory::with_capacity(distance as usize + 1);
        path.push((goal / steps.cols(), goal % steps.cols()));
        for distance in (0..distance as i32).rev() {
            let mut near =
                steps.neighbours(path[path.len() - 1], self.search.connectivity, self.search.edge);
            path.extend(near.find(|&place| steps[place] == distance));
        }
        path.reverse();
        Ok(path)
    }

    /// The index of the nearest goal, and its distance. `visit` sees each cell up to it.
    fn search_for_goal(
        &mut self,
        watch: impl Fn() -> ControlFlow<()>,
        mut visit: impl FnMut(usize, u32),
    ) -> Result<Option<(usize, u32)>> {
        let (mut is_goal, mut found) = (self.search.no_marks(), None);
        self.goals.iter().for_each(|place| is_goal[place.get()] = true);
        self.search.run(watch, |at, distance| {
            visit(at, distance);
            found = is_goal.cells()[at].then_some((at, distance));
            found.is_some()
        })?;
        Ok(found)
    }
}
