//! Beam search: one piece a step, left to right, keeping the borders that the network likes best.

pub mod bias;
pub mod border;
pub mod orientation;
pub mod pace;
pub mod pass;
pub mod selection;
pub mod trail;

use crate::search::model::pieces::{Column, Piece};
use crate::search::network::features::Features;
use crate::search::network::{Network, POINT, Scratch};
use crate::search::simd::{Backend, Kernel, Row, Vector, set_bits};
use crate::search::tuning::Selection;
use bias::Bias;
use border::{Border, SLOTS};
use selection::{Hashes, Selector};
use trail::Move;

pub struct Beam<'a> {
    backend: Backend,
    board: &'a [Column],
    network: &'a mut Network,
    bias: Bias,
    /// The column that the network is prepared for.
    column: Option<usize>,
    pub borders: Vec<Border>,
    /// Every way to add the last piece, with its value and its hashes.
    pub moves: Vec<Move>,
    pub values: Vec<i32>,
    hashes: Vec<Hashes>,
    /// For each border, the move that it came from.
    pub chosen: Vec<u32>,
    /// Whether nothing has been left out so far.
    pub exhaustive: bool,
    selector: Selector,
    spare: Vec<Border>,
}

impl<'a> Beam<'a> {
    pub fn new(
        backend: Backend,
        board: &'a [Column],
        network: &'a mut Network,
        tuning: Selection,
        bias: Bias,
        salt: u32,
    ) -> Beam<'a> {
        Beam {
            backend,
            board,
            network,
            bias,
            column: None,
            borders: vec![Border::EMPTY],
            moves: Vec::new(),
            values: Vec::new(),
            hashes: Vec::new(),
            chosen: Vec::new(),
            selector: Selector::new(tuning, salt),
            exhaustive: true,
            spare: Vec::new(),
        }
    }

    /// Lands the first pieces by these drops. Call it before any step.
    pub fn start_after(&mut self, pieces: &[Piece], drops: &[u8]) {
        for (piece, &drop) in pieces.iter().zip(drops) {
            self.borders[0].place::<Row>(piece, drop);
        }
    }

    /// Adds `piece` to every border in every useful way, and keeps the best `width` results.
    pub fn advance(&mut self, piece: &Piece, width: usize) {
        self.backend.run(Advance { beam: self, piece, width });
    }

    #[inline(always)]
    fn expand<V: Vector>(&mut self, piece: &Piece) {
        let column = piece.column + usize::from(piece.last);
        let finished = column == self.board.len();
        if !finished && self.column.replace(column) != Some(column) {
            self.network.look_ahead(self.board, column);
        }
        let placed = if piece.last { 0 } else { piece.blocks_under + piece.len };
        let mut features = Features::EMPTY;
        let mut scratch = Scratch::new();
        self.moves.clear();
        self.values.clear();
        self.hashes.clear();
        for (index, parent) in self.borders.iter().enumerate() {
            let drops = parent.useful_drops(piece);
            self.exhaustive &= drops == piece.drops(parent.drop);
            for drop in set_bits(drops) {
                let mut border = *parent;
                border.place::<V>(piece, drop as u8);
                let value = if finished {
                    border.score() * POINT
                } else {
                    features.describe::<V>(&border, placed);
                    let bias =
                        if column < self.bias.end { self.bias.value::<V>(&border) } else { 0 };
                    self.network.value::<V>(&border, &features, &mut scratch) + bias
                };
                self.moves.push(Move::new(index, drop as u8));
                self.values.push(value);
                self.hashes.push(Hashes::of(&border, features.solid_rows, &self.selector.tuning));
            }
        }
    }
}

struct Advance<'s, 'a> {
    beam: &'s mut Beam<'a>,
    piece: &'s Piece,
    width: usize,
}

impl Kernel for Advance<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Advance { beam, piece, width } = self;
        beam.expand::<V>(piece);
        // Even a border with a better twin may lead to the optimum, so keep all while they fit.
        // On a taller board a border could run out of slots and forget a group.
        beam.exhaustive =
            beam.exhaustive && beam.moves.len() <= width && piece.row + piece.len <= SLOTS as u8;
        if beam.exhaustive {
            beam.chosen = (0..beam.moves.len() as u32).collect();
        } else {
            beam.selector.choose(&beam.values, &beam.hashes, width, &mut beam.chosen);
        }
        // Most candidates lose, so it is cheaper to place the winners again than to store all.
        beam.spare.clear();
        for &index in &beam.chosen {
            let step = beam.moves[index as usize];
            let mut border = beam.borders[step.parent()];
            border.place::<V>(piece, step.drop());
            beam.spare.push(border);
        }
        std::mem::swap(&mut beam.borders, &mut beam.spare);
    }
}
