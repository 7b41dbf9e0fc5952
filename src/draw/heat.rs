//! Heat maps of counts, of sums and of distances.

use super::palette::{self, GREY, INK, PAPER, VERMILION};
use super::square::Square;
use super::{Form, Scene, Style, floats, spread};
use crate::distance::{Found, Length, Query, Wanted, search};
use crate::{AnyGrid, Kind, Result, Value, alloc};
use rustc_hash::FxHashSet;

/// What a square of a maze is, where it has no distance to show.
const WALL: u64 = u64::MAX;
const UNREACHED: u64 = u64::MAX - 1;
const NOT_YET: u64 = u64::MAX - 2;
const UNREACHED_WITH_WALLS: u64 = u64::MAX - 3;
const NOT_YET_WITH_WALLS: u64 = u64::MAX - 4;
/// Every level is below this.
const LEVELS: u64 = 1 << 32;
/// Added to the level of a square that has walls too.
const WITH_WALLS: u64 = LEVELS;
/// Added to the level of a square on the path.
const ON_PATH: u64 = 2 * LEVELS;

/// What a search found in one square.
#[derive(Clone, Copy)]
struct Searched {
    /// The lowest level on the path if the path passes, and otherwise of any cell.
    level: Option<u32>,
    is_on_path: bool,
    has_walls: bool,
    has_floor: bool,
}

impl Searched {
    /// Its key when the search has spread to the level `now`.
    fn key(self, now: u64, is_over: bool) -> u64 {
        match self.level.map(u64::from) {
            Some(level) if is_over && self.is_on_path => ON_PATH + level,
            Some(level) if level <= now && self.has_walls => WITH_WALLS + level,
            Some(level) if level <= now => level,
            None if !self.has_floor => WALL,
            None if is_over && self.has_walls => UNREACHED_WITH_WALLS,
            None if is_over => UNREACHED,
            _ if self.has_walls => NOT_YET_WITH_WALLS,
            _ => NOT_YET,
        }
    }
}

impl Scene {
    /// A heat map, darker where the count is higher.
    pub fn counts(form: Form, title: &str, counts: &AnyGrid<'_>) -> Scene {
        let mut scene = Scene::of_shape(form, title, &counts.shape());
        scene.add_heat("count", counts, (0, counts.range().1));
        scene
    }

    /// A heat map, darker where the sum or the mean is higher.
    pub fn sums(form: Form, title: &str, sums: &AnyGrid<'_>) -> Scene {
        let mut scene = Scene::of_shape(form, title, &sums.shape());
        if sums.kind() == Kind::Float {
            scene.add_floats(sums);
        } else {
            let range = sums.range();
            scene.add_fact("Lowest sum", range.0);
            scene.add_heat("sum", sums, range);
        }
        scene
    }

    fn add_heat(&mut self, what: &str, grid: &AnyGrid<'_>, (least, most): (Value, Value)) {
        self.add_fact(&format!("Highest {what}"), most);
        let style = |key: u64| {
            let value = least + Value::from(key);
            Style::new(palette::heat(key, (most - least) as u64), value, format!("{what} {value}"))
        };
        self.add_squares("", self.squares(), |styles, square| {
            let present = square.cells().filter(|&(row, col)| !grid.is_missing(row, col));
            match present.map(|(row, col)| grid.value(row, col)).max_by_key(|value| value.abs()) {
                Some(value) => styles.index((value - least) as u64, style),
                None => styles.missing(),
            }
        });
    }

    fn add_floats(&mut self, grid: &AnyGrid<'_>) {
        let range = grid.float_range();
        self.add_fact("Lowest value", floats::shown(range.0));
        self.add_fact("Highest value", floats::shown(range.1));
        let style = |key: u64| {
            let float = f64::from_bits(key);
            let shown = floats::shown(float);
            Style::new(floats::colour(float, range), &shown, format!("about {shown}"))
        };
        self.add_squares("", self.squares(), |styles, square| {
            let present = square
                .cells()
                .map(|(row, col)| grid.float(row, col))
                .filter(|float| !float.is_nan());
            match present.max_by(|a, b| a.abs().total_cmp(&b.abs())) {
                Some(float) => styles.index(floats::rounded(float).to_bits(), style),
                None => styles.missing(),
            }
        });
    }

    /// The search spreading from its starts, and then a shortest path if there is a goal.
    ///
    /// # Errors
    /// As [`Query::distances`].
    pub fn distances(form: Form, title: &str, grid: &AnyGrid<'_>, query: &Query) -> Result<Scene> {
        search_scene(form, title, grid, query, &search(query, grid, Wanted::Everything)?)
    }
}

