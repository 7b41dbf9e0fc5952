//! `distance`

use crate::arrays::{self, AnyArray};
use crate::failure::{Outcome, worded};
use crate::{names, running};
use masume::distance::Query;
use masume::{Grid, Value};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

/// Values, and places.
type Selection = (Vec<Value>, Vec<(usize, usize)>);

#[derive(Clone, Copy)]
enum Wanted {
    Distances,
    Farthest,
    Goal,
    Path,
}

/// What is `wanted`, and the notes.
#[pyfunction]
pub fn distance<'py>(
    cells: AnyArray<'py>,
    ends: (Selection, Selection),
    wall: Option<Vec<Value>>,
    connect: &Bound<'py, PyAny>,
    edge: &Bound<'py, PyAny>,
    wanted: &Bound<'py, PyAny>,
) -> Outcome<(Bound<'py, PyAny>, Vec<String>)> {
    use Wanted::{Distances, Farthest, Goal, Path};
    let (py, grid, mut query) = (edge.py(), cells.grid()?, Query::default());
    ((query.start.values, query.start.places), (query.goal.values, query.goal.places)) = ends;
    (query.wall, query.connectivity, query.edge) =
        (wall, names::connectivity(connect)?, names::edge(edge)?);
    let maze = running::detached(py, || query.maze(&grid))?;
    let (size, mut notes) =
        ((grid.rows() * grid.cols()) as u64, Vec::from_iter(maze.notes().iter().map(worded)));
    let number = |steps: Option<u32>| steps.map_or(-1, i64::from).into_bound_py_any(py);
    let choices =
        [("distances", Distances), ("farthest", Farthest), ("goal", Goal), ("path", Path)];
    let result = match names::choose("wanted", wanted, &choices)? {
        Distances => {
            arrays::export(py, running::run(py, size, 1, |watch| maze.distances(watch))?.steps)?
                .into_any()
        }
        Farthest => {
            let reach = running::run(py, size, 1, |watch| maze.reach(watch))?;
            notes.extend(reach.note());
            number(reach.farthest)?
        }
        Goal => number(running::run(py, size, 1, |watch| maze.nearest_goal(watch))?)?,
        Path => {
            let places = running::run(py, size, 1, |watch| {
                let path = maze.path(watch)?;
                Ok(Grid::from_fn(path.len(), 2, |step, axis| {
                    <[usize; 2]>::from(path[step])[axis] as i64
                }))
            })?;
            arrays::export(py, places)?.into_any()
        }
    };
    Ok((result, notes))
}
