use super::alignment::{BLOCK_ROWS, Block, MOST_GAP, SLACKS};
use super::features::*;
use super::fixed::trained;
use super::weights::{SHIPPED, decode_row, lines};
use super::{Batch, Network};
use crate::search::beam::border::Border;
use crate::search::maths::Random;
use crate::search::simd::{Row, set_bits};
use crate::search::tests::{random_board, random_walk};
use crate::testing::check;
use proptest::prelude::*;

#[derive(Debug, PartialEq)]
struct Run {
    rows: [usize; RUN_INPUTS],
    scans: [usize; 2],
    slot: usize,
}

fn class(border: &Border, slot: usize) -> usize {
    let (colour, size) = (slot / 16, border.sizes[slot]);
    let grade = if size == border.largest[colour] {
        6 + usize::from(size >= 40)
    } else {
        [2, 4, 8, 20, 50].iter().filter(|&&least| size >= least).count()
    };
    8 * colour + grade
}

/// The features of a border's runs, one run at a time. This is their definition.
fn describe(border: &Border, placed: u8) -> Vec<Run> {
    let ends = Vec::from_iter(set_bits(border.run_starts()).zip(set_bits(border.run_ends())));
    let slot = |run: usize| usize::from(border.slots[ends[run].0]);
    let class = |run| class(border, slot(run));
    let (top, slack) = (usize::from(border.top), usize::from(border.top - placed));
    let run = |(run, &(start, end)): (usize, &(usize, usize))| {
        let (colour, is_new) = (slot(run) / 16, start < top);
        let ahead = |row: usize| 64 * colour + if is_new { 128 + row } else { row - slack };
        let other = |by: isize| run.checked_add_signed(by).filter(|&other| other < ends.len());
        let is_linked = |way: isize| {
            (1..=4).filter_map(|by| other(way * by)).any(|other| slot(other) == slot(run))
        };
        let links = usize::from(is_linked(-1)) + 2 * usize::from(is_linked(1));
        let from_step = if is_new { top - 1 - end } else { start - top };
        let neighbour = |by: isize| {
            let Some(other) = other(by) else { return 72 * colour + 4 * 17 };
            let gap = ends[run.max(other)].0 - ends[run.min(other)].1 - by.unsigned_abs();
            72 * colour + 4 * if slot(other) == slot(run) { 16 } else { class(other) } + gap.min(3)
        };
        let scan = |by| {
            other(by).map_or(SCAN_ROWS, |_| 32 * links + 16 * usize::from(end > start) + class(run))
        };
        Run {
            rows: [
                ahead(start),
                ahead(end),
                16 * (end - start).min(5) + class(run),
                32 * links + 16 * colour + 8 * usize::from(is_new) + from_step.min(7),
                neighbour(-1),
                neighbour(1),
                neighbour(-2),
                neighbour(2),
            ],
            scans: [scan(-1), scan(1)],
            slot: slot(run),
        }
    };
    ends.iter().enumerate().map(run).collect()
}

/// Borders after the same piece of a random board, and the blocks that they have placed.
fn rivals(rows: usize, dots: u32, count: usize, seed: u64) -> (Vec<Border>, u8) {
    let board = random_board(rows, 12, dots, seed);
    let walks = Vec::from_iter((0..count as u64).map(|walk| random_walk(&board, seed ^ walk)));
    let step = seed as usize % walks[0].len();
    (walks.iter().map(|walk| walk[step].2).collect(), walks[0][step].0.blocks_placed())
}

/// The features of `borders`. What an earlier batch left behind must not matter.
fn after_another_batch(borders: &[Border], placed: u8, seed: u64) -> Features {
    let mut features = Features::EMPTY;
    features.describe::<Row>(&rivals(64, 10, BATCH, seed).0, 0);
    features.describe::<Row>(borders, placed);
    features
}

#[test]
fn a_batch_has_the_features_of_each_border_alone() {
    check((1..=64usize, 0..90u32, 1..=BATCH, any::<u64>()), |(rows, dots, count, seed)| {
        let (borders, placed) = rivals(rows, dots, count, seed);
        let features = after_another_batch(&borders, placed, seed);
        for (index, border) in borders.iter().enumerate() {
            let own = features
                .run_groups()
                .iter()
                .enumerate()
                .filter(|&(_, &id)| usize::from(id / 32) == index);
            let found = own.map(|(run, &id)| Run {
                rows: features.run_rows.each_ref().map(|rows| rows[run].into()),
                scans: [features.down_rows[run].into(), features.up_rows[run].into()],
                slot: usize::from(id % 32),
            });
            assert_eq!(Vec::from_iter(found), describe(border, placed));

            let ids = features.group_ids().iter().filter(|&&id| usize::from(id / 32) == index);
            let row = |slot: usize| {
                let size = border.sizes[slot];
                let bucket = BUCKET_STARTS.iter().filter(|&&least| size >= least.into()).count();
                48 * (slot / 16) + 16 * usize::from(size == border.largest[slot / 16]) + bucket
            };
            assert!(
                ids.map(|&id| usize::from(features.row_of_group(id)))
                    .eq(set_bits(border.open.into()).map(row))
            );
            let (summary, cells) = (features.summaries[index], border.cells[0] | border.cells[1]);
            let is_solid = |&row: &usize| {
                let slot = usize::from(border.slots[row]);
                border.sizes[slot] >= 4 || border.sizes[slot] == border.largest[slot / 16]
            };
            assert!(set_bits(summary.solid_rows & cells).eq(set_bits(cells).filter(is_solid)));
        }
    });
}

