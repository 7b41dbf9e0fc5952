//! Where on the earth a grid lies.

use crate::error::refuse;
use crate::hint::hint;
use crate::{Result, Setting};
use std::iter::zip;

/// A grid's place, as a GeoTIFF or an ESRI grid gives it.
// It is kept in GeoTIFF's own terms, so that a result is written with exactly what was read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Georeference {
    /// A cell's width and height.
    pub(crate) scale: Vec<f64>,
    /// Six numbers for each point: its column, row and layer, and then its x, y and z.
    pub(crate) tie_points: Vec<f64>,
    /// A 4×4 matrix in place of those two, for a grid that is rotated or flipped.
    pub(crate) matrix: Vec<f64>,
    /// The coordinate system: a header and then keys, each of four numbers.
    pub(crate) keys: Vec<u16>,
    /// The numbers and the text that the keys point into.
    pub(crate) key_numbers: Vec<f64>,
    pub(crate) key_text: Vec<u8>,
    /// The rows and columns of the grid that it was read with.
    pub(crate) size: [usize; 2],
}

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_CRS: u16 = 2048;
const PROJECTED_CRS: u16 = 3072;
const PROJECTION: u16 = 3074;
const PROJECTION_METHOD: u16 = 3075;
const PROJECTION_PARAMETERS: std::ops::RangeInclusive<u16> = 3078..=3096;

impl Georeference {
    /// The place of a grid whose rows run from north to south, from its outer corner and cell size.
    pub(crate) fn north_up(left: f64, top: f64, width: f64, height: f64) -> Georeference {
        Georeference {
            scale: vec![width, height, 0.0],
            tie_points: vec![0.0, 0.0, 0.0, left, top, 0.0],
            ..Georeference::default()
        }
    }

    /// Whether two grids of this many rows and columns lie in the same place. What only one of them
    /// states cannot disagree.
    pub(crate) fn agrees_with(&self, other: &Georeference, rows: usize, cols: usize) -> bool {
        let cells_agree = match (self.transform(), other.transform()) {
            (Some(ours), Some(theirs)) => corners_agree(ours, theirs, rows as f64, cols as f64),
            // Ground control points.
            (None, None) => zip(&self.tie_points, &other.tie_points).all(|(&a, &b)| is_near(a, b)),
            _ => true,
        };
        cells_agree && !self.has_another_crs_than(other)
    }

    /// A cell's height and width in the map's units, if it has a transform.
    pub(crate) fn cell_size(&self) -> Result<Option<[f64; 2]>> {
        const GEOGRAPHIC: u16 = 2;
        let Some(t) = self.transform() else { return Ok(None) };
        let (height, width) = (t[2].hypot(t[5]), t[1].hypot(t[4]));
        let spacing = Setting::named("spacing");
        if self.code(MODEL_TYPE) == Some(GEOGRAPHIC) {
            let [rows, cols] = self.size.map(|side| side as f64);
            let latitude = t[3] + (cols * t[4] + rows * t[5]) / 2.0;
            let [north, east] = metres_in_a_degree(latitude);
            let metres = |x: f64, y: f64| (x * east).hypot(y * north);
            let (height, width) = (metres(t[2], t[5]), metres(t[1], t[4]));
            let sides = format!(" {height:.2},{width:.2} for the metres at latitude {latitude:.1}");
            return refuse(
                "the cells are in degrees, which are no length",
                hint!["project the grid, as gdalwarp does, or pass ", spacing, sides],
            );
        }
        if (t[1] * t[2] + t[4] * t[5]).abs() > 1e-6 * height * width {
            return refuse(
                "the cells are sheared, so their sides do not give lengths",
                hint!["resample the grid, as gdalwarp does, or pass ", spacing],
            );
        }
        Ok(Some([height, width]))
    }

