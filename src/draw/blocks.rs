//! The scene of a blocks answer, or of two side by side.

use super::landing::{Landing, Tracks};
use super::palette::{BLUE, GREEN, GREY, INK, ORANGE, PAPER, VERMILION, WHITE, mix};
use super::{Form, Scene, Style};
use crate::blocks::{Answer, Solution};
use crate::{Error, Result};

const LEGEND: &[u8] = b".OX@%ox+-|";

/// The columns between two answers.
const GAP: usize = 2;

pub(super) fn style(cell: u8) -> Style {
    match cell {
        b'O' => Style::listed(BLUE, "o", "o that scores"),
        b'X' => Style::listed(ORANGE, "x", "x that scores"),
        b'@' => Style::listed(GREEN, "o", "o that scores only here"),
        b'%' => Style::listed(VERMILION, "x", "x that scores only here"),
        b'o' => Style::listed(mix(BLUE, PAPER, 72), "o", "wasted o"),
        b'x' => Style::listed(mix(ORANGE, PAPER, 68), "x", "wasted x"),
        b'+' => Style::listed(GREY, "+", "support that falls"),
        b'-' => Style::listed(INK, "−", "fixed support"),
        b'|' => Style::new(mix(GREY, WHITE, 60), "", "between the answers").unlisted(),
        _ => Style::listed(PAPER, "", "empty"),
    }
}

pub(super) fn check_one_board([a, b]: [&Answer; 2]) -> Result<()> {
    (a.board() == b.board())
        .then_some(())
        .ok_or_else(|| Error::Invalid("the answers are to different boards".into()))
}

impl Scene {
    /// An answer falling, with the two scoring groups in full colour and the wasted blocks pale.
    pub fn answer(form: Form, title: &str, answer: &Answer) -> Scene {
        Scene::answer_in_steps(form, title, answer, 1)
    }

    /// It keeps every `step`th frame, and the last.
    pub(super) fn answer_in_steps(form: Form, title: &str, answer: &Answer, step: usize) -> Scene {
        let (mut scene, score) =
            (Scene::of_landings(form, title, &[Landing::new(answer)], step), answer.score());
        let parts = [
            ("Score", score.total()),
            ("Largest o", score.o),
            ("Largest x", score.x),
            ("Wasted", score.blocks - score.total()),
            ("Supports", score.supports),
        ];
        scene.facts.splice(0..0, parts.map(|(name, value)| (name.into(), value.to_string())));
        scene
    }

    /// [`Scene::answer`], and in a page the score against time.
    pub fn solution(form: Form, title: &str, solution: &Solution) -> Scene {
        Scene { curve: solution.curve(), ..Scene::answer(form, title, &solution.answer) }
    }

    /// Two answers falling side by side, with the blocks that only one of them scores.
    ///
    /// # Errors
    /// If they are to different boards.
    pub fn comparison(form: Form, title: &str, answers: [&Answer; 2]) -> Result<Scene> {
        check_one_board(answers)?;
        Ok(Scene::comparison_in_steps(form, title, answers, ["Left", "Right"], 1))
    }

    /// The first two facts are the scores, under these names.
    pub(super) fn comparison_in_steps(
        form: Form,
        title: &str,
        answers: [&Answer; 2],
        names: [&str; 2],
        step: usize,
    ) -> Scene {
        let landings = Landing::pair(answers);
        let mut scene = Scene::of_landings(form, title, &landings, step);
        scene.facts.clear();
        std::iter::zip(names, answers)
            .for_each(|(name, answer)| scene.add_fact(name, answer.score().total()));
        scene.add_fact("Only on the left", landings[0].gains());
        scene.add_fact("Only on the right", landings[1].gains());
        scene
    }

    fn of_landings(form: Form, title: &str, landings: &[Landing<'_>], step: usize) -> Scene {
        let (rows, pitch) = (landings[0].landed.rows(), landings[0].landed.cols() + GAP);
        let mut scene = Scene::new(form, title, rows, pitch * landings.len() - GAP);
        let longest = landings.iter().map(Landing::longest_fall).max().unwrap_or(0);
        let early = (0..longest).step_by(step).filter(|_| form != Form::Png);
        let mut tracks =
            Tracks { distances: early.chain([longest]).collect(), ..Tracks::default() };
        for &distance in &tracks.distances {
            let caption = match distance {
                _ if form == Form::Png => String::new(),
                _ if distance == longest => "landed".into(),
                0 => "before the fall".into(),
                _ => format!("fallen by {distance}"),
            };
            let grids = Vec::from_iter(landings.iter().map(|landing| landing.at(distance)));
            let cell = |row, col: usize| {
                grids[col / pitch].get((row, col % pitch)).map_or(b'|', |&cell| cell)
            };
            // The keys are in the order of the legend.
            let rank =
                |cell: u8| LEGEND.iter().position(|&known| known == cell).unwrap_or(0) as u64;
            scene.add_frame(
                caption,
                |row, col| rank(cell(row, col)),
                |rank| style(LEGEND[rank as usize]),
            );
        }
        // A page of many boards would be twice as large with their tracks.
        if scene.stride == 1 && step == 1 {
            for (side, Landing { tracks: own, .. }) in landings.iter().enumerate() {
                let moved = |&[col, from, to, group]: &[usize; 4]| {
                    [col + side * pitch, from, to, group + tracks.sizes.len()]
                };
                tracks.blocks.extend(Vec::from_iter(own.blocks.iter().map(moved)));
                tracks.sizes.extend(&own.sizes);
            }
            scene.tracks = tracks;
        }
        scene
    }
}
