//! The way out: grids, lists and tables in each form that can hold them.

mod choice;
mod counts;
mod csv;
mod json;
mod lengths;
pub(crate) mod life;
mod no_data;
mod npy;
mod png;
#[cfg(feature = "output")]
pub mod sink;
mod text;
pub(crate) mod tiff;

pub use counts::CountStyle;

use crate::grid::{each_width, spelt};
use crate::groups::{Column, Groups, Measures, Table};
use crate::{AnyGrid, BitGrid, Form, Grid, GridView, Kind, TwoStates, Value, alloc};
use std::fmt;
use std::io::{self, Write};

impl AnyGrid<'_> {
    /// Writes the grid in one of [`Form::WRITTEN`]. `output` should have a buffer.
    ///
    /// ```
    /// use masume::{AnyGrid, Form};
    ///
    /// let mut json = Vec::new();
    /// "11,0\n5,42\n".parse::<AnyGrid>()?.write(Form::List, &mut json)?;
    /// assert_eq!(json, b"[[11,0],\n [5,42]]\n");
    /// # Ok::<(), masume::Error>(())
    /// ```
    ///
    /// # Errors
    /// If writing fails, or the form cannot hold the grid. Images hold numbers, and a PNG
    /// only integers from 0 to 65535. A grid is refused before anything is written.
    pub fn write(&self, form: Form, mut output: impl Write) -> io::Result<()> {
        match form {
            Form::Text => text::grid(self, &mut output),
            Form::Table => csv::grid(self, &mut output),
            Form::List => json::grid(self, &mut output),
            Form::Npy => npy::grid(self, &mut output),
            Form::Png => png::write(self, &mut output),
            Form::Tiff => tiff::write(self, u32::MAX.into(), &mut output),
            _ => Err(cannot_hold(form, "a grid", GENERAL)),
        }
    }
}

/// One row a line, with a blank line between layers. Numbers have spaces between them.
impl fmt::Display for AnyGrid<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        text::grid(self, &mut lines).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&lines))
    }
}

/// The forms that hold any result.
const GENERAL: &str = "text, csv, json or npy";

fn cannot_hold(form: Form, what: &str, others: &str) -> io::Error {
    let form = form.name();
    io::Error::other(format!("{what} cannot be written as {form}; write it as {others}"))
}

/// The grid as the numbers that an image holds.
pub(super) fn image_numbers<'a>(grid: &'a AnyGrid<'_>, form: Form) -> io::Result<AnyGrid<'a>> {
    /// The longest side that PNG and GDAL allow.
    const LONGEST: usize = i32::MAX as usize;
    let [layers, rows, cols] = grid.sides();
    if form == Form::Png && grid.is_volume() {
        return Err(io::Error::other("a PNG holds no volume; write it as tiff or npy"));
    }
    if form == Form::Png && grid.kind() == Kind::Float {
        return Err(cannot_hold(form, "a grid of fractions", "text, csv, json, npy or tiff"));
    }
    if layers.min(rows).min(cols) == 0 || rows.max(cols) > LONGEST {
        let what = format!("a grid of {} cells", spelt(&grid.shape()));
        return Err(cannot_hold(form, &what, GENERAL));
    }
    grid.numbers()
        .map_err(|_| cannot_hold(form, "a grid of characters that are not digits", GENERAL))
}

/// Writes a grid of two states. Text is written straight from the bits.
pub fn bits(bits: &BitGrid, states: TwoStates, form: Form, output: impl Write) -> io::Result<()> {
    let values = [states.off, states.on];
    let are_digits = states.is_side_by_side && values.iter().all(|it| (0..=9).contains(it));
    let [off, on] = match (states.kind, form) {
        (Kind::Characters, Form::Text) => values.map(|code| code as u8),
        (_, Form::Text) if are_digits => values.map(|digit| b'0' + digit as u8),
        _ => return states.grid(bits).write(form, output),
    };
    bits.write_text(off, on, output)
}

/// Writes numbers, one a line, or as a list or an array of one dimension. `output` should have a buffer.
pub fn list(numbers: &[u64], form: Form, mut output: impl Write) -> io::Result<()> {
    match form {
        Form::Text | Form::Table => {
            numbers.iter().try_for_each(|number| writeln!(output, "{number}"))
        }
        Form::List => serde_json::to_writer(&mut output, numbers)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(output)),
        Form::Npy => npy::list(numbers, &mut output),
        _ => Err(cannot_hold(form, "a list", GENERAL)),
    }
}

/// Writes a grid with `*` at some places. Among numbers, only text can hold that.
pub fn starred(
    grid: &AnyGrid<'_>,
    places: &[(usize, usize)],
    form: Form,
    mut output: impl Write,
) -> io::Result<()> {
    let text = grid.characters().is_some() || form == Form::Text && grid.meaning.is_side_by_side;
    let characters = grid.as_characters().filter(|_| text);
    let cells = characters.as_ref().and_then(AnyGrid::characters);
    let mut stars = cells.map_or_else(|| Grid::zeroed(grid.rows(), grid.cols()), GridView::to_grid);
    for &place in places {
        stars[place] = b'*';
    }
    match (cells, form) {
        (Some(_), _) => AnyGrid::of(Kind::Characters, stars).like(grid).write(form, output),
        (None, Form::Text) => text::starred(grid, &stars, &mut output),
        _ => Err(io::Error::other("among numbers, only text can hold a `*`")),
    }
}

