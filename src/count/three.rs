//! The 3×3 square, which is common enough for a loop of its own.
//!
//! Several rows are counted as one long row, so that short rows fill whole vectors too. In that long
//! row, the last cell of each row has the first of the next beside it. So those two columns are
//! counted again, cell by cell.

use super::Count;
use crate::Edge;
use crate::cpu::{self, vectorised};
use fearless_simd::Level;
use std::iter::zip;
use std::mem::MaybeUninit;

/// Counts whole rows of `cols` cells. `marks` has the cells above them, their own, and those below.
pub fn count<T: Count>(
    level: Level,
    marks: [&[u8]; 3],
    cols: usize,
    has_self: bool,
    edge: Edge,
    counts: &mut [MaybeUninit<T>],
) {
    let own = u8::from(has_self);
    vectorised!(level, _ => match counts.len() {
        66.. => count_inner::<T, 64>(marks, own, counts),
        18.. => count_inner::<T, 16>(marks, own, counts),
        3.. => count_inner::<T, 1>(marks, own, counts),
        _ => {}
    });
    let [above, middle, below] = marks;
    let column = |at: usize, own| above[at].min(1) + middle[at].min(own) + below[at].min(1);
    for col in [0, cols - 1] {
        let [left, right] = [-1, 1].map(|by| edge.resolve(col as i64 + by, cols));
        for start in (0..counts.len()).step_by(cols) {
            let mut count = column(start + col, own);
            if let Some(left) = left {
                count += column(start + left, 1);
            }
            if let Some(right) = right {
                count += column(start + right, 1);
            }
            counts[start + col].write(T::from(count));
        }
    }
}

/// Counts all but the first cell and the last, `N` at a time. `own` is what a cell's own mark adds.
#[inline(always)]
fn count_inner<T: Count, const N: usize>(
    marks: [&[u8]; 3],
    own: u8,
    counts: &mut [MaybeUninit<T>],
) {
    const AHEAD: usize = 2048;
    for first in (0..counts.len() - 1).step_by(N) {
        // The chunks at the two ends overlap their neighbours.
        let first = first.clamp(1, counts.len() - 1 - N);
        cpu::prefetch(marks[2].as_ptr().wrapping_add(first + AHEAD));
        let mut sums = [0; N];
        for (row, cells) in marks.iter().enumerate() {
            let cells = &cells[first - 1..][..N + 2];
            let middle = if row == 1 { own } else { 1 };
            for lane in 0..N {
                sums[lane] +=
                    cells[lane].min(1) + cells[lane + 1].min(middle) + cells[lane + 2].min(1);
            }
        }
        for (count, sum) in zip(&mut counts[first..][..N], sums) {
            count.write(T::from(sum));
        }
    }
}
