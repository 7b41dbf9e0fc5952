//! How each kind of cell looks, and the legend that says so.

use super::palette::{Colour, GREY, PAPER, PINK, mix};
use super::spread;
use crate::alloc;
use rustc_hash::FxHashMap;
use serde::ser::{Serialize, SerializeMap, Serializer};

/// A longer legend shows only a sample of its numbers, groups or characters.
const LONGEST_LEGEND: usize = 12;
const SAMPLES: u64 = 6;

#[derive(Clone, Debug, serde::Serialize)]
pub struct Style {
    pub colour: Colour,
    /// Shown in the cell where there is room.
    pub glyph: String,
    /// Shown under the pointer.
    pub label: String,
    /// Its entry in the legend, if it shares one with others or must never be left out.
    #[serde(skip)]
    entry: Option<&'static str>,
}

impl Style {
    pub fn new(colour: Colour, glyph: impl ToString, label: impl Into<String>) -> Style {
        Style { colour, glyph: glyph.to_string(), label: label.into(), entry: None }
    }

    pub fn listed_as(self, entry: &'static str) -> Style {
        Style { entry: Some(entry), ..self }
    }

    pub fn unlisted(self) -> Style {
        self.listed_as("")
    }

    /// One that the legend always has.
    pub fn listed(colour: Colour, glyph: &str, label: &'static str) -> Style {
        Style::new(colour, glyph, label).listed_as(label)
    }
}

/// How many of a square's cells are not empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cover {
    All,
    Most,
    Half,
    Few,
    /// They are all missing.
    Unknown,
}

impl Cover {
    pub fn of(marks: usize, cells: usize) -> Cover {
        match 3 * marks / cells.max(1) {
            _ if marks == 0 => Cover::All,
            0 => Cover::Few,
            1 => Cover::Half,
            2 => Cover::Most,
            _ => Cover::All,
        }
    }

    /// How much paler it is drawn, in percent. A single mark must still stand out.
    fn paleness(self) -> u32 {
        20 * self as u32
    }
}

#[derive(Clone, Debug, Default)]
pub struct Styles {
    pub list: Vec<Style>,
    index_of_key: FxHashMap<(u64, Cover), u32>,
}

impl Styles {
    pub fn index(&mut self, key: u64, style: impl FnOnce(u64) -> Style) -> u32 {
        self.entry((key, Cover::All), || style(key))
    }

    /// As [`Styles::index`], but paler for a square that is partly empty, so that a maze is not solid.
    pub fn index_with(&mut self, key: u64, cover: Cover, style: impl FnOnce(u64) -> Style) -> u32 {
        let full = self.index(key, style);
        if cover == Cover::All {
            return full;
        }
        let known = self.index_of_key.get(&(key, cover)).copied();
        known.unwrap_or_else(|| {
            let Style { colour, glyph, label, .. } = self.list[full as usize].clone();
            let colour = mix(colour, PAPER, cover.paleness());
            let style = Style::new(colour, glyph, format!("{label}, among empty cells"));
            self.entry((key, cover), || style.unlisted())
        })
    }

    pub fn missing(&mut self) -> u32 {
        self.entry((0, Cover::Unknown), || Style::listed(mix(GREY, PINK, 30), "", "missing"))
    }

    fn entry(&mut self, key: (u64, Cover), style: impl FnOnce() -> Style) -> u32 {
        alloc::check(self.index_of_key.try_reserve(1));
        *self.index_of_key.entry(key).or_insert_with(|| {
            let style = style();
            alloc::push(&mut self.list, style);
            self.list.len() as u32 - 1
        })
    }

    /// Colours and their meanings, in the order of the keys. An entry without a colour is a remark.
    pub fn legend(&self) -> Vec<(Option<Colour>, String)> {
        let mut keys = Vec::from_iter(&self.index_of_key);
        keys.sort_unstable();
        let styles = keys.into_iter().map(|(_, &index)| &self.list[index as usize]);
        let (mut named, others): (Vec<&Style>, Vec<_>) =
            styles.partition(|style| style.entry.is_some());
        named.retain(|style| style.entry != Some(""));
        named.dedup_by_key(|style| style.entry);
        let entry =
            |style: &Style| (Some(style.colour), style.entry.unwrap_or(&style.label).to_owned());
        let mut legend = Vec::from_iter(named.into_iter().map(entry));
        if others.len() <= LONGEST_LEGEND {
            legend.extend(others.into_iter().map(entry));
        } else {
            legend.extend(
                spread(others.len() as u64 - 1, SAMPLES).map(|at| entry(others[at as usize])),
            );
            legend.push((None, format!("and {} more", others.len() - SAMPLES as usize)));
        }
        legend
    }
}

impl Serialize for Styles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(Some(2))?;
        fields.serialize_entry("styles", &self.list)?;
        fields.serialize_entry("legend", &self.legend())?;
        fields.end()
    }
}
