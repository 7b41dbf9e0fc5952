//! The open plane, at a cost that follows the pattern and not its box.
//!
//! Two engines share one kernel. [`tiles`] are faster on chaos, and [`hashed`] on anything regular.
//! No test tells which kind a pattern is, so a run starts on tiles and tries HashLife from time to
//! time. A trial goes on for as long as it is not much slower than the tiles were.

mod bits;
mod bytes;
mod cells;
mod hashed;
mod interner;
mod leaf;
mod macrocell;
mod quadtree;
#[cfg(test)]
mod tests;
mod tiles;

pub use bits::{BitKernel, Bits};
pub use bytes::{ByteKernel, Bytes};
pub use cells::Sparse;
pub use leaf::{Kernel, Leaf};
pub use macrocell::{HIGHEST_LEVEL, Macrocell, Square};

use super::engine::{Engine, Layout, Progress, too_much_memory};
use super::geometry::{Area, Runs};
use crate::watch::go_on;
use crate::{Error, Grid, Result, pages};
use num_bigint::BigUint;
use quadtree::Size;
use std::time::Instant;
use tiles::{BYTES_FOR_A_TILE, Tiles};

/// A pattern on the open plane. Between runs it is a quadtree.
#[derive(Clone, Debug)]
pub struct Open<K: Kernel> {
    cells: Sparse<K::Leaf>,
    kernel: K,
    /// HashLife's next leap is at most `2^exponent` generations.
    exponent: u8,
}

/// A run in progress.
struct Course<'a> {
    steps: u64,
    done: u64,
    started_odd: bool,
    watch: Progress<'a>,
}

impl Course<'_> {
    fn left(&self) -> u64 {
        self.steps - self.done
    }

    fn is_odd(&self) -> bool {
        self.started_odd ^ (self.done % 2 == 1)
    }
}

/// Decides when to change engines. All times are in seconds.
#[derive(Default)]
struct Referee {
    on_tiles: f64,
    /// What a generation took on tiles when they were last used.
    pace: f64,
    /// How much longer HashLife's trials took than tiles would have.
    lost: f64,
}

impl Referee {
    /// How much the next trial may lose. All trials together get an eighth of the time on tiles,
    /// and up to eight times that time if the end is still far off.
    fn allowance(&self, left: u64) -> f64 {
        let ahead = self.pace * left as f64;
        (ahead / 32.0).clamp(self.on_tiles / 8.0, self.on_tiles * 8.0).min(ahead / 4.0) - self.lost
    }
}

/// A leaf that lies alone wakes three more tiles.
const TILES_FOR_A_LEAF: u64 = 4;

/// Whether so many tiles fit in the memory. They hold the pattern, so if they need the room, the tree
/// is dropped with all that HashLife knows.
fn make_room<L: Leaf>(cells: &mut Sparse<L>, tiles: usize) -> bool {
    let left = cells.max_memory.saturating_sub(tiles as u64 * BYTES_FOR_A_TILE);
    if cells.tree.peak(Size { nodes: tiles, leaves: tiles }) as u64 > left {
        let freed = std::mem::take(&mut cells.tree).bytes();
        pages::give_back(freed);
    }
    left > 0
}

impl<K: Kernel> Open<K> {
    pub fn macrocell(&self, has_two_states: bool) -> Macrocell {
        Macrocell::of(&self.cells.tree, has_two_states)
    }

    pub fn new(cells: Sparse<K::Leaf>, kernel: K) -> Open<K> {
        Open { cells, kernel, exponent: 4 }
    }

    /// Runs the pattern's `len` leaves on tiles to the end, until they outgrow the memory, or until
    /// `is_enough` says so, which is told the generations of each round and those that are left.
    fn run_tiles(
        &mut self,
        len: usize,
        course: &mut Course<'_>,
        mut is_enough: impl FnMut(u64, u64) -> bool,
    ) -> Result<()> {
        let leaves = self.cells.tree.leaves(len);
        make_room(&mut self.cells, TILES_FOR_A_LEAF as usize * len);
        let mut tiles = Tiles::new(&self.kernel, leaves);
        let (round, mut needed) = (u64::from(Tiles::<K>::ROUND), tiles.len());
        let outcome = loop {
            let generations = (course.left() - 1) % round + 1;
            let before = tiles.len();
            tiles.round(generations as u32, course.is_odd());
            course.done += generations;
            let outcome = go_on((course.watch)(course.done));
            if outcome.is_err()
                || course.left() == 0
                || !make_room(&mut self.cells, 2 * tiles.len() - before)
                || is_enough(generations, course.left())
            {
                break outcome;
            }
            // Spaceships leave empty tiles behind them.
            if tiles.len() > 4 * needed + 4096 {
                let leaves = tiles.into_leaves();
                tiles = Tiles::new(&self.kernel, leaves);
                needed = tiles.len();
            }
        };
        let freed = tiles.len() * BYTES_FOR_A_TILE as usize;
        let leaves = tiles.into_leaves();
        pages::give_back(freed);
        self.cells.tree.plant(leaves.into_iter());
        pages::give_back(freed);
        outcome
    }

