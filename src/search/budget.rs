//! How much of the allowed time or work is gone.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Deadline(Instant),
    /// Units of work. Valuing one border is one unit, and other steps count by their relative cost.
    /// The clock is never read, so the answer is reproducible.
    Work(u64),
}

impl Limit {
    /// A deadline that leaves time to stop, to print and to exit within `time`.
    pub fn deadline(started: Instant, time: Duration) -> Limit {
        const A_CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 3600);
        let margin = (time / 50 + Duration::from_millis(6)).min(Duration::from_millis(100));
        Limit::Deadline(started + time.saturating_sub(margin).max(time / 4).min(A_CENTURY))
    }
}

#[derive(Clone)]
pub struct Budget<'a> {
    limit: Limit,
    started: Instant,
    work: u64,
    stop: &'a AtomicBool,
}

impl<'a> Budget<'a> {
    pub fn new(limit: Limit, stop: &'a AtomicBool) -> Budget<'a> {
        Budget { limit, started: Instant::now(), work: 0, stop }
    }

    pub fn spend(&mut self, work: usize) {
        self.work += work as u64;
    }

    /// Runs `task` on a budget of its own: the `share` of what is left of this one.
    pub fn lend<T>(&mut self, share: f64, task: impl FnOnce(&mut Budget<'a>) -> T) -> T {
        let now = Instant::now();
        let limit = match self.limit {
            Limit::Deadline(end) => {
                Limit::Deadline(now + end.saturating_duration_since(now).mul_f64(share))
            }
            Limit::Work(allowed) => {
                Limit::Work((allowed.saturating_sub(self.work) as f64 * share) as u64)
            }
        };
        let mut part = Budget::new(limit, self.stop);
        let result = task(&mut part);
        self.work += part.work;
        result
    }

    /// The share that is gone: 1 or more when the search must end.
    pub fn used(&self) -> f64 {
        if self.stop.load(Ordering::Relaxed) {
            return 1.0;
        }
        match self.limit {
            Limit::Deadline(deadline) => {
                let allowed = deadline.saturating_duration_since(self.started).as_secs_f64();
                (self.started.elapsed().as_secs_f64() + 1e-9) / (allowed + 1e-9)
            }
            Limit::Work(allowed) => (self.work as f64 + 1e-9) / (allowed as f64 + 1e-9),
        }
    }

    /// The work that the whole budget buys, at the speed so far.
    pub fn expected_work(&self) -> f64 {
        /// A guess at the speed, which counts as much as a measurement over `GUESS_SECONDS`.
        const WORK_A_SECOND: f64 = 1.5e6;
        const GUESS_SECONDS: f64 = 0.005;
        match self.limit {
            Limit::Deadline(deadline) => {
                let seconds = GUESS_SECONDS + self.started.elapsed().as_secs_f64();
                let speed = (WORK_A_SECOND * GUESS_SECONDS + self.work as f64) / seconds;
                deadline.saturating_duration_since(self.started).as_secs_f64() * speed
            }
            Limit::Work(allowed) => allowed as f64,
        }
    }
}
