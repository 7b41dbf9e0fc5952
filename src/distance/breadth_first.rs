//! Breadth-first search, one distance at a time.
//!
//! Whether a neighbour is open cannot be foretold on a wide frontier, so each is queued without a
//! branch, and the cache misses of many cells overlap. In a corridor each step waits for the one
//! before, and there a branch lets the processor run ahead.

use super::Watch;
use crate::{Axes, Edge, Grid, Neighbours, Result, alloc};

pub const OPEN: u8 = 0;
/// A wall, or a cell that has been queued.
pub const CLOSED: u8 = 1;

/// The widest frontier that is searched with branches.
const NARROW: usize = 4;
const CELLS_BETWEEN_CHECKS: usize = 1 << 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    row: u32,
    col: u32,
}

impl Place {
    pub fn new((row, col): (usize, usize)) -> Place {
        Place { row: row as u32, col: col as u32 }
    }

    pub fn get(self) -> (usize, usize) {
        (self.row as usize, self.col as usize)
    }
}

#[derive(Clone, Debug)]
pub struct Search {
    cells: Grid<u8>,
    starts: Vec<Place>,
    neighbours: Neighbours,
    edges: Axes<Edge>,
}

/// The rows or the columns of the grid.
#[derive(Clone, Copy)]
struct Axis {
    last: u32,
    before_first: u32,
    after_last: u32,
}

impl Axis {
    /// A step over a bounded edge stays put. It lands on a cell that is a neighbour anyway, or closed.
    fn new(len: usize, edge: Edge) -> Axis {
        let last = len.saturating_sub(1) as u32;
        let (before_first, after_last) = if edge == Edge::Wrap { (last, 0) } else { (0, last) };
        Axis { last, before_first, after_last }
    }

    #[inline(always)]
    fn around(self, at: u32) -> (u32, u32) {
        (
            if at == 0 { self.before_first } else { at - 1 },
            if at == self.last { self.after_last } else { at + 1 },
        )
    }
}

impl Search {
    pub fn new(
        mut cells: Grid<u8>,
        mut starts: Vec<Place>,
        neighbours: Neighbours,
        edges: Axes<Edge>,
    ) -> Search {
        starts.retain(|start| std::mem::replace(&mut cells[start.get()], CLOSED) == OPEN);
        Search { cells, starts, neighbours, edges }
    }

    pub fn no_steps(&self) -> Grid<i32> {
        self.cells.map(|_| -1)
    }

    /// Walks back from a goal to a start, each time to a cell that is one step nearer.
    pub fn path_to(&self, goal: (usize, usize), steps: &Grid<i32>) -> Vec<(usize, usize)> {
        let mut path = alloc::with_capacity(steps[goal] as usize + 1);
        path.push(goal);
        for distance in (0..steps[goal]).rev() {
            let mut near = steps.neighbours(path[path.len() - 1], self.neighbours, self.edges);
            path.extend(near.find(|&place| steps[place] == distance));
        }
        path.reverse();
        path
    }

    pub fn open_cells(&self) -> usize {
        memchr::memchr_iter(OPEN, self.cells.cells()).count()
    }

    /// Calls `visit` with the index and distance of each cell, nearest first, until it returns true.
    /// Returns the last distance.
    pub fn run(
        &mut self,
        watch: &Watch,
        visit: impl FnMut(usize, u32) -> bool,
    ) -> Result<Option<u32>> {
        if self.neighbours == Neighbours::Four {
            self.run_with::<false>(watch, visit)
        } else {
            self.run_with::<true>(watch, visit)
        }
    }

    #[inline(never)]
    fn run_with<const CORNERS: bool>(
        &mut self,
        watch: &Watch,
        mut visit: impl FnMut(usize, u32) -> bool,
    ) -> Result<Option<u32>> {
        let stride = self.cells.cols();
        let axes =
            [Axis::new(self.cells.rows(), self.edges.rows), Axis::new(stride, self.edges.cols)];
        let cells = self.cells.cells_mut();
        let index = |place: Place| place.row as usize * stride + place.col as usize;
        let (mut frontier, mut next) = (std::mem::take(&mut self.starts), Vec::new());
        let (mut len, mut distance, mut unchecked) = (frontier.len(), 0, 0);
        while len > 0 {
            let room = (8 * len).min(cells.len()) + 1;
            if next.len() < room {
                alloc::resize(&mut next, room, Place::default());
            }
            let (queue, mut queued) = (&mut next[..], 0);
            for &place in &frontier[..len] {
                if visit(index(place), distance) {
                    return Ok(Some(distance));
                }
                if len <= NARROW {
                    each_neighbour::<CORNERS>(
                        axes,
                        place,
                        #[inline(always)]
                        |near| {
                            if cells[index(near)] == OPEN {
                                (cells[index(near)], queue[queued]) = (CLOSED, near);
                                queued += 1;
                            }
                        },
                    );
                } else {
                    each_neighbour::<CORNERS>(
                        axes,
                        place,
                        #[inline(always)]
                        |near| {
                            queue[queued] = near;
                            queued += usize::from(
                                std::mem::replace(&mut cells[index(near)], CLOSED) ^ CLOSED,
                            );
                        },
                    );
                }
            }
            unchecked += len;
            if unchecked > CELLS_BETWEEN_CHECKS {
                watch.check(distance.into())?;
                unchecked = 0;
            }
            std::mem::swap(&mut frontier, &mut next);
            (len, distance) = (queued, distance + 1);
        }
        Ok(distance.checked_sub(1))
    }
}

#[inline(always)]
fn each_neighbour<const CORNERS: bool>(
    [rows, cols]: [Axis; 2],
    Place { row, col }: Place,
    mut visit: impl FnMut(Place),
) {
    let ((above, below), (left, right)) = (rows.around(row), cols.around(col));
    visit(Place { row: above, col });
    visit(Place { row, col: left });
    visit(Place { row, col: right });
    visit(Place { row: below, col });
    if CORNERS {
        visit(Place { row: above, col: left });
        visit(Place { row: above, col: right });
        visit(Place { row: below, col: left });
        visit(Place { row: below, col: right });
    }
}
