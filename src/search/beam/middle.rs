//! A correction for the middle of a wide board.
//!
//! Strands of the two colours can run side by side, to be joined at the far edge. Over hundreds of
//! columns that often fails, and the loss comes too late for training to trace it back.

use super::border::{Border, SLOTS};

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