    /// The fractional row and column at these map coordinates.
    pub(crate) fn cell_at(&self, x: f64, y: f64) -> Option<[f64; 2]> {
        let t = self.transform()?;
        let (x, y, area) = (x - t[0], y - t[3], t[1] * t[5] - t[2] * t[4]);
        Some([(y * t[1] - x * t[4]) / area, (x * t[5] - y * t[2]) / area])
    }

    /// GDAL's geotransform: the corner of the cell at `(row, col)` has
    /// `x = t[0] + col × t[1] + row × t[2]` and `y = t[3] + col × t[4] + row × t[5]`.
    fn transform(&self) -> Option<[f64; 6]> {
        const PIXEL_IS_POINT: u16 = 2;
        let mut t = match (&self.scale[..], &self.tie_points[..], &self.matrix[..]) {
            (&[width, height, ..], &[col, row, _, x, y, ..], _)
                if width != 0.0 && height != 0.0 =>
            {
                // GDAL takes a negative height for a slip of the sign.
                [x - col * width, width, 0.0, y + row * height.abs(), 0.0, -height.abs()]
            }
            (_, _, &[a, b, _, x, c, d, _, y, ..]) => [x, a, b, y, c, d],
            _ => return None,
        };
        if self.code(RASTER_TYPE) == Some(PIXEL_IS_POINT) {
            // The file places a cell's centre.
            t[0] -= (t[1] + t[2]) / 2.0;
            t[3] -= (t[4] + t[5]) / 2.0;
        }
        (t.iter().all(|number| number.is_finite()) && t[1] * t[5] != t[2] * t[4]).then_some(t)
    }

    /// Whether both state a part of their coordinate systems, and differ in it. Names do not count,
    /// since each program has its own.
    fn has_another_crs_than(&self, other: &Georeference) -> bool {
        let codes_differ = |code: &dyn Fn(&Georeference) -> Option<u16>| {
            code(self).zip(code(other)).is_some_and(|(ours, theirs)| ours != theirs)
        };
        let parameter_differs =
            |key| self.number(key).zip(other.number(key)).is_some_and(|(a, b)| !is_near(a, b));
        [MODEL_TYPE, GEOGRAPHIC_CRS, PROJECTED_CRS, PROJECTION_METHOD]
            .into_iter()
            .any(|key| codes_differ(&|place| place.code(key)))
            || codes_differ(&Georeference::projection)
            || PROJECTION_PARAMETERS.into_iter().any(parameter_differs)
    }

    /// EPSG's code for the projection. That of a WGS 84 UTM zone follows from the system's code.
    fn projection(&self) -> Option<u16> {
        match self.code(PROJECTED_CRS) {
            Some(north @ 32601..=32660) => Some(north - 32600 + 16000),
            Some(south @ 32701..=32760) => Some(south - 32700 + 16100),
            _ => self.code(PROJECTION),
        }
    }

    /// The tag that holds a key's value, or 0 if the key does, and that value or its index.
    fn key(&self, key: u16) -> Option<(u16, u16)> {
        let entry = self.keys.chunks_exact(4).skip(1).find(|entry| entry[0] == key)?;
        Some((entry[1], entry[3]))
    }

    /// A key's code, unless that is "undefined" or "user-defined".
    fn code(&self, key: u16) -> Option<u16> {
        let (0, code @ 1..32767) = self.key(key)? else { return None };
        Some(code)
    }

    fn number(&self, key: u16) -> Option<f64> {
        let (34736, index) = self.key(key)? else { return None };
        self.key_numbers.get(usize::from(index)).copied()
    }
}

/// The length of a degree to the north and to the east, on the ellipsoid of WGS 84.
fn metres_in_a_degree(latitude: f64) -> [f64; 2] {
    const RADIUS: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;
    let (sin, cos) = latitude.to_radians().sin_cos();
    let w = (1.0 - ECCENTRICITY_SQUARED * sin * sin).sqrt();
    [(1.0 - ECCENTRICITY_SQUARED) / w.powi(3), cos / w].map(|it| (RADIUS * it).to_radians())
}

