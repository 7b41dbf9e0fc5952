//! Where on the earth a grid lies.

use super::crs::{GeoKeys, WGS_84, are_near};
use crate::error::refuse;
use crate::hint::hint;
use crate::{Result, Setting};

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
    pub(crate) keys: GeoKeys,
    /// The rational polynomial coefficients that place a satellite's image.
    pub(crate) rpc: Vec<f64>,
    /// TIFF's code for how a viewer should turn or flip the image, unless it should do neither.
    pub(crate) orientation: Option<u16>,
    /// The rows and columns of the grid that it was read with.
    pub(crate) size: [usize; 2],
}

impl Georeference {
    /// The place of a grid whose rows run from north to south, from its outer corner and cell size.
    pub(crate) fn north_up(left: f64, top: f64, width: f64, height: f64) -> Georeference {
        Georeference {
            scale: vec![width, height, 0.0],
            tie_points: vec![0.0, 0.0, 0.0, left, top, 0.0],
            ..Georeference::default()
        }
    }

    /// Places the cells by a [transform](Georeference::transform), in place of whatever did.
    pub(crate) fn set_transform(&mut self, [x, a, b, y, c, d]: [f64; 6]) {
        self.set_control_points(Vec::new());
        if a > 0.0 && d < 0.0 && b == 0.0 && c == 0.0 {
            Georeference { scale: self.scale, tie_points: self.tie_points, .. } =
                Georeference::north_up(x, y, a, -d);
        } else {
            self.matrix = [[a, b, 0.0, x], [c, d, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]].concat();
        }
    }

    /// Places the cells by tie points alone, in place of whatever did.
    pub(crate) fn set_control_points(&mut self, tie_points: Vec<f64>) {
        (self.scale, self.tie_points, self.matrix) = (Vec::new(), tie_points, Vec::new());
        self.keys.place_corners();
    }

    /// Whether two grids of this many rows and columns lie in the same place. What only one of them
    /// states cannot disagree.
    pub(crate) fn agrees_with(&self, other: &Georeference, rows: usize, cols: usize) -> bool {
        let cells_agree = match (self.transform(), other.transform()) {
            (Some(ours), Some(theirs)) => corners_agree(ours, theirs, rows as f64, cols as f64),
            _ if !self.places_cells() || !other.places_cells() => true,
            (None, None) => {
                are_near(&self.tie_points, &other.tie_points) && are_near(&self.rpc, &other.rpc)
            }
            _ => false,
        };
        cells_agree && self.orientation == other.orientation && self.keys.agree_with(&other.keys)
    }

    /// Whether it has a transform, control points or RPCs.
    pub(crate) fn places_cells(&self) -> bool {
        self.transform().is_some() || !self.tie_points.is_empty() || !self.rpc.is_empty()
    }

    /// A cell's height and width in the map's units, if it has a transform.
    pub(crate) fn cell_size(&self) -> Result<Option<[f64; 2]>> {
        let Some(t) = self.transform() else { return Ok(None) };
        let (height, width) = (t[2].hypot(t[5]), t[1].hypot(t[4]));
        let spacing = Setting::named("spacing");
        if self.keys.crs().is_in_degrees() {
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
            let cause = "the cells are sheared, so their sides do not give lengths";
            return refuse(cause, hint!["resample the grid, as gdalwarp does, or pass ", spacing]);
        }
        Ok(Some([height, width]))
    }

    /// The row and column at these map coordinates. The first cell reaches from 0 to 1.
    pub(crate) fn cell_at(&self, x: f64, y: f64) -> Option<[f64; 2]> {
        let t = self.transform()?;
        let (x, y, area) = (x - t[0], y - t[3], t[1] * t[5] - t[2] * t[4]);
        Some([(y * t[1] - x * t[4]) / area, (x * t[5] - y * t[2]) / area])
    }

    /// GDAL's geotransform: the corner of the cell at `(row, col)` has
    /// `x = t[0] + col × t[1] + row × t[2]` and `y = t[3] + col × t[4] + row × t[5]`.
    pub(crate) fn transform(&self) -> Option<[f64; 6]> {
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
        if self.keys.places_centres() {
            t[0] -= (t[1] + t[2]) / 2.0;
            t[3] -= (t[4] + t[5]) / 2.0;
        }
        (t.iter().all(|number| number.is_finite()) && t[1] * t[5] != t[2] * t[4]).then_some(t)
    }
}

/// The length of a degree to the north and to the east.
fn metres_in_a_degree(latitude: f64) -> [f64; 2] {
    let [a, b] = WGS_84;
    let (sin, cos) = latitude.to_radians().sin_cos();
    let w = (a * cos).hypot(b * sin);
    [(a * b).powi(2) / w.powi(3), a * a * cos / w].map(f64::to_radians)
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

    const MODEL_TYPE: u16 = 1024;
    const RASTER_TYPE: u16 = 1025;
    const GEOGRAPHIC_CRS: u16 = 2048;
    const PROJECTED_CRS: u16 = 3072;
    const PROJECTION: u16 = 3074;

    fn with_codes(codes: &[(u16, u16)], place: &Georeference) -> Georeference {
        let entries = codes.iter().flat_map(|&(key, code)| [key, 0, 1, code]);
        let directory = [1, 1, 0, codes.len() as u16].into_iter().chain(entries).collect();
        Georeference { keys: GeoKeys { directory, ..GeoKeys::default() }, ..place.clone() }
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
    fn a_transform_gives_sizes_and_cells() {
        let mut place = Georeference::default();
        place.set_transform([100.0, 8.0, 12.0, 200.0, 6.0, -16.0]);
        assert_eq!(place.cell_size().unwrap(), Some([20.0, 10.0]));
        assert_eq!(
            place.cell_at(100.0 + 3.0 * 8.0 + 12.0, 200.0 + 3.0 * 6.0 - 16.0),
            Some([1.0, 3.0])
        );
        place.set_transform([100.0, 8.0, 1.0, 200.0, 0.0, -8.0]);
        assert!(place.cell_size().unwrap_err().cause().contains("sheared"));
        // These are the lengths of a degree at latitude 60.
        let north = Georeference::north_up(0.0, 61.0, 1.0, 1.0);
        let degrees = Georeference { keys: GeoKeys::degrees(), size: [2, 5], ..north };
        assert!(degrees.cell_size().unwrap_err().to_string().contains("111412.29,55800.00"));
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
            keys: GeoKeys {
                directory: vec![1, 1, 0, 1, 3088, 34736, 1, 0],
                numbers: vec![longitude],
                text: Vec::new(),
            },
            ..bare.clone()
        };
        assert!(agree(&centred_on(10.0), &centred_on(10.000_000_001)));
        assert!(!agree(&centred_on(10.0), &centred_on(11.0)));
    }
}
