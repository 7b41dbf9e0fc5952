//! Disjoint sets of runs.

use crate::{alloc, pages};
use std::ops::Range;

/// A forest in which every parent comes before its child, so a set's root is its first run.
#[derive(Clone, Debug, Default)]
pub struct Sets(pub Vec<u32>);

impl Sets {
    /// Adds runs up to `runs`, each alone. `share` gives the fraction of the rows read so far.
    #[inline(always)]
    pub fn grow(&mut self, runs: u32, share: impl Fn() -> f64) {
        if runs as usize > self.0.capacity() {
            // Guessing the final size keeps the forest in huge pages. If that much is not to be had, it grows as usual.
            let guess = (f64::from(runs) * (1.1 / share()).min(64.0)) as usize;
            let guess = guess.max(2 * self.0.capacity()).max(256);
            _ = self.0.try_reserve_exact(guess - self.0.len());
            pages::prefer_huge_pages(&self.0);
        }
        let new = self.0.len() as u32..runs;
        alloc::extend(&mut self.0, new);
    }

    /// Puts a run that is still alone into the set of an earlier one.
    #[inline(always)]
    pub fn adopt(&mut self, alone: u32, earlier: u32) {
        self.0[alone as usize] = self.0[earlier as usize];
    }

    /// Rem's algorithm: climb from the later side, and splice it onto the other on the way.
    #[inline(always)]
    pub fn join(&mut self, a: u32, b: u32) {
        let (mut a, mut b) = (self.0[a as usize], self.0[b as usize]);
        while a != b {
            let (earlier, later) = (a.min(b), a.max(b));
            let parent = self.0[later as usize];
            self.0[later as usize] = parent.min(earlier);
            (a, b) = (earlier, std::hint::select_unpredictable(parent == later, earlier, parent));
        }
    }

    /// [`Sets::join`], for runs that are most likely joined already. Their grandparents tell that
    /// more often than their parents, which makes the branch easier to predict.
    #[inline(always)]
    pub fn rejoin(&mut self, a: u32, b: u32) {
        self.join(self.0[a as usize], self.0[b as usize]);
    }

    /// Gives each of these runs its parent's parent. They come in order, so paths shrink to one step.
    pub fn flatten(&mut self, runs: Range<usize>) {
        let parents = &mut self.0[..runs.end];
        for run in runs {
            parents[run] = parents[parents[run] as usize];
        }
    }

    /// The first run of a set. It halves the path there.
    pub fn root(&mut self, mut run: u32) -> u32 {
        while self.0[run as usize] != run {
            self.0[run as usize] = self.0[self.0[run as usize] as usize];
            run = self.0[run as usize];
        }
        run
    }

    /// Adds another forest's runs after these.
    pub fn append(&mut self, other: Sets) {
        let offset = self.0.len() as u32;
        alloc::extend(&mut self.0, other.0.iter().map(|parent| parent + offset));
    }

    /// Numbers the sets from 1 in order. Returns each run's number, and how many there are.
    pub fn into_labels(self) -> (Vec<u32>, usize) {
        let (mut labels, mut count) = (self.0, 0);
        for run in 0..labels.len() {
            let parent = labels[run] as usize;
            count += u32::from(parent == run);
            labels[run] = std::hint::select_unpredictable(parent == run, count, labels[parent]);
        }
        (labels, count as usize)
    }
}
