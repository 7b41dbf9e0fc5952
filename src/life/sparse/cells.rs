//! A quadtree's cells: from runs, and back as runs, measures and pixels.

use super::interner::EMPTY;
use super::leaf::Leaf;
use super::quadtree::{CENTRE, Quadtree};
use crate::hint::hint;
use crate::life::engine::{Canvas, Layout, too_much_memory};
use crate::life::geometry::{Area, Place, Run, Runs};
use crate::{Error, Grid, Result, Setting, alloc};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

/// About the memory that a leaf takes in a list, where equal leaves are not shared.
const BYTES_FOR_A_LEAF: u64 = 256;

/// A quadtree, with the memory that work on it may take.
#[derive(Clone, Debug)]
pub struct Sparse<L: Leaf> {
    pub tree: Quadtree<L>,
    pub max_memory: u64,
}

impl<L: Leaf> Sparse<L> {
    /// `runs` are counted from `corner`, and may come in any order.
    pub fn from_runs(runs: Runs<'_>, corner: Place, max_memory: u64) -> Result<Sparse<L>> {
        let (mut leaves, mut index_of) =
            (Vec::<(Place, L)>::new(), FxHashMap::<Place, usize>::default());
        let mut latest = 0;
        for Run { row, col, len, state } in runs {
            if (leaves.len() as u64 + u64::from(len >> L::LEVEL)) * BYTES_FOR_A_LEAF > max_memory {
                return Err(too_much_memory());
            }
            let row = corner.0 + i128::from(row) - CENTRE.0;
            let (mut col, mut len) = (corner.1 + i128::from(col) - CENTRE.1, len as usize);
            while len > 0 {
                let within = (row as usize % L::SIDE, col as usize % L::SIDE);
                let part = len.min(L::SIDE - within.1);
                let place = (row >> L::LEVEL, col >> L::LEVEL);
                // Most runs lie in the leaf of the run before.
                if leaves.get(latest).is_none_or(|leaf| leaf.0 != place) {
                    alloc::check(index_of.try_reserve(1));
                    latest = *index_of.entry(place).or_insert_with(|| {
                        alloc::push(&mut leaves, (place, L::default()));
                        leaves.len() - 1
                    });
                }
                leaves[latest].1.fill(within.0, within.1, part, state);
                (col, len) = (col + part as i128, len - part);
            }
        }
        drop(index_of);
        let mut tree = Quadtree::default();
        tree.plant(leaves.into_iter());
        Ok(Sparse { tree, max_memory })
    }

    /// The leaves that are not empty, and the distinct nodes above them.
    pub fn count_leaves(&self) -> (u64, usize) {
        self.tree.fold(|_| 1, |_, parts| parts.into_iter().fold(0, u64::saturating_add))
    }

    pub fn population(&self) -> BigUint {
        let narrow = |_, parts: [u64; 4]| parts.into_iter().fold(0, u64::saturating_add);
        match self.tree.fold(|leaf| leaf.population().into(), narrow).0 {
            u64::MAX => {
                self.tree
                    .fold(|leaf| leaf.population().into(), |_, parts| parts.into_iter().sum())
                    .0
            }
            population => population.into(),
        }
    }

    /// How far the pattern lies within one side of the root. It follows only the distinct squares
    /// that are nearest that side. `halves` are the quadrants at that side, and then the others.
    fn margin(&self, halves: [[usize; 2]; 2], of_leaf: impl Fn(Area) -> u128) -> Option<u128> {
        let mut nearest = vec![self.tree.root];
        let mut margin = 0;
        for level in (L::LEVEL..self.tree.level).rev() {
            let children = |half: [usize; 2]| {
                let all = nearest
                    .iter()
                    .flat_map(move |&id| half.map(|at| self.tree.node(id).children[at]));
                all.filter(|&id| id != EMPTY)
            };
            let is_further = children(halves[0]).next().is_none();
            margin += u128::from(is_further) << level;
            nearest = children(halves[usize::from(is_further)]).collect();
            nearest.sort_unstable();
            nearest.dedup();
        }
        let areas = nearest.iter().filter_map(|&id| extent_of_leaf(self.tree.leaf(id)));
        Some(margin + areas.map(of_leaf).min()?)
    }
}

