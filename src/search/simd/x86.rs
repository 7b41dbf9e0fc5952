//! The AVX2 and AVX-512 back ends.
//!
//! Every `unsafe` block here is sound for the same two reasons. The vector types are private and
//! are only handed out by `run_avx2` and `run_avx512`, whose callers have detected the features
//! that the intrinsics need. And each `transmute` is between plain integers of the same size.

use super::{BYTE_SHIFT, Kernel, LANES, Matrix, Quads, Row, Vector};
use std::arch::x86_64::*;
use std::mem::transmute;

pub fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

pub fn has_avx512() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vbmi")
        && is_x86_feature_detected!("avx512vbmi2")
        && is_x86_feature_detected!("avx512vnni")
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn run_avx2<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2>()
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
#[target_feature(enable = "avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512vnni")]
pub fn run_avx512<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512>()
}

#[derive(Clone, Copy)]
struct Avx2([__m256i; 2]);

macro_rules! on_halves {
    ($intrinsic:expr, $a:expr, $b:expr) => {{
        let (a, b) = ($a.0, $b.0);
        Avx2(unsafe { [$intrinsic(a[0], b[0]), $intrinsic(a[1], b[1])] })
    }};
}

impl Avx2 {
    #[inline(always)]
    fn from_bytes(bytes: &[u8; 64]) -> Avx2 {
        Avx2(unsafe { transmute::<[u8; 64], [__m256i; 2]>(*bytes) })
    }
    /// Sets the bytes of `old` whose bits are set in `mask`.
    #[inline(always)]
    fn fill_half(old: __m256i, mask: u32, byte: u8) -> __m256i {
        const EACH: i64 = 0x0101_0101_0101_0101;
        unsafe {
            let byte_of_mask = _mm256_setr_epi64x(0, EACH, 2 * EACH, 3 * EACH);
            let bit = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
            let spread = _mm256_shuffle_epi8(_mm256_set1_epi32(mask as i32), byte_of_mask);
            let chosen = _mm256_cmpeq_epi8(_mm256_and_si256(spread, bit), bit);
            _mm256_blendv_epi8(old, _mm256_set1_epi8(byte as i8), chosen)
        }
    }
}

