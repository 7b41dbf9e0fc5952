//! Coordinate reference systems: how a GeoTIFF states one, and whether two are the same.

use super::wkt;
use std::iter::zip;

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_CRS: u16 = 2048;
const ELLIPSOID: u16 = 2056;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PROJECTED_CRS: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const PROJECTION: u16 = 3074;
const PROJECTION_METHOD: u16 = 3075;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const PROJECTION_PARAMETERS: std::ops::RangeInclusive<u16> = 3078..=3096;

/// The values of `MODEL_TYPE`.
const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const USER_DEFINED: u16 = 32767;

/// The tags that hold a key's numbers and its text.
const IN_NUMBERS: u16 = 34736;
const IN_TEXT: u16 = 34737;

/// GDAL and ArcGIS read well-known text from a citation that starts with this.
const BEFORE_WKT: &str = "ESRI PE String = ";

/// The semi-axes of WGS 84, which are also those of GRS 80 to a tenth of a millimetre.
pub const WGS_84: [f64; 2] = [6_378_137.0, 6_356_752.314_2];

/// A GeoTIFF's keys, as they are stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GeoKeys {
    /// A header and then the keys, each of four numbers: its name, the tag that holds its value or
    /// else 0, a count, and the value or its index.
    pub directory: Vec<u16>,
    pub numbers: Vec<f64>,
    pub text: Vec<u8>,
}

impl GeoKeys {
    /// The same keys with the system of a well-known text, if it is one.
    pub fn with_wkt(&self, text: &str) -> Option<GeoKeys> {
        let crs = Crs::of_wkt(text)?;
        let citation = format!("{BEFORE_WKT}{}|\0", text.trim());
        let len = u16::try_from(citation.len() - 1).ok()?;
        let (model, key, text) = match (crs.model, crs.code) {
            (Some(PROJECTED), Some(code)) => (PROJECTED, [PROJECTED_CRS, 0, 1, code], Vec::new()),
            (_, Some(code)) => (GEOGRAPHIC, [GEOGRAPHIC_CRS, 0, 1, code], Vec::new()),
            (_, None) => (USER_DEFINED, [PROJECTED_CITATION, IN_TEXT, len, 0], citation.into()),
        };
        let raster_type = [RASTER_TYPE, 0, 1, self.code(RASTER_TYPE).unwrap_or(1)];
        let directory = [[1, 1, 0, 3], [MODEL_TYPE, 0, 1, model], raster_type, key].concat();
        Some(GeoKeys { directory, numbers: Vec::new(), text })
    }

    /// Keys that say only that the coordinates are degrees.
    pub fn degrees() -> GeoKeys {
        GeoKeys { directory: vec![1, 1, 0, 1, MODEL_TYPE, 0, 1, GEOGRAPHIC], ..GeoKeys::default() }
    }

    /// Whether the file places the centres of cells, and not their corners.
    pub fn places_centres(&self) -> bool {
        self.code(RASTER_TYPE) == Some(2)
    }

    pub fn place_corners(&mut self) {
        for entry in self.directory.chunks_exact_mut(4).skip(1) {
            if entry[0] == RASTER_TYPE {
                entry[3] = 1;
            }
        }
    }

    pub fn crs(&self) -> Crs {
        let (projected, geographic) = (self.code(PROJECTED_CRS), self.code(GEOGRAPHIC_CRS));
        let model = self.code(MODEL_TYPE).or(projected.and(Some(PROJECTED)));
        if model.is_none()
            && let Some(crs) = self.wkt().and_then(Crs::of_wkt)
        {
            return crs;
        }
        let model = model.or(geographic.and(Some(GEOGRAPHIC)));
        let utm = projected.and_then(utm_system);
        let geographic = geographic.or(utm.map(|(geographic, _)| geographic));
        let is_like_wgs_84 = matches!(geographic, Some(4258 | 4269 | 4326))
            || matches!(self.code(ELLIPSOID), Some(7019 | 7030));
        let ellipsoid = self.number(SEMI_MAJOR_AXIS).and_then(|major| {
            let minor = self.number(SEMI_MINOR_AXIS).map(|minor| [major, minor]);
            minor.or(self.number(INVERSE_FLATTENING).map(|inverse| semi_axes(major, inverse)))
        });
        let unit = match self.code(LINEAR_UNIT) {
            Some(9001) => Some(1.0),
            Some(9002) => Some(0.3048),
            Some(9003) => Some(1200.0 / 3937.0),
            Some(9036) => Some(1000.0),
            _ => self.number(LINEAR_UNIT_SIZE).or(utm.and(Some(1.0))),
        };
        Crs {
            model,
            code: if model == Some(GEOGRAPHIC) { geographic } else { projected },
            geographic,
            ellipsoid: ellipsoid.or(is_like_wgs_84.then_some(WGS_84)),
            unit,
            projection: self.projection(self.code(PROJECTION).or(utm.map(|(_, code)| code))),
        }
    }

