//! The network's learned numbers, and their text form.

use super::features::{BUCKET_STARTS, GRADE_STARTS, LARGE, REACH, ROLES, SIZE_CAP, part};
use super::shape::{alignment, lookahead};
use crate::search::simd::{LANES, from_fn};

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
    /// What a block adds to an alignment: by its kind, and from the lookahead's second layer.
    pub const BLOCK_KIND: usize = LOOKAHEAD_OUT + lookahead::HIDDEN * lookahead::OUTPUT_ROWS;
    pub const BLOCK_OUT: usize = BLOCK_KIND + alignment::KINDS * alignment::BLOCK_ROWS;
    /// Added in the middle of a wide board: to the groups' rows, the head's bias and the lookahead.
    pub const FAR_GROUP: usize = BLOCK_OUT + lookahead::HIDDEN * alignment::BLOCK_ROWS;
    pub const FAR_BIAS: usize = FAR_GROUP + part::SHAPE - part::GROUP;
    pub const FAR_LOOKAHEAD: usize = FAR_BIAS + 1;
    pub const COUNT: usize = FAR_LOOKAHEAD + lookahead::HIDDEN_ROWS;
}

/// A hash of the numbers that give each weight its meaning. A file of weights starts with it.
pub fn layout_hash() -> u64 {
    /// Raise it when a feature changes in a way that the numbers below do not show.
    const REVISION: usize = 1;
    let parts = [part::GROUP, part::DOWN_GATE, part::SLACK, part::TOP, part::COUNT];
    let kinds = [at::BIAS, at::MIX, at::DEEP, at::LOOKAHEAD_OUT, at::COUNT];
    let grades = BUCKET_STARTS.into_iter().chain(GRADE_STARTS).chain([LARGE]).map(usize::from);
    let view = [lookahead::DEPTH, lookahead::UNDER, lookahead::OVER, REACH, SIZE_CAP.into()];
    let lists = [
        &[REVISION, LANES][..],
        &part::OF_RUN_INPUT,
        &parts,
        &kinds,
        &view,
        &lookahead::STAGE_STARTS,
    ];
    let fnv = |hash: u64, number: usize| (hash ^ number as u64).wrapping_mul(0x100_0000_01B3);
    lists.concat().into_iter().chain(grades).fold(0xCBF2_9CE4_8422_2325, fnv)
}

/// The text of the weights that ship. docs/training.md says where they came from.
pub const SHIPPED: &str = include_str!("weights.txt");

/// The lines after `layout HASH`, each with one row. It fails if they are for another network.
pub fn lines(text: &str) -> Option<Vec<&str>> {
    let (heading, rows) = text.split_once('\n')?;
    let lines = Vec::from_iter(rows.lines());
    let is_ours = heading.trim_end() == format!("layout {:016x}", layout_hash());
    (is_ours && lines.len() == at::COUNT).then_some(lines)
}

/// Each character of a row is a base-64 digit, counted from `(` and skipping `\`. The first digit
/// `e` gives the row's unit, 2^-e. The others hold the weights in 12 bits each, or in a short line
/// 9 bits each, with half of that range added.
pub fn decode_row(line: &str) -> Option<Floats> {
    let digit = |byte: u8| i32::from(byte) - i32::from(b'(') - i32::from(byte > b'\\');
    let (&exponent, digits) = line.as_bytes().split_first()?;
    let unit = 1.0 / 1u64.checked_shl(digit(exponent) as u32)? as f32;
    let pair = |first: usize| 64 * digit(digits[first]) + digit(digits[first + 1]);
    let numbers: [i32; LANES] = match digits.len() {
        64 => from_fn(|i| pair(2 * i) - 2048),
        48 => from_fn(|i| (pair(3 * i / 2) >> (3 - i % 2 * 3) & 511) - 256),
        _ => return None,
    };
    Some(from_fn(|i| numbers[i] as f32 * unit))
}
