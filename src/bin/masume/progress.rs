//! Progress bars, which appear only on a terminal, and only once a run is seen to be long.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    visible: bool,
}

impl Progress {
    /// `template` is indicatif's.
    pub fn new(total: u64, template: &str) -> Progress {
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden())
            .with_style(style);
        Progress { bar, started: Instant::now(), visible: false }
    }

    pub fn set(&mut self, position: u64, message: String) {
        if !self.visible && self.started.elapsed() > Duration::from_millis(300) {
            self.visible = true;
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_position(position);
        self.bar.set_message(message);
    }

    /// Says something without breaking the bar.
    pub fn say(&self, line: String) {
        self.bar.suspend(|| crate::failure::say(line));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// A watcher for a run of `total` steps, or of an unknown number.
pub fn steps(total: Option<u64>) -> impl FnMut(u64) -> ControlFlow<()> {
    watcher(total, None)
}

/// A watcher for a search for a cycle. Even without a terminal it says so if that takes long.
pub fn search(advice: &'static str) -> impl FnMut(u64) -> ControlFlow<()> {
    watcher(None, Some(advice))
}

fn watcher(
    total: Option<u64>,
    mut advice: Option<&'static str>,
) -> impl FnMut(u64) -> ControlFlow<()> {
    let template = match total {
        Some(_) => "{wide_bar} step {human_pos} of {human_len}, {elapsed}",
        None => "step {human_pos}, {elapsed}",
    };
    let mut progress = Progress::new(total.unwrap_or(u64::MAX), template);
    // A step can be quicker than reading the clock, so the looks get rarer while they are frequent.
    let (mut last_look, mut calls, mut gap) = (Instant::now(), 0, 1u64);
    move |step| {
        calls += 1;
        if calls >= gap {
            let quick = std::mem::replace(&mut last_look, Instant::now()).elapsed()
                < Duration::from_millis(20);
            (calls, gap) = (0, if quick { 2 * gap } else { gap / 2 + 1 });
            progress.set(step, String::new());
            if let Some(advice) = advice.take_if(|_| progress.started.elapsed().as_secs() >= 3) {
                progress.say(format!(
                    "note: no repeat after {step} steps, and still looking; {advice}"
                ));
            }
        }
        ControlFlow::Continue(())
    }
}