/// The runs of leaves that lie side by side, in reading order. Runs that touch are joined.
fn runs_of_band<L: Leaf>(band: &[(Place, L)], frame: Area) -> Vec<Run> {
    let mut runs = Vec::<Run>::new();
    for within in 0..L::SIDE {
        for &((row, col), ref leaf) in band {
            let row = ((row << L::LEVEL) + CENTRE.0 + within as i128 - frame.top) as u64;
            let left = (col << L::LEVEL) + CENTRE.1 - frame.left;
            leaf.each_run(within, |col, len, state| {
                let run = Run { row, col: (left + col as i128) as u64, len: len as u32, state };
                if !runs.last_mut().is_some_and(|last| last.absorb(run)) {
                    alloc::push(&mut runs, run);
                }
            });
        }
    }
    runs
}

fn extent_of_leaf<L: Leaf>(leaf: &L) -> Option<Area> {
    let (rows, cols) = (0..L::SIDE).fold((0u32, 0), |(rows, cols), row| {
        (rows | u32::from(leaf.occupied(row) != 0) << row, cols | leaf.occupied(row))
    });
    let (top, left) = (rows.trailing_zeros(), cols.trailing_zeros());
    let (rows, cols) = (rows.checked_ilog2()? + 1 - top, cols.ilog2() + 1 - left);
    Some(Area::new((top.into(), left.into()), rows as usize, cols as usize))
}

impl<L: Leaf> Layout for Sparse<L> {
    fn extent(&self) -> Option<Area> {
        let ([north, south], [west, east]) = ([[0, 1], [2, 3]], [[0, 2], [1, 3]]);
        let to_end = |end: i128| end.abs_diff(L::SIDE as i128);
        let top = self.margin([north, south], |leaf| leaf.top as u128)?;
        let left = self.margin([west, east], |leaf| leaf.left as u128)?;
        let bottom = self.margin([south, north], |leaf| to_end(leaf.end().0))?;
        let right = self.margin([east, west], |leaf| to_end(leaf.end().1))?;
        let side = 1 << self.tree.level;
        let (rows, cols) = (side - top - bottom, side - left - right);
        Some(Area { top: top as i128, left: left as i128, rows, cols }.moved(self.tree.corner()))
    }

    fn runs(&self, frame: Area) -> Result<Runs<'_>> {
        let (len, _) = self.count_leaves();
        let too_large = len.saturating_mul(BYTES_FOR_A_LEAF) > self.max_memory;
        if too_large || frame.rows.max(frame.cols) > u64::MAX.into() {
            let cause =
                format!("the pattern is too large to list, with {} cells", self.population());
            let mut fix = hint![
                "ask for its ",
                Setting::named("population"),
                ", or write it with ",
                Setting::with("to", "mc")
            ];
            // No machine has the memory to list more.
            if too_large && len < 1 << 32 {
                fix = hint![fix, ", or raise ", Setting::named("max-memory")];
            }
            return Err(Error::advised(cause, fix));
        }
        let mut leaves = self.tree.leaves(len as usize);
        leaves.sort_unstable_by_key(|&(place, _)| place);
        let mut start = 0;
        let bands = std::iter::from_fn(move || {
            let band = leaves[start..].chunk_by(|a, b| a.0.0 == b.0.0).next()?;
            start += band.len();
            Some(runs_of_band(band, frame))
        });
        Ok(Box::new(bands.flatten()))
    }

    /// A square within half a pixel counts as state 1, so that the cost follows the pixels.
    fn paint(&self, area: Area, scale: u128) -> Result<Grid<u8>> {
        let mut canvas = Canvas::new(area, scale);
        self.tree.walk(|id, level, (top, left)| {
            let square = Area { top, left, rows: 1 << level, cols: 1 << level };
            if !area.overlaps(square) {
                return false;
            }
            if square.rows <= scale / 2 {
                let (top, left) = (top.max(area.top), left.max(area.left));
                canvas.fill(Area::new((top, left), 1, 1), 1);
                return false;
            }
            for row in (0..L::SIDE).filter(|_| level == L::LEVEL) {
                self.tree.leaf(id).each_run(row, |col, len, state| {
                    canvas.fill(Area::new((top + row as i128, left + col as i128), 1, len), state);
                });
            }
            true
        });
        Ok(canvas.pixels)
    }
}
