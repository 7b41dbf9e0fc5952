//! The optimum of a low board, by dynamic programming over borders.
//!
//! It chooses which blocks score, and they must end as one group of each colour. So a state needs
//! no sizes, and a block that is not chosen looks like an empty cell, which merges most states.

mod state;
mod table;
#[cfg(test)]
mod tests;

use super::beam::trail::{Move, Trail};
use super::budget::Budget;
use super::model::Scored;
use super::model::pieces::{Column, Piece, all_pieces, below, land};
use super::simd::{Backend, Kernel, Vector, from_fn, set_bits};
pub use state::MOST_ROWS;
use state::Step;
use table::{Entry, Table};

/// The states that are looked up together.
const BATCH: usize = 512;
/// States looked up that cost as much as one unit of work.
const STATES_A_UNIT: usize = 8;
/// A state has a successor for each subset of a piece's runs, and time is checked only between states.
const MOST_RUNS: usize = 12;
/// The trail then takes 500 MB.
const MOST_MOVES: usize = 1 << 27;

/// The best board, which is `known` unless there is a better one. It gives up if that would take
/// more than the budget or too much memory. The board is at most `MOST_ROWS` high.
pub fn optimum(
    backend: Backend,
    board: &[Column],
    known: &Scored,
    budget: &mut Budget<'_>,
) -> Option<Scored> {
    let pieces = &all_pieces(board);
    if pieces.iter().any(|piece| piece.runs.len() > MOST_RUNS) {
        return None;
    }
    backend.run(Exact { pieces, known, budget })
}

/// The rows in which `pieces`, the rest of a column, can land each colour after a drop of `under`.
fn landing_rows(pieces: &[Piece], under: u8) -> Column {
    let (mut rows, mut drops) = ([0; 2], 1u64 << under);
    for piece in pieces {
        drops = set_bits(drops).fold(0, |all, under| all | piece.drops(under as u8));
        for drop in set_bits(drops) {
            rows = from_fn(|colour| rows[colour] | piece.cells[colour] << (piece.row - drop as u8));
        }
    }
    rows
}

/// The step that places the first of `pieces`.
fn step(pieces: &[Piece], blocks_left: [u32; 2]) -> Step<'_> {
    let (piece, later) = (&pieces[0], &pieces[1..]);
    let until = |column| later.partition_point(|other| other.column <= column);
    let (over, beside) = later[..until(piece.column + 1)].split_at(until(piece.column));
    let (beside, mut reachable) = (landing_rows(beside, 0), [[0; 2]; MOST_ROWS]);
    for drop in 0..=piece.row - piece.blocks_under {
        let (top, rest) = (piece.row - drop + piece.len, landing_rows(over, drop));
        // The next piece can always rest on this one.
        let resting =
            |colour: usize| over.first().map_or(0, |next| (next.cells[colour] & 1) << top >> 1);
        reachable[usize::from(drop)] =
            from_fn(|colour| (beside[colour] & below(top) | resting(colour) | rest[colour]) as u32);
    }
    Step { piece, reachable, blocks_left }
}

struct Exact<'a, 'b> {
    pieces: &'a [Piece],
    known: &'a Scored,
    budget: &'a mut Budget<'b>,
}

impl Exact<'_, '_> {
    /// Fails if the budget is gone.
    fn spend(&mut self, states: usize) -> Option<()> {
        self.budget.spend(states.div_ceil(STATES_A_UNIT));
        (self.budget.used() < 1.0).then_some(())
    }

    /// Fills `table` with the states after `step` that might beat the known score.
    #[inline(always)]
    fn expand(&mut self, parents: &[Entry], step: &Step<'_>, table: &mut Table) -> Option<()> {
        table.clear(parents.len())?;
        let (mut children, mut subsets) = (Vec::new(), 0);
        for (index, parent) in parents.iter().enumerate() {
            parent.state.successors(
                step,
                #[inline(always)]
                |state, drop, gain| {
                    let value = u32::from(parent.value) + gain;
                    if value + state.most_gain(step) > self.known.score {
                        children.push(Entry {
                            state,
                            value: value as u16,
                            dominated: false,
                            from: Move::new(index, drop),
                        });
                    }
                },
            );
            // Successors that are dropped at once take time too.
            subsets += 1 << step.piece.runs.len();
            if children.len().max(subsets / 4) >= BATCH || index + 1 == parents.len() {
                table.offer(&children)?;
                self.spend(children.len().max(std::mem::take(&mut subsets) / 4))?;
                children.clear();
            }
        }
        Some(())
    }

    /// Marks the states for which another is at least as good.
    #[inline(always)]
    fn mark_dominated(&mut self, table: &mut Table) -> Option<()> {
        let mut weaker = Vec::new();
        for index in 0..table.entries.len() {
            let entry = table.entries[index];
            entry.state.weaker(
                #[inline(always)]
                |state| weaker.push(Entry { state, ..entry }),
            );
            if weaker.len() >= BATCH || index % BATCH == 0 || index + 1 == table.entries.len() {
                table.prefetch(&weaker);
                self.spend(weaker.len())?;
                for entry in weaker.drain(..) {
                    if let Some(index) = table.index_of(entry.state) {
                        let other = &mut table.entries[index];
                        other.dominated |= other.value <= entry.value;
                    }
                }
            }
        }
        Some(())
    }
}

impl Kernel for Exact<'_, '_> {
    type Output = Option<Scored>;

    #[inline(always)]
    fn run<V: Vector>(mut self) -> Option<Scored> {
        let (pieces, started) = (self.pieces, self.budget.used());
        let (mut parents, mut table, mut trail) =
            (vec![Entry::default()], Table::default(), Trail::default());
        let mut blocks_left: [u32; 2] =
            from_fn(|colour| pieces.iter().map(|piece| piece.cells[colour].count_ones()).sum());

        for (index, piece) in pieces.iter().enumerate() {
            blocks_left = from_fn(|colour| blocks_left[colour] - piece.cells[colour].count_ones());
            self.expand(&parents, &step(&pieces[index..], blocks_left), &mut table)?;
            // Within a column this would cost as much as it saves.
            if piece.last {
                self.mark_dominated(&mut table)?;
            }
            std::mem::swap(&mut parents, &mut table.entries);
            parents.retain(|entry| !entry.dominated);
            if parents.is_empty() {
                return Some(self.known.clone());
            }

            trail.push(parents.iter().map(|entry| entry.from).collect());
            // It gives up once its pace so far would need 1.5 budgets. The margin is for the last
            // columns, where the known score prunes most states.
            let used = self.budget.used();
            let needed = (used - started) * pieces.len() as f64 / (index + 1) as f64;
            if started + needed >= 1.5 || trail.moves() >= MOST_MOVES {
                return None;
            }
        }
        let best = (0..parents.len()).max_by_key(|&index| parents[index].value)?;
        Some(Scored::new(land(pieces, &trail.drops(best))))
    }
}
