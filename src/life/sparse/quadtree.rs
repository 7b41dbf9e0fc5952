//! A quadtree in which equal squares are one node.

use super::interner::{EMPTY, Id, Interner, Kept};
use super::leaf::{Leaf, Leaves};
use crate::alloc;
use crate::life::geometry::Place;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// A square of `2^level` cells a side. Its children are leaves if they are that small.
#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    /// In reading order.
    pub children: [Id; 4],
    pub level: u8,
    /// Its middle at a later time, and which time that is. A `tag` of 0 is none.
    pub result: Id,
    pub tag: u8,
}

/// The cell just below and right of the root's centre. Macrocell files have it there.
pub const CENTRE: Place = (1, 0);

/// The lowest level of a root, whose children can then be macrocell's nodes as they are.
pub const LOWEST_ROOT: u8 = 5;

/// How many nodes and leaves a tree has, garbage included.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub nodes: usize,
    pub leaves: usize,
}

impl Size {
    pub fn since(self, earlier: Size) -> Size {
        Size { nodes: self.nodes - earlier.nodes, leaves: self.leaves - earlier.leaves }
    }
}

#[derive(Debug)]
pub struct Quadtree<L> {
    nodes: Interner<Node>,
    leaves: Interner<L>,
    pub root: Id,
    pub level: u8,
}

impl<L: Leaf> Default for Quadtree<L> {
    fn default() -> Quadtree<L> {
        let (nodes, leaves) = Default::default();
        Quadtree { nodes, leaves, root: EMPTY, level: LOWEST_ROOT }
    }
}

/// A copy has only the pattern, without results or garbage.
impl<L: Leaf> Clone for Quadtree<L> {
    fn clone(&self) -> Quadtree<L> {
        let mut copy = Quadtree { level: self.level, ..Quadtree::default() };
        let mut moved = alloc::zeroed(self.nodes.items.len());
        copy.root = copy.adopt(self, (self.root, self.level), &mut moved);
        copy
    }
}

impl<L: Leaf> Quadtree<L> {
    #[inline(always)]
    pub fn node(&self, id: Id) -> &Node {
        &self.nodes.items[id as usize]
    }

