//! Which cells of a row are like their neighbours, 64 at a time.

use super::Cell;
use fearless_simd::Simd;

/// A row and the one above it. In each mask, bit `i` is about column `c = 64 × index + i`. It means
/// something only if one of the two cells is a member.
pub trait Likeness: Copy {
    /// The cell at `c` is like the one at `c + 1`.
    fn along(self, index: usize) -> u64;
    /// The cell at `c` is like the one above it.
    fn up(self, index: usize) -> u64;
    /// The cell at `c + 1` is like the one above `c`.
    fn up_left(self, index: usize) -> u64;
    /// The cell at `c` is like the one above `c + 1`.
    fn up_right(self, index: usize) -> u64;
}

/// Where any two members are alike, their bits say it all. Each row ends with a spare word of 0.
#[derive(Clone, Copy)]
pub struct Members<'a> {
    pub own: &'a [u64],
    pub above: &'a [u64],
}

#[inline(always)]
fn next(row: &[u64], index: usize) -> u64 {
    row[index] >> 1 | row[index + 1] << 63
}

impl Likeness for Members<'_> {
    #[inline(always)]
    fn along(self, index: usize) -> u64 {
        self.own[index] & next(self.own, index)
    }

    #[inline(always)]
    fn up(self, index: usize) -> u64 {
        self.own[index] & self.above[index]
    }

    #[inline(always)]
    fn up_left(self, index: usize) -> u64 {
        next(self.own, index) & self.above[index]
    }

    #[inline(always)]
    fn up_right(self, index: usize) -> u64 {
        self.own[index] & next(self.above, index)
    }
}

/// Otherwise the cells are compared. The first row has an empty one above it.
#[derive(Clone, Copy)]
pub struct Values<'a, S, T> {
    pub simd: S,
    pub own: &'a [T],
    pub above: &'a [T],
}

impl<S: Simd, T: Cell> Values<'_, S, T> {
    #[inline(always)]
    fn agree(self, a: &[T], b: &[T], index: usize) -> u64 {
        let (a, b) =
            (a.get(64 * index..).unwrap_or_default(), b.get(64 * index..).unwrap_or_default());
        let both = a.len().min(b.len());
        T::equal(self.simd, a, b) & if both < 64 { (1 << both) - 1 } else { !0 }
    }
}

impl<S: Simd, T: Cell> Likeness for Values<'_, S, T> {
    #[inline(always)]
    fn along(self, index: usize) -> u64 {
        self.agree(self.own, &self.own[1..], index)
    }

    #[inline(always)]
    fn up(self, index: usize) -> u64 {
        self.agree(self.own, self.above, index)
    }

    #[inline(always)]
    fn up_left(self, index: usize) -> u64 {
        self.agree(&self.own[1..], self.above, index)
    }

    #[inline(always)]
    fn up_right(self, index: usize) -> u64 {
        self.agree(self.own, &self.above[1..], index)
    }
}
