//! Chooses the quickest method that answers a question, and runs it.

use super::breadth_first::{CLOSED, OPEN, Place, Search};
use super::cost::Costs;
use super::dijkstra::{Dijkstra, Searched, TOO_LONG, Trace, UNREACHED};
use super::euclidean::{self, Target};
use super::maze::{Maze, check};
use super::{Coverage, Found, Length, Lengths, Metric, Query, Wanted, Watch, passes};
use crate::grid::{Turn, each_width};
use crate::{AnyGrid, BitGrid, Error, Grid, Neighbours, Result, alloc};

/// Finds what is `wanted`, with no more work than that takes.
pub fn search(query: &Query, grid: &AnyGrid<'_>, wanted: Wanted) -> Result<Found> {
    let compares_cells = !query.start.values.is_empty()
        || !query.goal.values.is_empty()
        || query.wall.as_ref().is_some_and(|walls| !walls.is_empty())
        || query.cost.as_ref().is_some_and(|cost| !cost.pairs().is_empty())
        || query.inside;
    let grid = &if compares_cells { grid.integers()? } else { grid.borrowed() };
    let names_places = query.start.has_places() || query.goal.has_places() || query.cost.is_some();
    if let Some(turn) = Turn::of(grid).filter(|_| wanted == Wanted::Distances && !names_places) {
        check(query, wanted)?;
        let mut query = Query { edges: turn.axes(query.edges), ..query.clone() };
        if query.metric != Metric::Steps {
            let [layers, rows, cols] = grid.frame().spacing_or(query.spacing)?;
            let spacing =
                if grid.is_volume() { (layers, rows, cols).into() } else { (rows, cols).into() };
            query.spacing = Some(turn.axes(spacing));
        }
        let Found { lengths, walls, .. } = search(&query, &turn.grid(grid), wanted)?;
        let walls = if walls.any() {
            turn.back().bits(&walls)
        } else {
            BitGrid::new(grid.rows(), grid.cols())
        };
        return Ok(Found { walls, ..Found::of(lengths.turned(turn.back())) });
    }
    let maze = Maze::new(query, grid, wanted)?;
    Job { query, grid, wanted, watch: &query.watch }.run(maze)
}

struct Job<'a> {
    pub query: &'a Query,
    pub grid: &'a AnyGrid<'a>,
    pub wanted: Wanted,
    pub watch: &'a Watch,
}

