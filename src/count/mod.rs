//! The number of marked cells around every cell.
//!
//! A cell is marked if it is not zero. AtCoder's PAST202010 C:
//!
//! ```
//! use masume::count::{self, Neighbourhood};
//! use masume::{Edge, Grid};
//!
//! let field: Grid<u8> = "3 4 #.## ..#. #...".parse()?;
//! let marks = field.map(|&cell| u8::from(cell == b'#'));
//! let counts: Grid<u8> = count::around(marks.view(), Neighbourhood::default(), Edge::Bounded)?;
//! assert_eq!(counts.map(|count| b'0' + count).to_string(), "1333\n2433\n1211\n");
//! # Ok::<(), masume::Error>(())
//! ```

mod around;
mod diamond;
mod integer;
mod kernel;
mod line;
mod neighbourhood;
mod small;
mod terms;
#[cfg(test)]
mod tests;
mod three;

pub use integer::Count;
pub use neighbourhood::{Neighbourhood, Shape};

use crate::grid::{check_shape, each_width};
use crate::memory::{self, Bypass};
use crate::{AnyGrid, Edge, Error, Grid, GridView, Kind, Result, cpu};
use kernel::Kernel;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use terms::{Marks, Terms, Values};

/// The counts for a whole grid. Large grids use the current rayon pool.
///
/// # Errors
/// If `T` cannot hold [`Neighbourhood::cells`], or if the radius on a torus is past its longer side,
/// and past 65,535 for a diamond or 500 for a disc.
///
/// # Complexity
/// O(cells), whatever the radius. A disc takes that for each of its rows that lies in the grid.
pub fn around<T: Count>(
    marks: GridView<'_, u8>,
    neighbourhood: Neighbourhood,
    edge: Edge,
) -> Result<Grid<T>> {
    around_until(marks, neighbourhood, edge, &|| ControlFlow::Continue(()))
}

/// [`around`], asking `watch` before each row whether to go on. Any thread may ask.
///
/// # Errors
/// As [`around_watched`].
pub fn around_until<T: Count>(
    marks: GridView<'_, u8>,
    neighbourhood: Neighbourhood,
    edge: Edge,
    watch: &(dyn Fn() -> ControlFlow<()> + Sync),
) -> Result<Grid<T>> {
    let len = marks.cells().len();
    let mut counts = memory::with_capacity(len);
    around_uninit(marks, neighbourhood, edge, &mut counts.spare_capacity_mut()[..len], watch)?;
    // SAFETY: it succeeded, so it has written every count.
    unsafe { counts.set_len(len) };
    Grid::new(marks.rows(), marks.cols(), counts)
}

/// [`around`], into the caller's memory.
///
/// # Errors
/// As [`around`], or if `counts` does not have one element for each cell.
pub fn around_into<T: Count>(
    marks: GridView<'_, u8>,
    neighbourhood: Neighbourhood,
    edge: Edge,
    counts: &mut [T],
) -> Result<()> {
    around_watched(marks, neighbourhood, edge, counts, &|| ControlFlow::Continue(()))
}

/// [`around_into`], asking `watch` before each row whether to go on. Any thread may ask.
///
/// # Errors
/// As [`around_into`], or [`Error::Stopped`] if `watch` breaks.
pub fn around_watched<T: Count>(
    marks: GridView<'_, u8>,
    neighbourhood: Neighbourhood,
    edge: Edge,
    counts: &mut [T],
    watch: &(dyn Fn() -> ControlFlow<()> + Sync),
) -> Result<()> {
    // SAFETY: it writes only counts.
    around_uninit(marks, neighbourhood, edge, unsafe { memory::as_output(counts) }, watch)
}

/// [`around_watched`], into new memory, which saves clearing it. If it succeeds, it has written
/// every element.
///
/// # Errors
/// As [`around_watched`].
pub fn around_uninit<T: Count>(
    marks: GridView<'_, u8>,
    neighbourhood: Neighbourhood,
    edge: Edge,
    counts: &mut [MaybeUninit<T>],
    watch: &(dyn Fn() -> ControlFlow<()> + Sync),
) -> Result<()> {
    check_shape(marks.rows(), marks.cols(), counts.len())?;
    if neighbourhood.with_self(true) == Neighbourhood::default()
        && small::suits(counts.len())
        && let Some(counts) = T::as_bytes(counts)
    {
        watch().continue_value().ok_or(Error::Stopped)?;
        small::count(marks, neighbourhood.has_self(), edge, memory::cleared(counts));
        return Ok(());
    }
    add_up(Marks, marks, neighbourhood, edge, counts, watch)
}

