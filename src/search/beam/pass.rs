//! One beam over the board or a stretch of it, as wide as its share of the budget allows.

use super::Beam;
use super::bias::Bias;
use super::border::{Border, SLOTS};
use super::orientation::Orientation;
use super::pace::Pace;
use super::trail::Trail;
use crate::search::budget::Budget;
use crate::search::model::Scored;
use crate::search::model::pieces::{Column, Piece, all_pieces, drops_to, land};
use crate::search::network::Network;
use crate::search::recombine::half::Half;
use crate::search::recombine::pool::Pool;
use crate::search::simd::{Backend, set_bits};
use crate::search::tuning::Tuning;
use std::cmp::Reverse;

/// The best splices onto the pool that a pass keeps.
const SPLICES: usize = 3;

/// The board in one orientation, with the network's view of it.
pub struct Oriented {
    pub orientation: Orientation,
    board: Vec<Column>,
    pieces: Vec<Piece>,
    network: Network,
}

pub struct Pass {
    /// The columns that have landed already, from the orientation's edge on.
    pub prefix: Vec<Column>,
    /// It ends before this column, counted from that edge.
    pub end: usize,
    pub bias: Bias,
    pub salt: u32,
    pub widest: usize,
    /// It ends when this share of the budget is gone.
    pub until: f64,
}

pub struct Outcome {
    pub boards: Vec<Vec<Column>>,
    /// Whether it tried every possibility, so that one of its boards is the optimum.
    pub exhaustive: bool,
}

impl Oriented {
    pub fn new(board: &[Column], orientation: Orientation) -> Oriented {
        let board = orientation.turned(board.to_vec());
        Oriented {
            orientation,
            pieces: all_pieces(&board),
            network: Network::new(board.len()),
            board,
        }
    }

    pub fn run(
        &mut self,
        backend: Backend,
        tuning: &Tuning,
        pass: Pass,
        pool: &Pool,
        budget: &mut Budget<'_>,
    ) -> Outcome {
        let Oriented { orientation, ref board, ref pieces, ref mut network } = *self;
        let prefix = orientation.recoloured(pass.prefix);
        let columns = pieces.chunk_by(|a, b| a.column == b.column);
        let fixed: Vec<u8> =
            columns.zip(&prefix).flat_map(|(pieces, &cells)| drops_to(pieces, cells)).collect();
        let free = &pieces[fixed.len()..pieces.partition_point(|piece| piece.column < pass.end)];
        let mut beam = Beam::new(backend, board, network, tuning.selection, pass.bias, pass.salt);
        beam.start_after(pieces, &fixed);

        let (mut trail, mut pace) =
            (Trail::default(), Pace::new(free, budget, pass.until, pass.widest));
        let landed =
            |trail: &Trail, border| land(pieces, &[&fixed[..], &trail.drops(border)].concat());
        let (far_edge, mut splices) = (orientation.edge.opposite(), Vec::<Scored>::new());
        for piece in free {
            if pace.used >= 1.0 {
                beam.exhaustive = false;
                break;
            }
            let parents = beam.borders.len();
            beam.advance(piece, pace.width);
            trail.push(beam.chosen.iter().map(|&index| beam.moves[index as usize]).collect());
            budget.spend(beam.moves.len());
            if piece.last && piece.column + 1 < board.len() {
                let x = pool.column_from(orientation.edge, piece.column + 1);
                let floor = splices.get(SPLICES - 1).map_or(0, |splice| splice.score);
                let halves = beam.borders.iter().map(|border| half(border, orientation.swapped));
                if let Some(splice) =
                    pool.best_splice(halves, x, far_edge, tuning.plan.partners as usize, floor)
                {
                    let mut columns = orientation.recoloured(landed(&trail, splice.half));
                    columns.splice(piece.column + 1.., pool.path(far_edge, x, splice.node));
                    splices.push(Scored {
                        landed: orientation.mirrored(columns),
                        score: splice.score,
                    });
                    splices.sort_by_key(|splice| Reverse(splice.score));
                    splices.dedup_by_key(|splice| splice.score);
                    splices.truncate(SPLICES);
                }
            }
            pace.after(piece, parents, beam.borders.len(), budget);
        }

        let mut boards: Vec<_> = splices.into_iter().map(|splice| splice.landed).collect();
        if pass.end == board.len() {
            let best = (0..beam.borders.len()).max_by_key(|&index| beam.borders[index].score());
            boards.push(orientation.turned(landed(&trail, best.unwrap_or(0))));
        }
        Outcome { boards, exhaustive: beam.exhaustive && free.len() == pieces.len() }
    }
}

/// A border between two columns, in the board's own colours.
fn half(border: &Border, swapped: bool) -> Half {
    let mut rows = [0; 2 * SLOTS];
    for row in set_bits(border.cells[0] | border.cells[1]) {
        rows[usize::from(border.slots[row]) % (2 * SLOTS)] |= 1 << row;
    }
    let mut half = Half::default();
    for slot in set_bits(border.open.into()) {
        let colour = (slot / SLOTS) ^ usize::from(swapped);
        let (side, size) = (&mut half.sides[colour], u32::from(border.sizes[slot]));
        (side.rows[side.open], side.sizes[side.open]) = (rows[slot], size);
        side.open += 1;
        half.open_blocks[colour] += size;
    }
    for (colour, largest) in border.largest.into_iter().enumerate() {
        half.sides[colour ^ usize::from(swapped)].largest = largest.into();
    }
    half
}
