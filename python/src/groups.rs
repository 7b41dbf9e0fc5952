//! `groups`

use crate::arrays::{self, Array, Input};
use crate::failure::Outcome;
use crate::{names, running};
use masume::Edge;
use masume::groups::{self as library, Cell, Connectivity, Group, Options};
use numpy::{Element, PyArray1};
use pyo3::prelude::*;

#[derive(FromPyObject)]
pub enum Cells<'py> {
    U8(Input<'py, u8>),
    U16(Input<'py, u16>),
    U32(Input<'py, u32>),
    U64(Input<'py, u64>),
}

struct Request {
    of: Option<Vec<u64>>,
    together: bool,
    connectivity: Connectivity,
    edge: Edge,
    threads: usize,
}

/// The labels, and the groups' records.
type Found<'py> = (Array<'py, u32>, Bound<'py, PyArray1<u64>>);

/// The little-endian record that `_groups.py` describes.
fn record<T: Cell>(group: Group<T>) -> [u64; 5] {
    let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
    let (first, last) = (pair(group.top, group.left), pair(group.bottom, group.right));
    [group.cell.into(), group.size, group.perimeter, first, last].map(u64::to_le)
}

/// Without `of`, every value but 0 forms groups, or in a text the command's usual choice.
#[pyfunction]
pub fn groups<'py>(
    cells: Cells<'py>,
    is_text: bool,
    of: Option<Vec<u64>>,
    together: bool,
    corners: bool,
    edge: &Bound<'py, PyAny>,
    threads: usize,
) -> Outcome<Found<'py>> {
    let connectivity = if corners { Connectivity::Eight } else { Connectivity::Four };
    let request = Request { of, together, connectivity, edge: names::edge(edge)?, threads };
    match cells {
        Cells::U8(cells) if is_text => {
            find(&cells, Options::for_text(arrays::view(&cells)?), request)
        }
        Cells::U8(cells) => find(&cells, Options::of_all_but(&[0]), request),
        Cells::U16(cells) => find(&cells, Options::of_all_but(&[0]), request),
        Cells::U32(cells) => find(&cells, Options::of_all_but(&[0]), request),
        Cells::U64(cells) => find(&cells, Options::of_all_but(&[0]), request),
    }
}

fn find<'py, T: Cell + Element + TryFrom<u64>>(
    cells: &Input<'py, T>,
    usual: Options<T>,
    Request { of, together, connectivity, edge, threads }: Request,
) -> Outcome<Found<'py>> {
    let (py, grid) = (cells.py(), arrays::view(cells)?);
    let listed = |of: Vec<u64>| Vec::from_iter(of.into_iter().flat_map(T::try_from));
    let options = of.map_or(usual, |of| Options::of(&listed(of)));
    let options = options.together(together).connect(connectivity).edge(edge);
    let size = grid.cells().len() as u64;
    let groups = running::run(py, size, threads, |_| library::find(grid, &options))?;
    let labels = arrays::filled(py, (grid.rows(), grid.cols()), |labels| {
        running::run(py, size, threads, |_| groups.labels_into(labels))
    })?;
    // A record is as large as a group, so the list's memory is reused.
    let records: Vec<[u64; 5]> = py.detach(|| groups.into_list().into_iter().map(record).collect());
    Ok((labels, PyArray1::from_vec(py, records.into_flattened())))
}
