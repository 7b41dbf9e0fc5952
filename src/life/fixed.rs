//! The cells of a grid that never change.

use crate::{AnyGrid, BitGrid, Value};
use std::sync::Arc;

#[derive(Debug)]
pub struct Fixed {
    pub cells: BitGrid,
    /// The input, which has their values.
    pub grid: AnyGrid<'static>,
    pub has_negative: bool,
}

impl Fixed {
    /// The cells of `grid` that hold one of `values`, unless that list is empty.
    pub fn find(grid: &AnyGrid<'_>, values: &[Value]) -> Option<Arc<Fixed>> {
        if values.is_empty() {
            return None;
        }
        let (cells, has_negative) = (grid.bits(values), values.iter().any(|&value| value < 0));
        Some(Arc::new(Fixed { cells, grid: grid.borrowed().into_owned(), has_negative }))
    }
}
