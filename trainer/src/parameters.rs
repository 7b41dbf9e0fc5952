//! The network's weights as matrices: how each starts, how fast it learns, and their file.

use crate::boards::fraction;
use crate::lanes::{Lanes, ZERO};
use optimiser::search::maths::Random;
use optimiser::search::network::alignment;
use optimiser::search::network::features::{SCAN_ROWS, part};
use optimiser::search::network::fixed::Weights;
use optimiser::search::network::lookahead::{HIDDEN, HIDDEN_ROWS, OUTPUT_ROWS};
use optimiser::search::network::weights::{Floats, at, decode_row, layout_hash, lines};
use std::ops::Range;
use std::path::Path;

pub struct Matrix {
    pub name: &'static str,
    pub rows: Range<usize>,
    /// The rows of weights in one row of the matrix.
    pub width: usize,
    /// Its share of the learning rate. That is less where each weight takes part in more values.
    pub rate: f32,
    /// The mean and the spread of its weights before training.
    start: (f32, f32),
}

const fn table(part: usize) -> usize {
    at::TABLE + part - part::GROUP
}

pub fn matrices() -> Vec<Matrix> {
    let list = [
        ("groups", at::TABLE, 1, 1.0, (0.3, 0.1)),
        ("shapes", table(part::SHAPE), 1, 1.0, (0.02, 0.08)),
        ("neighbours", table(part::BELOW), 1, 1.0, (0.02, 0.08)),
        ("neighbours-far", table(part::FAR_BELOW), 1, 1.0, (0.02, 0.08)),
        ("gates-down", table(part::DOWN_GATE), 1, 1.0, (0.0, 0.03)),
        ("addends-down", table(part::DOWN_ADD), 1, 1.0, (0.0, 0.03)),
        ("gates-up", table(part::UP_GATE), 1, 1.0, (0.0, 0.03)),
        ("addends-up", table(part::UP_ADD), 1, 1.0, (0.0, 0.03)),
        ("steps", table(part::SLACK), 1, 1.0, (-1.5, 0.05)),
        ("stages", at::STAGE, 1, 1.0, (0.0, 0.02)),
        ("head-bias", at::BIAS, 1, 1.0, (0.0, 0.02)),
        ("mix", at::MIX, 1, 0.5, (0.0, 0.12)),
        ("head", at::HEAD_IN, 1, 0.5, (0.0, 0.09)),
        ("outputs", at::HEAD_OUT, 1, 0.3, (0.0, 0.03)),
        ("lookahead-in", at::LOOKAHEAD_IN, HIDDEN_ROWS, 0.5, (0.0, 0.05)),
        ("lookahead-own", at::DEEP, HIDDEN_ROWS, 0.3, (0.0, 0.02)),
        ("lookahead-next", at::DEEP + 3 * HIDDEN * HIDDEN_ROWS, HIDDEN_ROWS, 0.3, (0.0, 0.02)),
        ("lookahead-bias", at::DEEP_BIAS, HIDDEN_ROWS, 0.3, (0.0, 0.0)),
        ("lookahead-out", at::LOOKAHEAD_OUT, OUTPUT_ROWS, 0.3, (0.0, 0.025)),
        ("alignment-kinds", at::BLOCK_KIND, alignment::BLOCK_ROWS, 2.0, (0.0, 0.0)),
        ("alignment-ahead", at::BLOCK_OUT, alignment::BLOCK_ROWS, 0.3, (0.0, 0.0)),
        ("far-groups", at::FAR_GROUP, 1, 2.0, (0.0, 0.0)),
        ("far-biases", at::FAR_BIAS, 1, 2.0, (0.0, 0.0)),
    ];
    let ends = list.iter().skip(1).map(|entry| entry.1).chain([at::COUNT]);
    let matrix = |(&(name, first, width, rate, start), end)| Matrix {
        name,
        rows: first..end,
        width,
        rate,
        start,
    };
    list.iter().zip(ends).map(matrix).collect()
}

/// The weights of the scans' gates, going down and going up.
fn gates(weights: &mut [Lanes]) -> [&mut [Lanes]; 2] {
    let rows = [part::DOWN_GATE, part::UP_GATE].map(|first| table(first)..table(first) + SCAN_ROWS);
    weights.get_disjoint_mut(rows).expect("the parts are apart")
}

