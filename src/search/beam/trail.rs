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
    /// The moves that it has, and those that were left by the last pruning.
    moves: usize,
    kept: usize,
}

impl Trail {
    pub fn moves(&self) -> usize {
        self.moves
    }

    pub fn push(&mut self, moves: Vec<Move>) {
        self.moves += moves.len();
        self.steps.push(moves);
        if self.moves > 2 * self.kept + (1 << 22) {
            self.prune();
        }
    }

    /// Forgets the moves that no border descends from, which is nearly all of the older ones.
    pub fn prune(&mut self) {
        const UNUSED: u32 = u32::MAX;
        for step in (1..self.steps.len()).rev() {
            let (older, newer) = self.steps.split_at_mut(step);
            let (parents, mut kept) = (&mut older[step - 1], Vec::new());
            let mut places = vec![UNUSED; parents.len()];
            for child in &mut newer[0] {
                let place = &mut places[child.parent()];
                if *place == UNUSED {
                    *place = kept.len() as u32;
                    kept.push(parents[child.parent()]);
                }
                *child = Move::new(*place as usize, Move::drop(*child));
            }
            *parents = kept;
        }
        self.moves = self.steps.iter().map(Vec::len).sum();
        self.kept = self.moves;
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
