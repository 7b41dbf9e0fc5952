//! The types that a grid of groups may hold.

use crate::{Cells, cpu};
use fearless_simd::{prelude::*, u8x64};
use std::borrow::Cow;
use std::iter::zip;

/// The value of a cell: `u8`, `u16`, `u32` or `u64`.
pub trait Cell: Lanes + Width + Into<u64> {}

pub trait Width: Sized + Clone {
    fn low_bits(bits: u64) -> Self;
    fn wrap(cells: Cow<'_, [Self]>) -> Cells<'_>;
}

macro_rules! impl_width {
    ($($type:ty: $variant:ident),*) => {$(
        impl Width for $type {
            #[inline(always)]
            fn low_bits(bits: u64) -> Self {
                bits as $type
            }
            fn wrap(cells: Cow<'_, [Self]>) -> Cells<'_> {
                Cells::$variant(cells)
            }
        }
    )*};
}
impl_width!(u8: U8, u16: U16, u32: U32, u64: U64);

pub trait Lanes: bytemuck::Pod + Ord + Default + Send + Sync + From<bool> {
    /// Bit `i` is set where `a[i] == b[i]`. Bits past the end of either mean nothing.
    #[inline(always)]
    fn equal<S: Simd>(simd: S, a: &[Self], b: &[Self]) -> u64 {
        let same = match (a.first_chunk::<64>(), b.first_chunk::<64>()) {
            // A length that the compiler knows becomes a few vector comparisons.
            (Some(a), Some(b)) => compare(a, b),
            _ => compare(a, b),
        };
        cpu::load(simd, &same).simd_eq(u8x64::splat(simd, 1)).to_bitmask()
    }

    /// Writes 1 for each set bit of `words`, and 0 for each clear one.
    #[inline(always)]
    fn unpack<S: Simd>(_simd: S, words: &[u64], cells: &mut [Self]) {
        for (word, cells) in zip(words, cells.chunks_mut(64)) {
            for (bit, cell) in cells.iter_mut().enumerate() {
                *cell = Self::from(word >> bit & 1 == 1);
            }
        }
    }
}

#[inline(always)]
fn compare<T: Eq>(a: &[T], b: &[T]) -> [u8; 64] {
    let mut same = [0; 64];
    for i in 0..a.len().min(b.len()).min(64) {
        same[i] = u8::from(a[i] == b[i]);
    }
    same
}

impl Lanes for u8 {
    #[inline(always)]
    fn equal<S: Simd>(simd: S, a: &[u8], b: &[u8]) -> u64 {
        cpu::load(simd, a).simd_eq(cpu::load(simd, b)).to_bitmask()
    }

    #[inline(always)]
    fn unpack<S: Simd>(simd: S, words: &[u64], cells: &mut [u8]) {
        cpu::unpack(simd, words, [0, 1], cells);
    }
}

impl Lanes for u16 {}
impl Lanes for u32 {}
impl Lanes for u64 {}
impl<T: Lanes + Width + Into<u64>> Cell for T {}
