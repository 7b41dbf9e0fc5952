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
        clear: Option<u64>,
    ) -> PyResult<Fall> {
        let choices = [("down", Down), ("up", Up), ("left", Left), ("right", Right)];
        let mut fall = masume::fall::Fall::default();
        fall.toward = toward
            .iter()
            .map(|name| names::choose("toward", name, &choices))
            .collect::<PyResult<_>>()?;
        (fall.empty, fall.fixed, fall.clear) = (empty, fixed, clear);
        Ok(Fall(fall))
    }

    /// The grid, and how many times groups vanished.
    fn repeat<'py>(
        &self,
        py: Python<'py>,
        cells: AnyArray<'py>,
        times: u64,
        threads: usize,
    ) -> Outcome<(Bound<'py, PyAny>, u64)> {
        let grid = cells.grid()?;
        let visits = times.saturating_mul((grid.rows() * grid.cols() * self.0.toward.len()) as u64);
        // A chain may be as long as the grid is high.
        let visits = visits.saturating_mul(self.0.clear.map_or(1, |_| grid.rows() as u64));
        let (end, chain) =
            running::run(py, visits, threads, |watch| self.0.chain(grid, times, |_| watch()))?;
        Ok((arrays::export_any(py, end)?, chain))
    }

    fn cycle(&self, py: Python<'_>, cells: AnyArray<'_>, threads: usize) -> Outcome<(u64, u64)> {
        let grid = cells.grid()?;
        let cycle = running::run(py, u64::MAX, threads, |watch| self.0.cycle(grid, |_| watch()))?;
        Ok((cycle.onset, cycle.period))
    }
}
