//! Weaving: the best board that takes each of its columns from any of many boards.
//!
//! Columns are independent apart from the score, so every such board is legal. Beams that differ
//! as a whole still agree in places, and there a board can cross from one to another.

use crate::search::maths::Random;
use crate::search::model::pieces::Column;
use crate::search::model::side::Side;
use std::cmp::Reverse;

/// The edges of the board, as indices.
pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;

/// The groups of both colours in the columns from one edge up to some column.
#[derive(Clone, Copy, Default)]
pub struct Half {
    pub sides: [Side; 2],
    /// The blocks of each colour in groups that are still open.
    pub open_blocks: [u32; 2],
}

impl Half {
    fn extended(&self, cells: Column) -> Half {
        let mut next = Half::default();
        for (colour, side) in next.sides.iter_mut().enumerate() {
            self.sides[colour].extend(cells[colour], side, |_| {});
            next.open_blocks[colour] = side.sizes[..side.open].iter().sum();
        }
        next
    }

    /// The score of the board that two halves make, if it is over `floor`.
    #[inline(always)]
    pub fn score_over(&self, floor: u32, facing: &Half) -> Option<u32> {
        let most = |colour: usize| {
            let closed = self.sides[colour].largest.max(facing.sides[colour].largest);
            closed.max(self.open_blocks[colour] + facing.open_blocks[colour])
        };
        let exact = |colour: usize| self.sides[colour].largest_with(&facing.sides[colour]);
        let o = (most(0) + most(1) > floor).then(|| exact(0))?;
        (o + most(1) > floor).then(|| o + exact(1)).filter(|&score| score > floor)
    }

    fn is_joined_like(&self, other: &Half) -> bool {
        (0..2).all(|colour| self.sides[colour].open_rows() == other.sides[colour].open_rows())
    }
}

/// One way for a column to land.
#[derive(Clone)]
pub struct Knot {
    cells: Column,
    /// For each edge: the best known way from there to this knot, and the knot before on that way.
    pub halves: [Half; 2],
    links: [usize; 2],
    /// The best known score of a board through it.
    pub score: u32,
}

pub struct Weave {
    /// The knots of each column.
    pub columns: Vec<Vec<Knot>>,
}

impl Weave {
    pub fn new(cols: usize) -> Weave {
        Weave { columns: vec![Vec::new(); cols] }
    }

    pub fn knots(&self) -> usize {
        self.columns.iter().map(Vec::len).sum()
    }

    /// The column that is `distance` from an edge.
    pub fn column_from(&self, edge: usize, distance: usize) -> usize {
        if edge == LEFT { distance } else { self.columns.len() - 1 - distance }
    }

    /// Takes in a board, and returns its score.
    pub fn add(&mut self, landed: &[Column]) -> u32 {
        let mut halves = vec![[Half::default(); 2]; landed.len()];
        let mut score = 0;
        for edge in [LEFT, RIGHT] {
            let mut half = Half::default();
            for x in (0..landed.len()).map(|distance| self.column_from(edge, distance)) {
                half = half.extended(landed[x]);
                halves[x][edge] = half;
            }
            score = half.sides[0].largest + half.sides[1].largest;
        }
        // Equal columns stay apart if they lead on differently, since each then suits other knots.
        let place = |x: usize| {
            let is_same = |knot: &Knot| {
                knot.cells == landed[x] && knot.halves[RIGHT].is_joined_like(&halves[x][RIGHT])
            };
            self.columns[x].iter().position(is_same).unwrap_or(self.columns[x].len())
        };
        let places: Vec<usize> = (0..landed.len()).map(place).collect();
        for (x, knots) in self.columns.iter_mut().enumerate() {
            let links = [places[x.saturating_sub(1)], *places.get(x + 1).unwrap_or(&0)];
            let knot = Knot { cells: landed[x], halves: halves[x], links, score };
            match knots.get_mut(places[x]) {
                Some(old) if old.score >= score => {}
                Some(old) => *old = knot,
                None => knots.push(knot),
            }
        }
        score
    }

    /// The cells from a knot out to an edge.
    pub fn path(&self, edge: usize, x: usize, mut index: usize) -> Vec<Column> {
        let follow = |distance| {
            let knot = &self.columns[self.column_from(edge, distance)][index];
            index = knot.links[edge];
            knot.cells
        };
        (0..=self.column_from(edge, x)).rev().map(follow).collect()
    }

    /// The first `len` columns from an edge, of a board within `spread` points of the best.
    pub fn promising_prefix(
        &self,
        edge: usize,
        len: usize,
        spread: f32,
        random: &mut Random,
    ) -> Vec<Column> {
        const STEPS_A_POINT: usize = 16;
        let Some(last) = len.checked_sub(1) else { return Vec::new() };
        let (x, luck) = (self.column_from(edge, last), (STEPS_A_POINT as f32 * spread) as usize);
        let appeal = |&index: &usize| {
            self.columns[x][index].score as usize * STEPS_A_POINT + random.below(luck + 1)
        };
        let knot = (0..self.columns[x].len()).max_by_key(appeal).unwrap_or(0);
        self.path(edge, x, knot).into_iter().rev().collect()
    }

    /// Improves the way through every knot, keeps the `most` best of each column, and returns the
    /// best board. `proceed` is told the pairs tried in each column. If it says no, the weave is spoilt.
    pub fn tighten(
        &mut self,
        most: usize,
        proceed: &mut dyn FnMut(usize) -> bool,
    ) -> Option<Vec<Column>> {
        // Dropping knots breaks the links to the right, and the sweep back mends them.
        self.sweep(LEFT, most, proceed)?;
        self.sweep(RIGHT, usize::MAX, proceed)?;
        let best = (0..self.columns[0].len()).max_by_key(|&index| self.columns[0][index].score)?;
        Some(self.path(RIGHT, 0, best))
    }

    /// Gives each knot the way from `edge` that best suits its way to the other edge.
    fn sweep(
        &mut self,
        edge: usize,
        most: usize,
        proceed: &mut dyn FnMut(usize) -> bool,
    ) -> Option<()> {
        let mut before = vec![Half::default()];
        for distance in 0..self.columns.len() {
            let x = self.column_from(edge, distance);
            let knots = &mut self.columns[x];
            proceed(before.len() * knots.len()).then_some(())?;
            for knot in knots.iter_mut() {
                (knot.score, knot.links[edge]) = (0, 0);
                for (index, half) in before.iter().enumerate() {
                    if let Some(score) = half.score_over(knot.score, &knot.halves[1 - edge]) {
                        (knot.score, knot.links[edge]) = (score, index);
                    }
                }
                knot.halves[edge] = before[knot.links[edge]].extended(knot.cells);
            }
            if knots.len() > most {
                knots.sort_by_cached_key(|knot| Reverse(knot.score));
                knots.truncate(most);
            }
            before = knots.iter().map(|knot| knot.halves[edge]).collect();
        }
        Some(())
    }
}
