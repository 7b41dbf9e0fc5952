//! The moves that led to each border of the beam.

/// A border of the step before, and the drop of the piece that is added to it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Move(u32);

impl Move {
    pub fn new(parent: usize, drop: u8) -> Move {
        Move((parent as u32) << 6 | u32::from(drop))
    }

    pub fn parent(self) -> usize {
        (self.0 >> 6) as usize
    }

    pub fn drop(self) -> u8 {
        (self.0 & 63) as u8
    }
}

#[derive(Default)]
pub struct Trail {
    steps: Vec<Vec<Move>>,
    /// The moves added since the last pruning.
    fresh: usize,
}

impl Trail {
    pub fn push(&mut self, moves: Vec<Move>) {
        self.fresh += moves.len();
        self.steps.push(moves);
        if self.fresh > 1 << 22 {
            self.prune();
        }
    }

    /// Forgets the moves that no border descends from, which is nearly all of the older ones.
    pub fn prune(&mut self) {
        self.fresh = 0;
        for step in (1..self.steps.len()).rev() {
            // Children are in the order of their parents.
            let (older, newer) = self.steps.split_at_mut(step);
            let (parents, mut kept, mut last) = (&mut older[step - 1], Vec::new(), None);
            for child in &mut newer[0] {
                if last.replace(child.parent()) != Some(child.parent()) {
                    kept.push(parents[child.parent()]);
                }
                *child = Move::new(kept.len() - 1, Move::drop(*child));
            }
            *parents = kept;
        }
    }

    /// The drop of each piece on the way to a border of the last step.
    pub fn drops(&self, mut border: usize) -> Vec<u8> {
        let mut drops = vec![0; self.steps.len()];
        for (drop, moves) in drops.iter_mut().zip(&self.steps).rev() {
            (*drop, border) = (moves[border].drop(), moves[border].parent());
        }
        drops
    }
}
