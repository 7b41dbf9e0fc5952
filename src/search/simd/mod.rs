//! One 512-bit vector type for each kind of CPU, and the choice between them.
//!
//! The search is written once over [`Vector`]. Every operation is exact integer arithmetic, so
//! all back ends give the same answers.

#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

#[cfg(target_arch = "x86_64")]
mod x86;

/// The number of 16-bit lanes in a vector.
pub const LANES: usize = 32;

/// A vector's worth of 16-bit lanes in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub struct Row(pub [i16; LANES]);

/// [`Vector::to_bytes`] drops this many bits.
pub const BYTE_SHIFT: i32 = 4;

/// A square matrix of 8-bit weights, with a scale for each output.
pub struct Matrix {
    /// For each four inputs, their weights in 32 outputs. x86 packs two vectors of sums into one
    /// by taking four from each in turn, and the outputs are ordered to undo that.
    quads: [[Quads; 2]; LANES / 4],
    scales: Row,
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Quads([[i8; 4]; 16]);

impl Matrix {
    /// AVX2 adds up the first two inputs of every four in 16 bits, and likewise the other two. So
    /// in each such half, an output's positive weights sum to at most this, as do its negative ones.
    pub const MOST_SUM: i32 = i16::MAX as i32 / 127;

    /// `weights` has a row for each input. A scale is a fraction of 2^15.
    pub fn new(weights: &[[i8; LANES]; LANES], scales: Row) -> Matrix {
        let mut quads = [[Quads::default(); 2]; LANES / 4];
        for (quads, rows) in quads.iter_mut().zip(weights.as_chunks::<4>().0) {
            for output in 0..LANES {
                quads[output / 4 % 2].0[output / 8 * 4 + output % 4] = from_fn(|i| rows[i][output]);
            }
        }
        Matrix { quads, scales }
    }

    /// The inputs are at most 127. Two sets of them share the loads of the weights.
    #[inline(always)]
    pub fn times<V: Vector>(&self, inputs: [&[u8; LANES]; 2]) -> [V; 2] {
        let ([a, b], scales) = (V::products(self, inputs), V::load(&self.scales));
        [a.mul_fraction(scales), b.mul_fraction(scales)]
    }
}

/// 32 lanes of 16 bits. Additions wrap.
pub trait Vector: Copy {
    fn load(row: &Row) -> Self;
    fn store(self) -> Row;
    fn splat(lane: i16) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn add_saturating(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn clamp(self, low: Self, high: Self) -> Self;
    /// In each half of the vector, each lane moves to the next higher one, and the lowest becomes `first`.
    fn shift_lanes(self, first: i16) -> Self;
    /// Each product over 2^15, rounded. No lane of `other` is -2^15.
    fn mul_fraction(self, other: Self) -> Self;
    /// Each lane over 2^`BYTE_SHIFT`, rounded, and clamped between 0 and 127.
    fn to_bytes(self) -> [u8; LANES];
    /// For each output of a matrix, the saturated sum of the inputs times its weights.
    fn products(matrix: &Matrix, inputs: [&[u8; LANES]; 2]) -> [Self; 2];
    /// The wrapping sum of all the products of lanes.
    fn dot(vectors: [Self; 3], rows: &[Row; 3]) -> i32;
    /// Bit `i` is set where `bytes[i] == byte`.
    fn find(bytes: &[u8; 64], byte: u8) -> u64;
    /// Sets `bytes[i]` for each bit `i` of `mask`.
    fn fill(bytes: &mut [u8; 64], mask: u64, byte: u8);
    /// `table[indices[i]]`, in a table of 32 or 64 entries. Any other index gives any value.
    fn look_up<const N: usize>(table: &[u8; N], indices: &[u8; 32]) -> [u8; 32];
    /// Writes `offset` plus the position of each set bit, in rising order, and then anything.
    #[inline(always)]
    fn positions(mask: u64, offset: u8, list: &mut [u8; 64]) {
        const EACH: u64 = 0x0101_0101_0101_0101;
        /// The same for each value of one byte of the mask, and its number of set bits.
        static OF_BYTE: ([u64; 256], [u8; 256]) = {
            let (mut lists, mut counts, mut byte) = ([0; 256], [0; 256], 1);
            while byte < 256 {
                lists[byte] = lists[byte & (byte - 1)] << 8 | byte.trailing_zeros() as u64;
                (counts[byte], byte) = (byte.count_ones() as u8, byte + 1);
            }
            (lists, counts)
        };
        let mut count = 0;
        for (index, byte) in mask.to_le_bytes().into_iter().enumerate() {
            let first = EACH.wrapping_mul(u64::from(offset) + 8 * index as u64);
            let positions = first.wrapping_add(OF_BYTE.0[usize::from(byte)]);
            list[count.min(56)..][..8].copy_from_slice(&positions.to_le_bytes());
            count += usize::from(OF_BYTE.1[usize::from(byte)]);
        }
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
    #[cfg(target_arch = "aarch64")]
    Neon,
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
            #[cfg(target_arch = "aarch64")]
            neon::has_dot_product().then_some(Level::Neon),
            #[cfg(target_arch = "x86_64")]
            x86::has_avx2().then_some(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::has_avx512().then_some(Level::Avx512),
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
            Level::Avx2 => unsafe { x86::run_avx2(kernel) },
            // SAFETY: likewise.
            #[cfg(target_arch = "aarch64")]
            Level::Neon => unsafe { neon::run(kernel) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::run_avx512(kernel) },
        }
    }
}
