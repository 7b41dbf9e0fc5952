//! Tiles that sleep. A tile is stepped only if the cells around it differ from the time before.
//!
//! The middle of four leaves lies half a leaf down and right of the first. So a tile has two
//! layers, each stepped from the other: one on the grid of leaves, and one half a leaf off. Two
//! steps make a round, and whatever has a period that divides the round costs nothing.

use super::leaf::{Kernel, Leaves};
use crate::cpu::vectorised;
use crate::life::geometry::Place;
use crate::{alloc, pages};
use rustc_hash::FxHashMap;

/// Stands for every tile that does not exist, and stays empty.
const NONE: u32 = 0;

#[derive(Clone, Default)]
struct Tile<L> {
    layers: [L; 2],
    /// For each layer, the tiles that it is stepped with: beside, above or below, and diagonal.
    /// Layer 0 looks right and down, and layer 1 left and up.
    links: [[u32; 3]; 2],
    is_awake: [bool; 2],
}

/// The most memory for each tile: its own, that of its place in a table that is growing, and later
/// that of planting it in a tree.
pub const BYTES_FOR_A_TILE: u64 = 320;

pub struct Tiles<'k, K: Kernel> {
    kernel: &'k K,
    tiles: Vec<Tile<K::Leaf>>,
    places: Vec<Place>,
    by_place: FxHashMap<Place, u32>,
    /// The tiles whose layer 0, and layer 1, must be computed afresh.
    awake: [Vec<u32>; 2],
}

impl<'k, K: Kernel> Tiles<'k, K> {
    /// The most generations in a round.
    pub const ROUND: u32 = 2 * K::REACH;

    pub fn new(kernel: &'k K, leaves: Leaves<K::Leaf>) -> Self {
        let (by_place, awake) = Default::default();
        let mut tiles =
            Tiles { kernel, tiles: vec![Tile::default()], places: vec![(0, 0)], by_place, awake };
        alloc::reserve(&mut tiles.tiles, 2 * leaves.len());
        alloc::reserve(&mut tiles.places, 2 * leaves.len());
        alloc::check(tiles.by_place.try_reserve(2 * leaves.len()));
        for (place, leaf) in leaves {
            let id = tiles.tile_at(place);
            tiles.tiles[id as usize].layers[0] = leaf;
        }
        tiles.wake_all();
        tiles
    }

    /// The tiles that exist, which includes those that the pattern has left.
    pub fn len(&self) -> usize {
        self.tiles.len()
    }

    pub fn into_leaves(self) -> Leaves<K::Leaf> {
        drop(self.by_place);
        pages::give_back(size_of_val(&self.places[..]));
        let all =
            std::iter::zip(&self.places, &self.tiles).map(|(&place, tile)| (place, tile.layers[0]));
        let mut leaves = alloc::collect(all);
        leaves.retain(|(_, leaf)| *leaf != K::Leaf::default());
        leaves
    }

    /// Moves on by a round, or by less. A short round wakes every tile, so only the first may be one.
    pub fn round(&mut self, generations: u32, odd: bool) {
        let first = generations.min(K::REACH);
        self.step::<0>(first, odd);
        self.step::<1>(generations - first, odd ^ (first % 2 == 1));
        if generations < Self::ROUND {
            self.wake_all();
        }
    }

    fn step<const FROM: usize>(&mut self, generations: u32, odd: bool) {
        let (to, kernel, tiles) = (1 - FROM, self.kernel, &mut self.tiles[..]);
        let (mut awake, mut changed) = (std::mem::take(&mut self.awake[to]), 0);
        // No branch waits for a result here, so the steps of several tiles overlap.
        vectorised!(kernel.level(), simd => for at in 0..awake.len() {
            let (id, layer) = (awake[at], |id: u32| &tiles[id as usize].layers[FROM]);
            let [beside, over, diagonal] = tiles[id as usize].links[FROM];
            let quad = match FROM {
                0 => [layer(id), layer(beside), layer(over), layer(diagonal)],
                _ => [layer(diagonal), layer(over), layer(beside), layer(id)],
            };
            let leaf = kernel.step(simd, quad, generations, odd);
            let tile = &mut tiles[id as usize];
            awake[changed] = id;
            changed += usize::from(leaf != tile.layers[to]);
            (tile.layers[to], tile.is_awake[to]) = (leaf, false);
        });
        self.wake_readers(&awake[..changed], to);
        awake.clear();
        self.awake[to] = awake;
    }

    /// Wakes the tiles that are stepped from this layer of these tiles.
    fn wake_readers(&mut self, changed: &[u32], layer: usize) {
        let other = 1 - layer;
        let mut awake = std::mem::take(&mut self.awake[other]);
        let mut len = awake.len();
        alloc::resize(&mut awake, len + 4 * changed.len(), NONE);
        for &id in changed {
            if self.tiles[id as usize].links[other].contains(&NONE) {
                self.link(id, other);
            }
            let [beside, over, diagonal] = self.tiles[id as usize].links[other];
            for reader in [id, beside, over, diagonal] {
                let was_awake =
                    std::mem::replace(&mut self.tiles[reader as usize].is_awake[other], true);
                awake[len] = reader;
                len += usize::from(!was_awake);
            }
        }
        awake.truncate(len);
        self.awake[other] = awake;
    }

    /// Makes a tile's three neighbours on one side, and links both ways.
    #[cold]
    fn link(&mut self, id: u32, side: usize) {
        let ((row, col), sign) = (self.places[id as usize], if side == 0 { 1 } else { -1 });
        for (at, place) in
            [(row, col + sign), (row + sign, col), (row + sign, col + sign)].into_iter().enumerate()
        {
            if self.tiles[id as usize].links[side][at] == NONE {
                let neighbour = self.tile_at(place);
                self.tiles[id as usize].links[side][at] = neighbour;
                self.tiles[neighbour as usize].links[1 - side][at] = id;
            }
        }
    }

    fn tile_at(&mut self, place: Place) -> u32 {
        alloc::check(self.by_place.try_reserve(1));
        *self.by_place.entry(place).or_insert_with(|| {
            alloc::push(&mut self.places, place);
            alloc::push(&mut self.tiles, Tile::default());
            self.tiles.len() as u32 - 1
        })
    }

    /// Wakes whatever reads or holds a cell, since nothing is known of the round before.
    fn wake_all(&mut self) {
        for layer in 0..2 {
            let is_used = |&id: &u32| self.tiles[id as usize].layers[layer] != K::Leaf::default();
            let used = Vec::from_iter((1..self.tiles.len() as u32).filter(is_used));
            self.wake_readers(&used, layer);
            for id in used {
                if !std::mem::replace(&mut self.tiles[id as usize].is_awake[layer], true) {
                    alloc::push(&mut self.awake[layer], id);
                }
            }
        }
    }
}
