//! Which moves are worth valuing.
//!
//! Moves that land a piece in the same row, over the same step and touching the same cells, change
//! the values of their borders by much the same. So one **probe** of each kind is valued first,
//! on the best border that has it, and predicts the rest of its kind.

use super::border::Border;
use super::trail::Move;
use crate::search::model::pieces::{Piece, below};
use crate::search::simd::set_bits;

const KINDS: usize = 1 << 13;

/// A border in the beam.
#[derive(Clone, Copy, Default)]
pub struct Parent {
    /// Its index among the children of its step.
    pub index: u32,
    pub value: i32,
    /// Its value less the selection's penalties, counted from the best value.
    pub standing: i32,
}

#[derive(Clone, Copy)]
struct Candidate {
    step: Move,
    kind: u16,
    standing: i32,
}

#[derive(Clone, Copy)]
struct Kind {
    /// The candidate that is its probe, and that one's standing.
    probe: u32,
    standing: i32,
    /// How much the probe changed its border's value.
    change: i32,
}

const UNSEEN: Kind = Kind { probe: 0, standing: i32::MIN, change: 0 };

pub struct Shortlist {
    candidates: Vec<Candidate>,
    kinds: Vec<Kind>,
    /// The kinds that have a probe.
    probed: Vec<u16>,
    predictions: Vec<i32>,
}

impl Default for Shortlist {
    fn default() -> Self {
        Shortlist {
            candidates: vec![],
            kinds: vec![UNSEEN; KINDS],
            probed: vec![],
            predictions: vec![],
        }
    }
}

/// A few bits each of the step, the drop, and the cells of the piece that touch their own colour.
/// One more says whether the piece hides a cell of `solid`, the groups that are not tiny,
/// without touching it.
#[inline(always)]
fn kind(border: &Border, solid: u64, piece: &Piece, drop: u8) -> u16 {
    let row = piece.row - drop;
    let resting_on = if row == border.top { 1 << row >> 1 } else { 0 };
    let touching = |colour: usize| {
        let (cells, own) = (border.cells[colour], piece.cells[colour]);
        (cells >> row & own) << 1 | u64::from(cells & resting_on != 0) & own
    };
    let touching = touching(0) | touching(1);
    let passed = below(row + piece.len) & !below(border.top) & !(touching << row >> 1);
    let cuts_off = passed & solid & (border.cells[0] | border.cells[1]) != 0;
    u16::from(cuts_off) << 12
        | ((touching ^ touching >> 4) as u16 % 16) << 8
        | u16::from(border.top % 16) << 4
        | u16::from(drop % 16)
}

impl Shortlist {
    /// Finds every useful move, and lists the probes in `moves`.
    #[inline(always)]
    pub fn probes(
        &mut self,
        parents: &[Parent],
        borders: &[Border],
        solid_rows: &[u64],
        piece: &Piece,
        moves: &mut Vec<Move>,
    ) {
        for kind in self.probed.drain(..) {
            self.kinds[usize::from(kind)] = UNSEEN;
        }
        self.candidates.clear();
        for (rank, &Parent { index, standing, .. }) in parents.iter().enumerate() {
            let border = &borders[index as usize];
            for drop in set_bits(border.useful_drops(piece)).map(|drop| drop as u8) {
                self.candidates.push(Candidate {
                    step: Move::new(rank, drop),
                    kind: kind(border, solid_rows[index as usize], piece, drop),
                    standing,
                });
            }
        }
        self.probed.resize(self.candidates.len(), 0);
        let mut count = 0;
        for (index, candidate) in self.candidates.iter().enumerate() {
            let kind = &mut self.kinds[usize::from(candidate.kind)];
            self.probed[count] = candidate.kind;
            count += usize::from(kind.standing == UNSEEN.standing);
            kind.probe = if candidate.standing > kind.standing { index as u32 } else { kind.probe };
            kind.standing = kind.standing.max(candidate.standing);
        }
        self.probed.truncate(count);
        moves.clear();
        moves.extend(
            self.probed
                .iter()
                .map(|&kind| self.candidates[self.kinds[usize::from(kind)].probe as usize].step),
        );
    }

    /// Given the probes' values, adds to `moves` the others that are among the `count` most promising.
    #[inline(always)]
    pub fn promising(
        &mut self,
        parents: &[Parent],
        values: &[i32],
        count: usize,
        moves: &mut Vec<Move>,
    ) {
        for ((&kind, value), step) in self.probed.iter().zip(values).zip(&*moves) {
            self.kinds[usize::from(kind)].change = value - parents[step.parent()].value;
        }
        let predict = |candidate: &Candidate| {
            candidate.standing + self.kinds[usize::from(candidate.kind)].change
        };
        self.predictions.clear();
        self.predictions.extend(self.candidates.iter().map(predict));
        let left_out = self.predictions.len().saturating_sub(count.max(1));
        let least = *self.predictions.select_nth_unstable(left_out).1;
        let mut kept = moves.len();
        moves.resize(kept + self.candidates.len(), Move::default());
        for (index, candidate) in self.candidates.iter().enumerate() {
            let is_probe = self.kinds[usize::from(candidate.kind)].probe == index as u32;
            moves[kept] = candidate.step;
            kept += usize::from(!is_probe & (predict(candidate) >= least));
        }
        moves.truncate(kept);
    }
}
