//! How many layers a TIFF has. The programs that write stacks describe them on the first page.

use super::directory::{Directory, tag};
use super::page::Page;
use crate::error::refuse;
use crate::hint::hint;
use crate::{Hint, Result, Setting};

/// The layers of a file that lists this many pages, with this many `samples` in a pixel. ImageJ
/// lists only the first page of a large stack, and tifffile and MetaMorph may too.
///
/// Pages that may be no layers are refused, unless the user has said that the file `is_volume`.
pub fn layers(
    first: Directory<'_>,
    page: &Page<'_>,
    samples: usize,
    listed: usize,
    is_volume: bool,
    notes: &mut Vec<Hint>,
) -> Result<u64> {
    if first.integer(tag::IMAGE_DEPTH)? > Some(1) {
        let cause = "this TIFF keeps a stack in the tiles of one page, which masume does not read";
        return refuse(cause, "save it with a page for each layer");
    }
    let description = first.field(tag::IMAGE_DESCRIPTION)?.text();
    // ImageJ may write a unit's name in Latin-1, after the counts.
    let description = description.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let Stated { mut sides, channels } = stated(description, page, samples);
    sides.retain(|&side| side > 1);
    let stated = sides.iter().fold(1, |all: u64, &side| all.saturating_mul(side));
    let planes = first.field(tag::UIC2)?.len() as u64;
    let stated = stated.max(planes);
    // A page that was cut from a stack may have kept its description, so that alone proves nothing.
    let may_be_unlisted =
        planes > 1 || description.starts_with("ImageJ=") || description.contains(TRUNCATED);
    let is_unlisted = listed == 1
        && stated > 1
        && may_be_unlisted
        && page.runs_on(first, stated, is_volume || planes > 1)?;
    let layers = if is_unlisted { stated } else { listed as u64 };
    if sides.len() > 1 && layers > 1 {
        let cause =
            format!("this TIFF is a stack of {} dimensions, and a volume has 3", sides.len() + 2);
        return refuse(cause, "save one of its channels or times");
    }
    if layers > 1 && !is_volume {
        if stated > 1 && layers != stated {
            let cause =
                format!("this TIFF has {layers} pages, but the first speaks of {stated} layers");
            return refuse(
                cause,
                hint!["pass ", Setting::named("volume"), " if its pages are one whole stack"],
            );
        }
        if channels > Some(1) {
            let cause = format!("this TIFF has {layers} channels, and a grid is one");
            return refuse(
                cause,
                hint![
                    "save one of them, or pass ",
                    Setting::named("volume"),
                    " if they are layers"
                ],
            );
        }
    }
    if layers == 1 && samples > 1 && page.is_planar() && description.contains(SHAPE) {
        // tifffile saves any array of 3 or 4 layers in this way.
        let read = format!("read the array's {samples} planes as one colour image; ");
        notes.push(hint![read, Setting::named("volume"), " reads them as layers"]);
    }
    Ok(layers)
}

/// What comes before the sides in tifffile's description, which is like `{"shape": [3, 2, 5]}`.
const SHAPE: &str = r#""shape": ["#;

/// What tifffile's description says if only the first page is listed.
const TRUNCATED: &str = r#""truncated": true"#;

/// A stack as ImageJ, OME or tifffile describes it.
struct Stated {
    /// Its sides, beside those of a page.
    sides: Vec<u64>,
    /// The one of those that counts channels.
    channels: Option<u64>,
}

fn stated(description: &str, page: &Page<'_>, samples: usize) -> Stated {
    let number_after = |key: &str| {
        let rest = description.split_once(key)?.1;
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    };
    if description.starts_with("ImageJ=") {
        let sides = ["\nchannels=", "\nslices=", "\nframes="].map(number_after);
        let is_stated = sides.iter().any(Option::is_some);
        let images = number_after("\nimages=").filter(|_| !is_stated);
        return Stated {
            sides: sides.into_iter().flatten().chain(images).collect(),
            channels: sides[0],
        };
    }
    if description.contains("<OME") {
        // OME counts the samples of a pixel among the channels.
        let channels = number_after(" SizeC=\"").map(|all: u64| all / samples as u64);
        let others = [" SizeZ=\"", " SizeT=\""].into_iter().filter_map(number_after);
        return Stated { sides: others.chain(channels).collect(), channels };
    }
    let shape = description.split_once(SHAPE).and_then(|(_, rest)| rest.split_once(']'));
    let sides = shape.into_iter().flat_map(|(sides, _)| sides.split(','));
    let mut sides = Vec::from_iter(sides.filter_map(|side| side.trim().parse::<u64>().ok()));
    // The last sides are those of a page.
    let mut covered = 1u64;
    while covered < (page.rows * page.cols).saturating_mul(samples) as u64
        && let Some(side) = sides.pop()
    {
        covered = covered.saturating_mul(side);
    }
    Stated { sides, channels: None }
}
