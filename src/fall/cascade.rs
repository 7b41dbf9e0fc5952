//! Rounds of falls, in which large groups may vanish, as in Puyo Puyo.

use super::{Fall, Job, Landed, Physics};
use crate::cycle::{self, Cycle};
use crate::grid::{Cell, Meaning};
use crate::{AnyGrid, Grid, Kind, Result, Value};

pub struct Repeat<'a> {
    pub fall: &'a Fall,
    pub times: u64,
}

impl Job for Repeat<'_> {
    type Output = Landed;

    fn run<T: Cell>(
        self,
        mut grid: Grid<T>,
        kind: Kind,
        physics: &impl Physics<T>,
    ) -> Result<Landed> {
        // Blocks never come back, so nothing vanishes in the rounds that are skipped.
        let mut chain = 0;
        let round = round(self.fall, physics, &mut chain);
        cycle::advance(&mut grid, self.times, round, |done| self.fall.watch.progress(done))?;
        Ok(Landed { grid: AnyGrid::of(kind, grid), chain })
    }

    fn finish(end: Landed, meaning: &Meaning, vacated: Value) -> Landed {
        Landed { grid: end.grid.changed_from(meaning, vacated), ..end }
    }
}

pub struct FindCycle<'a> {
    pub fall: &'a Fall,
}

impl Job for FindCycle<'_> {
    type Output = Cycle;

    fn run<T: Cell>(self, grid: Grid<T>, _: Kind, physics: &impl Physics<T>) -> Result<Cycle> {
        cycle::find(&grid, round(self.fall, physics, &mut 0), |done| self.fall.watch.progress(done))
    }
}

/// A function that runs one round. It adds 1 to `chain` each time that groups vanish.
fn round<T: Cell>(
    fall: &Fall,
    physics: &impl Physics<T>,
    chain: &mut u64,
) -> impl FnMut(&mut Grid<T>) -> Result<()> {
    let mut rounds = 0;
    move |grid| {
        for &toward in &fall.toward {
            physics.apply(grid, toward);
            while physics.clear(grid, fall.clearing())? {
                physics.apply(grid, toward);
                *chain += 1;
                // One round may be a long chain, so the watcher is asked here too.
                fall.watch.check(rounds)?;
            }
        }
        rounds += 1;
        Ok(())
    }
}

/// About the most falls in a round on a grid of this many rows. A chain may be as long as it is high.
pub fn most_falls(fall: &Fall, rows: usize) -> u64 {
    (fall.toward.len() * fall.clear.map_or(1, |_| rows)) as u64
}
