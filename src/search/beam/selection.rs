//! Which candidates stay in the beam.
//!
//! The best values alone fill the beam with near copies of one border, which then all meet the
//! same luck. So a candidate pays for each better one that looks the same in some band of rows.

use super::border::Border;
use super::shortlist::Parent;
use crate::search::maths::ln;
use crate::search::model::pieces::below;
use crate::search::network::POINT;
use crate::search::tuning::Selection;

/// The number of ways in which borders are compared.
pub const VIEWS: usize = 4;

/// Hashes of a border: its whole shape, and its views.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hashes {
    shape: u32,
    views: [u16; VIEWS],
}

impl Hashes {
    /// `solid` holds the rows whose groups are not tiny.
    #[inline(always)]
    pub fn of(border: &Border, solid: u64, tuning: &Selection) -> Hashes {
        let hash = |rows: u64, salt: u8| {
            let [o, x] = border.cells;
            let word =
                (o & rows).wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ (x & rows) ^ u64::from(salt) << 56;
            ((word ^ word >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32) as u32
        };
        let (top, old) = (border.top, !below(border.top));
        let near = old & below(top + tuning.near_rows as u8);
        let settled = below(top.saturating_sub(tuning.recent_rows as u8));
        let views =
            [hash(near, top), hash(solid & old, 0), hash(solid & settled, 0), hash(solid, 0)];
        Hashes {
            shape: hash(!0, top),
            views: crate::search::simd::from_fn(|view| (views[view] >> 16) as u16),
        }
    }
}

/// Values are sorted into buckets this many steps wide.
const GRAIN: i32 = POINT / 8;
const BUCKETS: usize = 512;
const RANKS: usize = 1024;

pub struct Selector {
    pub tuning: Selection,
    /// Picks a little noise for each shape, so that no two beams are the same.
    pub salt: u32,
    /// For each view, what a candidate pays for each number of better look-alikes, in buckets.
    penalties: Vec<[u16; VIEWS]>,
    keys: Vec<u16>,
    order: Vec<u32>,
    shapes: Vec<u32>,
    crowds: Vec<u16>,
}

impl Selector {
    pub fn new(tuning: Selection) -> Selector {
        let penalty = |rank: usize| {
            tuning
                .crowding
                .map(|points| (points * ln(rank as f32 + 1.0) * (POINT / GRAIN) as f32) as u16)
        };
        let penalties = (0..RANKS).map(penalty).collect();
        Selector {
            tuning,
            salt: 1,
            penalties,
            keys: vec![],
            order: vec![],
            shapes: vec![],
            crowds: vec![],
        }
    }

    /// Writes at most `width` candidates to `chosen`, in rising order.
    #[inline(always)]
    pub fn choose(
        &mut self,
        values: &[i32],
        hashes: &[Hashes],
        width: usize,
        chosen: &mut Vec<Parent>,
    ) {
        const LAST: u16 = BUCKETS as u16 - 1;
        const DUPLICATE: u16 = u16::MAX;
        // A counting sort, best first. A key is the distance from the best value, in buckets.
        let best = values.iter().copied().max().unwrap_or(0);
        self.keys.clear();
        self.keys.extend(values.iter().zip(hashes).map(|(value, hashes)| {
            let noise = (hashes.shape.wrapping_mul(self.salt) >> 29) as i32;
            ((best - value) / GRAIN + noise).min(LAST.into()) as u16
        }));
        let mut counts = [0u32; BUCKETS];
        for &key in &self.keys {
            counts[usize::from(key) % BUCKETS] += 1;
        }
        counts.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        self.order.resize(values.len(), 0);
        for (index, &key) in self.keys.iter().enumerate() {
            let place = &mut counts[usize::from(key) % BUCKETS];
            self.order[*place as usize] = index as u32;
            *place += 1;
        }

        // The tables do not probe. A collision lets a duplicate through, or adds a little penalty.
        let shape_slots = (2 * values.len()).next_power_of_two();
        let crowd_slots = (2 * shape_slots).min(1 << 16);
        self.shapes.clear();
        self.shapes.resize(shape_slots, 0);
        self.crowds.clear();
        self.crowds.resize(VIEWS * crowd_slots, 0);
        counts.fill(0);
        for &index in &self.order {
            let (hashes, key) = (hashes[index as usize], &mut self.keys[index as usize]);
            let seen = &mut self.shapes[hashes.shape as usize & (shape_slots - 1)];
            if std::mem::replace(seen, hashes.shape | 1) == hashes.shape | 1 {
                *key = DUPLICATE;
                continue;
            }
            for (view, &hash) in hashes.views.iter().enumerate() {
                let crowd =
                    &mut self.crowds[view * crowd_slots + (usize::from(hash) & (crowd_slots - 1))];
                *key += self.penalties[usize::from(*crowd).min(RANKS - 1)][view];
                *crowd = crowd.saturating_add(1);
            }
            *key = LAST.min(*key);
            counts[usize::from(*key)] += 1;
        }

        // Every key under the cut stays, and as many at the cut as there is room for.
        let (mut cut, mut room) = (0, width as u32);
        while cut < LAST && counts[usize::from(cut)] < room {
            room -= counts[usize::from(cut)];
            cut += 1;
        }
        chosen.resize(width.min(values.len()) + 1, Parent::default());
        let mut kept = 0;
        for (index, &key) in self.keys.iter().enumerate() {
            let tie = (key == cut) & (room > 0);
            room -= u32::from(tie);
            chosen[kept] = Parent {
                index: index as u32,
                value: values[index],
                standing: -GRAIN * i32::from(key),
            };
            kept += usize::from((key < cut) | tie);
        }
        chosen.truncate(kept);
    }
}
