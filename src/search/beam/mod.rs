//! Beam search: one piece a step, left to right, keeping the borders that the network likes best.

pub mod backtrack;
pub mod bias;
pub mod border;
pub mod middle;
pub mod orientation;
pub mod pace;
pub mod pass;
pub mod prospects;
pub mod selection;
pub mod shortlist;
#[cfg(test)]
mod tests;
pub mod trail;

use crate::search::model::pieces::{Column, Piece};
use crate::search::network::features::BATCH;
use crate::search::network::{Batch, Network, POINT};
use crate::search::simd::{Backend, Kernel, Row, Vector};
use crate::search::tuning::Selection;
use bias::Bias;
use border::Border;
use prospects::Bonus;
use selection::{Hashes, Selector};
use shortlist::{Parent, Shortlist};
use trail::Move;

/// A worker keeps one beam for all its passes, so that its memory is reused.
pub struct Beam {
    backend: Backend,
    bias: Bias,
    pub bonus: Bonus,
    /// The column that the network is prepared for.
    column: Option<usize>,
    in_middle: bool,
    /// The ways to add the last piece that were valued: for each its move, border, value and hashes.
    pub moves: Vec<Move>,
    pub children: Vec<Border>,
    pub values: Vec<i32>,
    hashes: Vec<Hashes>,
    /// For each child, the rows whose groups are not tiny.
    solid_rows: Vec<u64>,
    /// The children that stay in the beam.
    pub chosen: Vec<Parent>,
    shortlist: Shortlist,
    selector: Selector,
    /// The children of the step before.
    parents: Vec<Border>,
    batch: Box<Batch>,
}

impl Beam {
    pub fn new(backend: Backend, tuning: Selection) -> Beam {
        Beam {
            backend,
            bias: Bias::default(),
            bonus: Bonus::default(),
            column: None,
            in_middle: false,
            moves: Vec::new(),
            children: Vec::new(),
            values: Vec::new(),
            hashes: Vec::new(),
            solid_rows: Vec::new(),
            chosen: Vec::new(),
            shortlist: Shortlist::default(),
            selector: Selector::new(tuning),
            parents: Vec::new(),
            batch: Batch::new(),
        }
    }

    /// Starts from one border, where the first pieces have landed by these drops.
    pub fn start(&mut self, pieces: &[Piece], drops: &[u8], bias: Bias, salt: u32) {
        let mut border = Border::EMPTY;
        for (piece, &drop) in pieces.iter().zip(drops) {
            border.place::<Row>(piece, drop);
        }
        self.children.clear();
        self.children.push(border);
        self.solid_rows = vec![0];
        (self.chosen, self.column, self.bias, self.selector.salt) =
            (vec![Parent::default()], None, bias, salt | 1);
    }

    /// The borders in the beam.
    pub fn borders(&self) -> impl Iterator<Item = &Border> {
        self.chosen.iter().map(|parent| &self.children[parent.index as usize])
    }

    /// The rank of the border with the highest value, and that border.
    pub fn best(&self) -> (usize, &Border) {
        let rank = (0..self.chosen.len()).max_by_key(|&rank| self.chosen[rank].value).unwrap_or(0);
        (rank, &self.children[self.chosen[rank].index as usize])
    }

    /// Adds `piece` to the borders in the most promising ways, and keeps the best `width` results.
    pub fn advance(
        &mut self,
        board: &[Column],
        network: &mut Network<'_>,
        piece: &Piece,
        width: usize,
    ) {
        self.backend.run(Advance { beam: self, board, network, piece, width });
    }

    /// Makes the children of the moves that have none yet.
    #[inline(always)]
    fn place<V: Vector>(&mut self, piece: &Piece) {
        let done = self.children.len();
        for step in &self.moves[done..] {
            self.children.push(self.parents[self.chosen[step.parent()].index as usize]);
        }
        for (child, &step) in self.children.iter_mut().zip(&self.moves).skip(done) {
            child.place::<V>(piece, step.drop());
            if self.in_middle {
                middle::cap_lesser_groups(child);
            }
        }
    }

    /// Values the new children, whose next piece is in `column`, after `placed` blocks there.
    #[inline(always)]
    fn value<V: Vector>(&mut self, network: &Network<'_>, column: usize, placed: u8) {
        for borders in self.children[self.values.len()..].chunks(BATCH) {
            self.batch.features.describe::<V>(borders, placed);
            let values = network.values::<V>(borders, &mut self.batch, self.bonus.doubt);
            for ((border, value), summary) in
                borders.iter().zip(values).zip(&self.batch.features.summaries)
            {
                let bias = if column < self.bias.end {
                    self.bias.value(border, summary.largest_rows)
                } else {
                    0
                };
                self.values.push(value + self.bonus.value(border, summary) + bias);
                self.solid_rows.push(summary.solid_rows);
                self.hashes.push(Hashes::of(border, summary.solid_rows, &self.selector.tuning));
            }
        }
    }
}

struct Advance<'a, 'w> {
    beam: &'a mut Beam,
    board: &'a [Column],
    network: &'a mut Network<'w>,
    piece: &'a Piece,
    width: usize,
}

impl Kernel for Advance<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Advance { beam, board, network, piece, width } = self;
        let column = piece.next_column();

        beam.in_middle = middle::contains(column, board.len());
        let is_finished = column == board.len();
        if !is_finished && beam.column.replace(column) != Some(column) {
            network.look_ahead::<V>(board, column);
        }
        std::mem::swap(&mut beam.parents, &mut beam.children);
        beam.children.clear();
        beam.values.clear();
        beam.hashes.clear();
        beam.shortlist.probes(
            &beam.chosen,
            &beam.parents,
            &beam.solid_rows,
            piece,
            &mut beam.moves,
        );
        beam.solid_rows.clear();
        for is_second_round in [false, true] {
            if is_second_round {
                let count = if is_finished {
                    usize::MAX
                } else {
                    (width as f32 * beam.selector.tuning.shortlist) as usize + 1
                };
                beam.shortlist.promising(&beam.chosen, &beam.values, count, &mut beam.moves);
            }
            beam.place::<V>(piece);
            if !is_finished {
                beam.value::<V>(network, column, piece.blocks_placed());
            }
        }
        if is_finished {
            beam.values.extend(beam.children.iter().map(|border| border.score() * POINT));
            let best = (0..beam.values.len()).max_by_key(|&index| beam.values[index]);
            beam.chosen = vec![Parent { index: best.unwrap_or(0) as u32, ..Parent::default() }];
        } else {
            beam.selector.choose(&beam.values, &beam.hashes, width, &mut beam.chosen);
        }
    }
}
