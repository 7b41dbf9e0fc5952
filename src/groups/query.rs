//! A user's question about the groups of any grid: which cells, and which groups to keep.

use super::{Cell, Grouping, Groups, Labelling, holes, measure, sieve};
use crate::grid::each_width;
use crate::option::{Takes, options};
use crate::watch::Watch;
use crate::{AnyGrid, Axes, Edge, Kind, Neighbours, Result, Value, Values, Watcher, alloc};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

/// Which cells of an [`AnyGrid`] form groups, and which groups are kept. The sieve comes first, then
/// holes are filled, and `top` comes last. The groups that remain are numbered from 1. A missing
/// cell is in no group.
///
/// ```
/// use masume::{AnyGrid, groups};
///
/// let grid: AnyGrid = "##..#\n.#..#\n..#..\n".parse()?;
/// let query = groups::Query::new().min_size(2);
/// assert_eq!(query.label(&grid)?.sizes(), [3, 2]);
/// # Ok::<(), masume::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Query {
    of: Option<Vec<Value>>,
    empty: Option<Vec<Value>>,
    together: bool,
    by_value: bool,
    connect: Option<Neighbours>,
    edges: Axes<Edge>,
    spacing: Option<Axes<f64>>,
    sieve: u64,
    fill_holes: bool,
    min_size: u64,
    max_size: Option<u64>,
    inner: bool,
    top: Option<usize>,
    watch: Watch,
}

options! {
    impl Query as query {
        /// The cells that form groups. By default, all but the empty ones.
        of(values as Values) { query.of = Some(values.0) }
        /// The cells that are in no group. By default `.`, or 0 among numbers. With '' there are none,
        /// and a cell that is dropped from the grid becomes missing.
        empty(values as Values, Takes::Values { may_be_empty: true }) { query.empty = Some(values.0) }
        /// Treats all the values that form groups as one. By default, each forms groups of its own.
        together(together: bool) { query.together = together }
        /// Makes one group of all the cells of each value, joined or not, in rising order of value.
        by_value(by_value: bool) { query.by_value = by_value }
        /// The cells that touch a cell: 4 or 8, or in a volume 6, 18 or 26. By default, the fewest.
        connect(neighbours: Neighbours) { query.connect = Some(neighbours) }
        /// What lies beyond the edge: one choice, or one for each axis. By default, bounded.
        edge(edge as Axes<Edge>) { query.edges = edge }
        /// The size of a cell, or its size along each axis, for the measures area, axes and crofton. By
        /// default the file's, or else 1.
        spacing(size as Axes<f64>) { query.spacing = Some(size) }
        /// First merges each group of fewer cells than this into its largest neighbour. Every value takes part.
        sieve(cells: u64) { query.sieve = cells }
        /// First gives each cell of a hole the innermost value that encloses it alone. Values that
        /// are together enclose as one.
        fill_holes(fill: bool) { query.fill_holes = fill }
        /// Keeps only groups of at least this many cells.
        min_size(cells: u64) { query.min_size = cells }
        /// Keeps only groups of at most this many cells.
        max_size(cells: u64) { query.max_size = Some(cells) }
        /// Keeps only groups that touch neither the edge nor a missing cell.
        inner(inner: bool) { query.inner = inner }
        /// Keeps only this many of those groups: the largest, and of equals the first.
        top(groups: u64) { query.top = Some(groups.try_into().unwrap_or(usize::MAX)) }
    }
}

impl Query {
    /// Tells `watcher` of anything surprising in the grid. Labelling is one quick pass, so it reports
    /// no progress.
    #[must_use]
    pub fn watch(self, watcher: impl Watcher + 'static) -> Query {
        Query { watch: Watch::new(watcher), ..self }
    }

    /// Finds the groups, and measures nothing yet.
    ///
    /// # Errors
    /// If the grid has 2^32 or more rows, columns, or horizontal runs of like cells. If the
    /// neighbours or the edges are for another number of axes.
    ///
    /// # Complexity
    /// About O(cells / 64 + runs), in memory for 4 bits a cell and 4 bytes a run.
    pub fn label(&self, grid: &AnyGrid<'_>) -> Result<Labelling> {
        self.label_cells(&self.prepared(grid, false)?)
    }

    /// Finds the groups, with the size, perimeter and box of each. [`Kind::value`](crate::Kind::value)
    /// of a group's `cell` is its value.
    ///
    /// # Errors
    /// As [`Query::label`].
    pub fn find(&self, grid: &AnyGrid<'_>) -> Result<Groups> {
        let prepared = self.prepared(grid, false)?;
        let labelling = self.label_cells(&prepared)?;
        let grid = &prepared.grid;
        let list = each_width!(grid.cells(), cells => {
            measure(grid.shaped(cells), &labelling, |cell| grid.kind().value(cell) as u64)
        });
        Ok(Groups { list, labelling })
    }