    #[inline(always)]
    pub fn node_mut(&mut self, id: Id) -> &mut Node {
        &mut self.nodes.items[id as usize]
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &L {
        &self.leaves.items[id as usize]
    }

    #[inline(always)]
    pub fn add_leaf(&mut self, leaf: L) -> Id {
        if leaf == L::default() {
            return EMPTY;
        }
        self.leaves.intern(hash_of_leaf(&leaf), leaf, |known| *known == leaf)
    }

    /// The node of this level with these children.
    #[inline(always)]
    pub fn join(&mut self, level: u8, children: [Id; 4]) -> Id {
        self.join_hashed(level, children, hash_of(children))
    }

    /// Several joins. Each would wait for memory twice, and here they wait together.
    #[inline(always)]
    pub fn join_all<const N: usize>(&mut self, level: u8, quads: [[Id; 4]; N]) -> [Id; N] {
        let (mut hashes, mut ids) = ([0; N], [EMPTY; N]);
        for at in 0..N {
            hashes[at] = hash_of(quads[at]);
            self.nodes.prefetch_slot(hashes[at]);
        }
        for &hash in &hashes {
            self.nodes.prefetch_item(hash);
        }
        for at in 0..N {
            ids[at] = self.join_hashed(level, quads[at], hashes[at]);
        }
        ids
    }

    #[inline(always)]
    fn join_hashed(&mut self, level: u8, children: [Id; 4], hash: u32) -> Id {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        let node = Node { children, level, ..Node::default() };
        self.nodes.intern(hash, node, |known| known.children == children && known.level == level)
    }

    pub fn bytes(&self) -> usize {
        self.nodes.bytes() + self.leaves.bytes()
    }

    pub fn size(&self) -> Size {
        Size { nodes: self.nodes.items.len(), leaves: self.leaves.items.len() }
    }

    /// The most bytes that it takes until it has grown by so much.
    pub fn peak(&self, more: Size) -> usize {
        self.nodes.peak(more.nodes) + self.leaves.peak(more.leaves)
    }

    /// Makes these leaves the pattern.
    pub fn plant(&mut self, leaves: impl Iterator<Item = (Place, L)>) {
        let mut squares = Vec::new();
        for (place, leaf) in leaves {
            alloc::push(&mut squares, (place, self.add_leaf(leaf)));
        }
        let quadrant = |(row, col): Place| (2 * (row & 1) + (col & 1)) as usize;
        let is_at_centre = |&((row, col), _): &(Place, Id)| matches!((row, col), (-1..=0, -1..=0));
        self.level = L::LEVEL + 1;
        while self.level < LOWEST_ROOT || !squares.iter().all(is_at_centre) {
            let mut parents = FxHashMap::<Place, [Id; 4]>::default();
            alloc::check(parents.try_reserve(squares.len()));
            for (place, id) in squares.drain(..) {
                parents.entry((place.0 >> 1, place.1 >> 1)).or_default()[quadrant(place)] = id;
            }
            squares.extend(
                parents.into_iter().map(|(place, ids)| (place, self.join(self.level, ids))),
            );
            self.level += 1;
        }
        let mut children = [EMPTY; 4];
        for (place, id) in squares {
            children[3 - quadrant(place)] = id;
        }
        self.root = self.join(self.level, children);
    }

    /// Every leaf that is not empty, of which there are `len`.
    pub fn leaves(&self, len: usize) -> Leaves<L> {
        let mut leaves = alloc::with_capacity(len);
        self.walk(|id, level, (top, left)| {
            if level == L::LEVEL {
                let place = ((top - CENTRE.0) >> level, (left - CENTRE.1) >> level);
                alloc::push(&mut leaves, (place, *self.leaf(id)));
            }
            true
        });
        leaves
    }

    /// Calls `visit` with each square that is not empty, its level and its corner. It enters a node
    /// if that returns true.
    pub fn walk(&self, mut visit: impl FnMut(Id, u8, Place) -> bool) {
        let mut pending = vec![(self.root, self.level, self.corner())];
        while let Some((id, level, corner)) = pending.pop() {
            if id != EMPTY && visit(id, level, corner) && level > L::LEVEL {
                for (quadrant, &child) in self.node(id).children.iter().enumerate() {
                    let (down, right) = offset(quadrant, level);
                    pending.push((child, level - 1, (corner.0 + down, corner.1 + right)));
                }
            }
        }
    }

    pub fn corner(&self) -> Place {
        (CENTRE.0 - (1 << (self.level - 1)), CENTRE.1 - (1 << (self.level - 1)))
    }

    /// Sums up the pattern from its leaves, visiting each distinct node once. Also counts those.
    pub fn fold<T: Clone + Default>(
        &self,
        of_leaf: impl Fn(&L) -> T,
        of_node: impl Fn(u8, [T; 4]) -> T,
    ) -> (T, usize) {
        type Steps<'a, L, T> = (&'a dyn Fn(&L) -> T, &'a dyn Fn(u8, [T; 4]) -> T);
        fn visit<L: Leaf, T: Clone + Default>(
            tree: &Quadtree<L>,
            (id, level): (Id, u8),
            steps: Steps<'_, L, T>,
            known: &mut FxHashMap<Id, T>,
        ) -> T {
            if id == EMPTY {
                return T::default();
            }
            if level == L::LEVEL {
                return steps.0(tree.leaf(id));
            }
            if let Some(sum) = known.get(&id) {
                return sum.clone();
            }
            let parts =
                tree.node(id).children.map(|child| visit(tree, (child, level - 1), steps, known));
            alloc::check(known.try_reserve(1));
            known.entry(id).or_insert(steps.1(level, parts)).clone()
        }
        let mut known = FxHashMap::default();
        (visit(self, (self.root, self.level), (&of_leaf, &of_node), &mut known), known.len())
    }

    /// Doubles the root's side, around the same centre.
    pub fn widen(&mut self) {
        let children = self.node(self.root).children;
        let wider = std::array::from_fn(|quadrant| {
            let mut inner = [EMPTY; 4];
            inner[3 - quadrant] = children[quadrant];
            self.join(self.level, inner)
        });
        self.level += 1;
        self.root = self.join(self.level, wider);
    }

    /// Halves the root's side for as long as that loses nothing.
    pub fn narrow(&mut self) {
        while self.level > LOWEST_ROOT {
            let mut outer = self.node(self.root).children.map(|child| self.node(child).children);
            let inner = std::array::from_fn(|at| std::mem::take(&mut outer[at][3 - at]));
            if outer != [[EMPTY; 4]; 4] {
                return;
            }
            self.level -= 1;
            self.root = self.join(self.level, inner);
        }
    }

    /// Drops all but the pattern's nodes, and perhaps their results. It works in place, since it is
    /// called when there is no room for a copy.
    pub fn collect(&mut self, with_results: bool) {
        let mut nodes = Kept::new(self.nodes.items.len());
        let mut leaves = Kept::new(self.leaves.items.len());
        let mut pending = vec![(self.root, self.level)];
        while let Some((id, level)) = pending.pop() {
            if level == L::LEVEL {
                leaves.insert(id);
            } else if nodes.insert(id) {
                let Node { children, result, .. } = *self.node(id);
                let kept = children.into_iter().chain(with_results.then_some(result));
                pending.extend(kept.map(|id| (id, level - 1)));
            }
        }
        let (new_node, new_leaf) = (nodes.numbering(), leaves.numbering());
        self.leaves.retain(&leaves, |leaf| hash_of_leaf(leaf));
        self.nodes.retain(&nodes, |node| {
            let level = node.level - 1;
            let new = |id| if level == L::LEVEL { new_leaf(id) } else { new_node(id) };
            node.children = node.children.map(new);
            (node.result, node.tag) =
                if with_results { (new(node.result), node.tag) } else { (EMPTY, 0) };
            hash_of(node.children)
        });
        self.root = new_node(self.root);
    }

    fn adopt(&mut self, from: &Quadtree<L>, (id, level): (Id, u8), moved: &mut [Id]) -> Id {
        if level == L::LEVEL {
            return self.add_leaf(*from.leaf(id));
        }
        if id != EMPTY && moved[id as usize] == EMPTY {
            let children =
                from.node(id).children.map(|id| self.adopt(from, (id, level - 1), moved));
            moved[id as usize] = self.join(level, children);
        }
        moved[id as usize]
    }
}

#[inline(always)]
fn hash_of(children: [Id; 4]) -> u32 {
    let [north, south]: [u64; 2] = bytemuck::cast(children);
    FxBuildHasher.hash_one((north, south)) as u32
}

#[inline(always)]
fn hash_of_leaf<L: Leaf>(leaf: &L) -> u32 {
    FxBuildHasher.hash_one(bytemuck::bytes_of(leaf)) as u32
}

/// Where a child lies in a node of this level.
pub fn offset(quadrant: usize, level: u8) -> Place {
    ((quadrant as i128 / 2) << (level - 1), (quadrant as i128 % 2) << (level - 1))
}
