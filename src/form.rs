//! The one list of forms. It lies below the readers and writers, since a Life pattern remembers its form.

/// How a grid is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// One row a line, and one character a cell.
    Text,
    /// Cells between commas, semicolons, tabs or runs of spaces.
    Table,
    /// Nested lists, as JSON, Python and NumPy print them.
    List,
    /// A NumPy array.
    Npy,
    /// A PNG image.
    Png,
    /// A TIFF image.
    Tiff,
    /// A PBM or PGM image.
    Netpbm,
    /// An ESRI ASCII raster.
    Esri,
    /// A run-length encoded Life pattern.
    Rle,
    /// A Life pattern in LifeWiki's plain text.
    Cells,
    /// A Life pattern as Golly's macrocell.
    Macrocell,
    /// A pattern in Life 1.05 or 1.06.
    Lif,
    /// An MCell pattern.
    MCell,
    /// Whichever form is detected, with its digits taken as numbers.
    Digits,
    /// A map of the Moving AI pathfinding benchmarks.
    Map,
}

impl Form {
    /// Each form with its name, and then its other names.
    pub const NAMES: &[(Form, &[&str])] = &[
        (Form::Text, &["text", "txt"]),
        (Form::Table, &["csv", "table", "tsv"]),
        (Form::List, &["json", "list"]),
        (Form::Npy, &["npy"]),
        (Form::Png, &["png"]),
        (Form::Tiff, &["tiff", "tif"]),
        (Form::Netpbm, &["pgm", "pbm", "pnm"]),
        (Form::Esri, &["esri", "asc"]),
        (Form::Map, &["map"]),
        (Form::Rle, &["rle"]),
        (Form::Cells, &["cells"]),
        (Form::Macrocell, &["mc", "macrocell"]),
        (Form::Lif, &["lif", "life"]),
        (Form::MCell, &["mcl", "mcell"]),
        (Form::Digits, &["digits"]),
    ];

    /// The forms in which a grid can be written. The images hold only numbers.
    pub const WRITTEN: &[Form] =
        &[Form::Text, Form::Table, Form::List, Form::Npy, Form::Tiff, Form::Png];

    /// Whether it holds only a grid of numbers, and no list or table.
    pub fn is_image(self) -> bool {
        matches!(self, Form::Png | Form::Tiff | Form::Netpbm)
    }

    /// Whether it is one of the forms for Life's patterns.
    pub fn is_pattern(self) -> bool {
        matches!(self, Form::Rle | Form::Cells | Form::Macrocell | Form::Lif | Form::MCell)
    }

    /// Whether it is never text, and so is not for a terminal.
    pub fn is_binary(self) -> bool {
        matches!(self, Form::Npy | Form::Png | Form::Tiff)
    }

    /// Its name, which [`str::parse`] takes.
    pub fn name(self) -> &'static str {
        Form::NAMES.iter().find(|(form, _)| *form == self).map_or("", |(_, names)| names[0])
    }
}
