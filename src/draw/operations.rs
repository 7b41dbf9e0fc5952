//! A scene for each of the general operations.

use super::palette::{self, BLUE, ORANGE, PAPER, VERMILION};
use super::style::Cover;
use super::{Form, Scene, Style};
use crate::error::counted;
use crate::groups::Groups;
use crate::{AnyGrid, BitGrid, Edge, Kind, Value, bomber};

impl Scene {
    /// The `missing` cells are drawn as such unless a block has fallen into them.
    pub(super) fn add_cells(
        &mut self,
        caption: &str,
        grid: &AnyGrid<'_>,
        missing: Option<&BitGrid>,
    ) {
        let kind = grid.kind().of_groups();
        let style = |key: u64| match kind.value(key) {
            value if kind != Kind::Characters => {
                Style::new(palette::number(value), value, value.to_string())
            }
            _ => {
                let (cell, glyph) = (key as u8, char::from(key as u8));
                let shown = if cell == b'.' { ' ' } else { glyph };
                Style::new(palette::character(cell), shown, format!("“{glyph}”"))
            }
        };
        let empty = grid.empty();
        let is = |value: Value, cell: u8| kind == Kind::Characters && value == cell.into();
        let is_mark = |&value: &Value| value != empty && !is(value, b' ');
        // Other characters are rarer than walls, and would be lost among them.
        let rank = |&value: &Value| (!is(value, b'#'), value.abs());
        self.add_squares(caption, self.squares(), |styles, square| {
            let values = square.cells().map(|(row, col)| grid.value(row, col));
            let (mut marks, mut mark) = (0, None);
            for value in values.clone().filter(is_mark) {
                marks += 1;
                if mark.is_none_or(|best| rank(&value) >= rank(&best)) {
                    mark = Some(value);
                }
            }
            if marks == 0
                && missing.is_some_and(|bits| square.cells().all(|(row, col)| bits.get(row, col)))
            {
                return styles.missing();
            }
            let value = mark.or_else(|| values.min()).unwrap_or(empty);
            styles.index_with(value as u64, Cover::of(marks, square.len()), style)
        });
    }

    /// A grid with a colour for each character or number. After 21 the colours repeat. Floats are a
    /// heat map.
    pub fn grid(form: Form, title: &str, grid: &AnyGrid<'_>) -> Scene {
        if grid.kind() == Kind::Float {
            return Scene::sums(form, title, grid);
        }
        let mut scene = Scene::of_shape(form, title, &grid.shape());
        scene.add_cells("", grid, grid.missing());
        scene
    }

    /// A colour for each group of a grid of this kind. After 21 the colours repeat.
    pub fn groups(form: Form, title: &str, groups: &Groups, kind: Kind) -> Scene {
        let labels = groups.labels();
        let labelling = groups.labelling();
        let mut scene = Scene::of_shape(form, title, &labelling.frame().shape(labelling.shape()));
        let outline = if labelling.is_volume() { "surface" } else { "perimeter" };
        scene.grouped = true;
        scene.add_fact("Groups", groups.list().len());
        scene.add_fact("Largest", groups.largest().map_or(0, |group| group.size));
        let style = |label: u64| {
            let Some(index) = label.checked_sub(1) else {
                return Style::listed(PAPER, "", "no group");
            };
            let group = groups.list()[index as usize];
            let (glyph, size) =
                (kind.show(kind.of_groups().value(group.cell)), counted(group.size, "cell"));
            let label =
                format!("group {label} of “{glyph}”: {size}, {outline} {}", group.perimeter);
            let label = match labelling.patches() {
                Some(patches) => {
                    format!("{label}, in {}", counted(patches[index as usize].count, "part"))
                }
                None => label,
            };
            Style::new(palette::category(index), glyph, label)
        };
        scene.add_frame("", |row, col| labels[(row, col)].into(), style);
        scene
    }

    /// Bombs ticking, with the arguments of [`bomber::after`].
    pub fn bomber(
        form: Form,
        title: &str,
        bombs: &BitGrid,
        seconds: u64,
        reach: u64,
        edge: Edge,
    ) -> Scene {
        // By then the game has been round its cycle twice.
        const SHOWN: u64 = 11;
        let mut scene = Scene::new(form, title, bombs.rows(), bombs.cols());
        let early = if form == Form::Png { 0 } else { seconds.min(SHOWN) };
        if form != Form::Png && seconds > SHOWN {
            scene.notes.push(format!(
                "the picture shows seconds 0 to {}, and then second {seconds}",
                SHOWN - 1
            ));
        }
        for second in (0..early).chain([seconds]) {
            let [before, now] = [second.saturating_sub(1), second]
                .map(|second| bomber::after(bombs, second, reach, edge));
            let is_due = second > 0 && second % 2 == 0;
            let key = |row, col| {
                u64::from(before.get(row, col))
                    + 2 * u64::from(now.get(row, col))
                    + u64::from(is_due && before.get(row, col))
            };
            scene.add_frame(format!("second {second}"), key, |key| match key {
                0 => Style::new(PAPER, "", "empty"),
                1 => Style::new(palette::mix(ORANGE, PAPER, 70), "", "just cleared"),
                2 => Style::new(palette::mix(BLUE, PAPER, 45), "O", "a new bomb"),
                3 => Style::new(BLUE, "O", "a bomb"),
                _ => Style::new(VERMILION, "O", "a bomb about to go off"),
            });
        }
        scene
    }
}
