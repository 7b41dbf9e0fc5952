//! A beam's random preference for which colour lies under the other, and which over it.
//!
//! The network misjudges some shapes, and would never let a beam try them.

use super::border::Border;
use crate::search::maths::Random;
use crate::search::network::POINT;

/// The value of each row by which the largest `o` group passes the largest `x` group.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bias {
    downward: i32,
    upward: i32,
    /// It ends before this column.
    pub end: usize,
}

impl Bias {
    /// Up to `points` a row, either way.
    pub fn random(random: &mut Random, points: f32, end: usize) -> Bias {
        let most = (points * POINT as f32) as i32;
        let mut bias = || random.below(2 * most as usize + 1) as i32 - most;
        Bias { downward: bias(), upward: bias(), end }
    }

    /// A full `points` a row, which steers a beam to one of the four shapes unless it has to backtrack.
    pub fn for_a_shape(random: &mut Random, points: f32) -> Bias {
        let most = (points * POINT as f32) as i32;
        let mut bias = || [-most, most][random.below(2)];
        Bias { downward: bias(), upward: bias(), end: usize::MAX }
    }

    /// `largest` holds the rows of the largest groups.
    #[inline(always)]
    pub fn value(&self, border: &Border, largest: u64) -> i32 {
        const MOST_ROWS: i32 = 6;
        let [o, x] = border.cells.map(|cells| cells & largest);
        if o == 0 || x == 0 {
            return 0;
        }
        let lead = |o: u32, x: u32| (x as i32 - o as i32).clamp(-MOST_ROWS, MOST_ROWS);
        self.downward * lead(o.trailing_zeros(), x.trailing_zeros())
            + self.upward * lead(o.leading_zeros(), x.leading_zeros())
    }
}