impl Groups {
    /// Writes a row for each group of a grid of this `kind`: aligned text or CSV under a heading, a
    /// JSON list of objects, or a structured array. `output` should have a buffer.
    ///
    /// # Errors
    /// If writing fails, or the form cannot hold the table.
    pub fn write(
        &self,
        measures: &Measures,
        kind: Kind,
        form: Form,
        mut output: impl Write,
    ) -> io::Result<()> {
        let table = Table::of_groups(self, measures, kind);
        match form {
            Form::Text => text::table(&table.flat(), &mut output),
            Form::Table => csv::table(&table.flat(), &mut output),
            Form::List => json::table(&table, &mut output).and_then(|()| writeln!(output)),
            Form::Npy => npy::table(&table, &mut output),
            _ => Err(cannot_hold(form, "a table", GENERAL)),
        }
    }
}

/// Writes one JSON object with a volume's `layers`, and the `rows`, `cols`, `largest`, `groups` and `labels`.
pub fn groups_report(
    groups: &Groups,
    measures: &Measures,
    kind: Kind,
    mut output: impl Write,
) -> io::Result<()> {
    let labels = groups.labelling().to_grid();
    let [layers, rows, cols] = labels.sides();
    let layers = if labels.is_volume() { format!(r#""layers":{layers},"#) } else { String::new() };
    let largest = groups.largest().map_or(0, |group| group.size);
    write!(output, r#"{{{layers}"rows":{rows},"cols":{cols},"largest":{largest},"groups":"#)?;
    json::table(&Table::of_groups(groups, measures, kind), &mut output)?;
    write!(output, r#","labels":"#)?;
    json::rows(&labels, b"", &mut output)?;
    writeln!(output, "}}")
}

/// Appends a field as plain text. Fractions are as short as they can be and still read back.
pub(super) fn push_field(line: &mut Vec<u8>, column: &Column<'_>, row: usize) {
    match column {
        Column::Cells(Kind::Characters, value) => line.push(value(row) as u8),
        Column::Cells(_, value) => push_number(line, value(row)),
        Column::Gapped(value) => match value(row) {
            Some(value) => push_number(line, value),
            None => line.extend(b"NaN"),
        },
        Column::Reals(value) => _ = write!(line, "{:?}", value(row)),
        Column::Places(names, place) => {
            line.extend(format!("{:?}", &place(row)[3 - names.len()..]).replace(' ', "").bytes())
        }
        Column::Words(word) => line.extend(word(row).bytes()),
    }
}

/// Appends a number. It is several times as fast as `write!`.
#[inline]
pub(super) fn push_number(line: &mut Vec<u8>, number: Value) {
    let mut buffer = itoa::Buffer::new();
    let digits = match u64::try_from(number) {
        Ok(number) => buffer.format(number),
        Err(_) => buffer.format(number),
    };
    alloc::append(line, digits.as_bytes());
}

/// How a form spells the cells of a row.
pub(super) struct Spelling<'a> {
    pub separator: u8,
    pub missing: &'a [u8],
    /// What stands for an infinite float, if the form has no word for it.
    pub infinite: Option<&'a [u8]>,
    pub character: &'a dyn Fn(&mut Vec<u8>, u8),
}

impl Spelling<'_> {
    /// Appends a row's cells, with the separator between them.
    pub fn push_row(&self, line: &mut Vec<u8>, grid: &AnyGrid<'_>, row: usize) {
        let is_plain =
            grid.missing().is_none() && matches!(grid.kind(), Kind::Unsigned | Kind::Signed);
        if is_plain {
            each_width!(grid.cells(), cells => for &cell in grid.shaped(cells).row(row) {
                push_number(line, grid.kind().value(cell));
                alloc::push(line, self.separator);
            });
        } else {
            for col in 0..grid.cols() {
                self.push_cell(line, grid, row, col);
                alloc::push(line, self.separator);
            }
        }
        line.truncate(line.len() - usize::from(grid.cols() > 0));
    }

    pub fn push_cell(&self, line: &mut Vec<u8>, grid: &AnyGrid<'_>, row: usize, col: usize) {
        if grid.is_missing(row, col) {
            return alloc::append(line, self.missing);
        }
        match (grid.kind(), self.infinite) {
            (Kind::Characters, _) => (self.character)(line, grid.value(row, col) as u8),
            (Kind::Float, Some(word)) if grid.float(row, col).is_infinite() => {
                alloc::append(line, word)
            }
            (Kind::Float, _) => {
                // A float has no exponent, so it may take 300 digits.
                alloc::reserve(line, 400);
                let float = grid.float(row, col);
                _ = if grid.cells().width() == 4 {
                    write!(line, "{}", float as f32)
                } else {
                    write!(line, "{float}")
                };
            }
            _ => push_number(line, grid.value(row, col)),
        }
    }
}

/// Writes one line for each of `rows`, as `fill` makes it.
pub(super) fn write_lines(
    rows: usize,
    output: &mut dyn Write,
    mut fill: impl FnMut(&mut Vec<u8>, usize),
) -> io::Result<()> {
    let mut line = Vec::new();
    (0..rows).try_for_each(|row| {
        line.clear();
        fill(&mut line, row);
        output.write_all(&line)
    })
}

/// Writes a line for each row of a grid of this shape, and a blank line between its layers.
pub(super) fn write_rows(
    shape: &AnyGrid<'_>,
    output: &mut dyn Write,
    mut push: impl FnMut(&mut Vec<u8>, usize),
) -> io::Result<()> {
    write_lines(shape.rows(), output, |line, row| {
        line.extend(shape.is_after_layer(row).then_some(b'\n'));
        push(line, row);
        alloc::push(line, b'\n');
    })
}