/// The code of the cell in a row of a border, as the blocks of one of the two columns see it.
fn code(border: &Border, row: usize, is_next: usize) -> usize {
    if is_next == 1 && row >= border.top.into() {
        return 24;
    }
    if row >= 64 || (border.cells[0] | border.cells[1]) >> row & 1 == 0 {
        return 16;
    }
    class(border, border.slots[row].into()) + 16 * usize::from(border.run_starts() >> row & 1 == 0)
}

/// The best total of all the ways to land blocks from `row` up, with up to `room` more empty rows.
fn best_landing(
    blocks: &[([i32; 32], Block)],
    row: usize,
    room: usize,
    code: &dyn Fn(usize) -> usize,
) -> i32 {
    let Some(((earnings, block), rest)) = blocks.split_first() else { return 0 };
    let total = |gap: usize| {
        let price = gap.checked_sub(1).map_or(0, |index| block.prices[index].into());
        price + earnings[code(row + gap)] + best_landing(rest, row + gap + 1, room - gap, code)
    };
    (0..=block.gap.min(room)).map(total).max().unwrap()
}

#[test]
fn an_alignment_is_the_best_of_all_ways_to_land_the_blocks() {
    check((1..=64usize, 0..90u32, 1..=BATCH, any::<u64>()), |(rows, dots, count, seed)| {
        let (borders, placed) = rivals(rows, dots, count, seed);
        let features = after_another_batch(&borders, placed, seed);
        let random = &mut Random(seed);
        let blocks = Vec::from_iter((0..random.below(8)).map(|_| {
            // Whole steps, so that no rounding takes part.
            let steps: [i32; 32] = std::array::from_fn(|_| random.below(128) as i32);
            let outputs = [Row(steps.map(|steps| 16 * (steps as i16 - 64))); BLOCK_ROWS];
            (steps, Block::new::<Row>(&outputs, 2 * random.below(2 * MOST_GAP).min(MOST_GAP), 0))
        }));
        let plain = Vec::from_iter(blocks.iter().map(|(_, block)| block.clone()));
        for is_next in 0..2 {
            let totals = features.cells.totals::<Row>(is_next, &plain, |_| {});
            for (index, border) in borders.iter().enumerate() {
                let first = if is_next == 1 { 0 } else { border.top.into() };
                let expected =
                    best_landing(&blocks, first, SLACKS - 1, &|row| code(border, row, is_next));
                assert_eq!(i32::from(*totals.of_border(index).iter().max().unwrap()), expected);
            }
        }
    });
}

fn values(
    network: &mut Network<'_>,
    batch: &mut Batch,
    borders: &[Border],
    placed: u8,
) -> Vec<i32> {
    batch.features.describe::<Row>(borders, placed);
    network.values::<Row>(borders, batch, 0.0)[..borders.len()].to_vec()
}

#[test]
fn a_border_has_the_same_value_in_any_batch() {
    let (mut network, mut batch) = (Network::new(trained()), Batch::new());
    // Its column is full, so that any number of blocks can have been placed.
    network.look_ahead::<Row>(&random_board(64, 12, 0, 0), 5);
    for seed in 0..100 {
        let (borders, placed) = rivals(64, seed as u32 % 60, 1 + seed % BATCH, seed as u64);
        let alone = Vec::from_iter(
            borders.iter().flat_map(|&border| values(&mut network, &mut batch, &[border], placed)),
        );
        assert_eq!(values(&mut network, &mut batch, &borders, placed), alone);
    }
}

#[test]
fn a_column_looks_the_same_to_the_network_in_any_order() {
    // The early visits and the last columns are not remembered.
    let board = random_board(12, 140, 50, 0);
    let after_a_column = random_walk(&board, 9).into_iter().find(|(piece, ..)| piece.last);
    let (borders, placed) = ([after_a_column.unwrap().2], 0);
    let in_order = |order: &[usize]| {
        let (mut network, mut batch, mut all) = (Network::new(trained()), Batch::new(), [0; 20]);
        for &index in order {
            network.look_ahead::<Row>(&board, 120 + index);
            all[index] = values(&mut network, &mut batch, &borders, placed)[0];
        }
        all
    };
    let jumping = Vec::from_iter((0..480).map(|step| step * 7 % 20));
    assert_eq!(in_order(&jumping), in_order(&Vec::from_iter(0..20)));
}

#[test]
fn weights_for_another_network_are_refused() {
    let decode = |text: &str| lines(text)?.into_iter().map(decode_row).collect::<Option<Vec<_>>>();
    let text = SHIPPED;
    assert!(decode(text).is_some());
    assert!(decode(&text.replacen("layout ", "layout 1", 1)).is_none());
    assert!(
        decode(&text[..text.len() - 50]).is_none() && decode(&text[..text.len() - 9]).is_none()
    );
}
