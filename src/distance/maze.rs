//! A grid as a query sees it: its walls, costs, starts and goals.

use super::cost::Costs;
use super::selection::Selected;
use super::{Metric, Query, Wanted, passes};
use crate::grid::{Space, first_shared};
use crate::hint::hint;
use crate::option::Choice;
use crate::{AnyGrid, BitGrid, Ceiling, Error, Kind, Result, Setting, Value};

/// The cells that cannot be entered in a map of the Moving AI benchmarks, and its other cells.
const MAP_WALLS: &[u8] = b"@OTW";
const MAP_GROUND: &[u8] = b".GS";

pub struct Maze {
    pub space: Space,
    /// Along how many axes a step may move at once.
    pub axes: usize,
    /// The size of a cell along each axis.
    pub spacing: [f64; 3],
    /// Missing cells are among them, and starts that were named by their value are not.
    pub walls: BitGrid,
    pub costs: Costs,
    pub starts: Selected,
    pub goals: Selected,
}

/// Every distance has to fit in an `i32`.
pub const CEILING: Ceiling = Ceiling { operation: "distance", power: 31 };

impl Maze {
    pub fn new(query: &Query, grid: &AnyGrid<'_>, wanted: Wanted) -> Result<Maze> {
        check(query, wanted)?;
        let space = grid.space(query.edges)?;
        CEILING.check(space.cells() as u64)?;
        let axes = query.axes_in_a_step(space.is_volume)?;
        let spacing = match query.metric {
            Metric::Steps => [1.0; 3],
            _ => grid.frame().spacing_or(query.spacing)?,
        };
        if query.metric == Metric::Euclidean && !passes::suits(space) {
            return Err(Error::too_large(
                "straight lines need fewer than 2^28 cells along each side",
            ));
        }

        let watch = &query.watch;
        let mut starts = query.start.find("start", grid, watch)?;
        let mut goals = query.goal.find("goal", grid, watch)?;
        let wall_values = query.walls(grid)?;
        let mut walls = grid.bits(&wall_values);
        if !walls.any() {
            match &query.wall {
                Some(named) if named.is_empty() => {}
                Some(named) => watch.note(grid.kind().note_on_absent(named, "a wall")),
                None => query.check_cells_matter(grid, wanted)?,
            }
        }
        if let Some(missing) = grid.missing() {
            // A map of roads often calls all the land between them no-data.
            let is_roads = query.metric == Metric::Euclidean
                && grid.frame().no_data() == Some(0.0)
                && starts.by_value.as_ref().is_some_and(|starts| {
                    starts.population() + missing.population() == space.cells() as u64
                });
            if !is_roads {
                walls.add(missing);
            }
        }
        let mut costs = Costs::Even;
        if let Some(cost) = &query.cost {
            let ends = [&starts.indices(grid.cols())[..], &goals.indices(grid.cols())];
            costs = cost.of_cells(grid, ends, query.metric == Metric::Geodesic, &mut walls)?;
        }
        if let Some(starts) = &starts.by_value {
            walls.remove(starts);
        }
        query.start.drop_walls(&mut starts, "start", grid, &walls, watch);
        query.goal.drop_walls(&mut goals, "goal", grid, &walls, watch);
        if query.inside && grid.missing().is_some() {
            watch.note("missing cells count as empty ones, so each is a boundary");
        }
        Ok(Maze { space, axes, spacing, walls, costs, starts, goals })
    }
}

/// Refuses options that contradict each other.
pub fn check(query: &Query, wanted: Wanted) -> Result<()> {
    let is_straight = query.metric == Metric::Euclidean;
    let choose = |metric: Metric| hint!["choose ", Setting::with("metric", metric.name())];
    let round_walls = || hint![choose(Metric::Geodesic), " for the shortest way round walls"];
    let has_walls = query.wall.as_ref().is_some_and(|walls| !walls.is_empty());
    let (cause, fix) = if query.inside && !is_straight {
        ("only straight lines are measured inside", choose(Metric::Euclidean))
    } else if query.inside && (!query.start.is_empty() || wanted == Wanted::NearestStarts) {
        ("a distance inside a region has no start", hint!["leave out ", Setting::named("inside")])
    } else if !query.inside && query.start.is_empty() {
        let fix =
            hint!["name one with ", Setting::named("start"), " or ", Setting::named("start-at")];
        ("there is no start to count steps from", fix)
    } else if is_straight && (has_walls || query.cost.is_some()) {
        ("a straight line knows no walls or costs", round_walls())
    } else if is_straight && (wanted == Wanted::Path || query.no_corner_cutting) {
        ("a straight line takes no steps", round_walls())
    } else if query.inclusive && query.metric != Metric::Steps {
        ("only steps can count their start", choose(Metric::Steps))
    } else if query.spacing.is_some() && query.metric == Metric::Steps {
        let geodesic = Setting::with("metric", Metric::Geodesic.name());
        let fix = hint![choose(Metric::Euclidean), ", or ", geodesic];
        ("steps do not depend on the size of a cell", fix)
    } else {
        return Ok(());
    };
    Err(Error::advised(cause, fix))
}

impl Query {
    /// Refuses a grid without walls whose cells would all be ignored, though they differ. The user
    /// has most likely forgotten to say which of them are the walls.
    fn check_cells_matter(&self, grid: &AnyGrid<'_>, wanted: Wanted) -> Result<()> {
        let names_values = !self.start.values.is_empty() || !self.goal.values.is_empty();
        if self.metric == Metric::Euclidean
            || wanted == Wanted::NearestStarts
            || names_values
            || self.cost.is_some()
            || grid.missing().is_some()
        {
            return Ok(());
        }
        let is_suspect = grid.characters().is_none_or(|text| {
            let cells = text.cells();
            // A map that has been through an array no longer says that it is one.
            cells.iter().all(|cell| MAP_WALLS.contains(cell) || MAP_GROUND.contains(cell))
                && cells.iter().filter(|cell| b"@T".contains(cell)).nth(1).is_some()
        });
        if !is_suspect || matches!(grid.float_range(), (least, most) if least == most) {
            return Ok(());
        }
        let fix = hint![
            "name the walls with ",
            Setting::named("wall"),
            ", or give it '' if there are none"
        ];
        Err(Error::advised("the cells differ, but none is a wall or has a cost", fix))
    }

    /// The values that cannot be entered.
    fn walls(&self, grid: &AnyGrid<'_>) -> Result<Vec<Value>> {
        if let Some(walls) = &self.wall {
            let Some(both) = first_shared(walls, &self.goal.values) else {
                return Ok(walls.clone());
            };
            let both = grid.kind().show(both);
            return Err(Error::invalid(format!("`{both}` cannot be both a goal and a wall")));
        }
        let usual = match grid.kind() {
            Kind::Characters if self.metric == Metric::Euclidean => b"",
            Kind::Characters if grid.meaning.is_map => MAP_WALLS,
            Kind::Characters => b"#",
            _ => b"",
        };
        let costs = self.cost.as_ref().map_or(&[][..], |cost| cost.pairs());
        let mut walls = Vec::from_iter(usual.iter().map(|&wall| Value::from(wall)));
        walls.retain(|wall| {
            !self.goal.values.contains(wall) && costs.iter().all(|it| it.0 != *wall)
        });
        Ok(walls)
    }
}
