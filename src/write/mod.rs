//! Grids and tables as text, CSV, JSON and NumPy arrays.
//!
//! ```
//! use masume::write::{self, Form};
//! use masume::{AnyGrid, Kind};
//!
//! let grid = AnyGrid::new(2, 2, Kind::Unsigned, vec![11u8, 0, 5, 42])?;
//! let mut json = Vec::new();
//! write::grid(&grid, Form::Json, &mut json)?;
//! assert_eq!(json, b"[[11,0],\n [5,42]]\n");
//! # Ok::<(), masume::Error>(())
//! ```

mod counts;
mod csv;
mod json;
mod npy;
mod text;

pub use counts::CountStyle;

use crate::grid::each_width;
use crate::groups::{Group, Groups};
use crate::{AnyGrid, BitGrid, Kind, TwoStates, Value, memory};
use std::io::{self, Write};

/// How a result is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// One row a line. Numbers have spaces between them.
    #[default]
    Text,
    /// One row a line, with commas between the cells.
    Csv,
    /// A list of rows.
    Json,
    /// A NumPy array.
    Npy,
}

/// Writes a grid. `output` should have a buffer.
///
/// # Errors
/// If writing fails.
pub fn grid(grid: &AnyGrid<'_>, form: Form, mut output: impl Write) -> io::Result<()> {
    let output: &mut dyn Write = &mut output;
    match form {
        Form::Text => text::grid(grid, output),
        Form::Csv => csv::grid(grid, output),
        Form::Json => json::grid(grid, output),
        Form::Npy => npy::grid(grid, output),
    }
}

/// Writes a grid of two states. Text takes no memory for a byte a cell, as [`grid`] would.
///
/// # Errors
/// If writing fails.
pub fn bits(bits: &BitGrid, states: TwoStates, form: Form, output: impl Write) -> io::Result<()> {
    match (states.kind, form) {
        (Kind::Characters, Form::Text) => {
            bits.write_text(states.off as u8, states.on as u8, output)
        }
        _ => grid(&states.grid(bits), form, output),
    }
}

/// Writes a row for each group of a grid of this `kind`: aligned text or CSV under a heading, a
/// JSON list of objects, or a structured array. `output` should have a buffer.
///
/// # Errors
/// If writing fails.
pub fn groups(
    groups: &Groups<u64>,
    kind: Kind,
    form: Form,
    mut output: impl Write,
) -> io::Result<()> {
    let (table, output): (_, &mut dyn Write) = (Table::of_groups(groups, kind), &mut output);
    match form {
        Form::Text => text::table(&table, output),
        Form::Csv => csv::table(&table, output),
        Form::Json => json::table(&table, output).and_then(|()| writeln!(output)),
        Form::Npy => npy::table(&table, output),
    }
}

/// Writes one JSON object with the `rows`, `cols`, `largest`, `groups` and `labels`.
///
/// # Errors
/// If writing fails.
pub fn groups_report(groups: &Groups<u64>, kind: Kind, mut output: impl Write) -> io::Result<()> {
    let labels = AnyGrid::of(Kind::Unsigned, groups.labels());
    let (rows, cols) = (labels.rows(), labels.cols());
    let largest = groups.largest().map_or(0, |group| group.size);
    write!(output, r#"{{"rows":{rows},"cols":{cols},"largest":{largest},"groups":"#)?;
    json::table(&Table::of_groups(groups, kind), &mut output)?;
    write!(output, r#","labels":"#)?;
    json::rows(&labels, b",", &mut output)?;
    writeln!(output, "}}")
}

struct Column<'a> {
    /// Its name in text, and then its name in the forms for programs.
    heading: &'static str,
    key: &'static str,
    kind: Kind,
    value: Box<dyn Fn(usize) -> Value + 'a>,
}

struct Table<'a> {
    rows: usize,
    columns: Vec<Column<'a>>,
}

impl<'a> Table<'a> {
    fn of_groups(groups: &'a Groups<u64>, kind: Kind) -> Table<'a> {
        let list = groups.list();
        let measure = |name, value: fn(&Group<u64>) -> u64| Column {
            heading: name,
            key: name,
            kind: Kind::Signed,
            value: Box::new(move |row| value(&list[row]).into()),
        };
        let (heading, key) =
            if kind == Kind::Characters { ("char", "character") } else { ("value", "value") };
        let columns = vec![
            Column {
                heading: "group",
                key: "label",
                kind: Kind::Signed,
                value: Box::new(|row| row as Value + 1),
            },
            Column { heading, key, kind, value: Box::new(move |row| kind.value(list[row].cell)) },
            measure("size", |group| group.size),
            measure("perimeter", |group| group.perimeter),
            measure("top", |group| group.top.into()),
            measure("left", |group| group.left.into()),
            measure("bottom", |group| group.bottom.into()),
            measure("right", |group| group.right.into()),
        ];
        Table { rows: list.len(), columns }
    }
}

/// Appends a number. It is several times as fast as `write!`.
#[inline]
fn push_number(line: &mut Vec<u8>, number: Value) {
    let mut buffer = itoa::Buffer::new();
    let digits = match u64::try_from(number) {
        Ok(number) => buffer.format(number),
        Err(_) => buffer.format(number as i64),
    };
    memory::append(line, digits.as_bytes());
}

/// Appends a row's cells as `push` writes them, with `separator` between them.
fn push_row(
    line: &mut Vec<u8>,
    grid: &AnyGrid<'_>,
    row: usize,
    separator: u8,
    push: impl Fn(&mut Vec<u8>, Value),
) {
    each_width!(grid.cells(), cells => for &cell in grid.shaped(cells).row(row) {
        push(line, grid.kind().value(cell));
        memory::push(line, separator);
    });
    line.truncate(line.len() - usize::from(grid.cols() > 0));
}

/// Writes one line for each of `rows`, as `fill` makes it.
fn write_lines(
    rows: usize,
    output: &mut dyn Write,
    fill: impl Fn(&mut Vec<u8>, usize),
) -> io::Result<()> {
    let mut line = Vec::new();
    (0..rows).try_for_each(|row| {
        line.clear();
        fill(&mut line, row);
        output.write_all(&line)
    })
}
