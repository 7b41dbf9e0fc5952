//! Which pages of a TIFF are the layers of the grid.

use super::description::{Axis, Description};
use super::directory::{Directory, tag};
use super::page::Page;
use crate::error::refuse;
use crate::hint::hint;
use crate::read::Options;
use crate::read::pixels::pick_one;
use crate::read::raster::band_index;
use crate::{Result, Setting, alloc};

/// The pages to read.
pub struct Stack {
    pub pages: Vec<usize>,
    /// The band that the user asks for, unless it has picked a channel or a time among the pages.
    pub band: Option<u64>,
}

/// The stack of a file that lists this many pages. Pages that may be no layers are refused, unless
/// the user picks some or says that the file is a volume.
pub fn stack(
    first: Directory<'_>,
    page: &Page<'_>,
    description: &Description,
    listed: usize,
    options: &Options,
) -> Result<Stack> {
    if first.integer(tag::IMAGE_DEPTH)? > Some(1) {
        let cause = "this TIFF keeps a stack in the tiles of one page, which masume does not read";
        return refuse(cause, "save it with a page for each layer");
    }
    let (mut band, is_volume) = (options.band, options.volume);
    let mut axes = description.axes.clone();
    let planes = first.field(tag::UIC2)?.len() as u64;
    if axes.is_empty() && planes > 1 {
        axes.push((Axis::Layers, planes));
    }
    let stated = axes.iter().fold(1, |all: u64, &(_, len)| all.saturating_mul(len));
    // ImageJ lists only the first page of a large stack, and tifffile and MetaMorph may too. But a
    // page that was cut from a stack may have kept its description, so that alone proves nothing.
    let is_unlisted = listed == 1
        && stated > 1
        && (description.may_be_unlisted || planes > 1)
        && page.runs_on(first, stated, is_volume || planes > 1)?;
    let len = if is_unlisted { stated as usize } else { listed };
    let mut pages = alloc::collect(0..len);
    if len == 1 || stated == 1 {
        return Ok(Stack { pages, band });
    }
    if len as u64 != stated {
        let cause = format!("this TIFF has {len} pages, but the first speaks of {stated}");
        if axes.len() > 1 || band.is_some() {
            return refuse(cause, "save one whole stack in the file");
        }
        if !is_volume {
            let fix = hint!["pass ", Setting::named("volume"), " if its pages are one whole stack"];
            return refuse(cause, fix);
        }
        return Ok(Stack { pages, band });
    }
    if description.is_shuffled {
        let cause = "this TIFF's pages are not in the order of its axes";
        return refuse(cause, "save it again, for example from ImageJ");
    }
    let find = |axes: &[(Axis, u64)]| {
        let at = |wanted| axes.iter().position(|&(axis, _)| axis == wanted);
        at(Axis::Channels).map(|at| (at, "channel")).or(at(Axis::Times).map(|at| (at, "time")))
    };
    if let Some((at, noun)) = find(&axes)
        && let Some(number) = band.take()
    {
        let len = axes.remove(at).1 as usize;
        let index = band_index(number, len, noun)?;
        let stride = axes[at..].iter().map(|&(_, len)| len as usize).product::<usize>();
        pages.retain(|page| page / stride % len == index);
    }
    match (find(&axes), axes.len()) {
        (None, ..=1) => Ok(Stack { pages, band }),
        (Some(_), 1) if is_volume => Ok(Stack { pages, band }),
        (Some((at, noun)), left @ ..=2) if options.band.is_none() => {
            let cause = format!("this TIFF has {} {noun}s, and a grid is one", axes[at].1);
            refuse(cause, pick_one(left == 1))
        }
        (Some((at, noun)), 1) => {
            let cause = format!("this TIFF also has {} {noun}s", axes[at].1);
            refuse(cause, hint!["pass ", Setting::named("volume"), " if they are layers"])
        }
        _ => {
            let axes = description.axes.len() + 2;
            let cause = format!("this TIFF is a stack of {axes} dimensions, and a volume has 3");
            refuse(cause, "save one of its times")
        }
    }
}
