//! The bounds that a universe may have, and how their edges are joined.

use super::geometry::{Area, Place};
use crate::{Edge, Error, Result};
use std::fmt;

/// The shape of a universe, as Golly's suffix on a rule gives it. Its middle is row 0 and column 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    /// `None` is endless.
    pub rows: Option<u64>,
    pub cols: Option<u64>,
    pub edge: Edge,
    /// The rows gained by crossing the right edge, and the columns gained by crossing the bottom.
    /// At most one is not 0. [`Bounds::across`] has its meaning on a Klein bottle.
    pub shift: (i64, i64),
    /// It needs finite sides that wrap.
    pub twist: Option<Twist>,
}

/// How edges are joined, if not as on a torus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Twist {
    /// A Klein bottle whose top is joined to its bottom in reverse.
    Horizontal,
    /// A Klein bottle whose sides are joined in reverse.
    Vertical,
    /// Both pairs of edges are joined in reverse.
    CrossSurface,
    /// The top is joined to the left side, and the bottom to the right.
    Sphere,
}

impl Twist {
    pub fn name(self) -> &'static str {
        match self {
            Twist::Horizontal | Twist::Vertical => "a Klein bottle",
            Twist::CrossSurface => "a cross-surface",
            Twist::Sphere => "a sphere",
        }
    }
}

/// A width or a height as it is written: `40`, `40+1` or `40*+1`.
#[derive(Clone, Copy)]
struct Side {
    len: Option<u64>,
    is_twisted: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Option<Side> {
        let (len, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        Some(Side {
            len: Some(len.strip_suffix('*').unwrap_or(len).parse().ok()?).filter(|&len| len > 0),
            is_twisted: len.ends_with('*'),
            shift: if shift.is_empty() { 0 } else { shift.parse().ok()? },
        })
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.len.unwrap_or(0), if self.is_twisted { "*" } else { "" })?;
        if self.shift == 0 { Ok(()) } else { write!(f, "{:+}", self.shift) }
    }
}

impl Bounds {
    pub fn finite(rows: u64, cols: u64, edge: Edge) -> Bounds {
        Bounds { rows: Some(rows), cols: Some(cols), edge, ..Bounds::default() }
    }

    /// Whether its edges are joined straight, if at all.
    pub fn is_plain(self) -> bool {
        self.shift == (0, 0) && self.twist.is_none()
    }

    pub fn is_open(self) -> bool {
        self.rows.is_none() && self.cols.is_none()
    }

    pub fn is_finite(self) -> bool {
        self.rows.is_some() && self.cols.is_some()
    }

    /// What is printed of a pattern: all of a finite axis, and its own extent on an endless one.
    pub fn frame(self, extent: Option<Area>) -> Area {
        let extent = extent.unwrap_or_default();
        let axis =
            |side: Option<u64>, own| side.map_or(own, |side| (-i128::from(side / 2), side.into()));
        let (top, rows) = axis(self.rows, (extent.top, extent.rows));
        let (left, cols) = axis(self.cols, (extent.left, extent.cols));
        Area { top, left, rows, cols }
    }

    pub fn holds(self, extent: Area) -> bool {
        let frame = self.frame(Some(extent));
        frame.union(extent) == frame
    }

    /// The cell that a place stands for, which lies at most one cell beyond the twisted edges.
    pub fn across(self, twist: Twist, (row, col): Place) -> Place {
        let Area { top, left, rows, cols } = self.frame(None);
        let (row, col, rows, cols) = (row - top, col - left, rows as i128, cols as i128);
        let crosses = (!(0..rows).contains(&row), !(0..cols).contains(&col));
        // A shift goes towards the start, as Golly runs it. Its help draws it the other way.
        let reversed = |at: i128, shift: i64| -1 - at - i128::from(shift);
        let within = |at: i128| at.clamp(0, rows - 1);
        let (row, col) = match (twist, crosses) {
            (Twist::Sphere, (true, true)) => (within(row), within(col)),
            (Twist::Sphere, (true, _) | (_, true)) => (within(col), within(row)),
            (Twist::CrossSurface, (true, true)) => (reversed(row, 0), reversed(col, 0)),
            (Twist::Horizontal | Twist::CrossSurface, (true, _)) => {
                (row, reversed(col, self.shift.1))
            }
            (Twist::Vertical | Twist::CrossSurface, (_, true)) => {
                (reversed(row, self.shift.0), col)
            }
            _ => (row, col),
        };
        (top + row.rem_euclid(rows), left + col.rem_euclid(cols))
    }

