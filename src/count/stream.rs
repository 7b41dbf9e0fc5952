//! Counting a grid that is never held whole.

use super::counter::Counter;
use super::terms::Marks;
use super::{Count, Neighbourhood};
use crate::grid::check_shape;
use crate::{Edge, Error, Result, alloc, pages};

/// Counts on a grid with bounded edges that arrives row by row, in memory for `2 × radius + 2` rows.
///
/// ```
/// use masume::internal::count::{Neighbourhood, Stream};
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
    counter: Counter<T, Marks>,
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
            counter: Counter::new(Marks, neighbourhood, Edge::Bounded.into(), cols)?,
            radius: neighbourhood.radii().0 as usize,
            ring: (neighbourhood.radii().0 as usize + 1).saturating_mul(2),
            recent: Vec::new(),
            pushed: 0,
            counted: 0,
            finished: false,
            counts: alloc::zeroed(cols),
        })
    }

    /// Takes the next row of marks, and returns the counts of the row `radius` rows before it.
    ///
    /// # Errors
    /// If the row has the wrong length, or [`Stream::finish`] was called.
    pub fn push(&mut self, marks: &[u8]) -> Result<Option<&[T]>> {
        check_shape(1, self.counts.len(), marks.len())?;
        if self.finished {
            return Err(Error::invalid("a row was pushed after the last"));
        }
        let start = self.pushed % self.ring * marks.len();
        match self.recent.get_mut(start..start + marks.len()) {
            Some(oldest) => oldest.copy_from_slice(marks),
            None => alloc::append(&mut self.recent, marks),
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
            // SAFETY: the counter writes only counts.
            let counts = unsafe { pages::as_output(&mut self.counts) };
            self.counter.count(self.counted, self.pushed, row, counts);
        }
        self.counted += 1;
        &self.counts
    }
}
