//! A scene of blocks that fall and vanish.

use super::falling::Fall;
use super::{Form, MOST_FRAMES, Scene, spread};
use crate::fall::{self, Job, Physics};
use crate::grid::Cell;
use crate::{AnyGrid, BitGrid, Grid, Kind, Result};

impl Scene {
    /// Blocks falling from `start` through `times` rounds, which end at `end`.
    ///
    /// # Errors
    /// As [`fall::Fall::rounds`].
    pub fn fall(
        form: Form,
        title: &str,
        [start, end]: [&AnyGrid<'_>; 2],
        fall: &fall::Fall,
        times: u64,
    ) -> Result<Scene> {
        fall.run(
            start.borrowed(),
            Falls { form, title, fall, times, end, missing: start.missing() },
        )
    }
}

/// Rounds of falls to draw, and the grid that they end at.
struct Falls<'a> {
    form: Form,
    title: &'a str,
    fall: &'a fall::Fall,
    times: u64,
    end: &'a AnyGrid<'a>,
    missing: Option<&'a BitGrid>,
}

impl Job for Falls<'_> {
    type Output = Scene;

    fn run<T: Cell>(self, start: Grid<T>, kind: Kind, gravity: &impl Physics<T>) -> Result<Scene> {
        const MOST_FALLS: u64 = 12;
        let Falls { form, title, fall, times, end, missing } = self;
        let directions = &fall.toward;
        let clear = fall.clearing();
        if form == Form::Png {
            return Ok(Scene::grid(form, title, end));
        }
        let mut scene = Scene::new(form, title, start.rows(), start.cols());
        scene.add_cells("at the start", &AnyGrid::view(kind, &start), missing);
        let planned = times.saturating_mul(directions.len() as u64);
        let frames =
            MOST_FRAMES / if clear.is_some() { MOST_FALLS } else { planned.clamp(1, MOST_FALLS) };
        let (mut grid, mut done, mut chain) = (start, 0, 0);
        for number in (1..=MOST_FALLS).take_while(|_| planned > 0) {
            let (before, toward) = (grid.clone(), directions[done as usize % directions.len()]);
            gravity.apply(&mut grid, toward);
            let fall = Fall { gravity, toward, before: &before, after: &grid };
            for distance in spread(fall.longest() as u64, frames).skip(1) {
                let partway = AnyGrid::of(kind, fall.at(distance as usize));
                scene.add_cells(&format!("fall {number}, by {distance}"), &partway, missing);
            }
            // The run that gave `end` has shown that this cannot fail.
            if gravity.clear(&mut grid, clear).unwrap_or(false) {
                chain += 1;
                scene.add_cells(&format!("chain {chain}"), &AnyGrid::view(kind, &grid), missing);
            } else {
                done += 1;
            }
            if done == planned {
                break;
            }
        }
        if done < planned {
            let note = format!("the picture shows the first {MOST_FALLS} falls, and then the end");
            scene.notes.push(note);
            scene.add_cells("at the end", end, missing);
        }
        Ok(scene)
    }
}