    /// Runs HashLife to the end, or until `is_enough` says so, which is told the generations that
    /// will be done when the present leap ends.
    fn run_hashed(
        &mut self,
        course: &mut Course<'_>,
        mut is_enough: impl FnMut(u64) -> bool,
    ) -> Result<()> {
        // The cap keeps the nodes' numbers within 32 bits. An eighth of the memory is kept free
        // for counting the nodes and their cells afterwards.
        let most = (self.cells.max_memory.min(1 << 36) / 8 * 7) as usize;
        let (tree, mut is_clean) = (&mut self.cells.tree, false);
        while course.left() > 0 {
            if tree.level > HIGHEST_LEVEL {
                return Err(Error::invalid(format!(
                    "the pattern has spread past 2^{HIGHEST_LEVEL} cells a side"
                )));
            }
            // Small leaps go first, while the pattern is small.
            let exponent = self.exponent.min(course.left().trailing_zeros() as u8);
            let (before, target, mut outcome) =
                (tree.bytes(), course.done + (1 << exponent), Ok(()));
            let size = tree.size();
            let mut is_full = false;
            let leapt = hashed::leap(tree, &self.kernel, exponent, course.is_odd(), &mut |bytes| {
                outcome = go_on((course.watch)(course.done));
                is_full = bytes > most;
                outcome.is_ok() && !is_full && !is_enough(target)
            });
            outcome?;
            if leapt {
                (course.done, is_clean) = (target, false);
                if tree.bytes() - before < most / 4 {
                    self.exponent = self.exponent.max(exponent + 1);
                }
                go_on((course.watch)(course.done))?;
            } else if !is_full {
                return Ok(());
            } else if exponent == 0 && is_clean {
                tree.collect(false);
                return Err(too_much_memory());
            } else {
                self.exponent = exponent.saturating_sub(1);
            }
            // A leap that runs out of memory is lost, so make room for another like this one.
            if is_full || tree.peak(tree.size().since(size)) > most {
                tree.collect(true);
                if tree.peak(tree.size()) > most || !leapt && exponent == 0 {
                    tree.collect(false);
                    is_clean = true;
                }
            }
        }
        // Listing the result may take a quarter of the memory.
        if tree.bytes() as u64 > self.cells.max_memory / 4 * 3 {
            tree.collect(true);
        }
        Ok(())
    }
}

impl<K: Kernel> Engine for Open<K> {
    fn step(&mut self, odd: bool) -> Result<()> {
        let watch = &mut |_| std::ops::ControlFlow::Continue(());
        self.run_hashed(&mut Course { steps: 1, done: 0, started_odd: odd, watch }, |_| false)
    }

    fn advance(&mut self, steps: u64, odd: bool, watch: Progress<'_>) -> Result<()> {
        /// Rough times, for when there is no measured one.
        const SECONDS_TO_MOVE_A_LEAF: f64 = 3e-7;
        const SECONDS_FOR_A_LEAF_AND_GENERATION: f64 = 1e-8;
        const SHORTEST_TRIAL: f64 = 5e-4;

        let mut course = Course { steps, done: 0, started_odd: odd, watch };
        let mut referee = Referee::default();
        while course.left() > 0 {
            let (leaves, nodes) = self.cells.count_leaves();
            // The tree stores a repeated square once, but tiles store each copy.
            let suits_tiles = leaves <= self.kernel.most_repetition() * nodes as u64 + 1024
                && leaves <= self.cells.max_memory / BYTES_FOR_A_TILE / TILES_FOR_A_LEAF;
            // Each trial is longer than all before it, and than the changes of engine around it.
            let least =
                referee.lost.max(SHORTEST_TRIAL).max(4.0 * leaves as f64 * SECONDS_TO_MOVE_A_LEAF);
            if suits_tiles {
                let mut last = Instant::now();
                self.run_tiles(leaves as usize, &mut course, |generations, left| {
                    let now = Instant::now();
                    let took = (now - std::mem::replace(&mut last, now)).as_secs_f64();
                    // A mean of late rounds, since one alone may have waited for the processor.
                    referee.pace += (took / generations as f64 - referee.pace) / 8.0;
                    referee.on_tiles += took;
                    referee.allowance(left) > least
                })?;
            } else {
                referee.pace = leaves as f64 * SECONDS_FOR_A_LEAF_AND_GENERATION;
            }
            let (started, start) = (Instant::now(), course.done);
            let allowance = referee.allowance(course.left()).max(least);
            let loss =
                |done: u64| started.elapsed().as_secs_f64() - (done - start) as f64 * referee.pace;
            self.run_hashed(&mut course, |target| loss(target) > allowance)?;
            referee.lost += loss(course.done).max(0.0);
        }
        Ok(())
    }

    fn population(&self) -> BigUint {
        self.cells.population()
    }
}

impl<K: Kernel> Layout for Open<K> {
    fn extent(&self) -> Option<Area> {
        self.cells.extent()
    }

    fn runs(&self, frame: Area) -> Result<Runs<'_>> {
        self.cells.runs(frame)
    }

    fn paint(&self, area: Area, scale: u128) -> Result<Grid<u8>> {
        self.cells.paint(area, scale)
    }
}
