//! One beam over the board or a stretch of it, as wide as its share of the budget allows.

use crate::search::beam::Beam;
use crate::search::beam::bias::Nudge;
use crate::search::beam::border::{Border, SLOTS};
use crate::search::beam::trail::Trail;
use crate::search::budget::Budget;
use crate::search::job::Job;
use crate::search::model::pieces::{Column, Piece, all_pieces, drops_to, land};
use crate::search::network::Network;
use crate::search::recombine::pool::{Half, Weave};
use crate::search::simd::set_bits;
use std::cmp::Reverse;

/// This many borders take about 130 MB.
pub const WIDEST: usize = 150_000;
/// A beam this narrow takes milliseconds.
pub const QUICK: usize = 16;
/// The boards that a pass keeps of those where it meets the weave.
const MEETINGS: usize = 3;

/// The board as a beam sees it: from either edge, and with its colours swapped or not.
pub struct Course {
    pub edge: usize,
    swapped: bool,
    board: Vec<Column>,
    pieces: Vec<Piece>,
    network: Network,
}

pub struct Pass {
    /// The columns that have landed already, from the course's edge on.
    pub prefix: Vec<Column>,
    /// It ends before this column, counted from that edge.
    pub end: usize,
    pub nudge: Nudge,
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

fn recoloured(mut columns: Vec<Column>, swapped: bool) -> Vec<Column> {
    columns.iter_mut().filter(|_| swapped).for_each(|column| column.reverse());
    columns
}

/// Turning twice gives the board back.
fn turned(mut board: Vec<Column>, edge: usize, swapped: bool) -> Vec<Column> {
    if edge != crate::search::recombine::pool::LEFT {
        board.reverse();
    }
    recoloured(board, swapped)
}

impl Course {
    pub fn new(board: &[Column], edge: usize, swapped: bool) -> Course {
        let board = turned(board.to_vec(), edge, swapped);
        Course {
            edge,
            swapped,
            pieces: all_pieces(&board),
            network: Network::new(board.len()),
            board,
        }
    }

    pub fn run(
        &mut self,
        job: &Job<'_>,
        pass: Pass,
        weave: &Weave,
        budget: &mut Budget<'_>,
    ) -> Outcome {
        let Course { edge, swapped, ref board, ref pieces, ref mut network } = *self;
        let prefix = recoloured(pass.prefix.clone(), swapped);
        let columns = pieces.chunk_by(|a, b| a.column == b.column);
        let fixed: Vec<u8> =
            columns.zip(&prefix).flat_map(|(pieces, &cells)| drops_to(pieces, cells)).collect();
        let free = &pieces[fixed.len()..pieces.partition_point(|piece| piece.column < pass.end)];
        let mut beam = Beam::new(job.backend, board, network, job.selection, pass.nudge, pass.salt);
        beam.start_after(pieces, &fixed);

        let (mut trail, mut pace) = (Trail::default(), Pace::new(free, budget));
        let landed =
            |trail: &Trail, border| land(pieces, &[&fixed[..], &trail.drops(border)].concat());
        let mut meetings: Vec<(u32, Vec<Column>)> = Vec::new();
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
                let x = weave.column_from(edge, piece.column + 1);
                let floor = meetings.get(MEETINGS - 1).map_or(0, |&(score, _)| score);
                let halves = beam.borders.iter().map(|border| half(border, swapped));
                if let Some((score, border, knot)) =
                    meet(halves, weave, x, 1 - edge, job.plan.partners as usize, floor)
                {
                    let mut columns = recoloured(landed(&trail, border), swapped);
                    columns.splice(piece.column + 1.., weave.path(1 - edge, x, knot));
                    meetings.push((score, turned(columns, edge, false)));
                    meetings.sort_by_key(|&(score, _)| Reverse(score));
                    meetings.dedup_by_key(|&mut (score, _)| score);
                    meetings.truncate(MEETINGS);
                }
            }
            pace.after(piece, parents, beam.borders.len(), budget, &pass);
        }

        let mut boards: Vec<_> = meetings.into_iter().map(|(_, board)| board).collect();
        if pass.end == board.len() {
            let best = (0..beam.borders.len()).max_by_key(|&index| beam.borders[index].score());
            boards.push(turned(landed(&trail, best.unwrap_or(0)), edge, swapped));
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

/// The best score over `floor` of one of `halves`, finished from one of the `partners` best knots
/// of column `x` out to `edge`. Also returns the indices of the two.
fn meet(
    halves: impl Iterator<Item = Half>,
    weave: &Weave,
    x: usize,
    edge: usize,
    partners: usize,
    floor: u32,
) -> Option<(u32, usize, usize)> {
    let mut knots: Vec<_> = weave.columns[x].iter().enumerate().collect();
    knots.sort_by_key(|(_, knot)| Reverse(knot.score));
    knots.truncate(partners);
    if knots.is_empty() {
        return None;
    }
    let mut best: Option<(u32, usize, usize)> = None;
    for (border, half) in halves.enumerate() {
        for &(index, knot) in &knots {
            let floor = best.map_or(floor, |(score, ..)| score);
            best = half
                .score_over(floor, &knot.halves[edge])
                .map(|score| (score, border, index))
                .or(best);
        }
    }
    best
}

/// Sets the width to what the rest of a share affords at the recent speed, so that it follows a
/// slow or busy machine.
struct Pace {
    width: usize,
    used: f64,
    effort_left: f64,
    /// Fading sums of the budget used and of the effort made.
    recent_cost: f64,
    recent_effort: f64,
}

/// A piece's gap says roughly how many moves each border has.
fn effort(piece: &Piece) -> f64 {
    f64::from(piece.gap.min(6)) + 1.5
}

impl Pace {
    fn new(pieces: &[Piece], budget: &Budget<'_>) -> Pace {
        let effort_left = pieces.iter().map(effort).sum();
        Pace {
            width: QUICK,
            used: budget.used(),
            effort_left,
            recent_cost: 0.0,
            recent_effort: 0.0,
        }
    }

    fn after(
        &mut self,
        piece: &Piece,
        parents: usize,
        children: usize,
        budget: &Budget<'_>,
        pass: &Pass,
    ) {
        let before = std::mem::replace(&mut self.used, budget.used());
        self.recent_cost = 0.97 * self.recent_cost + (self.used - before);
        self.recent_effort = 0.97 * self.recent_effort + effort(piece) * parents as f64;
        self.effort_left -= effort(piece);
        let affordable = (pass.until - self.used) / self.effort_left.max(1.0) * self.recent_effort
            / self.recent_cost;
        self.width = (affordable as usize).clamp(1, (8 * children).clamp(QUICK, pass.widest));
    }
}
