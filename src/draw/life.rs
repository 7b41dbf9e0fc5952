//! A scene of an automaton's generations.

use super::palette::{self, BLUE, PAPER};
use super::{Form, MOST_FRAMES, Scene, Style};
use crate::Result;
use crate::life::{Area, Automaton};

/// The view follows a pattern whose whole path is more than this many times its own size, where
/// a size below 256 counts as 256.
const LONGEST_PATH: u128 = 8;

fn style(state: u64, states: usize) -> Style {
    match (state, states) {
        (0, _) => Style::new(PAPER, "", "dead"),
        (_, 2) => Style::new(BLUE, "", "alive"),
        _ => Style::new(palette::number(state.into()), state, format!("state {state}")),
    }
}

/// The generations to draw. Gaps of `n` and `n + 1` take turns, since no period divides both, and so
/// no oscillator seems to stand still.
fn times(steps: u64) -> Vec<u64> {
    let (steps, gaps) = (u128::from(steps), u128::from(MOST_FRAMES - 1));
    let two_gaps = if steps <= gaps { 2 } else { (2 * steps).div_ceil(gaps) | 1 };
    let early = (0..).map(|frame| frame * two_gaps / 2).take_while(|&time| time < steps);
    early.chain([steps]).map(|time| time as u64).collect()
}

impl Scene {
    /// `steps` generations passing, from `start`. In a large picture, a pixel shows if any of its
    /// cells is alive.
    ///
    /// # Errors
    /// As [`Automaton::advance`].
    pub fn generations(form: Form, title: &str, start: &Automaton, steps: u64) -> Result<Scene> {
        let times = if form == Form::Png { vec![steps] } else { times(steps) };
        let replay = |visit: &mut dyn FnMut(&Automaton) -> Result<()>| {
            let mut automaton = start.clone();
            let mut now = 0;
            for &time in &times {
                automaton.run(time - now, &mut |done| start.watch.progress(now + done))?;
                now = time;
                visit(&automaton)?;
            }
            Result::Ok(())
        };
        // An endless universe is run twice, first to find a box that holds every frame.
        let mut frames = Vec::new();
        if start.bounds.is_finite() {
            frames.push(start.frame())
        } else {
            replay(&mut |automaton| {
                frames.extend(automaton.extent().map(|_| automaton.frame()));
                Ok(())
            })?
        }
        let path = frames.iter().copied().reduce(Area::union).unwrap_or_default();
        let largest = frames
            .iter()
            .map(|&frame| Area { top: 0, left: 0, ..frame })
            .reduce(Area::union)
            .unwrap_or_default();
        let follows =
            path.rows.max(path.cols) > LONGEST_PATH * largest.rows.max(largest.cols).max(256);
        let Area { rows, cols, .. } = if follows { largest } else { path };

        let mut scene = Scene::of_any_size(form, title, rows, cols);
        scene.add_fact("Rule", &start.rule.name);
        let (scale, high, wide) = (form.stride(rows, cols), scene.rows, scene.cols);
        if follows {
            scene.notes.push("the picture follows the pattern as it moves".into());
        }
        if form != Form::Png && steps >= MOST_FRAMES {
            let shown = times.len();
            scene.notes.push(format!("the picture shows {shown} generations from 0 to {steps}"));
        }
        replay(&mut |automaton| {
            let area = if follows { Area { rows, cols, ..automaton.frame() } } else { path };
            let states = automaton.sketch(area, scale)?;
            let what = if automaton.is_inverted() { "dead, drawn as alive" } else { "alive" };
            scene.add_squares(
                format!("generation {}: {} {what}", automaton.generation(), automaton.population()),
                (0..high * wide).map(|at| states.get((at / wide, at % wide)).copied().unwrap_or(0)),
                |styles, state| {
                    styles.index(state.into(), |state| style(state, automaton.states()))
                },
            );
            if let Some(frame) = scene.frames.last_mut() {
                frame.corner = [area.top, area.left].map(|place| place.to_string());
            }
            Ok(())
        })?;
        Ok(scene)
    }
}
