//! The NEON back end, for CPUs with the dot product instructions.
//!
//! Every `unsafe` block here is sound for the same two reasons. The vector type is private and is
//! only handed out by `run`, whose caller has detected the features that the instructions need.
//! And each `transmute` is between plain integers of the same size.

use super::{BYTE_SHIFT, Kernel, LANES, Matrix, Quads, Row, Vector};
use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};
use std::mem::transmute;

pub fn has_dot_product() -> bool {
    // A mask's bits are matched to lanes in little-endian order.
    cfg!(target_endian = "little") && is_aarch64_feature_detected!("dotprod")
}

#[target_feature(enable = "neon,dotprod")]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Neon>()
}

#[derive(Clone, Copy)]
struct Neon([int16x8_t; 4]);

/// An array of four values, one for each register of a vector.
macro_rules! quarters {
    (|$i:ident| $value:expr) => {
        [
            {
                let $i = 0;
                $value
            },
            {
                let $i = 1;
                $value
            },
            {
                let $i = 2;
                $value
            },
            {
                let $i = 3;
                $value
            },
        ]
    };
}

/// Adds to each sum the products of its four weights and the inputs in `LANE`. The intrinsic for
/// this is not stable yet.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn add_dots<const LANE: i32>(
    sums: &mut [[[int32x4_t; 4]; 2]; 2],
    quads: &[Quads; 2],
    inputs: [int8x16_t; 2],
) {
    for (half, &quads) in quads.iter().enumerate() {
        for (quarter, weights) in
            unsafe { transmute::<Quads, [int8x16_t; 4]>(quads) }.into_iter().enumerate()
        {
            for (sums, inputs) in sums.iter_mut().zip(inputs) {
                unsafe {
                    asm!(
                        "sdot {0:v}.4s, {1:v}.16b, {2:v}.4b[{3}]",
                        inout(vreg) sums[half][quarter], in(vreg) weights, in(vreg) inputs, const LANE,
                        options(pure, nomem, nostack, preserves_flags),
                    );
                }
            }
        }
    }
}

#[inline(always)]
fn from_bytes(bytes: &[u8; 64]) -> [uint8x16_t; 4] {
    unsafe { transmute(*bytes) }
}

/// In each byte, the bit that stands for it in a mask.
#[inline(always)]
fn mask_bits() -> uint8x16_t {
    unsafe { vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201)) }
}

