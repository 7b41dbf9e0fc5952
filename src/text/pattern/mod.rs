//! Life patterns in their three forms: a text grid, RLE and `.cells`.

mod cells;
mod rle;
#[cfg(test)]
mod tests;
mod two_state;
mod universe;

pub use universe::{Universe, parse_rule};

use super::lines::Lines;
use super::{ReadOptions, Reader};
use crate::hint::{Notes, hint};
use crate::life::{Life, Rule};
use crate::{BitGrid, Edge, Error, Hint, Result, Setting, TwoStates};
use std::io::{self, Read, Write};

/// How a pattern is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A grid of two characters.
    Text,
    /// Run-length encoding, as Golly and LifeWiki write it.
    Rle,
    /// LifeWiki's plain text, with `!` comments and rows that may be short.
    Cells,
}

impl Format {
    /// Tells the form from the start of a file. 64 KiB of it are enough.
    pub fn detect(start: &[u8]) -> Format {
        detect(start)
    }
}

/// A pattern as it was read, with whatever its file said of its rule and bounds.
///
/// ```
/// use masume::text::{Format, Pattern, ReadOptions};
///
/// let file = "x = 3, y = 1, rule = B3/S23\n3o!\n";
/// let pattern = Pattern::read(file.as_bytes(), None, None, &ReadOptions::new())?;
/// let mut life = pattern.start(None, None)?;
/// life.advance(1)?;
/// let mut output = Vec::new();
/// pattern.write(&life, Format::Rle, &mut output)?;
/// assert_eq!(output, b"x = 1, y = 3, rule = B3/S23\no$o$o!\n");
/// # Ok::<(), masume::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pattern {
    format: Format,
    cells: Cells,
    /// The rule as the file gives it, or why it cannot be run. That matters only if it is used.
    rule: Option<std::result::Result<Rule, crate::TextError>>,
    universe: Option<std::result::Result<Universe, crate::TextError>>,
    /// The row and column of the pattern's corner, counted from the middle of the universe.
    position: Option<(i64, i64)>,
    states: TwoStates,
    pub(crate) notes: Notes,
    max_cells: u64,
}

#[derive(Clone, Debug)]
enum Cells {
    Dense(BitGrid),
    /// Runs take memory by the bytes read, however large a box they claim.
    Runs {
        rows: u64,
        cols: u64,
        runs: Vec<Run>,
    },
}

/// Live cells side by side.
#[derive(Clone, Copy, Debug)]
struct Run {
    row: u64,
    col: u64,
    len: u64,
}

fn fits(rows: u64, cols: u64, max_cells: u64) -> bool {
    // A row takes at least a word, so a tall and thin box has a limit of its own.
    cols <= super::MAX_COLS as u64
        && rows.checked_mul(cols.max(1)).is_some_and(|cells| cells <= max_cells)
        && rows <= max_cells.max(super::DEFAULT_MAX_CELLS) / 64
}

impl Pattern {
    fn new(format: Format, cells: Cells, options: &ReadOptions) -> Pattern {
        Pattern {
            format,
            cells,
            rule: None,
            universe: None,
            position: None,
            states: TwoStates::PATTERN,
            notes: Notes::default(),
            max_cells: options.max_cells,
        }
    }

    /// A pattern that behaves as a text grid of these cells would.
    pub fn from_cells(cells: BitGrid, options: &ReadOptions) -> Pattern {
        Pattern::new(Format::Text, Cells::Dense(cells), options)
    }

    /// Reads a pattern. Without a `format` it is detected. In a text grid the live character is
    /// `mark`, or else whichever of `#O*1` the grid holds.
    ///
    /// # Errors
    /// If reading fails, the text is faulty, or it claims more than [`ReadOptions::max_cells`].
    pub fn read(
        mut source: impl Read,
        format: Option<Format>,
        mark: Option<u8>,
        options: &ReadOptions,
    ) -> Result<Pattern> {
        let mut start = Vec::new();
        source.by_ref().take(1 << 16).read_to_end(&mut start)?;
        let format = format.unwrap_or_else(|| detect(&start));
        let source = start.chain(source);
        match format {
            Format::Text => Pattern::from_text(Reader::new(source, options)?, mark, options),
            Format::Rle => rle::read(Lines::new(source), options),
            Format::Cells => cells::read(Lines::new(source), options),
        }
    }

