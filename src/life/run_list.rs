//! Runs as a file lists them, at four bytes for most.

use super::geometry::{Area, Run};
use crate::alloc;

/// A run as its offset from the one before it. One that does not fit in these bytes has a `len` of
/// 0 here, and is stored whole in `far`.
#[derive(Clone, Copy, Debug, Default)]
struct Near {
    down: u8,
    /// The columns since the last run, or in a new row since column 0.
    gap: u8,
    len: u8,
    state: u8,
}

/// Runs in any order.
#[derive(Clone, Debug, Default)]
pub struct RunList {
    near: Vec<Near>,
    far: Vec<Run>,
    /// The row of the last run, and the column just past it.
    end: (u64, u64),
    /// The first row and column of any cell, and the last.
    corners: Option<[u64; 4]>,
}

impl RunList {
    pub fn push(&mut self, run: Run) {
        let near = self.near_of(run).unwrap_or_else(|| {
            alloc::push(&mut self.far, run);
            Near::default()
        });
        alloc::push(&mut self.near, near);
        let (row, end) = (run.row, run.col + u64::from(run.len));
        let [top, left, bottom, right] = self.corners.unwrap_or([u64::MAX, u64::MAX, 0, 0]);
        self.corners = Some([top.min(row), left.min(run.col), bottom.max(row), right.max(end - 1)]);
        self.end = (row, end);
    }

    fn near_of(&self, run: Run) -> Option<Near> {
        let down = u8::try_from(run.row.checked_sub(self.end.0)?).ok()?;
        let gap = run.col.checked_sub(if down == 0 { self.end.1 } else { 0 })?;
        Some(Near {
            down,
            gap: gap.try_into().ok()?,
            len: run.len.try_into().ok()?,
            state: run.state,
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Run> {
        let mut far = self.far.iter();
        self.near.iter().scan((0, 0), move |end, &Near { down, gap, len, state }| {
            let col = u64::from(gap) + if down == 0 { end.1 } else { 0 };
            let run = match len {
                0 => *far.next()?,
                _ => Run { row: end.0 + u64::from(down), col, len: len.into(), state },
            };
            *end = (run.row, run.col + u64::from(run.len));
            Some(run)
        })
    }

    pub fn extent(&self) -> Option<Area> {
        let [top, left, bottom, right] = self.corners?;
        let [rows, cols] = [bottom - top, right - left].map(|span| u128::from(span) + 1);
        Some(Area { top: top.into(), left: left.into(), rows, cols })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn gives_back_what_it_was_given() {
        let at = || prop_oneof![0..3u64, 250..262u64, Just(1 << 63)];
        let run = (at(), at(), prop_oneof![1..3u32, 254..258u32], 1..=255u8)
            .prop_map(|(row, col, len, state)| Run { row, col, len, state });
        crate::testing::check(proptest::collection::vec(run, 0..30), |runs| {
            let mut list = RunList::default();
            for &run in &runs {
                list.push(run);
            }
            assert_eq!(Vec::from_iter(list.iter()), runs);
            let area = |run: &Run| Area::new((run.row.into(), run.col.into()), 1, run.len as usize);
            assert_eq!(list.extent(), runs.iter().map(area).reduce(Area::union));
        });
    }
}
