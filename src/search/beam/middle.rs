//! Corrections for the middle of a wide board, which the network has never seen.
//!
//! On a contest board it lets strands of the two colours run side by side, and joins them at the
//! far edge. Far from any edge, joining two strands would cut off the one between them.

use super::border::{Border, SLOTS};
use crate::search::network::POINT;

/// The middle is further than this from both edges.
const MARGIN: usize = 30;
/// Any group but the largest open one of its colour counts as no larger, so a second strand earns nothing.
const MOST_BLOCKS: u16 = 45;

pub fn contains(column: usize, cols: usize) -> bool {
    column > MARGIN && column + MARGIN < cols
}

#[inline(always)]
pub fn cap_lesser_groups(border: &mut Border) {
    for sizes in border.sizes.as_chunks_mut::<SLOTS>().0 {
        let largest = sizes.iter().copied().max().unwrap_or(0);
        for size in sizes {
            *size = if *size == largest { largest } else { MOST_BLOCKS.min(*size) };
        }
    }
}

/// The network expects few columns to come, so it makes too little of a largest group that has ended.
#[inline(always)]
pub fn penalty(border: &Border, closed: [bool; 2]) -> i32 {
    let lost =
        |colour: usize| if closed[colour] { border.largest[colour].min(1000).into() } else { 0 };
    POINT * (lost(0) + lost(1))
}
