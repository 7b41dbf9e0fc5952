//! The network's learned numbers, and their text form.

use super::features::{ROLES, part};
use super::lookahead;
use crate::search::simd::{LANES, from_fn};
use std::sync::OnceLock;

/// One row of weights.
pub type Floats = [f32; LANES];

/// The first row of each kind of weight.
pub mod at {
    use super::*;
    /// The rows of the feature table from `part::GROUP` on.
    pub const TABLE: usize = 0;
    /// By stage, colour and role: added to every group's row.
    pub const STAGE: usize = TABLE + part::COUNT - part::GROUP;
    /// By columns left: the head's biases.
    pub const BIAS: usize = STAGE + lookahead::STAGES * 2 * ROLES;
    /// Two square matrices, one row an input: from a group's runs to the group, and the head's.
    pub const MIX: usize = BIAS + lookahead::HORIZON + 1;
    pub const HEAD_IN: usize = MIX + LANES;
    /// The output's weights on the head, the pooled groups, and the groups times their sizes.
    pub const HEAD_OUT: usize = HEAD_IN + LANES;
    pub const POOL_OUT: usize = HEAD_OUT + 1;
    pub const SIZED_OUT: usize = POOL_OUT + 1;
    /// The lookahead's three layers, and the second one's bias for each of its taps.
    pub const LOOKAHEAD_IN: usize = SIZED_OUT + 1;
    pub const DEEP: usize = LOOKAHEAD_IN + lookahead::INPUTS * lookahead::HIDDEN_ROWS;
    pub const DEEP_BIAS: usize =
        DEEP + lookahead::TAPS * lookahead::HIDDEN * lookahead::HIDDEN_ROWS;
    pub const LOOKAHEAD_OUT: usize = DEEP_BIAS + lookahead::TAPS * lookahead::HIDDEN_ROWS;
    pub const COUNT: usize = LOOKAHEAD_OUT + lookahead::HIDDEN * lookahead::OUTPUT_ROWS;
}

/// The weights that ship, written by trainer/export.py.
pub fn trained() -> &'static [Floats] {
    static WEIGHTS: OnceLock<Vec<Floats>> = OnceLock::new();
    WEIGHTS.get_or_init(|| decode(include_str!("weights.txt")))
}

/// Reads one row a line. Each character is a base-64 digit, counted from `(` and skipping `\`.
/// The first digit `e` gives the row's unit, 2^-e. Each pair after it is a weight, plus 2048.
fn decode(text: &str) -> Vec<Floats> {
    let digit = |byte: u8| i32::from(byte - b'(' - u8::from(byte > b'\\'));
    let row = |line: &str| {
        let (exponent, pairs) = line.as_bytes().split_at(1);
        let unit = 1.0 / (1u64 << digit(exponent[0])) as f32;
        from_fn(|i| (64 * digit(pairs[2 * i]) + digit(pairs[2 * i + 1]) - 2048) as f32 * unit)
    };
    let rows: Vec<Floats> = text.lines().map(row).collect();
    assert_eq!(rows.len(), at::COUNT, "the weights are for another network");
    rows
}

/// `sum += scale * row`.
#[inline(always)]
pub fn add_scaled(sum: &mut Floats, row: &Floats, scale: f32) {
    *sum = from_fn(|i| sum[i] + scale * row[i]);
}
