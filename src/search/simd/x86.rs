//! The AVX2 and AVX-512 back ends.
//!
//! Every `unsafe` block here is sound for the same two reasons. The vector types are private and
//! are only handed out by `run_avx2` and `run_avx512`, whose callers have detected the features
//! that the intrinsics need. And each `transmute` is between plain integers of the same size.

use super::{Kernel, Row, Vector};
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
    ($intrinsic:ident, $a:expr, $b:expr) => {{
        let (a, b) = ($a.0, $b.0);
        Avx2(unsafe { [$intrinsic(a[0], b[0]), $intrinsic(a[1], b[1])] })
    }};
}

impl Avx2 {
    #[inline(always)]
    fn from_bytes(bytes: &[u8; 64]) -> Avx2 {
        Avx2(unsafe { transmute::<[u8; 64], [__m256i; 2]>(*bytes) })
    }
    #[inline(always)]
    fn to_bytes(self) -> [u8; 64] {
        unsafe { transmute(self.0) }
    }
    /// A 64-entry table lookup, as four of 16 entries.
    #[inline(always)]
    fn look_up_half(table: &[u8; 64], indices: __m256i) -> __m256i {
        unsafe {
            let low = _mm256_and_si256(indices, _mm256_set1_epi8(15));
            let [a, b, c, d] = transmute::<[u8; 64], [__m128i; 4]>(*table);
            let a = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(a), low);
            let b = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(b), low);
            let c = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(c), low);
            let d = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(d), low);
            let (bit4, bit5) = (_mm256_slli_epi16::<3>(indices), _mm256_slli_epi16::<2>(indices));
            _mm256_blendv_epi8(_mm256_blendv_epi8(a, b, bit4), _mm256_blendv_epi8(c, d, bit4), bit5)
        }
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
    fn splat_pair(pair: [i16; 2]) -> Avx2 {
        Avx2([unsafe { _mm256_set1_epi32(transmute::<[i16; 2], i32>(pair)) }; 2])
    }
    #[inline(always)]
    fn add(self, other: Avx2) -> Avx2 {
        on_halves!(_mm256_add_epi16, self, other)
    }
    #[inline(always)]
    fn add_saturating(self, other: Avx2) -> Avx2 {
        on_halves!(_mm256_adds_epi16, self, other)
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
    fn narrow(self, other: Avx2) -> Avx2 {
        let shift = Avx2([unsafe { _mm256_set1_epi32(11) }; 2]);
        let (a, b) = (
            on_halves!(_mm256_srav_epi32, self, shift),
            on_halves!(_mm256_srav_epi32, other, shift),
        );
        on_halves!(_mm256_packs_epi32, a, b)
    }
    #[inline(always)]
    fn add_products(self, a: Avx2, b: Avx2) -> Avx2 {
        on_halves!(_mm256_add_epi32, self, on_halves!(_mm256_madd_epi16, a, b))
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
        *bytes = Avx2([low, Avx2::fill_half(high, (mask >> 32) as u32, byte)]).to_bytes();
    }
    #[inline(always)]
    fn look_up(table: &[u8; 64], indices: &[u8; 64], count: usize) -> [u8; 64] {
        let [low, high] = Avx2::from_bytes(indices).0;
        let high = if count > 32 { Avx2::look_up_half(table, high) } else { high };
        Avx2([Avx2::look_up_half(table, low), high]).to_bytes()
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
    fn splat_pair(pair: [i16; 2]) -> Avx512 {
        Avx512(unsafe { _mm512_set1_epi32(transmute::<[i16; 2], i32>(pair)) })
    }
    #[inline(always)]
    fn add(self, other: Avx512) -> Avx512 {
        Avx512(unsafe { _mm512_add_epi16(self.0, other.0) })
    }
    #[inline(always)]
    fn add_saturating(self, other: Avx512) -> Avx512 {
        Avx512(unsafe { _mm512_adds_epi16(self.0, other.0) })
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
    fn narrow(self, other: Avx512) -> Avx512 {
        Avx512(unsafe {
            _mm512_packs_epi32(_mm512_srai_epi32::<11>(self.0), _mm512_srai_epi32::<11>(other.0))
        })
    }
    #[inline(always)]
    fn add_products(self, a: Avx512, b: Avx512) -> Avx512 {
        Avx512(unsafe { _mm512_dpwssd_epi32(self.0, a.0, b.0) })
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
    fn positions(mask: u64) -> [u8; 64] {
        to_bytes(unsafe { _mm512_maskz_compress_epi8(mask, from_bytes(&RISING)) })
    }
    #[inline(always)]
    fn look_up(table: &[u8; 64], indices: &[u8; 64], _count: usize) -> [u8; 64] {
        to_bytes(unsafe { _mm512_permutexvar_epi8(from_bytes(indices), from_bytes(table)) })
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
    #[inline(always)]
    fn slide<const BY: i8>(bytes: &[u8; 64], fill: u8) -> [u8; 64] {
        to_bytes(unsafe {
            // Indices that leave 0..64 have bit 6 set, which picks the second table.
            let indices = _mm512_sub_epi8(from_bytes(&RISING), _mm512_set1_epi8(BY));
            _mm512_permutex2var_epi8(from_bytes(bytes), indices, _mm512_set1_epi8(fill as i8))
        })
    }
}