/// A gate is a fraction.
pub fn keep_in_range(weights: &mut [Lanes]) {
    for gate in gates(weights).into_iter().flatten() {
        *gate = gate.clamp(-0.999, 0.999);
    }
}

pub fn random(random: &mut Random) -> Vec<Lanes> {
    let mut row = |(mean, spread): (f32, f32)| {
        Lanes(std::array::from_fn(|_| mean + spread * 12f32.sqrt() * (fraction(random) - 0.5)))
    };
    let mut weights = vec![ZERO; at::COUNT];
    for matrix in matrices() {
        weights[matrix.rows].fill_with(|| row(matrix.start));
    }
    // Each lane starts with its own reach along the border.
    for gates in gates(&mut weights) {
        let reach = row((0.0, 0.4));
        for gate in gates.iter_mut() {
            *gate += reach;
        }
    }
    weights
}

pub fn decode(text: &str) -> Option<Vec<Floats>> {
    lines(text)?.into_iter().map(decode_row).collect()
}

fn read_text(path: &Path) -> Result<String, String> {
    std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))
}

pub fn read(path: &Path) -> Result<Vec<Lanes>, String> {
    let refusal = || format!("{}: the weights are damaged, or for another network", path.display());
    Ok(decode(&read_text(path)?).ok_or_else(refusal)?.into_iter().map(Lanes).collect())
}

/// Reads weights as the search uses them.
pub fn read_fixed(path: &Path) -> Result<Weights, String> {
    let weights = read(path)?;
    Ok(Weights::new(&|row| weights[row].0))
}

/// Reads the weights of an earlier network, whose rows are the first of this one's, over `weights`.
pub fn read_earlier(path: &Path, weights: &mut [Lanes]) -> Result<(), String> {
    let rows: Option<Vec<_>> = read_text(path)?.lines().skip(1).map(decode_row).collect();
    let rows = rows.filter(|rows| matrices().iter().any(|matrix| matrix.rows.end == rows.len()));
    let rows = rows.ok_or_else(|| {
        format!("{}: the weights are damaged, or for no earlier network", path.display())
    })?;
    for (weights, row) in weights.iter_mut().zip(rows) {
        *weights = Lanes(row);
    }
    Ok(())
}

/// The line that `decode_row` reads, with this many bits for each weight.
fn encode_row(Lanes(row): &Lanes, bits: usize) -> String {
    let zero = (1 << bits >> 1) as f32;
    let largest = row.iter().fold(1e-3f32, |largest, weight| largest.max(weight.abs()));
    let exponent = ((zero - 0.51) / largest).log2().floor();
    let numbers = row.map(|weight| (weight * exponent.exp2() + zero).round() as u32);
    let stream = Vec::from_iter(
        numbers.iter().flat_map(|number| (0..bits).rev().map(move |bit| (number >> bit & 1) as u8)),
    );
    let digits = stream.chunks(6).map(|bits| bits.iter().fold(0, |digit, bit| 2 * digit + bit));
    let character = |digit: u8| char::from(b'(' + digit + u8::from(b'(' + digit >= b'\\'));
    std::iter::once(exponent as u8).chain(digits).map(character).collect()
}

/// The text that `decode` reads.
pub fn encode(weights: &[Lanes]) -> String {
    // The search rounds nearly all later rows to bytes, so fewer bits do. That keeps the bundle small.
    let line = |(index, row)| encode_row(row, if index < at::LOOKAHEAD_IN { 12 } else { 9 }) + "\n";
    format!(
        "layout {:016x}\n{}",
        layout_hash(),
        String::from_iter(weights.iter().enumerate().map(line))
    )
}

/// Replaces the file in one step, so that a run that is stopped leaves whole weights.
pub fn write(path: &Path, weights: &[Lanes]) -> Result<(), String> {
    if !weights.iter().all(|row| row.sum().is_finite()) {
        return Err(format!(
            "the weights are no longer finite, so {} is left as it was",
            path.display()
        ));
    }
    let mut partial = path.as_os_str().to_owned();
    partial.push(".partial");
    let written =
        std::fs::write(&partial, encode(weights)).and_then(|()| std::fs::rename(&partial, path));
    written.map_err(|error| format!("{}: {error}", path.display()))
}
