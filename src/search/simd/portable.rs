//! The portable back end: plain loops, which the compiler vectorises where it can.

use super::{BYTE_SHIFT, LANES, Matrix, Row, Vector, from_fn, set_bits};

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
    fn add(self, other: Row) -> Row {
        Row(from_fn(|i| self.0[i].wrapping_add(other.0[i])))
    }
    #[inline(always)]
    fn sub(self, other: Row) -> Row {
        Row(from_fn(|i| self.0[i].wrapping_sub(other.0[i])))
    }
    #[inline(always)]
    fn add_saturating(self, other: Row) -> Row {
        Row(from_fn(|i| self.0[i].saturating_add(other.0[i])))
    }
    #[inline(always)]
    fn max(self, other: Row) -> Row {
        Row(from_fn(|i| self.0[i].max(other.0[i])))
    }
    #[inline(always)]
    fn shift_lanes(self, first: i16) -> Row {
        Row(from_fn(|i| if i % (LANES / 2) == 0 { first } else { self.0[i - 1] }))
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
    fn to_bytes(self) -> [u8; LANES] {
        from_fn(|i| {
            (self.0[i].saturating_add(1 << BYTE_SHIFT >> 1) >> BYTE_SHIFT).clamp(0, 127) as u8
        })
    }
    #[inline(always)]
    fn products(matrix: &Matrix, inputs: [&[u8; LANES]; 2]) -> [Row; 2] {
        inputs.map(|inputs| {
            // `Matrix::MOST_SUM` keeps these within 16 bits.
            let mut sums = [[0i16; 64]; 2];
            for (halves, inputs) in matrix.quads.iter().zip(inputs.as_chunks::<4>().0) {
                let inputs: [i16; 64] = from_fn(|i| inputs[i % 4].into());
                for (sums, quads) in sums.iter_mut().zip(halves) {
                    *sums = from_fn(|i| sums[i] + i16::from(quads.0.as_flattened()[i]) * inputs[i]);
                }
            }
            Row(from_fn(|output| {
                let [a, b, c, d] = sums[output / 4 % 2].as_chunks().0[output / 8 * 4 + output % 4];
                (a + b).saturating_add(c + d)
            }))
        })
    }
    #[inline(always)]
    fn dot(vectors: [Row; 3], rows: &[Row; 3]) -> i32 {
        let lanes = vectors.iter().zip(rows).flat_map(|(a, b)| a.0.iter().zip(&b.0));
        lanes.fold(0, |sum, (&a, &b)| sum.wrapping_add(i32::from(a) * i32::from(b)))
    }
    #[inline(always)]
    fn fill(bytes: &mut [u8; 64], mask: u64, byte: u8) {
        for i in set_bits(mask) {
            bytes[i] = byte;
        }
    }
    #[inline(always)]
    fn look_up<const N: usize>(table: &[u8; N], indices: &[u8; 32]) -> [u8; 32] {
        from_fn(|i| table[usize::from(indices[i]) % N])
    }
    #[inline(always)]
    fn find(bytes: &[u8; 64], byte: u8) -> u64 {
        bytes.iter().rev().fold(0, |mask, &b| mask << 1 | u64::from(b == byte))
    }
}
