//! Whether a group goes right round a torus.
//!
//! Cut open, a group falls into parts that touch across the seams. Each part is laid out in the copy
//! of the grid that its contacts lead to. A group wraps if a part is led to two different copies.

use super::Labelling;
use super::runs::Contact;
use crate::alloc;
use rustc_hash::FxHashMap;

/// The ways in which a group goes round a torus and meets itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Wraps {
    /// Across the first and last rows.
    pub vertical: bool,
    /// Across the first and last columns.
    pub horizontal: bool,
}

impl Wraps {
    /// `none`, `vertical`, `horizontal` or `both`.
    pub fn name(self) -> &'static str {
        ["none", "vertical", "horizontal", "both"]
            [usize::from(self.vertical) + 2 * usize::from(self.horizontal)]
    }
}

impl Labelling {
    /// How each group wraps. With bounded edges, none does.
    pub fn wraps(&self) -> Vec<Wraps> {
        let wraps = |[_, vertical, horizontal]: [bool; 3]| Wraps { vertical, horizontal };
        alloc::collect(self.wrapped_axes().into_iter().map(wraps))
    }

    /// Whether each group goes right round the layers, the rows and the columns.
    pub(super) fn wrapped_axes(&self) -> Vec<[bool; 3]> {
        let mut links = alloc::with_capacity(2 * self.seams.len());
        for &Contact { parts: [a, b], laps, .. } in &self.seams {
            links.extend([(a, b, laps), (b, a, laps.map(|lap| -lap))]);
        }
        links.sort_unstable();
        let mut wraps = alloc::collect((0..self.count + 1).map(|_| [false; 3]));
        let (mut copies, mut pending) = (FxHashMap::<u32, [i64; 3]>::default(), Vec::new());
        alloc::check(copies.try_reserve(links.len()));
        for &(first, ..) in &links {
            if !copies.contains_key(&first) {
                pending.push((first, [0; 3]));
            }
            while let Some((part, copy)) = pending.pop() {
                if let Some(known) = copies.get(&part) {
                    let wraps = &mut wraps[self.labels[part as usize] as usize];
                    let differs =
                        self.in_grid_order([0, 1, 2].map(|axis| known[axis] != copy[axis]));
                    *wraps = [0, 1, 2].map(|axis| wraps[axis] | differs[axis]);
                    continue;
                }
                copies.insert(part, copy);
                let own = links[links.partition_point(|link| link.0 < part)..].iter();
                for &(_, other, laps) in own.take_while(|link| link.0 == part) {
                    let copy = [0, 1, 2].map(|axis| copy[axis] + i64::from(laps[axis]));
                    alloc::push(&mut pending, (other, copy));
                }
            }
        }
        wraps.remove(0);
        wraps
    }
}
