//! A grid as a TIFF of Deflate strips, with all that its frame says. A volume has a page for each layer.

use super::{image_numbers, no_data};
use crate::grid::{Calibration, Cell, each_width};
use crate::read::tiff::directory::{field_type, photometric, tag};
use crate::{AnyGrid, Form, Georeference, Kind, Value, alloc};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use std::io::{self, Write};

/// A strip has about this many bytes before it is compressed, and at least one row.
const STRIP_BYTES: usize = 1 << 18;

/// A file that would be longer than `longest_classic` becomes a BigTIFF.
pub fn write(grid: &AnyGrid<'_>, longest_classic: u64, output: &mut dyn Write) -> io::Result<()> {
    const DEFLATE: u16 = 8;
    let mut grid = image_numbers(grid, Form::Tiff)?;
    let (no_data, spelt) = if grid.kind() == Kind::Float {
        no_data::float(&grid).map(|(it, bits)| (bits, format!("{it:?}").to_lowercase())).unzip()
    } else {
        let value;
        (grid, value) = with_no_data(grid)?;
        value.map(|value| (value as u64, value.to_string())).unzip()
    };
    let format = match grid.kind() {
        Kind::Float => 3,
        Kind::Signed => 2,
        _ => 1,
    };
    let width = grid.cells().width();
    let [layers, rows, cols] = grid.sides();
    let strip_rows = (STRIP_BYTES / width / cols).clamp(1, rows);
    let strips = each_width!(grid.cells(), cells => compress(&grid, cells, strip_rows, no_data)?);
    let frame = grid.frame();
    let palette = frame.palette.as_ref().filter(|_| grid.kind() == Kind::Unsigned && width <= 2);
    let photometric = palette.map_or(photometric::MIN_IS_BLACK, |_| photometric::PALETTE);
    let mut fields = vec![
        Field::long(tag::IMAGE_WIDTH, cols),
        Field::long(tag::IMAGE_LENGTH, rows),
        Field::short(tag::BITS_PER_SAMPLE, 8 * width as u16),
        Field::short(tag::COMPRESSION, DEFLATE),
        Field::short(tag::PHOTOMETRIC, photometric as u16),
        Field::short(tag::SAMPLES_PER_PIXEL, 1),
        Field::long(tag::ROWS_PER_STRIP, strip_rows),
        Field::short(tag::PLANAR_CONFIGURATION, 1),
        Field::short(tag::SAMPLE_FORMAT, format),
    ];
    fields.extend(grid.georeference().into_iter().flat_map(|place| place_fields(place)));
    fields.extend(frame.calibration.iter().flat_map(|it| imagej_fields(it, layers)));
    fields.extend(palette.map(|palette| palette_field(palette, 1 << (8 * width))));
    fields.extend(spelt.map(|text| Field::text(tag::GDAL_NODATA, text.as_bytes())));
    let mut head = header(&fields, &strips, layers, 4);
    if head.len() as u64 + strips.data.len() as u64 > longest_classic {
        head = header(&fields, &strips, layers, 8);
    }
    output.write_all(&head)?;
    output.write_all(&strips.data)
}

/// A no-data value that no cell has: the grid's own, or another if one is needed. The cells widen
/// if they cannot hold it, or if every value is taken.
fn with_no_data(mut grid: AnyGrid<'_>) -> io::Result<(AnyGrid<'_>, Option<Value>)> {
    let (kind, bytes) = (grid.kind(), grid.cells().width());
    let fits = |&own: &Value| own >= 0 || bytes < 8 || grid.range().1 <= i64::MAX.into();
    let value = no_data::own_integer(&grid).filter(fits).or_else(|| {
        let missing = grid.missing()?;
        [bytes, 2 * bytes].into_iter().find_map(|it| no_data::unused(&grid, missing, kind, it))
    });
    if let Some(value) = value {
        grid = grid.with_room_for(value).map_err(io::Error::other)?;
    }
    Ok((grid, value))
}

/// The compressed strips, one after another. Their offsets go before them, so they wait in memory.
#[derive(Default)]
struct Strips {
    data: Vec<u8>,
    lengths: Vec<u64>,
}

