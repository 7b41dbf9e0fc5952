//! The weights in fixed point, as the search uses them.

use super::features::{SCAN_ROWS, part};
use super::shape::alignment;
use super::shape::lookahead::{HIDDEN, HIDDEN_ROWS, OUTPUT_ROWS, TAPS};
use super::weights::{self, Floats, at};
use crate::search::simd::{BYTE_SHIFT, LANES, Matrix, Row, from_fn};
use std::sync::OnceLock;

/// Fixed-point units: of sums, of gates, of the output's weights, and of the sized pool.
pub const ONE: f32 = 512.0;
pub const GATE_ONE: f32 = 32768.0;
pub const OUTPUT_ONE: f32 = 2048.0;
pub const SIZED_ONE: f32 = 2.0;
/// Points for a unit of output, and for a unit of the sized pool. They keep weights near 1.
pub const OUTPUT_SCALE: f32 = 8.0;
pub const SIZED_SCALE: f32 = 0.25;
/// The head reads each lane of the pool as two digits of 7 bits, which reach this far from zero.
pub const POOL_LIMIT: f32 = (1 << 13) as f32 / ONE;

pub struct Weights {
    /// The rows by `weights::at`, with zeros for those of the large matrices.
    pub rows: Vec<Row>,
    /// By a run's row: the gate and the addend, going down and going up.
    pub scans: Box<[[[Row; 2]; 256]; 2]>,
    pub mix: Matrix,
    pub head_in: Matrix,
    /// The output's weights on the head, the plain pool and the sized pool.
    pub outputs: [Row; 3],
    /// The lookahead's later layers in squares: by tap, row of inputs and row of outputs.
    pub deep: Vec<Matrix>,
    pub lookahead_out: Vec<Matrix>,
    pub block_out: Vec<Matrix>,
}

/// The weights that ship.
pub fn trained() -> &'static Weights {
    static WEIGHTS: OnceLock<Weights> = OnceLock::new();
    WEIGHTS.get_or_init(|| {
        // Each row is decoded when it is needed. New memory for all of them would slow the start.
        let lines = weights::lines(weights::SHIPPED).expect("the weights are for this network");
        Weights::new(&|row| weights::decode_row(lines[row]).expect("the weights are whole"))
    })
}

/// Adding 1.5 × 2^23 leaves the rounded integer in the low bits. Unlike a cast, it vectorises.
fn round(value: f32) -> i16 {
    (value.clamp(-32767.0, 32767.0) + 12_582_912.0).to_bits() as i16
}

fn quantise(row: &Floats, one: f32) -> Row {
    Row(from_fn(|i| round(row[i] * one)))
}

/// The matrix with these rows, one for each input. Each output gets the finest
/// step at which its weights fit a byte and its sums cannot overflow.
fn matrix(rows: &[Floats; LANES]) -> Matrix {
    const UNITS: f32 = (1 << BYTE_SHIFT) as f32;
    // For each half of the inputs, the sums of the positive weights and of the negative ones.
    let (mut largest, mut sums) = ([0.0f32; LANES], [[0.0f32; LANES]; 4]);
    for (input, row) in rows.iter().enumerate() {
        largest = from_fn(|i| if row[i].abs() > largest[i] { row[i].abs() } else { largest[i] });
        for (sums, sign) in sums[input & 2..].iter_mut().zip([1.0, -1.0]) {
            *sums = from_fn(|i| sums[i] + if sign * row[i] > 0.0 { sign * row[i] } else { 0.0 });
        }
    }
    // Rounding can add a half to each of the 16 weights of a sum.
    let room = (Matrix::MOST_SUM - 8) as f32;
    let steps: Floats = from_fn(|i| {
        sums.iter().fold(largest[i] / 127.0, |step, sums| step.max(sums[i] / room)).max(1e-4)
    });
    let weights = from_fn(|input| from_fn(|i| round(rows[input][i] / steps[i]) as i8));
    Matrix::new(&weights, quantise(&steps, UNITS * GATE_ONE))
}

impl Weights {
    /// `floats` gives each row, by `weights::at`.
    pub fn new(floats: &dyn Fn(usize) -> Floats) -> Weights {
        let table = |row: usize| floats(at::TABLE + row - part::GROUP);
        let mut scans = Box::new([[[Row::default(); 2]; 256]; 2]);
        for (scan, (gate, add)) in
            scans.iter_mut().zip([(part::DOWN_GATE, part::DOWN_ADD), (part::UP_GATE, part::UP_ADD)])
        {
            for (row, pair) in scan.iter_mut().enumerate().take(SCAN_ROWS) {
                *pair = [quantise(&table(gate + row), GATE_ONE), quantise(&table(add + row), ONE)];
            }
        }
        let matrices = [
            at::DEEP..at::DEEP_BIAS,
            at::LOOKAHEAD_OUT..at::BLOCK_KIND,
            at::BLOCK_OUT..at::FAR_GROUP,
        ];
        let row = |row: usize| {
            let is_in_matrix = matrices.iter().any(|rows| rows.contains(&row));
            if is_in_matrix { Row::default() } else { quantise(&floats(row), ONE) }
        };
        let square =
            |first: usize, stride: usize| matrix(&from_fn(|input| floats(first + input * stride)));
        let squares = |first: usize, inputs: usize, outputs: usize| {
            let first = |index| first + index / outputs * LANES * outputs + index % outputs;
            (0..inputs / LANES * outputs).map(|index| square(first(index), outputs)).collect()
        };
        Weights {
            rows: (0..at::COUNT).map(row).collect(),
            scans,
            mix: square(at::MIX, 1),
            head_in: square(at::HEAD_IN, 1),
            outputs: [
                quantise(&floats(at::HEAD_OUT), OUTPUT_ONE),
                quantise(&floats(at::POOL_OUT), OUTPUT_ONE),
                quantise(
                    &floats(at::SIZED_OUT),
                    SIZED_SCALE / OUTPUT_SCALE * OUTPUT_ONE * ONE / SIZED_ONE,
                ),
            ],
            deep: squares(at::DEEP, TAPS * HIDDEN, HIDDEN_ROWS),
            lookahead_out: squares(at::LOOKAHEAD_OUT, HIDDEN, OUTPUT_ROWS),
            block_out: squares(at::BLOCK_OUT, HIDDEN, alignment::BLOCK_ROWS),
        }
    }
}
