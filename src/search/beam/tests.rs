use super::Beam;
use super::border::{Border, SLOTS};
use super::orientation::Orientation;
use super::pace::Speed;
use super::pass::{Oriented, Pass};
use super::prospects::Bonus;
use super::selection::{Hashes, Selector};
use super::shortlist::{Parent, Shortlist};
use super::trail::{Move, Trail};
use crate::search::maths::Random;
use crate::search::model::pieces::{Column, all_pieces, below, land};
use crate::search::network::POINT;
use crate::search::network::features::Features;
use crate::search::network::fixed::trained;
use crate::search::recombine::pool::Pool;
use crate::search::simd::{Row, set_bits};
use crate::search::tests::{random_board, random_walk};
use crate::search::tuning::{Selection, TUNED};
use crate::search::{Backend, Budget, Limit};
use crate::testing::check;
use proptest::prelude::*;
use std::collections::BTreeSet;

/// The cells of the group of a colour that holds `first`, as columns and rows.
fn flood(landed: &[Column], colour: usize, first: (usize, usize)) -> BTreeSet<(usize, usize)> {
    let (mut group, mut stack) = (BTreeSet::new(), vec![first]);
    while let Some((x, row)) = stack.pop() {
        if x < landed.len()
            && row < 64
            && landed[x][colour] >> row & 1 == 1
            && group.insert((x, row))
        {
            stack.extend([
                (x + 1, row),
                (x.wrapping_sub(1), row),
                (x, row + 1),
                (x, row.wrapping_sub(1)),
            ]);
        }
    }
    group
}

#[test]
fn a_border_matches_a_flood_fill_of_the_pieces_so_far() {
    // So few rows cannot run out of slots.
    check((1..=SLOTS + 4, 1..7usize, 5..60u32, any::<u64>()), |(rows, cols, dots, seed)| {
        let (mut landed, mut largest) = (vec![[0; 2]; cols + 1], [0; 2]);
        for (piece, drop, border) in random_walk(&random_board(rows, cols, dots, seed), seed) {
            let (column, mut open) = (piece.next_column(), BTreeSet::new());
            for colour in 0..2 {
                landed[piece.column][colour] |= piece.cells[colour] << (piece.row - drop);
                let old = column.checked_sub(1).map_or(0, |old| landed[old][colour]);
                assert_eq!(border.cells[colour], landed[column][colour] | old & !below(border.top));
                for row in set_bits(border.cells[colour]) {
                    let group = flood(
                        &landed,
                        colour,
                        (column - usize::from(row >= border.top.into()), row),
                    );
                    assert_eq!(
                        usize::from(border.sizes[usize::from(border.slots[row])]),
                        group.len()
                    );
                    largest[colour] = largest[colour].max(group.len() as u16);
                    open.insert((border.slots[row], group));
                }
            }
            // Slots and groups are one to one.
            let groups = BTreeSet::from_iter(open.iter().map(|(_, group)| group));
            assert_eq!([open.len(), groups.len()], [border.open.count_ones() as usize; 2]);
            assert_eq!(border.largest, largest);
        }
    });
}

#[test]
fn the_bonus_is_the_sum_of_its_terms_block_by_block() {
    let prospects = TUNED.selection.prospects;
    let steps = |points: f32| (points * POINT as f32) as i32;
    check((1..=64usize, 1..30usize, 0..60u32, any::<u64>()), |(rows, cols, dots, seed)| {
        let walk = random_walk(&random_board(rows, cols, dots, seed), seed);
        let (piece, _, border) = &walk[seed as usize % walk.len()];
        let is_largest = |slot: usize| border.sizes[slot] == border.largest[slot / SLOTS];
        let mut expected = 0;
        for slot in set_bits(border.open.into()) {
            expected -= steps(prospects.group_cost);
            for block in (1..=border.sizes[slot].min(255)).filter(|_| !is_largest(slot)) {
                let range = [3, 12, 40].iter().filter(|&&most| block > most).count();
                expected += steps(prospects.lesser_block[range]);
            }
        }
        let rows_of = |cells: u64, is_wanted: &dyn Fn(usize) -> bool| {
            let rows = set_bits(cells).filter(|&row| is_wanted(border.slots[row].into()));
            Vec::from_iter(rows.map(|row| row as i32))
        };
        let is_solid = |slot| is_largest(slot) || border.sizes[slot] >= 4;
        let solid = rows_of(border.cells[0] | border.cells[1], &is_solid);
        expected += steps(prospects.solid_cell) * solid.len() as i32;
        expected += steps(prospects.height) * solid.last().map_or(0, |row| row + 1);
        for cells in border.cells {
            let rows = rows_of(cells, &is_largest);
            expected += steps(prospects.span) * rows.last().map_or(0, |last| last - rows[0] + 1);
        }

        let mut features = Features::EMPTY;
        features.describe::<Row>(&[*border], piece.blocks_placed());
        let bonus = |beams| Bonus::new(&prospects, beams).value(border, &features.summaries[0]);
        assert_eq!([1.0, f32::INFINITY].map(bonus), [0, expected]);
    });
}

/// The indices that stay, of borders that have these `o` cells and these values in points.
fn chosen(tuning: Selection, candidates: &[(u64, i32)], width: usize) -> Vec<u32> {
    let hashes = |&(cells, _): &(u64, i32)| {
        Hashes::of(&Border { cells: [cells, 0], ..Border::EMPTY }, !0, &tuning)
    };
    let values = Vec::from_iter(candidates.iter().map(|&(_, points)| points * POINT));
    let mut chosen = Vec::new();
    Selector::new(tuning).choose(
        &values,
        &Vec::from_iter(candidates.iter().map(hashes)),
        width,
        &mut chosen,
    );
    chosen.iter().map(|parent| parent.index).collect()
}

