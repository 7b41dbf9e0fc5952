//! Which cells count as near.

use crate::option::Choice;
use crate::{Error, Result};

/// The outline of a neighbourhood.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// Within the radius in both rows and columns: Moore's neighbourhood.
    #[default]
    Square,
    /// Within the radius in rows plus columns: von Neumann's neighbourhood.
    Diamond,
    /// Within the radius, in the same row or the same column.
    Cross,
    /// Within the radius, in a straight line.
    Disc,
}

impl Choice for Shape {
    const CHOICES: &[(Shape, &[&str])] = &[
        (Shape::Square, &["square"]),
        (Shape::Diamond, &["diamond"]),
        (Shape::Cross, &["cross"]),
        (Shape::Disc, &["disc"]),
    ];
}

/// The cells around a cell. The default is the 3×3 square, with the cell itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Neighbourhood {
    shape: Shape,
    /// How far it reaches up and down, and left and right.
    rows: u32,
    cols: u32,
    has_self: bool,
    /// Whether a disc reaches half a cell past its radius.
    has_half: bool,
    /// How far it reaches through the layers of a volume.
    layers: u32,
    /// If it is only a section of a ball, how many layers that lies from the centre.
    away: u32,
}

impl Default for Neighbourhood {
    fn default() -> Neighbourhood {
        Neighbourhood { rows: 1, cols: 1, ..Neighbourhood::CELL }
    }
}

impl Neighbourhood {
    /// The cell alone.
    pub(super) const CELL: Neighbourhood = Neighbourhood {
        shape: Shape::Square,
        rows: 0,
        cols: 0,
        has_self: true,
        has_half: false,
        layers: 0,
        away: 0,
    };

    /// A neighbourhood that includes the cell itself.
    ///
    /// # Errors
    /// If the radius is 2^31 or more, where a count could pass 64 bits.
    pub fn new(shape: Shape, radius: u32) -> Result<Neighbourhood> {
        Neighbourhood::oblong(shape, radius, radius)
    }

    /// As [`Neighbourhood::new`], reaching `rows` up and down and `cols` to each side. A disc
    /// becomes an ellipse.
    ///
    /// # Errors
    /// As [`Neighbourhood::new`], or for a diamond whose two radii differ.
    pub fn oblong(shape: Shape, rows: u32, cols: u32) -> Result<Neighbourhood> {
        if shape == Shape::Diamond && rows != cols {
            return Err(Error::invalid(format!("a diamond has one radius, not {rows} and {cols}")));
        }
        let radius = rows.max(cols);
        if i32::try_from(radius).is_err() {
            return Err(Error::invalid(format!("a radius is at most {}, not {radius}", i32::MAX)));
        }
        Ok(Neighbourhood { shape, rows, cols, ..Neighbourhood::default() })
    }

    /// As [`Neighbourhood::oblong`], in a volume: a box, an octahedron, a cross or an ellipsoid.
    pub(super) fn solid(shape: Shape, layers: u32, rows: u32, cols: u32) -> Result<Neighbourhood> {
        /// With more, a count could pass 64 bits.
        const MOST: u32 = (1 << 20) - 1;
        if shape == Shape::Diamond && layers != rows {
            return Err(Error::invalid(format!(
                "a diamond has one radius, not {layers} and {rows}"
            )));
        }
        match layers.max(rows).max(cols) {
            ..=MOST => Ok(Neighbourhood { layers, ..Neighbourhood::oblong(shape, rows, cols)? }),
            radius => {
                Err(Error::invalid(format!("a radius in a volume is at most {MOST}, not {radius}")))
            }
        }
    }

    /// How far it reaches through the layers of a volume.
    pub(super) fn layers(self) -> u32 {
        if self.away == 0 { self.layers } else { 0 }
    }

    /// Its cells in the layer that is so far `away` from the centre, with the middle one.
    pub(super) fn section(self, away: u32) -> Neighbourhood {
        let flat = Neighbourhood { layers: 0, has_self: true, ..self };
        match self.shape {
            _ if away == 0 => flat,
            Shape::Square => flat,
            Shape::Cross => Neighbourhood::CELL,
            Shape::Diamond => {
                Neighbourhood { rows: self.rows - away, cols: self.cols - away, ..flat }
            }
            Shape::Disc => Neighbourhood { layers: self.layers, away, ..flat },
        }
    }

