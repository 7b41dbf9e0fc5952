//! A scene of blocks that fall and vanish.

use super::falling::Fall;
use super::{Form, MOST_FRAMES, Scene, spread};
use crate::fall::{self, Physics};
use crate::grid::{Cell, each_width};
use crate::{AnyGrid, BitGrid, Grid, Kind, Result};

const MOST_FALLS: u64 = 12;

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
        let (grid, roles) = fall.prepare(start.borrowed())?;
        if form == Form::Png {
            return Ok(Scene::grid(form, title, end));
        }
        let (rows, cols, missing) = (grid.rows(), grid.cols(), start.missing());
        let mut scene = Scene::new(form, title, rows, cols);
        scene.add_cells("at the start", &grid, missing);
        let planned = times.saturating_mul(fall.directions().len() as u64);
        let done = each_width!(grid.into_cells(), cells => {
            let grid = Grid::new(rows, cols, cells.into_owned())?;
            scene.add_falls(grid, roles.kind, &roles.physics(), fall, planned, missing)
        });
        if done < planned {
            let note = format!("the picture shows the first {MOST_FALLS} falls, and then the end");
            scene.notes.push(note);
            scene.add_cells("at the end", end, missing);
        }
        Ok(scene)
    }

    /// Draws the first of the `planned` falls, and returns how many of them it finished.
    fn add_falls<T: Cell>(
        &mut self,
        mut grid: Grid<T>,
        kind: Kind,
        gravity: &Physics<T>,
        fall: &fall::Fall,
        planned: u64,
        missing: Option<&BitGrid>,
    ) -> u64 {
        let (directions, clear) = (fall.directions(), fall.clearing());
        let frames =
            MOST_FRAMES / if clear.is_some() { MOST_FALLS } else { planned.clamp(1, MOST_FALLS) };
        let (mut done, mut chain) = (0, 0);
        for number in (1..=MOST_FALLS).take_while(|_| planned > 0) {
            let (before, toward) = (grid.clone(), directions[done as usize % directions.len()]);
            gravity.apply(&mut grid, toward);
            let fall = Fall { gravity, toward, before: &before, after: &grid };
            for distance in spread(fall.longest() as u64, frames).skip(1) {
                let partway = AnyGrid::of(kind, fall.at(distance as usize));
                self.add_cells(&format!("fall {number}, by {distance}"), &partway, missing);
            }
            // The run that gave `end` has shown that this cannot fail.
            if gravity.clear(&mut grid, clear).unwrap_or(false) {
                chain += 1;
                self.add_cells(&format!("chain {chain}"), &AnyGrid::view(kind, &grid), missing);
            } else {
                done += 1;
            }
            if done == planned {
                break;
            }
        }
        done
    }
}
