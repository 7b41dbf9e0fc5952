//! The XML in which GDAL keeps what a form has no place for: in a TIFF's tag, and in `.aux.xml`.

use super::number::Number;
use super::pixels::{Band, Pixels};
use crate::error::{refuse, shortened};
use crate::{Error, Georeference, Result};
use roxmltree::{Document, Node};

const CORRECT: &str = "correct it, or save the image again";

/// `what` names the text in a message.
pub fn parse_xml<'a>(text: &'a str, what: &str) -> Result<Document<'a>> {
    Document::parse(text).map_err(|error| {
        let why = shortened(error.to_string().as_bytes());
        Error::advised(format!("{what} is not valid XML: {why}"), CORRECT)
    })
}

/// The elements under a node that have this name, in any namespace.
pub fn children<'a, 'i>(node: Node<'a, 'i>, name: &str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

/// A number that may have its language's decimal comma, or Visual C's word for infinity.
pub fn number(text: &str) -> Option<Number> {
    Number::parse(text.trim().replace(',', ".").replace("1.#INF", "inf").as_bytes())
}

/// As [`number`], for one that must be there and be finite.
pub fn finite(text: Option<&str>, what: &str) -> Result<f64> {
    let text = text.unwrap_or_default();
    let float = number(text).map(Number::as_real).filter(|float| float.is_finite());
    float.ok_or_else(|| {
        Error::advised(
            format!("{what} is `{}`, which is no number", shortened(text.as_bytes())),
            CORRECT,
        )
    })
}

/// Gives the bands the scales and offsets in a TIFF's tag.
pub fn read_tag(xml: &str, bands: &mut [Band]) -> Result<()> {
    let document = parse_xml(xml, "GDAL's metadata")?;
    for item in children(document.root_element(), "Item") {
        let index = item.attribute("sample").and_then(|index| index.parse::<usize>().ok());
        let Some(band) = index.and_then(|index| bands.get_mut(index)) else { continue };
        match item.attribute("role") {
            Some("scale") => band.scale = Some(finite(item.text(), "the scale")?),
            Some("offset") => band.offset = Some(finite(item.text(), "the offset")?),
            _ => {}
        }
    }
    Ok(())
}

/// The root of an `.aux.xml` file. As in GDAL, what it states outranks what the image does.
#[derive(Clone, Copy)]
pub struct Auxiliary<'a>(pub Node<'a, 'a>);

impl<'a> Auxiliary<'a> {
    pub fn no_data(self, band: usize) -> Option<Number> {
        number(text_of(self.band(band)?, "NoDataValue")?)
    }

    pub fn describe(self, pixels: &mut Pixels) -> Result<()> {
        for (index, band) in pixels.bands.iter_mut().enumerate() {
            let Some(node) = self.band(index) else { continue };
            let stated = |name| text_of(node, name).map(|it| finite(Some(it), name)).transpose();
            band.no_data = self.no_data(index).or(band.no_data);
            band.scale = stated("Scale")?.or(band.scale);
            band.offset = stated("Offset")?.or(band.offset);
        }
        if let Some(table) = self.band(0).and_then(|band| children(band, "ColorTable").next()) {
            let colour = |entry: Node<'_, '_>| {
                let level = |name| entry.attribute(name).and_then(|it| it.parse::<u8>().ok());
                ["c1", "c2", "c3"].map(|name| u16::from(level(name).unwrap_or(0)) * 0x101)
            };
            pixels.raster.frame.palette = Some(children(table, "Entry").map(colour).collect());
        }
        Ok(())
    }

    pub fn place(self, place: &mut Georeference) -> Result<()> {
        let mut system = text_of(self.0, "SRS");
        if let Some(text) = text_of(self.0, "GeoTransform") {
            let numbers = text.split(',').map(|word| finite(Some(word), "a part of GeoTransform"));
            let Ok(transform) = Result::<Vec<_>>::from_iter(numbers)?.try_into() else {
                return refuse("GeoTransform does not have six numbers", CORRECT);
            };
            place.set_transform(transform);
        } else if let Some(list) = children(self.0, "GCPList").next() {
            let mut tie_points = Vec::new();
            for point in children(list, "GCP") {
                // A point has no layer, and need have no height.
                for name in ["Pixel", "Line", "Layer", "X", "Y", "Z"] {
                    tie_points.push(finite(point.attribute(name).or(Some("0")), name)?);
                }
            }
            place.set_control_points(tie_points);
            system = list.attribute("Projection");
        }
        if let Some(keys) = system.and_then(|wkt| place.keys.with_wkt(wkt)) {
            place.keys = keys;
        }
        Ok(())
    }

    fn band(self, index: usize) -> Option<Node<'a, 'a>> {
        let number = (index + 1).to_string();
        children(self.0, "PAMRasterBand").find(|band| band.attribute("band") == Some(&number))
    }
}

fn text_of<'a>(node: Node<'a, 'a>, child: &str) -> Option<&'a str> {
    children(node, child).next()?.text()
}
