//! What the command and the Python package need beside the public interface. It may change in any release.

pub use crate::blocks::board::load_board;
pub use crate::blocks::solve::solve_with_answers;
pub use crate::cpu::limit_threads;
#[cfg(feature = "draw")]
pub use crate::draw::{
    advice::{illegal_scene, supports_scene},
    heat::search_scene,
    page::{BenchBoard, fill_page, write_bench},
};
pub use crate::error::printable;
pub use crate::fall::cascade::most_falls;
pub use crate::grid::{Ceiling, DEFAULT_MAX_CELLS, TwoStates, needs_a_flat_grid, note_on_colours};
pub use crate::groups::table::{Column, Table};
pub use crate::life::engine::DEFAULT_MAX_MEMORY;
pub use crate::life::options::rule_file;
pub use crate::life::pattern::Pattern;
pub use crate::option::{Argument, Choice, Declared, Given, HasOptions, Takes, split_costs};
pub use crate::read::alphabet::Alphabet;

/// Allocations whose failure [`catch_out_of_memory`](crate::catch_out_of_memory) catches.
pub mod alloc {
    pub use crate::alloc::{append, collect, push};
}

/// Counting a stream, and into memory that the caller allocates.
pub mod count {
    pub use crate::count::neighbourhood::Neighbourhood;
    pub use crate::count::parts::*;
    pub use crate::count::stream::Stream;
}

/// One search that gives several results.
pub mod distance {
    pub use crate::distance::found::{Found, Wanted};
    pub use crate::distance::maze::{CEILING, check};
    pub use crate::distance::method::search;
    pub use crate::distance::parts::marked;
    pub use crate::distance::selection::check_is_no_place;
    pub use crate::distance::sites::lower_to_sites;
}

/// What a command needs of its input beside the grid.
pub mod read {
    pub use crate::read::detect::refuse_zarr;
    pub use crate::read::input::{pattern, read_whole, rows, seconds, states};
    pub use crate::read::options::{lower_to, with_alphabet};
    pub use crate::read::text::rows::Rows;
}

/// Results that are not grids, and the files that results go to.
pub mod write {
    pub use crate::write::life::{PATTERN_FORMS, Writer};
    #[cfg(feature = "output")]
    pub use crate::write::sink::{Identity, Sink, duplicate};
    pub use crate::write::{CountStyle, bits, groups_report, list, starred};
}

/// Grids as coloured text.
#[cfg(feature = "draw")]
pub mod terminal {
    pub use crate::draw::terminal::{Drawing, answer, comparison, grid};
}