    /// Reads what follows the colon: `P40,30`, `T40,30`, the tube `T0,30`, the shifted `T40+1,30`,
    /// `K40*,30`, `C40,30` or `S30`.
    pub fn parse(text: &str) -> Result<Bounds> {
        let invalid = |what: &str| Error::invalid(format!("the bounds are {what}"));
        let malformed = || invalid("not like :P40,30, :T40,30, :K40*,30, :C40,30 or :S30");
        let text = text.replace(' ', "").to_ascii_uppercase();
        let (kind, size) = text.split_at_checked(1).ok_or_else(malformed)?;
        let only_side = size.split(['*', '+', '-']).next().unwrap_or(size);
        let (cols, rows) = size.split_once(',').unwrap_or((size, only_side));
        let (rows, cols) = Side::parse(rows).zip(Side::parse(cols)).ok_or_else(malformed)?;
        let (edge, twist) = match (kind, cols.is_twisted, rows.is_twisted) {
            ("P", false, false) => (Edge::Bounded, None),
            ("T", false, false) => (Edge::Wrap, None),
            ("K", true, false) => (Edge::Wrap, Some(Twist::Horizontal)),
            ("K", false, _) => (Edge::Wrap, Some(Twist::Vertical)),
            ("C", false, false) => (Edge::Wrap, Some(Twist::CrossSurface)),
            ("S", false, false) => (Edge::Wrap, Some(Twist::Sphere)),
            _ => return Err(malformed()),
        };
        let shift = (rows.shift, cols.shift);
        let bounds = Bounds { rows: rows.len, cols: cols.len, edge, shift, twist };
        // Golly takes a twisted edge's shift modulo its length. Any remainder counts as 1 if the
        // length is even, and as 0 if it is odd.
        let by_one = |side: Side| {
            let is_shifted =
                |len: u64| len.is_multiple_of(2) && !side.shift.unsigned_abs().is_multiple_of(len);
            i64::from(side.len.is_some_and(is_shifted))
        };
        match (twist, shift) {
            (Some(twist), _) if !bounds.is_finite() => {
                Err(invalid(&format!("{}, which cannot be endless", twist.name())))
            }
            (Some(Twist::Sphere), _) if rows.len != cols.len => {
                Err(invalid("a sphere, which must be square"))
            }
            (_, (0, 0)) => Ok(bounds),
            (None, (0, _) | (_, 0)) if edge == Edge::Wrap && bounds.is_finite() => Ok(bounds),
            (Some(Twist::Horizontal), (0, _)) => Ok(Bounds { shift: (0, by_one(cols)), ..bounds }),
            (Some(Twist::Vertical), (_, 0)) => Ok(Bounds { shift: (by_one(rows), 0), ..bounds }),
            _ => Err(invalid(
                "shifted, which only one pair of edges of a finite torus can be, or the twisted pair of a Klein bottle",
            )),
        }
    }
}

/// A rule and its bounds, apart.
pub fn split_rule(text: &str) -> (&str, Option<&str>) {
    text.split_once(':').map_or((text, None), |(rule, bounds)| (rule, Some(bounds)))
}

/// The suffix with its colon, or nothing for the open plane.
impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_open() {
            return Ok(());
        }
        let side = |len, twist, shift| Side { len, is_twisted: self.twist == Some(twist), shift };
        let cols = side(self.cols, Twist::Horizontal, self.shift.1);
        let rows = side(self.rows, Twist::Vertical, self.shift.0);
        match self.twist {
            None if self.edge == Edge::Wrap => write!(f, ":T{cols},{rows}"),
            None => write!(f, ":P{cols},{rows}"),
            Some(Twist::Horizontal | Twist::Vertical) => write!(f, ":K{cols},{rows}"),
            Some(Twist::CrossSurface) => write!(f, ":C{cols},{rows}"),
            Some(Twist::Sphere) => write!(f, ":S{cols}"),
        }
    }
}
