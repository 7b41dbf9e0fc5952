//! Leaves of 16×16 cells with two states. Four of them step in two vectors.

use super::leaf::{Kernel, Leaf};
use crate::cpu;
use crate::life::Rule;
use crate::life::adder::{self, Fates, full_add, pick};
use crate::life::rule::map::Map;
use fearless_simd::{Level, prelude::*, u32x16};
use std::collections::HashMap;

/// Each word has an even row in its low half, and the next row in its high half.
pub type Bits = [u32; 8];

impl Leaf for Bits {
    const LEVEL: u8 = 4;

    #[inline(always)]
    fn state(&self, row: usize, col: usize) -> u8 {
        (self.occupied(row) >> col & 1) as u8
    }

    fn fill(&mut self, row: usize, col: usize, len: usize, _: u8) {
        self[row / 2] |= ((1 << len) - 1) << (col + row % 2 * 16);
    }

    #[inline(always)]
    fn occupied(&self, row: usize) -> u32 {
        self[row / 2] >> (row % 2 * 16) & 0xFFFF
    }
}

#[derive(Clone, Debug)]
pub struct BitKernel {
    level: Level,
    logic: Logic,
    alternates: bool,
}

/// How even generations step, and odd ones.
#[derive(Clone, Debug)]
enum Logic {
    Conway,
    Totalistic(Box<[Fates; 2]>),
    Any(Box<[Diagram; 2]>),
}

impl BitKernel {
    pub fn new(maps: [&Map; 2]) -> BitKernel {
        let logic = match maps.map(|map| map.totalistic) {
            [Some(Rule::CONWAY), Some(Rule::CONWAY)] => Logic::Conway,
            [Some(even), Some(odd)] => Logic::Totalistic([even, odd].map(Fates::new).into()),
            _ => Logic::Any(maps.map(Diagram::new).into()),
        };
        BitKernel { level: cpu::level(), logic, alternates: maps[0].fates != maps[1].fates }
    }
}

impl Kernel for BitKernel {
    type Leaf = Bits;

    fn level(&self) -> Level {
        self.level
    }

    fn alternates(&self) -> bool {
        self.alternates
    }

    #[inline(always)]
    fn step<S: Simd>(
        &self,
        simd: S,
        [nw, ne, sw, se]: [&Bits; 4],
        generations: u32,
        odd: bool,
    ) -> Bits {
        let west =
            simd.combine_u32x8(SimdBase::from_slice(simd, nw), SimdBase::from_slice(simd, sw));
        let east =
            simd.combine_u32x8(SimdBase::from_slice(simd, ne), SimdBase::from_slice(simd, se));
        let low = u32x16::splat(simd, 0xFFFF);
        // A lane is a row of 32 cells. With even and odd rows apart, half the neighbours share a lane.
        let mut rows = [pick(low, east << 16, west), pick(low, east, west >> 16)];
        let phases = (0..generations as usize).map(|done| (done + usize::from(odd)) % 2);
        match &self.logic {
            Logic::Conway => {
                for _ in phases {
                    rows = generation(
                        rows,
                        #[inline(always)]
                        |three| adder::conway(three[1], sums(three)),
                    );
                }
            }
            Logic::Totalistic(fates) => {
                for phase in phases {
                    rows = generation(
                        rows,
                        #[inline(always)]
                        |three| {
                            fates[phase].next(
                                three[1],
                                sums(three),
                                #[inline(always)]
                                |fate| u32x16::splat(simd, fate as u32),
                            )
                        },
                    );
                }
            }
            Logic::Any(diagrams) => {
                let mut values = [u32x16::splat(simd, 0); Diagram::MOST_NODES];
                for phase in phases {
                    rows = generation(
                        rows,
                        #[inline(always)]
                        |three| diagrams[phase].next(three, &mut values),
                    );
                }
            }
        }
        let middle = pick(low, rows[1] << 8, rows[0] >> 8).rotate_elements_left::<4>();
        simd.split_u32x16(middle).0.to_array()
    }
}

/// Steps the even and the odd rows. `next` gets rows with those above and below them.
#[inline(always)]
fn generation<S: Simd>(
    [even, odd]: [u32x16<S>; 2],
    mut next: impl FnMut([u32x16<S>; 3]) -> u32x16<S>,
) -> [u32x16<S>; 2] {
    // What wraps round spoils one more row at each end, which is never among those that are kept.
    let (above, below) = (odd.rotate_elements_right::<1>(), even.rotate_elements_left::<1>());
    [next([above, even, odd]), next([even, odd, below])]
}

/// The sums of the three columns of each 3×3 square.
#[inline(always)]
fn sums<S: Simd>([above, own, below]: [u32x16<S>; 3]) -> [(u32x16<S>, u32x16<S>); 3] {
    let (ones, twos) = full_add(above, own, below);
    [(ones << 1, twos << 1), (ones, twos), (ones >> 1, twos >> 1)]
}

/// A map as a binary decision diagram. Nodes 0 and 1 are dead and alive. Each other node picks one
/// of two earlier ones by a cell of the square.
#[derive(Clone, Debug)]
struct Diagram {
    /// The nodes that look at each place, as their choices for a dead cell and a live one.
    layers: [Vec<[u8; 2]>; 9],
    root: u8,
}

impl Diagram {
    /// A layer has no more nodes than there are ways to reach it, or functions of the cells below.
    const MOST_NODES: usize = 2 + 2 + 12 + 64 + 32 + 16 + 8 + 4 + 2 + 1;

    fn new(map: &Map) -> Diagram {
        let (mut nodes, mut count) = (Vec::from_iter(map.fates.map(u8::from)), 2);
        let layers = std::array::from_fn(|_| {
            let (mut layer, mut known) = (Vec::new(), HashMap::new());
            let node = |&choices: &[u8; 2]| match choices {
                [off, on] if off == on => off,
                _ => *known.entry(choices).or_insert_with(|| {
                    layer.push(choices);
                    count += 1;
                    count - 1
                }),
            };
            nodes = nodes.as_chunks().0.iter().map(node).collect();
            layer
        });
        Diagram { layers, root: nodes[0] }
    }

    #[inline(always)]
    fn next<S: Simd>(
        &self,
        rows: [u32x16<S>; 3],
        values: &mut [u32x16<S>; Diagram::MOST_NODES],
    ) -> u32x16<S> {
        values[1] = !values[0];
        let mut node = 2;
        for (place, layer) in self.layers.iter().enumerate() {
            let row = rows[place / 3];
            let cell = [row << 1, row, row >> 1][place % 3];
            for &[off, on] in layer {
                values[node] = pick(cell, values[usize::from(off)], values[usize::from(on)]);
                node += 1;
            }
        }
        values[usize::from(self.root)]
    }
}