    /// The form that it was read from.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The dead character and the live one, as a text grid is written.
    pub fn characters(&self) -> [u8; 2] {
        self.states.characters()
    }

    /// What the reader skipped or assumed, for the user to see.
    pub fn notes(&self) -> &[String] {
        &self.notes.worded
    }

    /// The pattern, ready to run. `rule` and `universe` override the file's. With neither, the rule
    /// is Conway's, a text grid is bounded, and any other pattern is on the open plane.
    ///
    /// # Errors
    /// If the file's rule or bounds are needed and are of a kind that masume lacks, or if the
    /// pattern does not fit its bounds.
    pub fn start(&self, rule: Option<Rule>, universe: Option<Universe>) -> Result<Life> {
        let refuse = |fault| Error::Text(Box::new(fault));
        let rule = rule
            .map(Ok)
            .or_else(|| self.rule.clone())
            .transpose()
            .map_err(refuse)?
            .unwrap_or_default();
        let own = self.universe.clone().transpose();
        let own_size = match own {
            Ok(Some(Universe::Sized { rows, cols, .. })) => Some((rows, cols)),
            _ => None,
        };
        let usual = if self.format == Format::Text {
            Universe::Framed(Edge::Bounded)
        } else {
            Universe::Open
        };
        let universe = match universe {
            Some(universe) => universe,
            None => own.map_err(refuse)?.unwrap_or(usual),
        };
        let (size, edge) = match universe {
            Universe::Open => {
                return Ok(Life::open(
                    &self.placed(self.live_size(), (0, 0))?,
                    rule,
                    self.max_cells,
                ));
            }
            Universe::Framed(edge) => (own_size, edge),
            Universe::Sized { edge, rows, cols } => (Some((rows, cols)), edge),
        };
        let (rows, cols) = self.size();
        // Golly centres a pattern on its universe, unless the file gives its position.
        let (top, left) = self.position.unwrap_or((-((rows / 2) as i64), -((cols / 2) as i64)));
        let middle = |side: u64, from: i64| ((side / 2) as i64).saturating_add(from);
        let corner = size.map_or((0, 0), |(rows, cols)| (middle(rows, top), middle(cols, left)));
        Ok(Life::new(&self.placed(size.unwrap_or((rows, cols)), corner)?, rule, edge))
    }

    /// [`Pattern::start`] with a user's settings: a rule that may have bounds, and an edge, which
    /// keeps the size of those bounds. `Some(None)` is the open plane.
    ///
    /// # Errors
    /// As [`Pattern::start`], with advice.
    pub fn start_with(
        &self,
        rule: Option<(Rule, Option<Universe>)>,
        edge: Option<Option<Edge>>,
    ) -> Result<Life> {
        let (rule, bounds) = (rule.map(|rule| rule.0), rule.and_then(|rule| rule.1));
        let chosen =
            |edge: Option<Edge>| edge.map_or(Universe::Open, |edge| Universe::finite(edge, bounds));
        self.start(rule, edge.map(chosen).or(bounds)).map_err(|error| match error {
            Error::Invalid(cause) => {
                Error::advised(cause, hint!["enlarge them, or pass ", Setting::OpenEdge])
            }
            other => other.with_limit_advice(),
        })
    }

    /// The live cells, in the size that the file states or within its bounds, whatever its rule.
    ///
    /// # Errors
    /// As [`Pattern::start_with`].
    pub fn framed(&self) -> Result<BitGrid> {
        Ok(self.start_with(Some((Rule::CONWAY, None)), Some(Some(Edge::Bounded)))?.cells())
    }

    /// The box around the live cells.
    pub(crate) fn cropped(&self) -> Result<BitGrid> {
        Ok(self.placed(self.live_size(), (0, 0)).map_err(Error::with_limit_advice)?.cropped().0)
    }