impl Job<'_> {
    pub fn run(&self, mut maze: Maze) -> Result<Found> {
        let Job { query, wanted, .. } = *self;
        let open = maze.space.cells() - maze.walls.population() as usize;
        let counts_plain_steps =
            query.counts_steps() && !query.inclusive && wanted != Wanted::NearestStarts;
        let needs_every_cell = matches!(wanted, Wanted::Distances | Wanted::Coverage);
        self.watch.check(0)?;
        let mut found = match query.metric {
            _ if maze.space.cells() == 0 => self.of_no_cells(),
            Metric::Euclidean => self.straight_lines(&mut maze),
            _ if counts_plain_steps
                && needs_every_cell
                && open == maze.space.cells()
                && passes::suits(maze.space) =>
            {
                self.passes(&mut maze)
            }
            _ if counts_plain_steps && maze.space.is_flat() && !query.no_corner_cutting => {
                return self.breadth_first(maze, open);
            }
            _ => self.dijkstra(&maze)?,
        };
        if matches!(wanted, Wanted::Coverage | Wanted::Everything) {
            found.coverage = found.lengths.coverage(open);
        }
        Ok(Found { walls: maze.walls, ..found })
    }

    fn shaped<T>(&self, cells: Vec<T>) -> Grid<T> {
        Grid::new(self.grid.rows(), self.grid.cols(), cells).expect("there is one for each cell")
    }

    fn place(&self, at: usize) -> (usize, usize) {
        (at / self.grid.cols(), at % self.grid.cols())
    }

    fn of_no_cells(&self) -> Found {
        let lengths = match self.query.metric {
            Metric::Steps => Lengths::Steps(self.shaped(Vec::new())),
            _ => self.reals(Vec::new()),
        };
        Found {
            nearest_starts: Some(self.nearest_starts(&BitGrid::default(), |_| None)),
            ..Found::of(lengths)
        }
    }

    fn reals(&self, lengths: Vec<f64>) -> Lengths {
        if self.query.single_precision {
            Lengths::Single(self.shaped(lengths).map(|&length| length as f32))
        } else {
            Lengths::Real(self.shaped(lengths))
        }
    }

    /// The grid, with the value of its `origin` in each cell that has one.
    fn nearest_starts(
        &self,
        walls: &BitGrid,
        origin: impl Fn(usize) -> Option<u32>,
    ) -> AnyGrid<'static> {
        let mut nearest = each_width!(self.grid.cells(), cells => {
            let value = |at| cells[origin(at).map_or(at, |origin| origin as usize)];
            AnyGrid::of(self.grid.kind(), self.shaped(alloc::collect((0..cells.len()).map(value))))
        });
        nearest.meaning = self.grid.meaning.clone();
        // Missing cells that are no walls were measured.
        nearest.set_missing(self.grid.shared_missing().filter(|_| walls.any()).cloned());
        nearest.empty_missing();
        nearest
    }

    fn passes(&self, maze: &mut Maze) -> Found {
        let starts = std::mem::take(&mut maze.starts).into_bits(self.grid.rows(), self.grid.cols());
        let steps = match starts.population() {
            0 => alloc::collect((0..maze.space.cells()).map(|_| -1)),
            _ => passes::steps(maze.space, &starts, maze.axes),
        };
        Found::of(Lengths::Steps(self.shaped(steps)))
    }

    fn straight_lines(&self, maze: &mut Maze) -> Found {
        let Maze { space, spacing: sizes, .. } = *maze;
        let target = if self.query.inside {
            Target::other_values(&self.grid.with_empty_missing(), space)
        } else {
            Target::Starts(
                std::mem::take(&mut maze.starts).into_bits(self.grid.rows(), self.grid.cols()),
            )
        };
        if let (Wanted::NearestStarts, Target::Starts(starts)) = (self.wanted, &target) {
            let origins = if starts.population() > 0 {
                euclidean::transform(space, sizes, &target)
            } else {
                Vec::new()
            };
            let nearest_starts =
                Some(self.nearest_starts(&maze.walls, |at| origins.get(at).copied()));
            return Found { nearest_starts, ..Found::of(Lengths::Real(Grid::default())) };
        }
        let mut lengths = if self.query.single_precision {
            Lengths::Single(self.shaped(euclidean::transform(space, sizes, &target)))
        } else {
            Lengths::Real(self.shaped(euclidean::transform(space, sizes, &target)))
        };
        if self.grid.missing().is_some() {
            lengths.leave_out(&maze.walls);
        }
        let goals = maze.goals.indices(space.cols()).into_iter();
        let nearest_goal = goals
            .filter_map(|at| lengths.get(self.place(at)))
            .reduce(|a, b| if b < a { b } else { a });
        Found { nearest_goal, ..Found::of(lengths) }
    }

    fn breadth_first(&self, maze: Maze, open: usize) -> Result<Found> {
        let Job { wanted, watch, .. } = *self;
        let cols = maze.space.cols();
        let starts = alloc::collect(
            maze.starts.indices(cols).into_iter().map(|at| Place::new(self.place(at))),
        );
        let neighbours = if maze.axes == 1 { Neighbours::Four } else { Neighbours::Eight };
        let edges = (maze.space.edges[1], maze.space.edges[2]).into();
        let mut search = Search::new(maze.walls.to_grid(OPEN, CLOSED), starts, neighbours, edges);
        let mut steps = match wanted {
            Wanted::Coverage | Wanted::NearestGoal => Grid::default(),
            _ => search.no_steps(),
        };
        let mut is_goal: Vec<bool> = Vec::new();
        if !matches!(wanted, Wanted::Coverage | Wanted::Distances) {
            is_goal = alloc::zeroed(maze.space.cells());
            for at in maze.goals.indices(cols) {
                is_goal[at] = true;
            }
        }
        let cells = steps.cells_mut();
        // The index of the first goal that is reached, and its distance.
        let mut goal = None;
        let farthest = match wanted {
            Wanted::Coverage => search.run(watch, |_, _| false),
            Wanted::Distances => search.run(watch, |at, distance| {
                cells[at] = distance as i32;
                false
            }),
            Wanted::NearestGoal => search.run(watch, |at, distance| {
                goal = is_goal[at].then_some((at, distance));
                is_goal[at]
            }),
            _ => search.run(watch, |at, distance| {
                cells[at] = distance as i32;
                if is_goal[at] {
                    goal.get_or_insert((at, distance));
                }
                is_goal[at] && wanted == Wanted::Path
            }),
        }?;
        let path = match goal {
            Some((at, _)) if wanted != Wanted::NearestGoal => {
                search.path_to(self.place(at), &steps)
            }
            _ => Vec::new(),
        };
        let whole = |steps: u32| Length::Whole(steps.into());
        let mut found = Found::of(Lengths::Steps(steps));
        if matches!(wanted, Wanted::Coverage | Wanted::Everything) {
            let unreached = search.open_cells();
            found.coverage =
                Coverage { farthest: farthest.map(whole), reached: open - unreached, unreached };
        }
        Ok(Found { nearest_goal: goal.map(|goal| whole(goal.1)), path, walls: maze.walls, ..found })
    }

    fn dijkstra(&self, maze: &Maze) -> Result<Found> {
        let Job { query, wanted, watch, .. } = *self;
        let search = Dijkstra {
            space: maze.space,
            steps: maze.space.steps(maze.axes),
            spacing: (query.metric == Metric::Geodesic).then_some(maze.spacing),
            costs: &maze.costs,
            walls: &maze.walls,
            cuts_corners: !query.no_corner_cutting,
            is_inclusive: query.inclusive,
            trace: match wanted {
                Wanted::Path | Wanted::Everything => Trace::Parent,
                Wanted::NearestStarts => Trace::Origin,
                _ => Trace::Nothing,
            },
            stops_at_goal: matches!(wanted, Wanted::NearestGoal | Wanted::Path),
            watch,
        };
        let [starts, goals] =
            [&maze.starts, &maze.goals].map(|cells| cells.indices(maze.space.cols()));
        let Searched { is_real, mut lengths, traces, nearest_goal } =
            search.run(&starts, &goals)?;

        let too_long = if is_real { f64::INFINITY.to_bits() } else { TOO_LONG };
        let is_too_long = if search.stops_at_goal {
            nearest_goal.is_some_and(|goal| lengths[goal] == too_long)
        } else {
            lengths.contains(&too_long)
        };
        if is_too_long {
            return Err(Error::advised(
                "a sum of these costs passes 64 bits",
                "give smaller costs",
            ));
        }
        let mut path = Vec::new();
        if let Some(goal) = nearest_goal.filter(|_| search.trace == Trace::Parent) {
            let parent = |&at: &usize| Some(traces[at] as usize).filter(|&parent| parent != at);
            for at in std::iter::successors(Some(goal), parent) {
                alloc::push(&mut path, self.place(at));
            }
            path.reverse();
        }
        let nearest_starts = (wanted == Wanted::NearestStarts).then(|| {
            self.nearest_starts(&maze.walls, |at| (lengths[at] != UNREACHED).then(|| traces[at]))
        });
        let length =
            |bits| if is_real { Length::Real(f64::from_bits(bits)) } else { Length::Whole(bits) };
        let nearest_goal = nearest_goal.map(|goal| length(lengths[goal]));
        // As a signed number, `UNREACHED` is -1.
        let lengths = match &maze.costs {
            _ if search.stops_at_goal && is_real => Lengths::Real(Grid::default()),
            _ if search.stops_at_goal => Lengths::Steps(Grid::default()),
            _ if is_real => {
                let unreached = lengths.iter_mut().filter(|bits| **bits == UNREACHED);
                for bits in unreached {
                    *bits = f64::INFINITY.to_bits();
                }
                self.reals(bytemuck::cast_vec(lengths))
            }
            Costs::Even => Lengths::Steps(self.shaped(lengths).map(|&steps| steps as i32)),
            _ => Lengths::Whole(self.shaped(bytemuck::cast_vec(lengths))),
        };
        Ok(Found { nearest_goal, path, nearest_starts, ..Found::of(lengths) })
    }
}
