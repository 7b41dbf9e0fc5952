//! Rule trees: each cell of the neighbourhood in turn picks a child, and the last picks the state.

use super::compass::{C, E, N, NE, NW, S, SE, SW, W};
use super::file::Section;
use super::{Square, parse_states};
use crate::{Result, alloc};
use std::io::Read;

/// The order in which the cells are asked. With four neighbours it starts at `N`.
const ORDER: [usize; 9] = [NW, NE, SW, SE, N, W, E, S, C];

#[derive(Debug)]
pub struct Tree {
    pub states: usize,
    has_corners: bool,
    /// For each node and state: where the child's entries start, or on the last level the result.
    entries: Vec<u32>,
}

impl Tree {
    #[inline(always)]
    pub fn next(&self, square: Square) -> u8 {
        let descend =
            |node: usize, &place: &usize| self.entries[node + usize::from(square[place])] as usize;
        let root = self.entries.len() - self.states;
        let node = if self.has_corners { ORDER[..4].iter().fold(root, descend) } else { root };
        ORDER[4..].iter().fold(node, descend) as u8
    }
}

pub fn read(mut section: Section<impl Read>) -> Result<Tree> {
    let states =
        section.setting(("num_states", '='), "2 to 256", |text| parse_states(text).ok())?;
    let neighbours = section.setting(("num_neighbors", '='), "4 or 8", |text| {
        text.parse().ok().filter(|count: &u32| matches!(count, 4 | 8))
    })?;
    let nodes = section.setting(("num_nodes", '='), "a number below 2^24", |text| {
        text.parse().ok().filter(|&nodes: &usize| nodes < 1 << 24)
    })?;
    let (mut levels, mut entries) = (Vec::new(), Vec::new());
    while let Some(line) = section.next()? {
        let text = String::from_utf8_lossy(&line.text);
        let numbers: Option<Vec<u32>> =
            text.split_whitespace().map(|word| word.parse().ok()).collect();
        let node = numbers.as_deref().and_then(<[u32]>::split_first);
        let Some((&level, children)) =
            node.filter(|node| node.1.len() == states && levels.len() < nodes)
        else {
            let fix = format!("give {nodes} nodes, each a level and {states} numbers");
            return Err(line.fault(0, "this is not a node of the tree", fix));
        };
        let is_below = |&child: &u32| match level {
            1 => (child as usize) < states,
            _ => levels.get(child as usize).is_some_and(|below| below + 1 == level),
        };
        if !children.iter().all(is_below) {
            let fix = "name states on level 1, and otherwise earlier nodes of the level below";
            return Err(line.fault(0, "a child of this node does not exist", fix));
        }
        let scale = if level == 1 { 1 } else { states as u32 };
        alloc::extend(&mut entries, children.iter().map(|child| child * scale));
        alloc::push(&mut levels, level);
    }
    if levels.len() < nodes || levels.last() != Some(&(neighbours + 1)) {
        let fix = format!("give {nodes} nodes, the last on level {}", neighbours + 1);
        return Err(section.error("the tree ends before its root", fix));
    }
    Ok(Tree { states, has_corners: neighbours == 8, entries })
}
