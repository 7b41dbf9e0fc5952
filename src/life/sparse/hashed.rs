//! Gosper's HashLife: each node remembers its own middle at a later time.

use super::interner::{EMPTY, Id};
use super::leaf::{Kernel, Leaf};
use super::quadtree::{Quadtree, Size};
use crate::cpu::vectorised;

/// How many nodes are computed between two questions of whether to go on.
const NODES_BETWEEN_CHECKS: u32 = if cfg!(test) { 4 } else { 1024 };

/// Moves a tree on by `2^exponent` generations. `go_on` is told from time to time how much memory
/// the tree may take until it is next asked. If it returns false, so does this, and the pattern is
/// as it was.
pub fn leap<K: Kernel>(
    tree: &mut Quadtree<K::Leaf>,
    kernel: &K,
    exponent: u8,
    odd: bool,
    go_on: &mut dyn FnMut(usize) -> bool,
) -> bool {
    // A result is the middle half of its node, and the pattern may spread a cell a generation.
    for _ in tree.level..tree.level.max(exponent + 1) + 2 {
        tree.widen();
    }
    let (root, odd) = (tree.root, odd && kernel.alternates());
    let result = Leap { tree, kernel, exponent, odd, go_on, computed: 0 }.result(root);
    if let Some(result) = result {
        (tree.root, tree.level) = (result, tree.level - 1);
    }
    tree.narrow();
    result.is_some()
}

struct Leap<'a, K: Kernel> {
    tree: &'a mut Quadtree<K::Leaf>,
    kernel: &'a K,
    exponent: u8,
    /// It holds for every node, since a leap of more than one generation splits into even parts.
    odd: bool,
    go_on: &'a mut dyn FnMut(usize) -> bool,
    computed: u32,
}

impl<K: Kernel> Leap<'_, K> {
    /// A node's middle after `2^exponent` generations, or after a quarter of its side if that is less.
    #[inline(always)]
    fn result(&mut self, id: Id) -> Option<Id> {
        if id == EMPTY {
            return Some(EMPTY);
        }
        let node = self.tree.node(id);
        let exponent = self.exponent.min(node.level - 2);
        let tag = 1 + 2 * exponent + u8::from(self.odd);
        if node.tag == tag {
            return Some(node.result);
        }
        let result = self.compute(node.children, node.level, exponent)?;
        let node = self.tree.node_mut(id);
        (node.result, node.tag) = (result, tag);
        Some(result)
    }

    fn compute(&mut self, children: [Id; 4], level: u8, exponent: u8) -> Option<Id> {
        if level == K::Leaf::LEVEL + 1 {
            return Some(self.step_leaves(children, 1 << exponent));
        }
        self.computed += 1;
        if self.computed.is_multiple_of(NODES_BETWEEN_CHECKS) && !self.may_go_on() {
            return None;
        }
        // Nine overlapping squares of half the side, then four from their results.
        let inner = |at: usize| self.tree.node(children[at]).children;
        let (nw, ne, sw, se) = (inner(0), inner(1), inner(2), inner(3));
        let between = [
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
            [ne[2], ne[3], se[0], se[1]],
            [sw[1], se[0], sw[3], se[2]],
        ];
        let [north, west, centre, east, south] = self.tree.join_all(level - 1, between);
        let mut nine =
            [children[0], north, children[1], west, centre, east, children[2], south, children[3]];
        for id in &mut nine {
            *id = self.result(*id)?;
        }
        let quad = |at: usize| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]];
        let (quads, mut four) = ([quad(0), quad(1), quad(3), quad(4)], [EMPTY; 4]);
        if exponent == level - 2 {
            four = self.tree.join_all(level - 1, quads);
            for id in &mut four {
                *id = self.result(*id)?;
            }
        } else {
            for at in 0..4 {
                four[at] = self.middle(quads[at], level - 2);
            }
        }
        Some(self.tree.join(level - 1, four))
    }

    /// Asks with the most memory until the next check. A small tree may pass that, but by little.
    #[cold]
    fn may_go_on(&mut self) -> bool {
        /// Computing a node adds up to 14 others, and the nodes in progress add theirs too.
        const MOST_ADDED: usize = 32 * NODES_BETWEEN_CHECKS as usize;
        let Size { nodes, leaves } = self.tree.size();
        let [nodes, leaves] = [nodes, leaves].map(|len| MOST_ADDED.min(len / 8));
        (self.go_on)(self.tree.peak(Size { nodes, leaves }))
    }

    /// The middle of four squares of this level, as they are now.
    fn middle(&mut self, quad: [Id; 4], level: u8) -> Id {
        if level == K::Leaf::LEVEL {
            return self.step_leaves(quad, 0);
        }
        let inner = std::array::from_fn(|at| self.tree.node(quad[at]).children[3 - at]);
        self.tree.join(level, inner)
    }

    fn step_leaves(&mut self, quad: [Id; 4], generations: u32) -> Id {
        let (leaf, kernel, odd) = (|at: usize| self.tree.leaf(quad[at]), self.kernel, self.odd);
        let quad = [leaf(0), leaf(1), leaf(2), leaf(3)];
        let leaf = vectorised!(kernel.level(), simd => kernel.step(simd, quad, generations, odd));
        self.tree.add_leaf(leaf)
    }
}
