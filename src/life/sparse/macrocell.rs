//! A quadtree as a macrocell file lists it, which suits leaves of any size.

use super::cells::Sparse;
use super::interner::{EMPTY, Id};
use super::leaf::Leaf;
use super::quadtree::{CENTRE, LOWEST_ROOT, Quadtree, offset};
use crate::life::geometry::Run;
use crate::{Result, alloc};
use rustc_hash::FxHashMap;

/// The largest pattern has 2^120 cells a side. No run can then take it past an `i128`.
pub const HIGHEST_LEVEL: u8 = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Square {
    /// 8×8 cells of two states, with column 0 in the lowest bit.
    Bits([u8; 8]),
    /// 2×2 states.
    States([u8; 4]),
    /// A level, and the numbers of four squares of the level below.
    Node(u8, [Id; 4]),
}

impl Square {
    pub fn level(self) -> u8 {
        match self {
            Square::Bits(_) => 3,
            Square::States(_) => 1,
            Square::Node(level, _) => level,
        }
    }
}

/// Squares, numbered from 1, of which the last is the root. Number 0 is empty.
#[derive(Clone, Debug, Default)]
pub struct Macrocell(pub Vec<Square>);

/// Both forms are converted through plain cells at this level, where the largest leaves are.
const BLOCK_LEVEL: u8 = LOWEST_ROOT - 1;
type Block = [[u8; 16]; 16];

fn within((top, left): (usize, usize), quadrant: usize, level: u8) -> (usize, usize) {
    let (down, right) = offset(quadrant, level);
    (top + down as usize, left + right as usize)
}

impl Macrocell {
    fn unpack(&self, id: Id, (top, left): (usize, usize), block: &mut Block) {
        match id.checked_sub(1).map(|index| self.0[index as usize]) {
            None => {}
            Some(Square::Bits(rows)) => {
                for at in 0..64 {
                    block[top + at / 8][left + at % 8] = rows[at / 8] >> (at % 8) & 1;
                }
            }
            Some(Square::States(states)) => {
                for at in 0..4 {
                    block[top + at / 2][left + at % 2] = states[at];
                }
            }
            Some(Square::Node(level, children)) => {
                for (at, &child) in children.iter().enumerate() {
                    self.unpack(child, within((top, left), at, level), block);
                }
            }
        }
    }

    pub fn to_sparse<L: Leaf>(&self, max_memory: u64) -> Result<Sparse<L>> {
        let level = self.0.last().map_or(1, |root| root.level());
        let block_of = |id: usize| {
            let mut block = Block::default();
            self.unpack(id as Id, (0, 0), &mut block);
            block
        };
        if level <= BLOCK_LEVEL {
            let (block, half) = (block_of(self.0.len()), 1 << (level - 1));
            let cell = |at: usize| Run {
                row: at as u64 / 16,
                col: at as u64 % 16,
                len: 1,
                state: block[at / 16][at % 16],
            };
            let runs = Box::new((0..256).map(cell).filter(|run| run.state != 0));
            return Sparse::from_runs(runs, (CENTRE.0 - half, CENTRE.1 - half), max_memory);
        }
        let (mut tree, mut ids) = (Quadtree::default(), alloc::zeroed::<Id>(self.0.len() + 1));
        for (id, &square) in (1..).zip(&self.0) {
            ids[id] = match square {
                Square::Node(BLOCK_LEVEL, _) => {
                    plant_block(&mut tree, &block_of(id), (0, 0), BLOCK_LEVEL)
                }
                Square::Node(level @ LOWEST_ROOT.., children) => {
                    tree.join(level, children.map(|child| ids[child as usize]))
                }
                _ => EMPTY,
            };
        }
        (tree.root, tree.level) = (ids[self.0.len()], level);
        Ok(Sparse { tree, max_memory })
    }

    /// The squares of a tree. Two states take the shorter form.
    pub fn of<L: Leaf>(tree: &Quadtree<L>, has_two_states: bool) -> Macrocell {
        let (squares, numbers, done) = Default::default();
        let mut lister = Lister { tree, has_two_states, squares, numbers, done };
        lister.node(tree.root, tree.level);
        Macrocell(lister.squares)
    }
}

fn plant_block<L: Leaf>(
    tree: &mut Quadtree<L>,
    block: &Block,
    corner: (usize, usize),
    level: u8,
) -> Id {
    if level > L::LEVEL {
        let children = std::array::from_fn(|at| {
            plant_block(tree, block, within(corner, at, level), level - 1)
        });
        return tree.join(level, children);
    }
    let mut leaf = L::default();
    for (row, col) in (0..L::SIDE * L::SIDE).map(|at| (at / L::SIDE, at % L::SIDE)) {
        if let state @ 1.. = block[corner.0 + row][corner.1 + col] {
            leaf.fill(row, col, 1, state);
        }
    }
    tree.add_leaf(leaf)
}

struct Lister<'a, L> {
    tree: &'a Quadtree<L>,
    has_two_states: bool,
    squares: Vec<Square>,
    numbers: FxHashMap<Square, Id>,
    /// The number for each node and level of the tree that has been listed.
    done: FxHashMap<(Id, u8), Id>,
}

impl<L: Leaf> Lister<'_, L> {
    fn number(&mut self, square: Square) -> Id {
        if matches!(
            square,
            Square::Bits([0, 0, 0, 0, 0, 0, 0, 0])
                | Square::States([0, 0, 0, 0])
                | Square::Node(_, [0, 0, 0, 0])
        ) {
            return EMPTY;
        }
        alloc::check(self.numbers.try_reserve(1));
        *self.numbers.entry(square).or_insert_with(|| {
            alloc::push(&mut self.squares, square);
            self.squares.len() as Id
        })
    }

    fn node(&mut self, id: Id, level: u8) -> Id {
        if let Some(&number) = self.done.get(&(id, level)) {
            return number;
        }
        let number = if level == BLOCK_LEVEL {
            let mut block = Block::default();
            self.unpack(id, level, (0, 0), &mut block);
            self.block(&block, (0, 0), level)
        } else {
            let children = self.tree.node(id).children.map(|child| self.node(child, level - 1));
            self.number(Square::Node(level, children))
        };
        alloc::check(self.done.try_reserve(1));
        self.done.insert((id, level), number);
        number
    }

    fn unpack(&self, id: Id, level: u8, corner: (usize, usize), block: &mut Block) {
        if level > L::LEVEL {
            let children = self.tree.node(id).children;
            for (at, &child) in children.iter().enumerate() {
                self.unpack(child, level - 1, within(corner, at, level), block);
            }
            return;
        }
        for (row, col) in (0..L::SIDE * L::SIDE).map(|at| (at / L::SIDE, at % L::SIDE)) {
            block[corner.0 + row][corner.1 + col] = self.tree.leaf(id).state(row, col);
        }
    }

    fn block(&mut self, block: &Block, (top, left): (usize, usize), level: u8) -> Id {
        use std::array::from_fn;
        let square = match level {
            3 if self.has_two_states => Square::Bits(from_fn(|row| {
                (0..8).map(|col| block[top + row][left + col] << col).sum()
            })),
            1 => Square::States(from_fn(|at| block[top + at / 2][left + at % 2])),
            _ => Square::Node(
                level,
                from_fn(|at| self.block(block, within((top, left), at, level), level - 1)),
            ),
        };
        self.number(square)
    }
}
