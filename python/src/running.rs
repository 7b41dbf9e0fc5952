//! Work without the GIL, on threads of its own, until it ends or a signal handler raises.

use crate::failure::{Outcome, worded};
use masume::{Hint, Watcher, catch_out_of_memory};
use pyo3::prelude::*;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

/// Less work than this, in cells, is over before a thread could start.
const CELLS_FOR_A_THREAD: u64 = 1 << 20;

/// How often long work lets Python run its signal handlers.
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// Stops the work when a signal handler raises, and keeps its notes until they can become warnings.
#[derive(Clone, Default)]
pub struct Watch(Arc<Watched>);

#[derive(Default)]
struct Watched {
    is_stopped: AtomicBool,
    raised: Mutex<Option<PyErr>>,
    notes: Mutex<Vec<String>>,
    /// When the work itself last looked for signals, if no other thread is free to.
    last_look: OnceLock<Mutex<Instant>>,
}

impl Watched {
    fn look_for_signals(&self) {
        if !self.is_stopped.load(Ordering::Relaxed)
            && let Err(error) = Python::attach(|py| py.check_signals())
        {
            self.is_stopped.store(true, Ordering::Relaxed);
            _ = self.raised.lock().map(|mut raised| *raised = Some(error));
        }
    }
}

impl Watcher for Watch {
    fn progress(&self, _: u64) -> ControlFlow<()> {
        if let Some(Ok(mut last_look)) = self.0.last_look.get().map(Mutex::lock)
            && last_look.elapsed() > BETWEEN_LOOKS
        {
            self.0.look_for_signals();
            *last_look = Instant::now();
        }
        if self.0.is_stopped.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn note(&self, note: &Hint) {
        if let Ok(notes) = &mut self.0.notes.lock() {
            notes.push(worded(note));
        }
    }
}

/// Warns at the line that called into the package.
#[pyfunction]
pub fn warn(py: Python<'_>, notes: Vec<String>) -> PyResult<()> {
    for note in notes {
        let mut frame = py.import("sys")?.call_method0("_getframe")?;
        let mut level = 1;
        while !frame.is_none()
            && frame.getattr("f_globals")?.call_method1("get", ("__package__",))?.eq("masume")?
        {
            frame = frame.getattr("f_back")?;
            level += 1;
        }
        py.import("warnings")?.call_method1("warn", (note, py.None(), level))?;
    }
    Ok(())
}

/// 0 stands for all cores.
pub fn thread_count(threads: usize) -> usize {
    if threads == 0 { std::thread::available_parallelism().map_or(1, usize::from) } else { threads }
}

/// Runs `work` so that a failed allocation becomes `MemoryError`.
pub fn guarded<T>(work: impl FnOnce() -> masume::Result<T>) -> masume::Result<T> {
    catch_out_of_memory(work).flatten()
}

/// Runs short `work` on this thread, [`guarded`].
pub fn detached<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> masume::Result<T> + Send,
) -> masume::Result<T> {
    py.detach(|| guarded(work))
}

/// Runs `work`, which visits about `cells` cells in all, on at most `threads` threads.
pub fn run<T: Send>(
    py: Python<'_>,
    cells: u64,
    threads: usize,
    work: impl FnOnce(Watch) -> masume::Result<T> + Send,
) -> Outcome<T> {
    let watch = Watch::default();
    let watched = &*watch.0;
    let work = || work(watch.clone());
    let result = if cells < CELLS_FOR_A_THREAD {
        detached(py, work)
    } else if let Some(pool) = pool_for(cells, threads) {
        py.detach(|| in_a_pool(&pool, watched, work))
    } else {
        watched.last_look.get_or_init(|| Instant::now().into());
        detached(py, work)
    };
    watched.raised.lock().ok().and_then(|mut raised| raised.take()).map_or(Ok(()), Err)?;
    warn(py, watched.notes.lock().map_or(Vec::new(), |notes| notes.clone()))?;
    Ok(result?)
}

/// Each call has a pool of its own, because rayon's global one hangs in a forked process. There is
/// none if its threads cannot start, or if it would have one: a new thread starts with cold caches
/// and fresh memory, which on a million cells costs as much as the work.
fn pool_for(cells: u64, threads: usize) -> Option<rayon::ThreadPool> {
    let threads = (cells / CELLS_FOR_A_THREAD).min(thread_count(threads) as u64) as usize;
    if threads < 2 {
        return None;
    }
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok()
}

fn in_a_pool<T: Send>(
    pool: &rayon::ThreadPool,
    watched: &Watched,
    work: impl FnOnce() -> masume::Result<T> + Send,
) -> masume::Result<T> {
    let mut result = Err(masume::Error::new(masume::ErrorKind::Stopped, "the work did not start"));
    pool.in_place_scope(|scope| {
        let (alive, ended) = mpsc::channel::<()>();
        scope.spawn(|_| {
            let _alive = alive;
            result = guarded(work);
        });
        // Python runs signal handlers only on its main thread, so the caller keeps watch.
        while ended.recv_timeout(BETWEEN_LOOKS) == Err(RecvTimeoutError::Timeout) {
            watched.look_for_signals();
        }
    });
    result
}
