//! The unsigned integers that hold the bits of cells.

use crate::{alloc, cpu};
use fearless_simd::{mask8x64, prelude::*, u8x64, u16x32, u32x16, u64x8};
use std::borrow::Cow;
use std::iter::zip;

/// `u8`, `u16`, `u32` or `u64`. Its arithmetic wraps, so it serves signed numbers too.
pub trait Cell:
    bytemuck::Pod + Ord + Default + Send + Sync + From<bool> + From<u8> + Into<u64>
{
    const MOST: u64 = u64::MAX >> (64 - 8 * size_of::<Self>());

    fn low_bits(bits: u64) -> Self;

    fn wrap(cells: Cow<'_, [Self]>) -> Cells<'_>;

    /// Bit `i` is set where `a[i] == b[i]`. Bits past the end of either mean nothing.
    fn equal<S: Simd>(simd: S, a: &[Self], b: &[Self]) -> u64;

    /// Copies each of up to 64 cells whose bit is set, and writes `blank` for the others.
    #[inline(always)]
    fn select<S: Simd>(_simd: S, bits: u64, cells: &[Self], blank: Self, selected: &mut [Self]) {
        for (bit, (selected, &cell)) in zip(selected, cells).enumerate() {
            *selected = if bits >> bit & 1 == 1 { cell } else { blank };
        }
    }

    #[inline(always)]
    fn from_signed(byte: u8) -> Self {
        Self::low_bits(byte as i8 as u64)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self::low_bits(self.into().wrapping_add(other.into()))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self::low_bits(self.into().wrapping_sub(other.into()))
    }

    #[inline(always)]
    fn times(self, factor: u64) -> Self {
        Self::low_bits(self.into().wrapping_mul(factor))
    }
}

impl Cell for u8 {
    #[inline(always)]
    fn low_bits(bits: u64) -> u8 {
        bits as u8
    }

    fn wrap(cells: Cow<'_, [u8]>) -> Cells<'_> {
        Cells::U8(cells)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn equal<S: Simd>(simd: S, a: &[u8], b: &[u8]) -> u64 {
        cpu::load(simd, a).simd_eq(cpu::load(simd, b)).to_bitmask()
    }

    #[inline(always)]
    fn select<S: Simd>(simd: S, bits: u64, cells: &[u8], blank: u8, selected: &mut [u8]) {
        let mask = mask8x64::from_bitmask(simd, bits);
        cpu::store(mask.select(cpu::load(simd, cells), u8x64::splat(simd, blank)), selected);
    }
}

macro_rules! impl_wide_cell {
    ($($type:ty: $variant:ident $vector:ident),*) => {$(
        impl Cell for $type {
            #[inline(always)]
            fn low_bits(bits: u64) -> Self {
                bits as $type
            }

            fn wrap(cells: Cow<'_, [Self]>) -> Cells<'_> {
                Cells::$variant(cells)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn equal<S: Simd>(simd: S, a: &[$type], b: &[$type]) -> u64 {
                const LANES: usize = 64 / size_of::<$type>();
                let (Some(a), Some(b)) = (a.first_chunk::<64>(), b.first_chunk::<64>()) else {
                    return equal_in_part(simd, a, b);
                };
                let mut bits = 0;
                for at in (0..64).step_by(LANES) {
                    let a = $vector::from_slice(simd, &a[at..at + LANES]);
                    let b = $vector::from_slice(simd, &b[at..at + LANES]);
                    bits |= a.simd_eq(b).to_bitmask() << at;
                }
                bits
            }
        }
    )*};
}
impl_wide_cell!(u16: U16 u16x32, u32: U32 u32x16, u64: U64 u64x8);

/// [`Cell::equal`], where one side has fewer than 64 cells.
#[inline(always)]
fn equal_in_part<S: Simd, T: Eq>(simd: S, a: &[T], b: &[T]) -> u64 {
    let mut same = [0; 64];
    for (same, (a, b)) in zip(&mut same, zip(a, b)) {
        *same = u8::from(a == b);
    }
    cpu::load(simd, &same).simd_eq(u8x64::splat(simd, 1)).to_bitmask()
}

/// The bits of the cells of an [`AnyGrid`](super::AnyGrid), in reading order.
#[derive(Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Cells<'a> {
    U8(Cow<'a, [u8]>),
    U16(Cow<'a, [u16]>),
    U32(Cow<'a, [u32]>),
    U64(Cow<'a, [u64]>),
}

/// Compiles an expression once for each width of [`Cells`].
macro_rules! each_width {
    ($cells:expr, $bound:pat => $body:expr) => {
        match $cells {
            $crate::Cells::U8($bound) => $body,
            $crate::Cells::U16($bound) => $body,
            $crate::Cells::U32($bound) => $body,
            $crate::Cells::U64($bound) => $body,
        }
    };
}
pub(crate) use each_width;

impl<T: Cell> From<Vec<T>> for Cells<'_> {
    fn from(cells: Vec<T>) -> Self {
        T::wrap(Cow::Owned(cells))
    }
}

impl<'a, T: Cell> From<&'a [T]> for Cells<'a> {
    fn from(cells: &'a [T]) -> Self {
        T::wrap(Cow::Borrowed(cells))
    }
}

impl Cells<'_> {
    /// `len` zeros of 1, 2, 4 or 8 bytes each.
    pub(crate) fn zeroed(len: usize, bytes: usize) -> Cells<'static> {
        match bytes {
            1 => alloc::zeroed::<u8>(len).into(),
            2 => alloc::zeroed::<u16>(len).into(),
            4 => alloc::zeroed::<u32>(len).into(),
            _ => alloc::zeroed::<u64>(len).into(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        each_width!(self, cells => cells.len())
    }

    /// The bytes in a cell.
    pub(crate) fn width(&self) -> usize {
        fn of<T>(_: &[T]) -> usize {
            size_of::<T>()
        }
        each_width!(self, cells => of(cells))
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        each_width!(self, cells => bytemuck::cast_slice_mut(cells.to_mut()))
    }
}

/// As `Cow::to_mut`, with an allocation whose failure can be caught.
pub(crate) fn owned_mut<'c, T: Clone>(cells: &'c mut Cow<'_, [T]>) -> &'c mut Vec<T> {
    if let Cow::Borrowed(borrowed) = cells {
        *cells = Cow::Owned(alloc::copy(borrowed));
    }
    cells.to_mut()
}
