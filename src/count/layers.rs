//! Counts in a volume. Each is a sum of flat counts in the layers nearby, with the neighbourhood's
//! section at that distance. Where the sections are equal, that sum slides from layer to layer.

use super::around::combine;
use super::counter::check_laps;
use super::{Count, Neighbourhood, Shape};
use crate::{Edge, Error, Result, alloc, cpu, pages};
use std::mem::MaybeUninit;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

/// In two's complement.
const MINUS_ONE: u64 = u64::MAX;

/// Counts a flat neighbourhood in one layer.
type Flat<'a, T> = &'a (dyn Fn(usize, Neighbourhood, &mut [T]) -> Result<()> + Sync);

pub struct Layers<'a, T> {
    pub near: Neighbourhood,
    pub layers: usize,
    pub edge: Edge,
    pub flat: Flat<'a, T>,
}

impl<T: Count> Layers<'_, T> {
    /// If it succeeds, it has written every element.
    pub fn write(&self, counts: &mut [MaybeUninit<T>]) -> Result<()> {
        if self.edge == Edge::Wrap && !self.slides() {
            check_laps(self.near.layers(), self.layers.max(100))?;
        }
        let Some(len @ 1..) = counts.len().checked_div(self.layers) else { return Ok(()) };
        let band = cpu::band_rows(self.layers, len);
        let failure = OnceLock::new();
        cpu::for_each(counts.chunks_mut(band * len), |index, counts| {
            if let Err(error) = self.write_band(index * band, len, counts) {
                _ = failure.set(error);
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }

    fn slides(&self) -> bool {
        matches!(self.near.shape(), Shape::Square | Shape::Cross)
    }

    /// The layers within reach of one. On a torus they go on past the ends.
    fn window(&self, layer: i64) -> RangeInclusive<i64> {
        let reach = i64::from(self.near.layers());
        match self.edge {
            Edge::Bounded => (layer - reach).max(0)..=(layer + reach).min(self.layers as i64 - 1),
            Edge::Wrap => layer - reach..=layer + reach,
        }
    }

    /// Writes the layers from `first` on, each of `len` cells.
    fn write_band(&self, first: usize, len: usize, counts: &mut [MaybeUninit<T>]) -> Result<()> {
        let Layers { near, layers, .. } = *self;
        let level = cpu::level();
        let mut flat = alloc::zeroed(len);
        let mut add = |sums: &mut [T], layer: i64, section: Neighbourhood, factor: u64| {
            if let Some(layer) = self.edge.resolve(layer, layers) {
                (self.flat)(layer, section, &mut flat)?;
                combine(level, sums, &flat, move |sum, count| sum.plus(count.times(factor)));
            }
            Ok::<_, Error>(())
        };

        let (reach, outer) = (i64::from(near.layers()), near.section(near.layers().min(1)));
        let mut sliding = alloc::zeroed(if self.slides() { len } else { 0 });
        for (layer, counts) in (first as i64..).zip(counts.chunks_mut(len)) {
            let window = self.window(layer);
            let counts = if !self.slides() {
                let counts = pages::cleared(counts);
                for other in window {
                    add(counts, other, near.section(other.abs_diff(layer) as u32), 1)?;
                }
                counts
            } else if layer == first as i64 {
                // A layer comes once for each lap of a torus.
                for other in window.clone().take(layers) {
                    add(
                        &mut sliding,
                        other,
                        outer,
                        (window.end() - other) as u64 / layers as u64 + 1,
                    )?;
                }
                pages::written(counts, &sliding)
            } else {
                add(&mut sliding, layer + reach, outer, 1)?;
                add(&mut sliding, layer - reach - 1, outer, MINUS_ONE)?;
                pages::written(counts, &sliding)
            };
            if self.slides() && outer != near.section(0) {
                add(counts, layer, near.section(0).with_self(false), 1)?;
            }
            if !near.has_self() {
                add(counts, layer, Neighbourhood::CELL, MINUS_ONE)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::count::{Query, Shape, parts};
    use crate::testing::{Volume, check, offsets, on_every_backend, volumes};
    use crate::{AnyGrid, Kind, Value};
    use proptest::prelude::*;
    use proptest::sample::select;

    fn has(shape: Shape, radii: [i64; 3], by: [i64; 3]) -> bool {
        let [a, b, c] = radii.map(|radius| radius.max(1).pow(2));
        let [x, y, z] = by.map(|by| by * by);
        match shape {
            Shape::Square => true,
            Shape::Diamond => by.iter().map(|by| by.abs()).sum::<i64>() <= radii[0],
            Shape::Cross => by.iter().filter(|&&by| by != 0).count() <= 1,
            Shape::Disc => x * b * c + y * a * c + z * a * b <= a * b * c,
        }
    }

    fn assert_sums(query: Query, volume: &Volume, is_sum: bool, weights: &[([i64; 3], Value)]) {
        let term = |at: usize| if is_sum { volume.cells[at] } else { volume.cells[at].min(1) };
        let sum = |at| {
            let product = |&(by, weight): &([i64; 3], Value)| {
                Some(Value::from(term(volume.moved(at, by)?)) * weight)
            };
            weights.iter().filter_map(product).sum::<Value>()
        };
        let expected = Vec::from_iter((0..volume.cells.len()).map(sum));
        let query = query.sum(is_sum).edge(volume.edges());
        on_every_backend(|| {
            let counts = query.counts(&volume.grid()).unwrap();
            assert_eq!(counts.shape(), volume.sides);
            let count = |at| counts.value(at / counts.cols(), at % counts.cols());
            assert_eq!(Vec::from_iter((0..expected.len()).map(count)), expected);
        });
    }

    #[test]
    fn matches_trying_every_offset() {
        let shapes = select(vec![Shape::Square, Shape::Diamond, Shape::Cross, Shape::Disc]);
        let cases =
            (volumes(&[0, 1, 200]), shapes, [0..5i64, 0..4i64, 0..5i64], any::<[bool; 2]>());
        check(cases, |(volume, shape, radii, [no_self, is_sum])| {
            let radii = if shape == Shape::Diamond { [radii[0]; 3] } else { radii };
            let mut near = offsets(radii);
            near.retain(|&by| has(shape, radii, by) && !(no_self && by == [0; 3]));
            let radius: (u32, u32, u32) = radii.map(|radius| radius as u32).into();
            let query = Query::new().shape(shape).radius(radius).no_self(no_self);
            assert_eq!(parts::neighbourhood(&query, true).unwrap().cells(), near.len() as u64);
            assert_sums(
                query,
                &volume,
                is_sum,
                &Vec::from_iter(near.into_iter().map(|by| (by, 1))),
            );
        });
    }

    #[test]
    fn a_kernel_matches_the_sum_of_products() {
        let cases = (volumes(&[0, 1, 200]), proptest::collection::vec(0..4u8, 45), any::<bool>());
        check(cases, |(volume, weights, is_sum)| {
            let kernel = AnyGrid::new(15, 3, Kind::Unsigned, &weights[..]).unwrap();
            let query = Query::new().kernel(&kernel.with_layers(3, 5).unwrap()).unwrap();
            let weights = offsets([1, 2, 1]).into_iter().zip(weights.iter().map(|&it| it.into()));
            assert_sums(query, &volume, is_sum, &Vec::from_iter(weights));
        });
    }
}