/// The sum of the values around every cell, as signed numbers of 64 bits. Characters are read by
/// [`AnyGrid::numbers`]. Otherwise as [`around_watched`].
///
/// # Errors
/// As [`around_watched`], if a cell is not a number, or if a sum could pass 64 bits.
pub fn sums(
    grid: &AnyGrid<'_>,
    neighbourhood: Neighbourhood,
    edge: Edge,
    watch: &(dyn Fn() -> ControlFlow<()> + Sync),
) -> Result<AnyGrid<'static>> {
    let (grid, mut sums) = (grid.numbers()?, Grid::<u64>::zeroed(grid.rows(), grid.cols()));
    let most_terms = if edge == Edge::Bounded { sums.cells().len() as u64 } else { u64::MAX };
    let (terms, (least, most)) = (neighbourhood.most_cells().min(most_terms), grid.range());
    let fits =
        |value: i128| value.checked_mul(terms.into()).is_some_and(|sum| i64::try_from(sum).is_ok());
    if let Some(value) = [least, most].into_iter().find(|&value| !fits(value)) {
        return Err(Error::TooLarge(format!(
            "a sum of {terms} values like {value} would pass 64 bits"
        )));
    }
    // SAFETY: it writes only sums.
    let output = unsafe { memory::as_output(sums.cells_mut()) };
    each_width!(grid.cells(), cells => {
        add_up(Values(grid.kind(), PhantomData), grid.shaped(cells), neighbourhood, edge, output, watch)
    })?;
    Ok(AnyGrid::of(Kind::Signed, sums))
}

fn add_up<T: Count, W: Terms<T>>(
    terms: W,
    grid: GridView<'_, W::Cell>,
    neighbourhood: Neighbourhood,
    edge: Edge,
    counts: &mut [MaybeUninit<T>],
    watch: &(dyn Fn() -> ControlFlow<()> + Sync),
) -> Result<()> {
    let (rows, cols) = (grid.rows(), grid.cols());
    let kernel = Kernel::new(terms, neighbourhood, (edge == Edge::Wrap).then_some(rows.max(cols)))?;
    let (band, stopped) = (cpu::band_rows(rows, cols), AtomicBool::new(false));
    cpu::for_each(counts.chunks_mut((band * cols).max(1)), |index, counts| {
        let (mut kernel, bypass) = (kernel.clone(), Bypass::for_result(rows * cols));
        for (row, counts) in (index * band..).zip(counts.chunks_mut(cols)) {
            if watch().is_break() {
                return stopped.store(true, Ordering::Relaxed);
            }
            kernel.count(row, rows, |row| grid.row(row), counts, bypass.as_ref());
        }
    });
    if stopped.into_inner() { Err(Error::Stopped) } else { Ok(()) }
}

/// Counts on a grid with bounded edges that arrives row by row, in memory for `2 × radius + 2` rows.
///
/// ```
/// use masume::count::{Neighbourhood, Stream};
///
/// let mut stream = Stream::<u8>::new(3, Neighbourhood::default())?;
/// assert_eq!(stream.push(&[1, 0, 0])?, None);
/// assert_eq!(stream.push(&[0, 1, 0])?, Some(&[2, 2, 1][..]));
/// assert_eq!(stream.finish(), Some(&[2, 2, 1][..]));
/// assert_eq!(stream.finish(), None);
/// # Ok::<(), masume::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stream<T> {
    kernel: Kernel<T, Marks>,
    radius: usize,
    /// How many rows are kept.
    ring: usize,
    /// The latest rows pushed. Row `r` is the one at `r % ring`.
    recent: Vec<u8>,
    pushed: usize,
    counted: usize,
    finished: bool,
    counts: Vec<T>,
}

impl<T: Count> Stream<T> {
    /// A stream for rows of `cols` cells.
    ///
    /// # Errors
    /// If `T` cannot hold [`Neighbourhood::cells`].
    pub fn new(cols: usize, neighbourhood: Neighbourhood) -> Result<Stream<T>> {
        Ok(Stream {
            kernel: Kernel::new(Marks, neighbourhood, None)?,
            radius: neighbourhood.radii().0 as usize,
            ring: (neighbourhood.radii().0 as usize + 1).saturating_mul(2),
            recent: Vec::new(),
            pushed: 0,
            counted: 0,
            finished: false,
            counts: memory::zeroed(cols),
        })
    }

    /// Takes the next row of marks, and returns the counts of the row `radius` rows before it.
    ///
    /// # Errors
    /// If the row has the wrong length, or [`Stream::finish`] was called.
    pub fn push(&mut self, marks: &[u8]) -> Result<Option<&[T]>> {
        check_shape(1, self.counts.len(), marks.len())?;
        if self.finished {
            return Err(Error::Invalid("a row was pushed after the last".into()));
        }
        let start = self.pushed % self.ring * marks.len();
        match self.recent.get_mut(start..start + marks.len()) {
            Some(oldest) => oldest.copy_from_slice(marks),
            None => memory::append(&mut self.recent, marks),
        }
        self.pushed += 1;
        Ok((self.pushed > self.radius).then(|| self.count_next()))
    }

    /// Ends the grid, and returns the counts of the next row still owed. Call it until `None`.
    pub fn finish(&mut self) -> Option<&[T]> {
        self.finished = true;
        (self.counted < self.pushed).then(|| self.count_next())
    }

    fn count_next(&mut self) -> &[T] {
        let cols = self.counts.len();
        let row = |row: usize| &self.recent[row % self.ring * cols..][..cols];
        if !self.counts.is_empty() {
            // SAFETY: the kernel writes only counts.
            let counts = unsafe { memory::as_output(&mut self.counts) };
            self.kernel.count(self.counted, self.pushed, row, counts, None);
        }
        self.counted += 1;
        &self.counts
    }
}
