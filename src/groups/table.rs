//! The columns of a table of groups, for every form of file, for totals and for Python.

#![allow(missing_docs)]

use super::{Groups, Labelling, Measures, Summary};
use crate::{Kind, Value};
use std::rc::Rc;

type Values<'a, T> = Box<dyn Fn(usize) -> T + 'a>;
type Places<'a> = Rc<dyn Fn(usize) -> [f64; 3] + 'a>;

/// What a column holds for each row.
pub enum Column<'a> {
    Cells(Kind, Values<'a, Value>),
    /// Whole numbers, some of which are missing.
    Gapped(Values<'a, Option<Value>>),
    Reals(Values<'a, f64>),
    /// Places, with a name for each coordinate. Where there are two, they are the last two.
    Places(&'static [&'static str], Places<'a>),
    Words(Values<'a, &'static str>),
}

impl Column<'_> {
    /// The most characters in a word.
    pub const WORD: usize = 10;

    /// Whether a field is no finite number, which JSON cannot hold.
    pub fn is_null(&self, row: usize) -> bool {
        match self {
            Column::Gapped(value) => value(row).is_none(),
            Column::Reals(value) => !value(row).is_finite(),
            _ => false,
        }
    }
}

pub struct Table<'a> {
    pub rows: usize,
    /// Each with its name in the forms for programs.
    pub columns: Vec<(&'static str, Column<'a>)>,
}

impl<'a> Table<'a> {
    /// All the columns, for the groups of a grid of this kind.
    pub fn of_groups(groups: &'a Groups, measures: &'a Measures, kind: Kind) -> Table<'a> {
        let (list, kind) = (groups.list(), kind.of_groups());
        let cells = Column::Cells(kind, Box::new(move |row| kind.value(list[row].cell)));
        let outline = if groups.labelling().is_volume() { "surface" } else { "perimeter" };
        let mut columns = vec![
            ("label", Column::Cells(Kind::Signed, Box::new(|row| row as Value + 1))),
            (if kind == Kind::Characters { "character" } else { "value" }, cells),
            ("size", whole(list, |group| group.size)),
            (outline, whole(list, |group| group.perimeter)),
            ("top", whole(list, |group| group.top)),
            ("left", whole(list, |group| group.left)),
            ("bottom", whole(list, |group| group.bottom)),
            ("right", whole(list, |group| group.right)),
        ];
        columns.extend(Table::further(groups.labelling(), measures).columns);
        Table { rows: list.len(), columns }
    }

    /// The columns that only some tables have.
    pub fn further(labelling: &'a Labelling, measures: &'a Measures) -> Table<'a> {
        let mut columns = Vec::new();
        // A flat grid has no name for the first axis.
        let named =
            |names: &'static [&'static str; 3]| &names[usize::from(!labelling.is_volume())..];
        if labelling.is_volume() {
            let ranges = Rc::new(labelling.layer_ranges());
            for (end, name) in ["front", "back"].into_iter().enumerate() {
                let ranges = ranges.clone();
                columns.push((
                    name,
                    Column::Cells(Kind::Signed, Box::new(move |row| ranges[row][end].into())),
                ));
            }
        }
        if let Some(patches) = labelling.patches() {
            columns.push(("patches", whole(patches, |it| it.count)));
            columns.push(("largest", whole(patches, |it| it.largest)));
        }
        if let Some(places) = &measures.centroids {
            let layer = |row: usize| measures.centroid_layers.as_ref().map_or(0.0, |all| all[row]);
            let place = move |row: usize| [layer(row), places[row][0], places[row][1]];
            let names = named(&["centroid_layer", "centroid_row", "centroid_col"]);
            columns.push(("centroid", Column::Places(names, Rc::new(place))));
        }
        if let Some(wraps) = &measures.wraps {
            columns.push(("wraps", Column::Words(Box::new(|row| wraps[row].name()))));
        }
        if let Some(wraps) = &measures.wraps_layers {
            columns.push(("wraps_layers", whole(wraps, |&wraps| wraps)));
        }
        if let Some((areas, outlines)) = measures.areas.as_ref().zip(measures.outlines.as_ref()) {
            let name = if labelling.is_volume() { "volume" } else { "area" };
            columns.push((name, reals(areas, |&area| area)));
            columns.push(("outline", reals(outlines, |&outline| outline)));
        }
        if let Some(ellipses) = &measures.ellipses {
            columns.push(("major", reals(ellipses, |it| it.major)));
            columns.push(("minor", reals(ellipses, |it| it.minor)));
        }
        if let Some(ellipses) = measures.ellipses.as_ref().filter(|_| !labelling.is_volume()) {
            columns.push(("eccentricity", reals(ellipses, |it| it.eccentricity)));
            columns.push(("orientation", reals(ellipses, |it| it.orientation)));
        }
        if let Some(lengths) = &measures.crofton_perimeters {
            columns.push(("crofton", reals(lengths, |&length| length)));
        }
        if let Some(places) = &measures.centres_of_mass {
            let names = named(&["mass_layer", "mass_row", "mass_col"]);
            columns.extend(coordinates(names, Rc::new(|row| places[row])));
        }
        if let Some(summaries) = &measures.summaries {
            let extreme = |of: fn(&Summary) -> Value| {
                if summaries.iter().any(is_of_nothing) {
                    Column::Gapped(Box::new(move |row| {
                        Some(&summaries[row]).filter(|it| !is_of_nothing(it)).map(of)
                    }))
                } else {
                    whole(summaries, of)
                }
            };
            columns.push(("sum", whole(summaries, |it| it.sum)));
            columns.push(("mean", reals(summaries, |it| it.mean)));
            columns.push(("min", extreme(|it| it.least)));
            columns.push(("max", extreme(|it| it.greatest)));
        }
        if let Some(summaries) = &measures.real_summaries {
            columns.push(("sum", reals(summaries, |it| it.sum)));
            columns.push(("mean", reals(summaries, |it| it.mean)));
            columns.push(("min", reals(summaries, |it| it.least)));
            columns.push(("max", reals(summaries, |it| it.greatest)));
        }
        if let Some(spreads) = &measures.spreads {
            columns.push(("valid", whole(spreads, |it| it.valid)));
            columns.push(("std", reals(spreads, |it| it.std)));
        }
        Table { rows: labelling.count(), columns }
    }

    /// The same table, with a column for each coordinate of a place.
    pub fn flat(self) -> Table<'a> {
        let mut columns = Vec::new();
        for column in self.columns {
            match column {
                (_, Column::Places(names, places)) => columns.extend(coordinates(names, places)),
                other => columns.push(other),
            }
        }
        Table { columns, ..self }
    }
}

fn whole<'a, T, N: Into<Value>>(rows: &'a [T], field: impl Fn(&T) -> N + 'a) -> Column<'a> {
    Column::Cells(Kind::Signed, Box::new(move |row| field(&rows[row]).into()))
}

fn reals<'a, T>(rows: &'a [T], field: impl Fn(&T) -> f64 + 'a) -> Column<'a> {
    Column::Reals(Box::new(move |row| field(&rows[row])))
}

fn coordinates<'a>(
    names: &'static [&'static str],
    place: Places<'a>,
) -> impl Iterator<Item = (&'static str, Column<'a>)> {
    names.iter().zip(3 - names.len()..).map(move |(&name, axis)| {
        let place = place.clone();
        (name, Column::Reals(Box::new(move |row| place(row)[axis])))
    })
}

fn is_of_nothing(summary: &Summary) -> bool {
    summary.mean.is_nan()
}