/// [`Scene::distances`], for a search that has already found everything.
pub fn search_scene(
    form: Form,
    title: &str,
    grid: &AnyGrid<'_>,
    query: &Query,
    found: &Found,
) -> Result<Scene> {
    const FRAMES: u64 = 40;
    /// Fractional distances are drawn in this many shades.
    const SHADES: f64 = 1000.0;
    let Found { lengths, coverage, nearest_goal, path, walls, .. } = found;
    let mut scene = Scene::of_shape(form, title, &grid.shape());
    let fact = |length: Option<Length>, otherwise: &str| {
        length.map_or(otherwise.into(), |length| length.to_string())
    };
    scene.add_fact("Farthest", fact(coverage.farthest, "no start"));
    if query.has_goal() {
        scene.add_fact("Nearest goal", fact(*nearest_goal, "out of reach"));
    }
    // Whole distances are their own levels. Otherwise each level stands for this distance.
    let unit = match coverage.farthest {
        Some(Length::Whole(..LEVELS)) | None => None,
        Some(farthest) => Some((f64::from(farthest) / SHADES).max(f64::MIN_POSITIVE)),
    };
    let level = |length: Length| (f64::from(length) / unit.unwrap_or(1.0)).round() as u64;
    let shown = |level: u64| match unit {
        Some(unit) => {
            format!("{:.*}", (-unit.log10()).ceil().clamp(0.0, 9.0) as usize, level as f64 * unit)
        }
        None => level.to_string(),
    };
    let about = if unit.is_some() { "about " } else { "" };
    let farthest = coverage.farthest.map_or(0, level);
    let path = FxHashSet::from_iter(path.iter().copied());
    let summarise = |square: Square| {
        let reached = square.cells().filter_map(|place| Some((place, lengths.get(place)?)));
        let first = reached.map(|(place, at)| (!path.contains(&place), level(at) as u32)).min();
        let known = square.cells().filter(|&(row, col)| !grid.is_missing(row, col));
        known.clone().next().map(|_| Searched {
            level: first.map(|(_, level)| level),
            is_on_path: first.is_some_and(|(is_off_path, _)| !is_off_path),
            has_walls: known.clone().any(|(row, col)| walls.get(row, col)),
            has_floor: known.clone().any(|(row, col)| !walls.get(row, col)),
        })
    };
    let mut squares = alloc::with_capacity(scene.layers.len().max(1) * scene.rows * scene.cols);
    squares.extend(scene.squares().map(summarise));
    let with_walls = |colour| palette::mix(colour, INK, 45);
    let style = |key| match (key, key % LEVELS) {
        (WALL, _) => Style::listed(INK, "", "wall"),
        (UNREACHED, _) => Style::listed(GREY, "", "cannot be reached"),
        (NOT_YET, _) => Style::listed(PAPER, "", "not reached yet"),
        (UNREACHED_WITH_WALLS, _) => {
            Style::listed(with_walls(GREY), "", "cannot be reached, and walls")
        }
        (NOT_YET_WITH_WALLS, _) => {
            Style::listed(with_walls(PAPER), "", "not reached yet, and walls")
        }
        (ON_PATH.., level) => {
            let label = if query.counts_steps() {
                format!("step {level} of the path")
            } else {
                format!("on the path, at {about}{}", shown(level))
            };
            Style::new(VERMILION, shown(level), label).listed_as("a shortest path")
        }
        // The ends of the ramp would look like an empty cell and a wall.
        (_, level) => {
            let colour = palette::heat(farthest + 6 * level, 8 * farthest.max(1));
            let label = format!("distance {about}{}", shown(level));
            if key < WITH_WALLS {
                Style::new(colour, shown(level), label)
            } else {
                Style::new(with_walls(colour), "", label + ", and walls")
            }
        }
    };
    // A volume's frames are its layers.
    let shows_spread = form != Form::Png && !grid.is_volume();
    for now in spread(farthest, FRAMES).filter(|&now| shows_spread || now == farthest) {
        let caption = match form {
            Form::Png => String::new(),
            _ if query.counts_steps() => format!("within {now} steps"),
            _ => format!("within {}", shown(now)),
        };
        scene.add_squares(caption, squares.iter(), |styles, square| match square {
            Some(square) => styles.index(square.key(now, now == farthest), style),
            None => styles.missing(),
        });
    }
    Ok(scene)
}