fn is_near(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || (a - b).abs() <= 1e-6 * a.abs().max(1.0)
}

/// Whether each corner of the grid is within a twentieth of a cell, which allows for a cell size
/// that was printed with few digits.
fn corners_agree(ours: [f64; 6], theirs: [f64; 6], rows: f64, cols: f64) -> bool {
    let cell = f64::min(ours[1].hypot(ours[4]), ours[2].hypot(ours[5]));
    let gap: [f64; 6] = std::array::from_fn(|at| ours[at] - theirs[at]);
    [(0.0, 0.0), (0.0, cols), (rows, 0.0), (rows, cols)].into_iter().all(|(row, col)| {
        let x = gap[0] + col * gap[1] + row * gap[2];
        let y = gap[3] + col * gap[4] + row * gap[5];
        x.hypot(y) <= cell / 20.0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_codes(codes: &[(u16, u16)], place: &Georeference) -> Georeference {
        let entries = codes.iter().flat_map(|&(key, code)| [key, 0, 1, code]);
        let keys = [1, 1, 0, codes.len() as u16].into_iter().chain(entries).collect();
        Georeference { keys, ..place.clone() }
    }

    #[track_caller]
    fn agree(a: &Georeference, b: &Georeference) -> bool {
        assert_eq!(a.agrees_with(b, 1200, 1200), b.agrees_with(a, 1200, 1200));
        a.agrees_with(b, 1200, 1200)
    }

    #[test]
    fn rounding_is_the_same_place_and_half_a_cell_is_not() {
        let place = |left, size| Georeference::north_up(left, 45.0, size, size);
        let exact = place(7.0, 1.0 / 1200.0);
        assert!(agree(&exact, &place(7.000_000_1, 0.000_833_333)));
        assert!(!agree(&exact, &place(7.0 + 0.5 / 1200.0, 1.0 / 1200.0)));
        assert!(!agree(&exact, &place(7.0, 1.0 / 1201.0)));
    }

    #[test]
    fn a_place_may_be_stated_in_any_way() {
        let corner = Georeference::north_up(100.0, 500.0, 30.0, 20.0);
        let centre = Georeference::north_up(115.0, 490.0, 30.0, 20.0);
        assert!(agree(&corner, &with_codes(&[(RASTER_TYPE, 2)], &centre)));
        let matrix = |shear| Georeference {
            matrix: [[30.0, shear, 0.0, 100.0], [0.0, -20.0, 0.0, 500.0], [0.0; 4], [0.0; 4]]
                .concat(),
            ..Georeference::default()
        };
        assert!(agree(&corner, &matrix(0.0)));
        assert!(!agree(&corner, &matrix(1.0)));
    }

    #[test]
    fn only_a_plainly_different_crs_disagrees() {
        let bare = Georeference::north_up(100.0, 500.0, 30.0, 30.0);
        let crs = |codes: &[(u16, u16)]| with_codes(codes, &bare);
        let zone_33 = crs(&[(MODEL_TYPE, 1), (PROJECTED_CRS, 32633)]);
        assert!(agree(&zone_33, &bare));
        assert!(agree(&zone_33, &crs(&[(PROJECTED_CRS, 32767), (PROJECTION, 16033)])));
        assert!(!agree(&zone_33, &crs(&[(PROJECTED_CRS, 32767), (PROJECTION, 16034)])));
        assert!(!agree(&zone_33, &crs(&[(PROJECTED_CRS, 32634)])));
        assert!(!agree(&zone_33, &crs(&[(MODEL_TYPE, 2), (GEOGRAPHIC_CRS, 4326)])));
        let centred_on = |longitude| Georeference {
            keys: vec![1, 1, 0, 1, 3088, 34736, 1, 0],
            key_numbers: vec![longitude],
            ..bare.clone()
        };
        assert!(agree(&centred_on(10.0), &centred_on(10.000_000_001)));
        assert!(!agree(&centred_on(10.0), &centred_on(11.0)));
    }
}