impl Vector for Avx2 {
    #[inline(always)]
    fn load(row: &Row) -> Avx2 {
        Avx2(unsafe { transmute::<Row, [__m256i; 2]>(*row) })
    }
    #[inline(always)]
    fn store(self) -> Row {
        unsafe { transmute(self.0) }
    }
    #[inline(always)]
    fn splat(lane: i16) -> Avx2 {
        Avx2([unsafe { _mm256_set1_epi16(lane) }; 2])
    }
    #[inline(always)]
    fn add(self, other: Avx2) -> Avx2 {
        on_halves!(_mm256_add_epi16, self, other)
    }
    #[inline(always)]
    fn sub(self, other: Avx2) -> Avx2 {
        on_halves!(_mm256_sub_epi16, self, other)
    }
    #[inline(always)]
    fn add_saturating(self, other: Avx2) -> Avx2 {
        on_halves!(_mm256_adds_epi16, self, other)
    }
    #[inline(always)]
    fn max(self, other: Avx2) -> Avx2 {
        on_halves!(_mm256_max_epi16, self, other)
    }
    #[inline(always)]
    fn shift_lanes(self, first: i16) -> Avx2 {
        // A shift of bytes stays within 128 bits, so each 128 are first paired with those under them.
        let lower = on_halves!(_mm256_permute2x128_si256::<0x20>, Avx2::splat(first), self);
        on_halves!(_mm256_alignr_epi8::<14>, self, lower)
    }
    #[inline(always)]
    fn clamp(self, low: Avx2, high: Avx2) -> Avx2 {
        on_halves!(_mm256_min_epi16, on_halves!(_mm256_max_epi16, self, low), high)
    }
    #[inline(always)]
    fn mul_fraction(self, other: Avx2) -> Avx2 {
        on_halves!(_mm256_mulhrs_epi16, self, other)
    }
    #[inline(always)]
    fn to_bytes(self) -> [u8; LANES] {
        let [low, high] = self.mul_fraction(Avx2::splat(1 << (15 - BYTE_SHIFT))).0;
        unsafe {
            let bytes = _mm256_max_epi8(_mm256_packs_epi16(low, high), _mm256_setzero_si256());
            transmute(_mm256_permute4x64_epi64::<0b11_01_10_00>(bytes))
        }
    }
    #[inline(always)]
    fn products(matrix: &Matrix, inputs: [&[u8; LANES]; 2]) -> [Avx2; 2] {
        let mut sums = [[Avx2::splat(0); 2]; 2];
        for (quad, halves) in matrix.quads.iter().enumerate() {
            for (sums, inputs) in sums.iter_mut().zip(inputs) {
                let inputs = Avx2(
                    [unsafe { _mm256_set1_epi32(i32::from_ne_bytes(inputs.as_chunks().0[quad])) };
                        2],
                );
                for (sum, &quads) in sums.iter_mut().zip(halves) {
                    let weights = Avx2(unsafe { transmute::<Quads, [__m256i; 2]>(quads) });
                    *sum = sum.add(on_halves!(_mm256_maddubs_epi16, inputs, weights));
                }
            }
        }
        let mut products = [Avx2::splat(0); 2];
        for (product, [low, high]) in products.iter_mut().zip(sums) {
            let low = on_halves!(_mm256_madd_epi16, low, Avx2::splat(1));
            *product = on_halves!(
                _mm256_packs_epi32,
                low,
                on_halves!(_mm256_madd_epi16, high, Avx2::splat(1))
            );
        }
        products
    }
    #[inline(always)]
    fn dot(vectors: [Avx2; 3], rows: &[Row; 3]) -> i32 {
        let mut sums = Avx2::splat(0);
        for (vector, row) in vectors.into_iter().zip(rows) {
            sums = on_halves!(
                _mm256_add_epi32,
                sums,
                on_halves!(_mm256_madd_epi16, vector, Avx2::load(row))
            );
        }
        unsafe { transmute::<Avx2, [i32; 16]>(sums) }.into_iter().fold(0, i32::wrapping_add)
    }
    #[inline(always)]
    fn find(bytes: &[u8; 64], byte: u8) -> u64 {
        let wanted = Avx2([unsafe { _mm256_set1_epi8(byte as i8) }; 2]);
        let [low, high] = on_halves!(_mm256_cmpeq_epi8, Avx2::from_bytes(bytes), wanted).0;
        unsafe {
            _mm256_movemask_epi8(low) as u32 as u64 | (_mm256_movemask_epi8(high) as u64) << 32
        }
    }
    #[inline(always)]
    fn fill(bytes: &mut [u8; 64], mask: u64, byte: u8) {
        let [low, high] = Avx2::from_bytes(bytes).0;
        let low = Avx2::fill_half(low, mask as u32, byte);
        *bytes = unsafe {
            transmute::<[__m256i; 2], [u8; 64]>([
                low,
                Avx2::fill_half(high, (mask >> 32) as u32, byte),
            ])
        };
    }
    #[inline(always)]
    fn look_up<const N: usize>(table: &[u8; N], indices: &[u8; 32]) -> [u8; 32] {
        unsafe {
            // A shuffle reads 16 entries, and a blend chooses by the top bit of each byte.
            let (indices, mut found) =
                (transmute::<[u8; 32], __m256i>(*indices), [_mm256_setzero_si256(); 4]);
            for (found, &entries) in found.iter_mut().zip(table.as_chunks().0) {
                let entries = _mm256_broadcastsi128_si256(transmute::<[u8; 16], __m128i>(entries));
                *found = _mm256_shuffle_epi8(entries, indices);
            }
            let (bit4, bit5) = (_mm256_slli_epi16::<3>(indices), _mm256_slli_epi16::<2>(indices));
            let (low, high) = (
                _mm256_blendv_epi8(found[0], found[1], bit4),
                _mm256_blendv_epi8(found[2], found[3], bit4),
            );
            transmute(if N == 32 { low } else { _mm256_blendv_epi8(low, high, bit5) })
        }
    }
    #[inline(always)]
    fn unite(sets: &mut [u16; 16], members: u16) {
        unsafe {
            let old = transmute::<[u16; 16], __m256i>(*sets);
            let common = _mm256_and_si256(old, _mm256_set1_epi16(members as i16));
            let apart = _mm256_cmpeq_epi16(common, _mm256_setzero_si256());
            let union = !_pext_u32(_mm256_movemask_epi8(apart) as u32, 0x5555_5555);
            let new = _mm256_blendv_epi8(_mm256_set1_epi16(union as i16), old, apart);
            *sets = transmute::<__m256i, [u16; 16]>(new);
        }
    }
}

#[derive(Clone, Copy)]
struct Avx512(__m512i);

#[inline(always)]
fn from_bytes(bytes: &[u8; 64]) -> __m512i {
    unsafe { transmute(*bytes) }
}

#[inline(always)]
fn to_bytes(vector: __m512i) -> [u8; 64] {
    unsafe { transmute(vector) }
}

const RISING: [u8; 64] = {
    let mut bytes = [0; 64];
    let mut i = 0;
    while i < 64 {
        bytes[i] = i as u8;
        i += 1;
    }
    bytes
};

