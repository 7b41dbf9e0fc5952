//! Scenes that help a player mend an answer: what each support is worth, and where an error is.

use super::blocks::style;
use super::landing::{Landing, Tracks};
use super::palette::{GREEN, GREY, INK, PAPER, PINK, mix};
use super::{Form, Scene, Style};
use crate::blocks::{Answer, Board};
use crate::error::counted;
use crate::{Error, Grid, Result};
use std::ops::ControlFlow;

/// An answer before its fall, with each support shaded by the points that are lost without it.
///
/// # Errors
/// If `watch` breaks.
pub fn supports_scene(
    form: Form,
    title: &str,
    answer: &Answer,
    watch: impl Fn() -> ControlFlow<()>,
) -> Result<Scene> {
    let (values, landing) = (answer.support_values(watch)?, Landing::new(answer));
    let (cells, most) = (landing.at(0), values.cells().iter().copied().max().unwrap_or(0));
    let mut scene = Scene::new(form, title, cells.rows(), cells.cols());
    // A key is the value above the cell's byte. With the sign bit flipped, keys sort as values do.
    let key = |row, col| {
        (values[(row, col)].cast_unsigned() as u64 ^ 1 << 31) << 8 | u64::from(cells[(row, col)])
    };
    scene.add_frame("", key, |key| {
        let (cell, value) = (key as u8, (key >> 8 ^ 1 << 31) as i32);
        let Style { glyph, colour, label, .. } = style(cell);
        let points = counted(value.unsigned_abs(), "point");
        if !b"+-".contains(&cell) {
            return Style::new(mix(colour, PAPER, 70), glyph, label).unlisted();
        }
        match value {
            0 => Style::new(mix(GREY, PAPER, 30), glyph, "nothing is lost without this support")
                .listed_as("not needed"),
            ..0 => Style::new(GREEN, glyph, format!("{points} gained without this support"))
                .listed_as("harmful"),
            _ => {
                // Most supports hold up a few blocks and some hold up hundreds, so the scale is a square root.
                let percent = (100.0 * (f64::from(value) / f64::from(most)).sqrt()) as u32;
                let colour = mix(mix(PINK, PAPER, 35), mix([150, 0, 120], INK, 35), percent);
                Style::new(colour, glyph, format!("worth {points}"))
            }
        }
    });
    if !scene.is_scaled() {
        scene.tracks = Tracks { distances: vec![0], ..landing.tracks };
    }
    Ok(scene)
}

/// The text of an illegal answer, with the position of its first error marked. `error` is what
/// [`Answer::read`] gave for that text.
pub fn illegal_scene(form: Form, title: &str, board: &Board, text: &str, error: &Error) -> Scene {
    let (error_line, error_column) = error.position().map_or((1, 1), |at| (at.line, at.column));
    const MISSING: u64 = 1 << 32;
    const AT_ERROR: u64 = 1 << 33;
    // One more row and column show what is too long.
    let (most_rows, most_cols) = (board.grid().rows() + 1, board.grid().cols() + 1);
    let (mut words, mut place) = (Vec::<Vec<char>>::new(), (0, 0));
    for (number, line) in (1..).zip(text.split('\n')) {
        let mut column = 1;
        for word in line.split(|c: char| c.is_ascii_whitespace()) {
            if !word.is_empty() && words.len() < most_rows {
                if (number, column) <= (error_line, error_column) {
                    place = (words.len(), (error_column - column).min(most_cols - 1));
                }
                words.push(word.chars().take(most_cols).collect());
            }
            column += word.chars().count() + 1;
        }
    }
    // An error just past a whole row means that the next one is missing.
    if place.1 == most_cols - 1 && words.get(place.0).is_some_and(|word| word.len() < most_cols) {
        place = (place.0 + 1, 0);
    }
    let (rows, cols) = ((most_rows - 1).max(place.0 + 1), (most_cols - 1).max(place.1 + 1));
    let cell = |row: usize, col: usize| {
        words.get(row).and_then(|word| word.get(col)).map_or(MISSING, |&cell| cell.into())
    };
    let (cells, mut scene) = (Grid::from_fn(rows, cols, cell), Scene::new(form, title, rows, cols));
    let key = |row, col| cells[(row, col)] | if (row, col) == place { AT_ERROR } else { 0 };
    scene.add_frame("", key, |key| {
        let character = char::from_u32(key as u32).filter(|_| key & MISSING == 0);
        let glyph = crate::printable(&String::from_iter(character));
        if key >= AT_ERROR {
            let position =
                format!("line {error_line}, column {error_column} of the text, counted from 1");
            let label = format!("{} ({position})", error.cause());
            return Style::new([200, 0, 30], glyph, label).listed_as("the first fault");
        }
        match character {
            None => Style::listed(mix(GREY, PAPER, 60), "", "missing"),
            Some(cell @ ('o' | 'x')) => Style::new(style(cell as u8).colour, &glyph, &glyph),
            Some(cell @ ('.' | '+' | '-')) => style(cell as u8),
            Some(_) => Style::new(PAPER, &glyph, format!("“{glyph}”")),
        }
    });
    scene
}
