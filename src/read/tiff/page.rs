//! One image of a TIFF, put together from its blocks, which are strips or tiles.

use super::codec::Codec;
use super::directory::{Directory, Field, invalid_tiff, tag};
use super::encoding::Encoding;
use crate::error::refuse;
use crate::grid::{Cell, each_width};
use crate::hint::hint;
use crate::read::Options;
use crate::read::raster::{check_size, cut_short};
use crate::{Cells, Result, Setting, alloc};
use std::iter::zip;

#[derive(Clone)]
pub struct Page<'a> {
    pub rows: usize,
    pub cols: usize,
    pub encoding: Encoding,
    /// The samples in a pixel.
    channels: usize,
    /// 1 if a pixel's samples are stored together, and otherwise as many as the channels.
    planes: usize,
    /// The blocks of the planes before the one that is wanted.
    skipped_blocks: usize,
    block_rows: usize,
    block_cols: usize,
    offsets: Field<'a>,
    byte_counts: Field<'a>,
    /// What the offsets count from.
    file: &'a [u8],
}

/// The part of a strip or a tile that lies within the image.
struct Block<'a> {
    plane: usize,
    top: usize,
    left: usize,
    rows: usize,
    cols: usize,
    /// A sparse file leaves some blocks out.
    data: Option<&'a [u8]>,
}

impl<'a> Page<'a> {
    /// Reads the layout of an image with `channels` samples in a pixel, and checks it against the file.
    pub fn new(directory: Directory<'a>, channels: usize, options: &Options) -> Result<Page<'a>> {
        let side =
            |tag| directory.integer(tag)?.ok_or_else(|| invalid_tiff("it does not give its size"));
        let (rows, cols) = check_size(side(tag::IMAGE_LENGTH)?, side(tag::IMAGE_WIDTH)?, options)?;
        let (block_rows, block_cols) = match directory.integer(tag::TILE_WIDTH)? {
            Some(width) => (side(tag::TILE_LENGTH)?, width),
            None => {
                let stated = directory.integer(tag::ROWS_PER_STRIP)?.filter(|&rows| rows > 0);
                (stated.unwrap_or(u64::MAX).min(rows as u64), cols as u64)
            }
        };
        let block_side = |side: u64| match usize::try_from(side) {
            Ok(side @ 1..) => Ok(side),
            _ => Err(invalid_tiff("its strips or tiles have no valid size")),
        };
        let block_cols = block_side(block_cols)?;
        let either = |tiles, strips| match directory.field(tiles)? {
            field if field.len() > 0 => Ok(field),
            _ => directory.field(strips),
        };
        let is_planar = directory.integer(tag::PLANAR_CONFIGURATION)? == Some(2);
        let planes = if is_planar { channels } else { 1 };
        let page = Page {
            rows,
            cols,
            encoding: Encoding::new(directory, block_cols, channels / planes)?,
            channels,
            planes,
            skipped_blocks: 0,
            block_rows: block_side(block_rows)?,
            block_cols,
            offsets: either(tag::TILE_OFFSETS, tag::STRIP_OFFSETS)?,
            byte_counts: either(tag::TILE_BYTE_COUNTS, tag::STRIP_BYTE_COUNTS)?,
            file: directory.file.bytes,
        };
        page.check_blocks()?;
        Ok(page)
    }

    /// The samples of pages that are alike, pixel after pixel. Those of an absent block have the bits `absent`.
    pub fn decode(pages: &[Page<'_>], absent: u64) -> Result<Cells<'static>> {
        let len = (pages[0].rows * pages[0].cols).saturating_mul(pages[0].channels);
        let mut samples = Cells::zeroed(len.saturating_mul(pages.len()), pages[0].encoding.width());
        each_width!(&mut samples, samples => for (page, samples) in zip(pages, samples.to_mut().chunks_mut(len)) {
            page.decode_into(samples, absent)?;
        });
        Ok(samples)
    }

    /// Whether each channel is stored apart.
    pub fn is_planar(&self) -> bool {
        self.planes > 1
    }

    /// One channel of a planar page.
    pub fn plane(&self, plane: usize) -> Page<'a> {
        let skipped_blocks = plane * (self.block_count() / self.planes);
        Page { channels: 1, planes: 1, skipped_blocks, ..self.clone() }
    }

    /// Whether two pages can be layers of one volume.
    pub fn is_like(&self, other: &Page<'_>) -> bool {
        let kind = |page: &Page<'_>| {
            (page.rows, page.cols, page.planes, page.encoding.kind, page.encoding.bits)
        };
        kind(self) == kind(other)
    }

    /// Whether this page starts an unbroken run of `layers` uncompressed images. The run may cover
    /// nothing else that the file points to. Unless `is_certain`, it must also fill its gap in the
    /// file, since a program that edits tags leaves their old bytes behind.
    pub fn runs_on(&self, first: Directory<'_>, layers: u64, is_certain: bool) -> Result<bool> {
        /// Writers may pad a page's data by less than this.
        const ALIGNMENT: u64 = 16;
        if self.encoding.codec != Codec::Uncompressed {
            return Ok(false);
        }
        let start = self.offsets.get(0).unwrap_or(0);
        let mut others = Vec::new();
        for (index, directory) in first.file.directories().enumerate() {
            let directory = directory?;
            others.extend(directory.metadata_offsets()?);
            if index > 0 {
                others.extend(directory.integer(tag::STRIP_OFFSETS)?);
                others.extend(directory.integer(tag::TILE_OFFSETS)?);
            }
        }
        let file_end = self.file.len() as u64;
        let end = others.into_iter().filter(|&offset| offset > start).fold(file_end, u64::min);
        let (room, page) = (end.saturating_sub(start), self.stored_bytes() as u64);
        if let Some(spare) = room.checked_sub(page.saturating_mul(layers)) {
            if spare >= ALIGNMENT && !is_certain {
                let cause = format!(
                    "this TIFF lists one page but speaks of {layers}, and what follows it may not be pixels"
                );
                let pass = hint!["pass ", Setting::named("volume"), " if it is a whole stack"];
                return refuse(cause, hint!["save it again, or ", pass]);
            }
            return Ok(true);
        }
        if end == file_end && room.saturating_sub(page) >= ALIGNMENT.min(page) {
            return Err(cut_short());
        }
        Ok(false)
    }

    /// A later layer of a stack whose images follow this one in the file, with no directories.
    pub fn unlisted(&self, layer: usize) -> Result<Page<'a>> {
        let file =
            self.file.get(layer.saturating_mul(self.stored_bytes())..).ok_or_else(cut_short)?;
        let page = Page { file, ..self.clone() };
        page.check_blocks()?;
        Ok(page)
    }

