//! What the property tests share.

use crate::{AnyGrid, Edge, Grid, Hint, Kind, Neighbours, Result, Watcher};
use fearless_simd::Level;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use std::cell::Cell;
use std::sync::{Arc, LazyLock, Mutex};

thread_local! {
    pub static FORCED_LEVEL: Cell<Option<Level>> = const { Cell::new(None) };
}

fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = Vec::new();
    #[cfg(target_arch = "x86_64")]
    {
        levels.extend(best.as_sse2().map(Level::Sse2));
        levels.extend(best.as_avx2().map(Level::Avx2));
    }
    levels.push(best);
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

/// Runs `test` on each vector level that this CPU has, with one thread and with three.
pub fn on_every_backend(test: impl Fn() + Sync) {
    static POOLS: LazyLock<[rayon::ThreadPool; 2]> = LazyLock::new(|| {
        [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
    });
    for pool in POOLS.iter() {
        for level in levels() {
            pool.install(|| {
                // A waiting worker may pick up another test, so put back what was there.
                let before = FORCED_LEVEL.replace(Some(level));
                test();
                FORCED_LEVEL.set(before);
            });
        }
    }
}

/// Runs `test` on the same cases every time, and shrinks a failure.
pub fn check<S: Strategy>(cases: S, test: impl Fn(S::Value)) {
    // `PROPTEST_CASES` can ask for fewer.
    let config = Config {
        cases: Config::default().cases.min(200),
        failure_persistence: None,
        ..Config::default()
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&cases, |case| {
        test(case);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// A watcher that keeps the notes.
#[derive(Clone, Default)]
pub struct Notes(Arc<Mutex<Vec<String>>>);

impl Watcher for Notes {
    fn note(&self, note: &Hint) {
        self.0.lock().unwrap().push(note.to_string());
    }
}

/// The notes of an operation, which must succeed.
pub fn notes_of<T>(operation: impl FnOnce(Notes) -> Result<T>) -> Vec<String> {
    let notes = Notes::default();
    operation(notes.clone()).unwrap();
    notes.0.lock().unwrap().clone()
}

pub fn edges() -> impl Strategy<Value = Edge> {
    select(vec![Edge::Bounded, Edge::Wrap])
}

/// An edge for each axis.
pub fn edge_pairs() -> impl Strategy<Value = crate::Axes<Edge>> {
    (edges(), edges()).prop_map(Into::into)
}

/// A grid in which `cells[0]` has the given percentage, and the others share the rest.
pub fn random_grid(rows: usize, cols: usize, cells: &[u8], percent: u32, seed: u64) -> Grid<u8> {
    let mut random = SplitMix64::seed_from_u64(seed);
    Grid::from_fn(rows, cols, |_, _| {
        if random.next_u32() % 100 < percent {
            cells[0]
        } else {
            cells[1 + random.next_u32() as usize % (cells.len() - 1)]
        }
    })
}

/// Grids from empty to full, at the widths where words and vectors begin and end.
pub fn grids(cells: &'static [u8]) -> impl Strategy<Value = Grid<u8>> {
    let cols = select(vec![1, 2, 3, 7, 31, 62, 63, 64, 65, 127, 128, 129, 200]);
    let percent = select(vec![0, 10, 30, 40, 50, 60, 70, 90, 98, 100]);
    (1..12usize, cols, percent, any::<u64>())
        .prop_map(|(rows, cols, percent, seed)| random_grid(rows, cols, cells, percent, seed))
}

/// Grids whose rows share the words of a `BitGrid`, and are many enough to fill several.
pub fn narrow_grids(cells: &'static [u8]) -> impl Strategy<Value = Grid<u8>> {
    let cols = select(vec![1, 2, 3, 4, 5, 8, 13, 16, 17, 32]);
    let rows = select(vec![1, 2, 3, 16, 31, 63, 64, 65, 128, 150]);
    (rows, cols, select(vec![30, 60, 97]), any::<u64>()).prop_map(
        |(rows, cols, percent, seed): (usize, usize, _, _)| {
            random_grid(rows.min(600 / cols), cols, cells, percent, seed)
        },
    )
}

/// A small volume, for twins that know nothing of rows of runs or of bits.
#[derive(Clone, Debug)]
pub struct Volume {
    pub sides: [usize; 3],
    pub edges: [Edge; 3],
    pub cells: Vec<u8>,
}

impl Volume {
    pub fn grid(&self) -> AnyGrid<'_> {
        let [layers, rows, cols] = self.sides;
        let grid = AnyGrid::new(layers * rows, cols, Kind::Unsigned, &self.cells[..]).unwrap();
        grid.with_layers(layers, rows).unwrap()
    }

    pub fn edges(&self) -> (Edge, Edge, Edge) {
        self.edges.into()
    }

    pub fn place(&self, at: usize) -> [i64; 3] {
        let [_, rows, cols] = self.sides;
        [at / cols / rows, at / cols % rows, at % cols].map(|index| index as i64)
    }

    /// The index of the cell that lies `by` from the one at `at`.
    pub fn moved(&self, at: usize, by: [i64; 3]) -> Option<usize> {
        let index = |axis: usize| {
            let (to, side) = (self.place(at)[axis] + by[axis], self.sides[axis] as i64);
            (self.edges[axis] == Edge::Wrap || (0..side).contains(&to))
                .then(|| to.rem_euclid(side) as usize)
        };
        Some((index(0)? * self.sides[1] + index(1)?) * self.sides[2] + index(2)?)
    }
}

/// Every offset within these radii.
pub fn offsets([layers, rows, cols]: [i64; 3]) -> Vec<[i64; 3]> {
    let in_row = move |layer, row| (-cols..=cols).map(move |col| [layer, row, col]);
    let in_layer = move |layer| (-rows..=rows).flat_map(move |row| in_row(layer, row));
    (-layers..=layers).flat_map(in_layer).collect()
}

/// Each connectivity of a volume, with its offsets.
pub fn neighbours() -> impl Strategy<Value = (Neighbours, Vec<[i64; 3]>)> {
    let all = vec![(Neighbours::Six, 1), (Neighbours::Eighteen, 2), (Neighbours::TwentySix, 3)];
    select(all).prop_map(|(neighbours, axes)| {
        let mut steps = offsets([1; 3]);
        steps.retain(|step| (1..=axes).contains(&step.iter().map(|by| by.abs()).sum::<i64>()));
        (neighbours, steps)
    })
}

/// Volumes from empty to full with each mix of edges. Many are thin, and some rows pass a word.
pub fn volumes(cells: &'static [u8]) -> impl Strategy<Value = Volume> {
    let side = || select(vec![1, 2, 3, 5]);
    let sides = prop_oneof![
        [side(), side(), select(vec![1, 2, 4, 7])],
        [select(vec![1, 2, 3, 4]), select(vec![1, 2, 3]), select(vec![64, 67])]
    ];
    let percent = select(vec![0, 15, 30, 50, 70, 85, 97, 100]);
    (sides, [edges(), edges(), edges()], percent, any::<u64>()).prop_map(
        |(sides, edges, percent, seed): ([usize; 3], _, _, _)| {
            let cells =
                random_grid(sides[0] * sides[1], sides[2], cells, percent, seed).into_cells();
            Volume { sides, edges, cells }
        },
    )
}
