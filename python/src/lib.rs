//! `masume._core`: the library on C-ordered arrays of unsigned integers.
//!
//! The Python modules beside it turn what users pass into such arrays, and check whole numbers.

mod arrays;
mod blocks;
mod bomber;
mod count;
mod distance;
mod failure;
mod fall;
mod groups;
mod life;
mod measures;
mod options;
mod reading;
mod repeat;
mod running;
mod writing;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use super::{
        arrays::{check_flat, integers, note_on_colours},
        blocks::{draw, generate, score, solve},
        bomber::bomber,
        count::count,
        distance::{distance, lower_to_sites},
        fall::{fall, fall_cycle},
        groups::{groups, keep, label, total},
        life::Pattern,
        measures::{crofton_length, ellipses, moments},
        options::{is_plain, options, split_costs},
        reading::read,
        repeat::repeat,
        running::warn,
        writing::write,
    };

    /// Work outside a call's own pool stays on its thread.
    #[pymodule_init]
    fn start(_module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        masume::internal::limit_threads(1);
        Ok(())
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const DEFAULT_MAX_MEMORY: u64 = masume::internal::DEFAULT_MAX_MEMORY >> 20;
    #[pymodule_export]
    const NO_CELL: masume::Value = masume::Kind::NO_CELL;
    #[pymodule_export]
    const DEFAULT_MAX_CELLS: u64 = masume::internal::DEFAULT_MAX_CELLS;
}