    /// The grid with only the groups that are kept, and an empty cell everywhere else. If
    /// empty cells form groups, it is the first value that does not. If no value is empty, those
    /// cells are missing.
    ///
    /// # Errors
    /// As [`Query::label`].
    pub fn keep(&self, grid: &AnyGrid<'_>) -> Result<AnyGrid<'static>> {
        let prepared = self.prepared(grid, true)?;
        let (grid, blank) = (&prepared.grid, prepared.blank);
        let empties = self.empty.as_ref().map_or(1, Vec::len);
        let mut kept = if self.of.is_none() && empties <= 1 && !self.drops_groups() {
            prepared.grid.into_owned()
        } else {
            let labelling = self.label_cells(&prepared)?;
            each_width!(grid.cells(), cells => {
                let kept = labelling.kept(grid.shaped(cells), grid.kind().cells(&[blank])[0]);
                grid.with_cells(grid.kind(), kept.into_cells())
            })
        };
        if empties == 0 {
            kept.meaning.missing = None;
            let dropped = kept.bits(&[blank]);
            return kept.with_missing(dropped);
        }
        kept.empty_missing();
        Ok(kept)
    }

    /// What stands for no group: the first empty value, or if that forms groups, the first value in
    /// the grid that does not. Failing that, it is the first such character from `#`, or number from 1.
    fn blank(&self, grid: &AnyGrid<'_>) -> Value {
        let named = self.empty.clone().unwrap_or(vec![grid.empty()]);
        let Some(empty) = named.into_iter().find(|&value| value < Kind::NO_CELL) else {
            return grid.unused_value();
        };
        let Some(members) = &self.of else { return empty };
        let held =
            (0..grid.rows() * grid.cols()).map(|at| grid.value(at / grid.cols(), at % grid.cols()));
        let first = match grid.kind() {
            Kind::Characters => b'#'.into(),
            _ => 1,
        };
        let mut candidates = [empty].into_iter().chain(held).chain(first..);
        let members = FxHashSet::from_iter(members);
        candidates.find(|value| !members.contains(value)).unwrap_or_default()
    }

    fn prepared<'a>(&self, grid: &'a AnyGrid<'_>, needs_blank: bool) -> Result<Prepared<'a>> {
        let neighbours = Neighbours::of(self.connect, grid.is_volume())?;
        self.edges.check("edge", grid.is_volume())?;
        if self.spacing.is_some() {
            grid.frame().spacing_or(self.spacing)?;
        }
        let mut grid = grid.integers()?;
        if self.sieve > 1 {
            grid = sieve::sieved(grid, self.sieve, neighbours, self.edges)?;
        }
        // Finding a blank may take a pass over the grid, which labelling alone does not need.
        let mut blank = Kind::NO_CELL;
        if self.of.is_none() || needs_blank || grid.missing().is_some() {
            blank = self.blank(&grid);
            grid = grid.with_room_for(blank)?;
        }
        let mut prepared = Prepared { grid, blank, neighbours };
        prepared.grid.fill_missing(blank);
        if self.fill_holes {
            let grid = &prepared.grid;
            prepared.grid = each_width!(grid.cells(), cells => {
                let filled = holes::filled(grid.shaped(cells), grid.kind(), &self.grouping(&prepared))?;
                grid.with_cells(grid.kind(), filled.into_cells())
            });
            prepared.grid.fill_missing(blank);
        }
        Ok(prepared)
    }

    fn label_cells(&self, prepared: &Prepared<'_>) -> Result<Labelling> {
        let grid = &prepared.grid;
        let mut labelling = each_width!(grid.cells(), cells => {
            Labelling::new(grid.shaped(cells), &self.grouping(prepared))?
        });
        if let Some(members) =
            self.of.as_ref().filter(|of| labelling.count() == 0 && !of.is_empty())
        {
            self.watch.note(grid.kind().note_on_absent(members, "in a group"));
        }
        if self.by_value {
            each_width!(grid.cells(), cells => {
                let value = |cell| if self.together { 0 } else { grid.kind().value(cell) };
                labelling.merge_by_value(grid.shaped(cells), value)
            });
        }
        labelling.meaning = grid.meaning.clone();
        labelling.spacing = self.spacing;
        self.filter(&mut labelling, prepared.neighbours);
        Ok(labelling)
    }

    fn grouping<T: Cell>(&self, prepared: &Prepared<'_>) -> Grouping<T> {
        let Prepared { ref grid, blank, neighbours } = *prepared;
        let grouping = if let Some(members) = &self.of {
            let mut members = members.clone();
            members.retain(|&value| value != blank);
            Grouping::of(&grid.kind().cells(&members))
        } else {
            let mut empties = self.empty.clone().unwrap_or_default();
            if !empties.contains(&blank) {
                empties.push(blank);
            }
            Grouping::of_all_but(&grid.kind().cells(&empties))
        };
        let stack = grid.frame().stack;
        Grouping { neighbours, stack, ..grouping }.together(self.together).edges(self.edges)
    }

    fn drops_groups(&self) -> bool {
        self.inner || self.filters_by_size()
    }

    fn filters_by_size(&self) -> bool {
        self.min_size > 1 || self.max_size.is_some() || self.top.is_some()
    }

    fn filter(&self, labelling: &mut Labelling, neighbours: Neighbours) {
        if self.inner {
            let at_edge = labelling.at_edge();
            labelling.retain(|group| !at_edge[group]);
            if let Some(at_missing) = labelling.at_missing(neighbours) {
                labelling.retain(|group| !at_missing[group]);
            }
        }
        if self.filters_by_size() {
            let (sizes, wanted) =
                (labelling.sizes(), self.min_size..=self.max_size.unwrap_or(u64::MAX));
            let rank =
                |group: usize| (!wanted.contains(&sizes[group]), Reverse(sizes[group]), group);
            let first_dropped = self
                .top
                .filter(|&top| top < sizes.len())
                .map(|top| *alloc::collect((0..sizes.len()).map(rank)).select_nth_unstable(top).1);
            labelling.retain(|group| {
                wanted.contains(&sizes[group])
                    && first_dropped.is_none_or(|first| rank(group) < first)
            });
        }
    }
}

/// A grid that is ready to label: its holes are filled, and its missing cells are `blank`.
struct Prepared<'a> {
    grid: AnyGrid<'a>,
    /// A value that forms no groups.
    blank: Value,
    neighbours: Neighbours,
}
