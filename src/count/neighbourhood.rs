//! Which cells count as near.

use crate::{Error, Result};

/// The outline of a [`Neighbourhood`].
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

/// The cells around a cell. The default is the 3×3 square, with the cell itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Neighbourhood {
    shape: Shape,
    radius: u32,
    has_self: bool,
    /// Whether a disc reaches half a cell past its radius.
    has_half: bool,
}

impl Default for Neighbourhood {
    fn default() -> Neighbourhood {
        Neighbourhood { shape: Shape::Square, radius: 1, has_self: true, has_half: false }
    }
}

impl Neighbourhood {
    /// A neighbourhood that includes the cell itself.
    ///
    /// # Errors
    /// If the radius is 2^31 or more, where a count could pass 64 bits.
    pub fn new(shape: Shape, radius: u32) -> Result<Neighbourhood> {
        if i32::try_from(radius).is_err() {
            return Err(Error::Invalid(format!("a radius is at most {}, not {radius}", i32::MAX)));
        }
        Ok(Neighbourhood { shape, radius, ..Neighbourhood::default() })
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
        let radius = u64::from(self.radius);
        (radius * (radius + u64::from(self.has_half)) - down * down).isqrt()
    }

    /// Its outline.
    pub fn shape(self) -> Shape {
        self.shape
    }

    /// How far it reaches along a row or a column.
    pub fn radius(self) -> u32 {
        self.radius
    }

    /// Whether the cell itself counts.
    pub fn has_self(self) -> bool {
        self.has_self
    }

    /// The number of its cells, which is the largest count that it can give.
    pub fn cells(self) -> u64 {
        let radius = u64::from(self.radius);
        let others = match self.shape {
            Shape::Square => 4 * radius * (radius + 1),
            Shape::Diamond => 2 * radius * (radius + 1),
            Shape::Cross => 4 * radius,
            Shape::Disc => 4 * (0..=radius).map(|down| self.half_chord(down)).sum::<u64>(),
        };
        others + u64::from(self.has_self)
    }

    /// The bytes of the narrowest [`Count`](super::Count) that holds [`Neighbourhood::cells`].
    pub fn count_bytes(self) -> usize {
        crate::grid::narrowest(0, self.cells().into()).map_or(8, |(_, bytes)| bytes)
    }
}
