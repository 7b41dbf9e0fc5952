//! A grid of characters or numbers as a pattern: which of its cells are alive, or in which state.

use super::Pattern;
use crate::error::refuse;
use crate::hint::hint;
use crate::life::Options;
use crate::life::fixed::Fixed;
use crate::life::geometry::Area;
use crate::life::seed::Seed;
use crate::{
    AnyGrid, BitGrid, Cells, Error, Form, Grid, Hint, Kind, Result, Setting, TwoStates, Value,
};

const USUALLY_ALIVE: &[u8] = b"#O*1";
const USUALLY_DEAD: &[u8] = b".0 -_";

/// Tells the dead character from the live one, row by row.
pub struct Characters {
    mark: Option<u8>,
    is_fixed: [bool; 256],
    /// The dead character and the live one, once each has been seen.
    seen: [Option<u8>; 2],
    pub cells: BitGrid,
}

impl Characters {
    pub fn new(mark: Option<u8>, cols: usize) -> Characters {
        Characters {
            mark,
            is_fixed: [false; 256],
            seen: [None, mark],
            cells: BitGrid::new(0, cols),
        }
    }

    /// Fails with the column of a third character, and the cause.
    pub fn push(&mut self, row: &[u8]) -> std::result::Result<(), (usize, String)> {
        let known = self.seen.map(|cell| cell.unwrap_or(0));
        if row.iter().fold(false, |new, &cell| new | (cell != known[0]) & (cell != known[1])) {
            for (col, &cell) in row.iter().enumerate() {
                if self.is_fixed[usize::from(cell)] {
                    continue;
                }
                let is_alive = self.mark.map_or(USUALLY_ALIVE.contains(&cell), |mark| cell == mark);
                let rival = *self.seen[usize::from(is_alive)].get_or_insert(cell);
                if rival != cell {
                    let [rival, cell] = [rival, cell].map(char::from);
                    let state = if is_alive { "live" } else { "dead" };
                    let cause = format!("both `{rival}` and `{cell}` look like {state} cells");
                    return Err((col, cause));
                }
            }
        }
        self.cells.push_row(row, self.seen[1].unwrap_or(0));
        Ok(())
    }

    pub fn into_pattern(self, max_cells: u64) -> Result<Pattern> {
        let [dead, live] = self.seen;
        let has_live = live.is_some();
        let free =
            |usual: u8, other: u8| if self.is_fixed[usize::from(usual)] { other } else { usual };
        let live = live.unwrap_or(free(if dead == Some(b'0') { b'1' } else { b'#' }, b'O'));
        let dead =
            dead.unwrap_or(free(if matches!(live, b'1' | b'.') { b'0' } else { b'.' }, b'_'));
        if !has_live && self.seen[0].is_some() && !USUALLY_DEAD.contains(&dead) {
            let cause =
                format!("the grid has only `{}`, which may be dead or alive", char::from(dead));
            return refuse(cause, hint!["name the live character with ", Setting::named("mark")]);
        }
        let states = TwoStates::characters_of([dead, live]);
        Ok(Pattern { states, ..Pattern::of_bits(self.cells, max_cells) })
    }
}

pub fn use_two_characters() -> Hint {
    hint!["use just two characters, and name the live one with ", Setting::named("mark")]
}

impl Pattern {
    /// A grid for a rule of this many states, with its fixed cells apart.
    pub(crate) fn of_grid(grid: &AnyGrid<'_>, options: &Options, states: usize) -> Result<Pattern> {
        grid.check_flat("life")?;
        let grid = &grid.integers()?;
        let meaning = grid.meaning.clone();
        let mut pattern = match options.characters(states)? {
            Some(characters) => Pattern::of_characters(grid, characters, options)?,
            None => Pattern::of_cells(&grid.with_empty_missing(), options, states)?,
        };
        pattern.states.is_side_by_side = meaning.is_side_by_side;
        Ok(Pattern { meaning, ..pattern })
    }

    /// A grid in which each of these characters stands for a state.
    fn of_characters(grid: &AnyGrid<'_>, characters: &[u8], options: &Options) -> Result<Pattern> {
        let Some(mut grid) = grid.as_characters() else {
            let cause = "this grid has numbers, which are states as they stand";
            return Err(Error::advised(cause, hint!["leave out ", Setting::named("states")]));
        };
        grid.fill_missing(characters[0].into());
        let states: [Option<u8>; 256] = std::array::from_fn(|cell| {
            let state = characters.iter().position(|&named| usize::from(named) == cell);
            state.map(|state| state as u8).or(options.fixed.contains(&(cell as Value)).then_some(0))
        });
        let (text, cols) = (grid.characters().expect("it has characters"), grid.cols());
        let mut cells = Grid::zeroed(grid.rows(), cols);
        for (at, (state, &cell)) in cells.cells_mut().iter_mut().zip(text.cells()).enumerate() {
            *state = states[usize::from(cell)].ok_or_else(|| {
                let cause = format!("`{}` stands for no state", char::from(cell));
                let [states, fixed] = ["states", "fixed"].map(Setting::named);
                let fix = hint!["name it in ", states, " or in ", fixed];
                Error::at_cell(at / cols, at % cols, &cause, fix)
            })?;
        }
        let fixed = Fixed::find(&grid, &options.fixed);
        Ok(Pattern { fixed, ..Pattern::of_state_grid(cells, options.max_cells) })
    }