    /// The projection that has this EPSG code, or that the keys spell out.
    fn projection(&self, code: Option<u16>) -> Option<Projection> {
        if let Some(code @ (16001..=16060 | 16101..=16160)) = code {
            let meridian = f64::from(code % 100) * 6.0 - 183.0;
            let northing = if code > 16100 { 1e7 } else { 0.0 };
            return Some(Projection::new("Transverse Mercator", [meridian, 0.9996, 5e5, northing]));
        }
        let method = match self.code(PROJECTION_METHOD).or(code)? {
            1 => "Transverse Mercator",
            7 => "Mercator",
            8 | 9 => "Lambert Conformal Conic",
            10 => "Lambert Azimuthal Equal Area",
            11 => "Albers",
            15 => "Polar Stereographic",
            24 => "Sinusoidal",
            other => &format!("{other:05}"),
        };
        Some(Projection::new(method, PROJECTION_PARAMETERS.filter_map(|key| self.number(key))))
    }

    /// Whether nothing shows that two systems differ. Names do not count, since each program has
    /// its own.
    pub fn agree_with(&self, other: &GeoKeys) -> bool {
        PROJECTION_PARAMETERS
            .into_iter()
            .all(|key| agree(self.number(key), other.number(key), is_near))
            && self.crs().agrees_with(&other.crs())
    }

    fn entry(&self, key: u16) -> Option<[u16; 4]> {
        self.directory.as_chunks().0.iter().skip(1).copied().find(|entry| entry[0] == key)
    }

    /// A key's code, unless that is "undefined" or "user-defined".
    fn code(&self, key: u16) -> Option<u16> {
        let [_, 0, _, code @ 1..USER_DEFINED] = self.entry(key)? else { return None };
        Some(code)
    }

    fn number(&self, key: u16) -> Option<f64> {
        let [_, IN_NUMBERS, _, index] = self.entry(key)? else { return None };
        self.numbers.get(usize::from(index)).copied()
    }

    fn wkt(&self) -> Option<&str> {
        let [_, IN_TEXT, len, start] = self.entry(PROJECTED_CITATION)? else { return None };
        let citation = self.text.get(start.into()..)?.get(..len.into())?;
        str::from_utf8(citation).ok()?.strip_prefix(BEFORE_WKT)
    }
}

/// The codes of the geographic system and of the projection, for the usual systems of UTM zones.
fn utm_system(code: u16) -> Option<(u16, u16)> {
    let zone = code % 100;
    match code {
        25828..=25838 => Some((4258, 16000 + zone)),
        26901..=26923 => Some((4269, 16000 + zone)),
        32601..=32660 => Some((4326, 16000 + zone)),
        32701..=32760 => Some((4326, 16100 + zone)),
        _ => None,
    }
}

/// An inverse flattening of 0 stands for a sphere.
fn semi_axes(major: f64, inverse_flattening: f64) -> [f64; 2] {
    [major, if inverse_flattening == 0.0 { major } else { major - major / inverse_flattening }]
}

/// What is known of a system, however it was stated.
pub struct Crs {
    model: Option<u16>,
    /// EPSG's codes for the whole system, and for the geographic one under it.
    code: Option<u16>,
    geographic: Option<u16>,
    ellipsoid: Option<[f64; 2]>,
    /// The metres in a unit of the map.
    unit: Option<f64>,
    projection: Option<Projection>,
}

