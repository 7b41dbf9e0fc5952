//! The limits on a request. docs/workbench.md lists them.

use std::ops::ControlFlow;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

pub const BODY_MIB: usize = 4;
pub const RESULT_MIB: usize = 16;
pub const CELLS: u64 = 1 << 20;
pub const LIFE_MIB: u64 = 128;
/// For a request's head to arrive, for its body, and for its work.
pub const TIME: Duration = Duration::from_secs(10);
pub const SOLVE_TIME: Duration = Duration::from_secs(600);
pub const SOLVES: usize = 4;
/// Further work waits its turn, and so do further connections.
pub const WORKERS: usize = 8;
pub const CONNECTIONS: usize = 256;

/// Tells work when its time is up, or when nobody waits for it any more.
#[derive(Clone)]
pub struct Limit {
    deadline: Instant,
    waiter: Weak<()>,
}

impl Limit {
    /// The work is abandoned when `waiter` is dropped, as it is when its connection closes.
    pub fn new(waiter: &Arc<()>) -> Limit {
        Limit { deadline: Instant::now() + TIME, waiter: Arc::downgrade(waiter) }
    }

    pub fn check(&self) -> ControlFlow<()> {
        if self.waiter.strong_count() == 0 || Instant::now() > self.deadline {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