#[test]
fn without_crowding_the_selection_is_a_sort() {
    check((any::<u64>(), 1..30usize, 1..40usize), |(seed, count, width)| {
        let (mut random, mut points) =
            (Random(seed), Vec::from_iter((0..count as i32).map(|rank| 2 * rank)));
        for index in 1..count {
            points.swap(index, random.below(index + 1));
        }
        let candidates = Vec::from_iter(points.iter().map(|&points| (random.bits(), points)));
        let is_kept = |&index: &u32| {
            points.iter().filter(|&&other| other > points[index as usize]).count() < width
        };
        let tuning = Selection { crowding: [0.0; 4], ..TUNED.selection };
        assert_eq!(
            chosen(tuning, &candidates, width),
            Vec::from_iter((0..count as u32).filter(is_kept))
        );
    });
}

#[test]
fn the_selection_drops_copies_and_prefers_variety() {
    assert_eq!(chosen(TUNED.selection, &[(1, 5), (1, 9), (2, 0)], 3), [1, 2]);
    // The first two differ only far from the step.
    let alike = [(1, 10), (1 | 1 << 40, 8), (2, 6)];
    assert_eq!(chosen(Selection { crowding: [0.0; 4], ..TUNED.selection }, &alike, 2), [0, 1]);
    assert_eq!(
        chosen(Selection { crowding: [9.0, 0.0, 0.0, 0.0], ..TUNED.selection }, &alike, 2),
        [0, 2]
    );
}

#[test]
fn the_shortlist_has_the_best_moves_when_the_probes_predict_them() {
    check((any::<u64>(), 1..30usize), |(seed, count)| {
        let board = random_board(16, 2, 50, seed);
        let pieces = all_pieces(&board);
        let (piece, before) = (&pieces[pieces.len() - 1], pieces.len() - 2);
        let borders =
            Vec::from_iter((0..20).map(|walk| random_walk(&board, seed ^ walk)[before].2));
        let parents = Vec::from_iter((0..20).map(|index| Parent {
            index,
            value: 100 * index as i32,
            standing: 100 * index as i32,
        }));
        let value = |step: &Move| parents[step.parent()].value + 37 * i32::from(Move::drop(*step));
        let (mut shortlist, mut moves) = (Shortlist::default(), Vec::new());
        shortlist.probes(&parents, &borders, &[!0; 20], piece, &mut moves);
        let probed = Vec::from_iter(moves.iter().map(value));
        shortlist.promising(&parents, &probed, count, &mut moves);

        let all = (0..20).flat_map(|rank| {
            set_bits(borders[rank].useful_drops(piece)).map(move |drop| Move::new(rank, drop as u8))
        });
        let best = |moves: &[Move]| {
            Vec::from_iter(
                BTreeSet::from_iter(moves.iter().map(value)).into_iter().rev().take(count),
            )
        };
        assert_eq!(best(&moves), best(&Vec::from_iter(all)));
        assert_eq!(BTreeSet::from_iter(moves.iter().map(value)).len(), moves.len());
    });
}

#[test]
fn pruning_the_trail_changes_no_path() {
    let mut random = Random(1);
    let mut trail = Trail::default();
    for step in 0..50 {
        let parents: Vec<usize> =
            (0..20).map(|_| random.below(if step == 0 { 1 } else { 20 })).collect();
        trail.push(
            parents.into_iter().map(|parent| Move::new(parent, random.below(64) as u8)).collect(),
        );
    }
    let paths = |trail: &Trail| (0..20).map(|border| trail.drops(border)).collect::<Vec<_>>();
    let before = paths(&trail);
    trail.prune();
    assert_eq!(paths(&trail), before);
}

#[test]
fn an_interrupted_beam_takes_no_further_step() {
    let (board, interrupted) = (random_board(50, 50, 50, 0), true.into());
    let pass =
        Pass { prefix: vec![], end: 50, bias: Default::default(), seed: 0, widest: 16, until: 1.0 };
    let mut budget = Budget::new(Limit::Work(u64::MAX), &interrupted);
    let boards = Oriented::new(&board, Orientation::ALL[0], trained()).run(
        &mut Beam::new(Backend::fastest(), TUNED.selection),
        &TUNED,
        pass,
        &Pool::new(50),
        &mut Speed::guess(&budget),
        &mut budget,
    );
    assert_eq!(boards, [land(&all_pieces(&board), &[])]);
}

#[test]
fn a_lost_group_is_retried_a_few_times_and_then_given_up() {
    let mut border = Border { largest: [500, 300], ..Border::EMPTY };
    (border.sizes[0], border.sizes[SLOTS]) = (500, 300);
    let mut backtrack = super::backtrack::Backtrack::default();
    assert_eq!(backtrack.after(&border, 99, 200), None);
    border.sizes[SLOTS] = 20;
    assert_eq!(
        [(); 6].map(|()| backtrack.after(&border, 100, 200)),
        [Some(96), Some(92), Some(84), Some(68), None, None]
    );
    assert_eq!([backtrack.widening(100), backtrack.widening(101)], [2, 1]);
    // With more of the board to come, it goes further back.
    let mut backtrack = super::backtrack::Backtrack::default();
    let attempts = [(); 6].map(|()| backtrack.after(&border, 100, 400));
    assert_eq!(attempts[3..], [Some(68), Some(36), None]);
}