impl Vector for Neon {
    #[inline(always)]
    fn load(row: &Row) -> Neon {
        Neon(unsafe { transmute::<Row, [int16x8_t; 4]>(*row) })
    }
    #[inline(always)]
    fn store(self) -> Row {
        unsafe { transmute(self.0) }
    }
    #[inline(always)]
    fn splat(lane: i16) -> Neon {
        Neon([unsafe { vdupq_n_s16(lane) }; 4])
    }
    #[inline(always)]
    fn add(self, other: Neon) -> Neon {
        Neon(unsafe { quarters!(|i| vaddq_s16(self.0[i], other.0[i])) })
    }
    #[inline(always)]
    fn sub(self, other: Neon) -> Neon {
        Neon(unsafe { quarters!(|i| vsubq_s16(self.0[i], other.0[i])) })
    }
    #[inline(always)]
    fn add_saturating(self, other: Neon) -> Neon {
        Neon(unsafe { quarters!(|i| vqaddq_s16(self.0[i], other.0[i])) })
    }
    #[inline(always)]
    fn max(self, other: Neon) -> Neon {
        Neon(unsafe { quarters!(|i| vmaxq_s16(self.0[i], other.0[i])) })
    }
    #[inline(always)]
    fn shift_lanes(self, first: i16) -> Neon {
        let first = Neon::splat(first).0[0];
        let lower = [first, self.0[0], first, self.0[2]];
        Neon(unsafe { quarters!(|i| vextq_s16::<7>(lower[i], self.0[i])) })
    }
    #[inline(always)]
    fn clamp(self, low: Neon, high: Neon) -> Neon {
        Neon(unsafe { quarters!(|i| vminq_s16(vmaxq_s16(self.0[i], low.0[i]), high.0[i])) })
    }
    #[inline(always)]
    fn mul_fraction(self, other: Neon) -> Neon {
        Neon(unsafe { quarters!(|i| vqrdmulhq_s16(self.0[i], other.0[i])) })
    }
    #[inline(always)]
    fn to_bytes(self) -> [u8; LANES] {
        unsafe {
            let ([a, b, c, d], most) = (self.0, vdupq_n_u8(127));
            let low = vqrshrun_high_n_s16::<BYTE_SHIFT>(vqrshrun_n_s16::<BYTE_SHIFT>(a), b);
            let high = vqrshrun_high_n_s16::<BYTE_SHIFT>(vqrshrun_n_s16::<BYTE_SHIFT>(c), d);
            transmute([vminq_u8(low, most), vminq_u8(high, most)])
        }
    }
    #[inline(always)]
    fn products(matrix: &Matrix, inputs: [&[u8; LANES]; 2]) -> [Neon; 2] {
        unsafe {
            let mut sums = [[[vdupq_n_s32(0); 4]; 2]; 2];
            let [a, b, c, d] =
                transmute::<[[u8; LANES]; 2], [int8x16_t; 4]>([*inputs[0], *inputs[1]]);
            for (quads, inputs) in matrix.quads.as_chunks::<4>().0.iter().zip([[a, c], [b, d]]) {
                add_dots::<0>(&mut sums, &quads[0], inputs);
                add_dots::<1>(&mut sums, &quads[1], inputs);
                add_dots::<2>(&mut sums, &quads[2], inputs);
                add_dots::<3>(&mut sums, &quads[3], inputs);
            }
            let [[a, b], [c, d]] = sums;
            [
                Neon(quarters!(|i| vqmovn_high_s32(vqmovn_s32(a[i]), b[i]))),
                Neon(quarters!(|i| vqmovn_high_s32(vqmovn_s32(c[i]), d[i]))),
            ]
        }
    }
    #[inline(always)]
    fn dot(vectors: [Neon; 3], rows: &[Row; 3]) -> i32 {
        unsafe {
            let mut sums = vdupq_n_s32(0);
            for (vector, row) in vectors.into_iter().zip(rows) {
                for (a, b) in vector.0.into_iter().zip(Neon::load(row).0) {
                    sums = vmlal_high_s16(vmlal_s16(sums, vget_low_s16(a), vget_low_s16(b)), a, b);
                }
            }
            vaddvq_s32(sums)
        }
    }
    #[inline(always)]
    fn find(bytes: &[u8; 64], byte: u8) -> u64 {
        unsafe {
            let bytes = from_bytes(bytes);
            let [a, b, c, d] =
                quarters!(|i| vandq_u8(vceqq_u8(bytes[i], vdupq_n_u8(byte)), mask_bits()));
            let fours = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
            vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
        }
    }
    #[inline(always)]
    fn fill(bytes: &mut [u8; 64], mask: u64, byte: u8) {
        unsafe {
            let (old, mask) = (from_bytes(bytes), vreinterpretq_u8_u64(vdupq_n_u64(mask)));
            let new = quarters!(|i| {
                let byte_of_mask = vcombine_u8(vdup_n_u8(2 * i as u8), vdup_n_u8(2 * i as u8 + 1));
                vbslq_u8(
                    vtstq_u8(vqtbl1q_u8(mask, byte_of_mask), mask_bits()),
                    vdupq_n_u8(byte),
                    old[i],
                )
            });
            *bytes = transmute::<[uint8x16_t; 4], [u8; 64]>(new);
        }
    }
    #[inline(always)]
    fn look_up<const N: usize>(table: &[u8; N], indices: &[u8; 32]) -> [u8; 32] {
        unsafe {
            let [low, high] = transmute::<[u8; 32], [uint8x16_t; 2]>(*indices);
            let [a, b, c, d] =
                quarters!(|i| transmute::<[u8; 16], uint8x16_t>(table.as_chunks().0[i % (N / 16)]));
            transmute(match N {
                32 => [vqtbl2q_u8(uint8x16x2_t(a, b), low), vqtbl2q_u8(uint8x16x2_t(a, b), high)],
                _ => [
                    vqtbl4q_u8(uint8x16x4_t(a, b, c, d), low),
                    vqtbl4q_u8(uint8x16x4_t(a, b, c, d), high),
                ],
            })
        }
    }
}
