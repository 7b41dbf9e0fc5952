//! NumPy's `.npy` arrays.

use super::Options;
use super::alphabet::{Alphabet, describe_character};
use super::collect::SAME_WIDTH;
use super::list::tokens::Token::{Close, Comma, Open, Quoted, Word};
use super::list::tokens::tokens;
use super::loaded::Loaded;
use super::number::integer;
use super::raster::{Raster, check_stack, cut_short, damaged, read_samples, swap_bytes};
use crate::error::{refuse, shortened};
use crate::grid::{Cell, each_width};
use crate::hint::{Setting, hint};
use crate::{AnyGrid, Frame, Kind, Result, alloc};
use std::io::Read;

const FORM: &str = ".npy array";
const AS_NUMBERS: &str = "save an array of numbers, booleans or characters";

pub fn read(mut source: impl Read, options: &Options) -> Result<Loaded> {
    let Header { dtype, is_fortran, shape } = read_header(&mut source)?;
    let (order, code) = match &dtype[..] {
        [order @ (b'<' | b'>' | b'|' | b'='), code @ ..] => (*order, code),
        code => (b'=', code),
    };
    let (&kind, size) =
        code.split_first().ok_or_else(|| damaged(FORM, "its header has no type"))?;
    let (sample, bytes, letters) = match (kind, whole_number(size)) {
        (b'b', Some(1)) => (Kind::Unsigned, 1, 1),
        (b'u', Some(size @ (1 | 2 | 4 | 8))) => (Kind::Unsigned, size, 1),
        (b'i', Some(size @ (1 | 2 | 4 | 8))) => (Kind::Signed, size, 1),
        (b'f', Some(size @ (2 | 4 | 8))) => (Kind::Float, size, 1),
        (b'S' | b'a', Some(size)) => (Kind::Characters, 1, size),
        (b'U', Some(size)) => (Kind::Characters, 4, size),
        (b'f', _) if !size.is_empty() => {
            return refuse("the array holds long doubles", "save it as float64");
        }
        (b'M', _) => return refuse("the array holds dates and times (datetime64)", AS_NUMBERS),
        (b'm', _) => return refuse("the array holds spans of time (timedelta64)", AS_NUMBERS),
        (b'c', _) => return refuse("the array holds complex numbers", AS_NUMBERS),
        (b'O', _) => return refuse("the array holds Python objects", AS_NUMBERS),
        _ => return refuse(format!("the array has the type `{}`", shortened(&dtype)), AS_NUMBERS),
    };
    let is_text = sample == Kind::Characters;
    let (layers, rows, cols) = match shape[..] {
        [rows] if is_text => (None, rows, letters),
        [rows, cols] => (None, rows, cols),
        // An image may keep an axis for its one channel.
        [rows, cols, 1] | [1, rows, cols] if !options.volume => (None, rows, cols),
        [layers, rows, cols] => (Some(layers), rows, cols),
        _ => {
            let cause = format!(
                "the array has the shape {shape:?}, and a grid has 2 dimensions, or a volume 3"
            );
            return refuse(cause, "save one part of it, or reshape it");
        }
    };
    let (rows, mut cols) = check_stack(layers, rows, cols, options)?;
    let layers = layers.map(|layers| layers as usize);
    let frame = Frame { stack: layers.map(|layers| [layers, rows / layers]), ..Frame::default() };
    let strings_are_rows = shape.len() == 1;
    let letters = usize::try_from(letters).unwrap_or(usize::MAX);
    let elements = if strings_are_rows { rows } else { rows * cols };
    let mut cells = read_samples(&mut source, elements.saturating_mul(letters), bytes as usize)?;
    if source.read(&mut [0])? > 0 {
        return refuse("there is more data after the array", "keep one array in a file");
    }
    if bytes > 1 && order == if cfg!(target_endian = "big") { b'<' } else { b'>' } {
        swap_bytes(&mut cells);
    }
    if letters != 1 {
        // A type may be wider than any of its strings.
        let longest = each_width!(&cells, codes => longest_string(codes, letters));
        match longest {
            0 => return refuse("the array's strings are empty", AS_NUMBERS),
            _ if strings_are_rows => cols = longest,
            1 => {}
            _ => return refuse("the array's cells are strings of several characters", AS_NUMBERS),
        }
        if longest < letters {
            cells = each_width!(&cells, codes => starts(codes, letters, longest).into());
        }
    }
    if is_fortran && !strings_are_rows {
        cells =
            each_width!(&cells, cells => transposed(cells, layers.unwrap_or(1), rows, cols).into());
    }
    if kind == b'b' {
        // True need not be stored as 1.
        for cell in cells.bytes_mut().iter_mut() {
            *cell = (*cell).min(1);
        }
    }
    let is_like_colours =
        (kind, bytes) == (b'u', 1) && frame.stack.is_some() && matches!(cols, 3 | 4);
    if is_like_colours && !options.volume && options.band.is_none() {
        let cause = format!("bytes with a last axis of {cols} may be a colour image or a volume");
        let fix =
            hint!["save an image as PNG, or pass ", Setting::named("volume"), " for a volume"];
        return refuse(cause, fix);
    }
    let mut loaded = if is_text {
        let loaded = each_width!(&cells, codes => characters(codes, &frame, rows, cols)?);
        Loaded { is_side_by_side: strings_are_rows, ..loaded }
    } else {
        let bits = if kind == b'b' { 1 } else { 8 * bytes as usize };
        Raster { frame, bits, ..Raster::new(rows, cols, sample, cells) }.load_array(options)?
    };
    if shape.len() == 3 && layers.is_none() {
        let read = format!("read the array of shape {shape:?} as a flat grid; ");
        loaded.notes.push(hint![read, Setting::named("volume"), " keeps its three axes"]);
    }
    Ok(loaded)
}

