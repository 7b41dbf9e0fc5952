//! The exact search's state: which cells of the border are chosen to score, and how they are joined.

use crate::search::model::pieces::Piece;
use crate::search::simd::set_bits;

/// The most rows. The bits over them hold the rest of a state.
pub const MOST_ROWS: usize = 26;
const ROWS: u32 = (1 << MOST_ROWS) - 1;
/// In a colour's cells: its one group has left the border, so it can have no other.
const DONE: u32 = 1 << 31;

/// Groups in a plane cannot cross, so their lowest and highest cells nest like brackets, and say
/// all about how the cells are joined. Equal states thus have equal bits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct State {
    cells: [u32; 2],
    /// The lowest cell of each group. Bits from `MOST_ROWS` on hold the drop of the last piece.
    lowest: u32,
    /// The highest cell of each group.
    highest: u32,
}

/// The groups of a state. The low half of each holds its cells, and the high half any that the
/// piece being placed adds.
#[derive(Clone, Copy)]
pub struct Groups {
    rows: [u64; MOST_ROWS],
    len: usize,
}

/// A piece, with what is known of the board after it.
pub struct Step<'a> {
    pub piece: &'a Piece,
    /// By the piece's drop and by colour: the rows in which a later block could touch the border.
    pub reachable: [[u32; 2]; MOST_ROWS],
    /// The later blocks of each colour.
    pub blocks_left: [u32; 2],
}

fn lowest_bit(bits: u32) -> u32 {
    bits & bits.wrapping_neg()
}

fn highest_bit(bits: u32) -> u32 {
    (1 << 31) >> (bits | 1).leading_zeros()
}

impl State {
    #[inline(always)]
    pub fn hash(self) -> u64 {
        let word = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        let product = u128::from(word(self.cells[0], self.cells[1]) ^ 0x9E37_79B9_7F4A_7C15)
            * u128::from(word(self.lowest, self.highest) ^ 0xD6E8_FEB8_6659_FD93);
        ((product >> 64) as u64 ^ product as u64).wrapping_mul(0xA076_1D64_78BD_642F)
    }

    /// The most that later blocks could add.
    #[inline(always)]
    pub fn most_gain(self, step: &Step<'_>) -> u32 {
        let gain = |colour: usize| {
            if self.cells[colour] & DONE == 0 { step.blocks_left[colour] } else { 0 }
        };
        gain(0) + gain(1)
    }

    #[inline(always)]
    pub fn groups(self) -> Groups {
        let mut groups = Groups { rows: [0; MOST_ROWS], len: 0 };
        // A stack of the groups whose highest cells are still to come.
        let (mut unfinished, mut depth) = ([0; 32], 0);
        for row in set_bits(((self.cells[0] | self.cells[1]) & ROWS).into()) {
            let (opens, closes) = (self.lowest >> row & 1, self.highest >> row & 1);
            depth += opens as usize;
            let rows = unfinished[depth % 32] & opens.wrapping_sub(1) | 1 << row;
            (unfinished[depth % 32], groups.rows[groups.len]) = (rows, rows.into());
            groups.len += closes as usize;
            depth -= closes as usize;
        }
        groups
    }

    /// Adds a group. One with no cells is finished, and must be the only one of its colour.
    #[inline(always)]
    fn with_group(mut self, colour: usize, rows: u32) -> Option<State> {
        let others = self.cells[colour];
        self.cells[colour] |= if rows == 0 { DONE } else { rows };
        self.lowest |= lowest_bit(rows);
        self.highest |= highest_bit(rows) & rows;
        (others & if rows == 0 { !0 } else { DONE } == 0).then_some(self)
    }

    /// Calls `visit` with each state that can follow, its drop, and the blocks that it chose.
    #[inline(always)]
    pub fn successors(self, step: &Step<'_>, mut visit: impl FnMut(State, u8, u32)) {
        let (piece, under, before) = (step.piece, (self.lowest >> MOST_ROWS) as u8, self.groups());
        let top = piece.row - piece.gap - under;
        'drops: for drop in set_bits(piece.drops(under)) {
            let (row, reachable) = (piece.row - drop as u8, step.reachable[drop]);
            let covered = !0 << top & if piece.last { !0 } else { !(!0 << (row + piece.len)) };
            let mut resting_on = if row == top { 1 << row >> 1 } else { 0 };
            // A run that touches a chosen cell must be chosen. The others are free.
            let (mut groups, mut gain, mut free) = (before, 0, 0u64);
            for (index, &(colour, run)) in piece.runs.iter().enumerate() {
                let touched = u64::from(self.cells[colour % 2])
                    & (run << row | std::mem::take(&mut resting_on));
                if touched == 0 {
                    free |= 1 << index;
                } else {
                    groups.join(touched, run << row << 32);
                    gain += run.count_ones();
                }
            }
            let lowest = if piece.last { 0 } else { (drop as u32) << MOST_ROWS };
            let mut forced =
                State { cells: self.cells.map(|cells| cells & DONE), lowest, highest: 0 };
            for &rows in &groups.rows[..groups.len] {
                let colour = usize::from(rows as u32 & self.cells[1] != 0);
                let rows = (rows as u32 & !covered | (rows >> 32) as u32) & reachable[colour];
                let Some(state) = forced.with_group(colour, rows) else { continue 'drops };
                forced = state;
            }
            let mut subset = free;
            loop {
                let choose = |(state, gain): (State, u32), index: usize| {
                    let (colour, run) = piece.runs[index];
                    let state = state
                        .with_group(colour % 2, (run << row) as u32 & reachable[colour % 2])?;
                    Some((state, gain + run.count_ones()))
                };
                if let Some((state, gain)) = set_bits(subset).try_fold((forced, gain), choose) {
                    visit(state, drop as u8, gain);
                }
                if subset == 0 {
                    break;
                }
                subset = (subset - 1) & free;
            }
        }
    }

    /// Calls `visit` with each state in which a group has one cell fewer. It has fewer ways to grow,
    /// so from the same value it can never end better.
    #[inline(always)]
    pub fn weaker(self, mut visit: impl FnMut(State)) {
        let groups = self.groups();
        for &rows in &groups.rows[..groups.len] {
            let rows = rows as u32;
            let others =
                State { lowest: self.lowest & !rows, highest: self.highest & !rows, ..self };

            if rows.is_power_of_two() {
                continue;
            }
            for cell in set_bits(rows.into()).map(|row| 1 << row) {
                let rest = rows ^ cell;
                let cells = self.cells.map(|cells| cells & !cell);
                visit(State {
                    cells,
                    lowest: others.lowest | lowest_bit(rest),
                    highest: others.highest | highest_bit(rest),
                });
            }
        }
    }
}

impl Groups {
    /// Merges the groups that have a cell in `touched`, and adds `run` to them.
    #[inline(always)]
    fn join(&mut self, touched: u64, run: u64) {
        let (mut union, mut kept) = (run, 0);
        for index in 0..self.len {
            let rows = self.rows[index];
            self.rows[kept] = rows;
            kept += usize::from(rows & touched == 0);
            union |= if rows & touched == 0 { 0 } else { rows };
        }
        (self.rows[kept], self.len) = (union, kept + 1);
    }
}
