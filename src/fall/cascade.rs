//! Rounds of falls, in which large groups may vanish, as in Puyo Puyo.

use super::{Fall, Physics};
use crate::grid::Cell;
use crate::{Grid, Result};

/// A function that runs one round. It adds 1 to `chain` each time that groups vanish.
pub fn round<T: Cell>(
    fall: &Fall,
    physics: Physics<T>,
    chain: &mut u64,
) -> impl FnMut(&mut Grid<T>) -> Result<()> {
    let mut rounds = 0;
    move |grid| {
        for &toward in fall.directions() {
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
    (fall.directions().len() * fall.clear.map_or(1, |_| rows)) as u64
}
