//! `fall`

use crate::arrays::{self, AnyArray};
use crate::failure::Outcome;
use crate::{names, running};
use masume::Value;
use masume::fall::Direction::{Down, Left, Right, Up};
use pyo3::prelude::*;

/// A round of falls.
#[pyclass(frozen, module = "masume._core")]
pub struct Fall(masume::fall::Fall);

#[pymethods]
impl Fall {
    #[new]
    fn new(
        toward: Vec<Bound<'_, PyAny>>,
        empty: Option<Vec<Value>>,
        fixed: Option<Vec<Value>>,
    ) -> PyResult<Fall> {
        let choices = [("down", Down), ("up", Up), ("left", Left), ("right", Right)];
        let mut fall = masume::fall::Fall::default();
        fall.toward = toward
            .iter()
            .map(|name| names::choose("toward", name, &choices))
            .collect::<PyResult<_>>()?;
        (fall.empty, fall.fixed) = (empty, fixed);
        Ok(Fall(fall))
    }

    fn repeat<'py>(
        &self,
        py: Python<'py>,
        cells: AnyArray<'py>,
        times: u64,
        threads: usize,
    ) -> Outcome<Bound<'py, PyAny>> {
        let grid = cells.grid()?;
        let visits = times.saturating_mul((grid.rows() * grid.cols() * self.0.toward.len()) as u64);
        arrays::export_any(
            py,
            running::run(py, visits, threads, |watch| self.0.repeat(grid, times, |_| watch()))?,
        )
    }

    fn cycle(&self, py: Python<'_>, cells: AnyArray<'_>, threads: usize) -> Outcome<(u64, u64)> {
        let grid = cells.grid()?;
        let cycle = running::run(py, u64::MAX, threads, |watch| self.0.cycle(grid, |_| watch()))?;
        Ok((cycle.onset, cycle.period))
    }
}
