//! The scene of a blocks answer.

use super::falling::Fall;
use super::palette::{BLUE, GREY, INK, ORANGE, PAPER, mix};
use super::{Form, Scene, Style};
use crate::Grid;
use crate::blocks::{Answer, Solution};
use crate::fall::{Direction, Gravity};

/// An answer from its start to its landing, a cell a frame. The blocks that score are `O` and `X`.
pub(super) fn frames(answer: &Answer) -> Vec<Grid<u8>> {
    let (mut landed, groups) = (answer.landed(), answer.groups());
    let largest = |cell| {
        (1..)
            .zip(groups.list())
            .filter(|(_, group)| group.cell == cell)
            .max_by_key(|&(label, group)| (group.size, std::cmp::Reverse(label)))
    };
    let scoring = [largest(b'o'), largest(b'x')].map(|found| found.map(|(label, _)| label));
    for (cell, &label) in landed.cells_mut().iter_mut().zip(groups.labels().cells()) {
        if scoring.contains(&Some(label)) {
            cell.make_ascii_uppercase();
        }
    }
    let fall = Fall {
        gravity: &Gravity::default(),
        toward: Direction::Down,
        before: answer.grid(),
        after: &landed,
    };
    (0..=fall.longest()).map(|distance| fall.at(distance)).collect()
}

pub(super) fn style(cell: u8) -> Style {
    match cell {
        b'O' => Style::new(BLUE, "o", "o that scores"),
        b'X' => Style::new(ORANGE, "x", "x that scores"),
        b'o' => Style::new(mix(BLUE, PAPER, 72), "o", "wasted o"),
        b'x' => Style::new(mix(ORANGE, PAPER, 68), "x", "wasted x"),
        b'+' => Style::new(GREY, "+", "support that falls"),
        b'-' => Style::new(INK, "−", "fixed support"),
        _ => Style::new(PAPER, "", "empty"),
    }
}

impl Scene {
    /// An answer falling, with the two scoring groups in full colour and the wasted blocks pale.
    pub fn answer(form: Form, title: &str, answer: &Answer) -> Scene {
        Scene::answer_in_steps(form, title, answer, 1)
    }

    /// It keeps every `step`th frame, and the last.
    pub(super) fn answer_in_steps(form: Form, title: &str, answer: &Answer, step: usize) -> Scene {
        let (frames, score) = (frames(answer), answer.score());
        let mut scene = Scene::new(form, title, answer.grid().rows(), answer.grid().cols());
        let wasted = score.blocks - score.total();
        let parts = [
            ("Score", score.total()),
            ("Largest o", score.o),
            ("Largest x", score.x),
            ("Wasted", wasted),
            ("Supports", score.supports),
        ];
        scene.facts.splice(0..0, parts.map(|(name, value)| (name.into(), value.to_string())));
        for (distance, grid) in frames.iter().enumerate() {
            let caption = match distance {
                _ if distance + 1 == frames.len() => "landed".into(),
                0 => "before the fall".into(),
                _ if distance % step == 0 => format!("fallen by {distance}"),
                _ => continue,
            };
            scene.add_frame(caption, |row, col| grid[(row, col)].into(), |cell| style(cell as u8));
        }
        scene
    }

    /// [`Scene::answer`], and in a page the score against time.
    pub fn solution(form: Form, title: &str, solution: &Solution) -> Scene {
        let curve =
            solution.history.iter().map(|&(time, score)| (time.as_secs_f64(), score)).collect();
        Scene { curve, ..Scene::answer(form, title, &solution.answer) }
    }
}