    /// What the reader skipped or assumed, with the settings left for a front end to spell.
    pub fn hints(&self) -> &[Hint] {
        &self.notes.hints
    }

    /// The values that its dead and live cells are written as.
    pub fn states(&self) -> TwoStates {
        self.states
    }

    fn size(&self) -> (u64, u64) {
        match &self.cells {
            Cells::Dense(cells) => (cells.rows() as u64, cells.cols() as u64),
            Cells::Runs { rows, cols, .. } => (*rows, *cols),
        }
    }

    /// A size that holds the live cells, without the dead ones that a file claims after them.
    fn live_size(&self) -> (u64, u64) {
        let Cells::Runs { runs, .. } = &self.cells else { return self.size() };
        runs.iter()
            .fold((0, 0), |(rows, cols), run| (rows.max(run.row + 1), cols.max(run.col + run.len)))
    }

    /// A grid of this size, with the pattern's corner at this row and column.
    fn placed(&self, (rows, cols): (u64, u64), (top, left): (i64, i64)) -> Result<BitGrid> {
        if let Cells::Dense(cells) = &self.cells
            && (self.size(), top, left) == ((rows, cols), 0, 0)
        {
            return Ok(cells.clone());
        }
        if !fits(rows, cols, self.max_cells) {
            return Err(Error::TooLarge(format!(
                "a grid of {rows} rows and {cols} columns is past the limit on cells"
            )));
        }
        let mut grid = BitGrid::new(rows as usize, cols as usize);
        let place = |run: Run| {
            let row = run.row.checked_add_signed(top).filter(|&row| row < rows);
            let col =
                run.col.checked_add_signed(left).filter(|&col| col.saturating_add(run.len) <= cols);
            let (row, col) = row.zip(col).ok_or_else(|| {
                Error::Invalid(format!(
                    "the pattern does not fit its bounds of {rows} rows and {cols} columns"
                ))
            })?;
            grid.set_run(row as usize, col as usize..(col + run.len) as usize);
            Ok::<(), Error>(())
        };
        match &self.cells {
            Cells::Dense(cells) => runs_of(cells).try_for_each(place)?,
            Cells::Runs { runs, .. } => runs.iter().copied().try_for_each(place)?,
        }
        Ok(grid)
    }

    /// Writes `life`'s cells. A text grid keeps this pattern's characters, and RLE has the rule
    /// and the bounds.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write(&self, life: &Life, format: Format, output: impl Write) -> io::Result<()> {
        let [dead, live] = self.characters();
        match format {
            Format::Text => life.cells().write_text(dead, live, output),
            Format::Rle => rle::write(life, output),
            Format::Cells => cells::write(life, output),
        }
    }
}

fn runs_of(cells: &BitGrid) -> impl Iterator<Item = Run> {
    (0..cells.rows()).flat_map(|row| {
        cells.runs(row).map(move |run| Run {
            row: row as u64,
            col: run.start as u64,
            len: run.len() as u64,
        })
    })
}

fn detect(start: &[u8]) -> Format {
    let (mut lines, mut sample) = (Lines::new(start), Vec::new());
    while lines.advance().unwrap_or(false) {
        sample.extend(Some(lines.text().trim_ascii().to_vec()).filter(|line| !line.is_empty()));
    }
    let mut body = sample.iter().filter(|line| line[0] != b'#');
    let is_bare_rle = body.clone().flatten().all(|byte| b"0123456789bo$!".contains(byte))
        && body.clone().flatten().filter(|&&byte| byte == b'!').count() == 1
        && sample.last().is_some_and(|line| line.ends_with(b"!"))
        && body.clone().flatten().any(|&byte| byte == b'o');
    // A row of cells that starts with `!` is no comment.
    let is_comment =
        |line: &Vec<u8>| line[0] == b'!' && line.iter().any(|byte| !b"!.O*#".contains(byte));
    if is_bare_rle || body.next().is_some_and(|line| rle::is_header(line)) {
        Format::Rle
    } else if sample.first().is_some_and(|line| {
        is_comment(line) || line == b"!" && sample.iter().any(|line| line.len() > 1)
    }) {
        Format::Cells
    } else {
        Format::Text
    }
}