    /// The same, with or without the cell itself.
    pub fn with_self(self, has_self: bool) -> Neighbourhood {
        Neighbourhood { has_self, ..self }
    }

    /// The disc of Larger than Life, whose radius is measured to the far side of a cell.
    pub(crate) fn with_half_a_cell_more(self) -> Neighbourhood {
        Neighbourhood { has_half: true, ..self }
    }

    /// How far a disc reaches along the row that is `down` from its centre.
    pub(super) fn half_chord(self, down: u64) -> u64 {
        let (rows, cols) = (u64::from(self.rows), u64::from(self.cols));
        if self.away > 0 {
            // The ellipsoid's equation in whole numbers. Without rows `down` is 0, and any will do.
            let square = |length: u64| u128::from(length * length);
            let [layers, away] = [self.layers, self.away].map(|length| square(length.into()));
            let rows = square(rows.max(1));
            let left = rows * (layers - away) - square(down) * layers;
            return ((square(cols) * left / (rows * layers)) as u64).isqrt();
        }
        if rows == cols {
            return (rows * (rows + u64::from(self.has_half)) - down * down).isqrt();
        }
        let squared = u128::from(cols * cols) * u128::from(rows * rows - down * down);
        squared.checked_div((rows * rows).into()).map_or(cols, |squared| (squared as u64).isqrt())
    }

    pub(super) fn transposed(self) -> Neighbourhood {
        Neighbourhood { rows: self.cols, cols: self.rows, ..self }
    }

    pub(super) fn is_three_by_three(self) -> bool {
        self.shape == Shape::Square && self.radii() == (1, 1)
    }

    /// Its outline.
    pub fn shape(self) -> Shape {
        self.shape
    }

    /// How far it reaches along a row or a column, whichever is further.
    pub fn radius(self) -> u32 {
        self.rows.max(self.cols)
    }

    /// How far it reaches up and down, and to each side.
    pub fn radii(self) -> (u32, u32) {
        match self.away {
            0 => (self.rows, self.cols),
            _ => (self.transposed().half_chord(0) as u32, self.half_chord(0) as u32),
        }
    }

    /// Whether the cell itself counts.
    pub fn has_self(self) -> bool {
        self.has_self
    }

    /// The number of its cells, which is the largest count that it can give. A disc takes O(radius).
    pub fn cells(self) -> u64 {
        if self.layers() > 0 {
            let outer: u64 = (1..=self.layers).map(|away| self.section(away).cells()).sum();
            return self.section(0).with_self(self.has_self).cells() + 2 * outer;
        }
        let (rows, cols) = (u64::from(self.radii().0), u64::from(self.radii().1));
        let others = match self.shape {
            Shape::Square => (2 * rows + 1) * (2 * cols + 1) - 1,
            Shape::Diamond => 2 * rows * (rows + 1),
            Shape::Cross => 2 * (rows + cols),
            Shape::Disc if rows > cols => return self.transposed().cells(),
            Shape::Disc => {
                2 * (rows + cols) + 4 * (1..=rows).map(|down| self.half_chord(down)).sum::<u64>()
            }
        };
        others + u64::from(self.has_self)
    }

    /// [`Neighbourhood::cells`], but a disc of over 2^32 cells is taken as its box, which is quick.
    pub fn most_cells(self) -> u64 {
        let narrower = u64::from(self.rows.min(self.cols));
        let is_vast = self.shape == Shape::Disc
            && (narrower > 1 << 16 || narrower * u64::from(self.layers()) > 1 << 22);
        if is_vast { Neighbourhood { shape: Shape::Square, ..self } } else { self }.cells()
    }

    /// The bytes of the narrowest [`Count`](super::Count) that holds [`Neighbourhood::cells`].
    pub fn count_bytes(self) -> usize {
        crate::grid::narrowest(0, self.most_cells().into()).map_or(8, |(_, bytes)| bytes)
    }
}