    /// The bytes that it takes without compression.
    fn stored_bytes(&self) -> usize {
        self.encoding.bytes(self.rows).saturating_mul(self.planes)
    }

    fn decode_into<T: Cell>(&self, samples: &mut [T], absent: u64) -> Result<()> {
        let row_len = self.encoding.row_len;
        let is_in_place = self.block_cols == self.cols && self.planes == 1;
        let mut decoded = Vec::new();
        for block in self.blocks() {
            let len = block.rows.saturating_mul(row_len);
            match block.data {
                Some(data) if is_in_place => {
                    let strip = &mut samples[block.top * row_len..][..len];
                    self.encoding.decode(data, self.block_rows, strip)?;
                }
                Some(data) => {
                    alloc::resize(&mut decoded, len, T::default());
                    self.encoding.decode(data, self.block_rows, &mut decoded)?;
                    for (to, from) in zip(self.rows_of(&block, samples), decoded.chunks(row_len)) {
                        match self.planes {
                            1 => to.copy_from_slice(&from[..to.len()]),
                            planes => {
                                for (to, from) in zip(to.iter_mut().step_by(planes), from) {
                                    *to = *from;
                                }
                            }
                        }
                    }
                }
                // The samples start as 0, and memory that is never written takes no pages.
                None if absent == 0 => {}
                None => {
                    for row in self.rows_of(&block, samples) {
                        if self.planes == 1 {
                            row.fill(T::low_bits(absent));
                        } else {
                            for sample in row.iter_mut().step_by(self.planes) {
                                *sample = T::low_bits(absent);
                            }
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// The stretch of each row of the image from a block's first sample to its last pixel.
    fn rows_of<'s, T>(
        &self,
        block: &Block<'_>,
        samples: &'s mut [T],
    ) -> impl Iterator<Item = &'s mut [T]> + use<'s, T> {
        let start = block.left * self.channels + block.plane;
        let end = (block.left + block.cols) * self.channels;
        let rows = samples.chunks_mut(self.cols * self.channels).skip(block.top).take(block.rows);
        rows.map(move |row| &mut row[start..end])
    }

    /// The blocks down and across a plane.
    fn grid_of_blocks(&self) -> (usize, usize) {
        (self.rows.div_ceil(self.block_rows), self.cols.div_ceil(self.block_cols))
    }

    fn block_count(&self) -> usize {
        let (down, across) = self.grid_of_blocks();
        (down * across).saturating_mul(self.planes)
    }

    fn blocks(&self) -> impl Iterator<Item = Block<'a>> {
        let (down, across) = self.grid_of_blocks();
        (0..self.block_count()).map(move |index| {
            let top = index / across % down * self.block_rows;
            let left = index % across * self.block_cols;
            Block {
                plane: index / across / down,
                top,
                left,
                rows: self.block_rows.min(self.rows - top),
                cols: self.block_cols.min(self.cols - left),
                data: self.data(self.skipped_blocks + index),
            }
        })
    }

    /// As much of a block's bytes as the file holds.
    fn data(&self, index: usize) -> Option<&'a [u8]> {
        let offset = self.offsets.get(index).filter(|&offset| offset > 0)?;
        let stated = self.byte_counts.get(index).unwrap_or(0);
        let whole = self.encoding.bytes(self.block_rows) as u64;
        let len = match (self.encoding.codec, stated, self.offsets.len()) {
            // Simple writers get the count of a single strip wrong, and libtiff forgives them.
            (Codec::Uncompressed, _, 1) | (_, 0, 1) => u64::MAX,
            (Codec::Uncompressed, ..) if self.byte_counts.len() == 0 => whole,
            (_, 0, _) => return None,
            (Codec::Uncompressed, ..) => stated.min(whole),
            _ => stated,
        };
        let within = |place: u64| place.min(self.file.len() as u64) as usize;
        Some(&self.file[within(offset)..within(offset.saturating_add(len))])
    }

    /// Refuses a header that claims more than the file can hold, before it costs memory or time.
    fn check_blocks(&self) -> Result<()> {
        /// Enough for the padding of a small image in a large tile.
        const SLACK: usize = 1 << 26;
        let count = self.block_count();
        let needs_counts = count > 1 && self.encoding.codec != Codec::Uncompressed;
        let counts = self.byte_counts.len();
        if self.offsets.len() < count || counts < count && (needs_counts || counts > 0) {
            return Err(invalid_tiff("it lists too few strips or tiles for its size"));
        }
        let ratio = self.encoding.codec.best_ratio();
        let mut stored = 0usize;
        let mut decoded = 0usize;
        for block in self.blocks() {
            let Some(data) = block.data else { continue };
            if data.len().saturating_mul(ratio) < self.encoding.bytes(block.rows) {
                return Err(cut_short());
            }
            stored = stored.saturating_add(data.len());
            decoded = decoded.saturating_add(self.encoding.bytes(self.block_rows));
        }
        // Equal blocks may share their bytes, but the work must stay in proportion to the image.
        let pixel = self.channels * self.encoding.width();
        let allowance = (self.rows * self.cols).saturating_mul(4 * pixel).saturating_add(SLACK);
        if stored.saturating_sub(allowance) > self.file.len()
            || decoded.saturating_sub(allowance) / ratio > self.file.len()
        {
            return Err(invalid_tiff("its strips or tiles are far larger than the image"));
        }
        Ok(())
    }
}