impl Write for Strips {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // The encoder writes again as it is dropped, and a second failed allocation would abort.
        if std::thread::panicking() {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        alloc::append(&mut self.data, bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn compress<T: Cell>(
    grid: &AnyGrid<'_>,
    cells: &[T],
    strip_rows: usize,
    no_data: Option<u64>,
) -> io::Result<Strips> {
    let mut strips = Strips::default();
    let mut filled = Vec::new();
    let [_, rows, cols] = grid.sides();
    let mut top = 0;
    for mut strip in cells.chunks(rows * cols).flat_map(|layer| layer.chunks(strip_rows * cols)) {
        if let Some((missing, no_data)) = grid.missing().zip(no_data) {
            filled.clear();
            alloc::append(&mut filled, strip);
            for (row, cells) in (top..).zip(filled.chunks_mut(grid.cols())) {
                for cols in missing.runs(row) {
                    cells[cols].fill(T::low_bits(no_data));
                }
            }
            strip = &filled;
        }
        let start = strips.data.len();
        let mut encoder = ZlibEncoder::new(&mut strips, Compression::new(2));
        encoder.write_all(bytemuck::cast_slice(strip))?;
        encoder.finish()?;
        alloc::push(&mut strips.lengths, (strips.data.len() - start) as u64);
        top += strip.len() / cols;
    }
    Ok(strips)
}

/// A tag and its elements, in this machine's byte order.
struct Field {
    tag: u16,
    field_type: u16,
    bytes: Vec<u8>,
}

impl Field {
    fn new<T: bytemuck::Pod>(tag: u16, field_type: u16, elements: &[T]) -> Field {
        Field { tag, field_type, bytes: alloc::copy(bytemuck::cast_slice(elements)) }
    }

    fn short(tag: u16, value: u16) -> Field {
        Field::new(tag, field_type::SHORT, &[value])
    }

    fn long(tag: u16, value: usize) -> Field {
        Field::new(tag, field_type::LONG, &[value as u32])
    }

    fn text(tag: u16, text: &[u8]) -> Field {
        let mut field = Field::new(tag, field_type::ASCII, text);
        if text.last().is_some_and(|&last| last != 0) {
            alloc::push(&mut field.bytes, 0);
        }
        field
    }

    /// Numbers that are as wide as the file's offsets.
    fn offsets(tag: u16, numbers: impl Iterator<Item = u64>, size: usize) -> Field {
        let mut bytes = Vec::new();
        for number in numbers {
            push_integer(&mut bytes, number, size);
        }
        let field_type = if size == 8 { field_type::LONG8 } else { field_type::LONG };
        Field { tag, field_type, bytes }
    }
}

fn place_fields(place: &Georeference) -> impl Iterator<Item = Field> {
    let fields = [
        Field::new(tag::MODEL_PIXEL_SCALE, field_type::DOUBLE, &place.scale),
        Field::new(tag::MODEL_TIEPOINT, field_type::DOUBLE, &place.tie_points),
        Field::new(tag::MODEL_TRANSFORMATION, field_type::DOUBLE, &place.matrix),
        Field::new(tag::GEO_KEY_DIRECTORY, field_type::SHORT, &place.keys.directory),
        Field::new(tag::GEO_DOUBLE_PARAMS, field_type::DOUBLE, &place.keys.numbers),
        Field::text(tag::GEO_ASCII_PARAMS, &place.keys.text),
        Field::new(tag::RPC_COEFFICIENTS, field_type::DOUBLE, &place.rpc),
        Field::new(tag::ORIENTATION, field_type::SHORT, place.orientation.as_slice()),
    ];
    fields.into_iter().filter(|field| !field.bytes.is_empty())
}

/// All the reds come first, and there is one for each of the `len` values that a cell can have.
fn palette_field(palette: &[[u16; 3]], len: usize) -> Field {
    let level = |at: usize| palette.get(at % len).map_or(0, |colour| colour[at / len]);
    Field::new(tag::COLOR_MAP, field_type::SHORT, &Vec::from_iter((0..3 * len).map(level)))
}

/// The size of a cell as ImageJ states it, which tifffile and Bio-Formats read too.
fn imagej_fields(calibration: &Calibration, layers: usize) -> [Field; 4] {
    const NO_UNIT: u16 = 1;
    let [thickness, height, width] = calibration.sides;
    let escaped = |code: u16| match u8::try_from(code) {
        Ok(byte @ b' '..=b'~') => char::from(byte).into(),
        _ => format!("\\u{code:04X}"),
    };
    let unit = String::from_iter(calibration.unit.encode_utf16().map(escaped));
    let mut text = format!("ImageJ=1.11a\nimages={layers}\nslices={layers}\n");
    if !unit.is_empty() {
        text += &format!("unit={unit}\n");
    }
    if layers > 1 || !thickness.is_nan() {
        text += &format!("spacing={thickness}\n");
    }
    [
        Field::text(tag::IMAGE_DESCRIPTION, text.as_bytes()),
        Field::new(tag::X_RESOLUTION, field_type::RATIONAL, &nearest_fraction(1.0 / width)),
        Field::new(tag::Y_RESOLUTION, field_type::RATIONAL, &nearest_fraction(1.0 / height)),
        Field::short(tag::RESOLUTION_UNIT, NO_UNIT),
    ]
}

/// The numerator and the denominator of a number's continued fraction, as far as 32 bits hold them.
fn nearest_fraction(number: f64) -> [u32; 2] {
    let (mut before, mut fraction, mut rest) = ([0.0, 1.0], [1.0, 0.0], number);
    loop {
        let next: [f64; 2] = [0, 1].map(|part| rest.floor() * fraction[part] + before[part]);
        let fits = next.iter().all(|&part| part <= u32::MAX.into());
        if !fits || fraction[0] / fraction[1] == number {
            return fraction.map(|part| part as u32);
        }
        (before, fraction, rest) = (fraction, next, 1.0 / rest.fract());
    }
}

/// All that goes before the strips, with offsets of 4 bytes, or of 8 for a BigTIFF.
fn header(fields: &[Field], strips: &Strips, pages: usize, offset_size: usize) -> Vec<u8> {
    let with_strips_at = |start: usize| {
        let mut file = Vec::from(if cfg!(target_endian = "big") { b"MM" } else { b"II" });
        let version: &[u16] = if offset_size == 8 { &[43, 8, 0] } else { &[42] };
        file.extend_from_slice(bytemuck::cast_slice(version));
        push_integer(&mut file, 2 * offset_size as u64, offset_size);
        let mut end = start as u64;
        for (page, lengths) in strips.lengths.chunks(strips.lengths.len() / pages).enumerate() {
            let offsets = lengths.iter().map(|len| {
                end += len;
                end - len
            });
            let places = [
                Field::offsets(tag::STRIP_OFFSETS, offsets, offset_size),
                Field::offsets(tag::STRIP_BYTE_COUNTS, lengths.iter().copied(), offset_size),
            ];
            let mut all = Vec::from_iter(fields.iter().chain(&places));
            all.sort_by_key(|field| field.tag);
            push_directory(&mut file, &all, offset_size, page + 1 == pages);
        }
        file
    };
    // Its length does not depend on where the strips start.
    with_strips_at(with_strips_at(0).len())
}

/// Appends a directory, and then the elements that do not fit in its entries.
fn push_directory(file: &mut Vec<u8>, fields: &[&Field], offset_size: usize, is_last: bool) {
    push_integer(file, fields.len() as u64, if offset_size == 8 { 8 } else { 2 });
    let directory_end = file.len() + fields.len() * (4 + 2 * offset_size) + offset_size;
    alloc::reserve(file, directory_end - file.len());
    let mut elements = Vec::new();
    for field in fields {
        let count = field.bytes.len() / field_type::size(field.field_type);
        push_integer(file, field.tag.into(), 2);
        push_integer(file, field.field_type.into(), 2);
        push_integer(file, count as u64, offset_size);
        if field.bytes.len() <= offset_size {
            file.extend(field.bytes.iter().copied().chain([0; 8]).take(offset_size));
        } else {
            push_integer(file, (directory_end + elements.len()) as u64, offset_size);
            alloc::append(&mut elements, &field.bytes);
            // Offsets must be even.
            alloc::append(&mut elements, &[0][..field.bytes.len() % 2]);
        }
    }
    let next = if is_last { 0 } else { directory_end + elements.len() };
    push_integer(file, next as u64, offset_size);
    alloc::append(file, &elements);
}

fn push_integer(bytes: &mut Vec<u8>, number: u64, size: usize) {
    let low = if cfg!(target_endian = "big") { 8 - size..8 } else { 0..size };
    alloc::append(bytes, &number.to_ne_bytes()[low]);
}
