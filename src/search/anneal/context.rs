//! The energy of one column between its two sides, without a flood fill.

use crate::search::model::side::Side;
use crate::search::simd::{Vector, from_fn, set_bits};

/// Larger groups have the energy of this size.
pub const SIZE_CAP: usize = 1023;

/// The energy of a group of each size.
pub type Energies = [f32; SIZE_CAP + 1];

/// The groups that are tracked. Any more are ignored, which only blurs the energy.
pub const NODES: usize = 16;

/// Runs up to this long take one look-up.
const SPANS: usize = 8;

/// One colour's groups on both sides of a column, as the nodes of a small graph.
pub struct Context {
    /// `touched[n][row]`: the set of nodes that rows `row..=row + n` touch.
    touched: [[u16; 64 + SPANS]; SPANS],
    /// The total size of a set of nodes, for each group of four bits of the set.
    sizes: [[u16; 16]; NODES / 4],
    all_nodes: u16,
    side_rows: [u64; 2],
}

#[inline(always)]
fn count_runs(cells: u64) -> i32 {
    (cells & !(cells << 1)).count_ones() as i32
}

impl Context {
    pub const EMPTY: Context = Context {
        touched: [[0; 64 + SPANS]; SPANS],
        sizes: [[0; 16]; NODES / 4],
        all_nodes: 0,
        side_rows: [0; 2],
    };

    #[inline(always)]
    pub fn build(&mut self, sides: [&Side; 2]) {
        let mut touched = [0; 64 + SPANS];
        let (mut sizes, mut nodes) = ([0; NODES], 0);
        for (side, side_rows) in sides.into_iter().zip(&mut self.side_rows) {
            *side_rows = 0;
            for group in 0..side.open.min(NODES - nodes) {
                sizes[nodes] = side.sizes[group].min(SIZE_CAP as u32) as u16;
                *side_rows |= side.rows[group];
                for row in set_bits(side.rows[group]) {
                    touched[row] |= 1 << nodes;
                }
                nodes += 1;
            }
        }
        self.all_nodes = ((1u32 << nodes) - 1) as u16;
        let mut span = [0; 64];
        for (extra, spans) in self.touched.iter_mut().enumerate() {
            span = from_fn(|row| span[row] | touched[row + extra]);
            spans[..64].copy_from_slice(&span);
        }
        for (table, sizes) in self.sizes.iter_mut().zip(sizes.as_chunks::<4>().0) {
            *table = from_fn(|set| (0..4).map(|bit| (set >> bit & 1) as u16 * sizes[bit]).sum());
        }
    }

    /// The energy of the groups that `cells` would make, less `link` for each link to a side.
    #[inline(always)]
    pub fn energy<V: Vector>(&self, cells: u64, energies: &Energies, link: f32) -> f32 {
        let [left, right] = self.side_rows;
        let links = count_runs(cells & left) + count_runs(cells & right) - count_runs(cells);
        let mut energy = -link * links as f32;
        // For each node, the set of nodes joined to it.
        let mut joined: [u16; NODES] = from_fn(|node| 1 << node);
        let mut runs = [(0u8, 0u8); 32];
        let mut count = 0;
        for (start, end) in set_bits(cells & !(cells << 1)).zip(set_bits(cells & !(cells >> 1))) {
            let extra = end - start;
            let mut touched = self.touched[extra.min(SPANS - 1)][start];
            for row in start + SPANS..end + 1 {
                touched |= self.touched[0][row];
            }
            V::unite(&mut joined, touched);
            energy += energies[if touched == 0 { extra % 64 + 1 } else { 0 }];
            runs[count % 32] = (touched.trailing_zeros() as u8, extra as u8 + 1);
            count += 1;
        }
        // A group is counted at its lowest node.
        let mut added = [0u8; NODES + 1];
        for &(node, len) in runs.iter().take(count) {
            let group = joined.get(usize::from(node)).copied().unwrap_or(0);
            added[group.trailing_zeros() as usize] += len;
        }
        for node in set_bits(u64::from(V::lowest_members(&joined) & self.all_nodes)) {
            let group = usize::from(joined[node % NODES]);
            let size: u16 = (0..NODES / 4).map(|i| self.sizes[i][group >> (4 * i) & 15]).sum();
            energy += energies[usize::from(size + u16::from(added[node % NODES])).min(SIZE_CAP)];
        }
        energy
    }
}
