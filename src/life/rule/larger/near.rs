//! The neighbourhoods of Larger than Life, each as one of `count`'s windows or kernels.

use crate::count::{Count, Neighbourhood, Shape, Sliding, SlidingStream, Stream};
use crate::{Error, Result};
use std::ops::RangeInclusive;
use std::sync::Arc;

const LETTERS: &str = "M N C 2 B D + X * # H A 3 G";
const WIDEST_GAUSSIAN: u32 = 50;

#[derive(Clone, Debug)]
pub enum Near {
    Window(Neighbourhood),
    Kernel(Arc<Sliding>),
}

pub fn hex_digits(text: &str) -> Option<Vec<u8>> {
    text.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect()
}

pub fn triangular() -> Error {
    Error::invalid("this rule is on a triangular grid, which masume does not run")
}

impl Near {
    /// Reads what follows the `N`, in lower case.
    pub fn parse(text: &str, radius: u32, has_self: bool) -> Result<Near> {
        let reach = i64::from(radius);
        let window = |shape| Ok(Neighbourhood::new(shape, radius)?.with_self(has_self));
        let kernel = |weight: &dyn Fn(i64, i64) -> i64| {
            Ok(Near::Kernel(Arc::new(Sliding::new(radius as usize, weight))))
        };
        let shape = |is_in: &dyn Fn(i64, i64) -> bool| {
            kernel(&|down, right| match (down, right) {
                (0, 0) => has_self.into(),
                _ => is_in(down, right).into(),
            })
        };
        let index =
            |down: i64, right: i64| ((down + reach) * (2 * reach + 1) + right + reach) as usize;
        let cells = index(reach, reach) + 1;
        // A hexagonal grid is sheared into squares, with its third axis from north-west to south-east.
        match text.split_at_checked(1).unwrap_or_default() {
            ("m", "") => window(Shape::Square).map(Near::Window),
            ("n", "") => window(Shape::Diamond).map(Near::Window),
            ("c", "") => window(Shape::Disc).map(|disc| Near::Window(disc.with_half_a_cell_more())),
            ("2", "") => window(Shape::Disc).map(Near::Window),
            ("+", "") => window(Shape::Cross).map(Near::Window),
            ("b", "") => shape(&|down, right| (down + right) % 2 != 0),
            ("d", "") => shape(&|down, right| (down + right) % 2 == 0),
            ("x", "") => shape(&|down, right| down.abs() == right.abs()),
            ("*", "") => shape(&|down, right| down * right == 0 || down.abs() == right.abs()),
            ("#", "") => shape(&|down, right| down.abs() == 1 || right.abs() == 1),
            ("h", "") => shape(&|down, right| (down - right).abs() <= reach),
            ("a", "") => shape(&|down, right| down * right == 0 || down == right),
            ("3", "") => shape(&|down, right| down.max(right) == 0 || down == right && down > 0),
            ("g", "") if radius > WIDEST_GAUSSIAN => Err(Error::invalid(format!(
                "a Gaussian neighbourhood has a radius of at most {WIDEST_GAUSSIAN}"
            ))),
            // As in Golly, the middle cell always has its weight, and `M1` adds 1 to that.
            ("g", "") => kernel(&|down, right| {
                let weight = (reach + 1 - down.abs()) * (reach + 1 - right.abs());
                weight + i64::from(has_self && (down, right) == (0, 0))
            }),
            ("l", "") => Err(triangular()),
            ("@" | "w", digits) if digits.ends_with('l') => Err(triangular()),
            ("@", digits) => {
                let bits = custom(digits, cells)?;
                shape(&|down, right| bits[index(down, right)])
            }
            ("w", digits) => {
                let weights = weighted(digits, cells)?;
                kernel(&|down, right| weights[index(down, right)].into())
            }
            _ => Err(Error::invalid(format!(
                "a neighbourhood is N and one of {LETTERS}, or NW or N@ and digits"
            ))),
        }
    }

    pub fn radius(&self) -> usize {
        match self {
            Near::Window(window) => window.radius() as usize,
            Near::Kernel(kernel) => kernel.radius(),
        }
    }

    /// The counts that it can give, if each cell adds 0 or 1.
    pub fn range(&self) -> RangeInclusive<i64> {
        match self {
            Near::Window(window) => 0..=window.cells() as i64,
            Near::Kernel(kernel) => kernel.range(),
        }
    }

    /// A counter for rows of `cols` cells.
    pub fn counter<T: Count>(&self, cols: usize) -> Result<Counter<'_, T>> {
        Ok(match self {
            Near::Window(window) => Counter::Window(Stream::new(cols, *window)?, self.radius()),
            Near::Kernel(kernel) => Counter::Kernel(SlidingStream::new(cols, kernel)),
        })
    }
}

/// An `H` at the end says only that the grid is drawn as hexagons.
fn digits_of(text: &str) -> Vec<u8> {
    hex_digits(text.strip_suffix('h').unwrap_or(text)).unwrap_or_default()
}

/// A bit for each cell in reading order, of which the text lacks the middle one.
fn custom(text: &str, cells: usize) -> Result<Vec<bool>> {
    let (digits, len) = (digits_of(text), cells / 4);
    if digits.len() != len {
        return Err(Error::invalid(format!("at this radius, N@ takes {len} hexadecimal digits")));
    }
    let bits = digits.into_iter().flat_map(|digit| [8, 4, 2, 1].map(|bit| digit & bit != 0));
    let mut bits = Vec::from_iter(bits);
    bits.insert(cells / 2, false);
    Ok(bits)
}

/// One digit or two for each cell in reading order. The highest bit is the sign.
fn weighted(text: &str, cells: usize) -> Result<Vec<i8>> {
    let digits = digits_of(text);
    let signed = |bits: u8, sign: u8| (bits & !sign) as i8 * if bits & sign == 0 { 1 } else { -1 };
    if digits.len() == cells {
        Ok(digits.iter().map(|&digit| signed(digit, 0x8)).collect())
    } else if digits.len() == 2 * cells {
        Ok(digits.chunks(2).map(|two| signed(16 * two[0] + two[1], 0x80)).collect())
    } else {
        let cause = format!("at this radius, NW takes {cells} or {} hexadecimal digits", 2 * cells);
        Err(Error::invalid(cause))
    }
}

#[allow(clippy::large_enum_variant)]
pub enum Counter<'a, T> {
    /// A stream, and its radius.
    Window(Stream<T>, usize),
    Kernel(SlidingStream<'a, T>),
}

impl<T: Count> Counter<'_, T> {
    /// Takes the next row. Returns the counts of the row a radius before it, from a radius in.
    pub fn push(&mut self, terms: &[u8]) -> Result<Option<&[T]>> {
        Ok(match self {
            Counter::Window(stream, radius) => stream.push(terms)?.map(|counts| &counts[*radius..]),
            Counter::Kernel(stream) => stream.push(terms),
        })
    }
}
