//! The counts at which a cell is born, or survives.

use std::ops::RangeInclusive;

/// Sorted ranges that neither overlap nor touch.
#[derive(Clone, Debug)]
pub struct Counts(Vec<RangeInclusive<i64>>);

/// Larger than any count, and too small to overflow in a sum.
const BEYOND: i64 = 1 << 40;

impl Counts {
    /// The ranges may overlap, and come in any order.
    pub fn new(mut ranges: Vec<RangeInclusive<i64>>) -> Counts {
        ranges.retain(|range| !range.is_empty());
        ranges.sort_by_key(|range| *range.start());
        ranges.dedup_by(|next, last| {
            let touches = *next.start() <= last.end() + 1;
            if touches {
                *last = *last.start()..=*last.end().max(next.end());
            }
            touches
        });
        Counts(ranges)
    }

    pub fn contains(&self, count: i64) -> bool {
        self.0.iter().any(|range| range.contains(&count))
    }

    pub fn one_higher(&self) -> Counts {
        Counts(self.0.iter().map(|range| range.start() + 1..=range.end() + 1).collect())
    }

    /// `total - count`, for each count.
    pub fn taken_from(&self, total: i64) -> Counts {
        Counts::new(
            self.0.iter().map(|range| total - range.end()..=total - range.start()).collect(),
        )
    }

    pub fn complement(&self) -> Counts {
        let starts = [-BEYOND].into_iter().chain(self.0.iter().map(|range| range.end() + 1));
        let ends = self.0.iter().map(|range| range.start() - 1).chain([BEYOND]);
        Counts::new(starts.zip(ends).map(|(start, end)| start..=end).collect())
    }

    /// The least and the most of each range, within those that are `possible`. A range is split at
    /// 0, so that its ends stay in order in two's complement.
    pub fn ends(&self, possible: &RangeInclusive<i64>) -> impl Iterator<Item = [i64; 2]> {
        let halves = [(*possible.start(), -1), (0, *possible.end())];
        let clipped = self.0.iter().flat_map(move |range| {
            halves.map(|(least, most)| [least.max(*range.start()), most.min(*range.end())])
        });
        clipped.filter(|[least, most]| least <= most)
    }
}
