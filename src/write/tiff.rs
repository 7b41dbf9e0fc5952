//! A grid as a TIFF of Deflate strips, with its place and a no-data value for its missing cells.
//! A volume has a page for each layer.

use crate::grid::{Cell, each_width};
use crate::read::tiff::MIN_IS_BLACK;
use crate::read::tiff::directory::{field_type, tag};
use crate::write::image_numbers;
use crate::{AnyGrid, BitGrid, Form, Georeference, Kind, Value, alloc};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use std::io::{self, Write};

/// A strip has about this many bytes before it is compressed, and at least one row.
const STRIP_BYTES: usize = 1 << 18;

pub fn grid(grid: &AnyGrid<'_>, output: &mut dyn Write) -> io::Result<()> {
    write(grid, u32::MAX.into(), output)
}

/// A file that would be longer than `longest_classic` becomes a BigTIFF.
pub(crate) fn write(
    grid: &AnyGrid<'_>,
    longest_classic: u64,
    output: &mut dyn Write,
) -> io::Result<()> {
    if grid.kind() == Kind::Float {
        return fractions(grid, output);
    }
    let (grid, no_data) = with_no_data(image_numbers(grid, Form::Tiff)?)?;
    let format = if grid.kind() == Kind::Signed { 2 } else { 1 };
    let no_data = no_data.map(|value| (value, value.to_string()));
    write_samples(&grid, format, no_data, longest_classic, output)
}

/// Each cell holds the bits of a float. A missing one becomes NaN.
fn fractions(bits: &AnyGrid<'_>, output: &mut dyn Write) -> io::Result<()> {
    const FLOAT: u16 = 3;
    let nan = if bits.cells().width() == 4 {
        f32::NAN.to_bits().into()
    } else {
        f64::NAN.to_bits().into()
    };
    let no_data = bits.missing().map(|_| (nan, "nan".into()));
    write_samples(&image_numbers(bits, Form::Tiff)?, FLOAT, no_data, u32::MAX.into(), output)
}

/// `no_data` is the bits that a missing cell gets, and how that value is spelt.
fn write_samples(
    grid: &AnyGrid<'_>,
    format: u16,
    no_data: Option<(Value, String)>,
    longest_classic: u64,
    output: &mut dyn Write,
) -> io::Result<()> {
    const DEFLATE: u16 = 8;
    let (no_data, spelt) = no_data.unzip();
    let width = grid.cells().width();
    let [layers, rows, cols] = grid.sides();
    let strip_rows = (STRIP_BYTES / width / cols).clamp(1, rows);
    let strips = each_width!(grid.cells(), cells => compress(grid, cells, strip_rows, no_data)?);
    let mut fields = vec![
        Field::long(tag::IMAGE_WIDTH, cols),
        Field::long(tag::IMAGE_LENGTH, rows),
        Field::short(tag::BITS_PER_SAMPLE, 8 * width as u16),
        Field::short(tag::COMPRESSION, DEFLATE),
        Field::short(tag::PHOTOMETRIC, MIN_IS_BLACK as u16),
        Field::short(tag::SAMPLES_PER_PIXEL, 1),
        Field::long(tag::ROWS_PER_STRIP, strip_rows),
        Field::short(tag::PLANAR_CONFIGURATION, 1),
        Field::short(tag::SAMPLE_FORMAT, format),
    ];
    fields.extend(grid.georeference().into_iter().flat_map(|place| place_fields(place)));
    fields.extend(spelt.map(|text| Field::text(tag::GDAL_NODATA, text.as_bytes())));
    let mut head = header(&fields, &strips, layers, 4);
    if head.len() as u64 + strips.data.len() as u64 > longest_classic {
        head = header(&fields, &strips, layers, 8);
    }
    output.write_all(&head)?;
    output.write_all(&strips.data)
}

/// A value for the missing cells that no other cell has. If every value is taken, the cells widen.
fn with_no_data(grid: AnyGrid<'_>) -> io::Result<(AnyGrid<'_>, Option<Value>)> {
    let Some(missing) = grid.missing() else { return Ok((grid, None)) };
    if let Some(unused) = each_width!(grid.cells(), cells => unused(cells, grid.kind(), missing)) {
        return Ok((grid, Some(unused)));
    }
    let cells = grid.cells().widened(grid.kind(), 2 * grid.cells().width());
    let wider = AnyGrid::new(grid.rows(), grid.cols(), grid.kind(), cells);
    with_no_data(wider.map_err(io::Error::other)?.like(&grid))
}

/// The value that no present cell has and that is nearest to the far end of the type's range.
fn unused<T: Cell>(cells: &[T], kind: Kind, missing: &BitGrid) -> Option<Value> {
    // Most programs hold a no-data value in a double, and some print it with 15 digits.
    const FARTHEST: Value = 999_999_999_999_999;
    let values: Value = 1 << (8 * size_of::<T>());
    let (first, step) = match kind {
        Kind::Signed => (-FARTHEST.min(values / 2), 1),
        _ => (FARTHEST.min(values - 1), -1),
    };
    // A cell is missing, so the others cannot take as many values as there are cells.
    let candidates = values.min(cells.len() as Value) as usize;
    let mut taken = BitGrid::new(1, candidates);
    for (row, cells) in cells.chunks(missing.cols()).enumerate() {
        for (col, &cell) in cells.iter().enumerate() {
            let index = (kind.value(cell) - first) * step;
            if (0..candidates as Value).contains(&index) && !missing.get(row, col) {
                taken.set(0, index as usize, true);
            }
        }
    }
    (0..candidates).find(|&index| !taken.get(0, index)).map(|index| first + step * index as Value)
}

/// The compressed strips, one after another. Their offsets go before them, so they wait in memory.
#[derive(Default)]
struct Strips {
    data: Vec<u8>,
    lengths: Vec<u64>,
}

impl Write for Strips {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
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
    no_data: Option<Value>,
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
                    cells[cols].fill(T::low_bits(no_data as u64));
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
        Field::new(tag::GEO_KEY_DIRECTORY, field_type::SHORT, &place.keys),
        Field::new(tag::GEO_DOUBLE_PARAMS, field_type::DOUBLE, &place.key_numbers),
        Field::text(tag::GEO_ASCII_PARAMS, &place.key_text),
    ];
    fields.into_iter().filter(|field| !field.bytes.is_empty())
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
