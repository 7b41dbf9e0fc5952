//! How a caller follows an operation while it runs.

use crate::{Error, Hint, Result};
use std::fmt;
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

/// Follows an operation, and may stop it. Each operation's builder takes one with `watch`.
///
/// A closure is a watcher that sees the progress and ignores the notes.
///
/// ```
/// use masume::{AnyGrid, ErrorKind, count};
/// use std::ops::ControlFlow;
///
/// let grid: AnyGrid = "#.\n.#\n".parse()?;
/// let impatient = count::Query::new().watch(|_| ControlFlow::Break(()));
/// assert_eq!(impatient.counts(&grid).unwrap_err().kind(), ErrorKind::Stopped);
/// # Ok::<(), masume::Error>(())
/// ```
pub trait Watcher: Send + Sync {
    /// Called often, and from any thread, with the rows, steps or rounds done so far. If it breaks,
    /// the operation fails with [`ErrorKind::Stopped`](crate::ErrorKind::Stopped).
    fn progress(&self, _done: u64) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Called with what the user should know beside the result, such as a start that is in a wall.
    fn note(&self, _note: &Hint) {}
}

impl<F: Fn(u64) -> ControlFlow<()> + Send + Sync> Watcher for F {
    fn progress(&self, done: u64) -> ControlFlow<()> {
        self(done)
    }
}

/// An operation's watcher, if it has one.
#[derive(Clone, Default)]
pub(crate) struct Watch(Option<Arc<dyn Watcher>>);

impl Watch {
    pub fn new(watcher: impl Watcher + 'static) -> Watch {
        Watch(Some(Arc::new(watcher)))
    }

    pub fn progress(&self, done: u64) -> ControlFlow<()> {
        self.0.as_ref().map_or(ControlFlow::Continue(()), |watcher| watcher.progress(done))
    }

    /// As [`Watch::progress`], with a request to stop as an error.
    pub fn check(&self, done: u64) -> Result<()> {
        go_on(self.progress(done))
    }

    pub fn note(&self, note: impl Into<Hint>) {
        if let Some(watcher) = &self.0 {
            watcher.note(&note.into());
        }
    }
}

/// Turns a watcher's request to stop into an error.
pub(crate) fn go_on(answer: ControlFlow<()>) -> Result<()> {
    answer.continue_value().ok_or_else(Error::stopped)
}

// No result depends on a watcher's state, so a panic cannot leave an operation broken through it.
impl UnwindSafe for Watch {}
impl RefUnwindSafe for Watch {}

impl fmt::Debug for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "Watched" } else { "Unwatched" })
    }
}
