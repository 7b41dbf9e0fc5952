//! A user's question about the groups of any grid: which cells, and which groups to keep.

use super::{Cell, Connectivity, Groups, Labelling, Options, Wraps, measure};
use crate::grid::each_width;
use crate::{AnyGrid, Edge, Grid, GridView, Result, Value, memory};
use std::cmp::Reverse;

/// Which cells of an [`AnyGrid`] form groups, and which groups are kept. Holes are filled first,
/// and `top` comes last. The groups that remain are numbered from 1.
///
/// ```
/// use masume::groups::Query;
/// use masume::{AnyGrid, Kind};
///
/// let grid = AnyGrid::of(Kind::Characters, "##..#\n.#..#\n..#..\n".parse()?);
/// let mut query = Query::default();
/// query.min_size = 2;
/// assert_eq!(query.label(&grid)?.sizes(), [3, 2]);
/// # Ok::<(), masume::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Query {
    /// The values that form groups. By default, all but the grid's empty one.
    pub of: Option<Vec<Value>>,
    /// Whether those values are treated as one.
    pub together: bool,
    /// Which cells touch.
    pub connectivity: Connectivity,
    /// What lies beyond the edge.
    pub edge: Edge,
    /// Whether each hole takes the value on its left. A hole is a region of other cells, joined by
    /// their sides, that does not reach the edge or go round the torus.
    pub fill_holes: bool,
    /// The fewest cells in a group that is kept.
    pub min_size: u64,
    /// The most cells in a group that is kept.
    pub max_size: Option<u64>,
    /// Whether groups that touch the edge are dropped. A torus has no edge.
    pub inner: bool,
    /// How many of the largest groups are kept. Of equals, the first are.
    pub top: Option<usize>,
}

impl Query {
    /// [`label`](super::label), for characters or numbers.
    ///
    /// # Errors
    /// As [`find`](super::find).
    pub fn label(&self, grid: &AnyGrid<'_>) -> Result<Labelling> {
        each_width!(grid.cells(), cells => {
            let (cells, options) = (grid.shaped(cells), self.options(grid));
            let filled = self.filled(cells, &options)?;
            self.filtered(filled.as_ref().map_or(cells, Grid::view), &options)
        })
    }

    /// [`find`](super::find), for characters or numbers. [`Kind::value`](crate::Kind::value) of a
    /// group's `cell` is its value.
    ///
    /// # Errors
    /// As [`find`](super::find).
    pub fn find(&self, grid: &AnyGrid<'_>) -> Result<Groups<u64>> {
        let kind = grid.kind();
        each_width!(grid.cells(), cells => {
            let (cells, options) = (grid.shaped(cells), self.options(grid));
            let filled = self.filled(cells, &options)?;
            let cells = filled.as_ref().map_or(cells, Grid::view);
            let labelling = self.filtered(cells, &options)?;
            Ok(Groups { list: measure(cells, &labelling, |cell| kind.value(cell) as u64), labelling })
        })
    }

    /// The grid with only the groups that are kept, and [`Query::blank`] everywhere else.
    ///
    /// # Errors
    /// As [`find`](super::find).
    pub fn keep(&self, grid: &AnyGrid<'_>) -> Result<AnyGrid<'static>> {
        let blank = self.blank(grid);
        let grid = &grid.borrowed().with_room_for(blank)?;
        let kind = grid.kind();
        each_width!(grid.cells(), cells => {
            let (cells, options) = (grid.shaped(cells), self.options(grid));
            let kept = match self.filled(cells, &options)? {
                Some(filled) if self.of.is_none() && !self.drops_groups() => filled,
                filled => {
                    let cells = filled.as_ref().map_or(cells, Grid::view);
                    self.filtered(cells, &options)?.kept(cells, kind.cells(&[blank])[0])
                }
            };
            Ok(AnyGrid::of(kind, kept))
        })
    }

    /// What stands for no group: the grid's empty value, or if that forms groups, the first value
    /// that does not. Failing that, it is the first such character from `#`, or number from 1.
    pub fn blank(&self, grid: &AnyGrid<'_>) -> Value {
        let Some(members) = &self.of else { return grid.empty() };
        let held =
            (0..grid.rows() * grid.cols()).map(|at| grid.value(at / grid.cols(), at % grid.cols()));
        let first = if grid.characters().is_some() { b'#'.into() } else { 1 };
        let mut candidates = [grid.empty()].into_iter().chain(held).chain(first..);
        candidates.find(|value| !members.contains(value)).unwrap_or_default()
    }

    fn options<T: Cell>(&self, grid: &AnyGrid<'_>) -> Options<T> {
        let options = match &self.of {
            Some(members) => Options::of(&grid.kind().cells(members)),
            None => Options::of_all_but(&grid.kind().cells(&[grid.empty()])),
        };
        options.together(self.together).connect(self.connectivity).edge(self.edge)
    }

    fn drops_groups(&self) -> bool {
        self.min_size > 1 || self.max_size.is_some() || self.inner || self.top.is_some()
    }

    fn filtered<T: Cell>(&self, grid: GridView<'_, T>, options: &Options<T>) -> Result<Labelling> {
        let mut labelling = Labelling::new(grid, options)?;
        if self.inner && self.edge == Edge::Bounded {
            let at_edge = labelling.at_edge();
            labelling.retain(|group| !at_edge[group]);
        }
        if self.min_size > 1 || self.max_size.is_some() || self.top.is_some() {
            let (sizes, wanted) =
                (labelling.sizes(), self.min_size..=self.max_size.unwrap_or(u64::MAX));
            let rank =
                |group: usize| (!wanted.contains(&sizes[group]), Reverse(sizes[group]), group);
            let first_dropped = self
                .top
                .filter(|&top| top < sizes.len())
                .map(|top| *memory::collect((0..sizes.len()).map(rank)).select_nth_unstable(top).1);
            labelling.retain(|group| {
                wanted.contains(&sizes[group])
                    && first_dropped.is_none_or(|first| rank(group) < first)
            });
        }
        Ok(labelling)
    }

    /// The grid with its holes filled, if that was asked for.
    fn filled<T: Cell>(
        &self,
        grid: GridView<'_, T>,
        options: &Options<T>,
    ) -> Result<Option<Grid<T>>> {
        if !self.fill_holes {
            return Ok(None);
        }
        let others = Options { listed_are_members: !options.listed_are_members, ..options.clone() };
        let mut holes = Labelling::new(grid, &others.together(true).connect(Connectivity::Four))?;
        let is_open = match self.edge {
            Edge::Bounded => holes.at_edge(),
            Edge::Wrap => {
                memory::collect(holes.wraps().iter().map(|&wraps| wraps != Wraps::default()))
            }
        };
        holes.retain(|region| !is_open[region]);

        let values = holes.totals(None, |value, run| {
            // A run that starts at the seam of a torus may have more of its hole on the left.
            let left =
                || grid.row(run.row)[run.cols.start.checked_sub(1).unwrap_or(grid.cols() - 1)];
            *value = value.or_else(|| Some(left()).filter(|&cell| options.is_member(cell)));
        });
        let mut filled = grid.to_grid();
        holes.fill(&mut filled, |hole| values[hole]);
        Ok(Some(filled))
    }
}
