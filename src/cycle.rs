//! Skipping ahead through the cycle that a deterministic process ends in.
//!
//! This is Brent's algorithm. It keeps two or three states, and compares them whole, so no
//! checksum can collide.
//!
//! ```
//! use masume::cycle::{self, Cycle};
//! use std::ops::ControlFlow;
//!
//! let square = |n: &mut u32| {
//!     *n = (*n * *n + 1) % 1000;
//!     Ok(())
//! };
//! let keep_going = |_steps| ControlFlow::Continue(());
//! assert_eq!(cycle::find(&0, square, keep_going)?, Cycle { onset: 4, period: 6 });
//! let mut n = 0;
//! cycle::advance(&mut n, 1_000_000_000_000_000_000, square, keep_going)?;
//! assert_eq!(n, 26);
//! # Ok::<(), masume::Error>(())
//! ```

use crate::watch::go_on;
use crate::{Error, Result};
use std::ops::ControlFlow;

/// The state after `onset` steps comes back every `period` steps. Both are the least that do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cycle {
    /// The steps before the first state that comes back.
    pub onset: u64,
    /// The steps until it does.
    pub period: u64,
}

/// `step`, which also tells `watch` how many steps have been taken.
fn watched<S>(
    mut step: impl FnMut(&mut S) -> Result<()>,
    mut watch: impl FnMut(u64) -> ControlFlow<()>,
) -> impl FnMut(&mut S) -> Result<()> {
    let mut taken = 0;
    move |state| {
        step(state)?;
        taken += 1;
        go_on(watch(taken))
    }
}

/// Steps until `state` is on its cycle, or `most` times. Returns the steps taken, and the period.
fn find_period<S: Clone + PartialEq>(
    state: &mut S,
    most: u64,
    mut step: impl FnMut(&mut S) -> Result<()>,
) -> Result<Option<(u64, u64)>> {
    // Marks are set ever further apart, so one falls on the cycle with a period to spare.
    let mut mark = state.clone();
    let mut marked_at = 0;
    for steps in 1..=most {
        step(state)?;
        if *state == mark {
            return Ok(Some((steps, steps - marked_at)));
        }
        if steps.is_power_of_two() {
            mark.clone_from(state);
            marked_at = steps;
        }
    }
    Ok(None)
}

/// Applies `step` to `state`, `steps` times. `watch` is told the number of real steps after each.
///
/// # Errors
/// If `step` fails, or [`ErrorKind::Stopped`](crate::ErrorKind::Stopped) if `watch` breaks.
///
/// # Complexity
/// At most `steps` real steps, and at most 4 × (onset + period).
pub fn advance<S: Clone + PartialEq>(
    state: &mut S,
    steps: u64,
    step: impl FnMut(&mut S) -> Result<()>,
    watch: impl FnMut(u64) -> ControlFlow<()>,
) -> Result<()> {
    let (mut step, mut left) = (watched(step, watch), steps);
    // Fewer steps are not worth a copy of the state.
    if steps > 2 {
        let found = find_period(state, steps, &mut step)?;
        left = found.map_or(0, |(taken, period)| (steps - taken) % period);
    }
    for _ in 0..left {
        step(state)?;
    }
    Ok(())
}

/// The cycle that `start` leads to. It runs until it finds one, or until `watch` breaks.
///
/// # Errors
/// As [`advance`].
///
/// # Complexity
/// At most 5 × (onset + period) steps.
pub fn find<S: Clone + PartialEq>(
    start: &S,
    step: impl FnMut(&mut S) -> Result<()>,
    watch: impl FnMut(u64) -> ControlFlow<()>,
) -> Result<Cycle> {
    let mut step = watched(step, watch);
    let (_, period) =
        find_period(&mut start.clone(), u64::MAX, &mut step)?.ok_or_else(Error::stopped)?;
    let (mut behind, mut ahead) = (start.clone(), start.clone());
    for _ in 0..period {
        step(&mut ahead)?;
    }
    let mut onset = 0;
    while behind != ahead {
        step(&mut behind)?;
        step(&mut ahead)?;
        onset += 1;
    }
    Ok(Cycle { onset, period })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::check;
    use ControlFlow::{Break, Continue};

    #[test]
    fn matches_a_known_tail_and_loop() {
        let steps = proptest::prop_oneof![0..200u64, u64::MAX - 99..=u64::MAX];
        check((0..70u64, 1..70u64, steps), |(onset, period, steps)| {
            let len = onset + period;
            let step = |state: &mut u64| {
                *state = if *state + 1 == len { onset } else { *state + 1 };
                Ok(())
            };
            let within = |most| move |taken| if taken <= most { Continue(()) } else { Break(()) };
            assert_eq!(find(&0, step, within(5 * len)).unwrap(), Cycle { onset, period });
            let mut state = 0;
            advance(&mut state, steps, step, within(4 * len)).unwrap();
            let expected = if steps < onset { steps } else { onset + (steps - onset) % period };
            assert_eq!(state, expected);
        });
    }

    #[test]
    fn states_with_equal_checksums_are_no_cycle() {
        // Every state has the same sum, population and exclusive or.
        let mut state = [0u8; 100];
        state[0] = 1;
        let rotate = |state: &mut [u8; 100]| {
            state.rotate_right(1);
            Ok(())
        };
        assert_eq!(find(&state, rotate, |_| Continue(())).unwrap().period, 100);
    }

    #[test]
    fn the_watcher_can_stop_a_run() {
        let count = |n: &mut u64| {
            *n += 1;
            Ok(())
        };
        assert_eq!(find(&0, count, |_| Break(())).unwrap_err().kind(), crate::ErrorKind::Stopped);
    }
}
