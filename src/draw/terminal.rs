//! Grids as coloured text. The cells keep their characters, so the text reads without colour too.

use super::landing::Landing;
use super::palette::{self, Colour, PAPER};
use super::{blocks, floats};
use crate::blocks::Answer;
use crate::hint::hint;
use crate::{AnyGrid, Grid, Hint, Kind, Setting};
use std::fmt::Write;

/// Text with ANSI colours.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drawing {
    /// The lines.
    pub text: String,
    /// What was left out, for the user to see.
    pub note: Option<Hint>,
}

impl Drawing {
    /// A drawing of `cols` columns, of which `shown` fit.
    fn new(text: String, cols: usize, shown: usize) -> Drawing {
        let cropped = format!("only the first {shown} of {cols} columns fit; ");
        let note = (cols > shown).then(|| hint![cropped, Setting::named("picture"), " shows all"]);
        Drawing { text, note }
    }
}

/// Adds characters, on the nearest of the 216 colours that all terminals have.
fn paint(text: &mut String, characters: &str, colour: Colour) {
    if colour == PAPER {
        return text.push_str(characters);
    }
    let [red, green, blue] = colour.map(|level| u32::from(level.saturating_sub(35)) / 40);
    let ink = if 3 * red + 6 * green + blue > 22 { 16 } else { 231 };
    _ = write!(
        text,
        "\x1b[38;5;{ink};48;5;{}m{characters}\x1b[0m",
        16 + 36 * red + 6 * green + blue
    );
}

/// Draws the first `width` cells.
fn row(text: &mut String, cells: &[u8], width: usize, colour: impl Fn(u8) -> Colour) {
    for run in cells[..width.min(cells.len())].chunk_by(|a, b| a == b) {
        paint(text, &crate::printable(&String::from_utf8_lossy(run)), colour(run[0]));
    }
}

/// Any grid, cropped to `width` columns. Numbers are aligned, with a space between them.
/// Floats are rounded to four digits.
pub fn grid(cells: &AnyGrid<'_>, width: usize) -> Drawing {
    let range = cells.float_range();
    let number = |row: usize, col: usize| {
        if cells.is_missing(row, col) {
            ("NA".into(), PAPER)
        } else if cells.kind() == Kind::Float {
            (floats::shown(cells.float(row, col)), floats::colour(cells.float(row, col), range))
        } else {
            (cells.value(row, col).to_string(), palette::number(cells.value(row, col)))
        }
    };
    let mut digits = 1;
    for row in (0..cells.rows()).filter(|_| cells.kind() != Kind::Characters) {
        for col in 0..cells.cols().min(width) {
            digits = digits.max(number(row, col).0.len());
        }
    }
    let characters = cells.characters();
    let shown = characters.map_or(width.saturating_add(1) / (digits + 1), |_| width);
    let mut text = String::new();
    for index in 0..cells.rows() {
        text.extend(cells.is_after_layer(index).then_some('\n'));
        if let Some(characters) = characters {
            row(&mut text, characters.row(index), width, palette::character);
            text.push('\n');
            continue;
        }
        let shown = shown.min(cells.cols());
        for col in 0..shown {
            let (number, colour) = number(index, col);
            paint(&mut text, &format!("{number:>digits$}"), colour);
            text.push(if col + 1 == shown { '\n' } else { ' ' });
        }
    }
    Drawing::new(text, cells.cols(), shown)
}

/// An answer before and after its fall, side by side if they fit in `width` columns. The blocks
/// that score are `O` and `X`.
pub fn answer(answer: &Answer, width: usize) -> Drawing {
    let (landing, score) = (Landing::new(answer), answer.score());
    let mut drawing = panels([("before", &landing.at(0)), ("after", &landing.landed)], width);
    let (total, o, x, blocks) = (score.total(), score.o, score.x, score.blocks);
    _ = writeln!(drawing.text, "Score = {total} ({o} O + {x} X, of {blocks} blocks)");
    drawing
}

/// Two answers after their falls, as [`answer`] draws one. The blocks that only one of them scores
/// are `@` for an `o` and `%` for an `x`. They must answer one board.
pub fn comparison(answers: [&Answer; 2], width: usize) -> Drawing {
    let [a, b] = Landing::pair(answers);
    let mut drawing = panels([("A", &a.landed), ("B", &b.landed)], width);
    for (name, answer, landing) in [("A", answers[0], &a), ("B", answers[1], &b)] {
        let (score, gains) = (answer.score().total(), landing.gains());
        _ = writeln!(drawing.text, "{name}: Score = {score}, with {gains} that only it scores");
    }
    drawing.text.push_str("O and X score in both. @ is an o, and % an x, that scores in one.\n");
    drawing
}

/// Two grids of one size under their headings, side by side if they fit.
fn panels(both: [(&str, &Grid<u8>); 2], width: usize) -> Drawing {
    const GUTTER: usize = 3;
    let (rows, cols) = (both[0].1.rows(), both[0].1.cols());
    let (pitch, mut text) = (cols.max(both[0].0.len()) + GUTTER, String::new());
    for panels in both.chunks(if pitch + cols <= width { 2 } else { 1 }) {
        let headings: String =
            panels.iter().map(|(heading, _)| format!("{heading:pitch$}")).collect();
        _ = writeln!(text, "{}", headings.trim_end());
        for index in 0..rows {
            for (panel, (_, grid)) in panels.iter().enumerate() {
                text.push_str(&" ".repeat(panel * (pitch - cols)));
                row(&mut text, grid.row(index), width, |cell| blocks::style(cell).colour);
            }
            text.push('\n');
        }
    }
    Drawing::new(text, cols, width)
}