impl Crs {
    fn of_wkt(text: &str) -> Option<Crs> {
        const PROJECTED_ROOTS: &[&str] = &["PROJCS", "PROJCRS"];
        const GEOGRAPHIC_ROOTS: &[&str] = &["GEOGCS", "GEOGCRS", "GEODCRS"];
        let nodes = wkt::parse(text)?;
        let all = |keywords: &'static [&str]| nodes.iter().filter(move |node| node.is(keywords));
        let is_root = |node: &wkt::Node<'_>| node.is(PROJECTED_ROOTS) || node.is(GEOGRAPHIC_ROOTS);
        let root = nodes.iter().position(is_root)?;
        let own = |keywords| all(keywords).find(|node| node.parent == Some(root));
        let is_projected = nodes[root].is(PROJECTED_ROOTS);
        let code = own(&["AUTHORITY", "ID"]).and_then(|node| match node.values[..] {
            ["EPSG", code, ..] => code.parse().ok().filter(|code| (1..USER_DEFINED).contains(code)),
            _ => None,
        });
        let ellipsoid = all(&["SPHEROID", "ELLIPSOID"]).next();
        let unit = own(&["UNIT", "LENGTHUNIT"]).filter(|_| is_projected);
        let method = all(&["PROJECTION", "METHOD"]).next().filter(|_| is_projected);
        let parameters = all(&["PARAMETER"]).filter_map(|node| node.number(1));
        Some(Crs {
            model: Some(if is_projected { PROJECTED } else { GEOGRAPHIC }),
            code,
            geographic: None,
            ellipsoid: ellipsoid.and_then(|it| Some(semi_axes(it.number(1)?, it.number(2)?))),
            unit: unit.and_then(|node| node.number(1)),
            projection: method.map(|node| Projection::new(node.values[0], parameters)),
        })
    }

    pub fn is_stated(&self) -> bool {
        self.model.is_some()
    }

    pub fn is_in_degrees(&self) -> bool {
        self.model == Some(GEOGRAPHIC)
    }

    fn agrees_with(&self, other: &Crs) -> bool {
        let equal = |ours, theirs| ours == theirs;
        // Without EPSG's tables, most codes cannot be shown to mean what another file spells out.
        let is_opaque_to = |a: &Crs, b: &Crs| {
            a.code.is_some() && a.projection.is_none() && b.code.is_none() && b.projection.is_some()
        };
        agree(self.model, other.model, equal)
            && agree(self.code, other.code, equal)
            && agree(self.geographic, other.geographic, equal)
            && agree(self.unit, other.unit, is_near)
            && agree(self.ellipsoid, other.ellipsoid, |a, b| {
                zip(a, b).all(|(a, b)| (a - b).abs() < 0.1)
            })
            && agree(self.projection.as_ref(), other.projection.as_ref(), Projection::is_like)
            && !is_opaque_to(self, other)
            && !is_opaque_to(other, self)
    }
}

/// Each dialect has its own names for parameters, and leaves out some that are 0 or 1. So only the
/// other values are kept, in order of size.
struct Projection {
    /// Its letters and digits, in lower case.
    method: String,
    parameters: Vec<f64>,
}

impl Projection {
    fn new(method: &str, parameters: impl IntoIterator<Item = f64>) -> Projection {
        let mut parameters = Vec::from_iter(parameters);
        parameters.retain(|&value| value != 0.0 && value != 1.0);
        parameters.sort_by(f64::total_cmp);
        parameters.dedup();
        let method = method.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        Projection { method, parameters }
    }

    /// One dialect's `Albers` is another's `Albers_Conic_Equal_Area`.
    fn is_like(&self, other: &Projection) -> bool {
        (self.method.starts_with(&other.method) || other.method.starts_with(&self.method))
            && are_near(&self.parameters, &other.parameters)
    }
}

/// What only one side states cannot disagree.
fn agree<T>(ours: Option<T>, theirs: Option<T>, is_same: impl Fn(T, T) -> bool) -> bool {
    ours.zip(theirs).is_none_or(|(ours, theirs)| is_same(ours, theirs))
}

fn is_near(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || (a - b).abs() <= 1e-7 * a.abs().max(1.0)
}

pub fn are_near(ours: &[f64], theirs: &[f64]) -> bool {
    ours.len() == theirs.len() && zip(ours, theirs).all(|(&a, &b)| is_near(a, b))
}
