//! A TIFF's structure: a chain of directories, each a list of tagged fields.

use crate::{Error, Result};

/// The numbers of the tags, under the names of the TIFF and GeoTIFF standards.
pub mod tag {
    pub const NEW_SUBFILE_TYPE: u16 = 254;
    pub const IMAGE_WIDTH: u16 = 256;
    pub const IMAGE_LENGTH: u16 = 257;
    pub const BITS_PER_SAMPLE: u16 = 258;
    pub const COMPRESSION: u16 = 259;
    pub const PHOTOMETRIC: u16 = 262;
    pub const FILL_ORDER: u16 = 266;
    pub const IMAGE_DESCRIPTION: u16 = 270;
    pub const STRIP_OFFSETS: u16 = 273;
    pub const ORIENTATION: u16 = 274;
    pub const SAMPLES_PER_PIXEL: u16 = 277;
    pub const ROWS_PER_STRIP: u16 = 278;
    pub const STRIP_BYTE_COUNTS: u16 = 279;
    pub const X_RESOLUTION: u16 = 282;
    pub const Y_RESOLUTION: u16 = 283;
    pub const PLANAR_CONFIGURATION: u16 = 284;
    pub const RESOLUTION_UNIT: u16 = 296;
    pub const SOFTWARE: u16 = 305;
    pub const PREDICTOR: u16 = 317;
    pub const COLOR_MAP: u16 = 320;
    pub const TILE_WIDTH: u16 = 322;
    pub const TILE_LENGTH: u16 = 323;
    pub const TILE_OFFSETS: u16 = 324;
    pub const TILE_BYTE_COUNTS: u16 = 325;
    pub const SUB_IFDS: u16 = 330;
    pub const EXTRA_SAMPLES: u16 = 338;
    pub const SAMPLE_FORMAT: u16 = 339;
    pub const IMAGE_DEPTH: u16 = 32997;
    pub const MODEL_PIXEL_SCALE: u16 = 33550;
    /// MetaMorph's field with an element for each plane of a stack.
    pub const UIC2: u16 = 33629;
    pub const MODEL_TIEPOINT: u16 = 33922;
    pub const MODEL_TRANSFORMATION: u16 = 34264;
    pub const EXIF_IFD: u16 = 34665;
    pub const GEO_KEY_DIRECTORY: u16 = 34735;
    pub const GEO_DOUBLE_PARAMS: u16 = 34736;
    pub const GEO_ASCII_PARAMS: u16 = 34737;
    pub const GDAL_METADATA: u16 = 42112;
    pub const GDAL_NODATA: u16 = 42113;
    pub const RPC_COEFFICIENTS: u16 = 50844;
}

/// The values of the tag `PHOTOMETRIC`.
pub mod photometric {
    pub const MIN_IS_WHITE: u64 = 0;
    pub const MIN_IS_BLACK: u64 = 1;
    pub const RGB: u64 = 2;
    pub const PALETTE: u64 = 3;
    pub const MASK: u64 = 4;
}

/// The numbers of the types that a field's elements may have.
pub mod field_type {
    pub const ASCII: u16 = 2;
    pub const SHORT: u16 = 3;
    pub const LONG: u16 = 4;
    pub const RATIONAL: u16 = 5;
    pub const FLOAT: u16 = 11;
    pub const DOUBLE: u16 = 12;
    pub const LONG8: u16 = 16;

    /// The bytes in an element, or 0 for a type that the standards lack.
    pub fn size(field_type: u16) -> usize {
        match field_type {
            1 | ASCII | 6 | 7 => 1,
            SHORT | 8 => 2,
            LONG | 9 | FLOAT | 13 => 4,
            RATIONAL | 10 | DOUBLE | LONG8 | 17 | 18 => 8,
            _ => 0,
        }
    }
}

pub fn invalid_tiff(why: impl std::fmt::Display) -> Error {
    // GDAL forgives many faults, so a file that has one need not have been damaged.
    let fix = "get it again, or if GDAL reads it, save it again with gdal_translate";
    Error::advised(format!("cannot read this TIFF image: {why}"), fix)
}

/// A whole TIFF file.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub bytes: &'a [u8],
    pub is_big_endian: bool,
    /// The bytes in an offset: 4, or 8 in a BigTIFF.
    offset_size: usize,
}

