//! What ImageJ, OME and tifffile say of a stack, in the description of its first page.

use super::directory::{Directory, tag};
use super::or_take_as_stored;
use super::page::Page;
use crate::error::{refuse, shortened};
use crate::grid::Calibration;
use crate::hint::hint;
use crate::read::gdal::{children, finite, parse_xml};
use crate::{Kind, Result};
use roxmltree::Node;
use std::collections::HashMap;

/// What the pages along an axis differ in.
#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Layers,
    Channels,
    Times,
}

impl Axis {
    fn of(letter: char) -> Axis {
        match letter {
            // tifffile's letters for channels, samples and wavelengths.
            'C' | 'S' | 'E' => Axis::Channels,
            'T' => Axis::Times,
            _ => Axis::Layers,
        }
    }
}

#[derive(Default)]
pub struct Description {
    /// The axes beside those of a page, with their lengths. The last one changes with each page.
    pub axes: Vec<(Axis, u64)>,
    /// Whether the writer may have listed only the first page.
    pub may_be_unlisted: bool,
    /// Whether the pages are in another order than that of the axes.
    pub is_shuffled: bool,
    /// Whether the samples of a pixel are the first axis of an array, and are not said to be colours.
    pub has_unnamed_planes: bool,
    pub calibration: Option<Calibration>,
    /// The scale and the offset of the values.
    pub scale: Option<[f64; 2]>,
}

impl Description {
    /// For pages with this many `samples` in a pixel. With `is_stored`, the values' scale is not read.
    pub fn new(
        first: Directory<'_>,
        page: &Page<'_>,
        samples: usize,
        is_stored: bool,
    ) -> Result<Description> {
        let bytes = first.field(tag::IMAGE_DESCRIPTION)?.text();
        // ImageJ may write Latin-1.
        let latin = |_| bytes.iter().copied().map(char::from).collect();
        let text: String = str::from_utf8(bytes).map_or_else(latin, String::from);
        let mut description = if text.starts_with("ImageJ=") || text.starts_with("SCIFIO=") {
            let keys = text.lines().filter_map(|line| line.split_once('=')).collect();
            let scale = if is_stored { None } else { imagej_scale(&keys, page)? };
            Description { scale, ..imagej(&keys, first)? }
        } else if text.trim_end().ends_with("OME>") {
            ome(parse_xml(text.trim(), "the OME metadata")?.root_element(), samples)?
        } else {
            shaped(&text, page, samples).unwrap_or_default()
        };
        description.axes.retain(|&(_, len)| len > 1);
        Ok(description)
    }
}

type Keys<'a> = HashMap<&'a str, &'a str>;

fn imagej(keys: &Keys<'_>, first: Directory<'_>) -> Result<Description> {
    const NO_UNIT: u64 = 1;
    let axis = |(key, axis)| Some((axis, keys.get(key)?.trim().parse().ok()?));
    let named = [("frames", Axis::Times), ("slices", Axis::Layers), ("channels", Axis::Channels)];
    let mut axes = Vec::from_iter(named.into_iter().filter_map(axis));
    if axes.is_empty() {
        axes.extend(axis(("images", Axis::Layers)));
    }
    let side = |tag| {
        let resolution = first.field(tag)?.rational().filter(|parts| !parts.contains(&0));
        Result::Ok(resolution.map(|[pixels, units]| units as f64 / pixels as f64))
    };
    let width = side(tag::X_RESOLUTION)?.unwrap_or(1.0);
    let height = side(tag::Y_RESOLUTION)?.unwrap_or(width);
    let thickness = keys.get("spacing").and_then(|text| text.trim().parse().ok());
    let sides = [thickness.filter(|&it| it != 0.0).map_or(1.0, f64::abs), height, width];
    // Without a unit of ImageJ's, a resolution in inches or centimetres is a printer's.
    let is_plain = first.integer(tag::RESOLUTION_UNIT)? == Some(NO_UNIT) && sides != [1.0; 3];
    let calibration = keys.get("unit").or(is_plain.then_some(&"")).map(|unit| {
        let own = |key| *keys.get(key).unwrap_or(unit);
        in_one_unit(sides, [own("zunit"), own("yunit"), unit])
    });
    let calibration = calibration.transpose()?;
    Ok(Description { axes, calibration, may_be_unlisted: true, ..Description::default() })
}

