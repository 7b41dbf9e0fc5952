//! `repeat`

use pyo3::prelude::*;
use std::cell::RefCell;
use std::ops::ControlFlow;

/// A Python object that is never changed, so a clone may share it.
#[derive(Clone)]
struct State<'a, 'py> {
    object: Bound<'py, PyAny>,
    are_equal: &'a Bound<'py, PyAny>,
    /// The first exception, which ends the run.
    raised: &'a RefCell<Option<PyErr>>,
}

impl State<'_, '_> {
    fn keep<T>(&self, result: PyResult<T>) -> Option<T> {
        result.map_err(|error| _ = self.raised.borrow_mut().get_or_insert(error)).ok()
    }
}

impl PartialEq for State<'_, '_> {
    fn eq(&self, other: &Self) -> bool {
        let answer = self.are_equal.call1((&self.object, &other.object));
        self.keep(answer.and_then(|answer| answer.is_truthy())).unwrap_or(false)
    }
}

#[pyfunction]
pub fn repeat<'py>(
    step: Bound<'py, PyAny>,
    are_equal: Bound<'py, PyAny>,
    grid: Bound<'py, PyAny>,
    times: u64,
) -> PyResult<Bound<'py, PyAny>> {
    let raised = RefCell::new(None);
    let mut state = State { object: grid, are_equal: &are_equal, raised: &raised };
    let step = |state: &mut State<'_, 'py>| {
        state.object = state
            .keep(step.call1((&state.object,)))
            .ok_or_else(|| masume::Error::new(masume::ErrorKind::Stopped, "it raised"))?;
        Ok(())
    };
    let watch = |_| {
        if raised.borrow().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    // It fails only where an exception was raised.
    _ = masume::cycle::advance(&mut state, times, step, watch);
    raised.take().map_or(Ok(state.object), Err)
}