struct Header {
    /// The byte order, the kind and the size of an element, as in `<u2`.
    dtype: Vec<u8>,
    /// Whether the elements are stored column after column.
    is_fortran: bool,
    shape: Vec<u64>,
}

fn read_header(source: &mut impl Read) -> Result<Header> {
    /// Far more than an array without named fields needs.
    const LONGEST: u64 = 1 << 20;
    let mut header = Vec::new();
    source.take(12).read_to_end(&mut header)?;
    let (start, len) = match header.strip_prefix(b"\x93NUMPY") {
        Some(&[1, 0, a, b, _, _]) => (10, 10 + u64::from(u16::from_le_bytes([a, b]))),
        Some(&[2 | 3, 0, a, b, c, d]) => (12, 12 + u64::from(u32::from_le_bytes([a, b, c, d]))),
        _ => return Err(damaged(FORM, "it does not start as one")),
    };
    if len > LONGEST {
        let cause = format!("the array's header claims {len} bytes, as many named fields may");
        return refuse(cause, AS_NUMBERS);
    }
    if len < 12 {
        return Err(damaged(FORM, format!("its header claims {len} bytes")));
    }
    if (source.take(len - 12).read_to_end(&mut header)? as u64) < len - 12 {
        return Err(cut_short());
    }
    let text = String::from_utf8_lossy(&header[start..]);
    match parse_header(&text) {
        Some(header) => Ok(header),
        None if text.contains('[') => refuse("the array has named fields", AS_NUMBERS),
        None if text.contains("': ('") => refuse("the array's cells are arrays", AS_NUMBERS),
        None => Err(damaged(FORM, "its header is not valid")),
    }
}

/// Reads a Python dict such as `{'descr': '<u2', 'fortran_order': False, 'shape': (2, 3), }`.
fn parse_header(text: &str) -> Option<Header> {
    // The tokenizer ends no word at a colon.
    let text = text.replace(':', " : ");
    let tokens = Vec::from_iter(tokens(text.as_bytes()));
    let [(Open(b'}'), _), .., (Close(b'}'), _)] = tokens[..] else { return None };
    let inside = |quoted: &[u8]| quoted[1..quoted.len() - 1].to_vec();
    let value_of = |key: &[u8]| {
        let is_key = |two: &[(_, &[u8])]| matches!(*two, [(Quoted, name), (Word, b":")] if inside(name) == key);
        Some(&tokens[tokens.windows(2).position(is_key)? + 2..])
    };
    let [(Quoted, dtype), ..] = value_of(b"descr")? else { return None };
    let [(Word, order @ (b"True" | b"False")), ..] = value_of(b"fortran_order")? else {
        return None;
    };
    let [(Open(closer), _), sides @ ..] = value_of(b"shape")? else { return None };
    let sides = &sides[..sides.iter().position(|side| side.0 == Close(*closer))?];
    let side = |tokens: &[(_, &[u8])]| match *tokens {
        // Python 2 writes a long integer as `3L`.
        [(Word, side)] | [(Word, side), (Comma, _)] => {
            whole_number(side.strip_suffix(b"L").unwrap_or(side))
        }
        _ => None,
    };
    let shape = sides.chunks(2).map(side).collect::<Option<_>>()?;
    Some(Header { dtype: inside(dtype), is_fortran: order == b"True", shape })
}

