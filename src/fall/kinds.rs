//! Which cells are empty, fixed or blocks, in a grid of any width.

use super::{Fall, Kind, Physics};
use crate::grid::{Cell, Meaning, ValueSet, each_width, first_shared};
use crate::hint::hint;
use crate::{AnyGrid, Cells, Error, Grid, Result, Setting, Value};

/// The kind of every byte.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    kinds: [Kind; 256],
    vacated: u8,
}

impl Table {
    /// `empty` must have a value.
    pub fn new(empty: &[u8], fixed: &[u8]) -> Table {
        let mut kinds = [Kind::Block; 256];
        for &value in empty {
            kinds[usize::from(value)] = Kind::Empty;
        }
        for &value in fixed {
            kinds[usize::from(value)] = Kind::Fixed;
        }
        Table { kinds, vacated: empty[0] }
    }
}

/// `.` is empty, and `-` is fixed.
impl Default for Table {
    fn default() -> Table {
        Table::new(b".", b"-")
    }
}

impl Physics<u8> for Table {
    #[inline(always)]
    fn kind(&self, cell: u8) -> Kind {
        self.kinds[usize::from(cell)]
    }

    fn vacated(&self) -> u8 {
        self.vacated
    }

    fn not_blocks(&self) -> Vec<u8> {
        (0..=u8::MAX).filter(|&cell| self.kind(cell) != Kind::Block).collect()
    }
}

/// For cells too wide for a table of all values.
struct Listed<T> {
    empty: ValueSet<T>,
    fixed: ValueSet<T>,
    /// The empty values, and then the fixed ones.
    not_blocks: Vec<T>,
}

impl<T: Cell> Listed<T> {
    fn new(empty: &[T], fixed: &[T]) -> Listed<T> {
        let not_blocks = [empty, fixed].concat();
        Listed { empty: ValueSet::new(empty), fixed: ValueSet::new(fixed), not_blocks }
    }
}

impl<T: Cell> Physics<T> for Listed<T> {
    #[inline(always)]
    fn kind(&self, cell: T) -> Kind {
        let index =
            usize::from(self.empty.contains(cell)) + 2 * usize::from(self.fixed.contains(cell));
        [Kind::Block, Kind::Empty, Kind::Fixed][index]
    }

    fn vacated(&self) -> T {
        self.not_blocks[0]
    }

    fn not_blocks(&self) -> Vec<T> {
        self.not_blocks.clone()
    }
}

/// Something to do with a grid and its physics, whatever the width of its cells.
pub(crate) trait Job {
    type Output;
    fn run<T: Cell>(
        self,
        grid: Grid<T>,
        kind: crate::Kind,
        physics: &impl Physics<T>,
    ) -> Result<Self::Output>;

    /// Gives the output what the grid knew beside its cells.
    fn finish(output: Self::Output, _meaning: &Meaning, _vacated: Value) -> Self::Output {
        output
    }
}

impl Fall {
    pub(crate) fn run<J: Job>(&self, grid: AnyGrid<'_>, job: J) -> Result<J::Output> {
        grid.check_flat("fall")?;
        if self.lines && self.clear.is_none() {
            let fix = hint!["give the least with ", Setting::named("clear")];
            return Err(Error::advised("lines need a length at which they vanish", fix));
        }
        let grid =
            if grid.kind() == crate::Kind::Float { grid.integers()?.into_owned() } else { grid };
        let empty = self.empty.clone().unwrap_or_else(|| vec![grid.empty()]);
        let dash =
            Some(b'-'.into()).filter(|dash| grid.characters().is_some() && !empty.contains(dash));
        let fixed = self.fixed.clone().unwrap_or_else(|| Vec::from_iter(dash));
        let Some(&vacated) = empty.iter().find(|&&value| value < crate::Kind::NO_CELL) else {
            return Err(Error::invalid(
                "there must be at least one empty value that a cell can hold",
            ));
        };
        if let Some(both) = first_shared(&empty, &fixed) {
            let both = grid.kind().show(both);
            return Err(Error::invalid(format!("`{both}` cannot be both empty and fixed")));
        }
        let mut grid = grid.with_room_for(vacated)?;
        grid.fill_missing(vacated);
        let meaning = grid.meaning.clone();
        let (rows, cols, kind) = (grid.rows(), grid.cols(), grid.kind());
        let output = match grid.into_owned().into_cells() {
            Cells::U8(cells) => {
                let table = Table::new(&kind.cells(&empty), &kind.cells(&fixed));
                job.run(Grid::new(rows, cols, cells.into_owned())?, kind, &table)
            }
            cells => each_width!(cells, cells => {
                let listed = Listed::new(&kind.cells(&empty), &kind.cells(&fixed));
                job.run(Grid::new(rows, cols, cells.into_owned())?, kind, &listed)
            }),
        }?;
        Ok(J::finish(output, &meaning, vacated))
    }
}
