//! The value that stands for missing cells in an image.

use crate::grid::{EXACT_BELOW, each_width};
use crate::read::raster::where_no_data;
use crate::{AnyGrid, BitGrid, Kind, Value};

/// The grid's own no-data value, if it is whole and no cell has it.
pub fn own_integer(grid: &AnyGrid<'_>) -> Option<Value> {
    let own = grid.frame().no_data().filter(|own| own.fract() == 0.0 && own.abs() < EXACT_BELOW)?
        as Value;
    (!grid.can_hold(own) || is_free(grid, own as u64)).then_some(own)
}

/// For a grid of floats: its own no-data value if no cell has it, or else NaN if one is needed.
/// It comes with the bits that it has in a cell.
pub fn float(grid: &AnyGrid<'_>) -> Option<(f64, u64)> {
    let is_narrow = grid.cells().width() == 4;
    let with_bits =
        |it: f64| (it, if is_narrow { (it as f32).to_bits().into() } else { it.to_bits() });
    let fits = |own: &f64| !is_narrow || (*own as f32).is_finite() == own.is_finite();
    let own = grid.frame().no_data().filter(fits).map(with_bits);
    own.filter(|&(_, bits)| is_free(grid, bits)).or(grid.missing().map(|_| with_bits(f64::NAN)))
}

/// Whether GDAL would take only missing cells for the no-data value with these bits.
fn is_free(grid: &AnyGrid<'_>, bits: u64) -> bool {
    let Some(mut alike) = where_no_data(grid.cells(), grid.kind(), grid.cols(), bits) else {
        return true;
    };
    if let Some(missing) = grid.missing() {
        alike.remove(missing);
    }
    !alike.any()
}

/// The integer of this many bytes that only missing cells have, and that is nearest to the far end
/// of their range.
pub fn unused(grid: &AnyGrid<'_>, missing: &BitGrid, kind: Kind, bytes: usize) -> Option<Value> {
    // Most programs hold a no-data value in a double, and some print it with 15 digits.
    const FARTHEST: Value = 999_999_999_999_999;
    let values: Value = 1 << (8 * bytes);
    let (first, step) = match kind {
        Kind::Signed => (-FARTHEST.min(values / 2), 1),
        _ => (FARTHEST.min(values - 1), -1),
    };
    // A cell is missing, so the others cannot take as many values as there are cells.
    let candidates = values.min(grid.cells().len() as Value) as usize;
    let mut taken = BitGrid::new(1, candidates);
    each_width!(grid.cells(), cells => for (row, cells) in cells.chunks(grid.cols()).enumerate() {
        for (col, &cell) in cells.iter().enumerate() {
            let index = (grid.kind().value(cell) - first) * step;
            if (0..candidates as Value).contains(&index) && !missing.get(row, col) {
                taken.set(0, index as usize, true);
            }
        }
    });
    (0..candidates).find(|&index| !taken.get(0, index)).map(|index| first + step * index as Value)
}
