//! A row of runs as bit masks.

/// 64 cells of a row.
#[derive(Clone, Copy, Debug, Default)]
pub struct Word {
    pub starts: u64,
    pub members: u64,
    /// The members that are like the cell above.
    pub like_above: u64,
    /// The runs that start before this word.
    pub runs_before: u32,
}

impl Word {
    /// The number of runs that start at or before `bit`.
    #[inline(always)]
    pub fn runs_to(&self, bit: u32) -> u32 {
        self.runs_before + (self.starts << (63 - bit)).count_ones()
    }

    /// The last cell of each run, given the next word of the row.
    #[inline(always)]
    pub fn ends(&self, next: Option<&Word>) -> u64 {
        let continuing = |word: &Word| word.members & !word.starts;
        self.members & !(continuing(self) >> 1 | next.map_or(0, continuing) << 63)
    }
}

/// Its members.
impl From<Word> for u64 {
    #[inline(always)]
    fn from(word: Word) -> u64 {
        word.members
    }
}

#[inline(always)]
pub fn set_bits(mut mask: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then_some(mask.trailing_zeros() % 64);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}