impl Vector for Avx512 {
    #[inline(always)]
    fn load(row: &Row) -> Avx512 {
        Avx512(unsafe { transmute::<Row, __m512i>(*row) })
    }
    #[inline(always)]
    fn store(self) -> Row {
        unsafe { transmute(self.0) }
    }
    #[inline(always)]
    fn splat(lane: i16) -> Avx512 {
        Avx512(unsafe { _mm512_set1_epi16(lane) })
    }
    #[inline(always)]
    fn add(self, other: Avx512) -> Avx512 {
        Avx512(unsafe { _mm512_add_epi16(self.0, other.0) })
    }
    #[inline(always)]
    fn sub(self, other: Avx512) -> Avx512 {
        Avx512(unsafe { _mm512_sub_epi16(self.0, other.0) })
    }
    #[inline(always)]
    fn add_saturating(self, other: Avx512) -> Avx512 {
        Avx512(unsafe { _mm512_adds_epi16(self.0, other.0) })
    }
    #[inline(always)]
    fn max(self, other: Avx512) -> Avx512 {
        Avx512(unsafe { _mm512_max_epi16(self.0, other.0) })
    }
    #[inline(always)]
    fn shift_lanes(self, first: i16) -> Avx512 {
        let lower = Avx512::load(&Row(super::from_fn(|lane| lane as i16 - 1)));
        Avx512(unsafe {
            _mm512_mask_permutexvar_epi16(Avx512::splat(first).0, !0x1_0001, lower.0, self.0)
        })
    }
    #[inline(always)]
    fn clamp(self, low: Avx512, high: Avx512) -> Avx512 {
        Avx512(unsafe { _mm512_min_epi16(_mm512_max_epi16(self.0, low.0), high.0) })
    }
    #[inline(always)]
    fn mul_fraction(self, other: Avx512) -> Avx512 {
        Avx512(unsafe { _mm512_mulhrs_epi16(self.0, other.0) })
    }
    #[inline(always)]
    fn to_bytes(self) -> [u8; LANES] {
        let scaled = self.mul_fraction(Avx512::splat(1 << (15 - BYTE_SHIFT)));
        unsafe {
            transmute(_mm256_max_epi8(_mm512_cvtsepi16_epi8(scaled.0), _mm256_setzero_si256()))
        }
    }
    #[inline(always)]
    fn products(matrix: &Matrix, inputs: [&[u8; LANES]; 2]) -> [Avx512; 2] {
        unsafe {
            let mut sums = [[_mm512_setzero_si512(); 2]; 2];
            for (quad, halves) in matrix.quads.iter().enumerate() {
                for (sums, inputs) in sums.iter_mut().zip(inputs) {
                    let inputs = _mm512_set1_epi32(i32::from_ne_bytes(inputs.as_chunks().0[quad]));
                    for (sum, &quads) in sums.iter_mut().zip(halves) {
                        *sum =
                            _mm512_dpbusd_epi32(*sum, inputs, transmute::<Quads, __m512i>(quads));
                    }
                }
            }
            let [[a, b], [c, d]] = sums;
            [Avx512(_mm512_packs_epi32(a, b)), Avx512(_mm512_packs_epi32(c, d))]
        }
    }
    #[inline(always)]
    fn dot(vectors: [Avx512; 3], rows: &[Row; 3]) -> i32 {
        unsafe {
            let mut sums = _mm512_setzero_si512();
            for (vector, row) in vectors.into_iter().zip(rows) {
                sums = _mm512_dpwssd_epi32(sums, vector.0, Avx512::load(row).0);
            }
            _mm512_reduce_add_epi32(sums)
        }
    }
    #[inline(always)]
    fn find(bytes: &[u8; 64], byte: u8) -> u64 {
        unsafe { _mm512_cmpeq_epi8_mask(from_bytes(bytes), _mm512_set1_epi8(byte as i8)) }
    }
    #[inline(always)]
    fn fill(bytes: &mut [u8; 64], mask: u64, byte: u8) {
        *bytes = to_bytes(unsafe { _mm512_mask_set1_epi8(from_bytes(bytes), mask, byte as i8) });
    }
    #[inline(always)]
    fn positions(mask: u64, offset: u8, list: &mut [u8; 64]) {
        *list = to_bytes(unsafe {
            let all = _mm512_add_epi8(from_bytes(&RISING), _mm512_set1_epi8(offset as i8));
            _mm512_mask_compress_epi8(all, mask, all)
        });
    }
    #[inline(always)]
    fn look_up<const N: usize>(table: &[u8; N], indices: &[u8; 32]) -> [u8; 32] {
        let halves = table.as_chunks().0;
        unsafe {
            let [low, high, indices] =
                transmute::<[[u8; 32]; 3], [__m256i; 3]>([halves[0], halves[N / 64], *indices]);
            transmute(_mm256_permutex2var_epi8(low, indices, high))
        }
    }
    #[inline(always)]
    fn unite(sets: &mut [u16; 16], members: u16) {
        unsafe {
            let old = transmute::<[u16; 16], __m256i>(*sets);
            let union = _mm256_test_epi16_mask(old, _mm256_set1_epi16(members as i16));
            *sets =
                transmute::<__m256i, [u16; 16]>(_mm256_mask_set1_epi16(old, union, union as i16));
        }
    }
}