    fn of_state_grid(cells: Grid<u8>, max_cells: u64) -> Pattern {
        let frame = Area::new((0, 0), cells.rows(), cells.cols());
        Pattern { cells: Seed::States(cells), frame, ..Pattern::new(Form::Text, max_cells) }
    }

    fn of_cells(grid: &AnyGrid<'_>, options: &Options, states: usize) -> Result<Pattern> {
        let Options { mark, fixed, max_cells, .. } = options;
        if mark.is_some_and(|mark| fixed.contains(&mark)) {
            let fix = hint!["leave it out of ", Setting::named("fixed")];
            return refuse("the live cell cannot be fixed", fix);
        }
        if let Some(mark @ Kind::NO_CELL..) = *mark {
            let cause =
                format!("this grid has numbers, so no cell can be `{}`", grid.kind().show(mark));
            return Err(Error::advised(cause, hint!["give a number to ", Setting::named("mark")]));
        }
        let found = Fixed::find(grid, fixed);
        let cols = grid.cols();
        let is_fixed =
            |at: usize| found.as_ref().is_some_and(|it| it.cells.get(at / cols, at % cols));
        let is_state =
            |(at, &cell): (usize, &u8)| cell.is_ascii_digit() || cell == b'.' || is_fixed(at);
        if states > 10 && grid.kind() == Kind::Characters && !fixed.is_empty() {
            let cause = "characters show at most ten states beside fixed cells";
            return refuse(cause, "give a grid of numbers");
        }
        let ends_like_runs = || grid.characters().is_some_and(|text| text.cells().ends_with(b"!"));
        let advise = |error: Error| {
            if error.hint().is_none() || error.position().is_some() {
                error
            } else if ends_like_runs() {
                error.with_hint(hint!["pass ", Setting::with("from", "rle"), " if these are runs"])
            } else if states > 2 {
                let fix = "name the character of each state, from 0 on, with ";
                error.with_hint(hint![fix, Setting::named("states")])
            } else {
                error
            }
        };
        let has_states =
            || grid.characters().is_none_or(|text| text.cells().iter().enumerate().all(is_state));
        let pattern = if states > 2 && mark.is_none() && has_states() {
            Pattern::of_states(grid, is_fixed, states, *max_cells)?
        } else {
            Pattern::of_two_states(grid, *mark, fixed, *max_cells).map_err(advise)?
        };
        Ok(Pattern { fixed: found, ..pattern })
    }

    fn of_states(
        grid: &AnyGrid<'_>,
        is_fixed: impl Fn(usize) -> bool,
        states: usize,
        max_cells: u64,
    ) -> Result<Pattern> {
        let (kind, cols) = (grid.kind(), grid.cols());
        let mut cells = Grid::zeroed(grid.rows(), cols);
        for (at, cell) in cells.cells_mut().iter_mut().enumerate() {
            let state = match grid.value(at / cols, at % cols) {
                _ if is_fixed(at) => 0,
                value if kind == Kind::Characters => (value - Value::from(b'0')).max(0),
                value => value,
            };
            if !(0..states as Value).contains(&state) {
                let cause =
                    format!("this cell is {state}, but the rule's states are 0 to {}", states - 1);
                let fix = hint!["name the live cell with ", Setting::named("mark")];
                return Err(Error::at_cell(at / cols, at % cols, &cause, fix));
            }
            *cell = state as u8;
        }
        let first_dot = grid.characters().and_then(|text| memchr::memchr(b'.', text.cells()));
        let states = match kind {
            Kind::Characters if first_dot.is_some_and(|at| !is_fixed(at)) => {
                TwoStates::characters_of(*b".1")
            }
            Kind::Characters => TwoStates::characters_of(*b"01"),
            _ => TwoStates::numbers(kind, [0, 1]),
        };
        Ok(Pattern { states, ..Pattern::of_state_grid(cells, max_cells) })
    }

    fn of_two_states(
        grid: &AnyGrid<'_>,
        mark: Option<Value>,
        fixed: &[Value],
        max_cells: u64,
    ) -> Result<Pattern> {
        let Some(text) = grid.characters().filter(|text| !text.cells().is_empty()) else {
            let cells = match (grid.cells(), mark) {
                (_, None) if !fixed.is_empty() => {
                    let mut dead = grid.marks(Some(&[fixed, &[0]].concat()));
                    if let Some(missing) = grid.missing() {
                        missing.fill(dead.cells_mut(), 1);
                    }
                    BitGrid::where_equal(dead.view(), 0)
                }
                (Cells::U8(cells), None) => BitGrid::where_nonzero(grid.shaped(cells)),
                _ => BitGrid::where_nonzero(
                    grid.marks(mark.as_ref().map(std::slice::from_ref)).view(),
                ),
            };
            let states = match grid.kind() {
                Kind::Characters => TwoStates::PATTERN,
                kind => TwoStates::numbers(kind, [(mark == Some(0)).into(), mark.unwrap_or(1)]),
            };
            return Ok(Pattern { states, ..Pattern::of_bits(cells, max_cells) });
        };
        let mut characters = Characters::new(mark.map(|mark| mark as u8), text.cols());
        for &cell in fixed {
            characters.is_fixed[usize::from(cell as u8)] = true;
        }
        for row in 0..text.rows() {
            let pushed = characters.push(text.row(row));
            pushed
                .map_err(|(col, cause)| Error::at_cell(row, col, &cause, use_two_characters()))?;
        }
        characters.into_pattern(max_cells)
    }
}
