//! The scene of a blocks answer, or of two side by side.

use super::landing::{Landing, Tracks};
use super::palette::{BLUE, GREEN, GREY, INK, ORANGE, PAPER, VERMILION, WHITE, mix};
use super::{Form, Scene, Square, Style, Styles};
use crate::blocks::{Answer, Solution};
use crate::{Error, Grid, Result};

const LEGEND: &[u8] = b".OX@%ox+-|";
/// A square shows the last of these that any of its cells has.
const PROMINENCE: &[u8] = b".|+-oxOX@%";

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

/// For each character, its place in this order.
fn places_in(order: &[u8]) -> [u64; 256] {
    let mut places = [0; 256];
    for (place, &cell) in (0..).zip(order) {
        places[usize::from(cell)] = place;
    }
    places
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
        if answers[0].board() != answers[1].board() {
            return Err(Error::invalid("the answers are to different boards"));
        }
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
        let cols = answers[0].grid().cols();
        scene.panels = vec![("Left", 0, cols), ("Right", cols + GAP, 2 * cols + GAP)];
        for (name, answer) in std::iter::zip(names, answers) {
            scene.add_fact(name, answer.score().total());
        }
        scene.add_fact("Only on the left", landings[0].gains());
        scene.add_fact("Only on the right", landings[1].gains());
        scene
    }

    fn add_blocks(&mut self, caption: String, cells: &Grid<u8>) {
        // The keys are in the order of the legend.
        let [keys, prominence] = [LEGEND, PROMINENCE].map(places_in);
        let index =
            |styles: &mut Styles, cell| styles.index(keys[usize::from(cell)], |_| style(cell));
        // Every click in the workbench comes this way, and going by squares is slower.
        if !self.is_scaled() {
            return self.add_squares(caption, cells.cells().iter().copied(), index);
        }
        let shown = |square: Square| {
            let cells = square.cells().map(|place| cells[place]);
            cells.max_by_key(|&cell| prominence[usize::from(cell)]).unwrap_or(b'.')
        };
        self.add_squares(caption, self.squares().map(shown), index);
    }

    fn of_landings(form: Form, title: &str, landings: &[Landing<'_>], step: usize) -> Scene {
        let (rows, pitch) = (landings[0].landed.rows(), landings[0].landed.cols() + GAP);
        let cols = pitch * landings.len() - GAP;
        let mut scene = Scene::new(form, title, rows, cols);
        let longest = landings.iter().map(Landing::longest_fall).max().unwrap_or(0);
        let early = (0..longest).step_by(step).filter(|_| form != Form::Png);
        let mut tracks =
            Tracks { distances: early.chain([longest]).collect(), ..Tracks::default() };
        for &distance in &tracks.distances {
            let caption = if form == Form::Png {
                String::new()
            } else if distance == longest {
                "landed".into()
            } else if distance == 0 {
                "before the fall".into()
            } else {
                format!("fallen by {distance}")
            };
            let mut cells = Grid::from_fn(rows, cols, |_, _| b'|');
            for (side, landing) in landings.iter().enumerate() {
                for ((row, col), &cell) in landing.at(distance).indexed() {
                    cells[(row, side * pitch + col)] = cell;
                }
            }
            scene.add_blocks(caption, &cells);
        }
        if scene.is_scaled() && form == Form::Html {
            scene.notes.push("at this scale, pointing at a block does not light its group".into());
        } else {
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
