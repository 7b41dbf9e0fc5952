//! Work without the GIL, on threads of its own, until it ends or a signal handler raises.

use crate::failure::Outcome;
use masume::catch_out_of_memory;
use pyo3::prelude::*;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// Less work than this, in cells, is over before a thread could start.
const CELLS_FOR_A_THREAD: u64 = 1 << 20;

/// Tells the work whether to go on.
pub type Watch<'a> = &'a (dyn Fn() -> ControlFlow<()> + Sync);

/// 0 stands for all cores.
pub fn thread_count(threads: usize) -> usize {
    if threads == 0 { std::thread::available_parallelism().map_or(1, usize::from) } else { threads }
}

/// Runs short `work` on this thread. Like [`run`], it survives a refused allocation.
pub fn detached<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> masume::Result<T> + Send,
) -> masume::Result<T> {
    py.detach(|| catch_out_of_memory(work).flatten())
}

/// Runs `work`, which visits about `cells` cells in all, on at most `threads` threads.
///
/// Each call has a pool of its own, because rayon's global one hangs in a forked process.
pub fn run<T: Send>(
    py: Python<'_>,
    cells: u64,
    threads: usize,
    work: impl FnOnce(Watch<'_>) -> masume::Result<T> + Send,
) -> Outcome<T> {
    let stop = AtomicBool::new(false);
    let watch = || match stop.load(Ordering::Relaxed) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    if cells < CELLS_FOR_A_THREAD {
        return Ok(detached(py, || work(&watch))?);
    }
    let threads = (cells / CELLS_FOR_A_THREAD).min(thread_count(threads) as u64) as usize;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| PyErr::from(std::io::Error::other(error)))?;
    let mut result = Err(masume::Error::Stopped);
    py.detach(|| {
        pool.in_place_scope(|scope| {
            let (alive, ended) = mpsc::channel::<()>();
            scope.spawn(|_| {
                let _alive = alive;
                result = catch_out_of_memory(|| work(&watch)).flatten();
            });
            // Python runs signal handlers only on its main thread, so the caller keeps watch.
            while ended.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals())
                    .inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
            }
            PyResult::Ok(())
        })
    })?;
    Ok(result?)
}