/// The straight line of "Analyze > Calibrate", which ImageJ applies to integers only.
fn imagej_scale(keys: &Keys<'_>, page: &Page<'_>) -> Result<Option<[f64; 2]>> {
    const STRAIGHT_LINE: &str = "0";
    let kind = page.encoding.kind;
    let Some(function) = keys.get("cf").filter(|_| kind != Kind::Float) else { return Ok(None) };
    if function.trim() != STRAIGHT_LINE || keys.get("zeroclip") == Some(&"true") {
        let cause =
            "ImageJ calibrated the values of this TIFF with a curve, which masume does not apply";
        return refuse(cause, hint!["save it in 32 bits", or_take_as_stored()]);
    }
    let coefficient = |key| finite(keys.get(key).copied(), "a coefficient of ImageJ's calibration");
    let (offset, scale) = (coefficient("c0")?, coefficient("c1")?);
    // ImageJ holds signed samples with 32768 added, and the line is for those.
    let shift = if (kind, page.encoding.bits) == (Kind::Signed, 16) { 32768.0 } else { 0.0 };
    Ok(Some([scale, offset + shift * scale]))
}

fn ome(root: Node<'_, '_>, samples: usize) -> Result<Description> {
    let Some(pixels) = root.descendants().find(|node| node.tag_name().name() == "Pixels") else {
        return Ok(Description::default());
    };
    let integer = |node: Node<'_, '_>, name: &str| node.attribute(name)?.parse::<u64>().ok();
    let len = |letter| {
        let len = integer(pixels, &format!("Size{letter}")).unwrap_or(1);
        // OME counts the samples of a pixel among the channels.
        if letter == 'C' { len.div_ceil(samples as u64) } else { len }
    };
    let order = pixels.attribute("DimensionOrder").unwrap_or("XYZCT");
    let letters = || order.chars().rev().filter(|letter| "ZCT".contains(*letter));
    let is_shuffled = children(pixels, "TiffData").any(|planes| {
        let index = letters().fold(0u64, |index, letter| {
            let first = integer(planes, &format!("First{letter}")).unwrap_or(0);
            index.saturating_mul(len(letter)).saturating_add(first)
        });
        index != integer(planes, "IFD").unwrap_or(0)
    });
    let side = |letter| {
        let side = pixels.attribute(&*format!("PhysicalSize{letter}"))?.parse().ok();
        side.filter(|&side: &f64| side > 0.0 && side.is_finite())
    };
    let unit = |letter| pixels.attribute(&*format!("PhysicalSize{letter}Unit")).unwrap_or("µm");
    let calibration = side('Y').zip(side('X')).map(|(height, width)| {
        in_one_unit([side('Z').unwrap_or(f64::NAN), height, width], ['Z', 'Y', 'X'].map(unit))
    });
    Ok(Description {
        axes: letters().map(|letter| (Axis::of(letter), len(letter))).collect(),
        is_shuffled,
        calibration: calibration.transpose()?,
        ..Description::default()
    })
}

/// tifffile's description, which is like `{"shape": [3, 2, 5], "axes": "TYX"}`.
fn shaped(text: &str, page: &Page<'_>, samples: usize) -> Option<Description> {
    let json: serde_json::Value = serde_json::from_str(text).ok()?;
    let sides = Vec::from_iter(json["shape"].as_array()?.iter().filter_map(|side| side.as_u64()));
    let letters = json["axes"].as_str().unwrap_or_default();
    let named = letters.chars().map(Axis::of).chain(std::iter::repeat(Axis::Layers));
    let mut axes = Vec::from_iter(named.zip(sides.iter().copied()));
    // The last sides are those of a page.
    let mut covered = 1u64;
    while covered < (page.rows * page.cols).saturating_mul(samples) as u64
        && let Some((_, side)) = axes.pop()
    {
        covered = covered.saturating_mul(side);
    }
    let planes = [samples, page.rows, page.cols].map(|side| side as u64);
    Some(Description {
        axes,
        may_be_unlisted: json["truncated"] == true,
        has_unnamed_planes: page.is_planar() && sides.ends_with(&planes) && !letters.contains('S'),
        ..Description::default()
    })
}

/// Sides that each have a unit, in the unit of the last.
fn in_one_unit(mut sides: [f64; 3], units: [&str; 3]) -> Result<Calibration> {
    let unit = units[2];
    for (side, own) in sides.iter_mut().zip(units) {
        if own == unit || side.is_nan() {
            continue;
        }
        let Some((from, to)) = nanometres(own).zip(nanometres(unit)) else {
            let [own, unit] = [own, unit].map(|unit| shortened(unit.as_bytes()));
            let cause = format!("the sides of this TIFF's cells are in `{own}` and in `{unit}`");
            return refuse(cause, "save it with one unit for all axes");
        };
        *side = *side * from / to;
    }
    Ok(Calibration { sides, unit: unit.into() })
}

fn nanometres(unit: &str) -> Option<f64> {
    match unit {
        "Å" => Some(0.1),
        "nm" => Some(1.0),
        "µm" | "μm" | "um" | "micron" | "microns" | "\\u00B5m" => Some(1e3),
        "mm" => Some(1e6),
        "cm" => Some(1e7),
        "m" => Some(1e9),
        _ => None,
    }
}
