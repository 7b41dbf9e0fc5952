//! One beam over the board or a stretch of it, as wide as its share of the budget allows.

use super::Beam;
use super::backtrack::Backtrack;
use super::bias::Bias;
use super::border::{Border, SLOTS};
use super::orientation::Orientation;
use super::pace::{Pace, Speed};
use super::trail::Trail;
use crate::search::budget::Budget;
use crate::search::maths::Random;
use crate::search::model::Scored;
use crate::search::model::pieces::{Column, Piece, all_pieces, drops_to, land};
use crate::search::network::Network;
use crate::search::network::fixed::Weights;
use crate::search::recombine::half::Half;
use crate::search::recombine::pool::Pool;
use crate::search::simd::set_bits;
use crate::search::tuning::{Plan, Tuning};
use std::cmp::Reverse;

/// The board in one orientation, with the network's view of it.
pub struct Oriented<'a> {
    pub orientation: Orientation,
    board: Vec<Column>,
    pieces: Vec<Piece>,
    network: Network<'a>,
}

pub struct Pass {
    /// The columns that have landed already, from the orientation's edge on.
    pub prefix: Vec<Column>,
    /// It ends before this column, counted from that edge.
    pub end: usize,
    pub bias: Bias,
    pub seed: u64,
    pub widest: usize,
    /// It ends when this share of the budget is gone.
    pub until: f64,
}

impl<'a> Oriented<'a> {
    pub fn new(board: &[Column], orientation: Orientation, weights: &'a Weights) -> Self {
        let board = orientation.turned(board.to_vec());
        Oriented { orientation, pieces: all_pieces(&board), network: Network::new(weights), board }
    }

    pub fn run(
        &mut self,
        beam: &mut Beam,
        tuning: &Tuning,
        pass: Pass,
        pool: &Pool,
        speed: &mut Speed,
        budget: &mut Budget<'_>,
    ) -> Vec<Vec<Column>> {
        let Oriented { orientation, ref board, ref pieces, ref mut network } = *self;
        let prefix = orientation.recoloured(pass.prefix);
        let columns = pieces.chunk_by(|a, b| a.column == b.column);
        let mut fixed: Vec<u8> =
            columns.zip(&prefix).flat_map(|(pieces, &cells)| drops_to(pieces, cells)).collect();
        let first_piece = |column| pieces.partition_point(|piece| piece.column < column);
        let (mut next, end, mut random) = (fixed.len(), first_piece(pass.end), Random(pass.seed));
        let mut pace = Pace::new(speed, &pieces[next..end], budget, pass.until, pass.widest);
        let (mut trail, mut backtrack, mut splices) =
            (Trail::default(), Backtrack::default(), Vec::<Scored>::new());
        beam.start(pieces, &fixed, pass.bias, random.bits() as u32);
        while next < end && pace.used < 1.0 {
            let (piece, parents) = (&pieces[next], beam.chosen.len());
            let width = pace.width(backtrack.widening(piece.column));
            beam.advance(board, network, piece, width);
            trail
                .push(beam.chosen.iter().map(|parent| beam.moves[parent.index as usize]).collect());
            budget.spend(beam.moves.len());
            next += 1;
            let column = piece.next_column();
            if piece.last && column < board.len() {
                let drops = |rank| [&fixed[..], &trail.drops(rank)].concat();
                let landed = |rank| land(pieces, &drops(rank));
                splice(beam, landed, (orientation, column), pool, &tuning.plan, &mut splices);
                let (rank, best) = beam.best();
                if let Some(back) = backtrack.after(best, column, board.len()) {
                    (fixed, trail) = (drops(rank)[..first_piece(back)].to_vec(), Trail::default());
                    pace.repeat(&pieces[fixed.len()..next]);
                    next = fixed.len();
                    let bias = Bias::random(&mut random, tuning.plan.bias_points, column);
                    beam.start(pieces, &fixed, bias, random.bits() as u32);
                }
            }
            pace.after(piece, parents, budget);
        }

        let mut boards: Vec<_> = splices.into_iter().map(|splice| splice.landed).collect();
        if pass.end == board.len() {
            fixed.extend(trail.drops(beam.best().0));
            boards.push(orientation.turned(land(pieces, &fixed)));
        }
        boards
    }
}

/// Joins the beam, which has reached `column`, to the pool's columns from there on, and keeps the
/// result if it is among the best `splices`. `landed` gives the board of a border.
fn splice(
    beam: &Beam,
    landed: impl Fn(usize) -> Vec<Column>,
    (orientation, column): (Orientation, usize),
    pool: &Pool,
    plan: &Plan,
    splices: &mut Vec<Scored>,
) {
    let (x, far_edge) = (pool.column_from(orientation.edge, column), orientation.edge.opposite());
    let most = (plan.splices as usize).max(1);
    let floor = splices.get(most - 1).map_or(0, |splice| splice.score);
    let halves = beam.borders().map(|border| half(border, orientation.swapped));
    let Some(splice) = pool.best_splice(halves, x, far_edge, plan.partners as usize, floor) else {
        return;
    };
    if let Err(place) =
        splices.binary_search_by_key(&Reverse(splice.score), |other| Reverse(other.score))
    {
        let mut columns = orientation.recoloured(landed(splice.half));
        columns.splice(column.., pool.path(far_edge, x, splice.node));
        splices
            .insert(place, Scored { landed: orientation.mirrored(columns), score: splice.score });
        splices.truncate(most);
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
        half.cells[colour] |= rows[slot];
    }
    for (colour, largest) in border.largest.into_iter().enumerate() {
        half.sides[colour ^ usize::from(swapped)].largest = largest.into();
    }
    half
}