fn whole_number(word: &[u8]) -> Option<u64> {
    integer(word)?.try_into().ok()
}

/// The most characters in any string. Each is filled up to `letters` with zeros.
fn longest_string<T: Cell>(codes: &[T], letters: usize) -> usize {
    let len =
        |string: &[T]| string.iter().rposition(|&code| code.into() != 0).map_or(0, |at| at + 1);
    codes.chunks(letters.max(1)).map(len).max().unwrap_or(0)
}

/// The first `len` characters of each string.
fn starts<T: Cell>(codes: &[T], letters: usize, len: usize) -> Vec<T> {
    let mut starts = alloc::with_capacity(codes.len() / letters * len);
    for string in codes.chunks(letters) {
        starts.extend_from_slice(&string[..len]);
    }
    starts
}

/// From column after column to row after row, in tiles that stay in the cache. Within a column,
/// the layers change fastest. `rows` are those of all the layers.
fn transposed<T: bytemuck::Pod>(columns: &[T], layers: usize, rows: usize, cols: usize) -> Vec<T> {
    const TILE: usize = 32;
    let height = rows / layers;
    let mut cells = alloc::zeroed(columns.len());
    for (top, band) in (0..).step_by(TILE).zip(cells.chunks_mut(TILE * cols)) {
        let stored: [usize; TILE] =
            std::array::from_fn(|at| (top + at) % height * layers + (top + at) / height);
        for left in (0..cols).step_by(TILE) {
            for (row, cells) in stored.into_iter().zip(band.chunks_mut(cols)) {
                for (col, cell) in (left..).zip(&mut cells[left..cols.min(left + TILE)]) {
                    *cell = columns[col * rows + row];
                }
            }
        }
    }
    cells
}

fn characters<T: Cell>(codes: &[T], frame: &Frame, rows: usize, cols: usize) -> Result<Loaded> {
    if let Some(at) = codes.iter().position(|&code| !(0x20..0x7F).contains(&code.into())) {
        let character = char::from_u32(codes[at].into() as u32).unwrap_or_default().to_string();
        let (cause, fix) = match character.as_bytes() {
            [0] => ("a cell is missing".into(), SAME_WIDTH.into()),
            text => {
                (format!("{} is not a cell", describe_character(text)), Alphabet::Any.advice(text))
            }
        };
        return Err(frame.fault(at, cols, &cause, fix));
    }
    let cells = alloc::collect(codes.iter().map(|&code| code.into() as u8));
    Ok(Loaded::from(AnyGrid::new(rows, cols, Kind::Characters, cells)?).stacked(frame.stack))
}

#[cfg(test)]
mod tests {
    use super::parse_header;

    #[test]
    fn a_header_is_read_in_any_order_and_spacing() {
        for text in [
            "{'descr': '>u2', 'fortran_order': True, 'shape': (2, 3), }   \n",
            "{u'descr': u'>u2', 'fortran_order': True, 'shape': (2L, 3L), }",
            r#"{"shape":(2,3,),"fortran_order":True,"descr":">u2"}"#,
        ] {
            let header = parse_header(text).unwrap();
            assert_eq!(header.dtype, b">u2");
            assert_eq!(header.shape, [2, 3]);
            assert!(header.is_fortran);
        }
    }

    #[test]
    fn a_damaged_header_is_refused() {
        let whole = "{'descr': '<u2', 'fortran_order': False, 'shape': (2, 3), }";
        for (good, bad) in [("2, 3", "2 3"), ("3", "-3"), ("False", "0"), ("descr", "x"), ("}", "")]
        {
            assert!(parse_header(&whole.replace(good, bad)).is_none(), "{bad}");
        }
    }
}
