//! One 512-bit vector type for each kind of CPU, and the choice between them.
//!
//! The search is written once over [`Vector`]. Every operation is exact integer arithmetic, so
//! all back ends give the same answers.

#[cfg(target_arch = "x86_64")]
mod x86;

/// The number of 16-bit lanes in a vector.
pub const LANES: usize = 32;

/// A vector's worth of 16-bit lanes in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub struct Row(pub [i16; LANES]);

/// 32 lanes of 16 bits. Additions wrap.
pub trait Vector: Copy {
    fn load(row: &Row) -> Self;
    fn store(self) -> Row;
    fn splat(lane: i16) -> Self;
    /// Fills the even lanes with `pair[0]` and the odd ones with `pair[1]`.
    fn splat_pair(pair: [i16; 2]) -> Self;
    fn add(self, other: Self) -> Self;
    fn add_saturating(self, other: Self) -> Self;
    fn clamp(self, low: Self, high: Self) -> Self;
    /// Each product over 2^15, rounded.
    fn mul_fraction(self, other: Self) -> Self;
    /// Two sets of 16 sums, over 2^11 and saturated, taken four at a time from each in turn.
    fn narrow(self, other: Self) -> Self;
    /// Adds the products of each pair of lanes of `a` and `b` to `self`, seen as 16 sums.
    fn add_products(self, a: Self, b: Self) -> Self;
    /// The 16 sums of 32 bits that [`Vector::add_products`] builds.
    #[inline(always)]
    fn sums(self) -> [i32; LANES / 2] {
        // SAFETY: both types are 64 bytes of plain integers.
        unsafe { std::mem::transmute(self.store()) }
    }
    /// Bit `i` is set where `bytes[i] == byte`.
    fn find(bytes: &[u8; 64], byte: u8) -> u64;
    /// Sets `bytes[i]` for each bit `i` of `mask`.
    #[inline(always)]
    fn fill(bytes: &mut [u8; 64], mask: u64, byte: u8) {
        set_bits(mask).for_each(|i| bytes[i] = byte);
    }
    /// The positions of the set bits in rising order, then zeros.
    #[inline(always)]
    fn positions(mask: u64) -> [u8; 64] {
        let mut positions = [0; 64];
        set_bits(mask).enumerate().for_each(|(i, bit)| positions[i % 64] = bit as u8);
        positions
    }
    /// `table[indices[i] % 64]` for at least the first `count` indices.
    #[inline(always)]
    fn look_up(table: &[u8; 64], indices: &[u8; 64], _count: usize) -> [u8; 64] {
        from_fn(|i| table[usize::from(indices[i] % 64)])
    }
    /// Moves the bytes `BY` places up, or down if negative, and fills with `fill`.
    #[inline(always)]
    fn slide<const BY: i8>(bytes: &[u8; 64], fill: u8) -> [u8; 64] {
        let mut padded = [fill; 128];
        padded[32..96].copy_from_slice(bytes);
        from_fn(|i| padded[(32 - BY) as usize + i])
    }
    /// A union in a partition of 16 members, where `sets[i]` is the set that holds member `i`.
    #[inline(always)]
    fn unite(sets: &mut [u16; 16], members: u16) {
        let union = sets.iter().fold(0, |all, &set| all | if set & members != 0 { set } else { 0 });
        *sets = from_fn(|i| if sets[i] & members != 0 { union } else { sets[i] });
    }
    /// The members of such a partition that are the lowest of their sets.
    #[inline(always)]
    fn lowest_members(sets: &[u16; 16]) -> u16 {
        sets.iter().fold(0, |all, set| all | set & set.wrapping_neg())
    }
}

/// `std::array::from_fn`, but certain to be inlined, and so compiled for the caller's back end.
#[inline(always)]
pub fn from_fn<T: Copy + Default, const N: usize>(element: impl Fn(usize) -> T) -> [T; N] {
    let mut array = [T::default(); N];
    for (i, slot) in array.iter_mut().enumerate() {
        *slot = element(i);
    }
    array
}

/// The positions of the set bits of `mask`, lowest first.
#[inline(always)]
pub fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then_some(mask.trailing_zeros() as usize % 64);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// Work to compile once for each back end. Mark `run` and all it calls `#[inline(always)]`.
pub trait Kernel {
    type Output;
    fn run<V: Vector>(self) -> Self::Output;
}

/// An instruction set that this CPU is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Backend(Level);

#[derive(Clone, Copy, Debug)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Backend {
    /// Every back end that this CPU can run, slowest first.
    pub fn available() -> Vec<Backend> {
        let levels = [
            Some(Level::Portable),
            #[cfg(target_arch = "x86_64")]
            crate::search::simd::x86::has_avx2().then_some(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            crate::search::simd::x86::has_avx512().then_some(Level::Avx512),
        ];
        levels.into_iter().flatten().map(Backend).collect()
    }

    pub fn fastest() -> Backend {
        Backend::available().pop().unwrap_or(Backend(Level::Portable))
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Level::Portable => kernel.run::<Row>(),
            // SAFETY: only `available` makes this level, after it has detected the features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { crate::search::simd::x86::run_avx2(kernel) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { crate::search::simd::x86::run_avx512(kernel) },
        }
    }
}

/// The portable back end: plain loops, which the compiler vectorises where it can.
impl Vector for Row {
    #[inline(always)]
    fn load(row: &Row) -> Row {
        *row
    }
    #[inline(always)]
    fn store(self) -> Row {
        self
    }
    #[inline(always)]
    fn splat(lane: i16) -> Row {
        Row([lane; LANES])
    }
    #[inline(always)]
    fn splat_pair(pair: [i16; 2]) -> Row {
        Row(from_fn(|i| pair[i % 2]))
    }
    #[inline(always)]
    fn add(self, other: Row) -> Row {
        Row(from_fn(|i| self.0[i].wrapping_add(other.0[i])))
    }
    #[inline(always)]
    fn add_saturating(self, other: Row) -> Row {
        Row(from_fn(|i| self.0[i].saturating_add(other.0[i])))
    }
    #[inline(always)]
    fn clamp(self, low: Row, high: Row) -> Row {
        Row(from_fn(|i| self.0[i].max(low.0[i]).min(high.0[i])))
    }
    #[inline(always)]
    fn mul_fraction(self, other: Row) -> Row {
        Row(from_fn(|i| ((i32::from(self.0[i]) * i32::from(other.0[i]) + (1 << 14)) >> 15) as i16))
    }
    #[inline(always)]
    fn narrow(self, other: Row) -> Row {
        let sums = [self.sums(), other.sums()];
        Row(from_fn(|i| (sums[i / 4 % 2][i / 8 * 4 + i % 4] >> 11).clamp(-32768, 32767) as i16))
    }
    #[inline(always)]
    fn add_products(self, a: Row, b: Row) -> Row {
        let product = |i: usize| i32::from(a.0[i]) * i32::from(b.0[i]);
        let sums = self.sums();
        let sums: [i32; LANES / 2] =
            from_fn(|i| sums[i].wrapping_add(product(2 * i)).wrapping_add(product(2 * i + 1)));
        // SAFETY: both types are 64 bytes of plain integers.
        unsafe { std::mem::transmute(sums) }
    }
    #[inline(always)]
    fn find(bytes: &[u8; 64], byte: u8) -> u64 {
        bytes.iter().rev().fold(0, |mask, &b| mask << 1 | u64::from(b == byte))
    }
}
