//! The column pool: every way in which a column has landed, linked into the best boards through it.

use super::half::Half;
use super::shape::{Shape, ranked};
use crate::search::maths::Random;
use crate::search::model::Edge::{self, Left, Right};
use crate::search::model::pieces::Column;

/// One way for a column to land.
#[derive(Clone)]
pub struct Node {
    cells: Column,
    /// For each edge: the best known way from there to this node, and the node before on that way.
    pub halves: [Half; 2],
    links: [usize; 2],
    /// The best known score of a board through it.
    pub score: u32,
    shape: Shape,
}

/// A beam's columns up to some cut, joined to the pool's beyond it.
#[derive(Clone, Copy)]
pub struct Splice {
    pub score: u32,
    /// The indices of the beam's half and of the pool's node.
    pub half: usize,
    pub node: usize,
}

pub struct Pool {
    /// The nodes of each column.
    pub columns: Vec<Vec<Node>>,
    /// What a node pays for better ones of its shape, when nodes are [`ranked`].
    pub crowding: f32,
}

impl Pool {
    pub fn new(cols: usize) -> Pool {
        Pool { columns: vec![Vec::new(); cols], crowding: 0.0 }
    }

    pub fn nodes(&self) -> usize {
        self.columns.iter().map(Vec::len).sum()
    }

    /// The column that is `distance` from an edge.
    pub fn column_from(&self, edge: Edge, distance: usize) -> usize {
        edge.column(distance, self.columns.len())
    }

    /// Takes in a board, and returns its score.
    pub fn add(&mut self, landed: &[Column]) -> u32 {
        let mut halves = vec![[Half::default(); 2]; landed.len()];
        let mut score = 0;
        for edge in [Left, Right] {
            let mut half = Half::default();
            for x in (0..landed.len()).map(|distance| self.column_from(edge, distance)) {
                half = half.extended(landed[x]);
                halves[x][edge as usize] = half;
            }
            score = half.sides[0].largest + half.sides[1].largest;
        }
        // Equal columns stay apart if they lead on differently, since each then suits other nodes.
        let place = |x: usize| {
            let is_same = |node: &Node| {
                node.cells == landed[x]
                    && node.halves[Right as usize].is_joined_like(&halves[x][Right as usize])
            };
            self.columns[x].iter().position(is_same).unwrap_or(self.columns[x].len())
        };
        let places: Vec<usize> = (0..landed.len()).map(place).collect();
        for (x, nodes) in self.columns.iter_mut().enumerate() {
            let links = [places[x.saturating_sub(1)], *places.get(x + 1).unwrap_or(&0)];
            let node = Node {
                cells: landed[x],
                halves: halves[x],
                links,
                score,
                shape: Shape::of(&halves[x]),
            };
            match nodes.get_mut(places[x]) {
                Some(old) if old.score >= score => {}
                Some(old) => *old = node,
                None => nodes.push(node),
            }
        }
        score
    }

    /// The cells from a node out to an edge.
    pub fn path(&self, edge: Edge, x: usize, mut index: usize) -> Vec<Column> {
        let follow = |distance| {
            let node = &self.columns[self.column_from(edge, distance)][index];
            index = node.links[edge as usize];
            node.cells
        };
        (0..=self.column_from(edge, x)).rev().map(follow).collect()
    }

    /// The indices of at most so many nodes of column `x`, the most promising first.
    fn leading(&self, x: usize, most: usize) -> Vec<usize> {
        let scores = self.columns[x].iter().map(|node| (node.score, node.shape));
        let mut leading = ranked(scores, self.crowding);
        leading.truncate(most);
        leading
    }

    /// The first `len` columns from an edge, up to one of the `starts` leading nodes there.
    pub fn promising_prefix(
        &self,
        edge: Edge,
        len: usize,
        starts: usize,
        random: &mut Random,
    ) -> Vec<Column> {
        let Some(last) = len.checked_sub(1) else { return Vec::new() };
        let x = self.column_from(edge, last);
        let nodes = self.leading(x, starts.max(1));
        self.path(edge, x, nodes[random.below(nodes.len())]).into_iter().rev().collect()
    }

    /// The best board over `floor` that joins one of `halves` to one of the `partners` leading nodes of
    /// column `x`, and goes on from there to `edge`.
    pub fn best_splice(
        &self,
        halves: impl Iterator<Item = Half>,
        x: usize,
        edge: Edge,
        partners: usize,
        floor: u32,
    ) -> Option<Splice> {
        let nodes = self.leading(x, partners);
        if nodes.is_empty() {
            return None;
        }
        let mut best: Option<Splice> = None;
        for (half, groups) in halves.enumerate() {
            for &node in &nodes {
                let floor = best.map_or(floor, |splice| splice.score);
                let score = groups.score_over(floor, &self.columns[x][node].halves[edge as usize]);
                best = score.map(|score| Splice { score, half, node }).or(best);
            }
        }
        best
    }

    /// Improves the way through every node, keeps the `most` leading ones of each column, and returns the
    /// best board. `proceed` is told the pairs tried in each column. If it says no, the pool's links are left broken.
    pub fn recombine(
        &mut self,
        most: usize,
        proceed: &mut dyn FnMut(usize) -> bool,
    ) -> Option<Vec<Column>> {
        // Dropping nodes breaks the links to the right, and the sweep back mends them.
        self.sweep(Left, most, proceed)?;
        self.sweep(Right, usize::MAX, proceed)?;
        let best = (0..self.columns[0].len()).max_by_key(|&index| self.columns[0][index].score)?;
        Some(self.path(Right, 0, best))
    }

    /// Gives each node the way from `edge` that best suits its way to the other edge.
    fn sweep(
        &mut self,
        edge: Edge,
        most: usize,
        proceed: &mut dyn FnMut(usize) -> bool,
    ) -> Option<()> {
        let mut before = vec![Half::default()];
        for distance in 0..self.columns.len() {
            let x = self.column_from(edge, distance);
            let nodes = &mut self.columns[x];
            if !proceed(before.len() * nodes.len()) {
                return None;
            }
            for node in nodes.iter_mut() {
                (node.score, node.links[edge as usize]) = (0, 0);
                for (index, half) in before.iter().enumerate() {
                    if let Some(score) =
                        half.score_over(node.score, &node.halves[edge.opposite() as usize])
                    {
                        (node.score, node.links[edge as usize]) = (score, index);
                    }
                }
                node.halves[edge as usize] = before[node.links[edge as usize]].extended(node.cells);
                node.shape = Shape::of(&node.halves);
            }
            if nodes.len() > most {
                let leading = self.leading(x, most).into_iter();
                self.columns[x] = leading.map(|index| self.columns[x][index].clone()).collect();
            }
            before = self.columns[x].iter().map(|node| node.halves[edge as usize]).collect();
        }
        Some(())
    }
}
