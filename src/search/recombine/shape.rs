//! The shape of a board in one column: which colour's large group has the bottom, and which the top.
//!
//! The best scores alone would fill the pool with near copies of the leading board. Another shape
//! may only be behind because fewer beams have worked on it, so it is kept alive.

use super::half::Half;
use crate::search::maths::ln;

/// A group counts as large from this size on, on either side of the column.
const LARGE: u32 = 20;

#[derive(Clone, Copy)]
pub struct Shape(u8);

impl Shape {
    /// `halves` reach from the two edges up to the column, and both include it.
    pub fn of(halves: &[Half; 2]) -> Shape {
        let mut large = [0u64; 2];
        for half in halves {
            for (large, side) in large.iter_mut().zip(&half.sides) {
                for (&rows, &size) in side.open_rows().iter().zip(&side.sizes) {
                    *large |= if size >= LARGE { rows } else { 0 };
                }
            }
        }
        let [o, x] = large;
        let (o_has_top, o_has_bottom) =
            (o.leading_zeros() < x.leading_zeros(), o.trailing_zeros() < x.trailing_zeros());
        Shape(2 * u8::from(o_has_top) + u8::from(o_has_bottom))
    }
}

/// The indices of these scores from the best down, once each has paid
/// `crowding × ln(1 + better ones of its shape)`.
pub fn ranked(scores: impl Iterator<Item = (u32, Shape)>, crowding: f32) -> Vec<usize> {
    const STEPS_A_POINT: f32 = 16.0;
    let mut order = Vec::from_iter(
        scores.enumerate().map(|(index, (score, shape))| (-(score as i32), index, shape.0)),
    );
    order.sort_unstable();
    let mut crowds = [0.0; 4];
    for (key, _, shape) in &mut order {
        let crowd = &mut crowds[usize::from(*shape)];
        *crowd += 1.0;
        *key = ((*key as f32 + crowding * ln(*crowd)) * STEPS_A_POINT) as i32;
    }
    order.sort_unstable();
    order.into_iter().map(|(_, index, _)| index).collect()
}
