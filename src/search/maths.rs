//! Random numbers and powers that come out the same on every platform, as libm's do not.

/// A wyrand generator.
pub struct Random(pub u64);

impl Random {
    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0xA076_1D64_78BD_642F);
        let product = u128::from(self.0) * u128::from(self.0 ^ 0xE703_7ED1_A0B4_28DB);
        (product >> 64) as u64 ^ product as u64
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (((self.bits() >> 32) * bound as u64) >> 32) as usize
    }
}

/// The natural logarithm of a positive number, to about six digits.
pub fn ln(x: f32) -> f32 {
    let exponent = (x.to_bits() >> 23) as f32 - 127.0;
    let mantissa = f32::from_bits(x.to_bits() & 0x007F_FFFF | 0x3F80_0000);
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let series = [11.0, 9.0, 7.0, 5.0, 3.0, 1.0].iter().fold(0.0, |sum, n| sum * z * z + 1.0 / n);
    exponent * std::f32::consts::LN_2 + 2.0 * z * series
}

/// `e` to the power `x`, to about five digits for `x` within ±16.
pub fn exp(x: f32) -> f32 {
    let small = x / 32.0;
    let root = [7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0].iter().fold(1.0, |sum, n| 1.0 + sum * small / n);
    (0..5).fold(root, |power, _| power * power)
}

pub fn power(base: f32, exponent: f32) -> f32 {
    if base > 0.0 { exp(exponent * ln(base)) } else { 0.0 }
}
