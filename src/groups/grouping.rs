//! A query in the terms of the labelling kernel: cells of one width, and no filters.

use crate::grid::{Cell, ValueSet};
use crate::{Axes, Edge, Neighbours};

/// Which cells form groups, and how. Each value forms groups of its own.
#[derive(Clone, Debug)]
pub struct Grouping<T = u8> {
    pub(super) listed: Vec<T>,
    /// Whether the listed values are the members, or the only ones that are not.
    pub(super) listed_are_members: bool,
    pub(super) together: bool,
    pub(super) neighbours: Neighbours,
    pub(super) edges: Axes<Edge>,
    /// A volume's layers, and the rows in each.
    pub(super) stack: Option<[usize; 2]>,
}

impl<T: Cell> Grouping<T> {
    /// Only these values form groups.
    pub fn of(members: &[T]) -> Self {
        Grouping { listed_are_members: true, ..Grouping::of_all_but(members) }
    }

    /// Every value but these forms groups.
    pub fn of_all_but(background: &[T]) -> Self {
        Grouping {
            listed: background.to_vec(),
            listed_are_members: false,
            together: false,
            neighbours: Neighbours::Four,
            edges: Axes::default(),
            stack: None,
        }
    }

    /// The listed values, ready for a pass over the cells.
    pub(super) fn set(&self) -> ValueSet<T> {
        ValueSet::new(&self.listed)
    }

    /// The grouping of all other cells, which join by their sides, or their faces.
    pub(super) fn others(&self) -> Self {
        let others = Grouping { listed_are_members: !self.listed_are_members, ..self.clone() };
        others.together(true).connect(Neighbours::Four)
    }

    /// Whether any two members are alike.
    pub(super) fn is_binary(&self) -> bool {
        self.together || self.listed_are_members && self.listed.len() == 1
    }

    /// Treats all the member values as one.
    pub fn together(self, together: bool) -> Self {
        Grouping { together, ..self }
    }

    /// Chooses which cells touch. The default is [`Neighbours::Four`].
    pub fn connect(self, neighbours: Neighbours) -> Self {
        Grouping { neighbours, ..self }
    }

    pub(super) fn edges(self, edges: Axes<Edge>) -> Self {
        Grouping { edges, ..self }
    }
}