impl<'a> File<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<File<'a>> {
        let offset_size = match bytes.first_chunk() {
            Some(b"II*\0" | b"MM\0*") => 4,
            Some(b"II+\0" | b"MM\0+") => 8,
            _ => return Err(invalid_tiff("it does not start as one")),
        };
        Ok(File { bytes, is_big_endian: bytes[0] == b'M', offset_size })
    }

    /// Every directory, in order. After an error there are no more.
    pub fn directories(self) -> impl Iterator<Item = Result<Directory<'a>>> {
        // The first link follows the signature, which is as long as an offset.
        let mut link = Some(self.offset_size as u64);
        // Directories do not overlap, so more of them than the file has room for are a loop.
        let mut room = self.bytes.len();
        let mut follow = move |link: u64| {
            let start = self.integer(self.slice(link, self.offset_size as u64)?);
            if start == 0 {
                return Ok(None);
            }
            let count_size = if self.offset_size == 8 { 8 } else { 2 };
            let count = self.integer(self.slice(start, count_size)?);
            let len = count.saturating_mul(self.entry_size() as u64);
            let entries = self.slice(start + count_size, len)?;
            let left = room.checked_sub(entries.len() + self.offset_size);
            room = left.ok_or_else(|| invalid_tiff("its list of pages never ends"))?;
            Ok(Some((Directory { file: self, start, entries }, start + count_size + len)))
        };
        std::iter::from_fn(move || {
            let found = follow(link.take()?).transpose()?;
            Some(found.map(|(directory, next_link)| {
                link = Some(next_link);
                directory
            }))
        })
    }

    /// An entry is a tag, a type, a count, and the elements or their offset.
    fn entry_size(self) -> usize {
        4 + 2 * self.offset_size
    }

    fn slice(self, start: u64, len: u64) -> Result<&'a [u8]> {
        let end = start.checked_add(len).filter(|&end| end <= self.bytes.len() as u64);
        let end =
            end.ok_or_else(|| invalid_tiff("it points past its end, so it may be cut short"))?;
        Ok(&self.bytes[start as usize..end as usize])
    }

    fn integer(self, bytes: &[u8]) -> u64 {
        let push = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rfold(0, push) }
    }
}

/// The fields of one image: a page, a mask or an overview.
#[derive(Clone, Copy)]
pub struct Directory<'a> {
    pub file: File<'a>,
    start: u64,
    entries: &'a [u8],
}

impl<'a> Directory<'a> {
    /// The field with this tag. An absent one has no elements.
    pub fn field(self, tag: u16) -> Result<Field<'a>> {
        let file = self.file;
        let mut entries = self.entries.chunks_exact(file.entry_size());
        let type_of = |entry: &[u8]| file.integer(&entry[2..4]) as u16;
        // The standard tells readers to pass over a field of an unknown type.
        let is_wanted = |entry: &&[u8]| {
            file.integer(&entry[..2]) == u64::from(tag) && field_type::size(type_of(entry)) > 0
        };
        let Some(entry) = entries.find(is_wanted) else {
            return Ok(Field { file, field_type: field_type::ASCII, bytes: &[] });
        };
        let field_type = type_of(entry);
        let size = field_type::size(field_type);
        let (count, value) = entry[4..].split_at(file.offset_size);
        let len = file.integer(count).saturating_mul(size as u64);
        let fits = len <= value.len() as u64;
        let bytes =
            if fits { &value[..len as usize] } else { file.slice(file.integer(value), len)? };
        Ok(Field { file, field_type, bytes })
    }

    /// The offsets in the file of this directory, of its long fields, and of the directories under it.
    pub fn metadata_offsets(self) -> Result<Vec<u64>> {
        let file = self.file;
        let mut offsets = vec![self.start];
        for entry in self.entries.chunks_exact(file.entry_size()) {
            let size = field_type::size(file.integer(&entry[2..4]) as u16) as u64;
            let (count, value) = entry[4..].split_at(file.offset_size);
            if file.integer(count).saturating_mul(size) > value.len() as u64 {
                offsets.push(file.integer(value));
            }
        }
        offsets.extend(self.integer(tag::SUB_IFDS)?);
        offsets.extend(self.integer(tag::EXIF_IFD)?);
        Ok(offsets)
    }

    /// The first element of a field of whole numbers, if it is there.
    pub fn integer(self, tag: u16) -> Result<Option<u64>> {
        Ok(self.field(tag)?.get(0))
    }
}

/// The elements that a tag has.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    file: File<'a>,
    field_type: u16,
    pub bytes: &'a [u8],
}

impl<'a> Field<'a> {
    pub fn len(self) -> usize {
        self.integers().len()
    }

    pub fn get(self, index: usize) -> Option<u64> {
        let mut elements = self.bytes.chunks_exact(field_type::size(self.field_type));
        elements.nth(index).map(|bytes| self.file.integer(bytes))
    }

    pub fn integers(self) -> impl ExactSizeIterator<Item = u64> {
        let elements = self.bytes.chunks_exact(field_type::size(self.field_type));
        elements.map(move |bytes| self.file.integer(bytes))
    }

    pub fn floats(self) -> impl ExactSizeIterator<Item = f64> {
        self.integers().map(move |bits| match self.field_type {
            field_type::DOUBLE => f64::from_bits(bits),
            field_type::FLOAT => f32::from_bits(bits as u32).into(),
            _ => bits as f64,
        })
    }

    /// The numerator and the denominator of its first element, if that is a fraction.
    pub fn rational(self) -> Option<[u64; 2]> {
        let halves = Field { field_type: field_type::LONG, ..self };
        (self.field_type == field_type::RATIONAL).then_some([halves.get(0)?, halves.get(1)?])
    }

    /// Its bytes before the first NUL.
    pub fn text(self) -> &'a [u8] {
        &self.bytes[..memchr::memchr(0, self.bytes).unwrap_or(self.bytes.len())]
    }
}
