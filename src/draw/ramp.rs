//! A grid's numbers as the levels of a heat map.

use super::palette::{self, Colour};
use crate::{AnyGrid, Kind, Value};

/// An integer is its own level. Floats are rounded to a power of ten, which leaves about a thousand
/// levels at most.
#[derive(Clone, Copy)]
pub struct Ramp {
    pub least: Value,
    pub most: Value,
    /// One level stands for ten to this power.
    power: i32,
}

impl Ramp {
    pub fn of(grid: &AnyGrid<'_>, from_zero: bool) -> Ramp {
        if grid.kind() != Kind::Float {
            let (least, most) = grid.range();
            return Ramp { least: if from_zero { 0 } else { least }, most, power: 0 };
        }
        let (least, most) = grid.float_range();
        // The floor is for a grid whose cells are all alike.
        let step = (most / 1000.0 - least / 1000.0).max(most.abs() * 1e-6).max(1e-300);
        let power = if (least, most) == (0.0, 0.0) { 0 } else { step.log10().ceil() as i32 };
        let [least, most] = [least, most].map(|float| (float / 10f64.powi(power)).round() as Value);
        Ramp { least, most, power }
    }

    /// The level of a cell, unless it is missing.
    pub fn level(self, grid: &AnyGrid<'_>, row: usize, col: usize) -> Option<Value> {
        if grid.missing().is_some_and(|missing| missing.get(row, col)) {
            return None;
        }
        if grid.kind() != Kind::Float {
            return Some(grid.value(row, col));
        }
        let level = (grid.float(row, col) / 10f64.powi(self.power)).round() as Value;
        Some(level.clamp(self.least, self.most))
    }

    pub fn colour(self, level: Value) -> Colour {
        palette::heat((level - self.least) as u64, (self.most - self.least) as u64)
    }

    /// The number that a level stands for.
    pub fn shown(self, level: Value) -> String {
        let exact = format!("{level}e{}", self.power);
        match self.power {
            0 => level.to_string(),
            -9..=6 => exact.parse::<f64>().map_or(exact, |float| float.to_string()),
            _ => exact,
        }
    }
}
