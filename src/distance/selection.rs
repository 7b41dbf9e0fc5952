//! The starts or the goals: cells that are named by their value or by their place.

use crate::grid::spelt;
use crate::hint::hint;
use crate::watch::Watch;
use crate::{AnyGrid, BitGrid, Error, Kind, Result, Setting, Value, alloc};

/// All the cells that hold one of these values, and those at these places and points.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub values: Vec<Value>,
    /// Each has an index for every axis. A negative one counts back from the far edge.
    pub places: Vec<Vec<Value>>,
    /// Map coordinates: x and y.
    pub points: Vec<[f64; 2]>,
}

/// The cells of a [`Selection`] in one grid.
#[derive(Default)]
pub struct Selected {
    pub by_value: Option<BitGrid>,
    /// Each one's row and column, and its index among the selection's places and then its points.
    by_place: Vec<((usize, usize), usize)>,
}

impl Selected {
    /// Those that were named by value come first, in reading order. That order breaks ties.
    pub fn indices(&self, cols: usize) -> Vec<usize> {
        let by_place = self.by_place.iter().map(|((row, col), _)| row * cols + col);
        let mut indices = Vec::new();
        for at in self.by_value.iter().flat_map(BitGrid::ones).chain(by_place) {
            alloc::push(&mut indices, at);
        }
        indices
    }

    pub fn into_bits(self, rows: usize, cols: usize) -> BitGrid {
        let mut bits = self.by_value.unwrap_or_else(|| BitGrid::new(rows, cols));
        for ((row, col), _) in self.by_place {
            bits.set(row, col, true);
        }
        bits
    }
}

impl Selection {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && !self.has_places()
    }

    pub fn has_places(&self) -> bool {
        !self.places.is_empty() || !self.points.is_empty()
    }

    /// Its cells. `noun` is what messages call one of them.
    pub fn find(&self, noun: &str, grid: &AnyGrid<'_>, watch: &Watch) -> Result<Selected> {
        let by_value = (!self.values.is_empty()).then(|| grid.bits(&self.values));
        if by_value.as_ref().is_some_and(|cells| !cells.any()) {
            watch.note(grid.kind().note_on_absent(&self.values, &format!("a {noun}")));
        }
        let shape = grid.shape();
        let mut by_place = Vec::new();
        for (index, place) in self.places.iter().enumerate() {
            let Some(at) = index_of(place, &shape) else {
                let fault = if place.len() == shape.len() { "outside" } else { "no place in" };
                let whole = if grid.is_volume() { "volume" } else { "grid" };
                let cause =
                    format!("{} is {fault} the {} {whole}", self.name(noun, index), spelt(&shape));
                let axes = if grid.is_volume() { "layer, a row" } else { "row" };
                return Err(Error::advised(
                    cause,
                    format!("give a {axes} and then a column, each from 0"),
                ));
            };
            by_place.push(((at / grid.cols(), at % grid.cols()), index));
        }
        for (index, &[x, y]) in (self.places.len()..).zip(&self.points) {
            let name = self.name(noun, index);
            let by_index = hint![
                "give a row and a column to ",
                Setting::named(if noun == "start" { "start-at" } else { "goal-at" })
            ];
            let place = grid.georeference().filter(|_| grid.sides()[0] == 1);
            let Some([row, col]) = place.and_then(|place| place.cell_at(x, y)) else {
                return Err(Error::advised(
                    format!("{name} is a point on a map, and this is no flat georeferenced grid"),
                    by_index,
                ));
            };
            if !(0.0..grid.rows() as f64).contains(&row)
                || !(0.0..grid.cols() as f64).contains(&col)
            {
                let cause = format!(
                    "{name} is outside the grid, in row {} and column {}",
                    row.floor(),
                    col.floor()
                );
                return Err(Error::advised(
                    cause,
                    "give x and then y, in the grid's own coordinate system",
                ));
            }
            by_place.push(((row as usize, col as usize), index));
        }
        Ok(Selected { by_value, by_place })
    }

    /// Drops the places that are walls from what [`Selection::find`] gave, each with a note.
    pub fn drop_walls(
        &self,
        cells: &mut Selected,
        noun: &str,
        grid: &AnyGrid<'_>,
        walls: &BitGrid,
        watch: &Watch,
    ) {
        cells.by_place.retain(|&((row, col), index)| {
            if !walls.get(row, col) {
                return true;
            }
            let what = if grid.is_missing(row, col) { "missing cell" } else { "wall" };
            watch.note(format!("{} is a {what}", self.name(noun, index)));
            false
        });
    }

    /// What messages call one of the places, or after them one of the points.
    fn name(&self, noun: &str, index: usize) -> String {
        let parts = match self.places.get(index) {
            Some(place) => Vec::from_iter(place.iter().map(Value::to_string)),
            None => self.points[index - self.places.len()].map(|it| it.to_string()).into(),
        };
        format!("the {noun} at {}", parts.join(","))
    }
}

/// The index in reading order of a place whose negative indices count back from the far edge.
fn index_of(place: &[Value], shape: &[usize]) -> Option<usize> {
    let add_axis = |before: usize, (&index, &side): (&Value, &usize)| {
        let index = usize::try_from(if index < 0 { index + side as Value } else { index }).ok()?;
        (index < side).then(|| before * side + index)
    };
    std::iter::zip(place, shape).try_fold(0, add_axis).filter(|_| place.len() == shape.len())
}

/// Refuses a text that was given as values, but looks like a place for the option `instead`: a number for
/// each axis, of which one is repeated, is in no cell, or is also in such a text of the `other` end.
pub fn check_is_no_place(
    text: &str,
    other: &[String],
    instead: &'static str,
    grid: &AnyGrid<'_>,
) -> Result<()> {
    let as_place = |text: &str| {
        let numbers: Vec<Value> =
            text.split(',').map(|word| word.trim().parse().ok()).collect::<Option<_>>()?;
        (numbers.len() == grid.shape().len()).then_some(numbers)
    };
    let Some(numbers) = as_place(text) else { return Ok(()) };
    let others = Vec::from_iter(other.iter().filter_map(|text| as_place(text)).flatten());
    let grid = grid.integers()?;
    for (at, &number) in numbers.iter().enumerate() {
        let value = match (grid.kind(), number) {
            (Kind::Characters, 0..=9) => number + Value::from(b'0'),
            (Kind::Characters, _) => Kind::NO_CELL,
            _ => number,
        };
        let why = if numbers[..at].contains(&number) {
            "is there twice"
        } else if others.contains(&number) {
            "would be both a start and a goal"
        } else if !grid.bits(&[value]).any() {
            "is in no cell"
        } else {
            continue;
        };
        let cause = format!("`{text}` looks like a place, since the value {number} {why}");
        let fix = hint![
            "give a place to ",
            Setting::named(instead),
            ", or repeat the flag for each value"
        ];
        return Err(Error::advised(cause, fix));
    }
    Ok(())
}
