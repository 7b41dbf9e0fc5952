//! The colours and the short labels of floats.

use super::palette::{self, Colour};

/// The colour of a float in a heat map of this range.
pub fn colour(float: f64, (least, most): (f64, f64)) -> Colour {
    const SHADES: u64 = 1000;
    // Halves cannot overflow.
    let share = (float / 2.0 - least / 2.0) / (most / 2.0 - least / 2.0);
    palette::heat((share.clamp(0.0, 1.0) * SHADES as f64) as u64, SHADES)
}

/// To four significant digits.
pub fn rounded(float: f64) -> f64 {
    format!("{float:.3e}").parse().unwrap_or(float)
}

/// To four significant digits, with an exponent if that is much shorter.
pub fn shown(float: f64) -> String {
    let [plain, short] = [rounded(float).to_string(), format!("{:e}", rounded(float))];
    if plain.len() > short.len() + 4 { short } else { plain }
}
