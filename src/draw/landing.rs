//! Where each block of an answer lands, and whether it scores.

use super::falling::Fall;
use crate::Grid;
use crate::blocks::Answer;
use crate::fall::{Direction, Physics};
use serde::{Serialize, Serializer};
use std::cmp::Reverse;

/// What a page needs to light a whole group, and to say where a block started.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Tracks {
    /// Each block's column, its rows before and after the fall, and its group.
    #[serde(serialize_with = "as_characters")]
    pub blocks: Vec<[usize; 4]>,
    /// The size of each group.
    pub sizes: Vec<u64>,
    /// How far the blocks have fallen in each frame.
    pub distances: Vec<usize>,
}

/// As numbers, the tracks would be most of a page of many boards.
fn as_characters<S: Serializer>(blocks: &[[usize; 4]], serializer: S) -> Result<S::Ok, S::Error> {
    let numbers = Vec::from_iter(blocks.as_flattened().iter().map(|&number| number as u32));
    super::page::as_characters(&numbers, serializer)
}

pub struct Landing<'a> {
    answer: &'a Answer,
    /// The blocks that score are `O` and `X`. Beside another answer, those that score only here are
    /// `@` for an `o` and `%` for an `x`.
    pub landed: Grid<u8>,
    pub tracks: Tracks,
}

impl<'a> Landing<'a> {
    pub fn new(answer: &'a Answer) -> Landing<'a> {
        let (mut landed, groups) = (answer.landed(), answer.groups());
        let (list, labels, last) = (groups.list(), groups.labels(), landed.rows() - 1);
        let mut tracks =
            Tracks { sizes: list.iter().map(|group| group.size).collect(), ..Tracks::default() };
        for (col, from, to) in fall(&Physics::default(), answer, &landed).moves() {
            let group = (labels[(last - to, col)] as usize).checked_sub(1);
            tracks.blocks.extend(group.map(|group| [col, last - from, last - to, group]));
        }
        let largest = |&cell: &u8| {
            (0..list.len())
                .filter(|&group| list[group].cell == u64::from(cell))
                .min_by_key(|&group| Reverse(list[group].size))
        };
        let scoring = Vec::from_iter(b"ox".iter().filter_map(largest));
        for &[col, _, row, _] in tracks.blocks.iter().filter(|block| scoring.contains(&block[3])) {
            landed[(row, col)].make_ascii_uppercase();
        }
        Landing { answer, landed, tracks }
    }

    /// Two answers to one board, with the blocks that only one of them scores.
    pub fn pair(answers: [&'a Answer; 2]) -> [Landing<'a>; 2] {
        let [mut a, mut b] = answers.map(Landing::new);
        // No answer changes the order of the blocks.
        for (first, second) in std::iter::zip(&a.tracks.blocks, &b.tracks.blocks) {
            match (&mut a.landed[(first[2], first[0])], &mut b.landed[(second[2], second[0])]) {
                (only @ b'O', b'o') | (b'o', only @ b'O') => *only = b'@',
                (only @ b'X', b'x') | (b'x', only @ b'X') => *only = b'%',
                _ => {}
            }
        }
        [a, b]
    }

    pub fn longest_fall(&self) -> usize {
        fall(&Physics::default(), self.answer, &self.landed).longest()
    }

    /// The cells, marked as in `landed`, once every block has fallen this far or landed.
    pub fn at(&self, distance: usize) -> Grid<u8> {
        fall(&Physics::default(), self.answer, &self.landed).at(distance)
    }

    /// How many blocks score only here.
    pub fn gains(&self) -> usize {
        self.landed.cells().iter().filter(|cell| b"@%".contains(cell)).count()
    }
}

fn fall<'a>(gravity: &'a Physics<u8>, answer: &'a Answer, landed: &'a Grid<u8>) -> Fall<'a, u8> {
    Fall { gravity, toward: Direction::Down, before: answer.grid(), after: landed }
}
