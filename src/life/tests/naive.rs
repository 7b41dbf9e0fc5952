//! A random rule of each family: its text, and beside it what that text means, cell by cell.

use crate::Grid;
use crate::life::Area;
use crate::life::rule::AnyRule;
use base64::Engine;
use proptest::prelude::*;
use std::sync::Arc;

/// The state of the cell this far down and right of the one being stepped.
pub type Near<'a> = &'a dyn Fn(i64, i64) -> u8;

#[derive(Clone)]
pub struct Naive {
    /// A spelling, or the text of a `.rule` file.
    pub text: String,
    pub count: u8,
    pub radius: i64,
    pub next: Arc<dyn Fn(Near<'_>) -> u8 + Send + Sync>,
}

impl std::fmt::Debug for Naive {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

impl Naive {
    pub fn new(
        text: String,
        count: u8,
        next: impl Fn(Near<'_>) -> u8 + Send + Sync + 'static,
    ) -> Naive {
        Naive { text, count, radius: 1, next: Arc::new(next) }
    }

    pub fn parsed(&self) -> AnyRule {
        if self.text.starts_with('@') {
            AnyRule::read("Test", self.text.as_bytes()).unwrap()
        } else {
            AnyRule::parse(&self.text).unwrap().unwrap()
        }
    }

    pub fn states(&self) -> Vec<u8> {
        (0..self.count).collect()
    }
}

const MOORE: &[(i64, i64)] =
    &[(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];
const HEXAGONAL: &[(i64, i64)] = &[(-1, 0), (0, 1), (1, 1), (1, 0), (0, -1), (-1, -1)];
const VON_NEUMANN: &[(i64, i64)] = &[(-1, 0), (0, 1), (1, 0), (0, -1)];

pub fn aged(state: u8, born: bool, survives: bool, count: u8) -> u8 {
    match state {
        0 => u8::from(born),
        1 if survives => 1,
        _ => (state + 1) % count,
    }
}

/// Life-like rules and Generations, on each neighbourhood.
fn by_count() -> impl Strategy<Value = Naive> {
    let shapes = vec![(MOORE, ""), (MOORE, ""), (HEXAGONAL, "H"), (VON_NEUMANN, "V")];
    let sets = prop_oneof![1 => Just((8, 12)), 4 => (0..512u16, 0..512u16)];
    let parts = (proptest::sample::select(shapes), sets, prop_oneof![Just(2), 3..7u8]);
    parts.prop_map(|((ring, suffix), (birth, survival), count)| {
        let birth = if count > 2 { birth & !1 } else { birth };
        let digits = |set: u16| -> String {
            (0..=ring.len()).filter(|n| set >> n & 1 == 1).map(|n| n.to_string()).collect()
        };
        let text = format!("{}/{}/{count}{suffix}", digits(survival), digits(birth));
        Naive::new(text, count, move |near| {
            let alive = ring.iter().filter(|&&(down, right)| near(down, right) == 1).count();
            aged(near(0, 0), birth >> alive & 1 == 1, survival >> alive & 1 == 1, count)
        })
    })
}

fn map() -> impl Strategy<Value = Naive> {
    (proptest::collection::vec(any::<u8>(), 64), 2..4u8).prop_map(|(mut bytes, count)| {
        bytes[0] &= if count > 2 { 127 } else { 255 };
        let digits = base64::engine::general_purpose::STANDARD.encode(&bytes);
        let text = format!("MAP{digits}{}", if count > 2 { "/3" } else { "" });
        Naive::new(text, count, move |near| {
            let bit = |at: i64| usize::from(near(at / 3 - 1, at % 3 - 1) == 1);
            let index = (0..9).fold(0, |index, at| 2 * index + bit(at));
            let thrives = bytes[index / 8] >> (7 - index % 8) & 1 == 1;
            aged(near(0, 0), thrives, thrives, count)
        })
    })
}

/// Birth with two neighbours that are not side by side, and survival with one that is no corner.
fn isotropic() -> Naive {
    Naive::new("B2-a/S1e2".into(), 2, |near| {
        let alive = Vec::from_iter((0..8).filter(|&at| near(MOORE[at].0, MOORE[at].1) == 1));
        match (near(0, 0), &alive[..]) {
            (0, &[a, b]) => u8::from(!matches!(b - a, 1 | 7)),
            (1, &[a]) => u8::from(a % 2 == 0),
            (1, [_, _]) => 1,
            _ => 0,
        }
    })
}

fn wolfram() -> impl Strategy<Value = Naive> {
    (0..128u8).prop_map(|half| {
        Naive::new(format!("W{}", 2 * half), 2, move |near| {
            near(0, 0) | (2 * half) >> (4 * near(-1, -1) + 2 * near(-1, 0) + near(-1, 1)) & 1
        })
    })
}

/// Three states among von Neumann's neighbours. An entry of 3 is any state.
fn table() -> impl Strategy<Value = Naive> {
    let lines = proptest::collection::vec((proptest::array::uniform5(0..4u8), 0..3u8), 1..90);
    (lines, 0..3usize).prop_map(|(mut lines, symmetry)| {
        lines.insert(0, ([0; 5], 0));
        let name = ["none", "rotate4reflect", "permute"][symmetry];
        let mut text = format!("@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:{name}\n");
        text.extend((0..5).map(|at| format!("var v{at}={{0,1,2}}\n")));
        for (cells, output) in &lines {
            text.extend((0..5).map(|at| {
                if cells[at] == 3 { format!("v{at},") } else { format!("{},", cells[at]) }
            }));
            text += &format!("{output}\n");
        }
        let orders = (0..256usize).map(|code| [0, 2, 4, 6].map(|bit| code >> bit & 3));
        let orders = Vec::from_iter(orders.filter(|order| {
            let is_order = (0..4).all(|at| order.contains(&at));
            [*order == [0, 1, 2, 3], is_order && order[0].abs_diff(order[2]) == 2, is_order]
                [symmetry]
        }));
        let result = |cells: [u8; 5]| {
            let fits = |entry: u8, cell: u8| entry == 3 || entry == cell;
            let matches = |entries: &[u8; 5]| {
                fits(entries[0], cells[0])
                    && orders
                        .iter()
                        .any(|order| (0..4).all(|at| fits(entries[1 + at], cells[1 + order[at]])))
            };
            lines.iter().find(|line| matches(&line.0)).map_or(cells[0], |line| line.1)
        };
        let results = Vec::from_iter(
            (0..243u32).map(|code| result([81, 27, 9, 3, 1].map(|unit| (code / unit % 3) as u8))),
        );
        Naive::new(text, 3, move |near| {
            results[VON_NEUMANN.iter().fold(near(0, 0), |code, at| 3 * code + near(at.0, at.1))
                as usize]
        })
    })
}

/// A weighted sum of the cells modulo 3, whose tree has a node for each level and sum so far.
fn tree() -> impl Strategy<Value = Naive> {
    let order = [(-1, -1), (-1, 1), (1, -1), (1, 1), (-1, 0), (0, -1), (0, 1), (1, 0), (0, 0)];
    let parts = (proptest::array::uniform9(0..3usize), prop_oneof![Just(5usize), Just(9)]);
    parts.prop_map(move |(weights, levels)| {
        let (neighbours, nodes) = (levels - 1, 3 * levels - 2);
        let mut text =
            format!("@TREE\nnum_states=3\nnum_neighbors={neighbours}\nnum_nodes={nodes}\n");
        for node in 0..nodes {
            let (level, sum) = (node / 3 + 1, node % 3);
            let child =
                |state| 3 * level.saturating_sub(2) + (sum + weights[9 - level] * state) % 3;
            text += &format!("{level} {} {} {}\n", child(0), child(1), child(2));
        }
        Naive::new(text, 3, move |near| {
            let term = |at: usize| weights[at] * usize::from(near(order[at].0, order[at].1));
            ((9 - levels..9).map(term).sum::<usize>() % 3) as u8
        })
    })
}

/// Life and its kin with seven states, of which the odd ones are alive.
fn history() -> impl Strategy<Value = Naive> {
    let shapes = vec![(MOORE, ""), (HEXAGONAL, "H"), (VON_NEUMANN, "V")];
    (proptest::sample::select(shapes), 1..5usize, 0..4usize).prop_map(|((ring, suffix), b, s)| {
        Naive::new(format!("B{b}/S{s}4{suffix}History"), 7, move |near| {
            let around = || ring.iter().map(|&(down, right)| near(down, right));
            let alive = around().filter(|state| state % 2 == 1).count();
            let lives = match near(0, 0) % 2 {
                0 => alive == b,
                _ => (alive == s || alive == 4) && around().all(|state| state != 6),
            };
            let next = if lives { [1, 1, 1, 3, 3, 5, 6] } else { [0, 2, 2, 4, 4, 4, 6] };
            next[usize::from(near(0, 0))]
        })
    })
}

/// Every family on the 3×3 square.
pub fn small_rules() -> impl Strategy<Value = Naive> {
    prop_oneof![6 => by_count(), 2 => map(), 1 => Just(isotropic()), 1 => wolfram(), 2 => table(), 1 => tree(), 1 => history()]
}

/// Steps a grid. `beyond` gives the cell that any row and column stand for.
pub fn naive(grid: &Grid<u8>, rule: &Naive, beyond: impl Fn(i64, i64) -> u8) -> Grid<u8> {
    Grid::from_fn(grid.rows(), grid.cols(), |row, col| {
        (rule.next)(&|down, right| beyond(row as i64 + down, col as i64 + right))
    })
}

/// The cells that differ from the background after `steps`, and where they are.
pub fn naive_on_the_plane(soup: &Grid<u8>, rule: &Naive, steps: u64) -> (Grid<u8>, Area) {
    // A background that would stay alive is so from the start.
    let mut background = u8::from((rule.next)(&|_, _| 0) == 1 && (rule.next)(&|_, _| 1) == 1);
    let (mut grid, radius) = (soup.map(|cell| cell ^ background), rule.radius);
    for _ in 0..steps {
        let wider =
            Grid::zeroed(grid.rows() + 2 * radius as usize, grid.cols() + 2 * radius as usize);
        grid = naive(&wider, rule, |row, col| {
            let (row, col) = ((row - radius) as usize, (col - radius) as usize);
            if row < grid.rows() && col < grid.cols() { grid[(row, col)] } else { background }
        });
        background = (rule.next)(&|_, _| background);
    }
    let corner = -i128::from(radius) * i128::from(steps);
    (grid.map(|cell| cell ^ background), Area::new((corner, corner), grid.rows(), grid.cols()))
}
