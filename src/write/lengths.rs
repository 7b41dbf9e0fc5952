//! Distances, whose cells may be out of reach as well as missing.

use crate::distance::Lengths;
use crate::{AnyGrid, Form, Kind};
use std::io::{self, Write};

impl Lengths {
    /// Writes the distances as [`AnyGrid::write`] writes a grid, with the layers, the georeference and the
    /// missing cells of the `input` that they were measured on. In a TIFF, a cell out of reach is
    /// no-data. In the other forms, whole numbers keep the judges' -1, for a missing cell too.
    ///
    /// # Errors
    /// If writing fails, or the form cannot hold them. A PNG holds no fractions and no -1.
    pub fn write(&self, input: &AnyGrid<'_>, form: Form, output: impl Write) -> io::Result<()> {
        let mut grid = self.to_grid(input, form == Form::Tiff);
        if form != Form::Tiff && grid.kind() != Kind::Float {
            grid.meaning.missing = None;
        }
        grid.write(form, output)
    }
}
