//! Grids as coloured text. The cells keep their characters, so the text reads without colour too.

use super::blocks;
use super::palette::{self, Colour, PAPER};
use crate::Grid;
use crate::blocks::Answer;
use std::fmt::Write;

/// Text with ANSI colours.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drawing {
    /// The lines.
    pub text: String,
    /// What was left out, for the user to see.
    pub note: Option<String>,
}

/// Draws the first `width` cells, on the nearest of the 216 colours that all terminals have.
fn row(text: &mut String, cells: &[u8], width: usize, colour: impl Fn(u8) -> Colour) {
    for run in cells[..width.min(cells.len())].chunk_by(|a, b| a == b) {
        let characters: String = crate::error::printable(run).into_iter().collect();
        let [red, green, blue] =
            colour(run[0]).map(|level| u32::from(level.saturating_sub(35)) / 40);
        let ink = if 3 * red + 6 * green + blue > 22 { 16 } else { 231 };
        _ = match colour(run[0]) {
            PAPER => write!(text, "{characters}"),
            _ => write!(
                text,
                "\x1b[38;5;{ink};48;5;{}m{characters}\x1b[0m",
                16 + 36 * red + 6 * green + blue
            ),
        };
    }
}

fn cropped(cols: usize, width: usize) -> Option<String> {
    (cols > width)
        .then(|| format!("only the first {width} of {cols} columns fit; --picture shows all"))
}

/// Any grid, cropped to `width` columns.
pub fn grid(grid: &Grid<u8>, width: usize) -> Drawing {
    let mut text = String::new();
    for index in 0..grid.rows() {
        row(&mut text, grid.row(index), width, palette::character);
        text.push('\n');
    }
    Drawing { text, note: cropped(grid.cols(), width) }
}

/// An answer before and after its fall, side by side if they fit in `width` columns. The blocks
/// that score are `O` and `X`.
pub fn answer(answer: &Answer, width: usize) -> Drawing {
    const GUTTER: usize = 3;
    let (frames, score, cols) = (blocks::frames(answer), answer.score(), answer.grid().cols());
    let both = [("before", &frames[0]), ("after", &frames[frames.len() - 1])];
    let pitch = cols.max("before".len()) + GUTTER;
    let mut text = String::new();
    for panels in both.chunks(if pitch + cols <= width { 2 } else { 1 }) {
        let headings: String =
            panels.iter().map(|(heading, _)| format!("{heading:pitch$}")).collect();
        _ = writeln!(text, "{}", headings.trim_end());
        for index in 0..answer.grid().rows() {
            for (panel, (_, grid)) in panels.iter().enumerate() {
                text.push_str(&" ".repeat(panel * (pitch - cols)));
                row(&mut text, grid.row(index), width, |cell| blocks::style(cell).colour);
            }
            text.push('\n');
        }
    }
    _ = writeln!(
        text,
        "Score = {} ({} O + {} X, of {} blocks)",
        score.total(),
        score.o,
        score.x,
        score.blocks
    );
    Drawing { text, note: cropped(cols, width) }
}
