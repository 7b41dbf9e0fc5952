//! A bonus for what a border may still become.
//!
//! The network learned what a single beam makes of a border. The whole search tries many ways on from
//! it, so it joins more of the lesser groups and fills more of the room than the network expects.

use super::border::{Border, SLOTS};
use crate::search::network::POINT;
use crate::search::network::features::{SIZE_CAP, Summary};
use crate::search::simd::from_fn;
use crate::search::tuning::Prospects;

/// The sizes up to which each of [`Prospects::lesser_block`] holds.
const SIZES: [u16; 4] = [3, 12, 40, SIZE_CAP];

/// [`Prospects`] with [`POINT`] units to a point. The default adds nothing.
#[derive(Default)]
pub struct Bonus {
    /// The differences between neighbouring rates. A block earns one for each of `SIZES` that it is
    /// within, and they add up to its rate.
    within: [i16; 4],
    group_cost: i32,
    solid_cell: i32,
    span: i32,
    height: i32,
    /// The share of the network's learned output that is left out.
    pub doubt: f32,
}

impl Bonus {
    /// For a search of so many `beams`. A lone beam gets none, since no other would mend its failures.
    pub fn new(prospects: &Prospects, beams: f32) -> Bonus {
        let share = 1.0 - 1.0 / beams;
        let steps = |points: f32| (share * points * POINT as f32) as i32;
        let block = |range: usize| prospects.lesser_block.get(range).map_or(0, |&it| steps(it));
        Bonus {
            within: from_fn(|range| (block(range) - block(range + 1)) as i16),
            group_cost: steps(prospects.group_cost),
            solid_cell: steps(prospects.solid_cell),
            span: steps(prospects.span),
            height: steps(prospects.height),
            doubt: share * prospects.doubt,
        }
    }

    #[inline(always)]
    pub fn value(&self, border: &Border, summary: &Summary) -> i32 {
        let largest: [u16; 2 * SLOTS] = from_fn(|slot| border.largest[slot / SLOTS]);
        // A group is worth about 24 points at most, and 16 bits hold 127.
        let lesser: [i16; 2 * SLOTS] = from_fn(|slot| {
            let size = if border.sizes[slot] == largest[slot] { 0 } else { border.sizes[slot] };
            (0..SIZES.len()).map(|range| self.within[range] * size.min(SIZES[range]) as i16).sum()
        });
        let solid = summary.solid_rows & (border.cells[0] | border.cells[1]);
        let span = |cells: u64| {
            let rows = cells & summary.largest_rows;
            64u32.saturating_sub(rows.leading_zeros() + rows.trailing_zeros()) as i32
        };
        lesser.iter().map(|&value| i32::from(value)).sum::<i32>()
            - self.group_cost * border.open.count_ones() as i32
            + self.solid_cell * solid.count_ones() as i32
            + self.span * (span(border.cells[0]) + span(border.cells[1]))
            + self.height * (64 - solid.leading_zeros()) as i32
    }
}
